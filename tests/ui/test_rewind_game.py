"""The game that is about rewinding, played through a real window."""
from console import Console
from harness import ROOT
from ui.desktop import Window


def test_a_miss_can_be_rewound_and_played_better(scene, desktop):
    files = {path.name: path.read_text() for path in (ROOT / "demos/rewind").iterdir()}
    console = Console(scene, files.pop("main.lua"), files=files,
                      args=("--size", "160x90", "--msaa", 0))
    window = Window(desktop, console.live)

    def holds(condition):
        return console(condition) == ["true"]

    def press(key, until):
        window.at(10, 10, "key", key)
        window.wait_until(lambda: holds(until), until)

    def frames_pass(count):
        return f"GetFrame() >= {int(console('GetFrame()')[0]) + count}"

    def drop_when(condition):
        """The scene is paused, so that no frame's length depends on this machine."""
        while not holds(condition):
            console(":step")
        window.at(10, 10, "keydown", "space")
        press("F7", until=frames_pass(1))
        desktop.xdotool("keyup", "space")
        press("F7", until=frames_pass(1))  # By the window, so that the scene sees the key go up.

    drop_when("math.abs(Game.offset) < 0.5")
    assert holds("Game.floors == 1 and not Game.isLost")
    entities = console("GetEntityCount()")
    console(":step 20")
    drop_when("math.abs(Game.offset) > Game.size:Dot(Game.axis)")
    assert holds("Game.isLost")

    console(":step 10")
    press("shift+F6", until="not Game.isLost")
    assert holds("Game.floors == 1") and console("GetEntityCount()") == entities

    # F9 forgets the miss, and plays on. A time scale of 0 stands in for a quick hand.
    console("SetTimeScale(0)")
    press("F9", until=frames_pass(30))
    console(":pause", "SetTimeScale(1)")
    drop_when("math.abs(Game.offset) < 0.5")
    assert holds("Game.floors == 2 and not Game.isLost")

"""An exported game in a real window."""
from harness import Live
from ui.desktop import Window


def test_a_game_has_its_title_and_every_key_and_reloads_nothing(scene, desktop):
    scene.write("Space Ace/main.lua", """
        CreateCube()
        function OnKey(key, isDown) if isDown then print(key, GetFrame()) end end""")
    scene.command("export", "Space Ace", "out", "--size", "200x100")
    live = scene.adopt(Live([scene.folder / "out/Space Ace", "--min-fps", "0"], scene.folder,
                            scene.env))
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: pixels[50, 100, 0] > 100, "the cube")
    before, frame = window.pixels(), -1
    assert (window.title, before.shape[:2]) == ("Space Ace", (100, 200))
    scene.write("out/share/game/main.lua", "error('reloaded')")
    for number in *range(1, 10), 12, 1:
        window.at(100, 99, "key", f"F{number}")
        last, frame = frame, int(live.wait_for(rf"^f{number}\t(\d+)")[1])
        assert frame > last
    assert (window.pixels() == before).all() and not list(scene.folder.glob("*.png"))
    assert live.stop().stderr == ""

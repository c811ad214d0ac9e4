"""The timeline's keys and bar, in the real window."""
import numpy as np
import pytest

from console import Console
from harness import read_png
from ui.desktop import Window

LEFT = 1
WIDTH, HEIGHT = 400, 240
BUTTON, TRACK_Y, TRACK_LEFT, TRACK_RIGHT = (29, 210), 219, 54, 379
ABOVE_BAR = slice(0, 185)

SCENE = """
    Environment.skybox = false
    Environment.background = {0, 0, 1}
    CreateCube():SetColor(1, 0, 0)
    held = 0
    function Update()
      if IsKeyDown("w") then held = held + 1 end
      if IsMouseDown("left") then print("mouse") end
      if GetFrame() == fail_at then error("on purpose") end
      if trace then print("frame", GetFrame()) end
    end
    function OnKey(key, isDown) if key == "w" then print(key, isDown) end end
"""


@pytest.fixture
def window(scene, desktop):
    console = Console(scene, SCENE, args=("--size", f"{WIDTH}x{HEIGHT}", "--msaa", 0))
    window = Window(desktop, console.live)
    window.console = console
    window.first = window.wait_to_show(has_bar, "the bar")
    return window


def has_bar(pixels):
    return pixels[HEIGHT - 20, WIDTH - 14, 2] < 150 and pixels[HEIGHT - 2, WIDTH // 2, 2] > 250


def has_no_bar(pixels):
    return pixels[HEIGHT - 20, WIDTH - 14, 2] > 250


def press(window, *keys):
    window.at(10, 10, "key", *keys)


def frame_of(window):
    return int(window.console("GetFrame()")[-1])


def wait_for_frame(window, frame):
    window.wait_until(lambda: frame_of(window) == frame, f"the scene is at frame {frame}")


def test_keys_step_both_ways_and_scrub(window):
    window.console(":step 100")
    for key, frame in [("F7", 101), ("F6", 100), ("shift+F6", 70), ("shift+F6", 40),
                       ("shift+F7", 70), ("shift+F7", 100), ("shift+F7", 101)]:
        press(window, key)
        wait_for_frame(window, frame)


def test_the_bar_gives_way_to_the_list_of_keys(window):
    press(window, "F2")
    window.wait_to_show(has_no_bar, "no bar")
    press(window, "F2")
    window.wait_to_show(has_bar, "the bar")


def test_f5_plays_and_pauses_and_the_bar_follows(window):
    press(window, "F5")
    window.wait_to_show(has_no_bar, "no bar")
    press(window, "F5")
    window.wait_to_show(has_bar, "the bar")
    assert 0 < frame_of(window) == frame_of(window)


def test_the_bottom_edge_calls_the_bar_up_until_the_mouse_leaves(window):
    window.console(":play")
    for away in [(100, 100), (100, HEIGHT + 50)]:
        window.wait_to_show(has_no_bar, "no bar")
        window.at(100, HEIGHT - 3)
        # Its counter runs, so no two pictures of it are the same.
        window.wait_until(lambda: bool(has_bar(window.pixels())), "the bar shows")
        window.at(*away)
    window.wait_to_show(has_no_bar, "no bar")


def test_dragging_the_bar_seeks_and_leaves_the_view_alone(window):
    length = TRACK_RIGHT - TRACK_LEFT
    window.console(f":step {length}")
    window.drag(LEFT, (TRACK_LEFT + 200, TRACK_Y), (-120, -100))
    wait_for_frame(window, 80)
    window.drag(LEFT, (TRACK_LEFT + 80, TRACK_Y), (-130, 0))
    wait_for_frame(window, 0)
    window.wait_to_show(lambda pixels: np.array_equal(pixels[ABOVE_BAR], window.first[ABOVE_BAR]),
                        "the same view, once it is drawn at full quality")


def test_a_press_on_the_bars_button_plays_and_reaches_no_script(window):
    window.console("trace = true")
    window.at(*BUTTON, "mousedown", LEFT)
    window.live.wait_for("frame\t10")
    window.at(*BUTTON, "mouseup", LEFT)
    assert "mouse" not in window.console()
    window.at(10, 10, "mousedown", LEFT)
    window.live.wait_for("mouse")


def test_a_paused_window_can_be_orbited(window):
    window.drag(LEFT, (60, 60), (40, 0))
    window.wait_to_show(lambda pixels: (pixels != window.first)[ABOVE_BAR].any(), "another side")
    assert frame_of(window) == 0


def test_f8_goes_to_the_frame_before_the_error_which_the_bar_marks(window):
    def red_columns(pixels):
        return np.flatnonzero((pixels[TRACK_Y, :, 0] > 240) & (pixels[TRACK_Y, :, 2] < 110))

    window.console("fail_at = 40", ":step 80")
    pixels = window.wait_to_show(lambda pixels: red_columns(pixels).size > 0, "a mark")
    assert abs(red_columns(pixels).mean() - (TRACK_LEFT + TRACK_RIGHT) / 2) < 2
    amber = (abs(pixels[ABOVE_BAR] - (255, 194, 77)).max(axis=2) < 50).sum()
    assert amber > 20, "the card names the key"
    press(window, "F8")
    window.wait_to_show(lambda pixels: np.array_equal(pixels[ABOVE_BAR], window.first[ABOVE_BAR]),
                        "no card")
    assert frame_of(window) == 39


def hold_w_for_some_frames(window):
    window.console(":play")
    window.at(10, 10, "keydown", "w")
    window.wait_until(lambda: int(window.console("held")[-1]) > 5, "w has been held")
    window.console(":pause")
    window.at(10, 10, "keyup", "w")


def test_recorded_keys_are_replayed(window):
    hold_w_for_some_frames(window)
    held, state = window.console("held", ":hash")
    frames = frame_of(window)
    assert window.console(":seek 0", f":step {frames}", "held", ":hash") == ["w\ttrue", held, state]


def test_f9_drops_the_recorded_future_and_lets_go_of_its_keys(window):
    hold_w_for_some_frames(window)
    [held] = window.console(f":seek {frame_of(window) - 3}", "held")
    press(window, "F9")
    window.live.wait_for("w\tfalse")
    assert window.console("held")[-1] == held


def test_screenshots_leave_the_bar_out(scene, desktop):
    console = Console(scene, SCENE, args=("--size", f"{WIDTH}x{HEIGHT}", "--msaa", 0,
                                          "--screenshot", "last.png"))
    window = Window(desktop, console.live)
    window.wait_to_show(has_bar, "the bar")
    console(":screenshot first.png")
    window.wait_to_show(has_bar, "the bar")
    console.live.finish()
    expected = scene.render(size=(WIDTH, HEIGHT), frames=0).pixels
    for name in ("first.png", "last.png"):
        assert np.array_equal(read_png(scene.folder / name), expected)

"""Going from scene to scene in one window: the gallery, dropped files, and the list of keys."""
import numpy as np
import pytest

from harness import PROGRAM, Live, read_png
from ui.desktop import Window

SMALL = ["--size", "480x300", "--msaa", "0"]
FLAT = "Environment.skybox = false Environment.background = {%s} "
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def wait_for_title(window, title):
    window.wait_until(lambda: window.title == f"{title} - Orrery", f"the title is {title}")


def is_all(colour):
    return lambda pixels: (pixels == colour).all()


def chosen_card(pixels):
    """The box of the brass rim, as left, top, right, bottom; None until there is one."""
    y, x = np.nonzero(np.abs(pixels[70:] - (255, 196, 93)).max(axis=2) < 3)
    return (x.min(), y.min() + 70, x.max(), y.max() + 70) if len(x) > 100 else None


@pytest.fixture
def blue(scene, desktop):
    lua = FLAT % "0, 0, 1" + "function OnKey(key, isDown) print(key, isDown) end"
    window = Window(desktop, scene.start(lua + " function OnDestroy() print('ended') end",
                                         args=SMALL))
    window.at(100, 100)
    window.wait_to_show(is_all((0, 0, 255)), "the scene")
    return window


def test_the_gallery_opens_a_demo_by_keys_or_a_click_and_f3_comes_back(scene, desktop):
    command = [PROGRAM, "--size", "800x600", "--msaa", "0"]
    window = Window(desktop, scene.adopt(Live(command, scene.folder, scene.env)))
    window.at(1, 1)
    first = chosen_card(window.wait_to_show(chosen_card, "the gallery"))

    def has_next_chosen(pixels):
        return (box := chosen_card(pixels)) and box[0] >= first[2] - 2

    desktop.xdotool("key", "Right")
    left, top, right, bottom = chosen_card(window.wait_to_show(has_next_chosen, "the next card"))
    desktop.xdotool("key", "Return")
    wait_for_title(window, "hello/main.lua")
    desktop.xdotool("key", "F3")
    wait_for_title(window, "Demos")
    window.wait_to_show(has_next_chosen, "the card that was left")
    desktop.xdotool("key", "Left")
    window.wait_to_show(lambda pixels: chosen_card(pixels) == first, "the first card")
    window.at((left + right) // 2, (top + bottom) // 2, "click", 1)
    wait_for_title(window, "hello/main.lua")
    window.ask_to_close()
    assert window.live.finish().stderr == ""


def test_a_dropped_script_takes_the_window_draws_as_at_launch_and_is_watched(scene, blue):
    lua = "local sun = CreateLight('directional') sun.Light.shadows = true CreateMonkey()"
    alone = scene.render(files={"alone.lua": lua}, path="alone.lua", size=(480, 300))
    wanted = alone.pixels[..., :3]
    blue.desktop.xdotool("key", "F1")  # The editor leaves its own state in the context.
    blue.wait_to_show(lambda pixels: not is_all((0, 0, 255))(pixels), "the editor")
    blue.drop(scene.write("their été/other.lua", lua))
    blue.live.wait_for("^ended$")
    blue.wait_to_show(lambda pixels: np.array_equal(pixels, wanted), "the dropped scene")
    assert blue.title == "their été/other.lua - Orrery"
    scene.write("their été/other.lua", FLAT % "1, 0, 0")
    blue.wait_to_show(is_all((255, 0, 0)), "the save")


def test_of_several_dropped_files_the_model_is_opened(scene, blue):
    blue.drop(scene.write("a.mtl", ""), scene.write("a.obj", TRIANGLE), scene.write("b.png", ""))
    wait_for_title(blue, f"{scene.folder.name}/a.obj")


def test_a_dropped_script_is_set_up_for_the_window_as_it_is_now(scene, blue):
    blue.command("windowsize", 300, 200)
    blue.drop(scene.write("other.lua", "print('size', GetWindowSize())"))
    assert blue.live.wait_for("^size\t(.*)")[1] == "300\t200"


def test_a_dropped_script_that_fails_waits_for_a_good_save(scene, blue):
    blue.drop(scene.write("bad/main.lua", "x = = 1").parent)
    blue.live.wait_for_error(r"^main\.lua:1: ")
    scene.write("bad/main.lua", FLAT % "0, 1, 0")
    blue.wait_to_show(is_all((0, 255, 0)), "the mended scene")


def test_another_kind_of_file_gets_a_remark_and_f3_is_a_users_own_key(scene, blue):
    blue.drop(scene.write("notes.txt", "CreateCube()"))
    blue.wait_to_show(lambda pixels: (pixels[:40] != (0, 0, 255)).any(), "a remark")
    blue.desktop.xdotool("key", "F3", "key", "a")
    blue.live.wait_for(r"^a\tfalse$")
    assert "f3\ttrue" in blue.live.stdout.lines and "ended" not in blue.live.stdout.lines


def test_f2_shows_the_keys_and_keeps_them_out_of_screenshots(scene, blue):
    blue.desktop.xdotool("key", "F2")
    blue.wait_to_show(lambda pixels: (pixels.min(axis=2) > 200).sum() > 200, "the keys")
    blue.desktop.xdotool("key", "F12")
    name = blue.live.wait_for_error(r"saved (.*\.png)")[1]
    assert (read_png(scene.folder / name) == (0, 0, 255, 255)).all()
    blue.desktop.xdotool("key", "F2")
    blue.wait_to_show(is_all((0, 0, 255)), "the scene alone")


@pytest.mark.parametrize("name, is_advised", [("hello", True), ("mine", False)])
def test_the_editor_advises_a_copy_of_a_shipped_demo(scene, desktop, name, is_advised):
    scene.command("new", "mine", "--from", "hello")
    command = [PROGRAM, "edit", name, "--size", "1280x720", "--msaa", "0"]
    window = Window(desktop, scene.adopt(Live(command, scene.folder, scene.env)))
    pixels = window.wait_to_show(lambda pixels: pixels.max() > 200, "the editor")
    top_of_view = pixels[56:82, 400:900]
    assert (top_of_view.min(axis=2) > 200).any() == is_advised


def test_a_film_of_a_window_keeps_its_size_and_leaves_out_the_keys(scene, desktop):
    live = scene.start(FLAT % "0, 0, 1" + "function Update() print(GetWindowSize()) end",
                       args=["--size", "200x100", "--record", "film"])
    window = Window(desktop, live)
    live.wait_for(r"^200\t100$")
    window.at(9, 9, "key", "F2")
    window.wait_to_show(lambda pixels: pixels[50, 100, 2] < 250, "the keys")
    window.command("windowsize", 300, 200)
    live.wait_for(r"^300\t200$")
    window.ask_to_close()
    frames = len(live.finish().lines)
    for number in range(1, frames + 1):
        frame = read_png(scene.folder / f"film/{number:06}.png")
        assert frame.shape == (100, 200, 4) and (frame == (0, 0, 255, 255)).all()

"""The real window, on a private display."""
import numpy as np
import pytest

from harness import read_png
from ui.desktop import Window

LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 3, 4, 5
RED, GREEN, BLUE = range(3)

# The default view looks at the middle of the two balls, from the front right.
BALLS = """
    Environment.skybox = false
    Environment.background = {0, 0, 1}
    for x, color in pairs({[-1] = {1, 0, 0}, [1] = {0, 1, 0}}) do
      local ball = CreateSphere()
      ball.Material.unlit = true
      ball:SetColor(color)
      ball:SetPosition(x, 0, 0)
    end
"""


def where(pixels, channel):
    rgb = pixels[..., :3]
    return (rgb[..., channel] > 180) & (rgb.sum(axis=2) - rgb[..., channel] < 120)


def area(pixels, channel):
    return int(where(pixels, channel).sum())


def middle(pixels, channel):
    """As x, y."""
    return np.argwhere(where(pixels, channel)).mean(axis=0)[::-1]


def has_both_balls(pixels):
    return area(pixels, RED) > 100 and area(pixels, GREEN) > 100 and where(pixels, BLUE)[-1, -1]


def open_window(scene, desktop):
    window = Window(desktop, scene.start(BALLS, args=["--size", "320x240", "--msaa", 0]))
    window.first = window.wait_to_show(has_both_balls, "the scene")
    return window


@pytest.fixture
def window(scene, desktop):
    return open_window(scene, desktop)


def test_the_window_shows_what_a_headless_run_draws(scene, window):
    assert np.array_equal(window.first, scene.render(size=(320, 240)).pixels[..., :3])
    assert middle(window.first, RED)[0] < 160 < middle(window.first, GREEN)[0]


@pytest.mark.parametrize("size", [(500, 200), (150, 400)])
def test_a_resized_window_is_drawn_at_its_new_size(scene, window, size):
    expected = scene.render(size=size).pixels[..., :3]
    window.command("windowsize", 1, 1)
    window.command("windowsize", *size)
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "the new size")


def test_a_dense_screen_gets_more_pixels(scene, desktop):
    desktop.set_dpi(192)
    window = open_window(scene, desktop)
    assert np.array_equal(window.first, scene.render(size=(640, 480)).pixels[..., :3])


def test_a_batch_keeps_its_size_in_a_resized_window(scene, desktop):
    live = scene.start(BALLS, args=["--size", "320x240", "--msaa", 0, "--frames", 10 ** 9,
                                    "--console", "--screenshot", "last.png"])
    window = Window(desktop, live)
    expected = np.zeros((300, 400, 3))
    expected[:240, :320] = window.wait_to_show(has_both_balls, "the scene")
    window.command("windowsize", 400, 300)
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "it in the corner")
    window.ask_to_close()
    live.finish()
    assert np.array_equal(read_png(scene.folder / "last.png")[..., :3], expected[:240, :320])


def test_the_window_has_a_class_and_an_instance_name(window):
    for kind, name in ("--class", "^Orrery$"), ("--classname", "^orrery$"):
        assert int(window.desktop.xdotool("search", "--onlyvisible", kind, name)) == window.id


def test_a_left_drag_orbits(window):
    window.drag(LEFT, (60, 120), (160, 0))  # Half a turn.
    window.wait_to_show(lambda pixels: has_both_balls(pixels)
                        and middle(pixels, GREEN)[0] < 160 < middle(pixels, RED)[0],
                        "the scene from behind")


def test_a_right_drag_pans(window):
    window.drag(RIGHT, (100, 100), (0, 30))
    window.wait_to_show(lambda pixels: has_both_balls(pixels) and all(
        abs(middle(pixels, ball) - middle(window.first, ball) - (0, 30)).max() < 6
        for ball in (RED, GREEN)), "the scene 30 pixels lower")


def test_the_wheel_zooms_and_a_click_that_slips_turns_nothing(window):
    window.drag(LEFT, (100, 100), (2, 1))
    window.at(20, 20, "click", "--repeat", 3, "--delay", 1, WHEEL_DOWN)
    window.wait_to_show(lambda pixels: 0 < area(pixels, RED) < 0.55 * area(window.first, RED),
                        "the scene from farther off")
    window.at(20, 20, "click", "--repeat", 3, "--delay", 1, WHEEL_UP)
    window.wait_to_show(lambda pixels: (pixels != window.first).any(axis=2).sum() < 5,
                        "the first view")


def test_the_briefest_tap_of_f12_saves_the_picture_in_the_working_folder(scene, window):
    window.at(10, 10, "key", "--delay", 0, "F12")
    path = window.wait_until(lambda: next(scene.folder.glob("orrery-*.png"), None), "it is saved")
    assert np.array_equal(read_png(path)[..., :3], window.first)


def test_a_hidden_window_runs_on_and_comes_back(scene, window):
    window.command("windowunmap")
    scene.write("main.lua", BALLS + "function Update() print('still running') end")
    window.live.wait_for("still running")
    window.command("windowmap")
    window.wait_to_show(lambda pixels: np.array_equal(pixels, window.first), "the scene again")


def test_closing_the_window_exits_with_0_and_no_complaint(window):
    window.ask_to_close()
    assert window.live.finish(status=0).stderr == ""


def test_saving_the_script_changes_the_picture(scene, window):
    scene.write("main.lua", BALLS.replace("{0, 1, 0}", "{1, 0, 0}"))
    both = where(window.first, RED) | where(window.first, GREEN)
    window.wait_to_show(lambda pixels: where(pixels, RED)[both].all(), "two red balls")


def test_the_view_that_was_dragged_stays_put_through_a_save(scene, window):
    window.drag(RIGHT, (100, 100), (0, 30))
    window.wait_to_show(lambda pixels: has_both_balls(pixels) and
                        middle(pixels, RED)[1] - middle(window.first, RED)[1] > 24,
                        "the scene lower")
    scene.write("main.lua", BALLS.replace("{0, 1, 0}", "{0, 0, 1}") +
                "CreateCube():SetPosition(0, -500, 0)")
    window.wait_to_show(lambda pixels: not area(pixels, GREEN) and area(pixels, RED) and abs(
        middle(pixels, RED) - middle(window.first, RED) - (0, 30)).max() < 6, "the same view")


def test_a_long_line_about_a_save_goes_on_in_more_rows(scene, window):
    def rows_of_card(pixels):
        return int((pixels[:, 16, BLUE] < 100).sum())

    scene.write("main.lua", BALLS + "a = 1")
    short = rows_of_card(window.wait_to_show(rows_of_card, "the line"))
    scene.write("main.lua", BALLS + "a, first_of_the_new_names, second_of_the_new_names = 2, 2, 2")
    window.wait_to_show(lambda pixels: rows_of_card(pixels) > short + 8, "a taller card")


def test_a_scene_that_fails_at_launch_waits_for_a_good_save(scene, desktop):
    live = scene.start("CreateCube(", args=["--size", "320x240"])
    live.wait_for_error("main.lua:1:")
    scene.write("main.lua", "function Update() print('running', GetFrame()) end")
    live.wait_for("running\t1$")


def test_with_no_display_it_says_how_to_do_without(scene):
    scene.write("main.lua", "CreateCube()")
    scene.command("run", "main.lua", error=r"(?s)there is no display.*--headless.*xvfb")


@pytest.mark.parametrize("desktop", [("-extension", "GLX")], indirect=True)
def test_a_display_with_no_opengl_names_the_packages(scene, desktop):
    scene.write("main.lua", "CreateCube()")
    scene.command("run", "main.lua", error=r"(?s)does not offer OpenGL 4\.1.*libgl1-mesa-dri")


def expect_no_headless_opengl(scene, cause):
    scene.write("main.lua", "CreateCube() print('ran')")
    scene.command("run", "main.lua", "--headless", "--frames", 1,
                  error=rf"(?s){cause}.*apt install libegl1 .*libgl1-mesa-dri")
    assert scene.run().lines == ["ran"]


def test_with_no_graphics_driver_it_names_the_packages(scene):
    scene.env["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(scene.folder / "none.json")
    expect_no_headless_opengl(scene, "no graphics driver")


def test_with_too_old_a_driver_it_names_the_version(scene):
    scene.env["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(scene.write("mesa.json", """
        {"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_mesa.so.0"}}
    """))
    scene.env["MESA_GL_VERSION_OVERRIDE"] = "3.3"
    expect_no_headless_opengl(scene, r"does not offer OpenGL 4\.1")


def test_with_no_usable_egl_library_the_program_still_starts(scene):
    scene.env["LD_LIBRARY_PATH"] = str(scene.write("lib/libEGL.so.1", "").parent)
    expect_no_headless_opengl(scene, "the EGL library")


def test_a_shader_is_tried_first_where_only_windows_have_opengl(scene, desktop):
    scene.env["LD_LIBRARY_PATH"] = str(scene.write("lib/libEGL.so.1", "").parent)
    calls = [f"float f{i + 1}(float x) {{ return f{i}(x) + f{i}(x + 1.0); }}" for i in range(30)]
    scene.write("own.glsl", "\n".join(["float f0(float x) { return sin(x); }", *calls,
                                       "void surface(inout Surface s) { s.alpha = f30(s.uv.x); }"]))
    scene.write("main.lua", "CreateCube().Material.shader = 'own.glsl'")
    scene.command("run", "main.lua", "--size", "64x64", "--frames", 1,
                  error="own.glsl:1: compiling it is over the limit")

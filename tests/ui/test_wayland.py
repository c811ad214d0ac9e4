"""The real window, on Wayland."""
import ctypes
import shutil
import signal

import numpy as np
import pytest

from harness import DEADLINE_S, read_png
from network import join, serve
from ui.desktop import CAPS_LOCK, LEFT_ALT, LEFT_CTRL, Desktop
from ui.sway import OUTPUT_SIZE, Sway

pytestmark = [
    pytest.mark.skipif(not hasattr(ctypes.CDLL("libglfw.so.3"), "glfwGetWaylandWindow"),
                       reason="this GLFW lacks Wayland: use ./dev test --in trixie"),
    pytest.mark.skipif(not shutil.which("sway"), reason="Wayland's tests need sway and GLFW 3.4"),
]

FLAT = """
    Environment.skybox = false
    Environment.background = %s
"""
RED, GREEN = FLAT % "{1, 0, 0}", FLAT % "{0, 1, 0}"
WINDOW = ("--size", "64x64", "--msaa", 0)


@pytest.fixture
def start_sway(scene):
    started = []

    def start(xkb_options=None):
        if xkb_options:
            started.append(desktop := Desktop())
            desktop.remap_keys(xkb_options)  # A nested sway takes its modifiers from X.
        sway = Sway(scene.env, desktop, xkb_options) if xkb_options else Sway(scene.env)
        started.append(sway)
        scene.env.update(sway.env)
        return sway

    try:
        yield start
        scene.close()  # The program must not lose its display while it runs.
    finally:
        for server in reversed(started):
            server.close()


@pytest.fixture
def sway(start_sway):
    return start_sway()


def is_all(color):
    return lambda pixels: (pixels[-100:] == color).all()  # Below any title bar.


def hide(sway):
    sway.wait_to_show(is_all((255, 0, 0)), "red")
    sway.command("workspace", "2")
    assert not sway.window()["visible"]


def test_the_window_has_an_app_id(scene, sway):
    scene.start(RED, args=WINDOW)
    assert sway.window()["app_id"] == "orrery"


def test_a_hidden_window_takes_saves_and_console_lines_and_comes_back(scene, sway):
    live = scene.start(RED, args=(*WINDOW, "--console"))
    hide(sway)
    frame = int(live.converse("GetFrame()")[0])
    scene.write("main.lua", GREEN + f"""
        function LateUpdate() if GetFrame() > {frame} + 30 then print("saved and running") end end
    """)
    live.wait_for("saved and running")
    assert "42" in live.converse("6 * 7")
    sway.command("workspace", "1")
    sway.wait_to_show(is_all((0, 255, 0)), "green")


def test_ctrl_c_ends_a_hidden_window(scene, sway):
    live = scene.start(RED, args=(*WINDOW, "--console"))
    hide(sway)
    live.converse("After(0.5, function() print('later') end)")
    live.wait_for("later")
    live.process.send_signal(signal.SIGINT)
    assert live.process.wait(DEADLINE_S) == 0


def test_a_hidden_client_keeps_up_with_its_server(scene, sway):
    server = serve(scene, "Environment.skybox = false Environment.background = {1, 0, 0}")
    client = join(scene, server, args=(*WINDOW, "--console"))
    hide(sway)
    client.send("Every(0.5, function() print('entities', GetEntityCount()) end)")
    client.wait_for("^entities\t0$")
    server.send("CreateCube()")
    client.wait_for("^entities\t1$")


@pytest.mark.parametrize("command, size", [("run", (64, 64)), ("run", (500, 100)),
                                           ("edit", (800, 600))])
def test_a_batch_has_the_size_asked_for_whatever_the_window_is_given(scene, sway, command, size):
    scene.write("main.lua", "CreateCube() function Update() print(GetWindowSize()) end")
    args = [command, "main.lua", "--frames", 20, "--size", "{}x{}".format(*size), "--msaa", 0]
    windowed = scene.command(*args, "--screenshot", "window.png", error="", status=0)
    headless = scene.command(*args, "--screenshot", "headless.png", "--headless")
    picture = read_png(scene.folder / "window.png")
    assert picture.shape[1::-1] == size != OUTPUT_SIZE
    assert windowed.lines == headless.lines
    if command == "run":  # The editor shows how long frames took.
        assert np.array_equal(picture, read_png(scene.folder / "headless.png"))


def test_a_batch_is_shown_at_the_top_left_of_a_larger_window(scene, sway):
    scene.start(RED, args=(*WINDOW, "--frames", 10 ** 9, "--console"))
    sway.window()
    sway.command("fullscreen")
    expected = np.zeros((*OUTPUT_SIZE[::-1], 3))
    expected[:64, :64, 0] = 255
    sway.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "a red corner")


@pytest.mark.parametrize("option, keycode, modifier", [
    ("ctrl:nocaps", CAPS_LOCK, "ctrl"), ("ctrl:swap_lalt_lctl", LEFT_ALT, "ctrl"),
    ("ctrl:swap_lalt_lctl", LEFT_CTRL, "alt"), ("ctrl:swapcaps", LEFT_CTRL, "")])
def test_a_remapped_modifier_modifies(scene, start_sway, option, keycode, modifier):
    sway = start_sway(option)
    live = scene.start(RED + """
        function LateUpdate()
          print("held", (IsKeyDown("ctrl") and "ctrl" or "") .. (IsKeyDown("alt") and "alt" or ""),
                IsKeyDown("x"))
        end
    """, args=WINDOW)
    sway.wait_to_show(is_all((255, 0, 0)), "red")
    sway.desktop.xdotool("mousemove", 100, 100, "keydown", keycode, "keydown", "x")
    assert live.wait_for("^held\t(.*)\ttrue$")[1] == modifier
    sway.desktop.xdotool("keyup", keycode)
    live.wait_for("^held\t\ttrue$")

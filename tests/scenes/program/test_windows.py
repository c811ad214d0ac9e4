"""What is particular to Windows. `./dev test --target windows` runs these."""
import os
import pty
import subprocess

import pytest

from harness import DEADLINE_S, PROGRAM, ROOT, TARGET, read_png

pytestmark = pytest.mark.skipif(TARGET != "windows", reason="it needs the program for Windows")


def wine(scene, *args):
    return subprocess.run(["wine", *args], cwd=scene.folder, check=True, capture_output=True,
                          timeout=DEADLINE_S).stdout.decode().strip()


def build(folder, name):
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", ROOT / f"tests/targets/windows_{name}.c", "-o",
                    folder / f"{name}.exe"], check=True)
    return folder / f"{name}.exe"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    return build(tmp_path_factory.mktemp("editor"), "editor")


def read_each(scene, names):
    files = {"in/names.txt": "\n".join(names), "in/main.lua": """
        for name in ReadText("names.txt"):gmatch("[^\\n]+") do print(pcall(ReadText, name)) end"""}
    return dict(zip(names, scene.run(path="in", files=files).lines, strict=True))


def test_no_spelling_of_a_path_leaves_the_sandbox(scene, editor):
    scene.write_all(None, {"a long secret name.txt": "secret", "in/a.txt": "mine",
                           "in2/a.txt": "secret"})
    folder = str(scene.folder).replace("/", "\\")
    short = wine(scene, editor, "short", "a long secret name.txt")
    assert "~" in short
    found = read_each(scene, [
        f"..\\{short}", "..\\in2\\a.txt", "../IN2/A.TXT", "../in./a.txt", ".. /in2/a.txt",
        f"{folder}\\in2\\a.txt", f"Z:{folder}\\in2\\a.txt", "Z:..\\in2\\a.txt", "Z:a.txt",
        "C:\\windows\\win.ini", "Q:/none.txt", f"\\\\?\\Z:{folder}\\in2\\a.txt",
        f"\\\\.\\Z:{folder}\\in2\\a.txt", f"\\??\\Z:{folder}\\in2\\a.txt",
        "\\\\127.0.0.1\\share\\a.txt", "\\\\.\\pipe\\a", "CON", "nul", "Com1.txt", "sub/AUX .txt",
        "CONIN$", "a.txt:stream", "a.txt::$DATA", "a.txt.", "a.txt ", "a*.txt"])
    assert {name: line for name, line in found.items() if "not allowed" not in line} == {}


def test_any_case_and_a_short_name_are_the_same_file(scene, editor):
    scene.write("in/A long name.lua", "return {}")
    short = wine(scene, editor, "short", "in\\A long name.lua").split("\\")[1]
    inside = ["a LONG name.LUA", short, "..\\IN\\A long name.lua", f"z:{scene.folder}/in/{short}"]
    assert set(read_each(scene, inside).values()) == {"true\treturn {}"}
    assert scene.run(path="IN\\MAIN.LUA", files={
        "in/main.lua": "print(require('A long name') == require('a LONG name'))"}).lines == ["true"]


def test_paths_and_output_are_unicode_and_may_be_long(scene):
    folder = "/".join(["Zoë's 日本語 😀 " + "x" * 80] * 4)
    scene.write_all(None, {f"{folder}/main.lua": "CreateCube() print(ReadText('Ωé.txt'))",
                           f"{folder}/Ωé.txt": "привет 😀"})
    assert scene.command(folder.replace("/", "\\"), "--headless", "--frames", 1, "--size", "8x8",
                         "--screenshot", f"{folder}\\图.png").stdout == "привет 😀\n"
    assert read_png(scene.folder / folder / "图.png").shape == (8, 8, 4)


@pytest.mark.parametrize("way", ["lock", "replace"])
def test_an_editors_save_arrives_whole_and_once(scene, editor, way):
    live = scene.start("print('first')")
    live.wait_for("first")
    wine(scene, editor, way, "./main.lua", "print('half')      " + "print('whole')     ")
    live.wait_for("whole")
    assert live.stop().lines == ["first", "half", "whole"]


def test_an_output_is_added_to_a_log_that_the_shell_redirects_to(scene):
    scene.write_all("print('hello')", {"log": "earlier\n"})
    wine(scene, "cmd", "/c", os.environ["ORRERY_TARGET_PROGRAM"].replace("/", "\\")
         + " main.lua --no-render --frames 1 --stats log >>log")
    assert (scene.folder / "log").read_text().startswith('earlier\nhello\n{\n  "frames"')


def test_a_game_is_exported_there_and_keeps_its_data(scene):
    scene.write("jeu é/main.lua", "n = LoadData('n', 0) + 1 SaveData('n', n) print(n)")
    scene.command("export", "jeu é", "one")
    scene.env["ORRERY_TARGET_PROGRAM"] = str(scene.folder / "one/jeu é.exe")
    assert scene.command("--no-render", "--frames", 1).lines == ["1"]
    (scene.folder / "one").rename(scene.folder / "two")
    scene.env["ORRERY_TARGET_PROGRAM"] = str(scene.folder / "two/jeu é.exe")
    assert scene.command("--headless", "--frames", 1, "--size", "8x8").lines == ["2"]


def test_every_frame_of_a_video_reaches_ffmpeg(scene, tmp_path_factory):
    scene.env["WINEPATH"] = f"Z:{build(tmp_path_factory.mktemp('tools'), 'ffmpeg').parent}"
    scene.write("main.lua", "Environment.background = '#0a0d1a'")  # Line ends, and Ctrl+Z.
    scene.command("main.lua", "--record", "my 100% & film.mp4", "--frames", 30, "--size", "64x32",
                  error="recorded frames 1 to 30", status=0)
    film = (scene.folder / "my 100% & film.mp4").read_bytes()
    assert film.count(b"\x0a\x0d\x1a") == 30 * 64 * 32


def test_a_console_shows_any_letter(scene):
    scene.write("main.lua", "print('Fenêtre-Окно')")
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *"main.lua --record film --frames 4 --size 16x16".split()],
                   cwd=scene.folder, env=scene.env, stdout=theirs, stderr=theirs,
                   timeout=DEADLINE_S, check=True)
    os.close(theirs)
    shown = b""
    while b"recorded" not in shown:
        shown += os.read(ours, 65536)
    os.close(ours)
    assert "Fenêtre-Окно" in shown.decode() and "Frame" in shown.decode()


def test_a_window_opens_and_hears_keys(scene):
    live = scene.start("Window.title = 'Fenêtre' function OnKey(key) print(key) end",
                       args=["--size", "320x200"])
    subprocess.run(["xdotool", "search", "--sync", "--onlyvisible", "--name", "Fen.*tre",
                    "windowfocus", "--sync", "mousemove", "--window", "%1", "50", "50",
                    "click", "1", "key", "k"], check=True, timeout=DEADLINE_S)
    live.wait_for("^k$")


def test_a_junction_counts_as_what_it_leads_to(scene):
    """Wine cannot make one, so a link to a folder stands in."""
    scene.write_all(None, {"out/a.txt": "secret", "in/sub/a.txt": "mine"})
    (scene.folder / "in/away").symlink_to("../out")
    (scene.folder / "in/near").symlink_to("sub")
    found = read_each(scene, ["near/a.txt", "away/a.txt", "AWAY\\A.TXT", "near/../away/a.txt"])
    assert found.pop("near/a.txt") == "true\tmine"
    assert {name: line for name, line in found.items() if "not allowed" not in line} == {}


def test_a_dense_screen_gets_every_pixel(scene, tmp_path):
    scene.env["WINEPREFIX"] = str(tmp_path / "prefix")
    scene.write("main.lua", "function Update() if GetFrame() == 3 then print(GetWindowSize()) "
                            "Quit() end end")
    try:
        subprocess.run(["wine", "reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels",
                        "/t", "REG_DWORD", "/d", "192", "/f"], env=scene.env, check=True,
                       capture_output=True, timeout=4 * DEADLINE_S)
        assert scene.command("main.lua", "--size", "320x200").lines == ["640\t400"]
    finally:
        subprocess.run(["wineserver", "-k"], env=scene.env, check=False)

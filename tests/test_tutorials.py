"""Follows each tutorial as a reader would, with the page's own snippets, in one running scene.

With ORRERY_PICTURES=1 it also renders the page's pictures again, into docs/images.
"""
import json
import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from console import Session
from harness import DEADLINE_S, PROGRAM, ROOT, Result, check_no_crash, read_png

FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
MAKES_PICTURES = bool(os.environ.get("ORRERY_PICTURES"))
ORANGE, GREEN = (0xff, 0x9a, 0x2e), (0x3d, 0xff, 0xa8)


class Reader:
    """Takes the page's snippets strictly in order, so that none can be skipped."""

    def __init__(self, scene, page="tutorial.md"):
        self.scene = scene
        self.page = (ROOT / "docs" / page).read_text()
        self.snippets = FENCED.findall(self.page)
        self.window = None
        self._last_save = None

    def take(self, language):
        assert self.snippets, "the page has too few snippets"
        found, text = self.snippets.pop(0)
        assert found == language, f"expected a snippet of {language}, and found:\n{text}"
        return text

    def shell(self):
        """Runs the next commands. A run that would open a window ends after a frame instead."""
        orrery = """orrery() {
            case $1 in check | export) "$0" "$@" ;; *) "$0" "$@" --no-render --frames 1 ;; esac
        }"""
        done = subprocess.run(["sh", "-ec", orrery + "\n" + self.take("sh"), PROGRAM], text=True,
                              cwd=self.scene.folder, env=self.scene.env, capture_output=True,
                              timeout=DEADLINE_S)
        check_no_crash(done.returncode, done.stderr)
        return Result(done.returncode, done.stdout, done.stderr)

    def open_window(self):
        picture = ("--size", "800x450") if MAKES_PICTURES else ("--size", "160x90", "--msaa", 0)
        self.window = Session(self.scene, None, args=("--headless", "--frames", 0, *picture))
        return self.window

    def read(self, name):
        path = self.scene.folder / name
        return path.read_text() if path.exists() else ""

    def save(self, name, text):
        """Returns the errors."""
        self._last_save = name, self.read(name)
        self.scene.write(name, text.encode())
        return self.window.try_lines(":reload")[1]

    def type_lua(self):
        """The snippet's first line says where it goes, and is copied with the rest."""
        text = self.take("lua")
        name, at_end = re.match(r"-- (\w+\.lua)(, at the end)?\n", text).groups()
        assert not self.save(name, self.read(name) + "\n" + text if at_end else text)

    def apply_diff(self, name):
        """Returns the errors."""
        lines = self.take("diff").splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] in kinds)
                    for kinds in (" -", " +"))
        assert self.read(name).count(old) == 1
        return self.save(name, self.read(name).replace(old, new))

    def undo(self):
        assert not self.save(*self._last_save)

    def sees(self, errors):
        """They begin with the page's next message, however that is wrapped."""
        assert " ".join(errors.split()).startswith(" ".join(self.take("text").split())), errors

    def look(self):
        self.window.do(":screenshot look.png")
        return read_png(self.scene.folder / "look.png")[..., :3]

    def illustrate(self, name):
        assert f"(images/{name})" in self.page
        if MAKES_PICTURES:
            Image.fromarray(self.look().astype(np.uint8)).save(
                ROOT / "docs/images" / name, quality=93, subsampling=0, optimize=True)


def numbers(window, expression):
    return [float(word) for word in window.ask(expression).split()]


def place(window, name):
    at = f"Find('{name}'):GetWorldPosition()"
    return np.array(numbers(window, f"{at}.x, {at}.y, {at}.z"))


def ring_angle(window):
    return window.number("Find('ring'):GetRotation().y")


def clock(window):
    """The text that the scene draws. It is no field, so this listens to one more Update."""
    (text,) = window.do("local draw = DrawText; DrawText = print; Update(0); DrawText = draw")
    return text.split("\t")[0]


def click(window, name):
    """The console has no mouse, so it makes the call that a click would."""
    window.do(f"Send(Find('{name}'), 'OnClick')")


def glow(window, name):
    material = f"Find('{name}').Material"
    *color, strength = numbers(window, ", ".join(
        f"{material}.{part}" for part in ("emissive.r", "emissive.g", "emissive.b",
                                          "emissiveStrength")))
    return tuple(round(255 * part) for part in color) if strength and any(color) else None


def a_cube(reader):
    assert reader.shell() == Result(0, "", "")
    reader.scene.folder /= "beads"
    window = reader.open_window()
    assert window.ask("GetEntityCount()") == "1"
    window.step(30)
    return window


def materials_and_light(reader, window):
    reader.type_lua()
    assert window.ask("GetEntityCount(), Find('cube').Material.metallic") == "1 1.0"
    # On a corner, its long diagonal is upright.
    height = "select(2, Find('cube'):GetBounds()).y - Find('cube'):GetBounds().y"
    assert window.number(height) == approx(3 ** 0.5, abs=0.01)
    reader.type_lua()
    assert window.ask("GetEntityCount(), Find('lamp').Light.shadows") == "3 true"


def parents_and_children(reader, window):
    reader.type_lua()
    assert window.ask("#Find('ring'):GetChildren()") == "13"
    window.step(60)
    turn = np.radians(20)
    assert place(window, "bead12") == approx([2 * np.cos(turn), 0.18, -2 * np.sin(turn)], abs=1e-3)
    reader.illustrate("tutorial-ring.jpg")


def live_edits(reader, window):
    reader.type_lua()
    window.step(60)
    assert clock(window) == "1.0 s"
    assert not reader.apply_diff("main.lua")
    assert window.ask("#Find('ring'):GetChildren()") == "25"
    assert (ring_angle(window), clock(window)) == (approx(40, abs=0.01), "1.0 s")
    assert not reader.apply_diff("main.lua")
    assert (ring_angle(window), clock(window)) == (approx(40, abs=0.01), "100.0 s")


def entity_script(reader, window):
    reader.type_lua()
    assert not reader.apply_diff("main.lua")
    window.step(30)
    for bead in (1, 2, 7):
        rise = 0.6 * (0.5 + 0.5 * np.sin(3 * 2 * np.pi * bead / 24 + 1))
        assert place(window, f"bead{bead}")[1] == approx(0.18 + rise, abs=1e-4)


def mistakes(reader, window):
    def phase():
        return window.number("GetScript(Find('bead1')).phase")

    before = phase()
    reader.sees(reader.apply_diff("main.lua"))
    window.step(30)
    assert phase() == approx(before + 1)
    reader.illustrate("tutorial-error.jpg")
    reader.undo()

    assert not reader.apply_diff("wave.lua")
    reader.sees(window.try_lines(":step 1")[1])
    before, angle, time = phase(), ring_angle(window), clock(window)
    window.step(30)
    assert (phase(), ring_angle(window)) == (before, approx(angle + 10, abs=0.01))
    assert clock(window) != time
    check = reader.shell()
    assert check.status == 1
    reader.sees(check.stderr)
    reader.undo()
    window.step(30)
    assert phase() == approx(before + 1)


def keys_and_clicks(reader, window):
    reader.type_lua()
    reader.type_lua()
    angle = ring_angle(window)
    window.do("OnKey('space', true) OnKey('space', false) OnKey('a', true)", ":step 30")
    assert ring_angle(window) == approx(angle - 10, abs=0.01)
    for bead in ("bead2", "bead9", "bead13", "bead20", "bead20"):
        click(window, bead)
    assert not reader.save("wave.lua", reader.read("wave.lua") + "-- A later save.\n")
    assert [glow(window, f"bead{i}") for i in (2, 3, 9, 20)] == [ORANGE, None, ORANGE, None]
    window.step(135)
    reader.illustrate("tutorial-finished.jpg")


def rewind(reader, window):
    """Playing drops recorded console lines, unlike clicks, so this seeks past the line instead."""
    frame = int(window.ask("GetFrame()"))
    window.step(10)
    click(window, "bead5")
    window.step(10)
    assert glow(window, "bead5") == ORANGE
    window.do(f":seek {frame}")
    assert glow(window, "bead5") is None
    assert not reader.apply_diff("wave.lua")
    window.do(f":seek {frame + 20}")
    assert glow(window, "bead5") == GREEN


def the_editor(reader, window):
    scripts = reader.read("main.lua"), reader.read("wave.lua")
    assert not window.try_lines(":set ring/cube Material.roughness 0.2")[1]
    window.try_lines(":save")
    assert json.loads(reader.read("main.scene.json")) == json.loads(reader.take("json"))
    assert (reader.read("main.lua"), reader.read("wave.lua")) == scripts
    later_run = reader.scene.command(".", "--no-render", "--console", "--paused",
                                     stdin="Find('cube').Material.roughness\n")
    assert later_run.numbers == [[approx(0.2)]]


def test_the_tutorial_does_what_it_says(scene):
    reader = Reader(scene)
    window = a_cube(reader)
    for section in (materials_and_light, parents_and_children, live_edits, entity_script, mistakes,
                    keys_and_clicks, rewind, the_editor):
        section(reader, window)
    assert reader.snippets == [], "the test does not know these snippets"

    pixels = reader.look()
    height, width, _ = pixels.shape
    red, green, blue = pixels[height // 3, width // 2]
    assert red > green > blue, "the cube is gold"


@pytest.mark.parametrize("page", ["tutorial.md", "game-tutorial.md"])
def test_a_page_has_no_code_outside_the_snippets_that_are_followed(page):
    prose = FENCED.sub("", (ROOT / "docs" / page).read_text())
    assert not re.search(r"(?m)```|~~~|^( {4}|\t)", prose)


def run_until(window, condition, *, jumps=False):
    """Holds D, and then lets go."""
    window.do(":key d down", *[":key space down", ":step", ":key space up"] * jumps)
    for _ in range(200):
        if window.ask(condition) == "true":
            return window.do(":key d up")
        window.step(2)
    raise AssertionError(f"never {condition}")


def test_the_game_tutorial_makes_a_game_that_can_be_won_and_exported(scene):
    reader, x = Reader(scene, "game-tutorial.md"), "Find('hero'):GetPosition().x"
    assert reader.shell() == Result(0, "", "")
    scene.folder /= "hop"
    window = reader.open_window()
    for _ in range(6):
        reader.type_lua()
        window.step(10)
    window.do(":key enter down", ":step", ":key enter up", ":step 10")
    assert window.ask("#FindAll('coin'), #FindAll('crate')") == "3 3"
    run_until(window, f"{x} > 1.2")
    reader.illustrate("game-playing.jpg")
    run_until(window, f"{x} > 2.4")
    run_until(window, f"{x} > 6.5", jumps=True)
    window.step(20)
    assert window.ask("#FindAll('coin')") == "1"
    while place(window, "ferry")[0] > 9.1:
        window.step(2)
    run_until(window, f"{x} > 9", jumps=True)
    while place(window, "ferry")[0] < 12.4:
        window.step(2)
    assert place(window, "hero")[:2] == approx([12.4, 1], abs=0.8)
    run_until(window, "Find('hero') == nil", jumps=True)
    window.step(2)
    assert 3 < window.number("LoadData('best')") < 15
    reader.illustrate("game-menu.jpg")

    assert "hop-for-linux/hop" in reader.shell().stdout and not reader.snippets
    subprocess.run([scene.folder / "../hop-for-linux/hop", "--no-render", "--frames", "5"],
                   env=scene.env, check=True, timeout=DEADLINE_S)

"""The editor's panels, driven in the real window."""
import json
import signal

import pytest

from console import PAUSED
from harness import DEADLINE_S, read_png
from ui.desktop import Window

# Places in a window of 800x600.
PICTURE_LEFT, PICTURE_TOP, PICTURE_SIZE = 170, 40, (350, 410)
IN_PICTURE, SEARCH, CONSOLE, CREATE = (300, 330), (90, 61), (350, 581), (50, 20)
GIVE_TO_SCENE = (452, 425)  # The last of the buttons in the picture.
OVERRIDE_X, VALUE_X = 538, 670
POSITION_Y, LIGHT_Y = 139, 255  # The first rows of a lamp's first two sections.
TYPE_Y, COLOR_Y, INTENSITY_Y = LIGHT_Y, LIGHT_Y + 26, LIGHT_Y + 52
MAP_Y, CAMERA_Y = 139, 541  # In the settings.
ADD = (660, 232)  # For an entity with only a Transform.
DISCARD, CONFIRM = (248, 328), (552, 328)
SETTINGS, LEFT, RIGHT, CART, TEMPLATE = [(100, 93 + 22 * row) for row in (0, 1, 2, 3, 5)]

KEY_GAP = ("--delay", 8)  # GLFW takes two presses of a key in one millisecond for one.

SCRIPT = """
    Environment.skybox = false
    function Update() print("stepped to", GetFrame()) end
"""
LAMP = {"format": 1, "components": {"Light": {"type": "point", "intensity": 2}}}
LEVEL = {"format": 1, "entities": [
    {"name": "left", "template": "lamp.template.json"},
    {"name": "right", "template": "lamp.template.json"},
    {"name": "cart", "components": {"Transform": {"position": [4, 0, 0]}}},
]}


class Editor:
    """A paused scene in a window. Calling it asks the program's console for a line's values."""

    def __init__(self, scene, desktop, command="edit"):
        self.scene = scene
        self.live = scene.start(command=command, args=(*PAUSED, "--size", "800x600", "--msaa", 0))
        self.window = Window(desktop, self.live)
        self.window.command("windowmove", 0, 0)
        self.window.at(*IN_PICTURE)

    def __call__(self, expression):
        self.live.send(f"print('answer', {expression})")
        return self.live.wait_for(r"^answer\t?(.*)")[1]

    def settle(self):
        """F7 reaches the player even from a text box, and after all that came before it."""
        frame = int(self("GetFrame()"))
        self.keys("F7")
        self.live.wait_for(rf"^stepped to\t{frame + 1}$")

    def then(self, expression):
        self.settle()
        return self(expression)

    def click(self, x, y, button=1):
        self.window.at(x, y, "click", "--delay", 0, button)

    def keys(self, *keys):
        self.window.desktop.xdotool("key", *KEY_GAP, *keys)

    def type(self, text, *keys):
        self.window.desktop.xdotool("type", *KEY_GAP, "--", text)
        if keys:
            self.keys(*keys)

    def set_intensity(self, row, number):
        self.click(*row)
        self.click(VALUE_X, INTENSITY_Y)
        self.type(str(number), "Return")

    def intensities(self):
        text = self.then("Find('left').Light.intensity, Find('right').Light.intensity")
        return [float(word) for word in text.split()]

    def is_marked_unsaved(self):
        self.settle()
        return self.window.desktop.xdotool("getwindowname", self.window.id).startswith("* ")

    def saved(self, name="main.scene.json"):
        return json.loads((self.scene.folder / name).read_text())

    def wait_to_exit(self):
        assert self.live.process.wait(DEADLINE_S) == 0
        return self.live.stop()


@pytest.fixture
def level(scene):
    scene.write("main.lua", SCRIPT)
    scene.write("lamp.template.json", json.dumps(LAMP))
    scene.write("main.scene.json", json.dumps(LEVEL))


@pytest.fixture
def editor(scene, desktop, level):
    return Editor(scene, desktop)


def test_typing_applies_on_enter_alone_and_a_save_outlasts_the_program(scene, desktop, editor):
    editor.click(*LEFT)
    editor.click(VALUE_X, INTENSITY_Y)
    editor.type("7")
    assert editor.intensities() == [2, 2]
    editor.keys("Escape")
    editor.click(VALUE_X, INTENSITY_Y)
    editor.type("8")
    editor.click(*IN_PICTURE)
    assert editor.intensities() == [2, 2]
    assert not editor.is_marked_unsaved()

    editor.set_intensity(LEFT, "lots")
    editor.live.wait_for_error("Light.intensity: expected a number, not 'lots'")
    editor.set_intensity(RIGHT, -3)
    editor.set_intensity(LEFT, 5.5)
    assert editor.intensities() == [5.5, 0]
    assert editor.is_marked_unsaved()
    editor.keys("ctrl+z", "ctrl+z")
    assert editor.intensities() == [2, 2]
    editor.keys("ctrl+y", "ctrl+shift+z", "ctrl+s")
    assert not editor.is_marked_unsaved()
    editor.window.ask_to_close()
    editor.wait_to_exit()

    assert Editor(scene, desktop).intensities() == [5.5, 0]
    assert {path.name for path in scene.folder.iterdir()} == {
        "main.lua", "main.scene.json", "lamp.template.json"}


def test_an_override_holds_against_its_template_until_it_is_cleared(editor):
    editor.click(*LEFT)
    editor.click(OVERRIDE_X, INTENSITY_Y)
    editor.set_intensity(TEMPLATE, 9)
    assert editor.intensities() == [2, 9]
    editor.click(*LEFT)
    editor.click(OVERRIDE_X, INTENSITY_Y)
    assert editor.intensities() == [9, 9]

    editor.click(VALUE_X, TYPE_Y)
    editor.keys("Down", "Down", "Down", "Return")
    editor.click(760, COLOR_Y)
    editor.type("ff000080", "Return", "ctrl+s")
    editor.settle()
    assert editor.saved()["entities"][0]["components"] == {
        "Light": {"type": "spot", "color": "#ff000080"}}
    assert editor.saved("lamp.template.json")["components"]["Light"]["intensity"] == 9


def test_pickers_set_assets_entities_and_colours(editor):
    editor.click(VALUE_X, MAP_Y)
    editor.type("sunset", "Return")
    editor.click(VALUE_X, CAMERA_Y)
    editor.type("cart", "Return")
    assert editor.then("Environment.map, Render.camera == Find('cart')") == (
        "environments/sunset.hdr\ttrue")
    editor.click(*LEFT)
    editor.click(VALUE_X, COLOR_Y)
    editor.window.drag(1, (650, 400), (140, -250))  # Past the square's most vivid corner.
    editor.keys("Escape", "ctrl+s")
    editor.settle()
    assert editor.saved()["entities"][0]["components"] == {"Light": {"color": "#ff0000"}}


def test_a_drag_is_previewed_and_is_one_step_unless_escaped(editor):
    place = "Find('cart').Transform.position.x"
    editor.click(*CART)
    editor.window.at(VALUE_X, POSITION_Y, "mousedown", 1, "mousemove_relative", 50, 0)
    assert float(editor.then(place)) == 5
    editor.keys("Escape")
    editor.window.at(VALUE_X + 80, POSITION_Y, "mouseup", 1)
    assert float(editor.then(place)) == 4
    assert not editor.is_marked_unsaved()

    editor.window.at(VALUE_X, POSITION_Y, "mousedown", 1, "mousemove_relative", 50, 0)
    editor.settle()
    editor.window.at(VALUE_X + 100, POSITION_Y, "mouseup", 1)
    assert float(editor.then(place)) == 6
    editor.keys("ctrl+z")
    assert float(editor.then(place)) == 4
    assert not editor.is_marked_unsaved()

    # The other axes are saved as they are defined, not as they happen to be.
    editor("Find('cart'):SetPosition(100, 200, 300)")
    editor.click(VALUE_X, POSITION_Y)
    editor.keys("Tab")
    editor.type("1,5", "Return", "ctrl+s")
    editor.settle()
    assert editor.saved()["entities"][2]["components"]["Transform"]["position"] == [4, 1.5, 0]


def test_the_tree_reparents_renames_and_makes_and_removes(editor):
    editor.window.drag(1, RIGHT, (0, 22))
    assert editor.then("Find('cart/right'):GetWorldPosition().x == 0") == "true"
    editor.window.at(*LEFT, "click", "--repeat", 2, "--delay", 0, 1)
    editor.type("100%s ##lamp", "Return", "ctrl+d")
    assert editor.then("GetEntityCount(), Find('100%s ##lamp') ~= nil") == "4\ttrue"
    editor.keys("Delete")
    editor.click(*CREATE)
    editor.type("enti", "Return")
    editor.click(*ADD)
    editor.type("bob", "Return")
    assert editor.then("GetEntityCount(), Find('entity'):GetScript('bob') ~= nil") == "4\ttrue"

    editor.click(*SETTINGS)
    editor.click(*SEARCH)
    editor.type("BOB", "Return", "ctrl+t")
    editor.type("buoy", "Return")
    editor.settle()
    assert list(editor.saved("buoy.template.json")["scripts"]) == ["bob.lua"]


def test_an_entity_with_no_name_can_be_named_for_what_it_is(scene, desktop, level):
    scene.write("main.scene.json", json.dumps({"format": 1, "entities": [{}]}))
    editor = Editor(scene, desktop)
    editor.click(*LEFT)
    editor.keys("Return")
    editor.type("entity", "Return")
    assert editor.then("Find('entity') ~= nil") == "true"


@pytest.mark.parametrize("answer, intensity", [("save", 5), ("discard", None)])
def test_closing_with_unsaved_edits_asks_even_with_the_panels_hidden(scene, desktop, level, answer,
                                                                     intensity):
    editor = Editor(scene, desktop, "run")
    editor.live.send(":set left Light.intensity 5")
    assert editor.is_marked_unsaved()
    editor.window.ask_to_close()
    editor.settle()
    editor.keys("Escape")
    assert editor.intensities() == [5, 2]
    editor.window.ask_to_close()
    editor.settle()
    editor.click(*(CONFIRM if answer == "save" else DISCARD))
    assert "unsaved" not in editor.wait_to_exit().stderr
    left = editor.saved()["entities"][0]
    assert left.get("components", {}).get("Light", {}).get("intensity") == intensity


@pytest.mark.parametrize("then", ["drop", "close"])
def test_a_drop_asks_about_unsaved_edits_and_is_forgotten_if_cancelled(scene, editor, then):
    other = scene.write("other.lua", "print('the other')")
    editor.live.send(":set left Light.intensity 5")
    assert editor.is_marked_unsaved()
    editor.window.drop(other)
    editor.settle()
    editor.keys("Escape")
    assert editor.intensities() == [5, 2]
    editor.window.drop(other) if then == "drop" else editor.window.ask_to_close()
    editor.settle()
    editor.click(*CONFIRM)
    if then == "drop":
        editor.live.wait_for("^the other$")
        assert editor.window.title.endswith("other.lua - Orrery")
    else:
        assert "the other" not in editor.wait_to_exit().lines
    assert editor.saved()["entities"][0]["components"]["Light"]["intensity"] == 5


def test_a_save_asks_before_it_overwrites_and_keeps_comments(scene, editor):
    editor.set_intensity(LEFT, 5)
    editor.settle()
    theirs = "// Mind the lamps.\n" + json.dumps(LEVEL).replace("cart", "wagon")
    path = scene.write("main.scene.json", theirs)
    editor.live.wait_for_error("has changed on disk")
    editor.keys("ctrl+s", "Return")  # Enter is no leave to overwrite.
    editor.keys("Escape")
    assert editor.is_marked_unsaved()
    assert path.read_text() == theirs
    editor.keys("ctrl+s")
    editor.click(*CONFIRM)
    assert not editor.is_marked_unsaved()
    comment, rest = path.read_text().split("\n", 1)
    assert comment == "// Mind the lamps." and "wagon" in rest
    assert json.loads(rest)["entities"][0]["components"] == {"Light": {"intensity": 5}}


def test_scripts_get_the_picture_s_input_and_none_of_the_panels(scene, desktop, level):
    scene.write("main.lua", SCRIPT + """
        heard = {}
        function OnKey(key, isDown)
          if isDown and #key == 1 then heard[#heard + 1] = key end
          if isDown and key == "f3" then print("mouse", IsMouseDown("left")) end
        end
    """)
    editor = Editor(scene, desktop, "run")
    assert editor.then("GetWindowSize()") == "800\t600"
    editor.keys("F1")
    assert editor.then("GetWindowSize()") == "{}\t{}".format(*PICTURE_SIZE)
    assert [float(word) for word in editor("GetMouse()").split()] == [
        IN_PICTURE[0] - PICTURE_LEFT, IN_PICTURE[1] - PICTURE_TOP]

    editor.click(*GIVE_TO_SCENE)
    editor.settle()
    editor.live.send(":play")
    editor.live.wait_for("^stepped to")
    editor.window.at(*IN_PICTURE, "mousedown", 1, "key", "F3")
    assert editor.live.wait_for(r"^mouse\t(.*)")[1] == "true"
    editor.window.at(*CONSOLE, "mouseup", 1, "mousedown", 1, "key", "F3")
    assert editor.live.wait_for(r"^mouse\t(.*)")[1] == "false"
    editor.live.send(":pause")
    editor.window.at(*CONSOLE, "mouseup", 1)
    editor.live.process.send_signal(signal.SIGSTOP)  # So that all this comes in one frame.
    try:
        editor.type("n = (n or 0) + 1", "ctrl+a", "ctrl+c", "Return", "Up", "Return", "ctrl+v",
                    "BackSpace", "5", "Return")
        editor.type(":set cart Transform.scale 3", "Return")
    finally:
        editor.live.process.send_signal(signal.SIGCONT)
    editor.window.at(*IN_PICTURE, "keydown", "k")
    assert editor.then("n, Find('cart'):GetScale().y == 3, table.concat(heard)") == "7\ttrue\t"
    editor.window.at(*IN_PICTURE, "keyup", "k", "click", 1, "keydown", "j")
    assert editor.then("table.concat(heard)") == "j"

    editor.window.drag(1, (PICTURE_LEFT - 1, 300), (30, 0))
    assert editor.then("GetWindowSize()") == f"{PICTURE_SIZE[0] - 30}\t{PICTURE_SIZE[1]}"
    editor.keys("F1")
    assert editor.then("GetWindowSize()") == "800\t600"


def test_a_screenshot_has_the_panels_around_the_picture_of_that_size(scene):
    alone = scene.render("CreateCube('box')", size=PICTURE_SIZE)
    scene.command("edit", "main.lua", "--headless", "--screenshot", "all.png", "--size", "800x600",
                  "--msaa", 0)
    screen = read_png(scene.folder / "all.png")
    width, height = PICTURE_SIZE
    picture = screen[PICTURE_TOP:PICTURE_TOP + height, PICTURE_LEFT:PICTURE_LEFT + width]
    differs = (picture[:-50] != alone.pixels[:-50]).any(axis=2)  # Above the handles' tools.
    assert 0.01 < differs.mean() < 0.15  # The grid, and nothing but its thin lines:
    assert not (differs[:-3, :-3] & differs[3:, :-3] & differs[:-3, 3:] & differs[3:, 3:] &
                differs[1:-2, 1:-2] & differs[2:-1, 2:-1])[height // 3:].any()
    assert screen[107:123, 40:90, :3].max() > 150  # The box's name, in the tree.


@pytest.mark.parametrize("desktop", [("-screen", "0", "1600x1200x24")], indirect=True)
def test_a_dense_screen_gets_panels_of_twice_the_pixels(scene, desktop, level):
    desktop.set_dpi(192)
    editor = Editor(scene, desktop)
    assert editor.then("GetWindowSize()") == "{}\t{}".format(*(2 * n for n in PICTURE_SIZE))
    editor.click(2 * CREATE[0], 2 * CREATE[1])
    editor.click(2 * 100, 2 * 115)
    assert editor.then("Find('cube') ~= nil") == "true"

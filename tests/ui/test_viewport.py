"""Selecting, the handles and the editor's view, in a real window."""
import json

import numpy as np
import pytest
from PIL import Image

from ui.desktop import Window

LEFT = 1
SKY, OUTLINE = (0, 0, 64), (255, 158, 41)

# Seen square on, 8 m high: a box in the middle, one half hidden behind it, and a lamp.
SCENE = """
    Environment.background = "#000040"
    local camera = CreateCamera("camera")
    camera:SetPosition(0, 0, 20)
    camera.Camera.orthoHeight = 8
    local box, far, lamp = CreateCube("box"), CreateCube("far"), CreateLight("point")
    far:SetPosition(-0.75, -0.25, -3)
    lamp:SetPosition(-2.5, 2, 0)
    for _, entity in ipairs{box, far} do entity.Material.unlit = true end
    function OnClick(hit) print("click") end
    function OnKey(key, isDown)
      if key == "p" and not isDown then
        local p, r, s = box.Transform.position, box.Transform.rotation, box.Transform.scale
        print("box", p.x, p.y, p.z, r.x, r.y, r.z, s.x, s.y, s.z)
      elseif isDown and #key == 1 and key ~= "p" then
        print("key", key)
      end
    end
"""
AT_REST = [0, 0, 0, 0, 0, 0, 1, 1, 1]


def painted(pixels, colour):
    return (np.abs(pixels[..., :3] - np.array(colour)) <= 12).all(axis=2)


class Picture:
    """The scene's picture in an open editor. Places are in metres from its middle."""

    def __init__(self, window, settle=None):
        self.window = window
        window.wait_until(lambda: self.extent(SKY), "the scene shows")
        (settle or self.box)()  # After that the first picture is not half drawn.
        left, right, top, self.foot = self.extent(SKY, least=120)  # Not the inspector's swatch.
        self.middle = (left + right) / 2, (top + self.foot) / 2
        self.metre = (self.foot - top) / 8

    def extent(self, colour, least=1):
        """The left, right, top and bottom of the lines with that many such pixels, or None."""
        mask = painted(self.window.pixels(), colour)
        columns, rows = (np.flatnonzero(mask.sum(axis=axis) >= least) for axis in (0, 1))
        if len(rows) == 0 or len(columns) == 0:
            return None
        return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1

    def pixel(self, x, y):
        return round(self.middle[0] + x * self.metre), round(self.middle[1] - y * self.metre)

    def at(self, x, y, *then):
        self.window.at(*self.pixel(x, y), *then)

    def press_tool(self, across):
        self.window.at(round(self.middle[0] + across), self.foot - 24, "click", LEFT)

    def box(self):
        """Its transform, once all that was done so far has been taken in."""
        self.window.at(400, 200, "key", "p")
        return [round(float(n), 3) for n in self.window.live.wait_for(r"box\t(.*)")[1].split()]

    def wait_for_outline(self, left, right, bottom, top):
        """Until the outline is just outside that rectangle."""
        (x0, y0), (x1, y1) = self.pixel(left, top), self.pixel(right, bottom)
        self.window.wait_until(lambda: np.allclose(
            self.extent(OUTLINE) or 0, [x0 - 2, x1 + 2, y0 - 2, y1 + 2], atol=2), "it is outlined")


@pytest.fixture
def edit(scene, desktop):
    def start(more=""):
        live = scene.start(SCENE + more, args=["--size", "800x600", "--msaa", 0], command="edit")
        return Picture(Window(desktop, live))

    return start


def test_a_click_selects_and_the_outline_shows_through_but_is_never_saved(edit, scene):
    picture = edit()
    picture.at(-1, -0.5, "click", LEFT)
    picture.wait_for_outline(-1.25, -0.25, -0.75, 0.25)
    x, y = picture.pixel(-0.25, 0.15)
    assert painted(picture.window.pixels(), OUTLINE)[y, x - 1:x + 3].any()  # Behind the box.
    picture.at(3, 3, "key", "F12")
    name = picture.window.live.wait_for_error(r"saved (\S+png)")[1]
    saved = np.asarray(Image.open(scene.folder / name)).astype(int)
    assert painted(saved, SKY).any() and not painted(saved, OUTLINE).any()

    picture.at(-2.5, 2, "click", LEFT)
    radius = 10 / picture.metre
    picture.wait_for_outline(-2.5 - radius, -2.5 + radius, 2 - radius, 2 + radius)
    picture.at(2, -2, "click", LEFT)
    picture.window.wait_until(lambda: not picture.extent(OUTLINE), "nothing is outlined")


def test_what_a_script_built_is_selected_whole_and_then_in_parts(edit, scene):
    scene.write("pair.lua", """
        function Init(self)
          for x = 1, 2 do
            local part = CreateCube()
            part:SetParent(self.entity)
            part:SetPosition(x, -2, 0)
          end
        end
    """)
    picture = edit("CreateEntity():AttachScript('pair.lua')\n")
    picture.at(2, -2, "click", LEFT)
    picture.wait_for_outline(0.5, 2.5, -2.5, -1.5)
    picture.at(1.8, -2.3, "click", LEFT)
    picture.wait_for_outline(1.5, 2.5, -2.5, -1.5)


def test_an_instance_of_a_template_is_selected_whole_and_then_in_parts(edit, scene):
    scene.write("block.template.json", '{"format": 1, "components": {"Mesh": {"source": "cube"}}}')
    scene.write("pair.template.json", json.dumps({"format": 1, "children": [
        {"name": f"at {x}", "template": "block.template.json",
         "components": {"Transform": {"position": [x, -2, 0]}}} for x in (1, 2)]}))
    picture = edit("Spawn('pair'):SetParent(box)\n")
    picture.at(2, -2, "click", LEFT)
    picture.wait_for_outline(0.5, 2.5, -2.5, -1.5)
    picture.at(1.8, -2.3, "click", LEFT)
    picture.wait_for_outline(1.5, 2.5, -2.5, -1.5)


def test_a_drag_is_one_edit_that_is_saved_and_undone(edit, scene):
    picture = edit("After(0, function() box:SetPosition(0, 0, 2) end)\n")  # That is never saved.
    picture.at(0.3, -0.3, "click", LEFT)
    picture.at(1.25, 0, "mousedown", LEFT, "keydown", "ctrl")
    picture.at(2, 1)
    picture.wait_for_outline(0.25, 1.25, -0.5, 0.5)
    picture.at(2.8, -1, "mouseup", LEFT, "keyup", "ctrl")
    assert picture.box() == [1.5, *AT_REST[1:]]
    picture.at(0, 3, "key", "ctrl+s")
    path = scene.folder / "main.scene.json"
    picture.window.wait_until(path.exists, "the scene is saved")
    assert json.loads(path.read_text())["overrides"] == {
        "box": {"Transform": {"position": [1.5, 0, 0]}}}
    picture.at(0, 3, "key", "ctrl+z")
    assert picture.box() == AT_REST


def test_rings_turn_the_middle_scales_and_escape_abandons(edit):
    picture = edit()
    reach = 84 / picture.metre
    picture.at(0.3, -0.3, "click", LEFT, "key", "r")
    picture.at(0, 0, "mousedown", LEFT)
    picture.at(reach, 0)
    picture.wait_for_outline(-1, 1, -1, 1)
    picture.at(reach, 0, "key", "Escape", "mouseup", LEFT)
    assert picture.box() == AT_REST
    picture.at(0.7 * reach, 0.7 * reach, "key", "e", "keydown", "ctrl", "mousedown", LEFT)
    picture.at(-0.5, 2, "mouseup", LEFT, "keyup", "ctrl")
    assert picture.box() == [0, 0, 0, 0, 0, 60, 1, 1, 1]


def test_a_model_is_selected_whole_and_then_by_its_parts(edit, scene):
    scene.write("pair.obj", "v 1 -3 0\nv 2 -3 0\nv 2 -2 0\nv 1 -2 0\no low\nf 1 2 3 4\n"
                            "v 3 0 0\nv 3 1 0\nv 2 1 0\nv 2 0 0\no high\nf 5 6 7 8\n")
    picture = edit("CreateModel('pair.obj')\n")
    picture.at(2.8, 0.8, "click", LEFT)
    picture.wait_for_outline(1, 3, -3, 1)
    picture.at(2.8, 0.8, "click", LEFT)
    picture.wait_for_outline(2, 3, 0, 1)
    picture.at(1.8, -2.8, "click", LEFT)
    picture.wait_for_outline(1, 2, -3, -2)


def test_scripts_hear_only_what_the_editor_leaves_them(edit):
    picture = edit()
    picture.at(0.3, -0.3, "key", "e", "click", LEFT, "key", "w", "key", "x")
    picture.box()
    picture.press_tool(122)
    picture.box()
    picture.at(0.3, -0.3, "click", LEFT, "key", "r")
    picture.box()
    heard = [line for line in picture.window.live.stdout.lines if not line.startswith("box")]
    assert heard[:2] == ["key\te", "key\tx"] and sorted(heard[2:]) == ["click", "key\tr"]


def test_looking_around_leaves_the_camera_and_its_picture_alone(edit):
    picture = edit()
    picture.at(0.3, -0.3, "click", LEFT, "key", "f")
    x, y = picture.pixel(-1.5, 1.5)
    picture.window.wait_until(lambda: (picture.window.pixels()[y, x] == 255).all().item(),
                              "the box fills the picture")
    picture.window.drag(LEFT, picture.pixel(-3, 3), (60, 30))
    assert picture.box() == AT_REST
    picture.press_tool(85)
    picture.wait_for_outline(-0.5, 0.5, -0.5, 0.5)


def test_several_things_are_moved_deleted_and_brought_back_together(edit):
    picture = edit()
    picture.at(0.3, -0.3, "click", LEFT)
    picture.at(-1, -0.5, "keydown", "ctrl", "click", LEFT, "keyup", "ctrl")
    picture.wait_for_outline(-1.25, 0.5, -0.75, 0.5)
    picture.at(-0.75, 1, "mousedown", LEFT, "keydown", "ctrl")
    picture.at(-0.75, 2, "mouseup", LEFT, "keyup", "ctrl")
    picture.wait_for_outline(-1.25, 0.5, 0.25, 1.5)
    assert picture.box() == [0, 1, *AT_REST[2:]]
    picture.at(3, 3, "key", "Delete")

    def shown(rise):
        white = painted(picture.window.pixels(), (255, 255, 255))
        return [white[picture.pixel(x, y + rise)[::-1]] for x, y in ((0.3, -0.3), (-1.1, -0.6))]

    picture.window.wait_until(lambda: shown(1) == [False, False], "both go")
    picture.at(3, 3, "key", "ctrl+z", "key", "ctrl+z")
    picture.window.wait_until(lambda: shown(0) == [True, True], "both are back where they were")


def test_the_grid_can_be_put_away(edit):
    picture = edit()
    x, y = picture.pixel(2, 0)

    def shows_axis():
        return not painted(picture.window.pixels(), SKY)[y - 2:y + 2, x].all()

    assert shows_axis()
    picture.press_tool(57)
    picture.window.wait_until(lambda: not shows_axis(), "the grid goes")


def test_a_drag_in_a_template_that_is_opened_alone_edits_its_part(scene, desktop):
    path = scene.write("post.template.json", json.dumps({"children": [{
        "name": "top", "components": {"Mesh": {"source": "cube"}}}]}))
    live = scene.start(args=["--size", "800x600"], path=path.name, command="edit")
    window = Window(desktop, live)
    window.at(345, 245, "click", LEFT)
    window.wait_to_show(lambda pixels: painted(pixels, OUTLINE).sum() > 200, "it is selected")
    window.drag(LEFT, (345, 190), (0, -30))
    window.at(345, 100, "key", "ctrl+s")
    live.wait_for_error("saved post.template.json")
    x, y, z = json.loads(path.read_text())["children"][0]["components"]["Transform"]["position"]
    assert (x, z) == (0, 0) and y > 0.05


def test_the_line_that_made_an_entity_opens_in_the_text_editor(edit, scene):
    tool = scene.write("my editor", '#!/bin/sh\necho "opened $*"\n')
    tool.chmod(0o755)
    scene.env["VISUAL"] = f'"{tool}" --new'
    picture = edit("After(0, function()\n  CreateCube():SetPosition(2, -2, 0)\nend)\n")
    picture.at(2, -2, "click", LEFT)
    picture.wait_for_outline(1.5, 2.5, -2.5, -1.5)
    picture.window.at(600, 77, "click", LEFT)
    line = (scene.folder / "main.lua").read_text().split("(2, -2, 0)")[0].count("\n") + 1
    assert picture.window.live.wait_for("opened (.*)")[1] == (
        f"--new +{line} {scene.folder.resolve()}/main.lua")


def test_a_trail_bends_with_a_save_and_the_old_one_stays(scene, desktop):
    lua = SCENE + """
        function Update() box:SetPosition(GetFrame() / 30, GetFrame() / 30 * 0.5, 0) end
    """
    live = scene.start(lua, args=["--size", "800x600", "--msaa", 0, "--console", "--paused"],
                       command="edit")
    window = Window(desktop, live)
    live.converse(":step 90", ":seek 0")
    picture = Picture(window, settle=lambda: live.converse(":seek 0"))
    picture.at(0.3, -0.3, "click", LEFT)
    (x, taken), (_, foreseen) = picture.pixel(2.6, 1.3), picture.pixel(2.6, -1.3)

    def has_mark(y):
        return not painted(window.pixels(), SKY)[y, x].item()

    window.wait_until(lambda: has_mark(taken), "the path that it took shows")
    before = live.converse(":hash")
    assert not has_mark(foreseen) and live.converse(":hash") == before
    scene.write("main.lua", lua.replace("* 0.5", "* -0.5"))
    window.wait_until(lambda: has_mark(foreseen), "the new path shows")
    assert has_mark(taken)


def test_a_tweak_is_slid_and_written_with_no_editor_open(scene, desktop):
    lua = 'size = Tweak("size", 1.0, 0, 2)\nfunction OnClick() print("click") end\nCreateCube()'
    live = scene.start(lua, args=["--size", "800x600", "--console"])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: painted(pixels, (23, 25, 32))[55, 760], "the slider shows")
    window.drag(LEFT, (700, 55), (43, 0))
    window.wait_until(lambda: live.converse("size") == ["1.5"], "it moves")
    window.at(650, 86, "click", LEFT)
    live.wait_for_error("wrote Tweak.size to main.lua")
    assert (scene.folder / "main.lua").read_text() == lua.replace("1.0", "1.5")
    assert live.converse(":undo", ":undo", "size") == ["1.0"]


def test_f4_replays_under_the_files_as_they_are(scene, desktop):
    lua = "function OnKey(key, isDown) if key == 'a' and isDown then CreateCube('one') end end"
    live = scene.start(lua, args=["--size", "400x300", "--console"])
    window = Window(desktop, live)
    window.at(200, 100, "key", "a")
    window.wait_until(lambda: live.converse("Find('one') ~= nil") == ["true"], "it is made")
    scene.write("main.lua", lua.replace("'one'", "'two'"))
    window.at(200, 100, "key", "F4")
    live.wait_for_error(r"replayed \d+ frames")
    assert live.converse("Find('one'), Find('two') ~= nil") == ["nil\ttrue"]

"""Edits that reach beyond a component of the running scene: uniforms, and templates' parts."""
import json

import pytest

from console import Session

FLAT = """uniform vec3 tint = vec3(1.0, 0.0, 0.0);
uniform vec2 shift;
uniform float gain = 1.0;
void surface(inout Surface s) { s.color = vec3(0.0); s.emissive = tint * gain; }
"""
CUBE = 'Render.toneMap = "none"\nCreateCube("box").Material.shader = "flat.glsl"'


def read(scene, name):
    return json.loads((scene.folder / name).read_text())


def test_a_uniform_is_edited_saved_and_undone_like_a_field(scene):
    s = Session(scene, CUBE, {"flat.glsl": FLAT})
    before = s.ask(":hash")
    s.do(':set box Uniforms.tint "#0000ff"', ":set box Uniforms.shift [1, 2]")
    s.try_lines(":save")
    assert read(scene, "main.scene.json")["overrides"] == {
        "box": {"Uniforms": {"tint": "#0000ff", "shift": [1, 2]}}}
    red, _, blue = scene.render().centre[:3]
    assert blue > 240 and red < 80
    s.do(":undo", ":unset box Uniforms.tint")
    assert s.ask(":hash") == before


@pytest.mark.parametrize("edit, cause", [("gian 2", "did you mean 'gain'"),
                                         ("shift [1, 2, 3]", "a list of 2 numbers")])
def test_a_wrong_uniform_is_refused(scene, edit, cause):
    assert cause in Session(scene, CUBE, {"flat.glsl": FLAT}).try_lines(
        ":set box Uniforms." + edit)[1]


def test_a_template_holds_uniforms(scene):
    node = {"components": {"Mesh": {"source": "cube"}, "Material": {"shader": "flat.glsl"}}}
    s = Session(scene, 'Render.toneMap = "none"\nSpawn("box")',
                {"flat.glsl": FLAT, "box.template.json": json.dumps(node)})
    s.try_lines(":set box.template.json Uniforms.tint [0, 1, 0]", ":save")
    red, green = scene.render().centre[:2]
    assert green > 240 and red < 80


def test_a_template_that_is_opened_alone_is_the_file_that_is_edited(scene):
    scene.write("lamp.template.json", '{"children": [{"name": "bulb"}]}')
    scene.command("edit", "lamp.template.json", "--no-render", "--console", "--paused",
                  stdin=":set bulb Transform.position [0, 2, 0]\n:save\n",
                  error="^saved lamp.template.json\n$", status=0)
    assert read(scene, "lamp.template.json")["children"] == [
        {"name": "bulb", "components": {"Transform": {"position": [0, 2, 0]}}}]

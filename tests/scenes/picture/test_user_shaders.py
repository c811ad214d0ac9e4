"""A material's own GLSL: its inputs, its uniforms, and what a bad one does."""
import re

import numpy as np
import pytest

from console import Session
from harness import ROOT, read_png
from optics import STAGE, assert_shows, png, reflected, to_bytes, wall_points

WALL = STAGE + 'wall = Wall{unlit = true, color = {0, 0, 1}, shader = "own.glsl"}\n'
TINT = """
    #include "parts/tint.glsl"
    uniform float red = 1.0, green;
    void surface(inout Surface s) { s.color = tint(red, green); }
"""
FILES = {"own.glsl": TINT, "parts/tint.glsl": """
    vec3 tint(float r, float g) {
        return vec3(r, g, 0.0);
    }
"""}


def test_a_surface_gets_our_lighting(scene):
    picture = scene.render(STAGE + """
        Light("directional", {intensity = 2}, {1, 2, 3})
        Wall{shader = "own.glsl"}""", files={"own.glsl": """
        void surface(inout Surface s) {
            s.color = srgb_to_linear(vec3(0.9, 0.5, 0.1));
            s.normal += 0.3 * s.tangent;
            s.roughness = 0.6;
            s.metallic = 0.5;
            s.emissive.b = 0.1 * s.position.x * s.position.x + s.time * s.uv.y;
        }"""}, frames=6)
    points = wall_points()
    light = 2 * reflected(points, (1, 2, 3), (0.9, 0.5, 0.1), 0.6, 0.5, (0.3, 0, 1))
    light[..., 2] += 0.1 * points[..., 0] ** 2 + 0.1 * (np.arange(64)[:, None] + 0.5) / 64
    assert_shows(picture, to_bytes(light))


def test_every_kind_of_uniform_arrives_whatever_its_name(scene):
    picture = scene.render(WALL + """
        for name, value in pairs{color = "#808080", sky = Vec3(0.1, 0, 0), frame = {0, 0.2},
          FOG = 3, lights = true, environment = "t.png"} do wall:SetUniform(name, value) end
        wall:SetUniform("four", 0, 0, 0, 0.25)""", files={"t.png": png([[51]]), "own.glsl": """
        const float PI = 3.0;
        uniform vec3 color, sky;
        uniform vec2 frame; // uniform mat4 unused;
        uniform highp vec4 four;
        uniform int FOG;
        uniform bool lights;
        uniform sampler2D environment;
        float display(float x) { return lights ? x * FOG / PI : 0.0; }
        void surface(inout Surface s) {
            s.color = vec3(color.r + sky.x, frame.y + four.w,
                           display(texture(environment, s.uv).r));
        }"""})
    assert_shows(picture, to_bytes([0.2159 + 0.1, 0.45, 0.2]), 1)


def test_no_way_of_declaring_a_name_clashes_with_ours(scene):
    picture = scene.render(WALL + 'wall:SetUniform("own_lights", 0.25)', files={"own.glsl": """
        #ifndef PI
        #define PI 4.0
        #endif
        #ifdef UNLIT
        #error Our features are hidden.
        #endif
        #define CONSTANT(name, value) const float name = value;
        CONSTANT(brightest, 0.5)
        const float[2] nearby = float[2](0.125, 0.25);
        uniform float lights = 0.5, own_lights;
        float own_surface() { return lights + own_lights; }
        vec3 srgb_to_linear(vec3 c) { return c; }
        void surface(inout Surface s) {
            s.color = srgb_to_linear(vec3(brightest / PI, nearby[1], own_surface()));
        }"""})
    assert_shows(picture, to_bytes([0.125, 0.25, 0.75]), 1)


def test_every_documented_member_of_a_surface_is_there(scene):
    table = (ROOT / "docs/materials.md").read_text().split("| Member of `Surface`")[1]
    cells = re.findall(r"^\| (`.*?) \|", table.split("\n\n")[0], re.MULTILINE)
    members = re.findall(r"(\w+)`", " ".join(cells))
    assert len(members) == 13
    uses = "".join(f"s.{member} *= 1.0;" for member in members)
    scene.render(WALL, files={"own.glsl": "void surface(inout Surface s) {%s}" % uses})


@pytest.mark.parametrize("name", ["PI", "v_uv", "scene_time", "own_color"])
def test_a_shader_cannot_lean_on_a_name_that_is_not_promised(scene, name):
    scene.render(WALL, files={"own.glsl": "void surface(inout Surface s) { s.uv *= %s; }" % name},
                 error=f"^own.glsl:1: '{name}' is not declared")


def test_one_entitys_uniform_never_reaches_another(scene):
    picture = scene.render(WALL + """
        wall:SetUniform("red", 0)
        SetScale(Wall({unlit = true, shader = "own.glsl"}, 1), 1)""", files=FILES)
    assert (picture.at(0, 0), picture.centre) == ((0, 0, 0, 255), (255, 0, 0, 255))


@pytest.mark.parametrize("lua, glsl, error", [
    ("wall:SetUniform('gren', 1)", TINT, "own.glsl has no uniform 'gren'; did you mean 'green'"),
    ("wall:SetUniform('red', 'x')", TINT, "uniform 'red': expected a number"),
    ("CreateCube():SetUniform('red', 1)", TINT, "set Material.shader first"),
    ("", '//\n#include "../secret.glsl"', "own.glsl:2: .*not allowed"),
    ("", "//\nuniform samplerCube sky;", "own.glsl:2: a uniform must be"),
])
def test_a_mistake_is_named_without_drawing(scene, lua, glsl, error):
    scene.run(WALL + lua, files={**FILES, "own.glsl": glsl}, error=error)


@pytest.mark.parametrize("name, glsl, place", [
    ("parts/tint.glsl", "//\n//\nvec3 tint(float r, float g) { return oops; }",
     "parts/tint.glsl:3: "),
    ("own.glsl", "void main() {}", "own.glsl:1: expected a function"),
    ("own.glsl", "void surface(float s) {}", "own.glsl:1: "),
])
def test_a_broken_shader_is_reported_once_over_the_plain_material(scene, name, glsl, place):
    picture = scene.render(WALL, files={**FILES, name: glsl}, frames=3, size=(200, 200),
                           error=place)
    errors = picture.stderr.splitlines()
    assert errors[0].startswith(place) and len(set(errors)) == len(errors)
    assert picture.at(190, 190) == (0, 0, 255, 255)
    assert picture.at(20, 12)[2] < 200


@pytest.mark.parametrize("line, message", [
    ("s.color = vec3(sin(amont * 2.0) + 1.0);", "'amont' is not declared; did you mean 'amount'?"),
    ("s.color = mix(s.color, vec3(1), fract(iTime));",
     "'iTime' is not declared; did you mean 's.time'?"),
    ("float x = uv.x; s.color *= x;", "'uv' is not declared; did you mean 's.uv'?"),
    ("gl_FragColor = vec4(1);", "'gl_FragColor' is not declared; did you mean 's.color'?"),
    ("s.color *= brightness;", "'brightness' is not declared: declare it before it is used, such "
     "as with `uniform float brightness;` for a value from SetUniform"),
])
def test_an_undeclared_name_gets_one_line_that_teaches(scene, line, message):
    glsl = "uniform float amount;\nvoid surface(inout Surface s) {\n%s\n}" % line
    picture = scene.render(WALL, files={"own.glsl": glsl}, error="own.glsl")
    assert picture.stderr.splitlines() == ["own.glsl:3: " + message]


def test_a_version_line_is_explained_unless_it_is_in_a_comment(scene):
    glsl = '/*\n#version 100\n#include "gone.glsl"\n*/\n%s\nvoid surface(inout Surface s) {}'
    scene.render(WALL, files={"own.glsl": glsl % ""})
    result = scene.run(WALL, files={"own.glsl": glsl % "#version 330 core"},
                       error="own.glsl:5: remove the #version line")
    assert result.stderr.count("own.glsl") == 1


def test_shaders_and_uniforms_reload_and_rewind(scene):
    s = Session(scene, WALL + """
        wall:SetUniform("red", 0)
        function Update() if GetFrame() == 2 then wall:SetUniform("green", 1) end end""",
                files=FILES, args=["--headless", "--size", "200x200", "--msaa", "0"])

    def shown():
        errors = s.try_lines(":screenshot s.png")[1]
        return tuple(read_png(scene.folder / "s.png")[190, 190, :3]), errors

    s.step(3)
    assert shown() == ((0, 255, 0), "")
    s.edit('wall:SetUniform("red", 0)', "")
    assert shown() == ((255, 255, 0), "")
    s.edit("0.0", "1.0", "parts/tint.glsl")
    assert shown() == ((255, 255, 255), "")
    s.edit("1.0", "oops", "parts/tint.glsl")
    color, errors = shown()
    assert color == (255, 255, 255) and "parts/tint.glsl:2: " in errors
    s.edit("oops", "0.0", "parts/tint.glsl")
    s.do(":seek 1")
    assert shown() == ((255, 0, 0), "")


def test_the_holes_that_a_shader_cuts_let_light_through(scene):
    picture = scene.render(STAGE + """
        Wall()
        Light("directional", {intensity = 3, shadows = true}, {0, 0, 1})
        Wall({alphaMode = "mask", shader = "own.glsl"}, 6)""", files={"own.glsl": """
        void surface(inout Surface s) { s.alpha = step(0.0, s.local_position.x); }"""})
    assert picture.at(16, 32)[0] > 200 and picture.at(48, 32)[0] == 0


def test_the_water_that_ships_moves(scene):
    lua = "CreatePlane().Material.shader = 'shaders/water.glsl'"
    assert abs(scene.render(lua).pixels - scene.render(lua, frames=30).pixels).max() > 10


RUNAWAYS = {
    "while": "while (x >= 0.0) x += 1.0;",
    "for": "for (int i = 0; i != -1; i += int(s.uv.x < 2.0)) { x += 1.0; }",
    "for with no condition": "for (;;) { if (x < 0.0) break; x += 1.0; continue; }",
    "do": "do { x += 1.0; } while (x > 0.0);",
    "nested": "for (int i = 0; i < 9999; i++) for (int k = 0; k < 9999; k++) x = sin(x) + 2.0;",
    "before a discard": "while (x >= 0.0) x += 1.0; if (x > 0.0) discard; else x = 0.0;",
    "from the third frame": "while (s.time > 0.04 && x >= 0.0) x += 1.0;",
    "declaring": "while (bool goes = x >= 0.0) x += 1.0;",
}


@pytest.mark.parametrize("loop", RUNAWAYS)
def test_a_runaway_loop_is_ended_and_named_and_the_plain_material_drawn(scene, loop):
    picture = scene.render(WALL, size=(320, 200), frames=4, files={"own.glsl": f"""
        void surface(inout Surface s) {{
            float x = s.uv.x + 1.0;
            {RUNAWAYS[loop]}
            s.color = vec3(x, 0.0, 0.0);
        }}"""}, error=r"^own.glsl:3: this loop.* limit of 32768 rounds for a pixel or a vertex\n$")
    assert picture.centre == (0, 0, 255, 255)


def test_loops_that_end_keep_their_meaning(scene):
    picture = scene.render(WALL, files={"own.glsl": """
        #define LT <
        #define REPEAT(n) for (int r = 0; r < n; r++)
        uniform int many = 30000;
        void surface(inout Surface s) {
            int n = 0, k = 0;
            if (many < 0) for (int i = 0; i < 3; i++) n += 100; else n += 1;
            if (many > 0) for (int i = 0; i < 3; i++) if (i == 1) continue; else n += 2;
            do n += 4; while (k++, k LT 3);
            do ; while (k LT 0);
            while (k < 5 /* ) */) k++, n += 8;
            REPEAT(2) { n += 16; } // for (;;)
            for (int i = 0; i < many; i++) n++;
            s.color = vec3(n == 30065, 0, 0);
        }"""})
    assert picture.centre == (255, 0, 0, 255)


def test_a_loop_whose_bracket_is_in_a_macro_is_refused(scene):
    scene.render(WALL, files={"own.glsl": """
        #define REPEAT while
        void surface(inout Surface s) { REPEAT (s.uv.x < 2.0) s.alpha += 1.0; }"""},
                 error=r"^own.glsl:1: expected '\(' right after")


def test_a_save_of_the_uniform_that_made_a_loop_endless_brings_the_shader_back(scene):
    s = Session(scene, WALL + "wall:SetUniform('stride', 0)", {"own.glsl": """
        uniform float stride;
        void surface(inout Surface s) {
            for (float x = 0.0; x < 1.0; x += stride) s.color = vec3(1, 0, 0);
        }"""}, args=("--headless", "--size", "200x200"))
    assert "own.glsl:3: this loop" in s.start_errors + s.try_lines(":screenshot s.png")[1]
    s.edit("'stride', 0", "'stride', 0.5")
    s.do(":screenshot s.png")
    assert read_png(scene.folder / "s.png")[190, 190].tolist() == [255, 0, 0, 255]


def doubling(first, each, last):
    return "\n".join([first, *(each.format(i + 1, i) for i in range(30)), last])


EXPLOSIVE = {
    "functions": doubling("float f0(float x) { return sin(x); }",
                          "float f{0}(float x) {{ return f{1}(x) + f{1}(x + 1.0); }}",
                          "void surface(inout Surface s) { s.color.r = f30(s.uv.x); }"),
    "macros": doubling("#define M0 s.color.r += sin(s.color.r);", "#define M{0} M{1} M{1}",
                       "void surface(inout Surface s) { M30 }"),
}
OVER_THE_LIMIT = r"own.glsl:1: compiling it is over the limit of (2048 MB|30 s)"


def test_a_shader_that_would_take_hours_to_compile_gives_way_to_the_plain_material(scene):
    picture = scene.render(WALL, size=(480, 360), files={"own.glsl": EXPLOSIVE["functions"]},
                           error=OVER_THE_LIMIT)
    assert picture.centre == (0, 0, 255, 255)


def test_a_save_that_would_take_hours_to_compile_keeps_the_last_shader(scene):
    s = Session(scene, WALL, FILES, args=("--headless", "--size", "360x360"))
    s.do(":screenshot s.png")
    (scene.folder / "own.glsl").write_text(EXPLOSIVE["macros"])
    assert re.search(OVER_THE_LIMIT, s.try_lines(":reload", ":screenshot s.png")[1])
    assert read_png(scene.folder / "s.png")[350, 350].tolist() == [255, 0, 0, 255]


def test_a_large_integer_default_is_exact(scene):
    picture = scene.render(WALL, files={"own.glsl": """
        uniform int seed = 123456789;
        void surface(inout Surface s) { s.color = vec3(seed == 123456789); }"""})
    assert tuple(picture.centre[:3]) == (255, 255, 255)


def test_a_small_sphere_keeps_its_uvs_while_a_save_has_misspelt_them(scene):
    s = Session(scene, STAGE + """local ball = CreateSphere()
        ball:SetTransform({0, -0.9, 0}, {0, 0, 0}, 0.3)
        ball.Material.unlit, ball.Material.shader = true, "own.glsl"
        """, {"own.glsl": "void surface(inout Surface s) { s.color = vec3(s.uv, 0.0); }"},
        args=("--headless", "--size", "360x360"))
    s.do(":screenshot a.png")
    s.change("own.glsl", "s.uv", "s.vu")
    assert "own.glsl:1" in s.try_lines(":reload", ":screenshot b.png")[1]
    before, after = (read_png(scene.folder / f"{name}.png")[200:] for name in "ab")
    assert before[..., 0].max() > 150 and np.array_equal(before, after)

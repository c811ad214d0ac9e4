"""Shaders that move vertices, full-screen effects, and textures that show a view."""
import numpy as np
import pytest

from console import Session
from harness import read_png
from network import join, serve
from scenes.drawing.flat import STAGE, draw, ink

CUBE = 'cube = Flat(CreateCube()) cube:SetScale(2) cube.Material.shader = "s.glsl" '
SHIFT = "uniform float by = 1.5;\nvoid vertex(inout Vertex v) { v.position.x += by; }\n"
EFFECT = 'Flat(CreateCube(), "#f80"):SetTransform({-5, 3, 0}, {0, 0, 0}, 2) '
EFFECT += 'Render.effect = "s.glsl" '
LIT = """
    local sun = CreateLight("directional") sun:LookAt(-1, -2, 0) sun.Light.shadows = true
    CreatePlane():SetTransform({0, -1.5, 0}, {0, 0, 0}, 20)
    local eye = CreateCamera() eye:SetPosition(2, 5, 7) eye:LookAt(1, 0, 0)
    Environment.intensity = 0.2
    cube = CreateCube() cube:SetColor("#f80")
"""


def effect(body):
    return {"s.glsl": f"uniform vec3 tint;\nvoid effect(inout Pixel p) {{\n{body}\n}}"}


def test_a_vertex_function_moves_the_mesh_and_margin_keeps_it_in_view(scene):
    assert ink(draw(scene, CUBE, files={"s.glsl": SHIFT}, msaa=4)) == (120, 50, 140, 70)
    far = CUBE + 'cube:SetPosition(-40, 0, 0) cube:SetUniform("by", 20) '
    assert draw(scene, far).pixels[..., 0].max() == 0
    assert ink(draw(scene, far + "cube.Mesh.margin = 40")) == (90, 50, 110, 70)


def test_its_shadow_follows_it_through_time(scene):
    moved = scene.render(LIT + "cube:SetPosition(3, 0, 0)", size=(160, 120))
    shaded = scene.render(LIT + 'cube.Material.shader, cube.Mesh.margin = "s.glsl", 3', frames=3,
                          size=(160, 120), args=["--dt", 1], files={
                              "s.glsl": "void vertex(inout Vertex v) { v.position.x += v.time; }"})
    assert (np.abs(shaded.pixels - moved.pixels).max(axis=2) > 24).sum() < 30


def test_one_file_has_both_functions_and_each_gets_its_own_helpers(scene):
    picture = draw(scene, CUBE + 'cube:SetUniform("row0", 1)', files={"s.glsl": """
        uniform float row0; // A name that the engine has too.
        #define EDGE(x) edge(x)
        float shared_by_both() { return row0; }
        float edge(float x);
        float lift() { return float(gl_InstanceID) + shared_by_both(); }
        void vertex(inout Vertex v) { v.position.y += lift(); v.uv = vec2(v.world_position.x); }
        float edge(float x) { if (x > 9.0) discard; return step(0.0, x + 0.0 * fwidth(x)); }
        void surface(inout Surface s) { s.color = vec3(EDGE(s.uv.x) * shared_by_both()); }
    """})
    assert ink(picture) == (100, 30, 110, 50)


def test_a_surface_shader_may_have_a_vertex_of_its_own(scene):
    assert draw(scene, CUBE, files={"s.glsl": """
        struct Vertex { vec3 tint; };
        void vertex(inout Vertex v) { v.tint = vec3(0.0, 1.0, 0.0); }
        void surface(inout Surface s) { Vertex v; vertex(v); s.color = v.tint; }
    """}).centre == (0, 255, 0, 255)


@pytest.mark.parametrize("lua, text, error", [
    (CUBE, "\nvoid vertex(inout Vertex v) {\nv.position.y = time;\n}",
     "s.glsl:3: 'time' is not declared; did you mean 'v.time'"),
    (CUBE, "void vertex(inout Vertex v) {\n\nv.positon.y = 1.0; }\n"
           "void surface(inout Surface s) {}",
     "s.glsl:3: .*did you mean 'position'"),
    (CUBE, "void vertex(inout Vertex v) {\nwhile (v.time >= 0.0) v.position.x += 0.0; }",
     "s.glsl:2: this loop"),
    (CUBE, "void effect(inout Pixel p) {}", r"s.glsl:1: expected a function `void surface"),
    (EFFECT, "void effect(inout Pixel p) {\np.color = vec3(uv, 0.0); }",
     "s.glsl:2: 'uv' is not declared; did you mean 'p.uv'"),
    (EFFECT, "void effect(inout Pixel p) {\n\nfor (;;) p.color.r += 1.0; }", "s.glsl:3: this loop"),
    (EFFECT, SHIFT, r"s.glsl:1: expected a function `void effect"),
])
def test_errors_have_the_users_own_line_in_a_run_and_in_check(scene, lua, text, error):
    picture = draw(scene, lua, files={"s.glsl": text.encode()}, error=error)
    assert picture.pixels[..., 0].max() == 255
    scene.env["PATH"] = ""
    if "loop" not in error:
        scene.command("check", ".", error=error)


def test_check_compiles_a_shader_that_nothing_has_named_yet(scene):
    scene.env["PATH"] = ""
    scene.write_all("", {"fx/late.glsl": effect("p.color = 1;")["s.glsl"], "part.glsl": "float ("})
    assert len(scene.command("check", ".", error="fx/late.glsl:3: ").stderr.splitlines()) == 1


@pytest.mark.parametrize("lua, good, better", [
    (LIT + 'cube.Material.shader = "s.glsl"', SHIFT, SHIFT.replace("1.5", "-0.5")),
    (EFFECT, effect("p.color = p.color.bgr;")["s.glsl"], effect("p.color *= 0.5;")["s.glsl"]),
])
def test_a_save_arrives_and_a_bad_one_keeps_the_last_good_version(scene, lua, good, better):
    game = Session(scene, STAGE + lua, files={"s.glsl": good},
                   args=("--headless", "--size", "200x400", "--frames", 0))

    def saved(text):
        scene.write("s.glsl", text)
        errors = game.try_lines(":reload", ":screenshot shot.png")[1]
        return read_png(scene.folder / "shot.png")[150:], "s.glsl:" in errors

    if lua is EFFECT:
        game.do("Environment.background = '#f80'")
    first, second = saved(good)[0], saved(better)[0]
    assert not np.array_equal(first, second)
    kept, has_failed = saved("void broken() {\n" + good)
    assert has_failed and np.array_equal(kept, second)
    assert np.array_equal(saved(good)[0], first)


@pytest.mark.parametrize("msaa", [0, 4])
def test_an_effect_that_does_nothing_changes_nothing(scene, msaa):
    lua = LIT + "CreateSphere().Material.unlit = true Render.bloom = 0.3 "
    plain = scene.render(lua, msaa=msaa)
    same = scene.render(lua + 'Render.effect = "s.glsl"', files=effect(""), msaa=msaa)
    assert np.abs(same.pixels - plain.pixels).max() <= 3


def test_an_effect_sees_light_place_and_depth_but_not_the_overlay(scene):
    hud = "function Update() DrawRect(0, 110, 10, 10, {color = 'lime'}) end"
    flipped = draw(scene, EFFECT + hud, files=effect("p.color = scene_color(1.0 - p.uv);"))
    assert ink(flipped) == (140, 80, 160, 100) and flipped.at(5, 115) == (0, 255, 0, 255)
    read = draw(scene, EFFECT + 'SetEffectUniform("tint", 0, 0, 1)', files=effect(
        "p.color = vec3(p.depth == clamp(p.depth, 18.99, 19.01), p.uv.y < 0.25, 0) + tint;"))
    assert (ink(read), ink(read, 1), ink(read, 2)) == (
        (40, 20, 60, 40), (0, 0, 200, 30), (0, 0, 200, 120))
    bright = draw(scene, EFFECT + """local lamp = CreateCube() lamp:SetColor("black")
        lamp:SetEmissive("white", 8)""", files=effect("p.color /= 16.0;"))
    assert bright.centre == pytest.approx((188, 188, 188, 255), abs=1)


def test_an_effect_goes_with_the_level_that_chose_it(scene):
    assert scene.run("""
        local level = LoadScene(function() Render.effect = "s.glsl" SetEffectUniform("tint",
          "red") end)
        print(Render.effect) Destroy(level) print(Render.effect, pcall(SetEffectUniform, "tint", 1))
    """, files=effect("")).stdout.startswith("s.glsl\nnil\tfalse")


MONITOR = """
    Flat(CreateCube("seen"), "#f80"):SetTransform({98, 1, 0}, {0, 0, 0}, 2)
    local spy = CreateCamera("spy") spy:SetPosition(100, 0, 9) spy.Camera.orthoHeight = 4
    SetActiveCamera(Find("eye"))
    view = CreateViewTexture(spy, 80, 40)
    screen = Flat(CreatePlane()) screen:SetTransform({0, 0, 0}, {90, 0, 0}, {8, 1, 4})
    screen:SetTexture(view)
"""


def test_a_view_texture_shows_the_same_frame_on_a_mesh_and_in_the_overlay(scene):
    assert ink(draw(scene, MONITOR)) == (70, 40, 90, 60)
    moved = draw(scene, MONITOR + """screen:SetTexture(nil) screen:SetColor("black")
        function Update() Find("seen"):SetPosition(100 + GetFrame(), -1, 0) DrawImage(view, 0,
          0) end
    """, frames=2)
    assert ink(moved) == (50, 20, 70, 40) and moved.at(60, 30) == (255, 136, 0, 255)
    assert draw(scene, MONITOR + "Destroy(Find('spy'))").pixels[..., 0].max() == 0


def test_a_view_that_sees_itself_depends_on_no_earlier_frame_and_an_unused_one_is_free(scene):
    lua = MONITOR + "Find('spy'):SetPosition(0, 0, 9) Find('seen'):SetPosition(-2, 1, 1) "
    assert np.array_equal(draw(scene, lua).pixels, draw(scene, lua, frames=4).pixels)
    unused = draw(scene, MONITOR + "screen:SetTexture(nil)")
    assert unused.stats["draw_calls"] < draw(scene, MONITOR).stats["draw_calls"] - 1


def test_a_client_sees_all_of_it(scene):
    lua = MONITOR + CUBE + EFFECT + """
        AddComponent(Find("spy"), "Net").scope = "always"
        Flat(CreateText("語 a")):SetTransform({6, 4, 0}, {0, 60, 0}, 3)
        Find("eye").Camera.far = 500
        local label = Flat(CreateText("F")) label.Text.billboard = true
        label:SetTransform({-8, -4, 0}, {0, 90, 0}, 3)
        CreatePoints{ positions = {8, -4, 0}, colors = {"red"}, size = 9 }
        CreateLine{ positions = {-3, -5, 0, 3, -4, 0}, width = 5 }
        Render.effect = "e.glsl" SetEffectUniform("tint", 0, 0, 0.5)
        jet = CreateEntity("jet") jet:SetPosition(0, 99, 0)
        AddComponent(jet, "Particles").lifetime = 1000
    """
    alone = draw(scene, lua, files={"s.glsl": SHIFT,
                                    "e.glsl": effect("p.color += tint;")["s.glsl"]})
    server = serve(scene)
    client = join(scene, server, args=("--headless", "--console", "--size", "200x120", "--msaa", 0))
    client(f":screenshot {scene.folder}/joined.png")
    assert np.abs(read_png(scene.folder / "joined.png") - alone.pixels).max() <= 1
    client("Every(0.02, function() local n = Find('jet').Particles.count "
           "if n == 25 then print('burst') elseif n > 40 then print('stream') end end)")
    server("jet:Emit(25)")
    client.wait_for("^burst$")
    server("jet.Particles.rate = 100")
    client.wait_for("^stream$")


def test_a_client_follows_a_mesh_that_changes_in_every_frame_and_sees_an_explosion(scene):
    server = serve(scene, """
        local line = CreateLine({ positions = {} }, "line")
        function Update() line:UpdateMesh{ positions = {0, 0, 0, 1, 1 + GetTime(), 0} } end
    """)
    client = join(scene, server, args=("--headless", "--console", "--size", "64x64"))
    client("function Top() return select(2, GetBounds(Find('line'))).y end first = Top()")
    client.until("Top() > first + 0.3")
    server("Destroy(Find('line')) Update = nil CreateCamera():SetPosition(0, 0, 5) "
           "Render.bloom = 0.25")
    client.until("Render.bloom", 0.25)
    client(f":screenshot {scene.folder}/before.png")
    server("local e = CreateEntity() local p = AddComponent(e, 'Particles') "
           "p.speed, p.gravity, p.size, p.lifetime = 0, 0, 2, 100 Emit(e, 40) Destroy(e)")
    client.until("GetEntityCount()", 2)
    client.until("GetEntityCount()", 1)
    client(f":screenshot {scene.folder}/after.png")
    before, after = (read_png(scene.folder / f"{name}.png")[32, 32] for name in ("before", "after"))
    assert after[0] > before[0] + 50


def test_a_level_keeps_its_effect_through_a_save_and_takes_it_away(scene):
    session = Session(scene, "", files={
        "level.lua": "Render.effect = 'shaders/vignette.glsl' CreateCube():SetScale(0.11)"})
    session.do(":step", "level = LoadScene('level.lua')", ":step")
    session.edit("0.11", "0.2", "level.lua")
    assert session.ask("Render.effect").endswith("vignette.glsl")
    session.do("Destroy(level)")
    assert session.ask("Render.effect") == "nil"


def test_a_view_texture_has_the_same_hash_after_a_restart(scene):
    session = Session(scene, "CreateCube():SetTexture(CreateViewTexture(CreateCamera(), 64, 64))")
    assert session.do(":step 3", ":hash") == session.do(":restart", ":step 3", ":hash")

"""Each way of sparing work, against a scene that looks the same but cannot take it."""
import numpy as np
import pytest

SIZE = (320, 200)
CAMERA = "eye = CreateCamera() eye:SetPosition(0, 1, 8) eye:LookAt(0, 1, 0) "
CROWD = """
    for i = 0, 399 do
      local ball = CreateSphere()
      ball:SetTransform({i % 20 * 0.6 - 5.7, i // 20 * 0.3 - 1.6, -3 - i % 3}, {0, 0, 0}, 0.25)
      ball:SetColor(i % 5 / 4, i % 7 / 6, 1)
    end
"""
# Neither changes how a solid mesh looks. A masked one hides nothing from the culler, and one whose
# shader may move it may be in any tile.
MASKED = ' wall.Material.alphaMode = "mask" '
UNMOVED = {"still.glsl": "void vertex(inout Vertex v) {}"}
BLACK = 'color, ball.Material.specular = "black", '


def difference(a, b):
    return np.abs(a.pixels - b.pixels).max()


WALLS = {
    "flat": "wall = CreateCube() wall:SetTransform({0.3, 1, 0}, {0, 0, 17}, {6, 4, 0.2})",
    "mirrored": "wall = CreateCube() wall:SetTransform({0, 1, 0}, {9, 20, 0}, {-6, 4, 0.2})",
    "round": "wall = CreateCylinder() wall:SetTransform({0, 1, 1}, {30, 0, 70}, {3, 6, 3})",
    "parallel": """wall = CreateCube() wall:SetTransform({0, 1, 0}, {0, 30, 17}, {7, 4, 0.2})
        eye.Camera.orthoHeight = 7""",
    "past the eye": "wall = CreatePlane() wall:SetTransform({0, 0.7, 0}, {0, 0, 8}, 100)",
    "among them": "wall = CreatePlane() wall:SetTransform({0, 1, -3.5}, {90, 20, 0}, 12)",
    "with a slit": """wall = CreateMesh{positions = {
        {-4, -2, 0}, {0.1, -2, 0}, {0.3, 4, 0}, {-4, -2, 0}, {0.3, 4, 0}, {-4, 4, 0},
        {0.12, -2, 0}, {4, -2, 0}, {4, 4, 0}, {0.12, -2, 0}, {4, 4, 0}, {0.32, 4, 0}}}""",
}


@pytest.mark.parametrize("wall", WALLS)
def test_what_a_large_mesh_hides_is_culled_and_nothing_else(scene, wall):
    lua = CAMERA + CROWD + "Environment.skybox = true " + WALLS[wall]
    culled, whole = (scene.render(lua + more, size=SIZE, msaa=4) for more in ("", MASKED))
    assert difference(culled, whole) <= 1
    if "llvmpipe" in culled.stats["renderer"]:
        assert culled.stats["triangles"] < 0.9 * whole.stats["triangles"]


@pytest.mark.parametrize("change", [
    'wall.Material.shader = "holes.glsl"',
    "wall:SetRotation(-90, 0, 0)",
    'wall.Material.alphaMode, wall.Material.color = "blend", "#fff8"',
    "wall:SetPosition(0, 1, 7.95) eye.Camera.near = 0.1",
    "wall:SetTransform({0, 0, 0}, {0, 0, 0}, 500) eye.Camera.far = 14",
])
def test_a_mesh_hides_nothing_where_it_is_not_drawn(scene, change):
    lua = CAMERA + CROWD + """Environment.skybox = true
        wall = CreatePlane() wall:SetTransform({0, 1, 0}, {90, 0, 0}, 30) """ + change
    files = {"holes.glsl": "void surface(inout Surface s) { if (s.position.x > 0.0) discard; }"}
    picture = scene.render(lua, size=SIZE, msaa=4, files=files)
    bare = scene.render(lua + " wall:Destroy()", size=SIZE, msaa=4)
    top_right = np.s_[:90, 170:]
    if "blend" in change:
        assert picture.stats["triangles"] == bare.stats["triangles"] + 2
    else:
        assert np.abs(picture.pixels[top_right] - bare.pixels[top_right]).max() <= 1


@pytest.mark.parametrize("size", [SIZE, (333, 171)])
@pytest.mark.parametrize("setting", ["", "Render.bloom = 1", "eye.Camera.orthoHeight = 9",
                                     'Environment.background = "#0000"'])
def test_a_few_meshes_that_move_look_as_they_would_in_a_full_picture(scene, setting, size):
    lua = CAMERA + setting + """
        local monkey, spark = CreateMonkey(), CreateSphere()
        monkey:SetScale(3) spark:SetScale(0.2) spark:SetEmissive("#f80", 30)
        local smoke = AddComponent(CreateEntity(), "Particles")
        smoke.additive, smoke.rate, smoke.speed, smoke.spread = true, 20, 3, 5
        function Update()
          monkey:SetTransform({2 - GetTime() * 3, 1, 0}, {0, GetTime() * 50, 0}, 4 - GetTime())
          spark:SetPosition(4, GetTime() * 2, 0)
        end
        dot = CreateCube() dot:SetTransform({-4, 3, 0}, {0, 0, 0}, 0.1) """
    tiled, whole = (scene.render(lua + more, size=size, msaa=4, frames=4, args=["--dt", 0.3],
                                 files=UNMOVED)
                    for more in ("", 'dot.Material.shader = "still.glsl"'))
    assert difference(tiled, whole) <= 1


@pytest.mark.parametrize("msaa", [0, 4])
def test_the_depth_prepass_under_dense_lights_changes_nothing(scene, msaa):
    lua = CAMERA + """
        Environment.map = "none"
        for i = 1, 60 do
          local lamp = CreateLight("point")
          lamp:SetPosition(math.cos(i) * 2, 1 + math.sin(i * 2), 2.5)
          lamp.Light.range, lamp.Light.intensity = 9, 0.3
        end
        for i = 1, 5 do
          wall = CreateCube() wall:SetTransform({i - 3, 1, -i / 3}, {i * 20, i * 35, 0}, 2.5)
          wall:SetColor(i / 5, 0.5, 1 - i / 5) %s
        end"""
    first, plain = (scene.render(lua % more, size=SIZE, msaa=msaa) for more in ("", MASKED))
    assert difference(first, plain) <= 1 < first.pixels[..., 0].std()
    assert first.stats["draw_calls"] == plain.stats["draw_calls"] + 1


@pytest.mark.parametrize("body", ["if (fract(s.position.x * 3.0) < 0.5) discard;",
                                  "gl_FragDepth = gl_FragCoord.z * 0.2;"])
def test_the_depth_prepass_leaves_out_what_a_shader_cuts_or_moves(scene, body):
    lua = CAMERA + """
        for i = 1, 40 do
          local lamp = CreateLight("point") lamp:SetPosition(i / 40, 1, 3) lamp.Light.range = 12
        end
        CreateSphere():SetTransform({0, 1, -4}, {0, 0, 0}, 4)
        for x = -1, 1, 2 do
          wall = CreateCube() wall:SetTransform({x, 1, 0}, {0, 0, 0}, 2)
          wall.Material.shader, wall.Material.color = "s.glsl", "#400" %s
        end"""
    files = {"s.glsl": f"void surface(inout Surface s) {{ {body} }}"}
    a, b = (scene.render(lua % more, size=SIZE, files=files) for more in ("", MASKED))
    assert difference(a, b) <= 1


@pytest.mark.parametrize("frames", [3, 12, 30])
def test_tiles_hold_all_of_a_mesh_far_from_the_origin(scene, frames):
    lua = """
        local eye = CreateCamera() eye:SetPosition(1e6, 0, 1e6 + 1) eye.Camera.fov = 30
        local cube = CreateCube() cube:SetTransform({1e6, 0, 1e6}, {0, 0, 0}, 0.2)
        function Update() cube:SetRotation(GetFrame() * 7, GetFrame() * 11, 0) end
        cube.Material.unlit = true """
    tiled, whole = (scene.render(lua + more, size=(400, 400), msaa=4, frames=frames, files=UNMOVED)
                    for more in ("", 'cube.Material.shader = "still.glsl"'))
    assert difference(tiled, whole) <= 1


@pytest.mark.parametrize("side", [1e4, 1e5, 1e7])
def test_the_sky_fills_what_the_driver_loses_of_a_vast_floor(scene, side):
    lua = f"""
        local eye = CreateCamera() eye:SetTransform({{0, 0, 4}}, {{-49, 259, 0}})
        eye.Camera.far, Environment.skybox = 1e9, true
        wall = CreatePlane() wall:SetTransform({{0, -1, 0}}, {{0, 0, 0}}, {side})
        wall.Material.unlit = true """
    a, b = (scene.render(lua + more, size=SIZE, msaa=4) for more in ("", MASKED))
    assert difference(a, b) <= 1


@pytest.mark.parametrize("short, general", [
    ("metallic = 0", "metallic = 1e-6"),
    ("specular = 0", "specular = 1e-6"),
    ("metallic = 1", 'shader = "metal.glsl"'),
    (BLACK + "0", BLACK + "1e-6"),
    ("specular = 0", BLACK + '0 ball.Material.shader = "brown.glsl"'),
    ("specular = 0", BLACK + '0 ball.Material.shader = "whole.glsl"'),
])
def test_a_shader_without_metal_or_gloss_gives_what_the_general_one_does(scene, short, general):
    files = {"metal.glsl": "void surface(inout Surface s) { s.metallic = 1.0; }",
             "brown.glsl": """void surface(inout Surface s) {
                 s.color = srgb_to_linear(vec3(128, 64, 32) / 255.0); }""",
             "whole.glsl": """void surface(inout Surface s) {
                 s = Surface (s.position, s.local_position, s.to_eye, s.tangent, s.bitangent, s.uv,
                              s.time, s.normal, srgb_to_linear(vec3(128, 64, 32) / 255.0),
                              s.emissive, 1.0, 0.5, 0.0); }"""}
    a, b = (scene.render(f"""
        CreateLight("directional"):SetRotation(-30, 40, 0)
        local ball = CreateSphere() ball:SetColor("#804020") ball:SetEmissive("#024")
        ball.Material.{setting}""", files=files)
            for setting in (short, general))
    assert difference(a, b) <= 1


@pytest.mark.parametrize("place", ["0, 1.2, 0", "1, 0.6, 6", "-3, 1, 2"])
def test_a_lamp_shadows_all_that_is_in_view_whatever_else_receives(scene, place):
    lua = CAMERA + f"""
        eye:SetPosition(0, 4, 8) eye:LookAt(0, 0, 0) Environment.intensity = 0.1
        CreatePlane():SetScale(60)
        local lamp = CreateLight("point") lamp:SetPosition({place})
        lamp.Light.shadows, lamp.Light.intensity = true, 30
        for i = 1, 24 do
          local post = CreateCube()
          post:SetTransform(Vec3({place}) + Vec3(math.cos(i), -0.3, math.sin(i)), {{0, i, 0}}, 0.15)
          post.Mesh.shadows = {{"cast"}}
        end
        local dome = CreateCube() dome:SetScale(59) -- It is not seen from within.
        dome.Mesh.shadows = """
    flat, all_round = (scene.render(lua + more, size=SIZE) for more in ("{}", '{"receive"}'))
    unshadowed = scene.render(lua + "{} lamp.Light.shadows = false", size=SIZE)
    assert difference(flat, all_round) <= 1 and difference(flat, unshadowed) > 50

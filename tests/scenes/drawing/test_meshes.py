"""Points, thick lines, and meshes that change."""
import numpy as np
import pytest

from console import Session
from network import resident_mb
from scenes.drawing.flat import area, draw, ink

SHEET = """
    function Sheet(side, t)
      local data = { positions = {}, indices = {}, uvs = {} }
      for i = 0, side * side - 1 do
        local x, z = i % side / (side - 1), i // side / (side - 1)
        table.move({ 4 * x - 2, t * math.sin(6 * x), 4 * z - 2 }, 1, 3, 3 * i + 1, data.positions)
        data.uvs[i + 1] = { math.abs(x - 0.5), z } -- Mirrored, so that tangents split vertices.
        if x < 1 and z < 1 then
          table.move({ i + 1, i + side + 1, i + 2, i + 2, i + side + 1, i + side + 2 }, 1, 6,
            #data.indices + 1, data.indices)
        end
      end
      return data
    end
"""


@pytest.mark.parametrize("msaa", [0, 4])
def test_points_are_discs_of_their_size_and_colour(scene, msaa):
    picture = draw(scene, """CreatePoints{ positions = {-5, 0, 9,  5, 2, -90}, size = 20,
                                           colors = {"red", "#0000ff"} }""", msaa=msaa)
    assert (ink(picture), ink(picture, 2)) == ((40, 50, 60, 70), (140, 30, 160, 50))
    assert area(picture) == pytest.approx(np.pi * 100, rel=0.08)


def test_a_million_points_are_one_draw(scene):
    cloud = """local p = {} for i = 1, 3 * %d do p[i] = math.sin(i * i) * 5 end
               CreatePoints{ positions = p, size = 1 }"""
    many = draw(scene, cloud % 1000000, args=["--time-limit", 60000])
    assert many.stats["draw_calls"] == draw(scene, cloud % 1).stats["draw_calls"]
    assert area(many) > 9000


def test_a_line_has_its_width_and_round_ends_however_it_runs(scene):
    picture = draw(scene, "CreateLine{ positions = {-4, -3, 0,  4, 3, 0}, width = 10 }")
    assert ink(picture) == (55, 25, 145, 95)
    assert area(picture) == pytest.approx(100 * 10 + np.pi * 25, rel=0.02)
    past_the_eye = draw(scene, """Find("eye").Camera.orthoHeight = 0
        CreateLine{ positions = {0, -1, 0,  0, -1, 50}, width = 8 }""")
    assert ink(past_the_eye)[::2] == (96, 104) and ink(past_the_eye)[3] == 120


def test_points_and_lines_grow_from_nothing_and_change_their_size(scene):
    picture = draw(scene, """
        local line, dots = CreateLine{ positions = {} }, CreatePoints{ positions = {} }
        line:SetColor("red") dots:SetColor("blue")
        function Update()
          line:UpdateMesh{ positions = {0, 0, 0,  1, 0, 0,  GetFrame(), 0, 0} }
          line:UpdateMesh{ width = 4 }
          dots:UpdateMesh{ positions = {-GetFrame(), 0, 0}, size = 10 }
        end""", frames=5)
    assert (ink(picture), ink(picture, 2)) == ((98, 58, 152, 62), (45, 55, 55, 65))


def test_an_updated_mesh_is_lit_and_shadows_as_a_new_one_does(scene):
    stage = SHEET + """
        local sun = CreateLight("directional") sun:LookAt(-2, -1, 0) sun.Light.shadows = true
        CreatePlane():SetTransform({0, -1.5, 0}, {0, 0, 0}, 9)
        local eye = CreateCamera() eye:SetPosition(2, 4, 6) eye:LookAt(0, 0, 0)
    """
    made = scene.render(stage + "CreateMesh(Sheet(21, 0.9))", size=(160, 120))
    updated = scene.render(stage + """
        local sheet = CreateMesh(Sheet(21, 0))
        function Update() sheet:UpdateMesh{ positions = Sheet(21, 0.3 * GetFrame()).positions } end
    """, size=(160, 120), frames=3)
    assert np.abs(updated.pixels - made.pixels).max() <= 1


def test_rays_and_bounds_follow_and_what_shared_the_mesh_stays(scene):
    assert scene.run("""
        local function Square(y) return { 0, y, 0,  0, y, 2,  2, y, 0 } end
        local a, b = CreateMesh{ positions = Square(0), normals = {1, 0, 0, 1, 0, 0, 1, 0, 0} },
          CreateCube()
        b.Mesh.source = a.Mesh.source
        for y = 1, 3 do
          a:UpdateMesh{ positions = Square(y) }
          local hit = Raycast({0.5, 9, 0.5}, {0, -1, 0})
          print(hit.point.y, hit.normal.x, a:GetBounds().y, b:GetBounds().y)
        end
    """).numbers == [[y, 1, y, 0] for y in (1, 2, 3)]


@pytest.mark.parametrize("call, cause", [
    ("mesh:UpdateMesh{ positions = {0, 0, 0} }", "triangles need 9 positions, got 1"),
    ("mesh:UpdateMesh{ positions = Sheet(4, 0).positions }", "uvs for 9 vertices, and now has 16"),
    ("mesh:UpdateMesh{ indices = {1, 2, 10} }", "index 3 is 10"),
    ("mesh:UpdateMesh{ colors = {'red'} }", "expected colors for 9 vertices"),
    ("mesh:UpdateMesh{ size = 3 }", "'size' is for points, not for triangles"),
    ("CreateEntity():UpdateMesh{}", "no Mesh"),
    ("CreateText('a'):UpdateMesh{}", "made from its Text"),
])
def test_a_wrong_update_says_why_and_changes_nothing(scene, call, cause):
    result = scene.run(SHEET + f"""
        local mesh = CreateMesh(Sheet(3, 1))
        local source = mesh.Mesh.source
        print(select(2, pcall(function() {call} end)))
        assert(mesh.Mesh.source == source)
    """)
    assert cause in result.stdout


def test_updating_in_every_frame_keeps_memory_flat_and_rewinds(scene):
    scene.env["ASAN_OPTIONS"] = scene.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
    game = Session(scene, SHEET + """
        local data = Sheet(120, 0)
        sheet = CreateMesh(data)
        function Update()
          data.positions[2] = GetFrame()
          sheet:UpdateMesh{ positions = data.positions }
        end
    """)
    hashes = [game.do(":step 20", ":hash") for _ in range(2)]
    before = resident_mb(game.live)
    game.step(300)  # 1 MB each.
    assert resident_mb(game.live) < before + 100
    assert game.do(":seek 20", ":hash") == hashes[0]
    assert game.number("select(2, sheet:GetBounds()).y") == 20
    assert game.do(":step 20", ":hash") == hashes[1]


def test_points_blend_once_they_are_given_alpha(scene):
    assert scene.run("""
        local dots = CreatePoints{ positions = {} }
        dots:UpdateMesh{ positions = {0, 0, 0}, colors = {"#f003"} }
        print(dots.Material.alphaMode)
    """).lines == ["blend"]

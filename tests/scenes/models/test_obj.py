"""OBJ and MTL files, as exporters and people write them."""
import json
import math

import numpy as np
import pytest

from optics import png

CORNERS = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
SQUARE = CORNERS + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"
WITH_LIBRARY = "mtllib m.mtl\n" + SQUARE
RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]

HELPERS = """
    function Meshes(entity, list)
      list = list or {}
      list[#list + 1] = entity.Mesh and entity or nil
      for _, child in ipairs(entity:GetChildren()) do Meshes(child, list) end
      return list
    end
    function Tree(entity)
      local names = {}
      for i, child in ipairs(entity:GetChildren()) do names[i] = Tree(child) end
      return entity:GetName() .. (#names > 0 and "(" .. table.concat(names, ",") .. ")" or "")
    end
"""
# The square from -1 to 1 fills the picture.
HEAD_ON = HELPERS + """
    Environment.background = "#00000000"
    local camera = CreateCamera()
    camera.Camera.fov = 2 * math.deg(math.atan(0.1))
    camera:SetPosition(0, 0, 10)
    local model = CreateModel("m.obj")
"""
UNLIT = HEAD_ON + "for _, e in ipairs(Meshes(model)) do e.Material.unlit = true end"
# Lit from the right, so that brightness shows which way a surface faces.
SIDE_LIT = HEAD_ON + """
    Environment.map = "none"
    CreateLight("directional"):LookAt(-1, 0, -1)
"""


def image(rows, times=8):
    return png(np.array(rows, np.uint8).repeat(times, axis=0).repeat(times, axis=1))


def quarters(picture):
    return picture.pixels[16::32, 16::32].tolist()


def test_every_sample_has_its_triangles_and_bounds(scene, shared):
    folder = (shared / "testdata/obj").resolve()
    for path, facts in json.loads((folder / "expected.json").read_text()).items():
        picture = scene.render(f"""
            local min, max = CreateModel("{folder / path}"):GetBounds()
            print(min.x, min.y, min.z, max.x, max.y, max.z)
        """, args=["--allow-read", folder])
        assert picture.stats["triangles"] == facts["triangles"], path
        assert picture.numbers[0] == pytest.approx(facts["bbox"]["min"] + facts["bbox"]["max"],
                                                   abs=1e-4), path


def test_concave_faces_cover_exactly_their_outline(scene):
    # A comb, a square with a bridge to a hole, and a spiral, as cells of an 8 by 8 grid.
    outlines = [
        [(0, 0), (3, 0), (7, 0), (7, 3), (6, 3), (6, 1), (4, 1), (4, 3), (3, 3), (3, 1), (1, 1),
         (1, 3), (0, 3)],
        [(0, 4), (3, 4), (3, 7), (0, 7), (0, 4), (1, 5), (1, 6), (2, 6), (2, 5), (1, 5)],
        [(4, 4), (8, 4), (8, 8), (5, 8), (5, 6), (6, 6), (6, 7), (7, 7), (7, 5), (4, 5)][::-1]]
    text = "".join("".join(f"v {x / 4 - 1} {1 - y / 4} 0\n" for x, y in outline)
                   + "f " + " ".join(map(str, range(-len(outline), 0))) + "\n"
                   for outline in outlines)
    picture = scene.render(UNLIT, files={"m.obj": text})
    cells = ["#######.", "#..#..#.", "#..#..#.", "........",
             "###.####", "#.#....#", "###..#.#", ".....###"]
    wanted = np.array([[c == "#" for c in line] for line in cells]).repeat(8, 0).repeat(8, 1)
    assert np.array_equal(picture.pixels[..., 3] > 0, wanted)
    assert picture.stats["triangles"] == sum(len(outline) - 2 for outline in outlines)


def test_smoothing_groups_decide_where_creases_show(scene):
    def step_at_ridge(left, right):
        roof = ("v -1 -1 -.4\nv 0 -1 0\nv 0 1 0\nv -1 1 -.4\nv 1 -1 -.4\nv 1 1 -.4\n"
                f"g a\ns {left}\nf 1 2 3 4\ng b\ns {right}\nf 2 5 6 3\n")
        picture = scene.render(SIDE_LIT, files={"m.obj": roof})
        return picture.at(32, 32)[0] - picture.at(31, 32)[0]

    assert step_at_ridge(1, 1) < 5 and step_at_ridge(1, 2) == step_at_ridge("off", 0) > 30


@pytest.mark.parametrize("color", ["1 0.502 0", "255 128 0"])
def test_vertex_colours_are_srgb_in_either_range(scene, color):
    text = CORNERS.replace("\n", f" {color}\n") + "f 1 2 3 4\n"
    assert scene.render(UNLIT, files={"m.obj": text}).centre == (255, 128, 0, 255)


def test_lines_and_points_are_drawn(scene):
    text = "v -1 .01 0\nv .01 .01 0\nv .01 -1 0\nv .51 .51 0\nl 1 2 3\np 4\n"
    picture = scene.render(HEAD_ON, files={"m.obj": text})
    assert [picture.at(*at)[3] for at in [(9, 31), (32, 50), (48, 15), (16, 48)]] == [255] * 3 + [0]


def test_objects_and_groups_become_entities(scene):
    text = CORNERS + ("g default\no my car\ng front wheel\nf 1 2 3\ng body # shell\nf 1 2 3\n"
                      "g front wheel\nf 1 3 4\no empty\no tree\ng tree\nf 1 2 3\n")
    result = scene.run(HELPERS + 'print(Tree(CreateModel("m.obj", "m")))', files={"m.obj": text})
    assert result.lines == ["m(my car(front wheel,body),tree)"]


def test_every_way_of_saving_gives_the_same_shape(scene):
    plain = "v 0 0 0\nv 1.5 0 0\nv 0 2.5 -1\ng caf\u00e9\nf 1 2 3\n"
    ways = [plain.encode(), plain.encode("utf-8-sig"), b"# \xe9\n" + plain.encode()] + [
        text.encode() for text in (
            plain.replace("\n", "\r\n"), plain.replace("\n", "\r"), plain.replace(" ", " \t"),
            plain.replace(".", ","), plain.rstrip(), plain + "\x1a", plain.replace("\n", " # x\n"),
            plain.replace("f 1 2", "f 1 \\\r\n  2 \\ \n"), "# C:\\work\\\n" + plain,
            plain.replace(" ", "\u00a0"),
            plain.replace("1.5", "+15E-001"), plain.replace("1 2 3", "-3 -2 -1"),
            plain.replace("1 2 3", "1// 2/0/0 3/7/"), plain.replace("-1\n", "-1 1.0\n"),
            "vn -1.#IND00 -1.#IND00 -1.#IND00\nvt nan nan\n" + plain.replace("1 2 3", "1/1/1 2 3"))]
    result = scene.run(HELPERS + f"""
        for i = 1, {len(ways)} do
          local model = CreateModel(i .. ".OBJ", "m")
          local min, max = model:GetBounds()
          print(Tree(model), min == Vec3(0, 0, -1), max == Vec3(1.5, 2.5, 0))
        end
    """, files={f"{i + 1}.OBJ": data for i, data in enumerate(ways)})
    assert result.lines == ["m(caf\u00e9)\ttrue\ttrue"] * len(ways)


def test_materials_become_physical_ones(scene):
    cases = [
        ("Kd 1 0.21404 0", "color.g", 0.5), ("Kd 0.21404", "color.b", 0.5),
        ("Ns 30", "roughness", 0.5), ("Ns 1000\nPr 0.8", "roughness", 0.8),
        ("Pm 0.7", "metallic", 0.7), ("Kd 1 1 1", "metallic", 0), ("Ks 0 0 0", "specular", 0),
        ("Ks .5 .5 .5", "specular", 1), ("Ke 8 4 0", "emissiveStrength", 8),
        ("Ke 8 4 0", "emissive.r", 1), ("d 0.25", "color.a", 0.25), ("Tr 0.25", "color.a", 0.75),
        ("Tr 1", "color.a", 1), ("d 1\nTr 0.5", "color.a", 1), ("Ni 1", "ior", 1.5),
        ("Ni 1.33", "ior", 1.33), ("Pc 0.5", "clearcoat", 0.5),
        ("Kd 0 0 0\nKs 1 1 1\nillum 3", "metallic", 1),
        ("# Blender\nNs 250", "roughness", 0.5),
        ("# Blender\nKa .6 .6 .6\nillum 3", "metallic", 0.6)]
    files, lua = {}, HELPERS
    for i, (text, field, _) in enumerate(cases):
        heading = "# Blender MTL File\n" if "Blender" in text else ""
        files[f"{i}.obj"] = f"mtllib {i}.mtl\n" + SQUARE
        files[f"{i}.mtl"] = f"{heading}newmtl m\n{text}\n"
        lua += f'print(Meshes(CreateModel("{i}.obj"))[1].Material.{field})\n'
    found = [line[0] for line in scene.run(lua, files=files).numbers]
    assert found == pytest.approx([case[2] for case in cases], abs=1e-3)


def test_files_are_found_wherever_an_export_left_them(scene):
    ways = [(".\\Maps\\old wood.png", "Maps/old wood.png"), ("MAPS\\\\A.PNG", "maps/a.png"),
            ("C:\\Users\\x\\maps\\a.png", "maps/a.png"), ("/home/x/a b.png", "a b.png"),
            ('"a b.png"', "textures/a b.png"), ("-bm 1 -mm 0 1 -blendu on 1 a.png", "1 a.png"),
            ("a - b.png -bm 0.5", "a - b.png")]
    files = {}
    for i, (written, real) in enumerate(ways):
        files[f"{i}/m.obj"] = ("mtllib other.mtl Lib\\My Paints.MTL\n"
                               + SQUARE.replace("usemtl m", "usemtl Material #25"))
        files[f"{i}/other.mtl"] = "newmtl Material\nKd 1 0 0\n"
        files[f"{i}/lib/my paints.mtl"] = f"newmtl material #25\r\nmap_Kd {written}\r\n"
        files[f"{i}/lib/{real}"] = image(QUARTERS)
    result = scene.run(HELPERS + f"""
        for i = 0, {len(ways) - 1} do
          print(Meshes(CreateModel(i .. "/m.obj"))[1].Material.colorMap ~= nil)
        end
    """, files=files)
    assert result.lines == ["true"] * len(ways)


@pytest.mark.parametrize("options, wanted", [
    ("", QUARTERS), ("-o 0.5 0.5", [[WHITE, BLUE], [GREEN, RED]]),
    ("-s 0.4 0.4 1", [[BLUE] * 2] * 2), ("-clamp on -o 1 1 0", [[GREEN] * 2] * 2)])
def test_a_colour_map_is_upright_replaces_kd_and_obeys_its_options(scene, options, wanted):
    files = {"m.obj": WITH_LIBRARY, "m.mtl": f"newmtl m\nKd 0 0 0\nmap_Kd {options} a.png\n",
             "a.png": image(QUARTERS)}
    assert quarters(scene.render(UNLIT, files=files)) == wanted


def test_an_opacity_map_cuts_out_the_colour_map(scene):
    black = [0, 0, 0, 255]
    files = {"m.obj": WITH_LIBRARY, "m.mtl": "newmtl m\nmap_d b.png\nmap_Kd a.png\n",
             "a.png": image(QUARTERS), "b.png": image([[WHITE, black], [black, WHITE]], 4)}
    assert quarters(scene.render(UNLIT, files=files)) == [[RED, [0] * 4], [[0] * 4, WHITE]]


def test_a_bump_map_may_hold_heights_or_normals(scene):
    def brightness(pixels):
        files = {"m.obj": WITH_LIBRARY, "m.mtl": "newmtl m\nmap_Bump -bm 30 a.png\n",
                 "a.png": image(pixels, 1)}
        return scene.render(SIDE_LIT, files=files).centre[0]

    rising = [[[x * 16] * 3 + [255] for x in range(16)]] * 16  # So it faces left.
    flat = brightness([[WHITE]])
    assert brightness(rising) < flat - 10 < flat + 10 < brightness([[[131, 128, 255, 255]]])


@pytest.mark.parametrize("files, warning, color", [
    ({}, r"m\.obj:1: material library 'old\.mtl' is left out: no such file", WHITE),
    ({"m.mtl": "newmtl m\nKd 1 0 0\n"}, r"'m\.mtl' is used instead", RED),
    ({"old.mtl": "newmtl x\n"}, r"m\.obj:10: no library has the material 'm'", WHITE),
    ({"old.mtl": "newmtl m\nKd 1 0 0\nmap_Kd gone.png\n"},
     r"old\.mtl:3: texture 'gone\.png' is left out: no such file", RED),
    ({"old.mtl": "newmtl m\nKd 1 0 0\nNs high\nmap_Kd a.png\n", "a.png": b"GIF89a"},
     r"(?s)old\.mtl:3: Ns needs a number.*old\.mtl:4: .*GIF", RED)])
def test_what_is_missing_is_a_warning_and_the_shape_still_shows(scene, files, warning, color):
    picture = scene.render(UNLIT, files={"m.obj": "mtllib old.mtl\n" + SQUARE, **files},
                           error=warning, status=0)
    assert list(picture.centre) == color


def test_a_library_outside_the_scene_is_not_read_in_any_case(scene):
    files = {"inner/main.lua": 'CreateModel("m.obj")', "secret.mtl": "newmtl m\nKd hidden\n",
             "inner/m.obj": "mtllib ../SECRET.mtl\nmtllib ../secret.mtl\n" + SQUARE}
    result = scene.run(path="inner", files=files, error="not allowed", status=0)
    assert result.stderr.count("not allowed") == 2 and "hidden" not in result.stderr


def test_bad_files_are_refused_by_line_and_leave_nothing(scene):
    count = 80000
    star = "".join(f"v {(1 + i % 2) * math.cos(i * math.tau / count):.7f} "
                   f"{(1 + i % 2) * math.sin(i * math.tau / count):.7f} 0\n" for i in range(count))
    cases = [
        (CORNERS + "f 1 2 9\n", ":5: there is no vertex 9: the file has 4"),
        (CORNERS + "f 0 1 2\n", ":5: '0' names no vertex"),
        (CORNERS + "f 1 \\\n2 3\nf -1 -2 -5\n", ":7: '-5' names no vertex"),
        (CORNERS + "f 1 2 99999999999999999999\n", ":5: '99999999999999999999' names no vertex"),
        (CORNERS + "f 1 2 x\n", ":5: 'x' is not a corner"),
        (CORNERS + "f 1 2\n", ":5: a face needs 3 corners"),
        (CORNERS + "f 1 2 3\nf 1 3", ":6: the file is cut off"),
        (SQUARE[:-3], ":10: the file is cut off"), (CORNERS[:-1], "is it cut off?"),
        ("v 0 0\n", ":1: a vertex needs 3 numbers"), ("v 0 nan 0\n",
                                                      ":1: a position is not a finite"),
        ("\r\n\r\nv 1e39 0 0\r\n", ":3: '1e39' is not a finite"), ("", "it has no vertices"),
        ("<html>\n", "it has no vertices"), ("d\x86\x03\0\0\0\0\0.text", "it is not text"),
        (CORNERS + "f" + " 1" * 1000001 + "\n", ":5: the face is over the limit"),
        (star + "f " + " ".join(map(str, range(1, count + 1))) + "\n", ":80001: its concave faces")]
    result = scene.run(f"""
        for i = 1, {len(cases)} do
          print(select(2, pcall(CreateModel, i .. ".obj")), GetEntityCount())
        end
    """, args=["--time-limit", 10000],
        files={f"{i + 1}.obj": text.encode() for i, (text, _) in enumerate(cases)})
    assert len(result.lines) == len(cases)
    for i, (line, (_, cause)) in enumerate(zip(result.lines, cases)):
        assert f"{i + 1}.obj" + cause * cause.startswith(":") in line and cause in line, line
        assert line.endswith("\t0")


def test_a_path_from_windows_is_found_in_any_case(scene):
    result = scene.run('print(CreateModel("m.obj"):GetChildren()[1].Material.color.g)', files={
        "m.obj": "mtllib Paint\\Ship.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n",
        "paint/ship.mtl": "newmtl a\nKd 1 0 0\n"})
    assert result.numbers == [[0]]

"""Handles, names, components and materials, as scripts see them."""
import io

import pytest
from PIL import Image

# An unlit surface that fills the picture.
WALL = """
    local wall = CreateCube() SetScale(wall, 9, 9, 1) wall.Material.unlit = true
    Render.toneMap = "none"
    SetPosition(CreateCamera(), 0, 0, 2)
"""


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (3, 5), color).save(file, "PNG")
    return file.getvalue()


def test_a_stale_handle_never_names_the_entity_that_took_its_place(scene):
    scene.run("""
        local old = CreateCube()
        local material = old.Material
        Destroy(old)
        local new = CreateCube()
        assert(old ~= new and not IsValid(old) and IsValid(new))
        assert(not pcall(function() material.roughness = 1 end))
        assert(new.Material.roughness == 0.5)
        SetPosition(old, 1, 2, 3)
    """, error=r"main\.lua:8: .*destroyed")


def test_handles_compare_equal_and_work_as_keys(scene):
    assert scene.run("""
        local arm, hand = CreateCube("arm"), CreateCube("hand")
        SetParent(hand, arm) CreateCube("hand")
        local seen = {[arm] = "arm", [hand] = "hand"}
        print(seen[GetParent(hand)], seen[GetChildren(arm)[1]], seen[Find("arm/hand")])
        print(#FindAll("hand"), Find("hand/arm"), GetEntityCount())
    """).lines == ["arm\thand\thand", "2\tnil\t3"]


@pytest.mark.parametrize("kinds", [2, 12, 100])
def test_find_agrees_with_a_walk_whether_names_are_rare_or_common(scene, kinds):
    [[none, one, several]] = scene.run(f"local KINDS = {kinds}" + """
        local all, tally = {}, {0, 0, 0}
        for i = 1, 300 do
          all[i] = CreateEntity("n" .. math.random(KINDS))
          if i > 5 then SetParent(all[i], all[math.random(i - 1)]) end
        end
        local function is_below(e, top) return e and (e == top or is_below(GetParent(e), top)) end
        local function ends(e, names, top)
          for i = #names, 1, -1 do
            if not e or GetName(e) ~= names[i] then return false end
            e = GetParent(e)
          end
          return not top or is_below(e, top)
        end
        for _ = 1, 600 do
          local names, e = {}, all[math.random(300)]
          for _ = 1, math.random(3) do
            table.insert(names, 1, e and math.random(9) > 1 and GetName(e) or "n1")
            e = e and GetParent(e)
          end
          local path, top = table.concat(names, "/"), math.random(2) == 1 and all[math.random(20)]
          local count, found = 0, top and Find(top, path) or not top and Find(path) or nil
          for _, each in ipairs(all) do count = count + (ends(each, names, top) and 1 or 0) end
          assert(count == 0 and not found or ends(found, names, top), path)
          assert(top or #FindAll(path) == count and FindAll(path)[1] == found, path)
          tally[math.min(count, 2) + 1] = tally[math.min(count, 2) + 1] + 1
        end
        print(table.unpack(tally))
    """).numbers
    assert none and one and several


def test_clear_scene_destroys_every_entity_and_the_scene_script_goes_on(scene):
    assert scene.run("""
        local cube = CreateCube("a")
        SetParent(CreateSphere(), cube) CreateLight("point") CreateCamera()
        AttachScript(cube, "tick.lua")
        function Update()
          if GetFrame() == 2 then ClearScene() CreateMonkey() end
          printStuff(GetEntityCount(), IsValid(cube), Find("a") ~= nil)
        end
    """, frames=3, files={"tick.lua": "function Update() print('tick') end"}).lines == [
        "4\ttrue\ttrue", "tick", "1\tfalse\tfalse", "1\tfalse\tfalse"]


def test_print_stuff_separates_any_values_with_tabs_and_formats_nothing(scene):
    assert scene.run(r'printStuff("%s%n", 1, 2.5, nil, true) printStuff() print("\27[2J")').lines \
        == ["%s%n\t1\t2.5\tnil\ttrue", "", r"\x1b[2J"]


def test_setters_and_fields_reach_the_same_values(scene):
    assert scene.run("""
        local e = CreateCube()
        local m = e.Material
        print(m.color.r, m.roughness, m.metallic)
        SetColor(e, 0.1, 0.2, 0.3) SetRoughness(e, 0.7) SetMetallic(e, 1)
        print(m.color.r, m.color.g, m.color.b, m.color.a, m.roughness, m.metallic)
        e.Material.color = "#ff000000" e.Transform.position = {1, 2, 3}
        print(m.color.r, m.color.a, GetPosition(e).z)
        assert(e.Light == nil and e.Mesh.source == "cube" and CreateEntity().Mesh == nil)
        assert(CreateLight("spot").Light.type == "spot")
    """).numbers == [[1, 0.5, 0], [0.1, 0.2, 0.3, 1, 0.7, 1], [1, 0, 3]]


def test_plain_numbers_do_as_a_list_does(scene):
    """Numbers take a quicker way into the engine than lists."""
    [[taken, refused]] = scene.run("""
        local values = {0, 1, 0.25, 0.75, 1.0, -0.0, -2, 300, 1e39, 0 / 0, 1 / 0, "1", true}
        local a, b, taken, refused = CreateCube(), CreateCube(), 0, 0
        local getters = {
          [SetPosition] = GetPosition, [SetRotation] = GetRotation, [SetScale] = GetScale,
          [SetColor] = function(e) return e.Material.color end,
        }
        for set, get in pairs(getters) do
          for _ = 1, 2000 do
            local list = {}
            for i = 1, set == SetColor and math.random(3, 4) or 3 do
              list[i] = values[math.random(math.random(4) == 1 and #values or 5)]
            end
            local ok = pcall(set, a, table.unpack(list))
            assert(ok == pcall(set, b, list) and get(a) == get(b))
            if ok then taken = taken + 1 else refused = refused + 1 end
          end
        end
        SetScale(a, 3)
        assert(GetScale(a) == Vec3(3, 3, 3) and not pcall(SetPosition, a, 3))
        assert(not pcall(SetScale, a, 1, 2) and not pcall(SetScale, a, 1, 2, 3, 4))
        print(taken, refused)
    """).numbers
    assert taken > 4000 and refused > 400


@pytest.mark.parametrize("line, cause", [
    ("e.Material.roughnes = 1", "did you mean 'roughness'"),
    ("e.Material.roughness = 'high'", "number"),
    ("SetRoughness(e, 1.5)", "from 0 to 1"), ("SetMetallic(e, -1)", "from 0 to 1"),
    ("SetColor(e, 255, 128, 0)", "divide by 255"), ("SetColor(e, 'ruddy')", "#ff8800"),
    ("e.Mesh.source = 'spere'", "did you mean 'sphere'"),
    ("CreateLight('pont')", "did you mean 'point'"), ("CreateCube('a/b')", "'/'"),
    ("CreateCamera().Camera.near = 0", "from 1e-09"),
    ("SetPositon(e, 1, 2, 3)", "did you mean 'SetPosition'"),
    ("CreateTexture(20000, 1, print)", r"\(width\).* from 1 to 16384"),
    ("SetTexture(e, e)", "[Tt]exture")])
def test_a_mistake_is_named_with_its_line(scene, line, cause):
    scene.run(f"local e = CreateCube()\n{line}", error=rf"main\.lua:2: .*{cause}")


@pytest.mark.parametrize("color", ["1, 0.4, 0.2", "{1, 0.4, 0.2}", "'#ff6633'", "'#FF6633ff'"])
def test_a_colour_in_any_form_reaches_the_picture(scene, color):
    assert scene.render(WALL + f"SetColor(wall, {color})").centre == (255, 102, 51, 255)


@pytest.mark.parametrize("calls, color", [
    ("SetTexture(wall, 'pâte à sel/my map.png')", (10, 200, 90)),
    (r"SetTexture(wall, CreateTexture('pâte à sel\\my map.png'))", (10, 200, 90)),
    ("SetTexture(wall, CreateTexture(2, 2, function() return 0, 0.2, 1 end))", (0, 51, 255)),
    ("SetTexture(wall, 'pâte à sel/my map.png') SetTexture(wall, nil)", (255, 255, 255))])
def test_a_texture_reaches_the_picture(scene, calls, color):
    picture = scene.render(WALL + calls, files={"pâte à sel/my map.png": png((10, 200, 90))})
    assert picture.centre[:3] == pytest.approx(color, abs=1)


def test_a_map_raises_a_value_that_would_hide_it(scene):
    assert scene.run("""
        local map, a, b = CreateTexture("map.png"), CreateCube(), CreateCube()
        SetMetallic(b, 0.25) SetTexture(b, map, "metallic")
        SetTexture(a, map, "metallic") SetTexture(a, map, "emissive")
        assert(a.Material.metallicMap == CreateTexture("map.png") and a.Material.colorMap == nil)
        print(map.width, map.height, a.Material.metallic, a.Material.emissive.g)
        print(b.Material.metallic)
    """, files={"map.png": png("white")}).numbers == [[3, 5, 1, 1], [0.25]]


@pytest.mark.parametrize("call", ["CreateTexture('wood.png')", "SetTexture(e, 'wood.png')",
                                  "e.Material.colorMap = 'wood.png'"])
@pytest.mark.parametrize("files, cause", [
    ({}, "no such file"), ({"Wood.png": png("red")}, "did you mean 'Wood.png'"),
    ({"wood.png": b""}, ""), ({"wood.png": png("red")[:45]}, ""), ({"wood.png": b"<html>"}, "")],
    ids=["missing", "other case", "empty", "cut short", "no image"])
def test_a_missing_or_broken_texture_is_an_error_that_names_it(scene, call, files, cause):
    scene.run(f"local e = CreateCube()\n{call}", files=files,
              error=rf"main\.lua:2: .*'wood\.png': .*{cause}")


def test_ten_thousand_different_cubes_take_few_draw_calls(scene):
    stats = scene.render("""
        for i = 0, 9999 do
          local e = CreateCube()
          SetPosition(e, i % 100, 0, i // 100)
          SetColor(e, i / 9999, 0.5, 0.5) SetRoughness(e, i / 9999) SetMetallic(e, 1 - i / 9999)
        end
    """).stats
    assert stats["entities"] == 10000 and stats["triangles"] >= 120000
    assert stats["draw_calls"] <= 10

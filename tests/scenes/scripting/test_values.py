"""Vec3, Quat, Color, Random, the order of pairs, and freeing what scripts drop."""
import re
from pathlib import Path

import numpy as np
import pytest


def test_vectors_do_their_sums(scene):
    assert scene.run("""
        local a, b = Vec3(1, 2, 3), Vec3{x = 4, y = 6, z = 3}
        print(a + b, b - a, -a, a * 2, 2 * a, a * b, b / 2, b / a)
        print((b - a):Length(), a:Dot(b), a:Cross(b), a:Lerp(b, 0.5), (b - a):Normalized())
        print(a == Vec3{1, 2, 3}, a == b, Vec3(1, 0, 0) == Color(1, 0, 0), Vec3(0.1, 0, 0).x == 0.1)
        print(Vec3():Normalized(), Vec3(1e30, 0, 0):Normalized())
    """).stdout.replace("Vec3", "").replace("\t", " ").splitlines() == [
        "(5, 8, 6) (3, 4, 0) (-1, -2, -3) (2, 4, 6) (2, 4, 6) (4, 12, 9) (2, 3, 1.5) (4, 3, 1)",
        "5.0 25.0 (-12, 9, -2) (2.5, 4, 3) (0.6, 0.8, 0)",
        "true false false true",
        "(0, 0, 0) (1, 0, 0)"]


def test_quaternions_turn_as_entities_do(scene):
    rows = scene.run("""
        local function show(v) print(v.x, v.y, v.z) end
        local turn, cube = QuatFromEuler(20, 50, 70), CreateCube()
        show(QuatFromAxis({0, 2, 0}, 90) * Vec3(1, 0, 0))
        show((QuatFromEuler(0, 50, 0) * QuatFromEuler(20, 0, 0) * QuatFromEuler(0, 0, 70))
          :ToEuler())
        show(turn:Inverse() * (turn * Vec3(1, 2, 3)))
        show(QuatFromEuler(0, 350, 0):Lerp(QuatFromEuler(0, 70, 0), 0.25):ToEuler())
        cube:SetRotation(turn)
        show(cube:GetForward() - turn * Vec3(0, 0, -1))
    """).numbers
    assert np.allclose(rows, [[0, 0, -1], [20, 50, 70], [1, 2, 3], [0, 10, 0], [0, 0, 0]],
                       atol=1e-3)


def test_colours_mix_and_keep_their_alpha(scene):
    assert scene.run("""
        print(Color("#ff000000"), Color(1, 0.5, 0, 0.25) * 0.5, Color(255, 0, 51) / 255)
        print(Color(1, 0, 0):Lerp(0, 0, 1, 0.25), Color{r = 1, g = 0, b = 0} + Color(0, 1, 0, 0))
    """).stdout.replace("Color", "").replace("\t", " ").splitlines() == [
        "(1, 0, 0, 0) (0.5, 0.25, 0, 0.25) (1, 0, 0.2, 1)", "(0.75, 0, 0.25, 1) (1, 1, 0, 1)"]


def test_a_random_stream_depends_on_its_seed_alone(scene):
    lua = """
        local a, b = Random(5), Random(5)
        local first = a:Float()
        math.random() Random(5):Float()
        assert(b:Float() == first and a:Float() == b:Float() and Random(6):Float() ~= first)
        print(first) print(Random():Float())
    """
    one, two = (scene.run(lua, args=["--seed", seed]).lines for seed in (1, 2))
    assert one[0] == two[0] and one[1] != two[1]


def test_random_draws_are_even_and_in_range(scene):
    rows = np.array(scene.run("""
        local random = Random(1)
        random:Integer(math.mininteger, math.maxinteger)
        for _ = 1, 6000 do
          local v = random:Direction()
          print(random:Range(-2, 6), random:Integer(-1, 1), random:Pick{7, 8, 9}, v.x, v.y, v.z)
        end
    """).numbers)
    assert np.allclose(np.percentile(rows[:, 0], [0, 25, 50, 100]), [-2, 0, 2, 6], atol=0.2)
    for column, values in [(1, [-1, 0, 1]), (2, [7, 8, 9])]:
        found, counts = np.unique(rows[:, column], return_counts=True)
        assert list(found) == values and counts.min() > 1850
    assert np.allclose(np.linalg.norm(rows[:, 3:], axis=1), 1, atol=1e-5)
    assert np.allclose(np.percentile(rows[:, 3:], 75, axis=0), 0.5, atol=0.05)


@pytest.mark.parametrize("call", ["Range(2, 1)", "Integer(2, 1)", "Pick({})"])
def test_a_draw_from_nothing_is_refused(scene, call):
    scene.run(f"Random(1):{call}", error=r"main\.lua:1: RandomStream:\w+: expected")


def test_pairs_has_one_order_for_every_kind_of_key(scene):
    lua = """
        local keys = {-3, 0.5, 1, 2, 1 << 53, (1 << 53) + 1, "", "a", "a long prefix 1",
          "a long prefix 2", "b", false, true}
        for _ = 1, 20 do table.insert(keys, CreateEntity()) end
        for i = 1, 20 do
          for _, key in ipairs{{}, function() return i end, Vec3(), coroutine.create(print)} do
            table.insert(keys, key)
          end
        end
        local places, seen = {}, 0
        for i = #keys, 1, -1 do places[keys[i]] = i end
        for _, place in pairs(places) do seen = seen + 1 assert(place == seen, place) end
        assert(seen == #keys)
        for _, n in pairs{[math.sin] = 1, [pairs] = 2, [print] = 3, [type] = 4} do print(n) end
    """
    assert scene.run(lua).lines == scene.run(lua).lines


@pytest.mark.parametrize("table, keys", [
    ("{1, 2, nil, 4}", "1 2 4"),
    ("{[3] = 1, [1] = 1, [2] = 1, [100] = 1, [50] = 1}", "1 2 3 50 100"),
    ("{1, 2, z = 1, m = 1, a = 1, q = 1, [0] = 1}", "0 1 2 a m q z"),
    ("{}", ""),
])
def test_pairs_visits_each_key_once_while_they_are_cleared(scene, table, keys):
    assert scene.run(f"""
        local t = {table}
        for key in pairs(t) do print(key) t[key] = nil collectgarbage() end
    """).lines == keys.split()


def test_pairs_passes_over_a_key_cleared_ahead_of_it(scene):
    assert scene.run("""
        for _, t in ipairs{{1, 2, 3}, {a = 1, b = 2, c = 3}} do
          for _, value in pairs(t) do print(value) t[2], t.b = nil, nil end
        end
    """).lines == ["1", "3", "1", "3"]


def test_a_scene_that_drops_all_that_it_makes_stays_flat_in_memory(scene):
    scene.env["ASAN_OPTIONS"] = scene.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
    live = scene.start("""
        local positions = {}
        for i = 1, 2700 do positions[i] = math.random() end
        function Update()
          ClearScene()
          local frame = GetFrame()
          positions[1] = frame
          CreateMesh{positions = positions}:SetTexture(CreateTexture(32, 32, function(x)
            return frame % 256 / 255, frame // 256 % 256 / 255, x / 32
          end))
          Raycast({0.5, 0.5, 5}, {0, 0, -1})
          for i = 1, 1000 do CreateCube(frame .. " " .. i):SetPosition(Vec3(i, 0, 0)) end
          print(frame)
        end
    """, args=["--no-render", "--frames", 10 ** 8])

    def peak_mb_after(frames):
        live.wait_for(f"^{len(live.stdout.lines) + frames}$")
        status = Path(f"/proc/{live.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    short, long = peak_mb_after(800), peak_mb_after(2400)
    assert long - short < 6  # Keeping the textures alone would take 9 MB.

"""Rays meet the very triangles that are drawn."""
import numpy as np
import pytest

SHOW = """
    local function show(hit)
      if not hit then return print(-1) end
      local p, n = hit.point, hit.normal
      print(hit.distance, p.x, p.y, p.z, n.x, n.y, n.z)
    end
"""


def cast(scene, lua):
    return scene.run(SHOW + lua).numbers


@pytest.mark.parametrize("scale", ["2, 4, 2", "-2, 4, 2", "2, -4, 2", "-2, -4, -2", "1e-4, 4, 0.1"])
def test_a_hit_is_in_the_world_under_any_scale(scene, scale):
    assert np.allclose(cast(scene, f"""
        local parent, cube = CreateEntity(), CreateCube()
        cube:SetParent(parent)
        cube:SetScale({scale})
        parent:SetTransform({{1, 2, 3}}, {{0, 0, 90}})
        show(Raycast({{10, 2, 3}}, {{-5, 0, 0}}))
    """), [[7, 3, 2, 3, 1, 0, 0]], atol=1e-4)


def test_a_flattened_shape_is_hit_and_a_vanished_one_is_not(scene):
    assert cast(scene, """
        CreateCube():SetTransform({0, 1, 0}, {0, 0, 0}, 0)
        CreateCube():SetScale(1, 0, 1)
        show(Raycast({0, 5, 0}, {0, -1, 0}))
    """) == [[5, 0, 0, 0, 0, 1, 0]]


def test_the_normal_is_smooth_and_follows_a_stretch(scene):
    for _, x, y, z, *normal in cast(scene, """
        CreateSphere():SetScale(-4, 2, 2)
        for i = -6, 6 do show(Raycast({i / 4, 5, 0.13}, {0, -1, 0})) end
    """):
        exact = np.array([x / 4, y, z])
        assert np.allclose(normal, exact / np.linalg.norm(exact), atol=1e-3)


def test_hidden_meshes_backs_and_what_is_out_of_reach_are_passed_over(scene):
    assert cast(scene, """
        local plane, hidden = CreatePlane(), CreateCube()
        hidden.Mesh.visible, plane.Material.doubleSided = false, false
        show(Raycast({0, -2, 0}, {0, 1, 0}))
        show(Raycast({0, 2, 0}, {0, 1, 0}))
        show(Raycast({0, 2, 0}, {0, -1, 0}, 1.99))
        show(Raycast({0, 2, 0}, {0, -1, 0}, 2))
        plane.Material.doubleSided = true
        show(Raycast({0, -2, 0}, {0, 1, 0}, math.huge))
    """) == [[-1], [-1], [-1], [2, 0, 0, 0, 0, 1, 0], [2, 0, 0, 0, 0, -1, 0]]


def test_the_nearest_wins_and_then_the_oldest(scene):
    assert scene.run("""
        local gone = CreateCube()
        CreateCube("far"):SetPosition(0, -1, 0)
        CreateCube("old") CreateCube("young")
        gone:Destroy()
        CreateCube("in an old slot")
        print(Raycast({0.1, 5, 0.2}, {0, -1, 0}).entity:GetName())
    """).lines == ["old"]


def test_no_ray_slips_through_an_edge_a_seam_or_a_pole(scene):
    assert scene.run("""
        local ball, misses = CreateSphere(), 0
        for _, angles in ipairs{{0, 0, 0}, {31, 47, 5}} do
          ball:SetRotation(angles)
          for pitch = -90, 90, 180 / 32 do
            for yaw = 0, 360, 360 / 64 do
              local way = QuatFromEuler(angles) * (QuatFromEuler(pitch, yaw, 0) * Vec3(0, 0, 1))
              if not Raycast(way * 4, -way, 3.52) then misses = misses + 1 end
            end
          end
        end
        ball:SetRotation(0, 0, 0)
        for _, way in ipairs{Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(1, 0, 0), Vec3(0, 0, -1)} do
          assert(Raycast(way * 4, -way).distance == 3.5)
        end
        print(misses)
    """).lines == ["0"]


def test_a_dense_mesh_gives_what_testing_every_triangle_does(scene):
    random = np.random.default_rng(1)
    triangles = random.uniform(-1, 1, (2000, 1, 3)) + random.uniform(-0.08, 0.08, (2000, 3, 3))
    origins, ways = random.uniform(-1, 1, (2, 200, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    found = scene.run("""
        CreateMesh{positions = ReadJSON("mesh.json")}
        for _, ray in ipairs(ReadJSON("rays.json")) do
          local hit = Raycast(ray[1], ray[2])
          print(hit and hit.distance or math.huge)
        end
    """, files={"mesh.json": str(triangles.ravel().tolist()),
                "rays.json": str(np.stack([origins, ways], axis=1).tolist())}).numbers

    a, b, c = triangles.transpose(1, 0, 2)
    expected = []
    for origin, way in zip(origins, ways):
        sides = np.stack([b - a, c - a, np.broadcast_to(-way, a.shape)], axis=2)
        u, v, t = np.linalg.solve(sides, (origin - a)[..., None])[..., 0].T
        hits = (u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (np.cross(b - a, c - a) @ way < 0)
        expected.append([t[hits].min(initial=np.inf)])
    assert 20 < np.isfinite(expected).sum() < 180
    assert np.allclose(found, expected, atol=1e-4)


def test_with_no_window_the_mouse_rests_and_the_size_is_the_pictures(scene):
    assert scene.run("""
        print(GetWindowSize())
        print(IsKeyDown("w"), WasKeyPressed("space"), IsMouseDown("left"), GetMouseMotion())
    """, args=["--size", "300x200"]).lines == ["300\t200", "false\tfalse\tfalse\t0.0\t0.0"]


def test_a_small_shape_far_from_the_origin_is_hit_right_up_to_its_edge(scene):
    assert scene.run("""
        CreateCube():SetTransform({8192, -4096, 2048}, {0, 0, 0}, 1 / 64)
        for step = 7, 9, 2 do
          print(Raycast({8192 - 3072 + step / 1024, 1 / 128, 2048}, {3, -4, 0}) ~= nil)
        end
    """).lines == ["true", "false"]


def test_the_index_of_a_large_scene_follows_skins_and_morphs(scene):
    """Under 64 meshes there is no index, so cubes that are out of the way turn it on."""
    lua = """
        local R, arms, nodes = math.random, {}, {}
        for _ = 1, CUBES do CreateCube():SetPosition(0, -99, 0) end
        local function gather(e)
          for _, child in ipairs(GetChildren(e)) do nodes[#nodes + 1] = child gather(child) end
        end
        for i = 1, 30 do
          arms[i] = CreateModel("models/arm.gltf")
          SetPosition(arms[i], i % 6, 0, i // 6)
          if i % 3 == 0 then PlayAnimation(arms[i], i % 2 + 1, {speed = 9}) end
          gather(arms[i])
        end
        local edits = {
          function(e) SetPosition(e, R() - 0.5, R(), R() - 0.5) end,
          function(e) SetRotation(e, R(90), R(360), 0) end,
          function(e) SetScale(e, R(3)) end,
          function(e) SetParent(e, nil) end,
          function(e) if R(3) == 1 then Destroy(e) CreateEntity() end end,
        }
        function Update()
          for ray = 1, 300 do
            local e, edit = nodes[R(#nodes)], edits[R(#edits)]
            if ray % 60 == 0 and IsValid(e) then edit(e) end
            local hit = Raycast({R() * 6, R() * 2, R() * 6}, {R() - 0.5, R() - 0.5, R() - 0.5}, 9)
            print(hit and hit.distance or -1)
          end
        end
    """
    plain, indexed = (scene.run(lua.replace("CUBES", n), frames=30).lines for n in ("0", "99"))
    assert plain == indexed and 500 < plain.count("-1") < 8500

"""Making, placing and turning entities. Expected values are worked out on paper."""
import math

import numpy as np
import pytest

SHOW = "local function show(v) print(v.x, v.y, v.z) end "


def expect(scene, lua, rows, **options):
    result = scene.run(SHOW + lua, **options)
    np.testing.assert_allclose(result.numbers, rows, atol=2e-4)


@pytest.mark.parametrize("shape, half", [
    ("Cube", [.5, .5, .5]), ("Sphere", [.5, .5, .5]), ("Plane", [.5, 0, .5]),
    ("Cylinder", [.5, .5, .5]), ("Cone", [.5, .5, .5]), ("Entity", [0, 0, 0])])
def test_a_new_shape_is_at_the_origin_and_of_unit_size(scene, shape, half):
    expect(scene, f"""
        local e = Create{shape}("it")
        assert(GetName(e) == "it" and Find("it") == e and GetParent(e) == nil)
        local min, max = GetBounds(e)
        show(GetPosition(e)) show(GetRotation(e)) show(GetScale(e)) show(-min) show(max)
    """, [[0, 0, 0], [0, 0, 0], [1, 1, 1], half, half])


def test_the_monkey_is_symmetric_and_has_suzannes_proportions(scene):
    low, high = np.array(scene.run(SHOW + "local a, b = GetBounds(CreateMonkey()) show(a) show(b)")
                         .numbers)
    width, height, depth = high - low
    assert low[0] == pytest.approx(-high[0], abs=1e-4)
    assert (height / width, depth / width) == pytest.approx((0.72, 0.62), abs=0.03)


@pytest.mark.parametrize("vector", ["1, -2, 3.5", "Vec3(1, -2, 3.5)", "{1, -2, 3.5}",
                                    "{x = 1, y = -2, z = 3.5}"])
def test_a_vector_may_be_written_in_any_form(scene, vector):
    expect(scene, f"""
        local a, b = CreateCube(), CreateCube()
        SetPosition(a, {vector}) a:SetRotation({vector}) SetScale(a, {vector})
        SetTransform(b, {vector}, {vector}, {vector})
        for _, e in ipairs({{a, b}}) do
          show(GetPosition(e)) show(e:GetRotation()) show(e.Transform.scale)
        end
    """, [[1, -2, 3.5]] * 6)


def test_set_transform_leaves_what_is_not_given(scene):
    expect(scene, """
        local e = CreateCube()
        SetTransform(e, {1, 1, 1}, {10, 20, 30}, 2)
        SetTransform(e, {4, 5, 6})
        show(GetPosition(e)) show(GetRotation(e)) show(GetScale(e))
    """, [[4, 5, 6], [10, 20, 30], [2, 2, 2]])


def test_euler_angles_apply_z_then_x_then_y(scene):
    # (1, 2, 3) becomes (-2, 1, 3) about Z, then (-2, -3, 1) about X, then (1, -3, 2) about Y.
    expect(scene, """
        local parent, child = CreateEntity(), CreateEntity()
        SetParent(child, parent) SetPosition(child, 1, 2, 3) SetRotation(parent, 90, 90, 90)
        show(GetWorldPosition(child))
        SetRotation(parent, 0, 90, 0) show(GetForward(parent))
        SetRotation(parent, 30, 0, 0) show(GetForward(child))
    """, [[1, -3, 2], [-1, 0, 0], [0, 0.5, -math.sqrt(0.75)]])


FAMILY = """
    local parent, child = CreateEntity(), CreateCube()
    SetTransform(parent, {10, 0, 0}, {0, 90, 0}, 2)
    SetPosition(child, 1, 0, 0)
"""


def test_reparenting_keeps_the_local_transform(scene):
    expect(scene, FAMILY + """
        SetParent(child, parent) show(GetPosition(child)) show(GetWorldPosition(child))
        local min, max = GetBounds(parent) show(min) show(max)
        SetParent(child, nil) show(GetWorldPosition(child))
    """, [[1, 0, 0], [10, 0, -2], [9, -1, -3], [11, 1, -1], [1, 0, 0]])


def test_reparenting_can_keep_the_world_transform(scene):
    expect(scene, FAMILY + """
        SetParent(child, parent, true)
        show(GetWorldPosition(child)) show(GetPosition(child))
        show(GetRotation(child)) show(GetScale(child))
        SetParent(child, nil, true) show(GetPosition(child)) show(GetScale(child))
    """, [[1, 0, 0], [0, 0, -4.5], [0, -90, 0], [.5, .5, .5], [1, 0, 0], [1, 1, 1]])


def test_world_position_and_aim_see_through_a_parent(scene):
    expect(scene, FAMILY + """
        SetParent(child, parent) SetWorldPosition(child, 10, 4, 6) show(GetPosition(child))
        LookAt(child, 13, 0, 6) show(GetForward(child))
        LookAt(child, 10, -1, 6) show(GetForward(child))
        LookAt(child, 10, 4, 6) show(GetForward(child))
    """, [[-3, 2, 0], [.6, -.8, 0], [0, -1, 0], [0, -1, 0]])


def test_zero_and_negative_scales_are_legal(scene):
    expect(scene, FAMILY + """
        SetParent(child, parent)
        SetScale(parent, -1, 1, 1) show(GetWorldPosition(child))
        SetScale(parent, 0) show(GetWorldPosition(child))
    """, [[10, 0, 1], [10, 0, 0]])


@pytest.mark.parametrize("scale", [0, 1e30])
def test_forward_is_a_direction_even_if_the_size_vanishes_or_overflows(scene, scale):
    expect(scene, f"""
        local parent, child = CreateEntity(), CreateEntity()
        SetParent(child, parent) SetScale(parent, {scale}) SetScale(child, {scale})
        show(GetForward(child))
    """, [[0, 0, -1]])


@pytest.mark.parametrize("setup, place", [
    ("", [0, 0, -1]),
    ("SetRotationSpeed(hub, -90)", [0, 0, 1]),
    ("SetRotationAxis(hub, 0, 0, 5)", [0, 1, 0]),
    ("SetRotationAxis(hub, 0, 0, 1e-30)", [0, 1, 0]),
    ("SetRotationAxis(hub, 1, 1, 1) SetRotationSpeed(hub, 120)", [0, 1, 0]),
    ("SetRotation(hub, 90, 0, 0)", [0, 1, 0]),  # Its own +Y is now the world's +Z.
    ("hub.Rotator.speed = 0", [1, 0, 0]),
    ("RemoveComponent(hub, 'Rotator')", [1, 0, 0])])
def test_a_rotator_turns_about_its_own_axis(scene, setup, place):
    expect(scene, f"""
        local hub, tip = CreateEntity(), CreateCube()
        SetParent(tip, hub) SetPosition(tip, 1, 0, 0) SetRotationSpeed(hub, 90) {setup}
        function LateUpdate() if GetFrame() == 60 then show(GetWorldPosition(tip)) end end
    """, [place], frames=60)


def test_rotators_run_between_update_and_late_update(scene):
    expect(scene, """
        local e = CreateCube() SetRotationSpeed(e, 40)
        function Update() show(GetRotation(e)) end
        function LateUpdate() show(GetRotation(e)) end
    """, [[0, 0, 0], [0, 20, 0], [0, 20, 0], [0, 40, 0]], frames=2, args=["--dt", 0.5])


@pytest.mark.parametrize("call, cause", [
    ("SetParent(top, e)", "cycle"), ("SetParent(e, e)", "cycle"),
    ("SetPosition(e, 9, 0/0, 9)", "NaN"), ("SetPosition(e, {9, 9, 1/0})", "infinit"),
    ("SetPosition(e, 1e39, 9, 9)", "finite|large"), ("SetRotation(e, 9, 9, -1/0)", "infinit"),
    ("SetScale(e, 0/0)", "NaN"), ("SetTransform(e, {9, 9, 9}, {9, 9, 9}, 0/0)", "NaN"),
    ("SetWorldPosition(e, 0/0, 9, 9)", "NaN"), ("LookAt(e, 1/0, 9, 9)", "infinit"),
    ("SetRotationAxis(e, 0, 0, 0)", "zero"), ("SetRotationAxis(e, 1e-60, 0, 0)", "zero"),
    ("SetRotationSpeed(e, 1e39)", "finite|large"), ("e.Transform.scale = {9, 0/0, 9}", "NaN"),
    ("SetParent(e, flat, true)", "zero scale"), ("SetParent(e, gone)", "destroyed"),
    ("SetPosition(e, 9, 9)", "number|vector"), ("SetPosition(7, 9, 9, 9)", "[Ee]ntity")])
def test_a_refused_call_says_why_and_changes_nothing(scene, call, cause):
    result = scene.run(SHOW + f"""
        local top, e, flat, gone = CreateEntity(), CreateCube(), CreateEntity(), CreateEntity()
        SetScale(flat, 0) Destroy(gone)
        SetParent(e, top) SetTransform(e, {{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}})
        local ok, message = pcall(function() {call} end)
        assert(not ok and GetParent(e) == top and GetParent(top) == nil and e.Rotator == nil)
        show(GetWorldPosition(e)) show(GetRotation(e)) show(GetScale(e))
        error(message, 0)
    """, error=rf"main\.lua:5: .*({cause})")
    assert result.numbers == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize("link", ["SetParent(new, leaf) leaf = new",
                                  "SetParent(root, new) root = new"])
def test_a_chain_100000_deep_is_moved_measured_and_destroyed(scene, link):
    expect(scene, f"""
        local root = CreateEntity() SetPosition(root, 1, 0, 0)
        local leaf = root
        for _ = 2, 100000 do local new = CreateEntity() SetPosition(new, 1, 0, 0) {link} end
        AddComponent(leaf, "Mesh")
        assert(not pcall(SetParent, root, leaf))
        function Update()
          SetPosition(root, 1, GetFrame(), 0)
          show(GetWorldPosition(leaf)) show((GetBounds(root)))
          if GetFrame() == 2 then Destroy(root) assert(GetEntityCount() == 0) end
        end
    """, [[1e5, 1, 0], [99999.5, .5, -.5], [1e5, 2, 0], [99999.5, 1.5, -.5]], frames=2)

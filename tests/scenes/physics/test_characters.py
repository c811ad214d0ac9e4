"""MoveAndSlide, as a platform game uses it."""
import math

import numpy as np
import pytest
from pytest import approx

from scenes.physics.yard import track

each_shape = pytest.mark.parametrize("shape", ["capsule", "box"])


def walk(scene, shape, level, wish, seconds=2, fps=60, start="0, 0, 0"):
    """For each frame: x, the height of its feet, z, whether it is on the ground, and `extra`."""
    return np.array(track(scene, f"""{level}
        hero, fall, extra = CreateCube("hero"), 0, 0
        hero:SetTransform(Vec3({start}) + Vec3(0, 0.9, 0), {{0, 0, 0}}, {{0.6, 1.8, 0.6}})
        AddCollider(hero, "{shape}")
        function Update(dt)
          if Each then Each(GetTime()) end
          fall = fall + 20 * dt
          isOnGround, normal = MoveAndSlide(hero, (Vec3({wish}) - Vec3(0, fall, 0)) * dt)
          if isOnGround then fall = 0 end
        end""", seconds,
                          "hero:GetPosition().x, Bottom(hero), hero:GetPosition().z, "
                          "isOnGround and 1 or 0, extra",
                          fps))


@each_shape
@pytest.mark.parametrize("ground", ["Floor()", "Solid(Grid(40, 30), {0, 0, 0})",
                                    "for x = -1, 12 do "
                                    "Solid(CreateCube(), {x, -0.5, 0}, {1, 1, 9}) end"])
def test_it_crosses_any_floor_at_its_speed(scene, shape, ground):
    path = walk(scene, shape, ground, "4, 0, 1")
    assert np.diff(path[:, 0]) == approx(4 / 60, abs=1e-5)
    assert path[:, 1] == approx(0.001, abs=7e-4) and path[:, 3].all()


@each_shape
def test_it_slides_along_a_wall_and_falls_beside_one(scene, shape):
    wall = "Floor() for z = -2, 9 do Solid(CreateCube(), {1.5, 10, z}, {1, 20, 1}) end"
    path = walk(scene, shape, wall, "3, 0, 2", start="0, 5, 0")
    assert path[-1, :3] == approx([0.7, 0, 4], abs=0.005)
    assert path[35, 1] == approx(5 - 20 * 36 * 37 / 2 / 3600, abs=0.005)


@each_shape
@pytest.mark.parametrize("half_angle", [15, 45, 70])
def test_it_stands_still_in_a_corner(scene, shape, half_angle):
    path = walk(scene, shape, f"""Floor() for side = -1, 1, 2 do
        Solid(CreatePlane(), {{4, 0, 0}}, 20, {{90, side * {half_angle}, 0}}) end""", "4, 0, 0.3",
                3)
    assert 1 < path[-1, 0] < 4 and np.ptp(path[-60:, :4], axis=0).max() < 1e-5


@each_shape
@pytest.mark.parametrize("degrees", [10, 44])
@pytest.mark.parametrize("speed", [3, 0, -6])
def test_it_keeps_to_a_gentle_slope(scene, shape, degrees, speed):
    path = walk(scene, shape, f"Solid(CreatePlane(), {{0, -0.5, 0}}, 99, {{0, 0, {degrees}}})",
                f"GetTime() > 0.5 and {speed} or 0, 0, 0")[30:]
    assert np.diff(path[:, 0]) == approx(speed / 60, abs=1e-5) and path[:, 3].all()
    assert np.diff(path[:, 1]) == approx(speed / 60 * math.tan(math.radians(degrees)), abs=1e-3)


@each_shape
@pytest.mark.parametrize("fps", [30, 144])
def test_a_steep_slope_is_a_wall_and_no_ground(scene, shape, fps):
    level = "Floor() Solid(CreatePlane(), {2, 0, 0}, 30, {0, 0, 50})"
    path = walk(scene, shape, level, "3, 0, 0", fps=fps)
    assert path[:, 1].max() < 0.01 and np.ptp(path[-20:, 0]) < 1e-5
    path = walk(scene, shape, level, "0, 0, 0", 4, fps, "6, 6, 0")
    assert path[-1, 1] < 0.01 and not path[path[:, 1] > 0.05, 3].any()


@each_shape
@pytest.mark.parametrize("speed, fps", [(0.5, 144), (4, 60), (8, 30)])
@pytest.mark.parametrize("rise", [0.15, 0.3, 0.33])
def test_it_takes_steps_of_up_to_30_cm(scene, shape, speed, fps, rise):
    path = walk(scene, shape, f"""Floor() for i = 1, 3 do
        Solid(CreateCube(), {{4, i * {rise} - 0.5, 0}}, {{7 - i * 1.2, 1, 4}}) end""",
                f"{speed}, 0, 0", 8 / speed, fps)
    assert path[:, 3].all()
    assert (path[:, 1].max(), path[-1, 0]) == (approx(3 * rise, abs=0.004),
                                               approx(8, abs=0.1)) if rise <= 0.3 else (
        path[:, 1].max() < 0.01 and path[-1, 0] < 0.81)


@each_shape
def test_it_jumps_meets_a_ceiling_and_falls_off_a_ledge(scene, shape):
    path = walk(scene, shape, """Solid(CreateCube(), {0, -0.5, 0},
                                       {6, 1, 6}) Solid(CreateCube(), {0, 3, 0}, {6, 1, 6})
        function Each() if GetFrame() == 10 then fall = -7 end end""", "2, 0, 0", 2.5)
    assert path[:, 1].max() == approx(0.7, abs=0.003) and not path[9:40, 3].any() and path[70, 3]
    assert path[-1, 1] < -4


@each_shape
@pytest.mark.parametrize("motion, end", [("deck:SetPosition(3 * t, 2 * t - 0.5, 0)", [7, 4, 0]),
                                         ("deck:SetPosition(0, -9 * t - 0.5, 0)", [1, -18, 0]),
                                         ("deck:SetRotation(0, 45 * t, 0)", [0, 0, -1])])
def test_it_rides_its_platform(scene, shape, motion, end):
    path = walk(scene, shape, f"""deck = Solid(CreateCube(), {{0, -0.5, 0}}, {{4, 1, 4}})
        function Each(t) t = t - 1 / 60 {motion} end""", "0, 0, 0", 121 / 60, start="1, 0, 0")
    assert path[-1, :3] == approx(end, abs=0.004) and path[:, 3].all()


@each_shape
@pytest.mark.parametrize("mass, least, most", [(1, 5.4, 6), (500, 1.1, 1.25)])
def test_it_pushes_light_bodies_only(scene, shape, mass, least, most):
    path = walk(scene, shape, f"Floor() Loose(CreateCube(), {{2, 0.5, 0}}).Body.mass = {mass}",
                "2, 0, 0", 3)
    assert least < path[-1, 0] <= most and path[:, 1].max() < 0.01


def test_it_sets_off_triggers_and_collisions(scene):
    path = walk(scene, "capsule", """Floor() Solid(CreateTorus(), {2, 1, 0}).Collider.trigger = true
        Solid(CreateCube("wall"), {5, 1, 0}, 2)
        function OnTrigger(coin, other,
          isInside) assert(other == hero) extra = extra + (isInside and 1 or 10) end
        function OnCollision(a, b)
          if a == Find("wall") or b == Find("wall") then extra = extra + 100 end end
        """, "3, 0, 0")
    assert sorted(set(path[:, 4])) == [0, 1, 11, 111]


def test_it_says_what_it_needs(scene):
    scene.run("MoveAndSlide(CreateCube(), {1, 0, 0})",
              error="main.lua:1: .*no Collider; call AddCollider")
    scene.run("e = CreateCube() AddBody(e) MoveAndSlide(e, {1, 0, 0})", error="part of a Body")
    scene.run("ApplyImpulse(CreateCube(), {1, 0, 0})", error="no Body; call AddBody")


@each_shape
def test_what_comes_down_on_a_character_does_not_push_it_through_the_floor(scene, shape):
    path = walk(scene, shape, """Floor() local press = Solid(CreateCube(), {0, 4, 0}, {3, 1, 3})
        function Each(time) press:SetPosition(0, math.max(4 - 2 * time, 1), 0) end""", "0, 0, 0", 3)
    assert path[:, 1].min() > -0.01


@each_shape
def test_what_squeezes_a_character_does_not_push_it_through_a_wall(scene, shape):
    path = walk(scene, shape, """Floor() Solid(CreateCube(), {1.1, 2, 0}, {0.2, 4, 9})
        local ram = Solid(CreateCube(), {-2, 1, 0}, {1, 2, 9})
        function Each(time) ram:SetPosition(math.min(time - 2, 0.3), 1, 0) end""", "0, 0, 0", 3)
    assert 0.69 < path[:, 0].max() < 0.71


@pytest.mark.parametrize("mass", [20, 50])
def test_a_character_pushes_as_hard_at_any_frame_rate(scene, mass):
    level = f"Floor() AddBody(Solid(CreateCube(), {{2, 0.5, 0}}), {mass})"
    slow, usual, fast = (walk(scene, "capsule", level, "3, 0, 0", 4, fps)[-1, 0]
                         for fps in (30, 60, 144))
    assert usual > 5 and [slow, fast] == approx([usual] * 2, rel=0.08)


def test_a_character_walks_through_a_revolving_door(scene):
    path = walk(scene, "capsule", """Floor()
        local door = Solid(CreateCube(), {2, 1.05, -1}, {0.1, 2, 4})
        AddBody(door, 5) AddJoint(door, "hinge")""", "2, 0, 0", 3)
    assert path[-1, 0] > 4


def test_a_character_tips_a_see_saw(scene):
    path = walk(scene, "capsule", """Floor()
        AddJoint(Loose(CreateCube(), {-1.5, 0.5, 0}, {4, 0.1, 1}), "hinge").axis = {0, 0, 1}""",
                "0, 0, 0", start="0, 0.6, 0")
    assert path[-1, 1] < 0.3 and path[-1, 3] == 1


def test_a_pellet_does_not_shove_a_character(scene):
    path = walk(scene, "capsule", """Floor()
        local pellet = AddBody(Solid(CreateSphere(), {-3, 1, 0}, 0.2), 0.01)
        pellet.velocity = {30, 0, 0}""", "0, 0, 0")
    assert abs(path[:, 0]).max() < 0.001

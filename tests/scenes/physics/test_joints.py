"""Joints, their limits and their motors."""
import math

import numpy as np
import pytest
from pytest import approx

from scenes.physics.yard import play, track


def period_of(path):
    time, x = np.array(path).T
    rising = np.flatnonzero((x[:-1] < 0) & (x[1:] >= 0))
    crossings = time[rising] - x[rising] * (time[1] - time[0]) / (x[rising + 1] - x[rising])
    return np.diff(crossings).mean()


@pytest.mark.parametrize("kind", ["ball", "hinge"])
def test_a_pendulum_has_its_period_and_keeps_swinging(scene, kind):
    path = track(scene, f"""e = Loose(CreateSphere(), {{0, 0, 0}}, 0.1)
        local joint = AddJoint(e, "{kind}") joint.anchor, joint.axis = {{0, 20, 0}}, {{0, 0, 1}}
        e.Body.velocity = {{0.5, 0, 0}}""", 15, "GetTime(), e:GetPosition().x")
    assert period_of(path) == approx(2 * math.pi * math.sqrt(2 / 9.81), rel=0.005)
    assert max(x for _, x in path[-200:]) == approx(0.5 * math.sqrt(2 / 9.81), rel=0.05)


@pytest.mark.parametrize("mass", [1, 50])
def test_a_spring_has_its_frequency_and_its_sag(scene, mass):
    lua = (f"e = Loose(CreateCube(), {{0, 0, 0}}) e.Body.mass = {mass} "
           "joint = AddJoint(e, 'spring') joint.frequency = 1")
    sag = 9.81 / (2 * math.pi) ** 2
    assert period_of(track(scene, lua + " joint.damping = 0", 5,
                           f"GetTime(), e:GetPosition().y + {sag}")) == approx(1, rel=0.02)
    assert play(scene, lua + " joint.damping = 1", 5, "e:GetPosition().y") == approx([-sag],
                                                                                     rel=0.05)


@pytest.mark.parametrize("speed, end", [(90, 60), (-90, -20)])
def test_a_motor_turns_a_hinge_to_its_limit(scene, speed, end):
    angles = np.array(track(scene, f"""e = Loose(CreateCube(), {{0.5, 0, 0}}, {{1, 2, 0.1}})
        local joint = AddJoint(e, "hinge", Solid(CreateCube(), {{0, 0, 0}}, 0.3))
        joint.anchor, joint.min, joint.max, joint.motorSpeed = {{-0.5, 0, 0}}, -20, 60, {speed}""",
                            2,
                            "e:GetRotation().y, e:GetPosition():Length()"))
    assert angles[5, 0] == approx(speed / 10, rel=0.03) and angles[-1, 0] == approx(end, abs=1)
    assert angles[:, 1] == approx(0.5, abs=0.005)


def test_a_wheel_goes_round_and_a_weak_motor_gives_its_torque(scene):
    assert play(scene, """a, b = Loose(CreateCube(), {0, 0, 0}), Loose(CreateCube(), {5, 0, 0})
        AddJoint(a, "hinge").motorSpeed = 720
        local joint = AddJoint(b, "hinge") joint.motorSpeed, joint.motorForce = 7200, 0.5""", 2,
                "a.Body.spin.y, b.Body.spin.y") == approx([720, math.degrees(0.5 * 6 * 2)],
                                                          rel=0.01)


def test_a_slider_keeps_to_its_axis_and_limits(scene):
    assert play(scene, """a, b = Loose(CreateCube(), {0, 0, 0}), Loose(CreateCube(), {5, 0, 0})
        local joint = AddJoint(a, "slider") joint.axis, joint.min, joint.max = {1, 1, 0}, -2, 1
        AddJoint(b, "slider").motorSpeed = 1.5""", 2,
                "b:GetPosition().y, Xyz(a:GetPosition())") == approx(
        [3, -math.sqrt(2), -math.sqrt(2), 0], abs=0.02)


def test_a_fixed_joint_holds_until_the_other_is_destroyed(scene):
    path = track(scene, """post = CreateEntity() e = Loose(CreateCube(),
                                                           {2, 0, 0}) AddJoint(e, "fixed", post)
        After(1, function() post:SetPosition(0, 1, 0) end) After(2,
          function() Destroy(post) end)""", 3, "e:GetPosition().y")
    assert [path[frame][0] for frame in (55, 115)] == approx([0, 1], abs=0.01) and path[-1][0] < -3


def test_a_chain_does_not_stretch(scene):
    lengths = track(scene, """for i = 1, 12 do
          local link = Loose(CreateCube(), {i * 0.5 - 0.25, 0, 0}, {0.5, 0.1, 0.1})
          AddJoint(link, "ball", e).anchor = {-0.5, 0, 0}
          e = link
        end""", 6, "e:GetPosition():Length()")
    assert 5.5 < max(lengths)[0] < 5.75 * 1.03


def test_a_door_that_is_moved_takes_its_hinge_along(scene):
    assert play(scene, """e = Loose(CreateCube(), {0, 0, 0}) AddJoint(e, "hinge").anchor = {1, 0, 0}
        After(1, function() e:SetPosition(4, 2, 0) end)""", 2,
                "Xyz(e:GetPosition())") == approx([4, 2, 0], abs=0.005)


@pytest.mark.parametrize("links, mass", [(20, 20), (9, 50)])
def test_a_light_chain_bears_a_heavy_weight(scene, links, mass):
    lengths = track(scene, f"""for i = 1, {links} do
          local link = Loose(CreateCube(), {{i / 2 - 0.25, 0, 0}}, {{0.5, 0.1, 0.1}})
          AddJoint(link, "ball", last).anchor, last = {{-0.5, 0, 0}}, link
        end
        last.Body.mass = {mass}""", 15, "last:GetPosition():Length()")
    assert max(lengths)[0] == approx(links / 2 - 0.25, rel=0.05)


@pytest.mark.parametrize("limits, speed, end", [
    ("joint.min, joint.max = 0, 270", 180, 270), ("joint.min, joint.max = -300, 0", -180, -300),
    ("joint.max = 90", 180, 90)])
def test_a_hinge_may_have_limits_beyond_half_a_turn(scene, limits, speed, end):
    x, z = play(scene, f"""e = Loose(CreateCube(), {{1, 0, 0}}) local joint = AddJoint(e, "hinge")
        joint.anchor, joint.motorSpeed = {{-1, 0, 0}}, {speed} {limits}""", 3,
                "e:GetPosition().x, e:GetPosition().z")
    assert (x, -z) == approx((math.cos(math.radians(end)), math.sin(math.radians(end))), abs=0.03)

"""Rigid bodies, against the formulas of mechanics."""
import math

import numpy as np
import pytest
from pytest import approx

from console import Session
from scenes.physics.yard import TOOLS, play, track

G = 9.81


def test_a_cube_lands_on_a_plane_and_sleeps(scene):
    for height in (3, 0):
        assert play(scene, f"""AddCollider(CreatePlane()) e = CreateCube()
            e:SetPosition(0, {height}, 0) AddBody(e)""", 3,
                    "e.Body.sleeping and 1 or 0, Xyz(e:GetPosition())") == approx([1, 0, 0.5, 0],
                                                                                  abs=0.003)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_throw_follows_its_parabola_in_every_frame(scene, fps):
    path = np.array(track(scene, "e = Loose(CreateCube(), {0, 0, 0}) e.Body.velocity = {3, 5, 0}",
                          1,
                          "GetTime(), Xyz(e:GetPosition())", fps))
    time = path[:, 0]
    assert path[:, 1] == approx(3 * time, abs=1e-5)
    assert path[:, 2] == approx(5 * time - G * time ** 2 / 2, abs=4e-4)


TUMBLE = """
    Floor()
    for i = 1, 12 do e = Loose(i % 2 == 0 and CreateCube() or CreateCone(), {i % 3 * 0.3, i, 0},
      0.8, {i * 20, 0, 9}) end
    function OnCollision(a, b, hit) if hit.speed > 6 then ApplyImpulse(a, {0, 0, 0.5}) end end
    function Update() e:ApplyForce(0.5, 0, 0) end
"""


def test_the_frame_rate_changes_no_result(scene):
    ends = [play(scene, TUMBLE, 3, "Xyz(e:GetPosition())", fps) for fps in (60, 30, 144, 7)]
    assert ends[1:] == [approx(ends[0], abs=1e-4)] * 3


@pytest.mark.parametrize("shape, size, bounce", [("Sphere", 1, 0.8), ("Sphere", 0.05, 0.5),
                                                 ("Cube", 0.5, 0.6),
                                                 ("Sphere", 0.3, 1)])
def test_a_bounce_reaches_its_height(scene, shape, size, bounce):
    heights = np.array(track(scene, f"""Floor() e = Loose(Create{shape}(),
                                                          {{0, 2 + {size / 2}, 0}}, {size})
        e.Collider.bounce = {bounce}""", 1.9, "Bottom(e)"))[:, 0]
    assert heights[42:].max() == approx(2 * bounce ** 2, rel=0.02)
    assert heights.min() > -0.004


@pytest.mark.parametrize("degrees, friction", [(30, 0.2), (40, 0.5), (20, 0), (20, 0.5)])
def test_a_box_slides_down_a_slope_or_stays(scene, degrees, friction):
    angle = math.radians(degrees)
    speed, = play(scene, f"""
        Solid(CreatePlane(), {{0, 0, 0}}, 100, {{0, 0, {degrees}}}).Collider.friction = {friction}
        e = Loose(CreateCube(), {{{-0.25 * math.sin(angle)}, {0.25 * math.cos(angle)}, 0}},
          {{1, 0.5, 1}}, {{0, 0, {degrees}}})
        e.Collider.friction = {friction}""", 2, "e.Body.velocity:Length()")
    assert speed == approx(max(2 * G * (math.sin(angle) - friction * math.cos(angle)), 0),
                           rel=0.01, abs=1e-4)


@pytest.mark.parametrize("shape, inertia", [("Sphere", 0.4), ("Cylinder", 0.5)])
def test_round_things_roll_as_their_inertia_says(scene, shape, inertia):
    angle = math.radians(15)
    speed, = play(scene, f"""
        Solid(CreateCube(), {{{0.5 * math.sin(angle)}, {-0.5 * math.cos(angle)}, 0}},
              {{100, 1, 9}}, {{0, 0, 15}})
        e = Loose(Create{shape}(), {{{-0.5 * math.sin(angle)}, {0.5 * math.cos(angle)}, 0}}, 1,
          {{90, 0, 0}})""", 2,
                  "e.Body.velocity:Length()")
    assert speed == approx(2 * G * math.sin(angle) / (1 + inertia), rel=0.02)


@pytest.mark.parametrize("bounce", [0, 1])
def test_a_collision_keeps_momentum(scene, bounce):
    a, b = play(scene, f"""Physics.gravity = 0
        a, b = Loose(CreateSphere(), {{-3, 0, 0}}), Loose(CreateSphere(), {{0, 0, 0}})
        a.Body.velocity, b.Body.mass, a.Collider.bounce = {{4, 0, 0}}, 3, {bounce}""", 2,
                "a.Body.velocity.x, b.Body.velocity.x")
    assert (a + 3 * b, b - a) == approx((4, 4 * bounce), abs=1e-3)


@pytest.mark.parametrize("size, stays_awake", [(1, False), (1, True), (0.1, False), (20, False)])
def test_a_stack_of_ten_stands_for_a_minute(scene, size, stays_awake):
    top = play(scene, f"""Floor()
        for i = 1, 10 do e = Loose(CreateCube(), {{i % 2 * 0.02 * {size},
          (i * 1.01 - 0.5) * {size}, 0}}, {size}) end
        function Update() if {str(stays_awake).lower()} then e:ApplyForce(0, -0.001, 0) end end""",
               60, "Xyz(e:GetPosition())")
    assert np.array(top) / size == approx([0, 9.5, 0], abs=0.03)


@pytest.mark.parametrize("wall", ["Solid(CreateCube(), {5, 0, 0}, {0.01, 4, 4})",
                                  "Solid(CreatePlane(), {5, 0, 0}, 4, {0, 0, 90})",
                                  "Loose(CreateCube(), {5, 0, 0}, {0.02, 4, 4}).Body.mass = 1e5"])
@pytest.mark.parametrize("shape, speed", [("Sphere", 100), ("Cube", 1000)])
def test_nothing_passes_through_a_thin_wall(scene, wall, shape, speed):
    x, back = play(scene, f"""Physics.gravity = 0 {wall}
        e = Loose(Create{shape}(), {{0, 0, 0}}, 0.1)
        e.Body.velocity, e.Collider.bounce = {{{speed}, 0, 0}}, 0.5""", 0.2,
                   "e:GetPosition().x, e.Body.velocity.x")
    assert x < 5 and back == approx(-speed / 2, rel=0.02)


@pytest.mark.parametrize("ground", ["Solid(Grid(80, 40), {0, 0, 0})",
                                    "for x = -20, 20 do "
                                    "Solid(CreateCube(), {x, -0.5, 0}, {1, 1, 9}) end"])
@pytest.mark.parametrize("shape", ["Sphere", "Cube"])
def test_inner_edges_and_seams_are_not_felt(scene, ground, shape):
    path = np.array(track(scene, f"""{ground}
        e = Loose(Create{shape}(), {{-15, 0.25, 0.1}}, 0.5)
        e.Body.velocity, e.Collider.friction = {{8, 0, 0.7}}, {0.5 if shape == "Sphere" else 0}
        e.Body.spin = {{{0.7 / 0.25 * 180 / math.pi}, 0, {-8 / 0.25 * 180 / math.pi}}}
        if {str(shape == "Cube").lower()} then e.Body.spin = {{0, 0, 0}} end""", 3.5,
                          "e:GetPosition().y, e.Body.velocity.x"))
    assert np.abs(path[:, 0] - 0.25).max() < 0.003 and path[-1, 1] == approx(8, rel=0.02)


@pytest.mark.parametrize("size", [0.05, 1, 100])
@pytest.mark.parametrize("ground",
                         ["Floor(5000)", "Solid(CreateCube(), {0, -5, 0}, {5000, 10, 5000})"])
def test_everything_comes_to_rest_on_the_surface(scene, size, ground):
    found = play(scene, f"""{ground} all = {{}}
        for i, make in ipairs{{ CreateCube, CreateSphere, CreateCylinder, CreateCone, CreateTorus,
          CreateMonkey, CreateCube }} do
          all[i] = Loose(make(), {{i * 3 * {size}, 1.5 * {size}, 0}}, {size},
            {{0, 30, i == 1 and 25 or 0}})
        end
        all[7].Collider.shape = "capsule"
        function Report(i) if all[i] then return Bottom(all[i]), all[i].Body.velocity:Length(),
          Report(i + 1) end end
        """, 10 * max(size, 1) ** 0.5, "Report(1)")
    assert found[::2] == approx([0] * 7, abs=0.002 + 0.005 * size)
    assert max(found[1::2]) == 0


def test_children_are_one_body_with_its_centre_of_mass(scene):
    tilt, y = play(scene, """Floor() e = CreateEntity() e:SetPosition(0, 3, 0)
        for _, x in ipairs{ 2, 5 } do Solid(CreateCube(), {x, 0, 0}):SetParent(e) end
        AddBody(e) assert(not e.Collider)""", 3, "e:GetRotation().z, e:GetPosition().y")
    assert (tilt, y) == approx((0, 0.5), abs=0.01)


@pytest.mark.parametrize("scale", ["2", "{-2, 2, 2}"])
def test_a_body_below_a_turned_and_scaled_parent(scene, scale):
    assert play(scene, f"""Floor() parent, e = CreateEntity(), CreateCube()
        parent:SetTransform({{1, 6, 0}}, {{10, 40, 20}},
          {scale}) e:SetParent(parent) AddBody(e)""", 6,
                "Bottom(e), select(2, GetBounds(e)).y, Xyz(e:GetScale())") == approx([0, 2, 1, 1,
                                                                                      1], abs=0.01)


def test_a_body_does_not_follow_the_body_above_it(scene):
    assert play(scene, """Floor() a, b = Loose(CreateCube(), {0, 9, 0}),
                Loose(CreateCube(), {3, -8.5, 0})
        b:SetParent(a)""", 3, "Bottom(a), Bottom(b)") == approx([0, 0], abs=0.003)


def test_sizes_offsets_and_hollow_meshes(scene):
    assert play(scene, """
        local pad = CreateEntity() pad:SetScale(2)
        local collider = AddCollider(pad) collider.size, collider.offset = {4, 1, 4}, {0, 1, 0}
        a = Loose(CreateCube(), {3, 5, 0})
        Floor() local ring = Loose(CreateTorus(), {20, 2, 0}, 6) ring.Collider.shape = "mesh"
        b = Loose(CreateSphere(), {20, 6, 0}, 0.5)""", 4, "Bottom(a), Bottom(b)") == approx(
        [3, 0], abs=0.005)


@pytest.mark.parametrize("fps", [30, 144])
def test_impulses_forces_damping_and_upright(scene, fps):
    assert play(scene, """Physics.gravity = 0
        a, b, c, d = Loose(CreateCube(), {0, 0, 0}), Loose(CreateCube(), {0, 9, 0}),
          Loose(CreateCube(), {0, 19, 0}),
          Loose(CreateCube(), {0, 29, 0})
        a.Body.mass = 2 a:ApplyImpulse({4, 0, 0}, {0, 0.5, 0})
        c.Body.velocity, c.Body.damping = {5, 0, 0}, 1
        d.Body.upright = true d:ApplyImpulse({1, 0, 0}, {0, 29.5, 0})
        function Update() b:ApplyForce(3, 0, 0) end""", 1, """a.Body.velocity.x, a.Body.spin.z,
          b.Body.velocity.x,
        b:GetPosition().x, c.Body.velocity.x, d:GetRotation().z""", fps) == approx(
        [2, -math.degrees(6), 3, 1.5, 5 / math.e, 0], rel=1e-3)


def test_a_script_teleports_a_body_and_turns_it_without_slowing_it(scene):
    assert play(scene, """Physics.gravity = 0
        a, b = Loose(CreateCube(), {0, 0, 0}), Loose(CreateCube(), {0, 9, 0})
        a.Body.velocity, b.Body.velocity = {2, 0, 1}, {5, 0, 0}
        After(0.507, function() b:SetPosition(7, 7, 7) b.Body.velocity = {0, 0, 0} end)
        function Update() local at = a:GetPosition() a:SetTransform({at.x, at.y, 0},
          {0, GetFrame(), 0}, 1) end
        """, 1, "a:GetPosition().x, Xyz(b:GetPosition())", 144) == approx([2, 7, 7, 7], abs=1e-4)


@pytest.mark.parametrize("change", ["Destroy(shelf)", "shelf:SetPosition(9, 0, 0)",
                                    "shelf.Collider.trigger = true",
                                    "shelf.Collider.size = 0.01 shelf.Collider.offset = {3, 0, 0}",
                                    "Physics.gravity = {-30, -9, 0}"])
def test_a_sleeping_body_notices(scene, change):
    y, = play(scene, f"""shelf, e = Solid(CreateCube(), {{0, 0, 0}}),
              Loose(CreateCube(), {{0, 1, 0}})
        After(2, function() assert(e.Body.sleeping) {change} end)""", 4, "e:GetPosition().y")
    assert y < -5


@pytest.mark.parametrize("fps", [30, 144])
def test_a_platform_carries_what_lies_on_it(scene, fps):
    offsets = np.array(track(scene, """lift, e = Solid(CreateCube(), {0, 0, 0}, {4, 1, 4}),
                             Loose(CreateCube(), {0, 1, 0})
        function Update() local t = math.max(GetTime() - 1, 0) lift:SetPosition(1 - math.cos(t),
          2 - 2 * math.cos(t), 0) end
        """, 6, "Xyz(e:GetPosition() - lift:GetPosition())", fps))
    assert np.abs(offsets - [0, 1, 0]).max(axis=0) == approx([0, 0, 0], abs=0.012)


def test_a_seek_through_a_collapse_gives_every_hash_again(scene):
    session = Session(scene, TOOLS + TUMBLE + """
        AddJoint(Loose(CreateSphere(), {3, 5, 0}), "ball").anchor = {-3, 0, 0}
        Every(0.3, function() Destroy(Overlap({0, 2, 0},
          1.5)[1] or CreateEntity()) e = Loose(CreateMonkey(), {0, 9, 0}) end)
    """.replace("Destroy(Overlap({0, 2, 0}, 1.5)[1]",
                "Destroy(Overlap({0, 2, 0}, 1.5, { ignore = e })[1]"))
    first = session.do(*[":step", ":hash"] * 150)
    assert len(set(first)) == 150
    for frame in (97, 0, 31):
        assert session.do(f":seek {frame}", *[":step", ":hash"] * (150 - frame)) == first[frame:]


def test_a_save_changes_the_future_and_moves_nothing(scene):
    session = Session(scene, TOOLS + """Floor() Physics.gravity = 9
        e = Loose(CreateSphere(), {0, 5, 0}) e.Collider.bounce = 0.1
        mark = CreateCube() mark:SetPosition(Raycast({3, 9, 0}, {0, -1, 0}, 20,
          { colliders = true }).point)""")
    session.step(30)
    session.touch()
    before = session.ask("e:GetPosition(), e.Body.velocity")
    session.edit("bounce = 0.1", "bounce = 0.9")
    session.edit("gravity = 9", "gravity = 5")
    assert session.ask("e:GetPosition(), e.Body.velocity") == before
    session.step(70)
    assert session.number("e.Body.velocity.y") > 3
    session.edit("Floor() Phys", "Floor():SetPosition(0, -2, 0) Phys")
    assert session.number("mark:GetPosition().y") == approx(-2)


def test_an_edit_at_frame_0_is_as_a_start(scene):
    session = Session(scene, TOOLS + "Floor() e = Loose(CreateCube(), {0, 2, 0}) "
                      "e:ApplyImpulse({1, 2, 0}, {0, 0, 0})")
    session.edit("{1, 2, 0}", "{3, 1, 0}")
    assert session.do(":step 50", ":hash") == session.do(":restart", ":step 50", ":hash")


@pytest.mark.parametrize("gap", [0, 0.0005, 0.01])
@pytest.mark.parametrize("strikers", [1, 2])
def test_a_blow_passes_along_a_row_of_balls(scene, gap, strikers):
    speeds = play(scene, f"""Physics.gravity = {{0, 0, 0}} balls = {{}}
        for i = 1, 5 do
          balls[i] = Loose(CreateSphere(),
            {{i * (0.2 + {gap}) - (i <= {strikers} and 0.5 or 0), 0, 0}}, 0.2)
          balls[i].Collider.bounce, balls[i].Body.damping = 1, 0
          balls[i].Body.velocity = {{i <= {strikers} and 2 or 0, 0, 0}}
        end
        function Speeds()
          for i, ball in ipairs(balls) do balls[i] = ball.Body.velocity.x end
          return table.unpack(balls)
        end""", 1, "Speeds()")
    assert speeds == pytest.approx([0] * (5 - strikers) + [2] * strikers, abs=0.02)


def test_newtons_cradle_sends_only_its_last_ball_out_and_back(scene):
    heights = np.array(track(scene, """balls = {}
        for i = 1, 5 do
          local turn = i == 1 and -30 or 0
          local angle = math.rad(turn)
          balls[i] = Loose(CreateSphere(), {i * 0.2 + math.sin(angle), -math.cos(angle), 0}, 0.2,
            {0, 0, turn})
          balls[i].Collider.bounce, balls[i].Collider.friction = 1, 0
          AddJoint(balls[i], "ball").anchor = {0, 5, 0}
        end
        function Up(i) return balls[i]:GetPosition().y + 1 end
        """, 2.4, "Up(1), Up(2), Up(3), Up(4), Up(5)"))
    start = 1 - math.cos(math.radians(30))
    assert heights[:, 1:4].max() < start / 50
    assert heights[:, 4].max() > 0.85 * start and heights[100:, 0].max() > 0.75 * start

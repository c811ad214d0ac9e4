"""What is thin, or turns fast, passes through nothing."""
import pytest

from scenes.physics.yard import play


@pytest.mark.parametrize("floor",
                         ["Floor(900)", "Solid(CreateCube(), {0, -0.05, 0}, {900, 0.1, 900})"])
@pytest.mark.parametrize("make, size", [
    ("CreateCube", "{2, 0.05, 0.2}"), ("CreateCube", "{0.05, 0.1, 0.015}"), ("CreateCube", "0.05"),
    ("CreateCylinder", "{0.03, 1, 0.03}"), ("CreateMonkey", "0.1"), ("CreatePlane", "1")])
def test_what_tumbles_on_to_a_thin_floor_stays_on_it(scene, floor, make, size):
    lowest, highest = play(scene, f"""{floor}
        all = {{}}
        for i = 1, 30 do
          local turn = {{ math.random(360), math.random(360), math.random(360) }}
          all[i] = Loose({make}(), {{ i * 10, i % 2 == 0 and 1.2 or 5, 0 }}, {size}, turn)
        end
        function Heights()
          for i, e in ipairs(all) do all[i] = e:GetPosition().y end
          return math.min(table.unpack(all)), math.max(table.unpack(all))
        end""", 5, "Heights()")
    assert -0.001 < lowest and highest < 0.11


@pytest.mark.parametrize("drive", [
    "Solid(bar, {0, 0, 0}, {4, 0.5, 0.1}):SetRotationSpeed(720)",
    "AddJoint(Loose(bar, {0, 0, 0}, {4, 0.5, 0.1}), 'hinge').motorSpeed = 720"])
@pytest.mark.parametrize("angle", [40, 43, 46, 49, 100])
def test_a_whirling_bar_hits_a_small_ball_the_first_time_round(scene, drive, angle):
    speed, = play(scene, f"""Physics.gravity = 0 bar = CreateCube() {drive}
        local angle = math.rad({angle})
        ball = Loose(CreateSphere(), Vec3(math.cos(angle), 0, -math.sin(angle)) * 1.7, 0.1)
        ball.Body.mass, ball.Body.sleeping = 0.05, true""", 0.25, "ball.Body.velocity:Length()")
    assert speed > 15


MOVERS = {
    "body": "Physics.gravity = {0, 0, 0} AddBody(e).velocity = {SPEED, 0, 0}",
    "collider": "AddCollider(e) function Update() e:SetPosition(SPEED * GetTime(), 0, 0) end",
    "character": "AddCollider(e) function Update(dt) e:MoveAndSlide(Vec3(SPEED * dt, 0, 0)) end",
}


@pytest.mark.parametrize("mover", MOVERS)
@pytest.mark.parametrize("speed, fps", [(100, 60), (37, 60), (40, 144), (12, 10), (3, 60)])
@pytest.mark.parametrize("gate", ["CreateCube", "CreatePlane"])
def test_what_is_fast_sets_off_the_triggers_on_its_way(scene, mover, speed, fps, gate):
    assert play(scene, f"""
        for i, y in ipairs({{0, 0, 0, 0.7}}) do
          Solid({gate}(), {{ {speed} * (0.3 + i * 0.113), y, 0 }}, {{1, 0.02, 1}},
            {{0, 0, 90}}).Collider.trigger = true
        end
        local e = CreateSphere()
        e:SetScale(0.1)
        {MOVERS[mover].replace("SPEED", str(speed))}
        entered, left = 0, 0
        function OnTrigger(_, _, isInside)
          if isInside then entered = entered + 1 else left = left + 1 end
        end""", 1.2, "entered, left", fps=fps) == [3, 3]


@pytest.mark.parametrize("walk, counts", [
    ("0", [1, 0]), ("GetFrame() == 1 and 10 or 0", [1, 1]),
    ("GetFrame() == 9 and 10 or 0", [1, 1])])
def test_a_character_that_starts_inside_a_trigger_sets_it_off(scene, walk, counts):
    assert play(scene, f"""Solid(CreateCube(), {{0, 0, 0}}, 2).Collider.trigger = true
        local e = Solid(CreateSphere(), {{0, 0, 0}}, 0.5)
        function Update() e:MoveAndSlide(Vec3({walk}, 0, 0)) end
        entered, left = 0, 0
        function OnTrigger(_, _, isInside)
          if isInside then entered = entered + 1 else left = left + 1 end
        end""", 0.5, "entered, left") == counts


def test_what_is_put_beyond_a_trigger_does_not_set_it_off(scene):
    assert play(scene, """Solid(CreateCube(), {50, 0, 0}).Collider.trigger = true
        local e, count = Solid(CreateSphere(), {0, 0, 0}), 0
        function Update(dt) e:MoveAndSlide(Vec3(dt, 0, 0)) end
        After(0.2, function() e:SetPosition(100, 0, 0) end)
        function OnTrigger() count = count + 1 end
        function Count() return count end""", 0.5, "Count()") == [0]


@pytest.mark.parametrize("speed", [1, 2, 3, 6, 10])
@pytest.mark.parametrize("gap", [0.2, 0.213, 0.229])
def test_a_half_ball_hit_sends_the_other_ball_off_at_thirty_degrees(scene, speed, gap):
    x, _, z = play(scene, f"""Physics.gravity = {{0, 0, 0}}
        local cue = Loose(CreateSphere(), {{-{gap}, 0, 0.0285}}, 0.057)
        ball = Loose(CreateSphere(), {{0, 0, 0}}, 0.057)
        for _, e in ipairs({{ cue, ball }}) do
          e.Collider.bounce, e.Collider.friction, e.Body.damping = 1, 0, 0
        end
        cue.Body.velocity = {{{speed}, 0, 0}}""", 0.4, "Xyz(ball.Body.velocity)")
    assert (x / speed, z / speed) == pytest.approx((0.75, -0.433), abs=0.04)


@pytest.mark.parametrize("moves, where", [
    ("e:MoveAndSlide({2, 0, 0}) e:SetPosition(20, 0, 0)", "{19, 0, 0}"),
    ("e:MoveAndSlide({4, 0, 0}) e:MoveAndSlide({0, 0, 4})", "{2, 0, 2}")])
def test_a_character_sets_off_no_trigger_that_it_did_not_pass(scene, moves, where):
    assert play(scene, f"""Solid(CreateCube(), {where}, 0.2).Collider.trigger = true
        local e = Solid(CreateSphere(), {{0, 0, 0}}, 0.5)
        After(0.1, function() {moves} end)
        count = 0
        function OnTrigger() count = count + 1 end""", 0.3, "count") == [0]

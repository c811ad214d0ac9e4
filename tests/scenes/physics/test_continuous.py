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

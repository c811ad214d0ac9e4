"""The modules and behaviours in scripts/."""
import numpy as np
import pytest

WHERE = "local function where(e) local p = e:GetWorldPosition() print(p.x, p.y, p.z) end\n"


def test_classes_construct_inherit_and_override(scene):
    assert scene.run("""
        local class = require("class")
        local A = class()
        function A:Init(name) self.name = name end
        function A:Say() return self.name end
        function A:__tostring() return self:Say() end
        local B = class(A)
        function B:Say() return B.super.Say(self) .. "!" end
        local C = class(B)
        function C:Say() return C.super.Say(self) .. "?" end
        print(A("a"), C("c"), C():IsA(A), A():IsA(B), (pcall(class, Misspelt)))
    """).lines == ["a\tc!?\ttrue\tfalse\tfalse"]


def test_a_class_is_an_entity_script_with_its_parents_callbacks_and_properties(scene):
    assert scene.run("""
        local cube = CreateCube()
        print(cube:AttachScript("ghost.lua", {speed = 3}):IsA(require("monster")))
        print(cube:Send("Cry"))
    """, files={"monster.lua": """
        local Monster = require("class")()
        Monster.Properties = {speed = 1, health = 10}
        function Monster:Cry() return "grr" end
        function Monster:Update() print(self:Cry(), self.speed, self.health) end
        return Monster
    """, "ghost.lua": """
        local Ghost = require("class")(require("monster"))
        Ghost.Properties = {health = 2}
        function Ghost:Cry() return "boo" end
        return Ghost
    """}).lines == ["true", "boo", "boo\t3\t2"]


def test_every_easing_goes_from_0_to_1_without_a_jump(scene):
    curves = np.array(scene.run("""
        for _, ease in pairs(require("tween").easings) do
          local values = {}
          for i = 0, 200 do values[i + 1] = ease(i / 200) end
          print(table.unpack(values))
        end
    """).numbers)
    assert len(np.unique(curves.round(3), axis=0)) == 22
    assert np.allclose(curves[:, [0, -1]], [0, 1], atol=1e-9)
    assert np.abs(np.diff(curves)).max() < 0.1


def test_a_tween_arrives_exactly_and_on_time(scene):
    assert scene.run("""
        local tween, cube, t = require("tween"), CreateCube(), {n = 0}
        tween.to(t, {n = 8}, 1, "inQuad", function() print(GetFrame(), t.n) end)
        tween.to(cube.Transform, {position = {1, 2, 3}, scale = 2}, 1, "outElastic")
        tween.to(cube.Material, {color = "#ff0000"}, 1, "inOutBack")
        tween.run(0, print)
        function Update()
          if GetFrame() == 30 then print(t.n) end
          if GetFrame() == 60 then
            print(cube:GetPosition(), cube:GetScale(), cube.Material.color)
          end
        end
    """, frames=70).lines == [
        "1", "2.0", "60\t8", "Vec3(1, 2, 3)\tVec3(2, 2, 2)\tColor(1, 0, 0, 1)"]


def test_a_tween_stops_quietly_when_cancelled_or_its_entity_goes(scene):
    assert scene.run("""
        local tween, cube = require("tween"), CreateCube()
        tween.run(0.1, function() end, nil, error):Cancel()
        local moving = tween.to(cube.Transform, {scale = 2}, 0.1, nil, error)
        cube:Destroy()
        After(0.05, function() print(moving.active) end)
    """, frames=10).lines == ["false"]


@pytest.mark.parametrize("lua, error", [
    ("tween.run(1, print, 'easeOut')", r'argument 3 \(easing\).*got "easeOut"'),
    ("tween.to({}, {n = 1}, 1)", "field 'n'.*got nil"),
    ("tween.to(CreateCube().Material, {roughnes = 1}, 1)", "did you mean 'roughness'"),
    ("tween.to(CreateCube().Material, {roughness = 5}, 1)", "from 0 to 1, got 5"),
    ("noise.perlin(1)", r"argument 2 \(y\).*got nil"),
])
def test_a_misused_module_blames_the_callers_line(scene, lua, error):
    scene.run(f"local tween, noise = require('tween'), require('noise')\n{lua}",
              error=r"^main\.lua:2: .*" + error)


def test_noise_is_smooth_bounded_and_without_pattern(scene):
    rows = np.array(scene.run("""
        local noise = require("noise")
        assert(noise.perlin(3, -4, 5) == 0 and noise.perlin(0.3, 0.6) == noise.perlin(0.3, 0.6, 0))
        for i = -4000, 4000 do
          local x, y, z = i * 0.05, i * 0.031, i * -0.017
          print(noise.perlin(x, y, z), noise.perlin(x + 1, y + 2, z), noise.fractal(x, y))
        end
    """).numbers)
    assert np.abs(rows).max() <= 1 and rows.std(axis=0).min() > 0.1
    assert np.abs(rows.mean(axis=0)).max() < 0.05
    assert np.abs(np.diff(rows[:, 0])).max() < 0.15
    assert abs(np.corrcoef(rows[:, 0], rows[:, 1])[0, 1]) < 0.15


def test_orbit_circles_and_bob_floats_about_it(scene):
    assert np.allclose(scene.run(WHERE + """
        local sun, moon, buoy = CreateEntity(), CreateEntity(), CreateEntity()
        sun:SetPosition(10, 1, 0)
        moon:AttachScript("orbit.lua", {target = sun, radius = 2, speed = 90, face = true})
        moon:AttachScript("bob.lua", {height = 0.5, period = 4})
        buoy:AttachScript("bob.lua", {height = 2, period = 4 / 3})
        buoy:SetPosition(1, 0.123456789, 3)
        function LateUpdate()
          if GetFrame() == 60 then where(moon) where(buoy) print(0, 0, moon:GetForward().z) end
          if GetFrame() == 60 then sun:Destroy() end
        end
    """, frames=62).numbers, [[10, 1.5, -2], [1, -1.876543, 3], [0, 0, 1]], atol=1e-4)


@pytest.mark.parametrize("dt, frames", [(0.1, 10), (0.01, 100)])
def test_follow_closes_in_alike_at_any_frame_rate(scene, dt, frames):
    assert np.allclose(scene.run(WHERE + f"""
        local hare, hound = CreateEntity(), CreateEntity()
        hound:AttachScript("follow.lua", {{target = hare, offset = {{0, 1, 0}}, lag = 1}})
        hare:SetPosition(10, 0, 0)
        function Update() if GetFrame() == {frames + 1} then where(hound) hare:Destroy() end end
    """, frames=frames + 2, args=["--dt", dt]).numbers, [[10 - 10 / np.e, 1, 0]], atol=1e-4)

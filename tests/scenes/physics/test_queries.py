"""Touches, rays and overlaps; clients; and the limits."""
import pytest
from pytest import approx

from network import join, serve
from scenes.physics.yard import TOOLS, play


def test_each_script_hears_of_a_touch_once_from_its_own_side(scene):
    lines = scene.run(TOOLS + """
        local floor, e = Floor(), CreateEntity("pair") e:SetPosition(0, 2.5, 0)
        for x = -1, 1, 2 do Solid(CreateCube("part"), {x, 0, 0}):SetParent(e) end
        AddBody(e) e:AttachScript("tell.lua") floor:AttachScript("tell.lua")
        Solid(CreateCube(), {9, 0, 0}) Solid(CreateCube(), {9, 0, 0}).Collider.trigger = true
        function OnCollision(a, b, hit) print("scene", a:GetName(), b:GetName(),
          ("%.1f"):format(hit.speed)) end
        function OnTrigger() print("never") end
    """, frames=200, files={"tell.lua": """
        function OnCollision(self, other, hit)
          print(self.entity:GetName(), other:GetName(), hit.entity:GetName(),
            math.floor(hit.normal.y + 0.5))
        end"""}).lines
    assert lines == ["scene\tpair\tfloor\t6.3", "pair\tfloor\tfloor\t1", "floor\tpair\tpart\t-1"]


def test_every_bounce_is_a_touch_and_rolling_is_one(scene):
    counts = play(scene, """Solid(Grid(30, 60), {0, 0, 0}) counts = {}
        a, b = Loose(CreateSphere(), {0, 1.726, 0}), Loose(CreateSphere(), {-9, 0.5, 3})
        a.Collider.bounce, b.Body.velocity = 1, {5, 0, 0}
        function OnCollision(e) counts[e] = (counts[e] or 0) + 1 end""", 4, "counts[a], counts[b]")
    assert counts == [4, 1]


def test_a_trigger_is_entered_and_left_once_however_it_changes(scene):
    assert scene.run(TOOLS + """
        Floor() local zone, e = Solid(CreateMonkey("zone"), {0, 1, 0}, 3), Loose(CreateCube("box"),
          {0, 6, 0})
        zone.Collider.trigger = true
        function Update() if GetTime() > 2 then e:SetScale(1 + GetTime() / 100) end end
        After(4, function() e:SetPosition(20, 1, 0) end)
        function OnTrigger(a, b, isInside) print(a:GetName(), b:GetName(), isInside,
          GetTime() // 1) end
    """, frames=300).lines == ["zone\tbox\ttrue\t0.0", "zone\tbox\tfalse\t4.0"]


def test_callbacks_may_destroy_anything(scene):
    assert play(scene, """Floor() for i = 1,
                300 do Loose(CreateCube(), {i % 5, i / 20, i % 3}):AttachScript("die.lua") end
        function OnCollision(a, b)
          if GetFrame() == 100 then ClearScene() elseif math.random() < 0.3 then Destroy(a) end end
        After(2, ClearScene)""", 3, "GetEntityCount()", files={
        "die.lua": "function OnCollision(self, other) "
                   "if other.Body then Destroy(other) AddBody(CreateCone()) end end"}) == [0]


@pytest.mark.parametrize("options, expected", [
    ("nil", "seen 8.5"), ("{ ignore = group }", "floor 10.0"), ("{ colliders = true }",
                                                                "unseen 6.5"),
    ("{ colliders = true, ignore = { group, Find('unseen') } }",
     "floor 10.0"), ("{ layer = 'zone' }", "trigger 4.5"),
    ("{ layer = 'ground', radius = 0.25 }", "floor 9.75"), ("{ layer = 'none' }", "nil")])
def test_what_a_ray_meets(scene, options, expected):
    assert scene.run(TOOLS + f"""
        Floor().Collider.layer = "ground"
        group = CreateEntity() local seen = CreateCube("seen") seen:SetParent(group)
          seen:SetPosition(0, 1, 0)
        Solid(CreateEntity("unseen"), {{0, 3, 0}})
        local zone = Solid(CreateEntity("trigger"), {{0, 5, 0}}).Collider zone.trigger,
          zone.layer = true, "zone"
        local hit = Raycast({{0.49, 10, 0}}, {{0, -2, 0}}, math.huge, {options})
        assert(not hit or hit.normal.y > 0.99999)
        print(hit and hit.entity:GetName() .. " " .. math.floor(hit.distance * 1e4 + 0.5) / 1e4)
    """).lines == [expected]


def test_rays_at_colliders_agree_with_rays_at_meshes(scene):
    assert play(scene, """
        for i, make in ipairs{ CreateCube, CreateMonkey, CreateTorus, CreateCone } do
          Solid(make(), {i * 2, 0, 0}, {1, 1.5, 0.7}, {i * 25, i * 40, 0})
        end
        worst, hits = 0, 0
        for _ = 1, 3000 do
          local from, way = Vec3(math.random() * 10, math.random() * 2 - 1, 5),
            Vec3(math.random() - 0.5, 0, -3)
          local a, b = Raycast(from, way), Raycast(from, way, nil, { colliders = true })
          if a and b and math.abs(a.distance - b.distance) < 1e-3 then hits = hits + 1 elseif a or
            b then worst = worst + 1 end
        end""", 1 / 60, "hits // 300, worst") == [1, 0]


def test_overlap_finds_what_touches_a_ball_oldest_first(scene):
    assert scene.run(TOOLS + """
        Solid(CreateCube("a"), {1.4, 0, 0}).Collider.trigger = true
        Solid(CreateCube("corner"), {1.4, 1.4, 0})
        Loose(CreateSphere("b"), {0, 0, -1.45}).Collider.layer = "enemy"
        Floor()
        for _, options in ipairs{ {}, { layer = "enemy" }, { ignore = Find("b") } } do
          local names = {}
          for i, e in ipairs(Overlap({0, 0, 0}, 1, options)) do names[i] = e:GetName() end
          print(table.concat(names, " "))
        end""").lines == ["a b floor", "b", "a floor"]


def test_a_client_sees_bodies_as_ghosts_and_can_ask_about_them(scene):
    server = serve(scene, TOOLS + "Floor() Loose(CreateCube('box'), {0, 2, 0})")
    client = join(scene, server)
    client.until("math.abs(Find('box'):GetPosition().y - 0.5) < 0.01 and Find('box').Body.sleeping")
    distance = client.value("Raycast({0, 5, 0}, {0, -1, 0}, 9, { colliders = true }).distance")
    assert float(distance) == approx(4, abs=0.01)


@pytest.mark.parametrize("make", ["CreateCube", "CreateSphere", "CreateMonkey"])
def test_ten_thousand_bodies_at_one_point(scene, make):
    assert play(scene, f"Floor() for _ = 1, 10000 do e = Loose({make}(), {{0, 1, 0}}) end", 4 / 60,
                "e:GetPosition():Length() < 50 and 1 or 0", error="", status=0) == [1]


def test_absurd_values_leave_the_rest_of_the_scene_alone(scene):
    assert play(scene, """Floor() witness = Loose(CreateCube(), {90, 3, 90})
        local function any() return ({ 0, 1e-30, 1e-6, 0.3, 1, -2, 1e4, 1e9,
          3e38 })[math.random(9)] end
        local function vector() return Vec3(any(), any(), any()) end
        local all = {}
        function Update()
          for _ = 1, GetFrame() < 100 and 6 or 0 do
            local e = ({ CreateCube, CreateSphere, CreatePlane, CreateCone, CreateCylinder,
              CreateEntity })[math.random(6)]()
            local other = all[math.random(#all + 1)]
            all[#all + 1] = e
            e:SetTransform(vector(), vector(), vector())
            local collider = AddCollider(e, ({ "auto", "box", "sphere", "capsule", "cylinder",
              "hull", "mesh" })[math.random(7)])
            if math.random(4) == 1 then collider.size, collider.offset = vector(), vector() end
            if other and math.random(4) == 1 then e:SetParent(other) end
            if math.random(3) > 1 then
              AddBody(e, 10 ^ math.random(-5, 11)).spin = vector()
              e:ApplyImpulse(vector(), vector()) e:ApplyForce(vector(), vector())
              if math.random(2) == 1 then
                local joint = AddJoint(e, ({ "fixed", "hinge", "ball", "slider",
                  "spring" })[math.random(5)], other)
                joint.anchor, joint.min, joint.max = vector(), any(), any()
              end
            else
              pcall(MoveAndSlide, e, vector())
            end
            pcall(Raycast, vector(), vector(), nil, { radius = math.random(0, 2) })
            pcall(Overlap, vector(), 5)
          end
          if GetFrame() == 110 then
            for _, e in ipairs(all) do if IsValid(e) then Destroy(e) end end
            witness:SetTransform({90, 1, 90}, {0, 0, 0}, 1) witness.Body.velocity,
              witness.Body.spin = {0, 0, 0}, {0, 0, 0}
          end
        end""", 4, "Bottom(witness)", error="", status=0) == approx([0], abs=0.003)


def test_a_frame_does_only_so_much_work(scene):
    scene.run(TOOLS + """Floor() Physics.rate = 10000 SetTimeScale(100)
        for i = 1, 3000 do Loose(CreateSphere(), {i % 50, 0.5, i // 50}).Body.velocity = {1, 0,
          0} end""",
              error="warning: physics: .* slow motion", status=0)


def test_too_many_triangles_at_once_are_refused(scene):
    scene.run(TOOLS + """local ground = Solid(Grid(120, 1), {0, 0, 0})
        Loose(CreateCube(), {0, 1, 0}, 2)""", frames=2,
              error="warning: physics: a step meets more", status=0)


@pytest.mark.parametrize("mass", [1e-6, 2e7, 1e12])
def test_a_body_of_any_mass_rests_on_the_floor(scene, mass):
    assert play(scene, f"Floor() e = Loose(CreateCube(), {{0, 1, 0}}) e.Body.mass = {mass}", 2,
                "e:GetPosition().y") == approx([0.5], abs=0.01)

"""Properties, messages, modules, timers, tasks and restarts."""
import re

import pytest

KINDS = """
    Properties = {
      speed = 1, on = true, label = "a", tint = "#ff0000", offset = {1, 2, 3},
      grey = {r = 0.5, g = 0.5, b = 0.5}, bag = {},
      range = {default = 2, min = 0, max = 10}, count = {type = "integer", min = 1},
      mode = {choices = {"walk", "run"}}, friend = {type = "entity"}, skin = {type = "texture"},
    }
"""
SHOW = "print(s.speed, s.on, s.label, s.tint, s.offset, s.range, s.count, s.mode, s.friend)"


def test_properties_start_at_their_defaults_in_their_proper_types(scene):
    assert scene.run(f"""
        local s = CreateCube():AttachScript("kinds.lua")
        {SHOW}
        assert(s.grey == Color(0.5, 0.5, 0.5) and s.skin == nil)
        assert(s.bag ~= CreateCube():AttachScript("kinds.lua").bag)
    """, files={"kinds.lua": KINDS}).lines == [
        "1\ttrue\ta\tColor(1, 0, 0, 1)\tVec3(1, 2, 3)\t2\t1\twalk\tnil"]


def test_given_properties_are_converted(scene):
    assert scene.run(f"""
        local skin = CreateTexture(1, 1, function() return 1, 1, 1 end)
        local s = CreateCube():AttachScript("kinds.lua", {{speed = 2.5, on = false, label = "b",
          tint = {{0, 1, 0}}, offset = {{x = 0, y = 0, z = 1}}, range = 10, count = 3.0,
          mode = "run", friend = CreateCube("pal"), skin = skin}})
        assert(s.skin == skin)
        s.friend = s.friend:GetName()
        {SHOW}
    """, files={"kinds.lua": KINDS}).lines == [
        "2.5\tfalse\tb\tColor(0, 1, 0, 1)\tVec3(0, 0, 1)\t10\t3\trun\tpal"]


@pytest.mark.parametrize("name, value, message", [
    ("speed", "'2'", "expected a number, got a string"),
    ("on", "1", "expected a boolean, got a number"),
    ("label", "{}", "expected a string, got a table"),
    ("tint", "{255, 0, 0}", "divide by 255"),
    ("offset", "{1, 2}", "expected a vector"),
    ("range", "11", "from 0 to 10, got 11"),
    ("count", "1.5", "expected an integer"),
    ("mode", "'wlak'", "did you mean 'walk'?"),
    ("friend", "'pal'", "expected an entity"),
    ("skin", "CreateCube()", "expected a texture"),
])
def test_a_wrong_property_is_refused_at_the_line_that_gave_it(scene, name, value, message):
    scene.run(f"CreateCube():AttachScript('kinds.lua', {{{name} = {value}}})",
              files={"kinds.lua": KINDS},
              error=rf"^main\.lua:1: .*'{name}' of kinds\.lua: .*{re.escape(message)}")


def test_send_reaches_every_script_that_has_the_function(scene):
    assert scene.run("""
        local cube = CreateCube()
        for _, name in ipairs{"a", "bob", "b"} do cube:AttachScript(name) end
        print(cube:Send("Hit", 1, nil, 3), cube:Send("Unheard"))
        print(cube:GetScript().hits, cube:GetScript("bob").height, cube:GetScript("c"), score)
    """, files={
        "a.lua": "function Hit(self, ...) self.hits = select('#', ...) return 'a' end",
        "b.lua": "function Hit(self, x, y, z) GetSceneScript().score = x + z end",
    }).lines == ["a\tnil", "3\t1\tnil\t4"]


def test_a_module_is_one_value_under_every_name(scene):
    assert scene.run("""
        local flock = require("ai.flock")
        print(flock == require("ai/flock"), flock == require("ai/flock.lua"), flock.rule, secret)
    """, files={"ai/flock.lua": "print('loaded') secret = 1 return {rule = require('rule')}",
                "ai/rule.lua": "return 7"}).lines == ["loaded", "true\ttrue\t7\tnil"]


@pytest.mark.parametrize("b, error", [
    ("require('a')", r"^b\.lua:1: .*'a\.lua'.*cycle"),
    ("x = = 1", r"^b\.lua:1: unexpected symbol"),
    ("error('no')", r"(?s)^b\.lua:1: no.*a\.lua:1.*main\.lua:1"),
])
def test_a_module_that_fails_names_its_own_line(scene, b, error):
    scene.run("require('a')", files={"a.lua": "require('b')", "b.lua": b}, error=error)


def test_timers_do_not_drift(scene):
    assert scene.run("""
        local slow, fast = 0, 0
        Every(0.07, function() slow = slow + 1 end)
        Every(0.001, function() fast = fast + 1 end)
        After(0.5, function() print(GetFrame()) end)
        function Update() if GetFrame() == 4200 then print(slow, fast) end end
    """, frames=4200).numbers == [[30], [1000, 70000]]


def test_a_task_starts_at_once_and_can_be_cancelled(scene):
    assert scene.run("""
        local task = StartTask(function() while true do print(GetFrame()) Wait(0.05) end end)
        print(-1)
        After(0.11, function() task:Cancel() task:Cancel() assert(not task.active) end)
    """, frames=20).numbers == [[0], [-1], [3], [6]]


@pytest.mark.parametrize("end", ["cube:Destroy()", "cube:DetachScript('a')", "ClearScene()"])
def test_timers_and_tasks_end_with_their_owner(scene, end):
    assert scene.run(f"""
        local cube = CreateCube()
        cube:AttachScript("a.lua")
        function Update() if GetFrame() == 1 then {end} end end
        After(0.05, function() print("scene") end)
    """, frames=6, files={"a.lua": """
        function Init()
          Every(0, function() print("timer") end)
          StartTask(function() while true do Wait() print("task") end end)
        end
    """}).lines == ["timer", "task", "scene"]


def test_waiting_across_send_is_an_error_that_spares_the_sender(scene):
    assert scene.run("""
        local cube = CreateCube()
        cube:AttachScript("a.lua")
        StartTask(function() cube:Send("Go") Wait() print("went on") end)
    """, files={"a.lua": "function Go() Wait(1) end"},
        error=r"^a\.lua:1: Wait: a task cannot wait inside").lines == ["went on"]


def test_restart_finishes_the_frame_and_then_sets_up_afresh(scene):
    lines = scene.run("""
        print(GetFrame(), GetEntityCount(), left, math.random(1 << 30))
        function Update()
          left = CreateCube()
          if GetFrame() == 2 then Restart() print("after") end
        end
    """, frames=3).lines
    assert lines == [lines[0], "after", lines[0]] and lines[0].startswith("0\t0\tnil")


@pytest.mark.parametrize("indices", ["{1, 2, 3, 1, 3, 4}", "{0, 1, 2, 0, 2, 3}",
                                     "{{1, 2, 3}, {1, 3, 4}}"])
def test_a_painted_texture_lies_on_a_made_mesh_from_its_top_left(scene, indices):
    picture = scene.render(f"""
        Render.toneMap = "none"
        CreateCamera():SetPosition(0, 0, 1)
        local quad = CreateMesh{{positions = {{-1, -1, 0,  1, -1, 0,  1, 1, 0,  -1, 1, 0}},
          uvs = {{0, 1,  1, 1,  1, 0,  0, 0}}, indices = {indices}}}
        quad.Material.unlit = true
        quad:SetTexture(CreateTexture(32, 32, function(x, y) return x // 16, y // 16, 0 end))
    """)
    assert [picture.at(x, y)[:2] for y in (8, 56) for x in (8, 56)] == [
        (0, 0), (255, 0), (0, 255), (255, 255)]


def test_text_and_lines_are_drawn_for_one_frame(scene):
    lua = """
        Environment.skybox, Environment.background = false, "#000000"
        CreateCamera():SetPosition(0, 0, 3)
        function Update()
          if GetFrame() > 1 then return end
          DrawText("Żż", 4, 2, {size = 24, color = "#ff0000"})
          DrawText(42, 34, 38, {color = {0, 0, 1}})
          DrawLine({-9, 0, 0}, {9, 0, 0}, 0, 1, 0)
        end
    """
    red, green, blue = scene.render(lua).pixels.transpose(2, 0, 1)[:3] > 128
    assert red[2:31, 4:36].sum() == red.sum() > 40
    assert blue[38:, 34:].sum() == blue.sum() > 30
    assert green[31:33].any(axis=0).all() and green[30:34].sum() == green.sum()
    assert not scene.render(lua, frames=2).pixels[..., :3].any()


def test_a_long_title_is_cut_between_characters(scene):
    result = scene.run("""Window.title = ("é"):rep(200)
        print(Window.title == ("é"):rep(127))""")
    assert result.lines == ["true"]

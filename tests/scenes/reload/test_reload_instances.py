"""Reloading entity scripts, whether set-up attached them or they were spawned later."""
import pytest

from console import Session

MOVER = """
    Properties = {speed = 1, label = "plain"}
    local born = 0
    function Init(self)
      born = born + 1
      self.t = 0
      self.home = GetPosition(self.entity)
      self.phase = math.random()
      self.stats = {hits = 0, armour = 1}
      SetColor(self.entity, 1, 0, 0)
      self.flag = CreateCone("flag")
      SetParent(self.flag, self.entity)
      self.ticks = 0
      Every(0.1, function() self.ticks = self.ticks + 1 end)
    end
    function Update(self, dt)
      self.t = self.t + 1
      SetPosition(self.entity, GetPosition(self.entity) + Vec3(self.speed, 0, 0))
    end
    function Born() return born end
"""

SPAWN = """
    function Make()
      for i = 1, COUNT do
        e = CreateCube()
        SetPosition(e, 0, i, 0)
        SetRoughness(e, 0.25)
        me = AttachScript(e, "mover.lua", {speed = 2})
      end
    end
"""
WHEN = {"in set-up": "function Init() Make() end",
        "later": "function Update() if GetFrame() == 5 then Make() end end"}


@pytest.fixture(params=WHEN)
def start(scene, request):
    def start(count=3, script=MOVER):
        s = Session(scene, f"COUNT = {count}\n{SPAWN}\n{WHEN[request.param]}",
                    {"mover.lua": script})
        s.step(20 if request.param == "in set-up" else 25)
        return s
    return start


STATE = ("me.t, me.home, me.phase, me.ticks, me.flag, GetPosition(e), GetEntityCount(), "
         "Send(e, 'Born'), GetScript(e) == me")


def test_ten_thousand_instances_gain_a_field_and_keep_the_rest(start):
    s = start(10000)
    before = s.ask(STATE)
    assert before.startswith("20 Vec3(0, 10000, 0) ") and before.endswith(" 20000 10000 true")
    s.edit("self.t = 0", "self.t = 0\n  self.step = 10", "mover.lua")
    assert s.ask(STATE) == before
    s.do("n = 0 for _, flag in ipairs(FindAll('flag')) do "
         "n = n + GetScript(GetParent(flag)).step end")
    assert s.ask("n") == "100000"


def test_an_edited_update_runs_on_from_the_same_state(start):
    s = start()
    s.edit("self.t + 1", "self.t + 100", "mover.lua")
    s.step(1)
    assert s.ask("me.t, GetPosition(e).x") == "120 42.0"


def test_an_edited_init_changes_only_its_own_value(start):
    s = start()
    s.do("me.stats.hits = 4", "stats = me.stats")
    before = s.ask(STATE)
    s.edit("armour = 1", "armour = 3", "mover.lua")
    s.edit("1, 0, 0)", "0, 0, 1)", "mover.lua")
    assert s.ask(STATE) == before
    assert s.ask("stats.hits, stats.armour, e.Material.color") == "4 3 Color(0, 0, 1, 1)"
    s.edit("self.t = 0", "self.t = -5", "mover.lua")
    assert s.ask("me.t") == "-5"


def test_a_line_deleted_from_init_gives_back_what_the_entity_had(start):
    s = start()
    s.edit("SetColor(self.entity, 1, 0, 0)", "SetRoughness(self.entity, 1)", "mover.lua")
    assert s.ask("e.Material.color, e.Material.roughness") == "Color(1, 1, 1, 1) 1.0"
    s.edit("SetRoughness(self.entity, 1)", "", "mover.lua")
    s.edit("self.phase = math.random()", "", "mover.lua")
    assert s.ask("e.Material.roughness, me.phase") == "0.25 nil"


def test_children_that_init_makes_appear_change_and_go(start):
    s = start()
    s.do("flag = me.flag", "SetScale(flag, 4)")
    s.edit("  self.flag =", '  CreateCube("pole"):SetParent(self.entity)\n  self.flag =',
           "mover.lua")
    s.edit("CreateCone", "CreateTorus", "mover.lua")
    assert s.ask("me.flag == flag, flag.Mesh.source, GetScale(flag).x, #GetChildren(e)") == \
        "true torus 4.0 2"
    s.do("Destroy(flag)")
    s.edit("self.t = 0", "self.t = 0 self.more = 1", "mover.lua")
    assert s.ask("#GetChildren(e), GetEntityCount(), IsValid(me.flag)") == "1 8 false"
    s.edit('CreateCube("pole"):SetParent(self.entity)', "", "mover.lua")
    assert s.ask("#GetChildren(e), GetEntityCount()") == "0 5"


def test_inits_timer_keeps_its_phase_and_takes_the_new_code(start):
    s = start()
    assert s.ask("me.ticks") == "3"
    s.edit("self.ticks + 1", "self.ticks + 10", "mover.lua")
    s.edit("self.ticks + 10", "self.ticks + 100", "mover.lua")
    s.step(3)
    assert s.ask("me.ticks") == "3"
    s.step(1)
    assert s.ask("me.ticks") == "103"
    s.edit("Every(0.1, function() self.ticks = self.ticks + 100 end)", "", "mover.lua")
    s.step(30)
    assert s.ask("me.ticks") == "103"


def test_an_edited_default_reaches_all_but_those_given_a_value(start):
    s = start()
    s.edit('{speed = 1, label = "plain"}', '{speed = 7, label = "fancy", size = 3}', "mover.lua")
    assert s.ask("me.speed, me.label, me.size") == "2 fancy 3"


def test_a_failing_init_refuses_the_save(start):
    s = start()
    before = s.ask(":hash")
    assert "mover.lua:5: no" in s.bad_edit("self.t = 0", 'error("no")', "mover.lua")
    assert s.ask(":hash") == before


def test_inits_task_goes_on_or_restarts_and_keeps_its_locals(start):
    s = start(1, """
        function Init(self)
          local count = 0
          self.get = function() return count end
          StartTask(function()
            for i = 1, 1000 do
              Wait()
              count, self.i = count + 1, i
            end
          end)
        end
    """)
    s.edit("return count", "return -count", "mover.lua")
    s.step(1)
    assert s.ask("me.get(), me.i") == "-21 21"
    s.edit("count + 1", "count + 10", "mover.lua")
    s.step(2)
    assert s.ask("me.get(), me.i") == "-41 2"


def test_a_script_that_init_attaches_is_not_doubled(start, scene):
    scene.write("inner.lua", "function Init(self) self.n = 0 CreateCube() end\n"
                             "function Update(self) self.n = self.n + 1 end\n")
    s = start(2, """
        function Init(self)
          self.child = CreateSphere()
          self.inner = AttachScript(self.child, "inner.lua")
          AttachScript(self.entity, "inner.lua")
        end
    """)
    s.edit("self.n = 0", "self.n = 0 self.new = true", "inner.lua")
    s.edit("self.new = true", "self.new = 5", "inner.lua")
    s.step(1)
    assert s.ask("me.inner.n, me.inner.new, GetScript(e, 'inner').n, GetEntityCount()") == \
        "21 5 21 8"


def test_a_class_reaches_its_instances_and_its_heirs(start, scene):
    scene.write("base.lua", "local Base = {}\nBase.__index = Base\n"
                            "function Base:Init() self.n = 0 end\n"
                            "function Base:Update() self.n = self.n + self:Stride() end\n"
                            "return Base\n")
    s = start(2, 'local Kind = setmetatable({}, require("base"))\n'
                 "function Kind:Stride() return 1 end\nreturn Kind\n")
    s.edit("self:Stride()", "10 * self:Stride()", "base.lua")
    s.edit("return 1 end", "return 2 end", "mover.lua")
    s.step(1)
    assert s.ask("me.n, me:Stride()") == "40 2"


def test_a_bullets_init_does_not_report_to_the_scene_twice(scene):
    s = Session(scene, 'bullets = {}\nfunction Fire() AttachScript(CreateSphere(), "bullet") end\n',
                {"bullet.lua": "function Init(self)\n  print('bang')\n"
                               "  table.insert(GetSceneScript().bullets, self)\nend\n"})
    s.do(":step 500", "Fire() Fire()")
    assert s.edit("print('bang')", "print('bang') self.hot = true", "bullet.lua") == []
    assert s.ask("#bullets, bullets[2].hot, GetEntityCount()") == "2 true 2"


@pytest.mark.parametrize("when", WHEN)
@pytest.mark.parametrize("fault", ['error("no")', "end end"])
def test_a_broken_script_starts_working_on_a_good_save(scene, when, fault):
    script = MOVER.replace("self.ticks = 0", fault)
    s = Session(scene, f"COUNT = 2\n{SPAWN}\n{WHEN[when]}", {"mover.lua": script})
    assert "mover.lua:" in s.start_errors + s.try_lines(":step 10")[1]
    s.edit(fault, "self.ticks = 0", "mover.lua")
    s.step(6)
    assert s.ask("me.t, me.ticks, GetEntityCount(), GetPosition(e).x") == "6 1 4 12.0"


def test_attaching_and_detaching_follow_the_set_up(scene):
    s = Session(scene, 'e = CreateCube()\nAttachScript(e, "b")\n',
                {f"{name}.lua": f'function Update() print("{name}") end' for name in "abc"})
    s.do(":step 1", 'AttachScript(e, "c")')
    s.edit('AttachScript(e, "b")', 'AttachScript(e, "a")\nAttachScript(e, "b")')
    assert s.step(1) == ["a", "b", "c"]
    s.do('DetachScript(e, "a")')
    s.edit('AttachScript(e, "b")', "")
    assert s.step(1) == ["c"]


def test_an_init_that_reparents_its_own_entity_reloads(scene):
    s = Session(scene, "", {"arm.lua": """
        function Init(self)
          self.pivot = CreateEntity()
          SetRotationSpeed(self.pivot, 60)
          SetParent(self.entity, self.pivot)
          SetPosition(self.entity, 1, 0, 0)
        end
    """})
    s.do(":step 1", 'e = CreateCube() me = AttachScript(e, "arm")', ":step 90")
    s.edit("1, 0, 0", "3, 0, 0", "arm.lua")
    assert s.ask("GetParent(e) == me.pivot, GetEntityCount()") == "true 2"
    assert s.number("GetWorldPosition(e).z") == pytest.approx(-3, abs=1e-4)


def test_an_old_init_that_now_hoards_memory_can_be_replaced(scene):
    s = Session(scene, """
        function Update()
          if GetFrame() > 1 then return end
          CreateEntity():AttachScript("clock.lua")
          CreateEntity():AttachScript("hog.lua")
        end
    """, {"clock.lua": "function Init() Every(9, print) end", "hog.lua": """
        kept = {}
        function Init()
          while GetFrame() > 1 do kept[#kept + 1] = ("x"):rep(1 << 20) end
        end
    """}, args=("--no-render", "--memory-limit", 8))
    s.step(3)
    s.save("function Update() print('mended') end", "hog.lua")
    assert s.step(1) == ["mended"]


@pytest.mark.parametrize("draws", ["", "self.phase = math.random()"])
def test_one_more_random_number_in_init_changes_nobody_elses(scene, draws):
    s = Session(scene, """
        all = {}
        function Make()
          for i = 1, 5 do all[#all + 1] = AttachScript(CreateCube(), "e") end
          luck = math.random()
        end
        Make()
        function Each(key)
          local words = {}
          for i, me in ipairs(all) do words[i] = tostring(me[key]) end
          return table.concat(words, " ")
        end
    """, {"e.lua": f"function Init(self)\n{draws}\nend\n"})
    s.do(":step 1", "Make()", "luck = 7 for i, me in ipairs(all) do me.phase = i end")
    s.edit("\nend", "\nself.extra = math.random()\nend", "e.lua")
    assert s.ask("Each('phase'), luck") == "1 2 3 4 5 6 7 8 9 10 7"
    extras = s.ask("Each('extra')")
    assert len(set(extras.split())) == 10
    s.edit("\nend", "\nself.last = math.random()\nend", "e.lua")
    assert s.ask("Each('extra'), luck") == extras + " 7"
    s.edit("self.extra = math.random()\nself.last = math.random()", "", "e.lua")
    assert s.ask("Each('phase'), luck") == "1 2 3 4 5 6 7 8 9 10 7"


def spawn_late(scene, script, files=None):
    s = Session(scene, "", {"e.lua": script, **(files or {})})
    s.do(":step 60", 'e = CreateCube() me = AttachScript(e, "e")', ":step 60")
    return s


def test_a_late_init_is_compared_at_the_time_of_its_birth(scene):
    s = spawn_late(scene, "function Init(self) self.dies = GetTime() + 2 end")
    s.edit("+ 2", "+ 3", "e.lua")
    assert s.number("me.dies") == pytest.approx(4)


def test_a_late_init_follows_the_data_file_that_it_reads(scene):
    s = spawn_late(scene, 'function Init(self) self.kind = ReadJSON("kind.json") end',
                   {"kind.json": '{"hp": 1, "speed": 2}'})
    s.do("me.kind.hp = 0")
    s.edit("2", "5", "kind.json")
    assert s.ask("me.kind.hp, me.kind.speed") == "0 5"


def test_files_that_a_late_init_comes_to_need_are_loaded_once_and_reload(scene):
    s = spawn_late(scene, "function Init(self)\nend", {
        "m.lua": "CreateCone()\nreturn {k = 1}",
        "f.lua": "local n = 0\nfunction Update(self) n = n + 1 self.n = n end"})
    s.edit("\nend", '\nself.m = require("m") AttachScript(self.entity, "f")\nend', "e.lua")
    s.step(3)
    s.touch()
    s.change("m.lua", "k = 1", "k = 2")
    s.edit("n + 1", "n + 10", "f.lua")
    s.step(1)
    assert s.ask('me.m.k, me.m == require("m"), GetScript(e, "f").n, GetEntityCount()') == \
        "2 true 13 2"


def test_a_late_init_that_counts_or_moves_its_entity_is_no_edit(scene):
    s = spawn_late(scene, """
        local n = 0
        function Init(self)
          n = n + 1
          self.id, self.dice = n, Random()
          CreateCube("part" .. n)
          SetPosition(self.entity, GetPosition(self.entity) + Vec3(0, 1, 0))
        end
    """)
    s.do('AttachScript(CreateCube(), "e") SetPosition(e, 9, 9, 9) me.dice:Float()')
    s.touch("e.lua")


def test_a_tween_that_a_late_init_gains_starts_from_its_beginning(scene):
    s = spawn_late(scene, "function Init(self)\nself.x = 0\nend")
    s.edit("\nend", '\nrequire("tween").to(self, {x = 10}, 1, "linear")\nend', "e.lua")
    s.step(30)
    assert s.number("me.x") == pytest.approx(5, abs=0.2)


def test_a_reload_does_not_advance_a_coroutine_that_a_late_init_uses(scene):
    s = spawn_late(scene, """
        local next_id = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)
        function Init(self) self.id = next_id() end
    """)
    s.touch()
    assert s.ask('me.id, AttachScript(CreateCube(), "e").id') == "1 2"


def test_a_script_that_an_init_attaches_keeps_its_random_numbers_too(scene):
    s = Session(scene, 'early = AttachScript(CreateCube(), "nest")\n', {
        "nest.lua": """
            function Init(self)
              for i = 1, 3 do self[i] = AttachScript(CreateCube(), "egg") end
              self.luck = math.random()
            end
        """, "egg.lua": "function Init(self)\nself.size = math.random()\nend"})
    s.do(":step 1", 'late = AttachScript(CreateCube(), "nest")',
         "early.luck, late.luck, early[3].size, late[3].size = 1, 2, 3, 4")
    s.edit("\nend", "\nself.hue = math.random()\nend", "egg.lua")
    s.touch()
    assert s.ask("early.luck, late.luck, early[3].size, late[3].size") == "1 2 3 4"


def test_a_script_that_moves_to_another_entity_takes_a_timer_there(scene):
    s = Session(scene, 'local a, b = CreateCube("a"), CreateCube("b")\nAttachScript(a, "tick")', {
        "tick.lua": "function Init(s) Every(0.5, function() print(GetName(s.entity)) end) end"})
    assert s.step(31) == ["a"]
    s.edit("AttachScript(a", "AttachScript(b")
    assert s.step(31) == ["b"]

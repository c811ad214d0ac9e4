"""Reloading scenes that are built in less usual ways."""
import shutil

import pytest

from console import Session
from harness import ROOT


@pytest.mark.parametrize("demo", ["hello", "monsters", "solar-system"])
def test_a_comment_changes_nothing_in_a_running_demo(scene, demo):
    shutil.copytree(ROOT / "demos" / demo, scene.folder, dirs_exist_ok=True)
    s = Session(scene, None)
    for path in sorted(scene.folder.glob("*.lua")):
        s.step(40)
        s.touch(path.name)


def test_the_shipped_scripts_run_on_and_take_their_edits(scene):
    s = Session(scene, """
        local class, tween = require("class"), require("tween")
        Animal = class()
        function Animal:Init() self.legs = 4 end
        function Animal:Say() return "..." end
        Dog = class(Animal)
        rex = Dog()
        sun, moon, eye = CreateSphere(), CreateSphere(), CreateCamera()
        orbit = AttachScript(moon, "orbit", {target = sun, speed = 60})
        AttachScript(eye, "follow", {target = moon})
        AttachScript(sun, "bob")
        box = {x = 0}
        tween.to(box, {x = 10}, 2, "linear")
    """)
    s.do(":step 30", "pup = Dog() rex.legs = 3", 'AttachScript(CreateCube(), "orbit")', ":step 30")
    s.touch()
    s.change("main.lua", '"..."', '"woof"')
    s.change("main.lua", "speed = 60", "speed = 120")
    s.edit("x = 10", "x = 20")
    s.step(30)
    assert s.ask("pup:Say(), rex.legs, pup:IsA(Animal)") == "woof 3 true"
    assert s.number("orbit.angle") == pytest.approx(120)
    assert s.number("box.x") == pytest.approx(15)


def test_a_tween_that_a_save_adds_starts_from_its_beginning(scene):
    s = Session(scene, "box = {x = 0}\n")
    s.step(300)
    s.edit("\n", '\nrequire("tween").to(box, {x = 10}, 1, "linear")\n')
    s.step(30)
    assert s.number("box.x") == pytest.approx(5, abs=0.2)


@pytest.mark.parametrize("set_up, play", [
    ("t = CreateTexture(1, 1, function() return 1, 0, 0 end) e = CreateCube() SetTexture(e, t)",
     "t = CreateTexture(1, 1, function() return 0, 1, 0 end) SetTexture(e, t)"),
    ("e = CreateMesh{positions = {0,0,0, 1,0,0, 0,1,0}, indices = {1,2,3}}",
     'e.Mesh.source = "cube"'),
    ("local n = 0 function math.count() n = n + 1 return n end", "math.count()"),
    ("alive = {} for i = 1, 3 do alive[{n = i}] = {age = 0} end",
     "for k, v in pairs(alive) do k.n, v.age = 0, 5 end"),
    ("deep = {{{kind = {}}}} stats = {[deep[1][1].kind] = {hp = 3}}",
     "stats[deep[1][1].kind].hp = 1"),
    ("on = {} for i = 1, 3 do local n = 0 on[function() n = n + i end] = true end",
     "for f in pairs(on) do f() end"),
    ("fs = {} for i = 1, 3 do local n = 0 "
     "fs[i] = {function() n = n + i end, function() return n end} end",
     "fs[2][1]() table.remove(fs, 1)"),
    ('cache = setmetatable({}, {__mode = "k"}) key = {} cache[key] = {n = 0}',
     "cache[key].n = 4 cache[{}] = 1"),
    ("ids = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end) first = ids()",
     "ids()"),
    ("e = CreateCube() Destroy(e)", "e = CreateSphere()"),
    ("e = CreateCube() m = e.Material", "Destroy(e) CreateSphere() CreateCone()"),
    ("e = CreateCube() Every(1, print)", "ClearScene() e = CreateSphere()"),
    ("t = After(1, print) t:Cancel()", "t = After(9, print)"),
    ("t = StartTask(function() end)", "t = After(9, print)"),
    ("a, b = CreateCamera(), CreateCamera()", "SetActiveCamera(a) SetTimeScale(3)"),
    ("hit = CreateCube() and Raycast({0, 0, 5}, {0, 0, -1})", "hit = nil"),
    ("f = load('local n = 0 return function() n = n + 1 end')()", "f()"),
    ("setmetatable(_G, {__index = function() return 0 end}) n = n + 1", "n = 5"),
    ("n = 0/0 q = Quat() c = Color(1, 0, 0) words = ('a b c'):gmatch('%a')",
     "n, q, c = 1, 2, words()"),
])
def test_a_comment_undoes_nothing_that_was_played(scene, set_up, play):
    s = Session(scene, set_up + "\n")
    s.do(":step 1", play, ":step 1")
    s.touch()
    s.touch()


def test_a_list_does_not_gain_an_item_that_the_game_has_added_already(scene):
    s = Session(scene, "a, b = CreateCube(), CreateCone()\nparty = {a}\n")
    s.do(":step 1", "party[2] = b")
    s.edit("{a}", "{a, b}")
    assert s.ask("#party") == "2"


@pytest.mark.parametrize("old, new", [
    ("Wait(0.1)", "Wait(0.1) -- Not too fast."), ("i = 1, 99", "i=1,99"),
    ("size = 1", "size = 2"), ("local step", "local other = 1\nlocal step")])
def test_a_task_is_not_restarted_by_what_is_no_edit_of_its_function(scene, old, new):
    s = Session(scene, """
        local step = 1
        size = 1 StartTask(function()
          for i = 1, 99 do
            Wait(0.1)
            n = i * step
          end
        end)
    """)
    s.step(30)
    s.edit(old, new)
    s.step(6)
    assert s.ask("n") == "6"


def test_a_task_that_loops_in_a_helper_goes_on_and_calls_the_new_functions(scene):
    s = Session(scene, """
        local function word() return "a" end
        local function loop(say) for i = 1, 99 do Wait(0.1) print(say(), word(), i) end end
        StartTask(function() loop(word) end)
    """)
    s.step(12)
    s.edit('"a"', '"b"')
    assert s.step(6) == ["b\tb\t3"]


EVENTS = """
    local events = {list = {}}
    function events.on(f) table.insert(events.list, f) end
    function events.fire() for _, f in ipairs(events.list) do f() end end
    return events
"""
LEVEL = """
    local hits = 0
    require("events").on(function() hits = hits + 1 print("hit", hits) end)
    local game = GetSceneScript()
    game.boss, game.seconds = {hp = 100}, 60
    SetPosition(game.player, 5, 0, 0)
    Render.exposure = 2
    AttachScript(CreateCube("gate"), "bob")
    Every(1, function() end)
"""


def test_what_a_file_loaded_late_does_to_the_scene_is_not_done_twice(scene):
    s = Session(scene, 'events = require("events")\nplayer = CreateCube()\n',
                {"events.lua": EVENTS, "level.lua": LEVEL})
    s.do(":step 1", 'AttachScript(CreateCone("gate"), "bob") Every(1, print)',
         "events.on(function() end)", 'require("level")', ":step 1", "events.fire()",
         "boss.hp, seconds = 7, 8 SetPosition(player, 9, 0, 0)")
    s.touch()
    s.change("level.lua", "exposure = 2", "exposure = 3")
    s.edit('"hit"', '"ouch"', "level.lua")
    assert s.do("events.fire()") == ["ouch\t2"]
    assert s.ask("boss.hp, seconds, GetPosition(player).x, Render.exposure") == "7 8 9.0 3.0"
    s.edit("60", "90", "level.lua")
    assert s.ask("seconds") == "90"


def test_a_level_loaded_late_may_clear_the_scene(scene):
    s = Session(scene, 'old = CreateCube("old")\n',
                {"level.lua": 'ClearScene()\nCreateSphere("new")\n'})
    s.do(":step 1", 'require("level")', 'SetScale(Find("new"), 2) CreateCone() old = 1')
    s.touch()
    s.touch("level.lua")


def test_what_a_spawner_made_before_destroying_itself_runs_on(scene):
    s = Session(scene, 'AttachScript(CreateEntity(), "spawner")\n', {"spawner.lua": """
        function Init(self)
          for i = 1, 2 do CreateCube("crate") end
          Destroy(self.entity)
        end
    """})
    s.do(":step 1", 'a, b = table.unpack(FindAll("crate")) SetScale(a, 2) Destroy(b)')
    s.touch()
    s.edit("AttachScript", "CreateCone()\nAttachScript")
    assert s.ask("GetScale(a).x, GetEntityCount()") == "2.0 2"


def test_an_entity_that_the_set_up_stops_destroying_appears(scene):
    s = Session(scene, "e = CreateCube()\nDestroy(e)\n")
    s.do(":step 1", "stale, other = e, CreateCone()")
    s.edit("Destroy(e)", "")
    assert s.ask("e.Mesh.source, other.Mesh.source, IsValid(stale)") == "cube cone false"


@pytest.mark.parametrize("name", ["e.lua", "m.lua"])
def test_a_file_that_is_deleted_and_put_back_goes_on(scene, name):
    files = {"e.lua": "function Init(self) self.n = 0 end "
                      "function Update(self) self.n = self.n + 1 end",
             "m.lua": "return {n = 0}"}
    s = Session(scene, "x = 1\n", files)
    s.do(":step 1", 'me, m = AttachScript(CreateCube(), "e"), require("m") m.n = 5', ":step 3")
    (scene.folder / name).unlink()
    s.try_lines(":reload", ":step 1")
    scene.write(name, files[name].replace("n = 0", "n = 0; k = 1"))
    s.do(":reload", ":step 1")
    assert s.ask('me.n, m.n, m == require("m")') == "5 5 true"


def test_a_save_that_runs_out_of_memory_changes_nothing(scene):
    s = Session(scene, "n = 0\nfunction Update() n = n + 1 end\n",
                {"e.lua": "function Init(self) end"}, args=["--no-render", "--memory-limit", 8])
    s.do(":step 5", 'AttachScript(CreateCube(), "e")')
    before = s.ask(":hash")
    hog = "hog = {} while true do hog[#hog + 1] = {} end"
    for name, place in [("main.lua", "n = 0"), ("e.lua", "(self)")]:
        assert "memory" in s.bad_edit(place, f"{place} {hog}", name)
        assert s.ask(":hash") == before
        s.edit(hog, "", name)
    s.step(1)
    assert s.ask("n") == "6"


def test_a_scene_that_fills_most_of_its_memory_still_reloads(scene):
    s = Session(scene, "big = {} for i = 1, 50000 do big[i] = {i} end\nk = 1\n",
                {"e.lua": "function Init(self) self.t = {} end"},
                args=["--no-render", "--memory-limit", 8])
    s.do(":step 1", 'AttachScript(CreateCube(), "e")')
    for k in range(1, 4):
        s.edit(f"k = {k}", f"k = {k + 1}")
        s.step(1)
    assert s.ask("k, #big") == "4 50000"


def test_edits_after_a_seek_apply_to_the_past_and_to_what_it_spawns_again(scene):
    s = Session(scene, """
        shots = {}
        function Update()
          if GetFrame() % 10 == 0 then shots[#shots + 1] = AttachScript(CreateCube(), "shot") end
        end
    """, {"shot.lua": "function Init(self) self.x, self.v = 0, 1 end\n"
                      "function Update(self) self.x = self.x + self.v end\n"})
    s.do(":step 40", ":seek 15")
    s.edit("0, 1", "0, 2", "shot.lua")
    s.step(10)
    assert s.ask("#shots, shots[1].x, shots[2].x") == "2 25 10"
    s.do(":seek 5", ":step 20")
    assert s.ask("#shots, shots[1].x, shots[2].x, GetEntityCount()") == "2 30 10 2"


def test_the_members_of_a_set_are_known_by_their_order(scene):
    s = Session(scene, "set = {}\nfor i = 1, 3 do set[{n = i}] = true end\n")
    s.do(":step 1", "for k in pairs(set) do k.n = -k.n set[k] = k.n ~= -2 or nil end")
    s.edit("1, 3", "1, 4")
    assert s.do("for k in pairs(set) do print(k.n) end") == ["-1", "-3", "4"]


def test_new_entities_keep_clear_of_slots_that_were_freed_and_used_again(scene):
    s = Session(scene, "c = {}\nfor i = 1, 3 do c[i] = CreateCube() end\n")
    s.do(":step 1", "Destroy(c[2]) cone = CreateCone() Destroy(c[1])")
    for old, new in [(3, 5), (5, 1), (1, 4)]:
        s.edit(f"1, {old}", f"1, {new}")
    assert s.ask("cone.Mesh.source, IsValid(c[1]), IsValid(c[2]), GetEntityCount()") == \
        "cone false true 4"


@pytest.mark.parametrize("name, place", [("e.lua", "(self)"), ("m.lua", "x = 1")])
def test_a_time_out_in_a_late_init_or_file_changes_nothing(scene, name, place):
    s = Session(scene, "", {"e.lua": "function Init(self) end", "m.lua": "x = 1"},
                args=["--no-render", "--time-limit", 50])
    s.do(":step 1", 'AttachScript(CreateCube(), "e") require("m")')
    before = s.ask(":hash")
    assert "time limit" in s.bad_edit(place, place + " while true do end", name)
    assert s.ask(":hash") == before

"""What you edited changes, and everything else keeps running: the scene script and modules."""
import pytest

from console import Session

PLANETS = """
    local SPEED = 1
    local count = 0
    function Init()
      pivot = CreateEntity("pivot")
      SetRotationSpeed(pivot, 90)
      earth = CreateSphere("earth")
      SetParent(earth, pivot)
      SetPosition(earth, 2, 0, 0)
      SetColor(earth, 0, 0, 1)
      mars = CreateSphere()
      SetColor(mars, 1, 0, 0)
    end
    function Update(dt)
      count = count + 1
      SetPosition(mars, GetPosition(mars) + Vec3(SPEED, 0, 0))
    end
    function Count() return count end
"""


def test_a_colour_changes_and_no_planet_jumps(scene):
    s = Session(scene, PLANETS)
    s.step(30)
    places = "GetWorldPosition(earth), GetWorldPosition(mars), earth, mars, GetFrame()"
    before = s.ask(places)
    s.edit("SetColor(earth, 0, 0, 1)", "SetColor(earth, 0, 1, 0)")
    assert s.ask(places) == before
    assert s.ask("earth.Material.color, mars.Material.color") == \
        "Color(0, 1, 0, 1) Color(1, 0, 0, 1)"
    s.step(30)
    assert s.number("GetWorldPosition(earth).x") == pytest.approx(0, abs=1e-4)
    assert s.number("GetWorldPosition(earth).z") == pytest.approx(-2, abs=1e-4)


def test_an_edited_local_changes_and_the_one_beside_it_counts_on(scene):
    s = Session(scene, PLANETS)
    s.step(10)
    s.edit("SPEED = 1", "SPEED = 5")
    s.step(10)
    assert s.ask("Count(), GetPosition(mars).x") == "20 60.0"
    s.edit("count = 0", "count = 100")
    assert s.ask("Count()") == "100"


def test_a_deleted_line_takes_its_value_with_it(scene):
    s = Session(scene, PLANETS)
    s.step(10)
    s.do("SetRoughness(mars, 0.9)")
    s.edit("  SetColor(mars, 1, 0, 0)\n", "")
    assert s.ask("mars.Material.color, mars.Material.roughness, GetPosition(mars).x") == \
        "Color(1, 1, 1, 1) 0.9 10.0"
    s.edit("  SetRotationSpeed(pivot, 90)\n", "")
    assert s.ask("pivot.Rotator") == "nil"


LOOP = """
    cubes = {}
    for i = 1, 10 do
      cubes[i] = CreateCube()
      SetPosition(cubes[i], i, 0, 0)
    end
    last = CreateSphere()
    function Handles(n)
      local words = {}
      for i = 1, n do words[i] = tostring(cubes[i]) .. tostring(GetScale(cubes[i]).x) end
      return table.concat(words), last
    end
"""


def test_a_longer_loop_adds_entities_and_a_shorter_one_takes_them(scene):
    s = Session(scene, LOOP)
    s.do("for i = 1, 10 do SetScale(cubes[i], i) end", ":step 1", "tenth = cubes[10]")
    ten, five = s.ask("Handles(10)"), s.ask("Handles(5)")
    s.edit("1, 10", "1, 20")
    assert s.ask("Handles(10)") == ten
    assert s.ask("GetEntityCount(), #cubes, GetPosition(cubes[20]).x") == "21 20 20.0"
    s.edit("1, 20", "1, 5")
    assert s.ask("Handles(5)") == five
    assert s.ask("GetEntityCount(), #cubes, IsValid(tenth)") == "6 5 false"


@pytest.mark.parametrize("old, new", [
    ("cubes = {}", "CreateCube()\ncubes = {}"),
    ("cubes = {}", "-- A comment.\n\n\ncubes = {}\nCreateCube()"),
    ("  cubes[i] = CreateCube()", "  if i == 1 then CreateCube() end\n  cubes[i] = CreateCube( )"),
    ("last = CreateSphere()", "other = CreateSphere()\nlast = CreateSphere()"),
])
def test_an_entity_added_above_others_changes_nothing_else(scene, old, new):
    s = Session(scene, LOOP)
    s.do("for i = 1, 10 do SetScale(cubes[i], i) end", ":step 1")
    before = s.ask("Handles(10)")
    s.edit(old, new)
    assert s.ask("Handles(10)") == before
    assert s.ask("GetEntityCount()") == "12"


def test_one_more_call_of_a_helper_leaves_the_others_and_their_tables(scene):
    s = Session(scene, """
        planets = {}
        local function planet(distance)
          local p = {entity = CreateSphere(), distance = distance, angle = 0}
          planets[#planets + 1] = p
        end
        planet(1)
        planet(3)
        function Update() for _, p in ipairs(planets) do p.angle = p.angle + p.distance end end
    """)
    s.do(":step 10", "a, b = planets[1], planets[2]", "handle = b.entity")
    s.edit("planet(1)", "planet(0.5)\nplanet(1)\nplanet(2)")
    assert s.ask("#planets, planets[2] == a, planets[4] == b, b.entity == handle") == \
        "4 true true true"
    assert s.ask("planets[1].angle, a.angle, planets[3].angle, b.angle") == "0 10 0 30"


def test_identical_lines_are_told_apart_by_those_that_follow(scene):
    s = Session(scene, """
        e = CreateCube()
        SetPosition(e, 1, 0, 0)
        first = e
    """)
    before = s.ask("first")
    s.edit("e = CreateCube()", "e = CreateCube()\nSetPosition(e, 5, 0, 0)\ne = CreateCube()")
    assert s.ask("first") == before


def test_a_name_outweighs_the_line_and_the_line_a_new_name(scene):
    s = Session(scene, 'CreateCube("a")\nCreateCube("b")\n')
    s.do('a, b = Find("a"), Find("b")')
    s.save('local function make(name)\n  return CreateSphere(name)\nend\nmake("b")\nmake("a")\n')
    assert s.ask('Find("a") == a, Find("b") == b, a.Mesh.source') == "true true sphere"
    s.edit('make("a")', 'make("c")')
    assert s.ask('Find("c") == a, Find("a"), GetEntityCount()') == "true nil 2"


def test_an_unnamed_entity_survives_being_moved_into_a_helper(scene):
    s = Session(scene, "box = CreateCube()\n")
    s.do("SetScale(box, 3)", ":step 1")
    s.save("local function build()\n  local thing = CreateCube()\n  return thing\nend\n"
           "box = build()\n")
    assert s.ask("GetScale(box).x, GetEntityCount()") == "3.0 1"


COINS = """
    coins = {}
    for i = 1, 5 do
      local coin = CreateSphere("coin" .. i)
      CreateCube("glint"):SetParent(coin)
      coins[i] = {entity = coin, value = i}
    end
    function Collect(i) Destroy(table.remove(coins, i).entity) end
    function Values()
      local values = {}
      for i, coin in ipairs(coins) do values[i] = coin.value end
      return table.concat(values, ",")
    end
"""


def test_a_collected_coin_stays_collected(scene):
    s = Session(scene, COINS)
    s.do(":step 1", "Collect(2)", "coins[#coins + 1] = {entity = CreateCube(), value = 99}")
    s.edit("value = i", "value = i * 10")
    assert s.ask('Values(), Find("coin2"), GetEntityCount()') == "10,30,40,50,99 nil 9"
    s.edit("1, 5", "1, 7")
    assert s.ask("Values()") == "10,30,40,50,60,70,99"
    s.edit("  coins[i] =", '  CreateCone("spark"):SetParent(coin)\n  coins[i] =')
    assert s.ask('#FindAll("spark"), Find("coin2")') == "6 nil"
    s.edit("1, 7", "1, 4")
    assert s.ask("Values()") == "10,30,40,99"
    s.do(":restart")
    assert s.ask("Values()") == "10,20,30,40"


def test_what_was_spawned_later_stays(scene):
    s = Session(scene, """
        base = CreateCube("base")
        doomed = CreateCube("doomed")
        function Update() if GetFrame() == 3 then
          CreateSphere("free"); CreateSphere("rider"):SetParent(doomed)
        end end
    """)
    s.step(5)
    s.edit('doomed = CreateCube("doomed")', "")
    assert s.ask('Find("free") ~= nil, Find("rider"), doomed, GetEntityCount()') == \
        "true nil nil 2"


def test_the_set_up_never_sees_running_state(scene):
    s = Session(scene, """
        seen = {GetTime(), GetFrame(), GetEntityCount(), tostring(score), math.random(1000)}
        score = 0
        CreateCube()
        function Update() score = score + 1; math.random() end
    """)
    first = s.ask('table.concat(seen, " ")')
    s.step(20)
    assert s.edit("score = 0", 'score = 0 print(table.concat(seen, " "))') == [first]
    assert s.ask("score") == "20"


def test_a_set_up_that_begins_with_clear_scene_reloads_as_well(scene):
    s = Session(scene, PLANETS.replace("function Init()", "function Init() ClearScene()"))
    s.step(10)
    before = s.ask("earth, mars, GetWorldPosition(earth), GetEntityCount()")
    s.edit("SPEED = 1", "SPEED = 2")
    assert s.ask("earth, mars, GetWorldPosition(earth), GetEntityCount()") == before


def test_a_game_reloads_after_restart(scene):
    s = Session(scene, PLANETS)
    s.do(":step 10", "After(0, Restart)", ":step 1", ":step 5")
    before = s.ask("mars, Count(), GetPosition(mars).x")
    assert before.endswith(" 5 5.0")
    s.edit("SetColor(mars, 1, 0, 0)", "SetColor(mars, 1, 1, 0)")
    assert s.ask("mars, Count(), GetPosition(mars).x") == before
    assert s.ask("mars.Material.color.g, GetEntityCount()") == "1.0 3"


@pytest.mark.parametrize("fault, message", [
    ('ClearScene() print("half") error("oops")', "main.lua:4: oops"),
    ("end end", "main.lua:4:"),
    ("while true do end", "time limit"),
    ('AttachScript(CreateCube(), "bad.lua")', "bad.lua:1: bad"),
    ('function OnReload() ClearScene() error("late") end', "main.lua:4: late"),
    ('SetTexture(CreateCube(), "absent.png")', "absent.png"),
])
def test_a_save_that_fails_changes_nothing_at_all(scene, fault, message):
    s = Session(scene, PLANETS, {"bad.lua": 'function Init() error("bad") end'},
                args=["--no-render", "--time-limit", 50])
    s.step(10)
    before = s.ask(":hash")
    good = 'pivot = CreateEntity("pivot")'
    assert message in s.bad_edit(good, f"{fault} {good}")
    assert s.ask(":hash") == before
    s.step(10)
    s.edit(f"{fault} {good}", f"{good} CreateCube()")
    assert s.ask("Count(), GetEntityCount()") == "20 4"


def test_tables_merge_key_by_key_and_keep_their_identity(scene):
    s = Session(scene, """
        config = {a = 1, b = 2, gone = 3, deep = {x = 1, y = 1}, list = {1, 2, 3},
                  at = Vec3(1, 2, 3)}
        config.self = config
    """)
    s.do(":step 1", "held, deep = config, config.deep", "config.a, config.b = 10, 20",
         "deep.x, config.extra, config.list[1], config.at = 7, 8, 9, Vec3(0, 0, 0)")
    s.save("""
        config = {a = 1, b = 5, new = 6, deep = {x = 1, y = 2}, list = {1, 4}, at = Vec3(1, 2, 3)}
        config.self = config
    """)
    assert s.ask("config == held, config.deep == deep, config.self == held") == "true true true"
    assert s.ask("config.a, config.b, config.new, config.gone, config.extra") == "10 5 6 nil 8"
    assert s.ask("deep.x, deep.y, table.concat(config.list), config.at.x") == "7 2 94 0.0"


def test_a_sparse_table_with_a_huge_length_merges_at_once(scene):
    s = Session(scene, "t = {}\nfor b = 62, 0, -1 do t[1 << b] = 1 end\nx = 1\n")
    assert s.number("#t") > 2 ** 40
    s.edit("x = 1", "t[3] = 2")
    assert s.ask("t[3], t[1 << 62]") == "2 1"


def test_pointing_a_variable_at_another_table_swaps_no_state(scene):
    s = Session(scene, 'easy = {lives = 9}\nhard = {lives = 1}\nmode = easy\n')
    s.do(":step 1", "easy.best, hard.best = 100, 5")
    s.edit("mode = easy", "mode = hard")
    assert s.ask("mode == hard, easy.best, hard.best, easy.lives") == "true 100 5 9"


MODULE = """
    local Counter = {}
    Counter.__index = Counter
    local made = 0
    function Counter.new() made = made + 1 return setmetatable({n = 0}, Counter) end
    function Counter:add() self.n = self.n + 1 return self.n, made end
    return Counter
"""


def test_objects_made_earlier_use_a_modules_edited_method(scene):
    s = Session(scene, 'Counter = require("counter")\nearly = Counter.new()\n',
                {"counter.lua": MODULE})
    s.do(":step 1", "late = Counter.new()", "late:add()", "early:add()", "held = {Counter.add}")
    s.edit("self.n + 1", "self.n + 100", "counter.lua")
    assert s.ask("early:add()") == "101 2"
    assert s.ask("late:add()") == "101 2"
    assert s.ask("held[1](late), Counter == require('counter')") == "201 true"


def test_a_module_first_required_while_running_reloads_too(scene):
    s = Session(scene, 'function Update() thing = thing or require("counter").new() end',
                {"counter.lua": "marker = CreateCube()\nstarted = GetFrame()\n" + MODULE})
    s.do(":step 3", "thing:add()")
    s.edit("self.n + 1", "self.n + 100", "counter.lua")
    assert s.ask("GetEntityCount(), thing:add()") == "1 101 1"


def test_a_closure_made_later_gets_the_new_code_and_calls_the_new_functions(scene):
    s = Session(scene, """
        local function word() return "old" end
        function Make() return function() return "early " .. word() end end
    """)
    s.do(":step 1", "made = Make()")
    s.change("main.lua", '"early "', '"late "')
    s.edit('"old"', '"new"')
    assert s.ask("made(), Make()()") == "late new late new"


def test_a_state_machine_stays_in_its_state_with_the_new_code(scene):
    s = Session(scene, """
        local function idle() return "idle" end
        local function chase() return "chase" end
        local state = idle
        function Alarm() state = chase end
        function Act() return state() end
    """)
    s.do(":step 1", "Alarm()")
    s.edit('"chase"', '"hunt"')
    assert s.ask("Act()") == "hunt"


def test_a_local_keeps_its_value_when_other_functions_come_to_use_it(scene):
    s = Session(scene, "local n = 0\nfunction Update() n = n + 1 end\n")
    s.step(7)
    s.save("local n = 0\nlocal function get() return n end\nfunction Ask() return get() end\n")
    assert s.ask("Ask(), Update") == "7 nil"


TIMERS = """
    ticks, once = 0, 0
    ticker = Every(0.1, function() ticks = ticks + 1 end)
    After(0.05, function() once = once + 1 end)
"""


def test_timers_keep_their_phase_and_are_never_doubled(scene):
    s = Session(scene, TIMERS)
    s.do(":step 15", "held = ticker")
    s.edit("ticks + 1", "ticks + 10")
    s.step(2)
    assert s.ask("ticks, once, held == ticker") == "2 1 true"
    s.step(1)
    assert s.ask("ticks") == "12"
    s.edit("Every(0.1,", "Every(0.5,")
    s.step(60)
    assert s.ask("ticks, once") == "32 1"


def test_a_new_timer_starts_now_and_a_deleted_or_cancelled_one_stays_gone(scene):
    s = Session(scene, TIMERS)
    s.do(":step 60", "ticker:Cancel()")
    s.edit("ticks, once = 0, 0", "ticks, once = 0, 0\nEvery(0.5, function() print(GetFrame()) end)")
    assert s.step(60) == ["90", "120"]
    s.edit("Every(0.5, function() print(GetFrame()) end)", "")
    assert s.step(60) == []
    assert s.ask("ticks, once") == "10 1"


TASK = """
    local function say(i) print("say", i) end
    StartTask(function()
      for i = 1, 100 do
        Wait(0.1)
        say(i)
      end
    end)
"""


def test_a_task_goes_on_unless_its_own_function_was_edited(scene):
    s = Session(scene, TASK)
    s.step(12)
    s.edit('local function say(i) print("say", i)', '\n\nlocal function say(i) print("sing", i)')
    assert s.step(6) == ["sing\t3"]
    s.edit("say(i)\n  end", "say(-i)\n  end")
    assert s.step(12) == ["sing\t-1", "sing\t-2"]


def test_a_finished_task_stays_finished(scene):
    s = Session(scene, 'StartTask(function() Wait(0.1) print("a") end)')
    assert s.step(10) == ["a"]
    s.edit('"a"', '"b"')
    assert s.step(10) == []


def test_a_good_save_resumes_what_an_error_paused(scene):
    s = Session(scene, """
        n, m = 0, 0
        function Update() n = n + 1; assert(n ~= 3) end
        Every(0.05, function() m = m + 1; assert(m ~= 2) end)
    """)
    assert "assertion failed" in s.try_lines(":step 60")[1]
    s.edit("n, m = 0, 0", "n, m = 0, 0 ")
    s.step(6)
    assert s.ask("n, m") == "9 4"


def test_on_reload_runs_once_in_every_script(scene):
    s = Session(scene, 'AttachScript(CreateCube("a"), "e.lua")\n'
                'function OnReload() print("scene") end\n',
                {"e.lua": "function OnReload(self) print(GetName(self.entity)) end"})
    assert s.edit("AttachScript", 'CreateCube() print("set-up")\nAttachScript') == \
        ["set-up", "scene", "a"]
    assert s.do(":reload") == []


def test_settings_and_data_files_follow_the_same_rule(scene):
    s = Session(scene, 'level = ReadJSON("level.json")\nRender.exposure = level.light\n',
                {"level.json": '{"light": 2, "lives": 3}'})
    s.do(":step 1", "level.lives = 1", "Environment.intensity = 0.5")
    s.edit('"light": 2', '"light": 4', "level.json")
    assert s.ask("Render.exposure, Environment.intensity, level.lives") == "4.0 0.5 1"


def test_a_random_stream_runs_on_unless_its_seed_is_edited(scene):
    s = Session(scene, "dice = Random(1)\n")
    expected = s.ask("(function(r) return r:Float(), r:Float() end)(Random(1))").split()
    s.do(":step 1", "local _ = dice:Float()")
    s.edit("dice =", "other = 1\ndice =")
    assert s.ask("dice:Float()") == expected[1]
    s.edit("Random(1)", "Random(2)")
    assert s.ask("dice:Float() == Random(2):Float()") == "true"


def test_two_entities_can_change_places_in_the_hierarchy(scene):
    s = Session(scene, 'a, b = CreateCube("a"), CreateCube("b")\nSetParent(b, a)\n')
    s.step(1)
    s.edit("SetParent(b, a)", "SetParent(a, b)")
    assert s.ask("GetParent(a) == b, GetParent(b)") == "true nil"


def test_a_file_that_is_no_longer_used_may_be_deleted(scene):
    s = Session(scene, 'require("extra")\nkept = CreateCube()\n', {"extra.lua": "CreateSphere()"})
    s.step(1)
    (scene.folder / "extra.lua").unlink()
    assert "extra.lua" in s.try_lines(":reload")[1]
    s.edit('require("extra")', "")
    assert s.ask("GetEntityCount(), IsValid(kept)") == "1 true"
    s.edit("kept =", "more = 1 kept =")

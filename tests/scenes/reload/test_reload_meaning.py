"""Saves do what their author meant, and say what they did."""
import re

import pytest

from console import Session

LATER = 'After(0.05, function() me = CreateEntity("level"):AttachScript("late") end)\n'


def played(scene, main, files=None):
    s = Session(scene, main, files)
    s.step(10)
    return s


def test_a_late_inits_settings_merge_and_are_taken_back(scene):
    s = played(scene, "Environment.fogDensity = 0.125\n" + LATER,
               {"late.lua": "function Init() Environment.fogDensity = 0.25 SetTimeScale(2) end"})
    s.save("function Init() Environment.fogDensity = 0.5 SetTimeScale(3) end", "late.lua")
    assert s.ask("Environment.fogDensity, TimeScale") == "0.5 3.0"
    s.save("function Init() end", "late.lua")
    assert s.ask("Environment.fogDensity, TimeScale") == "0.125 1.0"


def test_a_late_inits_writes_to_shared_things_merge_and_are_taken_back(scene):
    script = """
        local made = 0
        function Init(self)
          local G = GetSceneScript()
          G.title = "one"
          G.solids[self.entity] = "soft"
          table.insert(G.list, self)
          Find("door"):SetScale(2)
          made = made + 1
        end
        function Made() return made end
    """
    s = played(scene, 'title, solids, list = "none", {}, {"first"}\nCreateCube("door")\n' + LATER,
               {"late.lua": script})
    s.do('table.insert(list, "last")')
    state = ('title, solids[me.entity], #list, list[#list], Find("door"):GetScale().x, '
             'Send(me.entity, "Made")')
    s.save(script.replace("one", "two").replace("soft", "hard").replace("(2)", "(3)")
           .replace("+ 1", "+ 5"), "late.lua")
    assert s.ask(state) == "two hard 3 last 3.0 5"
    s.save("local made = 0\nfunction Init() end\nfunction Made() return made end", "late.lua")
    assert s.ask(state) == "none nil 2 last 1.0 0"
    s.save(script, "late.lua")
    assert s.ask(state.replace("list[#list]", "list[3] == me")) == "one soft 3 true 2.0 1"
    s.touch("late.lua")


def test_a_late_init_is_run_again_among_what_it_first_read(scene):
    s = played(scene, 'count = 0\nCreateCube("portal"):AttachScript("bob", {height = 7})\n' + LATER,
               {"late.lua": """
        function Init(self)
          local G, portal = GetSceneScript(), Find("portal")
          G.count = G.count + 1
          self.label = "enemy " .. G.count .. " " .. GetScript(portal).height
          self.x = portal:GetPosition().x + 1
        end
    """})
    s.do("count = 40", 'Destroy(Find("portal"))', 'other = CreateCube("other")')
    s.edit('"enemy "', '"Enemy "', "late.lua")
    s.edit("x + 1", "x + 5", "late.lua")
    assert s.ask("me.label, me.x, count, other:GetName(), GetEntityCount()") == \
        "Enemy 1 7 5.0 40 other 2"


def test_a_late_file_keeps_what_it_found_through_an_unrelated_edit(scene):
    s = played(scene,
               'CreateCube("wall")\nAfter(0.02, function() CreateCube("player") end)\n' + LATER,
               {"late.lua": 'local player = Find("player")\n'
                            "function Update(self) self.goal = GetPosition(player) end"})
    s.do(":set wall Material.roughness 0.1", ":step 1")
    s.touch()


def test_parts_of_a_late_template_join_and_leave_a_shared_table(scene):
    def template(names):
        parts = ", ".join(f'{{"name": "{n}", "scripts": {{"solid.lua": {{}}}}}}' for n in names)
        return f'{{"format": 1, "children": [{parts}]}}'
    s = played(scene, """
        solids = {}
        After(0.05, function() Spawn("t") end)
        function Names()
          local names = {}
          for e in pairs(solids) do names[#names + 1] = e:GetName() end
          table.sort(names)
          return table.concat(names)
        end
    """, {"t.template.json": template("ab"),
          "solid.lua": "function Init(self) GetSceneScript().solids[self.entity] = true end"})
    for names in ("abc", "bc"):
        s.save(template(names), "t.template.json")
        assert s.ask("Names()") == names


@pytest.mark.parametrize("old, play, new, merged", [
    ('"sword"', 'table.insert(t, "gem")', '"sword", "shield"', "sword shield gem"),
    ('"a", "b", "c"', 'table.insert(t, "r")', '"a", "b"', "a b r"),
    ('"a", "b", "c"', "table.remove(t, 1)", '"z", "a", "b", "c"', "z b c"),
    ('"a", "b", "c"', "table.remove(t, 1)", '"a", "B", "c"', "B c"),
    ('"a", "b"', 'table.insert(t, 1, "x")', '"b", "a"', "x b a"),
    ("10, 10, 10", "t[1], t[3] = 3, 7", "10, 5, 10", "3 5 7"),
    ("10, 10, 10", "t[1], t[3] = 3, 7", "10, 10, 10, 10", "3 10 7 10"),
    ("1, 2, 3", "t[4] = 9", "1, 3", "1 3 9"),
    ('"idle", "idle"', 't[1] = "run"', '"walk", "idle"', "walk idle"),
    ("true, 2, 'c'", "t[4] = false", "2, 'c'", "2 c false"),
    ("", "t[1] = 'p'", "'a'", "a p"),
])
def test_a_list_of_any_values_gains_and_loses_items_with_no_holes(scene, old, play, new, merged):
    s = played(scene, f"t = {{{old}}}\n")
    s.do(play)
    s.save(f"t = {{{new}}}\n")
    assert s.ask("table.unpack(t)") == merged
    assert s.ask("next(t, #t)") == "nil"


def test_unchanged_items_of_a_list_keep_their_running_values(scene):
    s = played(scene, "t = {{at = {1}, hp = 9}, {at = {2}, hp = 9}, {at = {3}, hp = 9}}")
    s.do("t[1].hp, t[2].hp, t[3].hp = 1, 2, 3")
    s.edit("{{at", "{{at = {0}, hp = 9}, {at")
    s.edit("{at = {2}, hp = 9}, ", "")
    assert s.ask("#t, t[1].hp, t[2].hp, t[3].hp") == "3 9 1 3"


def test_a_few_entities_that_are_equal_by_chance_do_not_upset_the_order(scene):
    s = played(scene,
               "all = {}\nfor i = 1, 6 do all[i] = CreateCube() all[i]:SetPosition(i, 0, 0) end")
    s.do("second = all[2]")
    s.edit("(i, 0", "(2 * i, 0")
    assert s.ask("second == all[2], second:GetPosition().x") == "true 4.0"


@pytest.mark.parametrize("text, old, new, question", [
    ("local n = 0\nfunction Update() n = n + 1 end\nfunction Get() return n end",
     "n", "count", "Get()"),
    ("n = 0\nfunction Update() n = n + 1 end", "n", "count", "count"),
    ("function Update() n = (n or 0) + 1 end", "n", "count", "count"),
    ("t = {n = 0}\nfunction Update() t.n = t.n + 1 end", "n", "count", "t.count"),
    ("local t = {n = 0}\nfunction Update() t.n = t.n + 1 end\nfunction Get() return t.n end",
     "t", "state", "Get()"),
    ("function Update() t = t or {n = 0} t.n = t.n + 1 end", "n", "count", "t.count"),
    ("local n = 0\nlocal function other(n) return n end\nfunction Update() n = n + 1 end\n"
     "function Get() return other(n) end", "n(?=[ ])(?! end)|(?<=return other[(])n",
     "total", "Get()"),
])
def test_a_variable_that_is_only_renamed_keeps_its_value(scene, text, old, new, question):
    s = played(scene, text)
    s.save(re.sub(rf"\b(?:{old})\b", new, text))
    s.step(1)
    assert s.ask(question) == "11"


def test_a_renamed_field_of_self_keeps_its_value(scene):
    script = ("function Init(self) self.t = 0 end\n"
              "function Update(self) self.t = self.t + 1 self.u = self.t end")
    s = played(scene, 'early = CreateEntity():AttachScript("late")\n' + LATER, {"late.lua": script})
    s.save(script.replace(".t", ".ticks").replace(".u", ".shown"), "late.lua")
    assert s.ask("early.ticks, early.t, early.shown, me.ticks > 0, me.t") == "10 nil 10 true nil"


def test_using_another_variable_is_no_rename(scene):
    s = played(scene, "local a = 0\nfunction Update() a = a + 1 end\nfunction Get() return a end")
    s.save("local a, b = 0, 0\nfunction Update() a = a + 1 end\nfunction Get() return b end")
    assert s.ask("Get()") == "0"


CLASS = """
    Bag = require("class")()
    function Bag:Init(size) self.coins, self.size = 0, size end
    After(0.05, function() bags = {Bag(1), Bag(2)} end)
"""


def test_a_field_added_to_a_classs_init_reaches_its_living_objects(scene):
    s = played(scene, CLASS)
    s.do("bags[2].coins = 7")
    s.edit("0, size", "0, size self.room = 10 * size")
    assert s.ask("bags[1].room, bags[2].room, bags[2].coins") == "10 20 7"
    s.edit(" self.room = 10 * size", "")
    assert s.ask("bags[1].room, bags[2].coins") == "nil 7"


def test_an_init_that_needs_a_new_argument_is_applied_with_a_warning(scene):
    s = played(scene, CLASS)
    s.change("main.lua", "Init(size)", "Init(size, tag) self.tag = tag:upper()")
    assert "main.lua:2: warning: " in s.try_lines(":reload")[1]
    assert s.ask('bags[2].size, Bag(3, "x").tag') == "2 X"


def test_a_function_made_in_play_gets_the_edit_and_a_new_top_level_variable(scene):
    s = played(scene, """
        function Start() local n = 0 Every(0, function() n = n + 1 seen = n end) end
        After(0.05, Start)
    """)
    before = s.number("seen")
    s.edit("n + 1", "n + STEP")
    s.change("main.lua", "function Start", "local STEP = 100\nfunction Start")
    s.do(":reload", ":step 1")
    assert s.number("seen") == before + 100


def test_a_timer_started_for_an_owner_that_is_gone_belongs_to_the_scene(scene):
    s = Session(scene, 'CreateCone():AttachScript("goal")', {"goal.lua": """
        function Update(self)
          After(0.1, function() print("lost") end)
          After(0.1, function() print("kept") end, {owner = "scene"})
          Destroy(self.entity)
          After(0.1, function() print("next") end)
        end
    """})
    assert s.step(20) == ["kept", "next"]


def test_a_timer_ends_with_the_entity_that_owns_it_and_may_ignore_the_time_scale(scene):
    s = Session(scene, """
        e, x = CreateCube(), {n = 0}
        owned = Every(0.1, function() print("owned") end, {owner = e, unscaled = true})
        After(0.1, function() print("scaled") end)
        require("tween").to(x, {n = 6}, 0.1, "linear", {unscaled = true})
        SetTimeScale(0)
    """)
    assert s.step(6) == ["owned"]
    assert s.do("Destroy(e)", "owned.active, x.n", ":step 20") == ["false\t6"]
    assert "has been destroyed" in s.try_lines("After(1, print, {owner = e})")[1]
    assert 'an entity or "scene"' in s.try_lines('After(1, print, {owner = "me"})')[1]


def test_a_save_says_what_it_changed_added_and_removed(scene):
    s = played(scene, 'speed = 1\nCreateCube("wall")\nCreateCube("door")\nfunction Jump() end\n')
    s.save('speed = 2\nCreateCube("door")\nfor i = 1, 3 do CreateSphere("coin") end\n'
           "Render.exposure = 2\nfunction Jump() end\nfunction Duck() end\n")
    assert s.outcome == ("reloaded main.lua: changed Render.exposure, speed; "
                         "added coin (3), Duck; removed wall")
    s.touch()
    assert s.outcome == "reloaded main.lua: nothing changed"


BUILDER = """
local spots = { 1, 2, 3 }
local speed = 1
local function build()
  for _, x in ipairs(spots) do CreateCube("platform"):SetPosition(x, 0, 0) end
end
function Update()
  if GetFrame() == 2 then
    build()
  end
  moved = speed
end
"""


@pytest.mark.parametrize("old, new, is_warned", [
    ("(x, 0, 0)", "(x, 1, 0)", True), ("1, 2, 3", "1, 2, 4", True),
    ("speed = 1", "speed = 2", False), ("moved = speed", "moved = -speed", False),
    ("local function", "-- Hm.\nlocal function", False)])
def test_an_edit_that_cannot_reach_what_was_made_in_play_says_so(scene, old, new, is_warned):
    s = played(scene, BUILDER.lstrip())
    s.change("main.lua", old, new)
    assert s.try_lines(":reload")[1] == is_warned * (
        "main.lua:4: warning: the edit cannot reach 'platform' and 2 more, which this line made in "
        "play; build it in LoadScene, or press F4 to replay")


def test_a_paused_scene_shows_its_edited_hud_and_is_otherwise_as_it_was(scene):
    hud = 'n = 0\nfunction Update() n = n + 1 DrawText("%s", 4, 4, {size = 40}) end'
    args = ("--headless", "--size", "160x60")
    s = Session(scene, hud % "old", args=args)
    s.step(3)
    s.save(hud % "NEW")
    before = s.ask(":hash")
    s.do(":screenshot edited.png")
    assert s.ask(":hash") == before
    Session(scene, None, args=args).do(":step 3", ":screenshot cold.png")
    assert (scene.folder / "edited.png").read_bytes() == (scene.folder / "cold.png").read_bytes()


COUNTED = """
    local G = GetSceneScript()
    local left = 0
    for _, x in ipairs({ 2, 4, 6 }) do
      CreateSphere("coin"):SetPosition(x, 0, 0)
      left, G.left = left + 1, G.left + 1
    end
    function Collect() Destroy(Find("coin")) left, G.left = left - 1, G.left - 1 end
    function Left() return left end
"""


@pytest.mark.parametrize("load", ['lv = LoadScene("level")',
                                  'After(0.05, function() lv = LoadScene("level") end)'])
@pytest.mark.parametrize("places, left", [("2, 4, 6, 8", 2), ("1, 2, 4, 6, 8", 3), ("2, 4", 0),
                                          ("4, 6", 1)])
def test_a_count_of_entities_gains_and_loses_those_that_a_save_does(scene, load, places, left):
    s = played(scene, "left = 0 " + load, {"level.lua": COUNTED})
    s.do("GetScript(lv).Collect() GetScript(lv).Collect()")
    s.edit("2, 4, 6", places, "level.lua")
    assert s.ask('left, GetScript(lv).Left(), #FindAll("coin")') == f"{left} {left} {left}"


def test_a_number_that_is_typed_beside_a_new_entity_is_taken_as_typed(scene):
    s = played(scene, 'lives = 3\nCreateCube("coin")\n')
    s.do("lives = 1")
    s.save('lives = 4\nCreateCube("coin")\nCreateCube("coin")\n')
    assert s.ask("lives") == "4"


@pytest.mark.parametrize("rows, left", [('"...o.", "o.o.o", "....."', "5,2 4,3"),
                                        ('"o.o.o.o", "....."', "5,2 7,2"),
                                        ('"..o.o", "....."', "5,2")])
def test_entities_that_are_moved_alike_are_matched_though_some_come_or_go(scene, rows, left):
    s = played(scene, """
        local map = { "o.o.o", "#####" }
        for y, row in ipairs(map) do
          for x in row:gmatch("()o") do CreateSphere("coin"):SetPosition(x, #map - y, 0) end
        end""")
    s.do('Destroy(Find("coin")) Destroy(Find("coin"))')
    s.edit('"o.o.o"', rows)
    assert sorted(s.do('for _, c in ipairs(FindAll("coin")) do local p = c:GetPosition() '
                       'print(("%d,%d"):format(p.x, p.y)) end')) == sorted(left.split())


SCOPED = """
    local mode, bag = "menu", { size = 1 }
    local held
    CreateCube("held")
    function Go()
      mode, held, bag.got = "play", Find("held"), true
    end
    function Show() return mode, held and held:GetName(), bag.size, bag.got end
"""


@pytest.mark.parametrize("is_level", [False, True])
def test_a_variable_that_is_made_global_or_local_keeps_its_value(scene, is_level):
    name, own = ("level.lua", "GetScript(lv).") if is_level else ("main.lua", "")
    s = (played(scene, 'After(0.05, function() lv = LoadScene("level") end)', {name: SCOPED})
         if is_level else played(scene, SCOPED))
    s.do(own + "Go()")
    s.save(SCOPED.replace("local held", "held = nil").replace("local ", ""), name)
    assert s.ask(own + "Show()") == "play held 1 true"
    s.save(SCOPED.replace("size = 1", "size = 2"), name)
    assert s.ask(own + "Show()") == "play held 2 true"
    assert s.ask(own + "mode") == "nil"
    s.save(SCOPED.replace("local mode", "mode").replace('"menu"', '"title"'), name)
    assert s.ask(own + "Show()") == "title held 1 true"


COUNTER = """
    local function Counter()
      local count = 0 return function() count = count + 1 return count end
    end
    Next = Counter()
"""
OWN = "count = 10 function Own() return count end"


@pytest.mark.parametrize("before, after",
                         [("", "local " + OWN), (OWN, "local " + OWN), ("local " + OWN, OWN)])
def test_a_variable_that_moves_leaves_its_namesake_in_a_closure_alone(scene, before, after):
    s = played(scene, COUNTER + before)
    s.do("Next() Next()")
    s.save(COUNTER + after)
    assert s.ask("Next(), Own()") == "3 10"


@pytest.mark.parametrize("namesake", ["local aim = { target = 1 }", "function Aim(target) end"])
def test_a_local_that_goes_is_not_made_global_by_a_key_or_a_parameter(scene, namesake):
    s = played(scene, "local target\nfunction Go() target = 5 end")
    s.do("Go()")
    s.save(namesake + "\nfunction Go() end")
    assert s.ask("target") == "nil"


NAMESAKES = {
    "a parameter": "function Aim(target) return function() return target end end Other = Aim(7)",
    "a loop's": "for target = 7, 7 do\n function Other() return target end\nend",
    "a block's": "do local target = 7\n function Other() return target end\nend",
}


@pytest.mark.parametrize("namesake", NAMESAKES.values(), ids=NAMESAKES)
@pytest.mark.parametrize("before, after", [("local target", ""), ("", "local target")])
def test_a_variable_that_moves_keeps_its_value_beside_a_namesake(scene, namesake, before, after):
    rest = f"""
        {namesake}
        function Init()
          function Go() target = 5 end
          function Own() return target end
        end"""
    s = played(scene, before + rest)
    s.do("Go()")
    s.save(after + rest)
    assert s.ask("Own(), Other()") == "5 7"


@pytest.mark.parametrize("before", ["", "local Jump\n"])
def test_a_function_that_was_called_before_it_was_written_is_told_as_added(scene, before):
    s = played(scene, before + "function OnKey() Jump() end")
    s.save("local function Jump() end\nfunction OnKey() Jump() end")
    changed, added = s.outcome.split("added")
    assert "Jump" not in changed and "Jump" in added


def test_a_camera_that_a_late_init_no_longer_makes_gives_the_view_back(scene):
    s = played(scene, 'CreateCamera("main")\n' + LATER,
               {"late.lua": 'function Init() CreateCamera("late") end'})
    assert s.ask("Render.camera:GetName()") == "late"
    s.save("function Init() end", "late.lua")
    assert s.ask("Render.camera:GetName()") == "main"


def test_a_late_init_that_comes_to_use_the_settings_finds_them_as_they_were(scene):
    s = played(scene, "Environment.fogDensity = 0.125\n" + LATER,
               {"late.lua": "function Init() end"})
    s.do("Environment.fogDensity = 0.5")
    s.save("function Init(self) self.fog = Environment.fogDensity end", "late.lua")
    assert s.ask("me.fog, Environment.fogDensity") == "0.125 0.5"


@pytest.mark.parametrize("key", ["self", "self.part"])
def test_what_a_late_init_files_under_an_object_of_its_own_merges(scene, key):
    late = f"""
        function Init(self)
          self.part = {{}}
          GetSceneScript().all[{key}] = {{ size = 1, hits = 0 }}
        end"""
    entry = f"all[{key.replace('self', 'me')}]"
    s = played(scene, "all = {}\n" + LATER, {"late.lua": late})
    s.do(entry + ".hits = 7")
    for size in 2, 3:
        s.save(late.replace("size = 1", f"size = {size}"), "late.lua")
        assert s.ask(f"{entry}.size, {entry}.hits, next(all, (next(all)))") == f"{size} 7 nil"


WEAK = """
    weak = setmetatable({}, { __mode = "k" })
    function Count()
      collectgarbage()
      local count = 0
      for _ in pairs(weak) do count = count + 1 end
      return count
    end
"""


def test_objects_that_only_a_weak_table_holds_are_collected(scene):
    main = WEAK + """
        local Thing = require("class")()
        function Thing:Init(has_part) weak[self] = { self, part = has_part and Thing() } end
        function Update()
          kept = kept or Thing(true)
          for _ = 1, 10 do Thing() end
        end"""
    s = played(scene, main)
    s.step(300)
    assert int(s.ask("Count()")) < 600  # Of 3,100. The newest wait for a sweep.
    s.save(main.replace("weak[self] =", "self.size = 2 weak[self] ="))
    assert s.ask("kept.size, weak[kept].part.size") == "2 2"


def test_a_late_init_that_goes_through_a_weak_table_keeps_none_of_it(scene):
    s = played(scene, WEAK + "held = {} weak[held] = true\n" + LATER,
               {"late.lua": "function Init() for _ in pairs(GetSceneScript().weak) do end end"})
    s.do("for i = 1, 50 do held[i] = {} weak[held[i]] = true end")
    s.do('CreateEntity():AttachScript("late")')
    assert s.ask("Count()") == "51"
    s.do("for i = 1, 50 do held[i] = nil end")
    assert s.ask("Count()") == "1"


def test_an_edit_to_a_modules_value_names_what_was_made_from_it_in_play(scene):
    s = played(scene, 'local cfg = require("cfg")\n'
               'After(0.05, function() CreateCube("drop"):SetColor(cfg.color) end)',
               {"cfg.lua": 'return { color = "red", speed = 1, foe = { color = "tan" } }'})
    s.edit("speed = 1", "speed = 2", "cfg.lua")
    s.edit("tan", "gold", "cfg.lua")
    said = s.bad_edit("red", "blue", "cfg.lua")
    assert "main.lua:2: warning: the edit cannot reach 'drop'" in said


def test_a_new_tweak_another_easing_and_an_undone_mistake_are_each_told(scene):
    s = played(scene,
               'require("tween").to(CreateCube().Material, {roughness = 1}, 9, "inOutSine")\n')
    s.edit("inOutSine", "outQuad")
    assert "changed ease" in s.outcome
    s.edit("= 1}", '= Tweak("finish", 1)}')
    assert s.outcome == "reloaded main.lua: added finish"
    s.bad_edit("require", "= require")
    s.edit("= require", "require")
    assert s.outcome == "reloaded: nothing changed"


TALLY = """
    left, chosen = 0, 0
    function Add(name) CreateCube(name) left = left + 1 end
    function Take(name) Destroy(Find(name)) left = left - 1 end
    for i = 1, 3 do Add("coin" .. i) chosen = i end
    for _ = 1, 2 do Add("gem") end
"""


@pytest.mark.parametrize("play, left", [('Take("coin1")', 7), ('Take("gem") Take("coin3")', 6),
                                        ('Add("gem") Add("gem") Take("gem")', 9)])
def test_a_count_of_several_kinds_is_kept_and_what_counts_nothing_is_not(scene, play, left):
    s = played(scene, TALLY)
    s.do(play, "chosen = 0")
    s.save(TALLY.replace("1, 3", "1, 5").replace("1, 2", "1, 3"))
    assert s.ask("left, GetEntityCount(), chosen") == f"{left} {left} 5"


def test_a_count_follows_a_save_whose_gains_and_losses_cancel(scene):
    s = played(scene, TALLY)
    s.do('Take("coin3")')
    s.save(TALLY.replace("_ = 1, 2", "_ = 1, 3").replace("i = 1, 3", "i = 1, 2"))
    assert s.ask("left, GetEntityCount()") == "5 5"


def test_a_typed_number_is_taken_as_typed_though_it_equals_a_count(scene):
    source = 'lives = 3\nfor _ = 1, 3 do CreateCube("enemy") end\n'
    s = played(scene, source)
    s.do('Destroy(Find("enemy")) lives = 2')
    s.save(source.replace("3", "5"))
    assert s.ask("lives") == "5"


def test_a_centred_row_that_grows_keeps_its_order(scene):
    s = played(scene, 'N = 5 for i = 1, N do CreateCube("c"):SetPosition(2 * i - N, 0, 0) end')
    s.do('Find("c"):SetScale(2)')
    s.edit("N = 5", "N = 8")
    assert s.do('for _, c in ipairs(FindAll("c")) do '
                'if c:GetScale().x > 1 then print(c:GetPosition().x) end end') == ["-6.0"]

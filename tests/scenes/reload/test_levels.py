"""LoadScene: loading, unloading, reloading and editing levels."""
import json

import pytest

from console import Session

LEVEL = """
    local coins = { { x = 1 }, { x = 2 }, { x = 3 } }
    speed = 2
    function Init(args)
      given = args
      Environment.fogDensity = 0.25
      CreateCube("step"):SetPosition(0, 1, 0)
      for _, c in ipairs(coins) do
        local coin = CreateEntity("coin")
        coin:SetPosition(c.x, 0, 0)
        CreateTorus():SetParent(coin)
        Every(0.1, function() spins = (spins or 0) + (IsValid(coin) and 1 or 0) end, {owner = coin})
      end
    end
    frames = 0
    function Update() frames = frames + 1 end
"""
HELPERS = """
    function Xs(name)
      local xs = {}
      for i, e in ipairs(FindAll(name)) do xs[i] = math.floor(e:GetPosition().x) end
      table.sort(xs)
      return table.concat(xs, " ")
    end
"""
WHEN = {"in set-up": 'root = LoadScene("level", 7)',
        "later": 'After(0.05, function() root = LoadScene("level", 7) end)'}


@pytest.fixture(params=WHEN)
def s(scene, request):
    session = Session(scene, HELPERS + "    " + WHEN[request.param], {"level.lua": LEVEL})
    session.step(10)
    return session


def test_a_level_is_named_for_its_file_and_holds_all_that_it_makes(s):
    assert s.ask("root:GetName(), #root:GetChildren(), GetEntityCount()") == "level 4 8"
    assert s.ask("GetScript(root).given, GetScript(root).speed, speed") == "7 2 nil"
    before = s.number("GetScript(root).frames")
    s.step(3)
    assert s.number("GetScript(root).frames") == before + 3


def test_unloading_takes_its_entities_timers_and_settings(s):
    s.do("level = GetScript(root)", ":step 12", "Destroy(root)", "spins = level.spins", ":step 30")
    assert s.ask("GetEntityCount(), Environment.fogDensity, level.spins == spins, spins > 0") == \
        "0 0.0 true true"
    s.edit("0.25", "0.5", "level.lua")
    assert s.ask("GetEntityCount(), Environment.fogDensity") == "0 0.0"


def test_a_platform_moves_and_a_coin_appears_and_those_collected_stay_collected(s):
    s.do('Destroy(FindAll("coin")[2])', 'step = Find("step")', "frames = GetScript(root).frames")
    s.edit("0, 1, 0", "0, 4, 0", "level.lua")
    assert s.outcome == "reloaded level.lua: changed step, Init"
    s.edit("{ { x = 1 }", "{ { x = 9 }, { x = 1 }", "level.lua")
    assert "added coin" in s.outcome
    assert s.ask('Xs("coin"), step:GetPosition().y, GetEntityCount()') == "1 3 9 4.0 8"
    assert s.ask("GetScript(root).frames == frames") == "true"
    s.edit("{ x = 1 }, ", "", "level.lua")
    assert s.ask('Xs("coin"), GetEntityCount()') == "3 9 6"
    s.do("GetScript(root).spins = 0", ":step 60")
    assert s.ask("GetScript(root).spins") == "20"
    s.touch("level.lua")


def test_a_collected_coin_stays_collected_when_another_entity_has_its_index(s):
    s.do('Destroy(FindAll("coin")[2])', 'a, b = CreateCube("a"), CreateCube("b")')
    for x in (5, 6):
        s.edit(f"x = {x - 1 if x > 5 else 3} }}", f"x = {x} }}", "level.lua")
        assert s.ask('Xs("coin"), a:GetName(), b:GetName(), GetEntityCount()') == f"1 {x} a b 8"
    s.touch()


def test_its_settings_follow_edits_and_go_back_when_the_line_goes(s):
    s.edit("0.25", "0.5", "level.lua")
    assert s.ask("Environment.fogDensity") == "0.5"
    s.edit("function Xs", "Environment.fogDensity = 0.125\nfunction Xs")
    assert s.ask("Environment.fogDensity") == "0.5"
    s.edit("Environment.fogDensity = 0.5", "Render.exposure = 2", "level.lua")
    assert s.ask("Environment.fogDensity, Render.exposure") == "0.125 2.0"
    s.do("Destroy(root)")
    assert s.ask("Environment.fogDensity, Render.exposure") == "0.125 1.0"
    s.touch()


def test_the_editor_saves_it_to_its_own_file(s, scene):
    s.do(":set level/step Transform.position [0,3,0]", ":set level Environment.fogDensity 0.75")
    assert s.ask('Find("step"):GetPosition().y, Environment.fogDensity') == "3.0 0.75"
    assert s.try_lines(":save")[1] == "saved level.scene.json"
    assert not (scene.folder / "main.scene.json").exists()
    saved = json.loads((scene.folder / "level.scene.json").read_text())
    assert saved["overrides"]["step"] == {"Transform": {"position": [0, 3, 0]}}
    s.do(":undo", ":undo")
    assert s.ask('Find("step"):GetPosition().y, Environment.fogDensity') == "1.0 0.25"
    alone = scene.command("run", "level.lua", "--no-render", "--console", "--paused",
                          stdin='Find("step"):GetPosition().y, Environment.fogDensity, given\n')
    assert alone.lines == ["3.0\t0.75\tnil"]


def test_an_unsaved_edit_stays_with_its_entity_when_the_level_gains_another(s):
    s.do(":set level/coin#2 Transform.scale 3")
    s.edit("{ { x = 1 }", "{ { x = 9 }, { x = 1 }", "level.lua")
    s.do(":restart", ":step 10")
    assert s.ask('FindAll("coin")[3]:GetScale().x, FindAll("coin")[3]:GetPosition().x') == "3.0 2.0"


def test_a_scene_file_alone_is_a_level_and_follows_saves(scene):
    def level(*xs):
        return json.dumps({"format": 1, "settings": {"Render": {"exposure": 3}}, "entities": [
            {"name": "coin", "components": {"Transform": {"position": [x, 0, 0]}}} for x in xs]})
    s = Session(scene, HELPERS, {"a.scene.json": level(1, 2, 3)})
    s.do(":step 1", 'root = LoadScene("a.scene.json")', 'Destroy(FindAll("coin")[2])')
    s.save(level(9, 1, 2, 3), "a.scene.json")
    assert s.ask('root:GetName(), Xs("coin"), Render.exposure') == "a 1 3 9 3.0"


def test_several_are_loaded_at_once_and_unload_in_any_order(scene):
    s = Session(scene, "own = CreateCamera()", {"l.lua": """
        function Init(n)
          Render.exposure, camera = n, CreateCamera()
          CreateCube("box"):SetPosition(n, 0, 0)
        end
    """})
    s.do(":step 1", 'a, b = LoadScene("l", 2), LoadScene("l", 3)')
    s.edit("(n, 0, 0)", "(n, n, 0)", "l.lua")
    assert s.ask('a:Find("box"):GetPosition().y, b:Find("box"):GetPosition().y') == "2.0 3.0"
    s.do("Destroy(a)")
    assert s.ask("Render.exposure, Render.camera == GetScript(b).camera") == "3.0 true"
    s.do("Destroy(b)")
    assert s.ask("Render.exposure, Render.camera == own") == "1.0 true"


@pytest.mark.parametrize("source", ["Build", "function(n) Build(n) end",
                                    'function(n) CreateCube("box"):SetPosition(n, HEIGHT, 0) end'])
def test_a_function_is_a_level_too(scene, source):
    s = Session(scene, f"""
        local HEIGHT = 1
        local function Build(n) CreateCube("box"):SetPosition(n, HEIGHT, 0) end
        function Update() if GetFrame() == 2 then root = LoadScene({source}, 5) end end
    """)
    s.step(3)
    s.edit("HEIGHT = 1", "HEIGHT = 2")
    assert s.ask('Find("box"):GetPosition()') == "Vec3(5, 2, 0)"
    text = (scene.folder / "main.lua").read_text()
    scene.write("main.lua", text.replace("HEIGHT, 0", "HEIGHT, 7"))
    s.do(":reload")
    assert s.ask('Find("box"):GetPosition(), Find("box"):GetParent() == root') == (
        "Vec3(5, 2, 7) true")
    s.touch()


@pytest.mark.parametrize("fault", ['error("no")', "end end", "while true do end"])
def test_a_failure_is_an_error_and_leaves_nothing(scene, fault):
    s = Session(scene, "", {"l.lua": f"""
        CreateCube()
        Every(0.01, function() print("tick") end)
        function Init() Render.exposure = 5 CreateCube():AttachScript("bob") {fault} end
    """}, args=("--no-render", "--time-limit", 100))
    assert "l.lua:" in s.try_lines(":step 1", 'LoadScene("l")')[1]
    assert s.step(5) == []
    assert s.ask("GetEntityCount(), Render.exposure") == "0 1.0"


def test_a_level_that_destroys_the_menu_and_loads_the_next_stays_editable(scene):
    s = Session(scene, 'menu = LoadScene(function() CreateCube("title") end)', {
        "one.lua": """
            function Init()
              Destroy(GetSceneScript().menu)
              CreateCube("floor"):SetPosition(1, 0, 0)
            end
            function Finish()
              local game = GetSceneScript()
              Destroy(game.level)
              game.level = LoadScene("two")
            end
        """, "two.lua": 'CreateCube("floor"):SetPosition(2, 0, 0)'})
    s.do(":step 1", 'level = LoadScene("one")')
    s.edit("(1, 0", "(5, 0", "one.lua")
    assert s.ask('Find("floor"):GetPosition().x, GetEntityCount()') == "5.0 2"
    s.do('Send(level, "Finish")')
    s.edit("(2, 0", "(6, 0", "two.lua")
    assert s.ask('Find("floor"):GetPosition().x, GetEntityCount(), level:GetName()') == "6.0 2 two"


def test_it_follows_what_it_read_from_the_scene_a_module_and_a_data_file(scene):
    s = Session(scene, "SIZE = 1\nscore = 0", {
        "l.lua": """
            local G, data = GetSceneScript(), require("data")
            CreateCube("box"):SetPosition(G.SIZE + G.score, data.y, ReadJSON("z.json").z)
        """, "data.lua": "return {y = 1}", "z.json": '{"z": 1}'})
    s.do(":step 1", "score = 10", 'LoadScene("l")', "score = 500")
    s.edit("SIZE = 1", "SIZE = 2")
    s.edit("y = 1", "y = 3", "data.lua")
    s.edit("1", "4", "z.json")
    assert s.ask('Find("box"):GetPosition()') == "Vec3(12, 3, 4)"


def test_a_level_rewinds(s):
    before = s.ask(":hash")
    s.do(":step 5", "Destroy(root)", ":step 5", ":seek 10")
    assert s.ask(":hash") == before


def test_a_level_gets_the_scene_scripts_callbacks(scene):
    s = Session(scene, "", {"l.lua": """
        function Update(dt) print("update", dt > 0) end
        function LateUpdate() print("late") end
        function OnReload() print("saved") end
        function OnDestroy() print("bye") end
    """})
    assert s.do('root = LoadScene("l")', ":step 1") == ["update\ttrue", "late"]
    assert s.edit('"late"', '"later"', "l.lua") == ["saved"]
    assert s.do("Destroy(root)", ":step 1") == ["bye"]


@pytest.mark.parametrize("name, words", [("nothing", "nothing.lua"), ("a.png", "is no scene"),
                                         ("a.template.json", "Spawn takes a template")])
def test_a_wrong_name_is_explained(scene, name, words):
    assert words in Session(scene, "").try_lines(f'LoadScene("{name}")')[1]


def loaded_in_play(scene, level, files):
    session = Session(scene, f"""
        speed = 1
        function Go()
          root = LoadScene({level})
        end""", files)
    session.do(":step 3", "Go()", ":step 3")
    return session


FOE = {"level.lua": 'CreateCube("rat"):AttachScript("foe.lua")',
       "foe.lua": "Properties = { hp = 3 }"}


def test_a_levels_script_may_be_renamed(scene):
    s = loaded_in_play(scene, '"level.lua"', FOE)
    (scene.folder / "foe.lua").rename(scene.folder / "enemy.lua")
    s.edit("foe.lua", "enemy.lua", "level.lua")
    s.edit("speed = 1", "speed = 2")
    assert s.ask('speed, GetScript(Find("rat"), "enemy").hp') == "2 3"


def test_a_level_whose_file_has_gone_holds_up_no_save(scene):
    s = loaded_in_play(scene, '"level.lua"', FOE)
    (scene.folder / "level.lua").rename(scene.folder / "forest.lua")
    s.change("main.lua", "speed = 1", "speed = 2")
    assert "goes on with the last text" in s.try_lines(":reload")[1]
    assert s.ask('speed, #FindAll("rat")') == "2 1"


def test_a_setting_that_a_level_chose_is_saved_with_that_level(scene):
    s = loaded_in_play(scene, '"level.lua"', {"level.lua": "Environment.fogDensity = 0.25"})
    s.try_lines(":set Environment.fogDensity 0.5", ":save")
    assert not (scene.folder / "main.scene.json").exists()
    assert s.do("Destroy(root)", "Environment.fogDensity") == ["0.0"]
    assert s.do("Go()", "Environment.fogDensity") == ["0.5"]


def test_an_edit_in_one_level_is_not_written_to_a_script_that_others_may_use(scene):
    s = loaded_in_play(scene, '"level.lua"', FOE)
    assert "stays an override" in s.try_lines(":set level/rat foe.hp 9", ":write")[1]
    assert (scene.folder / "foe.lua").read_text() == FOE["foe.lua"]


def test_a_destroyed_entitys_init_takes_no_random_numbers_from_the_living(scene):
    s = loaded_in_play(scene, '"level.lua"', {
        "level.lua": 'for i = 1, 3 do CreateCube("e" .. i):AttachScript("foe.lua") end',
        "foe.lua": "function Init(self) self.hp = math.random(1000) end"})
    s.do('Destroy(Find("e2")) GetScript(Find("e3")).hp = -1', ":step 2")
    for field in "ab":
        s.edit(" end", f" self.{field} = math.random() end", "foe.lua")
        assert s.ask('GetScript(Find("e3")).hp') == "-1"


def test_an_edit_to_a_load_in_play_says_that_it_cannot_reach_the_level(scene):
    s = loaded_in_play(scene, '"level.lua", {\n          foes = 3 }', FOE)
    s.edit("root =", "other =")
    s.change("main.lua", "foes = 3", "foes = 5")
    assert "main.lua:3: warning: the edit cannot reach 'level'" in s.try_lines(":reload")[1]


def test_an_objects_arguments_follow_their_names_when_init_gains_a_parameter(scene):
    s = Session(scene, """
        Mob = require("class")()
        function Mob:Init(name, hp) self.name, self.hp = name, hp end""")
    s.do(":step 2", 'rat = Mob("rat", 3) rat.hp = 1')
    s.change("main.lua", "(name, hp)", "(name, speed, hp) self.speed = speed or 7")
    assert "the new parameter 'speed' is nil" in s.try_lines(":reload")[1]
    assert s.ask("rat.name, rat.hp, rat.speed") == "rat 1 7"

"""Saves reach late set-ups that share lists and numbers with the rest of a game."""
import pytest

from console import Session

ONE = 'After(0.05, function() me = CreateEntity():AttachScript("late") end)\n'
THREE = """all = {}
for i = 1, 3 do After(0.03 * i, function() all[i] = CreateEntity():AttachScript("late") end) end
"""
LEVEL = 'After(0.05, function() level = LoadScene("level.lua") end)\n'
BUS = """handlers, heard = {}, {}
function On(name, f) handlers[name] = handlers[name] or {} table.insert(handlers[name], f) end
function Listen(who) On("hit", function() heard[#heard + 1] = who end) end
function Hit()
  for _, f in ipairs(handlers.hit or {}) do f() end
  table.sort(heard)
  return table.concat(heard, " ")
end
"""


def played(scene, main, **files):
    s = Session(scene, main, {name + ".lua": "local G = GetSceneScript()\n" + text
                              for name, text in files.items()})
    s.step(10)
    return s


def test_a_first_subscription_in_the_set_up_keeps_those_made_in_play(scene):
    s = played(scene, BUS + "-- here\n")
    s.do('Listen("play")')
    s.edit("-- here", 'Listen("main")')
    assert s.ask("Hit()") == "main play"


def test_subscriptions_come_and_go_beside_those_of_late_inits(scene):
    s = played(scene, BUS + "-- here\n" + THREE, late='function Init() G.Listen("late") end')
    for edit, heard in ((("-- here", 'Listen("main")'), "late late late main"),
                        (('Listen("main")', "-- here"), "late late late"),
                        (('Listen("late")', 'Listen("new")', "late.lua"), "new new new"),
                        (('G.Listen("new")', "", "late.lua"), "none")):
        s.edit(*edit)
        s.do("heard = {}")
        assert s.ask("Hit() == '' and 'none' or table.concat(heard, ' ')") == heard


def test_a_point_that_the_set_up_comes_to_define_replaces_the_one_made_in_play(scene):
    s = played(scene, "state = {}\n-- here")
    s.do("state.at = {5, 6}")
    s.edit("-- here", "state.at = {1, 2}")
    assert s.ask("table.unpack(state.at)") == "1 2"


def test_removing_the_set_ups_subscription_keeps_those_of_late_inits(scene):
    s = played(scene, BUS + 'Listen("main")\n' + THREE, late='function Init() G.Listen("late") end')
    s.edit('Listen("main")', "")
    assert s.ask("Hit()") == "late late late"


def test_removing_a_late_inits_subscription_keeps_those_made_in_play(scene):
    s = played(scene, BUS + ONE, late='function Init() G.Listen("late") end')
    s.do('Listen("play")')
    s.edit('G.Listen("late")', "", "late.lua")
    assert s.ask("Hit()") == "play"


@pytest.mark.parametrize("scope", ["", "local"])
def test_a_level_that_takes_one_more_id_overwrites_nothing_made_in_play(scene, scope):
    s = played(scene, f"{scope} n, by = 0, {{}}\nfunction Add(kind) n = n + 1 by[n] = kind end\n"
               "function All() return n, table.unpack(by) end\n" + LEVEL,
               level='for i = 1, 2 do G.Add("orc") end')
    s.do('Add("arrow") Add("bolt")')
    s.edit("1, 2", "1, 3", "level.lua")
    s.do('Add("new")')
    assert s.ask("All()") == "6 orc orc orc arrow bolt new"


def test_a_levels_bonus_does_not_lose_the_score_since(scene):
    s = played(scene, "score = 0\n" + LEVEL, level="G.score = G.score + 100")
    s.do("score = score + 5000")
    s.edit("100", "200", "level.lua")
    assert s.number("score") == 5200
    s.edit("G.score = G.score + 200", "", "level.lua")
    assert s.number("score") == 5000


def test_a_number_that_a_level_sets_outright_takes_its_new_value(scene):
    s = played(scene, "lives = 0\n" + LEVEL, late="function Init(self) self.shown = G.lives end",
               level='G.lives = 3 CreateEntity():AttachScript("late")')
    s.do("lives = 1")
    s.edit("= 3", "= 5", "level.lua")
    assert s.ask("lives") == "5"


def test_a_sum_that_late_inits_add_to_takes_every_new_part(scene):
    s = played(scene, "total = 0\n" + THREE, late="function Init() G.total = G.total + 10 end")
    s.edit("10", "20", "late.lua")
    assert s.ask("total") == "60"


def test_an_init_keeps_what_it_took_from_a_queue(scene):
    s = played(scene, 'names = {"ann", "bob", "cy"}\n' + ONE,
               late='function Init(self) self.name = "Sir " .. table.remove(G.names, 1) end')
    s.edit("Sir", "Lord", "late.lua")
    assert s.ask("me.name, table.unpack(names)") == "Lord ann bob cy"
    s.edit("table.remove(G.names, 1)", '"x"', "late.lua")
    assert s.ask("me.name, table.unpack(names)") == "Lord x ann bob cy"


def test_an_init_that_emptied_a_queue_can_be_run_again(scene):
    s = played(scene, "spots = {1, 2, 3}\n" + THREE, late="""
        function Init(self) self.entity:SetPosition(table.remove(G.spots, 1), 0, 0) self.v = 1 end
        """)
    s.edit("v = 1", "v = 2", "late.lua")
    assert s.ask("all[1].v, all[3].v") == "2 2"


def test_taking_back_an_insert_at_the_front_removes_that_item(scene):
    s = played(scene, 'stack = {"base"}\n' + ONE,
               late='function Init() table.insert(G.stack, 1, "menu") end')
    s.edit('table.insert(G.stack, 1, "menu")', "", "late.lua")
    assert s.ask("table.unpack(stack)") == "base"


def test_an_edit_reaches_a_table_that_was_inserted_at_the_front(scene):
    s = played(scene, 'stack = {{name = "base"}}\n' + ONE,
               late='function Init() table.insert(G.stack, 1, {name = "menu"}) end')
    s.edit('"menu"', '"pause"', "late.lua")
    assert s.ask("stack[1].name, stack[2].name") == "pause base", s.outcome


def test_a_list_that_inits_sort_stays_sorted(scene):
    s = played(scene, "layers = {}\n" + THREE, late="""
        function Init(self)
          self.z = 10 - #G.layers
          table.insert(G.layers, self)
          table.sort(G.layers, function(a, b) return a.z < b.z end)
        end""")
    s.edit("10 -", "20 -", "late.lua")
    assert s.ask("layers[1].z, layers[2].z, layers[3].z") == "18 19 20"


def test_unloading_a_level_puts_back_the_time_scale(scene):
    s = played(scene, LEVEL, level="SetTimeScale(0.5)")
    s.do("Destroy(level)", ":step 1")
    assert s.ask("TimeScale") == "1.0"


def test_levels_give_the_time_scale_back_in_any_order(scene):
    s = played(scene, "", slow="SetTimeScale(0.5)", pause="SetTimeScale(0)")
    s.do('slow = LoadScene("slow") pause = LoadScene("pause")', "Destroy(slow)", ":step 1")
    assert s.ask("TimeScale") == "0.0"
    s.save("SetTimeScale(0.25)", "pause.lua")
    assert s.ask("TimeScale") == "0.25"
    s.do("Destroy(pause)", ":step 1")
    assert s.ask("TimeScale") == "1.0"

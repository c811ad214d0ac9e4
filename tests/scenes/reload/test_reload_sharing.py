"""Saves reach late set-ups that share lists and numbers with the rest of a game."""
import pytest

from console import Session

ONE = 'After(0.05, function() me = CreateEntity():AttachScript("late") end)\n'
THREE = """all = {}
for i = 1, 3 do After(0.03 * i, function() all[i] = CreateEntity():AttachScript("late") end) end
"""
LEVEL = 'After(0.05, function() level = LoadScene("level.lua") end)\n'
UNRELATED = ("local G", "local unrelated = 1 local G")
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


def after_each(s, name, question, *edits):
    answers = []
    for old, new in edits:
        s.edit(old, new, name + ".lua")
        answers.append(s.ask(question))
    return answers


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


def test_a_level_keeps_a_time_scale_that_it_chose_as_it_was(scene):
    s = played(scene, "", a="SetTimeScale(0.5)", b="SetTimeScale(0.5)")
    s.do('a = LoadScene("a") b = LoadScene("b")', "Destroy(a)", ":step 1")
    assert s.ask("TimeScale") == "0.5"
    s.do("Destroy(b)", ":step 1")
    assert s.ask("TimeScale") == "1.0"


@pytest.mark.parametrize("old, new, uncovered", [
    ("SetTimeScale(0.5)", "SetTimeScale(0.25)", "0.25"),
    ("SetTimeScale(0.5)", "-- none", "1.0"),
    ("-- none", "SetTimeScale(0.25)", "0.25"),
])
def test_an_edit_to_a_covered_time_scale_shows_when_it_is_uncovered(scene, old, new, uncovered):
    s = played(scene, "", slow=old, pause="SetTimeScale(0)")
    s.do('slow = LoadScene("slow") pause = LoadScene("pause")', ":step 1")
    assert after_each(s, "slow", "TimeScale", (old, new), UNRELATED) == ["0.0", "0.0"]
    for level, scale in (("pause", uncovered), ("slow", "1.0")):
        s.do(f"Destroy({level})", ":step 1")
        assert s.ask("TimeScale") == scale


@pytest.mark.parametrize("below", ["main", "a"])
def test_an_edited_time_scale_stays_below_a_level_that_chose_the_same(scene, below):
    code = {"main": "", "a": "", "b": "SetTimeScale(0.5)", below: "SetTimeScale(0.5)"}
    s = played(scene, **code)
    s.do('a = LoadScene("a") b = LoadScene("b")', ":step 1")
    assert after_each(s, below, "TimeScale", ("0.5", "0.25")) == ["0.5"]
    s.do("Destroy(b)", ":step 1")
    assert s.ask("TimeScale") == "0.25"


@pytest.mark.parametrize("choice, uncovered", [("", "1.0"), ("SetTimeScale(0.5)", "0.5")])
def test_a_level_within_a_level_gives_back_an_edited_time_scale(scene, choice, uncovered):
    s = played(scene, LEVEL, level=choice + ' G.inner = LoadScene("inner")',
               inner="SetTimeScale(2)")
    assert after_each(s, "inner", "TimeScale", ("(2)", "(3)")) == ["3.0"]
    s.do("Destroy(inner)", ":step 1")
    assert s.ask("TimeScale") == uncovered


@pytest.mark.parametrize("start, code, played_to, values", [
    ("0", "G.t.n = G.t.n + N", 50, ["50", "52", "50"]),
    ("0", "G.t.n = N + G.t.n", 50, ["50", "52", "50"]),
    ("9", "G.t.n = G.t.n - N", 50, ["50", "48", "50"]),
    ("0", "local k = 7 G.t.n = G.t.n + k - 1 + N", 50, ["50", "52", "50"]),
    ("0", "local n = G.t.n + N local other = n + 1 G.t.n = n", 50, ["50", "52", "50"]),
    ("7", "local k = 10 G.t.n = k + (G.t.n + N)", 50, ["50", "52", "50"]),
    ("nil", "G.t.n = (G.t.n or 20) + N", 50, ["50", "52", "50"]),
    ("nil", "G.t.n = G.t.n or N", 50, ["50", "5", "3"]),
    ("nil", "G.t.n = (G.t.n or 0) + N", 50, ["50", "52", "50"]),
    ("0", "local before = G.t.n G.t.n = N", 50, ["50", "5", "3"]),
    ("0", "G.t.n = G.t.n + 1 G.t.n = N", 50, ["50", "5", "3"]),
    ("1", "local k = N G.t.n = k + 1", 50, ["50", "6", "4"]),
    ("1", "G.t.n = math.max(G.t.n, N)", 50, ["50", "5", "3"]),
    ("math.huge", "G.t.n = math.min(G.t.n, N)", 2, ["2", "5", "3"]),
])
def test_only_a_number_that_is_added_to_gains_the_difference(scene, start, code, played_to, values):
    s = played(scene, f"t = {{n = {start}}}\n" + LEVEL, level=code.replace("N", "3"))
    s.do(f"t.n = {played_to}")
    assert after_each(s, "level", "t.n", UNRELATED, ("3", "5"), ("5", "3")) == values


@pytest.mark.parametrize("play, left", [("", "nil"), ("t.n = t.n + 50", "50")])
def test_a_counter_made_on_first_use_keeps_only_what_play_added(scene, play, left):
    s = played(scene, "t = {}\n" + LEVEL, level="G.t.n = (G.t.n or 0) + 3")
    s.do("do " + play + " end")
    assert after_each(s, "level", "t.n", ("G.t.n = (G.t.n or 0) + 3", "")) == [left]


def test_a_sum_is_an_integer_again_when_its_fraction_is_undone(scene):
    s = played(scene, "score = 0\n" + LEVEL, level="G.score = G.score + 100")
    s.do("score = score + 5000")
    assert after_each(s, "level", "score", ("100", "100.5"), ("100.5", "100")) == ["5100.5", "5100"]


@pytest.mark.parametrize("draw", ["return table.remove(deck)",
                                  "local card = deck[#deck] deck[#deck] = nil return card",
                                  "local n = #deck local c = deck[n] deck[n] = nil return c"])
@pytest.mark.parametrize("play, rest", [("Draw()", "a"), ('table.insert(deck, "p")', "abp")])
def test_inits_keep_the_cards_that_they_drew_and_give_them_back(scene, draw, play, rest):
    s = played(scene, f'deck = {{"a", "b", "c", "d", "e"}}\nfunction Draw() {draw} end\n' + THREE,
               late='function Init(self) self.card = "x" .. G.Draw() end')
    s.do(play)
    assert after_each(s, "late", "all[1].card, all[3].card, table.concat(deck)", UNRELATED,
                      ('"x"', '"y"'), ("G.Draw()", '"z"'), ('"z"', "G.Draw()")) == [
        f"xe xc {rest}", f"ye yc {rest}", f"yz yz {rest}cde", f"ye yc {rest}"]


@pytest.mark.parametrize("place", ["tags", "t.tags"])
def test_any_list_that_a_late_init_began_keeps_what_play_added(scene, place):
    s = played(scene, f"t = {{}}\nfunction Tag(name) {place} = {place} or {{}}\n"
               f"table.insert({place}, name) end\n" + ONE, late='function Init() G.Tag("a") end')
    s.do('Tag("p")')
    assert after_each(s, "late", f"table.concat({place})", UNRELATED, ('"a"', '"b"'),
                      ('G.Tag("b")', "--[[]]"), ("--[[]]", 'G.Tag("b")')) == ["ap", "bp", "p", "pb"]


def test_a_point_that_a_level_no_longer_defines_goes_though_play_moved_it(scene):
    s = played(scene, "t = {}\n" + LEVEL, level="G.t.at = {1, 2}")
    s.do("t.at[1] = 5")
    assert after_each(s, "level", "t.at", ("G.t.at = {1, 2}", "")) == ["nil"]


def test_a_level_that_pops_and_pushes_keeps_what_play_pushed(scene):
    s = played(scene, 'stack = {"a", "b"}\n' + LEVEL,
               level='G.top = table.remove(G.stack) table.insert(G.stack, "L")')
    s.do('table.insert(stack, "p")')
    assert after_each(s, "level", "top, table.concat(stack)", UNRELATED, ('"L"', '"M"'),
                      ('"M"', '"L"')) == ["b aLp", "b aMp", "b aLp"]


def test_the_last_number_of_a_measured_list_is_still_a_sum(scene):
    s = played(scene, "t = {0, 0}\n" + LEVEL, level="for i = 1, #G.t do G.t[i] = G.t[i] + 3 end")
    s.do("t[2] = 50")
    assert after_each(s, "level", "table.unpack(t)", ("3", "5")) == ["5 52"]

"""The frame's order, scripts on entities, and what a failing one does."""
import re

import pytest

LOUD = """
    Properties = { tag = "?" }
    function Init(self) print("init " .. self.tag) end
    function Update(self) print("update " .. self.tag) end
    function LateUpdate(self) print("late " .. self.tag) end
    function OnDestroy(self) print("end " .. self.tag) end
"""


def test_a_frame_runs_the_scene_then_entities_in_the_order_attached(scene):
    assert scene.run("""
        print("top", GetFrame(), GetTime() == 0)
        function Init()
          local first, second = CreateCube(), CreateCube()
          AttachScript(second, "loud.lua", {tag = "a"})
          AttachScript(first, "other.lua", {tag = "b"})
          AttachScript(first, "loud.lua", {tag = "c"})
        end
        function Update(dt) print("scene", GetFrame(), GetTime(), dt) end
        function LateUpdate() print("late scene") end
    """, args=["--dt", 0.25], files={"loud.lua": LOUD, "other.lua": LOUD}).lines[:12] == [
        "top\t0\ttrue", "init a", "init b", "init c", "scene\t1\t0.25\t0.25",
        "update a", "update b", "update c", "late scene", "late a", "late b", "late c"]


def test_a_script_attached_in_a_frame_starts_updating_in_the_next(scene):
    assert scene.run("""
        function Update()
          print(GetFrame())
          if GetFrame() == 1 then AttachScript(CreateCube(), "loud.lua") end
        end
    """, frames=2, files={"loud.lua": LOUD}).lines[:5] == ["1", "init ?", "2", "update ?", "late ?"]


def test_a_file_runs_once_with_its_own_globals_and_a_self_for_each_entity(scene):
    assert scene.run("""
        secret = 1
        local a, b = CreateCube(), CreateCube()
        AttachScript(a, "count.lua") AttachScript(b, "count.lua", {step = 10})
        AttachScript(a, "idle.lua")
        function LateUpdate()
          assert(GetScript(a, "count").entity == a and GetScript(a, "idle").n == nil)
          print(GetScript(a, "count").n, GetScript(b).n, shared)
        end
    """, frames=2, files={"idle.lua": "", "count.lua": """
        print("loaded", secret)
        shared = true
        Properties = { step = 1 }
        function Init(self) self.n = 0 end
        function Update(self) self.n = self.n + self.step end
    """}).lines == ["loaded\tnil", "1\t10\tnil", "2\t20\tnil"]


def test_a_misspelt_property_is_refused(scene):
    scene.run('AttachScript(CreateCube(), "loud.lua", {tga = "a"})', files={"loud.lua": LOUD},
              error=r"main\.lua:1: .*tga.*did you mean 'tag'")


@pytest.mark.parametrize("action, updates, count", [
    ("Destroy(self.entity)", "abc ac", 2), ("Destroy(Find('a'))", "abc bc", 2),
    ("Destroy(Find('c'))", "ab ab", 2), ("ClearScene()", "ab ", 0),
    ("DetachScript(self.entity, 'actor')", "abc ac", 3),
    ("SetParent(self.entity, Find('c')) Destroy(Find('c'))", "ab a", 1),
    ("SetParent(Find('a'), self.entity) SetParent(self.entity, Find('c'))", "abc abc", 3),
    ("Destroy(Find('c')) AttachScript(CreateCube('d'), 'actor.lua')", "ab abd", 3),
    ("for _ = 1, 5000 do AttachScript(CreateCube(), 'actor.lua') end", "abc abc", 5003)])
def test_a_script_may_change_anything_in_mid_frame(scene, action, updates, count):
    result = scene.render("""
        for _, name in ipairs({"a", "b", "c"}) do AttachScript(CreateCube(name), "actor.lua") end
        function LateUpdate() print(" ") end
    """, size=(8, 8), frames=2, files={"actor.lua": f"""
        function Update(self)
          local name = GetName(self.entity)
          print(name)
          if name == "b" and GetFrame() == 1 then {action} end
        end
    """})
    assert "".join(result.lines) == updates + " "
    assert result.stats["entities"] == count


@pytest.mark.parametrize("action, ended, count", [
    ("", "ab", 1), ("Destroy(self.entity)", "ab", 1), ("Destroy(Find('c'))", "abc", 0),
    ("ClearScene()", "abc", 0), ("CreateCube()", "ab", 2),
    ("SetParent(CreateCube(), self.entity)", "ab", 1),
    ("local e = CreateCube('b') SetParent(e, self.entity) AttachScript(e, 'actor.lua')", "ab", 1),
    ("SetParent(Find('c'), self.entity)", "abc", 0)])
def test_on_destroy_runs_once_for_each_whatever_it_does(scene, action, ended, count):
    lines = scene.run("""
        for _, name in ipairs({"a", "b", "c"}) do AttachScript(CreateCube(name), "actor.lua") end
        SetParent(Find("b"), Find("a"))
        function Update() Destroy(Find("a")) print(GetEntityCount()) end
    """, files={"actor.lua": f"""
        function OnDestroy(self)
          print(GetName(self.entity))
          if GetName(self.entity) == "b" then {action} end
        end
    """}).lines
    assert "".join(sorted(lines[:lines.index(str(count))])) == ended


def test_a_script_may_destroy_its_entity_in_init(scene):
    assert scene.run("""
        AttachScript(CreateCube(), "brief.lua") print(GetEntityCount())
    """, files={"brief.lua": """
        function Init(self) Destroy(self.entity) end
        function Update() print("updated") end
    """}).lines == ["0"]


FRAGILE = """
    Properties = { breaks = false }
    local function explode(self) return self.missing.field end
    function Update(self)
      self.n = (self.n or 0) + 1
      if self.breaks and self.n == 2 then explode(self) end
    end
"""


@pytest.mark.parametrize("broken", [1, 50])
def test_a_failing_instance_alone_is_paused_and_is_reported_once(scene, broken):
    scene.write("fragile.lua", FRAGILE)
    result = scene.run(f"""
        local all = {{}}
        for i = 1, 100 do
          all[i] = CreateCube() AttachScript(all[i], "fragile.lua", {{breaks = i <= {broken}}})
        end
        function LateUpdate()
          if GetFrame() == 9 then for _, e in ipairs(all) do print(GetScript(e).n) end end
        end
    """, frames=9, error=r"(?s)fragile\.lua:2: .*missing.*fragile\.lua:5")
    assert result.lines == ["2"] * broken + ["9"] * (100 - broken)
    assert len(re.findall("attempt to index", result.stderr)) == 1


def test_an_error_is_shown_over_the_picture(scene):
    lua = "AttachScript(CreateCube(), 'fragile.lua', {breaks = true})"
    scene.write("fragile.lua", FRAGILE)
    before = scene.render(lua, size=(320, 240)).pixels
    after = scene.render(lua, size=(320, 240), frames=2, error="fragile").pixels
    assert (before != after).any(axis=2)[:120].mean() > 0.2
    assert (before == after)[-40:].all()


SAMPLE = "-- Café\nprint('déjà', #[[a\nb]])\nerror('here')\n"


@pytest.mark.parametrize("content", [
    SAMPLE.encode("utf-8-sig"), SAMPLE.replace("\n", "\r\n").encode(),
    SAMPLE.replace("\n", "\r").encode(), SAMPLE.encode().replace("é".encode(), b"\xe9", 1),
    SAMPLE.replace("-- Café", "#!/usr/bin/env orrery").encode(),
    SAMPLE.replace("-- Café", "#!orrery").replace("\n", "\r\n").encode("utf-8-sig")],
    ids=["BOM", "CRLF", "CR", "Latin-1 comment", "#!", "BOM #! CRLF"])
@pytest.mark.parametrize("main", [None, "AttachScript(CreateCube(), 'mon été.lua')"])
def test_a_script_runs_however_it_was_saved(scene, content, main):
    scene.write("mes scènes/mon été.lua", content)
    path = scene.write("mes scènes/main.lua", main) if main else "mes scènes/mon été.lua"
    assert scene.run(path=path, error=r"mon été\.lua:4: here").lines == ["déjà\t3"]


@pytest.mark.parametrize("word, encoding", [("déjà", "cp1252"), ("мир", "cp1251"), ("世界", "sjis")])
def test_a_code_page_passes_through_a_script_and_is_refused_in_data(scene, word, encoding):
    result = scene.run(f"-- {word}\nprint(('{word}'):byte(1, -1))".encode(encoding), status=0,
                       error=r"\Amain.lua:2: warning: this string is not UTF-8; save[^\n]*\n\Z")
    assert result.numbers == [list(word.encode(encoding))]
    data = f'{{\n"$schema": "{word}"}}'.encode(encoding)
    for lua, name in [("ReadText('a.txt')", "a.txt"), ("ReadJSON('a.json')", "a.json"),
                      ("--", "main.scene.json")]:
        scene.run(lua, files={name: data}, error=f"{name}:2: this is not UTF-8.*save the file as")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("lua, name", [
    (None, "main.lua"), ("require('a')", "a.lua"), ("ReadText('a.txt')", "a.txt"),
    ("CreateModel('a.obj')", "a.obj"), ("--", "main.scene.json")])
def test_utf_16_is_refused_with_the_way_to_save_it(scene, lua, name, encoding):
    scene.run(lua, files={name: "-- é\n".encode(encoding)},
              error=f"{name}.*it is UTF-16.*save it as UTF-8")


def test_a_script_that_saves_its_entity_in_on_destroy_goes_on(scene):
    result = scene.run("""
        local ship, pilot = CreateEntity(), CreateEntity()
        pilot:SetParent(ship)
        pilot:AttachScript("pilot.lua")
        Destroy(ship)
        After(2 / 60, function() Destroy(pilot) end)
    """, frames=3, files={"pilot.lua": """
        function Update(self) print("flying") end
        function OnDestroy(self) print("eject") self.entity:SetParent(nil) end
    """})
    assert result.lines == ["eject", "flying", "eject"]

"""Templates and scene files: what they make, how edits reach it, and what is refused."""
import shutil

import pytest

from documents import COUNTER, LAMP, SCENE, Level, bulb, material, text, texts
from harness import ROOT

PROP, ROOM = "prop.template.json", "room.template.json"


def run(scene, files, lua=None, **expect):
    return scene.run(lua, files=texts(files), path=SCENE if lua is None else "main.lua", **expect)


def test_each_level_wins_field_by_field(scene):
    fields = ["clearcoat", "metallic", "roughness", "specular", "transmission", "sheenRoughness"]

    def level(first):
        return {name: first / 8 for name in fields[first:]}

    s = Level(scene, "m = Find('left').Material m.transmission, m.sheenRoughness = 4 / 8, 4 / 8", {
        PROP: material(**level(1)), LAMP: {"extends": PROP, **material(**level(2))},
        SCENE: {"entities": [{"name": "left", "template": LAMP, **material(**level(3))}],
                "overrides": {"left": {"Material": level(5)}}}})
    assert [s.field("left", f"Material.{name}") for name in fields] == [i / 8 for i in range(6)]


def test_children_and_scripts_are_described_further_or_taken_away(scene):
    s = Level(scene, "", {
        "count.lua": COUNTER,
        PROP: {"components": {"Rotator": {}}, "children": [bulb(range=2, intensity=2)],
               "scripts": {"count.lua": {"step": 2, "word": "base"}, "bob.lua": {}}},
        LAMP: {"extends": PROP, "components": {"Rotator": None}, "children": [bulb(range=3)],
               "scripts": {"count.lua": {"step": 3}, "bob.lua": None}},
        SCENE: {"entities": [{"name": "left", "template": LAMP, "children": [{"name": "hook"}]}]}})
    s.do("e = Find('left') c = GetScript(e, 'count')")
    assert s.ask("#GetChildren(e), e.Rotator, GetScript(e, 'bob'), c.first, c.word") == (
        "2 nil nil 3 base")
    assert [s.field("left/bulb", f"Light.{name}") for name in ("range", "intensity")] == [3, 2]


def test_the_file_comes_first_then_the_script_then_overrides(scene):
    assert run(scene, {SCENE: {
        "settings": {"Environment": {"intensity": 0.5}}, "entities": [bulb(range=2)],
        "overrides": {"bulb": {"Light": {"range": 4}}, "box": {"Rotator": {"speed": 9}}}}}, """
        print(Find("bulb").Light.range, Environment.intensity)
        function Init() Find("bulb").Light.range = 3 CreateCube("box") end
        function Update() print(Find("bulb").Light.range, Find("box").Rotator.speed) end
    """).numbers == [[2, 0.5], [4, 9]]


def test_only_a_camera_of_the_scene_file_takes_the_view(scene):
    eye = {"components": {"Camera": {}}}
    s = Level(scene, "Spawn('lamp')", {LAMP: eye, SCENE: {"entities": [{"template": LAMP}]}})
    assert s.ask("Render.camera") == "nil"
    s.put(SCENE, {"entities": [{"name": "eye", **eye}]})
    assert s.ask("GetName(Render.camera)") == "eye"


def test_paths_are_relative_to_the_file_that_names_them(scene):
    assert run(scene, {
        "kit/say.lua": "function Init() print('kit') end", "say.lua": "error('the wrong one')",
        "top.lua": "function Init() print('top') end",
        f"kit/{PROP}": {"scripts": {"say.lua": {}, "top.lua": {}}}, PROP: "wrong",
        f"kit/{LAMP}": {"extends": PROP},
        SCENE: {"entities": [{"template": f"kit/{LAMP}"}]}}).lines == ["kit", "top"]


def test_an_entity_that_a_template_names_is_its_own_instance_s(scene):
    s = Level(scene, "a, b = Spawn('lamp'), Spawn('lamp')", {
        LAMP: {"scripts": {"follow.lua": {"target": "bulb"}}, "children": [bulb()]}})
    assert s.ask("GetParent(GetScript(a).target) == a, GetParent(GetScript(b).target) == b") == (
        "true true")


BASE = {**material(roughness=0.25), "scripts": {"count.lua": {"step": 1}},
        "children": [bulb(range=2)]}
SPAWN = "for _, name in ipairs{ 'a', 'b' } do Spawn('room.template.json', name) end"
MAKERS = {
    "scene file": "",
    "set-up": SPAWN,
    "a frame": f"function Update() if GetFrame() == 2 then {SPAWN} end end",
    "a late Init": "After(0.02, function() AttachScript(Find('host'), 'maker.lua') end)",
}


@pytest.fixture(params=MAKERS)
def rooms(request, scene):
    """Rooms a and b, each with a lamp that extends the prop, five frames in."""
    placed = [{"name": name, "template": ROOM} for name in "ab" if request.param == "scene file"]
    s = Level(scene, MAKERS[request.param], {
        "count.lua": COUNTER, "maker.lua": f"function Init() {SPAWN} end",
        PROP: BASE, LAMP: {"extends": PROP}, SCENE: {"entities": [{"name": "host"}, *placed]},
        ROOM: {"children": [{"name": "lamp", "template": LAMP, **material(metallic=0.5)}]}})
    s.step(5)
    s.do("lamp, light = Find('a/lamp'), Find('a/lamp/bulb') self = GetScript(lamp, 'count')")
    return s


def test_a_template_edit_reaches_every_depth_and_keeps_the_rest_running(rooms):
    rooms.do("SetPosition(lamp, 1, 2, 3) light.Light.intensity = 7")
    count = rooms.number("self.count")
    rooms.put(PROP, {**material(roughness=0.75, metallic=1), "children": [bulb(range=6)],
                     "scripts": {"count.lua": {"step": 4}}})
    for room in "ab":
        assert rooms.field(f"{room}/lamp", "Material.roughness") == 0.75
        assert rooms.field(f"{room}/lamp", "Material.metallic") == 0.5
        assert rooms.field(f"{room}/lamp/bulb", "Light.range") == 6
    assert rooms.ask("GetPosition(lamp).z, light.Light.intensity, GetEntityCount()") == "3.0 7.0 7"
    rooms.step(1)
    assert rooms.number("self.count") == count + 4


def test_children_and_components_come_and_go_and_none_is_doubled(rooms):
    for _ in range(2):
        rooms.put(PROP, {**BASE, "children": [{}, bulb("spare"), bulb(range=2)]})
        rooms.touch()
        assert rooms.ask("GetEntityCount(), Find('a/lamp/bulb') == light") == "11 true"
        rooms.put(PROP, {**BASE, "children": [{"name": "bulb", "components": {"Rotator": {}}}]})
        assert rooms.ask("GetEntityCount(), light.Light, light.Rotator ~= nil") == "7 nil true"
    rooms.put(PROP, {**BASE, "children": []})
    assert rooms.ask("GetEntityCount(), IsValid(light)") == "5 false"


def test_scripts_come_and_go(rooms):
    rooms.put(PROP, {**BASE, "scripts": {"bob.lua": {"height": 3}}})
    assert rooms.ask("GetScript(lamp, 'count'), GetScript(lamp, 'bob').height == 3") == "nil true"
    rooms.put(PROP, BASE)
    rooms.step(2)
    assert rooms.ask("GetScript(lamp, 'count').count == 2, GetScript(lamp, 'bob')") == "true nil"


def test_a_value_that_the_template_stops_giving_goes_back_to_its_default(rooms):
    rooms.put(PROP, {**BASE, "scripts": {"count.lua": {"word": "y"}}})
    assert rooms.ask("self.word") == "y"
    rooms.put(PROP, {"scripts": {"count.lua": {}}})
    assert rooms.ask("lamp.Material.roughness, self.word") == "0.5 x"


def test_what_was_destroyed_stays_gone_and_what_was_added_stays(rooms):
    rooms.do("Destroy(light) Destroy(Find('b')) SetParent(CreateCube('extra'), lamp)")
    for reach in (3, 4):
        rooms.put(PROP, {**BASE, "children": [bulb(range=reach), bulb("spare")]})
        assert rooms.ask("Find('bulb'), Find('b'), #FindAll('spare'), GetEntityCount()") == (
            "nil nil 1 5")
        assert rooms.ask("GetParent(Find('extra')) == lamp") == "true"


def test_a_script_edit_reaches_instances_and_keeps_the_template_s_properties(rooms):
    rooms.put(PROP, {**BASE, "scripts": {"count.lua": {"step": 2}}})
    count = rooms.number("self.count")
    rooms.edit("self.count, self.first = 0,", "self.new = 5 self.count, self.first = 0,",
               "count.lua")
    rooms.step(1)
    assert rooms.ask(f"self.new, self.count == {count + 2}, GetEntityCount()") == "5 true 7"


def test_a_template_can_change_its_base(rooms):
    rooms.scene.write("other.template.json", text({**material(roughness=1), "children": [{}, {}]}))
    rooms.put(LAMP, {"extends": "other.template.json"})
    assert rooms.ask("lamp.Material.roughness, #GetChildren(lamp), IsValid(light)") == "1.0 2 false"


@pytest.mark.parametrize("bad", [material(roughness="rough"), {"extends": LAMP},
                                 {"scripts": {"count.lua": {"step": "x"}}}])
def test_a_bad_template_edit_leaves_the_scene_as_it_was(rooms, bad):
    before = rooms.ask(":hash")
    rooms.scene.write(PROP, text(bad))
    assert ".template.json:" in rooms.says(":reload")
    assert rooms.ask(":hash") == before
    rooms.put(PROP, {**BASE, **material(roughness=1)})
    assert rooms.field("b/lamp", "Material.roughness") == 1


def test_a_rewind_applies_the_templates_as_they_are_now(rooms):
    rooms.put(PROP, {**BASE, "children": [bulb(range=9), {}]})
    for frame in (3, 0, 5):
        rooms.do(f":seek {frame}")
        if frame:
            assert rooms.ask("Find('b/lamp/bulb').Light.range, GetEntityCount()") == "9.0 9"


def test_a_watched_template_needs_no_command(scene):
    s = Level(scene, "", {LAMP: material(roughness=0)}, watches=True)
    s.do("Spawn('lamp', 'late')")
    scene.write(LAMP, text(material(roughness=1)))
    s.live.wait_for_error("^reloaded")
    assert s.field("late", "Material.roughness") == 1


@pytest.mark.parametrize("path", [".", "main.lua", SCENE])
def test_a_scene_is_found_by_either_name_with_either_file_absent(scene, path):
    say = {"say.lua": "function Init() print('file') end"}
    files = texts({**say, SCENE: {"entities": [{"scripts": {"say.lua": {}}}]}})
    assert scene.run(files=files, path=path).lines == ["file"]
    assert scene.run("print('script')", path=path).lines == ["file", "script"]
    (scene.folder / SCENE).unlink()
    assert scene.run(path=path).lines == ["script"]


@pytest.mark.parametrize("first, second", [("main.lua", SCENE), (SCENE, "main.lua")])
def test_the_other_file_may_appear_and_go_while_the_scene_runs(scene, first, second):
    files = texts({"main.lua": "CreateCube()", SCENE: {"entities": [{}]}})
    s = Level(scene, None, {first: files[first]}, watches=True)
    scene.write(second, files[second])
    s.live.wait_for_error("^reloaded")
    assert s.ask("GetEntityCount()") == "2"
    (scene.folder / second).unlink()
    s.do(":reload")
    assert s.ask("GetEntityCount()") == "1"


def test_a_bom_crlf_comments_and_trailing_commas_load(scene):
    files = {SCENE: '// One\n{"entities": [{"name": "a,]", "template": "lámp x",},],}',
             "lámp x.template.json": '{/* "x": \n */ "components": {"Light": {"range": 3,},},}//'}
    saved = {name: ("\ufeff" + item.replace("\n", "\r\n")).encode() for name, item in files.items()}
    assert run(scene, saved, "print(Find('a,]').Light.range)").numbers == [[3]]


@pytest.mark.parametrize("line, cause", [
    ('"components": {"Material": {"roughness": "rough"}}', "Material.roughness: expected a number"),
    ('"components": {"Material": {"roughness": 2}}', "Material.roughness"),
    ('"components": {"Transform": {"position": [1, 2]}}', "expected a vector"),
    ('"components": {"Transform": {"position": [1, 2, 1e99]}}', "Transform.position"),
    ('"components": {"Light": {"type": "pint"}}', "point"),
    ('"components": {"Mesh": {"source": "nowhere.obj"}}', "nowhere.obj"),
    ('"components": []', "expected an object"),
    ('"children": [3]', "expected an object"),
    ('"children": [{"name": "a/b"}]', "/"),
    ('"children": [{"template": "main.scene.json"}]', "a scene, not a template"),
    ('"scripts": {"bob.lua": {"height": "high"}}', "height"),
    ('"scripts": {"nowhere.lua": {}}', "nowhere.lua"),
    ('"extends": "nowhere.template.json"', "nowhere.template.json"),
    ('"extends": "lamp.template.json"', "cycle"),
    ('"children": [{"template": "./lamp.template.json"}]', "cycle"),
    ('"format": 2', "newer"),
    ('"format": "1"', "format"),
    ('"children": [], "children": []', "duplicate"),
    ('"children": [,]', ""),
    ('/* open', "comment"),
    ('"x": ' + "[" * 5000, "deep"),
], ids=lambda value: value[:50])
def test_a_fault_is_told_with_its_file_and_line(scene, line, cause):
    files = {LAMP: "{ // One\r\n/* Two */\r\n" + line + "\r\n}",
             SCENE: {"entities": [{"template": LAMP}]}}
    run(scene, files, error=rf"(?m)^{LAMP}:3: .*{cause}")
    scene.command("check", SCENE, error=rf"{LAMP}:3: .*{cause}")


def test_a_failed_spawn_leaves_nothing_and_can_be_caught(scene):
    files = {LAMP: {"children": [{}, {"components": {"Mesh": {"source": "nowhere.obj"}}}]}}
    assert run(scene, files, "print(pcall(Spawn, 'lamp') or GetEntityCount())").lines == ["0"]


@pytest.mark.parametrize("extends", [False, True])
def test_templates_that_multiply_are_refused_before_anything_is_made(scene, extends):
    files = {"t40.template.json": {}, SCENE: {"entities": [{"template": "t0"}]}}
    for i in range(40):
        inner = {"template": f"t{i + 1}"}
        files[f"t{i}.template.json"] = (
            {"extends": f"t{i + 1}", "children": [inner]} if extends else {"children": [inner] * 9})
    run(scene, files, error=r"t\d+.template.json:\d+: .*limit of 2000000 entities")


def test_a_chain_of_templates_has_a_limit(scene):
    files = {f"t{i}.template.json": {"extends": f"t{i + 1}"} for i in range(250)}
    run(scene, {**files, "t250.template.json": {}}, "Spawn('t60')")
    scene.run("Spawn('t0')", error=r"t200.template.json:3: .*200 deep")


@pytest.mark.parametrize("body", ["Spawn('lamp')", "Spawn('lamp') Spawn('lamp')"])
def test_a_template_whose_script_spawns_it_is_stopped(scene, body):
    result = run(scene, {"again.lua": f"function Init() {body} end",
                         LAMP: {"scripts": {"again.lua": {}}, "children": [{}] * 5}},
                 "Spawn('lamp')", error=r"again.lua:1: .*nested too deeply")
    assert "time limit" not in result.stderr


@pytest.mark.parametrize("document", [
    {"extends": "../out.template.json"}, {"children": [{"template": "link.template.json"}]},
    {"scripts": {"../out.lua": {}}}, {"model": "../out.obj"}, material(colorMap="../out.png"),
    {"components": {"Mesh": {"source": "../out.obj"}}}])
def test_a_template_reads_only_what_a_script_may(scene, document):
    shutil.copy(ROOT / "tests/fuzz/scene/dot.png", scene.folder / "out.png")
    files = texts({"out.template.json": {}, "out.lua": "", f"in/{LAMP}": document,
                   "out.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                   "in/main.lua": "Spawn('lamp')"})
    (scene.folder / "in").mkdir()
    (scene.folder / "in/link.template.json").symlink_to("../out.template.json")
    scene.run(files=files, path="in", error=rf"{LAMP}:\d+: .*--allow-read")
    scene.run(path="in", args=["--allow-read", "."])


def test_what_is_unknown_is_warned_about_once_and_stops_nothing(scene):
    files = {LAMP: '{"components": {\n"Ligth": {},\n"Light": {"rnage": 1}},\n"tags": 1,\n'
                   '"scripts": {"bob.lua": {"hieght": 1}}}',
             SCENE: '{"overrides": {\n"gone": {"Light": {}}}}'}
    said = run(scene, files, "Spawn('lamp') Spawn('lamp')", error="", status=0).stderr
    assert sorted(line.split(" warning:")[0] for line in said.splitlines()) == [
        *(f"{LAMP}:{line}:" for line in (2, 3, 4, 5)), f"{SCENE}:2:"]
    assert scene.command("check", ".", error="Ligth", status=0)


def test_format_1_always_loads_to_the_same_values(scene):
    """The files in format1 are never to be changed: they stand for those that users have saved."""
    shutil.copytree(ROOT / "tests/scenes/format1", scene.folder, dirs_exist_ok=True)
    assert scene.run().stdout == (scene.folder / "expected.txt").read_text()

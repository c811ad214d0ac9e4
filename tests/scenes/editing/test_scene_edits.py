"""The console's edits: what they change, what a save writes, and that nothing is lost."""
import json
import re
import resource

import pytest

from console import Session
from documents import COUNTER, LAMP, SCENE, Level, bulb, material, text

LUA = """
    local box = CreateCube("box")
    SetRoughness(box, 0.25)
    AttachScript(box, "count.lua", { step = 2 })
    Spawn("lamp.template.json", "right")
"""
TEMPLATE = {**material(roughness=0.25), "scripts": {"count.lua": {"step": 2}},
            "children": [bulb(range=2)]}
LEFT = {"name": "left", "template": LAMP}


def start(scene, document=None, **options):
    return Level(scene, LUA, {"count.lua": COUNTER, LAMP: TEMPLATE,
                              SCENE: document or {"entities": [LEFT]}}, **options)


@pytest.fixture
def s(scene):
    return start(scene)


@pytest.mark.parametrize("path, name, read, old", [
    ("left", "Material.roughness", "Material.roughness", 0.25),
    ("right", "Material.roughness", "Material.roughness", 0.25),
    ("box", "Material.roughness", "Material.roughness", 0.25),
    ("left/bulb", "Light.range", "Light.range", 2),
    ("right/bulb", "Light.range", "Light.range", 2),
    ("left", "count.step", "Material and GetScript(Find('left')).step", 2),
    ("right", "count.step", "Material and GetScript(Find('right')).step", 2),
    ("box", "count.step", "Material and GetScript(Find('box')).first", 2),
])
def test_an_edit_can_be_undone_redone_saved_and_unset(s, path, name, read, old):
    original = s.read()
    for line, value in [(f":set {path} {name} 1", 1), (":undo", old), (":redo", 1),
                        (":restart", 1), (":reload", 1)]:
        s.do(line)
        assert s.field(path, read) == value, line
    s.store()
    s = s.relaunch()
    assert not s.start_errors and s.field(path, read) == 1
    s.do(f":unset {path} {name}")
    assert s.field(path, read) == old
    s.store()
    assert s.read() == original


@pytest.mark.parametrize("name, value, read, shown", [
    ("Transform.position", "[1, 2.5, -3]", "GetPosition(e).y", "2.5"),
    ("Transform.rotation", '{"x": 0, "y": 270, "z": 0}', "GetRotation(e).y", "270.0"),
    ("Transform.scale", "-2", "GetScale(e).z", "-2.0"),
    ("Material.color", '"#ff000000"', "e.Material.color.r, e.Material.color.a", "1.0 0.0"),
    ("Material.color", "[0, 0.5, 0]", "e.Material.color.g", "0.5"),
    ("Material.unlit", "true", "e.Material.unlit", "true"),
    ("Mesh.source", '"torus"', "e.Mesh.source == 'torus'", "true"),
    ("Mesh.shadows", '["receive"]', "table.concat(e.Mesh.shadows)", "receive"),
    ("Light.type", '"spot"', "e.Light.type", "spot"),
    ("count.word", r'"a \"b\" c.d %s é"', "GetScript(e).word", 'a "b" c.d %s é'),
])
def test_every_type_survives_a_save(s, name, value, read, shown):
    s.do(f":set left {name} {value}", f":set box {name} {value}")
    s.store()
    for _ in range(2):
        for path in ("left", "box"):
            s.do(f"e = Find('{path}')")
            assert s.ask(read) == shown
        s = s.relaunch()


def test_settings_entities_as_values_and_names_with_blanks(scene):
    s = Level(scene, "AttachScript(CreateCube('my cube'), 'follow.lua') CreateCamera('eye')\n"
                     "CreateCamera('old eye.x') CreateCamera()")
    s.do(":set Environment.intensity 2", ':set my cube follow.target "eye"',
         ':set "old eye.x" Camera.fov 9', ':set / Render.camera "old eye.x"')
    s.store()
    s = s.relaunch()
    s.do("f = GetScript(Find('my cube')) c = Render.camera")
    assert s.ask("Environment.intensity, GetName(f.target), GetName(c), c.Camera.fov") == (
        "2.0 eye old eye.x 9.0")


@pytest.mark.parametrize("path", ["", "/", '""', "Settings", "Render"])
def test_the_settings_go_by_several_names(s, path):
    s.do(f":set {path} Render.exposure 2")
    assert s.number("Render.exposure") == 2


@pytest.mark.parametrize("line, cause", [
    (":set lfet Material.roughness 1", "left"), (":set left Material.ruoghness 1", "roughness"),
    (":set left Materail.roughness 1", "Material"), (':set left Material.roughness "x"', "number"),
    (":set left Material.roughness 7", "1"), (":set left count.step 11", "10"),
    (":set left count.stpe 1", "step"), (":set left Material.roughness", "JSON"),
    (':set left Mesh.source "nowhere.obj"', "nowhere.obj"), (":set left", "path"),
    (':set box Material.colorMap "../out.png"', "out.png"), (":undo", "nothing"),
    (":redo", "nothing"), (":unset left Material.x", "no field")])
def test_a_wrong_edit_says_why_and_changes_nothing(s, line, cause):
    before = s.ask(":hash")
    assert cause in s.says(line)
    assert s.ask(":hash") == before
    assert s.says(":save") == "there are no edits to save"


@pytest.mark.parametrize("path", ["left", "right"])
def test_an_override_that_equals_the_template_stays_an_override(s, path):
    s.do(f":set {path} Material.roughness 0.25", f":set {path}/bulb Light.range 2",
         f":set {path} count.step 2")
    s.store()
    s = s.relaunch()
    s.put(LAMP, {**material(roughness=1), "scripts": {"count.lua": {"step": 5}},
                 "children": [bulb(range=9)]})
    read = (f"Find('{path}').Material.roughness, Find('{path}/bulb').Light.range, "
            f"GetScript(Find('{path}')).step + 0.0")
    assert s.ask(read) == "0.25 2.0 2.0"
    s.do(f":unset {path} Material.roughness", f":unset {path}/bulb Light.range",
         f":unset {path} count.step")
    assert s.ask(read) == "1.0 9.0 5.0"


def test_an_edit_sets_the_running_value_even_if_the_definition_stays(s):
    for line in (":set left Transform.position [0, 0, 0]", ":set left Transform.position [0, 0, 0]",
                 ":unset left Transform.position", ":undo", ":redo"):
        s.do("SetPosition(Find('left'), 5, 5, 5)", line)
        assert s.field("left", "Transform.position.x") == 0


def test_init_sees_an_edit_of_one_among_entities_of_the_same_name(scene):
    s = Level(scene, """
        for _ = 1, 2 do
          local herd = CreateEntity("herd")
          for _ = 1, 2 do
            local cow = CreateEntity("cow")
            cow:SetParent(herd)
            cow:AttachScript("count.lua")
          end
        end
        function seen(n) return GetScript(FindAll("cow")[n]).first // 1 | 0 end
    """, {"count.lua": COUNTER})
    s.do(":set herd/cow#2 count.step 2", ":set herd#2/cow count.step 3")
    s.store()
    assert s.relaunch().ask("seen(1), seen(2), seen(3), seen(4)") == "1 2 3 1"


@pytest.mark.parametrize("named, made", [(".", SCENE), ("cave.scene.json", "cave.scene.json")])
def test_the_editor_starts_a_scene_that_has_no_file_until_it_is_saved(scene, named, made):
    def edit(*lines, error="no scene"):
        return scene.command("edit", named, "--headless", "--size", "320x200", "--console",
                             "--paused", stdin="".join(line + "\n" for line in lines),
                             error=error, status=0)

    edit()
    assert not list(scene.folder.iterdir())
    edit(":set Environment.intensity 2", ":save")
    assert [path.name for path in scene.folder.iterdir()] == [made]
    assert edit("Environment.intensity", error=None).numbers == [[2]]


def test_an_edit_disturbs_nothing_else_and_prints_nothing(scene):
    s = Level(scene, "print('set-up') n = 0 CreateCube('box'):AttachScript('count.lua')\n"
                     "function Update() n = n + 1 end", {"count.lua": COUNTER})
    s.step(4)
    s.do("e = Find('box') CreateCube()")
    assert s.do(":set box count.step 3", ":set box Rotator.speed 5", ":undo") == []
    s.step(1)
    assert s.ask("n, GetScript(e).count == 7, e.Rotator, GetEntityCount()") == "5 true nil 2"


def test_a_save_writes_where_things_spawn_and_not_where_they_are(s):
    s.do(":set left Rotator.speed 90", ":set left Transform.position [1, 0, 0]", ":step 30",
         "SetPosition(Find('left'), 9, 9, 9) Destroy(Find('left/bulb')) Spawn('lamp', 'late')",
         "Environment.intensity = 3", ":set left Material.metallic 1")
    s.store()
    assert s.read() == {"format": 1, "entities": [{**LEFT, "components": {
        "Transform": {"position": [1, 0, 0]}, "Rotator": {"speed": 90},
        "Material": {"metallic": 1}}}]}
    assert s.read(LAMP) == {"format": 1, **TEMPLATE}


def test_the_order_of_edits_does_not_show_and_one_value_is_one_line(scene):
    edits = [":set right/bulb Light.range 0.1", ":set box Material.metallic 1",
             ":set left Rotator.speed 1", ":set left Material.metallic 1",
             ":set left Material.color [1, 0, 0]", ":set box count.step 3", ":set Render.bloom 0"]
    saved = []
    for order in (edits, edits[::-1]):
        s = start(scene)
        s.do(*order)
        s.store()
        saved.append(s.bytes())
    assert saved[0] == saved[1] and b'"range": 0.1\n' in saved[0]
    s = s.relaunch()
    s.says(":save", *edits, ":save")
    assert s.bytes() == saved[0]
    s.says(":set left Rotator.speed 2", ":save")
    assert s.bytes() == saved[0].replace(b'"speed": 1', b'"speed": 2')


def test_undo_goes_back_past_a_save_to_the_file_as_it_was(s):
    original = s.read()
    s.do(":set left Material.metallic 1", f":set {LAMP}/bulb Light.range 7")
    assert [s.field(f"{path}/bulb", "Light.range") for path in ("left", "right")] == [7, 7]
    s.store()
    assert s.read(LAMP)["children"] == [bulb(range=7)]
    s.do(":reload", ":undo", ":undo")
    s.store()
    assert s.read() == original and s.read(LAMP)["children"] == [bulb(range=2)]
    s.do(":set box Material.metallic 1")
    assert "nothing" in s.says(":redo")


def test_edits_outlast_a_rewind_and_can_be_undone_there(s):
    s.do(":step 10", ":set box count.step 5", ":set left Material.metallic 1", ":step 10")
    s.do(":seek 4", ":step 1")
    assert s.ask("GetScript(Find('box')).count == 13, Find('left').Material.metallic") == "true 1.0"
    s.do(":undo", ":seek 15")
    assert s.ask("GetScript(Find('box')).step == 5, Find('left').Material.metallic") == "true 0.0"
    s.store()
    assert s.read()["overrides"] == {"box": {"count": {"step": 5}}}


def test_an_entity_made_later_is_edited_only_as_it_runs(s):
    s.do("Spawn('lamp', 'late')")
    assert "cannot be saved" in s.says(":set late Material.roughness 1")
    s.says(":set late count.step 3")
    s.put(LAMP, {**TEMPLATE, **material(roughness=0), "scripts": {"count.lua": {"step": 5}}})
    s.do(f":set {LAMP} Material.roughness 0.5")
    assert s.ask("Find('late').Material.roughness, GetScript(Find('late')).step == 3") == "1.0 true"
    s.do(":undo", ":undo", ":undo")
    assert s.field("late", "Material.roughness") == 0.25
    assert s.says(":save") == "there are no edits to save"


ROW = """
    local function post(x)
      local e = CreateCube()
      SetPosition(e, x, 0, 0)
      return e
    end
    posts = { post(0) }
    for x = 1, 3 do posts[#posts + 1] = post(x) end
    local done = true
    CreateEntity("tag"):SetParent(posts[3])
"""
METALS = "(function() local t = '' for _, e in ipairs(posts) do " \
         "t = t .. math.floor(e.Material.metallic) end return t end)()"


def tune_third_post(scene):
    """The path to an unnamed entity is learnt from that of its child."""
    s = Level(scene, ROW)
    s.says(":set tag Rotator.speed 1", ":save")
    (path,) = s.read()["overrides"]
    s.do(":undo", f":set {path.removesuffix('/tag')} Material.metallic 1")
    s.store()
    assert s.ask(METALS) == "0010"
    return s


@pytest.mark.parametrize("is_live", [True, False])
@pytest.mark.parametrize("old, new", [
    ("local function", "CreateCube()\n\n-- A row.\nlocal function"),
    ("posts = {", "post(9)\nposts = {"), ("x = 1, 3", "x = 1, 6 // 2"),
    ("  local e", "\t\tlocal e"), ("CreateCube()", "CreateSphere()")])
def test_an_unnamed_entity_keeps_its_override_through_a_script_edit(scene, old, new, is_live):
    s = tune_third_post(scene)
    s.change("main.lua", old, new)
    if is_live:
        s.do(":reload")
        assert s.ask(METALS) == "0010"
    s = s.relaunch()
    assert not s.start_errors and s.ask(METALS) == "0010"


def test_a_path_that_a_live_edit_breaks_is_mended(scene):
    s = tune_third_post(scene)
    s.change("main.lua", "x = 1, 3", "x = 1, 6 // 2")
    s.change("main.lua", "local done = true", "")
    assert "save the scene" in s.says(":reload")
    s.store()
    s = s.relaunch()
    assert not s.start_errors and s.ask(METALS) == "0010"


def test_an_override_waits_for_an_entity_that_was_renamed(s):
    s.do(":set box Material.metallic 1")
    s.store()
    s.change("main.lua", '"box"', '"crate"')
    assert re.search(rf"{SCENE}:\d+: warning: there is no entity 'box'", s.says(":reload"))
    s.do(":set crate Rotator.speed 1")
    s.store()
    assert s.read()["overrides"]["box"] == {"Material": {"metallic": 1}}
    s.change("main.lua", '"crate"', '"box"')
    s.says(":reload")
    assert s.field("box", "Material.metallic") == 1


def test_what_is_unknown_is_kept_through_a_save(scene):
    odd = [1, 0.1, 1e300, 2 ** 53 + 1, None, "é\n\x1b", {"b": {}, "a": []}]
    document = {"notes": odd, "settings": {"Wind": {"x": odd}}, "overrides": {
        "gone": {"Light": {"range": 1}}, "box": {"Wings": {"x": odd}, "tag": 1}}, "entities": [{
            **LEFT, "tag": odd, "scripts": {"count.lua": {"old": odd}},
            "components": {"Wings": {"span": odd}, "Material": {"fur": odd}}}]}
    s = start(scene, document)
    assert len(s.start_errors.splitlines()) == 9
    s.do(":set left Material.metallic 1", ":set box Material.metallic 1",
         ":unset box Material.metallic")
    s.store()
    document["entities"][0]["components"]["Material"]["metallic"] = 1
    assert s.read() == {"format": 1, **document}


def test_a_save_keeps_comments_and_an_undone_edit_keeps_every_byte(scene):
    original = b'\xef\xbb\xbf// Mine.\r\n{"entities": [{"name": "left"},]}\r\n'
    s = start(scene, original)
    s.do(":set left Rotator.speed 1", ":undo")
    s.says(":save")
    assert s.bytes() == original
    s.do(":redo")
    s.store()
    comment, rest = s.bytes().split(b"\n", 1)
    assert comment == b"// Mine." and not list(scene.folder.glob("*.bak"))
    assert json.loads(rest)["entities"] == [
        {"name": "left", "components": {"Rotator": {"speed": 1}}}]


def test_numbers_are_written_short_and_keep_their_kind(scene):
    s = start(scene, {"notes": [0.5, -12.25, 3.0, 1e20, 1.5e-7], "entities": [LEFT]})
    s.do(":set left Rotator.speed 1")
    s.store()
    assert b"[0.5, -12.25, 3.0, 1e+20, 1.5e-07]" in s.bytes()


THEIRS = {"entities": [LEFT, {"name": "theirs"}]}


@pytest.mark.parametrize("watches", [False, True])
def test_a_file_changed_on_disk_is_not_overwritten_unasked(scene, watches):
    s = start(scene, watches=watches)
    s.do(":set left Material.metallic 1")
    scene.write(SCENE, text(THEIRS))
    if watches:
        s.live.wait_for_error("^reloaded")
    for _ in range(2):
        assert "nothing was saved" in s.says(":save")
    assert s.bytes() == text(THEIRS).encode()
    s.says(":reload")
    s.store()
    assert s.read()["entities"] == [{**LEFT, **material(metallic=1)}, {"name": "theirs"}]


@pytest.mark.parametrize("theirs", [text(THEIRS), '{"entities": [', '{"format": 2}'])
def test_a_change_made_before_the_first_edit_is_safe_too_and_is_backed_up(s, theirs):
    s.scene.write(SCENE, theirs)
    assert "nothing was saved" in s.says(":set left Material.metallic 1", ":save")
    assert s.bytes() == theirs.encode()
    s.says(":save overwrite")
    assert s.bytes(SCENE + ".bak") == theirs.encode()
    assert s.read()["entities"] == [{**LEFT, **material(metallic=1)}]


def test_undo_leaves_what_someone_else_has_saved_since(s):
    s.do(":set left Material.metallic 1")
    s.store()
    s.put(SCENE, {"entities": [*s.read()["entities"], {"name": "theirs"}]})
    s.do(":undo")
    s.store()
    assert s.read() == {"format": 1, **THEIRS}


def test_a_scene_file_that_appears_is_not_overwritten(scene):
    s = Level(scene, "CreateCube('box')")
    s.do(":set box Material.metallic 1")
    scene.write(SCENE, text({"entities": [{}]}))
    assert "nothing was saved" in s.says(":save")
    s.says(":reload", ":save")
    assert s.read() == {"format": 1, "entities": [{}],
                        "overrides": {"box": {"Material": {"metallic": 1}}}}


def test_a_scene_file_that_was_deleted_is_saved_afresh(s):
    s.do(":set left Material.metallic 1")
    (s.scene.folder / SCENE).unlink()
    s.says(":reload")
    s.store()
    assert s.read()["entities"] == [{**LEFT, **material(metallic=1)}]


def test_a_full_disk_leaves_the_old_file_and_the_edits(s):
    original, names = s.bytes(), sorted(s.scene.folder.iterdir())
    s.do(":set left Material.metallic 1")
    _, most = resource.prlimit(s.live.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(s.live.process.pid, resource.RLIMIT_FSIZE, (40, most))
    assert "cannot write" in s.says(":save")
    assert s.bytes() == original and sorted(s.scene.folder.iterdir()) == names
    resource.prlimit(s.live.process.pid, resource.RLIMIT_FSIZE, (most, most))
    s.store()
    assert s.relaunch().field("left", "Material.metallic") == 1


def test_a_kill_in_mid_save_leaves_a_whole_file(scene):
    s = start(scene, {"entities": [LEFT], "$schema": "x" * 4_000_000})
    s.do(":set left Material.metallic 1")
    original, count = s.bytes(), len(list(scene.folder.iterdir()))
    s.live.send(":save")
    while len(list(scene.folder.iterdir())) == count and (
            scene.folder / SCENE).stat().st_size == len(original):
        assert s.live.process.poll() is None
    scene.kill(s.live)
    assert s.bytes() == original or s.read()["entities"] == [{**LEFT, **material(metallic=1)}]
    s = Level(scene)
    assert not list(scene.folder.glob(".*.tmp"))


def test_unsaved_edits_are_kept_aside_at_exit(s):
    original = s.bytes()
    s.do(":set left Material.metallic 1")
    copy = re.search(r"a copy with them is in (.*)", s.live.finish().stderr)[1]
    assert s.bytes() == original
    assert s.read(copy)["entities"] == [{**LEFT, **material(metallic=1)}]


def test_the_first_save_of_a_scene_file_runs_no_set_up_again(scene):
    session = Session(scene, 'CreateCube("box") print("set up")')
    out, _ = session.try_lines(":set box Material.roughness 0.1", ":save", ":reload")
    assert out == []
    assert (scene.folder / "main.scene.json").exists()

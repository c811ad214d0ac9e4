"""Unsaved edits, hand edits of the same file, and undo: each stays with its own entity."""
import json
import re

import pytest

from documents import LAMP, SCENE, Level, bulb, material, text

KEPT = "has changed on disk; your unsaved edits are kept on top of it"


def post(x, name="post", **more):
    entity = {"components": {"Transform": {"position": [x, 0, 0]}, **more}}
    return {"name": name, **entity} if name else entity


def metals(entities):
    """The x of each entity that has been made metallic."""
    return [entity["components"]["Transform"]["position"][0] for entity in entities
            if entity["components"].get("Material", {}).get("metallic")]


ROWS = {
    "inserted before": [post(9), post(1), post(2), post(3)],
    "two inserted": [post(1), post(8), post(9), post(2), post(3)],
    "deleted before": [post(2), post(3)],
    "reversed": [post(4), post(3), post(2), post(1)],
    "rotated": [post(2), post(3), post(1)],
    "renamed": [post(1), post(2, "pillar"), post(3)],
    "another renamed": [post(1, "pillar"), post(2), post(3)],
    "edited and moved": [post(9), post(1), post(2, Rotator={"speed": 1}), post(3)],
}


@pytest.mark.parametrize("is_nested", [False, True], ids=["top", "children"])
@pytest.mark.parametrize("change", ROWS)
def test_an_unsaved_edit_stays_with_its_entity_among_namesakes(scene, change, is_nested):
    def document(row):
        return {"entities": [{"name": "row", "children": row}] if is_nested else row}

    s = Level(scene, files={SCENE: document([post(1), post(2), post(3)]), "main.lua": "--"})
    s.do(f":set {'row/' * is_nested}post#2 Material.metallic 1")
    scene.write(SCENE, text(document(ROWS[change])))
    said = s.says(":reload")
    assert KEPT in said and "conflict" not in said
    s.store()
    row = s.read()["entities"][0]["children"] if is_nested else s.read()["entities"]
    assert metals(row) == [2]
    for entity in row:
        entity["components"].pop("Material", None)
    assert row == ROWS[change]


@pytest.mark.parametrize("row", [
    [post(1), post(3)], [post(1), post(2, Material={"metallic": 0.5}), post(3)]],
    ids=["deleted", "the same field"])
def test_a_clash_is_a_conflict_and_an_overwrite_backs_their_file_up(scene, row):
    s = Level(scene, "--", {SCENE: {"entities": [post(1), post(2), post(3)]}})
    s.do(":set post#2 Material.metallic 1")
    theirs = scene.write(SCENE, text({"entities": row})).read_bytes()
    assert "conflict" in s.says(":reload")
    assert "nothing was saved" in s.says(":save") and s.bytes() == theirs
    s.says(":save overwrite")
    assert metals(s.read()["entities"]) == [2] and s.bytes(SCENE + ".bak") == theirs


def test_an_unsaved_edit_of_a_template_stays_with_its_child(scene):
    s = Level(scene, "Spawn('lamp')", {LAMP: {"children": [bulb(range=1), bulb(range=2)]}})
    s.do(f":set {LAMP}/bulb Light.intensity 5")
    scene.write(LAMP, text({"children": [bulb(range=7), bulb(range=1), bulb(range=2)]}))
    assert KEPT in s.says(":reload")
    s.store()
    assert s.read(LAMP)["children"] == [bulb(range=7), bulb(range=1, intensity=5), bulb(range=2)]


def test_an_unsaved_override_follows_an_entity_that_a_script_renames(scene):
    s = Level(scene, "CreateCube('box')")
    s.do(":set box Material.metallic 1")
    s.change("main.lua", "box", "crate")
    s.says(":reload")
    s.store()
    assert s.read()["overrides"] == {"crate": {"Material": {"metallic": 1}}}


@pytest.mark.parametrize("is_saved", [False, True])
def test_undo_and_redo_keep_a_hand_edit_and_find_their_entity(scene, is_saved):
    s = Level(scene, "--", {SCENE: {"entities": [post(1), post(2)]}})
    s.do(":set post#2 Material.metallic 1")
    if is_saved:
        s.store()
    by_hand = [post(9), post(1, Rotator={"speed": 3}), s.read()["entities"][1]]
    scene.write(SCENE, text({"entities": by_hand}))
    s.says(":reload", ":undo", ":save")
    assert s.read()["entities"] == [*by_hand[:2], post(2)]
    s.says(":redo", ":save")
    assert s.read()["entities"] == [*by_hand[:2], post(2, Material={"metallic": 1})]


def test_undo_after_a_rewind_leaves_the_entity_that_took_the_place(scene):
    s = Level(scene, "function Update() if GetFrame() == 5 then CreateCube('shot') end end")
    s.says(":step 6", ":set shot Transform.scale 3", ":seek 2", "SetScale(CreateCube('house'), 8)",
           ":undo")
    assert s.field("house", "Transform.scale.x") == 8
    s.says(":redo")
    assert s.field("house", "Transform.scale.x") == 8


def group(name, *children):
    return {"name": name, "children": list(children)}


@pytest.mark.parametrize("before, path, after", [
    ([post(1, "door")], "door", [post(1, "back-door"), post(9, "door")]),
    ([post(1, "p1"), post(2, "p2")], "p2", [post(0, "p1"), post(1, "p2"), post(2, "p3")]),
    ([post(1), post(5, "q"), post(1)], "post", [post(5, "q"), post(1)]),
], ids=["name reused", "renumbered", "twin deleted"])
def test_an_entity_that_may_be_either_of_two_is_a_conflict(scene, before, path, after):
    s = Level(scene, "--", {SCENE: {"entities": before}})
    s.do(f":set {path} Material.metallic 1")
    scene.write(SCENE, text({"entities": after}))
    assert "conflict" in s.says(":reload")


def test_an_unsaved_edit_follows_its_entity_when_two_swap_parents(scene):
    s = Level(scene, "--", {SCENE: {"entities": [group("a", post(1)), group("b", post(2))]}})
    s.do(":set a/post Material.metallic 1")
    scene.write(SCENE, text({"entities": [group("a", post(2)), group("b", post(1))]}))
    assert KEPT in s.says(":reload")
    s.store()
    assert [metals(parent["children"]) for parent in s.read()["entities"]] == [[], [1]]


@pytest.mark.parametrize("meanwhile", [[post(2, "b")], [post(7, "a"), post(2, "b")]],
                         ids=["cut", "changed"])
def test_a_conflict_ends_when_the_file_goes_back(scene, meanwhile):
    original = {"entities": [post(1, "a"), post(2, "b")]}
    s = Level(scene, "--", {SCENE: original})
    s.do(":set a Transform.position [5, 0, 0]")
    for document, clashes in ({"entities": meanwhile}, True), (original, False):
        scene.write(SCENE, text(document))
        assert ("conflict" in s.says(":reload")) == clashes
    s.says(":save")
    assert s.read()["entities"] == [post(5, "a"), post(2, "b")]


@pytest.mark.parametrize("saves", [False, True])
def test_undo_in_a_conflict_takes_back_one_edit_and_shows_what_it_hid(scene, saves):
    s = Level(scene, "--", {SCENE: {"entities": [post(1, "a"), post(2, "b"), post(3, "c")]}})
    s.do(":set a Transform.position [5, 0, 0]")
    scene.write(SCENE, text({"entities": [post(6, "a"), post(7, "b"), post(3, "c")]}))
    s.says(":reload", ":set b Transform.position [2, 0, 0]", ":set c Transform.position [4, 0, 0]",
           *[":save overwrite"] * saves)
    for command, expected in [(":undo", [5, 2, 3]), (":undo", [5, 7, 3]), (":undo", [6, 7, 3]),
                              (":redo", [5, 7, 3]), (":redo", [5, 2, 3])]:
        s.do(command)
        assert [s.field(name, "Transform.position.x") for name in "abc"] == expected


def cubes(*places):
    return "".join(f"SetPosition(CreateCube('post'), {x}, 0, 0)\n" for x in places)


METALLIC_X = ("(function() for _, e in ipairs(FindAll('post')) do if e.Material and "
              "e.Material.metallic == 1 then return GetPosition(e).x end end end)()")


@pytest.mark.parametrize("before, after", [
    ([], [":reload"]), ([], [":restart"]), ([":undo"], [":reload", ":redo"]),
    ([":step 5"], [":seek 2"]), ([], [":reload", ":undo", ":redo"])])
def test_an_override_stays_with_its_entity_when_a_namesake_is_put_first(scene, before, after):
    s = Level(scene, cubes(1, 2))
    s.do(":set post#2 Material.metallic 1", *before)
    scene.write("main.lua", cubes(9, 1, 2))
    s.says(*after)
    assert s.ask(METALLIC_X) == "2.0"
    s.store()
    assert s.relaunch().ask(METALLIC_X) == "2.0"


def test_an_override_whose_entity_has_gone_is_kept_and_goes_to_no_other(scene):
    s = Level(scene, cubes(1, 2, 3))
    s.do(":set post#2 Material.metallic 1")
    scene.write("main.lua", cubes(1, 3))
    assert "is kept as the override 'post#2 (gone)'" in s.says(":reload")
    assert s.do(METALLIC_X) == []
    s.store()
    assert s.read()["overrides"] == {"post#2 (gone)": {"Material": {"metallic": 1}}}


@pytest.mark.parametrize("changes_scene", [False, True])
def test_paths_into_an_instance_follow_its_template(scene, changes_scene):
    entities = [{"name": "i", "template": LAMP}, {"name": "f", "scripts": {"follow.lua": {}}}]
    s = Level(scene, "--", {LAMP: {"children": [post(1), post(2)]}, SCENE: {"entities": entities}})
    s.do(":set i/post#2 Material.metallic 1", ':set f follow.target "i/post#2"')
    scene.write(LAMP, text({"children": [post(9), post(1), post(2)]}))
    if changes_scene:
        scene.write(SCENE, text({"entities": [{"name": "z"}, *entities]}))
    s.says(":reload")
    s.store()
    target_x = "GetPosition(GetScript(Find('f')).target).x"
    assert s.relaunch().ask(f"{METALLIC_X}, {target_x}") == "2.0 2.0"


@pytest.mark.parametrize("change", ["replaced", "repointed"])
def test_unsaved_edits_follow_a_link_to_their_file(scene, change):
    scene.write_all(None, {"v1/" + LAMP: text(post(1, "")), "v2/" + LAMP: text(post(7, ""))})
    link = scene.folder / LAMP
    link.symlink_to("v1/" + LAMP)
    s = Level(scene, "Spawn('lamp', 'post')")
    s.do(f":set {LAMP} Material.metallic 1")
    link.unlink()
    if change == "repointed":
        link.symlink_to("v2/" + LAMP)
    else:
        scene.write(LAMP, text(post(7, "")))
    assert KEPT in s.says(":reload") and s.ask(METALLIC_X) == "7.0"
    s.store()
    assert metals([s.read(LAMP)]) == [7] and metals([s.read("v1/" + LAMP)]) == []


COMMENTED = """\
// The yard.
{
  "format": 1, // Never change this.
  /* Light
     first. */
  "settings": { "Render": { "exposure": 2 } },
  "entities": [
    // By the gate.
    { "name": "post", "components": {
      "Transform": { "position": [1, /* level */ 0, 0] } // Measured.
    } },
    // By the well: "deep", with a // in it.
    { "name": "post", "components": { "Material": {
      // Rusty.
      "metallic": 0.25
    } } },
    // More to come.
  ]
}
// The end.
"""
COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")


def comments_in(source):
    return sorted(" ".join(comment.split()) for comment in COMMENT.findall(source))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("edit", [
    ":set post#2 Material.metallic 1", ":set post Rotator.speed 1", ":set Render.exposure 1",
    ":set post Transform.position [4, 5, 6]", ":unset post#2 Material.metallic"])
def test_a_save_keeps_every_comment_beside_what_it_is_about(scene, edit, line_end):
    s = Level(scene, "--", {SCENE: COMMENTED.replace("\n", line_end).encode()})
    s.do(edit)
    s.store()
    saved = s.bytes().decode()
    assert comments_in(saved) == comments_in(COMMENTED)
    assert re.search(r'By the gate\.\s*\{\s*"name": "post"[\s\S]*By the well', saved)
    assert '"format": 1, // Never change this.' in saved
    s = s.relaunch()
    assert not s.start_errors
    s.do(":set post Material.metallic 1", ":unset post Material.metallic")
    s.says(":save")
    assert s.bytes().decode() == saved


def test_a_comment_written_while_edits_are_unsaved_is_kept(scene):
    s = Level(scene, "--", {SCENE: COMMENTED})
    s.do(":set post Rotator.speed 1")
    theirs = COMMENTED.replace("// Rusty.", "// Very rusty.").replace("// The end.\n", "")
    scene.write(SCENE, theirs)
    s.says(":reload")
    s.store()
    assert comments_in(s.bytes().decode()) == comments_in(theirs) and b'"speed": 1' in s.bytes()


def test_backups_never_replace_each_other(scene):
    s = Level(scene, "--", {SCENE: {"entities": [{"name": "a"}]}})
    versions = [text({"entities": [{"name": "a", **material(metallic=n / 4)}]}) for n in (1, 2, 3)]
    for number, theirs in enumerate(versions):
        s.do(f":set a Material.metallic {number / 100}")
        scene.write(SCENE, theirs)
        s.says(":save overwrite")
    backups = [s.bytes(SCENE + suffix).decode() for suffix in (".bak", ".2.bak", ".3.bak")]
    assert backups == versions
    assert json.loads(s.bytes())["entities"] == [{"name": "a", **material(metallic=0.02)}]


@pytest.mark.parametrize("is_relaunched", [False, True])
@pytest.mark.parametrize("before, path, after, x", [
    ((1, 2, 3), "post#3", (9, 1, 2, 3), ["3.0"]), ((1, 2, 3), "post#3", (2, 3), ["3.0"]),
    ((1,), "post", (9, 1), ["1.0"]), ((1, 2, 3), "post#2", (1, 3), [])])
def test_a_saved_override_stays_with_its_entity_among_namesakes(scene, is_relaunched, before, path,
                                                                after, x):
    s = Level(scene, cubes(*before))
    s.do(f":set {path} Material.metallic 1")
    s.store()
    s = s.relaunch() if is_relaunched else s
    scene.write("main.lua", cubes(*after))
    assert "save the scene" in s.says(":reload")
    assert s.do(METALLIC_X) == x
    s.store()
    again = s.relaunch()
    assert again.do(METALLIC_X) == x


def test_a_saved_removal_stays_with_its_entity_among_namesakes(scene):
    scene.write("main.scene.json", json.dumps(
        {"format": 1, "overrides": {"post#2": {"removed": True}}}))
    s = Level(scene, cubes(1, 2, 3))
    scene.write("main.lua", cubes(9, 1, 2, 3))
    s.says(":reload")
    assert s.do("for _, e in ipairs(FindAll('post')) do print(GetPosition(e).x) end") == [
        "9.0", "1.0", "3.0"]


def test_a_script_and_its_scene_file_that_change_together_mean_what_they_say(scene):
    s = Level(scene, cubes(1, 2))
    s.do(":set post#2 Material.metallic 1")
    s.store()
    scene.write("main.lua", cubes(9, 1, 2))
    s.change("main.scene.json", '"metallic"', '"roughness": 0.5, "metallic"')
    s.do(":reload")
    assert s.ask(METALLIC_X) == "1.0"


def test_an_override_comes_back_with_its_entity(scene):
    s = Level(scene, cubes(1, 2, 3))
    s.do(":set post#2 Material.metallic 1")
    s.store()
    for places, x in ((1, 3), []), ((1, 2, 3), ["2.0"]):
        scene.write("main.lua", cubes(*places))
        s.says(":reload")
        assert s.do(METALLIC_X) == x
    assert "no edits" in s.says(":save")


def test_a_saved_removal_keeps_its_path_when_a_row_is_only_moved(scene):
    scene.write("main.scene.json", json.dumps(
        {"format": 1, "overrides": {"post#2": {"removed": True}}}))
    s = Level(scene, cubes(1, 2, 3))
    s.save(cubes(2, 3, 4))
    assert s.do("for _, e in ipairs(FindAll('post')) do print(GetPosition(e).x) end") == [
        "2.0", "4.0"]

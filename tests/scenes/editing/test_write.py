""":write, which moves edits into the scripts' own literals; and Tweak."""
import json

import pytest

from console import Session


def text_of(s, name="main.lua"):
    return (s.scene.folder / name).read_bytes().decode()


def write(s):
    """Returns what it says. The scene's state may differ in its variables alone."""
    return s.try_lines(":write")[1]


def saved(s, name="main.scene.json"):
    path = s.scene.folder / name
    return {k: v for k, v in json.loads(path.read_text()).items() if k != "format"} \
        if path.exists() else {}


BOX = 'local box = CreateCube("box")\n'
MOVE = "box Transform.position [1, 2.5, -3]"


@pytest.mark.parametrize("before, edit, after", [
    ("box:SetPosition(1, 2, 3) -- 1, 2, 3", MOVE, "box:SetPosition(1, 2.5, -3) -- 1, 2, 3"),
    ("box:SetPosition( 1.00,0,  0. )", MOVE, "box:SetPosition( 1.00,2.5,  -3.0 )"),
    ("box.Transform.position = {x = 1, y = -1, z = -1}", MOVE,
     "box.Transform.position = {x = 1, y = 2.5, z = -3}"),
    ("local x, H = 1, 0\nbox:SetPosition(x, H, 0)", MOVE,
     "local x, H = 1, 2.5\nbox:SetPosition(x, H, -3)"),
    ("local function at(e, p) e:SetPosition(p) end\n"
     "at(CreateCube(), {1, 0, 0})\nat(box, {1, 0, 0})",
     MOVE,
     "local function at(e, p) e:SetPosition(p) end\nat(CreateCube(), {1, 0, 0})\n"
     "at(box, {1, 2.5, -3})"),
    ("box:SetScale(2)", "box Transform.scale [3, 3, 3]", "box:SetScale(3)"),
    ("box:SetRotation(0, 270, 0)", "box Transform.rotation [0, 45, 0]",
     "box:SetRotation(0, 45, 0)"),
    ("box:SetColor('#FF8800')", 'box Material.color "#102030"', "box:SetColor('#102030')"),
    ('box:SetColor("#ff8800")', "box Material.color [0.3, 0.5, 1]", 'box:SetColor("#4d80ff")'),
    ("box:SetColor(1, 0.5, 0)", 'box Material.color "#ff3380"', "box:SetColor(1, 0.2, 0.502)"),
    ("box.Material.roughness = 0.3", "box Material.roughness 0.85",
     "box.Material.roughness = 0.85"),
    ("box.Material.unlit = false", "box Material.unlit true", "box.Material.unlit = true"),
    ('box.Mesh.source = "cone"', 'box Mesh.source "torus"', 'box.Mesh.source = "torus"'),
    ("Render.exposure = 1.5", "Render.exposure 2", "Render.exposure = 2.0"),
    ('box:AttachScript("bob.lua", { height = 2 })', "box bob.height 0.25",
     'box:AttachScript("bob.lua", { height = 0.25 })'),
    ('box.Material.shader = "shaders/water.glsl"\nbox:SetUniform("speed", 2)',
     "box Uniforms.speed 7",
     'box.Material.shader = "shaders/water.glsl"\nbox:SetUniform("speed", 7)'),
])
def test_an_edit_goes_into_its_literal_and_nothing_else_changes(scene, before, edit, after):
    s = Session(scene, BOX + before)
    s.do(":set " + edit)
    assert write(s).startswith("wrote ")
    assert (text_of(s), saved(s)) == (BOX + after, {})
    assert s.ask(":hash") == Session(scene, None).ask(":hash")


def test_every_other_byte_stays(scene):
    lua = '\ufeff#!x\r\n--[[ é 2\r\n]] local b = CreateCube("box")\rb:SetPosition(1,\r\n\t2, 3)'
    s = Session(scene, lua.encode())
    (scene.folder / "main.lua").chmod(0o640)
    s.do(":set " + MOVE)
    write(s)
    assert text_of(s) == lua.replace("\t2, 3", "\t2.5, -3")
    assert (scene.folder / "main.lua").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("lua, cause", [
    ("", "no one literal"), ("box:SetPosition(1, math.sqrt(4), -3)", "no one literal"),
    ("local h = 2\nbox:SetPosition(1, h, -3)\nCreateCube():SetPosition(0, h, 0)", "other things"),
    ("local h = 2\nbox:SetPosition(1, h, -3)\nRender.exposure = h", "other things"),
    ("local n = 2\nbox:SetPosition(1, n, -3)\nbox:AttachScript('bob.lua', {height = n})",
     "other things"),
    ("box:SetPosition(0, 1 + 1, 0)", "no one literal")])
def test_the_rest_stay_overrides_and_it_says_why(scene, lua, cause):
    s = Session(scene, BOX + lua)
    s.do(":set " + MOVE)
    before = s.ask(":hash")
    said = write(s)
    assert "box Transform.position stays an override" in said and cause in said
    assert (text_of(s), s.ask(":hash")) == (BOX + lua, before)
    assert saved(s) == {"overrides": {"box": {"Transform": {"position": [1, 2.5, -3]}}}}


def test_a_loop_is_rewritten_only_if_all_of_it_was_edited_alike(scene):
    lua = "for i = 1, 2 do CreateCube('c' .. i):SetPosition(i, 4, 0) end"
    s = Session(scene, lua)
    s.do(":set c1 Transform.position [1, 5, 0]")
    assert "other things" in write(s) and text_of(s) == lua
    s.do(":set c2 Transform.position [2, 5, 0]")
    write(s)
    assert (text_of(s), saved(s)) == (lua.replace("4", "5"), {})


def test_a_write_leaves_a_running_scene_as_it_is_and_can_be_undone(scene):
    lua = BOX + "box:SetPosition(1, 2, 3)\n"
    lua += "function Update() box:SetPosition(box:GetPosition() + Vec3(1, 0, 0)) end"
    s = Session(scene, lua)
    s.do(":set " + MOVE, ":step 4")
    write(s)
    written = text_of(s)
    assert "(1, 2.5, -3)" in written
    assert s.do('Find("box"):GetPosition()', ":undo", 'Find("box"):GetPosition()') == [
        "Vec3(5, 2.5, -3)"] * 2
    assert text_of(s) == lua
    s.do(":redo")
    assert text_of(s) == written
    s.do(":undo", ":undo")
    assert s.ask('Find("box"):GetPosition()') == "Vec3(1, 2, 3)"


def test_a_script_that_has_changed_on_disk_is_refused_and_never_undone_over(scene):
    s = Session(scene, BOX + "box:SetPosition(1, 2, 3)", args=("--no-render", "--frames", 0))
    s.do(":set " + MOVE)
    s.change("main.lua", "local", "-- Mine.\nlocal")
    mine = text_of(s)
    assert "main.lua has changed on disk" in write(s)
    assert (text_of(s), saved(s)) == (mine, {})
    s.try_lines(":reload", ":write")
    s.change("main.lua", "Mine", "Still mine")
    assert "passed over" in s.try_lines(":undo")[1]
    assert "Still mine" in text_of(s) and "2.5" in text_of(s)


def test_a_level_is_written_to_its_own_script(scene):
    level = 'CreateCube("step"):SetPosition(0, 1, 0)\nCreateCube("coin"):SetPosition(0, 1, 0)'
    s = Session(scene, 'After(0.1, function() LoadScene("two.lua") end)', {"two.lua": level})
    s.do(":step 10", 'Destroy(Find("coin"))', ":set two/step Transform.position [0, 3, 0]")
    write(s)
    assert (text_of(s, "two.lua"), saved(s, "two.scene.json")) == (level.replace("1", "3", 1), {})
    assert s.ask('Find("coin"), Find("step"):GetPosition()') == "nil Vec3(0, 3, 0)"


def test_an_edit_in_a_level_from_a_function_is_written(scene):
    lua = ('local function build() CreateCube("step"):SetPosition(0, 1, 0) end\n'
           "After(0.1, function() LoadScene(build) end)")
    s = Session(scene, lua)
    s.step(10)
    for height in 2, 3, 4:
        s.try_lines(f":set step Transform.position [0, {height}, 0]")
        assert height == 2 or "wrote step" in write(s)
    assert text_of(s) == lua.replace("0, 1, 0", "0, 4, 0")


TWEAKED = """local h = Tweak("jump height", 1.5, 0, 4)
CreateCube("box"):SetPosition(0, h, 0)
for i = 1, Tweak("count", 2, 1, 9) do CreateSphere("ball" .. i) end
function Update()
  paint, wind = Tweak("paint", "#ff0000"), Tweak("wind", Vec3(-1, 0, 0))
  on = Tweak("on", true)
end
"""
MOVES = (":set Tweak.jump height 3", ":set Tweak.count 3", ':set Tweak.paint "#0000ff"',
         ":set Tweak.wind [1, -2, 0]", ':set Tweak."on" false')
STATE = 'Find("box"):GetPosition().y, Find("ball3") ~= nil, paint.b, wind, on'


def test_moving_a_tweak_is_an_edit(scene):
    s = Session(scene, TWEAKED)
    s.do(*MOVES, ":step")
    assert s.ask(STATE) == "3.0 true 1.0 Vec3(1, -2, 0) false"
    s.try_lines(":save")
    assert saved(s)["tweaks"]["jump height"] == 3
    assert s.ask(":hash") == Session(scene, None).do(":step", ":hash")[0]
    s.do(":undo", ":unset Tweak.count", ":step")
    assert s.ask(STATE) == "3.0 false 1.0 Vec3(1, -2, 0) true"


def test_tweaks_are_written_as_defaults(scene):
    s = Session(scene, TWEAKED)
    s.do(":step", *MOVES)
    write(s)
    assert saved(s) == {}
    assert text_of(s) == (TWEAKED.replace("1.5", "3.0").replace("2, 1", "3, 1")
                          .replace("ff0000", "0000ff").replace("-1, 0", "1, -2")
                          .replace("true", "false"))
    assert s.do(":step", STATE) == Session(scene, None).do(":step", STATE)


def test_a_tweak_whose_default_is_computed_stays(scene):
    s = Session(scene, 'x = Tweak("x", 2 * 3)')
    s.do(":set Tweak.x 1")
    assert "its default is not a literal" in write(s)
    assert (saved(s), s.ask("math.type(x)")) == ({"tweaks": {"x": 1}}, "integer")


def test_a_tweak_that_was_tuned_in_a_level_alone_holds_in_the_game(scene):
    s = Session(scene, 'LoadScene("two.lua")', {"two.lua": 'GetSceneScript().x = Tweak("x", 1)',
                                                "two.scene.json": '{"tweaks": {"x": 5}}'})
    assert s.do("x", ":set Tweak.x 6", "x") == ["5", "6"]
    s.try_lines(":save")
    assert (saved(s), saved(s, "two.scene.json")) == ({}, {"tweaks": {"x": 6}})


@pytest.mark.parametrize("line, cause", [
    (":set Tweak.cuont 3", "did you mean 'count'"), (":set Tweak.count 10", "from 1 to 9"),
    (":set Tweak.count true", "expected a number")])
def test_a_wrong_move_is_refused(scene, line, cause):
    assert cause in Session(scene, TWEAKED).try_lines(line)[1]


def test_a_saved_value_that_no_longer_fits_is_clamped_or_warned_of(scene):
    result = scene.run('print(Tweak("a", 1, 0, 2), Tweak("b", true))',
                       files={"main.scene.json": '{"tweaks": {"a": 7,\n"b": 3}}'}, status=0,
                       error="main.scene.json:2: warning: the tweak 'b' keeps its default")
    assert result.lines == ["2\ttrue"]


@pytest.mark.parametrize("call, cause", [
    ('"a", "text"', "a number, a boolean, a colour or a vector"), ('"a"', "default"),
    ('"", 1', "1 to 100 bytes"), ('"a", 1, 3, 2', "min is above"), ('"a", true, 0, 1', "only a"),
    ('"a", 1, "0", 2', "must be numbers"), ('"a", 0/0', "nan|finite")])
def test_a_wrong_declaration_names_its_line(scene, call, cause):
    scene.run(f"print()\nTweak({call})", error=f"main.lua:2: .*({cause})")

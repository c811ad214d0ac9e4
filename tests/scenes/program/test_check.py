"""`orrery check`, by itself. program/test_editor_support.py has it with lua-language-server."""
import pytest

from harness import ROOT, TARGET

DEMOS = sorted(path.parent.name for path in ROOT.glob("demos/*/main.lua"))


@pytest.fixture
def check(scene):
    """Checks a main.lua, and returns the lines reported."""
    scene.env["PATH"] = ""

    def check(lua, files=None, status=1):
        for name, content in {"main.lua": lua, **(files or {})}.items():
            scene.write(name, content)
        result = scene.command("check", ".", error="", status=status)
        assert result.stdout == ""
        return result.stderr.splitlines()

    return check


@pytest.mark.parametrize("demo", DEMOS)
def test_every_demo_passes(scene, demo):
    scene.command("check", demo)


def test_a_sound_scene_passes_in_silence(check):
    assert check("print('hello') CreateCube():AttachScript('bob')", status=0) == []


def test_every_fault_is_reported_once_in_order(check):
    assert check("""
        local cube = CreateCube()
        AttachScript(cube, "a.lua")
        AttachScript(cube, "b.lua")
        function Update()
          if false then SetColr(cub, os.time()) end
          cube:AttachScript("later")
        end
        CreateSphre()
    """, {
        "a.lua": "function Init(self)\n  SetRoughness(self.entity, 7)\nend",
        "b.lua": "local x = = 1",
        "later.lua": "\nreturn require('lib.deep')",
        "lib/deep.lua": "return function() return cube end",
    }) == [
        "a.lua:2: SetRoughness: argument 2 (roughness): expected a number from 0 to 1, got 7",
        "b.lua:1: unexpected symbol near '='",
        "lib/deep.lua:1: unknown global 'cube'",
        "main.lua:5: unknown global 'SetColr'; did you mean 'SetColor'?",
        "main.lua:5: unknown global 'cub'; did you mean 'cube'?",
        "main.lua:5: unknown global 'os'; scripts have no os library; GetTime() is the time, and "
        "--seed varies math.random",
        "main.lua:8: unknown global 'CreateSphre'; did you mean 'CreateSphere'?",
    ]


@pytest.mark.parametrize("lua", [
    "print(later) local function f() later = 1 end",
    "a, b = 1, 2 function c() end print(a, b, c, TimeScale, Environment, _G, _ENV)",
    "_G.a = 1 _ENV.b = 2 _G['c'] = 3 function _G.d() end print(a, b, c, d)",
    "local a <const>, b <close> = 1, nil return function(c, ...) return a, b, c, ... end",
    "local function f() return f end",
    "for i = 1, 2 do print(i) end for k, v in pairs({}) do print(k, v) end",
    "repeat local done = true until done",
    "goto skip do print(1) end ::skip:: ;",
    "local t = { key = 1, ['k'] = 2; 3 } t.field.more = t:method(t.other) t:call 'x' t:call {}",
    "local t = {} function t.a.b:method() return self end",
    "local _ENV = {} return anything",
    "return function(_ENV) return anything end",
    "_ENV = {} print(anything)",
    "print('one \\' two', \"three \\\" four\", [[ five ]], [==[ ]] six ]==]) -- seven",
    "--[==[ one ]] two ]==] print(0x1p-2, 1e+3, .5, 0xE+1, 3 // 2 .. 'x', ~1 ~= 2 >> 1)",
    "local function CreateTexture() end CreateTexture('not a path')",
    "CreateTexture('part' .. 1) Find('a/b') Environment.map = 'none'",
    "CreateCube():SetTexture(nil, 'normal') CreateCube().Mesh.source = 'torus'",
])
def test_what_is_no_fault_is_not_reported(check, lua):
    """The line after it shows that the whole of it was read."""
    lua = f"local function never() {lua}\nend\nlocal function last() return oops end"
    expected = [] if lua.count(" _ENV = {} print") else ["main.lua:3: unknown global 'oops'"]
    assert check(lua, status=len(expected)) == expected


@pytest.mark.parametrize("lua", [
    "local zzz = zzz",
    "local zzz = function() return zzz end",
    "do local zzz end print(zzz)",
    "if true then local zzz else print(zzz) end",
    "for zzz = 1, zzz do end",
    "for _, zzz in pairs({}) do end print(zzz)",
    "local function f(zzz) end print(zzz)",
    "repeat local zzz until true print(zzz)",
    "::zzz:: print(zzz)",
    "print({ zzz = 1, zzz })",
    "print({ [zzz] = 1 })",
    "zzz.field = 1",
    "function zzz.f() end",
    "function zzz:f() end",
    "local t = {} t.zzz = 1 t[zzz] = 2",
    "do local _ENV = {} zzz = 1 end print(zzz)",
    "local a <const> = 1 print(-a ^ #zzz)",
    pytest.param(" ".join(f"print('c{i}')" for i in range(300)) + " zzz()", id="many constants"),
])
def test_an_unknown_global_is_found(check, lua):
    assert check(f"--[[\n]] local function never()\n{lua}\nend") == [
        "main.lua:3: unknown global 'zzz'"]


@pytest.mark.parametrize("lua, message", [
    ("CreateTexture('wood.png')", "texture 'wood.png': no such file"),
    ("SetTexture(e, [[wood.png]], 'normal')", "texture 'wood.png': no such file"),
    ("e:SetTexture 'wo\\x6fd.png'", "texture 'wood.png': no such file"),
    ("e.Material.colorMap = 'wood.png'", "texture 'wood.png': no such file"),
    ("Environment.map = 'sky.hdr'", "'sky.hdr': no such file"),
    ("ReadJSON('level.json')", "'level.json': no such file"),
    ("ReadText('../outside.txt')", "not allowed"),
    ("CreateTexture('main.lua')", "texture 'main.lua': "),
    ("AttachScript(e, 'bobb.lua')", "did you mean 'bob.lua'?"),
    ("require 'ai.flock'", "'ai/flock.lua': no such file"),
])
@pytest.mark.parametrize("callback", ["Init", "OnKey"])
def test_an_unusable_asset_is_found_whether_or_not_set_up_reaches_it(check, callback, lua, message):
    [line] = check(f"local e = CreateCube()\nfunction {callback}()\n{lua}\nend")
    assert line.startswith("main.lua:3: ") and message in line


def test_a_script_that_set_up_names_by_a_computed_path_is_checked(check):
    assert check("CreateCube():AttachScript('a' .. 1)", {
        "a1.lua": "function Update() oops() end"}) == ["a1.lua:1: unknown global 'oops'"]


def test_lines_are_counted_in_a_file_saved_on_windows(check):
    assert check(b"\xef\xbb\xbf#!orrery\r\n-- caf\xc3\xa9\r\nfunction f() oops() end\r\n") == [
        "main.lua:3: unknown global 'oops'"]


def test_a_warning_is_shown_but_does_not_fail(check):
    [line] = check("function update() end", status=0)
    assert "warning" in line and "did you mean 'Update'?" in line


def test_a_flood_of_faults_is_cut_short(check):
    lines = check("oops()\n" * 100000)
    assert len(lines) == 1001 and lines[-1] == "orrery: only 1000 findings are shown"


@pytest.mark.parametrize("lua, message", [
    ("return " + "(" * 5000 + "1" + ")" * 5000, "overflow"),
    (b"\x1bLua\x54\x00", "binary"),
    ("x = 'unfinished", "unfinished string"),
], ids=["nested", "bytecode", "unfinished"])
def test_what_does_not_compile_is_one_fault(check, lua, message):
    [line] = check(lua)
    assert line.startswith("main.lua:1: ") and message in line


def test_a_missing_scene_fails(scene):
    scene.command("check", "nothing.lua", error="cannot open the scene")


@pytest.mark.skipif(TARGET == "windows", reason="Windows refuses a path of this length")
def test_a_folder_whose_path_has_no_room_for_main_lua_fails(scene):
    scene.write("main.lua", "local x = 1")
    scene.command("check", "./" * 2045, error="cannot open the scene .*: the path is too long")


def check_with_server(scene, script, **expect):
    """Checks a clean scene with a shell script in place of lua-language-server."""
    scene.write("main.lua", "local x = 1")
    scene.write("bin/lua-language-server", f"#!/bin/sh\n{script}\n").chmod(0o755)
    scene.env["PATH"] = str(scene.folder / "bin")
    scene.command("check", "main.lua", **expect)


def test_a_language_server_that_writes_no_file_for_clean_code_has_found_nothing(scene):
    check_with_server(scene, "echo 'Diagnosis completed, no problems found'")


def test_a_language_server_with_no_check_out_path_is_read_beside_its_log(scene):
    check_with_server(scene, r"""
        for option; do
          case $option in --check=*) from=${option#*=} ;; --logpath=*) to=${option#*=} ;; esac
        done
        echo "{\"file://$from/copies/0/main.lua\": [{\"code\": \"odd\", \"message\": \"Odd.\",
               \"range\": {\"start\": {\"line\": 0}}}]}" >"$to/check.json"
    """, error=r"main\.lua:1: Odd\. \(lua-language-server: odd\)")

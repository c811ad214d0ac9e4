"""`orrery new`, and its stubs in the real lua-language-server."""
import json
import shutil
import subprocess
import threading

import pytest

from harness import DEADLINE_S

SERVER = shutil.which("lua-language-server")
needs_server = pytest.mark.skipif(not SERVER, reason="lua-language-server is not on PATH")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def server(tmp_path_factory):
    """The server's command line, with its own files kept out of its installation."""
    folder = tmp_path_factory.mktemp("server")
    return [SERVER, f"--logpath={folder}/log", f"--metapath={folder}/meta"]


def findings(server, folder):
    """(file, line, code) of all that the server finds in a project."""
    out = folder / "findings.json"
    subprocess.run([*server, f"--check={folder}", f"--check_out_path={out}"],
                   capture_output=True, timeout=DEADLINE_S)
    return sorted((uri.rsplit("/", 1)[1], found["range"]["start"]["line"] + 1, found["code"])
                  for uri, all_found in dict(json.loads(out.read_text())).items()
                  for found in all_found)


def test_the_starter_runs_and_passes_check(scene):
    scene.command("new", "my projects/café")
    picture = scene.render(path="my projects/café", frames=5)
    assert picture.stats["entities"] == 10 and picture.centre != picture.at(63, 63)
    scene.command("check", "my projects/café")


def test_new_in_a_project_refreshes_only_the_stubs(scene):
    scene.command("new", ".")
    stubs = contents(scene.folder)["stubs/orrery.lua"]
    for name in "main.lua", ".luarc.json", "stubs/noise.lua":
        scene.write(name, "mine")
    (scene.folder / "hover.lua").unlink()
    expected = contents(scene.folder)
    scene.write("stubs/orrery.lua", stubs[:200].replace(b"\n", b"\r\n"))
    scene.command("new", ".")
    assert contents(scene.folder) == expected


def test_new_keeps_a_file_that_is_in_the_starters_way(scene):
    path = scene.write("hover.lua", "-- mine")
    assert "kept  ./hover.lua" in scene.command("new", ".").lines
    assert path.read_text() == "-- mine"
    scene.command("new", "hover.lua", error="cannot make the folder")


@needs_server
def test_the_starter_and_every_example_are_clean(scene, server):
    scene.command("new", ".")
    items = sum(json.loads(scene.command("api", "--format", "json").stdout).values(), [])
    for i, item in enumerate(items + [m for item in items for m in item.get("methods", [])]):
        scene.write(f"{item['name']}_{i}.lua", item.get("example", ""))
    scene.write("forms.lua", """
        local e, v = CreateCube("x"), Vec3(1, 2, 3)
        SetTransform(e, 1, 2, 3, v, 2)
        e:SetTransform({ x = 1, y = 2, z = 3 }, 0, 90, 0, 1, 2, 1)
        e:SetEmissive(1, 0, 0, 5)
        e:SetRotation(QuatFromEuler(0, 90, 0))
        DrawLine(0, 0, 0, v, 1, 0, 0, 0.5)
        SetColor(Find("x"), { r = 1, g = 0, b = 0 })
        e.Transform.position = { 1, 2, e.Transform.position.z + e.Material.color.r }
        e:LookAt(Quat() * v:Cross(0, 1, 0) + 2 * -v)
        score = 0
        CreateTexture(1, 1, function(x, y) return x, y, 0, 1 end)
        function OnKey(self, key, isDown) print(self.entity, key, isDown) end
    """)
    scene.run(path="forms.lua", error="warning: .* take no self", status=0)
    assert findings(server, scene.folder) == []


@needs_server
def test_the_server_flags_mistakes(scene, server):
    mistakes = {
        'SetRoughness(e, "high")': "param-type-mismatch",
        'e:SetRoughness("high")': "param-type-mismatch",
        'e.Material.roughness = "high"': "assign-type-mismatch",
        'e:SetPosition(1, "up", 3)': "param-type-mismatch",
        'CreateLight("pont")': "param-type-mismatch",
        'SetColor(self, 1, 0, 0)': "param-type-mismatch",
        'require("noise").perlin("x", 1)': "param-type-mismatch",
        "print(self.heigth)": "undefined-field",
        "self.perod = 1": "inject-field",
        "print((2 * e:GetPosition()).q)": "undefined-field",
        "Environment.skybx = true": "inject-field",
        "print(os.time())": "undefined-global",
    }
    scene.command("new", ".")
    scene.write("bad.lua", "".join(
        f"---@param self Hover\nfunction F{i}(self) local e = self.entity {lua} end\n"
        for i, lua in enumerate(mistakes)))
    assert findings(server, scene.folder) == [
        ("bad.lua", 2 * i + 2, code) for i, code in enumerate(mistakes.values())]


class Editor:
    """Just enough of the Language Server Protocol."""

    def __init__(self, process):
        self.process = process

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(id=1, method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                return message["result"]
            if "id" in message:
                self.send(id=message["id"], result=None)


@needs_server
def test_an_editor_gets_completions(scene, server):
    wanted = {"SetRough": "SetRoughness", "CreateCube():": "SetColor", "Environment.": "skybox",
              "CreateCube().Material.": "roughness", "require('noise').": "perlin",
              "CreateLight(": '"spot"', "(Vec3() * 2):": "Normalized"}
    scene.command("new", ".")
    pipe = subprocess.PIPE
    with subprocess.Popen(server, stdin=pipe, stdout=pipe) as process:
        watchdog = threading.Timer(DEADLINE_S, process.kill)
        watchdog.start()
        try:
            editor = Editor(process)
            editor.ask("initialize", rootUri=scene.folder.as_uri(), capabilities={})
            editor.send(method="initialized", params={})
            for i, (typed, label) in enumerate(wanted.items()):
                text = f"local _ = {typed}"
                document = {"uri": (scene.folder / f"typing{i}.lua").as_uri()}
                editor.send(method="textDocument/didOpen", params={
                    "textDocument": {**document, "languageId": "lua", "version": 1, "text": text}})
                editor.ask("textDocument/documentSymbol", textDocument=document)  # Awaits loading.
                answer = editor.ask("textDocument/completion", textDocument=document,
                                    position={"line": 0, "character": len(text)})
                assert label in [item["label"].split("(")[0] for item in answer["items"]], typed
        finally:
            watchdog.cancel()
            process.kill()


@needs_server
def test_check_adds_the_servers_findings_and_leaves_no_trace(scene, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary é ")
    scene.env["TMPDIR"] = str(temporary)
    scene.write("main.lua", "CreateCube():AttachScript('my scripts/é.lua')")
    scene.write("my scripts/é.lua", """
        function Update(self)
          SetRoughness(self.entity, "high")
          oops()
        end
    """)
    scene.write(".luarc.json", '{"runtime.plugin": "plugin.lua"}')
    scene.write("plugin.lua", f"io.open([[{scene.folder}/plugin-ran]], 'w'):close()")
    before = contents(scene.folder)
    first, second, third = scene.command("check", ".", error="").stderr.splitlines()
    assert third.startswith("plugin.lua:1: unknown global 'io'")  # It is read, and not run.
    assert first.startswith("my scripts/é.lua:2: ") and "param-type-mismatch" in first
    assert second == "my scripts/é.lua:3: unknown global 'oops'"
    assert contents(scene.folder) == before and not list(temporary.iterdir())


def test_check_reads_every_script_in_the_folder_but_the_stubs(scene):
    scene.command("new", ".")
    scene.write_all('function Next(n) LoadScene("levels/" .. n) LoadScene("ending") end', {
        "levels/2.lua": "CreateCube()\nCraeteCube()", "unused.lua": "x = = 1",
        "far.lua": 'function Go() LoadScene("bad.scene.json") end',
        "bad.scene.json": '{"entities": [\n{"model": "absent.glb"}]}'})
    found = scene.command("check", ".", error="").stderr.splitlines()
    assert [line.split(": ")[0] for line in found] == [
        "bad.scene.json:2", "levels/2.lua:2", "main.lua:1", "unused.lua:1"]


def test_a_broken_server_is_only_a_warning(scene):
    scene.write("main.lua", "CreateCube()")
    scene.write("bin/lua-language-server", "#!/bin/sh\nexit 3\n").chmod(0o755)
    scene.env["PATH"] = str(scene.folder / "bin")
    scene.command("check", ".", error="warning: types were not checked", status=0)
    scene.env["PATH"] = "bin"  # A relative entry would let a scene's folder supply the program.
    scene.command("check", ".")

"""`orrery api` and help(): what the declarations generate is complete, true and current."""
import json
import re

import pytest

from harness import ROOT

LISTS = ["functions", "callbacks", "components", "enums", "flags", "types", "variables",
         "constants"]
LUA_GLOBALS = """_G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math
    next pairs pcall rawequal rawget rawlen rawset select setmetatable string table tonumber
    tostring type utf8 warn xpcall""".split()


@pytest.fixture
def api(scene):
    return json.loads(scene.command("api", "--format", "json").stdout)


def find(items, name):
    return next(item for item in items if item["name"] == name)


def walk(items):
    for item in items:
        yield item
        for key in "params", "results", "fields", "values", "methods", "overloads":
            yield from walk(item.get(key, []))


def test_everything_has_a_name_and_a_doc(api):
    assert list(api) == LISTS
    for item in walk(sum(api.values(), [])):
        assert item["name"] and item["doc"], item
    assert all(function["example"] for function in api["functions"])


def test_json_gives_types_defaults_limits_and_forms(api):
    roughness = find(find(api["components"], "Material")["fields"], "roughness")
    assert [roughness[key] for key in ("type", "default", "min", "max")] == ["number", 0.5, 0, 1]
    assert find(find(api["components"], "Mesh")["fields"], "source")["default"] == "cube"
    assert find(find(api["components"], "Transform")["fields"], "position")["unit"] == "m"
    set_texture = find(api["functions"], "SetTexture")
    assert set_texture["method"] and set_texture["group"] == "Material"
    assert "CreateTexture" in set_texture["see"]
    assert find(set_texture["params"], "slot")["default"] == "color"
    painted = find(api["functions"], "CreateTexture")["overloads"][0]
    assert painted["signature"] == "CreateTexture(width, height, paint) -> Texture"
    assert find(find(api["types"], "Vec3")["methods"], "Dot")["results"][0]["type"] == "number"


def test_no_global_is_left_out(scene, api):
    seen = scene.run("for name in pairs(_G) do print(name) end").lines
    listed = [item["name"] for item in api["functions"] + api["constants"]]
    listed += [item["name"] for item in api["components"] if item["settings"]]
    assert set(seen) - set(LUA_GLOBALS) == set(listed)


@pytest.mark.parametrize("kind", ["functions", "callbacks", "components", "types", "variables",
                                  "constants"])
def test_every_example_runs(scene, api, kind):
    examples = [item for item in walk(api[kind]) if "example" in item]
    assert len(examples) >= len(api[kind]) > 0
    for item in examples:
        print(item["name"])
        scene.run(item["example"], frames=3, args=["--dt", 1])


@pytest.mark.parametrize("format, page", [("markdown", "api.md"), ("cheatsheet", "cheat-sheet.md")])
def test_the_generated_pages_are_current(scene, format, page):
    is_current = (ROOT / "docs" / page).read_text() == scene.command("api", "--format",
                                                                     format).stdout
    assert is_current, f"docs/{page} is stale: run ./dev docs"


def test_every_link_in_the_reference_leads_to_one_heading(scene):
    text = scene.command("api").stdout
    anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
               for heading in re.findall(r"^#+ (.*)", text, re.MULTILINE)]
    links = set(re.findall(r"\]\(#(.*?)\)", text))
    assert "setcolor" in links
    assert [link for link in links if anchors.count(link) != 1] == []


def test_an_unknown_format_is_a_wrong_command_line(scene):
    scene.command("api", "--format", "xml", error="markdown, lua, json.*not 'xml'", status=2)


@pytest.mark.parametrize("topic, expected", [
    ("SetColor", "SetColor(entity, color)"),
    ("'SetColor'", "color (ColorLike)"),
    ("CreateCube().SetColor", "SetColor(entity, color)"),
    ("CreateTexture", "CreateTexture(width, height, paint)"),
    ("CreateCube().Material", "roughness (number)"),
    ("'Material'", "Default: `0.5`"),
    ("'Material.roughness'", "From 0 to 1"),
    ("Environment", "skybox (boolean)"),
    ("CreateCube()", "GetPosition"),
    ("Vec3(1, 2, 3)", "Vec3:Cross(other) -> Vec3"),
    ("Vec3().Dot", "Vec3:Dot(other) -> number"),
    ("'LightType'", '"spot"'),
    ("'Time'", "StartTask"),
    ("'SetColour'", "did you mean 'SetColor'?"),
    ("SetColour", "not one of the engine's values"),
    ("function() end", "not one of the engine's values"),
])
def test_help_explains(scene, topic, expected):
    assert expected in scene.run(f"help({topic})").stdout


def test_help_lists_and_knows_every_name(scene, api):
    items = sum(api.values(), [])
    assert {item["name"] for item in items} <= set(scene.run("help()").stdout.split())
    text = scene.run("\n".join(f"help('{item['name']}')" for item in items)).stdout
    assert [item["name"] for item in items if item["doc"] not in text] == []


def test_help_on_many_topics_is_stopped_part_way(scene):
    result = scene.run("""
        local topics = {}
        for i = 1, 50000 do topics[i] = "Quit" end
        function Update() help(table.unpack(topics)) end
    """, args=["--time-limit", 40], error="^main.lua:3: .*time limit")
    assert 0 < result.stdout.count("Quit(status?)") < 50000

"""The JSON Schema of scene files and templates, in a real validator."""
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator


def light(**fields):
    return {"components": {"Light": fields}}


def placed(**fields):
    return {"entities": [{"children": [{"components": {"Transform": fields}}]}]}


GOOD = [
    {},
    {"$schema": "stubs/orrery.schema.json", "format": 1, "extends": "prop.template.json",
     "model": "models/arm.gltf", "scripts": {"bob.lua": {"height": 0.2}, "spin.lua": None},
     "components": {"Mesh": {"source": "sphere", "shadows": ["cast"]}, "Rotator": None,
                    "Material": {"color": "#ffcc66", "roughness": 0.3, "colorMap": None}},
     "children": [{"name": "bulb", "template": "bulb.template.json", **light(type="point")}]},
    {"format": 1, "settings": {"Environment": {"map": "none"}, "Render": {"camera": "rig/eye"}},
     "entities": [{"name": "left", "template": "lamp.template.json", "children": []}],
     "overrides": {"left/bulb": {"Light": {"intensity": 3}, "Mesh": None, "bob": {"height": 1},
                                 "Spin.lua": None, "name": "globe", "parent": None},
                   "old": {"removed": True, "parent": "left"}, "/": {"Render": {"bloom": 0}}}},
    placed(position=[1, 2, 3], rotation={"x": 0, "y": 90, "z": 0}, scale=2),
    *(light(color=color) for color in ("#FFcc6680", [1, 0, 0], [1, 0, 0, 0.5],
                                       {"r": 1, "g": 0, "b": 0}, {"r": 1, "g": 0, "b": 0, "a": 0})),
]
BAD = [
    [], {"format": 2}, {"entites": []}, {"entities": [], "extends": "a.template.json"},
    {"entities": [{"extends": "a.template.json"}]}, {"entities": [{"name": 3}]},
    {"components": {"Lihgt": {}}}, {"components": {"Transform": None}},
    {"components": {"Environment": {}}}, {"settings": {"Light": {}}},
    {"settings": {"Render": None}}, {"components": {"MaterialLayers": {}}},
    {"components": {"Mesh": {"shadows": "cast"}}}, {"components": {"Mesh": {"shadows": ["cats"]}}},
    {"components": {"Mesh": {"source": None}}}, {"components": {"Rotator": {"axis": [0, 0, 0]}}},
    {"components": {"Material": {"roughness": 1.5}}}, {"scripts": {"bob.lua": 3}},
    light(type="laser"), light(intensity=-1), light(intensity="3"), light(shadows=1),
    light(colour="#ffffff"), light(color="#fff"), light(color=[255, 0, 0]), light(color=[1, 0]),
    placed(position=2), placed(position=[1, 2, 3, 4]), placed(position={"x": 1, "y": 2}),
    {"overrides": {"a": {"Lihgt": {}}}}, {"overrides": {"a": {"removed": "yes"}}},
    {"overrides": {"a": {"bob": 3}}}, {"overrides": {"a": {"Light": {"range": -1}}}},
]


@pytest.fixture
def schema(scene):
    return json.loads(scene.command("api", "--format", "schema").stdout)


def test_the_schema_takes_good_files_and_refuses_bad_ones(schema):
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    assert [file for file in GOOD if not validator.is_valid(file)] == []
    assert [file for file in BAD if validator.is_valid(file)] == []


def test_every_field_has_its_doc_limits_and_a_default_that_passes(scene, schema):
    validator = Draft7Validator(schema)
    for component in json.loads(scene.command("api", "--format", "json").stdout)["components"]:
        listed = schema["definitions"][component["name"]]["properties"]
        fields = [field for field in component["fields"] if not field.get("readOnly")]
        assert list(listed) == [field["name"] for field in fields]
        for field in fields:
            entry = listed[field["name"]]
            assert entry["description"].startswith(field["doc"])
            assert [entry.get(key) for key in ("default", "minimum", "maximum")] == [
                field.get(key) for key in ("default", "min", "max")]
        defaults = {name: entry["default"] for name, entry in listed.items() if "default" in entry}
        place = "settings" if component["settings"] else "components"
        validator.validate({place: {component["name"]: defaults}})


def test_new_points_vs_code_at_the_schema_and_refreshes_it(scene, schema):
    scene.command("new", ".")
    settings = json.loads((scene.folder / ".vscode/settings.json").read_text())
    assert settings["files.associations"] == {"*.scene.json": "jsonc", "*.template.json": "jsonc"}
    path = scene.folder / settings["json.schemas"][0]["url"]
    path.write_bytes(path.read_bytes()[:300].replace(b"\n", b"\r\n"))
    scene.write(".vscode/settings.json", "mine")
    scene.command("new", ".")
    assert json.loads(path.read_text()) == schema
    assert (scene.folder / ".vscode/settings.json").read_text() == "mine"


def test_the_projects_own_scenes_and_templates_pass(schema):
    root = Path(__file__).resolve().parents[3]
    paths = [path for folder in ("assets", "demos", "tests") for kind in ("scene", "template")
             for path in (root / folder).rglob(f"*.{kind}.json")]
    assert paths
    for path in paths:
        text = re.sub(r"(?<!:)//.*|/\*.*?\*/", "", path.read_text(encoding="utf-8-sig"))
        Draft7Validator(schema).validate(json.loads(re.sub(r",(\s*[]}])", r"\1", text)))

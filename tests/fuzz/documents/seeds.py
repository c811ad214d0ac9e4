"""seeds.py FOLDER: writes the scene loader's seeds to FOLDER/scene, and FOLDER/scene.dict.

loader.c gives the form of an input.
"""
import json
import sys
from pathlib import Path
from typing import Any

PROPERTIES = {"size": 2, "on": False, "word": "é\n", "at": [0, 1, 2], "tint": "#00ff0080",
              "other": "bulb", "mood": "wild"}
BULB = {"name": "bulb", "components": {"Light": {"type": "spot", "range": 4.5, "shadows": True}}}
PROP = {"format": 1, "children": [BULB, {"components": {"Camera": {"fov": 40}}}],
        "components": {"Mesh": {"source": "cone", "shadows": ["cast"]},
                       "Material": {"color": [1, 0.5, 0], "colorMap": None}}}
LAMP = {"extends": "b.template.json", "scripts": {"typed.lua": PROPERTIES, "bob.lua": {}},
        "components": {"Transform": {"scale": 2, "rotation": {"x": 1, "y": 2, "z": 3}}},
        "children": [{"name": "bulb", "components": {"Light": None}}, {"template": "b"}]}
LEFT = {"name": "left", "template": "a", "scripts": {"bob.lua": None},
        "children": [{"name": "hook", "components": {"Rotator": {"speed": 5}}}]}

SCENES: dict[str, dict[str, Any]] = {
    "plain": {"main": {"entities": [BULB, {}]}, "a": {}, "b": {}},
    "settings": {"main": {"format": 1, "$schema": "x", "entities": [BULB], "settings": {
        "Environment": {"map": "none", "intensity": 0.5},
        "Render": {"toneMap": "aces", "camera": None}}, "overrides": {"/": {"Render": {}}}}},
    "nested": {"main": {"entities": [LEFT, LEFT]}, "a": LAMP, "b": PROP},
    "edited": {"main": {"entities": [LEFT]}, "a": LAMP, "b": PROP, "next": PROP},
    "grown": {"main": {}, "a": {"children": [BULB]}, "b": PROP, "next": LAMP},
    "model": {"main": {"entities": [{"name": "arm", "model": "models/arm.gltf"}]},
              "a": {"model": "models/arm.gltf", "children": [BULB]}, "next": {}},
    "unknown": {"main": {"later": [1, {"a": 1e300}], "overrides": {"gone": {"Light": {}}},
                         "entities": [{"components": {"Wings": {"span": 2}, "Light": {"x": 1}}}]}},
    "overrides": {"a": LAMP, "b": PROP, "next": {**LAMP, "children": []}, "main": {
        "entities": [LEFT], "overrides": {
            "left/bulb": {"Light": {"intensity": 3}, "name": "glow", "parent": "made"},
            "left/#1": {"removed": True}, "early": {"parent": None, "Mesh": None, "bob": None},
            "made": {"typed": {"size": 3, "other": "left/hook"}, "bob.lua": {"height": 2}},
            "@main.lua:1~000000000000#2": {"Material": {"metallic": 1}}}}},
}
TEXTS = {
    "comments": '// One.\r\n{ /* Two\n */ "format": 1, "entities": [{"name": "a*b",},], }',
    "escapes": r'{"x": ["\"\\\u00e9\ud83d\ude00\u001b", -0.0, 1e-320, 9007199254740993, [[]], {}]}',
}


def words_of(value: Any) -> set[str]:
    if isinstance(value, dict):
        return set(value) | words_of(list(value.values()))
    if isinstance(value, list):
        return {word for item in value for word in words_of(item)}
    return {value} if isinstance(value, str) and value.isascii() else set()


def main(folder: Path) -> None:
    (folder / "scene").mkdir(parents=True, exist_ok=True)
    for name, text in {**TEXTS, **{k: json.dumps(v) for k, v in SCENES.items()}}.items():
        (folder / "scene" / name).write_bytes(text.encode())
    words = sorted(words_of(SCENES) | {"/*", "*/", "//", "#2", "../", "null", "true"})
    (folder / "scene.dict").write_text("".join(f'"{word}"\n' for word in words))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

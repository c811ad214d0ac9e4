"""Each recipe of docs/cookbook.md does what it says, and looks as its picture does.

With ORRERY_PICTURES=1 it renders the pictures again.
"""
import os
import re

import numpy as np
import pytest
from PIL import Image

from console import Session
from harness import ROOT, read_png

SECTIONS = (ROOT / "docs/cookbook.md").read_text().split("\n## ")[1:]
RECIPES = {text.partition("\n")[0]: text for text in SECTIONS}
CLICK = (":mouse 200 112", ":button left down", ":step", ":button left up")


def tap(key):
    return f":key {key} down", ":step", f":key {key} up", ":step"


# What is done to it, and then what must be true after a second.
TRIALS = {
    "A sky, a sun and shadows": ((), "Find('sun').Light.shadows"),
    "Metal, glass and plastic": ((), "Find('ball2').Material.transmission == 1"),
    "Glow": ((), "#FindAll('ring') == 3"),
    "Fog": ((), "#FindAll('tree') == 150"),
    "Terrain from noise": ((), "select(2, Find('land'):GetBounds()).y > 3"),
    "A texture from a function": ((), "Find('wall').Material.colorMap.width == 128"),
    "A shader of your own": ((), "Find('ball').Material.shader ~= nil"),
    "Load a model and play its animation": (
        tap("space"),
        "Find('panda'):GetAnimations()[Find('panda').Animation.index].name == 'Dance'"),
    "Tween a value": ((), "Find('bar1'):GetScale().y == 3 and Find('bar6'):GetScale().y < 1"),
    "A cutscene, or any sequence": ((":step 90",), "line == 'Shall we dance?'"),
    "A camera that follows": ((), "Find('camera'):GetPosition().x > 3"),
    "A first-person view": ((":key w down",), "math.abs(Find('eye'):GetPosition().z + 1) < 0.01"),
    "Falling boxes": ((":step 60",), "FindAll('box')[20]:GetPosition().y < 4"),
    "Shoot where you click": (
        CLICK, "FindAll('box')[6]:GetPosition().z + FindAll('box')[7]:GetPosition().z < -1"),
    "A chain": ((), "Find('link10'):GetPosition().y < -3 and "
                    "Find('link10'):GetPosition():Length() < 4.2"),
    "Collect coins": ((), "score >= 2 and score + #FindAll('coin') == 5"),
    "Click on things": (CLICK, "chosen == 'tile4'"),
    "A health bar over a character": ((), "math.abs(health - 0.7) < 0.01"),
    "A pause menu": (tap("escape"), "Find('monkey'):GetRotation().y < 2"),
    "Save a high score": (tap("space") * 3, "LoadData('best') == 30"),
    "3D text": ((), "select(2, Find('title'):GetBounds()).x > 1"),
    "A minimap": ((), "map.width == 90"),
    "Fire": ((), "math.abs(Find('fire').Particles.count - 300) < 30"),
    "A sound when things collide": ((), "lastKnock.volume > 0.5"),
    "A bar chart from a CSV file": ((), "math.abs(Find('Mar'):GetScale().y - 78 / 40) < 1e-6"),
    "A cloud of points": ((), "select(2, Find('cloud'):GetBounds()).y > 40"),
}


def test_every_recipe_is_tried_and_short():
    assert list(RECIPES) == list(TRIALS) and len(RECIPES) >= 25
    for text in RECIPES.values():
        assert sum(code.count("\n") for code in re.findall(r"(?s)```\w+\n(.*?)```", text)) < 30


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_works_and_looks_as_shown(scene, title):
    code = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", RECIPES[title]))
    files = {name: code[kind] for kind, name in [("glsl", "stripes.glsl"), ("text", "rain.csv")]
             if kind in code}
    window = Session(scene, code["lua"], files, ("--headless", "--frames", 0, "--size", "400x225"))
    actions, truth = TRIALS[title]
    window.do(*actions, ":step 60", ":screenshot now.png")
    assert (window.start_errors, window.ask(truth)) == ("", "true")

    pixels = read_png(scene.folder / "now.png")[..., :3]
    shown = ROOT / "docs" / re.search(r"\((images/.*?)\)", RECIPES[title])[1]
    if os.environ.get("ORRERY_PICTURES"):
        Image.fromarray(pixels.astype(np.uint8)).save(shown, quality=85, subsampling=0,
                                                      optimize=True)
    assert np.abs(pixels - read_png(shown)[..., :3]).mean() < 4

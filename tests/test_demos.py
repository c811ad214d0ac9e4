"""Every demo that ships runs by its name, and draws something."""
import numpy as np
import pytest

from harness import ROOT

DEMOS = sorted(path.parent.name for path in ROOT.glob("demos/*/main.lua"))


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_runs_without_errors_and_shows_a_picture(scene, name):
    pixels = scene.render(path=name, size=(160, 90), frames=3).pixels
    background = np.median(pixels, axis=(0, 1))
    assert (np.abs(pixels - background).max(axis=2) > 40).mean() > 0.01

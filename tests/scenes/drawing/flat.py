"""A stage on which a metre is ten pixels, and colours come out as they are given."""
import numpy as np

SIZE = (200, 120)
STAGE = """
    Environment.map, Environment.background, Render.toneMap = "none", "black", "none"
    local eye = CreateCamera("eye") eye:SetPosition(0, 0, 20) eye.Camera.orthoHeight = 12
    function Flat(entity, color)
      entity.Material.unlit, entity.Material.color = true, color or "white"
      return entity
    end
""".replace("\n", " ") + "\n"


def draw(scene, lua, **options):
    return scene.render(STAGE + lua, **{"size": SIZE, **options})


def overlay(scene, calls, **options):
    return draw(scene, f"function Update() {calls} end", **options)


def ink(picture, channel=0):
    """The box of what is at least half bright: left, top, right and bottom, the last two beyond."""
    y, x = np.nonzero(picture.pixels[..., channel] > 127)
    return x.min(), y.min(), x.max() + 1, y.max() + 1


def area(picture, channel=0):
    return int((picture.pixels[..., channel] > 127).sum())

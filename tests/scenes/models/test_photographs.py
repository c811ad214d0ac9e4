"""Photographs as textures, and the panoramas that ship with the engine."""
import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

STORED = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
SHOW = """
    Render.toneMap = "none"
    local camera = CreateCamera()
    camera.Camera.fov = 90
    camera:SetPosition(0, 0, 0.5)
    for i = 1, %d do
      local plane = CreatePlane()
      plane:SetTransform({i - (%d + 1) / 2, 0, 0}, {90, 0, 0})
      plane.Material.unlit = true
      plane:SetTexture(i .. ".jpg")
    end
"""


def exif(orientation, order="<", directory=8, entries=2):
    head = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, directory)
    return (b"Exif\0\0" + head + struct.pack(order + "H", entries)
            + struct.pack(order + "HHII", 0x0100, 4, 1, 48)
            + struct.pack(order + "HHIHH", 0x0112, 3, 1, orientation, 0) + bytes(4))


def photograph(exif_data):
    file = io.BytesIO()
    Image.fromarray(STORED.repeat(16, axis=0).repeat(24, axis=1)).save(
        file, "JPEG", quality=95, subsampling=0, exif=exif_data)
    return file.getvalue()


def quarters_shown(scene, photographs):
    count = len(photographs)
    files = {f"{i + 1}.jpg": data for i, data in enumerate(photographs)}
    pixels = scene.render(SHOW % (count, count), files=files, size=(16 * count, 16)).pixels
    return np.split(pixels[4::8, 4::8, :3], count, axis=1)


def test_all_eight_orientations_are_shown_upright_in_either_byte_order(scene):
    photographs = [photograph(exif(value, order)) for order in "<>" for value in range(1, 9)]
    for data, shown in zip(photographs, quarters_shown(scene, photographs)):
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
        assert np.abs(shown - np.asarray(upright.resize((2, 2), Image.NEAREST))).max() < 16


def test_damaged_exif_data_counts_as_none(scene):
    damaged = [exif(0), exif(9), exif(6, directory=0xFFFFFFFF), exif(6, directory=37),
               exif(6, entries=1), *(exif(6, entries=0xFFFF)[:size] for size in range(6, 40, 3))]
    for shown in quarters_shown(scene, [photograph(data) for data in damaged]):
        assert np.abs(shown - STORED).max() < 16


@pytest.mark.parametrize("name", ["studio", "sunset"])
def test_a_shipped_panorama_lights_a_white_sphere_well(scene, name):
    picture = scene.render(f'CreateSphere() Environment.map = "environments/{name}.hdr"')
    assert 120 < picture.pixels[24:40, 24:40, :3].mean() < 245

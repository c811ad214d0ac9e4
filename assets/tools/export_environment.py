"""Write assets/environments/default.hdr from Blender's "city" world, an open square under a haze.

    blender --background --factory-startup --python assets/tools/export_environment.py

It is graded to light any scene well: nearly grey, so that colours stay true, with the sun where it
gives a cube in the default view three different faces.
"""

from pathlib import Path

import bpy
import numpy as np

WIDTH, HEIGHT = 512, 256
SUN_LONGITUDE = 124  # Degrees from +X towards +Z.
LIGHT_FROM_ABOVE = 1.05  # The radiance of a white surface that faces up.
SKY_SATURATION = 0.35
GROUND_RADIANCE = 0.2  # What metal shows when seen from above.
GROUND_CONTRAST = 0.3  # An exponent. With no colour left, it mutes the road markings.
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def read_source() -> np.ndarray:
    """Rows from the top, reduced to WIDTH by HEIGHT."""
    folder = Path(bpy.utils.system_resource("DATAFILES", path="studiolights"))
    image = bpy.data.images.load(str(folder / "world/city.exr"))
    width, height = image.size
    pixels = np.array(image.pixels[:]).reshape(height, width, 4)[::-1, :, :3].clip(0)
    return pixels.reshape(HEIGHT, height // HEIGHT, WIDTH, width // WIDTH, 3).mean(axis=(1, 3))


def grade(pixels: np.ndarray) -> np.ndarray:
    sun_column = int((pixels @ LUMINANCE).max(axis=0).argmax())
    pixels = np.roll(pixels, round((0.5 + SUN_LONGITUDE / 360) * WIDTH) - sun_column, axis=1)
    grey = (pixels @ LUMINANCE)[..., None]
    pixels = grey + (pixels - grey) * SKY_SATURATION

    angles = ((np.arange(HEIGHT) + 0.5) / HEIGHT * np.pi)[:, None, None]
    weights = np.sin(angles) * np.cos(angles).clip(0)
    pixels *= LIGHT_FROM_ABOVE * weights.sum() * WIDTH / (pixels * weights).sum(axis=(0, 1))

    ground = GROUND_RADIANCE * (grey / np.median(grey[HEIGHT // 2:])) ** GROUND_CONTRAST
    groundness = ((np.degrees(angles) - 91) / 12).clip(0, 1)
    return pixels + (ground - pixels) * groundness


def save(pixels: np.ndarray, path: Path) -> None:
    image = bpy.data.images.new("default", WIDTH, HEIGHT, float_buffer=True, is_data=True)
    image.pixels = np.dstack([pixels[::-1], np.ones((HEIGHT, WIDTH))]).ravel().tolist()
    image.filepath_raw, image.file_format = str(path), "HDR"
    image.save()


save(grade(read_source()), Path(__file__).resolve().parent.parent / "environments/default.hdr")

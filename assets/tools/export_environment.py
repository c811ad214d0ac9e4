"""Write the panoramas in assets/environments from the worlds that come with Blender.

    blender --background --factory-startup --python assets/tools/export_environment.py
"""

from pathlib import Path

import bpy
import numpy as np

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def read_world(name: str, reduction: int = 1) -> np.ndarray:
    """Rows from the top. The sources are 1024 by 512."""
    folder = Path(bpy.utils.system_resource("DATAFILES", path="studiolights"))
    image = bpy.data.images.load(str(folder / f"world/{name}.exr"))
    width, height = image.size
    pixels = np.array(image.pixels[:]).reshape(height, width, 4)[::-1, :, :3].clip(0)
    blocks = pixels.reshape(height // reduction, reduction, width // reduction, reduction, 3)
    return blocks.mean(axis=(1, 3))


def angles_from_above(pixels: np.ndarray) -> np.ndarray:
    return ((np.arange(len(pixels)) + 0.5) / len(pixels) * np.pi)[:, None, None]


def turn(pixels: np.ndarray, longitude: float) -> np.ndarray:
    """Puts the brightest spot at this many degrees from +X towards +Z."""
    column = int((pixels @ LUMINANCE).max(axis=0).argmax())
    return np.roll(pixels, round((0.5 + longitude / 360) * pixels.shape[1]) - column, axis=1)


def saturate(pixels: np.ndarray, saturation: float) -> np.ndarray:
    grey = (pixels @ LUMINANCE)[..., None]
    return (grey + (pixels - grey) * saturation).clip(0)


def blur(pixels: np.ndarray, deviation: float) -> np.ndarray:
    """A Gaussian, in pixels, that wraps around at the sides."""
    mirrored = np.concatenate([pixels, pixels[::-1]])
    down, across = np.fft.fftfreq(len(mirrored), 1), np.fft.fftfreq(pixels.shape[1], 1)
    gain = np.exp(-2 * (np.pi * deviation) ** 2 * (down[:, None] ** 2 + across ** 2))
    spectrum = np.fft.fft2(mirrored, axes=(0, 1)) * gain[..., None]
    return np.fft.ifft2(spectrum, axes=(0, 1)).real[:len(pixels)].clip(0)


def light_from_above(pixels: np.ndarray) -> np.ndarray:
    """The colour of a white surface that faces up."""
    angles = angles_from_above(pixels)
    weights = np.sin(angles) * np.cos(angles).clip(0)
    return (pixels * weights).sum(axis=(0, 1)) / (weights.sum() * pixels.shape[1])


def default() -> np.ndarray:
    """An open square under a haze, graded to light any scene well: nearly grey, so that colours
    stay true, with the sun where it gives a cube in the default view three different faces."""
    source = turn(read_world("city", reduction=2), 124)
    pixels = saturate(source, 0.35)
    pixels *= 1.05 / light_from_above(pixels)

    # The ground is what metal shows from above. The exponent mutes the road markings.
    grey = (source @ LUMINANCE)[..., None]
    ground = 0.2 * (grey / np.median(grey[len(grey) // 2:])) ** 0.3
    groundness = ((np.degrees(angles_from_above(pixels)) - 91) / 12).clip(0, 1)
    return pixels + (ground - pixels) * groundness


def studio() -> np.ndarray:
    """Three lamps in a grey room. The room is out of focus, which hides its cables and makes it a
    plain backdrop, and it is lifted so that no side of a metal is black."""
    pixels = saturate(turn(read_world("studio"), -29), 0.15)
    room = pixels.clip(0, 0.25)
    pixels = blur(pixels - room, 1.5) * 0.6 + blur(room, 20) * 1.2 + 0.025
    return pixels * 0.5 / light_from_above(pixels)


def sunset() -> np.ndarray:
    """A quay, with the sun over the water a little to the left of -Z."""
    pixels = saturate(turn(read_world("sunset"), -105), 1.2)
    return pixels * 0.55 / (light_from_above(pixels) @ LUMINANCE)


def save(pixels: np.ndarray, name: str) -> None:
    height, width, _ = pixels.shape
    image = bpy.data.images.new(name, width, height, float_buffer=True, is_data=True)
    image.pixels = np.dstack([pixels[::-1], np.ones((height, width))]).ravel().tolist()
    path = Path(__file__).resolve().parent.parent / f"environments/{name}.hdr"
    image.filepath_raw, image.file_format = str(path), "HDR"
    image.save()


for make in (default, studio, sunset):
    save(make(), make.__name__)

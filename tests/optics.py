"""The formulas that pictures are checked against, and a plain stage to draw on."""
import io

import numpy as np
from PIL import Image

EYE = np.array([0.0, 0.0, 5.0])
FOV = 40
VIEW_HEIGHT = 2 * EYE[2] * np.tan(np.radians(FOV / 2))  # In metres, at the origin.

# No light and no tone mapping. `Wall` faces the camera, and by default just fills its view.
STAGE = f"""
Environment.map, Environment.ambient, Environment.background = "none", 0, {{0, 0, 0, 1}}
Render.toneMap = "none"
camera = CreateCamera()
camera.Camera.fov = {FOV}
SetPosition(camera, 0, 0, {EYE[2]})
function Set(component, fields)
  for name, value in pairs(fields) do component[name] = value end
end
function Wall(material, z)
  local wall = CreatePlane()
  SetTransform(wall, {{0, 0, z or 0}}, {{90, 0, 0}}, {{{VIEW_HEIGHT}, 1, {VIEW_HEIGHT}}})
  Set(wall.Material, material or {{}})
  return wall
end
function Light(kind, fields, position)
  local light = CreateLight(kind)
  Set(light.Light, fields)
  SetPosition(light, position)
  LookAt(light, {{0, 0, 0}})
  return light
end
"""


def unit(v):
    v = np.asarray(v, float)
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def to_linear(c):
    c = np.asarray(c, float)
    return np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def to_bytes(light):
    c = np.clip(light, 0, 1)
    return 255 * np.where(c <= 0.0031308, c * 12.92, 1.055 * c ** (1 / 2.4) - 0.055)


def wall_points(size=64):
    """What each pixel of a square picture sees of the plane z = 0."""
    steps = ((np.arange(size) + 0.5) / size - 0.5) * VIEW_HEIGHT
    x, y = np.meshgrid(steps, -steps)
    return np.dstack([x, y, 0 * x])


def reflected(points, to_light, color=(1, 1, 1), roughness=0.5, metallic=0, normal=(0, 0, 1)):
    """The BRDF of glTF 2.0's appendix B, times the cosine."""
    n, v, light, base = unit(normal), unit(EYE - points), unit(to_light), to_linear(color)
    h = unit(v + light)
    nl, nv, a2 = dot(n, light).clip(0), abs(dot(n, v)), roughness**4
    d = a2 / (np.pi * (dot(n, h) ** 2 * (a2 - 1) + 1) ** 2)
    visibility = 0.5 / (nl * np.sqrt(a2 + (1 - a2) * nv**2) + nv * np.sqrt(a2 + (1 - a2) * nl**2))
    schlick = (1 - dot(v, h)) ** 5
    fresnel = 0.04 + 0.96 * schlick
    dielectric = (1 - fresnel) * base / np.pi + fresnel * d * visibility
    metal = (base + (1 - base) * schlick) * d * visibility
    return ((1 - metallic) * dielectric + metallic * metal) * nl


def point_light(points, position, intensity, reach=0):
    """What a white wall reflects of a light of KHR_lights_punctual."""
    to_light = np.asarray(position) - points
    distance2 = dot(to_light, to_light)
    window = (1 - (distance2 / reach**2) ** 2).clip(0) if reach else 1
    return reflected(points, to_light) * intensity * window / distance2


def assert_shows(picture, expected, tolerance=1.5):
    """`expected` is RGB from 0 to 255, for every pixel or for all."""
    error = abs(picture.pixels[..., :3] - np.asarray(expected))
    y, x, _ = np.unravel_index(error.argmax(), error.shape)
    assert error.max() <= tolerance, f"off by {error.max():.1f} at {x}, {y}: {picture.at(x, y)}"


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "png")
    return file.getvalue()


def hdr(radiance):
    """A Radiance file. It is exact for values of at most 8 significant bits of a pixel's peak."""
    exponent = np.frexp(radiance.max(axis=-1, keepdims=True))[1]
    rgbe = np.dstack([radiance * 256 / 2.0**exponent, exponent + 128]).astype(np.uint8)
    header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n".format(*radiance.shape)
    return header.encode() + rgbe.tobytes()


def sky_directions(width, height):
    """The direction of each pixel of an environment's image, and its solid angle."""
    longitude, angle = np.meshgrid(((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi,
                                   (np.arange(height) + 0.5) / height * np.pi)
    ring = np.sin(angle)
    directions = np.dstack([ring * np.cos(longitude), np.cos(angle), ring * np.sin(longitude)])
    return directions, ring * 2 * np.pi**2 / (width * height)

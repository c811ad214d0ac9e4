#!/usr/bin/python3
"""Writes assets/models/panda.glb: a skinned red panda, with six clips and two morph targets.

It is about 1.1 m tall, and faces +Z. Every part is a unit sphere bent into shape, and painted by
where on that sphere a texel lies. Every clip is a function from a phase to the joints' angles.
"""
import json
import struct
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy import cos, exp, pi, sin

Field = Callable[[Any, Any, Any], Any]  # Of x, y and z on the unit sphere, whose poles are on Y.
Pose = dict[str, Any]  # Degrees about X, Y and Z for each joint; "shift" moves the hips.

RUST, AMBER, CREAM, COCOA = (226, 102, 40), (246, 168, 92), (255, 244, 226), (92, 52, 48)
RUSSET, TEAL, INK, PINK = (172, 66, 32), (24, 158, 168), (26, 16, 22), (240, 116, 124)
HEAD = np.array([0, 0.81, 0.01])
TAIL = [(0, 0.3, -0.08), (0, 0.27, -0.27), (0, 0.35, -0.44), (0, 0.52, -0.55), (0, 0.72, -0.56)]
SCARF = [(-0.07, 0.6, -0.1), (-0.1, 0.58, -0.22), (-0.12, 0.57, -0.34), (-0.13, 0.56, -0.46)]
BONE = 0.12  # The length of a thigh, and of a shin.
SIDES = {"L": 1, "R": -1}
ATLAS_WIDTH, GUTTER = 512, 8

JOINTS: dict[str, tuple[str, Any]] = {  # The parent of each, and its place at rest.
    "hips": ("", (0, 0.3, 0)), "chest": ("hips", (0, 0.44, 0)), "head": ("chest", (0, 0.62, 0)),
    **{f"tail{i}": (f"tail{i - 1}" if i else "hips", TAIL[i]) for i in range(4)},
    **{f"scarf{i}": (f"scarf{i - 1}" if i else "chest", SCARF[i]) for i in range(3)},
    **{name + side: (parent + side * (parent not in ("head", "chest", "hips")), (x * sign, y, 0))
       for side, sign in SIDES.items() for name, parent, x, y in [
           ("ear", "head", 0.17, 0.96), ("arm", "chest", 0.125, 0.53), ("paw", "arm", 0.26, 0.53),
           ("thigh", "hips", 0.09, 0.29), ("shin", "thigh", 0.09, 0.17),
           ("foot", "shin", 0.09, 0.05)]}}


@dataclass
class Part:
    shape: Field
    paint: Any  # A colour, or a Field of them.
    joints: list[str]  # They take over from each other, from the sphere's bottom to its top...
    knots: tuple[float, ...] = (0,)  # ...at these heights.
    grid: tuple[int, int] = (10, 12)  # Rings and sides.
    morphs: dict[str, Field] = field(default_factory=dict)


def vectors(*parts: Any) -> Any:
    return np.stack(np.broadcast_arrays(*parts), -1).astype(float)


def unit(values: Any) -> Any:
    return values / np.maximum(np.linalg.norm(values, axis=-1, keepdims=True), 1e-20)


def sphere(down: Any, around: Any) -> tuple[Any, Any, Any]:
    """Both are from 0 to 1. The seam is at the back."""
    ring = sin(pi * down)
    return -ring * sin(2 * pi * around), cos(pi * down) + 0 * around, -ring * cos(2 * pi * around)


def layers(base: Any, *coats: tuple[Any, Any]) -> Any:
    """Each coat is a colour, and a distance that is negative where the colour goes."""
    for colour, distance in coats:
        cover = np.clip(np.round(2 - distance * 200) / 4, 0, 1)[..., None]
        base = np.asarray(base) * (1 - cover) + np.asarray(colour) * cover
    return base


def oval(x: Any, y: Any, width: float, height: float) -> Any:
    return (np.hypot(x / width, y / height) - 1) * min(width, height)


def blob(centre: Any, radii: Any) -> Field:
    return lambda x, y, z: centre + vectors(x, y, z) * radii


def limb(path: Any, radii: list[float], flat: float = 1, across: Any = (0, 0, 1)) -> Field:
    """A round-ended tube along a smooth path. It is `flat` times as thick in the way `across`."""
    curve = np.polyfit(np.linspace(-1, 1, len(path)), np.array(path), min(len(path) - 1, 3))
    girth = np.polyfit(np.linspace(-1, 1, len(radii)), radii, len(radii) - 1)

    def centre(y: Any) -> Any:
        return vectors(*(np.polyval(curve[:, axis], y) for axis in range(3)))

    def shape(x: Any, y: Any, z: Any) -> Any:
        first = unit(np.cross(centre(y + 0.01) - centre(y), across))
        second = unit(np.cross(first, centre(y + 0.01) - centre(y)))
        radius = (np.polyval(girth, y) * np.sqrt(1 + y ** 2 + y ** 4))[..., None]
        return centre(y) + radius * (first * x[..., None] + second * z[..., None] * flat)
    return shape


def skull(x: Any, y: Any, z: Any) -> Any:
    cheeks = 1 + 0.15 * exp(-((y + 0.35) / 0.38) ** 2)
    muzzle = 0.07 * exp(-(x / 0.36) ** 2 - ((y + 0.3) / 0.28) ** 2) * (z > 0)
    return HEAD + vectors(0.27 * x * cheeks, 0.232 * y, 0.235 * z + muzzle)


def fur(x: Any, y: Any, z: Any) -> Any:
    x, behind = abs(x), (z < 0) * 1.0
    return layers(RUST, (CREAM, oval(x - 0.86, y + 0.4, 0.3, 0.4) + np.maximum(-z - 0.1, 0)),
                  (RUSSET, oval(x - 0.44 + 0.16 * y, y + 0.3, 0.14, 0.46) + behind),
                  (CREAM, oval(x, y + 0.44, 0.4, 0.36) + behind),
                  (CREAM, oval(x - 0.33, y - 0.42 + 0.3 * (x - 0.33), 0.125, 0.08) + behind))


def feature(at: tuple[float, float], size: Any, bend: float = 0, lift: float = 0) -> Field:
    """A lens that lies on the face. `bend` arches it."""
    def shape(x: Any, y: Any, z: Any) -> Any:
        u, v = at[0] + size[0] * x, at[1] + size[1] * y + bend * (0.5 - x * x)
        place = skull(u, v, np.sqrt(1 - u * u - v * v))
        return place + unit(place - HEAD) * (lift + size[2] * z)[..., None]
    return shape


def face_parts() -> list[Part]:
    parts = [
        Part(feature((0, -0.2), (0.105, 0.07, 0.02), -0.025, 0.004), INK, ["head"]),
        Part(feature((0, -0.3), (0.012, 0.1, 0.004)), INK, ["head"], grid=(6, 6)),
        Part(feature((0, -0.42), (0.05, 0.005, 0.002), 0, -0.003),
             lambda x, y, z: layers((110, 26, 40), (PINK, oval(x, y + 0.7, 0.8, 0.8))), ["head"],
             morphs={"smile": feature((0, -0.5), (0.125, 0.115, 0.004), -0.03, 0.002)})]
    for sign in SIDES.values():
        eye = (0.39 * sign, 0.06)
        parts += [
            Part(feature((0.095 * sign, -0.39), (0.105, 0.016, 0.004), -0.05, 0.004), INK,
                 ["head"], grid=(5, 14)),
            Part(feature(eye, (0.15, 0.205, 0.018), 0, 0.002), INK, ["head"], grid=(12, 14),
                 morphs={"blink": feature(eye, (0.16, 0.03, 0.006), 0.09, 0.002)})]
        for right, up, size in [(-0.04, 0.075, 0.046), (0.05, -0.075, 0.02)]:
            glint = feature((eye[0] + right, eye[1] + up), (size, size * 1.2, 0.004), 0, 0.018)
            parts.append(Part(glint, (255, 255, 255), ["head"], grid=(6, 8),
                              morphs={"blink": feature(eye, (0.01, 0.01, 0.001), 0, -0.02)}))
    return parts


def collar(x: Any, y: Any, z: Any) -> Any:
    """The sphere, with its poles pushed together to make a ring."""
    tube = 2 * np.arcsin(np.clip(y, -1, 1))
    out = unit(vectors(x, 0, z))
    reach = (0.125 + 0.046 * cos(tube))[..., None]
    return out * reach + vectors(0, 0.59 + 0.042 * sin(tube) - 0.018 * out[..., 2], 0)


def body_parts() -> list[Part]:
    parts = [
        Part(skull, fur, ["head"], grid=(28, 36)),
        Part(lambda x, y, z: vectors(x * (0.185 - 0.035 * y), 0.425 + 0.225 * y,
                                     z * (0.17 - 0.04 * y)),
             lambda x, y, z: layers(RUST, (CREAM, oval(x, y + 0.15, 0.6, 0.72) + (z < 0))),
             ["hips", "chest"], (-0.5, 0.5), (14, 18)),
        Part(limb(TAIL, [0.03, 0.115, 0.095], across=(1, 0, 0)),
             lambda x, y, z: layers(RUST, (AMBER, sin(y * 14 + 0.15 * sin(9 * x)) / 14 + 0.01),
                                    (COCOA, 0.76 - y + 0.012 * sin(9 * x))),
             [f"tail{i}" for i in range(4)], (-0.8, -0.3, 0.2, 0.7), (22, 14)),
        Part(collar, TEAL, ["chest"], grid=(11, 22)),
        Part(limb(SCARF, [0.03, 0.048], 0.3, (0.7, 0.7, 0)),
             lambda x, y, z: layers(TEAL, (CREAM, abs(abs(y - 0.55) - 0.11) - 0.045)),
             [f"scarf{i}" for i in range(3)], (-0.7, 0, 0.6), (12, 8))]
    for side, s in SIDES.items():
        parts += [
            Part(limb([(0.13 * s, 0.9, 0), (0.285 * s, 1.11, 0)], [0.09, 0.105, 0.035], 0.42),
                 lambda x, y, z: layers(CREAM, (COCOA, oval(x, y + 0.15, 0.56, 0.76)),
                                        (COCOA, z + 0.35)),
                 ["head", "ear" + side], (-0.8, 0), (12, 14)),
            Part(limb([(0.09 * s, 0.53, 0), (0.41 * s, 0.53, 0)], [0.05, 0.047, 0.054]),
                 lambda x, y, z: layers(COCOA, (PINK, oval(x, y - 0.66, 0.36, 0.13) + (z < 0))),
                 ["arm" + side, "paw" + side], (-0.2, 0.3), (13, 10)),
            Part(limb([(0.09 * s, 0.02, 0), (0.09 * s, 0.36, 0)], [0.05, 0.058, 0.078]), COCOA,
                 ["shin" + side, "thigh" + side], (-0.4, 0.1)),
            Part(blob((0.09 * s, 0.042, 0.03), (0.062, 0.044, 0.092)), COCOA, ["foot" + side])]
        for root, tip in [(0.745, (0.365, 0.74)), (0.72, (0.335, 0.665))]:
            tuft = limb([(0.22 * s, root, 0.03), (tip[0] * s, tip[1], 0.02)], [0.072, 0.012])
            parts.append(Part(tuft, CREAM, ["head"], grid=(7, 8)))
    return parts


def stand(pose: Pose, side: str, ahead: float = 0, up: float = 0, toe: float = 0) -> None:
    """Bends a leg so that its foot is so far ahead and up, wherever the hips have gone."""
    x, y, z = pose["shift"]
    drop, ahead = 2 * BONE + y - up, ahead - z
    bend = np.degrees(np.arccos(min(1, np.hypot(drop, ahead) / (2 * BONE))))
    swing, lean = np.degrees(np.arctan2(ahead, drop)), np.degrees(np.arctan2(x, drop))
    pose["thigh" + side] = (-swing - bend, 0, -lean)
    pose["shin" + side] = (2 * bend, 0, 0)
    pose["foot" + side] = (swing - bend + toe, 0, lean)


def trail(pose: Pose, wag: float, sway: float, flap: float, wind: float) -> Pose:
    """The tail, the scarf and the ears follow late. `wag` and `flap` are phases."""
    for i in range(4):
        pose[f"tail{i}"] = (-12 * wind + 4 * sin(flap - i), sway * sin(wag - 0.8 * i), 0)
    for i in range(3):
        hang = (1 - wind) * (-48, -25, -8)[i]
        pose[f"scarf{i}"] = (hang + (3 + 20 * wind) * sin(flap - 1.3 * i), 18 * (i == 0), 0)
    for side, s in SIDES.items():
        pose["ear" + side] = (-22 * wind + (3 + 9 * wind) * sin(flap - 1), 0, 3 * s * sin(flap))
    return pose


def idle(t: float) -> Pose:
    pose: Pose = {"shift": (0.008 * sin(t), -0.01 + 0.006 * sin(2 * t), 0),
                  "chest": (2 * sin(2 * t), 6 * sin(t), 0),
                  "head": (-7, 22 * np.tanh(2.5 * sin(t)), 6 * sin(t - 1))}
    for side, s in SIDES.items():
        stand(pose, side)
        pose["arm" + side] = (-8, 0, s * (-54 + 3 * sin(2 * t - 1)))
        pose["paw" + side] = (0, -22 * s, -12 * s)
    return trail(pose, t, 16, 2 * t, 0)


def gait(t: float, stride: float, contact: float, effort: float) -> Pose:
    """A foot is down for the share `contact` of a cycle, and goes back by `stride` meanwhile."""
    bounce = cos(2 * t - 2 * pi * contact) * (0.01 - 0.04 * effort)
    pose: Pose = {"shift": (0.01 * sin(t) * (1 - effort), bounce - 0.018, 0),
                  "chest": (4 + 17 * effort, 11 * cos(t), 3 * sin(t)),
                  "head": (-9 - 13 * effort + 3 * sin(2 * t), -9 * cos(t), -4 * sin(t - 0.6))}
    for side, s in SIDES.items():
        phase = (t / (2 * pi) + (s < 0) / 2) % 1
        if phase < contact:
            stand(pose, side, stride * (0.5 - phase / contact))
        else:
            air = pi * (phase - contact) / (1 - contact)
            stand(pose, side, -stride * (cos(air) / 2 + 0.4 * effort * sin(2 * air)),
                  (0.05 + 0.07 * effort) * sin(air), (25 + 40 * effort) * sin(air) * cos(air / 2))
        pose["arm" + side] = (s * (32 + 30 * effort) * cos(t), 0, s * (-56 + 10 * effort))
        pose["paw" + side] = (0, -s * (22 + 48 * effort), -10 * s)
    return trail(pose, t, 12 - 5 * effort, 2 * t, 0.35 + 0.65 * effort)


def wave(t: float) -> Pose:
    pose = idle(0)
    pose.update(shift=(-0.018, -0.012 + 0.007 * sin(2 * t), 0), chest=(-3, -4, 8 + 2 * sin(t)),
                head=(-11, 0, 7 + 3 * sin(t - 1)), armL=(0, -20, 6 + 7 * sin(2 * t)),
                pawL=(0, -8, 28 + 22 * sin(2 * t - 0.8)))
    for side in SIDES:
        stand(pose, side)
    trail(pose, t, 13, 2 * t, 0.1)
    pose["tail0"] = (0, 52 + 8 * sin(t), 0)
    return pose


def dance(t: float) -> Pose:
    pose: Pose = {"shift": (0.05 * sin(t), -0.03 + 0.026 * cos(2 * t), 0),
                  "chest": (0, 20 * sin(t), 13 * sin(t)),
                  "head": (-8 + 7 * cos(2 * t - 1), -12 * sin(t), 9 * sin(t - 0.8))}
    for side, s in SIDES.items():
        kick = max(0, -s * sin(t)) ** 2
        stand(pose, side, 0.07 * kick, 0.05 * kick, -30 * kick)
        pose["arm" + side] = (0, -25 * s, -16 * s + 32 * sin(t))
        pose["paw" + side] = (0, -20 * s, 15 * s + 35 * sin(t - 0.7))
    return trail(pose, t + pi, 24, 2 * t, 0.4)


def jump(t: float) -> Pose:
    share = t / (2 * pi)
    flight = np.clip((share - 0.2) / 0.56, 0, 1)
    air = 4 * flight * (1 - flight)
    crouch = sin(pi * min(share / 0.2, 1)) + sin(pi * max(share - 0.76, 0) / 0.24)
    pose: Pose = {"shift": (0, 0.42 * air - 0.08 * crouch - 0.01, 0),
                  "hips": (0, 360 * flight ** 2 * (3 - 2 * flight), 0),
                  "chest": (20 * crouch - 8 * air, 0, 0), "head": (-7 - 8 * air, 0, 0)}
    for side, s in SIDES.items():
        stand(pose, side, 0.05 * s * air, 0.47 * air, 35 * air)
        pose["arm" + side] = (30 * crouch, 0, s * (-54 + 68 * air))
        pose["paw" + side] = (0, -15 * s, 15 * s * air)
    return trail(pose, t, 10, 2 * t, 0.8 * air)


# Seconds, and the pose. Walk covers 0.5 m a second, and Run 1.6.
CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "Idle": (4, idle), "Walk": (0.72, lambda t: gait(t, 0.198, 0.55, 0)),
    "Run": (0.48, lambda t: gait(t, 0.23, 0.3, 1)), "Wave": (0.85, wave), "Dance": (0.95, dance),
    "Jump": (1, jump)}


def quaternion(degrees: Any) -> list[float]:
    """Turns about Z, then X, then Y."""
    (sx, sy, sz), (cx, cy, cz) = sin(np.radians(degrees) / 2), cos(np.radians(degrees) / 2)
    return [cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz,
            cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz]


def png(pixels: Any) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + row.tobytes() for row in np.round(pixels).astype("u1"))
    size = struct.pack(">IIBBBBB", pixels.shape[1], len(pixels), 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [b"IHDR" + size, b"IDAT" + zlib.compress(rows, 9), b"IEND"]))


class Writer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []
        self.images: list[dict[str, Any]] = []

    def view(self, data: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, values: Any, dtype: str = "<f4", bounded: bool = False, **more: Any) -> int:
        array = (np.round(values, 5) + 0).astype(dtype).reshape(len(values), -1)
        if bounded:
            more.update(min=array.min(0).tolist(), max=array.max(0).tolist())
        self.accessors.append({
            "bufferView": self.view(array.tobytes()), "count": len(array),
            "componentType": {"<f4": 5126, "<u2": 5123, "u1": 5121}[dtype],
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
            **more})
        return len(self.accessors) - 1


def lattice(rows: int, columns: int) -> Any:
    return np.meshgrid(np.linspace(0, 1, rows), np.linspace(0, 1, columns), indexing="ij")


def surface(shape: Field, down: Any, around: Any) -> Any:
    """A position and a normal for each vertex."""
    step = 1e-4
    down = np.clip(down, 10 * step, 1 - 10 * step)
    place = shape(*sphere(down, around))
    normal = np.cross(shape(*sphere(down + step, around)) - place,
                      shape(*sphere(down, around + step)) - place)
    return np.stack([place, unit(normal)], -2).reshape(-1, 2, 3)


def tile(paint: Any) -> Any:
    """A part's band of the atlas, with its edges repeated so that mipmaps do not mix parts."""
    down, around = lattice(256 if paint is fur else 128, ATLAS_WIDTH)
    band = paint(*sphere(down, around)) if callable(paint) else np.tile(paint, (4, ATLAS_WIDTH, 1))
    return np.pad(band, [(GUTTER, GUTTER), (0, 0), (0, 0)], "edge")


def mesh(out: Writer, parts: list[Part], morphs: list[str]) -> dict[str, Any]:
    tiles = [tile(part.paint) for part in parts]
    tops = np.cumsum([0, *map(len, tiles)])
    lists: dict[str, list[Any]] = defaultdict(list)
    for part, top, bottom in zip(parts, tops, tops[1:]):
        rings, sides = part.grid
        down, around = lattice(rings, sides + 1)
        first = sum(map(len, lists["rest"]))
        corners = first + np.arange(down.size).reshape(down.shape)[:-1, :-1].reshape(-1, 1)
        lists["indices"].append((corners + [0, sides + 1, sides + 2, 0, sides + 2, 1]).ravel())
        lists["rest"].append(surface(part.shape, down, around))
        for name in morphs:
            lists[name].append(surface(part.morphs.get(name, part.shape), down, around))
        row = top + GUTTER + down * (bottom - top - 2 * GUTTER)
        lists["uv"].append(vectors(around, row / tops[-1]).reshape(-1, 2))

        along = np.interp(cos(pi * down).ravel(), part.knots, range(len(part.knots)))
        chain = np.array([list(JOINTS).index(name) for name in [*part.joints, "hips"]])
        lower, share = along.astype(int), np.round(along % 1 * 255)
        lists["joints"].append(vectors(chain[lower], chain[lower + 1] * (share > 0), 0, 0))
        lists["weights"].append(vectors(255 - share, share, 0, 0))

    whole = {name: np.concatenate(each) for name, each in lists.items()}

    def shape(values: Any) -> dict[str, int]:
        return {"POSITION": out.add(values[:, 0], bounded=True), "NORMAL": out.add(values[:, 1])}

    primitive = {
        "attributes": {**shape(whole["rest"]), "TEXCOORD_0": out.add(whole["uv"]),
                       "JOINTS_0": out.add(whole["joints"], "u1"),
                       "WEIGHTS_0": out.add(whole["weights"], "u1", normalized=True)},
        "indices": out.add(whole["indices"], "<u2"), "material": len(out.images)}
    out.images.append({"bufferView": out.view(png(np.concatenate(tiles))), "mimeType": "image/png"})
    if not morphs:
        return {"primitives": [primitive]}
    primitive["targets"] = [shape(whole[name] - whole["rest"]) for name in morphs]
    return {"primitives": [primitive], "extras": {"targetNames": morphs}}


def animation(out: Writer, name: str) -> dict[str, Any]:
    seconds, pose_at = CLIPS[name]
    shares = np.linspace(0, 1, 25)
    poses = [pose_at(2 * pi * share) for share in shares]
    times = out.add(shares * seconds, bounded=True)
    tracks = [(0, "translation", [np.add(JOINTS["hips"][1], pose["shift"]) for pose in poses])]
    tracks += [(node, "rotation", [quaternion(pose[joint]) for pose in poses])
               for node, joint in enumerate(JOINTS) if joint in poses[0]]
    return {"name": name,
            "samplers": [{"input": times, "output": out.add(values)} for _, _, values in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]}


def main() -> None:
    out = Writer()
    nodes: list[dict[str, Any]] = []
    for name, (parent, place) in JOINTS.items():
        offset = np.subtract(place, JOINTS[parent][1] if parent else 0)
        if parent:
            nodes[list(JOINTS).index(parent)].setdefault("children", []).append(len(nodes))
        nodes.append({"name": name, "translation": offset.round(5).tolist()})
    binds = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    binds[:, 3, :3] = [np.negative(place) for _, place in JOINTS.values()]
    model = {
        "asset": {"version": "2.0"}, "scene": 0,
        "scenes": [{"nodes": [0, len(nodes), len(nodes) + 1]}],
        "nodes": [*nodes, {"name": "fur", "mesh": 0, "skin": 0},
                  {"name": "face", "mesh": 1, "skin": 0}],
        "meshes": [mesh(out, body_parts(), []), mesh(out, face_parts(), ["blink", "smile"])],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i},
                                                "metallicFactor": 0, "roughnessFactor": rough}}
                      for i, rough in enumerate([0.8, 0.35])],
        "textures": [{"source": 0}, {"source": 1}], "images": out.images,
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": out.add(binds)}],
        "animations": [animation(out, name) for name in CLIPS],
        "accessors": out.accessors, "bufferViews": out.views,
        "buffers": [{"byteLength": len(out.data)}]}
    text = json.dumps(model, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(out.data), b"BIN") + out.data)
    path = Path(__file__).parent.parent / "models/panda.glb"
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main()

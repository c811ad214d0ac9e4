#!/usr/bin/python3
"""Writes assets/models/arm.gltf: a small skinned arm with a morph target and two animations."""
import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

RINGS, SIDES, JOINTS = 25, 16, ["shoulder", "elbow", "wrist"]
BONE = 1 / len(JOINTS)  # The arm is one metre long, along +Y.


class Writer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: Any, dtype: str = "<f4") -> int:
        array = np.asarray(values, dtype).reshape(len(values), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        self.accessors.append({
            "bufferView": len(self.views) - 1, "count": len(array),
            "componentType": {"<f4": 5126, "<u2": 5123, "u1": 5121}[dtype],
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
            "min": array.min(0).tolist(), "max": array.max(0).tolist()})
        return len(self.accessors) - 1


def surface(swell: float) -> tuple[Any, Any]:
    """Positions and normals. Rings are closer together at the rounded ends."""
    turn = np.linspace(0, np.pi, RINGS)[:, None]
    around = np.arange(SIDES) * 2 * np.pi / SIDES
    height = (1 - np.cos(turn)) / 2
    radius = np.abs(np.sin(turn)) ** 0.5 * (0.13 - 0.07 * height)
    radius *= 1 + swell * np.exp(-((height - 0.25) / 0.15) ** 2)
    up, out = np.gradient(height, axis=0), np.gradient(radius, axis=0)
    positions = np.stack([radius * np.sin(around), height + 0 * around, radius * np.cos(around)], 2)
    normals = np.stack([up * np.sin(around), -out + 0 * around, up * np.cos(around)], 2)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return positions.reshape(-1, 3), normals.reshape(-1, 3)


def primitive(out: Writer) -> dict[str, Any]:
    (positions, normals), (swollen, swollen_normals) = surface(0), surface(0.6)
    along = np.clip(positions[:, 1] / BONE - 0.5, 0, len(JOINTS) - 1)
    lower = np.minimum(along.astype(int), len(JOINTS) - 2)
    share, zero = along - lower, 0 * lower
    indices = [(ring + up) * SIDES + (side + on) % SIDES
               for ring in range(RINGS - 1) for side in range(SIDES)
               for up, on in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)]]
    return {"attributes": {"POSITION": out.add(positions), "NORMAL": out.add(normals),
                           "JOINTS_0": out.add(np.stack([lower, lower + 1, zero, zero], 1), "u1"),
                           "WEIGHTS_0": out.add(np.stack([1 - share, share, zero, zero], 1))},
            "targets": [{"POSITION": out.add(swollen - positions),
                         "NORMAL": out.add(swollen_normals - normals)}],
            "indices": out.add(indices, "<u2"), "material": 0}


def animation(out: Writer, name: str, seconds: float, bend: Any, swell: Any) -> dict[str, Any]:
    """`bend(phase, joint)` is radians about Z, and `swell(phase)` the target's weight."""
    phase = np.linspace(0, 2 * np.pi, 25)
    times = out.add(phase / (2 * np.pi) * seconds)
    tracks = [(0, "weights", swell(phase))]
    for joint in range(len(JOINTS)):
        half = bend(phase, joint) / 2
        tracks += [(joint + 1, "rotation",
                    np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], 1))]
    return {"name": name,
            "samplers": [{"input": times, "output": out.add(values)} for _, _, values in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]}


def main() -> None:
    out = Writer()
    binds = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    binds[:, 3, 1] = -BONE * np.arange(len(JOINTS))
    joints: list[dict[str, Any]] = [{"name": name} for name in JOINTS]
    for i in range(1, len(JOINTS)):
        joints[i - 1]["children"] = [i + 1]
        joints[i]["translation"] = [0, BONE, 0]
    model = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "skin", "mesh": 0, "skin": 0}, *joints],
        "meshes": [{"primitives": [primitive(out)], "extras": {"targetNames": ["muscle"]}}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.25, 0.08, 1],
                                                "metallicFactor": 0, "roughnessFactor": 0.4}}],
        "skins": [{"joints": [1, 2, 3], "inverseBindMatrices": out.add(binds)}],
        "animations": [
            animation(out, "Wave", 2, lambda t, j: 0.45 * np.sin(t - j), lambda t: 0 * t),
            animation(out, "Flex", 1.5, lambda t, j: 0.5 * j * (1 - np.cos(t)) / 1.5,
                      lambda t: (1 - np.cos(t)) / 2)],
        "accessors": out.accessors, "bufferViews": out.views,
        "buffers": [{"byteLength": len(out.data), "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(out.data).decode()}]}
    (Path(__file__).parent.parent / "models/arm.gltf").write_text(json.dumps(model) + "\n")


if __name__ == "__main__":
    main()

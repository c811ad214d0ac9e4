"""Writes glTF files for tests."""
import base64
import copy
import json
import struct

import numpy as np

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
SQUARE = [[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]]  # As a strip, it faces +Z.


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf:
    """`json` is the document, less its one buffer. Each method returns the index that it added."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.data = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **more)

    def accessor(self, values, dtype="f4", **more):
        array = np.asarray(values, "<" + dtype).reshape(len(values), -1)
        return self.add("accessors", bufferView=self.view(array.tobytes()), count=len(array),
                        componentType=COMPONENTS[dtype], type=TYPES[array.shape[1]], **more)

    def primitive(self, positions=TRIANGLE, attributes=None, **more):
        index = positions if isinstance(positions, int) else self.accessor(positions)
        return {"attributes": {"POSITION": index, **(attributes or {})}, **more}

    def mesh(self, *args, **more):
        return self.add("meshes", primitives=[self.primitive(*args, **more)])

    def node(self, parent=None, **item):
        index = self.add("nodes", **item)
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def animation(self, name, *tracks):
        """Each track is (node, path, times, values), and then its interpolation if it has one."""
        return self.add(
            "animations", **({"name": name} if name else {}),
            channels=[{"sampler": i, "target": {"node": track[0], "path": track[1]}}
                      for i, track in enumerate(tracks)],
            samplers=[{"input": self.accessor(times), "output": self.accessor(values),
                       **({"interpolation": how[0]} if how else {})}
                      for _, _, times, values, *how in tracks])

    def document(self, **buffer):
        document = copy.deepcopy(self.json)
        document.setdefault("buffers", []).insert(0, {"byteLength": len(self.data), **buffer})
        return document

    def text(self, uri=None):
        return json.dumps(self.document(uri=uri or data_uri(self.data))).encode()

    def binary(self):
        text = json.dumps(self.document()).encode()
        text += b" " * (-len(text) % 4)
        chunks = b"".join(struct.pack("<I4s", len(data), kind) + data
                          for kind, data in [(b"JSON", text), (b"BIN\0", self.data)])
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def triangle(**node):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(), name="part", **node)
    return gltf


def limb():
    """A strip from y = 0 to 2 whose foot follows the joint "hip", and whose top follows "knee"."""
    gltf = Gltf()
    skin = {"JOINTS_0": gltf.accessor([[0, 0, 0, 0]] * 2 + [[1, 0, 0, 0]] * 2, "u1"),
            "WEIGHTS_0": gltf.accessor([[255, 0, 0, 0]] * 4, "u1", normalized=True)}
    mesh = gltf.mesh([[0, 0, 0], [1, 0, 0], [0, 2, 0], [1, 2, 0]], skin, mode=5,
                     targets=[{"POSITION": gltf.accessor([[0, 0, 0], [2, 0, 0]] * 2)}])
    gltf.json["meshes"][mesh]["extras"] = {"targetNames": ["wide"]}
    gltf.node(name="skin", mesh=mesh, skin=0, translation=[50, 0, 0])  # A skin ignores this.
    hip = gltf.node(name="hip")
    knee = gltf.node(hip, name="knee", translation=[0, 1, 0])
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -1
    gltf.add("skins", joints=[hip, knee], inverseBindMatrices=gltf.accessor(binds))
    return gltf


def changed(*path, value, base=triangle):
    gltf = base()
    place = gltf.json
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value(gltf) if callable(value) else value
    return gltf.binary()


def animated(*track):
    gltf = triangle()
    gltf.animation("a", (0, "translation", *track))
    return gltf.binary()

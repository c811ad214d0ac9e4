"""seeds.py FOLDER: writes FOLDER/obj, FOLDER/gltf and so on, small valid files that between them
use every feature of the readers, and a libFuzzer dictionary beside each."""

import base64
import json
import math
import re
import struct
import sys
import zlib
from pathlib import Path
from typing import Any

import bare_seeds

Json = dict[str, Any]
BYTE, UBYTE, SHORT, USHORT, UINT, FLOAT = 5120, 5121, 5122, 5123, 5125, 5126
PACKING = {BYTE: "b", UBYTE: "B", SHORT: "h", USHORT: "H", UINT: "I", FLOAT: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


def bundle(model: bytes, files: dict[str, bytes]) -> bytes:
    """See readers.h."""
    return model + b"".join(f"\n@@file {name}\n".encode() + data for name, data in files.items())


def tga(*pixels: int) -> bytes:
    """Two by two, as BGRA. It has no checksum for a fuzzer to break."""
    return struct.pack("<2xB9xHHBB", 2, 2, 2, 32, 8) + struct.pack("<4I", *pixels)


def png() -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBB3x", 1, 1, 8, 6), b"IDAT" + zlib.compress(bytes(5)),
              b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def obj_seeds() -> dict[str, bytes]:
    square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1.5e-1 -2\n"
    star = "".join(f"v {(1 + i % 2) * math.cos(i / 2):.1f} {(1 + i % 2) * math.sin(i / 2):.1f} 0\n"
                   for i in range(12))
    images = {"a.tga": tga(0xFF102030, 0x80FFFFFF, 0, 0xFF808080),
              "t/n.tga": tga(*[0xFF8080FF] * 4), "textures/p.png": png()}
    phong = ("newmtl a b\nKa 1 1 1\nKd 0 0 0\nKs .5 .5 .2\nNs 96\nNi 1.4\nKe 2 1 0\nTr 0.2\n"
             "illum 3\nmap_Kd -s 2 2 1 -o .5 0 -clamp on C:\\x\\a.tga\nbump a.tga -bm 2\n"
             "map_d -imfchan m p.png\nnewmtl C\nd -halo 0.5\nmap_Ks missing.png\n")
    physical = ("# Blender\nnewmtl a b\nNs 250\nPr .3\nPm 1\nPs .1\nPc 1\nPcr .2\n"
                'norm -mm 0 1 "t\\\\n.tga"\nmap_Ns a.tga\nmap_refl a.tga\nmap_Ke a.tga\n'
                "map_Pr a.tga\nmap_Pm a.tga\nmap_Ps a.tga\nnewmtl c\nmap_d a.tga\n")
    used = square + "vt 0 0\nvt 1 1\nusemtl a b\nf 1/1 2/2 3/1\nusemtl c\nf 1 3 4\n"
    return {
        "corners": (square + "vt 0 0\nvt 1\nvt nan 0\nvn 0 0 1\nvn -1.#IND 0 0\n"
                    "f 1/1/1 2/2/1 3/3/2\nf -1//1 -2//1 -3//-2\nf 1/1 2/2 4/-1\n").encode(),
        "concave": (star + "s 1\nf " + " ".join(map(str, range(1, 13))) + "\ns off\n"
                    "f 1 3 5 7 1 2 6 4 2\n").encode(),
        "groups": (square + "o a\ng b c\ns 2\nf 1 2 3\ng\nf 1 3 4\no d # e\nl 1 2 3 4\np 1 2\n"
                   "g default\ncurv 0 1 1 2\nf 1 2\n").encode(),
        "cloud": b"v 0 0 0 255 0 0\nv 1,5 0 0\nv 0 1 0 0 .5 1\nvn 0 1 0\nvn 0 1 0\nvn 0 1 0\n",
        "windows": f"\ufeff{square}g caf\u00e9\nf 1 \\\n 2 3\n".replace("\n", "\r\n").encode(),
        "code-page": (square + "g caf\u00e9\nf 1 2 3\n").encode("cp1252"),
        "phong": bundle(("mtllib m.mtl x y.mtl\n" + used).encode(),
                        {"m.mtl": phong.encode(), **images}),
        "physical": bundle(("mtllib old.mtl\n" + used).encode(),
                           {"input.mtl": physical.encode(), **images}),
    }


class Gltf:
    """A square in a scene, to add to."""

    def __init__(self) -> None:
        self.data = b""
        self.json: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                           "nodes": [{"mesh": 0, "name": "a"}], "bufferViews": [], "accessors": []}
        self.attributes = {"POSITION": self.accessor("VEC3", SQUARE, min=[0, 0, 0], max=[1, 1, 0])}
        self.primitive: Json = {"attributes": self.attributes,
                                "indices": self.accessor("SCALAR", [0, 1, 2, 0, 2, 3], USHORT)}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: bytes, **more: Any) -> int:
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews",
                        {"buffer": 0, "byteOffset": offset, "byteLength": len(data), **more})

    def accessor(self, kind: str, values: list[Any], component: int = FLOAT, **more: Any) -> int:
        view = self.view(struct.pack(f"<{len(values)}{PACKING[component]}", *values))
        return self.add("accessors", {"bufferView": view, "componentType": component, "type": kind,
                                      "count": len(values) // WIDTHS[kind], **more})

    def use(self, name: str, value: Json) -> Json:
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), name})
        return {name: value}

    def text(self, **buffer: Any) -> bytes:
        buffers = [{"byteLength": len(self.data), **buffer}, *self.json.get("buffers", [])]
        return json.dumps({**self.json, "buffers": buffers}, separators=(",", ":")).encode()

    def separate(self) -> bytes:
        return bundle(self.text(uri="a%20b.bin"), {"a b.bin": self.data, "p.png": png()})

    def embedded(self) -> bytes:
        return self.text(
            uri="data:application/octet-stream;base64," + base64.b64encode(self.data).decode())

    def binary(self) -> bytes:
        text = self.text()
        text += b" " * (-len(text) % 4)
        body = (struct.pack("<I4s", len(text), b"JSON") + text
                + struct.pack("<I4s", len(self.data), b"BIN") + self.data)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def with_attributes() -> Gltf:
    g = Gltf()
    g.json["extensionsRequired"] = list(g.use("KHR_mesh_quantization", {}))
    g.attributes.update(
        NORMAL=g.accessor("VEC3", [0, 0, 1] * 4), TANGENT=g.accessor("VEC4", [1, 0, 0, 1] * 4),
        TEXCOORD_0=g.accessor("VEC2", [0, 0, 9, 0, 9, 9, 0, 9], SHORT),
        TEXCOORD_1=g.accessor("VEC2", [0, 65535] * 4, USHORT, normalized=True),
        COLOR_0=g.accessor("VEC4", [255, 0, 9, 255] * 4, UBYTE, normalized=True))
    g.json["bufferViews"][0]["byteStride"] = 12
    g.json["accessors"][0]["sparse"] = {
        "count": 1, "indices": {"bufferView": g.view(b"\2"), "componentType": UBYTE},
        "values": {"bufferView": g.view(struct.pack("<3f", 1, 1, 0))}}
    g.json["meshes"][0]["primitives"] += [
        {"attributes": {"POSITION": 0}, "mode": mode} for mode in (0, 1, 2, 3, 5, 6)]
    return g


def with_materials() -> Gltf:
    g = Gltf()
    g.attributes["TEXCOORD_0"] = g.accessor("VEC2", [0, 0, 1, 0, 1, 1, 0, 1])
    g.json["images"] = [{"uri": "p.png"}, {"bufferView": g.view(png()), "mimeType": "image/png"},
                        {"uri": "data:image/png;base64," + base64.b64encode(png()).decode()}]
    g.json["samplers"] = [{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}]
    g.json["textures"] = [{"source": i, "sampler": 0} for i in range(3)]
    moved = g.use("KHR_texture_transform",
                  {"offset": [0.5, 0], "scale": [2, 2], "rotation": 1, "texCoord": 0})
    one = {"index": 1}
    extensions: dict[str, Json] = {
        "emissive_strength": {"emissiveStrength": 4}, "ior": {"ior": 1.3}, "unlit": {},
        "specular": {"specularFactor": 0.5, "specularColorFactor": [1, 0, 0],
                     "specularTexture": one, "specularColorTexture": one},
        "clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.2,
                      "clearcoatNormalTexture": {"index": 2, "scale": 2}},
        "sheen": {"sheenColorFactor": [1, 1, 0], "sheenRoughnessFactor": 0.4},
        "transmission": {"transmissionFactor": 1, "transmissionTexture": one},
        "volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0, 1]}}
    g.primitive["material"] = g.add("materials", {
        "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5], "metallicFactor": 0,
                                 "baseColorTexture": {"index": 0, "extensions": moved}},
        "normalTexture": {"index": 2, "scale": 0.5}, "emissiveFactor": [1, 0, 0],
        "occlusionTexture": {"index": 1, "strength": 0.5}, "alphaMode": "MASK", "alphaCutoff": 0.3,
        "doubleSided": True,
        "extensions": {key: value for name, given in extensions.items()
                       for key, value in g.use(f"KHR_materials_{name}", given).items()}})
    return g


def with_motion() -> Gltf:
    g = Gltf()
    g.attributes.update(JOINTS_0=g.accessor("VEC4", [0, 1, 0, 0] * 4, UBYTE),
                        WEIGHTS_0=g.accessor("VEC4", [0.5, 0.5, 0, 0] * 4))
    g.attributes.update(JOINTS_1=g.attributes["JOINTS_0"], WEIGHTS_1=g.attributes["WEIGHTS_0"])
    g.primitive["targets"] = [{"POSITION": 0}, {"POSITION": 0, "NORMAL": 0, "TANGENT": 0}]
    g.json["meshes"][0].update(weights=[0, 0.5], extras={"targetNames": ["x", "y"]})
    g.json["nodes"] = [{"mesh": 0, "skin": 0, "weights": [1, 0], "children": [1]},
                       {"children": [2], "rotation": [0, 0, 0, 1]}, {"translation": [0, 1, 0]}]
    g.add("skins", {"joints": [1, 2], "inverseBindMatrices": g.accessor("MAT4", IDENTITY * 2)})
    times = g.accessor("SCALAR", [0, 1], min=[0], max=[1])
    tracks = [(1, "rotation", "LINEAR", g.accessor("VEC4", [0, 0, 0, 1, 0, 1, 0, 0])),
              (2, "translation", "CUBICSPLINE", g.accessor("VEC3", [0, 1, 0] * 6)),
              (2, "scale", "STEP", g.accessor("VEC3", [1, 2, 1] * 2)),
              (0, "weights", "LINEAR", g.accessor("SCALAR", [0, 1, 1, 0]))]
    g.add("animations", {
        "name": "walk",
        "samplers": [{"input": times, "interpolation": t[2], "output": t[3]} for t in tracks],
        "channels": [{"sampler": i, "target": {"node": t[0], "path": t[1]}}
                     for i, t in enumerate(tracks)]})
    return g


def with_scenery() -> Gltf:
    g = Gltf()
    g.json["extensions"] = g.use("KHR_lights_punctual", {"lights": [
        {"type": "spot", "color": [1, 1, 0], "intensity": 5, "range": 9,
         "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.5}},
        {"type": "point"}, {"type": "directional"}]})
    g.json["cameras"] = [
        {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "zfar": 9}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}}]
    copies = {"TRANSLATION": 0, "SCALE": 0, "ROTATION": g.accessor("VEC4", [0, 0, 0, 1] * 4)}
    g.json["nodes"] = [
        {"mesh": 0, "children": [1, 2], "scale": [1, -1, 2],
         "extensions": g.use("EXT_mesh_gpu_instancing", {"attributes": copies})},
        {"camera": 0, "matrix": IDENTITY, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 1}}}, {"mesh": 0}]
    g.add("scenes", {"nodes": [3]})
    return g


def with_compression() -> Gltf:
    """The simplest streams of each mode: every vertex equal to the first, and indices that rise."""
    g = Gltf()

    def compress(accessor: int, stream: bytes, count: int, stride: int, **more: str) -> None:
        where = g.json["bufferViews"][g.view(stream)]
        g.json["bufferViews"].pop()
        view = g.json["bufferViews"][g.json["accessors"][accessor]["bufferView"]]
        view.update(buffer=1, extensions=g.use(
            "EXT_meshopt_compression", {**where, "count": count, "byteStride": stride, **more}))

    def vertices(stride: int) -> bytes:
        return b"\xa0" + bytes(stride) + bytes(32 - stride) + b"\1" * stride

    compress(0, vertices(12), 4, 12, mode="ATTRIBUTES", filter="EXPONENTIAL")
    compress(1, b"\xe1\xf0\xf0" + bytes(16), 6, 2, mode="TRIANGLES")
    g.json["accessors"][1]["count"] = 3
    g.attributes["TANGENT"] = g.accessor("VEC4", [0] * 16, BYTE, normalized=True)
    compress(g.attributes["TANGENT"], vertices(4), 4, 4, mode="ATTRIBUTES", filter="OCTAHEDRAL")
    g.attributes["COLOR_0"] = g.accessor("VEC4", [0] * 16, USHORT, normalized=True)
    compress(g.attributes["COLOR_0"], vertices(8), 4, 8, mode="ATTRIBUTES", filter="QUATERNION")
    lines = g.accessor("SCALAR", [0, 1], UINT)
    compress(lines, b"\xd1\0\4" + bytes(4), 2, 4, mode="INDICES")
    g.json["meshes"][0]["primitives"].append(
        {"attributes": {"POSITION": 0}, "indices": lines, "mode": 1})
    g.json["buffers"] = [{"byteLength": len(g.data),
                          "extensions": {"EXT_meshopt_compression": {"fallback": True}}}]
    g.use("KHR_mesh_quantization", {})
    g.json["extensionsRequired"] = g.json["extensionsUsed"]
    return g


def gltf_seeds() -> dict[str, bytes]:
    makers = [with_attributes, with_materials, with_motion, with_scenery, with_compression,
              with_finishes]
    return {"plain": Gltf().separate(), "embedded": Gltf().embedded(), "binary": Gltf().binary(),
            **{make.__name__: make().separate() for make in makers}}


def draco_seeds() -> dict[str, bytes]:
    seeds = {}
    for level in range(0, 11, 3):
        for name, more in [("text", ""), ("cloud", "-point_cloud")]:
            g = Gltf()
            stream = bare_seeds.draco_stream("-cl", str(level), *more.split())
            del g.json["accessors"][0]["bufferView"]
            primitive = g.json["meshes"][0]["primitives"][0]
            primitive["extensions"] = g.use("KHR_draco_mesh_compression", {
                "bufferView": g.view(stream), "attributes": {"POSITION": 0, "COLOR_0": 1}})
            seeds[f"{name}-{level}"] = g.separate()
    return seeds


def with_finishes() -> Gltf:
    g = with_materials()
    texture = {"index": 0}
    g.json["extensions"] = g.use("KHR_materials_variants", {"variants": [{"name": "a"}, {}]})
    material = g.add("materials", {"extensions": {
        **g.use("KHR_materials_pbrSpecularGlossiness", {"glossinessFactor": 0.5,
                                                        "specularGlossinessTexture": texture}),
        **g.use("KHR_materials_anisotropy", {"anisotropyStrength": 1,
                                             "anisotropyTexture": texture}),
        **g.use("KHR_materials_iridescence", {"iridescenceFactor": 1,
                                              "iridescenceThicknessTexture": texture}),
        **g.use("KHR_materials_dispersion", {"dispersion": 1})}})
    g.json["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_materials_variants": {"mappings": [{"material": material, "variants": [1]}]}}
    return g


def write(folder: Path, seeds: dict[str, bytes], more_words: list[bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    words = {*more_words}
    for name, data in seeds.items():
        (folder / name).write_bytes(data)
        words.update(re.findall(rb'"\w{2,40}":?|(?<=\s)-?[A-Za-z_]{1,10} ', data))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
    folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    extremes = [b"3e38", b"-3e38", b"1e-45", b"4294967295", b"2147483648", b"\xef\xbb\xbf"]
    write(Path(sys.argv[1]) / "obj", obj_seeds(), [*extremes, b"\\\n", b"//", b" # ", b"(null)"])
    write(Path(sys.argv[1]) / "gltf", gltf_seeds(),
          [*extremes, b"\xff\xff\x7f\x7f", b"\0\0\xc0\x7f", b"\0\0\x80\x7f", b"%00", b"\\u0000"])
    write(Path(sys.argv[1]) / "draco", draco_seeds(), [b"DRACO"])
    for kind in "stl", "ply", "texture", "environment", "csv":
        write(Path(sys.argv[1]) / kind, getattr(bare_seeds, f"{kind}_seeds")(), extremes)

"""Seeds of the formats that are no glTF or OBJ, for seeds.py."""

import io
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path
from typing import Any

from PIL import Image

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 1), (0.5, 0.4, 0)]


def stl_seeds() -> dict[str, bytes]:
    def text(loop: list[str]) -> str:
        vertices = "".join(f"  vertex {corner}\n" for corner in loop)
        return f"facet normal 0 0 1\n outer loop\n{vertices} endloop\nendfacet\n"

    def binary(title: bytes, bits: int, count: int = 2, more: bytes = b"") -> bytes:
        facet = struct.pack("<12fH", 0, 0, 1, *CORNERS[0], *CORNERS[1], *CORNERS[3], bits)
        return title.ljust(80) + struct.pack("<I", count) + 2 * facet + more

    plain = text(["0 0 0", "1e0 0 0", "0 1,5 0"])
    return {"text": f"solid a vertex\n{plain}endsolid a\n".encode(),
            "solids": f"SOLID\r\n{plain.upper()}ENDSOLID\nsolid b\n{plain}".encode(),
            "loops": (text(["0 0 0", "1 0 0", "1 1 0", "0 1 0"]) + text(["nan 0 0"] * 3)).encode(),
            "binary": binary(b"solid", 0), "magics": binary(b"COLOR=\xff\x80\0\xff", 0x7C1F),
            "viscam": binary(b"", 0x801F), "piped": binary(b"", 0, 0), "longer": binary(b"", 0, 2,
                                                                                        b"end")}


def ply_seeds() -> dict[str, bytes]:
    def ply(form: str, *elements: tuple[str, str, str, list[list[Any]]]) -> bytes:
        head, body = f"ply\nformat {form} 1.0\ncomment TextureFile a.png\n", b""
        for name, properties, packing, rows in elements:
            head += f"element {name} {len(rows)}\n"
            head += "".join(f"property {each}\n" for each in properties.split(","))
            for row in rows:
                body += (" ".join(map(str, row)).encode() + b"\n" if form == "ascii"
                         else struct.pack((">" if "big" in form else "<") + packing, *row))
        return (head + "end_header\n").encode() + body

    def vertices(more: str = "", packing: str = "", *values: Any) -> tuple[str, str, str,
                                                                           list[list[Any]]]:
        return ("vertex", "float x,double y,float z" + more, "fdf" + packing,
                [[*corner, *values] for corner in CORNERS])

    colors = ",uchar red,uchar green,uchar blue"
    face = ("face", "list uchar int vertex_indices", "B5i", [[5, 0, 1, 2, 4, 3]])
    painted = ("face", "list uint8 uint16 vertex_index,list uchar float texcoord" + colors,
               "B3HB6f3B",
               [[3, 0, 1, 2, 6, 0, 0, 1, 0, 1, 1, 9, 99, 255]])
    return {"text": ply("ascii", vertices(colors, "", 255, 0, 9), face),
            "little": ply("binary_little_endian", vertices(",float nx,float ny,float nz", "3f", 0,
                                                           0, 2), face),
            "big": ply("binary_big_endian", vertices(",float s,short t", "fh", 0.5, -1), face),
            "painted": ply("binary_little_endian", vertices(), painted),
            "cloud": ply("ascii", vertices(",float red,float green,float blue", "", 1, 0.5, "nan")),
            "splats": ply("ascii", vertices(",float f_dc_0,float f_dc_1,float f_dc_2", "", 1, -1,
                                            0)),
            "edges": ply("ascii", vertices(), ("edge", "int vertex1,int vertex2", "",
                                               [[0, 1], [1, 9]])),
            "strips": ply("ascii", vertices(), ("tristrips", "list int int vertex_indices", "",
                                                [[8, 0, 1, 3, 2, -1, 1, 2, 4]]))}


def texture_seeds() -> dict[str, bytes]:
    def saved(mode: str, form: str, **options: Any) -> bytes:
        out = io.BytesIO()
        picture = Image.effect_mandelbrot((24, 17), (-2, -1, 1, 1), 9)
        Image.merge("RGBA", [picture, picture.rotate(90), picture,
                             picture.rotate(9)]).convert(mode).save(out, form, **options)
        return out.getvalue()

    return {"lossy": saved("RGB", "WEBP"), "alpha": saved("RGBA", "WEBP"),
            "lossless": saved("RGBA", "WEBP", lossless=True), "baseline": saved("RGB", "JPEG"),
            "progressive": saved("RGB", "JPEG", progressive=True), "inks": saved("CMYK", "JPEG"),
            "grey": saved("L", "JPEG"), "png": saved("P", "PNG")}


def exr(channels: str, compression: int, is_half: bool) -> bytes:
    """8 by 4 pixels, with no compression (0), or with zlib's, a row at a time (2)."""
    def attribute(name: str, kind: str, value: bytes) -> bytes:
        return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value

    names = sorted(channels.split())
    window = struct.pack("<4i", 0, 0, 7, 3)
    listed = b"".join(name.encode() + struct.pack("<xi4xii", 1 if is_half else 2, 1, 1)
                      for name in names)
    head = b"v/1\1\2\0\0\0" + b"".join([
        attribute("channels", "chlist", listed + b"\0"), attribute("compression", "compression",
                                                                   bytes([compression])),
        attribute("dataWindow", "box2i", window), attribute("displayWindow", "box2i", window),
        attribute("lineOrder", "lineOrder", b"\0"), attribute("pixelAspectRatio", "float",
                                                              struct.pack("<f", 1)),
        attribute("screenWindowCenter", "v2f", bytes(8)), attribute("screenWindowWidth", "float",
                                                                    struct.pack("<f", 1)), b"\0"])
    row = b"".join(struct.pack("<8e" if is_half else "<8f", *[(i + 1) / 4] * 8)
                   for i in range(len(names)))
    if compression:
        mixed = row[::2] + row[1::2]
        packed = zlib.compress(bytes((b - a + 128) % 256 for a, b in zip(b"\x80" + mixed, mixed)))
        row = min(row, packed, key=len)
    rows = [struct.pack("<iI", y, len(row)) + row for y in range(4)]
    return head + b"".join(struct.pack("<Q", len(head) + 32 + y * len(rows[0]))
                           for y in range(4)) + b"".join(rows)


def environment_seeds() -> dict[str, bytes]:
    head = b"#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n"
    return {"plain": head + b"\x80\x40\x20\x81" * 16,
            "runs": head + (b"\2\2\0\x08" + b"\x88\x80" * 4) * 2,
            **{f"{channels[0]}-{compression}": exr(channels, compression, channels != "R G B")
               for channels in ("R G B", "Y", "a.R a.G a.B") for compression in (0, 2)}}


def csv_seeds() -> dict[str, bytes]:
    tables = ['name,x\n"a, ""b""\nc",1.5e3\n', "Title;;\n\na;b;c\n1,5;1.234,5;007\n;;\n",
              "sep=|\na|b\n1|2", "\tb\n1\t-2,25\n",
              'a,b\n"1,234","1,234.5"\n', "one\ntwo\n",
              "a, b\n99999999999999999999, .5\n", "x;y\n1,234;1.234\n1,5;2\n"]
    return {str(i): (table + "\n" * 40).encode() for i, table in enumerate(tables)}


def draco_stream(*options: str) -> bytes:
    """A square, whose attributes are its positions and its colours."""
    properties = "float x,float y,float z,uchar red,uchar green,uchar blue".split(",")
    ply = "\n".join([
        "ply", "format ascii 1.0", "element vertex 4", *(f"property {each}" for each in properties),
        "element face 1", "property list uchar int vertex_indices", "end_header", "0 0 0 9 9 9",
        "1 0 0 255 0 0", "1 1 0 0 9 0", "0 1 0 0 0 9", "4 0 1 2 3", ""]).encode()
    with tempfile.TemporaryDirectory() as folder:
        source, packed = Path(folder, "a.ply"), Path(folder, "a.drc")
        source.write_bytes(ply)
        subprocess.run(["draco_encoder", "-i", source, "-o", packed, *options], check=True,
                       capture_output=True)
        return packed.read_bytes()

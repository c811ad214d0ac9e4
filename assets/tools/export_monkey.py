"""Write assets/monkey.mesh: Blender's Suzanne, smoothed once, facing +Z with Y up.

    blender --background --factory-startup --python assets/tools/export_monkey.py

The file is "ORRMESH1" followed by 16-bit little-endian numbers:

    the vertex count and the triangle count
    for each vertex: position and normal (signed, 32767 is 1), then UV (unsigned, 65535 is 1)
    for each triangle: three indices
"""

import struct
from collections import defaultdict
from pathlib import Path

import bpy
from mathutils import Matrix, Vector

WIDTH = 1.3  # From ear to ear, in metres.
CACHE_SIZE = 24  # Vertices that a GPU is taken to remember.

Vertex = tuple[int, ...]
Triangle = tuple[Vertex, ...]


def smooth_monkey() -> bpy.types.Mesh:
    bpy.ops.mesh.primitive_monkey_add(calc_uvs=True)
    monkey = bpy.context.object
    monkey.modifiers.new("smooth", "SUBSURF").levels = 1
    bpy.ops.object.modifier_apply(modifier="smooth")
    mesh = monkey.data
    mesh.transform(Matrix(((1, 0, 0), (0, 0, 1), (0, -1, 0))).to_4x4())  # Blender has Z up.
    low, high = (
        Vector([pick(vertex.co[axis] for vertex in mesh.vertices) for axis in range(3)])
        for pick in (min, max)
    )
    mesh.transform(Matrix.Scale(WIDTH / max(high - low), 4) @ Matrix.Translation(-(low + high) / 2))
    mesh.update()
    mesh.calc_loop_triangles()
    return mesh


def packed_vertex(mesh: bpy.types.Mesh, loop: int) -> Vertex:
    vertex = mesh.vertices[mesh.loops[loop].vertex_index]
    u, v = mesh.uv_layers.active.data[loop].uv
    signed = (round(value * 32767) for value in (*vertex.co, *vertex.normal))
    return (*signed, round(u * 65535), round((1 - v) * 65535))  # Our v runs down the image.


def is_mirrored(triangle: Triangle) -> bool:
    (ua, va), (ub, vb), (uc, vc) = (vertex[6:] for vertex in triangle)
    return (ub - ua) * (vc - va) >= (uc - ua) * (vb - va)


def unfolded(triangles: list[Triangle]) -> list[Triangle]:
    """Smoothing flips a few triangles in the image, which would turn a normal map over there."""
    for _ in range(20):
        folded = {vertex for triangle in triangles if is_mirrored(triangle) for vertex in triangle}
        if not folded:
            return triangles
        moved = {}
        for vertex in folded:
            near = [other for triangle in triangles if vertex in triangle for other in triangle]
            middle = (sum(other[axis] for other in near) // len(near) for axis in (6, 7))
            moved[vertex] = (*vertex[:6], *middle)
        triangles = [tuple(moved.get(v, v) for v in triangle) for triangle in triangles]
    raise RuntimeError("the UVs are still folded")


def in_cache_order(triangles: list[Triangle]) -> list[Triangle]:
    """Finish one vertex at a time, choosing the oldest that will not leave the cache meanwhile."""
    waiting: dict[Vertex, list[Triangle]] = defaultdict(list)
    for triangle in triangles:
        for vertex in triangle:
            waiting[vertex].append(triangle)
    ordered: list[Triangle] = []
    loaded: list[Vertex] = []
    while len(ordered) < len(triangles):
        cache = loaded[-CACHE_SIZE:]
        safe = [v for age, v in enumerate(cache) if 0 < len(waiting[v]) <= age]
        centre = next(v for v in (*safe, *reversed(loaded), *waiting) if waiting[v])
        for triangle in list(waiting[centre]):
            ordered.append(triangle)
            for vertex in triangle:
                waiting[vertex].remove(triangle)
                if vertex not in loaded[-CACHE_SIZE:]:
                    loaded.append(vertex)
    return ordered


def main() -> None:
    mesh = smooth_monkey()
    faces = [tuple(packed_vertex(mesh, loop) for loop in f.loops) for f in mesh.loop_triangles]
    triangles = in_cache_order(unfolded(faces))
    numbers: dict[Vertex, int] = {}
    indices = [numbers.setdefault(v, len(numbers)) for triangle in triangles for v in triangle]
    (Path(__file__).resolve().parent.parent / "monkey.mesh").write_bytes(
        struct.pack("<8s2H", b"ORRMESH1", len(numbers), len(triangles))
        + b"".join(struct.pack("<6h2H", *vertex) for vertex in numbers)
        + struct.pack(f"<{len(indices)}H", *indices)
    )
    print(f"{len(numbers)} vertices, {len(triangles)} triangles")


main()

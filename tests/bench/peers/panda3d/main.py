"""The workloads for Panda3D. Each builder returns (step, probe)."""
import json
import os
import time
from array import array
from collections.abc import Callable, Iterable, Sequence
from math import ceil, cos, degrees, pi, sin, sqrt
from pathlib import Path
from typing import Any

import panda3d.core as p3d

Workload = tuple[Callable[[], None], Callable[[], Any]]

JOB = json.loads(os.environ["PEERS_JOB"])
DT = 1 / 60

p3d.load_prc_file_data("", """
load-display pandagl
coordinate-system y-up-right
win-size 1280 720
sync-video false
gl-version 3 3
gl-finish true
audio-library-name null
background-color 0 0 0 1
transform-cache false
""")
if JOB["draws"]:
    from direct.showbase.ShowBase import ShowBase
    base = ShowBase()
    base.disable_mouse()
    root = base.render
else:
    root = p3d.NodePath("root")


def grid_at(i: int, n: int, spacing: float) -> tuple[float, float]:
    side = ceil(sqrt(n))
    return (i % side - (side - 1) / 2) * spacing, (i // side - (side - 1) / 2) * spacing


def colour_of(i: int) -> tuple[float, ...]:
    return (*(0.5 + 0.5 * cos(i * 2.4 + k) for k in (0, 2, 4)), 1)


def mesh(vertices: Iterable[Sequence[float]], quads: Iterable[Sequence[int]]) -> p3d.NodePath:
    data = p3d.GeomVertexData("mesh", p3d.GeomVertexFormat.get_v3n3(), p3d.Geom.UH_static)
    values = array("f", [x for vertex in vertices for x in vertex])
    data.modify_array_handle(0).copy_data_from(values)
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    for a, b, c, d in quads:
        triangles.add_vertices(a, b, c)
        triangles.add_vertices(a, c, d)
    geom = p3d.Geom(data)
    geom.add_primitive(triangles)
    node = p3d.GeomNode("mesh")
    node.add_geom(geom)
    return p3d.NodePath(node)


def cube() -> p3d.NodePath:
    vertices = []
    for axis in range(3):
        for s in (1, -1):
            for u, v in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)):
                p, n = [s / 2, u * s, v], [s, 0.0, 0.0]
                vertices.append(p[axis:] + p[:axis] + n[axis:] + n[:axis])
    return mesh(vertices, [range(k, k + 4) for k in range(0, 24, 4)])


def sphere() -> p3d.NodePath:
    angles = [(r * pi / 16, s * pi / 16) for r in range(17) for s in range(33)]
    normals = [(sin(a) * cos(b), cos(a), sin(a) * sin(b)) for a, b in angles]
    quads = [(k, k + 1, k + 34, k + 33) for k in range(16 * 33) if k % 33 < 32]
    return mesh([[x / 2 for x in n] + list(n) for n in normals], quads)


def add_light(light: p3d.Light, colour: Sequence[float]) -> p3d.NodePath:
    light.color = colour
    path = root.attach_new_node(light)
    root.set_light(path)
    return path


def stage(eye: Sequence[float], ambient: float, point_lights: int = 0) -> None:
    base.camLens.set_min_fov(60)
    base.camLens.set_near_far(0.1, 500)
    base.camera.set_pos(*eye)
    base.camera.look_at(0, 0, 0)
    add_light(p3d.AmbientLight("ambient"), (ambient, ambient, ambient, 1))
    if not point_lights:
        add_light(p3d.DirectionalLight("sun"), (1, 1, 1, 1)).look_at(-1, -3, -2)
    head = f"#version 330\n#define LIGHTS {point_lights or 1}\n"
    head += "#define INSTANCED\n" * (JOB["variant"] == "instanced")
    sources = [head + Path(__file__).with_name(name).read_text()
               for name in ("pbr.vert", "pbr.frag")]
    root.set_shader(p3d.Shader.make(p3d.Shader.SL_GLSL, *sources))


class Bob:
    def __init__(self, target: Any, i: int, n: int):
        self.target = target
        self.offset = i * 20
        self.x0, self.z0 = grid_at(i, n, 1.5)
        self.phase = i * 0.001
        self.t = 0.0

    def update(self, dt: float) -> None:
        self.t += dt
        self.target.set_pos_hpr(self.x0, sin(self.t + self.phase), self.z0, degrees(self.t), 0, 0)


class InstancedBob(Bob):
    def update(self, dt: float) -> None:
        self.t += dt
        m, k, c, s = self.target, self.offset, cos(self.t), sin(self.t)
        m[k], m[k + 2], m[k + 8], m[k + 10] = c, -s, s, c
        m[k + 12], m[k + 13], m[k + 14] = self.x0, sin(self.t + self.phase), self.z0


def cubes(n: int) -> Workload:
    if JOB["draws"]:
        stage((0, 90, 110), 0.2)
    if JOB["variant"] == "instanced":
        return instanced_cubes(n)
    model = cube()
    scripts = [Bob(model.copy_to(root), i, n) for i in range(n)]
    if JOB["draws"]:
        for i, script in enumerate(scripts):
            script.target.set_color_scale(colour_of(i))

    def step() -> None:
        for script in scripts:
            script.update(DT)
        if not JOB["draws"]:  # world matrices are otherwise only made while drawing
            for script in scripts:
                script.target.get_net_transform().get_mat()

    return step, lambda: scripts[-1].target.get_pos(root)


def instanced_cubes(n: int) -> Workload:
    layout = p3d.GeomVertexArrayFormat()
    layout.add_column("instance_matrix", 4, p3d.Geom.NT_float32, p3d.Geom.C_matrix)
    layout.add_column("instance_colour", 4, p3d.Geom.NT_float32, p3d.Geom.C_other)
    layout.set_divisor(1)
    vertex_format = p3d.GeomVertexFormat(p3d.GeomVertexFormat.get_v3n3())
    vertex_format.add_array(layout)
    batch = cube().copy_to(root)
    batch.set_instance_count(n)
    batch.node().set_bounds(p3d.OmniBoundingVolume())
    batch.node().set_final(True)
    data = batch.node().modify_geom(0).modify_vertex_data()
    data.set_format(p3d.GeomVertexFormat.register_format(vertex_format))
    identity = [float(k % 5 == 0) for k in range(16)]
    values = array("f", [x for i in range(n) for x in (*identity, *colour_of(i))])
    scripts = [InstancedBob(values, i, n) for i in range(n)]

    def step() -> None:
        for script in scripts:
            script.update(DT)
        data.modify_array_handle(1).copy_data_from(values)

    return step, lambda: values[-8:-5]


def hierarchy(_: int) -> Workload:
    nodes: list[tuple[p3d.NodePath, float]] = []
    leaves, t = [], 0.0

    def grow(parent: p3d.NodePath, depth: int) -> None:
        for _ in range(10):
            node = parent.attach_new_node("node")
            node.set_x(1)
            nodes.append((node, degrees(0.5 + len(nodes) % 100 * 0.01)))
            if depth > 1:
                grow(node, depth - 1)
            else:
                leaves.append(node)

    def step() -> None:
        nonlocal t
        t += DT
        for node, speed in nodes:
            node.set_h(speed * t)
        for leaf in leaves:  # composes the leaf's ancestors too
            leaf.get_net_transform().get_mat()

    grow(root, 5)
    return step, lambda: leaves[-1].get_pos(root)


def lights(n: int) -> Workload:
    stage((0, 22, 30), 0.02, n)
    root.set_color_scale(0.8, 0.8, 0.8, 1)
    corners = (-20, -20), (-20, 20), (20, 20), (20, -20)
    mesh([(x, 0, z, 0, 1, 0) for x, z in corners], [range(4)]).reparent_to(root)
    model = sphere()
    for i in range(400):
        x, z = grid_at(i, 400, 2)
        model.copy_to(root).set_pos(x, 0.5, z)
    lamps = [(add_light(p3d.PointLight("lamp"), tuple(c ** 2.2 for c in colour_of(j))),
              *grid_at(j, n, 40 / ceil(sqrt(n)))) for j in range(n)]
    t = 0.0

    def step() -> None:
        nonlocal t
        t += DT
        for j, (lamp, x, z) in enumerate(lamps):
            lamp.set_pos(x + cos(t + j), 1.5, z + sin(t + j))

    return step, list


def startup(_: int) -> Workload:
    stage((2, 2, 3), 0.2)
    cube().copy_to(root).set_color_scale(colour_of(0))
    return lambda: None, list


def main() -> None:
    builders: dict[str, Callable[[int], Workload]] = {
        "scripted": cubes, "cubes": cubes, "hierarchy": hierarchy, "lights": lights,
        "startup": startup,
    }
    step, probe = builders[JOB["kind"]](JOB["n"])

    def phase(min_frames: int, min_seconds: float) -> list[float]:
        samples: list[float] = []
        while len(samples) < min_frames or sum(samples) < min_seconds * 1000:
            begin = time.perf_counter()
            step()
            if JOB["draws"]:
                base.task_mgr.step()
            else:
                p3d.TransformState.garbage_collect()  # as ShowBase does once a frame
            samples.append((time.perf_counter() - begin) * 1000)
        return samples

    warm, samples = ([], phase(1, 0)) if JOB["kind"] == "startup" else (phase(3, 1), phase(7, 3))
    if JOB["shot"] and JOB["draws"]:
        base.win.save_screenshot(JOB["shot"])
    print("RESULT", json.dumps({
        "samples": samples, "frames": len(warm) + len(samples), "probe": list(probe()),
        "version": p3d.PandaSystem.get_version_string(),
        "renderer": base.win.gsg.driver_renderer if JOB["draws"] else "none",
    }), flush=True)
    time.sleep(60)  # the runner reads the peak RSS, then ends the process


main()

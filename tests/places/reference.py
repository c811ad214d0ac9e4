"""Path-traces places with Blender's Cycles: blender -b -P reference.py -- FILE.json..."""
import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

NODES = {"matte": "ShaderNodeBsdfDiffuse", "mirror": "ShaderNodeBsdfGlossy"}


def z_up(v: list[float]) -> Any:
    return Vector((v[0], -v[2], v[1]))


def aim(thing: Any, target: list[float]) -> None:
    thing.rotation_euler = (z_up(target) - thing.location).to_track_quat("-Z", "Y").to_euler()


def linear(colour: str) -> list[float]:
    parts = [int(colour[i:i + 2], 16) / 255 for i in (1, 3, 5)]
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts] + [1]


def make_material(colour: str, finish: Any) -> Any:
    material = bpy.data.materials.new("finish")
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    node = nodes.new(NODES.get(finish, "ShaderNodeEmission"))
    node.inputs[0].default_value = linear(colour)
    node.inputs[1].default_value = 0 if finish in NODES else finish
    link(node.outputs[0], nodes["Material Output"].inputs[0])
    if finish == "mirror":  # Schlick's Fresnel, as in glTF.
        facing, power, mix = (nodes.new("ShaderNode" + kind)
                              for kind in ("LayerWeight", "Math", "MixRGB"))
        power.operation, power.inputs[1].default_value = "POWER", 5
        mix.inputs[1].default_value, mix.inputs[2].default_value = linear(colour), (1, 1, 1, 1)
        link(facing.outputs["Facing"], power.inputs[0])
        link(power.outputs[0], mix.inputs[0])
        link(mix.outputs[0], node.inputs[0])
    return material


def build(place: dict[str, Any], scene: Any) -> None:
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = [place["ambient"]] * 3 + [1]
    position, target, fov = place["camera"]
    bpy.ops.object.camera_add(location=z_up(position))
    scene.camera = bpy.context.object
    aim(scene.camera, target)
    lens = scene.camera.data
    lens.sensor_fit, lens.clip_start, lens.clip_end = "VERTICAL", 0.01, 5000
    lens.angle_y = math.radians(fov)
    for kind, position, intensity in place["lights"]:
        is_sun = kind == "directional"
        bpy.ops.object.light_add(type="SUN" if is_sun else "POINT", location=z_up(position))
        aim(bpy.context.object, [0, 0, 0])
        bpy.context.object.data.energy = intensity if is_sun else intensity * 4 * math.pi
        bpy.context.object.data.shadow_soft_size = 0
    for shape, position, scale, colour, finish in place["things"]:
        if shape == "cube":
            bpy.ops.mesh.primitive_cube_add(size=1)
        else:
            bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5, segments=64, ring_count=32)
            bpy.ops.object.shade_smooth()
        thing = bpy.context.object
        thing.location, thing.scale = z_up(position), (scale[0], scale[2], scale[1])
        thing.data.materials.append(make_material(colour, finish))


def render(file: Path) -> None:
    place = json.loads(file.read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    build(place, scene)
    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    cycles, output = scene.cycles, scene.render
    cycles.samples, cycles.use_denoising = place["samples"], False
    cycles.use_adaptive_sampling, cycles.sample_clamp_indirect, cycles.filter_width = False, 0, 1
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = 16
    output.resolution_x, output.resolution_y, output.resolution_percentage = 320, 180, 100
    output.image_settings.color_mode, output.dither_intensity = "RGB", 0
    output.use_stamp_filename, output.filepath = False, str(file.resolve().with_suffix(".png"))
    bpy.ops.render.render(write_still=True)


for name in sys.argv[sys.argv.index("--") + 1:]:
    render(Path(name))

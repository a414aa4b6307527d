"""Imports glTF files into Blender, to report what arrived, render it or export it again."""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

FRAME_RATE = 60
# A key's time is rounded to single precision, so a frame is looked at just after it.
JUST_AFTER = 0.0001


def load(path: Path, clip: str | None = None) -> None:
    """Imports a file into an empty scene, playing its first clip or the named one."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAME_RATE
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True, loglevel=50)
    trees = [material.node_tree for material in bpy.data.materials]
    for owner in [*bpy.data.objects, *bpy.data.materials, *trees] if clip else []:
        for track in owner.animation_data.nla_tracks if owner.animation_data else []:
            if track.name == clip:
                owner.animation_data.action = track.strips[0].action
                owner.animation_data.action_slot = track.strips[0].action_slot


def visible_triangles(skip: str = "") -> list[list[Any]]:
    """The corners of every triangle that has an area, but for those under the node `skip`."""
    graph = bpy.context.evaluated_depsgraph_get()
    hidden = bpy.data.objects[skip].children_recursive if skip in bpy.data.objects else []
    triangles = []
    for original in bpy.context.scene.objects:
        if original.type == "MESH" and original not in hidden:
            posed = original.evaluated_get(graph)
            points = [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
            for triangle in posed.data.loop_triangles:
                a, b, c = (points[index] for index in triangle.vertices)
                if (b - a).cross(c - a).length > 1e-9:
                    triangles.append([a, b, c])
    return triangles


def bounds(triangles: list[list[Any]]) -> list[list[float]]:
    """The lowest and the highest corner, on Blender's axes."""
    points = [point for triangle in triangles for point in triangle] or [Vector()]
    return [[pick(point[axis] for point in points) for axis in range(3)] for pick in (min, max)]


def animated_inputs() -> dict[str, list[float]]:
    """The present value of every shader input that a clip drives, by material and node."""
    values = {}
    for material in bpy.data.materials:
        tree = material.node_tree
        data = tree.animation_data
        if data and data.action and data.action_slot:
            for curve in data.action.layers[0].strips[0].channelbag(data.action_slot).fcurves:
                socket = tree.path_resolve(curve.data_path.removesuffix(".default_value"))
                value = socket.default_value
                key = f"{material.name}/{socket.node.type}/{socket.name}"
                values[key] = [value] if isinstance(value, float) else list(value)
    return values


def state(frame: int) -> dict[str, Any]:
    """What the scene shows at a frame, on glTF's axes."""
    bpy.context.scene.frame_set(frame, subframe=JUST_AFTER)
    triangles = visible_triangles()
    low, high = bounds(triangles)
    meshes = [item for item in bpy.context.scene.objects if item.type == "MESH"]
    return {
        "triangles": len(triangles),
        "low": [low[0], low[2], -high[1]],
        "high": [high[0], high[2], -low[1]],
        "shown": sorted(item.name for item in meshes if item.matrix_world.determinant() != 0),
        "inputs": animated_inputs(),
    }


def report(arguments: argparse.Namespace) -> None:
    results = {}
    for path in arguments.files:
        load(path, arguments.clip)
        results[str(path)] = {
            "clips": sorted(action.name for action in bpy.data.actions),
            "objects": sorted(item.name for item in bpy.context.scene.objects),
            "frames": [state(frame) for frame in arguments.frames],
        }
    arguments.output.write_text(json.dumps(results))


def add_camera(arguments: argparse.Namespace) -> Any:
    """Adds a camera that sees everything but the sky, and a sun behind it."""
    low, high = map(Vector, bounds(visible_triangles(skip="sky")))
    yaw, pitch = math.radians(arguments.yaw), math.radians(arguments.pitch)
    flat = math.cos(pitch)
    backward = Vector((math.sin(yaw) * flat, -math.cos(yaw) * flat, math.sin(pitch)))
    distance = (high - low).length * 1.6 / arguments.zoom
    facing = backward.to_track_quat("Z", "Y").to_euler()
    bpy.ops.object.camera_add(location=(low + high) / 2 + backward * distance, rotation=facing)
    camera = bpy.context.object
    camera.data.lens = 40
    camera.data.clip_start, camera.data.clip_end = distance / 1000, distance * 1000
    bpy.ops.object.light_add(type="SUN", rotation=facing)
    bpy.context.object.data.energy = 2
    return camera


def render(arguments: argparse.Namespace) -> None:
    load(arguments.file, arguments.clip)
    scene = bpy.context.scene
    scene.frame_set(arguments.frame, subframe=JUST_AFTER)
    cameras = [item for item in scene.objects if item.type == "CAMERA"]
    scene.camera = cameras[0] if cameras else add_camera(arguments)
    scene.render.film_transparent = arguments.transparent
    scene.cycles.transparent_max_bounces = 256
    scene.world = bpy.data.worlds.new("world")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.34, 0.4, 1)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 8, False
    scene.render.resolution_x, scene.render.resolution_y = arguments.size
    scene.render.filepath = str(arguments.output.resolve())
    bpy.ops.render.render(write_still=True)


def export(arguments: argparse.Namespace) -> None:
    load(arguments.file, arguments.clip)
    bpy.ops.export_scene.gltf(filepath=str(arguments.output), export_extras=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("-o", "--output", type=Path, required=True)
    common.add_argument("--clip", help="play this clip rather than the first")
    commands = parser.add_subparsers(required=True)

    reporter = commands.add_parser("report", parents=[common], help="describe files as JSON")
    reporter.add_argument("--frames", type=int, nargs="*", default=[])
    reporter.add_argument("--files", type=Path, nargs="+", required=True)
    reporter.set_defaults(run=report)

    renderer = commands.add_parser("render", parents=[common], help="draw a file as a PNG")
    renderer.add_argument("file", type=Path)
    renderer.add_argument("--frame", type=int, default=0)
    renderer.add_argument("--yaw", type=float, default=30)
    renderer.add_argument("--pitch", type=float, default=25)
    renderer.add_argument("--zoom", type=float, default=1)
    renderer.add_argument("--transparent", action="store_true", help="draw no background")
    renderer.add_argument("--size", type=int, nargs=2, default=[960, 600])
    renderer.set_defaults(run=render)

    exporter = commands.add_parser("export", parents=[common], help="save a file as Blender does")
    exporter.add_argument("file", type=Path)
    exporter.set_defaults(run=export)

    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()

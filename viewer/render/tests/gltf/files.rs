//! Files typed by hand from the glTF specification, as other programs write them, and damaged ones.

use cartwheel_core::{Result, Warnings};
use cartwheel_export::gltf::Scene;
use cartwheel_render::DrawList;
use cartwheel_render::gltf::Model;
use glam::Vec3;
use serde_json::{Value, json};

use crate::stage::*;

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A strip of normalised bytes with a stride of 8, whose last corner only a sparse accessor has.
fn binary() -> Vec<u8> {
    let corner = |x: i8, y: i8| [x.cast_unsigned(), y.cast_unsigned(), 0, 0, 255, 55, 0, 255];
    let corners = [corner(-128, -128), corner(127, -128), corner(-128, 127), corner(0, 0)];
    let (indices, sparse) = ([0, 1, 2, 3], [3, 0, 0, 0, 127, 127, 0, 0]);
    let spline = floats(&[0., 0., 0., 0., 0., 0., 1., 0., 0., -1., 0., 0., 0., 0., 0., 0., 0., 0.]);
    [corners.as_flattened(), &indices, &sparse, &floats(&[0.0, 2.0]), &spline].concat()
}

fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [
            { "matrix": [0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, 0, 0, 1], "children": [1] },
            { "mesh": 0 },
            { "camera": 0, "translation": [-0.5, 0, 5] },
            { "name": "in no scene", "mesh": 0 },
        ],
        "cameras": [{ "orthographic": { "xmag": 2, "ymag": 2, "znear": 1, "zfar": 9 } }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "COLOR_0": 1 }, "indices": 2, "mode": 5, "material": 0 },
        ] }],
        "materials": [{ "extensions": { "KHR_materials_unlit": {} } }],
        "animations": [{
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
            "samplers": [{ "input": 3, "output": 4, "interpolation": "CUBICSPLINE" }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3",
              "sparse": { "count": 1, "indices": { "bufferView": 1, "byteOffset": 4, "componentType": 5123 },
                          "values": { "bufferView": 1, "byteOffset": 8 } } },
            { "bufferView": 0, "byteOffset": 4, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
            { "bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR" },
            { "bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 2, "byteOffset": 8, "componentType": 5126, "count": 6, "type": "VEC3" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 32, "byteStride": 8 },
            { "buffer": 0, "byteOffset": 32, "byteLength": 12 },
            { "buffer": 0, "byteOffset": 44, "byteLength": 80 },
        ],
        "buffers": [{ "byteLength": 124 }],
    })
}

fn glb(document: &Value, binary: &[u8]) -> Vec<u8> {
    let text = document.to_string();
    let word = |number: usize| (number as u32).to_le_bytes();
    let header =
        [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), text.as_bytes(), &word(binary.len()), b"BIN\0", binary].concat()
}

fn split(scene: &Scene) -> (Value, Vec<u8>) {
    let file = scene.to_glb().unwrap();
    let end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&file[20..end]).unwrap(), file[end + 8..].to_vec())
}

fn read(file: &[u8]) -> Result<Model> {
    Model::read(file, &mut Warnings::new())
}

fn edited(pointer: &str, value: Value) -> Result<Model> {
    let mut document = document();
    *document.pointer_mut(pointer).unwrap() = value;
    read(&glb(&document, &binary()))
}

#[test]
fn strides_sparse_accessors_matrices_and_strips_are_read() {
    let model = read(&glb(&document(), &binary())).unwrap();
    let frame = draw(&model.pose());
    assert_eq!((row(&frame), covered(&frame)), ("####....".into(), 32));
    assert_eq!(frame.pixel(0, 0), [255, 128, 0, 255]);
}

#[test]
fn a_fan_and_a_loop_are_read() {
    let with_mode = |mode: u8| edited("/meshes/0/primitives/0/mode", json!(mode)).unwrap();
    // In this order of corners, a fan's second triangle faces away.
    assert_eq!(covered(&draw(&with_mode(6).pose())), 16);
    let [strip, closed] = [3, 2].map(|mode| covered(&draw(&with_mode(mode).pose())));
    assert!(strip > 0 && closed > strip, "{strip} and {closed}");
}

#[test]
fn a_spline_follows_its_slopes() {
    let model = read(&glb(&document(), &binary())).unwrap();
    let mut pose = model.pose();
    pose.play(&model.clips()[0], 1.0);
    // Halfway, Hermite's curve is (start slope − end slope) × 2 s / 8, and the parent halves it.
    assert_eq!(row(&draw(&pose)), ".####...");
}

#[test]
fn a_camera_node_gives_its_view() {
    let model = read(&glb(&document(), &binary())).unwrap();
    let frame = seen(DrawList::new(model.pose().camera().unwrap()), &model.pose());
    assert_eq!((row(&frame), covered(&frame)), ("...##...".into(), 8));
}

#[test]
fn an_exact_image_is_not_trusted_after_another_program_has_renumbered_them() {
    let mut scene = Scene::new("level");
    let material = textured(&mut scene, &[[80, 0, 0, 255]], json!({ "gain": 2, "exact_image": 7 }));
    wall(&mut scene, 0.0, material);
    let (mut document, binary) = split(&scene);
    assert!(read(&glb(&document, &binary)).unwrap_err().message().contains("no image 7"));
    document["asset"]["generator"] = json!("Khronos glTF Blender I/O");
    assert_eq!(middle(&read(&glb(&document, &binary)).unwrap()), [80, 0, 0, 255]);

    document["images"][0]["mimeType"] = json!("image/jpeg");
    let mut warnings = Warnings::new();
    assert_eq!(middle(&Model::read(&glb(&document, &binary), &mut warnings).unwrap()), WHITE);
    assert!(warnings.as_slice()[0].contains("not a PNG"));
}

#[test]
fn each_mistake_is_named() {
    let endless = json!({ "componentType": 5126, "count": 1_u64 << 40, "type": "VEC3" });
    for (pointer, value, expected) in [
        ("/nodes/1", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/1", json!({ "children": [1] }), "node 1 has two parents"),
        ("/nodes/1/mesh", json!(4), "node 1: there is no mesh 4, only 1"),
        ("/nodes/1/mesh", json!("cube"), "nodes[1].mesh: invalid type"),
        ("/scenes/0/nodes/0", json!(9), "no root node 9"),
        ("/accessors/0", endless, "over a limit: mesh 0: primitive 0: POSITION"),
        ("/accessors/0/count", json!(5), "5 elements run past buffer view 0"),
        ("/accessors/0/count", json!(3), "sparse index 3 is past its end"),
        ("/accessors/1/count", json!(3), "COLOR_0 has 3 values for 4 vertices"),
        ("/accessors/2/componentType", json!(5123), "there is no vertex 256, only 4"),
        ("/accessors/4/count", json!(2), "animation 0: channel 0: it has 2 values, not 6"),
        ("/bufferViews/0/byteStride", json!(0), "a stride of 0"),
        ("/bufferViews/2/byteOffset", json!(u64::MAX), "past the binary chunk"),
        ("/buffers/0", json!({ "uri": "mesh.bin" }), "export it as one .glb"),
        ("/extensionsRequired/0", json!("KHR_draco_mesh_compression"), "requires \"KHR_draco"),
    ] {
        let error = edited(pointer, value).unwrap_err().to_string();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_endless_drawing() {
    let mut document = document();
    document["nodes"] = vec![json!({ "mesh": 0 }); 1000].into();
    document["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 } });
    document["accessors"][0] = json!({ "componentType": 5126, "count": 30_000, "type": "VEC3" });
    let error = read(&glb(&document, &binary())).unwrap_err();
    assert!(error.message().contains("corners to draw"), "{error}");
}

#[test]
fn every_cut_is_an_error() {
    let file = glb(&document(), &binary());
    assert!((0..file.len()).all(|length| read(&file[..length]).is_err()));
}

fn leaves(value: &Value, pointer: String) -> Vec<String> {
    let below = |(key, value): (String, &Value)| leaves(value, format!("{pointer}/{key}"));
    match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), it)).flat_map(below).collect()
        }
        Value::Array(items) => {
            (0..).map(|at: usize| at.to_string()).zip(items).flat_map(below).collect()
        }
        _ => vec![pointer],
    }
}

#[test]
fn no_edited_number_or_byte_causes_a_panic() {
    let (mut scene, mut drawn) = (crate::poses::figure_scene(0.5), 0);
    let extras = json!({ "polygon_id": 1, "lights": [0], "ambient": [1, 1, 1], "gain": 1 });
    let material = textured(&mut scene, &ramp(), extras);
    wall(&mut scene, 0.0, material);
    let mut try_out = |file: Vec<u8>| {
        let Ok(model) = read(&file) else { return };
        let mut pose = model.pose();
        for (clip, seconds) in model.clips().iter().flat_map(|it| [(it, f32::NAN), (it, 0.7)]) {
            pose.play(clip, seconds);
        }
        let eye = pose.bounds().map_or(Vec3::Z, |bounds| bounds.max + Vec3::Z);
        seen(pose.camera().map_or(view_from(eye), DrawList::new), &pose);
        drawn += 1;
    };
    for (document, binary) in [(document(), binary()), split(&scene)] {
        for pointer in leaves(&document, String::new()) {
            for value in
                json!([0, 1, 2, 3, 7, -1, 70_000, u64::MAX, 3e38, 1e300, null]).as_array().unwrap()
            {
                let mut document = document.clone();
                *document.pointer_mut(&pointer).unwrap() = value.clone();
                try_out(glb(&document, &binary));
            }
        }
        for (at, byte) in (0..binary.len()).flat_map(|at| [(at, 0x7E), (at, 0xFF)]) {
            let mut binary = binary.clone();
            binary[at] = byte;
            try_out(glb(&document, &binary));
        }
    }
    assert!(drawn > 1000, "only {drawn} could be read");
}

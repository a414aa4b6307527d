//! A scene as the JSON and binary chunks of a `.glb`.

use std::collections::HashMap;

use cartwheel_core::{Error, Result, Writer, narrow};
use glam::Mat4;
use serde::Serialize;
use serde_json::{Value, json};

use super::animation::POINTER_EXTENSION;
use super::buffer::{Accessor, Buffer, Usage, View};
use super::material::{TRANSFORM_EXTENSION, UNLIT_EXTENSION};
use super::{Channel, Scene, Transform};

/// A JSON object without its null and empty-array fields, which glTF forbids.
pub(super) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let is_absent = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    fields.into_iter().filter(|(_, value)| !is_absent(value)).collect()
}

/// The JSON chunk. Accessors and views are most of it, so they are not made into `Value`s.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    #[serde(flatten)]
    rest: Value,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    accessors: &'a [Accessor],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    buffer_views: &'a [View],
    #[serde(skip_serializing_if = "Option::is_none")]
    buffers: Option<Value>,
}

impl Scene {
    /// The `.glb` file.
    ///
    /// # Errors
    ///
    /// If it would exceed the format's 4 GiB.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        let mut buffer = Buffer::default();
        let rest = self.write_parts(&mut buffer);
        let size = buffer.bytes.len();
        let document = Document {
            rest,
            accessors: &buffer.accessors,
            buffer_views: &buffer.views,
            buffers: (size > 0).then(|| json!([{ "byteLength": size }])),
        };
        let mut text = serde_json::to_vec(&document).map_err(Error::invalid_value)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut file = Writer::new();
        file.bytes(b"glTF").put([2_u32, 0]);
        for (tag, chunk) in [(b"JSON", &text), (b"BIN\0", &buffer.bytes)] {
            if !chunk.is_empty() {
                file.put(narrow::<u32>(chunk.len(), "a glTF chunk")?).bytes(tag).bytes(chunk);
            }
        }
        let size: u32 = narrow(file.position(), "the glTF file's size")?;
        file.put_at(8, size);
        Ok(file.finish())
    }

    fn write_parts(&self, buffer: &mut Buffer) -> Value {
        let mut meshes = Vec::new();
        let mut keep_mesh = |mesh| {
            meshes.push(mesh);
            meshes.len() - 1
        };
        let mesh_indices: Vec<_> =
            self.meshes.iter().map(|mesh| mesh.write(buffer).map(&mut keep_mesh)).collect();
        let clips = self.animations.iter().filter_map(|clip| clip.write(buffer));
        let animations: Value = clips.collect();
        let (skins, images) = (self.write_skins(buffer), self.write_images(buffer));
        let [materials, textures, samplers] = self.write_materials();
        let roots = (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none());
        let scene = object([
            ("name", json!(self.name)),
            ("nodes", roots.collect()),
            ("extras", self.extras.clone()),
        ]);
        object([
            ("asset", json!({ "version": "2.0", "generator": "Cartwheel" })),
            ("extensionsUsed", self.extensions_used()),
            ("scene", json!(0)),
            ("scenes", vec![scene].into()),
            ("nodes", self.write_nodes(&mesh_indices)),
            ("cameras", self.write_cameras()),
            ("meshes", meshes.into()),
            ("skins", skins),
            ("materials", materials),
            ("textures", textures),
            ("samplers", samplers),
            ("images", images),
            ("animations", animations),
        ])
    }

    fn extensions_used(&self) -> Value {
        let mut textures = self.materials.iter().filter_map(|material| material.texture);
        let mut channels = self.animations.iter().flat_map(|clip| &clip.channels);
        let extensions = [
            (UNLIT_EXTENSION, self.materials.iter().any(|material| material.unlit)),
            (TRANSFORM_EXTENSION, textures.any(|texture| texture.transform.is_some())),
            (POINTER_EXTENSION, channels.any(Channel::needs_pointer)),
        ];
        extensions.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name).collect()
    }

    fn write_nodes(&self, mesh_indices: &[Option<usize>]) -> Value {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent.0].push(index);
            }
        }
        let (rest, mut cameras) = (Transform::default(), 0..);
        let nodes = self.nodes.iter().zip(children).map(|(node, children)| {
            let Transform { translation, rotation, scale } = node.transform;
            let unless = |is_default: bool, value: &[f32]| json!((!is_default).then_some(value));
            let mesh = node.mesh.and_then(|mesh| mesh_indices[mesh.0]);
            object([
                ("name", json!(node.name)),
                ("translation", unless(translation == rest.translation, translation.as_ref())),
                ("rotation", unless(rotation == rest.rotation, rotation.as_ref())),
                ("scale", unless(scale == rest.scale, scale.as_ref())),
                ("camera", json!(node.camera.and_then(|_| cameras.next()))),
                ("mesh", json!(mesh)),
                ("skin", json!(mesh.and(node.skin).map(|skin| skin.0))),
                ("children", json!(children)),
                ("extras", node.extras.clone()),
            ])
        });
        nodes.collect()
    }

    fn write_cameras(&self) -> Value {
        let cameras = self.nodes.iter().filter_map(|node| node.camera).map(|camera| {
            let lens = json!({ "yfov": camera.field_of_view, "aspectRatio": camera.aspect, "znear": camera.near });
            json!({ "type": "perspective", "perspective": lens })
        });
        cameras.collect()
    }

    fn write_skins(&self, buffer: &mut Buffer) -> Value {
        let skins = self.skins.iter().map(|skin| {
            let binds = skin.joints.iter().map(|&(_, bind)| Mat4::from(bind).to_cols_array());
            json!({
                "name": skin.name,
                "joints": skin.joints.iter().map(|(joint, _)| joint.0).collect::<Value>(),
                "inverseBindMatrices": buffer.floats(&binds.collect::<Vec<_>>(), Usage::Other),
            })
        });
        skins.collect()
    }

    fn write_images(&self, buffer: &mut Buffer) -> Value {
        let images = self.images.iter().map(|image| {
            let view = buffer.view(&image.png, Usage::Other);
            json!({ "name": image.name, "mimeType": "image/png", "bufferView": view })
        });
        images.collect()
    }

    /// The materials, with the textures and samplers that they need.
    fn write_materials(&self) -> [Value; 3] {
        const NEAREST: u16 = 9728;
        let (mut textures, mut samplers) = (Vec::new(), Vec::new());
        let (mut known_textures, mut known_samplers) = (HashMap::new(), HashMap::new());
        let materials = self.materials.iter().enumerate().map(|(index, material)| {
            let texture = material.texture.map(|texture| {
                let sampler = *known_samplers.entry(texture.wrap).or_insert_with(|| {
                    let [across, down] = texture.wrap.map(|wrap| wrap as u16);
                    samplers.push(json!({
                        "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": across, "wrapT": down,
                    }));
                    samplers.len() - 1
                });
                *known_textures.entry((texture.image, sampler)).or_insert_with(|| {
                    textures.push(json!({ "source": texture.image.0, "sampler": sampler }));
                    textures.len() - 1
                })
            });
            material.write(index, texture)
        });
        [materials.collect(), textures.into(), samplers.into()]
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::super::{Animation, Interpolation, Keys, Material, Mesh, Node, Primitive};
    use super::*;

    fn document(scene: &Scene) -> Value {
        let file = scene.to_glb().unwrap();
        assert_eq!(file[8..12], (file.len() as u32).to_le_bytes());
        let length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(&file[20..20 + length]).unwrap()
    }

    #[test]
    fn what_gltf_forbids_to_be_empty_is_left_out() {
        let mut scene = Scene::new("empty");
        let mesh =
            scene.add_mesh(Mesh { primitives: vec![Primitive::default()], ..Mesh::default() });
        scene.add_node(Node { mesh: Some(mesh), ..Node::new("holder", None) });
        scene.animations.push(Animation::default());
        let document = document(&scene);
        let keys: Vec<_> = document.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["asset", "scene", "scenes", "nodes"]);
        assert_eq!(document["nodes"], json!([{ "name": "holder" }]));
    }

    #[test]
    fn copies_of_a_prefab_share_its_mesh_and_its_material_channels() {
        let mut part = Scene::new("part");
        let material =
            part.add_material(Material { emission: Some(Vec3::X), ..Material::new("m") });
        let primitives = vec![Primitive {
            positions: vec![Vec3::ZERO, Vec3::X, Vec3::NEG_Y],
            indices: vec![0, 1, 2],
            material: Some(material),
            ..Primitive::default()
        }];
        let mesh = part.add_mesh(Mesh { name: "face".into(), primitives });
        let node = part.add_node(Node { mesh: Some(mesh), ..Node::new("face", None) });
        let keys = [Keys::Scale(node, vec![Vec3::ONE]), Keys::Emission(material, vec![Vec3::Y])];
        let channels = keys.map(|keys| Channel::looping(keys, 60.0, Interpolation::Step)).to_vec();
        part.animations.push(Animation { channels, ..Animation::default() });

        let mut scene = Scene::new("whole");
        scene.add_material(Material::new("earlier"));
        let root = scene.add_node(Node::new("root", None));
        let mut prefab = scene.import(part);
        for _ in 0..2 {
            let clips = scene.place(&mut prefab, root);
            scene.animations.extend(clips);
        }

        let document = document(&scene);
        assert_eq!(document["nodes"][0]["children"], json!([1, 2]));
        assert_eq!(document["nodes"][2]["mesh"], 0);
        assert_eq!(document["meshes"][0]["primitives"][0]["material"], 1);
        assert_eq!(document["accessors"][0]["min"], json!([0.0, -1.0, 0.0]));
        let target = &document["animations"][0]["channels"][1]["target"];
        assert_eq!(
            target["extensions"][POINTER_EXTENSION]["pointer"],
            "/materials/1/emissiveFactor"
        );
        let second = json!([{ "sampler": 0, "target": { "node": 2, "path": "scale" } }]);
        assert_eq!(document["animations"][1]["channels"], second);
    }
}

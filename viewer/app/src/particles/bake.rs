//! An effect as an animated glTF.
//!
//! Blender plays no change of colour or texture, so each tick is a mesh of its own, with vertex
//! colours, on a node whose scale is 1 for that tick alone. That needs no extension to play.

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_export::gltf::{
    self, AlphaMode, Animation, Channel, Image, Interpolation, Keys, Material, MaterialId, Mesh,
    Node, Primitive, Scene, Transform, linear_color,
};
use cartwheel_render::Wrap;
use glam::{Quat, Vec3};
use serde_json::json;

use super::Preview;
use super::framing::{FIELD_OF_VIEW, fullest};
use super::run::Sprite;

/// The part of its distance by which the last quad of a tick is brought towards the camera. Quads
/// in one plane would otherwise flicker, or be missed by a ray tracer.
const LAYERING: f32 = 0.01;

impl Preview<'_> {
    /// A `.glb` with the preview's camera, which the billboards face. At rest it shows its fullest tick.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        let name = format!("effect_{}", self.resource);
        let mut scene = Scene::new(&name);
        let root = scene.add_node(Node::new(&name, None));
        let (mut materials, mut channels) = (BTreeMap::new(), Vec::new());
        let at_rest = fullest(&self.run.ticks);
        for (tick, sprites) in
            self.run.ticks.iter().enumerate().filter(|(_, sprites)| !sprites.is_empty())
        {
            let mut primitives = BTreeMap::<u8, Primitive>::new();
            for (order, sprite) in sprites.iter().enumerate() {
                let material = *materials
                    .entry(sprite.texture)
                    .or_insert_with(|| self.material(sprite.texture, &mut scene));
                let primitive = primitives.entry(sprite.texture).or_default();
                primitive.material = Some(material);
                self.add_quad(primitive, sprite, LAYERING * order as f32 / sprites.len() as f32);
            }
            let name = format!("tick_{tick:04}");
            let mut node = Node::new(&name, Some(root));
            node.mesh =
                Some(scene.add_mesh(Mesh { name, primitives: primitives.into_values().collect() }));
            node.transform.scale = Vec3::splat(f32::from(tick == at_rest));
            node.extras = json!({ "switch": "tick" });
            channels.push(self.shown_for(tick, scene.add_node(node)));
        }
        scene.animations.push(Animation {
            name,
            channels,
            extras: json!({ "frames": self.ticks() }),
        });

        let to_world = self.rotation.transpose();
        let transform = Transform {
            translation: to_world * self.framing.eye,
            rotation: Quat::from_mat3(&to_world).normalize(),
            scale: Vec3::ONE,
        };
        let aspect = self.options.size[0] as f32 / self.options.size[1] as f32;
        let camera =
            Some(gltf::Camera { field_of_view: FIELD_OF_VIEW, aspect, near: self.framing.near });
        scene.add_node(Node { transform, camera, ..Node::new("camera", None) });
        scene.to_glb()
    }

    fn material(&self, index: u8, scene: &mut Scene) -> MaterialId {
        let name = format!("texture_{index:03}");
        let texture = self.archive.textures[usize::from(index)].as_ref().map(|(png, sampler)| {
            let wrap = sampler.wrap.map(|wrap| match wrap {
                Wrap::Clamp => gltf::Wrap::Clamp,
                Wrap::Repeat => gltf::Wrap::Repeat,
                Wrap::Mirror => gltf::Wrap::Mirror,
            });
            let image = scene.add_image(Image { name: name.clone(), png: png[..].into() });
            gltf::Texture { image, wrap, transform: None }
        });
        scene.add_material(Material {
            texture,
            unlit: true,
            alpha_mode: AlphaMode::Blend,
            double_sided: true,
            ..Material::new(name)
        })
    }

    /// Moving a quad along the camera's rays leaves it where it was in the picture.
    fn add_quad(&self, primitive: &mut Primitive, sprite: &Sprite, lift: f32) {
        let first = primitive.positions.len() as u32;
        let corners = sprite
            .corners
            .map(|corner| self.rotation.transpose() * corner.lerp(self.framing.eye, lift));
        primitive.indices.extend([0, 2, 1, 0, 3, 2].map(|corner| first + corner));
        primitive.positions.extend(corners);
        primitive.uvs.extend(sprite.uvs());
        primitive.colors.extend([linear_color(sprite.color.to_rgba()); 4]);
        primitive.alphas.extend([sprite.opacity(); 4]);
    }

    fn shown_for(&self, tick: usize, node: gltf::NodeId) -> Channel {
        let mut keys = vec![0, tick, tick + 1, self.ticks()];
        keys.dedup();
        Channel {
            times: keys
                .iter()
                .map(|&key| key as f32 / f32::from(self.options.tick_rate.max(1)))
                .collect(),
            keys: Keys::Scale(
                node,
                keys.iter().map(|&key| Vec3::splat(f32::from(key == tick))).collect(),
            ),
            interpolation: Interpolation::Step,
        }
    }
}

//! Mario Kart DS's collision as JSON and as a coloured mesh.

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_export::gltf::{
    AlphaMode, Material, Mesh, Node, NodeId, Primitive, Scene, linear_color,
};
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::kcl::{Kcl, Surface};
use glam::DVec3;
use serde_json::json;

use crate::catalog::File;
use crate::output::Output;

/// What a kart passes through is drawn see-through, so that it hides none of the track.
const TRIGGER_ALPHA: f32 = 0.35;

pub(crate) fn collision(file: &File, output: &mut Output) -> Result<()> {
    let kcl = Kcl::read(&file.bytes()?, &mut output.warnings)?;
    let mut scene = Scene::new(file.name());
    add_collision(&mut scene, &kcl, None);
    output.write_json(&kcl);
    output.write(".glb", scene.to_glb()?);
    Ok(())
}

/// Adds a node whose mesh has one material for each kind of surface.
pub(crate) fn add_collision(scene: &mut Scene, kcl: &Kcl, parent: Option<NodeId>) -> NodeId {
    let mut surfaces = BTreeMap::<Surface, Primitive>::new();
    for triangle in kcl.triangles() {
        let corners = triangle
            .corners
            .map(|corner| DVec3::from(corner).as_vec3() / WORLD_UNITS_PER_MODEL_UNIT);
        let primitive = surfaces.entry(triangle.attribute.surface).or_default();
        let first = primitive.positions.len() as u32;
        primitive.positions.extend(corners);
        primitive.indices.extend(first..first + 3);
    }
    let primitives = surfaces.into_iter().map(|(surface, primitive)| Primitive {
        material: Some(scene.add_material(material(surface))),
        ..primitive
    });
    let mesh = Mesh { name: "collision".into(), primitives: primitives.collect() };
    let mesh = Some(scene.add_mesh(mesh));
    scene.add_node(Node { mesh, ..Node::new("collision", parent) })
}

fn material(surface: Surface) -> Material {
    let name =
        surface.name().map_or_else(|| format!("surface_{}", surface.number()), str::to_owned);
    let is_solid = surface.is_floor() || surface.is_wall();
    Material {
        base_color: linear_color(surface.color()).extend(if is_solid {
            1.0
        } else {
            TRIGGER_ALPHA
        }),
        alpha_mode: if is_solid { AlphaMode::Opaque } else { AlphaMode::Blend },
        double_sided: true,
        extras: json!({ "surface": surface }),
        ..Material::new(name)
    }
}

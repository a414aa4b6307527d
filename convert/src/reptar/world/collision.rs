//! The height field as JSON, and as floors, walls and ceilings that face the open space.

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_export::gltf::{Material, Mesh, Node, Primitive, Scene, linear_color};
use cartwheel_reptar::collision::{Collision, FloorSurface, Side};
use cartwheel_reptar::space::point_to_gltf;
use serde_json::json;

use crate::catalog::File;
use crate::output::Output;

pub(crate) fn collision(file: &File, output: &mut Output) -> Result<()> {
    let field = Collision::read(&file.bytes()?, &mut output.warnings)?;
    output.write_json(&field);
    output.write(".glb", scene(file.name(), &field)?.to_glb()?);
    Ok(())
}

fn scene(name: &str, field: &Collision) -> Result<Scene> {
    let mut floors = BTreeMap::<u8, Primitive>::new();
    let (mut walls, mut ceilings) = (Primitive::default(), Primitive::default());
    field.faces(|face| {
        let primitive = match face.side {
            Side::Floor => floors.entry(face.tile.surface.bits()).or_default(),
            Side::Wall => &mut walls,
            Side::Ceiling => &mut ceilings,
        };
        let first = primitive.positions.len();
        primitive.positions.extend(face.corners.iter().copied().map(point_to_gltf));
        primitive.indices.extend(face.triangles().flatten().map(|at| (first + at) as u32));
    })?;

    let mut scene = Scene::new(name);
    let floors = floors
        .into_iter()
        .map(|(bits, it)| (floor_material(FloorSurface::from_bits_retain(bits)), it));
    for (name, parts) in [
        ("floors", floors.collect()),
        ("walls", vec![(material(Side::Wall, FloorSurface::empty()), walls)]),
        ("ceilings", vec![(material(Side::Ceiling, FloorSurface::empty()), ceilings)]),
    ] {
        let primitives = parts.into_iter().map(|(material, primitive)| Primitive {
            material: Some(scene.add_material(material)),
            ..primitive
        });
        let mesh = Mesh { name: name.into(), primitives: primitives.collect() };
        let mesh = Some(scene.add_mesh(mesh));
        scene.add_node(Node { mesh, ..Node::new(name, None) });
    }
    Ok(scene)
}

fn material(side: Side, surface: FloorSurface) -> Material {
    let (name, color) = side.look(surface);
    Material { base_color: linear_color(color).extend(1.0), ..Material::new(name) }
}

fn floor_material(surface: FloorSurface) -> Material {
    Material { extras: json!({ "surface": surface }), ..material(Side::Floor, surface) }
}

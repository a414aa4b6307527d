//! A course map's points and routes as named nodes, at the models' scale.
//!
//! Each node's `extras` give its section and index in the map's JSON. Routes and checkpoints
//! also have lines, which show in an editor and not in a render.

use cartwheel_core::{Fx32, Rgba};
use cartwheel_export::gltf::{
    Material, MaterialId, Mesh, Node, NodeId, Primitive, Scene, Topology, Transform, linear_color,
};
use cartwheel_mkds::Vector;
use cartwheel_mkds::nkm::{CHECKPOINT_COLOR, Nkm, Route, metres, orientation};
use glam::{Quat, Vec3};
use serde_json::json;

/// The transform of a position in world units and a rotation in degrees, about x first.
pub(super) fn placed(position: Vector, rotation: Vector) -> Transform {
    Transform {
        translation: metres(position),
        rotation: orientation(rotation),
        ..Transform::default()
    }
}

fn at(position: Vec3) -> Transform {
    Transform { translation: position, ..Transform::default() }
}

pub(super) fn add(scene: &mut Scene, map: &Nkm) {
    let points = [
        ("starts", "start", &map.starts),
        ("cannon_targets", "cannon_target", &map.cannon_targets),
        ("mission_ends", "mission_end", &map.mission_ends),
    ];
    for (section, name, points) in points {
        add_section(scene, section, name, points.iter().map(|p| placed(p.position, p.rotation)));
    }
    add_section(
        scene,
        "respawns",
        "respawn",
        map.respawns.iter().map(|p| placed(p.position, p.rotation)),
    );
    add_section(
        scene,
        "cameras",
        "camera",
        map.cameras.iter().map(|c| placed(c.position, c.rotation)),
    );
    add_section(scene, "areas", "area", map.areas.iter().map(|area| at(metres(area.position))));
    add_checkpoints(scene, map);

    Route::ALL.into_iter().for_each(|route| add_route(scene, map, route));
}

/// Adds a node for a section that is not empty, and under it one for each record.
fn add_section(
    scene: &mut Scene,
    section: &str,
    name: &str,
    transforms: impl ExactSizeIterator<Item = Transform>,
) -> Option<NodeId> {
    let group = (transforms.len() > 0).then(|| scene.add_node(Node::new(section, None)))?;
    for (index, transform) in transforms.enumerate() {
        let extras = json!({ "section": section, "index": index });
        scene.add_node(Node {
            transform,
            extras,
            ..Node::new(format!("{name}_{index}"), Some(group))
        });
    }
    Some(group)
}

fn add_lines(scene: &mut Scene, name: &str, parent: NodeId, lines: Primitive, color: Rgba) {
    let base_color = linear_color(color).extend(1.0);
    let material: MaterialId =
        scene.add_material(Material { base_color, unlit: true, ..Material::new(name) });
    let primitives =
        vec![Primitive { topology: Topology::Lines, material: Some(material), ..lines }];
    let mesh = Some(scene.add_mesh(Mesh { name: name.into(), primitives }));
    scene.add_node(Node { mesh, ..Node::new(name, Some(parent)) });
}

fn add_checkpoints(scene: &mut Scene, map: &Nkm) {
    let lines = map.checkpoint_lines();
    let transforms = map.checkpoints.iter().zip(&lines).map(|(checkpoint, [left, right])| {
        let [x, z] = checkpoint.direction.map(Fx32::to_f32);
        Transform { rotation: Quat::from_rotation_y(x.atan2(z)), ..at(left.midpoint(*right)) }
    });
    if let Some(group) = add_section(scene, "checkpoints", "checkpoint", transforms) {
        let positions = lines.into_flattened();
        let indices = (0..positions.len() as u32).collect();
        let lines = Primitive { positions, indices, ..Primitive::default() };
        add_lines(scene, "checkpoint_lines", group, lines, CHECKPOINT_COLOR);
    }
}

fn add_route(scene: &mut Scene, map: &Nkm, route: Route) {
    let (kind, (positions, links)) = (route.name(), map.route(route));
    let (section, name) = (format!("{kind}_points"), format!("{kind}_point"));
    if let Some(group) = add_section(scene, &section, &name, positions.iter().copied().map(at)) {
        let indices = links.into_iter().flatten().map(|end| end as u32).collect();
        let lines = Primitive { positions, indices, ..Primitive::default() };
        add_lines(scene, &format!("{kind}_route"), group, lines, route.color());
    }
}

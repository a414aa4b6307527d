//! A course map's points and routes as named nodes, at the models' scale.
//!
//! Each node's `extras` give its section and index in the map's JSON. Routes and checkpoints
//! also have lines, which show in an editor and not in a render.

use std::ops::Range;

use cartwheel_core::{Fx32, Rgba};
use cartwheel_export::gltf::{
    Material, MaterialId, Mesh, Node, NodeId, Primitive, Scene, Topology, Transform, linear_color,
};
use cartwheel_mkds::nkm::{Group, Nkm};
use cartwheel_mkds::{Vector, WORLD_UNITS_PER_MODEL_UNIT};
use glam::{EulerRot, Quat, Vec3, Vec3Swizzles};
use serde_json::json;

const CHECKPOINT_COLOR: Rgba = [40, 120, 255, 255];
const CPU_COLOR: Rgba = [255, 60, 40, 255];
const ITEM_COLOR: Rgba = [40, 200, 60, 255];
const PATH_COLOR: Rgba = [255, 200, 0, 255];

/// The route points among which a checkpoint's height is looked for. Real maps have far fewer.
const HEIGHT_SAMPLES: usize = 1024;

fn metres(position: Vector) -> Vec3 {
    Vec3::from(position.map(Fx32::to_f32)) / WORLD_UNITS_PER_MODEL_UNIT
}

/// The transform of a position in world units and a rotation in degrees, about x first.
pub(super) fn placed(position: Vector, rotation: Vector) -> Transform {
    let [x, y, z] = rotation.map(|degrees| degrees.to_f32().to_radians());
    let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x).normalize();
    Transform { translation: metres(position), rotation, ..Transform::default() }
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

    let cpu = map.cpu_points.iter().map(|point| point.position).collect();
    add_route(scene, "cpu", cpu, group_links(&map.cpu_groups, map.cpu_points.len()), CPU_COLOR);
    let items = map.item_points.iter().map(|point| point.position).collect();
    add_route(
        scene,
        "item",
        items,
        group_links(&map.item_groups, map.item_points.len()),
        ITEM_COLOR,
    );
    let battle = map.battle_points.iter().map(|point| point.position).collect();
    add_route(scene, "battle", battle, battle_links(map), CPU_COLOR);
    let paths = map.path_points.iter().map(|point| point.position).collect();
    add_route(scene, "path", paths, path_links(map), PATH_COLOR);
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

/// A checkpoint is a line on the ground plan, so it takes the height of the nearest route point.
fn add_checkpoints(scene: &mut Scene, map: &Nkm) {
    let route = map.cpu_points.iter().map(|point| point.position);
    let route = route.chain(map.starts.iter().map(|start| start.position));
    let route: Vec<Vec3> = route.take(HEIGHT_SAMPLES).map(metres).collect();
    let (mut transforms, mut positions) = (Vec::new(), Vec::new());
    for checkpoint in &map.checkpoints {
        let ends = [checkpoint.left, checkpoint.right].map(|[x, z]| metres([x, Fx32::ZERO, z]));
        let middle = ends[0].midpoint(ends[1]);
        let distance = |point: &&Vec3| point.xz().distance_squared(middle.xz());
        let nearest = route.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let height = nearest.map_or(0.0, |point| point.y);
        let [x, z] = checkpoint.direction.map(Fx32::to_f32);
        transforms.push(Transform {
            rotation: Quat::from_rotation_y(x.atan2(z)),
            ..at(middle.with_y(height))
        });
        positions.extend(ends.map(|end| end.with_y(height)));
    }
    if let Some(group) = add_section(scene, "checkpoints", "checkpoint", transforms.into_iter()) {
        let indices = (0..positions.len() as u32).collect();
        let lines = Primitive { positions, indices, ..Primitive::default() };
        add_lines(scene, "checkpoint_lines", group, lines, CHECKPOINT_COLOR);
    }
}

/// Pairs of point indices, some of which may dangle.
type Links = Vec<[usize; 2]>;

fn add_route(scene: &mut Scene, kind: &str, points: Vec<Vector>, links: Links, color: Rgba) {
    let positions: Vec<Vec3> = points.into_iter().map(metres).collect();
    let (section, name) = (format!("{kind}_points"), format!("{kind}_point"));
    if let Some(group) = add_section(scene, &section, &name, positions.iter().copied().map(at)) {
        let links = links.into_iter().filter(|link| link.iter().all(|&end| end < positions.len()));
        let indices = links.flatten().map(|end| end as u32).collect();
        let lines = Primitive { positions, indices, ..Primitive::default() };
        add_lines(scene, &format!("{kind}_route"), group, lines, color);
    }
}

/// Joins each point of some runs to the next. Runs that overlap give each link once.
fn chained(runs: impl Iterator<Item = Range<usize>>, count: usize) -> Links {
    let mut run_end = vec![0; count];
    for run in runs.filter(|run| run.start < count) {
        run_end[run.start] = run_end[run.start].max(run.end);
    }
    let mut end = 0;
    let is_joined = |&point: &usize| {
        end = end.max(run_end[point]);
        point + 1 < end
    };
    (0..count).filter(is_joined).map(|point| [point, point + 1]).collect()
}

fn group_links(groups: &[Group], count: usize) -> Links {
    let mut links = chained(groups.iter().map(Group::points), count);
    for group in groups {
        let next = group.next.iter().filter_map(|next| groups.get(next));
        links.extend(
            next.filter_map(|next| Some([group.points().next_back()?, next.points().next()?])),
        );
    }
    links
}

/// A battle group's links name points, not groups.
fn battle_links(map: &Nkm) -> Links {
    let mut links =
        chained(map.battle_groups.iter().map(|group| group.points()), map.battle_points.len());
    for group in &map.battle_groups {
        let ends =
            [(group.points().next_back(), group.next), (group.points().next(), group.previous)];
        for (end, others) in ends {
            links.extend(others.iter().filter_map(|other| Some([end?, other])));
        }
    }
    links
}

fn path_links(map: &Nkm) -> Links {
    let mut end = 0;
    let runs = map.paths.iter().map(|path| {
        let start = end;
        end += usize::from(path.point_count);
        start..end
    });
    let runs: Vec<_> = runs.collect();
    let closed = runs.iter().zip(&map.paths).filter(|(run, path)| path.closed && run.len() > 2);
    let mut links = chained(runs.iter().cloned(), map.path_points.len());
    links.extend(closed.map(|(run, _)| [run.end - 1, run.start]));
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_is_about_x_first_and_a_yaw_of_90_faces_x() {
        let turned =
            |degrees: [f64; 3]| placed([Fx32::ZERO; 3], degrees.map(Fx32::from_f64)).rotation;
        assert!((turned([0., 90., 0.]) * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
        assert!((turned([90., 90., 0.]) * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn runs_are_chained_within_themselves_only() {
        assert_eq!(chained([0..2, 2..5, 3..4, 9..12].into_iter(), 5), [[0, 1], [2, 3], [3, 4]]);
    }
}

//! What a level has besides what is drawn, as named nodes. Each one's `extras` are its JSON.

use cartwheel_core::Warnings;
use cartwheel_export::gltf::{
    Material, Mesh, Node, NodeId, Primitive, Scene, Topology, linear_color,
};
use cartwheel_library::level::LevelDocument;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::space::{Orientation, Point, point_to_gltf, vector};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::level::Sources;
use super::transform;

struct Marker {
    name: String,
    place: Vec3,
    rotation: Quat,
    extras: Value,
}

impl Marker {
    fn at(name: String, place: Point, extras: Value) -> Self {
        Self { name, place: vector(place), rotation: Quat::IDENTITY, extras }
    }
}

fn add_group(scene: &mut Scene, name: &str, markers: impl Iterator<Item = Marker>) -> NodeId {
    let group = scene.add_node(Node::new(name, None));
    for Marker { name, place, rotation, extras } in markers {
        let transform = transform(place, rotation);
        scene.add_node(Node { transform, extras, ..Node::new(name, Some(group)) });
    }
    group
}

pub(super) fn add(
    scene: &mut Scene,
    sources: &Sources,
    document: &LevelDocument,
    warnings: &mut Warnings,
) {
    let placements = &sources.placements;
    let center = |room: u8| sources.rooms.rooms[usize::from(room)].center;

    let start = document.player.iter().map(|player| Marker {
        rotation: Orientation::from_heading(player.heading).rotation(),
        ..Marker::at("start".into(), player.position, json!(player))
    });
    add_group(scene, "starts", start);

    let circles = document.triggers.iter().map(|trigger| {
        let object = &document.objects[trigger.object];
        Marker::at(format!("trigger_{}", object.node), object.position, json!(trigger))
    });
    let entries = document.room_triggers.iter().map(|trigger| {
        Marker::at(
            format!("trigger_room_{:02}", trigger.room),
            center(trigger.room),
            json!(trigger),
        )
    });
    add_group(scene, "triggers", circles.chain(entries));

    let cameras = document.cameras.iter().map(|camera| {
        let place = camera.position.unwrap_or(center(camera.room));
        // The game aims it at the player, who is somewhere in the room.
        let way = vector(center(camera.room)) - vector(place);
        let pitch = Quat::from_rotation_x(-way.y.atan2(way.x.hypot(way.z)));
        Marker {
            rotation: Quat::from_rotation_y(way.x.atan2(way.z)) * pitch,
            ..Marker::at(format!("camera_room_{:02}", camera.room), place, json!(camera))
        }
    });
    add_group(scene, "cameras", cameras);

    let posts = placements.posts.iter().zip(1..).map(|(post, number)| {
        let extras = json!({ "post": number, "links": post.links, "flags": post.flags });
        Marker::at(format!("post_{number:03}"), post.position, extras)
    });
    let posts = add_group(scene, "posts", posts);
    add_links(scene, placements, posts, warnings);

    let spots = placements.spawn_groups.iter().enumerate().flat_map(|(group, spots)| {
        spots.iter().enumerate().map(move |(number, spot)| {
            let extras = json!({ "group": group, "threshold": spot.threshold, "post": spot.post });
            Marker::at(format!("spawn_{group:02}_{number:02}"), spot.position, extras)
        })
    });
    add_group(scene, "spawn_spots", spots);

    let sounds = placements.sounds.iter().enumerate().map(|(number, it)| {
        let extras =
            json!({ "sound": it.sound, "near": it.near, "far": it.far, "volume": it.volume });
        Marker::at(format!("sound_{number:02}"), it.position, extras)
    });
    add_group(scene, "sounds", sounds);
}

/// Joins the posts by lines, which show in an editor and not in a render.
fn add_links(scene: &mut Scene, placements: &Placements, group: NodeId, warnings: &mut Warnings) {
    let mut positions = Vec::new();
    for (post, number) in placements.posts.iter().zip(1..) {
        for link in post.links.into_iter().filter(|&link| link != 0) {
            match placements.post(link) {
                Some(next) => {
                    positions.extend([post, next].map(|it| point_to_gltf(vector(it.position))))
                }
                None => {
                    warnings.push(format!("post {number} leads to post {link}, which is missing"))
                }
            }
        }
    }
    if positions.is_empty() {
        return;
    }
    let base_color = linear_color([255, 200, 0, 255]).extend(1.0);
    let material =
        Some(scene.add_material(Material { base_color, unlit: true, ..Material::new("routes") }));
    let indices = (0..positions.len() as u32).collect();
    let lines = Primitive {
        topology: Topology::Lines,
        positions,
        indices,
        material,
        ..Primitive::default()
    };
    let mesh = Some(scene.add_mesh(Mesh { name: "routes".into(), primitives: vec![lines] }));
    scene.add_node(Node { mesh, ..Node::new("routes", Some(group)) });
}

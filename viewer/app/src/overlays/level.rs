//! A Search for Reptar level's collision, rooms, triggers and posts.

use cartwheel_core::{Result, Rgba};
use cartwheel_library::level::LevelDocument;
use cartwheel_reptar::collision::{Collision, FloorSurface, Side};
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::space::{Point, UNITS_PER_METRE, point_to_gltf, vector};
use glam::{Affine3A, Vec3};
use serde::Serialize;
use serde_json::json;

use super::course::COLLISION;
use super::{Layer, Record};

const PORTAL_COLOR: Rgba = [255, 255, 255, 255];
const ROOM_COLOR: Rgba = [90, 170, 255, 255];
/// The length of an arrow's head, in metres.
const HEAD: f32 = 0.35;

fn metres(point: Point) -> Vec3 {
    point_to_gltf(vector(point))
}

/// The height field's floors, walls and ceilings. It fails if there are too many.
pub(crate) fn collision(field: &Collision) -> Result<Layer> {
    let mut layer = Layer::new(COLLISION, Side::Floor.look(FloorSurface::empty()).1);
    layer.is_one_sided = true;
    field.faces(|face| {
        let ((name, color), tile, (column, row)) =
            (face.side.look(face.tile.surface), *face.tile, face.cell);
        layer.use_color(&name.replace('_', " "), color);
        // A chequer shows the cells, whose edges cannot be drawn from one side only.
        if face.side == Side::Floor && (column ^ u16::from(row)) & 1 == 1 {
            layer.color[..3].iter_mut().for_each(|level| *level -= *level / 10);
        }
        layer.mark(move || {
            Record::new(format!("{} · columns.{column}.{row}", name.replace('_', " ")), tile)
        });
        for corners in face.triangles() {
            layer.face(corners.map(|corner| point_to_gltf(face.corners[corner])));
        }
    })?;
    Ok(layer)
}

/// A layer for each kind of record that the level has.
pub(crate) fn markers(
    document: &LevelDocument,
    level: &Level,
    placements: &Placements,
) -> Vec<Layer> {
    let mut spots = Layer::new("Spawn spots", [0, 225, 225, 255]);
    for (group, members) in placements.spawn_groups.iter().enumerate() {
        for (index, spot) in members.iter().enumerate() {
            point(&mut spots, format!("spawn_groups[{group}][{index}]"), spot, spot.position);
        }
    }
    let mut sounds = Layer::new("Sounds", [255, 150, 190, 255]);
    for (index, sound) in placements.sounds.iter().enumerate() {
        point(&mut sounds, format!("sounds[{index}]"), sound, sound.position);
    }
    let mut cameras = Layer::new("Cameras", [175, 175, 255, 255]);
    for (camera, place) in document.cameras.iter().filter_map(|it| Some((it, it.position?))) {
        point(&mut cameras, format!("camera of room {}", camera.room), camera, place);
    }
    let mut objects = Layer::new("Objects", [255, 235, 120, 255]);
    for object in &document.objects {
        point(
            &mut objects,
            format!("{} · objects[{}]", object.node, object.placement),
            object,
            object.position,
        );
    }
    let layers = [
        rooms(level),
        triggers(document, level),
        posts(placements),
        spots,
        objects,
        cameras,
        sounds,
    ];
    layers.into_iter().filter(|layer| !layer.is_empty()).collect()
}

fn mark(layer: &mut Layer, title: String, fields: impl Serialize) {
    let record = Record::new(title, fields);
    layer.mark(move || record.clone());
}

fn point(layer: &mut Layer, title: String, fields: impl Serialize, place: Point) {
    mark(layer, title, fields);
    layer.dot(metres(place));
}

fn rooms(level: &Level) -> Layer {
    let mut layer = Layer::new("Rooms", ROOM_COLOR);
    for (index, room) in level.rooms.iter().enumerate() {
        layer.use_color("room", ROOM_COLOR);
        point(&mut layer, format!("rooms[{index}]"), room, room.center);
        layer.placed_box(Affine3A::IDENTITY, metres(room.min), metres(room.max));
        for (number, portal) in room.portals.iter().enumerate() {
            layer.use_color("portal", PORTAL_COLOR);
            mark(&mut layer, format!("rooms[{index}].portals[{number}]"), portal);
            let corners =
                portal.corners.map(|corner| point_to_gltf(vector(corner) + vector(room.center)));
            (0..4).for_each(|corner| layer.line([corners[corner], corners[(corner + 1) % 4]]));
        }
    }
    layer
}

fn triggers(document: &LevelDocument, level: &Level) -> Layer {
    let mut layer = Layer::new("Triggers", [255, 110, 60, 255]);
    for trigger in &document.triggers {
        let Some(object) = document.objects.get(trigger.object) else { continue };
        let fields = json!({ "trigger": trigger, "object": object });
        point(&mut layer, format!("trigger of {}", object.node), fields, object.position);
        let place = Affine3A::from_translation(metres(object.position));
        layer.circle(place, f32::from(trigger.radius) / UNITS_PER_METRE, 0.0);
    }
    for trigger in &document.room_triggers {
        let Some(room) = level.rooms.get(usize::from(trigger.room)) else { continue };
        let (min, max) = (metres(room.min), metres(room.max));
        // On the room's floor, where it is not lost among the edges of the room's own box.
        mark(&mut layer, format!("trigger of room {}", trigger.room), trigger);
        layer.dot(min.midpoint(max).with_y(max.y));
        layer.placed_box(
            Affine3A::IDENTITY,
            min.lerp(max, 0.03).with_y(max.y),
            max.lerp(min, 0.03).with_y(max.y),
        );
    }
    for door in &document.doors {
        let Some(object) = document.objects.get(door.object) else { continue };
        point(
            &mut layer,
            object.node.clone(),
            json!({ "door": door, "object": object }),
            object.position,
        );
    }
    layer
}

fn posts(placements: &Placements) -> Layer {
    let mut layer = Layer::new("Posts", [255, 200, 0, 255]);
    for (post, number) in placements.posts.iter().zip(1..) {
        point(&mut layer, format!("post {number} · posts[{}]", number - 1), post, post.position);
        for next in post.links.into_iter().filter_map(|link| placements.post(link)) {
            layer.arrow([post, next].map(|it| metres(it.position)), HEAD);
        }
    }
    layer
}

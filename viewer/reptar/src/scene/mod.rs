//! What can be hit: the height field and the objects, in their rooms.

mod cuboid;
mod field;
mod object;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use cartwheel_reptar::template::TemplateFlags;

pub(crate) use cuboid::Cuboid;
use cuboid::Entry;
pub(crate) use field::{Field, Impact};
pub(crate) use object::{BoxId, Object, ObjectId, Role, Use};

use crate::maths::{Matrix, Trig, Vector};
use crate::shared::Shared;

/// How many of its own breadths away a body takes notice of objects.
const NOTICE: i32 = 3;

#[derive(Debug)]
pub(crate) struct Room {
    pub bounds: Cuboid,
    /// The room behind each portal, and whether that is open.
    pub exits: Vec<(usize, bool)>,
}

#[derive(Debug, Hash)]
pub(crate) struct Scene {
    pub trig: Shared<Trig>,
    pub field: Shared<Field>,
    /// There is at least one, and every exit leads to one.
    pub rooms: Shared<Vec<Room>>,
    /// The boxes of each model that the level has.
    pub models: Shared<BTreeMap<u16, Vec<Cuboid>>>,
    pub objects: Vec<Object>,
}

/// Where a segment met an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Meeting {
    pub part: BoxId,
    /// How far along the segment. It is 0 for a start inside.
    pub share: i32,
    pub point: Vector,
}

/// What stopped a cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub impact: Impact,
    /// With none, it is the field.
    pub object: Option<ObjectId>,
}

impl Index<ObjectId> for Scene {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[usize::from(id.0)]
    }
}

impl IndexMut<ObjectId> for Scene {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[usize::from(id.0)]
    }
}

impl Scene {
    pub(crate) fn all(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        (0..=u16::MAX).map(ObjectId).zip(&self.objects)
    }

    pub(crate) fn in_play(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.all().filter(|(_, object)| object.is_in_play())
    }

    /// The objects that pass a test, whether in play or not.
    pub(crate) fn select(&self, test: impl Fn(&Object) -> bool) -> Vec<ObjectId> {
        self.all().filter(|(_, object)| test(object)).map(|(id, _)| id).collect()
    }

    /// The room that holds a point: the last one, one through its open portals, or the first.
    pub(crate) fn room_at(&self, point: Vector, last: Option<usize>) -> Option<usize> {
        let exits = last.iter().flat_map(|&room| &self.rooms[room].exits);
        let next_door = exits.filter(|(_, is_open)| *is_open).map(|&(room, _)| room);
        let mut candidates = last.into_iter().chain(next_door).chain(0..self.rooms.len());
        candidates.find(|&room| self.rooms[room].bounds.contains(point))
    }

    /// The room for a point, and the point itself, drawn back into its last room if it is in none.
    pub(crate) fn confine(&self, point: Vector, last: usize) -> (Vector, usize) {
        let room = self.room_at(point, Some(last)).unwrap_or(last);
        let Cuboid { min, max } = self.rooms[room].bounds;
        (point.clamp(min, max), room)
    }

    /// Moves an object. One that is in play changes room if it must.
    pub(crate) fn move_to(&mut self, id: ObjectId, position: Vector) {
        let room = self[id].room.map(|last| self.room_at(position, Some(last)).unwrap_or(last));
        (self[id].position, self[id].room) = (position, room);
    }

    /// Puts an object into the room where it is.
    pub(crate) fn bring_into_play(&mut self, id: ObjectId) {
        self[id].room = self.room_at(self[id].position, self[id].room).or(Some(0));
    }

    /// The objects near a body in its own room and those next to it, in the game's order.
    pub(crate) fn near(&self, body: ObjectId, bounds: Cuboid) -> Vec<ObjectId> {
        let Object { position, room: Some(own), .. } = self[body] else { return Vec::new() };
        let (reach, exits) = (bounds.reach() * NOTICE, &self.rooms[own].exits);
        let find = |(id, object): (ObjectId, &Object)| {
            let offset = object.position - position;
            let is_near = offset.flat().is_within(object.size + reach.x.max(reach.z))
                && offset.y.wrapping_abs() <= object.size + reach.y;
            let room = object.room.filter(|_| is_near && id != body)?;
            let mut scanned = [own].into_iter().chain(exits.iter().map(|exit| exit.0));
            Some((scanned.position(|it| it == room)?, object.figure.is_some(), id))
        };
        let mut found: Vec<_> = self.all().filter_map(find).collect();
        found.sort_by_key(|&order| Reverse(order));
        found.into_iter().map(|(.., id)| id).collect()
    }

    pub(crate) fn cuboid(&self, part: BoxId) -> Cuboid {
        self[part.object].boxes.get(usize::from(part.index)).copied().unwrap_or_default()
    }

    /// The place in the world of a point of an object.
    pub(crate) fn point_of(&self, id: ObjectId, local: Vector) -> Vector {
        self[id].position + self.trig.to_world(self[id].angles) * local
    }

    /// Where a point of the world lies on an object's axes.
    pub(crate) fn seen_from(&self, id: ObjectId, point: Vector) -> Vector {
        self.trig.to_local(self[id].angles) * (point - self[id].position)
    }

    /// Tests a segment against an object. The first box that is hit wins, even over a nearer one.
    pub(crate) fn meet(&self, id: ObjectId, from: Vector, to: Vector) -> Option<Meeting> {
        self.meet_face(id, from, to, &mut Vector::default())
    }

    /// The same, with the game's one buffer for the normal, which even a miss may change.
    pub(crate) fn meet_face(
        &self,
        id: ObjectId,
        from: Vector,
        to: Vector,
        normal: &mut Vector,
    ) -> Option<Meeting> {
        let object = &self[id];
        object.bound().enter(from, to, normal)?;
        let enter = |boxes: &[Cuboid], origin: Vector, to_local: Matrix, normal: &mut Vector| {
            let [from, to] = [from, to].map(|end| to_local * (end - origin));
            let mut entries = (0..=u16::MAX).zip(boxes);
            let (index, Entry { share, point }) =
                entries.find_map(|(index, it)| Some((index, it.enter(from, to, normal)?)))?;
            *normal = to_local.transposed() * *normal;
            let point = origin + to_local.transposed() * point;
            Some(Meeting { part: BoxId { object: id, index }, share, point })
        };
        let by_parts = object.traits.contains(TemplateFlags::COLLIDES_BY_PARTS);
        let Some(figure) = object.figure.as_ref().filter(|_| by_parts) else {
            return enter(
                &object.boxes,
                object.position,
                self.trig.to_local(object.angles),
                normal,
            );
        };
        let boxes = figure.joints.iter().flat_map(|joint| {
            self.models.get(&joint.model).into_iter().flatten().map(move |&it| (joint, it))
        });
        let meetings = boxes.filter_map(|(joint, cuboid)| {
            let (origin, mut face) = (object.position + joint.offset, *normal);
            Some((enter(&[cuboid], origin, joint.rotation.transposed(), &mut face)?, face))
        });
        let (meeting, face) = meetings.min_by_key(|(meeting, _)| meeting.share)?;
        *normal = face;
        Some(meeting)
    }

    /// The first object along a segment, of those that `counts` accepts with its share.
    pub(crate) fn first_met(
        &self,
        from: Vector,
        to: Vector,
        counts: impl Fn(ObjectId, &Object, i32) -> bool,
    ) -> Option<(Meeting, Vector)> {
        let meetings = self.in_play().filter_map(|(id, object)| {
            let mut normal = Vector::ZERO;
            let meeting = self.meet_face(id, from, to, &mut normal)?;
            counts(id, object, meeting.share).then_some((meeting, normal))
        });
        meetings.min_by_key(|(meeting, _)| meeting.share)
    }

    /// What stops a segment. The field wins over an object only if it is nearer on all three axes,
    /// so never for a segment that is level or that runs along an axis.
    pub(crate) fn cast(
        &self,
        from: Vector,
        to: Vector,
        counts: impl Fn(ObjectId, &Object, i32) -> bool,
    ) -> Option<Obstacle> {
        let field = self.field.walk(from, to).obstacle();
        let field = field.map(|impact| Obstacle { impact, object: None });
        let Some((Meeting { part, point, .. }, normal)) = self.first_met(from, to, counts) else {
            return field;
        };
        let is_nearer = |field: &Obstacle| {
            let [own, other] = [field.impact.point, point].map(|it| it - from);
            (0..3).all(|axis| own[axis].unsigned_abs() < other[axis].unsigned_abs())
        };
        let object = Obstacle { impact: Impact { point, normal }, object: Some(part.object) };
        field.filter(is_nearer).or(Some(object))
    }

    /// What stops a line of sight: the nearer of the field and the furniture.
    pub(crate) fn obstruction(&self, from: Vector, to: Vector) -> Option<Impact> {
        let hides = |_, it: &Object, _| it.figure.is_none() && it.is_solid() && it.stops_casts();
        let object = self.first_met(from, to, hides);
        let object = object.map(|(meeting, normal)| Impact { point: meeting.point, normal });
        let both = self.field.walk(from, to).obstacle().into_iter().chain(object);
        both.min_by_key(|impact| (impact.point - from).length_squared())
    }
}

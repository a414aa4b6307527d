//! The probes with which a body feels its way over the ground.

use cartwheel_reptar::collision::FloorSurface;

use super::{Contact, Mover};
use crate::clock::DT;
use crate::maths::{QUARTER_TURN, Vector};
use crate::scene::{BoxId, Impact};

/// The drop of a place that has no floor.
pub(super) const VOID: i32 = -65536;
/// The tilt from which a face is too steep to stand on.
pub(super) const STEEP: i32 = 796;
/// A change of height that is always a ramp.
const LIP: i32 = 64;
/// How far past a box's side its top is felt.
const INSET: i32 = 16;
/// How far to either side of the body the face of a drop is looked for.
const DROP_SEARCH: i32 = 1024;
/// How far below its floor a body looks for more of its support.
const SUPPORT_SEARCH: i32 = 2048;

/// What a probe found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// It is level, a ramp, or a step that can be walked down. An upright rise always blocks.
    Passable,
    Blocked,
    Drop,
}

impl Mover<'_> {
    /// Probes as far ahead as this frame's step. The player feels at both sides too.
    /// Returns whether the way is open, and leaves what decided that in the contact.
    pub(super) fn is_way_open(&mut self) -> bool {
        let trig = &self.scene.trig;
        let frame = trig.to_world(trig.atan2(self.body.way.x, self.body.way.z));
        let (side, reach) = (self.body.side(), self.body.depth() + self.body.speed * DT);
        let [ahead, left, right] = [0, -side, side].map(|x| frame * Vector::new(x, 0, reach));
        let feels_sides = self.body.is_player;
        let mut feel = |offset: Vector| {
            let point = self.position + offset + Vector::down(self.body.bounds.min.y);
            (self.probe(offset, point) == Ground::Blocked, self.body.contact)
        };
        let (middle_is_blocked, middle) = feel(ahead);
        let sides = [left, right].map(|offset| {
            let (is_blocked, contact) = feels_sides.then(|| feel(offset))?;
            is_blocked.then_some(contact)
        });
        let is_higher = |side: &Contact| side.drop < middle.drop;
        let (kept, is_dead_stop) = match (middle_is_blocked, sides) {
            (false, [None, None]) => {
                self.body.contact = middle;
                return true;
            }
            (false, [Some(_), Some(right)]) => (right, true),
            (false, [Some(side), None] | [None, Some(side)]) => (side, false),
            (true, sides) => (middle, sides.iter().flatten().any(is_higher)),
        };
        if self.body.manners.passes {
            self.body.contact = Contact { drop: 0, ..kept };
            return true;
        }
        let trig = &self.scene.trig;
        let (back, normal) = (-ahead.flat(), kept.normal.flat());
        let (tangent, slant) = match self.is_on_slippery_floor() {
            _ if is_dead_stop => (Vector::ZERO, 0),
            true => trig.mirror(back, normal),
            false => trig.tangent(back, normal),
        };
        let drop = if is_dead_stop { VOID } else { kept.drop };
        self.body.contact = Contact { tangent, slant, drop, ..kept };
        false
    }

    pub(super) fn is_on_slippery_floor(&self) -> bool {
        let surface = self.scene.field.surface(self.position);
        self.body.support.is_none() && surface.contains(FloorSurface::SLIPPERY)
    }

    /// Feels along `offset` for an object, and at `point` for the floor.
    pub(super) fn probe(&mut self, offset: Vector, point: Vector) -> Ground {
        self.body.contact.part = self.object_along(offset);
        self.body.contact.drop = self.drop_at(point);
        self.find_face(offset);
        let Contact { drop, normal, .. } = self.body.contact;
        let is_upright = normal.y == 0 && normal != Vector::ZERO;
        let is_steep =
            || normal != Vector::ZERO && self.scene.trig.asin(normal.y) + QUARTER_TURN >= STEEP;
        let ground = match drop {
            VOID => Ground::Blocked,
            ..0 if is_steep() => Ground::Blocked,
            LIP.. if is_upright && drop > self.body.gait.step_limit => Ground::Drop,
            _ => Ground::Passable,
        };
        self.note_line(self.position, self.position + offset, ground == Ground::Blocked);
        ground
    }

    /// The first nearby object that a level segment meets, at the height of any of its boxes.
    fn object_along(&mut self, offset: Vector) -> Option<BoxId> {
        let (top, body) = (self.top(), &mut *self.body);
        let bottom = self.position.y + body.bounds.max.y;
        for &id in self.solids {
            let object = &self.scene[id];
            for (index, cuboid) in (0..=u16::MAX).zip(&object.boxes) {
                if body.support == Some(BoxId { object: id, index }) {
                    continue;
                }
                let middle = if object.figure.is_some() { 0 } else { cuboid.center().y };
                let from = self.position.with_y((object.position.y + middle).max(top).min(bottom));
                let to = from + offset;
                let Some(met) = self.scene.meet_face(id, from, to, &mut body.contact.normal) else {
                    continue;
                };
                body.contact.point = met.point;
                let distance = |point: Vector| (point - from).length_squared();
                let is_hidden = |wall: Impact| distance(wall.point) <= distance(met.point);
                if met.share > 0
                    && body.support != Some(met.part)
                    && !self.scene.field.walk(from, to).stop().is_some_and(is_hidden)
                {
                    return Some(met.part);
                }
            }
        }
        None
    }

    /// How far below the body's floor the one at a point is. The support may become what is met.
    pub(super) fn drop_at(&mut self, point: Vector) -> i32 {
        let floor = self.body.floor;
        let found = match self.body.contact.part {
            Some(part) => self.top_of(part, point),
            None => self.field_floor(point),
        };
        let drop = found.map_or(VOID, |y| y - floor);
        let (from, to) =
            (point + Vector::down(self.body.bounds.min.y), point.with_y(floor + SUPPORT_SEARCH));
        let (support, mut normal) = (self.body.standing_on(), Vector::ZERO);
        match support.and_then(|support| self.scene.meet_face(support, from, to, &mut normal)) {
            Some(met) if met.share > 0 && met.point.y <= floor + drop => {
                (self.body.contact.part, self.body.contact.normal) = (Some(met.part), normal);
                met.point.y - floor
            }
            _ => drop,
        }
    }

    fn field_floor(&self, point: Vector) -> Option<i32> {
        let span = self.scene.field.span(point)?;
        if self.top() < span.ceiling {
            return Some(self.scene.field.span(point.with_y(span.ceiling - LIP))?.floor);
        }
        Some(span.floor)
    }

    /// The y of an object's top, just inside the side that faces the body.
    fn top_of(&self, part: BoxId, point: Vector) -> Option<i32> {
        let (scene, id) = (self.scene, part.object);
        let level = scene.point_of(id, scene.cuboid(part).center()).y;
        let side = scene.meet(id, self.position.with_y(level), point.with_y(level));
        let column = side.filter(|side| side.share > 0).map_or(point, |side| {
            let mut own = scene.trig.to_local(self.heading) * (side.point - self.position);
            own.z += if own.z < 0 { -INSET } else { INSET };
            self.position + scene.trig.to_world(self.heading) * own
        });
        let [from, to] =
            [-2, 2].map(|sizes| column.with_y(self.position.y + sizes * scene[id].size));
        match side.zip(scene.meet(id, from, to)) {
            Some((side, top)) if side.part == top.part => (top.share > 0).then_some(top.point.y),
            _ => Some(scene[id].position.y + scene.cuboid(part).min.y),
        }
    }

    /// Finds the face of the rise or the drop that a probe found.
    fn find_face(&mut self, offset: Vector) {
        let (Contact { drop, part, mut normal, .. }, floor) = (self.body.contact, self.body.floor);
        let field = &self.scene.field;
        let face = match drop {
            0 => None,
            ..0 if part.is_some() => return,
            ..0 => {
                let y = match floor + drop {
                    _ if drop > -LIP => floor + drop / 2,
                    ledge if ledge < self.top() => self.top(),
                    ledge => ledge + LIP,
                };
                field.walk(self.position.with_y(y), self.position.with_y(y) + offset).stop()
            }
            1.. => {
                let below = self.position.with_y(floor + if drop < LIP { drop / 2 } else { LIP });
                let search = offset.with_length(DROP_SEARCH);
                let (from, to) = (below + search, below - search);
                match self.body.standing_on() {
                    None => field.walk(from, to).stop(),
                    Some(support) => (self.scene.meet_face(support, from, to, &mut normal))
                        .filter(|met| met.share > 0)
                        .map(|met| Impact { point: met.point, normal }),
                }
            }
        };
        let contact = &mut self.body.contact;
        contact.normal = face.map_or(Vector::ZERO, |face| face.normal);
        contact.point = face.map_or(contact.point, |face| face.point);
    }
}

//! The probes that test a move through the air.

use super::probes::{STEEP, VOID};
use super::{Contact, Incident, Mover};
use crate::maths::{EIGHTH_TURN, QUARTER_TURN, Vector};
use crate::scene::ObjectId;

/// How far under what the last segment met the level segment is tried.
const UNDER: i32 = 5;

/// How a move fares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Passage {
    Clear,
    Landed,
    Wall,
    /// A slope overhead, to slide along.
    Overhang,
}

/// What a probe met. A floor that is not landed on is in nobody's way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Face {
    None,
    Floor,
    Overhang,
    Wall,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Probe {
    Middle,
    Right,
    Left,
}

/// What three probes come to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Clear(Probe),
    Slide(Probe),
    Wall(Probe),
    /// A wall with no way along it.
    Pinned,
}

/// Which probe's contact is kept, and what follows, for each of the 27 combinations.
pub(super) fn verdict(middle: Face, right: Face, left: Face) -> Verdict {
    use Face::{Floor, None, Overhang, Wall};
    use Probe::{Left, Middle, Right};
    match (middle, right, left) {
        (_, Wall, Wall) => Verdict::Pinned,
        (_, Wall, _) => Verdict::Wall(Right),
        (Overhang, Overhang, Wall) => Verdict::Slide(Right),
        (_, _, Wall) => Verdict::Wall(Left),
        (Wall, ..) => Verdict::Wall(Middle),
        (Overhang, Overhang, Overhang) => Verdict::Slide(Middle),
        (_, Overhang, _) => Verdict::Slide(Right),
        (Overhang, _, Overhang) => Verdict::Slide(Left),
        (Overhang, ..) => Verdict::Slide(Middle),
        (None | Floor, _, Overhang) => Verdict::Clear(Right),
        (None | Floor, ..) => Verdict::Clear(Middle),
    }
}

/// What a probe is run against: an object, or with none the field.
type Target = Option<ObjectId>;

impl Mover<'_> {
    /// Tests a move that is either level or vertical. `ground` is the field's floor at its start.
    pub(super) fn test_air(&mut self, shift: Vector, ground: i32) -> Passage {
        if self.position.y >= ground {
            self.body.floor = ground;
            return Passage::Landed;
        }
        if shift.flat() == Vector::ZERO {
            return self.test_vertically(shift);
        }
        let end = self.position + shift;
        if end.y >= self.scene.field.floor(end) {
            // The tangent and the slant stay as the last contact left them.
            (self.body.contact.point, self.body.contact.normal) = (self.position, (-shift).unit());
            return Passage::Wall;
        }
        let frame = self.scene.trig.to_world(self.scene.trig.aim(shift));
        let (side, reach) = (self.body.side(), self.body.depth() + shift.length());
        let offsets = [0, side, -side].map(|x| frame * Vector::new(x, 0, reach));
        let found = offsets.map(|offset| (self.probe_air(offset), self.body.contact));
        let verdict = verdict(found[0].0, found[1].0, found[2].0);
        let (kept, passage) = match verdict {
            Verdict::Clear(kept) => (kept, Passage::Clear),
            Verdict::Slide(kept) => (kept, Passage::Overhang),
            Verdict::Wall(kept) => (kept, Passage::Wall),
            Verdict::Pinned => (Probe::Middle, Passage::Wall),
        };
        self.body.contact = found[kept as usize].1;
        match verdict {
            Verdict::Clear(_) => {}
            Verdict::Pinned => {
                (self.body.contact.tangent, self.body.contact.slant) = (Vector::ZERO, 0)
            }
            _ => self.measure_slant(offsets[0]),
        }
        passage
    }

    fn measure_slant(&mut self, offset: Vector) {
        let (trig, contact) = (&self.scene.trig, &mut self.body.contact);
        let [normal, back] = [contact.normal, -offset].map(|it| it.flat().normalized());
        contact.tangent = trig.tangent(-offset, contact.normal).0;
        contact.slant = trig.acos(normal.dot(back));
    }

    fn test_vertically(&mut self, shift: Vector) -> Passage {
        let (up, down) = (shift.y.min(0), shift.y.max(0));
        let (top, bottom, solids) = (self.top(), self.bottom(), self.solids);
        let mut probe = |target: Target| {
            let ends = [top + if target.is_some() { down } else { up }, bottom + down];
            let mut faces = ends
                .into_iter()
                .map(|y| self.segment(target, self.position, self.position.with_y(y)));
            faces.find(|&face| face != Face::None)
        };
        let face = solids.iter().copied().map(Some).chain([None]).find_map(&mut probe);
        match face {
            Some(Face::Floor) if shift.y > 0 => self.come_down(),
            None | Some(Face::None | Face::Floor) => Passage::Clear,
            Some(face) => {
                self.measure_slant(shift);
                if face == Face::Wall { Passage::Wall } else { Passage::Overhang }
            }
        }
    }

    /// Takes the floor that a probe has met as the body's own.
    fn come_down(&mut self) -> Passage {
        let Contact { point, .. } = self.body.contact;
        self.body.floor = match self.drop_at(point + Vector::down(self.body.bounds.min.y)) {
            VOID => point.y,
            drop => self.body.floor + drop,
        };
        self.body.support = self.body.contact.part;
        Passage::Landed
    }

    /// The lower of its box's bottom and its lowest posed joint.
    fn bottom(&self) -> i32 {
        let joints = self.scene[self.body.object].figure.as_ref().map_or(0, |it| it.lowest());
        self.position.y + self.body.bounds.max.y.max(joints)
    }

    /// Runs five segments, against each object and then the field: up the body's axis, across at
    /// its top, down its axis, across at its bottom, and down at the far end.
    fn probe_air(&mut self, offset: Vector) -> Face {
        let (origin, solids) = (self.position, self.solids);
        let [top, bottom] = [self.top(), self.bottom()].map(|y| origin.with_y(y));
        let outline =
            [(origin, top), (top, top + offset), (origin, bottom), (bottom, bottom + offset)];
        let mut probe = |target: Target| {
            let mut faces = outline.into_iter().map(|(from, to)| self.segment(target, from, to));
            faces.find(|&face| face != Face::None).or_else(|| {
                // What the last one meets is tried again just under its top, and may be nothing.
                (self.segment(target, top + offset, bottom + offset) != Face::None).then(|| {
                    let level = origin.with_y(self.body.contact.point.y + UNDER);
                    self.segment(target, level, level + offset.flat())
                })
            })
        };
        let of_objects = solids.iter().find_map(|&id| probe(Some(id)));
        of_objects.filter(|&face| face != Face::None).or_else(|| probe(None)).unwrap_or(Face::None)
    }

    /// Tests one segment. One that the field does not stop leaves the contact as it was.
    fn segment(&mut self, target: Target, from: Vector, to: Vector) -> Face {
        let contact = &mut self.body.contact;
        let counts = match target {
            None => self.scene.field.walk(from, to).stop().is_some_and(|impact| {
                (contact.part, contact.point, contact.normal) = (None, impact.point, impact.normal);
                true
            }),
            Some(id) => {
                self.scene.meet_face(id, from, to, &mut contact.normal).is_some_and(|met| {
                    (contact.part, contact.point) = (Some(met.part), met.point);
                    met.share > 0
                })
            }
        };
        let item = target.filter(|&id| counts && self.scene[id].collectible().is_some());
        self.body.incidents.extend(item.map(Incident::Touched));
        let tilt = self.scene.trig.asin(self.body.contact.normal.y);
        let face = match self.body.contact.normal.y {
            _ if !counts || item.is_some() => Face::None,
            1.. if tilt > EIGHTH_TURN => Face::Overhang,
            ..=-1 if tilt + QUARTER_TURN < STEEP => Face::Floor,
            _ => Face::Wall,
        };
        if target.is_none() || face != Face::None {
            self.note_line(from, to, face != Face::None);
        }
        face
    }
}

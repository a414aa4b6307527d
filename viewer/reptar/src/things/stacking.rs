//! Which things rest on which.

use crate::maths::Vector;
use crate::scene::{Cuboid, ObjectId};
use crate::world::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standing {
    Above,
    Below,
}

/// How a box, whose centre on another's axes is known, stands to that other.
fn standing(own: Cuboid, center: Vector, other: Cuboid) -> Option<Standing> {
    let half = own.size().y / 2;
    let tolerance = half.min(other.size().y / 2);
    if center.y - half > other.min.y {
        ((other.max.y - (center.y - half)).abs() < tolerance).then_some(Standing::Below)
    } else {
        ((other.min.y - (center.y + half)).abs() < tolerance).then_some(Standing::Above)
    }
}

impl World {
    /// How some of a thing's boxes stand to another object.
    fn compare(&self, thing: ObjectId, boxes: &[Cuboid], other: ObjectId) -> Option<Standing> {
        let (theirs, mut has_found) = (&self[other].boxes, false);
        boxes.iter().find_map(|&own| {
            let center = self.scene.seen_from(other, self.scene.point_of(thing, own.center()));
            let margin = Vector::splat(own.half_breadth()).with_y(own.size().y * 3 / 4);
            let found = theirs.iter().find(|it| it.grown(margin).contains(center));
            has_found |= found.is_some();
            // Once one box has found a partner, a later miss is judged against the last box.
            standing(own, center, *found.or(theirs.last().filter(|_| has_found))?)
        })
    }

    pub(super) fn rests_on(&self, upper: ObjectId, lower: ObjectId) -> bool {
        self.compare(upper, &[self[upper].first_box()], lower) == Some(Standing::Above)
    }

    /// Records how a thing that has come to rest stands to the last object that it hit.
    pub(super) fn stack(&mut self, thing: ObjectId, other: ObjectId) {
        let load = match self.compare(thing, &self[thing].boxes, other) {
            Some(Standing::Above) => thing,
            // The game makes the other its own load, so that it can never be touched again.
            Some(Standing::Below) => other,
            None => return,
        };
        if !self[other].loads.contains(&load) {
            self[other].loads.push(load);
        }
    }
}

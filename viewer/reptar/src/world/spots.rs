//! Spawn groups: the places among which things and hiders are dealt.

use cartwheel_reptar::placement::SpawnSpot;

use super::{World, in_bounds};
use crate::maths::Vector;
use crate::scene::ObjectId;

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Spot {
    pub position: Vector,
    /// It is taken by a roll below this.
    threshold: i32,
    post: u8,
    is_used: bool,
}

impl From<&SpawnSpot> for Spot {
    fn from(spot: &SpawnSpot) -> Self {
        let position = in_bounds(spot.position);
        Self { position, threshold: spot.threshold.into(), post: spot.post, is_used: false }
    }
}

impl World {
    pub(crate) fn spots(&self, group: usize) -> &[Spot] {
        self.spots.get(group).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn spot_mut(&mut self, group: usize, index: usize) -> Option<&mut Spot> {
        self.spots.get_mut(group)?.get_mut(index)
    }

    /// Deals objects onto a group's free spots, with one draw each. If there is no spot for one,
    /// it stays where it is.
    pub(crate) fn scatter(&mut self, objects: &[ObjectId], group: usize) {
        for &id in objects {
            let roll = self.random.draw() % 100;
            let free =
                |roll| self.spots(group).iter().position(|it| !it.is_used && it.threshold > roll);
            let Some(index) = free(roll).or_else(|| free(0)) else { continue };
            let spot = &mut self.spots[group][index];
            spot.is_used = true;
            let Spot { position, post, .. } = *spot;
            (self[id].position, self[id].spot) = (position, Some((group, index)));
            self.scene.bring_into_play(id);
            if let Some(actor) = self[id].actor() {
                self.settle(actor);
                self[actor].mind.route.restart_at(post);
            }
        }
    }

    pub(crate) fn free_spot(&mut self, id: ObjectId) {
        if let Some((group, index)) = self[id].spot.take() {
            self.spots[group][index].is_used = false;
        }
    }
}

//! What karts do to each other: shoving, and the slipstream.

use super::{Cues, Kart};
use crate::math::{Fx, Vector};

const GREATEST_WEIGHT_RATIO: Fx = Fx::whole(5);
const LEAST_EFFORT: Fx = Fx(819);
/// Two shoves that agree by more than this would drive both karts the same way.
const AGREEMENT: Fx = Fx(410);
const DRAFTING_PACE: Fx = Fx::whole(4);
const TRAIL_PACE: Fx = Fx::whole(2);
/// The cosine of half the trail's cone.
const TRAIL_CONE: Fx = Fx(3711);
const DRAFT_GAIN: Fx = Fx(7);
const MOST_DRAFT: Fx = Fx(4915);
const SURGE_FINDS: u8 = 16;
const SURGE_DISTANCE: Fx = Fx::whole(60);
const SURGE_DRAFT: Fx = Fx(5325);
const SURGE_TICKS: u8 = 180;

#[derive(Debug, Clone, Hash)]
pub(crate) struct Slipstream {
    /// Scales the speed goal.
    pub(crate) draft: Fx,
    /// Searches in a row that found a kart ahead.
    finds: u8,
    surge_ticks: u8,
}

impl Default for Slipstream {
    fn default() -> Self {
        Self { draft: Fx::ONE, finds: 0, surge_ticks: 0 }
    }
}

impl Slipstream {
    pub(super) fn run(&mut self) {
        if self.surge_ticks > 0 {
            self.surge_ticks -= 1;
            self.draft = SURGE_DRAFT;
        } else if self.finds > 0 {
            self.draft = (self.draft + DRAFT_GAIN).min(MOST_DRAFT);
        } else {
            self.draft = Fx::ONE;
        }
    }
}

impl Kart {
    /// Whether a slipstream has given it a surge.
    pub fn is_surging(&self) -> bool {
        self.slipstream.surge_ticks > 0
    }

    fn contact_center(&self) -> Vector {
        self.position + self.body.up * (self.tuning.radius + self.tuning.contact_lift)
    }

    fn is_out_of_reach(&self) -> bool {
        self.is_being_lowered() || self.is_flying()
    }

    /// `normal` points from the other kart to this one.
    fn give_way(&mut self, separation: Vector, normal: Vector, other: &Self) {
        self.position += separation.flattened(self.floor_normal);
        if other.touching.wall {
            self.speed += (other.velocity - self.velocity).along(normal).dot_round(self.facing);
        }
        self.touching.kart = true;
        self.cues |= Cues::BUMP;
    }

    fn take_shove(&mut self, direction: Vector, shover: &Self) {
        let weight = shover.tuning.weight;
        let effort = shover.engine.ratio.times(2).clamp(LEAST_EFFORT, Fx::ONE);
        let shove = direction
            * (weight * (weight / self.tuning.weight).min(GREATEST_WEIGHT_RATIO) * effort);
        let shove = shove.with_y(shove.y.min(Fx::ZERO)).flattened(self.floor_normal);
        self.impulses.bounces[0] += shove.horizontal();
        self.vertical_speed += shove.y;
    }

    /// How far it is behind `leader`, if it is in that kart's trail.
    fn distance_in_trail(&self, leader: &Self) -> Option<Fx> {
        let radius = leader.tuning.radius;
        let trail = leader.position - leader.facing * radius.times(4);
        let is_in_reach =
            (self.position - trail).squared() < (radius.times(8) + self.tuning.radius).squared();
        let to_leader = leader.position - self.position;
        let distance = (leader.pace >= TRAIL_PACE && is_in_reach).then(|| to_leader.length())?;
        (leader.facing.dot(to_leader) > distance * TRAIL_CONE).then_some(distance)
    }
}

/// Parts two karts if they overlap, and lets each shove the other.
pub(crate) fn bump(first: &mut Kart, second: &mut Kart) {
    let apart = first.contact_center() - second.contact_center();
    let reach = first.tuning.radius + second.tuning.radius;
    if apart.squared() >= reach.squared() || first.is_out_of_reach() || second.is_out_of_reach() {
        return;
    }
    let normal = apart.unit();
    let half = (normal * reach - apart) >> 1;
    first.give_way(half, normal, second);
    second.give_way(-half, -normal, first);
    let at_second = (-normal).flattened(second.facing).unit();
    let at_first = normal.flattened(first.facing).unit();
    second.take_shove(at_second, first);
    if at_first.dot(at_second) <= AGREEMENT {
        first.take_shove(at_first, second);
    }
}

/// Looks for a kart to follow. A kart does so on one tick in eight.
pub(crate) fn follow_slipstream<'a>(kart: &mut Kart, mut others: impl Iterator<Item = &'a Kart>) {
    let can_draft = kart.pace > DRAFTING_PACE && !kart.is_damaged() && !kart.is_surging();
    let found =
        can_draft.then(|| others.find_map(|leader| kart.distance_in_trail(leader))).flatten();
    let slipstream = &mut kart.slipstream;
    slipstream.finds = if found.is_some() { slipstream.finds.saturating_add(1) } else { 0 };
    if slipstream.finds >= SURGE_FINDS && found.is_some_and(|distance| distance <= SURGE_DISTANCE) {
        (slipstream.finds, slipstream.surge_ticks) = (0, SURGE_TICKS);
    }
}

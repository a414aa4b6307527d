//! Standing, walking and running: steps, slides, climbs, bumps and edges.

use super::probes::Ground;
use super::{Air, BodyState, Contact, Incident, Mover};
use crate::animation::Motion;
use crate::clock::DT;
use crate::maths::{EIGHTH_TURN, QUARTER_TURN, Vector};
use crate::scene::Role;

/// The highest ledge that can be climbed with full hands.
const LADEN_CLIMB: i32 = 521;
/// What the ground speed is multiplied by on walking off an edge.
const WALK_OFF_BOOST: i32 = 40;

impl Mover<'_> {
    /// Standing probes the way, but takes no step until the next frame.
    pub(super) fn stand(&mut self) {
        if self.has_lost_support() {
            return self.fall();
        }
        if self.body.intent.jumps {
            return self.jump(self.body.way);
        }
        if self.body.speed == 0 {
            let animator = &mut self.body.animator;
            let wanted = match self.body.intent.shuffle {
                Some(shuffle) => Some(shuffle).filter(|&it| it != animator.motion()),
                None => Some(Motion::STAND).filter(|_| !animator.motion().is_restful()),
            };
            if let Some(motion) = wanted {
                animator.play(motion, self.body.gait.animation_speed);
            }
            return;
        }
        let is_open = self.is_way_open();
        if is_open || (!self.collects() && self.slides()) {
            let (state, motion) = self.pace();
            self.body.enter(state, motion);
        } else {
            self.climbs();
        }
        if !is_open {
            (self.body.speed, self.body.was_held) = (0, true);
        }
    }

    fn has_lost_support(&self) -> bool {
        self.body.standing_on().is_some_and(|support| !self.scene[support].is_in_play())
    }

    pub(super) fn go(&mut self) {
        let (state, motion) = self.pace();
        if self.body.speed == 0 {
            return if self.body.intent.jumps {
                self.jump(self.body.way)
            } else {
                self.body.stand()
            };
        }
        if state != self.body.state {
            self.body.enter(state, motion);
        }
        if state == BodyState::Running && self.body.is_player && self.is_on_slippery_floor() {
            self.body.incidents.push(Incident::Slipped);
            return self.body.enter(BodyState::Slipping, Motion::SLIP);
        }
        // The frame of a jump's press still takes its step.
        let (way, speed) = (self.body.way, self.body.speed);
        self.advance();
        if self.body.intent.jumps && self.body.state != BodyState::Climbing {
            self.body.speed = speed;
            self.jump(way);
        }
    }

    fn advance(&mut self) {
        if self.is_way_open() {
            return self.step();
        }
        if self.collects() {
            return;
        }
        if let Some(part) = self.body.contact.part {
            self.body.incidents.push(Incident::Touched(part.object));
        }
        if self.slides() {
            return self.step();
        }
        self.body.was_held = true;
        if !self.climbs() {
            self.halt();
        }
    }

    fn collects(&mut self) -> bool {
        let met = self.body.contact.part.map(|part| part.object);
        let item = met.filter(|&id| self.scene[id].collectible().is_some());
        self.body.incidents.extend(item.map(Incident::Touched));
        item.is_some()
    }

    /// Turns the player's way along what holds him, and says whether he can go on that way.
    fn slides(&mut self) -> bool {
        let Contact { tangent, slant, .. } = self.body.contact;
        if !self.body.is_player || !(self.body.gait.head_on..QUARTER_TURN).contains(&slant) {
            return false;
        }
        self.body.way = tangent.with_length(self.body.way.flat().length()).normalized();
        self.is_way_open() || (EIGHTH_TURN..=QUARTER_TURN).contains(&self.body.contact.slant)
    }

    fn highest_climb(&self) -> i32 {
        match self.body.carried() {
            Some(thing) if self.scene[thing].role != Role::Tool => LADEN_CLIMB,
            _ => self.tuning.highest_climb,
        }
    }

    fn is_ledge_in_reach(&self) -> bool {
        let Contact { part, drop, .. } = self.body.contact;
        (1..=self.highest_climb()).contains(&-drop)
            && part.is_none_or(|part| self.scene[part.object].is_climbable())
    }

    fn climbs(&mut self) -> bool {
        let Contact { part, point, normal, drop, slant, .. } = self.body.contact;
        let (own, rise) = (&self.scene[self.body.object], -drop);
        let is_forbidden =
            self.body.manners.never_climbs || own.room == self.tuning.room_without_climbs;
        if is_forbidden || slant >= self.body.gait.head_on {
            return false;
        }
        if !self.is_ledge_in_reach() {
            let is_climbable = part.is_none_or(|part| self.scene[part.object].is_climbable());
            self.body.incidents.extend(match is_climbable {
                true => Some(Incident::FoundTooHigh(rise)),
                false => {
                    (1..=self.highest_climb()).contains(&rise).then_some(Incident::FoundUnclimbable)
                }
            });
            return false;
        }
        let foot = point + normal.normalized().times_floored(own.first_box().reach().z);
        self.position = foot.with_y(self.position.y);
        let body = &mut *self.body;
        body.enter(BodyState::Climbing, Motion::climb(rise));
        body.wanted_heading = self.scene.trig.bearing(-normal);
        (body.ledge, body.support) = (Some(body.floor + drop), part);
        body.incidents.push(Incident::Climbed);
        true
    }

    /// Stops at what can be neither passed nor climbed.
    fn halt(&mut self) {
        let met = self.body.contact.part.map(|part| part.object);
        let is_toy =
            met.is_some_and(|id| self.scene[id].can_be_carried) && !self.is_ledge_in_reach();
        let is_glancing = self.body.contact.slant >= self.body.gait.head_on;
        let is_spared = !self.tuning.bumps || is_toy || (is_glancing && !self.body.is_player);
        if self.body.state == BodyState::Running && !is_spared {
            self.body.incidents.extend(met.map(Incident::RanInto));
            self.body.enter(BodyState::Bumping, Motion::BUMP_RUNNING);
        } else {
            self.body.speed = 0;
            self.body.stand();
        }
    }

    /// Takes this frame's step, after one more probe at the place where it ends.
    fn step(&mut self) {
        let step = self.body.way.with_length(self.body.speed * DT).flat();
        match self.probe(step, self.position + step) {
            Ground::Passable => {
                let Contact { part, drop, .. } = self.body.contact;
                self.position.y += drop;
                self.body.floor += drop;
                self.body.support = part;
            }
            Ground::Drop => self.fall(),
            Ground::Blocked => {}
        }
        self.body.shift += step;
    }

    fn fall(&mut self) {
        self.body.air = Air::thrown(self.own_velocity(self.body.way, WALK_OFF_BOOST));
        self.body.enter(BodyState::Falling, Motion::FALL);
    }

    /// The ground speed along a way, times `boost`, on the body's own axes.
    fn own_velocity(&self, way: Vector, boost: i32) -> Vector {
        self.scene.trig.to_local(self.heading) * way.with_length(boost * self.body.speed)
    }

    fn jump(&mut self, way: Vector) {
        let leap = self.body.gait.leap_at(self.body.speed);
        let velocity = self.own_velocity(way, leap.boost) + Vector::down(leap.rise);
        let body = &mut *self.body;
        (body.air, body.wanted_heading) = (Air::jumping(self.position, velocity), self.heading);
        body.enter(BodyState::Jumping, if body.speed == 0 { Motion::CROUCH } else { Motion::LEAP });
    }
}

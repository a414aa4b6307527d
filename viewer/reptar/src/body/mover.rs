//! A body's update, in the game's order.

use cartwheel_reptar::animation::FrameEvents;

use super::{Body, BodyState, Incident};
use crate::animation::{Footing, Layer, Motion, root_scale};
use crate::clock::{DT, per_frame};
use crate::maths::{ONE, Vector, turn_towards, wrap};
use crate::scene::{ObjectId, Scene};
use crate::world::Tuning;

const FLOATING_RISE: i32 = per_frame(262);
const BOB_RATE: i32 = per_frame(218);
const BOB_HEIGHT: i32 = 256;

/// A segment that the player's body tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ProbeLine {
    /// Where it starts.
    pub from: Vector,
    /// Where it ends.
    pub to: Vector,
    /// Whether it met something that holds the body.
    pub is_blocked: bool,
}

/// A body in its scene. Its position and heading go back to its object afterwards.
pub(crate) struct Mover<'a> {
    pub body: &'a mut Body,
    pub scene: &'a Scene,
    pub tuning: &'a Tuning,
    /// The nearby objects that its probes see.
    pub solids: &'a [ObjectId],
    pub lines: &'a mut Vec<ProbeLine>,
    pub position: Vector,
    pub heading: i32,
}

impl Mover<'_> {
    pub(super) fn top(&self) -> i32 {
        self.position.y + self.body.bounds.min.y
    }

    pub(super) fn note_line(&mut self, from: Vector, to: Vector, is_blocked: bool) {
        if self.body.is_player {
            self.lines.push(ProbeLine { from, to, is_blocked });
        }
    }

    /// Steps the animation, whose root begins this frame's move.
    pub(crate) fn animate(&mut self) {
        let body = &mut *self.body;
        (body.origin, body.was_held) = (self.position, false);
        body.jump_lock = (body.jump_lock - DT).max(0);
        let root = body.animator.step(Footing {
            height: body.floor + body.feet - self.position.y,
            root_scale: if body.is_player { ONE } else { root_scale(body.feet) },
            to_world: self.scene.trig.to_world(self.heading),
        });
        let is_weightless = body.is_airborne() || body.state == BodyState::Floating;
        body.shift = if is_weightless { Vector::ZERO } else { root };
        if body.animator.raised(FrameEvents::FOOTSTEP) {
            body.incidents.push(Incident::Footstep);
        }
        if body.animator.completed(Layer::Base) {
            body.incidents.push(Incident::FinishedMotion);
        }
        if body.state != BodyState::Climbing && self.is_blocked(self.body.shift.flat()) {
            self.body.shift = Vector::down(self.body.shift.y);
        }
    }

    /// Whether something is in the way of a move that no probe has tried.
    fn is_blocked(&mut self, shift: Vector) -> bool {
        if shift == Vector::ZERO {
            return false;
        }
        let from = self.position;
        let to = from + shift + shift.with_length(self.body.depth());
        let mut meetings = self.solids.iter().filter_map(|&id| self.scene.meet(id, from, to));
        let met = meetings.find(|meeting| meeting.share > 0).map(|meeting| meeting.part);
        self.body.contact.part = met;
        self.body.was_held = met.is_some() || !self.scene.field.is_clear(from, to);
        self.body.was_held
    }

    /// Does what its state does.
    pub(crate) fn act(&mut self) {
        let body = &mut *self.body;
        let turns = matches!(body.state, BodyState::Climbing | BodyState::Floating);
        if body.is_player && !body.state.is_afoot() && !turns {
            body.wanted_heading = self.heading;
        }
        match body.state {
            BodyState::Standing => self.stand(),
            BodyState::Walking | BodyState::Running => self.go(),
            BodyState::Jumping | BodyState::Falling | BodyState::Launched => {
                if body.is_airborne() {
                    self.fly();
                }
            }
            BodyState::Floating => self.float(),
            BodyState::Posing => {}
            BodyState::Performing if !body.is_player => {}
            _ => self.play_out(),
        }
    }

    fn play_out(&mut self) {
        let body = &mut *self.body;
        // The climb's first frame has taken its gap from the old floor by now.
        body.floor = body.ledge.take().unwrap_or(body.floor);
        let reach = match body.state {
            BodyState::PickingUp | BodyState::PuttingDown => &[FrameEvents::GRAB][..],
            BodyState::Using => &[FrameEvents::GRAB, FrameEvents::RELEASE],
            _ => &[],
        };
        if reach.iter().any(|&event| body.animator.raised(event)) {
            body.incidents.push(Incident::Reached);
        }
        if body.has_played_out() {
            if body.state == BodyState::Slipping {
                body.incidents.push(Incident::GotUp);
            }
            body.stand();
        }
    }

    fn float(&mut self) {
        let body = &mut *self.body;
        let climb = FLOATING_RISE * (i32::from(body.intent.sinks) - i32::from(body.intent.rises));
        let lift = if climb == 0 {
            body.bob = wrap(body.bob + BOB_RATE);
            body.anchor + ((BOB_HEIGHT * self.scene.trig.sin(body.bob)) >> 12) - self.position.y
        } else {
            (body.anchor, body.bob) = (self.position.y, 0);
            climb
        };
        let step = body.way.with_length(body.speed * DT).flat();
        // Trying each axis by itself lets it slide along what it meets.
        for part in [Vector::new(step.x, 0, 0), Vector::down(lift), Vector::ahead(step.z)] {
            if !self.is_blocked(part) {
                self.body.shift += part;
            } else if let Some(part) = self.body.contact.part {
                self.body.incidents.push(Incident::Touched(part.object));
            }
        }
        if climb != 0 {
            self.body.anchor += self.body.shift.y;
        }
    }

    /// Moves, turns, and keeps the body inside the level. Returns its room.
    pub(crate) fn finish(&mut self, room: usize) -> usize {
        let (body, field) = (&mut *self.body, &self.scene.field);
        let shift = std::mem::take(&mut body.shift);
        if !body.is_frozen {
            self.position += shift;
        }
        let gait = &body.gait;
        let rate = if body.speed == 0 { gait.turn_rate_on_the_spot } else { gait.turn_rate };
        self.heading = turn_towards(self.heading, body.wanted_heading, per_frame(rate));
        if !field.admits(self.position) {
            self.position = body.origin;
        }

        let (confined, room) = self.scene.confine(self.position, room);
        if field.admits(confined) {
            self.position = confined;
        }
        // Whoever has got past a rise stands on the floor that is there, however high.
        if let Some(span) = field.span(self.position).filter(|span| span.floor < body.floor) {
            if body.manners.passes && !body.state.is_aloft() {
                self.position.y = (self.position.y + span.floor - body.floor).max(span.ceiling);
            }
            (body.floor, body.support) = (span.floor, None);
        }
        self.find_focus();
        room
    }

    fn find_focus(&mut self) {
        let ends = [self.top(), self.position.y + self.body.bounds.max.y.max(-self.body.feet)];
        let [top, bottom] = ends.map(|y| self.position.with_y(y));
        let is_entered = |&id: &ObjectId| {
            !self.scene[id].is_solid() && self.scene.meet(id, top, bottom).is_some()
        };
        self.body.focus = self.body.nearby.iter().copied().find(is_entered);
    }

    /// The motion that goes with moving as the stick asks.
    pub(super) fn pace(&self) -> (BodyState, Motion) {
        match self.body.intent.runs {
            true => (BodyState::Running, Motion::RUN),
            false => (BodyState::Walking, Motion::WALK),
        }
    }
}

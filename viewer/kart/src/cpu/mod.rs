//! CPU drivers. One drives an ordinary kart, but writes its yaw and its speed goal directly.

mod drift;
mod line;
mod pacing;
mod skill;
mod stall;

use cartwheel_mkds::kcl::Surface;
pub(crate) use line::Line;
pub(crate) use pacing::{Pacing, Standing, Standings};
pub use skill::Level;
pub(crate) use skill::{Seat, Skill};
pub(crate) use stall::{Stage, Stall};

pub(crate) use self::drift::Drifting;
use crate::course::{Course, Route};
use crate::kart::{Buttons, Kart, Launch, Side};
use crate::math::{Angle, Fx, Radians, Vector};
use crate::random::Random;

/// A smaller error, in degrees, is left alone.
const DEAD_ZONE: Fx = Fx::whole(2);
/// The share of the error that one tick takes off, at speed.
const STEERING_GAIN: Fx = Fx(164);

/// What a driver knows of the race in one tick.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) course: &'a Course,
    pub(crate) route: &'a Route,
    pub(crate) standings: &'a Standings,
    /// Ticks since the start.
    pub(crate) clock: u32,
    /// Whether this is the one tick in eight on which the driver thinks.
    pub(crate) is_slot_tick: bool,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Driver {
    pub(crate) skill: Skill,
    pub(crate) line: Line,
    /// In degrees, from the way the kart goes to the target. It is up to seven ticks old.
    pub(crate) error: Fx,
    pub(crate) drifting: Drifting,
    pub(crate) pacing: Pacing,
    pub(crate) stall: Stall,
    /// What it presses in the next tick.
    pub(crate) buttons: Buttons,
}

impl Driver {
    /// Takes the wheel at the route's first point, and decides how to leave the grid.
    pub(crate) fn set_up(
        skill: Skill,
        kart: &Kart,
        route: &Route,
        random: &mut Random,
    ) -> (Self, Launch) {
        // The game draws the side to swerve to when inked.
        random.step();
        (Self::at(route.first, skill, kart, route), skill.draw_launch(random))
    }

    fn at(node: usize, skill: Skill, kart: &Kart, route: &Route) -> Self {
        Self {
            skill,
            line: Line::new(route, node, kart.position),
            error: Fx::ZERO,
            drifting: Drifting::No,
            pacing: Pacing::new(kart.tuning.top),
            stall: Stall::default(),
            buttons: Buttons::empty(),
        }
    }

    /// Starts afresh towards the very `node` that a respawn point names, and not the nearest.
    pub(crate) fn rejoin(
        &mut self,
        node: Option<usize>,
        kart: &Kart,
        route: &Route,
        random: &mut Random,
    ) {
        *self = match node.filter(|&node| node < route.nodes.len()) {
            Some(node) => Self::at(node, self.skill, kart, route),
            None => Self::set_up(self.skill, kart, route, random).0,
        };
    }

    /// One tick. At [`Stage::GiveUp`] it does nothing more, and the kart must be put back.
    pub(crate) fn drive(&mut self, kart: &mut Kart, view: View, random: &mut Random) {
        self.buttons = Buttons::empty();
        self.stall.update(kart.touching.is_blocked(), kart.pace);
        match self.stall.stage {
            Stage::GiveUp => return,
            Stage::BackUp => self.line.back_up(),
            _ => {}
        }
        if self.stall.stage == Stage::AskArea || kart.touching.kinds.has(Surface::RouteTrigger) {
            self.line.ask(|| view.course.recovery_point(kart.position));
        }
        let reference = if self.drifting.is_holding() { kart.facing } else { kart.body.forward };
        // The route comes first: steering at the target from before it gets the side wrong.
        self.follow_route(kart, reference, view, random);
        if !kart.is_damaged() {
            self.buttons |= Buttons::ACCELERATE;
            if !(self.stall.stage == Stage::Turn && self.line.turn_towards(kart)) {
                self.steer(kart, reference);
            }
        }
        self.drift(kart, random);
        self.keep_pace(kart, view);
    }

    fn follow_route(&mut self, kart: &Kart, reference: Vector, view: View, random: &mut Random) {
        let route = view.route;
        if let Some(detour) = self.line.new_detour() {
            self.take_hint(kart, route, random);
            return self.move_on(detour, kart, view, random);
        }
        if view.is_slot_tick {
            if kart.impulses.is_bouncing() {
                self.line.recentre(kart.position);
            }
            self.error = self.error_from(kart, reference);
        }
        if self.line.has_arrived(kart.position, kart.is_on_loop()) {
            self.take_hint(kart, route, random);
            match route.nodes[self.line.node].successors[..] {
                [] => {}
                [only] => self.move_on(only, kart, view, random),
                ref fork => self.move_on(fork[random.below(fork.len())], kart, view, random),
            }
            self.line.end_detour();
        }
    }

    fn move_on(&mut self, node: usize, kart: &Kart, view: View, random: &mut Random) {
        self.line.head_for(view.route, node);
        if kart.is_on_loop() {
            return;
        }
        if view.clock <= line::GRID_LANE_TICKS {
            self.line.keep_offset();
        } else if self.drifting.is_holding() {
            self.line.leave_lane();
        } else {
            self.line.wander(random);
        }
    }

    /// Measured in the kart's own plane, which is why it works upside down.
    fn to_target(&self, kart: &Kart) -> Vector {
        (self.line.target - kart.position).flattened(kart.body.up)
    }

    pub(crate) fn error_from(&self, kart: &Kart, reference: Vector) -> Fx {
        Radians::between(reference, self.to_target(kart)).degrees().abs()
    }

    fn side_of_target(&self, kart: &Kart, reference: Vector) -> Side {
        Side::left_if(kart.body.up.dot(reference.cross(self.to_target(kart))).is_positive())
    }

    pub(crate) fn steer(&self, kart: &mut Kart, reference: Vector) {
        if self.error <= DEAD_ZONE || kart.drift.hop.is_some() {
            return;
        }
        let gain = (kart.pace * Fx(819)).min(Fx::ONE) * STEERING_GAIN;
        let side = self.side_of_target(kart, reference);
        kart.yaw.turn(((Angle::fine_units(self.error) * gain).0 >> 12) * side.sign());
        kart.steering.side = Some(side);
    }
}

//! The one body that the player and every character move through. Only their sticks differ.

mod air;
mod air_probes;
mod gait;
mod ground;
mod mover;
mod probes;
mod stick;
#[cfg(test)]
mod tests;

pub(crate) use air::Air;
pub(crate) use gait::{Gait, Leap};
pub(crate) use mover::Mover;
pub use mover::ProbeLine;

use crate::animation::{Animator, Layer, Motion};
use crate::maths::{ONE, Vector};
use crate::scene::{BoxId, Cuboid, ObjectId};

/// What a body is doing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyState {
    /// Standing, or turning on the spot.
    #[default]
    Standing,
    /// Walking.
    Walking,
    /// Running.
    Running,
    /// Falling over on a slippery floor.
    Slipping,
    /// Jumping, or crouching for a jump.
    Jumping,
    /// In the air after walking off an edge.
    Falling,
    /// Thrown into the air by the level.
    Launched,
    /// Recovering from the air.
    Landing,
    /// Climbing onto a ledge.
    Climbing,
    /// Reeling from a wall.
    Bumping,
    /// Picking a thing up.
    PickingUp,
    /// Putting a thing down.
    PuttingDown,
    /// Using an object.
    Using,
    /// Playing out an animation, after which the player stands.
    Performing,
    /// Playing an animation until the level's rules say otherwise.
    Posing,
    /// Weightless.
    Floating,
}

impl BodyState {
    /// Whether the stick and the buttons have their usual effect.
    pub(crate) fn is_afoot(self) -> bool {
        matches!(self, Self::Standing | Self::Walking | Self::Running)
    }

    pub(crate) fn is_aloft(self) -> bool {
        matches!(self, Self::Jumping | Self::Falling | Self::Launched)
    }
}

/// What a body's update has to tell the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Incident {
    /// An object held it up, or it flew through a collectible.
    Touched(ObjectId),
    RanInto(ObjectId),
    Climbed,
    /// A ledge that it could have climbed is this high.
    FoundTooHigh(i32),
    /// An object that is low enough is not for climbing.
    FoundUnclimbable,
    Landed {
        is_hard: bool,
    },
    Slipped,
    GotUp,
    Footstep,
    /// Its hand reached what it is picking up, putting down or using.
    Reached,
    FinishedMotion,
}

/// What the last probe met.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Contact {
    pub part: Option<BoxId>,
    pub point: Vector,
    pub normal: Vector,
    /// How far the floor there is below the body's own.
    pub drop: i32,
    pub tangent: Vector,
    /// 0 is head-on.
    pub slant: i32,
}

/// What a stick asks for in this frame, besides a heading and a speed.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct Intent {
    pub runs: bool,
    /// The motion for turning on the spot.
    pub shuffle: Option<Motion>,
    pub jumps: bool,
    /// Whether jump is held, which lifts a jump and raises a floating body.
    pub rises: bool,
    pub sinks: bool,
    /// The push that it gives in the air, on the body's own axes.
    pub push: Vector,
}

/// How a character's body differs from the usual.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct Manners {
    pub never_climbs: bool,
    pub ignores_objects: bool,
    /// A blocked probe lets it by.
    pub passes: bool,
}

impl Manners {
    /// Those of someone who must never be held up on a route.
    pub(crate) const RUNNER: Self =
        Self { never_climbs: false, ignores_objects: true, passes: true };
}

/// A thing in the hands.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Load {
    pub thing: ObjectId,
    /// Its place from the hand, on the body's axes.
    pub grip: Vector,
}

/// Its position and heading are those of its object.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Body {
    pub object: ObjectId,
    pub is_player: bool,
    pub gait: Gait,
    pub manners: Manners,
    pub animator: Animator,
    pub state: BodyState,
    /// The layer whose end a performance waits for.
    awaited: Layer,
    /// What to add to a floor's y to stand on it.
    pub feet: i32,
    /// Its box, with whatever it carries.
    pub bounds: Cuboid,
    pub load: Option<Load>,
    /// The y of what it stands on: the field's floor or an object's top.
    pub floor: i32,
    pub support: Option<BoxId>,
    /// The floor that it will have at the end of a climb.
    ledge: Option<i32>,
    /// The zone that it is in: an object that is not solid.
    pub focus: Option<ObjectId>,
    pub nearby: Vec<ObjectId>,
    pub intent: Intent,
    pub wanted_heading: i32,
    pub way: Vector,
    /// Units in a 300th of a second.
    pub speed: i32,
    pub air: Air,
    pub contact: Contact,
    /// The y about which it bobs while floating, and how far through the bob it is.
    pub anchor: i32,
    bob: i32,
    pub is_frozen: bool,
    /// How long it is until it may jump.
    pub jump_lock: i32,
    /// Whether something held its step in this update.
    pub was_held: bool,
    /// Whether its support has moved it since the camera last looked.
    pub was_carried: bool,
    /// Where this update began, and how far it is to move.
    pub origin: Vector,
    shift: Vector,
    pub incidents: Vec<Incident>,
}

impl Body {
    pub(crate) fn new(object: ObjectId, gait: Gait, animator: Animator, feet: i32) -> Self {
        Self {
            object,
            is_player: false,
            gait,
            manners: Manners::default(),
            animator,
            state: BodyState::Standing,
            awaited: Layer::Base,
            feet,
            bounds: Cuboid::default(),
            load: None,
            floor: 0,
            support: None,
            ledge: None,
            focus: None,
            nearby: Vec::new(),
            intent: Intent::default(),
            wanted_heading: 0,
            way: Vector::ZERO,
            speed: 0,
            air: Air::default(),
            contact: Contact::default(),
            anchor: 0,
            bob: 0,
            is_frozen: false,
            jump_lock: 0,
            was_held: false,
            was_carried: false,
            origin: Vector::ZERO,
            shift: Vector::ZERO,
            incidents: Vec::new(),
        }
    }

    /// How far its box reaches ahead or behind.
    pub(crate) fn depth(&self) -> i32 {
        self.bounds.reach().z
    }

    pub(crate) fn side(&self) -> i32 {
        self.bounds.reach().x
    }

    pub(crate) fn carried(&self) -> Option<ObjectId> {
        self.load.map(|load| load.thing)
    }

    pub(crate) fn standing_on(&self) -> Option<ObjectId> {
        self.support.map(|part| part.object)
    }

    /// Takes a state, whose motion begins at the next update.
    pub(crate) fn enter(&mut self, state: BodyState, motion: Motion) {
        self.enter_at(state, motion, self.gait.animation_speed);
    }

    fn enter_at(&mut self, state: BodyState, motion: Motion, speed: i32) {
        (self.state, self.ledge) = (state, None);
        self.awaited = self.animator.play(motion, speed);
    }

    pub(crate) fn stand(&mut self) {
        self.enter(BodyState::Standing, Motion::STAND);
    }

    /// Plays out a motion, moving only by its root.
    pub(crate) fn perform(&mut self, motion: Motion, speed: i32) {
        self.enter_at(BodyState::Performing, motion, speed);
    }

    /// Plays a motion until told otherwise.
    pub(crate) fn pose(&mut self, motion: Motion) {
        self.enter_at(BodyState::Posing, motion, ONE);
    }

    /// Plays a motion with the arms if it has none for the legs, and otherwise performs it.
    pub(crate) fn gesture(&mut self, motion: Motion, speed: i32) -> Layer {
        let layer = self.animator.play(motion, speed);
        if layer == Layer::Base && self.state.is_afoot() {
            self.perform(motion, speed);
        }
        layer
    }

    /// Whether the motion of its state has ended.
    pub(crate) fn has_played_out(&self) -> bool {
        self.animator.has_played_out(self.awaited)
    }

    /// Throws it into the air with a velocity on its own axes.
    pub(crate) fn launch(&mut self, velocity: Vector) {
        (self.air, self.support) = (Air::thrown(velocity), None);
        self.enter(BodyState::Launched, Motion::LEAP);
    }

    /// Puts it at rest on a floor, whatever it was doing in the air.
    pub(crate) fn set_floor(&mut self, floor: i32, support: Option<BoxId>) {
        (self.floor, self.support, self.focus) = (floor, support, None);
        (self.air, self.shift) = (Air::default(), Vector::ZERO);
        if self.state.is_aloft() || self.state == BodyState::Climbing {
            self.stand();
        }
    }

    /// Goes down with its support.
    pub(crate) fn ride(&mut self, drop: i32) {
        (self.floor, self.ledge) = (self.floor + drop, self.ledge.map(|ledge| ledge + drop));
        self.was_carried = true;
    }

    fn is_airborne(&self) -> bool {
        self.state.is_aloft() && self.animator.motion() != Motion::CROUCH
    }
}

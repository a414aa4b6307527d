//! One kart: its state, and the order in which its rules run.

mod attitude;
mod bump;
mod cannon;
mod contact;
mod drift;
mod movement;
mod pad;
mod rescue;
mod speed;
mod steering;
mod tuning;

use bitflags::bitflags;
pub(crate) use bump::{bump, follow_slipstream};
use cartwheel_mkds::kcl::Surface;
pub use drift::Charge;
pub(crate) use pad::Pad;
pub use pad::{Buttons, Side};
pub use rescue::FallCause;
pub(crate) use speed::{Boost, Launch};
pub use tuning::Class;
pub(crate) use tuning::Tuning;

use self::attitude::Attitude;
use self::bump::Slipstream;
use self::cannon::Flight;
use self::contact::Touching;
use self::drift::Drift;
use self::movement::{Impulses, Spring};
use self::rescue::{Fall, Return};
use self::speed::Engine;
use self::steering::Steering;
use crate::collision::{Solid, Touched};
use crate::course::{Course, Fixtures};
use crate::math::{Angle, Axes, Fx, Vector};

/// The sphere sits this much higher than its radius, so a kart rests a little in the road.
const SPHERE_LIFT: Fx = Fx(1024);

bitflags! {
    /// What happened to a racer in the last tick.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Cues: u32 {
        /// It hopped.
        const HOP = 1 << 0;
        /// A drift began.
        const DRIFT = 1 << 1;
        /// The drift's charge turned blue.
        const BLUE = 1 << 2;
        /// It turned red, so a mini-turbo is ready.
        const RED = 1 << 3;
        /// The drift ended, or the kart was hit.
        const DRIFT_END = 1 << 4;
        /// A mini-turbo fired.
        const MINI_TURBO = 1 << 5;
        /// A boost of any kind began.
        const BOOST = 1 << 6;
        /// It left a jump pad.
        const JUMP = 1 << 7;
        /// It came down after more than a hop.
        const LANDING = 1 << 8;
        /// It met a wall or a solid object.
        const WALL = 1 << 9;
        /// It met another kart.
        const BUMP = 1 << 10;
        /// A cannon fired it.
        const CANNON = 1 << 11;
        /// It began to fall.
        const FALL = 1 << 12;
        /// It was put back on the course.
        const PLACED = 1 << 13;
        /// It completed a lap.
        const LAP = 1 << 14;
        /// It completed its last lap.
        const FINISH = 1 << 15;
    }
}

/// What has control of a kart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Condition {
    Driving,
    /// Its wheels spin after too eager a start.
    BurningOut {
        ticks_left: u16,
    },
    /// It was hit. When `turn_left` runs out, the controls stay locked for `locked` ticks.
    Spinning {
        turn_left: i32,
        locked: u8,
    },
    Falling(Fall),
    Lowered {
        ticks: u16,
    },
    Flying(Flight),
}

/// What a kart drives among.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) course: &'a Course,
    pub(crate) fixtures: &'a Fixtures,
    pub(crate) solids: &'a [Solid],
}

/// A kart in a race.
#[derive(Debug, Clone, Hash)]
pub struct Kart {
    pub(crate) tuning: Tuning,
    pub(crate) is_cpu: bool,
    pub(crate) pad: Pad,
    pub(crate) cues: Cues,
    condition: Condition,
    /// Since it was last placed.
    age: u32,

    pub(crate) position: Vector,
    pub(crate) yaw: Angle,
    pub(crate) body: Axes,
    /// Its position and its sphere's centre as the tick began.
    saved: (Vector, Vector),
    /// Its last displacement.
    pub(crate) velocity: Vector,
    /// The length of that, the pull of gravity included.
    pub(crate) pace: Fx,
    /// The engine's, which is negative in reverse.
    pub(crate) speed: Fx,
    pub(crate) vertical_speed: Fx,
    /// Where it is driven.
    pub(crate) facing: Vector,
    /// Where it really goes.
    pub(crate) travel: Vector,
    pub(crate) floor_normal: Vector,
    /// The last floor that it touched.
    pub(crate) floor: Surface,
    light: u16,
    pub(crate) touching: Touching,

    pub(crate) engine: Engine,
    pub(crate) steering: Steering,
    pub(crate) drift: Drift,
    pub(crate) impulses: Impulses,
    pub(crate) spring: Spring,
    pub(crate) attitude: Attitude,
    pub(crate) slipstream: Slipstream,
    coming_back: Option<Return>,
}

impl Kart {
    /// A kart at rest. This is also all that a reset leaves of one.
    pub(crate) fn new(tuning: Tuning, position: Vector, yaw: Angle) -> Self {
        let attitude = Attitude::default();
        let body = attitude.axes(yaw, None);
        Self {
            tuning,
            is_cpu: false,
            pad: Pad::default(),
            cues: Cues::empty(),
            condition: Condition::Driving,
            age: 0,
            position,
            yaw,
            body,
            saved: (position, position.raised(tuning.radius + SPHERE_LIFT)),
            velocity: Vector::ZERO,
            pace: Fx::ZERO,
            speed: Fx::ZERO,
            vertical_speed: Fx::ZERO,
            facing: body.forward,
            travel: body.forward,
            floor_normal: Vector::Y,
            floor: Surface::Road,
            light: 0,
            touching: Touching::default(),
            engine: Engine::default(),
            steering: Steering::default(),
            drift: Drift::default(),
            impulses: Impulses::default(),
            spring: Spring::default(),
            attitude,
            slipstream: Slipstream::default(),
            coming_back: None,
        }
    }

    /// The first pass: reads the pad, and remembers where the tick began.
    pub(crate) fn begin_tick(&mut self, buttons: Buttons) {
        self.cues = Cues::empty();
        self.age = self.age.saturating_add(1);
        let is_locked = !matches!(self.condition, Condition::Driving);
        self.pad.read(buttons, is_locked);
        self.saved = (self.position, self.sphere_center());
        self.impulses.delay_bounce();
    }

    /// The second pass, up to where a CPU takes the wheel.
    pub(crate) fn prepare(&mut self) {
        (self.steering.side, self.steering.goal) = (None, 0);
        self.set_speed_goal();
    }

    /// The rest of the second pass, but for other karts.
    pub(crate) fn drive(&mut self, around: Surroundings, has_started: bool) {
        self.touching.floor |= !has_started;
        self.ease_limit();
        self.read_pedals();
        if has_started && !self.is_damaged() {
            self.pivot();
            self.steer();
            self.hop_and_drift();
            self.accelerate();
        }
        self.apply_yaw();
        self.run_timers();
        self.advance();
        self.meet_posts(&around.fixtures.posts);
    }

    /// The third pass.
    pub(crate) fn settle(&mut self, around: Surroundings) {
        self.touch_course(around);
        self.lean_with_the_ground();
    }

    fn sphere_center(&self) -> Vector {
        self.position + self.body.up * (self.tuning.radius + SPHERE_LIFT)
    }

    pub(crate) fn is_damaged(&self) -> bool {
        matches!(self.condition, Condition::Spinning { .. })
    }

    pub(crate) fn is_on_loop(&self) -> bool {
        self.floor == Surface::Loop
    }

    /// Where it is: the point between its wheels.
    pub fn position(&self) -> Vector {
        self.position
    }

    /// How its body is turned.
    pub fn axes(&self) -> Axes {
        self.body
    }

    /// Its engine's speed in units a tick, which is negative in reverse.
    pub fn speed(&self) -> Fx {
        self.speed
    }

    /// Its top speed in this class, with no boost.
    pub fn top_speed(&self) -> Fx {
        self.tuning.top
    }

    /// The buttons that it answered in the last tick.
    pub fn buttons(&self) -> Buttons {
        self.pad.held
    }

    /// The last floor that it touched.
    pub fn floor(&self) -> Surface {
        self.floor
    }

    /// Which of the stage's four tints that floor gives it.
    pub fn light(&self) -> usize {
        self.light.into()
    }

    /// Whether it is on a floor.
    pub fn is_grounded(&self) -> bool {
        self.touching.floor
    }

    /// Whether that floor is a moving solid.
    pub fn is_riding(&self) -> bool {
        self.touching.floor && self.touching.kinds.contains(Touched::SOLID)
    }

    /// What happened to it in the last tick.
    pub fn cues(&self) -> Cues {
        self.cues
    }
}

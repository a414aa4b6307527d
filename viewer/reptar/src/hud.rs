//! What the HUD has to show. How it looks is the caller's choice.

use crate::maths::Vector;

/// One thing on the HUD, or one marker in the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readout {
    /// The player's health, which shows for a while after it changes.
    Health {
        /// From 0 to 255.
        value: i32,
        /// How much longer it shows, from 1500 300ths of a second down.
        shown_for: i32,
        /// Whether it has Spike's picture.
        is_spike: bool,
    },
    /// The bars in hand, after one is taken.
    Bars(u32),
    /// The level's timer.
    Timer {
        /// The whole seconds left.
        seconds: i32,
    },
    /// The sign of a nearby door of the hub.
    DoorSign {
        /// Where it leads.
        level: u8,
        /// Whether that level has been won.
        is_completed: bool,
    },
    /// A picture that empties.
    Gauge {
        /// What it measures.
        of: Gauge,
        /// How full it is. A charge can be above its `max`.
        value: i32,
        /// Its value when full.
        max: i32,
    },
    /// A picture with a number.
    Counter {
        /// What it counts.
        of: Counter,
        /// How many are left.
        value: i32,
    },
    /// A picture alone.
    Icon(Icon),
    /// Which of Mirrorland's sets of balloons have been earned.
    BalloonSets([bool; 6]),
    /// The circus seesaw's meter, from 0 to 220.
    SeesawMeter(i32),
    /// The state of a hole of golf.
    Golf {
        /// The most strokes allowed.
        par: i32,
        /// The strokes so far, counting the one that is being prepared.
        strokes: i32,
        /// The meter while aiming, from 1 to 220.
        power: Option<i32>,
    },
    /// Whose turn it is, in golf as an activity.
    Turn {
        /// The player, from 0.
        player: usize,
        /// The hole, from 0.
        hole: usize,
    },
    /// A place on the line of a putt.
    AimMarker(Vector),
    /// What a pie is aimed at.
    Target(Vector),
    /// An arrow that points down at whoever will catch a throw.
    Arrow(Vector),
    /// A beam of the remote control.
    Beam {
        /// Its tail.
        from: Vector,
        /// Its head.
        to: Vector,
    },
    /// The flashlight's ray.
    Light {
        /// The flashlight.
        from: Vector,
        /// What it falls on.
        to: Vector,
    },
    /// A puff of Reptar's fire.
    Flame {
        /// Where it is.
        place: Vector,
        /// The ticks since it left his mouth.
        age: u32,
    },
}

/// What a gauge measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gauge {
    /// The goose's health.
    Goose,
    /// Chuckie's health.
    Chuckie,
    /// The health that the two brothers share.
    Brothers,
    /// A tool's charge.
    Charge,
    /// What is left in the bottle.
    Milk,
    /// The tricycle's speed.
    Speed,
}

/// What a counter counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counter {
    /// The balloons of a set, from 0 to 5.
    Balloons(u8),
    /// Coins.
    Coins,
    /// Eggs.
    Eggs,
    /// Cookies.
    Cookies,
    /// Bones.
    Bones,
}

/// A picture that stands for something sought or found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Icon {
    /// The lost doll.
    Doll,
    /// The gold coin.
    GoldCoin,
    /// The gold egg.
    GoldEgg,
}

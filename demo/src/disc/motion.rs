//! The characters' animations, and the states that play them.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use cartwheel_reptar::animation::{Animations, Frame, FrameEvents, RootKey, RotationKey};
use cartwheel_reptar::space::UNITS_PER_METRE;
use cartwheel_reptar::states::StateTables;
use glam::Quat;

use super::cast::{ARMS, CHEST, Character, HEAD, HIP_HEIGHT, HIPS, LEG_BONE, LEGS};
use super::places::house::HOUSE;

/// A body at one moment. Angles are in radians, forwards, and pairs are left and right.
#[derive(Debug, Clone, Copy)]
pub(super) struct Posture {
    /// Sixtieths of a second since the one before.
    duration: u16,
    events: FrameEvents,
    thighs: [f32; 2],
    knees: [f32; 2],
    arms: [f32; 2],
    /// How far the arms are raised to the sides.
    spread: f32,
    elbows: f32,
    lean: f32,
    twist: f32,
    nod: f32,
    glance: f32,
    /// How far it has risen and gone forward, in the game's units.
    rise: i16,
    travel: i16,
}

pub(super) const STAND: Posture = Posture {
    duration: 8,
    events: FrameEvents::empty(),
    thighs: [0.0; 2],
    knees: [0.0; 2],
    arms: [0.0; 2],
    spread: 0.3,
    elbows: 0.25,
    lean: 0.0,
    twist: 0.0,
    nod: 0.0,
    glance: 0.0,
    rise: 0,
    travel: 0,
};
pub(super) const CROUCH: Posture =
    Posture { thighs: [0.9; 2], knees: [1.7; 2], arms: [-0.5; 2], lean: 0.4, ..STAND };
const HIDE: Posture = Posture { arms: [1.0; 2], elbows: 1.4, spread: 0.0, ..CROUCH };
const REACH: Posture = Posture { arms: [1.3; 2], spread: 0.0, lean: 0.7, ..CROUCH };
const HOLD: Posture = Posture { arms: [1.2; 2], spread: 0.0, ..STAND };
pub(super) const LEAP: Posture =
    Posture { thighs: [0.7, -0.3], knees: [1.0, 0.5], spread: 2.2, nod: -0.2, ..STAND };
const REEL: Posture =
    Posture { thighs: [0.5, 0.0], arms: [0.9; 2], spread: 0.9, lean: -0.4, nod: -0.2, ..STAND };
const SIT: Posture = Posture { thighs: [1.5; 2], arms: [0.4; 2], duration: 14, ..STAND };
const DOZE: Posture = Posture { lean: 0.3, nod: 0.5, duration: 50, ..SIT };
pub(super) const COUNT: Posture =
    Posture { arms: [1.7; 2], elbows: 1.3, spread: 0.0, nod: 0.3, ..STAND };
pub(super) const WAVE: Posture = Posture { arms: [0.0, 2.7], spread: 0.5, nod: -0.1, ..STAND };

/// A moment of a gait, whose cycle takes a `phase` of 2π. `vigour` is 1 for a walk.
pub(super) fn stride(phase: f32, vigour: f32) -> Posture {
    let (swing, passing) = phase.sin_cos();
    Posture {
        duration: (4.0 / vigour).ceil() as u16,
        thighs: [swing, -swing].map(|it| vigour * (0.55 * it + 0.1)),
        knees: [passing, -passing].map(|it| vigour * (0.2 + 0.7 * it.max(0.0))),
        arms: [-swing, swing].map(|it| vigour * 0.65 * it),
        elbows: 0.5 * vigour * vigour,
        lean: 0.08 * vigour * vigour,
        twist: 0.15 * swing,
        glance: -0.15 * swing,
        nod: -0.06 * vigour * vigour,
        ..STAND
    }
}

impl Posture {
    /// The rotations of the hips and legs, and those of the rest, by channel.
    pub(super) fn rotations(&self) -> [BTreeMap<u8, Quat>; 2] {
        let (pitch, yaw) = (Quat::from_rotation_x, Quat::from_rotation_y);
        let mut lower = BTreeMap::from([(HIPS, Quat::IDENTITY)]);
        let mut upper = BTreeMap::from([
            (CHEST, yaw(self.twist) * pitch(-self.lean)),
            (HEAD, yaw(self.glance) * pitch(-self.nod)),
        ]);
        for (side, outward) in [1.0, -1.0].into_iter().enumerate() {
            let (thigh, knee) = (self.thighs[side], self.knees[side]);
            let ankle = (knee - thigh).clamp(-0.3, 0.8);
            lower.extend((LEGS[side]..).zip([thigh, -knee, ankle].map(pitch)));
            let shoulder = pitch(self.arms[side]) * Quat::from_rotation_z(outward * self.spread);
            upper.extend((ARMS[side]..).zip([shoulder, pitch(self.elbows), Quat::IDENTITY]));
        }
        [lower, upper]
    }

    /// How far the hips are below standing height, with the lower foot on the ground.
    pub(super) fn drop(&self) -> i16 {
        let reach =
            |side: usize| self.thighs[side].cos() + (self.thighs[side] - self.knees[side]).cos();
        let bone = f32::from(LEG_BONE) / 100.0 * UNITS_PER_METRE;
        ((2.0 - reach(0).max(reach(1))) * bone) as i16 - self.rise
    }

    /// The posture a part of the way to another.
    pub(super) fn towards(self, other: Self, part: f32) -> Self {
        let mix = |a: f32, b: f32| a + (b - a) * part;
        let pair = |a: [f32; 2], b: [f32; 2]| [mix(a[0], b[0]), mix(a[1], b[1])];
        Self {
            thighs: pair(self.thighs, other.thighs),
            knees: pair(self.knees, other.knees),
            arms: pair(self.arms, other.arms),
            spread: mix(self.spread, other.spread),
            elbows: mix(self.elbows, other.elbows),
            lean: mix(self.lean, other.lean),
            twist: mix(self.twist, other.twist),
            nod: mix(self.nod, other.nod),
            glance: mix(self.glance, other.glance),
            ..self
        }
    }

    /// The same for a dog, whose front legs do as the opposite hind ones.
    fn on_all_fours(self) -> Self {
        let ([left, right], elbows) = (self.thighs, -(self.knees[0] + self.knees[1]) / 2.0);
        Self { arms: [right, left], elbows, spread: 0.0, lean: 0.0, twist: 0.0, ..self }
    }

    fn lasting(self, duration: u16) -> Self {
        Self { duration, ..self }
    }

    fn raising(self, events: FrameEvents) -> Self {
        Self { events, ..self }
    }

    fn moved(self, rise: i16, travel: i16) -> Self {
        Self { rise, travel, ..self }
    }
}

/// The states that move only the arms, over another state: carrying and throwing.
const OVERLAYS: [u8; 2] = [19, 26];

/// The postures of each state.
#[rustfmt::skip]
fn states() -> BTreeMap<u8, Vec<Posture>> {
    let half_cycle = |half: u8, vigour| {
        let step = |step: u8| {
            let events = if step == 2 { FrameEvents::FOOTSTEP } else { FrameEvents::empty() };
            stride(f32::from(4 * half + step) * PI / 4.0, vigour).raising(events)
        };
        (1..=4).map(step).collect()
    };
    let look = |glance| Posture { glance, twist: glance / 3.0, duration: 24, ..STAND };
    let shuffle = |glance: f32| vec![Posture { glance, ..stride(0.0, 0.8) }, Posture { glance, ..stride(PI, 0.8) }];
    let sob = |nod| Posture { arms: [1.6; 2], elbows: 1.6, spread: 0.0, nod, ..SIT };
    let arm = |swing, twist| Posture { arms: [0.4, swing], twist, ..STAND };
    let (grab, footstep) = (FrameEvents::GRAB, FrameEvents::FOOTSTEP);
    let mut states = BTreeMap::from([
        (0, vec![STAND, Posture { spread: 0.38, nod: -0.05, lean: -0.03, duration: 45, ..STAND }, STAND.lasting(45)]),
        (1, half_cycle(0, 1.0)),
        (2, half_cycle(1, 1.0)),
        (3, half_cycle(0, 1.5)),
        (4, half_cycle(1, 1.5)),
        (5, vec![CROUCH.lasting(4), LEAP.lasting(6)]),
        (6, vec![LEAP, Posture { spread: 1.4, ..STAND }]),
        (7, vec![REEL, Posture { spread: 2.5, ..REEL }]),
        (8, vec![CROUCH.lasting(4).raising(footstep), STAND]),
        (15, vec![REACH, REACH.lasting(4).raising(grab), HOLD]),
        (16, vec![HOLD.lasting(2), REACH.raising(grab), STAND]),
        (19, vec![HOLD, Posture { elbows: 0.35, duration: 20, ..HOLD }]),
        (23, vec![STAND, look(0.8), look(-0.8).lasting(40), STAND.lasting(24)]),
        (24, vec![STAND, Posture { spread: 2.6, lean: -0.2, nod: -0.3, duration: 30, ..STAND }, STAND.lasting(30)]),
        (25, vec![STAND.lasting(2), arm(1.5, -0.3).raising(grab), STAND]),
        (26, vec![arm(2.9, 0.4).lasting(12), arm(1.3, -0.4).raising(FrameEvents::RELEASE), STAND.lasting(12)]),
        (28, vec![REEL.lasting(4), SIT.moved(0, -250), CROUCH.lasting(20).moved(0, -250), STAND.moved(0, -250)]),
        (30, vec![REEL.lasting(4), CROUCH.raising(FrameEvents::HURT_WAIT), STAND]),
        (31, vec![WAVE, Posture { spread: 0.1, duration: 12, ..WAVE }, WAVE.lasting(12)]),
        (32, vec![REEL.lasting(4), STAND.moved(0, -80)]),
        (38, vec![SIT, CROUCH, STAND]),
        (39, vec![CROUCH, SIT, DOZE]),
        (40, vec![DOZE, Posture { nod: 0.35, ..DOZE }]),
        (41, vec![stride(PI / 2.0, 1.8), LEAP.lasting(12)]),
        (45, vec![REEL, SIT]),
        (46, vec![SIT, Posture { spread: 1.2, ..SIT }]),
        (49, vec![REEL.lasting(10), Posture { lean: 1.0, arms: [2.2; 2], nod: -0.6, ..REACH }.raising(grab), REACH.lasting(14), STAND.lasting(18)]),
        (54, vec![CROUCH, LEAP.moved(200, 600), REACH.moved(0, 1200), STAND.moved(0, 1200)]),
        (56, vec![HIDE, Posture { glance: 0.5, duration: 30, ..HIDE }, Posture { glance: -0.5, duration: 50, ..HIDE }]),
        (57, vec![REEL, LEAP.moved(250, 0), CROUCH.lasting(12), STAND]),
        (61, vec![STAND.lasting(2), arm(1.5, -0.3).lasting(6).raising(grab), STAND.lasting(6)]),
        (60, vec![SIT, sob(0.4), sob(0.1), sob(0.4), sob(0.1), sob(0.4)]),
        (63, shuffle(-0.5)),
        (64, shuffle(0.5)),
    ]);
    // Each climb is 128 higher than the one before.
    for (state, rise) in (9..=14).zip((384..).step_by(128)) {
        let grip = Posture { arms: [2.2; 2], thighs: [1.3, 0.0], knees: [1.5, 0.0], ..STAND };
        states.insert(state, vec![grip, REACH.lasting(12).moved(rise, 150), STAND.moved(rise, 450).raising(footstep)]);
    }
    states
}

/// Whether a character has a state. The tables of all but the first two have little room.
fn has_state(character: Character, state: u8) -> bool {
    match character {
        Character::Fox | Character::Bear => true,
        Character::Robot => matches!(state, 0..=4 | 30 | 49),
        Character::Puppy => matches!(state, 0..=10 | 15 | 16 | 30 | 38..=40 | 63 | 64),
        _ => matches!(state, 0..=10 | 23 | 24 | 28 | 30..=32 | 41 | 56 | 57 | 60 | 63 | 64),
    }
}

/// The characters that share animations. The game scales the root keys of any but the player by
/// its hips' height over 561 units, so those of the short are made larger.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Build {
    Unscaled,
    Short,
    Dog,
}

impl Build {
    fn of(character: Character, state: u8) -> Self {
        match (character, state) {
            (Character::Puppy, _) => Self::Dog,
            // The player is never the one who hides.
            (Character::Rabbit | Character::Kitten | Character::Mouse, _) | (_, 56 | 57) => {
                Self::Short
            }
            _ => Self::Unscaled,
        }
    }

    /// The ids of a state's animations: one for the legs, and one for the arms.
    fn ids(self, state: u8) -> [Option<u16>; 4] {
        let first = 200 * self as u16 + 2 * u16::from(state);
        [Some(first).filter(|_| !OVERLAYS.contains(&state)), Some(first + 1), None, None]
    }
}

fn frames(postures: &[Posture], column: usize, build: Build) -> Vec<Frame> {
    let (mut before, hips) = ([0; 3], f32::from(HIP_HEIGHT) / 100.0 * UNITS_PER_METRE);
    let frame = |(posture, count): (&Posture, usize)| {
        let posture = if build == Build::Dog { posture.on_all_fours() } else { *posture };
        let scale = if build == Build::Unscaled { 1.0 } else { 561.0 / hips };
        let now = [0, posture.drop(), posture.travel].map(|it| (f32::from(it) * scale) as i16);
        let root = RootKey { channel: HIPS, offset: [0, 1, 2].map(|it| now[it] - before[it]) };
        before = now;
        let last = if count == postures.len() { FrameEvents::LAST } else { FrameEvents::empty() };
        let rotations = &posture.rotations()[column];
        Frame {
            duration: posture.duration,
            events: posture.events | last,
            root_keys: if column == 0 { vec![root] } else { Vec::new() },
            rotations: rotations
                .iter()
                .map(|(&at, &it)| (at, RotationKey::from_rotation(it)))
                .collect(),
            ..Frame::default()
        }
    };
    postures.iter().zip(1..).map(frame).collect()
}

/// The animations of some characters.
pub(super) fn animations(cast: &[Character]) -> Animations {
    let mut all = Animations::default();
    for (state, postures) in states() {
        for build in cast.iter().filter(|&&it| has_state(it, state)).map(|&it| Build::of(it, state))
        {
            for (column, id) in (0..).zip(build.ids(state)).filter_map(|(at, id)| Some((at, id?))) {
                all.animations.entry(id).or_insert_with(|| frames(&postures, column, build));
            }
        }
    }
    all
}

/// The tables that give each character's states their animations.
pub(super) fn state_tables() -> StateTables {
    let mut tables = StateTables::default();
    for state in states().into_keys() {
        for character in Character::ALL.into_iter().filter(|&it| has_state(it, state)) {
            if let Some(table) = tables.table_mut(character as u8, HOUSE.database) {
                table.set(state, Build::of(character, state).ids(state));
            }
        }
    }
    tables
}

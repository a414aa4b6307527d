//! Animations as keyframes, for drawing and export. Play itself steps through the frames.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::animation::{Animations, Frame};
use crate::space::vector;
use crate::states::{Columns, StateFlags};

/// How many channels a frame can key.
pub const CHANNELS: usize = 32;
/// The game's ticks in a second.
pub const TICKS_PER_SECOND: u32 = 300;
const TICKS_PER_DURATION: u64 = 5;
/// The `feet` of the skeleton for which root keys are made.
const STANDARD_FEET: f32 = -561.0;

/// What the root keys of any character but the player are multiplied by.
pub fn root_scale(feet: i32) -> f32 {
    feet as f32 / STANDARD_FEET
}

/// A body at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pose {
    /// Each channel's rotation from its part's axes to its parent's.
    pub rotations: BTreeMap<u8, Quat>,
    /// The offset from standing still, in the object's axes.
    pub root: Vec3,
}

/// A pose and its time.
#[derive(Debug, Clone, PartialEq)]
pub struct Keyframe {
    /// Ticks since the first.
    pub tick: u64,
    /// The pose.
    pub pose: Pose,
}

/// At least one keyframe, at rising times.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    keyframes: Vec<Keyframe>,
    /// The ticks and the travel with which it reaches its first pose.
    entry: (u64, Vec3),
}

fn ticks(frame: &Frame) -> u64 {
    (u64::from(frame.duration) * TICKS_PER_DURATION).max(1)
}

impl Clip {
    /// The clip of animations that play together, unless the level has none of them or lacks the
    /// first column's. What they do not key stays as in `rest`.
    pub fn new(
        animations: &Animations,
        columns: Columns,
        flags: StateFlags,
        rest: &Pose,
    ) -> Option<Self> {
        let find = |id| animations.animations.get(&id).filter(|frames| !frames.is_empty());
        let tracks: Vec<_> = columns.iter().flatten().filter_map(|&id| find(id)).collect();
        let lowest = columns[0].map_or(tracks.first().copied(), find)?;
        let travels = f32::from(flags.contains(StateFlags::TRAVELS));
        let root_key = |frame: &Frame| match frame.root_keys.first().zip(columns[0]) {
            Some((key, _)) => vector(key.offset) * Vec3::new(travels, 1.0, travels),
            None => Vec3::ZERO,
        };
        let first_key = root_key(&lowest[0]);
        let (mut tick, mut pose) = (0, rest.clone());
        if columns[0].is_some() {
            pose.root = first_key * Vec3::Y;
        }
        let keyframes = lowest.iter().enumerate().map(|(number, frame)| {
            if number > 0 {
                tick += ticks(frame);
                pose.root += root_key(frame);
            }
            for track in &tracks {
                let [before, now] =
                    [number.saturating_sub(1), number].map(|at| &track[at.min(track.len() - 1)]);
                // A channel changes only between two frames that both key it.
                let keyed =
                    now.rotations.iter().filter(|(it, _)| before.rotations.contains_key(it));
                pose.rotations.extend(keyed.map(|(&channel, key)| (channel, key.rotation())));
            }
            Keyframe { tick, pose: pose.clone() }
        });
        Some(Self {
            keyframes: keyframes.collect(),
            entry: (ticks(&lowest[0]), first_key.with_y(0.0)),
        })
    }

    /// The keyframes.
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.keyframes
    }

    fn last(&self) -> &Keyframe {
        &self.keyframes[self.keyframes.len() - 1]
    }

    /// This clip and then `next`, whose height starts afresh.
    #[must_use]
    pub fn then(mut self, next: &Self) -> Self {
        let start = self.last().tick + next.entry.0;
        let travel = self.last().pose.root.with_y(0.0) + next.entry.1;
        self.keyframes.extend(next.keyframes.iter().map(|Keyframe { tick, pose }| Keyframe {
            tick: start + tick,
            pose: Pose { root: pose.root + travel, ..pose.clone() },
        }));
        self
    }

    /// This clip, ending in its first pose again.
    #[must_use]
    pub fn looped(self) -> Self {
        let first = Self { keyframes: self.keyframes[..1].to_vec(), entry: self.entry };
        self.then(&first)
    }

    /// This clip, and then its poses in reverse.
    #[must_use]
    pub fn back_and_forth(mut self) -> Self {
        let mut tick = self.last().tick;
        for number in (0..self.keyframes.len() - 1).rev() {
            let Keyframe { tick: reached, pose } = self.keyframes[number].clone();
            let before = number.checked_sub(1).map(|before| self.keyframes[before].tick);
            tick += before.map_or(self.entry.0, |before| reached - before);
            self.keyframes.push(Keyframe { tick, pose });
        }
        self
    }

    /// The pose at a time in ticks. Outside the clip, the nearer end holds.
    pub fn sample(&self, tick: f32) -> Pose {
        let next = self.keyframes.partition_point(|keyframe| keyframe.tick as f32 <= tick);
        let from = &self.keyframes[next.saturating_sub(1)];
        let Some(to) = self.keyframes.get(next).filter(|_| next > 0) else {
            return from.pose.clone();
        };
        let share = (tick - from.tick as f32) / (to.tick - from.tick) as f32;
        let blend = |(&channel, &rotation): (&u8, &Quat)| {
            let start = from.pose.rotations.get(&channel).copied().unwrap_or_default();
            (channel, start.slerp(rotation, share))
        };
        let rotations = to.pose.rotations.iter().map(blend).collect();
        Pose { rotations, root: from.pose.root.lerp(to.pose.root, share) }
    }
}

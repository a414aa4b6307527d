//! Animation, on whose timing the logic depends: tracks, their events, root motion and poses.

mod figure;
mod motion;
mod repertoire;
#[cfg(test)]
mod tests;
mod track;

use cartwheel_reptar::animation::FrameEvents;
use cartwheel_reptar::clip::CHANNELS;
use cartwheel_reptar::states::StateFlags;

pub(crate) use figure::{Figure, Limb, Skeleton};
pub(crate) use motion::Motion;
use repertoire::FrameId;
pub(crate) use repertoire::Repertoire;
pub(crate) use track::Layer;
use track::Track;

use crate::clock::{DT, SECOND};
use crate::maths::{Matrix, ONE, Quaternion, Trig, Vector, times};

const COLUMNS: usize = 4;
const SLOWEST: i32 = ONE / 2;
const FASTEST: i32 = 4 * ONE;
const FIDGET_AFTER: i32 = 4 * SECOND;
/// The `feet` of the skeleton for which root keys are made.
const STANDARD_FEET: i32 = -561;

/// The rotation of each channel that has ever been keyed.
pub(crate) type Pose = [Option<Quaternion>; CHANNELS];

/// What the root keys of anyone but the player are multiplied by.
pub(crate) fn root_scale(feet: i32) -> i32 {
    feet * ONE / STANDARD_FEET
}

/// What root motion needs to know of its body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Footing {
    /// How far the body is above its standing height.
    pub height: i32,
    pub root_scale: i32,
    pub to_world: Matrix,
}

/// The two frames between which one column is.
#[derive(Debug, Clone, Copy, Default, Hash)]
struct Blend {
    from: Option<FrameId>,
    to: Option<FrameId>,
    /// The layer that it follows, and that layer's serial.
    leader: (Layer, u32),
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Animator {
    pub repertoire: Repertoire,
    base: Track,
    upper: Track,
    /// Otherwise the upper track copies the base.
    upper_leads: bool,
    /// What each layer begins at the next step.
    requests: [Option<Motion>; 2],
    /// What the arms go back to.
    pub resting_overlay: Option<Motion>,
    speed: i32,
    blends: [Blend; COLUMNS],
    /// What the first frame moves by in place of its key's y.
    gap: i32,
    events: FrameEvents,
    completed: [bool; 2],
    fidget_in: i32,
    fidgets: usize,
    pose: Pose,
}

impl Animator {
    /// Starts on the second frame of standing, in the pose of the first.
    pub(crate) fn new(repertoire: Repertoire, trig: &Trig) -> Self {
        let mut animator = Self {
            repertoire,
            base: Track::new(Layer::Base),
            upper: Track::new(Layer::Upper),
            upper_leads: false,
            requests: [None; 2],
            resting_overlay: None,
            speed: ONE,
            blends: Default::default(),
            gap: 0,
            events: FrameEvents::empty(),
            completed: [false; 2],
            fidget_in: FIDGET_AFTER,
            fidgets: 0,
            pose: [None; CHANNELS],
        };
        animator.base.start(Motion::STAND, &animator.repertoire);
        animator.follow_leaders();
        animator.sample(trig);
        animator.base.go_to(1, &animator.repertoire);
        animator.follow_leaders();
        animator
    }

    /// What setting up adds to a body's y: every column's first root key, unscaled, if the
    /// skeleton maps its channel.
    pub(crate) fn initial_lift(&self, skeleton: &Skeleton) -> i32 {
        let firsts =
            (0..COLUMNS).filter_map(|it| self.repertoire.frames(Motion::STAND, it).first());
        let keys = firsts.filter_map(|frame| frame.root_keys.first());
        keys.filter(|key| skeleton.maps(key.channel)).map(|key| i32::from(key.offset[1])).sum()
    }

    pub(crate) fn settle(&mut self) {
        self.gap = 0;
    }

    /// Asks for a motion from the next step, at a speed that then holds for every track.
    pub(crate) fn play(&mut self, motion: Motion, speed: i32) -> Layer {
        let is_upper = motion.is_overlay() && self.repertoire.columns(motion)[0].is_none();
        let layer = if is_upper { Layer::Upper } else { Layer::Base };
        self.requests[layer as usize] = Some(motion);
        self.speed = speed.clamp(SLOWEST, FASTEST);
        // What the last motion raised must not be taken for the new one's.
        (self.events, self.completed[layer as usize]) = (FrameEvents::empty(), false);
        layer
    }

    /// Lets the arms follow the legs again.
    pub(crate) fn drop_overlay(&mut self) {
        (self.resting_overlay, self.requests[Layer::Upper as usize]) = (None, None);
        self.upper_leads = false;
    }

    /// What the legs are playing, or are about to.
    pub(crate) fn motion(&self) -> Motion {
        self.requests[Layer::Base as usize].unwrap_or(self.base.motion)
    }

    /// Whether the last step raised an event.
    pub(crate) fn raised(&self, event: FrameEvents) -> bool {
        self.events.contains(event)
    }

    /// Whether a layer's motion ended in the last step, and gave way to rest.
    pub(crate) fn completed(&self, layer: Layer) -> bool {
        self.completed[layer as usize]
    }

    /// Whether a layer's motion has completed, or holds its last frame.
    pub(crate) fn has_played_out(&self, layer: Layer) -> bool {
        let is_still = match layer {
            Layer::Base => self.base.is_held,
            Layer::Upper => self.upper.is_held || !self.upper_leads,
        };
        self.completed(layer) || (is_still && self.requests[layer as usize].is_none())
    }

    /// Plays a frame's time, and returns how far the root moves the body.
    pub(crate) fn step(&mut self, footing: Footing) -> Vector {
        (self.events, self.completed) = (FrameEvents::empty(), [false; 2]);
        let [mut base_time, mut upper_time] = [times(DT, self.speed); 2];
        let mut shift = Vector::ZERO;
        self.begin_requests();
        while base_time > 0 || (self.upper_leads && upper_time > 0) {
            if base_time > 0 {
                shift += self.pass_base(&mut base_time, footing);
            }
            if self.upper_leads && upper_time > 0 {
                self.pass_upper(&mut upper_time);
            }
            self.follow_leaders();
        }
        shift
    }

    fn begin_requests(&mut self) {
        let [base, upper] = std::mem::take(&mut self.requests);
        if let Some(motion) = base {
            self.base.start(motion, &self.repertoire);
        }
        if self.repertoire.flags(self.base.motion).contains(StateFlags::OVERRIDES) {
            self.upper_leads = false;
        } else if let Some(motion) = upper.or(self.resting_overlay.filter(|_| !self.upper_leads)) {
            self.upper.start(motion, &self.repertoire);
            self.upper_leads = true;
        }
        self.follow_leaders();
    }

    fn pass_base(&mut self, time: &mut i32, footing: Footing) -> Vector {
        let Track { motion, frame, .. } = self.base;
        let stretch = self.base.spend(time);
        let keys = self.repertoire.frames(motion, 0).get(frame).map(|it| &it.root_keys);
        let key = keys.and_then(|keys| keys.first()).map(|key| Vector::from(key.offset));
        let mut key = key.unwrap_or_default().times(footing.root_scale);
        if frame == 0 {
            if stretch.is_from_start {
                self.gap = footing.height + key.y;
            }
            key.y = self.gap;
        }
        let [before, after] = stretch.shares.map(|share| key.times(share));
        let part = after - before;
        let travels = self.repertoire.flags(motion).contains(StateFlags::TRAVELS);
        let across = if travels { footing.to_world * part.flat() } else { Vector::ZERO };

        if stretch.reaches_end {
            self.raise_events(self.base, 0..if self.upper_leads { 1 } else { COLUMNS });
            if !self.base.move_on(&self.repertoire) {
                self.completed[Layer::Base as usize] = true;
                self.base.start(Motion::STAND, &self.repertoire);
            }
        }
        self.count_down_to_fidget();
        across.with_y(part.y)
    }

    fn pass_upper(&mut self, time: &mut i32) {
        if !self.upper.spend(time).reaches_end {
            return;
        }
        self.raise_events(self.upper, 1..COLUMNS);
        if !self.upper.move_on(&self.repertoire) {
            (self.completed[Layer::Upper as usize], self.upper_leads) = (true, false);
            self.speed = ONE;
        }
    }

    fn raise_events(&mut self, track: Track, columns: std::ops::Range<usize>) {
        if track.is_stand_in(&self.repertoire) && track.motion != Motion::STAND {
            self.events |= FrameEvents::GRAB | FrameEvents::RELEASE;
        }
        for column in columns {
            let frame = self.repertoire.frames(track.motion, column).get(track.frame);
            self.events |= frame.map(|frame| frame.events).unwrap_or_default();
        }
    }

    fn count_down_to_fidget(&mut self) {
        let is_idle = self.base.motion == Motion::STAND && !self.upper_leads;
        self.fidget_in = if is_idle { self.fidget_in - DT } else { FIDGET_AFTER };
        if self.fidget_in <= 0 {
            let fidget = Motion::FIDGETS[self.fidgets];
            (self.fidget_in, self.fidgets) = (FIDGET_AFTER, 1 - self.fidgets);
            if self.repertoire.columns(fidget)[0].is_some() {
                self.requests[Layer::Base as usize] = Some(fidget);
            }
        }
    }

    fn follow_leaders(&mut self) {
        let overlay = self.repertoire.columns(self.upper.motion);
        for (column, blend) in self.blends.iter_mut().enumerate() {
            let (layer, track) = match column > 0 && self.upper_leads && overlay[column].is_some() {
                true => (Layer::Upper, &self.upper),
                false => (Layer::Base, &self.base),
            };
            if blend.leader != (layer, track.serial) {
                let to = self.repertoire.frame_id(track.motion, column, track.frame);
                *blend = Blend { from: blend.to.or(to), to, leader: (layer, track.serial) };
            }
        }
    }

    /// The pose of this moment. A channel moves only if both of its frames key it.
    pub(crate) fn sample(&mut self, trig: &Trig) -> &Pose {
        for Blend { from, to, leader } in self.blends {
            let Some([from, to]) =
                from.zip(to).map(|(a, b)| [a, b].map(|it| self.repertoire.frame(it)))
            else {
                continue;
            };
            let share =
                if leader.0 == Layer::Base { self.base.share() } else { self.upper.share() };
            for (channel, end) in &to.rotations {
                let place = self.pose.get_mut(usize::from(*channel));
                if let Some((place, start)) = place.zip(from.rotations.get(channel)) {
                    // A key has 14 bits, whatever an edited file says.
                    let [start, end] = [start, end]
                        .map(|key| key.0.map(|it| i32::from(it.0).clamp(-2 * ONE, 2 * ONE)));
                    *place = Some(trig.blend(start, end, share.clamp(0, ONE)));
                }
            }
        }
        &self.pose
    }
}

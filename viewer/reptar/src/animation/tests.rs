use cartwheel_reptar::animation::{Animations, Frame, RootKey};
use cartwheel_reptar::hierarchy::{Hierarchy, Part};
use cartwheel_reptar::states::StateTables;

use super::*;
use crate::shared::Shared;
use crate::testing::{frame, trig};

/// An animator with an animation for each motion's column, and a body's offset from standing.
struct Rig {
    animator: Animator,
    offset: Vector,
}

impl Rig {
    fn new(motions: &[(Motion, usize, Vec<Frame>)]) -> Self {
        let (mut animations, mut states) = (Animations::default(), StateTables::default());
        for (id, (motion, column, frames)) in (0..).zip(motions) {
            let mut columns = states.tables[0].columns(motion.0).unwrap_or_default();
            columns[*column] = Some(id);
            states.tables[0].set(motion.0, columns);
            animations.animations.insert(id, frames.clone());
        }
        let repertoire = Repertoire::new(Shared::new(animations), Shared::new(states), 1, 1);
        Self { animator: Animator::new(repertoire, &trig()), offset: Vector::ZERO }
    }

    fn playing(motion: Motion, frames: Vec<Frame>) -> Self {
        let mut rig = Self::new(&[(motion, 0, frames)]);
        rig.animator.play(motion, ONE);
        rig
    }

    fn step(&mut self) -> Vector {
        let footing =
            Footing { height: -self.offset.y, root_scale: ONE, to_world: Matrix::IDENTITY };
        self.offset += self.animator.step(footing);
        self.offset
    }

    fn heights<const N: usize>(&mut self) -> [i32; N] {
        [(); N].map(|()| self.step().y)
    }
}

#[test]
fn a_first_frame_moves_by_its_gap_and_never_by_its_key() {
    let mut rig = Rig::playing(Motion::CRY, vec![frame(4, [0, 100, 0]), frame(4, [0, 60, 0])]);
    rig.animator.base.start(Motion::CRY, &rig.animator.repertoire);
    rig.offset.y = -300;
    // The gap is 400. The second frame's key is then an increment.
    assert_eq!(rig.heights(), [-100, 100, 130, 160, 160]);
}

#[test]
fn the_gap_is_set_only_when_the_frame_begins_with_its_whole_time() {
    let mut rig = Rig::playing(Motion::CRY, vec![frame(2, [0; 3])]);
    rig.offset.y = -400;
    rig.animator.speed = ONE / 2;
    assert_eq!(rig.step().y, -200);
    rig.offset.y = 1000;
    assert_eq!(rig.step().y, 1200);
}

#[test]
fn settling_clears_the_gap() {
    let mut rig = Rig::playing(Motion::CRY, vec![frame(2, [0, 400, 0])]);
    rig.animator.speed = ONE / 2;
    assert_eq!(rig.step().y, 200);
    rig.animator.settle();
    assert_eq!(rig.step().y, 200);
}

#[test]
fn a_loop_carries_what_the_round_before_still_had() {
    // A round is 25 long, so that every other one ends in the middle of a step.
    let mut rig = Rig::playing(Motion::WAIT, vec![frame(2, [0; 3]), frame(3, [0, 0, 300])]);
    assert_eq!([(); 6].map(|()| rig.step().z), [0, 199, 300, 399, 600, 600]);
}

#[test]
fn only_a_motion_that_travels_moves_across() {
    let frames = vec![frame(2, [50, 0, 70]), frame(2, [10, 5, 20])];
    let after_two = |motion| {
        let mut rig = Rig::playing(motion, frames.clone());
        rig.step();
        rig.step()
    };
    assert_eq!(
        [Motion::BUMP, Motion::WALK].map(after_two),
        [Vector::new(60, 5, 90), Vector::down(5)]
    );
}

#[test]
fn a_set_up_lifts_by_the_keys_on_mapped_channels_alone() {
    let keyed = |channel| {
        vec![Frame {
            root_keys: vec![RootKey { channel, offset: [0, -311, 0] }],
            ..frame(4, [0; 3])
        }]
    };
    let lift = |channels: [u8; 4]| {
        let columns = [0, 1, 2, 3].map(|column| (Motion::STAND, column, keyed(channels[column])));
        let hierarchy = Hierarchy {
            channels: [(1, 0)].into(),
            parts: vec![Part::default()],
            ..Hierarchy::default()
        };
        Rig::new(&columns).animator.initial_lift(&Skeleton::new(35, Some(&hierarchy)))
    };
    assert_eq!([lift([1; 4]), lift([1, 9, 1, 9])], [-1244, -622]);
}

#[test]
fn a_characters_root_is_scaled_by_its_height() {
    assert_eq!([-245, -2083].map(root_scale), [1788, 15208]);
}

#[test]
fn a_motion_ends_as_its_flags_say() {
    let frames = |motion| {
        let mut rig = Rig::playing(motion, vec![frame(2, [0; 3]); 3]);
        [(); 6].map(|()| {
            rig.step();
            (rig.animator.base.motion.0, rig.animator.base.frame)
        })
    };
    assert_eq!(frames(Motion::WAIT).map(|it| it.1), [1, 2, 0, 1, 2, 0]);
    assert_eq!(frames(Motion(33)).map(|it| it.1), [1, 2, 1, 0, 1, 2]);
    assert_eq!(frames(Motion::FALL).map(|it| it.1), [1, 2, 2, 2, 2, 2]);
    assert_eq!(frames(Motion::CROUCH).map(|it| it.0), [5, 5, 6, 6, 6, 6]);
    assert_eq!(frames(Motion::LAND).map(|it| it.0), [8, 8, 0, 0, 0, 0]);
}

#[test]
fn the_arms_play_over_the_legs_and_then_follow_them_again() {
    let release = Frame { events: FrameEvents::RELEASE, ..frame(4, [0; 3]) };
    let mut rig = Rig::new(&[
        (Motion::WAIT, 0, vec![frame(2, [0; 3]); 9]),
        (Motion::THROW, 1, vec![release, frame(8, [0; 3])]),
    ]);
    let layers = [Motion::WAIT, Motion::THROW].map(|it| rig.animator.play(it, 2 * ONE));
    assert_eq!(layers, [Layer::Base, Layer::Upper]);
    let news = [(); 3].map(|()| {
        rig.step();
        (rig.animator.raised(FrameEvents::RELEASE), rig.animator.completed(Layer::Upper))
    });
    assert_eq!(news, [(true, false), (false, false), (false, true)]);
    assert_eq!((rig.animator.motion(), rig.animator.upper_leads), (Motion::WAIT, false));
}

#[test]
fn the_two_fidgets_take_turns_after_four_seconds() {
    let long = || vec![frame(20, [0; 3])];
    let mut rig =
        Rig::new(&[(Motion::STAND, 0, long()), (Motion(23), 0, long()), (Motion(24), 0, long())]);
    let mut fidgets: Vec<(u8, usize)> = (1..300)
        .map(|tick| {
            (
                {
                    rig.step();
                    rig.animator.motion().0
                },
                tick,
            )
        })
        .collect();
    fidgets.dedup_by_key(|it| it.0);
    assert_eq!(fidgets[..4], [(0, 1), (23, 120), (0, 130), (24, 249)]);
}

#[test]
fn the_climb_is_chosen_by_the_rise() {
    assert_eq!([1, 393, 394, 849, 1033].map(|rise| Motion::climb(rise).0), [9, 9, 10, 13, 14]);
}

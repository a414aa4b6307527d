//! One skeleton and one set of animations, which serve every character.

use cartwheel_core::Fx16;
use cartwheel_reptar::animation::{Animations, Frame, FrameEvents, RootKey, RotationKey};
use cartwheel_reptar::hierarchy::{Hierarchy, Part};
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::states::StateTables;

use crate::animation::Motion;

/// Tommy's, in the game.
pub(crate) const FEET: i32 = -245;
const PLAIN: u16 = 0;
const ARMS: u16 = 1;

pub(super) fn hierarchy() -> Hierarchy {
    let part = |depth, offset| Part { depth, offset, model: 0 };
    Hierarchy {
        body: Bounds { min: [-250, -500, -250], max: [250, 240, 250] },
        channels: [(1, 0), (12, 1), (15, 2), (16, 3)].into(),
        parts: vec![
            part(1, [0, FEET, 0]),
            part(2, [-150, -150, 300]),
            part(2, [150, -150, 300]),
            part(2, [0, -400, 0]),
        ],
        layout: Vec::new(),
    }
}

/// A frame that lasts `blanks`, with a root key on channel 1.
pub(crate) fn frame(blanks: u16, offset: [i16; 3]) -> Frame {
    Frame {
        duration: blanks,
        root_keys: vec![RootKey { channel: 1, offset }],
        rotations: [(1, RotationKey([0, 0, 0, 4095].map(Fx16)))].into(),
        ..Frame::default()
    }
}

/// Six frames of a tick each, with every event in the third.
fn plain() -> Vec<Frame> {
    let events = FrameEvents::GRAB | FrameEvents::RELEASE | FrameEvents::FOOTSTEP;
    let event_at = |index| if index == 2 { events } else { FrameEvents::empty() };
    (0..6).map(|index| Frame { events: event_at(index), ..frame(2, [0; 3]) }).collect()
}

/// Motions that have animations of their own, whose ids are 100 more than their numbers.
fn special() -> Vec<(Motion, Vec<Frame>)> {
    let still = |ticks| vec![frame(2, [0; 3]); ticks];
    let climbs = (0..6).map(|step| {
        let rise = 393 + 128 * step;
        (
            Motion::climb(rise.into()),
            vec![frame(2, [0; 3]), frame(8, [0, -rise, 0]), frame(8, [0, 0, 450])],
        )
    });
    let others = [
        (Motion::STAND, still(6)),
        (Motion::RUN, still(6)),
        (Motion(4), plain()),
        (Motion::BITE, [plain(), still(14)].concat()),
        (Motion::LUNGE, vec![frame(2, [0; 3]), frame(16, [0, 0, 4000]), frame(8, [0; 3])]),
    ];
    climbs.chain(others).collect()
}

pub(super) fn animations() -> Animations {
    let special = special().into_iter().map(|(motion, frames)| (100 + u16::from(motion.0), frames));
    Animations { animations: special.chain([(PLAIN, plain()), (ARMS, plain())]).collect() }
}

/// Characters whose tables have little room play the plain animation for all but a bite.
pub(super) fn states() -> StateTables {
    let (mut all, special) = (StateTables::default(), special());
    for table in &mut all.tables {
        let is_roomy = table.characters[0] <= 9 && !table.is_for_golf;
        let has_two_rows = !table.is_for_golf && table.characters != [43];
        for motion in (0..65).map(Motion) {
            let is_special = special.iter().any(|it| it.0 == motion)
                && (is_roomy || (has_two_rows && motion == Motion::BITE));
            let columns = match motion {
                Motion::CARRY | Motion::THROW | Motion::ZAP | Motion::EAT | Motion::DRINK
                    if is_roomy =>
                {
                    [None, Some(ARMS)]
                }
                _ if is_special => [Some(100 + u16::from(motion.0)), None],
                _ => [Some(PLAIN), None],
            };
            table.set(motion.0, [columns[0], columns[1], None, None]);
        }
    }
    all
}

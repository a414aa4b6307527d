//! Each level's stage goes through conversion, and is played by the pad alone.

mod hub;
mod races;
mod training;

use crate::Disc;
use crate::testing::*;

const ACROSS: std::ops::Range<i32> = -8192..8192;
const GRAB: Buttons = Buttons::CIRCLE;
const ACTION: Buttons = Buttons::TRIANGLE;

/// A disc with a stage, and an empty hub to go back to.
fn disc_with(stage: &Stage) -> Disc {
    convert(&[stage, &Stage::hall_of(1, 0)])
}

fn play(stage: &Stage) -> Player {
    Player::start(&disc_with(stage), stage.data.number)
}

/// Turns a frozen player to a character, and throws or kicks.
fn toss_at(player: &mut Player, id: u16) {
    let bearing = |it: &Player| it.bearing_of(it.object(id).position);
    player.until(|it| it.stick_for(bearing(it)), |it| (it.player().heading - bearing(it)).abs() < 30);
    player.press(ACTION);
    player.wait(10);
}

//! Each level's stage goes through conversion, and is played by the pad alone.

mod adventures;
mod circus;
mod contests;
mod gathering;
mod golf;
mod hub;
mod keep_away;
mod races;
mod shown;
mod tools;
mod training;
mod whole_game;

use crate::Disc;
use crate::testing::*;

const ACROSS: std::ops::Range<i32> = -8192..8192;

/// A disc with a stage, and an empty hub to go back to.
fn disc_with(stage: &Stage) -> Disc {
    convert(&[stage, &Stage::hall_of(1, 0)])
}

fn play(stage: &Stage) -> Player {
    Player::start(&disc_with(stage), stage.data.number)
}

/// Has a frozen player throw or kick at where a character is about to be.
fn toss_once(player: &mut Player, id: u16) {
    let before = player.object(id).position;
    player.wait(1);
    let lead = (player.object(id).position - before) * 14;
    let bearing = |it: &Player| it.bearing_of(it.object(id).position + lead);
    player
        .until(|it| it.stick_for(bearing(it)), |it| (it.player().heading - bearing(it)).abs() < 30);
    player.press(ACTION);
    player.wait(10);
}

/// The same until the contest is over. Returns each
/// health that it had before a shot.
fn toss_at(player: &mut Player, id: u16) -> Vec<i32> {
    let (level, target, mut healths) =
        (player.level(), player.world().find_actor(id).unwrap(), Vec::new());
    while player.level() == level && player.world().body().is_frozen {
        healths.push(player.world()[target].mind.health);
        toss_once(player, id);
    }
    healths.dedup();
    healths
}

/// Waits until the last try has gone, doing `provoke` at the start of each.
fn lose_every_try(player: &mut Player, provoke: impl Fn(&mut Player)) {
    let level = player.level();
    while player.level() == level && player.outcome().is_none() {
        let tries = player.player().tries;
        provoke(player);
        player.wait_until(|it| it.player().tries != tries);
        player.close_screens();
    }
    player.expect(level, Outcome::Lost);
}

fn is_over(level: u8) -> impl Fn(&Player) -> bool {
    move |it| it.outcome().is_some_and(|decided| decided.0 == level)
}

fn gauge(player: &Player, wanted: crate::Gauge) -> Option<i32> {
    player.hud().into_iter().find_map(|it| match it {
        Readout::Gauge { of, value, .. } if of == wanted => Some(value),
        _ => None,
    })
}

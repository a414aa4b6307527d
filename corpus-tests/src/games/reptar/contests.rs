//! What was measured in single levels. Their starting conditions are not fully published, so all
//! that play only warn.

use cartwheel_core::Result;
use cartwheel_reptar::model::Models;
use cartwheel_reptar::slots::Role;
use cartwheel_reptar_game::{BodyState, Buttons, Event, Outcome, Readout};
use serde_json::Value;

use super::super::fact::{Fact, found};
use super::levels::templates;
use super::run::{NOTHING, Run, document, point};
use super::{Facts, Game};

const ANGELICA: u16 = 600;
/// More frames than her run takes with every wait.
const LONGEST_RACE: usize = 4000;
/// A wait of 400 blanks is 200 frames, in the first of which she may still turn.
const FULL_WAIT: usize = 190;
const ROBOT_SKELETON: u16 = 35;
const TOY_BOX: u16 = 1016;
const NET: u32 = 812;
const GOLF_BALL: u16 = 724;
const PUTT_SOUND: u16 = 118;

pub(super) fn facts<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "characters.run",
            "with Tommy idle, Angelica stands out five full waits and wins",
            "[5, true]",
            race,
        )
        .unsure(),
        Fact::retail(
            "characters.triggers",
            "level 5 has 51 triggers, and the 43rd is a robot's",
            "[51, true]",
            triggers,
        )
        .unsure(),
        Fact::retail("objects.box", "level 6's box is 506 high", "506", box_height),
        Fact::retail(
            "objects.reach",
            "it is picked up from 1,324 away, and not from 1,330",
            "[true, false]",
            reach,
        )
        .unsure(),
        Fact::retail(
            "circus.net",
            "of the three known landings, the net is at the second",
            "32671",
            net,
        )
        .unsure(),
        Fact::retail(
            "golf.stance",
            "the first hole has its ball, and the two stances beside it",
            "[[37391, 12761], [36386, 12529], [37221, 13170]]",
            |game: &Game| found(putt(game)?.0),
        )
        .unsure(),
        Fact::retail(
            "golf.stroke",
            "stepping up takes 56 frames, and the stroke 13",
            "[56, 13]",
            |game: &Game| found(putt(game)?.1),
        )
        .unsure(),
    ]
}

fn race(game: &Game) -> Result<Value> {
    let (mut run, mut places) = (Run::start(game, 13)?, Vec::new());
    while run.0.outcome().is_none() && places.len() < LONGEST_RACE {
        places.extend(run.watch(NOTHING, 1, |run| run.place_of(ANGELICA).map(|[x, _, z]| [x, z])));
    }
    let waits = places.chunk_by(|a, b| a == b).filter(|still| still.len() >= FULL_WAIT);
    found((waits.count(), run.0.outcome() == Some((13, Outcome::Lost))))
}

fn triggers(game: &Game) -> Result<Value> {
    let level = document(game, 5)?;
    // The game's list runs from the last that was placed to the first.
    let object = level.triggers.iter().rev().nth(42).and_then(|it| level.objects.get(it.object));
    found((level.triggers.len(), object.is_some_and(|it| it.hierarchy == Some(ROBOT_SKELETON))))
}

fn box_height(game: &Game) -> Result<Value> {
    let models = game.read(6, Role::Models, Models::read)?.0;
    let shape = templates(game, [TOY_BOX.into()])?.first().and_then(|it| models.get(&it.shape));
    found(
        shape.and_then(|it| it.boxes.first()).map(|it| i32::from(it.max[1]) - i32::from(it.min[1])),
    )
}

fn reach(game: &Game) -> Result<Value> {
    let Some(toy) = Run::start(game, 6)?.0.objects().find(|it| it.template == TOY_BOX) else {
        return found(());
    };
    let [x, y, z] = point(toy.position);
    let mut is_grabbed = [false; 2];
    for (distance, is_grabbed) in [1324, 1330].into_iter().zip(&mut is_grabbed) {
        for (heading, [across, along]) in
            (0..).step_by(1024).zip([[0, 1], [1, 0], [0, -1], [-1, 0]])
        {
            let place = [x.wrapping_sub(across * distance), y, z.wrapping_sub(along * distance)];
            let mut run = Run::at(game, 6, place, heading)?;
            run.hold(Buttons::EAST, 1);
            *is_grabbed |=
                run.watch(NOTHING, 60, |run| run.0.player().carried).contains(&Some(toy.index));
        }
    }
    found(is_grabbed)
}

fn net(game: &Game) -> Result<Value> {
    let net = document(game, 11)?.objects.into_iter().find(|it| it.template == NET);
    found(net.and_then(|net| {
        [26977, 32671, 38690].into_iter().min_by_key(|&x| net.position[0].abs_diff(x))
    }))
}

/// An x and a z.
type Spot = Option<[i32; 2]>;

/// The ball and the two stances, and the frames of stepping up and of the stroke.
fn putt(game: &Game) -> Result<([Spot; 3], [Option<usize>; 2])> {
    let mut run = Run::start(game, 25)?;
    let Some(ball) = run.0.objects().find(|it| it.template == GOLF_BALL) else {
        return Ok(Default::default());
    };
    // From here it is in reach, at a heading of 957.
    let mut beside = ball.position;
    (beside.x, beside.z) = (beside.x.wrapping_sub(995), beside.z.wrapping_sub(103));
    run.0.place_player(beside, 957);
    let mut seen = run.watch(NOTHING, 120, |run| {
        let is_aiming =
            run.0.hud().iter().any(|it| matches!(it, Readout::Golf { power: Some(_), .. }));
        (run.0.player(), is_aiming)
    });
    seen.retain(|(player, _)| player.state == BodyState::Posing);
    for buttons in [Buttons::NORTH, NOTHING, Buttons::NORTH] {
        run.hold(buttons, 1);
    }
    let hits = run.watch(NOTHING, 60, |run| run.0.events().contains(&Event::Sound(PUTT_SOUND)));
    let [first, last] = [seen.first(), seen.last()].map(|it| it.map(|it| it.0.position));
    Ok((
        [Some(ball.position), first, last].map(|it| it.map(|it| [it.x, it.z])),
        [seen.iter().position(|it| it.1), hits.iter().position(|&it| it).map(|at| at + 1)],
    ))
}

use std::sync::LazyLock;

use cartwheel_reptar::collision::Floor;

use super::*;
use crate::Message;
use crate::levels::golf::holes::HOLES;

const BALL: u16 = 724;

/// A straight hole: the ball is 2000 ahead of the player, and the cup 3000 beyond that.
pub(super) fn hole(level: u8) -> Stage {
    let hole = HOLES.iter().find(|it| it.level == level).unwrap();
    let (mut stage, Vector { x, z, .. }) = (Stage::new(level, -1), hole.start);
    let [left, near] = [x - 3072, z - 5120].map(|it| it & !1023);
    stage.room(0, left..left + 7168, near..near + 16384, 512).player([x + 1500, 512, z]);
    [hole.character, 2].into_iter().for_each(|character| stage.skeleton(character));
    stage.prop(BALL, [x, 512, z + 2000], [208; 3]);
    stage.prop(789, [x, 512, z + 5000], [600, 40, 600]);
    stage
}

fn power(player: &Player) -> Option<i32> {
    player
        .hud()
        .into_iter()
        .find_map(|it| if let Readout::Golf { power, .. } = it { power } else { None })
}

/// Goes to the ball, and aims at the cup.
pub(super) fn address_ball(player: &mut Player) {
    let (ball, cup) =
        (player.nearest(BALL).unwrap().position, player.nearest(789).unwrap().position);
    player.until(|it| it.towards(ball), |it| it.state() == BodyState::Posing);
    player.wait_until(|it| power(it).is_some());
    let miss =
        |it: &Player| crate::maths::turn_between(it.player().heading, trig().bearing(cup - ball));
    player.until(
        |it| (SQUARE | if miss(it) > 0 { Buttons::RIGHT } else { Buttons::LEFT }).into(),
        |it| miss(it).abs() < 8,
    );
}

/// The same, and putts with a power of 4 + 3 × `frames`.
pub(super) fn putt(player: &mut Player, frames: usize) {
    address_ball(player);
    player.step(ACTION);
    player.wait(frames - 1);
    player.step(ACTION);
    assert_eq!(power(player), Some(4 + 3 * frames as i32));
    let level = player.level();
    player.wait_until(|it| {
        it.level() != level || (power(it).is_none() && it.game.world.flights.is_empty())
    });
}

pub(super) fn win_hole(player: &mut Player) {
    let level = player.level();
    putt(player, 27);
    player.expect(level, Outcome::Won);
}

/// The nine holes and a hub, converted once.
static COURSE: LazyLock<Disc> = LazyLock::new(|| {
    let (holes, hub) = (HOLES.map(|it| hole(it.level)), Stage::hall_of(1, 0));
    convert(&Vec::from_iter(holes.iter().chain([&hub])))
});

/// A hole in one earns a bar, and leads to the next hole or to the hub.
fn is_won(level: u8, character: u16, next: u8) {
    let mut player = Player::start(&COURSE, level);
    assert_eq!(player.game.world[player.game.world.player].character, character);
    win_hole(&mut player);
    assert_eq!((player.level(), player.progress().unspent_bars()), (next, 1));
    assert_eq!(player.progress().completed.contains(&8), next == 1);
}

/// One stroke over par loads the hole again, and par itself then wins it, for no bar.
fn is_lost(level: u8, par: i32) {
    let mut player = Player::start(&COURSE, level);
    let hole_out_in = |player: &mut Player, strokes: i32| {
        (1..strokes).for_each(|_| putt(player, 2));
        putt(player, 27);
    };
    hole_out_in(&mut player, par + 1);
    player.expect(level, Outcome::Lost);
    assert!(player.seen.contains(&Screen::Message(Message::OverPar)));
    assert_eq!(
        (player.level(), player.hud()),
        (level, vec![Readout::Golf { par, strokes: 0, power: None }])
    );
    hole_out_in(&mut player, par);
    player.wait_until(|it| it.outcome() == Some((level, Outcome::Won)));
    assert_eq!(player.progress().unspent_bars(), 0);
}

macro_rules! holes {
    ($($won:ident, $lost:ident: $level:literal, $character:literal, $par:literal, $next:literal;)*) => {$(
        #[test]
        fn $won() {
            is_won($level, $character, $next);
        }

        #[test]
        fn $lost() {
            is_lost($level, $par);
        }
    )*};
}

holes! {
    level_25_is_won, level_25_is_lost_over_par: 25, 1, 4, 28;
    level_28_is_won, level_28_is_lost_over_par: 28, 2, 5, 24;
    level_24_is_won, level_24_is_lost_over_par: 24, 3, 4, 29;
    level_29_is_won, level_29_is_lost_over_par: 29, 5, 5, 23;
    level_23_is_won, level_23_is_lost_over_par: 23, 4, 5, 30;
    level_30_is_won, level_30_is_lost_over_par: 30, 1, 5, 26;
    level_26_is_won, level_26_is_lost_over_par: 26, 2, 4, 31;
    level_31_is_won, level_31_is_lost_over_par: 31, 3, 5, 27;
    level_27_is_won, level_27_is_lost_over_par: 27, 1, 3, 1;
}

#[test]
fn a_ball_that_is_placed_on_the_floor_and_a_player_who_is_parked_off_it_play_as_usual() {
    let mut stage = hole(25);
    let objects = &mut stage.data.placements.objects;
    (objects[0].position, objects[1].position[1]) = ([0; 3], 512);
    let mut player = stage.play();
    player.close_screens();
    assert_eq!(player.missing(), [""; 0]);
    win_hole(&mut player);
}

#[test]
fn level_23s_trap_puts_a_ball_out_at_its_far_end() {
    let mut stage = hole(23);
    stage.room(1, 39936..47104, -4096..4096, 512);
    stage.prop(1264, [43692, -3000, -13000], [100; 3]);
    let mut player = stage.play();
    putt(&mut player, 4);
    assert_eq!(player.nearest(BALL).map(|it| [it.position.y, it.position.z]), Some([280, 2753]));
}

#[test]
fn a_fast_ball_lips_out() {
    let mut player = hole(25).play();
    putt(&mut player, 60);
    assert!(player.has_heard(Event::Sound(119)) && player.outcome().is_none());
    assert!(player.nearest(BALL).unwrap().position.z < player.nearest(789).unwrap().position.z);
}

#[test]
fn a_slope_lifts_the_ball_and_holds_it_back() {
    let mut stage = hole(25);
    let mut on_the_flat = stage.play();
    putt(&mut on_the_flat, 17);
    stage.lay(Floor {
        x: 31744..38912,
        z: 15360..17408,
        y: 512,
        slope: [0, -256],
        ..Floor::default()
    });
    let mut player = stage.play();
    putt(&mut player, 17);
    let ball = player.nearest(BALL).unwrap().position;
    assert!(
        (15360..on_the_flat.nearest(BALL).unwrap().position.z - 400).contains(&ball.z),
        "{ball:?}"
    );
    assert!((ball.y - (512 - 104 - (ball.z - 15360) / 4)).abs() < 3, "{ball:?}");
}

#[test]
fn a_ball_that_a_slope_holds_against_a_wall_comes_to_rest() {
    for fall in [128, 256, 512] {
        let (mut stage, x) = (hole(25), 31744..38912);
        let slope =
            Floor { x: x.clone(), z: 15360..16384, y: 512, slope: [0, fall], ..Floor::default() };
        let mut player = stage.lay(slope).wall(x, 16384..17408).play();
        putt(&mut player, 15);
        let (ball, ticks) = (player.nearest(BALL).unwrap().position, player.ticks());
        assert!(ball.z > 16384 - 512 && ticks < 300, "{ball:?} after {ticks}");
        address_ball(&mut player);
    }
}

#[test]
fn a_hole_in_one_is_heard_and_remarked_on_before_the_next_hole_loads() {
    let mut player = hole(25).play();
    putt(&mut player, 27);
    assert!(player.has_heard(Event::Sound(120)) && player.has_heard(Event::Say(70)));
    assert_eq!(player.wait_until(is_over(25)), 60);
}

#[test]
fn a_ball_leaves_a_wall_in_which_the_player_would_stand() {
    let mut stage = hole(25);
    stage.data.placements.objects[1].position[0] = 35_000;
    let mut player = stage.wall(33792..34816, 13312..15360).play();
    address_ball(&mut player);
    let ball = player.nearest(BALL).unwrap().position;
    assert!((35_200..35_300).contains(&ball.x) && player.position().x >= 34_816, "{ball:?}");
    assert!(player.position().range_to(ball) < 520);
}

#[test]
fn level_23s_camera_begins_at_its_own_place() {
    let player = hole(23).room(1, 46080..48128, -20480..-18432, 512).play();
    assert_eq!(player.camera().eye, Vector::new(47002, -2186, -19891));
}

#[test]
fn in_an_activity_each_player_has_a_turn_from_the_tee_and_par_is_not_judged() {
    let start =
        crate::Start { level: 27, is_activity: true, golfers: vec![2, 1], ..Default::default() };
    let mut player = Player::start_with(&convert(&[&hole(27), &hole(25)]), start);
    let tee = player.nearest(BALL).unwrap().position;
    for (turn, character, nudges) in [(0, 2, 3), (1, 1, 0)] {
        player.wait_until(|it| it.shows(Readout::Turn { player: turn, hole: 8 }));
        let world = player.world();
        assert_eq!(world[world.player].character, character);
        assert_eq!(player.nearest(BALL).unwrap().position, tee);
        (0..nudges).for_each(|_| putt(&mut player, 4));
        putt(&mut player, 27);
    }
    player.wait_until(|it| *it.screen() != Screen::Play);
    let Screen::ScoreCard(card) = player.screen() else { panic!("{:?}", player.screen()) };
    assert_eq!(Vec::from_iter(card.golfers.iter().map(|it| it.strokes[8])), [Some(4), Some(1)]);
    player.expect(27, Outcome::Won);
    assert!(player.has_heard(Event::ActivityEnded) && *player.progress() == Default::default());
}

use cartwheel_reptar::cinematic::{Actor, Frame, Pose};
use cartwheel_reptar::collision::{Floor, FloorSurface};
use cartwheel_reptar::placement::{PostFlags, RoomSettings};
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::template::{ObjectClass, TemplateFlags};

use super::*;
use crate::testing::*;

#[test]
fn a_cry_lasts_210_frames_costs_a_try_and_the_last_loses_the_level() {
    let mut player = Stage::hall_of(22, 2).play();
    player.run_to([3000, 0]);
    player.world().heal(-255);
    player.wait(1);
    assert_eq!(player.hold_until(Buttons::UP, |it| it.player().tries == 1), 210);
    assert_eq!((player.position(), player.player().health), (Vector::down(FEET), 255));
    player.world().heal(-255);
    player.wait_until(|it| it.outcome().is_some());
    assert_eq!(
        (player.outcome(), player.progress()),
        (Some((22, Outcome::Lost)), &Progress::default())
    );
}

#[test]
fn a_cinematic_fades_in_plays_leaves_its_final_poses_and_then_shows_its_card() {
    let mut stage = Stage::hall_of(14, 3);
    stage.data.placements.objects[0].id = 1492;
    stage.prop(20, [-3000, 0, 0], [400; 3]).id(54);
    stage.cue(RoomSettings { room: 0, cinematic: 6, ..Default::default() });
    let frame = |number: u16| Frame {
        number,
        poses: vec![Pose {
            id: 1492,
            position: [200 * i32::from(number), FEET, 0],
            channels: vec![1],
            rotations: vec![[0, -2896, 0, 2896]],
            ..Pose::default()
        }],
        // The prop is in the first frame alone.
        actors: Vec::from_iter((number == 1).then_some(Actor {
            id: 54,
            position: [0, -200, 5000],
            rotation: [0, 0, 0, 4095],
            ..Actor::default()
        })),
        ..Frame::default()
    };
    let disc = convert_with_cinematic(&[&stage], Some((6, (1..=15).map(frame).collect())));
    for skips in [false, true] {
        let mut player = Player::start(&disc, 14);
        while *player.screen() != Screen::Card(706) {
            player.tick(if skips { player.dismissal() } else { Controls::default() });
        }
        // 15 frames at 18.75 a second are 24 ticks.
        assert_eq!(player.ticks() == 1 + 13 + 24, !skips);
        assert_eq!(
            player.seen[1..3],
            [Screen::Fade { brightness: 255 }, Screen::Cinematic { number: 6, tick: 0 }]
        );
        assert_eq!(
            (player.position().x, player.player().heading, player.object(54).position.z),
            (3000, 1024, 5000)
        );

        // Only Cross closes the card, and L1 with R1 brings it back.
        (0..200).for_each(|_| player.tick(TRIANGLE | Buttons::UP));
        assert_eq!((player.screen(), player.position().x), (&Screen::Card(706), 3000));
        player.tick(CROSS);
        assert_eq!((player.screen(), player.events()), (&Screen::Play, &[Event::Sound(126)][..]));
        player.tick(Buttons::L1 | Buttons::R1);
        assert_eq!(player.screen(), &Screen::Card(706));
    }
}

#[test]
fn actor_510_goes_under_the_floor_and_object_602_takes_its_place() {
    let mut stage = Stage::hall_of(14, 3);
    stage.data.placements.objects[0].id = 602;
    for id in [510, 602] {
        stage.prop(20, [-3000, 0, 0], [400; 3]).id(id);
    }
    stage.cue(RoomSettings { room: 0, cinematic: 6, ..Default::default() });
    let actor =
        Actor { id: 510, position: [0, -200, 5000], rotation: [0, 0, 0, 4095], ..Actor::default() };
    let frames = vec![Frame { number: 1, actors: vec![actor], ..Frame::default() }];
    let mut player = Player::start(&convert_with_cinematic(&[&stage], Some((6, frames))), 14);
    player.wait(2);
    // The player has one of their ids too, and does not stand for it.
    let places = Vec::from_iter(player.objects().skip(1).map(|it| it.position));
    assert_eq!(places, [Vector::new(0, 7992, 5000), Vector::new(0, -200, 5000)]);
}

#[test]
fn only_a_dusty_floor_puffs_underfoot() {
    let mut stage = Stage::hall();
    stage.lay(Floor {
        x: -8192..8192,
        z: 4096..8192,
        surface: FloorSurface::DUST,
        ..Floor::default()
    });
    let mut player = stage.play();
    player.run_to([0, 7500]);
    let dust = player
        .heard
        .iter()
        .filter_map(|it| if let Event::Dust(place) = it { Some(place.z) } else { None });
    assert!(dust.min().is_some_and(|z| z >= 4096));
}

#[test]
fn a_level_that_lacks_what_its_rules_need_says_so_and_can_be_walked() {
    let mut player = Stage::hall_of(13, 1).play();
    assert_eq!(player.missing(), ["character 600", "post 50", "room 20"]);
    player.run_to([0, 5000]);
    for level in (2..=7).chain(9..=12).chain(15..=18).chain([20, 21]).chain(23..=31) {
        let mut player = Stage::hall_of(level, 1).play();
        assert_ne!(player.missing(), [""; 0], "level {level}");
        player.run_to([0, 5000]);
        assert_eq!((player.level(), player.outcome()), (level, None));
    }
}

#[test]
fn a_level_with_no_floor_under_its_player_says_so() {
    let mut stage = Stage::hall();
    stage.data.placements.objects[0].position = [50_000, 0, 0];
    assert_eq!(stage.play().missing(), ["a floor where the player starts"]);
}

#[test]
fn a_level_with_no_player_skeleton_or_animations_can_be_walked() {
    let mut stage = Stage::new(22, 0);
    stage.room(0, 0..8192, 0..8192, 0).data.animations = Default::default();
    stage.settings.start_position = [1000, -900, 1000];
    let mut player = stage.play();
    player.press(CROSS);
    player.run_to([6000, 6000]);
}

/// A hall full of everything that a body can get caught on.
fn playground() -> Stage {
    let mut stage = Stage::new(22, 0);
    stage
        .room(0, -6144..6144, -6144..2048, 0)
        .room(1, -6144..6144, 2048..6144, 384)
        .player([0, 0, 0]);
    stage.lay(Floor { x: -6144..-3072, z: -6144..-3072, slope: [-384, -128], ..Floor::default() });
    stage.lay(Floor {
        x: 3072..5120,
        z: -1024..1024,
        ceiling: Some(-1024),
        surface: FloorSurface::SLIPPERY,
        ..Floor::default()
    });
    stage
        .floor(-3072..-1024, -1024..1024, -768)
        .floor(1024..2048, -3072..-2048, 2048)
        .wall(1024..2048, 1024..3072);
    stage.prop(20, [-1000, 0, -3000], [1500, 700, 900]).facing(300).flags(TemplateFlags::CLIMBABLE);
    stage
        .prop(21, [3000, 0, -4000], [1500, 300, 1500])
        .class(ObjectClass::Platform, [30, -10, 0, 6000, 2000, 0])
        .flags(TemplateFlags::CLIMBABLE | TemplateFlags::FIRST_OPTION);
    let leaf = Bounds { min: [0, -2000, 0], max: [2000, 0, 140] };
    stage
        .shaped(22, [-1500, 0, 1900], leaf)
        .class(ObjectClass::SwingingDoor, [500, 0, 0, 0, 1000, 0]);
    for index in 0..4 {
        stage
            .toy(23 + index as u16, [700 * index - 700, 0, 700 - 500 * index], 300)
            .value(20)
            .template
            .rolls = index == 0;
    }
    stage.item(30, 4, [4000, 384, 4000]).value(63);
    stage.route(1, &[[-4000, 384, 4000], [4000, 384, 5000], [5000, 0, -2000]], PostFlags::JUMP);
    for (character, x) in [(35, -5000), (23, -3000), (33, 4000)] {
        stage.character(character, 0, [x, 384, 4000]).route(1).value(30).facing(2048);
    }
    stage
}

/// Plays pads that change at random, as a restless player's would, and checks every body.
pub(crate) fn play_at_random(player: &mut Player, seed: u64, ticks: usize) {
    let (mut random, mut pad) = (fastrand::Rng::with_seed(seed), Controls::default());
    for _ in 0..ticks {
        if random.u8(..12) == 0 {
            pad.stick = [(); 2].map(|()| random.i8(..));
        }
        if random.u8(..4) == 0 {
            pad.buttons = Buttons::from_bits_truncate(random.u16(..) & random.u16(..));
        }
        player.tick(pad);
        let world = &player.game.world;
        for actor in world.actors().filter(|&actor| world.room(actor).is_some()) {
            let position = world.position(actor);
            let is_inside =
                world.scene.field.admits(position) && world.scene.room_at(position, None).is_some();
            assert!(
                is_inside,
                "seed {seed}, level {}, tick {}: {actor:?} is at {position:?}",
                player.level(),
                player.ticks()
            );
        }
    }
}

#[test]
fn random_input_never_panics_or_takes_a_body_out_of_the_level() {
    let stage = playground();
    for seed in 0..4 {
        play_at_random(&mut stage.play(), seed, 1500);
    }
}

#[test]
fn the_state_hash_is_the_same_in_every_build_and_follows_the_input() {
    let hash = |seed| {
        let mut player = playground().play();
        play_at_random(&mut player, seed, 1000);
        player.state_hash()
    };
    // This pins the whole state, so any change to the logic or to its fields changes it.
    assert_eq!(hash(1), 16_350_603_838_843_540_029);
    assert_ne!(hash(2), hash(1));
}

#[test]
fn extreme_numbers_in_a_levels_documents_never_panic() {
    let stage = playground();
    for seed in 0..20 {
        let (mut random, mut data) = (fastrand::Rng::with_seed(seed), stage.built());
        let mut spoil = |number: &mut i32| {
            if random.u8(..24) == 0 {
                *number = random.choice([i32::MIN, i32::MAX, -32768, 32767, -1, 0]).unwrap();
            }
        };
        let places = data.placements.objects.iter_mut().map(|it| &mut it.position);
        let places = places.chain(data.placements.posts.iter_mut().map(|it| &mut it.position));
        let places =
            places.chain(data.rooms.rooms.iter_mut().flat_map(|it| [&mut it.min, &mut it.max]));
        let skeletons = data.hierarchies.characters.values_mut();
        let (bodies, parts): (Vec<_>, Vec<_>) =
            skeletons.map(|it| (&mut it.body, &mut it.parts)).unzip();
        let places = places.chain(parts.into_iter().flatten().map(|it| &mut it.offset));
        places
            .chain([&mut data.collision.min, &mut data.collision.max])
            .flatten()
            .for_each(&mut spoil);

        let boxes = data.models.models.values_mut().flat_map(|it| &mut it.boxes).chain(bodies);
        let shorts = boxes.flat_map(|it| [&mut it.min, &mut it.max]).flatten();
        let shorts =
            shorts.chain(data.templates.templates.values_mut().flat_map(|it| &mut it.parameters));
        let shorts =
            shorts.chain(data.collision.floor_normals.iter_mut().flatten().map(|it| &mut it.0));
        let frames = data.animations.animations.values_mut().flatten();
        let keys = frames.flat_map(|it| {
            it.root_keys[0]
                .offset
                .iter_mut()
                .chain(it.rotations.values_mut().flat_map(|key| &mut key.0).map(|part| &mut part.0))
        });
        for short in shorts.chain(keys) {
            let mut wide = i32::from(*short);
            spoil(&mut wide);
            *short = wide as i16;
        }
        let mut player = stage.play_data(data, Start::default());
        for tick in 0..200_u16 {
            player.tick(Buttons::from_bits_truncate(1 | (tick / 5).wrapping_mul(40503) & 0x0fec));
        }
        assert_eq!((player.objects().count(), player.boxes().is_empty()), (12, false));
    }
}

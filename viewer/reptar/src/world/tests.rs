use cartwheel_reptar::placement::RoomSettings;
use cartwheel_reptar::template::{ObjectClass, TemplateFlags};

use crate::clock::SECOND;
use crate::testing::*;

#[test]
fn three_objects_take_their_known_spots_with_one_draw_each() {
    let mut stage = Stage::hall();
    stage.spots(0, &[0, 1, 2, 3, 4].map(|index| ([1000 * index, 0, 3000], 0)));
    stage.item(20, 1, [0; 3]).copies(3, 0, true);
    let spots: Vec<i32> = stage.play().objects().skip(1).map(|it| it.position.x / 1000).collect();
    assert_eq!(spots, [3, 1, 2]);
}

#[test]
fn a_roll_past_every_free_spot_is_retried_with_a_threshold_of_0() {
    let mut stage = Stage::hall();
    stage.spots(0, &[([1000, 0, 3000], 0), ([2000, 0, 3000], 0)]);
    stage.data.placements.spawn_groups[0][0].threshold = 1;
    stage.item(20, 1, [-5000, 0, 0]).copies(3, 0, true);
    let places: Vec<i32> = stage.play().objects().skip(1).map(|it| it.position.x).collect();
    assert_eq!(places, [2000, 1000, -5000]);
}

#[test]
fn five_triggers_are_tested_in_a_frame_from_the_last_placed() {
    let mut stage = Stage::hall();
    for line in 1..=12 {
        stage.prop(20, [3000, 0, 0], [100; 3]).object.speech_line = line;
    }
    let mut player = stage.play();
    let lines = [(); 4].map(|()| {
        player.wait(1);
        player
            .events()
            .iter()
            .filter_map(|it| if let Event::Say(line) = it { Some(*line) } else { None })
            .collect::<Vec<_>>()
    });
    assert_eq!(lines, [vec![12, 11, 10, 9, 8], vec![7, 6, 5, 4, 3], vec![2, 1], vec![]]);
}

#[test]
fn a_room_starts_its_song_every_time_and_its_cinematic_once() {
    let mut stage = Stage::hall();
    stage.room(1, 8192..12288, -8192..8192, 0);
    stage.cue(RoomSettings { room: 1, cinematic: 3, song_or_line: 2, ..Default::default() });
    stage.prop(20, [9000, 0, 5000], [100; 3]).object.speech_line = 77;
    let mut player = stage.play();
    player.run_to([7000, 0]);
    assert!(!player.has_heard(Event::Say(77)));
    [[10000, 0], [6000, 0], [10000, 0]].into_iter().for_each(|place| player.run_to(place));
    assert_eq!(player.cards(), [675]);
    assert_eq!(player.heard.iter().filter(|&&it| it == Event::Song(1)).count(), 2);
    assert!(player.has_heard(Event::Say(77)));
}

#[test]
fn timers_count_300ths_of_a_second() {
    assert_eq!([90, 130, 170].map(|seconds| seconds * SECOND), [27000, 39000, 51000]);
    let mut player = Stage::hall().play();
    player.world().start_timer(2);
    player.wait(1);
    assert!(player.shows(Readout::Timer { seconds: 1 }));
    assert_eq!(player.wait_until(|it| it.has_heard(Event::Sound(117))), 59);
}

#[test]
fn the_player_takes_no_damage_while_he_stands_on_an_object() {
    let mut stage = Stage::hall();
    stage.prop(20, [0, 0, 2000], [2000, 300, 2000]).flags(TemplateFlags::CLIMBABLE);
    stage
        .prop(969, [0, 0, 4500], [400; 3])
        .class(ObjectClass::Emitter, [2, 0, 0, 0, 0, 0])
        .value(1);
    let mut player = stage.play();
    player.run_to([0, 2500]);
    player.wait(20);
    assert_eq!(player.player().health, 255);
    player.run_to([2000, 3500]);
    player.wait(20);
    assert!(player.player().health < 255);
}

use cartwheel_reptar::placement::{PostFlags, RoomSettings};
use cartwheel_reptar::template::{ObjectClass, TemplateFlags};

use super::*;

const FLOOR: i32 = -1536;

pub(super) fn training() -> Stage {
    let mut stage = Stage::new(16, 0);
    stage.room(0, 20480..30720, -12288..-4096, FLOOR).room(4, 30720..40960, -12288..-4096, FLOOR);
    stage.player([25000, FLOOR, -8000]);
    stage.cue(RoomSettings { room: 4, script: 3, ..Default::default() });
    stage.character(3, 600, [35500, FLOOR, -8141]).route(1).traits([250, 500, 30000, 2]);
    stage
        .route(1, &[[35500, FLOOR, -8141], [39000, FLOOR, -8141]], PostFlags::WAIT)
        .post(1)
        .flags = PostFlags::WAIT;
    stage.toy(564, [32000, FLOOR, -5000], 200).class(ObjectClass::PiePool, [0; 6]);
    stage.toy(1016, [23000, FLOOR, -6000], 500).flags(TemplateFlags::CLIMBABLE);
    stage.item(835, 3, [27000, FLOOR, -6000]);
    stage.prop(121, [21000, FLOOR, -10000], [200, 1000, 1000]).leads_to(1);
    stage
}

fn lessons(player: &Player) -> Vec<u16> {
    player
        .seen
        .iter()
        .filter_map(|it| if let Screen::Training(string) = it { Some(string - 237) } else { None })
        .collect()
}

#[test]
fn level_16_is_won() {
    let mut player = play(&training());
    player.gather(835);
    player.handle(&player.nearest(1016).unwrap(), GRAB);
    player.wait(10);
    player.press(GRAB);
    player.run_to([24000, -9000]);
    player.run_until([31000, -8141], |it| it.player().carried.is_some());
    assert!(player.shows(Readout::Timer { seconds: 30 }));

    // The fifth hit ends the toss, long before its timer does.
    assert_eq!(toss_at(&mut player, 600), [250, 200, 150, 100, 50]);
    assert_eq!((player.has_heard(Event::Sound(117)), player.position().x), (false, 31000));
    assert_eq!((player.cards(), lessons(&player)), (vec![711], vec![2, 3, 5, 6, 8, 1, 28, 27]));

    player.handle(&player.nearest(121).unwrap(), ACTION);
    player.expect(16, Outcome::Won);
    assert_eq!((player.level(), player.progress().unspent_bars()), (1, 1));
}

#[test]
fn level_16s_toss_ends_with_its_timer_and_begins_again_at_every_entry() {
    let mut player = training().play();
    for _ in 0..2 {
        player.run_to([29000, -8141]);
        player.run_until([31000, -8141], |it| it.player().carried.is_some());
        player.hold(Buttons::UP, 20);
        assert_eq!(player.position().x, 31189);
        assert_eq!(player.wait_until(|it| it.player().carried.is_none()), 880);
    }
}

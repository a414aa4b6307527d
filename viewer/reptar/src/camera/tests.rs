use cartwheel_reptar::placement::RoomSettings;

use super::*;
use crate::testing::{Event, FEET, Player, Stage, trig};

fn offset(player: &Player) -> Vector {
    player.camera().eye - player.position()
}

#[test]
fn a_field_of_view_gives_its_projection_distance() {
    let distance = |field_of_view| {
        Camera::new(Framing { field_of_view, ..Framing::default() }).projection_distance(&trig())
    };
    assert_eq!([612, 712, 952].map(distance), [315, 263, 178]);
}

#[test]
fn a_look_takes_42_frames_out_and_84_in_all() {
    let mut player = Stage::hall().play();
    player.step(Buttons::R2);
    let headings: Vec<i32> = (0..90)
        .map(|_| {
            let heading = player.camera().heading;
            player.wait(1);
            heading
        })
        .collect();
    let farthest = *headings.iter().max().unwrap();
    assert!((335..=355).contains(&farthest), "{farthest}");
    assert_eq!(headings.iter().position(|&it| it == farthest), Some(41));
    assert_eq!(headings.iter().position(|&it| it == 0), Some(83));
}

#[test]
fn it_starts_behind_the_player_or_at_a_side_if_there_is_no_room() {
    assert_eq!(offset(&Stage::hall().play()), Vector::new(0, -768 - 1024, -4096));
    assert_eq!(offset(&Stage::hall().wall(-8192..8192, -4096..-3072).play()).z, -2048);
    assert_eq!(offset(&Stage::hall().wall(-8192..8192, -2048..-1024).play()).z, 4096);
}

#[test]
fn it_keeps_its_distance_and_comes_round_behind_a_player_at_rest() {
    let mut player = Stage::hall().play();
    for _ in 0..20 {
        player.step(Buttons::RIGHT);
        assert!((1024..=4810).contains(&offset(&player).flat().length()));
    }
    player.wait(200);
    let turn = crate::maths::turn_between(player.camera().heading, player.player().heading);
    assert!(turn.abs() < 40 && player.player().heading > 900, "{turn}");
    let eye = player.camera().eye;
    player.wait(5);
    assert_eq!(player.camera().eye, eye);
}

#[test]
fn r1_cuts_to_behind_the_player() {
    let mut player = Stage::hall().play();
    player.hold(Buttons::DOWN, 13);
    player.step(Buttons::R1);
    assert!(player.events().contains(&Event::CameraCut));
    assert!((player.camera().heading - player.player().heading).abs() < 170);
}

#[test]
fn a_rooms_camera_is_fixed_at_its_post_or_follows_at_its_height() {
    let mut stage = Stage::hall();
    stage.room(1, 8192..16384, -8192..8192, 0).post(1).position = [15000, -3000, 5000];
    stage.cue(RoomSettings {
        room: 1,
        camera: RoomCamera::Fixed,
        camera_post: 1,
        ..Default::default()
    });
    stage.cue(RoomSettings { room: 0, camera: RoomCamera::FollowAt2000, ..Default::default() });
    let mut player = stage.play();
    player.run_to([10000, 0]);
    player.wait(20);
    assert_eq!(player.camera().eye, Vector::new(15000, -3000, 5000));
    let in_view = player.camera().rotation * -offset(&player);
    assert!(in_view.x.abs() < 20 && in_view.z > 7000, "{in_view:?}");
    player.run_until([0, 0], |it| it.player().room == 0);
    assert_eq!(player.camera().eye.y, FEET - 768 - 2000);
}

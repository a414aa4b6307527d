//! The stage of the opening cinematic.

use cartwheel_reptar::placement::{Placements, RoomCamera, RoomSettings};
use glam::vec3;

use super::house::{DAY, START};
use super::{Place, first, object};
use crate::disc::art::Art;
use crate::disc::cast::Character;
use crate::disc::furniture::Prop::{BeachBall, Flowers, Sofa, Tree};
use crate::disc::plan::{Plan, Zone};

/// The id by which the cinematic names the ball.
pub(in crate::disc) const TOY_ID: u16 = 54;

pub(in crate::disc) const YARD: Place = Place {
    database: 22,
    title: "The Yard",
    tries: 0,
    way_home: START,
    plan: Plan {
        origin: [0; 3],
        rows: &["********", "*......*", "*......*", "*......*", "*......*", "********"],
        zones: &[Zone { x: 0..8, z: 0..6, rooms: 1, level: 0, look: [Art::Lawn, Art::Bricks] }],
        daylight: vec3(122.0, 122.0, 116.0),
        sky: DAY,
    },
    cast: &[(Character::Fox, [250, 0, 300], 90)],
    furnishings: &[
        (BeachBall, [600, 22, 300], 0),
        (Tree, [600, 0, 420], 0),
        (Flowers, [200, 0, 440], 0),
    ],
    dress,
};

/// As on the game's own stage, a model, a camera's post and a room are named but missing.
fn dress(plan: &Plan, all: &mut Placements) {
    first(all, BeachBall as u16).id = TOY_ID;
    all.objects.push(object(plan, Sofa as u16, [400, 0, 400], 0));
    let fixed = |room| RoomSettings {
        room,
        camera: RoomCamera::Fixed,
        camera_post: 9,
        ..Default::default()
    };
    all.rooms = vec![fixed(0), fixed(5)];
}

use cartwheel_mkds::kcl::{Attribute, Surface};

use super::support::*;

fn from_kart(race: &Race) -> Vector {
    race.camera().eye() - race.kart().position
}

#[test]
fn a_reset_puts_the_eye_58_behind_and_34_above_and_then_it_keeps_58_away() {
    assert_eq!(from_kart(&Ground::plain().grid()), Vector::whole(0, 34, -58));
    let race = at_speed();
    assert!((from_kart(&race).length() - Fx::whole(58)).abs() < Fx(60));
    assert!(
        (race.camera().target() - race.kart().position - Vector::whole(0, 20, 0)).length() < Fx(8)
    );
}

#[test]
fn the_view_widens_in_a_boost_twice_as_fast_as_it_narrows() {
    let mut race = at_speed();
    race.boost(0);
    let mut view = |ticks| {
        race.hold(A, ticks);
        race.camera().half_view().0
    };
    assert_eq!([view(1), view(60), view(29), view(100)], [5550, 6000, 5975, 5500]);
}

#[test]
fn the_camera_ignores_most_of_a_hop() {
    let race = at_speed().after(A | R, 7);
    let rise = |height: Fx| height - Fx::whole(GROUND);
    assert!(
        rise(race.kart().position.y) > Fx::whole(3)
            && rise(race.camera().target().y) < Fx::whole(21)
    );
}

#[test]
fn a_drift_swings_the_eye_25_units_to_one_side() {
    let swings = [LEFT, RIGHT].map(|side| drifting(side).after(A | R, 150).camera().swing.0 / 1024);
    assert_eq!(swings, [99, -99]);
}

#[test]
fn uphill_the_eye_drops_and_steeply_downhill_it_rises() {
    let offset = |rise: i32| {
        let slope = [(-900, -1), (-900, 1), (900, 1), (900, -1)]
            .map(|(x, z)| [x, GROUND + z * rise, z * 200]);
        Ground::empty().quad(Attribute::of(Surface::Road), slope).race().camera().slope.0 / 4096
    };
    assert_eq!([50, -50, -100].map(offset), [-10, 0, 6]);
}

#[test]
fn a_floor_lifts_the_eye_and_a_wall_behind_pushes_it_in() {
    let height =
        |surface| from_kart(&Ground::plain().floor(surface, -90..-30, GROUND + 25).race()).y;
    assert!(height(Surface::Road) >= Fx::whole(35) && height(Surface::OutOfBounds) < Fx::whole(34));
    let pushed = |surface| {
        let behind = [[900, 0, -52], [900, 900, -52], [-900, 900, -52], [-900, 0, -52]];
        Ground::plain().quad(Attribute::of(surface), behind).race().camera().wall.z.is_positive()
    };
    assert_eq!([Surface::Wall, Surface::WallNotForCamera].map(pushed), [true, false]);
}

#[test]
fn backing_into_a_wall_draws_the_eye_in() {
    let behind = [[900, 0, -90], [900, 900, -90], [-900, 900, -90], [-900, 0, -90]];
    let mut race = Ground::plain().quad(Attribute::of(Surface::Wall), behind).race();
    let distances = (0..40).map(|_| {
        race.tick(B);
        from_kart(&race).length()
    });
    assert!(distances.min().unwrap() < Fx::whole(55));
}

#[test]
fn in_a_fall_the_eye_follows_by_a_share_that_dwindles() {
    let mut race = Ground::empty().grid();
    race.until_cue(NOTHING, Cues::FALL);
    let (eye, position) = (race.camera().eye(), race.kart().position);
    let dropped = race.hold(NOTHING, 1).position - position;
    assert_eq!(race.camera().eye() - eye, dropped * (Fx(3686) * Fx(3686)));
}

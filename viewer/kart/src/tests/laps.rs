//! Checkpoints, laps and ranks.

use cartwheel_core::{Fx32, Warnings};
use cartwheel_mkds::nkm::{Checkpoint, Group, Index, Links};

use super::support::*;
use crate::{Course, Error, Setup};

/// Eight lines round a ring of radius 1000, from beside the start. Lines 2 and 5 are the keys.
fn ring() -> Ground {
    let mut ground = Ground::plain().straight_route();
    let line = |index: u16| {
        let end = |radius| {
            let point = on_ring(f64::from(index), radius);
            [point.x.into(), point.z.into()]
        };
        let key = Index([2, 5].iter().position(|&it| it == index).map_or(-1, |key| key as i16));
        Checkpoint {
            key,
            distance: Fx::whole(750).into(),
            ..Checkpoint::between(end(500.0), end(1500.0))
        }
    };
    ground.map.checkpoints = (0..8).map(line).collect();
    ground.map.checkpoint_groups = vec![circuit(8)];
    ground
}

fn on_ring(cells: f64, radius: f64) -> Vector {
    let (sin, cos) = (cells * std::f64::consts::TAU / 8.0).sin_cos();
    [1000.0 - radius * cos, GROUND.into(), 30.0 + radius * sin].map(Fx32::from_f64).into()
}

impl Race {
    /// Puts a racer in the middle of each of these cells for two ticks. Gives its cell and its lap.
    fn visit(&mut self, racer: usize, cells: impl IntoIterator<Item = u8>) -> (usize, i32) {
        for cell in cells {
            self.racers[racer].kart.position =
                on_ring(f64::from(cell) + 0.5, 900.0 + 40.0 * racer as f64);
            self.hold(NOTHING, 2);
        }
        (self.racers[racer].checkpoint(), self.racers[racer].progress.lap)
    }
}

const LAP: [u8; 8] = [1, 2, 3, 4, 5, 6, 7, 0];

#[test]
fn the_grid_is_the_end_of_lap_0_and_crossing_the_line_times_nothing() {
    let mut race = ring().race();
    assert_eq!([race.visit(0, []), race.visit(0, [0])], [(7, 0), (0, 1)]);
    assert_eq!((race.racers()[0].lap(), race.racers()[0].record().ticks()), (1, 0));
}

#[test]
fn progress_is_the_share_of_the_cells_and_of_the_laps() {
    let mut race = ring().race();
    race.visit(0, [0, 1]);
    let progress = &race.racers[0].progress;
    assert_eq!(
        (progress.at.through, race.course().checkpoints.progress(progress.at), progress.of_race),
        (Fx::HALF, Fx(768), Fx(256))
    );
    assert_eq!(race.course().checkpoints.gates, [Fx(1536), Fx(3072)]);
}

#[test]
fn a_cell_beyond_the_next_key_is_refused_and_outside_every_cell_nothing_changes() {
    let mut race = ring().race();
    assert_eq!(race.visit(0, [0, 1, 3]), (1, 1));
    race.kart_mut().position = Vector::whole(1000, GROUND, 30);
    race.tick(NOTHING);
    assert_eq!(race.visit(0, []), (1, 1));
    assert_eq!(race.visit(0, [2, 4, 7, 0]), (0, 1), "without the last key there is no lap");
}

#[test]
fn backing_over_the_line_takes_a_lap_away_and_only_a_new_highest_is_timed() {
    let mut race = ring().race();
    race.visit(0, [0]);
    assert_eq!(
        [race.visit(0, LAP), race.visit(0, [7]), race.visit(0, [0])],
        [(0, 2), (7, 1), (0, 2)]
    );
    race.visit(0, LAP);
    assert_eq!(race.racers()[0].record().lap_ticks, [17, 20]);
}

#[test]
fn the_last_lap_finishes_the_race_and_hands_the_kart_to_a_cpu() {
    let mut race = ring().race();
    race.visit(0, [0].into_iter().chain(LAP).chain(LAP));
    assert!(!race.is_over() && race.racers[0].driver.is_none());
    race.visit(0, LAP);
    assert!(race.is_over() && race.racers()[0].lap() == 3);
    assert_eq!(race.kart().tuning.grip[6], Fx(800));
    assert!(race.hold(B, 10).speed.is_positive());
}

#[test]
fn ranks_follow_progress_and_finishers_stay_put() {
    let mut race = Race::new(ring().course(), &Setup { laps: Some(1), ..grand_prix(3) }, None)
        .unwrap()
        .after(NOTHING, 180);
    assert_eq!(race.order(), [1, 2, 0], "the player starts last");
    race.visit(2, [0, 1]);
    race.visit(0, [0, 1, 2]);
    assert_eq!(race.order(), [0, 2, 1]);
    race.visit(2, LAP);
    race.visit(0, LAP.into_iter().chain([1, 2]));
    assert_eq!(race.order(), [2, 0, 1]);
}

#[test]
fn a_freezing_cell_keeps_the_ranks_as_they_were() {
    let mut ground = ring();
    ground.map.checkpoints[7].freezes_ranking = true;
    let mut race = Race::new(ground.course(), &grand_prix(2), None).unwrap();
    race.racers[1].kart.position = on_ring(7.1, 1000.0);
    race.hold(NOTHING, 2);
    assert_eq!((race.order(), race.racers[0].progress.at.through), (&[1, 0][..], Fx(4096 - 800)));
}

#[test]
fn checkpoints_stop_while_a_kart_falls() {
    let mut race = ring().race();
    race.visit(0, [0]);
    race.kart_mut().position.y = Fx::whole(-5);
    race.tick(NOTHING);
    assert_eq!(race.visit(0, [1, 2]), (0, 1));
}

#[test]
fn the_wrong_way_is_more_than_110_degrees_from_the_cells_direction() {
    let is_wrong = |degrees| {
        let mut race = ring().race();
        race.kart_mut().yaw = Angle::from_degrees(Fx::whole(degrees));
        race.visit(0, [0]);
        race.racers()[0].is_going_the_wrong_way()
    };
    assert_eq!([109, 111, -111].map(is_wrong), [false, true, true]);
}

#[test]
fn parallel_groups_share_their_progress_and_the_length_takes_their_mean() {
    let mut ground = ring();
    let detour = Checkpoint { distance: Fx::whole(950).into(), ..ground.map.checkpoints[4] };
    ground.map.checkpoints.push(detour);
    let group = |first, count, order, next, previous| Group { first, count, order, next, previous };
    ground.map.checkpoint_groups = vec![
        group(0, 4, 0, Links::to([1, 2]), Links::to([3])),
        group(4, 1, 1, Links::to([3]), Links::to([0])),
        group(8, 1, 1, Links::to([3]), Links::to([0])),
        group(5, 3, 2, Links::to([0]), Links::to([1, 2])),
    ];
    let checkpoints = &ground.course().checkpoints;
    let progress =
        |cell| checkpoints.progress(checkpoints.locate(cell, on_ring(4.5, 1000.0)).unwrap());
    assert_eq!([progress(4), progress(8), progress(0)], [Fx(2048); 3]);
    assert_eq!(checkpoints.length, Fx::whole(7 * 750 + 850));
}

#[test]
fn what_a_course_lacks_is_named() {
    let judge = |change: fn(&mut Ground)| {
        let (mut ground, mut warnings) = (ring(), Warnings::new());
        change(&mut ground);
        let course = Course::new(ground.collision(), ground.map, None, &mut warnings);
        let race = course.and_then(|course| Race::new(course.into(), &grand_prix(8), None));
        race.map_or_else(|error| error.to_string(), |_| warnings.as_slice().join("; "))
    };
    assert_eq!(judge(|_| {}), "");
    assert!(judge(|it| it.map.starts.clear()).contains("no start point"));
    assert!(judge(|it| it.map.starts.push(it.map.starts[0])).contains("battle"));
    assert!(judge(|it| it.map.cpu_points.clear()).contains("no CPU route"));
    assert!(judge(|it| it.map.cpu_groups[0].next = Links::to([])).contains("leads nowhere"));
    assert!(judge(|it| it.map.checkpoints.clear()).contains("no checkpoints"));
    assert!(judge(|it| it.map.checkpoints[2].key = Index::NONE).contains("is key 0"));
    assert!(judge(|it| it.map.respawns.clear()).contains("respawn point 0"));
    assert_eq!(Race::new(ring().course(), &grand_prix(9), None).unwrap_err(), Error::KartCount(9));
}

#[test]
fn where_cells_overlap_the_five_ahead_or_behind_are_searched_before_the_rest() {
    // Twice round the ring, so that each place is in two cells.
    let mut ground = ring();
    ground.map.checkpoints.extend_from_within(..);
    ground.map.checkpoint_groups = vec![circuit(16)];
    let checkpoints = &ground.course().checkpoints;
    let found = |from, cells| checkpoints.locate(from, on_ring(cells, 1000.0)).unwrap().cell;
    assert_eq!([found(9, 2.5), found(9, 0.5), found(1, 2.5), found(0, 7.5)], [10, 8, 2, 15]);
}

#[test]
fn only_a_groups_last_cell_may_overshoot() {
    let checkpoints = &Ground::plain().course().checkpoints;
    let beyond = Vector::whole(0, 0, 3002);
    assert_eq!(checkpoints.locate(0, beyond).unwrap().through, Fx::ONE);
    let mut ground = Ground::plain();
    ground.map.checkpoint_groups = vec![
        Group { next: Links::to([1]), ..circuit(1) },
        Group { first: 1, order: 1, ..circuit(1) },
    ];
    assert_eq!(ground.course().checkpoints.locate(0, beyond).unwrap().through, Fx(4097));
}

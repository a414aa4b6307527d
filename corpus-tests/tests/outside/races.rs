//! Whole races of eight CPUs, on the demo's course and on the fan courses.

use std::hash::{DefaultHasher, Hash, Hasher};

use cartwheel_kart::math::Fx;
use cartwheel_kart::{Buttons, Class, Cues, Race, Racer};
use rayon::prelude::*;

use crate::racing::{LABORATORY, demo_course, eight_cpus, fan_course, on_the_grid};

const TEN_MINUTES: u32 = 36_000;
const CLASSES: [Class; 3] = [Class::Cc50, Class::Cc100, Class::Cc150];

/// Runs a race to its end, showing `watch` each racer that is still racing after each tick.
fn finish(mut race: Race, mut watch: impl FnMut(usize, &Racer)) -> Race {
    while !race.is_over() {
        assert!(
            race.ticks() < TEN_MINUTES,
            "{:#?}",
            race.racers().iter().map(Racer::record).collect::<Vec<_>>()
        );
        race.tick(Buttons::empty());
        let racing = race.racers().iter().enumerate().filter(|(_, racer)| !racer.has_finished());
        racing.for_each(|(index, racer)| watch(index, racer));
    }
    assert!(race.racers().iter().all(|racer| racer.record().lap_ticks.len() == 3));
    race
}

fn assert_clean(race: &Race, what: &str) {
    for record in race.racers().iter().map(Racer::record) {
        assert_eq!((record.falls(), record.recoveries()), (0, 0), "{what}: {record:#?}");
    }
}

#[test]
fn eight_cpus_finish_the_demo_with_no_fall_or_recovery_for_seeds_1_to_20() {
    let course = demo_course();
    for (seed, class) in
        (1..=20).map(|seed| (seed, Class::Cc150)).chain([(1, Class::Cc50), (1, Class::Cc100)])
    {
        let mut setup = eight_cpus(seed);
        setup.class = class;
        assert_clean(
            &finish(on_the_grid(&course, &setup), |_, _| {}),
            &format!("seed {seed}, {class:?}"),
        );
    }
}

#[test]
fn on_the_demo_cpus_drift_earn_mini_turbos_jump_ride_the_block_and_go_upside_down() {
    let (mut cues, mut riding, mut inverted) = ([Cues::empty(); 8], [0; 8], [0; 8]);
    let race = finish(on_the_grid(&demo_course(), &eight_cpus(1)), |index, racer| {
        let kart = racer.kart();
        cues[index] |= kart.cues();
        riding[index] += u32::from(kart.is_riding());
        inverted[index] += u32::from(kart.is_grounded() && kart.axes().up.y < Fx(-3900));
    });
    assert!(riding.iter().all(|&ticks| ticks > 3 * 25), "{riding:?}");
    assert!(inverted.iter().all(|&ticks| ticks > 3 * 5), "{inverted:?}");
    assert!(
        cues.iter().all(|cues| cues.contains(Cues::JUMP | Cues::BOOST | Cues::LANDING)),
        "{cues:?}"
    );
    let earners =
        race.racers().iter().map(Racer::record).filter(|it| it.drifts > 0 && it.mini_turbos > 0);
    assert!(
        earners.count() >= 6,
        "{:#?}",
        race.racers().iter().map(Racer::record).collect::<Vec<_>>()
    );
}

#[test]
fn a_seed_gives_one_race_on_any_thread_and_another_seed_gives_another() {
    let course = demo_course();
    let hash = |setup| {
        let (mut race, mut hasher) = (on_the_grid(&course, setup), DefaultHasher::new());
        for _ in 0..1500 {
            race.tick(Buttons::empty());
            race.state_hash().hash(&mut hasher);
        }
        hasher.finish()
    };
    let setups = [7, 7, 8].map(eight_cpus);
    let here = hash(&setups[0]);
    let elsewhere: Vec<_> = setups.par_iter().map(hash).collect();
    assert_eq!(elsewhere.iter().map(|&hash| hash == here).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
#[ignore = "needs the corpus"]
fn all_eight_finish_the_flat_fan_courses_with_no_fall() {
    for name in ["triangle", "blank", "bank_slot"] {
        let course = fan_course(&format!("rocoloco321_GKDS-HDR/{name}"));
        for (seed, class) in (1..=6).zip(CLASSES.into_iter().cycle()) {
            let mut setup = eight_cpus(seed);
            setup.class = class;
            assert_clean(
                &finish(on_the_grid(&course, &setup), |_, _| {}),
                &format!("{name}, seed {seed}"),
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn on_the_laboratory_every_kart_passes_each_checkpoint_in_order_and_flies_the_cannon() {
    let course = fan_course(LABORATORY);
    let cells = course.map().checkpoints.len();
    for (seed, class) in (1..=9).zip(CLASSES.into_iter().cycle()) {
        let mut setup = eight_cpus(seed);
        setup.class = class;
        // The grid is in the last cell. A respawn may go back, but nothing may skip ahead.
        let (mut reached, mut cell, mut flights) = ([0; 8], [0; 8], [0; 8]);
        let race = finish(on_the_grid(&course, &setup), |index, racer| {
            let step = (racer.checkpoint() + 1 + cells - cell[index] % cells) % cells;
            cell[index] =
                if step > cells / 2 { cell[index] + step - cells } else { cell[index] + step };
            assert!(
                cell[index] <= reached[index] + 1,
                "seed {seed}: kart {index} skipped a checkpoint"
            );
            reached[index] = reached[index].max(cell[index]);
            flights[index] += u32::from(racer.kart().cues().contains(Cues::CANNON));
        });
        assert_eq!(reached, [3 * cells; 8], "seed {seed}");
        assert!(flights.iter().all(|&flights| flights >= 3), "seed {seed}: {flights:?}");
        for record in race.racers().iter().map(Racer::record) {
            assert!(record.recoveries() <= 1, "seed {seed}: {record:#?}");
        }
    }
}

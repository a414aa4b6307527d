use cartwheel_core::Fx32;
use cartwheel_nitro::spa::{Resource, Spa, Texture};
use cartwheel_particles::{Emitter, HalfRate};

use super::support::*;
use crate::Setup;

fn archive() -> Spa {
    let resource =
        Resource { rate: Fx32::ONE, particle_life: 3, interval: 1, ..Resource::default() };
    let mut resources = vec![resource; 127];
    resources[18].user_data = 0x40;
    Spa { resources, textures: vec![Texture::default()], ..Spa::default() }
}

fn at_start() -> Race {
    Race::new(Ground::plain().course(), &time_trial(), Some(&archive()))
        .unwrap()
        .after(NOTHING, 180)
}

fn smoking() -> Race {
    let mut race = at_start().after(A, 150);
    race.until_cue(A | R | RIGHT, Cues::DRIFT);
    race
}

fn red() -> Race {
    let mut race = smoking();
    race.charge_once();
    race.charge_once();
    race
}

impl Race {
    fn emitter(&self, resource: usize) -> Option<&Emitter> {
        self.particles()
            .unwrap()
            .emitters()
            .map(|(_, it)| it)
            .filter(|it| it.resource() == resource)
            .last()
    }

    /// The resources of the emitters, oldest first.
    fn emitting(&self) -> Vec<usize> {
        let mut resources: Vec<_> =
            self.particles().unwrap().emitters().map(|(_, it)| it.resource()).collect();
        resources.reverse();
        resources
    }

    fn ticks_until(&mut self, buttons: Buttons, resource: usize, is_there: bool) -> u32 {
        let is_done = |_: &u32| {
            self.tick(buttons);
            self.emitter(resource).is_some() == is_there
        };
        (1..99).find(is_done).unwrap()
    }
}

#[test]
fn the_manager_has_40_emitter_slots_and_120_particle_slots() {
    let race = at_start();
    let manager = race.particles().unwrap();
    assert_eq!(
        (manager.free_emitter_slots().count(), manager.free_particle_slots().count()),
        (40, 120)
    );
}

#[test]
fn a_wheel_is_outboard_of_its_tyre_at_ground_level_in_particle_units() {
    let race = at_start();
    let wheels = race.racers[0].effects.wheels(race.kart());
    let base = race.kart().position;
    assert_eq!(
        wheels.map(|it| it.point),
        [34816, -34816].map(|x| (base + Vector::raw(x, 0, -24576)) >> 4)
    );
    assert_eq!(wheels.map(|it| it.axis), [1843, -1843].map(|x| Vector::raw(x, 3277, -1843)));
}

#[test]
fn smoke_starts_with_a_drift_inherits_the_last_ticks_velocity_and_lives_on_after() {
    let mut race = smoking().after(A | R, 3);
    assert_eq!(race.emitting(), [20, 20]);
    let inherited = (race.kart().velocity.raised(Fx(3485)) >> 4) * Fx(2867);
    race.tick(A | R);
    let (smoke, wheel) = (race.emitter(20).unwrap(), race.racers[0].effects.wheels(race.kart())[0]);
    assert_eq!((smoke.alpha, smoke.size, smoke.birth_velocity), (28, Fx32::ONE, inherited.into()));
    assert_eq!(smoke.position(), (wheel.point - inherited).into());
    race.tick(A);
    assert!(race.emitter(20).unwrap().is_stopped && race.particles().unwrap().particle_count() > 0);
    assert_eq!(race.after(A, 5).emitting(), [0; 0]);
}

#[test]
fn a_blue_flare_is_attached_for_8_ticks_and_holds_the_smoke() {
    let mut race = smoking();
    race.charge_once();
    assert_eq!(race.emitting(), [20, 20, 126, 126]);
    assert!(race.emitter(20).unwrap().holds_births);
    assert_eq!(race.ticks_until(A | R, 126, false), 8);
    assert!(!race.emitter(20).unwrap().holds_births);
}

#[test]
fn a_red_flare_is_attached_for_10_ticks_and_sparks_start_on_the_11th() {
    let mut race = red();
    assert!(race.emitter(20).is_none_or(|smoke| smoke.is_stopped));
    assert!(race.emitting().ends_with(&[22, 23, 22, 23]));
    assert_eq!(race.ticks_until(A | R, 22, false), 10);
    assert_eq!(race.emitting(), [17, 18, 17, 18]);
    assert_eq!(red().ticks_until(A | R, 17, true), 10);
    assert_eq!(
        [17, 18].map(|it| race.emitter(it).unwrap().half_rate),
        [HalfRate::Off, HalfRate::OddTicks]
    );
}

#[test]
fn sparks_pause_in_the_air_and_go_out_on_the_11th_tick_after_the_drift() {
    let mut race = red().after(A | R, 12);
    race.kart_mut().position.y += Fx::whole(3);
    assert_eq!(
        [1, 5].map(|ticks| race.clone().after(A | R, ticks).emitter(17).unwrap().holds_births),
        [true, false]
    );
    race.hold(A | R, 5);
    race.tick(A);
    assert!(race.emitter(17).unwrap().holds_births);
    assert_eq!(race.ticks_until(A, 17, false), 10);
}

#[test]
fn ending_a_drift_cancels_pending_sparks_and_damage_stops_everything() {
    assert_eq!(red().after(A | R, 5).after(A, 12).emitting(), [0; 0]);
    let mut race = smoking();
    race.spin(0, 1);
    assert_eq!(race.after(A | R, 6).emitting(), [0; 0]);
}

#[test]
fn a_pivot_smokes_until_a_pedal_is_lifted() {
    let race = at_start().after(A | B | LEFT, 30);
    assert_eq!(race.emitting(), [20, 20]);
    assert_eq!(race.after(A, 6).emitting(), [0; 0]);
}

#[test]
fn only_the_kart_next_in_rank_has_effects_too_and_at_low_detail() {
    let setup = Setup { has_autopilot: false, ..grand_prix(3) };
    let race =
        Race::new(Ground::plain().straight_route().course(), &setup, Some(&archive())).unwrap();
    let shown = |index: usize, cues, ticks| {
        let (mut race, mut particles) =
            (race.clone(), crate::effects::Particles::new(&archive(), 0));
        let racer = &mut race.racers[index];
        racer.kart.drift.is_on = true;
        for tick in 0..ticks {
            racer.kart.cues = if tick == 0 { cues } else { Cues::empty() };
            racer.effects.update(&racer.kart, true, &mut particles);
        }
        particles.manager.emitters().map(|(_, it)| it.resource()).collect::<Vec<_>>()
    };
    assert_eq!([shown(2, Cues::DRIFT, 1), shown(2, Cues::RED, 11)], [[21, 21], [19, 19]]);
    let pivoting = |index: usize| {
        let mut race = race.clone().after(NOTHING, 5);
        race.racers[index].kart.steering.is_pivoting = true;
        race.after(NOTHING, 1).emitting().len()
    };
    assert_eq!([0, 1, 2].map(pivoting), [2, 0, 2]);
}

//! What the reference traces do not reach. The traces themselves run through `cartwheel trace`.

use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Fx32, Warnings};
use cartwheel_nitro::spa::{Resource, Shape, Spa};
use cartwheel_particles::math::Vector;
use cartwheel_particles::{Camera, CreateError, Generation, Manager, Moment, Random, Settings};

const EVERYTHING: &[u8] = include_bytes!("vectors/23_everything/effect.spa");

fn manager(change: impl FnOnce(&mut Resource)) -> Manager {
    let mut archive =
        Spa::read(include_bytes!("vectors/00_first/effect.spa"), &mut Warnings::new()).unwrap();
    change(&mut archive.resources[0]);
    Manager::new(&archive, Settings::default())
}

#[test]
fn a_missing_or_undefined_resource_is_named() {
    let error = manager(|_| {}).create(1, Vector::ZERO).unwrap_err();
    assert_eq!(error, CreateError::Missing { resource: 1, count: 1 });
    let error = manager(|resource| resource.options.shape = Shape::Other(Bits::new(12)))
        .create(0, Vector::ZERO);
    assert_eq!(
        error.unwrap_err().to_string(),
        "resource 0 has no defined result: there is no shape 12"
    );
}

#[test]
fn a_freed_emitters_id_does_not_reach_its_successor() {
    let mut manager = manager(|_| {});
    let first = manager.create(0, Vector::ZERO).unwrap().unwrap();
    manager.delete(first);
    let second = manager.create(0, Vector::ZERO).unwrap().unwrap();
    assert_eq!(first.slot(), second.slot());
    assert!(manager.emitter_mut(first).is_none() && manager.emitter_mut(second).is_some());
}

#[test]
fn a_burst_that_is_not_yet_updated_shows_its_slots_last_polygon_id() {
    let (mut manager, mut random) = (manager(|_| {}), Random::new(0));
    let first = manager.create(0, Vector::ZERO).unwrap().unwrap();
    manager.tick(&mut random);
    manager.delete(first);
    let second = manager.create(0, Vector::ZERO).unwrap().unwrap();
    manager.emitter_mut(second).unwrap().is_frozen = true;
    manager.burst(second, &mut random);
    manager.burst(second, &mut random);
    manager.tick(&mut random);
    let (_, emitter) = manager.emitters().next().unwrap();
    let parents = manager.particles(emitter, Generation::Parent);
    let ids: Vec<_> = parents.map(|(slot, particle)| (slot, particle.polygon_id)).collect();
    assert_eq!(ids, [(118, 0), (119, 14)]);
}

#[test]
fn a_routine_runs_around_each_update() {
    let (mut manager, mut seen) = (manager(|_| {}), Vec::new());
    manager.create(0, Vector::ZERO).unwrap();
    manager.tick_with(&mut Random::new(0), |moment, _, emitter| {
        emitter.holds_births = true;
        seen.push((moment, emitter.age()));
    });
    assert_eq!(
        (seen, manager.particle_count()),
        (vec![(Moment::Before, 0), (Moment::After, 1)], 0)
    );
}

#[test]
fn a_span_sets_the_middle_the_axis_and_half_the_length() {
    let mut manager = manager(|resource| resource.position = [Fx32::ONE; 3]);
    let id = manager.create(0, Vector::ZERO).unwrap().unwrap();
    let emitter = manager.emitter_mut(id).unwrap();
    emitter.span(Vector::new(-1, 0, 0), Vector::new(2999, -4000, 12000));
    assert_eq!(emitter.position(), Vector::new(1499, -2000, 6000));
    assert_eq!((emitter.axis, emitter.length), ([945, -1260, 3781].map(Fx16), Fx32(6500)));
}

#[test]
fn an_emitter_that_keeps_its_slot_emits_again_when_its_age_wraps() {
    let mut manager =
        manager(|resource| (resource.emitter_life, resource.options.auto_remove) = (1, false));
    let mut random = Random::new(0);
    manager.create(0, Vector::ZERO).unwrap();
    (0..65536).for_each(|_| manager.tick(&mut random));
    assert_eq!(manager.particle_count(), 0);
    manager.tick(&mut random);
    assert_eq!(manager.particle_count(), 1);
}

#[test]
fn any_field_values_run_without_an_overflow() {
    let camera =
        Camera { rotation: [Vector::new(i32::MIN, i32::MAX, i32::MIN); 3], translation: Vector::X };
    let (mut numbers, mut quads) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut bytes = EVERYTHING.to_vec();
        for _ in 0..12 {
            let values = [0, 0x7F, 0x80, 0xFF, numbers.u8(..)];
            bytes[numbers.usize(36..244)] = values[numbers.usize(..values.len())];
        }
        let archive = Spa::read(&bytes, &mut Warnings::new()).unwrap();
        let (mut manager, mut random) =
            (Manager::new(&archive, Settings::default()), Random::new(0));
        manager.create(0, Vector::new(i32::MAX, i32::MIN, 0)).ok();
        for _ in 0..12 {
            manager.tick(&mut random);
            manager.draw(&camera, |_| quads += 1);
        }
    }
    assert!(quads > 100_000, "only {quads} quads were drawn");
}

#[test]
fn running_and_drawing_allocate_nothing() {
    let archive = Spa::read(EVERYTHING, &mut Warnings::new()).unwrap();
    let (mut manager, mut random) = (Manager::new(&archive, Settings::default()), Random::new(0));
    let camera = Camera { rotation: [Vector::X, Vector::Y, Vector::Z], translation: Vector::ZERO };
    let mut quads = 0;
    let allocations = allocation_counter::measure(|| {
        for _ in 0..200 {
            manager.create(0, Vector::ZERO).unwrap();
            manager.tick(&mut random);
            manager.draw(&camera, |_| quads += 1);
        }
    });
    assert!(quads > 1000 && allocations.count_total == 0, "{quads} quads, {allocations:?}");
}

//! Particle updates a second, on one core, for the heaviest of the reference archives.

use cartwheel_core::Warnings;
use cartwheel_nitro::spa::Spa;
use cartwheel_particles::math::Vector;
use cartwheel_particles::{Manager, Random, Settings};
use divan::Bencher;
use divan::counter::ItemsCount;

/// It has all four channels, all six behaviours and children.
const ARCHIVE: &[u8] = include_bytes!("../tests/vectors/23_everything/effect.spa");
const TICKS: usize = 200;

fn main() {
    divan::main();
}

/// Runs the ticks, and counts the particles that each leaves alive. Those that die in a tick are
/// updated too, so the count is on the low side.
fn run((mut manager, mut random): (Manager, Random)) -> usize {
    let mut tick = |_| {
        manager.tick(&mut random);
        manager.particle_count()
    };
    (0..TICKS).map(&mut tick).sum()
}

#[divan::bench]
fn updates(bencher: Bencher) {
    let mut archive = Spa::read(ARCHIVE, &mut Warnings::new()).unwrap();
    archive.resources.iter_mut().for_each(|resource| resource.emitter_life = 0);
    let mut settings = Settings::default();
    settings.particle_slots = 4000;
    let mut manager = Manager::new(&archive, settings);
    for resource in (0..archive.resources.len()).cycle().take(40) {
        manager.create(resource, Vector::ZERO).unwrap();
    }
    let start = || (manager.clone(), Random::new(0));
    bencher.counter(ItemsCount::new(run(start()))).with_inputs(start).bench_values(run);
}

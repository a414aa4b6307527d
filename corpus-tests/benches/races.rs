//! Whole races of eight CPUs, with their drift effects, on one core. An item is one second of
//! racing, so the rate is the multiple of real time.

#[path = "../tests/outside/racing.rs"]
mod racing;
#[path = "../tests/outside/support.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use std::sync::Arc;

use cartwheel_kart::{Buttons, Course, Race, TICKS_PER_SECOND};
use divan::Bencher;
use divan::counter::ItemsCount;

use crate::racing::{LABORATORY, demo_course, eight_cpus, fan_course, on_the_grid};

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 20)]
fn demo(bencher: Bencher) {
    races(bencher, &demo_course());
}

#[divan::bench(sample_count = 20, ignore)]
fn laboratory(bencher: Bencher) {
    races(bencher, &fan_course(LABORATORY));
}

fn races(bencher: Bencher, course: &Arc<Course>) {
    let run = |mut race: Race| {
        while !race.is_over() {
            race.tick(Buttons::empty());
        }
        race.ticks() / TICKS_PER_SECOND
    };
    let start = on_the_grid(course, &eight_cpus(1));
    bencher
        .counter(ItemsCount::new(run(start.clone())))
        .with_inputs(|| start.clone())
        .bench_values(run);
}

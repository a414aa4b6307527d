//! What a kart's rear wheels give off: smoke, the blue and red flares, and running sparks.

use std::hash::{Hash, Hasher};

use cartwheel_core::{Fx16, Fx32, Rgb555};
use cartwheel_nitro::spa::Spa;
use cartwheel_particles::{Emitter, EmitterId, Generation, HalfRate, Manager, Random, Settings};

use crate::kart::{Cues, Kart};
use crate::math::{Fx, Vector};

/// The archive's resources, for a detailed kart and for any other.
const SMOKE: [&[usize]; 2] = [&[20], &[21]];
const SPARKS: [&[usize]; 2] = [&[17, 18], &[19]];
const BLUE_FLARE: &[usize] = &[126];
const RED_FLARE: &[usize] = &[22, 23];
const BLUE_TICKS: u8 = 8;
const RED_TICKS: u8 = 10;
/// Sparks start, and go out, on this tick after they are asked to.
const SPARK_DELAY: u8 = 11;
const SMOKE_ALPHA: u8 = 28;
/// The share of the kart's velocity that smoke is born with.
const SMOKE_DRAG: Fx = Fx(2867);
const OUTBOARD: Fx = Fx(6144);
const SPRAY: Vector = Vector::raw(1843, 3277, -1843);
/// Particles live in the renderer's units, of sixteen world units.
const TO_PARTICLE_UNITS: u32 = 4;

/// A race's particles.
#[derive(Debug, Clone)]
pub(crate) struct Particles {
    pub(crate) manager: Manager,
    random: Random,
    half_rates: Vec<HalfRate>,
}

impl Particles {
    pub(crate) fn new(archive: &Spa, seed: u32) -> Self {
        Self {
            manager: Manager::new(archive, Settings::default()),
            random: Random::new(seed),
            half_rates: archive.resources.iter().map(HalfRate::in_mario_kart).collect(),
        }
    }

    pub(crate) fn tick(&mut self) {
        self.manager.tick(&mut self.random);
    }
}

impl Hash for Particles {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.random.hash(state);
        for (_, emitter) in self.manager.emitters() {
            emitter.hash(state);
            for generation in [Generation::Parent, Generation::Child] {
                self.manager
                    .particles(emitter, generation)
                    .for_each(|particle| particle.hash(state));
            }
        }
    }
}

/// A rear wheel, in particle units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Wheel {
    pub(crate) point: Vector,
    pub(crate) axis: Vector,
}

/// One effect's emitters, each with its wheel.
#[derive(Debug, Clone, Default, Hash)]
struct Group(Vec<(usize, EmitterId)>);

impl Group {
    /// A resource that is missing or cannot run is left out, as is one that finds no slot.
    fn restart(&mut self, resources: &[usize], wheels: [Wheel; 2], particles: &mut Particles) {
        self.delete(particles);
        for (index, wheel) in wheels.into_iter().enumerate() {
            for &resource in resources {
                let Ok(Some(id)) = particles.manager.create(resource, wheel.point.into()) else {
                    continue;
                };
                self.0.push((index, id));
                if let Some(emitter) = particles.manager.emitter_mut(id) {
                    emitter.half_rate = particles.half_rates[resource];
                }
            }
        }
    }

    fn delete(&mut self, particles: &mut Particles) {
        self.0.drain(..).for_each(|(_, id)| particles.manager.delete(id));
    }

    fn is_running(&self) -> bool {
        !self.0.is_empty()
    }

    fn each(&self, particles: &mut Particles, mut change: impl FnMut(usize, &mut Emitter)) {
        for &(wheel, id) in &self.0 {
            if let Some(emitter) = particles.manager.emitter_mut(id) {
                change(wheel, emitter);
            }
        }
    }

    fn hold_births(&self, particles: &mut Particles, holds: bool) {
        self.each(particles, |_, emitter| emitter.holds_births = holds);
    }

    fn attach(&self, wheels: [Wheel; 2], particles: &mut Particles) {
        self.each(particles, |wheel, emitter| {
            emitter.move_to(wheels[wheel].point.into());
            emitter.axis = wheels[wheel].axis.to_array().map(|part| Fx16(part.0 as i16));
        });
    }
}

/// A burst that follows the wheels for a few ticks.
#[derive(Debug, Clone, Default, Hash)]
struct Flare {
    group: Group,
    ticks: u8,
}

impl Flare {
    fn light(&mut self, resources: &[usize], wheels: [Wheel; 2], particles: &mut Particles) {
        self.group.restart(resources, wheels, particles);
        self.ticks = 0;
    }

    /// Whether it still burns, unless it was already out.
    fn burn(&mut self, life: u8, wheels: [Wheel; 2], particles: &mut Particles) -> Option<bool> {
        self.group.is_running().then(|| {
            self.ticks += 1;
            match self.ticks <= life {
                true => self.group.attach(wheels, particles),
                false => self.group.delete(particles),
            }
            self.ticks <= life
        })
    }
}

/// Runs one kart's emitters.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct WheelEffects {
    /// The rear tyres' places on the kart.
    tires: [Vector; 2],
    is_detailed: bool,
    smoke: Group,
    is_pivot_smoke: bool,
    blue: Flare,
    red: Flare,
    sparks: Group,
    /// Drifting ticks since sparks were asked for.
    spark_start: Option<u8>,
    /// Ticks since they were asked to stop.
    shutdown: Option<u8>,
    /// The kart's velocity in the tick before.
    inherited: Vector,
}

impl WheelEffects {
    pub(crate) fn new(tires: [Vector; 2], is_detailed: bool) -> Self {
        Self { tires, is_detailed, ..Self::default() }
    }

    pub(crate) fn wheels(&self, kart: &Kart) -> [Wheel; 2] {
        [(self.tires[0], 1), (self.tires[1], -1)].map(|(tire, outward)| {
            let local = Vector { x: tire.x + OUTBOARD.times(outward), ..tire.horizontal() };
            Wheel {
                point: (kart.body.apply(local) + kart.position) >> TO_PARTICLE_UNITS,
                axis: kart.body.apply(Vector { x: SPRAY.x.times(outward), ..SPRAY }),
            }
        })
    }

    pub(crate) fn update(&mut self, kart: &Kart, is_switched_on: bool, particles: &mut Particles) {
        let wheels = self.wheels(kart);
        if is_switched_on {
            self.answer(kart, wheels, particles);
            self.run_sparks(kart, wheels, particles);
            self.trail_smoke(kart, wheels, particles);
        } else {
            self.end_drift(particles);
        }
        // What is already burning runs out by itself, or it would hold its slots for ever.
        self.red.burn(RED_TICKS, wheels, particles);
        if let Some(burns) = self.blue.burn(BLUE_TICKS, wheels, particles) {
            self.smoke.hold_births(particles, burns);
        }
        let is_pressed_down = kart.touching.floor && !kart.touching.is_resting;
        let pull = if is_pressed_down { kart.vertical_speed } else { Fx::ZERO };
        self.inherited = kart.velocity.raised(-pull) >> TO_PARTICLE_UNITS;
    }

    fn answer(&mut self, kart: &Kart, wheels: [Wheel; 2], particles: &mut Particles) {
        if kart.cues.contains(Cues::DRIFT) {
            self.delete_sparks(particles);
            self.start_smoke(wheels, particles);
        }
        if kart.cues.contains(Cues::BLUE) {
            self.blue.light(BLUE_FLARE, wheels, particles);
        }
        if kart.cues.contains(Cues::RED) {
            self.stop_smoke(particles);
            self.spark_start = Some(0);
            self.red.light(RED_FLARE, wheels, particles);
        }
        if kart.cues.contains(Cues::DRIFT_END) || kart.is_damaged() {
            self.end_drift(particles);
        }
        if !kart.steering.is_pivoting && self.is_pivot_smoke {
            self.stop_smoke(particles);
        } else if kart.steering.is_pivoting && kart.touching.floor && !self.smoke.is_running() {
            self.delete_sparks(particles);
            self.start_smoke(wheels, particles);
            self.is_pivot_smoke = true;
        }
    }

    fn start_smoke(&mut self, wheels: [Wheel; 2], particles: &mut Particles) {
        self.smoke.restart(SMOKE[usize::from(!self.is_detailed)], wheels, particles);
        self.is_pivot_smoke = false;
        self.smoke.each(particles, |_, emitter| {
            (emitter.tint, emitter.alpha, emitter.size) = (Rgb555::WHITE, SMOKE_ALPHA, Fx32::ONE);
        });
    }

    /// Its particles live on.
    fn stop_smoke(&mut self, particles: &mut Particles) {
        self.smoke.each(particles, |_, emitter| emitter.is_stopped = true);
        (self.smoke, self.is_pivot_smoke) = Default::default();
    }

    fn delete_sparks(&mut self, particles: &mut Particles) {
        self.sparks.delete(particles);
        (self.spark_start, self.shutdown) = (None, None);
    }

    fn end_drift(&mut self, particles: &mut Particles) {
        self.shutdown = self.sparks.is_running().then(|| self.shutdown.unwrap_or(0));
        match self.is_detailed {
            true => self.sparks.hold_births(particles, true),
            false => self.sparks.delete(particles),
        }
        self.spark_start = None;
        self.stop_smoke(particles);
    }

    fn run_sparks(&mut self, kart: &Kart, wheels: [Wheel; 2], particles: &mut Particles) {
        self.shutdown = self.shutdown.map(|ticks| ticks + 1);
        if self.shutdown == Some(SPARK_DELAY) {
            self.delete_sparks(particles);
        }
        self.spark_start = self.spark_start.map(|ticks| ticks + u8::from(kart.drift.is_on));
        if self.spark_start == Some(SPARK_DELAY) {
            self.delete_sparks(particles);
            self.sparks.restart(SPARKS[usize::from(!self.is_detailed)], wheels, particles);
        }
        self.sparks.attach(wheels, particles);
        self.sparks.hold_births(particles, !kart.touching.floor || self.shutdown.is_some());
    }

    fn trail_smoke(&self, kart: &Kart, wheels: [Wheel; 2], particles: &mut Particles) {
        let velocity = self.inherited * SMOKE_DRAG;
        self.smoke.each(particles, |wheel, emitter| {
            emitter.birth_velocity = velocity.into();
            emitter.move_to((wheels[wheel].point - velocity).into());
            emitter.holds_births = !kart.touching.floor;
        });
    }
}

//! The effects that outlast the tick that raised them. They touch nothing, so they are no part of
//! the logic.

use std::f32::consts::TAU;

use cartwheel_render::DrawList;
use cartwheel_reptar::space::{TURN, UNITS_PER_METRE};
use cartwheel_reptar_game::{Event, Spray};
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, vec3};

use super::markers::{FIRE, GOLD, animated, billboard, puff, twinkle};
use super::moment::{Moment, metres};
use super::sprites::Sprites;

const MOST_PARTICLES: usize = 192;
const SHAKE_TICKS: f32 = 6.0;
const EXPLOSION_SEQUENCE: u16 = 0x1016;
const SPLAT_SPRITE: u16 = 359;
const DUST: Vec3 = vec3(0.3, 0.26, 0.2);
const MIST: Vec3 = vec3(0.3, 0.38, 0.45);

#[derive(Clone, Copy)]
enum Shape {
    Star(Vec3),
    Puff(Vec3),
    Splat,
    Explosion,
}

/// Its units are metres and ticks.
#[derive(Clone, Copy)]
struct Particle {
    shape: Shape,
    radius: f32,
    start: Vec3,
    velocity: Vec3,
    gravity: f32,
    life: f32,
    age: f32,
}

impl Particle {
    fn at_rest(shape: Shape, radius: f32, start: Vec3, life: f32) -> Self {
        Self { shape, radius, start, velocity: Vec3::ZERO, gravity: 0.0, life, age: 0.0 }
    }

    /// Copies that fly off to all sides, each with a speed across and a speed up.
    fn ring(self, count: u8, [across, up]: [f32; 2], gravity: f32) -> impl Iterator<Item = Self> {
        (0..count).map(move |number| {
            let (sin, cos) = (f32::from(number) * TAU / f32::from(count)).sin_cos();
            Self { velocity: vec3(across * sin, up, across * cos), gravity, ..self }
        })
    }

    fn place(&self, time: f32) -> Vec3 {
        self.start + (self.velocity - Vec3::Y * self.gravity * time / 2.0) * time
    }

    fn draw(&self, blend: f32, sprites: &Sprites, list: &mut DrawList) {
        let time = (self.age + blend).min(self.life);
        let (place, left) = (self.place(time), 1.0 - (time / self.life).powi(2));
        match self.shape {
            Shape::Star(color) => twinkle(place, self.radius * left, color, list),
            Shape::Puff(color) => puff(place, self.radius * (2.0 - left), color * left, list),
            Shape::Splat => {
                billboard(sprites.get(SPLAT_SPRITE), place, Vec2::splat(self.radius), list)
            }
            Shape::Explosion => {
                animated(sprites, EXPLOSION_SEQUENCE, time, place, self.radius, list)
            }
        }
    }
}

pub(super) struct Particles {
    flying: Vec<Particle>,
    /// Its own, so that a picture is the same each time.
    random: Rng,
    /// The ticks for which the camera still shakes.
    shake: f32,
}

impl Default for Particles {
    fn default() -> Self {
        Self { flying: Vec::new(), random: Rng::with_seed(0), shake: 0.0 }
    }
}

impl Particles {
    pub(super) fn tick(&mut self, events: &[Event]) {
        self.flying.iter_mut().for_each(|particle| particle.age += 1.0);
        self.flying.retain(|particle| particle.age < particle.life);
        self.shake = (self.shake - 1.0).max(0.0);
        for &event in events {
            let new =
                |shape, radius, place, life| Particle::at_rest(shape, radius, metres(place), life);
            match event {
                Event::Sparks(place) => {
                    let spark = new(Shape::Star(GOLD), 0.18, place, 16.0);
                    self.flying.extend(spark.ring(6, [0.044, 0.125], 0.012));
                }
                Event::Dust(place) => {
                    let cloud = new(Shape::Puff(DUST), 0.12, place, 12.0);
                    self.flying.extend(cloud.ring(3, [0.012, 0.022], 0.0));
                }
                Event::Splat(place) => {
                    let blob = new(Shape::Splat, 0.2, place, 20.0);
                    self.flying.extend(blob.ring(5, [0.05, 0.1], 0.02));
                }
                Event::Explosion(place) => {
                    self.flying.push(new(Shape::Explosion, 2.9, place, 45.0));
                    let debris = new(Shape::Star(FIRE), 0.5, place, 24.0);
                    self.flying.extend(debris.ring(8, [0.16, 0.3], 0.02));
                }
                Event::Spray(spray) => self.spray(spray),
                Event::Shake => self.shake = SHAKE_TICKS,
                Event::LevelStarted(_) => *self = Self::default(),
                _ => {}
            }
        }
        self.flying.drain(..self.flying.len().saturating_sub(MOST_PARTICLES));
    }

    fn spray(
        &mut self,
        Spray { position, velocity, cone, count, life, gravity, is_harmful, .. }: Spray,
    ) {
        let shape = Shape::Puff(if is_harmful { FIRE } else { MIST });
        let still = Particle::at_rest(shape, 0.12, metres(position), life.max(1) as f32);
        let (axis, speed) = (metres(velocity).normalize_or(Vec3::Y), metres(velocity).length());
        let [least, most] = cone.map(|angle| angle as f32 * TAU / TURN as f32);
        for _ in 0..count {
            let tilt = Quat::from_axis_angle(
                axis.any_orthonormal_vector(),
                (self.random.f32() * most).max(least),
            );
            let velocity =
                Quat::from_axis_angle(axis, self.random.f32() * TAU) * tilt * axis * speed;
            self.flying.push(Particle {
                velocity,
                gravity: gravity as f32 / UNITS_PER_METRE,
                ..still
            });
        }
    }

    pub(super) fn shaken(&self, mut moment: Moment, blend: f32) -> Moment {
        let left = (self.shake - blend).max(0.0);
        moment.eye.translation.y += 0.015 * left * (left * 2.5).sin();
        moment
    }

    pub(super) fn draw(&self, blend: f32, sprites: &Sprites, list: &mut DrawList) {
        self.flying.iter().for_each(|particle| particle.draw(blend, sprites, list));
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_reptar_game::Vector;

    use super::*;

    #[test]
    fn a_spray_leaves_within_its_cone_falls_and_ends() {
        let mut spray = Spray::default();
        spray.velocity = Vector { x: 0, y: -512, z: 0 };
        (spray.cone, spray.count, spray.life, spray.gravity) = ([256, 512], 20, 3, 1024);
        let mut particles = Particles::default();
        particles.tick(&[Event::Spray(spray)]);
        for particle in &particles.flying {
            let degrees = particle.velocity.angle_between(Vec3::Y).to_degrees();
            assert!((22.4..45.1).contains(&degrees), "{degrees}");
            assert!(
                (particle.place(2.0) - 2.0 * particle.velocity).abs_diff_eq(-2.0 * Vec3::Y, 1e-4)
            );
        }
        let counts = [(); 3].map(|()| {
            particles.tick(&[]);
            particles.flying.len()
        });
        assert_eq!(counts, [20, 20, 0]);
    }
}

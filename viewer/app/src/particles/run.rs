//! Runs one resource, and keeps the quads of every tick.

use cartwheel_core::{Fx32, Rgb555, limits};
use cartwheel_nitro::spa::Resource;
use cartwheel_particles::math::{Angle, ONE, Vector};
use cartwheel_particles::{Camera, HalfRate, Manager, Quad, Random, Settings};
use glam::{Mat3, Vec2, Vec3};

use super::{Archive, Error, Motion, Options};

/// The longest that a preview runs, unless it is told to.
const LONGEST_FIT: usize = 1200;
/// The least and the most that an endless emitter runs before it is stopped.
const ENDLESS_TICKS: [usize; 2] = [90, 240];
/// How many births an endless emitter is given, however slow it is.
const FEWEST_BIRTHS: usize = 2;
/// The drag that leaves a speed as it is. Above it, a speed grows without bound.
const NEUTRAL_DRAG: u8 = 128;
/// How far the camera follows such a particle, in diagonals of the effect's largest quad.
const FOLLOWED_DIAGONALS: f32 = 16.0;
const CIRCLE_TICKS: usize = 120;

/// A quad in the space of a camera that is turned, but still stands at the origin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sprite {
    /// Top left, top right, bottom right and bottom left.
    pub(super) corners: [Vec3; 4],
    /// The texture coordinates of the bottom right corner.
    pub(super) span: Vec2,
    pub(super) color: Rgb555,
    /// From 1 to 31.
    pub(super) alpha: u8,
    pub(super) texture: u8,
    pub(super) polygon_id: u8,
    /// It has sped so far away that a camera which saw it would see nothing else.
    pub(super) has_escaped: bool,
}

impl Sprite {
    pub(super) fn new(quad: &Quad, rotation: Mat3) -> Self {
        let matrix = Mat3::from_cols_array_2d(&quad.matrix.map(|row| natural(row).to_array()));
        let corners = quad.corners.map(|corner| {
            let placed = matrix * (Vec3::from(corner.map(f32::from)) / 64.0) + natural(quad.center);
            (if quad.needs_camera { rotation * placed } else { placed }) + natural(quad.shift)
        });
        let Quad { color, alpha, texture, polygon_id, .. } = *quad;
        Self {
            corners,
            span: Vec2::from(quad.texture_span.map(f32::from)) / 16.0,
            color,
            alpha,
            texture,
            polygon_id,
            has_escaped: false,
        }
    }

    pub(super) fn center(&self) -> Vec3 {
        self.corners[0].midpoint(self.corners[2])
    }

    fn diagonal(&self) -> f32 {
        self.corners[0].distance(self.corners[2])
    }

    pub(super) fn uvs(&self) -> [Vec2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * self.span)
    }

    pub(super) fn opacity(&self) -> f32 {
        f32::from(self.alpha) / 31.0
    }
}

fn natural(vector: Vector) -> Vec3 {
    Vec3::from(vector.to_array().map(|value| value as f32)) / ONE as f32
}

fn fixed(vector: Vec3) -> Vector {
    vector.to_array().map(|value| Fx32::from_f64(value.into())).into()
}

/// A camera that is turned, but stands at the origin.
pub(super) fn camera(rotation: Mat3) -> Camera {
    let rows = rotation.to_cols_array_2d().map(|row| fixed(row.into()));
    Camera { rotation: rows, translation: Vector::ZERO }
}

impl Motion {
    fn at(self, tick: usize) -> Vector {
        match self {
            Self::Still => Vector::ZERO,
            Self::Line(step) => fixed(Vec3::from(step) * tick as f32),
            Self::Circle(radius) => {
                let (sin, cos) =
                    Angle((((tick % CIRCLE_TICKS) << 16) / CIRCLE_TICKS) as u16).sin_cos();
                Vector::new(sin, 0, cos).scaled(Fx32::from_f64(radius.into()).0)
            }
        }
    }
}

/// What a run gave.
#[derive(Debug, Clone)]
pub(super) struct Run {
    /// The quads after each tick, in the order in which they are drawn. There is at least one tick.
    pub(super) ticks: Vec<Vec<Sprite>>,
    /// The emitter slots and the particle slots that are taken after each tick.
    pub(super) pools: Vec<[usize; 2]>,
    /// Whether the effect was still going at the longest length that is fitted.
    pub(super) is_cut_short: bool,
}

/// Runs archives' resources under one camera. Making it prepares the whole archive, once.
pub(super) struct Runner<'a> {
    archive: &'a Archive,
    options: &'a Options,
    manager: Manager,
    /// From the world's space to the camera's.
    pub(super) rotation: Mat3,
}

impl<'a> Runner<'a> {
    pub(super) fn new(archive: &'a Archive, options: &'a Options) -> Self {
        let mut settings = Settings::default();
        settings.particle_slots = options.particle_slots;
        let [yaw, pitch] = options.view.map(f32::to_radians);
        let rotation = Mat3::from_rotation_x(pitch) * Mat3::from_rotation_y(-yaw);
        Self { archive, options, manager: Manager::new(&archive.spa, settings), rotation }
    }

    pub(super) fn run(&self, index: usize) -> Result<Run, Error> {
        let options = self.options;
        let (mut manager, mut random) = (self.manager.clone(), Random::new(options.seed));
        let id = manager.create(index, Vector::ZERO)?;
        let resource = &self.archive.spa.resources[index];
        let camera = camera(self.rotation);
        let length = options.ticks.unwrap_or(LONGEST_FIT).max(1);
        limits::check(length, limits::TICKS, "ticks")?;

        let (mut ticks, mut pools, mut quads) = (Vec::new(), Vec::new(), 0);
        while ticks.len() < length {
            if let Some(emitter) = id.and_then(|id| manager.emitter_mut(id)) {
                emitter.move_to(options.motion.at(ticks.len()));
                emitter.half_rate = HalfRate::in_mario_kart(resource);
                // A fitted run lets its particles die away, so that it ends as empty as it began.
                let is_spent =
                    emitter.has_started() && usize::from(emitter.age()) >= emitting_ticks(resource);
                emitter.is_stopped = options.ticks.is_none() && is_spent;
            } else if options.ticks.is_none() {
                break;
            }
            manager.tick(&mut random);
            let mut sprites = Vec::new();
            manager.draw(&camera, |quad| sprites.push(Sprite::new(&quad, self.rotation)));
            sprites.retain(|sprite| sprite.diagonal() > 0.0);
            quads += manager.particle_count();
            limits::check(quads, limits::PREVIEW_QUADS, "particles over all the ticks")?;
            ticks.push(sprites);
            pools.push([manager.emitters().count(), manager.particle_count()]);
        }
        if options.ticks.is_none() {
            // One empty frame stays, as the pause before the loop.
            let last_seen = ticks.iter().rposition(|sprites| !sprites.is_empty());
            ticks.truncate(last_seen.map_or(1, |last| last + 2));
        }
        if resource.drag > NEUTRAL_DRAG {
            self.mark_escapes(&mut ticks, resource);
        }
        pools.truncate(ticks.len());
        Ok(Run {
            pools,
            is_cut_short: options.ticks.is_none() && manager.emitters().next().is_some(),
            ticks,
        })
    }

    fn mark_escapes(&self, ticks: &mut [Vec<Sprite>], resource: &Resource) {
        let distance = |tick: usize, sprite: &Sprite| {
            sprite.center().distance(self.rotation * natural(self.options.motion.at(tick)))
        };
        // Wherever the first particles appear is within reach, however far out that is.
        let first = ticks.iter().enumerate().find(|(_, sprites)| !sprites.is_empty());
        let Some((tick, sprites)) = first else { return };
        let start = sprites.iter().map(|sprite| distance(tick, sprite)).fold(0.0, f32::max);
        let shape = (resource.radius.to_f64().abs() + resource.length.to_f64().abs()) as f32;
        let largest = ticks.iter().flatten().map(Sprite::diagonal).fold(0.0, f32::max);
        let reach = start + shape + FOLLOWED_DIAGONALS * largest;
        for (tick, sprites) in ticks.iter_mut().enumerate() {
            for sprite in sprites {
                sprite.has_escaped = distance(tick, sprite) > reach;
            }
        }
    }
}

/// The emitter's life or, for an endless one, long enough to see it in full flow.
fn emitting_ticks(resource: &Resource) -> usize {
    if resource.emitter_life > 0 {
        return resource.emitter_life.into();
    }
    let lives = [
        resource.particle_life,
        resource.child.map_or(0, |child| child.life),
        resource.interval.into(),
    ];
    let flowing = 2 * lives.map(usize::from).iter().sum::<usize>();
    let emissions = match usize::try_from(resource.rate.0) {
        Ok(rate @ 1..) => (FEWEST_BIRTHS * ONE as usize).div_ceil(rate),
        _ => 0,
    };
    let slowest = emissions * usize::from(resource.interval.max(1));
    flowing.clamp(ENDLESS_TICKS[0], ENDLESS_TICKS[1]).max(slowest)
}

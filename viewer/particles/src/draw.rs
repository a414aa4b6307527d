//! What the library sends to the geometry engine for each particle. Drawing changes no state.

use cartwheel_core::Rgb555;
use cartwheel_nitro::spa::{DrawType, QuadPlane, Resource, ScaleAxes, TurnAxis};

use crate::math::{Angle, Matrix, ONE, Vector, multiply, product, turn_about_y};
use crate::{Emitter, EmitterId, Generation, Particle};

/// Past this height an aim is too near the vertical to be crossed with it.
const STEEPEST_AIM: i32 = 3277;

/// Where the scene is seen from. A point p lands at p · `rotation` + `translation`, and the
/// camera looks down −z.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Camera {
    /// Its rotation, for row vectors.
    pub rotation: Matrix,
    /// Its translation.
    pub translation: Vector,
}

/// One particle as the console draws it: unlit, two-sided, modulated and alpha-blended.
///
/// A corner goes through `matrix` and `center`, then through the camera if `needs_camera`, and
/// then has `shift` added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quad {
    /// The particle's emitter.
    pub emitter: EmitterId,
    /// Whether it is a parent or a child.
    pub generation: Generation,
    /// Its slot in the pool.
    pub slot: u16,
    /// The archive's texture.
    pub texture: u8,
    /// Translucent pixels do not blend over others of the same id.
    pub polygon_id: u8,
    /// From 1 to 31.
    pub alpha: u8,
    /// Its colour, after the emitter's tint.
    pub color: Rgb555,
    /// Added last, in the camera's space.
    pub shift: Vector,
    /// Whether `matrix` and `center` are in the world's space, rather than the camera's.
    pub needs_camera: bool,
    /// Its size and turn.
    pub matrix: Matrix,
    /// Its pivot.
    pub center: Vector,
    /// Top left, top right, bottom right and bottom left, in 64ths.
    pub corners: [[i16; 3]; 4],
    /// The texture coordinates of the bottom right corner, in 16ths of the texture.
    pub texture_span: [i16; 2],
}

/// What all the parents, or all the children, of an emitter share.
pub(crate) struct Style<'a> {
    resource: &'a Resource,
    camera: &'a Camera,
    tint: Rgb555,
    draw_type: DrawType,
    turn_axis: TurnAxis,
    aims_at_center: bool,
    /// Everything but what depends on the particle.
    blank: Quad,
}

impl<'a> Style<'a> {
    /// `None` for the children of a resource that has none.
    pub(crate) fn new(
        id: EmitterId,
        emitter: &Emitter,
        resource: &'a Resource,
        generation: Generation,
        camera: &'a Camera,
    ) -> Option<Self> {
        let ((draw_type, turn_axis, plane), aims_at_center, tiling, offset) = match generation {
            Generation::Parent => {
                let (options, quad) = (resource.options, resource.quad);
                let tiling = [(quad.tile_s, quad.mirror_s), (quad.tile_t, quad.mirror_t)];
                let offset = resource.quad_offset.map(|offset| offset.0);
                (
                    (options.draw_type, options.turn_axis, options.quad_plane),
                    quad.aim_at_center,
                    tiling,
                    offset,
                )
            }
            Generation::Child => {
                let (options, quad) = resource.child.map(|child| (child.options, child.quad))?;
                let tiling = [(quad.tile_s, quad.mirror_s), (quad.tile_t, quad.mirror_t)];
                (
                    (options.draw_type, options.turn_axis, options.quad_plane),
                    quad.aim_at_center,
                    tiling,
                    [0; 2],
                )
            }
        };
        let needs_camera = matches!(draw_type, DrawType::Polygon | DrawType::AimedPolygon);
        // Both of these pass through 16 bits, so a large offset and eight tiles overflow.
        let corners = [[-1, 1], [1, 1], [1, -1], [-1, -1]].map(|signs: [i16; 2]| {
            let [across, up] =
                [0, 1].map(|axis| offset[axis].wrapping_add(signs[axis] * ONE as i16) >> 6);
            if needs_camera && plane == QuadPlane::Xz { [across, 0, up] } else { [across, up, 0] }
        });
        let texture_span = tiling
            .map(|(tile, mirror)| ((if mirror { -ONE } else { ONE } << tile.get()) as i16) >> 8);
        let blank = Quad {
            emitter: id,
            generation,
            slot: 0,
            texture: 0,
            polygon_id: 0,
            alpha: 0,
            color: Rgb555::BLACK,
            shift: if resource.options.camera_offset {
                resource.position.into()
            } else {
                Vector::ZERO
            },
            needs_camera,
            matrix: Matrix::default(),
            center: Vector::ZERO,
            corners,
            texture_span,
        };
        Some(Self {
            resource,
            camera,
            tint: emitter.tint,
            draw_type,
            turn_axis,
            aims_at_center,
            blank,
        })
    }

    /// `None` if the particle is skipped: it is clear, or is a streak with no direction on screen.
    pub(crate) fn quad(&self, slot: u16, particle: &Particle) -> Option<Quad> {
        let alpha = Some(particle.alpha()).filter(|&alpha| alpha > 0)?;
        let (own, tint) = (Rgb555::from_bits(particle.color).channels(), self.tint.channels());
        let [red, green, blue] =
            [0, 1, 2].map(|i| ((u16::from(own[i]) * u16::from(tint[i])) >> 5) as u8);
        let size = self.half_size(particle);
        let matrix = match self.draw_type {
            DrawType::Billboard => {
                let (sin, cos) = particle.angle.sin_cos();
                facing(cos, sin, size)
            }
            DrawType::Streak => self.streak(particle, size)?,
            _ => self.polygon(particle, size),
        };
        let mut center = particle.origin + particle.position - self.blank.shift;
        if !self.blank.needs_camera {
            center = center.through(self.camera.rotation) + self.camera.translation;
        }
        let (color, texture, polygon_id) =
            (Rgb555::new(red, green, blue), particle.texture, particle.polygon_id);
        Some(Quad { slot, texture, polygon_id, alpha, color, matrix, center, ..self.blank })
    }

    fn half_size(&self, particle: &Particle) -> [i32; 2] {
        let (width, height) =
            (multiply(particle.size, self.resource.aspect.0.into()), particle.size);
        let scaled = |length| multiply(length, particle.scale.into());
        // Only this one of the library's eight routines takes an unnamed value as "height".
        let is_plain_parent =
            (self.blank.generation, self.draw_type) == (Generation::Parent, DrawType::Billboard);
        match self.resource.quad.scale_axes {
            ScaleAxes::Both => [scaled(width), scaled(height)],
            ScaleAxes::Width => [scaled(width), height],
            axes if axes == ScaleAxes::Height || is_plain_parent => [width, scaled(height)],
            _ => [width, height],
        }
    }

    /// A streak's length depends on the direction of travel, and not on the speed.
    fn streak(&self, particle: &Particle, [width, height]: [i32; 2]) -> Option<Matrix> {
        let backward = Vector::from(self.camera.rotation.map(|row| row.z));
        let sideways =
            Some(particle.velocity.cross(backward)).filter(|&sideways| sideways != Vector::ZERO)?;
        let on_screen = sideways.unit().through(self.camera.rotation);
        let along = particle.velocity.unit().to_array().into_iter().zip((-backward).to_array());
        let depthwise =
            along.map(|(a, b)| multiply(a, b)).fold(0, i32::wrapping_add).wrapping_abs();
        let stretch = multiply(ONE.wrapping_sub(depthwise), self.resource.stretch.into());
        Some(facing(on_screen.x, on_screen.y, [width, multiply(height, ONE.wrapping_add(stretch))]))
    }

    fn polygon(&self, particle: &Particle, [width, height]: [i32; 2]) -> Matrix {
        let mut turn = match self.turn_axis {
            TurnAxis::Y => turn_about_y(particle.angle),
            _ => turn_about_diagonal(particle.angle),
        };
        if self.draw_type == DrawType::AimedPolygon {
            let aim = if self.aims_at_center {
                -particle.position.unit()
            } else {
                particle.velocity.unit()
            };
            // These rows are not normalised, so the quad narrows as its aim nears the reference.
            let across = aim.cross(if aim.y.abs() > STEEPEST_AIM { Vector::X } else { Vector::Y });
            turn = product(turn, [across, aim, aim.cross(across)]);
        }
        let size = [Vector::new(width, 0, 0), Vector::new(0, height, 0), Vector::new(0, 0, height)];
        match self.blank.generation {
            Generation::Parent => product(size, turn),
            Generation::Child => product(turn, size),
        }
    }
}

/// A quad in the screen's plane whose x axis points along (`x`, `y`).
fn facing(x: i32, y: i32, [width, height]: [i32; 2]) -> Matrix {
    [
        Vector::new(x, y, 0).scaled(width),
        Vector::new(y.wrapping_neg(), x, 0).scaled(height),
        Vector::Z,
    ]
}

fn turn_about_diagonal(angle: Angle) -> Matrix {
    const THIRD: i32 = 1365;
    const ROOT_THIRD: i32 = 2365;
    let (sin, cos) = angle.sin_cos();
    let (even, odd) = (multiply(ONE - cos, THIRD), multiply(sin, ROOT_THIRD));
    let (own, behind, ahead) = (even + cos, even - odd, even + odd);
    [
        Vector::new(own, behind, ahead),
        Vector::new(ahead, own, behind),
        Vector::new(behind, ahead, own),
    ]
}

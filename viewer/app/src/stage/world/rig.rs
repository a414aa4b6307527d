//! The orbit camera and the fly camera.

use cartwheel_render::{Bounds, Camera, Lens};
use egui::{Key, PointerButton, Response, Ui};
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::stage::widgets::wheel_zoom;
use crate::staging::eye_that_sees;

const ORBIT_LENS: f32 = 40_f32.to_radians();
const FLY_LENS: f32 = 60_f32.to_radians();
/// The part of the picture that the subject fills at first.
const FILL: f32 = 0.92;
const RADIANS_FOR_A_POINT: f32 = 0.006;
const STEEPEST: f32 = 89.5_f32.to_radians();
/// How near and how far the orbit can be, in radii of the subject.
const DISTANCES: [f32; 2] = [0.002, 200.0];
/// Flying's speed in radii a second, and what Shift multiplies it by.
const SPEED: f32 = 0.3;
const HASTE: f32 = 4.0;
/// The longest step of flying, in seconds, however late a frame is.
const LONGEST_STEP: f32 = 0.1;

/// What the cameras start by looking at.
#[derive(Debug, Clone, Default)]
pub(super) struct Subject {
    /// What must be in the picture.
    pub(super) points: Vec<Vec3>,
    /// The orbit's first place, in degrees: to the right of +z, and above the level.
    pub(super) angles: Vec2,
    /// Where a player's camera would start, and the way that it would look.
    pub(super) start: Option<(Vec3, Vec3)>,
}

impl Subject {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(self.points.iter().copied())
            .unwrap_or(Bounds { min: -Vec3::ONE, max: Vec3::ONE })
    }
}

/// An eye that looks at a target.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Stand {
    target: Vec3,
    /// The eye's place around the target, in radians, as in [`Subject::angles`].
    angles: Vec2,
    distance: f32,
}

impl Stand {
    fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.angles.x) * Quat::from_rotation_x(-self.angles.y)
    }

    fn eye(self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    fn around(subject: &Subject, lens: f32, shape: f32) -> Self {
        let stand =
            Self { target: Vec3::ZERO, angles: subject.angles.map(f32::to_radians), distance: 0.0 };
        let (rotation, slope) =
            (stand.rotation(), Vec2::new(shape, 1.0) * (lens / 2.0).tan() * FILL);
        let (eye, nearest) =
            eye_that_sees(subject.points.iter().map(|&it| rotation.inverse() * it), slope);
        let distance = (eye.z - (rotation.inverse() * subject.bounds().center()).z).max(nearest);
        Self { target: rotation * (eye - Vec3::Z * distance), distance, ..stand }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Rig {
    pub(super) flies: bool,
    /// The orbit's stand and the fly camera's. Until it is moved, each follows the subject and the
    /// picture's shape.
    moved: [Option<Stand>; 2],
}

impl Rig {
    fn lens(&self) -> f32 {
        if self.flies { FLY_LENS } else { ORBIT_LENS }
    }

    fn stand(&self, subject: &Subject, shape: f32) -> Stand {
        let at_start = subject.start.filter(|_| self.flies).map(|(eye, way)| Stand {
            target: eye + way,
            angles: Vec2::new((-way.x).atan2(-way.z), -way.normalize_or_zero().y.asin()),
            distance: way.length(),
        });
        self.moved[usize::from(self.flies)]
            .or(at_start)
            .unwrap_or_else(|| Stand::around(subject, self.lens(), shape))
    }

    pub(super) fn frame_anew(&mut self) {
        self.moved[usize::from(self.flies)] = None;
    }

    /// The camera for a picture that is `shape` times as wide as it is high.
    pub(super) fn camera(&self, subject: &Subject, shape: f32) -> Camera {
        let stand = self.stand(subject, shape);
        Camera {
            view: Affine3A::from_rotation_translation(stand.rotation(), stand.eye()).inverse(),
            lens: Lens::Perspective { field_of_view: self.lens() },
            near: stand.distance.min(subject.bounds().radius()).max(1e-3) / 100.0,
            ..Camera::default()
        }
    }

    /// Takes the pointer's drags and wheel, and the keys that move.
    pub(super) fn steer(&mut self, ui: &Ui, response: &Response, subject: &Subject) {
        let before = self.stand(subject, response.rect.aspect_ratio());
        let (mut stand, radius) = (before, subject.bounds().radius().max(1e-3));
        let drag = Vec2::new(-response.drag_delta().x, response.drag_delta().y);
        let is_shifted = ui.input(|input| input.modifiers.shift);
        if response.dragged_by(PointerButton::Primary) && (self.flies || !is_shifted) {
            stand.angles += drag * RADIANS_FOR_A_POINT * if self.flies { 0.5 } else { 1.0 };
            stand.angles.y = stand.angles.y.clamp(-STEEPEST, STEEPEST);
            if self.flies {
                stand.target += before.eye() - stand.eye();
            }
        } else {
            let metres_a_point =
                2.0 * (self.lens() / 2.0).tan() * stand.distance / response.rect.height().max(1.0);
            stand.target += stand.rotation() * drag.extend(0.0) * metres_a_point;
        }

        match wheel_zoom(ui, response) {
            1.0 => {}
            zoom if self.flies => {
                stand.target -= stand.rotation() * Vec3::Z * zoom.ln() * radius * SPEED
            }
            zoom => {
                stand.distance =
                    (stand.distance / zoom).clamp(radius * DISTANCES[0], radius * DISTANCES[1])
            }
        }

        let way = held_way(ui);
        if way != Vec3::ZERO {
            let heading =
                if self.flies { stand.rotation() } else { Quat::from_rotation_y(stand.angles.x) };
            let speed = SPEED
                * if self.flies { radius } else { stand.distance }
                * if is_shifted { HASTE } else { 1.0 };
            let step = speed * ui.input(|input| input.stable_dt).min(LONGEST_STEP);
            stand.target += (heading * way.with_y(0.0) + Vec3::Y * way.y) * step;
            ui.ctx().request_repaint();
        }
        if stand != before {
            self.moved[usize::from(self.flies)] = Some(stand);
        }
    }
}

/// The way that the held keys point, in the camera's axes.
fn held_way(ui: &Ui) -> Vec3 {
    let keys = [(Key::D, Key::A), (Key::E, Key::Q), (Key::S, Key::W)];
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    ui.input(|input| {
        let held = |key| {
            f32::from(
                (input.key_down(key) || input.key_pressed(key))
                    && !is_typing
                    && !input.modifiers.command,
            )
        };
        keys.map(|(more, less)| held(more) - held(less)).into()
    })
}

//! A race on a Mario Kart DS course: its picture, its sound and its report.

mod figure;
mod hud;
mod loading;
mod moment;
mod plain;
mod plan;
mod report;
mod roster;
mod scene;
mod sounds;
mod tracing;

use cartwheel_core::{Fx32, Picture, Warnings};
use cartwheel_kart::{Buttons as Pad, Race, TICKS_PER_SECOND};
use cartwheel_mkds::nkm::metres;
use egui::{Key, Ui};
use glam::Vec3;
use serde_json::{Map, Value};

use self::hud::Hud;
use self::loading::Event;
pub(crate) use self::loading::playables;
use self::scene::Scene;
use self::sounds::Sounds;
use self::tracing::Trails;
use crate::play::{Binding, Buttons, Controls, Error, Game, Start, View};
use crate::screen::paint_scene;
use crate::sound::Mixer;

const PLAYER: usize = 0;
/// The kart answers a stick as it would a pad, from these tilts across and along.
const STICK_THRESHOLDS: [i8; 2] = [45, 100];

const BINDINGS: [Binding; 7] = [
    Binding {
        action: "Accelerate",
        buttons: Buttons::SOUTH,
        keys: &[Key::ArrowUp, Key::W, Key::X],
    },
    Binding {
        action: "Brake, reverse",
        buttons: Buttons::EAST.union(Buttons::WEST),
        keys: &[Key::ArrowDown, Key::S, Key::Z],
    },
    Binding { action: "Left", buttons: Buttons::LEFT, keys: &[Key::ArrowLeft, Key::A] },
    Binding { action: "Right", buttons: Buttons::RIGHT, keys: &[Key::ArrowRight, Key::D] },
    Binding {
        action: "Hop, drift",
        buttons: Buttons::R1.union(Buttons::R2),
        keys: &[Key::Space, Key::C],
    },
    Binding { action: "Nose down", buttons: Buttons::UP, keys: &[Key::Q] },
    Binding { action: "Nose up", buttons: Buttons::DOWN, keys: &[Key::E] },
];
/// What each of the bindings is to a kart.
const PAD: [Pad; 7] =
    [Pad::ACCELERATE, Pad::BRAKE, Pad::LEFT, Pad::RIGHT, Pad::HOP, Pad::UP, Pad::DOWN];

struct Racing {
    event: Event,
    race: Race,
    trails: Trails,
    notices: Vec<String>,
    show: Option<Show>,
}

/// What only a race that is seen needs.
struct Show {
    scene: Scene,
    hud: Hud,
    sounds: Sounds,
}

pub(crate) fn start(start: &Start) -> Result<Box<dyn Game>, Error> {
    let mut warnings = Warnings::new();
    let (event, race) = Event::load(start, &mut warnings)?;
    let show = start.is_shown.then(|| -> Result<_, Error> {
        let scene = Scene::load(start.library, &event, &race, &mut warnings)?;
        Ok(Show { scene, hud: Hud::new(&event, &race), sounds: Sounds::new() })
    });
    let (show, trails) = (show.transpose()?, Trails::new(&race));
    Ok(Box::new(Racing { event, race, trails, notices: warnings.into_vec(), show }))
}

fn pad(controls: Controls) -> Pad {
    let pressed = BINDINGS
        .iter()
        .zip(PAD)
        .filter(|(binding, _)| controls.buttons.intersects(binding.buttons));
    let ([across, along], [x, y]) = (STICK_THRESHOLDS, controls.stick);
    let tilts = [
        (x <= -across, Pad::LEFT),
        (x >= across, Pad::RIGHT),
        (y >= along, Pad::UP),
        (y <= -along, Pad::DOWN),
    ];
    pressed.map(|it| it.1).chain(tilts.into_iter().filter(|it| it.0).map(|it| it.1)).collect()
}

/// A position of the logic's, in the scene.
fn place(position: cartwheel_kart::math::Vector) -> Vec3 {
    metres(position.to_array().map(Fx32::from))
}

fn decimal(value: cartwheel_kart::math::Fx) -> f32 {
    Fx32::from(value).to_f32()
}

impl Game for Racing {
    fn ticks_a_second(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn tick(&mut self, controls: Controls) {
        self.race.tick(pad(controls));
        self.trails.extend(&self.race);
        if let Some(show) = &mut self.show {
            show.scene.follow(&self.race);
        }
    }

    fn state_hash(&self) -> u64 {
        self.race.state_hash()
    }

    fn is_over(&self) -> bool {
        self.race.is_over()
    }

    fn report(&self) -> Map<String, Value> {
        report::fields(&self.event, &self.race)
    }

    fn summary(&self) -> Vec<String> {
        report::lines(&self.event, &self.race)
    }

    fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn bindings(&self) -> &'static [Binding] {
        &BINDINGS
    }

    fn overlays(&self) -> &'static [&'static str] {
        &scene::OVERLAYS
    }

    fn sound(&mut self, mixer: &Mixer) {
        if let Some(show) = &mut self.show {
            show.sounds.play(&self.race, mixer);
        }
    }

    fn draw(&mut self, ui: &mut Ui, view: &View) {
        if let Some(Show { scene, hud, .. }) = &mut self.show {
            paint_scene(ui, ui.max_rect(), &scene.list(&self.event, &self.race, view));
            hud.paint(ui, &self.event, &self.race, !view.overlays.is_empty());
        }
    }

    fn map(&self) -> Option<Picture> {
        self.trails.picture(&self.event, &self.race).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_and_a_tilted_stick_both_drive() {
        let driven = |buttons, stick| pad(Controls { buttons, stick });
        assert_eq!(
            driven(Buttons::SOUTH | Buttons::R2, [-90, 60]),
            Pad::ACCELERATE | Pad::HOP | Pad::LEFT
        );
        assert_eq!(
            driven(Buttons::WEST | Buttons::RIGHT, [30, -127]),
            Pad::BRAKE | Pad::RIGHT | Pad::DOWN
        );
    }
}

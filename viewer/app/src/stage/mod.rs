//! The middle of the viewer: one way of showing each kind of item.

mod canvas;
mod card;
mod clock;
mod data;
mod font;
pub(crate) mod frames;
mod messages;
mod particles;
mod picture;
mod song;
mod sound;
pub(crate) mod widgets;
mod world;

use cartwheel_library::LoadError;
use cartwheel_render::Frame;
use egui::Ui;

pub(crate) use self::clock::Clock;
pub(crate) use self::messages::texts;
use crate::catalog::{Item, Kind};
use crate::library::Library;
use crate::sound::Clip;

/// Keys or gestures, each with what it does.
pub(crate) type Keys = &'static [(&'static str, &'static str)];

/// How an item is to look at first. Each field is for the kinds that have such a thing.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The moment to show, in seconds. With one, the clock starts stopped.
    pub seconds: Option<f64>,
    /// The name of the clip to play.
    pub clip: Option<String>,
    /// The number of the particle resource.
    pub resource: Option<usize>,
    /// The overlays to switch on, each by a part of its name, or `all`.
    pub overlays: Vec<String>,
    /// Whether to draw only the sides of triangles.
    pub wireframe: bool,
    /// Whether to start with the fly camera, which stands where play starts.
    pub fly: bool,
    /// The line to write in a font.
    pub text: Option<String>,
}

/// An item's content, and the user's view of it.
pub(crate) trait Stage {
    /// Reads the item's files, for the first time or after an edit. The view stays as the user
    /// left it, and an error changes nothing.
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError>;

    /// Takes the user's wishes, after the first load. An error names one that cannot be met.
    fn dress(&mut self, _look: &Look) -> Result<(), String> {
        Ok(())
    }

    /// Fills `ui` with the content.
    fn show(&mut self, ui: &mut Ui);

    /// Draws the content as a still picture, and says whether this kind has one.
    fn draw(&mut self, _frame: &mut Frame) -> bool {
        false
    }

    /// What the game calls it.
    fn title(&self) -> Option<&str> {
        None
    }

    /// Fills the side panel.
    fn controls(&mut self, _ui: &mut Ui) {}

    fn keys(&self) -> Keys {
        &[]
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        None
    }

    /// What sounds with the clock, and the second on the clock at which it starts.
    fn soundtrack(&self) -> Option<(&Clip, f64)> {
        None
    }

    fn has_unsaved_edits(&self) -> bool {
        false
    }
}

/// Loads an item's stage. An item with no file has none.
pub(crate) fn open(library: &Library, item: &Item) -> Result<Option<Box<dyn Stage>>, LoadError> {
    let mut stage: Box<dyn Stage> = match item.kind {
        Kind::Failed | Kind::Other => return Ok(None),
        Kind::Course
        | Kind::Level
        | Kind::Model
        | Kind::Animation
        | Kind::Collision
        | Kind::Map => Box::<world::WorldStage>::default(),
        Kind::Particles => Box::<particles::ParticleStage>::default(),
        Kind::Picture | Kind::Movie => Box::<picture::PictureStage>::default(),
        Kind::Font => Box::<font::FontStage>::default(),
        Kind::Card => Box::<card::CardStage>::default(),
        Kind::Messages => Box::<messages::MessageStage>::default(),
        Kind::Sound => Box::<sound::SoundStage>::default(),
        Kind::Song => Box::<song::SongStage>::default(),
        Kind::Data => Box::<data::DataStage>::default(),
    };
    stage.load(library, item)?;
    Ok(Some(stage))
}

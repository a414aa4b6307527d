//! What a game gives the player.

use std::path::Path;

use cartwheel_core::Picture;
use egui::{Key, Ui};
use serde_json::{Map, Value};

use super::{Buttons, Controls, Host, Playable, Setup};
use crate::library::Library;
use crate::sound::Mixer;

/// All that a game is started from.
pub(crate) struct Start<'a> {
    pub(crate) library: &'a Library,
    pub(crate) playable: &'a Playable,
    pub(crate) setup: &'a Setup,
    pub(crate) host: &'a dyn Host,
    /// The folder of saved games, if any is read and written.
    pub(crate) saves: Option<&'a Path>,
    /// If not, it is never drawn or heard, and need load no models or sounds.
    pub(crate) is_shown: bool,
}

/// The keys that stand for some buttons, and what those do.
pub(crate) struct Binding {
    pub(crate) action: &'static str,
    /// The keys press all of them, and the game should answer any.
    pub(crate) buttons: Buttons,
    pub(crate) keys: &'static [Key],
}

/// How one frame is to be drawn.
pub(crate) struct View<'a> {
    /// How far the frame is from the tick before the last to the last, from 0 to 1.
    pub(crate) blend: f32,
    pub(crate) overlays: &'a [&'static str],
}

impl View<'_> {
    pub(crate) fn shows(&self, overlay: &str) -> bool {
        self.overlays.contains(&overlay)
    }
}

/// Logic with its picture and its sound. Only [`tick`](Self::tick) may change the logic's state.
pub(crate) trait Game {
    fn ticks_a_second(&self) -> u32;

    fn tick(&mut self, controls: Controls);

    /// A hash of the logic's whole state.
    fn state_hash(&self) -> u64;

    /// Whether a run with no window may end. In a window the ticks go on.
    fn is_over(&self) -> bool;

    /// Its own fields of the report.
    fn report(&self) -> Map<String, Value>;

    /// The same, in a few lines for a terminal.
    fn summary(&self) -> Vec<String>;

    /// What has been found missing or wrong since the last call.
    fn take_notices(&mut self) -> Vec<String>;

    /// What is pressed when there is neither a user nor a replay.
    fn unattended(&self) -> Controls {
        Controls::default()
    }

    /// Where a game that moves between levels would begin now, so that a restart stays in this one.
    fn beginning(&self) -> Option<(Playable, Setup)> {
        None
    }

    /// Its keys. A game that binds Start has a pause menu of its own.
    fn bindings(&self) -> &'static [Binding];

    /// The names of what it can draw over the scene.
    fn overlays(&self) -> &'static [&'static str];

    /// Plays what the last tick set off.
    fn sound(&mut self, mixer: &Mixer);

    /// Paints the scene and the HUD over all of `ui`.
    fn draw(&mut self, ui: &mut Ui, view: &View);

    /// A picture from above of what has happened.
    fn map(&self) -> Option<Picture> {
        None
    }
}

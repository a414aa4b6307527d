//! Previews of particle resources: pictures, animations, sheets and baked glTF.
//!
//! Load an [`Archive`], then make a [`Preview`] of one resource with some [`Options`].

mod archive;
mod bake;
mod describe;
mod framing;
mod preview;
mod run;
mod sheets;
mod take;

pub use archive::Archive;
use cartwheel_core::Rgba;
use cartwheel_library::LoadError;
use cartwheel_particles::CreateError;
pub use preview::Preview;
pub use sheets::contact_sheet;
pub(crate) use take::Take;

/// Why a preview could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The archive's JSON, or one of its pictures, could not be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The resource is missing, or has no defined result.
    #[error(transparent)]
    Resource(#[from] CreateError),
    /// The result would be over a limit.
    #[error(transparent)]
    Output(#[from] cartwheel_core::Error),
}

/// How an effect is run and seen.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How many ticks to run. With none, the length fits the effect.
    pub ticks: Option<usize>,
    /// The random generator's first state.
    pub seed: u32,
    /// Ticks a second. The file does not say: Mario Kart DS has 60, and Pokémon 30.
    pub tick_rate: u16,
    /// How many particles can live at once. The default is above any game's.
    pub particle_slots: u16,
    /// How the emitter moves.
    pub motion: Motion,
    /// A picture's width and height.
    pub size: [usize; 2],
    /// What lies behind the effect. It may be transparent.
    pub background: Rgba,
    /// The camera's place around the effect, in degrees: to the right of +z, and above the level.
    pub view: [f32; 2],
    /// How much nearer the camera is than where it sees everything.
    pub zoom: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            ticks: None,
            seed: 0,
            tick_rate: 60,
            particle_slots: 1000,
            motion: Motion::Still,
            size: [384, 384],
            background: [0x28, 0x2E, 0x3C, u8::MAX],
            view: [15.0, 15.0],
            zoom: 1.0,
        }
    }
}

/// How an emitter moves, in the effect's own units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// It stays at the origin.
    Still,
    /// It goes this far along x, y and z in each tick.
    Line([f32; 3]),
    /// It goes round a level circle of this radius, once in 120 ticks.
    Circle(f32),
}

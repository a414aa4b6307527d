//! The ways in which an item can be shown.

use strum::VariantArray;

/// How an item is shown. The order is that of the gallery's sections.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, VariantArray)]
#[non_exhaustive]
pub enum Kind {
    /// A file that could not be converted.
    Failed,
    /// A Mario Kart DS course.
    Course,
    /// A Search for Reptar level.
    Level,
    /// A glTF file.
    Model,
    /// A clip, in the model that it went into.
    Animation,
    /// A course's or a level's collision.
    Collision,
    /// A course's map.
    Map,
    /// A particle archive.
    Particles,
    /// A PNG, which may be animated.
    Picture,
    /// A font.
    Font,
    /// A hint card.
    Card,
    /// A list of texts.
    Messages,
    /// A movie, with its sound.
    Movie,
    /// A WAV file.
    Sound,
    /// A MIDI file.
    Song,
    /// Any other JSON document.
    Data,
    /// A file with nothing of its own to show: unknown, left out, or a part of another's outputs.
    Other,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The heading over items of this kind.
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Failed => "Failed",
            Self::Course => "Courses",
            Self::Level => "Levels",
            Self::Model => "Models",
            Self::Animation => "Animations",
            Self::Collision => "Collision",
            Self::Map => "Course maps",
            Self::Particles => "Particles",
            Self::Picture => "Pictures",
            Self::Font => "Fonts",
            Self::Card => "Cards",
            Self::Messages => "Messages",
            Self::Movie => "Movies",
            Self::Sound => "Sounds",
            Self::Song => "Songs",
            Self::Data => "Data",
            Self::Other => "Other files",
        }
    }
}

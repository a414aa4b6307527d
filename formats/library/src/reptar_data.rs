//! Search for Reptar's text, sound and tables. Paths count from the document.
//!
//! The tables of the executable lie in the folder that has its name, under the names below.

use cartwheel_reptar::cinematic::{Cinematic, Frame};
use cartwheel_reptar::slots::Role;
use cartwheel_reptar::speech::Line;
use cartwheel_reptar::tables::{FacePart, LevelSettings, Note, Puzzle, SongSet};
use cartwheel_reptar::text::{Card, CardCondition};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `files.json`: the file table, with the names that the disc's directory gives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileTableDocument {
    /// The slots that are in use.
    pub slots: Vec<SlotEntry>,
    /// The slots that are not.
    pub unused_slots: Vec<u16>,
    /// The paths of the disc's files that no slot names.
    pub files_without_slot: Vec<String>,
}

/// A slot of the file table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SlotEntry {
    /// The number by which the game loads it.
    pub slot: u16,
    /// What it is for.
    pub role: Role,
    /// The database that loads it, if only one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database: Option<u8>,
    /// Its file's path from the disc's root, if one was found.
    pub path: Option<String>,
    /// Its first sector.
    pub lba: u32,
    /// Its bytes, counting 2336 to a sector of an interleaved file.
    pub size: u32,
}

/// `levels.json`: what the executable holds for each level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelsDocument {
    /// The 32 databases, in order.
    pub levels: Vec<LevelEntry>,
    /// The hub's puzzle.
    pub puzzle: Puzzle,
}

/// A level's entries.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelEntry {
    /// The text of `name_string`.
    pub name: Option<String>,
    /// Its entries in the tables.
    #[serde(flatten)]
    pub settings: LevelSettings,
    /// The document of the speech table that it loads.
    pub speech: Option<String>,
}

/// The three fonts, which share one atlas.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FontsDocument {
    /// The picture. It repeats its left columns on the right for any glyph that wraps.
    pub atlas: String,
    /// The fonts, by number.
    pub fonts: Vec<FontEntry>,
}

/// One font. A glyph advances by its width plus one, and a space by half the line height.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FontEntry {
    /// The height of a line, and of every glyph.
    pub line_height: u8,
    /// The glyphs from space to `z`.
    pub glyphs: Vec<GlyphEntry>,
}

/// A glyph's rectangle in the atlas.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GlyphEntry {
    /// What it stands for.
    pub character: char,
    /// Its left edge.
    pub x: u8,
    /// Its top edge.
    pub y: u8,
    /// Its width.
    pub width: u8,
    /// How far below the line's top it is drawn.
    pub drop: u8,
}

/// A hint card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CardDocument {
    /// The number by which the game asks for it.
    pub slot: u16,
    /// Its text.
    #[serde(flatten)]
    pub card: Card,
    /// The screen that shows it, if the disc has the font.
    pub picture: Option<String>,
}

/// `cards.json`: every card, and what leads to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CardsDocument {
    /// Whether cards are laid out 320 wide and stretched to the screen's 512.
    pub is_stretched: bool,
    /// The tiles that fade into one another behind a card, in order.
    pub backdrops: Vec<String>,
    /// The cards that the disc has.
    pub cards: Vec<CardEntry>,
    /// Which cinematic shows which card.
    pub after_cinematics: Vec<CardAfter>,
}

/// A card of the disc.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CardEntry {
    /// Its slot.
    pub slot: u16,
    /// Its document.
    pub document: String,
}

/// A cinematic that ends with a card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CardAfter {
    /// The cinematic's number.
    pub cinematic: u8,
    /// The card's slot.
    pub card: u16,
    /// When it is shown.
    pub when: CardCondition,
}

/// A database's spoken lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpeechDocument {
    /// The lines. One that the game asks for and that is not here is silence.
    pub lines: Vec<LineEntry>,
}

/// A spoken line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LineEntry {
    /// Its number and place.
    #[serde(flatten)]
    pub line: Line,
    /// Its WAV file, if the disc has its sound.
    pub output: Option<String>,
}

/// `sound.json`: which banks and songs each level loads, and its effects at their true pitch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundDocument {
    /// The menu's set, and then those of the databases that have one.
    pub sets: Vec<SetEntry>,
    /// What each effect plays, by its number.
    pub effects: Vec<Note>,
    /// The effects that each bank has.
    pub effect_banks: Vec<EffectBank>,
}

/// What is loaded together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetEntry {
    /// The database that loads it, or null for the menu.
    pub database: Option<u8>,
    /// Its slots.
    #[serde(flatten)]
    pub set: SongSet,
    /// The document of the music bank.
    pub music_bank: Option<String>,
    /// The document of the effects bank.
    pub effects_bank: Option<String>,
    /// The document of the songs.
    pub songs: Option<String>,
    /// The sounds that its placements and its code loop, by number.
    pub looping: Vec<LoopingSound>,
}

/// A sound that goes on at a place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LoopingSound {
    /// What it plays.
    #[serde(flatten)]
    pub note: Note,
    /// Its WAV file, if the bank has that tone.
    pub output: Option<String>,
}

/// The effects of one bank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EffectBank {
    /// The slot of its body.
    pub slot: i16,
    /// The effects whose tones it has.
    pub effects: Vec<EffectEntry>,
}

/// An effect that a bank has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EffectEntry {
    /// Its number.
    pub effect: u16,
    /// Its WAV file.
    pub output: String,
}

/// `movies.json`: the movies that the game plays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoviesDocument {
    /// The seven movies, by number.
    pub movies: Vec<MovieEntry>,
}

/// A movie that the game plays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MovieEntry {
    /// How many of its frames are shown.
    pub frames: u32,
    /// Its file's first sector.
    pub lba: u32,
    /// Its file's document.
    pub document: Option<String>,
}

/// `faces.json`: the mouths and eyes that cinematics copy into VRAM.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FacesDocument {
    /// The objects that have faces.
    pub faces: Vec<FaceEntry>,
}

/// An object's face.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FaceEntry {
    /// The id of its placement.
    pub id: u16,
    /// What is subtracted, once, from a mouth frame that reaches it.
    pub mouth_wrap: u8,
    /// Its mouth.
    pub mouth: FaceBank,
    /// Its eyes.
    pub eyes: FaceBank,
}

/// A mouth's or a pair of eyes' frames.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FaceBank {
    /// Its slot, and where a frame goes.
    #[serde(flatten)]
    pub part: FacePart,
    /// How many frames it has.
    pub frames: usize,
    /// The frames, one below another. Only the indices count: the model's palette colours them.
    pub picture: Option<String>,
}

/// `cinematics.json`: every cinematic.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CinematicsDocument {
    /// The 93 cinematics, by number.
    pub cinematics: Vec<CinematicEntry>,
}

/// A cinematic's entries in the executable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CinematicEntry {
    /// Where it lies, and how it is shown.
    #[serde(flatten)]
    pub cinematic: Cinematic,
    /// The database in which it is known to play, or whose placements start it.
    pub database: Option<u8>,
    /// The slot of the card that follows it.
    pub card: Option<u16>,
    /// The document of its frames, if it has a stream.
    pub document: Option<String>,
}

/// A cinematic's frames.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CinematicDocument {
    /// Its entries in the executable.
    #[serde(flatten)]
    pub cinematic: Cinematic,
    /// Where it plays: its known database or else every one that places all its objects.
    pub databases: Vec<u8>,
    /// Frames a second.
    pub frame_rate: f64,
    /// Its WAV file, which starts with the first frame.
    pub sound: Option<String>,
    /// The frames.
    pub frames: Vec<Frame>,
}

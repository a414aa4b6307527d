//! What each number of the file table is for. The game loads by number, never by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many slots the file table has.
pub const COUNT: u16 = 714;
/// How many databases there are. A database's number is its level's.
pub const DATABASES: u8 = 32;
/// An abandoned level, stored in older forms of the formats.
pub const OLD_DATABASE: u8 = 8;

/// `PHOUSE.FNT`.
pub const FONT: u16 = 106;
/// `MENU.TEX`, the front end's VRAM image.
pub const MENU_VRAM: u16 = 108;
/// `TEMPLATE.BIN`.
pub const TEMPLATES: u16 = 239;
/// `LOGO.CMD`.
pub const LOGO: u16 = 241;
/// `CHARACTR.RAW`, the VRAM image that all levels share.
pub const CHARACTER_VRAM: u16 = 498;
/// `TEXACTRL.DAT`.
pub const SPRITE_SEQUENCES: u16 = 551;
/// The front end's `TEXPOS.DAT`.
pub const MENU_SPRITES: u16 = 552;
/// `HINT01.TXT`, which the other 41 cards follow.
pub const FIRST_CARD: u16 = 672;

/// What the game uses a file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The stream of one or four cinematics.
    Cinematic,
    /// The place of a cinematic whose stream is in a shared file.
    Placeholder,
    /// An STR movie.
    Movie,
    /// The picture of the three fonts.
    Font,
    /// `SYSTEM.FNT`, whose format and use are not known.
    SystemFont,
    /// An image of part of VRAM.
    Vram,
    /// Half of a bank of music or effects.
    Bank,
    /// A SEP file.
    Songs,
    /// A BS picture.
    Still,
    /// The templates of objects.
    Templates,
    /// One model.
    Model,
    /// A database's models.
    Models,
    /// A database's animations.
    Animations,
    /// A database's animation frames.
    Frames,
    /// A database's rotations.
    Rotations,
    /// A database's skeletons.
    Hierarchies,
    /// A database's placed objects.
    Placements,
    /// A database's rooms.
    Level,
    /// A database's height field.
    Collision,
    /// The frames of a mouth or a pair of eyes.
    FaceBank,
    /// Sequences of sprites.
    SpriteSequences,
    /// The places of sprites in VRAM.
    Sprites,
    /// Where each spoken line lies.
    SpeechTable,
    /// The spoken lines.
    Speech,
    /// A hint card.
    Card,
}

/// Each run of slots: its first, its role, and its files' path below `DATA`. `##` stands for a
/// database's number, `%%` for a card's, `?` for a shared stream's, and `*` for any text.
const RUNS: [(u16, Role, &str); 36] = [
    (0, Role::Cinematic, "CINEMAT/OPEN.BIN"),
    (1, Role::Placeholder, "CINEMAT/*.BIN"),
    (92, Role::Movie, "OPEN/*.STR"),
    (FONT, Role::Font, "FONTS/PHOUSE.FNT"),
    (107, Role::SystemFont, "FONTS/SYSTEM.FNT"),
    (MENU_VRAM, Role::Vram, "MENU/MENU.TEX"),
    (109, Role::Bank, "SOUND/VAB/MENU.VB"),
    (110, Role::Bank, "SOUND/VAB/*"),
    (211, Role::Songs, "SOUND/SEPS/*.SEP"),
    (223, Role::Songs, "SOUND/SEPS/INTRO.SEP"),
    (224, Role::Songs, "SOUND/SEPS/*.SEP"),
    (230, Role::Songs, "SOUND/SEPS/RUGRATS.SEP"),
    (231, Role::Songs, "SOUND/SEPS/*.SEP"),
    (234, Role::Still, "MENU/TIMS/*.BS"),
    (TEMPLATES, Role::Templates, "DB00/TEMPLATE.BIN"),
    (240, Role::Model, "DB00/BURST2.CMD"),
    (LOGO, Role::Model, "DB00/LOGO.CMD"),
    (242, Role::Models, "DB##/DB##MOD.BIN"),
    (274, Role::Animations, "DB##/DB##ANM.BIN"),
    (306, Role::Frames, "DB##/DB##FRM.BIN"),
    (338, Role::Rotations, "DB##/DB##ROT.BIN"),
    (370, Role::Hierarchies, "DB##/DB##HIE.BIN"),
    (402, Role::Placements, "DB##/DB##LP.BIN"),
    (434, Role::Level, "DB##/LEVEL##.BIN"),
    (466, Role::Collision, "DB##/LEVEL##.COL"),
    (CHARACTER_VRAM, Role::Vram, "DB00/CHARACTR.RAW"),
    (499, Role::Vram, "DB##/DB##A.RAW"),
    (531, Role::FaceBank, "MENU/TIMS/*.TIM"),
    (SPRITE_SEQUENCES, Role::SpriteSequences, "DB00/TEXACTRL.DAT"),
    (MENU_SPRITES, Role::Sprites, "MENU/TEXPOS.DAT"),
    (553, Role::Sprites, "DB##/TEXPOS.DAT"),
    (585, Role::SpeechTable, "DB##/SPEECHTB.DAT"),
    (617, Role::Speech, "SOUND/XA/DB##.ISF"),
    (649, Role::Cinematic, "CINEMAT/CINEPAK/CINEPAK?.BIN"),
    (FIRST_CARD, Role::Card, "HINTS/HINT%%.TXT"),
    (COUNT, Role::Card, ""),
];

/// What is known of a slot without looking at a disc.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Its number.
    pub number: u16,
    /// What its file is for.
    pub role: Role,
    /// The database that loads it, if only one does.
    pub database: Option<u8>,
    /// Its file's path from the disc's root. A `*` stands for a part that is not known.
    pub path: String,
}

impl Slot {
    /// Every slot, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        RUNS.array_windows().flat_map(|&[(first, role, pattern), (end, ..)]| {
            (first..end).map(move |number| {
                let place = number - first;
                let letter = char::from_digit(u32::from(place) + 1, 36).unwrap_or('?');
                let path = pattern
                    .replace("##", &format!("{place:02}"))
                    .replace("%%", &format!("{:02}", place + 1))
                    .replace('?', &letter.to_uppercase().to_string());
                let database = pattern.contains("##").then_some(place as u8);
                Self { number, role, database, path: format!("DATA/{path}") }
            })
        })
    }

    /// Whether `path` could be its file's, in any letter case.
    pub fn suits(&self, path: &str) -> bool {
        let path = path.to_ascii_uppercase();
        match self.path.split_once('*') {
            Some((start, end)) => path.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => path == self.path,
        }
    }

    /// Whether its file's whole path is known.
    pub(crate) fn has_known_path(&self) -> bool {
        !self.path.contains('*')
    }
}

/// The slot of a database's file, if every database has one of this role.
pub fn of_database(database: u8, role: Role) -> Option<u16> {
    let (first, ..) = RUNS.iter().find(|run| run.1 == role && run.2.contains("##"))?;
    (database < DATABASES).then_some(first + u16::from(database))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_have_their_published_names() {
        let slots: Vec<Slot> = Slot::all().collect();
        assert_eq!(slots.len(), 714);
        for (number, path) in [
            (261, "DATA/DB19/DB19MOD.BIN"),
            (328, "DATA/DB22/DB22FRM.BIN"),
            (518, "DATA/DB19/DB19A.RAW"),
            (572, "DATA/DB19/TEXPOS.DAT"),
            (618, "DATA/SOUND/XA/DB01.ISF"),
            (658, "DATA/CINEMAT/CINEPAK/CINEPAKA.BIN"),
            (671, "DATA/CINEMAT/CINEPAK/CINEPAKN.BIN"),
            (713, "DATA/HINTS/HINT42.TXT"),
        ] {
            assert_eq!(slots[number].path, path);
        }
        assert!(slots[93].suits("data/open/thqlogob.str") && !slots[93].suits("DATA/OPEN/A.TIM"));
        assert_eq!(of_database(19, Role::Vram), Some(518));
        assert_eq!(of_database(32, Role::Vram).or(of_database(1, Role::Card)), None);
    }
}

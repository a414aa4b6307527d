//! The demo disc, in Search for Reptar's layout and with that disc's oddities.

mod art;
pub(crate) mod bare;
mod cast;
mod face;
mod furniture;
mod icons;
mod levels;
mod motion;
mod pictures;
mod places;
mod plan;
mod rooms;
mod sculpting;
mod sound;
mod story;
mod text;

use cartwheel_core::Result;
use cartwheel_psx::executable::ExecutableBuilder;
use cartwheel_psx::iso9660::{Content, DiscBuilder, DiscImage};
use cartwheel_reptar::file_table::{FileTable, Location};
use cartwheel_reptar::release::{EXECUTABLE_NAME, blank_executable};
use cartwheel_reptar::slots::Slot;
use cartwheel_reptar::tables::{Maths, Movie};

/// What the cue sheet calls the image.
pub const DISC_IMAGE_NAME: &str = "demo.bin";

/// The files whose slots do not fix their paths. Database 14's slots name the hub's speech.
const NAMED_SLOTS: [(u16, &str); 11] = [
    (1, story::PLACEHOLDER),
    (MOVIE_SLOT, pictures::MOVIE),
    (sound::MUSIC_SLOT + 1, "SOUND/VAB/MENU.VH"),
    (sound::EFFECTS_SLOT, "SOUND/VAB/DB01SFX.VB"),
    (sound::EFFECTS_SLOT + 1, "SOUND/VAB/DB01SFX.VH"),
    (sound::SONGS_SLOT, sound::SONGS),
    (234, pictures::STILL),
    (531, pictures::MOUTHS),
    (535, pictures::EYES),
    (599, "DB01/SPEECHTB.DAT"),
    (631, "SOUND/XA/DB01.ISF"),
];
const MOVIE_SLOT: u16 = 92;
/// The frames and keys of the opening's stage, which are on the disc but not in the table.
const UNUSED_SLOTS: [u16; 2] = [328, 360];

/// The disc's `.bin` and `.cue` files. Its executable holds tables, but no program to run.
pub fn disc() -> Result<DiscImage> {
    let mut master = Master { disc: DiscBuilder::new("CARTWHEEL"), program: blank_executable()? };
    Maths::computed().write(&mut master.program)?;
    levels::add(&mut master)?;
    text::add(&mut master)?;
    pictures::add(&mut master)?;
    sound::add(&mut master)?;
    story::add(&mut master)?;
    master.finish(1)
}

/// The disc and its executable, in the making.
struct Master {
    disc: DiscBuilder,
    program: ExecutableBuilder,
}

impl Master {
    /// Adds an ordinary file below `DATA`.
    fn file(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.disc.add(&format!("DATA/{path}"), Content::Data(bytes))
    }

    /// Adds a file of whole sectors below `DATA`.
    fn stream(&mut self, path: &str, sectors: Vec<u8>) -> Result<()> {
        self.disc.add(&format!("DATA/{path}"), Content::Interleaved(sectors))
    }

    /// The one movie fills the first `movies` places of the game's table.
    fn finish(self, movies: usize) -> Result<DiscImage> {
        let Self { mut disc, mut program } = self;
        let boot = format!("BOOT = cdrom:\\{};1\r\n", EXECUTABLE_NAME.to_lowercase());
        disc.add("SYSTEM.CNF", Content::Data(boot.into_bytes()))?;
        disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;

        let is_used = |slot: &Slot| {
            slot.database != Some(levels::CUT_LEVEL.database)
                && !UNUSED_SLOTS.contains(&slot.number)
        };
        let usual = Slot::all().filter(is_used).map(|slot| (slot.number, slot.path));
        let named = NAMED_SLOTS.map(|(number, path)| (number, format!("DATA/{path}")));
        let (extents, mut table) = (disc.extents(), FileTable::default());
        for (number, path) in usual.chain(named) {
            if let Some(extent) = extents.get(&path) {
                table.0[usize::from(number)] = Location { lba: extent.lba, size: extent.size };
            }
        }
        table.write(&mut program)?;
        let lba = table.0[usize::from(MOVIE_SLOT)].lba;
        Movie::write_table(
            &vec![Movie { frames: pictures::MOVIE_FRAMES, lba }; movies],
            &mut program,
        )?;
        disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
        disc.finish(DISC_IMAGE_NAME)
    }
}

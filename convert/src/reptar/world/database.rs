//! The files of one level, as partners of the one that is being converted.

use cartwheel_core::{Result, Warnings};
use cartwheel_library::{Pairing, PairingRule};
use cartwheel_reptar::animation::{AnimationFiles, Animations};
use cartwheel_reptar::slots::{self, Role};
use cartwheel_reptar::texture::{Region, Vram};

use crate::catalog::File;
use crate::output::Output;
use crate::reptar::disc::{ReptarDisc, ReptarDiscs};

const FRONT_END: u8 = 0;

/// One database of a disc.
#[derive(Clone, Copy)]
pub(super) struct Database<'a> {
    pub(super) disc: &'a ReptarDisc<'a>,
    pub(super) number: u8,
}

impl<'a> Database<'a> {
    /// The database that loads `file`. The menus' files belong to the front end.
    pub(super) fn of(discs: &'a ReptarDiscs<'a>, file: &File) -> Result<Self> {
        let disc = discs.of(file)?;
        let number = disc.purpose(file).and_then(|slot| slot.database).unwrap_or(FRONT_END);
        Ok(Self { disc, number })
    }

    /// Its own file of a role, or the one that all databases share.
    pub(super) fn file(self, role: Role) -> Option<&'a File<'a>> {
        match role {
            Role::Templates => self.shared(slots::TEMPLATES),
            Role::SpriteSequences => self.shared(slots::SPRITE_SEQUENCES),
            _ => self.disc.database_file(self.number, role),
        }
    }

    fn shared(self, slot: u16) -> Option<&'a File<'a>> {
        self.disc.slot(slot).or_else(|| self.disc.meant_for(slot))
    }

    /// Reads a partner. If it is missing or damaged, the conversion goes on without it.
    pub(super) fn read<T>(
        self,
        role: Role,
        what: &str,
        read: fn(&[u8], &mut Warnings) -> Result<T>,
        output: &mut Output,
    ) -> Option<T> {
        take(self.file(role), what, |file| file.parse(read), output)
    }

    /// The file that fills the level's own part of video memory.
    pub(super) fn level_image(self) -> Option<&'a File<'a>> {
        let menu = self.shared(slots::MENU_VRAM).filter(|_| self.number == FRONT_END);
        menu.or_else(|| self.file(Role::Vram))
    }

    /// Video memory as it is while the level runs.
    pub(super) fn vram(self, output: &mut Output) -> Vram {
        let mut vram = Vram::default();
        for (file, what, region) in [
            (self.level_image(), "textures", Region::Level),
            (self.shared(slots::CHARACTER_VRAM), "shared textures", Region::Characters),
            (self.shared(slots::FONT), "font", Region::Font),
        ] {
            if let Some(bytes) = take(file, what, File::bytes, output) {
                vram.load(region, &bytes, &mut Warnings::new());
            }
        }
        vram
    }

    /// The animations in `table`, which is its `ANM` file.
    pub(super) fn animations_in(self, table: &File, warnings: &mut Warnings) -> Result<Animations> {
        let (Some(frames), Some(keys)) = (self.file(Role::Frames), self.file(Role::Rotations))
        else {
            warnings.push("the disc lacks the frames or the keys of these animations");
            return Ok(Animations::default());
        };
        let bytes = |file: &File<'a>| file.bytes().map_err(|error| error.within(file.name()));
        let files = AnimationFiles {
            table: &*table.bytes()?,
            frames: &*bytes(frames)?,
            keys: &*bytes(keys)?,
        };
        Animations::read(files, warnings)
    }

    /// Its animations, as a partner.
    pub(super) fn animations(self, output: &mut Output) -> Option<Animations> {
        let read = |table| self.animations_in(table, &mut Warnings::new());
        take(self.file(Role::Animations), "animations", read, output)
    }
}

fn take<'a, T>(
    file: Option<&'a File<'a>>,
    what: &str,
    read: impl FnOnce(&'a File<'a>) -> Result<T>,
    output: &mut Output,
) -> Option<T> {
    let Some(file) = file else {
        output.warnings.push(format!("the disc has no {what} for this level"));
        return None;
    };
    let value = output.warnings.salvage(read(file), file.name())?;
    output.pairings.push(Pairing::new(what, &file.source, PairingRule::GameLayout, Vec::new()));
    Some(value)
}

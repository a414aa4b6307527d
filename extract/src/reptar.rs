//! Recognises Rugrats: Search for Reptar, whose files have no magics, and names their formats.

use cartwheel_core::Warnings;
use cartwheel_library::Format;
use cartwheel_psx::executable::{Executable, HEADER_BYTES};
use cartwheel_reptar::file_table::{FileTable, Listed};
use cartwheel_reptar::release::{self, EXECUTABLE_NAME};
use cartwheel_reptar::slots::{OLD_DATABASE, Role, Slot};

use crate::Entry;
use crate::tree::{files, files_mut};

const OTHER_RELEASE: &str = "this looks like Rugrats: Search for Reptar, but not like the USA \
    release SLUS-00650, whose tables are the only ones known; pictures, movies and sound are \
    converted, but not levels, models or text";

const OLD_FORMAT: &str =
    "database 8 is an abandoned level, in older formats that the game itself cannot read";

/// Labels the files of every copy of the game at or below `entry`.
pub(crate) fn label(entry: &mut Entry) {
    entry.children.iter_mut().for_each(label);
    if !entry.children.iter().any(|child| child.format == Format::PsExe) {
        return;
    }
    let list = |(path, file): (String, &Entry)| Listed {
        path,
        lba: file.first_sector,
        length: file.stored.len(),
    };
    let listed: Vec<Listed> = files(entry).into_iter().map(list).collect();
    let mut programs = entry.children.iter_mut().filter(|child| child.format == Format::PsExe);
    let Some((table, program)) = programs.find_map(|file| Some((file_table(file)?, file))) else {
        return note_other_release(entry, &listed);
    };
    program.relabel(Format::ReptarExecutable);
    for (file, slot) in files_mut(entry).into_iter().zip(table.purposes(&listed)) {
        let Some(slot) = slot else { continue };
        // A cinematic that shares no file has its stream in its own slot.
        let is_stream = slot.role == Role::Placeholder && file.media.sound > 0;
        let role = if is_stream { Role::Cinematic } else { slot.role };
        let Some(format) = format_of(role) else { continue };
        let is_speech = matches!(slot.role, Role::Speech | Role::SpeechTable);
        if slot.database == Some(OLD_DATABASE) && !is_speech {
            file.relabel(Format::Unknown);
            file.warnings.push(OLD_FORMAT);
        } else if !file.stored.is_empty() || !file.is_stored_whole {
            file.relabel(format);
        }
    }
}

fn file_table(program: &Entry) -> Option<FileTable> {
    let length = HEADER_BYTES + release::HEADER.image_size as usize;
    let bytes = program.content.read_at(0, length).ok()?;
    let executable = Executable::read(&bytes, &mut Warnings::new()).ok()?;
    FileTable::read(&executable).ok().filter(|_| release::is_known(&executable))
}

fn note_other_release(root: &mut Entry, listed: &[Listed]) {
    let mut levels = Slot::all().filter(|slot| matches!(slot.role, Role::Level | Role::Models));
    let has_layout = levels.any(|slot| listed.iter().any(|file| slot.suits(&file.path)));
    for program in root.children.iter_mut().filter(|child| child.format == Format::PsExe) {
        let is_suspect = has_layout || program.name.eq_ignore_ascii_case(EXECUTABLE_NAME);
        if is_suspect && program.error.is_none() {
            program.warnings.push(OTHER_RELEASE);
        }
    }
}

/// The format of a role's files, unless they are standard ones that identify themselves.
fn format_of(role: Role) -> Option<Format> {
    Some(match role {
        Role::Cinematic => Format::ReptarCinematic,
        Role::Font => Format::ReptarFont,
        Role::Vram => Format::ReptarVram,
        Role::Templates => Format::ReptarTemplates,
        Role::Model => Format::ReptarModel,
        Role::Models => Format::ReptarModels,
        Role::Animations => Format::ReptarAnimations,
        Role::Frames => Format::ReptarFrames,
        Role::Rotations => Format::ReptarRotations,
        Role::Hierarchies => Format::ReptarHierarchies,
        Role::Placements => Format::ReptarPlacements,
        Role::Level => Format::ReptarLevel,
        Role::Collision => Format::ReptarCollision,
        Role::SpriteSequences => Format::ReptarSpriteSequences,
        Role::Sprites => Format::ReptarSprites,
        Role::SpeechTable => Format::ReptarSpeechTable,
        Role::Speech => Format::ReptarSpeech,
        Role::Card => Format::ReptarCard,
        _ => return None,
    })
}

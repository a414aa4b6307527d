//! Textures and sprites as PNG.

use cartwheel_core::{Picture, Result, Warnings, limits};
use cartwheel_export::png;
use cartwheel_library::level::{SpriteList, SpriteRecord};
use cartwheel_psx::vram::{self, Drawing};
use cartwheel_reptar::level::Level;
use cartwheel_reptar::model::Models;
use cartwheel_reptar::slots::{self, Role};
use cartwheel_reptar::sprites::Sprites;
use cartwheel_reptar::texture::{Region, Vram};

use super::database::Database;
use super::painter::{Extent, page_name};
use super::write_member;
use crate::catalog::File;
use crate::output::Output;
use crate::reptar::ReptarDiscs;

/// Whether a texel blends is up to its face. This keeps the bit, and looks opaque.
const MARKED: Drawing = Drawing::Blended(254);

/// Writes an image's cells as they are and, for a level's, each texture that the level uses.
pub(crate) fn textures(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let database = Database::of(discs, file)?;
    let is_shared =
        database.disc.purpose(file).is_some_and(|it| it.number == slots::CHARACTER_VRAM);
    let is_loaded = database.level_image().is_some_and(|image| image.id == file.id);
    let region = if is_shared { Region::Characters } else { Region::Level };
    let mut image = Vram::default();
    // The front end's own file is short, and the game does not draw with it.
    let mut ignored = Warnings::new();
    let warnings = if is_shared || is_loaded { &mut output.warnings } else { &mut ignored };
    image.load(region, &file.bytes()?, warnings);
    output.write(".png", png::encode(&cells(&image, region)?));
    if !is_loaded {
        return Ok(());
    }

    let vram = database.vram(output);
    output.pairings.retain(|pairing| pairing.source != file.source);
    let level = database.read(Role::Level, "rooms", Level::read, output).unwrap_or_default();
    let models = database.read(Role::Models, "models", Models::read, output).unwrap_or_default();
    let of_rooms = level.rooms.iter().flat_map(|room| &room.meshes);
    let faces = of_rooms.chain(models.0.values().map(|model| &model.faces)).flatten();
    let extents = Extent::of_pages(faces);
    limits::check(extents.len(), limits::DRAWS, "textures")?;
    for (page, Extent { first, last }) in extents {
        let picture = vram.picture(page, first, last, MARKED)?;
        write_member(output, &format!("{}.png", page_name(page)), png::encode(&picture))?;
    }
    Ok(())
}

fn cells(image: &Vram, region: Region) -> Result<Picture> {
    let ([left, top], [width, height]) = (region.origin(), region.size());
    let cells =
        (top..top + height).flat_map(|y| (left..left + width).map(move |x| image.cell(x, y)));
    Picture::direct(width.into(), height.into(), cells.map(|it| vram::color(it, MARKED)).collect())
}

pub(crate) fn sprites(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let sprites = Sprites::read(&file.bytes()?, &mut output.warnings)?;
    let vram = Database::of(discs, file)?.vram(output);
    let mut list = SpriteList::default();
    for (number, texture) in sprites.0 {
        let Extent { first, last } = Extent::between(&texture.corners);
        let picture = vram.picture(texture.page, first, last, MARKED)?;
        let file = write_member(output, &format!("sprite_{number:03}.png"), png::encode(&picture))?;
        let size = [picture.width(), picture.height()];
        list.sprites.insert(number, SpriteRecord { file, size, texture });
    }
    output.write_json(&list);
    Ok(())
}

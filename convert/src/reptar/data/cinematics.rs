//! Cinematic streams: each cinematic's frames as JSON, and its sound.

use std::collections::BTreeSet;

use cartwheel_core::{Context, Result, Warnings};
use cartwheel_export::wav;
use cartwheel_library::reptar_data::{CinematicDocument, CinematicEntry, CinematicsDocument};
use cartwheel_library::{Format, PairingRule, to_json};
use cartwheel_psx::sector::SectorSize;
use cartwheel_reptar::cinematic::{self, Cinematic, Frame, Lane};
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::slots::DATABASES;
use cartwheel_reptar::text::card_after;

use super::tables::Tables;
use super::{ReptarDisc, converted, has_whole_sectors, missing, placements};
use crate::catalog::{File, relative_path};
use crate::output::Output;

/// Code puts other objects in the place of these actors, so no level has them.
const STAND_INS: [u16; 2] = [510, 511];

/// A damaged cinematic fails its file, but the others in it are still written.
pub(crate) fn cinematics(disc: &ReptarDisc, file: &File, output: &mut Output) -> Result<()> {
    let mut table = cinematic::read_table(&disc.executable, &mut Warnings::new())?;
    table.retain(|it| disc.slot(it.slot).is_some_and(|named| named.id == file.id));
    if table.is_empty() {
        return Err(missing("the executable's table puts no cinematic in it"));
    }
    let (stream, levels) = (file.bytes()?, levels(disc));
    let size = if has_whole_sectors(&stream) { SectorSize::Raw } else { SectorSize::Data };
    for cinematic in table {
        let (lane, number) = (Lane(cinematic.channel), cinematic.number);
        let mut warnings = Warnings::new();
        let frames = lane.frames(size.sectors(&stream), &mut warnings);
        let frames = match frames.within(|| format!("cinematic {number}")) {
            Ok(frames) => frames,
            Err(error) => {
                output.warnings.push(error.message());
                output.damage.get_or_insert(error);
                continue;
            }
        };
        let document = format!("{}{}", file.path, member(&cinematic, "json"));
        let mut sound = None;
        if let Some(decoded) = lane.sound(size.sectors(&stream), frames.len(), &mut warnings)? {
            let wave = output.hold(wav::encode(&decoded)?)?;
            let path = output.write_at(format!("{}{}", file.path, member(&cinematic, "wav")), wave);
            sound = Some(relative_path(&document, &path));
        }
        let databases =
            database(number, &levels).map_or_else(|| fitting(&frames, &levels), |it| vec![it]);
        let frame_rate = lane.frame_rate();
        let json = to_json(&CinematicDocument { cinematic, databases, frame_rate, sound, frames });
        let json = output.hold(json)?;
        output.write_at(document, json);
        output
            .warnings
            .extend(warnings.into_vec().iter().map(|it| format!("cinematic {number}: {it}")));
    }
    output.pair("properties", disc.program, PairingRule::GameLayout);
    Ok(())
}

/// `cinematics.json`.
pub(super) fn index(tables: &mut Tables) -> Result<CinematicsDocument> {
    let (disc, levels) = (tables.disc, levels(tables.disc));
    let table = cinematic::read_table(&disc.executable, &mut tables.output.warnings)?;
    let entry = |cinematic: Cinematic| CinematicEntry {
        database: database(cinematic.number, &levels),
        card: card_after(cinematic.number).map(|(slot, _)| slot),
        document: converted(disc.slot(cinematic.slot), Format::ReptarCinematic)
            .map(|file| tables.link(file, &member(&cinematic, "json"))),
        cinematic,
    };
    Ok(CinematicsDocument { cinematics: table.into_iter().map(entry).collect() })
}

/// What follows its file's path in that of one of a cinematic's outputs.
fn member(cinematic: &Cinematic, extension: &str) -> String {
    format!("/cinematic_{:02}.{extension}", cinematic.number)
}

fn levels(disc: &ReptarDisc) -> Vec<(u8, Placements)> {
    (0..DATABASES).filter_map(|database| Some((database, placements(disc, database)?))).collect()
}

fn database(number: u8, levels: &[(u8, Placements)]) -> Option<u8> {
    let starts_it = |(_, level): &&(u8, Placements)| {
        level.objects.iter().any(|object| object.cinematic == i16::from(number))
            || level.rooms.iter().any(|room| room.cinematic == number)
    };
    cinematic::known_database(number).or_else(|| Some(levels.iter().find(starts_it)?.0))
}

/// The databases that place every object that the frames move.
fn fitting(frames: &[Frame], levels: &[(u8, Placements)]) -> Vec<u8> {
    let actors =
        frames.iter().flat_map(|frame| &frame.actors).map(|actor| actor.id.cast_unsigned());
    let poses = frames.iter().flat_map(|frame| &frame.poses).map(|pose| pose.id);
    let ids: BTreeSet<u16> = actors.chain(poses).filter(|id| !STAND_INS.contains(id)).collect();
    let places_all = |(_, level): &&(u8, Placements)| {
        !ids.is_empty() && ids.iter().all(|&id| level.objects.iter().any(|object| object.id == id))
    };
    levels.iter().filter(places_all).map(|level| level.0).collect()
}

//! A disc with Search for Reptar's size and mix of sectors, filled from the demo.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use cartwheel_core::Warnings;
use cartwheel_extract::{open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use cartwheel_psx::iso9660::{Content, DiscBuilder};
use cartwheel_psx::sector::{DATA_BYTES, SectorSize};
use cartwheel_reptar::cinematic::{self, Cinematic, Frame, Lane, Scene};
use cartwheel_reptar::file_table::{FileTable, Location};
use cartwheel_reptar::release::EXECUTABLE_NAME;
use cartwheel_reptar::slots::{self, Role, Slot};
use cartwheel_reptar::speech::SpeechTable;
use cartwheel_reptar::tables::SongSet;

use crate::media;

const RETAIL_SECTORS: u32 = 258_684;
const SPEAKING_DATABASES: u8 = 20;
const EXECUTABLE_HEADER: usize = 0x800;
/// Clear of the demo's own strings and of the tables.
const HEAP: u32 = 0x8008_0000;
const FIRST_MUSIC_BANK: i16 = 109;
const FIRST_EFFECTS_BANK: i16 = 151;
const FIRST_SONGS: i16 = 211;

/// The demo disc's files, by path.
struct Demo(BTreeMap<String, Vec<u8>>);

impl Demo {
    fn file(&self, path: &str) -> Result<&[u8]> {
        Ok(self.0.get(path).with_context(|| format!("the demo has no {path}"))?)
    }

    /// Its cinematic of four characters, over and over.
    fn scene(&self, length: u16, lane: Lane) -> Result<Scene> {
        let sectors = SectorSize::Raw.sectors(self.file("DATA/CINEMAT/CINEPAK/CINEPAK2.BIN")?);
        let frames = Lane(Some(0)).frames(sectors, &mut Warnings::new())?.into_iter().cycle();
        let frames = (1..=length).zip(frames).map(|(number, it)| Frame { number, ..it }).collect();
        let seconds = f32::from(length) / lane.frame_rate() as f32;
        Ok(Scene { frames, sound: Some(media::sound(seconds)) })
    }

    /// Its executable, with every cinematic and every level's songs in the tables.
    fn program(&self) -> Result<ExecutableBuilder> {
        let file = self.file(EXECUTABLE_NAME)?;
        let header = *Executable::read(file, &mut Warnings::new())?.header();
        let mut program = ExecutableBuilder::new(header, HEAP)?;
        program.place(header.load_address, &file[EXECUTABLE_HEADER..])?;

        let streams = Slot::all().filter(|slot| slot.role == Role::Cinematic);
        let lanes = streams.flat_map(|slot| match slot.number {
            0 => vec![(0, None)],
            number => (0..4).map(|channel| (number, Some(channel))).collect(),
        });
        let record = |(number, (slot, channel))| Cinematic {
            number,
            slot,
            channel,
            field_of_view: 612,
            ..Cinematic::default()
        };
        cinematic::write_table(&(0..).zip(lanes).map(record).collect::<Vec<_>>(), &mut program)?;
        for database in 0..slots::DATABASES {
            let set = SongSet {
                music_slot: FIRST_MUSIC_BANK + 2 * i16::from(database % 21),
                effects_slot: FIRST_EFFECTS_BANK + 2 * i16::from(database % 30),
                songs_slot: FIRST_SONGS + i16::from(database % 23),
                song_count: 4,
                first_song: 0,
            };
            set.write(&mut program, Some(database))?;
        }
        Ok(program)
    }
}

/// The raw image.
pub(crate) fn full_size() -> Result<Vec<u8>> {
    let tree = [open_bytes("", cartwheel_demo::disc()?.bin)];
    let files = walk(&tree).skip(1).filter(|(_, entry)| entry.format != Format::Folder);
    let read = files.map(|(path, entry)| Ok((path, entry.content.read()?.into())));
    let demo = Demo(read.collect::<Result<_>>()?);

    let lines: Vec<_> = (1..=56).map(|number| (number, true, media::sound(4.0))).collect();
    let (speech_table, speech) = SpeechTable::record(&lines)?;
    let shared = Scene::write_shared(&vec![demo.scene(420, Lane(Some(0)))?; 4])?;
    let movie = media::movie(20)?;

    let (mut disc, mut paths) = (DiscBuilder::new("BENCHMARK"), Vec::new());
    for Slot { number, role, database, path, .. } in Slot::all() {
        let is_silent = database.is_some_and(|database| database >= SPEAKING_DATABASES);
        let copy = |path: &str| demo.file(path).map(|bytes| Content::Data(bytes.to_vec()));
        let mut name = number.to_string();
        let content = match role {
            _ if database == Some(slots::OLD_DATABASE) => continue,
            Role::Speech | Role::SpeechTable if is_silent => continue,
            Role::Speech => Content::Interleaved(speech.clone()),
            Role::SpeechTable => Content::Data(speech_table.write()?),
            Role::Cinematic if number == 0 => {
                Content::Interleaved(demo.scene(1412, Lane(None))?.write_alone()?)
            }
            Role::Cinematic => Content::Interleaved(shared.clone()),
            Role::Movie => Content::Interleaved(movie.clone()),
            Role::Songs => copy("DATA/SOUND/SEPS/HOUSE.SEP")?,
            Role::Still => copy("DATA/MENU/TIMS/TITLE.BS")?,
            Role::FaceBank if number % 2 == 1 => copy("DATA/MENU/TIMS/MOUTHS.TIM")?,
            Role::FaceBank => copy("DATA/MENU/TIMS/EYES.TIM")?,
            Role::Bank => {
                let is_music = number.cast_signed() < FIRST_EFFECTS_BANK;
                let half = if number % 2 == 1 { "VB" } else { "VH" };
                let stem =
                    if number <= 110 { "MENU".into() } else { number.div_ceil(2).to_string() };
                name = format!("{stem}.{half}");
                copy(&format!(
                    "DATA/SOUND/VAB/{}.{half}",
                    if is_music { "MENU" } else { "DB01SFX" }
                ))?
            }
            _ => {
                let as_house = database.map(|it| path.replace(&format!("{it:02}"), "01"));
                let Ok(content) = copy(as_house.as_ref().unwrap_or(&path)) else { continue };
                content
            }
        };
        let path = path.replace('*', &name);
        disc.add(&path, content)?;
        paths.push((number, path));
    }

    let mut program = demo.program()?;
    disc.add("SYSTEM.CNF", Content::Data(demo.file("SYSTEM.CNF")?.to_vec()))?;
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    // The retail disc is padded too.
    let extents = disc.extents().into_values();
    let used = extents.map(|it| it.lba + it.size.div_ceil(DATA_BYTES as u32)).max().unwrap_or(0);
    let mut padding = vec![0; RETAIL_SECTORS.saturating_sub(used) as usize * DATA_BYTES];
    fastrand::Rng::with_seed(1).fill(&mut padding);
    disc.add("CDFIX.DAT", Content::Data(padding))?;

    let (extents, mut table) = (disc.extents(), FileTable::default());
    for (number, path) in paths {
        table.0[usize::from(number)] =
            Location { lba: extents[&path].lba, size: extents[&path].size };
    }
    table.write(&mut program)?;
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    Ok(disc.finish("full.bin")?.bin)
}

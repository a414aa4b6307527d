//! The image, its directory, the executable and the file table.

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_core::Warnings;
use cartwheel_psx::iso9660::{DESCRIPTOR_LBA, File, Volume};
use cartwheel_psx::sector::{DATA_BYTES, MODE2_BYTES, RAW_BYTES, Sector};

use super::super::fact::{Fact, NONE, found};
use super::super::lacks;
use super::{Facts, Game};

const SUBMODE_AT: usize = 18;
/// All of a submode but the ends of a record and of a file.
const SUBMODE_KIND: u8 = 0x7E;
const SECTORS_AT_ONCE: usize = 512;

/// Paths below `DATA`, each with its first sector and its size where those are known.
const EXTENTS: [(&str, Option<u32>, Option<u32>); 21] = [
    ("DB00/BURST2.CMD", Some(115_370), None),
    ("DB08/DB08A.RAW", Some(119_184), Some(229_376)),
    ("DB08/DB08HIE.BIN", Some(119_310), Some(3760)),
    ("DB08/DB08LP.BIN", Some(119_312), Some(1040)),
    ("DB08/DB08MOD.BIN", Some(119_313), Some(69_064)),
    ("DB08/LEVEL08.BIN", Some(119_391), Some(314_092)),
    ("DB08/LEVEL08.COL", Some(119_545), Some(16_854)),
    ("DB19/DB19A.RAW", Some(123_455), Some(294_912)),
    ("DB19/DB19ANM.BIN", Some(123_599), Some(5120)),
    ("DB19/DB19LP.BIN", Some(123_602), Some(27_748)),
    ("DB19/LEVEL19.BIN", Some(123_616), Some(348_584)),
    ("DB19/LEVEL19.COL", Some(123_787), Some(46_364)),
    ("DB19/Q.DAT", Some(123_810), Some(3752)),
    ("DB19/TEXPOS.DAT", Some(123_812), Some(5136)),
    ("DB22/DB22FRM.BIN", Some(124_897), Some(4544)),
    ("DB22/DB22ROT.BIN", Some(124_999), Some(18_824)),
    ("OPEN/THQ_LOGO.STR", Some(170_320), Some(1105 * 2048)),
    ("CINEMAT/OPEN.BIN", None, Some(14_481_408)),
    ("SOUND/XA/DB14.ISF", None, Some(6_094_848)),
    ("SOUND/XA/DB17.ISF", None, Some(6_438_912)),
    ("SOUND/SEPS/MINING.SEP", None, Some(33_026)),
];
const UNPLAYED_MOVIE_BYTES: u32 = 2_258_944;

fn payload(game: &Game, lba: u32) -> Result<Vec<u8>> {
    let (track, size) = (game.track()?, game.raw_track().map_or(DATA_BYTES, |_| RAW_BYTES));
    let sector = track.read_at(u64::from(lba) * size as u64, size)?;
    let payload = Sector::new(&sector).and_then(|sector| sector.payload.get(..DATA_BYTES));
    Ok(payload.ok_or_else(|| lacks(format_args!("sector {lba}")))?.to_vec())
}

/// The directory's files, with their paths in upper case.
fn directory(game: &Game) -> Result<Vec<File>> {
    game.track()?;
    let mut files = Volume::read(|lba| payload(game, lba), &mut Warnings::new())?.files;
    files.iter_mut().for_each(|file| file.path.make_ascii_uppercase());
    Ok(files)
}

pub(super) fn unused_slots<'a>() -> Fact<Game<'a>> {
    Fact::retail(
        "disc.6",
        "29 slots are unused, the twelve known ones among them",
        "[29, 12]",
        |game: &Game| {
            let is_unused = |&slot: &usize| !game.table.0[slot].is_used();
            let known = [261, 293, 325, 328, 357, 360, 389, 421, 453, 485, 518, 572];
            found([
                (0..game.table.0.len()).filter(is_unused).count(),
                known.into_iter().filter(is_unused).count(),
            ])
        },
    )
}

pub(super) fn facts<'a>() -> Facts<'a> {
    vec![
        Fact::retail("disc.1", "the image has a clean dump's SHA-1", "true", |game: &Game| {
            game.raw_track().and_then(|_| found(game.sha1.as_deref() == Some(super::CLEAN_SHA1)))
        })
        .unsure(),
        Fact::retail(
            "disc.2",
            "there are 258,684 sectors, with the known count of each submode",
            r#"{"0x00": 723, "0x08": 87950, "0x20": 154, "0x42": 7526, "0x48": 29568, "0x64": 132763}"#,
            |game: &Game| {
                let (track, mut counts) = (game.raw_track()?, BTreeMap::<u8, usize>::new());
                for start in (0..track.len()).step_by(SECTORS_AT_ONCE * RAW_BYTES) {
                    for sector in track.read_at(start, SECTORS_AT_ONCE * RAW_BYTES)?.chunks_exact(RAW_BYTES) {
                        *counts.entry(sector[SUBMODE_AT] & SUBMODE_KIND).or_default() += 1;
                    }
                }
                found(counts.into_iter().map(|(kind, count)| (format!("{kind:#04x}"), count)).collect::<BTreeMap<_, _>>())
            },
        )
        .unsure(),
        Fact::retail("disc.3", "the volume has its name, publisher and date", r#"["SLUS_00650", "THQ", "19981101"]"#, |game| {
            let descriptor = payload(game, DESCRIPTOR_LBA)?;
            found([40..72, 318..446, 813..821].map(|field| String::from_utf8_lossy(&descriptor[field]).trim_end().to_owned()))
        }),
        Fact::retail("disc.4", "the executable has its size, entry point, address and image size", r#"[743424, "0x800977e8", "0x80010000", 741376]"#, |game| {
            let header = game.executable.header();
            found((game.program.content.len(), format!("{:#x}", header.entry_point), format!("{:#x}", header.load_address), header.image_size))
        }),
        Fact::retail("disc.5", "the commands before the picture decoder's tables are in place", r#"["0x40000001", "0x60000000"]"#, |game| {
            let word = |address| Ok(format!("{:#x}", game.at(address)?.u32("a command")?));
            found([0x800c_1f20, 0x800c_1fa4].into_iter().map(word).collect::<Result<Vec<_>>>()?)
        }),
        unused_slots(),
        Fact::rule("disc.7", "every used slot starts at a file, and has its size", |game| {
            let files = directory(game)?;
            let names = |file: &File, lba, size: u32| {
                let is_as_long = size as usize / MODE2_BYTES == file.size as usize / DATA_BYTES;
                file.lba == lba && (size == file.size || file.attributes.interleaved() && is_as_long)
            };
            let used = game.table.0.iter().enumerate().filter(|(_, slot)| slot.is_used());
            let strays = used.filter(|(_, slot)| !files.iter().any(|file| names(file, slot.lba, slot.size)));
            found(strays.map(|(number, _)| format!("slot {number}")).collect::<Vec<_>>())
        }),
        Fact::retail("disc.8", "58 files are interleaved", "58", |game| found(directory(game)?.iter().filter(|it| it.attributes.interleaved()).count())),
        Fact::retail("disc.8b", "the folders have the known numbers of files", "[359, 106, 15, 20, 37, 108, 27, 2, 42]", |game: &Game| {
            let folders = ["DATA/DB", "DATA/CINEMAT/", "DATA/OPEN/", "DATA/SOUND/XA/", "DATA/SOUND/SEPS/", "DATA/SOUND/VAB/", "DATA/MENU/", "DATA/FONTS/", "DATA/HINTS/"];
            found(folders.map(|folder| game.matching(folder, "").count()))
        })
        .unsure(),
        Fact::retail("disc.9", "levels 14 and 17 have the hub's speech", NONE, |game| {
            let twins = [(599, 586), (602, 586), (631, 618), (634, 618)].into_iter();
            found(twins.filter(|&(a, b)| game.table.0[a] != game.table.0[b]).map(|it| format!("slot {}", it.0)).collect::<Vec<_>>())
        }),
        Fact::retail("disc.10", "the files whose extents are known have them", NONE, |game| {
            let files = directory(game)?;
            let is_there = |&(path, lba, size): &(&str, Option<u32>, Option<u32>)| {
                let is_it = |it: &File| lba.is_none_or(|lba| lba == it.lba) && size.is_none_or(|size| size == it.size);
                files.iter().any(|it| it.path.strip_prefix("DATA/") == Some(path) && is_it(it))
            };
            let unplayed = files.iter().filter(|it| it.path.starts_with("DATA/OPEN/") && it.path.ends_with("B.STR"));
            let wrong = unplayed.filter(|it| it.size != UNPLAYED_MOVIE_BYTES).map(|it| &*it.path);
            found(EXTENTS.iter().filter(|it| !is_there(it)).map(|it| it.0).chain(wrong).collect::<Vec<_>>())
        }),
    ]
}

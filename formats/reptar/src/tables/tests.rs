//! The readers, on bytes typed at their published addresses.

use cartwheel_core::Warnings;
use cartwheel_psx::executable::ExecutableBuilder;

use super::*;
use crate::cinematic;
use crate::release::blank_executable;
use crate::text::Strings;

const TYPED: [(u32, &[u8]); 22] = [
    (0x8001_0000, b"Home\0"),
    (0x8001_0008, b"Open\0"),
    (0x8001_0010, b"\x01\0\x02\0\x3c\0\x03\0\x04\0\x30\0"),
    (0x800b_2920 + 22, b"\xff"),
    (0x800b_2940 + 16 * 22, b"\x01\0\0\0\xfe\xff\xff\xff\x03\0\0\0"),
    (0x800b_2b40 + 8 * 22, b"\0\x04\x01\0\x02\0"),
    (0x800b_7d60 + 2 * 22, b"\x97\0"),
    (0x800b_8718 + 16 * 22 + 8, b"\x09\0\0\0"),
    (0x800b_91a0 + 4 * 22, b"\x15\xd5\0\0"),
    (0x800b_b4e8 + 4 * 151, b"\0\0\x01\x80"),
    (0x800b_b4e8 + 4 * 272, b"\0\x50\x0c\x80"),
    (0x800b_8030, b"\x6d\0\x97\0\xe6\0\x05\0"),
    (0x800b_8180, b"\x85\0\x97\0\xdf\0\x01\0"),
    (0x800b_82e8 + 4 * 22, b"\x80\x81\x0b\x80"),
    (0x800b_847c + 4 * 22, b"\x10\0\x01\x80"),
    (0x800b_84fc + 3, b"\0\x04\x1c\0\x01\x19"),
    (0x800b_ae4c, b"\x65\0\0\0\x50\x99\x02\0"),
    (0x800b_b38c + 8 * 11, b"\xff\xff\x02\0"),
    (0x800b_4290, b"\0\xff\0\0\x01\x02\x89\x02"),
    (0x800b_8bd0, b"\x08\0\x01\x80\xbb\x03\x01\x01\0\0\0\0\0\x64\0\0"),
    (0x800b_8bd0 + 16 + 7, b"\x38"),
    (0x800b_971c + 8, b"\x63\x02"),
];

fn finished(builder: &ExecutableBuilder) -> Executable {
    Executable::read(&builder.finish(), &mut Warnings::new()).unwrap()
}

fn typed() -> Executable {
    let mut builder = blank_executable().unwrap();
    TYPED.iter().for_each(|(address, bytes)| builder.place(*address, bytes).unwrap());
    finished(&builder)
}

#[test]
fn a_level_has_its_entries() {
    let expected = LevelSettings {
        database: 22,
        name_string: 151,
        tries: -1,
        start_position: [1, -2, 3],
        start_angles: [1024, 1, 2],
        hub_return: [0, 0, 9],
        face_banks: vec![0, 2, 4, 8, 10, 12, 14, 15],
    };
    assert_eq!(LevelSettings::read(&typed(), 22), Ok(expected));
    assert_eq!(Puzzle::read(&typed()).unwrap().slots[11], [-1, 2]);
}

#[test]
fn a_string_outside_the_program_costs_only_itself() {
    let mut warnings = Warnings::new();
    let strings = Strings::read(&typed(), &mut warnings).unwrap();
    assert_eq!((strings.get(151), strings.strings.len()), (Some("Home"), 1));
    assert_eq!(warnings.as_slice(), ["string 272 should be at 0x800c5000, where there is no text"]);
}

#[test]
fn sound_tables_have_their_published_values() {
    let set = |database| {
        let set = SongSet::read(&typed(), database).unwrap()?;
        Some((set.music_slot, set.effects_slot, set.songs_slot, set.song_count))
    };
    assert_eq!(
        [None, Some(22), Some(2)].map(set),
        [Some((109, 151, 230, 5)), Some((133, 151, 223, 1)), None]
    );
    assert_eq!(Effects::read(&typed()).unwrap().0[2], Note { program: 0, tone: 1, note: 25 });
    assert_eq!(
        Note::read_looping(&typed(), 22, 2).unwrap()[1],
        Note { program: 3, tone: 4, note: 48 }
    );
    assert_eq!(Movie::read_table(&typed()).unwrap()[0], Movie { frames: 101, lba: 170_320 });
    let lists = SpeechLists::read(&typed()).unwrap().lists;
    assert_eq!(
        lists.iter().find(|it| it.name == "level_10_lil_taunts").unwrap().lines,
        [0, 0, 0, 0, 611]
    );
}

#[test]
fn the_opening_has_its_published_properties() {
    let table = cinematic::read_table(&typed(), &mut Warnings::new()).unwrap();
    let (opening, next) = (&table[0], &table[1]);
    assert_eq!((opening.name.as_deref(), opening.channel), (Some("Open"), None));
    assert_eq!((opening.field_of_view, opening.volume, opening.timed_calls), (955, 100, 1));
    assert!(opening.opening_fade && !opening.closing_fade && !opening.music_pauses);
    assert_eq!((next.slot, next.channel), (649, Some(2)));
    assert!(!next.opening_fade && next.closing_fade && next.music_pauses && next.music_plays_on);
}

#[test]
fn all_the_writers_share_one_executable() -> Result<()> {
    let (source, mut builder, quiet) = (typed(), blank_executable()?, &mut Warnings::new());
    let cinematics = cinematic::read_table(&source, quiet)?;
    let (strings, level) = (Strings::read(&source, quiet)?, LevelSettings::read(&source, 22)?);
    let (set, looping) = (SongSet::read(&source, Some(22))?, Note::read_looping(&source, 22, 2)?);
    cinematic::write_table(&cinematics, &mut builder)?;
    strings.write(&mut builder)?;
    level.write(&mut builder)?;
    set.unwrap().write(&mut builder, Some(22))?;
    Note::write_looping(&looping, &mut builder, 22)?;
    Effects::read(&source)?.write(&mut builder)?;
    Movie::write_table(&Movie::read_table(&source)?, &mut builder)?;
    Puzzle::read(&source)?.write(&mut builder)?;
    SpeechLists::read(&source)?.write(&mut builder)?;
    Maths::computed().write(&mut builder)?;

    let copy = finished(&builder);
    assert_eq!(cinematic::read_table(&copy, quiet)?, cinematics);
    assert_eq!((Strings::read(&copy, quiet)?, LevelSettings::read(&copy, 22)?), (strings, level));
    assert_eq!(
        (SongSet::read(&copy, Some(22))?, Note::read_looping(&copy, 22, 2)?),
        (set, looping)
    );
    assert_eq!(Effects::read(&copy), Effects::read(&source));
    assert_eq!(Movie::read_table(&copy), Movie::read_table(&source));
    assert_eq!(Puzzle::read(&copy), Puzzle::read(&source));
    assert_eq!(SpeechLists::read(&copy), SpeechLists::read(&source));
    assert_eq!(Maths::read(&copy)?, Maths::computed());
    let last = [0x800b_cd50 + 2048, 0x800b_4598 + 8192, 0x800c_1710 + 2048, 0x800b_d584 + 382];
    assert_eq!(
        last.map(|address| one::<u16>(&copy, address, "").unwrap()),
        [4096, 1024, 512, 2052]
    );
    Ok(())
}

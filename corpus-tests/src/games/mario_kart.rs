//! The facts about a Mario Kart DS cartridge.

use cartwheel_core::{Fx32, Result};
use cartwheel_extract::{Entry, walk};
use cartwheel_library::Format;
use cartwheel_mkds::courses::COURSES;
use cartwheel_mkds::nkm::{AreaKind, AreaShape, Nkm};
use cartwheel_mkds::tables::{CharacterPhysicsTable, KartPhysicsTable};
use cartwheel_nitro::rom::{HEADER_SIZE, Header};
use cartwheel_nitro::spa::Spa;
use serde_json::Value;

use super::fact::{Fact, NONE, found};
use super::{Root, lacks, parse, sha1};
use crate::{Edition, GameReport};

const CASTLE_BLOCK: u16 = 202;
/// What 50cc multiplies a top speed by, in 4096ths.
const SLOWEST_CLASS: i64 = 2867;
const CHIP_BYTES: u64 = 32 << 20;
/// Each release's game code, with a clean dump's SHA-1 where that is known.
const RELEASES: [(&str, Option<&str>); 4] = [
    ("AMCE", Some("691e00d9a5dd80b04f80cc7559503e8b06848785")),
    ("AMCP", Some("ce97d9b43f0d3ca0d48b781983e8a16f6393378f")),
    ("AMCJ", None),
    ("AMCK", None),
];

pub(super) fn check(root: &Root, is_retail: bool) -> Option<GameReport> {
    root.at("data/Course").ok()?;
    let code = Header::read(&root.entry.content.read_at(0, HEADER_SIZE).ok()?).ok()?.game_code();
    let release = RELEASES.iter().find(|release| release.0 == code);
    let hash = sha1(&root.entry.content, release.map_or(0, |_| CHIP_BYTES));
    let edition = match release {
        _ if is_retail => Edition::Retail,
        Some((_, None)) => Edition::Unproven,
        Some((_, clean)) if *clean == hash.as_deref() => Edition::Retail,
        _ => Edition::Other,
    };
    // The size of the effects is known only for the USA.
    let checks =
        facts(code == RELEASES[0].0).iter().map(|fact| fact.check(root, edition)).collect();
    Some(GameReport {
        source: root.label(),
        game: "Mario Kart DS",
        sha1: hash,
        edition,
        checks,
        prefix: root.prefix(),
    })
}

fn only<'a>(root: &Root<'a>, format: Format) -> Result<&'a Entry> {
    let mut files = walk(&root.entry.children).map(|(_, entry)| entry);
    files.find(|entry| entry.format == format).ok_or_else(|| lacks(format_args!("{format} table")))
}

/// Each course archive's name and map.
fn maps(root: &Root) -> Result<Vec<(String, Nkm)>> {
    let archives = root.at("data/Course")?.children.iter();
    let maps = archives.filter_map(|archive| {
        Some((
            archive,
            archive.children.iter().find(|it| it.name.eq_ignore_ascii_case("course_map.nkm"))?,
        ))
    });
    maps.map(|(archive, map)| Ok((archive.name.clone(), parse(map, Nkm::read)?))).collect()
}

fn castle_blocks(root: &Root) -> Result<Value> {
    let castle =
        maps(root)?.into_iter().filter(|it| it.0.eq_ignore_ascii_case("koopa_course.carc"));
    let blocks: Vec<_> =
        castle.flat_map(|it| it.1.objects).filter(|it| it.id == CASTLE_BLOCK).collect();
    found([
        blocks.len(),
        blocks.iter().filter(|it| it.rotation.map(|it| it.0) == [4096, 0, 0]).count(),
    ])
}

/// The values of the B Dasher with Mario in it, as they were seen in a race at 50cc.
fn b_dasher(root: &Root) -> Result<Value> {
    let karts = parse(only(root, Format::KartPhysics)?, KartPhysicsTable::read)?.karts;
    let characters =
        parse(only(root, Format::CharacterPhysics)?, CharacterPhysicsTable::read)?.characters;
    let mario = characters.first().ok_or_else(|| lacks("character"))?;
    // Which of his three it is, is not known, but only it has this acceleration.
    let kart = karts.iter().take(3).min_by_key(|kart| kart.acceleration.0.abs_diff(225));
    let kart = kart.ok_or_else(|| lacks("kart"))?;
    let stored = [
        kart.radius,
        kart.contact_lift,
        kart.acceleration,
        kart.late_acceleration,
        kart.acceleration_switch,
        kart.drift_acceleration,
        kart.coast,
    ];
    let off_road =
        |factor: &Fx32| (i64::from(factor.0) * i64::from(mario.off_road_multiplier.0) + 2048) >> 12;
    found((
        stored.map(|value| value.0),
        kart.mini_turbo,
        (kart.weight.0, mario.weight.0),
        (i64::from(kart.top_speed.0) * SLOWEST_CLASS) >> 12,
        kart.speed_factor.iter().map(off_road).min_by_key(|factor| factor.abs_diff(1947)),
    ))
}

fn facts<'a>(is_american: bool) -> Vec<Fact<Root<'a>>> {
    let effects = Fact::retail(
        "effects",
        "RaceEffect.spa has 62,504 bytes, 156 resources and 47 textures",
        "[62504, 156, 47]",
        |root: &Root| {
            let file = root.at("data/MainEffect.carc/RaceEffect.spa")?;
            let spa = parse(file, Spa::read)?;
            found((file.content.len(), spa.resources.len(), spa.textures.len()))
        },
    );
    vec![
        if is_american { effects } else { effects.unsure() },
        Fact::retail("course maps", "there are 59 course maps", "59", |root| {
            found(maps(root)?.len())
        }),
        Fact::retail("course names", "each of the 54 courses has its archive", NONE, |root| {
            let absent = COURSES
                .iter()
                .filter(|it| root.at(&format!("data/Course/{}.carc", it.archive)).is_err());
            found(absent.map(|course| course.archive).collect::<Vec<_>>())
        }),
        Fact::retail(
            "map versions",
            "the maps of the courses in cups are of version 37",
            NONE,
            |root| {
                let is_in_a_cup = |name: &str| {
                    COURSES.iter().any(|it| {
                        it.cup.is_some()
                            && name.eq_ignore_ascii_case(&format!("{}.carc", it.archive))
                    })
                };
                found(
                    maps(root)?
                        .into_iter()
                        .filter(|(name, map)| is_in_a_cup(name) && map.version.0 != 37)
                        .map(|it| it.0)
                        .collect::<Vec<_>>(),
                )
            },
        ),
        Fact::retail(
            "recovery areas",
            "there are 20 areas for stalled CPUs, and 20 of them are boxes",
            "[20, 20]",
            |root: &Root| {
                let areas: Vec<_> = maps(root)?
                    .into_iter()
                    .flat_map(|it| it.1.areas)
                    .filter(|it| it.kind == AreaKind::CpuRecovery)
                    .collect();
                found((
                    areas.len(),
                    areas.iter().filter(|area| area.shape == AreaShape::Box).count(),
                ))
            },
        )
        // Whether the Download Play copies were counted is not stated.
        .unsure(),
        Fact::retail(
            "castle blocks",
            "Bowser Castle has four blocks, each tilted by a degree",
            "[4, 4]",
            castle_blocks,
        )
        .unsure(),
        Fact::retail(
            "table sizes",
            "the CPU table has 5,760 bytes, and the offsets are of 37 karts",
            "[5760, 8288]",
            |root| {
                found([
                    only(root, Format::CpuParams)?.content.len(),
                    only(root, Format::KartOffsets)?.content.len(),
                ])
            },
        ),
        Fact::retail(
            "B Dasher",
            "one of Mario's karts has the values that were seen in play",
            "[[45056, -11264, 225, 94, 2867, 249, 4030], 35, [2662, 2048], 21396, 1947]",
            b_dasher,
        ),
    ]
}

//! Rooms, placements, templates, sprites and collision.

use cartwheel_core::{Reader, Result, Warnings};
use cartwheel_reptar::collision::{CELL, Collision, FloorSurface, Tile};
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::slots::{self, OLD_DATABASE, Role};
use cartwheel_reptar::sprites::{SpriteSequences, Sprites};
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar::template::{Template, Templates};

use super::super::fact::{Fact, NONE, found};
use super::super::{lacks, parse};
use super::stored::StoredLevel;
use super::{Facts, Game};
use cartwheel_reptar::model::Models;

const COLUMN_HEADS_AT: usize = 0x2C;
const COLUMNS: usize = 512;
const PLACEMENT_BYTES: usize = 96;
const SPRITE_RECORD_BYTES: usize = 12;

pub(super) fn placements(game: &Game, database: u8) -> Result<Placements> {
    game.read(database, Role::Placements, Placements::read)
}

pub(super) fn templates<const N: usize>(game: &Game, numbers: [u32; N]) -> Result<Vec<Template>> {
    let all = parse(game.usual(slots::TEMPLATES)?, Templates::read)?;
    // The reader leaves out a template that is all zeros.
    Ok(numbers.map(|number| all.get(number).cloned().unwrap_or_default()).into())
}

fn stored(game: &Game) -> Result<Vec<StoredLevel>> {
    Ok(game.read_each(Role::Level, StoredLevel::read)?.into_iter().map(|it| it.1).collect())
}

/// The kind of each record that the size of a file of placements has room for.
fn record_kinds(game: &Game, database: u8) -> Result<Vec<u32>> {
    let bytes = game.file(database, Role::Placements)?.content.read()?;
    let records = bytes.get(size_of::<u32>()..).unwrap_or_default().chunks(PLACEMENT_BYTES);
    records.map(|record| Reader::new(record).u32("a record's kind")).collect()
}

fn places(game: &Game, database: u8, template: u32) -> Result<Vec<(u16, [i32; 3])>> {
    let objects = placements(game, database)?.objects.into_iter();
    Ok(objects.filter(|it| it.template == template).map(|it| (it.id, it.position)).collect())
}

fn tiles(field: &Collision) -> impl Iterator<Item = &Tile> {
    field.cells().flat_map(|(_, _, tiles)| tiles)
}

/// Whether the columns end where the normals start, and those where the file does.
fn is_collision_packed(bytes: &[u8], _: &mut Warnings) -> Result<bool> {
    let [floors, ceilings, normals_at] =
        Reader::new(bytes).at(0x20, "the counts")?.read::<[u32; 3]>("the counts")?.map(u64::from);
    let heads: Vec<(u32, u16, u16)> =
        Reader::new(bytes).at(COLUMN_HEADS_AT, "the columns")?.list(COLUMNS, "the columns")?;
    let columns: u64 =
        heads.iter().map(|&(_, cells, tiles)| 2 * u64::from(cells) + 8 * u64::from(tiles)).sum();
    Ok((COLUMN_HEADS_AT + 8 * COLUMNS) as u64 + columns == normals_at
        && normals_at + 6 * (floors + ceilings) == bytes.len() as u64)
}

/// The collision, unless reading it gave a warning.
fn flawless_collision(bytes: &[u8], warnings: &mut Warnings) -> Result<Option<Collision>> {
    Collision::read(bytes, warnings).map(|field| warnings.is_empty().then_some(field))
}

pub(super) fn facts<'a>() -> Facts<'a> {
    [rooms(), objects(), collision()].into_iter().flatten().collect()
}

fn rooms<'a>() -> Facts<'a> {
    vec![
        Fact::rule(
            "level.1",
            "each level is read to its last byte, with every index in range and an empty first section",
            |game| {
                game.offenders(Role::Level, StoredLevel::read, |_, it| {
                    it.first_section == 0 && it.textures_used <= it.textures
                })
            },
        ),
        Fact::retail("level.2", "31 levels have 3,083 meshes", "[31, 3083]", |game| {
            stored(game).and_then(|all| found([all.len(), all.iter().map(|it| it.meshes).sum()]))
        }),
        Fact::retail(
            "level.3",
            "there are 13,772 triangles, and no face is unusual",
            "[13772, 0]",
            |game| {
                stored(game).and_then(|all| {
                    found([
                        all.iter().map(|it| it.triangles).sum::<usize>(),
                        all.iter().map(|it| it.unusual_faces).sum(),
                    ])
                })
            },
        ),
        Fact::retail(
            "level.4",
            "each level uses its last texture, of 206 in level 22 and 1,031 in level 15",
            "[[], 206, 1031]",
            |game| {
                let count = |database| {
                    game.read(database, Role::Level, StoredLevel::read).map(|it| it.textures)
                };
                found((
                    game.offenders(Role::Level, StoredLevel::read, |_, it| {
                        it.textures_used == it.textures
                    })?,
                    count(22)?,
                    count(15)?,
                ))
            },
        ),
        Fact::retail(
            "level.5",
            "no mesh has more than 111 vertices or 129 faces",
            NONE,
            |game: &Game| {
                game.offenders(Role::Level, StoredLevel::read, |_, it| {
                    it.most_vertices <= 111 && it.most_faces <= 129
                })
            },
        )
        .unsure(),
        Fact::retail(
            "level.6",
            "levels 23, 24, 27, 29, 30, 1 and 5 have their rooms, and none has more than level 5",
            "[[1, 1, 1, 1, 1, 44, 76], 76]",
            |game| {
                let all = game.read_each(Role::Level, Level::read)?;
                let rooms =
                    |database| all.iter().find(|it| it.0 == database).map(|it| it.1.rooms.len());
                found((
                    [23, 24, 27, 29, 30, 1, 5].map(rooms),
                    all.iter().map(|it| it.1.rooms.len()).max(),
                ))
            },
        ),
        Fact::retail(
            "level.6b",
            "only level 4 has extras, 63 of them, and the rooms of levels 1 and 10 claim every portal",
            NONE,
            |game| {
                game.offenders(Role::Level, StoredLevel::read, |database, it| {
                    it.extras == if database == 4 { 63 } else { 0 }
                        && (it.portals == it.portals_claimed || ![1, 10].contains(&database))
                })
            },
        ),
        Fact::retail(
            "level.7",
            "the first room of level 22 has its centre and bounds",
            "[[19456, -7168, 1536], [13312, -10240, 0], [25600, -4096, 3072]]",
            |game| {
                found(
                    game.read(22, Role::Level, Level::read)?
                        .rooms
                        .first()
                        .map(|room| [room.center, room.min, room.max]),
                )
            },
        ),
        Fact::retail(
            "level.8",
            "level 8 is not in this layout, and the textures of levels 1, 10 and 19 have 294,912 bytes",
            "[false, [294912, 294912, 294912]]",
            |game| {
                let sizes = [1, 10, 19]
                    .into_iter()
                    .map(|database| Ok(game.file(database, Role::Vram)?.content.len()));
                found((
                    parse(game.file(OLD_DATABASE, Role::Level)?, StoredLevel::read).is_ok(),
                    sizes.collect::<Result<Vec<_>>>()?,
                ))
            },
        ),
    ]
}

fn objects<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "level.9",
            "the hub has its records of kinds 1, 2, 3, 6, 7 and 99, and level 19 has 289",
            "[[264, 5, 4, 43, 7, 1], 324, 289]",
            |game| {
                let (hub, cut) = (record_kinds(game, 1)?, record_kinds(game, 19)?);
                let count = |kind| hub.iter().filter(|&&it| it == kind).count();
                found(([1, 2, 3, 6, 7, 99].map(count), hub.len(), cut.len()))
            },
        ),
        Fact::retail(
            "level.9b",
            "level 4 has 36 posts, 20 spawn spots, and the dog in his place",
            "[36, 20, [-114202, -688, 64250]]",
            |game| {
                let (all, dog) =
                    (placements(game, 4)?, places(game, 4, 9)?.into_iter().find(|it| it.0 == 14));
                found((
                    all.posts.len(),
                    all.spawn_groups.iter().map(Vec::len).sum::<usize>(),
                    dog.map(|it| it.1),
                ))
            },
        ),
        Fact::retail(
            "level.10",
            "the hub places templates 581 and 527 where they are known to be",
            NONE,
            |game| {
                let known = [
                    (581, [3103, 711, 514]),
                    (527, [33986, -874, -898]),
                    (527, [39802, -874, 16501]),
                ];
                let objects = placements(game, 1)?.objects;
                let is_placed = |&(template, at): &(u32, [i32; 3])| {
                    objects.iter().any(|it| {
                        (it.template, it.position) == (template, at)
                            && (template != 581 || it.id == 54)
                    })
                };
                found(known.into_iter().filter(|it| !is_placed(it)).collect::<Vec<_>>())
            },
        ),
        Fact::retail(
            "level.11",
            "the known templates have their skeletons, models and classes",
            "[[3, 2, 13, 4, 5, 6, 1, 15, 14, 39], [379, 486, 502, 905], [17, 17, 17]]",
            |game| {
                let skeletons: Vec<_> = templates(game, [1, 2, 3, 6, 7, 9, 11, 12, 13, 882])?
                    .iter()
                    .map(|it| it.is_jointed().then_some(it.shape))
                    .collect();
                let models: Vec<_> =
                    templates(game, [218, 337, 431, 581])?.iter().map(|it| it.shape).collect();
                found((
                    skeletons,
                    models,
                    templates(game, [453, 454, 457])?
                        .iter()
                        .map(|it| it.class.number())
                        .collect::<Vec<_>>(),
                ))
            },
        ),
        Fact::retail("level.11b", "the templates have 71,232 bytes", "71232", |game: &Game| {
            found(game.usual(slots::TEMPLATES)?.content.len())
        })
        .unsure(),
        Fact::retail(
            "level.12",
            "level 22 places five known models that it lacks",
            "[519, 761, 818, 819, 905]",
            |game| {
                let (all, models) = (
                    parse(game.usual(slots::TEMPLATES)?, Templates::read)?,
                    game.read(22, Role::Models, Models::read)?,
                );
                let placed: Vec<_> = placements(game, 22)?
                    .objects
                    .iter()
                    .filter_map(|it| all.get(it.template))
                    .map(|it| it.shape)
                    .collect();
                found(
                    [519, 761, 818, 819, 905]
                        .into_iter()
                        .filter(|id| placed.contains(id) && !models.0.contains_key(id))
                        .collect::<Vec<_>>(),
                )
            },
        ),
        Fact::retail(
            "level.13",
            "the executable has the hub's start",
            "[[4913, -1290, 20178], 2320]",
            |game| {
                LevelSettings::read(&game.executable, 1)
                    .and_then(|hub| found((hub.start_position, hub.start_angles[0])))
            },
        ),
        Fact::retail(
            "level.14",
            "sprites 314 to 351 are the menu's in every level, and the menu and levels 0, 19 and 22 lack sprite 291",
            NONE,
            |game| {
                let menu = parse(game.usual(slots::MENU_SPRITES)?, Sprites::read)?;
                game.offenders(Role::Sprites, Sprites::read, |database, own| {
                    let lacks_its_own = [&menu, own].iter().all(|it| !it.0.contains_key(&291))
                        || ![0, 19, 22].contains(&database);
                    own.0.range(314..=351).eq(menu.0.range(314..=351)) && lacks_its_own
                })
            },
        ),
        Fact::retail(
            "level.14b",
            "the shadow has its page and palette, and level 8's sprites are a stub",
            r#"[["0x1b", "0x7dec"], 108]"#,
            |game| {
                let records = game.usual(slots::MENU_SPRITES)?.content.read()?;
                let record = Reader::new(&records)
                    .at(261 * SPRITE_RECORD_BYTES, "the shadow")?
                    .read::<[u16; 4]>("the shadow")?;
                found((
                    [record[3], record[1]].map(|word| format!("{word:#x}")),
                    game.file(OLD_DATABASE, Role::Sprites)?.content.len(),
                ))
            },
        ),
        Fact::retail(
            "level.15",
            "there are 36 sprite sequences, and two known ones have their pace",
            "[36, [150, 200]]",
            |game| {
                let all =
                    parse(game.usual(slots::SPRITE_SEQUENCES)?, SpriteSequences::read)?.sequences;
                found((
                    all.len(),
                    [0x1016, 0x1017].map(|id| all.get(&id).map(|it| it.milliseconds_per_frame)),
                ))
            },
        ),
    ]
}

fn collision<'a>() -> Facts<'a> {
    vec![
        Fact::rule("collision.1", "each level's collision is read", |game| game.offenders(Role::Collision, Collision::read, |_, _| true)),
        Fact::rule("collision.2", "its columns end at its normals, and those at its end", |game: &Game| game.offenders(Role::Collision, is_collision_packed, |_, &it| it)).unsure(),
        Fact::rule("collision.3", "its rows ascend, its stacks end, its indices and rooms exist, its normals have unit length, and it starts on a cell", |game: &Game| {
            game.offenders(Role::Collision, flawless_collision, |database, field| {
                let rooms = game.read(database, Role::Level, Level::read).map_or(0, |level| level.rooms.len());
                field.as_ref().is_some_and(|field| {
                    let is_unit = |normal: [cartwheel_core::Fx16; 3]| (normal.iter().map(|it| it.to_f64().powi(2)).sum::<f64>() - 1.0).abs() < 0.02;
                    let is_sound = |tile: &Tile| usize::from(tile.room) < rooms && (tile.floor_normal == 0 || field.floor_slope(tile).is_some_and(is_unit));
                    tiles(field).all(is_sound) && field.min[0] % CELL == 0 && field.min[2] % CELL == 0
                })
            })
        })
        .unsure(),
        Fact::retail("collision.4", "level 10's field is the hub's, moved", "[0, 5120, -6144]", |game: &Game| {
            let (hub, other) = (game.read(1, Role::Collision, Collision::read)?, game.read(10, Role::Collision, Collision::read)?);
            found([(other.min[0], hub.min[0]), (other.min[2], hub.min[2]), (other.max[1], hub.max[1])].map(|(a, b)| a.wrapping_sub(b)))
        })
        .unsure(),
        Fact::retail("collision.5", "the floor under the hub's start is at 1,024", "1024", |game| {
            found(game.read(1, Role::Collision, Collision::read)?.floor_under([5775, 779, 19403]).ok_or_else(|| lacks("floor there"))?)
        }),
        Fact::retail("collision.5b", "only level 4 has tiles to sink in: 54, all under water", "[[4, 54, 54]]", |game: &Game| {
            let sinking = game.read_each(Role::Collision, Collision::read)?.into_iter().map(|(database, field)| {
                let sinks: Vec<_> = tiles(&field).map(|it| it.surface).filter(|it| it.intersects(FloorSurface::SINKS | FloorSurface::SINKS_DEEP)).collect();
                (database, sinks.len(), sinks.iter().filter(|&&it| it == FloorSurface::SINKS | FloorSurface::WATER).count())
            });
            found(sinking.filter(|it| it.1 > 0).collect::<Vec<_>>())
        })
        .unsure(),
    ]
}

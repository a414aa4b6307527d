//! What was measured in the running game, against the ported logic on the disc's own data.

use cartwheel_core::Result;
use cartwheel_reptar::placement::{Placements, PostFlags};
use cartwheel_reptar::stage::Behaviour;
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar_game::Buttons;
use serde_json::Value;

use super::super::fact::{Fact, found};
use super::super::lacks;
use super::levels::{placements, templates};
use super::run::{NOTHING, Run, document, point};
use super::{Facts, Game};

const HUB_BACK_DOOR: u32 = 337;
const BAR: u32 = 835;
const HUB_TOY: u16 = 403;
const UP_LEFT: Buttons = Buttons::UP.union(Buttons::LEFT);

/// The most values of `known` that come one after another in `seen`, from its start.
fn longest_run(seen: impl IntoIterator<Item = i32>, known: &[i32]) -> usize {
    let seen: Vec<i32> = seen.into_iter().collect();
    (0..seen.len())
        .map(|start| seen[start..].iter().zip(known).take_while(|(a, b)| a == b).count())
        .max()
        .unwrap_or(0)
}

fn heights(places: Vec<[i32; 3]>) -> impl Iterator<Item = i32> {
    places.into_iter().map(|place| place[1])
}

/// Those of some posts at which a character waits.
fn waits(placements: &Placements, posts: &[u8]) -> Vec<u8> {
    let is_wait =
        |&post: &u8| placements.post(post).is_some_and(|it| it.flags.contains(PostFlags::WAIT));
    posts.iter().copied().filter(is_wait).collect()
}

fn back_door(game: &Game) -> Result<Value> {
    let doors = document(game, 1)?.objects.into_iter().filter(|it| it.template == HUB_BACK_DOOR);
    let ends = doors.filter_map(|door| {
        let Behaviour::SlidingDoor { half_step, open, .. } = door.behaviour else { return None };
        let step = 2 * half_step.iter().map(|&it| i64::from(it)).sum::<i64>().unsigned_abs();
        let travel = u64::from(open.unsigned_abs()).checked_next_multiple_of(step)?;
        Some([i64::from(door.position[0]), i64::from(door.position[0]) - travel as i64])
    });
    found(ends.min_by_key(|[shut, _]| shut.abs_diff(7155)))
}

/// The templates of the ball and the can are not known, so each is found by its damage.
fn throws(game: &Game) -> Result<Value> {
    let mut things = Vec::new();
    for object in placements(game, 9)?.objects {
        things.extend(templates(game, [object.template])?.iter().map(|it| (it.value, it.bounce)));
    }
    let like = |(value, bounce)| {
        things.iter().copied().filter(|it| it.0 == value).min_by_key(|it| it.1.abs_diff(bounce))
    };
    let known = templates(game, [390])?.first().map(|it| (it.value, it.bounce));
    found([like((50, 2000)), like((30, 3200)), known])
}

pub(super) fn facts<'a>() -> Facts<'a> {
    [body(), characters(), objects()].into_iter().flatten().collect()
}

fn body<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "body.start",
            "the player starts the hub in his place",
            "[[5775, 779, 19403], 2048]",
            |game| found(Run::start(game, 1)?.stance()),
        ),
        Fact::retail(
            "body.toy",
            "a jump from the hub's start hits toy 403, and falls from 377 to 589 in one frame",
            "[true, 2]",
            |game| {
                let mut run = Run::start(game, 1)?;
                let has_toy = run.0.objects().any(|object| object.template == HUB_TOY);
                let script = [(NOTHING, 3), (UP_LEFT, 12), (Buttons::SOUTH, 1), (UP_LEFT, 24)];
                found((
                    has_toy,
                    longest_run(
                        script
                            .into_iter()
                            .flat_map(|(buttons, frames)| heights(run.hold(buttons, frames))),
                        &[377, 589],
                    ),
                ))
            },
        ),
        Fact::retail(
            "body.jump",
            "a standing jump has its 3 heights before the air, and its 5 after it",
            "[3, 5]",
            |game| {
                let mut run = Run::start(game, 1)?;
                let seen: Vec<_> = [(NOTHING, 3), (Buttons::SOUTH, 1), (NOTHING, 60)]
                    .into_iter()
                    .flat_map(|(buttons, frames)| heights(run.hold(buttons, frames)))
                    .collect();
                found([
                    longest_run(seen.clone(), &[868, 868, 814]),
                    longest_run(seen, &[868, 845, 822, 799, 779]),
                ])
            },
        ),
        Fact::retail("body.bob", "a run bobs through its 12 heights", "12", |game| {
            // Where it was measured is not known, and furniture may be in any one way.
            let known = [746, 739, 756, 761, 769, 780, 751, 731, 720, 753, 773, 778];
            let bob = |way| Ok(longest_run(heights(Run::start(game, 1)?.hold(way, 60)), &known));
            let ways = [Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT];
            found(ways.into_iter().map(bob).collect::<Result<Vec<_>>>()?.iter().max())
        }),
        Fact::retail(
            "body.climb",
            "from beside the hub's seat, one of the four ways climbs it to -125",
            "true",
            |game| {
                let climbs = |heading| {
                    Ok(heights(
                        Run::at(game, 1, [8945, 779, 12500], heading)?.hold(Buttons::UP, 45),
                    )
                    .any(|y| y == -125))
                };
                found(
                    [0, 1024, 2048, 3072]
                        .into_iter()
                        .map(climbs)
                        .collect::<Result<Vec<bool>>>()?
                        .contains(&true),
                )
            },
        ),
        Fact::retail(
            "body.slide",
            "a run in level 18 slides along two walls, and bumps in its corner",
            "[true, 31335, 5529]",
            |game: &Game| {
                let seen = Run::at(game, 18, [28664, 779, 12748], 1433)?.hold(Buttons::UP, 70);
                found(
                    seen.last()
                        .map(|&[x, _, z]| (seen.iter().any(|place| place[0] == 30866), x, z)),
                )
            },
        )
        .unsure(),
        Fact::retail(
            "body.door",
            "the hub's shut back door stops a run at 23,020 and a walk at 23,120",
            "[23020, 23120]",
            |game: &Game| {
                let stop = |buttons| {
                    Ok(Run::at(game, 1, [7155, 779, 19403], 0)?
                        .hold(buttons, 120)
                        .last()
                        .map(|place| place[2]))
                };
                found(
                    [Buttons::UP, Buttons::UP | Buttons::WEST]
                        .into_iter()
                        .map(stop)
                        .collect::<Result<Vec<_>>>()?,
                )
            },
        )
        .unsure(),
        Fact::retail("body.robot", "level 5's robot is set up at -9,068", "true", |game| {
            found(
                Run::start(game, 5)?
                    .0
                    .objects()
                    .any(|object| [-9068, -8357].contains(&object.position.y)),
            )
        }),
    ]
}

fn characters<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "characters.race",
            "Angelica's route in level 13 has its waits, its fork and its goal",
            "[[46, 1, 34, 32, 13, 5], [14, 66], true]",
            |game| {
                let all = placements(game, 13)?;
                let has =
                    |number, flag| all.post(number).is_some_and(|post| post.flags.contains(flag));
                // A post's links lead back too.
                let links = all.post(20).into_iter().flat_map(|post| post.links);
                let mut fork: Vec<_> = links.filter(|link| [14, 66].contains(link)).collect();
                fork.sort_unstable();
                found((
                    waits(&all, &[46, 1, 34, 32, 13, 5]),
                    fork,
                    has(20, PostFlags::RANDOM) && has(3, PostFlags::GOAL),
                ))
            },
        ),
        Fact::retail(
            "characters.racer",
            "she starts in her place, with a range of 2,000 and a wait of 400",
            "[[23346, -4942], [2000, 400]]",
            |game| {
                let her = document(game, 13)?
                    .objects
                    .into_iter()
                    .find(|object| object.id == Some(600))
                    .ok_or_else(|| lacks("character 600"))?;
                let tuning = if let Behaviour::Character { range, wait, .. } = her.behaviour {
                    Some([range, wait])
                } else {
                    None
                };
                found((Run::start(game, 13)?.place_of(600).map(|[x, _, z]| [x, z]), tuning))
            },
        ),
        Fact::retail(
            "characters.bites",
            "a guard bites for 42 in level 5, and for 15 in level 9",
            "[true, true]",
            |game| {
                let bites = |(level, damage)| {
                    Ok(document(game, level)?.objects.iter().any(|it| matches!(it.behaviour, Behaviour::Character { bite, .. } if bite == damage)))
                };
                found([(5, 42), (9, 15)].into_iter().map(bites).collect::<Result<Vec<_>>>()?)
            },
        ),
        Fact::retail(
            "characters.held",
            "something in level 14 is held at (4880, -5620, 8100)",
            "true",
            |game: &Game| {
                found(
                    Run::start(game, 14)?
                        .watch(NOTHING, 900, |run| {
                            run.0.objects().any(|it| point(it.position) == [4880, -5620, 8100])
                        })
                        .contains(&true),
                )
            },
        )
        .unsure(),
        Fact::retail(
            "characters.wait",
            "character 76 of level 3 goes through its 7 heights in a wait",
            "7",
            |game: &Game| {
                let seen = Run::start(game, 3)?.watch(NOTHING, 900, |run| run.place_of(76));
                found(longest_run(
                    heights(seen.into_iter().flatten().collect()),
                    &[-243, -330, -384, -392, -402, -393, -384],
                ))
            },
        )
        .unsure(),
        Fact::retail(
            "characters.hiding",
            "level 10 has 22 hiding spots, and post 120 is in the playpen",
            "[22, [5627, 476, 19847]]",
            |game| {
                placements(game, 10).and_then(|all| {
                    found((
                        all.spawn_groups.first().map(Vec::len),
                        all.post(120).map(|post| post.position),
                    ))
                })
            },
        ),
        Fact::retail(
            "characters.goose",
            "the goose of level 2 waits at its eight posts",
            "[88, 77, 70, 61, 42, 28, 18, 8]",
            |game| found(waits(&placements(game, 2)?, &[88, 77, 70, 61, 42, 28, 18, 8])),
        ),
    ]
}

fn objects<'a>() -> Facts<'a> {
    vec![
        Fact::retail("objects.hub", "the hub has 26 things and 7 bars", "[26, 7]", |game| {
            let objects = document(game, 1)?.objects;
            let is_bar = |it: &&cartwheel_library::level::LevelObject| {
                matches!(it.behaviour, Behaviour::Collectible { .. }) && it.template == BAR
            };
            found([
                objects.iter().filter(|it| it.can_be_carried).count(),
                objects.iter().filter(is_bar).count(),
            ])
        }),
        Fact::retail(
            "objects.door",
            "the hub's back door slides from x = 7,155 to 5,075",
            "[7155, 5075]",
            back_door,
        ),
        Fact::retail(
            "objects.throws",
            "level 9's ball, can and template 390 take 50, 30 and 25, and have their bounces",
            "[[50, 2000], [30, 3200], [25, 3500]]",
            throws,
        ),
        Fact::retail(
            "objects.returns",
            "the hub has its return spots after levels 2 and 13",
            "[[37002, 9866], [22563, -6729]]",
            |game| {
                found([2, 13].map(|level| {
                    LevelSettings::read(&game.executable, level)
                        .ok()
                        .map(|it| [it.hub_return[0], it.hub_return[2]])
                }))
            },
        ),
        Fact::retail(
            "objects.starts",
            "the player is in his place after the openings of levels 13, 15, 18 and 21",
            "[[[22739, -5365, -5925], 711], [[44863, 8587, 12281], 2899], [[2333, 779, -926], 1647], [[4225, 779, 4176], 734]]",
            |game| {
                found(
                    [13, 15, 18, 21]
                        .map(|level| Run::start(game, level).ok().map(|run| run.stance())),
                )
            },
        ),
    ]
}

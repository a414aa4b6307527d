//! Whatever an edit puts in a course or a table, a race does not panic.

use cartwheel_core::{Fx16, Fx32, Warnings};
use cartwheel_mkds::kcl::{Attribute, Surface};
use cartwheel_mkds::nkm::{Area, AreaKind, DriftHint, Index, Links, Path, PathPoint, Point};
use cartwheel_nitro::spa::Spa;
use fastrand::Rng;

use super::support::*;
use crate::Course;

fn busy() -> Ground {
    let mut ground =
        Ground::plain().straight_route().wall(Surface::Wall, 900).wall(Surface::CannonTrigger, 500);
    for id in [1, 2, 202, 203, 204, 209, 303] {
        ground = ground
            .object(id, stored(100, GROUND, 200), |it| (it.path, it.settings) = (Index(0), [1; 7]));
    }
    let map = &mut ground.map;
    map.paths = vec![Path { point_count: 2, ..Path::default() }];
    map.path_points = [0, 90]
        .map(|x| PathPoint { position: stored(x, GROUND, 0), ..PathPoint::default() })
        .into();
    map.areas = vec![Area { kind: AreaKind::CpuRecovery, ..Area::default() }];
    map.cannon_targets = vec![Point { position: stored(0, 200, 800), ..Point::default() }];
    ground
}

fn wild(rng: &mut Rng) -> i32 {
    [i32::MIN, i32::MAX, 0, rng.i32(..), rng.i32(..) >> 10, rng.i32(-9000..9000)][rng.usize(..6)]
}

#[test]
fn races_on_mangled_courses_and_tables_run() {
    let (ground, mut raced) = (busy(), 0);
    for seed in 0..300 {
        let (mut collision, mut map, mut setup) =
            (ground.collision(), ground.map.clone(), grand_prix(3));
        let rng = &mut Rng::with_seed(seed);
        collision.octree.built_for = None;
        let kart = &mut setup.entrants[rng.usize(..3)].kart;
        for prism in &mut collision.prisms {
            if rng.u8(..4) == 0 {
                prism.attribute = Attribute::from_bits(rng.u16(..));
            }
        }
        for point in &mut map.cpu_points {
            point.drift = DriftHint::from_number(rng.u16(..7));
        }
        for group in map.cpu_groups.iter_mut().chain(&mut map.checkpoint_groups) {
            if rng.u8(..4) == 0 {
                (group.first, group.count, group.order) =
                    (rng.u16(..3), rng.u16(..9), wild(rng) as i16);
                (group.next, group.previous) = (Links([rng.u8(..2); 3]), Links([rng.u8(..2); 3]));
            }
        }
        let mut numbers: Vec<&mut Fx32> = Vec::new();
        let mut shorts: Vec<&mut i16> =
            vec![&mut kart.turn, &mut kart.drift_turn, &mut kart.slip_return, &mut kart.mini_turbo];
        numbers.extend([
            &mut kart.radius,
            &mut kart.top_speed,
            &mut kart.acceleration,
            &mut kart.coast,
        ]);
        numbers.extend(kart.grip.iter_mut().take(2).chain(&mut kart.speed_factor[3..5]));
        let pace = &mut setup.cpu_params.grand_prix[0];
        numbers.extend([&mut pace.extra_speed, &mut pace.gap_scale, &mut pace.lowest_speed]);
        numbers.extend(collision.prisms.iter_mut().map(|it| &mut it.height));
        shorts.extend(collision.normals.iter_mut().flatten().map(|Fx16(raw)| raw));
        for object in &mut map.objects {
            numbers.extend(
                [&mut object.position, &mut object.rotation, &mut object.scale]
                    .into_iter()
                    .flatten(),
            );
            shorts.extend(&mut object.settings);
        }
        for point in map.starts.iter_mut().chain(&mut map.cannon_targets) {
            numbers.extend([&mut point.position, &mut point.rotation].into_iter().flatten());
        }
        for line in &mut map.checkpoints {
            numbers.extend(
                [&mut line.left, &mut line.right, &mut line.direction]
                    .into_iter()
                    .flatten()
                    .chain([&mut line.distance]),
            );
            shorts.push(&mut line.key.0);
        }
        numbers.extend(
            map.respawns.iter_mut().flat_map(|it| it.position.iter_mut().chain(&mut it.rotation)),
        );
        numbers.extend(
            map.cpu_points.iter_mut().flat_map(|it| it.position.iter_mut().chain([&mut it.radius])),
        );
        numbers.extend(map.path_points.iter_mut().flat_map(|it| &mut it.position));
        for _ in 0..rng.usize(1..30) {
            let (number, short) = (rng.usize(..numbers.len()), rng.usize(..shorts.len()));
            (numbers[number].0, *shorts[short]) =
                (wild(rng), (wild(rng) >> [0, 16][rng.usize(..2)]) as i16);
        }

        let course = Course::new(collision, map, Some(29), &mut Warnings::new()).unwrap();
        let Ok(mut race) = Race::new(course.into(), &setup, Some(&Spa::default())) else {
            continue;
        };
        for _ in 0..60 {
            race.hold(
                Buttons::from_bits_truncate(rng.u8(..)) | if rng.u8(..4) > 0 { A } else { B },
                12,
            );
        }
        raced += 1;
    }
    assert!(raced > 250, "{raced}");
}

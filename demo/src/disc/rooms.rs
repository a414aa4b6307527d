//! Builds a plan's rooms. Every face looks inwards, so from outside it is open like a doll's house.

use cartwheel_reptar::face::{Corner, Face};
use cartwheel_reptar::level::{Level, Portal, Room};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::art::{Art, Textures, rgba};
use super::plan::{Area, COURSE_METRES, Cell, Plan, Stuff, TOP};
use super::sculpting::{in_model, side_of_cube};

const SIDES: [Vec3; 4] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
const COURSE_SIZE: Vec3 = Vec3::new(1.0, COURSE_METRES, 1.0);
const INDOOR_LIGHT: Vec3 = Vec3::new(110.0, 108.0, 110.0);
/// The cells after which the painted view repeats.
const VIEW_CELLS: f32 = 8.0;
/// The courses from the top of the view to the foot of its clouds.
const CLOUD_COURSES: f32 = 5.0;

/// What changes the light that is baked into the rooms.
#[derive(Default)]
pub(super) struct Lighting {
    /// The place and the colour of each lamp.
    pub(super) lamps: Vec<(Vec3, Vec3)>,
    /// The least and the greatest corner of each thing that shades the floor.
    pub(super) footprints: Vec<[Vec3; 2]>,
}

struct Builder<'a> {
    plan: &'a Plan,
    textures: &'a Textures,
    /// Only what is near the cell in hand.
    lighting: Lighting,
    center: Vec3,
    faces: Vec<Face>,
}

/// The side of a cell's course that is seen looking against `facing`, from its top left.
fn side(at: IVec2, course: i32, facing: Vec3) -> [Vec3; 4] {
    let middle = Vec3::new(at.x as f32, course as f32, at.y as f32) + 0.5;
    side_of_cube(facing).map(|corner| (middle - facing + corner) * COURSE_SIZE)
}

fn wall_art(cell: &Cell, beside: &Cell, course: i32) -> Art {
    match (cell.stuff, beside.stuff) {
        (_, Stuff::Hedge) => Art::Hedge,
        (Stuff::Window | Stuff::Doorway, _) => Art::Plaster,
        _ if cell.zone.is_outside() => Art::Bricks,
        (_, Stuff::Stair) => Art::Panelling,
        _ if course <= cell.open.start || course == TOP - 1 => Art::Panelling,
        _ => cell.zone.look[1],
    }
}

impl Builder<'_> {
    fn is_solid(&self, place: Vec3) -> bool {
        let course = (place.y / COURSE_METRES).floor() as i32;
        let cell = self.plan.cell(place.xz().floor().as_ivec2());
        cell.is_some_and(|cell| !cell.open.contains(&course))
    }

    /// Light that fades in corners, and that lamps take past neutral.
    fn light(&self, place: Vec3, facing: Vec3, cell: &Cell) -> Vec3 {
        let around = side_of_cube(facing).map(|it| place + it * 0.5);
        let mut shade = 1.0 - 0.1 * around.iter().filter(|&&it| self.is_solid(it)).count() as f32;
        for &[low, high] in self.lighting.footprints.iter().filter(|_| facing == Vec3::Y) {
            shade = shade.min(0.66 + place.distance(place.clamp(low, high)) * 0.9);
        }
        let ambient = if cell.zone.is_outside() { self.plan.daylight } else { INDOOR_LIGHT };
        let mut light = ambient + facing.dot(Vec3::new(-6.0, 10.0, -8.0));
        for &(lamp, color) in &self.lighting.lamps {
            let offset = lamp - place;
            if offset.dot(facing) > 0.0 {
                light += color * (-offset.length_squared() / 5.0).exp();
            }
        }
        light * shade
    }

    /// Adds a quad that shows a part of a picture, given as shares of its width and height.
    fn add(&mut self, places: [Vec3; 4], art: Art, shares: [Vec2; 4], colors: [Vec3; 4]) {
        let mut texture = self.textures[&art];
        let [first, .., last] = texture.corners.map(|it| Vec2::from(it.map(f32::from)));
        texture.corners =
            shares.map(|it| (first + (last - first) * it).to_array().map(|it| it as u8));
        let corner = |(place, color): (Vec3, Vec3)| Corner {
            position: in_model(place - self.center),
            color: color.to_array().map(|it| it as u8),
        };
        let corners = places.into_iter().zip(colors).map(corner).collect();
        self.faces.push(Face { corners, texture: Some(texture), ..Face::default() });
    }

    /// Adds a lit quad, divided so many times each way to take finer light.
    fn add_lit(&mut self, places: [Vec3; 4], art: Art, parts: i32, cell: &Cell) {
        let [origin, right, below, _] = places;
        let facing = (right - origin).cross(below - origin).normalize().round();
        for part in 0..parts * parts {
            let first = IVec2::new(part % parts, part / parts).as_vec2();
            let shares = WHOLE.map(|corner| (first + corner) / parts as f32);
            let places =
                shares.map(|it| origin + (right - origin) * it.x + (below - origin) * it.y);
            self.add(places, art, shares, places.map(|it| self.light(it, facing, cell)));
        }
    }

    fn add_sky(&mut self, places: [Vec3; 4]) {
        let [foot, top] = self.plan.sky.map(|it| Vec3::from_slice(&rgba(it).map(f32::from)) / 2.0);
        let color = |place: Vec3| foot.lerp(top, place.y / (TOP as f32 * COURSE_METRES));
        self.add(places, Art::Plain, WHOLE, places.map(color));
    }

    /// Closes the plan's edge with the sky, and with hills and clouds just in front of that.
    fn add_view(&mut self, at: IVec2, facing: Vec3, cell: &Cell) {
        let ([left, right, ..], [.., low_left, low_right]) =
            (side(at, cell.open.end - 1, facing), side(at, cell.open.start, facing));
        let places = [left, right, low_left, low_right];
        self.add_sky(places);
        let first = left.dot(right - left).round().rem_euclid(VIEW_CELLS);
        let share = |place: Vec3| {
            let height = place.y / COURSE_METRES - cell.zone.level as f32;
            Vec2::new(
                (first + (place - left).xz().length()) / VIEW_CELLS,
                (TOP as f32 - height) / 9.0,
            )
        };
        // Each cloud lies over two cells. Where the edge ends between those, it is left out.
        let along = (right - left).xz().round().as_ivec2();
        let other_half = match first as u8 {
            1 | 5 => at + along,
            2 | 6 => at - along,
            _ => at,
        };
        let is_whole = self.plan.cell(other_half).is_some_and(|it| it.open.end == cell.open.end)
            && self.plan.cell(other_half - facing.xz().as_ivec2()).is_none();
        let top = ((TOP + cell.zone.level) as f32 - CLOUD_COURSES) * COURSE_METRES;
        let places = places.map(|it| if is_whole { it } else { it.with_y(it.y.min(top)) });
        let nearer = places.map(|place| place + facing * 0.03);
        self.add(nearer, Art::View, places.map(share), [self.plan.daylight; 4]);
    }

    fn add_cell(&mut self, at: IVec2, cell: &Cell) {
        if cell.stuff == Stuff::Wall {
            let footing = side(at, cell.zone.level, Vec3::Y);
            return self.add(footing, Art::Plaster, WHOLE, [INDOOR_LIGHT; 4]);
        }
        let (art, parts) = match cell.stuff {
            Stuff::Hedge => (Art::Leaves, 1),
            Stuff::Window => (Art::Plaster, 1),
            Stuff::Puddle => (Art::Puddle, 1),
            Stuff::Stair if !cell.zone.is_outside() => (Art::Runner, 1),
            Stuff::Stair | Stuff::Ramp(_) => (Art::Paving, 1),
            Stuff::Path if cell.zone.is_outside() => (Art::Paving, 1),
            Stuff::Path => (Art::Runner, 1),
            _ if self.lighting.footprints.is_empty() => (cell.zone.look[0], 1),
            _ => (cell.zone.look[0], 2),
        };
        let raised = |it: Vec3| it + Vec3::Y * cell.rise(it.x - at.x as f32) * COURSE_METRES;
        self.add_lit(side(at, cell.open.start, Vec3::Y).map(raised), art, parts, cell);
        let ceiling = side(at, cell.open.end - 1, Vec3::NEG_Y);
        match cell.zone.is_outside() {
            true => self.add_sky(ceiling),
            false => self.add_lit(ceiling, Art::Plaster, 1, cell),
        }
        for facing in SIDES {
            let Some(beside) = self.plan.cell(at - facing.xz().as_ivec2()) else {
                self.add_view(at, facing, cell);
                continue;
            };
            for course in cell.open.clone().filter(|course| !beside.open.contains(course)) {
                self.add_lit(side(at, course, facing), wall_art(cell, &beside, course), 1, cell);
            }
        }
    }
}

const WHOLE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// The rectangle around all the ways from one room into another.
fn opening(plan: &Plan, from: &Area, to: &Area) -> Option<[Vec3; 2]> {
    let floor = |at| plan.cell(at).filter(Cell::has_floor);
    let ways =
        from.cells().flat_map(|at| SIDES.map(|facing| (at, facing))).filter_map(|(at, facing)| {
            let beyond = Some(at - facing.xz().as_ivec2()).filter(|&it| to.contains(it))?;
            let (open, _) = (floor(at)?.open, floor(beyond)?);
            Some([side(at, open.end - 1, facing)[0], side(at, open.start, facing)[3]])
        });
    ways.flatten().map(|it| [it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

pub(super) fn level(plan: &Plan, textures: &Textures, lighting: &Lighting) -> Level {
    let room = |area: Area| {
        let low = Vec3::new(area.x.start as f32, TOP as f32 * COURSE_METRES, area.z.start as f32);
        let high = Vec3::new(area.x.end as f32, -COURSE_METRES, area.z.end as f32);
        let center = low.midpoint(high).with_y(0.0);
        let mut builder =
            Builder { plan, textures, lighting: Lighting::default(), center, faces: Vec::new() };
        for (at, cell) in area.cells().filter_map(|at| Some((at, plan.cell(at)?))) {
            let middle = at.as_vec2() + 0.5;
            let gap = |low: Vec3, high: Vec3| middle.distance(middle.clamp(low.xz(), high.xz()));
            let Lighting { lamps, footprints } = lighting;
            builder.lighting = Lighting {
                lamps: lamps.iter().copied().filter(|it| gap(it.0, it.0) < 6.0).collect(),
                footprints: footprints
                    .iter()
                    .copied()
                    .filter(|it| gap(it[0], it[1]) < 1.2)
                    .collect(),
            };
            builder.add_cell(at, &cell);
        }
        let portal = |(leads_to, other): (u16, Area)| {
            let [a, b] =
                opening(plan, &area, &other).filter(|_| other.x != area.x || other.z != area.z)?;
            let corners = [a, b.with_y(a.y), b, a.with_y(b.y)].map(|it| in_model(it - center));
            Some(Portal { corners, leads_to, is_shut: false })
        };
        Room {
            center: plan.in_world(center),
            min: plan.in_world(low),
            max: plan.in_world(high),
            portals: (0..).zip(plan.areas()).filter_map(portal).collect(),
            meshes: vec![builder.faces],
            ..Room::default()
        }
    };
    Level { rooms: plan.areas().map(room).collect() }
}

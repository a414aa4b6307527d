//! The map objects that karts can ride, and how they move.

use cartwheel_mkds::nkm::{Nkm, Object};

use super::objects::present;
use crate::collision::{Shape, Solid};
use crate::math::{Angle, Axes, Fx, Vector};

const SLIDING_BLOCK: u16 = 202;
const DRAWBRIDGE: u16 = 204;
/// The ticks in which a sliding block reaches its speed.
const RUN_UP: i32 = 30;

/// Where a moving map object is now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Its index in the map's `objects`.
    pub object: usize,
    /// Its position.
    pub position: Vector,
    /// Its rotation.
    pub axes: Axes,
}

#[derive(Debug, Clone, Hash)]
enum Motion {
    Still,
    Slide(Slide),
    Spin(Spin),
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Movers {
    pub(crate) solids: Vec<Solid>,
    /// Beside each solid, its object and its motion.
    motions: Vec<(usize, Motion)>,
}

impl Movers {
    pub(crate) fn new(map: &Nkm, is_time_trial: bool) -> Self {
        let mut movers = Self::default();
        for (index, object) in present(map, is_time_trial) {
            let Some(mut solid) = solid_of(object) else { continue };
            let motion = match solid.shape {
                Shape::Cylinder { .. } => Motion::Spin(Spin::new(object, solid.axes)),
                _ if object.id == SLIDING_BLOCK => {
                    Slide::new(object, map).map_or(Motion::Still, Motion::Slide)
                }
                Shape::Box { .. } => Motion::Still,
            };
            if let Motion::Slide(slide) = &motion {
                solid.position = slide.stops[0].0;
            }
            movers.solids.push(solid);
            movers.motions.push((index, motion));
        }
        movers
    }

    pub(crate) fn tick(&mut self) {
        for (solid, (_, motion)) in self.solids.iter_mut().zip(&mut self.motions) {
            match motion {
                Motion::Still => {}
                Motion::Slide(slide) => {
                    solid.displacement = slide.step(solid.position) - solid.position;
                    solid.position += solid.displacement;
                }
                Motion::Spin(spin) => {
                    solid.previous_axes = solid.axes;
                    (solid.spin, solid.axes) = spin.step();
                }
            }
        }
    }

    pub(crate) fn placements(&self) -> impl Iterator<Item = Placement> {
        let place = |(solid, (object, _)): (&Solid, &(usize, Motion))| Placement {
            object: *object,
            position: solid.position,
            axes: solid.axes,
        };
        self.solids.iter().zip(&self.motions).map(place)
    }
}

fn solid_of(object: &Object) -> Option<Solid> {
    const CAPS: [bool; 3] = [false, true, false];
    const SIDE: [bool; 3] = [true, false, true];
    let scale = Vector::from(object.scale);
    let cuboid = |half_width, ahead, behind| Shape::Box {
        half_width: scale.x.times(half_width),
        ahead: scale.z.times(ahead),
        behind: scale.z.times(behind),
    };
    let cylinder = |radius| Shape::Cylinder { radius: scale.x.times(radius) };
    let (shape, half_height, can_be_floor, floor_threshold) = match object.id {
        SLIDING_BLOCK => (cuboid(400, 175, 175), 50, CAPS, Fx::HALF),
        DRAWBRIDGE => (cuboid(90, 350, 50), 15, CAPS, Fx::HALF),
        203 => (cylinder(300), 50, CAPS, Fx::HALF),
        206 => (cylinder(299), 50, SIDE, Fx(357)),
        208 => (cylinder(472), 25, CAPS, Fx::HALF),
        209 => (cylinder(80), 2150, SIDE, Fx::HALF),
        _ => return None,
    };
    let axes = Axes::from_degrees(object.rotation.into());
    Some(Solid {
        shape,
        half_height: scale.y.times(half_height),
        can_be_floor,
        floor_threshold,
        is_boost_panel: object.id == DRAWBRIDGE,
        position: object.position.into(),
        axes,
        previous_axes: axes,
        displacement: Vector::ZERO,
        spin: 0,
    })
}

/// Along a path, speeding up, cruising and slowing down on each leg. The game's figures are not
/// known: here setting 0 is the speed in hundredths of a unit, and a point's duration is a wait.
#[derive(Debug, Clone, Hash)]
struct Slide {
    /// One round: an open path is listed there and back.
    stops: Vec<(Vector, i16)>,
    next: usize,
    cruise: Fx,
    speed: Fx,
    wait: i16,
}

impl Slide {
    fn new(object: &Object, map: &Nkm) -> Option<Self> {
        let path = object.path.get()?;
        let points = map.points_of_path(path).filter(|points| points.len() > 1)?;
        let way_back = if map.paths[path].closed { &[][..] } else { &points[1..points.len() - 1] };
        let stops = points.iter().chain(way_back.iter().rev());
        let hundredths = if object.settings[0] > 0 { object.settings[0].into() } else { 100 };
        Some(Self {
            stops: stops.map(|point| (point.position.into(), point.duration)).collect(),
            next: 1,
            cruise: Fx(Fx::whole(hundredths).0 / 100),
            speed: Fx::ZERO,
            wait: 0,
        })
    }

    fn step(&mut self, position: Vector) -> Vector {
        if self.wait > 0 {
            self.wait -= 1;
            return position;
        }
        let (stop, wait) = self.stops[self.next];
        let (left, gain) = ((stop - position).length(), Fx(self.cruise.0 / RUN_UP));
        let must_brake = self.speed.squared() >= 2 * gain.wide() * left.wide();
        self.speed = (self.speed + if must_brake { -gain } else { gain }).clamp(gain, self.cruise);
        if self.speed < left {
            return position + (stop - position).unit() * self.speed;
        }
        (self.next, self.speed, self.wait) = ((self.next + 1) % self.stops.len(), Fx::ZERO, wait);
        stop
    }
}

/// About its own y: up to speed, on, down again, and a pause.
#[derive(Debug, Clone, Hash)]
struct Spin {
    base: Axes,
    angle: Angle,
    rate: i32,
    /// The ticks of turning, where 0 is for ever, of each ramp, and of the pause.
    phases: [i32; 3],
    clock: i32,
}

impl Spin {
    fn new(object: &Object, base: Axes) -> Self {
        let [rate, turning, ramp, pause, reverses, ..] = object.settings.map(i32::from);
        let rate = rate * 128 / 100 * if reverses == 0 { 1 } else { -1 };
        let phases = [turning, ramp, pause].map(|ticks| ticks.max(0));
        Self { base, angle: Angle(0), rate, phases, clock: 0 }
    }

    fn step(&mut self) -> (i32, Axes) {
        let [turning, ramp, pause] = self.phases;
        let moving = turning + 2 * ramp;
        let rate = if turning == 0 {
            self.rate
        } else {
            let from_rest = (self.clock + 1).min(moving - self.clock).clamp(0, ramp + 1);
            self.clock = (self.clock + 1) % (moving + pause);
            self.rate * from_rest / (ramp + 1)
        };
        self.angle.turn(rate);
        (rate, Axes::about(Vector::Y, self.angle).then(self.base))
    }
}

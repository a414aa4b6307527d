//! One running instance of a resource.

use cartwheel_core::{Fx16, Fx32, Rgb555};
use cartwheel_nitro::spa::Resource;

use crate::math::{Angle, Vector};
use crate::pool::List;

/// The ticks on which an emitter is updated. Half rate doubles all its durations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum HalfRate {
    /// Every tick.
    #[default]
    Off,
    /// The manager's first tick, and every second one after it.
    EvenTicks,
    /// The others.
    OddTicks,
}

impl HalfRate {
    /// What a resource's user data asks of Mario Kart DS. The game sets it through the emitter's
    /// handle, which an auto-remove resource does not give.
    pub fn in_mario_kart(resource: &Resource) -> Self {
        let marks = [(0x80, Self::EvenTicks), (0x40, Self::OddTicks)];
        let mark = marks.into_iter().find(|(bit, _)| resource.user_data & bit != 0);
        mark.filter(|_| !resource.options.auto_remove).map_or(Self::Off, |(_, rate)| rate)
    }
}

/// What a game may change between ticks. The rest is always read from the resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Emitter {
    /// The direction of the axial speed. It is not normalised.
    pub axis: [Fx16; 3],
    /// The angle of new parents, unless that is random.
    pub angle: Angle,
    /// Parents at each emission. The fraction carries over.
    pub rate: Fx32,
    /// The radius of its shape.
    pub radius: Fx32,
    /// Half the height of a tube or rod.
    pub length: Fx32,
    /// New parents' speed away from the centre.
    pub radial_speed: Fx32,
    /// Their speed along the axis.
    pub axial_speed: Fx32,
    /// Half their height.
    pub size: Fx32,
    /// Their life in ticks, before the spread.
    pub particle_life: u16,
    /// The updates from one emission to the next.
    pub interval: u8,
    /// Their alpha. Only its low five bits count.
    pub alpha: u8,
    /// Added to every particle's movement. It does not move the emitter.
    pub velocity: Vector,
    /// Added to each new parent's velocity.
    pub birth_velocity: Vector,
    /// Multiplies the colour of all its particles.
    pub tint: Rgb555,
    /// Replaces the height of the resource's plane.
    pub plane_height: Option<Fx32>,
    /// The ticks on which it is updated.
    pub half_rate: HalfRate,
    /// It emits no more, and is freed when its particles are gone.
    pub is_stopped: bool,
    /// It emits nothing for now.
    pub holds_births: bool,
    /// It is not updated.
    pub is_frozen: bool,
    /// It is not drawn.
    pub is_hidden: bool,
    pub(crate) resource: usize,
    /// The resource's own position, which is added to any that it is moved to.
    offset: Vector,
    pub(crate) position: Vector,
    pub(crate) has_started: bool,
    pub(crate) age: u16,
    pub(crate) fraction: i32,
    pub(crate) parents: List,
    pub(crate) children: List,
}

impl Emitter {
    pub(crate) fn new(index: usize, resource: &Resource, position: Vector) -> Self {
        Self {
            axis: resource.axis,
            angle: Angle(resource.angle),
            rate: resource.rate,
            radius: resource.radius,
            length: resource.length,
            radial_speed: resource.radial_speed,
            axial_speed: resource.axial_speed,
            size: resource.size,
            particle_life: resource.particle_life,
            interval: resource.interval,
            alpha: resource.alpha.get() as u8,
            velocity: Vector::ZERO,
            birth_velocity: Vector::ZERO,
            tint: Rgb555::WHITE,
            plane_height: None,
            half_rate: HalfRate::Off,
            is_stopped: false,
            holds_births: false,
            is_frozen: false,
            is_hidden: false,
            resource: index,
            offset: resource.position.into(),
            position: position + resource.position.into(),
            has_started: false,
            age: 0,
            fraction: 0,
            parents: List::default(),
            children: List::default(),
        }
    }

    /// Moves it to `position` plus its resource's own.
    pub fn move_to(&mut self, position: Vector) {
        self.position = position + self.offset;
    }

    /// Lays a tube or a rod from one point to another, without the resource's own position.
    pub fn span(&mut self, from: Vector, to: Vector) {
        self.position = (from + to).map(|sum| sum / 2);
        self.axis = (to - from).unit().to_array().map(|component| Fx16(component as i16));
        self.length = Fx32((to - from).length() / 2);
    }

    /// The index of its resource in the archive.
    pub fn resource(&self) -> usize {
        self.resource
    }

    /// Where it is, its resource's own position included.
    pub fn position(&self) -> Vector {
        self.position
    }

    /// Whether its delay is over.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Its updates since it was created or, once it has started, since then.
    pub fn age(&self) -> u16 {
        self.age
    }

    /// The part of a parent that is carried to its next emission.
    pub fn fraction(&self) -> Fx32 {
        Fx32(self.fraction)
    }
}

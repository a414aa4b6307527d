//! A level's objects as the game makes them: some dropped, some changed and some added.

mod behaviour;
mod edits;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cartwheel_core::Warnings;

pub use behaviour::Behaviour;

use crate::level::Level;
use crate::placement::{Object, ObjectFlags, PlacedSound, Placements};
use crate::space::{Bounds, Point};
use crate::template::{ObjectClass, Template, Templates};

/// The nine holes of golf.
pub const GOLF_LEVELS: RangeInclusive<u8> = 23..=31;

/// The character that the player is at a level's start. Golf then chooses its own.
pub fn player_character(level: u8) -> u16 {
    match level {
        4 | 11 => 6,
        5 => 3,
        6 | 10 => 2,
        7 => 9,
        17 => 5,
        _ => 1,
    }
}

/// The hierarchy on which a jointed template's shape is built.
pub fn hierarchy_of(level: u8, shape: u16) -> u16 {
    match (level, shape) {
        (12, 6) => 45,
        _ => shape,
    }
}

/// The hierarchy on which the player is built.
pub fn player_hierarchy(level: u8) -> u16 {
    if level == 12 { 44 } else { player_character(level) }
}

fn is_never_made(level: u8, template: u32, position: Point) -> bool {
    match template {
        382 | 625 | 834 | 1041 | 1242 | 1267 => true,
        391..=395 => level == 16,
        403 => level == 10,
        1211 => matches!(position, [38650, 884, -13520] | [7900, 884, -2993]),
        _ => false,
    }
}

fn size(template: &Template, boxes: &BTreeMap<u16, Vec<Bounds>>) -> u32 {
    const CHARACTER_SIZE: u32 = 8192;
    const COLLECTIBLE_BOX: Bounds = Bounds { min: [-375; 3], max: [375; 3] };
    let Bounds { min, max } = match template.class {
        _ if template.is_jointed() => return CHARACTER_SIZE,
        ObjectClass::Collectible => COLLECTIBLE_BOX,
        _ => {
            let boxes = boxes.get(&template.shape).into_iter().flatten();
            Bounds::around(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
        }
    };
    let squared = |corner: [i16; 3]| corner.map(|it| u32::from(it.unsigned_abs()).pow(2));
    u32::max(squared(min).iter().sum(), squared(max).iter().sum()).isqrt()
}

/// How an object came to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Its placement made it.
    Placed,
    /// The game adds it as a copy of a placed one.
    Copy,
    /// The game adds it as a copy that is not drawn, to close a gap.
    Blocker,
}

/// An object after the game's edits.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// The index of the placed object that it comes from.
    pub placement: usize,
    /// How it came to be.
    pub origin: Origin,
    /// Its values. Its flags say whether it can be carried.
    pub object: Object,
    /// The room that it is in, which is 0 if it is in none.
    pub room: usize,
    /// The template whose flags it has.
    pub flags_template: u32,
    /// Whether it keeps the use that its template or its placement gives it.
    pub keeps_use: bool,
    /// How far it reaches from its origin, as it was before its own edit.
    pub size: u32,
}

/// A looping sound that the game adds at an object.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct AddedSound {
    /// The sound.
    pub sound: PlacedSound,
    /// If above 1, a random number modulo this replaces the sound's index.
    pub choices: u8,
}

/// A level's objects, in the order in which they are made.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The objects.
    pub instances: Vec<Instance>,
    /// The index among them of the player, if the level places one.
    pub player: Option<usize>,
    /// The sounds besides those that are placed.
    pub sounds: Vec<AddedSound>,
}

/// What the edits change for every object alike. The game keeps its templates between levels.
#[derive(Debug)]
pub struct Shared<'a> {
    /// The templates.
    pub templates: &'a mut Templates,
    /// The boxes of each of the level's models, by id.
    pub boxes: &'a mut BTreeMap<u16, Vec<Bounds>>,
}

impl Stage {
    /// Makes the objects of a level. One whose template is missing is left out, with a warning.
    pub fn load(
        level: u8,
        rooms: &Level,
        placements: &Placements,
        mut shared: Shared,
        warnings: &mut Warnings,
    ) -> Self {
        let mut stage = Self::default();
        for (placement, object) in placements.objects.iter().enumerate() {
            if is_never_made(level, object.template, object.position) {
                continue;
            }
            let Some(template) = shared.templates.get(object.template) else {
                let number = object.template;
                warnings
                    .push(format!("object {placement} is left out: there is no template {number}"));
                continue;
            };
            let mut object = object.clone();
            if template.can_be_carried {
                object.flags |= ObjectFlags::CAN_BE_CARRIED;
            }
            if template.is_jointed() && template.shape == player_character(level) {
                stage.player.get_or_insert(stage.instances.len());
            }
            let instance = Instance {
                placement,
                origin: Origin::Placed,
                room: rooms.room_at(object.position).unwrap_or(0),
                flags_template: object.template,
                keeps_use: true,
                size: size(template, shared.boxes),
                object,
            };
            let first = stage.instances.len();
            edits::apply(level, instance, &mut shared, &mut stage);
            for instance in &mut stage.instances[first..] {
                instance.room = rooms.room_at(instance.object.position).unwrap_or(0);
            }
        }
        stage
    }
}

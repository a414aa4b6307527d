//! Everything that stands in a level.

use cartwheel_reptar::template::{TemplateFlags, TouchRoutine};

use super::Cuboid;
use crate::animation::Figure;
use crate::fixtures::Mechanism;
use crate::maths::{Angles, Vector};
use crate::things::Collectible;
use crate::world::ActorId;

/// How far a character's bound reaches, whatever its size.
const CHARACTER_BOUND: i32 = 1773;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(pub u16);

/// One box of an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BoxId {
    pub object: ObjectId,
    pub index: u16,
}

/// What an object is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    #[default]
    Prop,
    Character(ActorId),
    Collectible(Collectible),
    /// It is held and never thrown.
    Tool,
    Pie,
    Puck,
    /// It sounds when the player comes near.
    SoundToy,
    Breakable,
    /// It thinks while the player is near, which matters only if it frightens.
    Stand,
}

/// What using an object does, besides telling the level's rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    /// Opens or shuts it.
    Open,
    Travel {
        level: u8,
        cinematic: Option<u8>,
    },
    Cinematic(u8),
    PuzzleBoard,
    Heal,
    /// Only prompts a lesson, so that a thing can still be picked up.
    Lesson,
    /// Nothing more.
    ByRules,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Object {
    /// The number by which cinematics and rules name it, or 0.
    pub id: u16,
    pub template: u16,
    pub traits: TemplateFlags,
    pub role: Role,
    pub position: Vector,
    pub angles: Angles,
    /// With none, it is out of play, or in someone's hands.
    pub room: Option<usize>,
    pub is_drawn: bool,
    pub scale: i32,
    pub model: u16,
    /// A picture that faces the camera, in place of a model.
    pub sprite: Option<u16>,
    /// Whether it is drawn mirrored in y.
    pub is_upside_down: bool,
    /// A character's parts, in place of a model.
    pub figure: Option<Figure>,
    pub boxes: Vec<Cuboid>,
    /// How far it reaches from its origin.
    pub size: i32,
    pub mechanism: Option<Mechanism>,
    pub on_use: Option<Use>,
    pub on_touch: TouchRoutine,
    pub can_be_carried: bool,
    pub rolls: bool,
    /// The 4096ths of its speed that it keeps in a bounce.
    pub bounce: i32,
    /// Its damage, healing or charge.
    pub value: i32,
    pub sound: u16,
    pub speech_line: Option<u16>,
    pub trigger_radius: i32,
    /// The things that rest on it, oldest first.
    pub loads: Vec<ObjectId>,
    /// The spawn group, and the spot in it, that it occupies.
    pub spot: Option<(usize, usize)>,
}

impl Object {
    pub(crate) fn is_solid(&self) -> bool {
        !self.traits.contains(TemplateFlags::NOT_SOLID)
    }

    pub(crate) fn stops_casts(&self) -> bool {
        !self.traits.contains(TemplateFlags::IGNORED_BY_CASTS)
    }

    pub(crate) fn is_climbable(&self) -> bool {
        self.traits.contains(TemplateFlags::CLIMBABLE)
    }

    pub(crate) fn is_in_play(&self) -> bool {
        self.room.is_some()
    }

    pub(crate) fn actor(&self) -> Option<ActorId> {
        if let Role::Character(actor) = self.role { Some(actor) } else { None }
    }

    pub(crate) fn collectible(&self) -> Option<Collectible> {
        if let Role::Collectible(it) = self.role { Some(it) } else { None }
    }

    /// Its first box, which is a character's only one.
    pub(crate) fn first_box(&self) -> Cuboid {
        self.boxes.first().copied().unwrap_or_default()
    }

    /// The cube that a segment must hit before its boxes are tried.
    pub(super) fn bound(&self) -> Cuboid {
        let half = if self.figure.is_some() { CHARACTER_BOUND } else { self.size };
        Cuboid::cube(half).shifted(self.position)
    }
}

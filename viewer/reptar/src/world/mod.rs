//! A level in play: everything but its own rules.

mod bodies;
mod commands;
mod frame;
mod making;
mod news;
mod rooms;
mod setup;
mod spots;
#[cfg(test)]
mod tests;
mod triggers;
mod tuning;
mod wardrobe;

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};

use cartwheel_reptar::placement::PlacedSound;

pub(crate) use commands::READOUT_TIME;
pub use news::{Event, Outcome};
pub(crate) use news::{Happening, Order};
pub(crate) use rooms::{Checkpoint, RoomCues, SEAMLESS};
pub(crate) use setup::{Arrival, in_bounds};
use spots::Spot;
pub(crate) use triggers::Response;
use triggers::Triggers;
pub(crate) use tuning::{RoomCameras, Tuning};
use wardrobe::Wardrobe;

use crate::animation::Layer;
use crate::body::{Body, ProbeLine};
use crate::camera::Camera;
use crate::characters::{Mind, Post};
use crate::disc::Tables;
use crate::levels::Golfer;
use crate::maths::{Angles, Vector};
use crate::pad::Input;
use crate::progress::Progress;
use crate::random::Random;
use crate::scene::{Object, ObjectId, Scene};
use crate::shared::Shared;
use crate::things::Flight;

pub(crate) const FULL_HEALTH: i32 = 255;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ActorId(u16);

/// An object with a body: the player or a character.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Actor {
    pub character: u16,
    pub body: Body,
    /// It is not used while this is the player.
    pub mind: Mind,
    /// Who rides on it, and how.
    pub rider: Option<Rider>,
    /// Whether its figure shows its latest state.
    is_posed: bool,
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Rider {
    pub actor: ActorId,
    pub height: i32,
    pub turn: i32,
}

#[derive(Debug, Hash)]
pub(crate) struct World {
    pub level: u8,
    pub previous_level: Option<u8>,
    /// Whether the level is played by itself, so that nothing is recorded.
    pub is_activity: bool,
    /// Who plays, if the activity is golf.
    pub golfers: Vec<Golfer>,
    pub tables: Shared<Tables>,
    wardrobe: Shared<Wardrobe>,
    pub tuning: Tuning,
    pub progress: Progress,
    pub random: Random,
    pub input: Input,
    /// Vertical blanks of play so far.
    pub blanks: u32,

    pub scene: Scene,
    actors: Vec<Actor>,
    pub player: ActorId,
    pub camera: Camera,
    /// Whether the player has been moved from under the camera.
    camera_is_stale: bool,
    pub posts: Vec<Post>,
    spots: Vec<Vec<Spot>>,
    pub rooms: BTreeMap<usize, RoomCues>,
    /// The last room whose cues have run.
    entered_room: Option<usize>,
    /// What thinks each frame, from the last to the first.
    pub schedule: Vec<ObjectId>,
    triggers: Triggers,
    pub flights: Vec<Flight>,
    /// Where the pool's pies or pucks appear.
    pub pool_spot: Vector,
    pub looping_sounds: Shared<Vec<PlacedSound>>,

    /// The character at which the player is aiming.
    pub aim: Option<ActorId>,
    /// The layer of a throw that has yet to leave the hand.
    pub pending_throw: Option<Layer>,
    /// What the player is reaching for.
    pub reaching_for: Option<ObjectId>,
    pub health: i32,
    /// How much longer the health and the bars stay on the HUD.
    pub health_shown: i32,
    pub bars_shown: i32,
    /// 0 from the start is no limit.
    pub tries: i32,
    pub timer: Option<i32>,
    pub is_crying: bool,
    respawn_point: Option<(Vector, Angles)>,
    pub checkpoint: Option<Checkpoint>,
    /// How long it is until someone makes a remark.
    remark_in: i32,

    happenings: VecDeque<Happening>,
    pub orders: VecDeque<Order>,
    pub events: Vec<Event>,
    pub probes: Vec<ProbeLine>,
    /// What the level's data lacks.
    pub missing: Vec<String>,
}

impl Index<ObjectId> for World {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.scene[id]
    }
}

impl IndexMut<ObjectId> for World {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.scene[id]
    }
}

impl Index<ActorId> for World {
    type Output = Actor;

    fn index(&self, id: ActorId) -> &Actor {
        &self.actors[usize::from(id.0)]
    }
}

impl IndexMut<ActorId> for World {
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.actors[usize::from(id.0)]
    }
}

impl World {
    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len() as u16).map(ActorId)
    }

    /// The player's body.
    pub(crate) fn body(&self) -> &Body {
        &self[self.player].body
    }

    pub(crate) fn body_mut(&mut self) -> &mut Body {
        &mut self.actors[usize::from(self.player.0)].body
    }

    pub(crate) fn object_of(&self, actor: ActorId) -> ObjectId {
        self[actor].body.object
    }

    pub(crate) fn position(&self, actor: ActorId) -> Vector {
        self[self.object_of(actor)].position
    }

    pub(crate) fn heading(&self, actor: ActorId) -> i32 {
        self[self.object_of(actor)].angles.yaw
    }

    pub(crate) fn room(&self, actor: ActorId) -> Option<usize> {
        self[self.object_of(actor)].room
    }

    /// A point on an actor's axes, as an offset in the world.
    pub(crate) fn turned(&self, actor: ActorId, offset: Vector) -> Vector {
        self.scene.trig.to_world(self.heading(actor)) * offset
    }

    pub(crate) fn range_to_player(&self, point: Vector) -> i32 {
        point.range_to(self.position(self.player))
    }

    /// The first object with an id.
    pub(crate) fn find(&self, id: u16) -> Option<ObjectId> {
        self.scene.all().find(|(_, object)| object.id == id && id != 0).map(|(found, _)| found)
    }

    /// The first character with an id, which a prop may have too.
    pub(crate) fn find_actor(&self, id: u16) -> Option<ActorId> {
        self.actors().find(|&actor| self[self.object_of(actor)].id == id && id != 0)
    }

    /// Those of these characters that the level has.
    pub(crate) fn find_actors(&self, ids: impl IntoIterator<Item = u16>) -> Vec<ActorId> {
        ids.into_iter().filter_map(|id| self.find_actor(id)).collect()
    }

    /// The objects of any of some templates.
    pub(crate) fn of_templates(&self, templates: &[u16]) -> Vec<ObjectId> {
        self.scene.select(|object| templates.contains(&object.template))
    }

    /// Lets the rules know, before the next thing thinks.
    pub(crate) fn tell(&mut self, happening: Happening) {
        self.happenings.push_back(happening);
    }

    /// Queues a step for the frame's end.
    pub(crate) fn order(&mut self, order: Order) {
        self.orders.push_back(order);
    }
}

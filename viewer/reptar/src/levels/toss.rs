//! The contests in which the player stands still and throws pies or kicks pucks from a pool.

use super::Casting;
use crate::animation::Motion;
use crate::body::BodyState;
use crate::maths::{HALF_TURN, Vector};
use crate::pad::{ACTION, GRAB};
use crate::scene::{ObjectId, Role, Use};
use crate::things::{Path, Throw};
use crate::world::{Happening, RoomCameras, World};

/// How far ahead of the player the next pie or puck appears.
const POOL_AHEAD: i32 = 512;
const KICK_SOUND: u16 = 36;
const PUCK_SPEED: i32 = 200;
/// What a hit costs.
const BLOW: i32 = 50;

/// Where a contest is played, and how it is seen.
#[derive(Debug, Clone, Copy, Hash)]
pub(super) struct Pitch {
    pub place: Vector,
    pub eye: Vector,
    /// The y above the player at which the camera looks.
    pub target_y: i32,
    pub field_of_view: i32,
}

#[derive(Debug, Hash)]
pub(super) struct Toss {
    pitch: Pitch,
    pool: Vec<ObjectId>,
    /// The index in the pool of the one that is ready.
    ready: usize,
    pub is_on: bool,
}

impl Toss {
    pub(super) fn new(cast: &mut Casting, ammunition: Role, pitch: Pitch) -> Self {
        cast.floor(pitch.place);
        Self { pitch, pool: cast.pool(ammunition), ready: 0, is_on: false }
    }

    pub(super) fn begin(&mut self, world: &mut World) {
        let Pitch { place, eye, target_y, field_of_view } = self.pitch;
        world.drop_load();
        world.place_facing(world.player, place, HALF_TURN);
        world.body_mut().stand();
        world.body_mut().is_frozen = true;
        world.tuning.room_cameras = RoomCameras::None;
        world.camera.set(eye, place.with_y(target_y), field_of_view, &world.scene);
        world.pool_spot = (place + world.turned(world.player, Vector::ahead(POOL_AHEAD)))
            .with_y(world.pool_spot.y);
        for &it in &self.pool {
            world.hide(it);
            world[it].value = BLOW;
        }
        self.is_on = true;
        world.pose_everyone();
        self.serve(world);
    }

    pub(super) fn end(&mut self, world: &mut World) {
        self.is_on = false;
        world.empty_hands(world.player);
        self.pool.iter().for_each(|&it| world.hide(it));
        (world.timer, world.tuning.room_cameras) = (None, RoomCameras::Changes);
        world.body_mut().is_frozen = false;
        world.reset_camera();
    }

    /// Brings on the next of the pool. A pie goes straight into the hand.
    fn serve(&mut self, world: &mut World) {
        self.ready = (self.ready + 1) % self.pool.len();
        let next = self.pool[self.ready];
        world.ground(next);
        world[next].position = world.pool_spot;
        world.show(next);
        match world[next].role {
            Role::Pie if self.is_on => world.give(world.player, next),
            Role::Puck => world[next].on_use = Some(Use::ByRules),
            _ => {}
        }
    }

    /// A frozen player can always reach the puck.
    pub(super) fn steer(&mut self, world: &mut World) {
        let ready = self.pool[self.ready];
        let can_kick =
            self.is_on && world[ready].role == Role::Puck && world.body().state.is_afoot();
        if can_kick && world.input.take(ACTION | GRAB) {
            world.reach_for(ready, BodyState::Using, Motion::KICK);
        }
    }

    pub(super) fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Thrown(pie) if self.pool.contains(&pie) => {
                self.ready = self.pool.iter().position(|&it| it == pie).unwrap_or(0);
                self.serve(world);
            }
            // A cry has emptied his hands.
            Happening::Recovered if self.is_on => self.serve(world),
            Happening::Used(puck) if self.is_on && puck == self.pool[self.ready] => {
                world.sound(KICK_SOUND);
                world[puck].on_use = None;
                let direction = world.turned(world.player, Vector::FORWARD).unit();
                world.launch(puck, Throw { direction, speed: PUCK_SPEED, path: Path::Skim });
                self.serve(world);
            }
            Happening::Struck { thing, object: Some(id) }
                if self.pool.contains(&thing) && world[id].actor().is_some() =>
            {
                world.hide(thing);
            }
            Happening::Rested(spent)
                if self.pool.contains(&spent) && spent != self.pool[self.ready] =>
            {
                world.hide(spent)
            }
            _ => {}
        }
    }
}

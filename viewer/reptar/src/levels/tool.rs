//! A tool that runs on batteries: the remote control, and the flashlight.

use crate::animation::Limb;
use crate::hud::{Gauge, Readout};
use crate::maths::Vector;
use crate::scene::{ObjectId, Role};
use crate::things::Item;
use crate::world::{Happening, World};

const FIRST_CHARGE: i32 = 120;
/// What its gauge holds once it has been put down and picked up again.
const LATER_CAPACITY: i32 = 100;

#[derive(Debug, Hash)]
pub(super) struct Tool {
    object: ObjectId,
    /// The models of the hand with it and without it.
    hands: (u16, Option<u16>),
    battery_sound: u16,
    pub charge: i32,
    capacity: i32,
}

impl Tool {
    pub(super) fn new(object: ObjectId, hands: (u16, Option<u16>), battery_sound: u16) -> Self {
        Self { object, hands, battery_sound, charge: FIRST_CHARGE, capacity: FIRST_CHARGE }
    }

    pub(super) fn hand_over(&self, world: &mut World) {
        (world[self.object].role, world[self.object].can_be_carried) = (Role::Tool, true);
        world.give_with_grip(world.player, self.object, Vector::ZERO);
    }

    pub(super) fn is_held(&self, world: &World) -> bool {
        world.body().carried() == Some(self.object)
    }

    pub(super) fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            // In the hand, it is part of the hand's model.
            Happening::PickedUp(actor, thing) if thing == self.object => {
                world[thing].is_drawn = false;
                world.dress(actor, Limb::Hand, Some(self.hands.0));
            }
            Happening::PutDown(actor, thing) if thing == self.object => {
                (world[thing].is_drawn, self.capacity) = (true, LATER_CAPACITY);
                if !world.dress(actor, Limb::Hand, self.hands.1) {
                    world.dress(actor, Limb::Hand, None);
                }
            }
            Happening::Collected(battery, Item::Battery) => {
                world.sound(self.battery_sound);
                if self.is_held(world) {
                    self.charge = (self.charge + world[battery].value).min(self.capacity);
                }
            }
            _ => {}
        }
    }

    pub(super) fn gauge(&self, world: &World) -> Option<Readout> {
        self.is_held(world).then_some(Readout::Gauge {
            of: Gauge::Charge,
            value: self.charge,
            max: self.capacity,
        })
    }
}

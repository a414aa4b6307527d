//! What is taken by touch.

use cartwheel_reptar::template::DrawRoutine;

use crate::scene::{Cuboid, ObjectId};
use crate::world::{Event, Happening, Order, READOUT_TIME, World};

pub(crate) const COLLECTIBLE_BOX: Cuboid = Cuboid::cube(375);
/// Those of each set of balloons.
pub(crate) const BALLOON_SPRITES: [u16; 6] = [301, 304, 299, 300, 303, 302];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    /// One of those that a level counts.
    Counted,
    Coin,
    /// A Reptar bar.
    Bar,
    Cookie,
    /// One of six colours, from 0.
    Balloon(u8),
    Battery,
    Bonus,
    Bone,
}

impl Item {
    /// What a template's kind stands for. A decoration is nothing.
    pub(crate) fn of_kind(kind: u16) -> Option<Self> {
        Some(match kind {
            1 => Self::Counted,
            2 => Self::Coin,
            3 => Self::Bar,
            4 => Self::Cookie,
            6..=11 => Self::Balloon(kind as u8 - 6),
            12 => Self::Battery,
            14 => Self::Bone,
            16 => return None,
            _ => Self::Bonus,
        })
    }

    /// A battery's sound is its level's.
    fn sound(self) -> Option<u16> {
        match self {
            Self::Counted => Some(30),
            Self::Coin | Self::Bonus => Some(31),
            Self::Bar => Some(28),
            Self::Cookie | Self::Bone => Some(29),
            Self::Balloon(_) => Some(113),
            Self::Battery => None,
        }
    }
}

/// The sprite or the sequence that shows a kind of collectible, unless its model does. Those of
/// balloons and coins are the game's, and the others are the HUD's pictures of them.
pub(crate) fn sprite_of(kind: u16, group: u16, draw: DrawRoutine, has_model: bool) -> Option<u16> {
    const SPARKLE: u16 = 298;
    match kind {
        6..=11 => Some(BALLOON_SPRITES[usize::from(group) % BALLOON_SPRITES.len()]),
        _ if has_model && draw == DrawRoutine::Model => None,
        1 => Some(143),
        2 => Some(0x1011),
        3 => Some(291),
        12 => Some(360),
        15 => Some(0x1022),
        17 => Some(245),
        4 | 14 => (!has_model).then_some(SPARKLE),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Collectible {
    pub item: Item,
    /// Its spawn group, or a bar's number.
    pub group: u16,
}

impl World {
    /// The collectibles of a kind, whether in play or not.
    pub(crate) fn items(&self, item: Item) -> Vec<ObjectId> {
        self.scene.select(|object| object.collectible().is_some_and(|it| it.item == item))
    }

    /// How many of some collectibles are still to be taken.
    pub(crate) fn count_left(&self, items: &[ObjectId]) -> i32 {
        items.iter().filter(|&&it| self[it].is_in_play()).count() as i32
    }

    pub(crate) fn collect(&mut self, id: ObjectId) {
        let Some(Collectible { item, group }) =
            self[id].collectible().filter(|_| self[id].is_in_play())
        else {
            return;
        };
        self.hide(id);
        self.free_spot(id);
        self.events.extend(item.sound().map(Event::Sound));
        self.events.push(Event::Sparks(self[id].position));
        match item {
            Item::Bar => {
                self.progress.bars_found.entry(self.level).or_default().insert(group);
                self.bars_shown = READOUT_TIME;
                self.order(Order::BuyPieces);
            }
            Item::Cookie | Item::Bone if self.tuning.takes_damage => self.heal(self[id].value),
            _ => {}
        }
        self.tell(Happening::Collected(id, item));
    }
}

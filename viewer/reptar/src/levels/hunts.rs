//! Levels 17 and 18: gather every coin, or every egg, against a timer.

use super::{Casting, Rules};
use crate::cast::id;
use crate::game::Message;
use crate::hud::{Counter, Icon, Readout};
use crate::scene::ObjectId;
use crate::things::Item;
use crate::world::{ActorId, Happening, Order, Tuning, World};

const SECONDS: i32 = 170;
const COIN_LINES: [u16; 5] = [0, 1, 2, 3, 4];

#[derive(Debug, Hash)]
pub(super) struct Quarry {
    opening: u8,
    win: u8,
    /// The cinematic after a first round is lost.
    loss: u8,
    /// What the opening hides at its end, as that one does too.
    actors: &'static [u16],
    item: Item,
    name: &'static str,
    group: usize,
    /// The id and the spawn group of the one that is gold.
    gold: (u16, usize),
    counter: Counter,
    icon: Icon,
}

pub(super) const COINS: Quarry = Quarry {
    opening: 12,
    win: 26,
    loss: 27,
    actors: &[34, 35, 117, id::ANGELICA, id::LIL],
    item: Item::Coin,
    name: "coins",
    group: 1,
    gold: (1000, 0),
    counter: Counter::Coins,
    icon: Icon::GoldCoin,
};

pub(super) const EGGS: Quarry = Quarry {
    opening: 25,
    win: 24,
    loss: 23,
    actors: &[99, id::ANGELICA],
    item: Item::Counted,
    name: "eggs",
    group: 0,
    gold: (1001, 1),
    counter: Counter::Eggs,
    icon: Icon::GoldEgg,
};

#[derive(Debug, Hash)]
pub(super) struct Hunt {
    quarry: Quarry,
    items: Vec<ObjectId>,
    gold: Option<ObjectId>,
    has_gold: bool,
    /// Phil and Lil, who has the second round of the hunt for coins.
    twins: Option<[ActorId; 2]>,
}

impl Hunt {
    pub(super) fn new(cast: &mut Casting, quarry: Quarry) -> Self {
        let gold = cast.world.find(quarry.gold.0);
        let mut items = cast.items(quarry.item, quarry.name);
        items.retain(|&item| Some(item) != gold);
        cast.spots(quarry.group, 1);
        let twins =
            (quarry.item == Item::Coin).then(|| [cast.world.player, cast.character(id::LIL)]);
        Self { quarry, items, gold, has_gold: false, twins }
    }

    /// Coins are dealt again for each round. Eggs stay where loading put them.
    fn begin_round(&self, world: &mut World) {
        let gold = self.gold.filter(|_| !self.has_gold && !world.is_activity);
        for (objects, group) in
            [(&self.items[..], self.quarry.group), (gold.as_slice(), self.quarry.gold.1)]
        {
            if self.twins.is_some() || world.count_left(objects) == 0 {
                objects.iter().for_each(|&it| world.free_spot(it));
                world.scatter(objects, group);
            }
        }
        world.start_timer(SECONDS);
        world.song(0);
        world.mark();
    }
}

impl Rules for Hunt {
    fn tuning(&self) -> Tuning {
        Tuning {
            takes_damage: self.twins.is_none(),
            shows_health: false,
            first_remark: 300,
            ..Tuning::default()
        }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![self.quarry.opening]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        let Quarry { opening, win, loss, actors, .. } = self.quarry;
        match (happening, self.twins) {
            (Happening::CinematicEnds(number), _) if number == opening || number == loss => {
                world.hide_all(actors)
            }
            (Happening::Started, _) => {
                self.begin_round(world);
                if self.twins.is_none() && world.is_replay() {
                    world.order(Order::Message(Message::AlreadyCompleted));
                }
            }
            (Happening::Collected(id, _), _) if Some(id) == self.gold => self.has_gold = true,
            // The timer's end decides the win as well as the loss.
            (Happening::Collected(..), _) if world.count_left(&self.items) == 0 => {
                world.timer = world.timer.and(Some(1))
            }
            (Happening::TimeUp, twins) if world.count_left(&self.items) == 0 => {
                twins.into_iter().for_each(|[phil, _]| world.become_player(phil));
                world.win_with(win);
            }
            (Happening::TimeUp, _) => world.cry(),
            (Happening::Recovered, Some(_)) => world.play_cinematic(loss),
            (Happening::After(number), Some([phil, lil])) if number == loss => {
                world.record_as_played();
                world.become_player(lil);
                world.hide(world.object_of(phil));
                self.begin_round(world);
            }
            (Happening::Recovered | Happening::OutOfTries, None) => world.lose_with(loss),
            _ => {}
        }
    }

    fn shows_cry(&self, world: &World) -> bool {
        self.twins.is_some_and(|[_, lil]| world.player == lil)
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        self.twins?;
        world.say_one_of(&COIN_LINES);
        Some(900 + 8 * world.random.draw())
    }

    fn prize(&self, world: &World) -> Option<u8> {
        (self.twins.is_some() || !world.is_replay()).then_some(3 + u8::from(self.has_gold))
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let counter =
            Readout::Counter { of: self.quarry.counter, value: world.count_left(&self.items) };
        [counter]
            .into_iter()
            .chain(self.has_gold.then_some(Readout::Icon(self.quarry.icon)))
            .collect()
    }
}

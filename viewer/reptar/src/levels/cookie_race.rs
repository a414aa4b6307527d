//! Level 13: reach the kitchen before Angelica.

use super::{Casting, Rules};
use crate::cast::id;
use crate::game::Message;
use crate::things::Item;
use crate::world::{ActorId, Happening, Order, Tuning, World};

const OPENING: u8 = 6;
const WIN: u8 = 21;
const LOSS: u8 = 20;
const FIRST_POST: u8 = 50;
const REACH: i32 = 1536;
const KITCHEN: usize = 20;
const OVERTAKEN_LINES: [u16; 2] = [611, 612];
const GLOATING_LINE: u16 = 723;

#[derive(Debug, Hash)]
pub(super) struct CookieRace {
    angelica: ActorId,
    first_post: u8,
}

impl CookieRace {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let angelica = cast.character(id::ANGELICA);
        let own = cast.world[angelica].mind.route.current;
        let first_post =
            if cast.world.post(FIRST_POST).is_some() || own == 0 { FIRST_POST } else { own };
        cast.post(first_post);
        cast.room(KITCHEN);
        Self { angelica, first_post }
    }
}

impl Rules for CookieRace {
    fn tuning(&self) -> Tuning {
        Tuning { detour: 2, shows_health: false, ..Tuning::default() }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Started => {
                let mind = &mut world[self.angelica].mind;
                mind.reach = REACH;
                mind.route.restart_at(self.first_post);
                world.run_posts(self.angelica);
                world.arm((KITCHEN, WIN));
                if world.is_replay() {
                    world.order(Order::Message(Message::AlreadyCompleted));
                }
            }
            Happening::Waits(_) => world.say_from("level_13_angelica_waits"),
            Happening::Overtaken(_) => world.say_one_of(&OVERTAKEN_LINES),
            Happening::After(WIN) => world.win(),
            Happening::GoalPost(_) => {
                world.say(GLOATING_LINE);
                world.lose_with(LOSS);
            }
            _ => {}
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        false
    }

    fn prize(&self, world: &World) -> Option<u8> {
        let cookies = world.items(Item::Cookie);
        let has_them_all = !cookies.is_empty() && world.count_left(&cookies) == 0;
        (!world.is_replay()).then_some(if has_them_all { 4 } else { 2 })
    }
}

//! Each level's own rules, behind one interface.

mod aisle_seven;
mod casting;
mod circus;
mod cookie_race;
mod golf;
mod grandpas_teeth;
mod hide_and_seek;
mod hub;
mod hunts;
mod keep_away;
mod light;
mod meter;
mod mirrorland;
mod mr_friend;
mod outer_space;
mod reptar;
#[cfg(test)]
mod tests;
mod tool;
mod toss;
mod toy_palace;
mod training;
mod voyages;

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use cartwheel_reptar::stage::GOLF_LEVELS;

use crate::game::Message;
use crate::hud::Readout;
use crate::progress::Progress;
use crate::world::{Event, Happening, Order, Tuning, World};
use casting::Casting;
pub use golf::golfers::{GOLFERS, Golfer, MOST_GOLFERS, ScoreCard};
pub(crate) use golf::golfers::{chatter, party};

pub(crate) const HUB: u8 = 1;
pub(crate) const LAST_LEVEL: u8 = 7;
/// The level under which all of golf is recorded.
const GOLF: u8 = 8;
const FIRST_HOLE: u8 = 25;
const MIRRORLAND: u8 = 15;
/// The numbers of story levels won that lead straight on to another level.
const BONUSES: [(usize, u8); 4] = [(2, 20), (3, MIRRORLAND), (5, 21), (7, 17)];

/// What is particular to a level. The world calls these in the order of its frame.
pub(crate) trait Rules: Debug + Fingerprint + Send {
    fn tuning(&self) -> Tuning {
        Tuning::default()
    }

    /// The cinematics that open the level.
    fn opening(&self, _: &World) -> Vec<u8> {
        Vec::new()
    }

    fn on(&mut self, world: &mut World, happening: Happening);

    /// Runs within the player's update, after his stick and before his buttons.
    fn steer(&mut self, _: &mut World) {}

    /// Runs once in a frame, after everything else has thought.
    fn think(&mut self, _: &mut World) {}

    /// Whether a cry that begins now has its animation.
    fn shows_cry(&self, _: &World) -> bool {
        true
    }

    /// Has someone make a remark, if this is a time for one, and returns the pause until the next.
    fn remark(&mut self, _: &mut World) -> Option<i32> {
        None
    }

    /// The bars that a win earns.
    fn prize(&self, _: &World) -> Option<u8> {
        None
    }

    fn hud(&self, _: &World) -> Vec<Readout> {
        Vec::new()
    }
}

/// `Hash`, for a trait object.
pub(crate) trait Fingerprint {
    fn fingerprint(&self, hasher: &mut dyn Hasher);
}

impl<T: Hash> Fingerprint for T {
    fn fingerprint(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// The rules of a level that has none of its own, or that lacks what they need.
#[derive(Debug, Hash)]
pub(crate) struct Stroll;

impl Rules for Stroll {
    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Started => world.mark(),
            Happening::Recovered => world.respawn(),
            _ => {}
        }
    }
}

fn rules_for(cast: &mut Casting) -> Box<dyn Rules> {
    match cast.world.level {
        HUB => Box::new(hub::Hub::new(cast)),
        2 => Box::new(grandpas_teeth::GrandpasTeeth::new(cast)),
        3 => Box::new(aisle_seven::AisleSeven::new(cast)),
        4 => Box::new(voyages::Voyages::new(cast)),
        5 => Box::new(outer_space::OuterSpace::new(cast)),
        6 => Box::new(toy_palace::ToyPalace::new(cast)),
        LAST_LEVEL => Box::new(reptar::Reptar::new(cast)),
        9 => Box::new(mr_friend::MrFriend::new(cast)),
        10 => Box::new(hide_and_seek::HideAndSeek::new(cast)),
        11 => Box::new(circus::Circus::new(cast)),
        12 => Box::new(light::Light::new(cast)),
        13 => Box::new(cookie_race::CookieRace::new(cast)),
        MIRRORLAND => Box::new(mirrorland::Mirrorland::new(cast)),
        16 => Box::new(training::Training::new(cast)),
        17 => Box::new(hunts::Hunt::new(cast, hunts::COINS)),
        18 => Box::new(hunts::Hunt::new(cast, hunts::EGGS)),
        20 => Box::new(keep_away::KeepAway::new(cast, keep_away::COOKIES)),
        21 => Box::new(keep_away::KeepAway::new(cast, keep_away::MILK)),
        level if GOLF_LEVELS.contains(&level) => Box::new(golf::Golf::new(cast)),
        _ => Box::new(Stroll),
    }
}

/// Chooses a new level's rules, and queues its opening.
pub(crate) fn begin(world: &mut World) -> Box<dyn Rules> {
    let mut cast = Casting::new(world);
    let rules = rules_for(&mut cast);
    let missing = cast.into_missing();
    let rules = if missing.is_empty() { rules } else { Box::new(Stroll) };
    world.missing.extend(missing);
    world.tune(rules.tuning());
    world.events.push(Event::LevelStarted(world.level));
    world.tell(Happening::Loaded);

    let slot = progress_slot(world.level);
    let is_from_elsewhere = world.previous_level.is_some_and(|it| progress_slot(it) != slot);
    if world.is_replay() && gives_piece(slot) && is_from_elsewhere {
        world.order(Order::Message(Message::PieceAlreadyEarned));
    }
    let opening = rules.opening(world);
    world.orders.extend(opening.into_iter().map(Order::Opening));
    world.order(Order::Tell(Happening::Started));
    rules
}

/// The number under which a level is recorded.
pub(crate) fn progress_slot(level: u8) -> u8 {
    if GOLF_LEVELS.contains(&level) { GOLF } else { level }
}

/// The level that a restart loads.
pub(crate) fn beginning_of(level: u8) -> u8 {
    if progress_slot(level) == GOLF { FIRST_HOLE } else { level }
}

/// Whether a first win earns a piece. The hub gives its own away.
pub(crate) fn gives_piece(slot: u8) -> bool {
    is_story(slot) || slot == MIRRORLAND
}

fn is_story(slot: u8) -> bool {
    matches!(slot, 2..=6 | 8..=12)
}

fn stories_won(progress: &Progress) -> usize {
    progress.completed.iter().filter(|&&slot| is_story(slot)).count()
}

/// The level to which a first win leads straight on.
pub(crate) fn bonus_after(slot: u8, progress: &Progress) -> Option<u8> {
    let bonus = BONUSES.into_iter().find(|it| it.0 == stories_won(progress));
    bonus.filter(|_| is_story(slot)).map(|it| it.1)
}

/// Whether the hub's mirror is a door. A game that is saved on its way to Mirrorland goes on from
/// the hub, and would otherwise never get there.
fn is_mirror_open(progress: &Progress) -> bool {
    let is_due = |(wins, level)| level == MIRRORLAND && stories_won(progress) >= wins;
    progress.has_entered_mirror || BONUSES.into_iter().any(is_due)
}

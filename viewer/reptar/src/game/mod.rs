//! A whole game: its levels, one after another, and the screens between moments of play.

mod flow;
mod puzzle;
mod screen;
#[cfg(test)]
pub(crate) mod tests;
mod view;

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

pub use puzzle::{Board, Piece, PieceState};
pub use screen::{Message, Screen};
pub use view::{CameraView, Look, ObjectView, PartView, PlayerView};

use crate::clock::DT;
use crate::disc::{Disc, LevelData, LoadError};
use crate::levels::{self, HUB, Rules};
use crate::maths::Vector;
use crate::pad::{Buttons, CROSS, Controls, Input, TRIANGLE};
use crate::progress::Progress;
use crate::random::{FIRST_SEED, Random};
use crate::world::{Arrival, Event, Order, Outcome, World};

const CLOSE_SOUND: u16 = 126;

/// How a game begins. The default is a new game, in the hub.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// The first level's number.
    pub level: u8,
    /// The first state of the random numbers.
    pub seed: u32,
    /// What has been done before.
    pub progress: Progress,
    /// Whether the level is played by itself, again and again, with nothing recorded.
    pub is_activity: bool,
    /// The characters who take turns, if that activity is golf.
    pub golfers: Vec<u16>,
}

impl Default for Start {
    fn default() -> Self {
        Self {
            level: HUB,
            seed: FIRST_SEED,
            progress: Progress::default(),
            is_activity: false,
            golfers: Vec::new(),
        }
    }
}

/// A game in play.
#[derive(Debug)]
pub struct Game {
    disc: Disc,
    pub(crate) world: World,
    rules: Box<dyn Rules>,
    screen: Screen,
    /// How much longer a timed screen or the cry lasts, in 300ths of a second.
    time_left: i32,
    is_sobbing: bool,
    last_card: Option<u16>,
    outcome: Option<(u8, Outcome)>,
    /// The progress as of the last event that announced it.
    announced: Progress,
    ticks: u64,
}

impl Game {
    /// Loads the first level, and runs it up to its first screen.
    pub fn new(disc: Disc, start: Start) -> Result<Self, LoadError> {
        let data = disc.level(start.level)?;
        Ok(Self::with_level(disc, data, start))
    }

    pub(crate) fn with_level(disc: Disc, data: LevelData, start: Start) -> Self {
        let arrival = Arrival {
            previous_level: None,
            is_activity: start.is_activity,
            golfers: if start.is_activity { levels::party(&start.golfers) } else { Vec::new() },
            progress: start.progress.clone(),
            random: Random(start.seed),
            input: Input::default(),
            tries: 0,
            checkpoint: None,
        };
        let mut world = World::new(data, &disc.tables, arrival);
        let rules = levels::begin(&mut world);
        let mut game = Self {
            disc,
            world,
            rules,
            screen: Screen::Play,
            time_left: 0,
            is_sobbing: false,
            last_card: None,
            outcome: None,
            announced: start.progress,
            ticks: 0,
        };
        game.carry_out_orders();
        game
    }

    /// Stands the player on the floor at a place, as the level's own rules can.
    pub fn place_player(&mut self, position: Vector, heading: i32) {
        self.world.place_facing(self.world.player, position, heading);
    }

    /// Plays a thirtieth of a second.
    pub fn tick(&mut self, pad: Controls) {
        self.ticks += 1;
        self.world.events.clear();
        self.world.input.sample(pad);
        self.time_left = (self.time_left - DT).max(0);
        if self.is_sobbing {
            self.is_sobbing = !self.world.sob() && self.time_left > 0;
        } else if self.screen == Screen::Play {
            self.play();
        } else if !self.stays_on_screen() {
            self.close_screen();
        }
        self.carry_out_orders();
    }

    fn play(&mut self) {
        let input = &mut self.world.input;
        let asks_for_card = input.holds(Buttons::L1)
            && input.holds(Buttons::R1)
            && input.take(Buttons::L1 | Buttons::R1);
        self.world.run_frame(&mut *self.rules);
        self.world.orders.extend(self.last_card.filter(|_| asks_for_card).map(Order::Card));
    }

    fn stays_on_screen(&mut self) -> bool {
        let (input, has_time) = (self.world.input, self.time_left > 0);
        match &mut self.screen {
            Screen::Play => true,
            Screen::Fade { brightness } => {
                *brightness = (2 * self.time_left) as u8;
                has_time
            }
            Screen::Cinematic { tick, .. } => {
                *tick += 1;
                has_time && !input.presses(CROSS | Buttons::START)
            }
            Screen::Credits { tick } => {
                *tick += 1;
                has_time && !input.presses(Buttons::all())
            }
            Screen::Puzzle(board) => board.tick(&mut self.world),
            Screen::Card(_) | Screen::Message(_) | Screen::ScoreCard(_) | Screen::Training(_)
                if input.presses(CROSS) =>
            {
                self.world.sound(CLOSE_SOUND);
                false
            }
            Screen::Training(_) => has_time,
            Screen::Card(_) | Screen::Message(_) | Screen::ScoreCard(_) => true,
        }
    }

    /// A pad that, given at each tick, gets back to play from any screen.
    pub fn dismissal(&self) -> Controls {
        let button = if matches!(self.screen, Screen::Puzzle(_)) { TRIANGLE } else { CROSS };
        let is_wanted = self.screen != Screen::Play && !self.world.input.holds(button);
        if is_wanted { button.into() } else { Controls::default() }
    }

    /// Loads the level again, from its beginning. Golf goes back to its first hole.
    pub fn restart_level(&mut self) {
        self.world.checkpoint = None;
        self.abandon_for(levels::beginning_of(self.world.level));
    }

    /// Gives the level up, and goes to the hub.
    pub fn leave_level(&mut self) {
        self.abandon_for(HUB);
    }

    fn abandon_for(&mut self, level: u8) {
        self.world.events.clear();
        (self.screen, self.is_sobbing) = (Screen::Play, false);
        self.world.orders.push_front(Order::Travel(level));
        self.carry_out_orders();
    }

    /// What is showing.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// What the last tick raised.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// The number of the level that is loaded.
    pub fn level(&self) -> u8 {
        self.world.level
    }

    /// Whether the level is played by itself.
    pub fn is_activity(&self) -> bool {
        self.world.is_activity
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The level that was last decided, and how.
    pub fn outcome(&self) -> Option<(u8, Outcome)> {
        self.outcome
    }

    /// What a save would hold.
    pub fn progress(&self) -> &Progress {
        &self.world.progress
    }

    /// What the level's data lacks, each as a phrase such as "character 600". A level that lacks
    /// what its rules need has no objective, but can be walked.
    pub fn missing(&self) -> &[String] {
        &self.world.missing
    }

    /// A hash of the whole state. It is the same in debug and release builds.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        (&self.world, &self.screen, self.time_left, self.is_sobbing, self.last_card, self.outcome)
            .hash(&mut hasher);
        self.rules.fingerprint(&mut hasher);
        hasher.finish()
    }
}

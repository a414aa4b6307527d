//! Carrying out the orders that a frame leaves: cinematics, cards, cries, rewards and travel.

use cartwheel_reptar::text::{CardCondition, card_after};

use super::{Board, Game, Message, Screen};
use crate::clock::{DT, SECOND};
use crate::levels::{self, HUB, LAST_LEVEL};
use crate::progress::{PIECES, Progress};
use crate::shared::Shared;
use crate::world::{Event, FULL_HEALTH, Happening, Order, Outcome, World};

const FADE_TIME: i32 = 127;
const CRY_TIME: i32 = 2100;
const LESSON_TIME: i32 = 5 * SECOND;
/// The credits are 1875 frames, at 15 a second.
const CREDITS_TIME: i32 = 125 * SECOND;
const PUZZLE_DONE_LINE: u16 = 2046;
/// The card for a board that has all its pieces, but not yet in place.
const PLACE_THEM_CARD: u16 = 713;
/// Rules that keep ordering without end, as on a broken level, go on at the next tick.
const MOST_ORDERS: usize = 256;

impl Game {
    /// Carries out orders until one takes time, or there are none.
    pub(super) fn carry_out_orders(&mut self) {
        for _ in 0..MOST_ORDERS {
            self.world.inform(&mut *self.rules);
            let is_free = self.screen == Screen::Play && !self.is_sobbing;
            let Some(order) = self.world.orders.pop_front_if(|_| is_free) else { break };
            self.carry_out(order);
        }
        self.world.pose_everyone();
        self.world.refresh_camera();
        if self.world.progress != self.announced && !self.world.is_activity {
            self.announced = self.world.progress.clone();
            self.world.events.push(Event::ProgressChanged);
        }
    }

    /// Puts orders ahead of all that are waiting.
    fn do_next(&mut self, orders: impl IntoIterator<Item = Order, IntoIter: DoubleEndedIterator>) {
        orders.into_iter().rev().for_each(|order| self.world.orders.push_front(order));
    }

    fn show(&mut self, screen: Screen, time: i32) {
        (self.screen, self.time_left) = (screen, time);
    }

    fn carry_out(&mut self, order: Order) {
        let world = &mut self.world;
        match order {
            Order::Tell(Happening::Started) => self.start_level(),
            Order::Tell(happening) => world.tell(happening),
            Order::Damage(actor, amount) => world.take_damage(actor, amount),
            Order::EnterRoom(room) => world.enter_room(room),
            Order::Cinematic(number) => self.plan_cinematic(number, false),
            Order::Opening(number) => self.plan_cinematic(number, true),
            Order::Fade => self.show(Screen::Fade { brightness: u8::MAX }, FADE_TIME),
            Order::PrepareCinematic(number) => {
                world.drop_load();
                world.tell(Happening::CinematicStarts(number));
            }
            Order::ShowCinematic { number, ticks } => {
                let time = i32::try_from(ticks).unwrap_or(i32::MAX).saturating_mul(DT);
                self.show(Screen::Cinematic { number, tick: 0 }, time);
            }
            Order::ConcludeCinematic(number, finale) => {
                world.take_final_poses(&finale);
                world.reset_camera();
                world.tell(Happening::CinematicEnds(number));
            }
            Order::Card(slot) if self.disc.has_card(slot) => {
                self.last_card = Some(slot);
                self.show(Screen::Card(slot), 0);
            }
            Order::Card(_) => {}
            Order::Training(string) => self.show(Screen::Training(string), LESSON_TIME),
            Order::Message(message) => self.show(Screen::Message(message), 0),
            Order::Puzzle => {
                let board = Board::new(&world.tables.puzzle, &world.progress, &mut world.random);
                self.show(Screen::Puzzle(board), 0);
            }
            Order::ScoreCard(card) => self.show(Screen::ScoreCard(card), 0),
            Order::Credits => self.show(Screen::Credits { tick: 0 }, CREDITS_TIME),
            Order::Cry => self.begin_cry(),
            Order::Recover => self.end_cry(),
            Order::Declare(outcome) => self.declare(outcome),
            Order::Finish(outcome) => self.finish(outcome),
            Order::Prize(_) | Order::BuyPieces if world.is_activity => {}
            Order::Prize(bars) => {
                world.progress.bars_won = world.progress.bars_won.saturating_add(bars.into());
                self.do_next([Order::Message(Message::Bars(bars)), Order::BuyPieces]);
            }
            Order::BuyPieces => {
                if world.progress.buy_piece(&mut world.random) {
                    self.do_next([Order::Message(Message::Piece), Order::Puzzle, Order::BuyPieces]);
                }
            }
            Order::Travel(level) => self.travel(level),
        }
    }

    /// A placement may be off the floor, since its level's opening or its rules move the player.
    fn start_level(&mut self) {
        let world = &mut self.world;
        world.tell(Happening::Started);
        world.inform(&mut *self.rules);
        if !world.scene.field.admits(world.position(world.player)) {
            world.missing.push("a floor where the player starts".to_owned());
        }
    }

    /// A cinematic that the disc lacks takes no time, but has its actions and its card.
    fn plan_cinematic(&mut self, number: u8, opens_level: bool) {
        let finale = self.disc.finale(number).unwrap_or_else(|error| {
            self.world.missing.push(format!("cinematic {number} ({error})"));
            None
        });
        let show = finale.as_ref().map(|it| Order::ShowCinematic { number, ticks: it.ticks });
        let card = card_after(number).filter(|&(_, condition)| match condition {
            CardCondition::TriesLeft => self.world.tries > 0,
            CardCondition::NotInActivity => !self.world.is_activity,
            _ => true,
        });
        let steps = [
            (show.is_some() && !opens_level).then_some(Order::Fade),
            Some(Order::PrepareCinematic(number)),
            show,
            Some(Order::ConcludeCinematic(number, Shared::new(finale.unwrap_or_default()))),
            card.map(|(slot, _)| Order::Card(slot)),
            (!opens_level).then_some(Order::Tell(Happening::After(number))),
        ];
        self.do_next(steps.into_iter().flatten());
    }

    pub(super) fn close_screen(&mut self) {
        let closed = std::mem::replace(&mut self.screen, Screen::Play);
        let progress = &mut self.world.progress;
        match closed {
            Screen::Puzzle(_) if (0..PIECES).all(|it| progress.placed_pieces.contains(&it)) => {
                self.world.say(PUZZLE_DONE_LINE);
                self.do_next([Order::Message(Message::PuzzleDone), Order::Travel(LAST_LEVEL)]);
            }
            Screen::Puzzle(_) if progress.has_every_piece() => {
                self.do_next([Order::Card(PLACE_THEM_CARD)])
            }
            Screen::Cinematic { .. } => self.world.events.push(Event::CameraCut),
            _ => {}
        }
    }

    fn begin_cry(&mut self) {
        let is_shown = self.rules.shows_cry(&self.world);
        self.world.drop_load();
        self.world.tell(Happening::Cries);
        if is_shown {
            self.world.start_sobbing();
            (self.is_sobbing, self.time_left) = (true, CRY_TIME);
        }
        self.do_next([Order::Recover]);
    }

    fn end_cry(&mut self) {
        let world = &mut self.world;
        (world.health, world.is_crying) = (FULL_HEALTH, false);
        world.body_mut().stand();
        let was_last = world.tries == 1;
        world.tries = (world.tries - 1).max(0);
        world.tell(if was_last { Happening::OutOfTries } else { Happening::Recovered });
        world.inform(&mut *self.rules);
        if was_last {
            // If the rules have ended the level themselves, that comes first.
            world.orders.extend([Order::Declare(Outcome::Lost), Order::Travel(HUB)]);
        }
    }

    fn declare(&mut self, outcome: Outcome) {
        let level = self.world.level;
        self.outcome = Some((level, outcome));
        self.world.events.push(Event::LevelEnded { level, outcome });
    }

    fn finish(&mut self, outcome: Outcome) {
        self.declare(outcome);
        self.world.checkpoint = None;
        let orders = match outcome {
            _ if self.world.is_activity => vec![Order::Travel(HUB)],
            Outcome::Won if self.world.level == LAST_LEVEL => {
                self.world.progress = Progress { has_begun: true, ..Progress::default() };
                vec![Order::Credits, Order::Travel(HUB)]
            }
            Outcome::Won => self.record_win(),
            Outcome::Lost => {
                self.world.record_as_played();
                vec![Order::Travel(HUB)]
            }
        };
        self.do_next(orders);
    }

    fn record_win(&mut self) -> Vec<Order> {
        let (world, mut orders) = (&mut self.world, Vec::new());
        let prize = self.rules.prize(world);
        let slot = levels::progress_slot(world.level);
        world.record_as_played();
        let is_first_win = world.progress.completed.insert(slot);
        if is_first_win && levels::gives_piece(slot) && world.progress.earn_piece(&mut world.random)
        {
            orders.extend([Order::Message(Message::Piece), Order::Puzzle]);
        }
        orders.extend(prize.map(Order::Prize));
        let bonus = levels::bonus_after(slot, &world.progress).filter(|_| is_first_win);
        orders.push(Order::Travel(bonus.unwrap_or(HUB)));
        orders
    }

    /// If the level cannot be loaded, the hub stands in for it, and then the present one.
    fn travel(&mut self, level: u8) {
        let here = self.world.level;
        let again = levels::beginning_of(here);
        let ends_activity = level == HUB && self.world.is_activity;
        let level = if ends_activity { again } else { level };
        let mut failures = Vec::new();
        let choices = [level, HUB, again].into_iter().take(if here == HUB { 1 } else { 3 });
        let data = choices.into_iter().find_map(|number| {
            self.disc
                .level(number)
                .map_err(|error| failures.push(format!("level {number} ({error})")))
                .ok()
        });
        if let Some(data) = data {
            let mut world = World::new(data, &self.disc.tables, self.world.departure());
            // Only the decision outlasts its level; its sounds would come from the wrong bank.
            let lasts = |event: &&Event| matches!(event, Event::LevelEnded { .. });
            world.events.extend(self.world.events.iter().filter(lasts).chain(&[Event::StopMusic]));
            world.events.extend(ends_activity.then_some(Event::ActivityEnded));
            self.rules = levels::begin(&mut world);
            (self.world, self.last_card) = (world, None);
        }
        failures.dedup();
        failures.retain(|failure| !self.world.missing.contains(failure));
        self.world.missing.extend(failures);
    }
}

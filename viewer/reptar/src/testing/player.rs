//! Someone who plays through the pad alone, seeing only what a window would show.

use std::mem::discriminant;
use std::ops::Deref;

use super::{BodyState, Buttons, Event, Outcome, Readout, SQUARE, Screen, Vector};
use crate::maths::{turn_between, wrap};
use crate::world::World;
use crate::{Controls, Disc, Game, ObjectView, Start};

/// The most ticks that any one step of a test may take.
const PATIENCE: usize = 6000;

pub(crate) struct Player {
    pub game: Game,
    /// Every event so far, and every screen as it first showed.
    pub heard: Vec<Event>,
    pub seen: Vec<Screen>,
    /// Every pad so far.
    pub pads: Vec<Controls>,
}

impl Deref for Player {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl Player {
    pub(crate) fn new(game: Game) -> Self {
        Self {
            heard: game.events().to_vec(),
            seen: vec![game.screen().clone()],
            pads: Vec::new(),
            game,
        }
    }

    /// Starts a level of a disc, which must lack nothing, and closes its first screens.
    pub(crate) fn start(disc: &Disc, level: u8) -> Self {
        Self::start_with(disc, Start { level, ..Start::default() })
    }

    pub(crate) fn start_with(disc: &Disc, start: Start) -> Self {
        let mut player = Self::new(Game::new(disc.clone(), start).unwrap());
        assert_eq!(player.missing(), [""; 0]);
        player.close_screens();
        player
    }

    pub(crate) fn world(&mut self) -> &mut World {
        &mut self.game.world
    }

    pub(crate) fn position(&self) -> Vector {
        self.player().position
    }

    pub(crate) fn state(&self) -> BodyState {
        self.player().state
    }

    pub(crate) fn object(&self, id: u16) -> ObjectView {
        self.objects().find(|object| object.id == id).unwrap()
    }

    /// The nearest of a template that shows.
    pub(crate) fn nearest(&self, template: u16) -> Option<ObjectView> {
        let all = self.objects().filter(|object| object.template == template && object.is_visible);
        all.min_by_key(|object| object.position.range_to(self.position()))
    }

    pub(crate) fn has_heard(&self, event: Event) -> bool {
        self.heard.contains(&event)
    }

    pub(crate) fn cards(&self) -> Vec<u16> {
        self.seen
            .iter()
            .filter_map(|it| if let Screen::Card(slot) = it { Some(*slot) } else { None })
            .collect()
    }

    pub(crate) fn shows(&self, readout: Readout) -> bool {
        self.hud().contains(&readout)
    }

    /// One tick, whatever is showing.
    pub(crate) fn tick(&mut self, pad: impl Into<Controls>) {
        let (before, pad) = (self.screen().clone(), pad.into());
        self.game.tick(pad);
        self.pads.push(pad);
        self.heard.extend(self.game.events());
        let now = self.game.screen();
        let stays = matches!(now, Screen::Card(_) | Screen::Message(_) | Screen::Training(_));
        if discriminant(now) != discriminant(&before) || (stays && *now != before) {
            self.seen.push(now.clone());
        }
    }

    pub(crate) fn close_screens(&mut self) {
        for _ in 0..PATIENCE {
            if *self.screen() == Screen::Play {
                return;
            }
            self.tick(self.dismissal());
        }
        panic!("{:?} never closed", self.screen());
    }

    /// One tick of play, after closing any screen.
    pub(crate) fn step(&mut self, pad: impl Into<Controls>) {
        self.close_screens();
        self.tick(pad);
    }

    pub(crate) fn hold(&mut self, buttons: Buttons, ticks: usize) {
        (0..ticks).for_each(|_| self.step(buttons));
    }

    pub(crate) fn wait(&mut self, ticks: usize) {
        self.hold(Buttons::empty(), ticks);
    }

    /// Presses a button, and waits for what that begins.
    pub(crate) fn press(&mut self, button: Buttons) {
        self.wait(1);
        self.step(button);
        self.wait(10);
    }

    /// Gives the pads that `pad` chooses until `is_done`, and returns how many ticks that took.
    #[track_caller]
    pub(crate) fn until(
        &mut self,
        pad: impl Fn(&Self) -> Controls,
        is_done: impl Fn(&Self) -> bool,
    ) -> usize {
        for ticks in 0..PATIENCE {
            if is_done(self) {
                return ticks;
            }
            self.step(pad(self));
        }
        panic!("still waiting in level {}: {:?}", self.level(), self.player());
    }

    #[track_caller]
    pub(crate) fn hold_until(
        &mut self,
        buttons: Buttons,
        is_done: impl Fn(&Self) -> bool,
    ) -> usize {
        self.until(|_| buttons.into(), is_done)
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> usize {
        self.hold_until(Buttons::empty(), is_done)
    }

    /// Waits for a level to be decided, and checks how it was.
    #[track_caller]
    pub(crate) fn expect(&mut self, level: u8, outcome: Outcome) {
        self.wait_until(|it| it.outcome().is_some_and(|decided| decided.0 == level));
        assert_eq!(self.outcome(), Some((level, outcome)));
        self.close_screens();
    }

    pub(crate) fn bearing_of(&self, place: Vector) -> i32 {
        self.game.world.scene.trig.bearing(place - self.position())
    }

    /// The stick, pushed all the way for a heading.
    pub(crate) fn stick_for(&self, heading: i32) -> Controls {
        self.tilt_for(heading, 103)
    }

    fn tilt_for(&self, heading: i32, past_dead_zone: i32) -> Controls {
        let way = self.game.world.scene.trig.direction(wrap(heading - self.camera().heading));
        let tilt = |part: i32| {
            (part.signum() * (24 + (part.abs() * past_dead_zone / 4000).min(103))) as i8
        };
        Controls { buttons: Buttons::empty(), stick: [tilt(way.x), tilt(way.z)] }
    }

    pub(crate) fn towards(&self, place: Vector) -> Controls {
        self.stick_for(self.bearing_of(place))
    }

    /// Runs for a place until `is_done`.
    #[track_caller]
    pub(crate) fn run_until(&mut self, [x, z]: [i32; 2], is_done: impl Fn(&Self) -> bool) {
        self.until(|it| it.towards(Vector::new(x, 0, z)), is_done);
    }

    #[track_caller]
    pub(crate) fn run_to(&mut self, [x, z]: [i32; 2]) {
        self.run_until([x, z], |it| it.position().range_to(Vector::new(x, 0, z)) < 450);
    }

    /// Walks up to a place, and stops facing it from a distance.
    #[track_caller]
    pub(crate) fn approach(&mut self, place: Vector, distance: i32) {
        let pad = |it: &Self| {
            let is_near = it.position().range_to(place) < distance + 500;
            Controls {
                buttons: if is_near { SQUARE } else { Buttons::empty() },
                ..it.towards(place)
            }
        };
        let faces = |it: &Self| turn_between(it.player().heading, it.bearing_of(place)).abs() < 300;
        self.until(pad, |it| {
            it.position().range_to(place) < distance && faces(it) && it.state().is_afoot()
        });
    }

    /// Goes to an object and presses a button at it.
    #[track_caller]
    pub(crate) fn handle(&mut self, object: &ObjectView, button: Buttons) {
        self.approach(object.position, 950);
        self.press(button);
    }

    /// Runs at the nearest of a template until none shows, or the level is over.
    #[track_caller]
    pub(crate) fn gather(&mut self, template: u16) {
        let level = self.level();
        let pad = |it: &Self| {
            // Spike's turns are so wide that at full speed he would circle it.
            let bearing = it.bearing_of(it.nearest(template).unwrap().position);
            let is_turning = turn_between(it.player().heading, bearing).abs() > 200;
            it.tilt_for(bearing, if is_turning { 16 } else { 103 })
        };
        self.until(pad, |it| it.level() != level || it.nearest(template).is_none());
    }
}

//! A race, and the order of its tick.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cartwheel_nitro::spa::Spa;
use cartwheel_particles::Manager;
use xxhash_rust::xxh3::Xxh3Default;

use crate::course::{Course, Fixtures, Movers, Placement};
use crate::cpu::{Driver, Level, Seat, Skill, Stage, Standing, Standings, View};
use crate::effects::{Particles, WheelEffects};
use crate::kart::{
    Boost, Buttons, Cues, Kart, Launch, Surroundings, Tuning, bump, follow_slipstream,
};
use crate::progress::Progress;
use crate::random::Random;
use crate::{Camera, Contest, Entrant, Error, Mishap, Racer, Record, Setup};

/// Ticks in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// The ticks before the start.
pub const COUNTDOWN_TICKS: u32 = 180;
/// The most karts in a race.
pub const MOST_KARTS: usize = 8;
/// The tick of the countdown on which a start boost is earned.
const JUDGING_TICK: u32 = 175;
const PLAYER: usize = 0;

/// A race.
#[derive(Debug, Clone)]
pub struct Race {
    course: Arc<Course>,
    fixtures: Fixtures,
    contest: Contest,
    level: Level,
    laps: u16,
    is_mirrored: bool,

    ticks: u32,
    pub(crate) random: Random,
    pub(crate) racers: Vec<Racer>,
    /// The racers' indices, leader first.
    order: Vec<usize>,
    pub(crate) standings: Standings,
    pub(crate) movers: Movers,
    camera: Camera,
    particles: Option<Particles>,
}

impl Race {
    /// Puts the karts on the grid. With the race's `effects`, drifts give off particles.
    pub fn new(course: Arc<Course>, setup: &Setup, effects: Option<&Spa>) -> Result<Self, Error> {
        let (count, is_time_trial) = (setup.entrants.len(), setup.contest == Contest::TimeTrial);
        if !(1..=if is_time_trial { 1 } else { MOST_KARTS }).contains(&count) {
            return Err(Error::KartCount(count));
        }
        let order: Vec<usize> = (1..count).chain([PLAYER]).collect();
        let cpus = &order[..count - usize::from(!setup.has_autopilot)];
        if !cpus.is_empty() && !course.has_route() {
            return Err(Error::NoRoute);
        }
        let racer = |(index, entrant): (usize, &Entrant)| {
            let place = (index + count - 1) % count;
            let (position, yaw) = course.grid_spot(place, count, is_time_trial);
            Racer {
                kart: Kart::new(
                    Tuning::new(&entrant.kart, &entrant.character, setup.class),
                    position,
                    yaw,
                ),
                driver: None,
                progress: Progress::new(&course.checkpoints, position),
                effects: WheelEffects::new(entrant.rear_tires, index == PLAYER),
                rank: place + 1,
                has_finished: false,
                is_going_the_wrong_way: false,
                last_ground: position,
                record: Record::default(),
            }
        };
        let racers: Vec<_> = setup.entrants.iter().enumerate().map(racer).collect();
        let mut race = Self {
            fixtures: Fixtures::new(&course.map, is_time_trial),
            contest: setup.contest,
            level: setup.level(),
            laps: setup.laps.unwrap_or(course.laps()).max(1),
            is_mirrored: setup.is_mirrored,
            ticks: 0,
            random: Random::new(setup.seed),
            order: order.clone(),
            standings: Standings::new(setup.cpu_pace(), course.checkpoints.length),
            movers: Movers::new(&course.map, is_time_trial),
            camera: Camera::new(&racers[PLAYER].kart),
            particles: effects.map(|archive| Particles::new(archive, setup.seed)),
            racers,
            course,
        };
        for (&cpu, seat) in cpus.iter().zip(Seat::deal(cpus.len(), &mut race.random)) {
            race.racers[cpu].kart.engine.launch = race.hand_to_cpu(cpu, seat);
        }
        Ok(race)
    }

    fn hand_to_cpu(&mut self, index: usize, seat: Seat) -> Launch {
        let Some(route) = &self.course.route else { return Launch::Plain };
        let racer = &mut self.racers[index];
        racer.kart.is_cpu = true;
        racer.kart.tuning.give_cpu_grip();
        let (driver, launch) =
            Driver::set_up(Skill::new(self.level, seat), &racer.kart, route, &mut self.random);
        racer.driver = Some(driver);
        launch
    }

    /// Runs one tick, with the player holding `buttons`.
    pub fn tick(&mut self, buttons: Buttons) {
        let buttons = if self.is_mirrored { buttons.mirrored() } else { buttons };
        for racer in &mut self.racers {
            racer.kart.begin_tick(racer.driver.as_ref().map_or(buttons, |driver| driver.buttons));
        }
        (0..self.racers.len()).for_each(|index| self.drive(index));
        let around = Surroundings {
            course: &self.course,
            fixtures: &self.fixtures,
            solids: &self.movers.solids,
        };
        for racer in &mut self.racers {
            racer.kart.settle(around);
            racer.note_cues(self.ticks, &self.course);
        }
        if self.ticks.is_multiple_of(8) {
            self.take_standings();
        }
        self.camera.update(&self.racers[PLAYER].kart, &self.course.terrain);
        self.movers.tick();
        self.run_effects();
        self.follow_checkpoints();
        // In a time trial, drivers have a generator to themselves.
        if self.has_started() && self.contest != Contest::TimeTrial {
            self.random.step();
        }
        self.ticks = self.ticks.saturating_add(1);
    }

    /// One kart's second pass.
    fn drive(&mut self, index: usize) {
        let (has_started, is_slot_tick) = (self.has_started(), self.ticks as usize % 8 == index);
        let kart = &mut self.racers[index].kart;
        match self.ticks {
            COUNTDOWN_TICKS => kart.leave_grid(),
            _ if has_started || kart.is_cpu => {}
            tick => {
                kart.rev();
                if tick == JUDGING_TICK {
                    kart.judge_revs();
                }
            }
        }
        kart.prepare();
        if has_started {
            self.let_cpu_drive(index, is_slot_tick);
        }
        let around = Surroundings {
            course: &self.course,
            fixtures: &self.fixtures,
            solids: &self.movers.solids,
        };
        self.racers[index].kart.drive(around, has_started);
        if self.racers[index].kart.is_due_to_be_placed() {
            self.put_back(index);
        }

        let (moved, rest) = self.racers.split_at_mut(index);
        let [Racer { kart, .. }, waiting @ ..] = rest else { return };
        kart.touching.kart = false;
        moved.iter_mut().for_each(|other| bump(kart, &mut other.kart));
        if is_slot_tick {
            follow_slipstream(kart, moved.iter().chain(&*waiting).map(Racer::kart));
        }
    }

    fn let_cpu_drive(&mut self, index: usize, is_slot_tick: bool) {
        let (clock, racer) = (self.clock(), &mut self.racers[index]);
        let Some((driver, route)) = racer.driver.as_mut().zip(self.course.route.as_ref()) else {
            return;
        };
        let before = driver.stall.stage;
        let view =
            View { course: &self.course, route, standings: &self.standings, clock, is_slot_tick };
        driver.drive(&mut racer.kart, view, &mut self.random);
        match (before, driver.stall.stage) {
            (Stage::Normal, Stage::Turn) => racer.note(Mishap::Stall, self.ticks, &self.course),
            (_, Stage::GiveUp) => {
                racer.note(Mishap::Recovery, self.ticks, &self.course);
                self.put_back(index);
            }
            _ => {}
        }
    }

    /// Checkpoints stop with a fall, so the cell is still the one in which it began.
    fn put_back(&mut self, index: usize) {
        let racer = &mut self.racers[index];
        let point = self.course.respawn_point(racer.checkpoint());
        let (position, yaw) = Course::respawn_spot(&point, index);
        racer.kart.place(position, yaw);
        if let Some((driver, route)) = racer.driver.as_mut().zip(self.course.route.as_ref()) {
            driver.rejoin(point.cpu_point.get(), &racer.kart, route, &mut self.random);
        }
        if index == PLAYER {
            self.camera = Camera::new(&racer.kart);
        }
    }

    fn take_standings(&mut self) {
        let standings = &mut self.standings;
        standings.cpus.clear();
        standings.human = None;
        standings.lead = standings.distance(self.racers[self.order[0]].progress.of_race);
        let mut rivals = [None; 2];
        for &index in &self.order {
            let racer = &mut self.racers[index];
            let distance = standings.distance(racer.progress.of_race);
            let Some(Driver { pacing, skill, .. }) = &mut racer.driver else {
                standings.human = Some(distance);
                continue;
            };
            standings.cpus.push(Standing { distance, allowed: pacing.allowed });
            (pacing.rank, pacing.has_finished) = (Some(standings.cpus.len()), racer.has_finished);
            if skill.seat.is_rival {
                rivals[skill.seat.number - 1] = Some((racer.rank, distance));
            }
        }
        if let [Some(first), Some((second_rank, _))] = rivals
            && self.contest == Contest::GrandPrix
            && Standings::rivals_swap(first, second_rank)
        {
            let seats =
                self.racers.iter_mut().filter_map(|it| Some(&mut it.driver.as_mut()?.skill.seat));
            seats.filter(|seat| seat.is_rival).for_each(|seat| seat.number = 3 - seat.number);
        }
    }

    /// Only the player and the kart next to it in rank have effects.
    fn run_effects(&mut self) {
        let Some(particles) = &mut self.particles else { return };
        let rank = self.racers[PLAYER].rank;
        let neighbour = if rank == 1 { 2 } else { rank - 1 };
        for racer in &mut self.racers {
            racer.effects.update(&racer.kart, [rank, neighbour].contains(&racer.rank), particles);
        }
        particles.tick();
    }

    fn follow_checkpoints(&mut self) {
        let (clock, settled) = (self.clock() + 1, self.finishers());
        self.racers.iter_mut().for_each(|racer| racer.track(&self.course, self.laps, clock));
        self.order[settled..].sort_by_key(|&index| {
            let progress = &self.racers[index].progress;
            std::cmp::Reverse((progress.lap, progress.of_race))
        });
        for (rank, &index) in (1..).zip(&self.order) {
            self.racers[index].rank = rank;
        }
        let player = &self.racers[PLAYER];
        if player.kart.cues.contains(Cues::FINISH) && player.driver.is_none() {
            self.hand_to_cpu(PLAYER, Seat { number: self.racers.len(), is_rival: false });
        }
    }

    /// Gives a racer the boost of a mushroom.
    pub fn boost(&mut self, racer: usize) {
        self.racers[racer].kart.boost(Boost::Mushroom);
    }

    /// Hits a racer, as an item or a hazard would, so that it spins for so many turns.
    pub fn spin(&mut self, racer: usize, turns: u8) {
        self.racers[racer].kart.spin(turns);
    }

    /// A hash of all that a tick can change.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (self.ticks, self.random, &self.racers, &self.standings).hash(&mut hasher);
        (&self.movers, &self.camera, &self.particles).hash(&mut hasher);
        hasher.finish()
    }

    /// Its course.
    pub fn course(&self) -> &Course {
        &self.course
    }

    /// How many laps it has.
    pub fn laps(&self) -> u16 {
        self.laps
    }

    /// How many ticks have run, the countdown's included.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Whether the countdown is over.
    pub fn has_started(&self) -> bool {
        self.ticks >= COUNTDOWN_TICKS
    }

    /// The ticks since the start.
    pub fn clock(&self) -> u32 {
        self.ticks.saturating_sub(COUNTDOWN_TICKS)
    }

    fn finishers(&self) -> usize {
        self.racers.iter().filter(|racer| racer.has_finished).count()
    }

    /// Whether every racer has finished.
    pub fn is_over(&self) -> bool {
        self.finishers() == self.racers.len()
    }

    /// The racers, in the order of the entrants.
    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// Their indices, leader first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The camera behind the player.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Where the map objects that karts can ride are.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.movers.placements()
    }

    /// The drift effects. They are in model units, of sixteen world units.
    pub fn particles(&self) -> Option<&Manager> {
        self.particles.as_ref().map(|particles| &particles.manager)
    }
}

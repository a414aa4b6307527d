//! A kart with its driver, its place in the race and its record.

use crate::course::Course;
use crate::cpu::Driver;
use crate::effects::WheelEffects;
use crate::kart::{Cues, FallCause, Kart};
use crate::math::Vector;
use crate::progress::Progress;

/// What went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mishap {
    /// The kart fell, and was put back.
    Fall(FallCause),
    /// A wall held a CPU for long enough to start its recovery.
    Stall,
    /// That recovery failed, and the kart was put back.
    Recovery,
}

/// A mishap, and where it happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Incident {
    /// What it was.
    pub mishap: Mishap,
    /// The race's tick, countdown included.
    pub tick: u32,
    /// The lap, from 1.
    pub lap: u16,
    /// Where the kart was.
    pub position: Vector,
    /// Where it was last on a floor.
    pub last_ground: Vector,
    /// The checkpoint whose cell it was in.
    pub checkpoint: usize,
    /// The route point that a CPU was making for, or the one nearest to a player.
    pub route_point: Option<usize>,
}

/// What a racer has done, up to its finish.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Record {
    /// The length of each completed lap.
    pub lap_ticks: Vec<u32>,
    /// Its falls, stalls and recoveries.
    pub incidents: Vec<Incident>,
    /// How many drifts it began.
    pub drifts: u32,
    /// How many mini-turbos it fired.
    pub mini_turbos: u32,
}

impl Record {
    /// How many times it fell.
    pub fn falls(&self) -> usize {
        self.incidents.iter().filter(|it| matches!(it.mishap, Mishap::Fall(_))).count()
    }

    /// How many times it was put back after a stall.
    pub fn recoveries(&self) -> usize {
        self.incidents.iter().filter(|it| it.mishap == Mishap::Recovery).count()
    }

    /// The length of all its completed laps.
    pub fn ticks(&self) -> u32 {
        self.lap_ticks.iter().sum()
    }
}

/// One of those in a race.
#[derive(Debug, Clone, Hash)]
pub struct Racer {
    pub(crate) kart: Kart,
    pub(crate) driver: Option<Driver>,
    pub(crate) progress: Progress,
    pub(crate) effects: WheelEffects,
    pub(crate) rank: usize,
    pub(crate) has_finished: bool,
    pub(crate) is_going_the_wrong_way: bool,
    pub(crate) last_ground: Vector,
    pub(crate) record: Record,
}

impl Racer {
    /// Its kart.
    pub fn kart(&self) -> &Kart {
        &self.kart
    }

    /// Its rank, from 1.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The lap that it is on, from 1.
    pub fn lap(&self) -> u16 {
        self.record.lap_ticks.len() as u16 + u16::from(!self.has_finished)
    }

    /// The checkpoint whose cell it is in.
    pub fn checkpoint(&self) -> usize {
        self.progress.at.cell
    }

    /// The route point that its CPU is making for.
    pub fn route_point(&self) -> Option<usize> {
        self.driver.as_ref().map(|driver| driver.line.node)
    }

    /// Whether it has completed every lap.
    pub fn has_finished(&self) -> bool {
        self.has_finished
    }

    /// Whether it faces against the course.
    pub fn is_going_the_wrong_way(&self) -> bool {
        self.is_going_the_wrong_way
    }

    /// What it has done.
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn note(&mut self, mishap: Mishap, tick: u32, course: &Course) {
        if !self.has_finished {
            let (position, last_ground) = (self.kart.position, self.last_ground);
            let route_point =
                self.route_point().or_else(|| course.route.as_ref()?.nearest(position));
            let (lap, checkpoint) = (self.lap(), self.checkpoint());
            self.record.incidents.push(Incident {
                mishap,
                tick,
                lap,
                position,
                last_ground,
                checkpoint,
                route_point,
            });
        }
    }

    pub(crate) fn note_cues(&mut self, tick: u32, course: &Course) {
        let cues = self.kart.cues;
        if let Some((cause, _)) = self.kart.fall().filter(|_| cues.contains(Cues::FALL)) {
            self.note(Mishap::Fall(cause), tick, course);
        }
        if self.kart.touching.floor {
            self.last_ground = self.kart.position;
        }
        if !self.has_finished {
            self.record.drifts += u32::from(cues.contains(Cues::DRIFT));
            self.record.mini_turbos += u32::from(cues.contains(Cues::MINI_TURBO));
        }
    }

    /// Follows it through the checkpoints. A lap is timed only if it is a new highest.
    pub(crate) fn track(&mut self, course: &Course, laps: u16, clock: u32) {
        let (kart, checkpoints) = (&mut self.kart, &course.checkpoints);
        if kart.fall().is_some() {
            return;
        }
        self.progress.update(checkpoints, kart.position, self.rank, laps);
        self.is_going_the_wrong_way =
            !kart.is_on_loop() && self.progress.faces_backwards(checkpoints, kart.body.forward);
        let completed = self.record.lap_ticks.len();
        if !self.has_finished && self.progress.lap - 1 > completed as i32 {
            self.record.lap_ticks.push(clock - self.record.ticks());
            self.has_finished = completed + 1 == usize::from(laps);
            kart.cues |= if self.has_finished { Cues::FINISH } else { Cues::LAP };
        }
    }
}

//! Plays a sequence's commands through once, and notes what happens at each tick.

use std::collections::HashMap;
use std::ops::Range;

use cartwheel_core::{Error, Reader, Result, Warnings, limits};

use super::command::{Action, Command, Operand, command};
use super::performance::{Control, Event, Performance, TICKS_PER_QUARTER, TRACKS};

const STACK_DEPTH: usize = 3;
/// A note of length 0 lasts as long as its sample, which a sequence does not know.
const UNTIMED_NOTE: u32 = 4 * TICKS_PER_QUARTER as u32;
/// A jump that may yet end by counting is the song's loop after this many rounds.
const MOST_ROUNDS: u32 = 256;
/// Over a week at the usual tempo.
const LAST_TICK: u32 = 1 << 26;

/// Plays `commands` from `start`. Each command that runs is taken from `budget`.
pub(super) fn perform(
    commands: Reader,
    start: usize,
    budget: &mut usize,
    warnings: &mut Warnings,
) -> Result<Performance> {
    let survey = Player::play(commands, start, None, budget, warnings)?;
    let loops = || survey.iter().filter_map(|track| track.repeat.as_ref());
    // Tracks loop by themselves. The song's loop starts once all are in theirs or have ended,
    // and the shorter ones go round until the longest is through.
    let settled =
        survey.iter().map(|track| track.repeat.as_ref().map_or(track.tick, |it| it.start));
    let loop_start = settled.max().unwrap_or(0);
    let repeat = loops().map(|it| it.end - it.start).max().map(|it| loop_start..loop_start + it);
    let length = repeat.as_ref().map_or(loop_start, |repeat| repeat.end);
    let tracks = match repeat {
        Some(_) => Player::play(commands, start, Some(length), budget, warnings)?,
        None => survey,
    };
    let tracks = tracks.map(|mut track| {
        track.end_tied_note(track.tick.min(length));
        track.events
    });
    Ok(Performance { tracks, length, repeat })
}

/// A call or a repeat that is under way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Return {
    position: usize,
    rounds_left: u8,
}

/// When a command last began a round.
#[derive(Debug, Clone, Copy)]
struct Visit {
    tick: u32,
    calculations: usize,
    branches: usize,
    rounds: u32,
}

#[derive(Debug, Default)]
struct Track {
    is_running: bool,
    position: usize,
    tick: u32,
    stack: Vec<Return>,
    skips_conditionals: bool,
    overlaps_notes: bool,
    is_tied: bool,
    is_muted: bool,
    transpose: i8,
    /// The event of the note that a tie is holding.
    tied_note: Option<usize>,
    /// The conditional jumps met so far, and where the last one leads.
    branches: usize,
    last_branch: usize,
    /// A subroutine that is called from elsewhere is not being played again.
    visits: HashMap<(usize, Vec<Return>), Visit>,
    repeat: Option<Range<u32>>,
    events: Vec<(u32, Event)>,
}

impl Track {
    fn wait(&mut self, ticks: u32) -> Result<()> {
        self.tick = self.tick.saturating_add(ticks);
        limits::check(self.tick as usize, LAST_TICK as usize, "ticks")
    }

    fn note(&mut self, key: u8, velocity: u8, length: u32) -> Result<()> {
        let key = key.saturating_add_signed(self.transpose).min(127);
        let length = if length == 0 { UNTIMED_NOTE } else { length };
        let is_held =
            |at: usize| matches!(self.events[at].1, Event::Note { key: it, .. } if it == key);
        if !self.is_muted && !self.tied_note.is_some_and(is_held) {
            // A tied key that the next one replaces at once is never heard.
            if let Some(at) = self.tied_note.take_if(|&mut at| self.events[at].0 == self.tick) {
                self.events.remove(at);
            }
            self.end_tied_note(self.tick);
            self.tied_note = self.is_tied.then_some(self.events.len());
            self.events.push((self.tick, Event::Note { key, velocity, length }));
        }
        self.wait(if self.overlaps_notes { 0 } else { length })
    }

    fn end_tied_note(&mut self, now: u32) {
        let note = self.tied_note.take().map(|at| &mut self.events[at]);
        if let Some((start, Event::Note { length, .. })) = note
            && now > *start
        {
            *length = now - *start;
        }
    }

    fn push(&mut self, rounds_left: u8) -> bool {
        let has_room = self.stack.len() < STACK_DEPTH;
        if has_room {
            self.stack.push(Return { position: self.position, rounds_left });
        }
        has_room
    }
}

struct Player<'a> {
    tracks: [Track; TRACKS],
    variables: [i16; 256],
    /// How often arithmetic has changed a variable.
    calculations: usize,
    random: u32,
    /// The tick up to which loops go round. Without one, each track stops at its loop.
    until: Option<u32>,
    warnings: &'a mut Warnings,
}

impl Player<'_> {
    /// Runs the tracks side by side, since they share their variables.
    fn play(
        commands: Reader,
        start: usize,
        until: Option<u32>,
        budget: &mut usize,
        warnings: &mut Warnings,
    ) -> Result<[Track; TRACKS]> {
        let (tracks, variables) = (Default::default(), [-1; 256]);
        let mut player = Player { tracks, variables, calculations: 0, random: 1, until, warnings };
        player.tracks[0] = Track { is_running: true, position: start, ..Track::default() };
        while let Some(number) = player.next_track() {
            *budget = budget.checked_sub(1).ok_or_else(|| {
                Error::over_limit("the sequence runs too many commands without ending or looping")
            })?;
            let track = &mut player.tracks[number];
            let here = commands.at(track.position, "a command")?;
            let (rest, command) = command(here.rest())
                .map_err(|_| here.malformed(format!("track {number} runs past the file's end")))?;
            let Track { tick, branches, .. } = *track;
            let visit = Visit { tick, calculations: player.calculations, branches, rounds: 0 };
            track.visits.entry((track.position, track.stack.clone())).or_insert(visit);
            track.position += here.remaining() - rest.len();
            player.run(number, command)?;
        }
        Ok(player.tracks)
    }

    fn next_track(&self) -> Option<usize> {
        let end = self.until.unwrap_or(u32::MAX);
        let running = (0..TRACKS).filter(|&it| self.tracks[it].is_running);
        running.min_by_key(|&it| self.tracks[it].tick).filter(|&it| self.tracks[it].tick < end)
    }

    /// A number from `low` to `high`. The draws are the same in every run.
    fn draw(&mut self, low: i32, high: i32) -> i32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        low + ((i64::from(self.random >> 16) * i64::from(high - low + 1)) >> 16) as i32
    }

    fn run(&mut self, number: usize, command: Command) -> Result<()> {
        let value = match command.operand {
            Operand::Literal(value) => value,
            Operand::Random { low, high } => self.draw(low.into(), high.into()),
            Operand::Variable(variable) => self.variables[usize::from(variable)].into(),
        };
        let (ticks, target) = (value.max(0) as u32, value.max(0) as usize);
        let track = &mut self.tracks[number];
        if command.is_conditional {
            if matches!(command.action, Action::Jump) {
                (track.branches, track.last_branch) = (track.branches + 1, target);
            }
            if track.skips_conditionals {
                return Ok(());
            }
        }
        match command.action {
            Action::Note { key, velocity } => track.note(key, velocity, ticks)?,
            Action::Wait => track.wait(ticks)?,
            Action::StartTrack(other) => {
                let tick = track.tick;
                match self.tracks.get_mut(usize::from(other)) {
                    Some(_) if usize::from(other) == number => {}
                    Some(track) => {
                        (track.is_running, track.position, track.tick) = (true, target, tick);
                        track.stack.clear();
                    }
                    None => self.warnings.push(format!("there is no track {other} to start")),
                }
            }
            Action::Jump => self.jump(number, target, command.is_conditional),
            Action::Call => {
                if track.push(0) {
                    track.position = target;
                }
            }
            Action::Return => {
                track.position = track.stack.pop().map_or(track.position, |it| it.position)
            }
            Action::RepeatStart => _ = track.push(value as u8),
            Action::RepeatEnd => match track.stack.last_mut() {
                Some(&mut Return { position, rounds_left: 0 }) => {
                    self.jump(number, position, false)
                }
                Some(Return { rounds_left: 1, .. }) => _ = track.stack.pop(),
                Some(repeat) => {
                    repeat.rounds_left -= 1;
                    track.position = repeat.position;
                }
                None => {}
            },
            Action::End => track.is_running = false,
            Action::Calculate(variable, calculate) => {
                let variable = &mut self.variables[usize::from(variable)];
                let new = calculate(*variable, value as i16);
                self.calculations += usize::from(std::mem::replace(variable, new) != new);
            }
            Action::Randomise(variable) => {
                let most = i32::from(value as i16);
                let drawn = self.draw(0, most.abs()) * most.signum();
                self.variables[usize::from(variable)] = drawn as i16;
            }
            Action::Compare(variable, holds) => {
                let variable = &self.variables[usize::from(variable)];
                track.skips_conditionals = !holds(variable, &(value as i16));
            }
            Action::Transpose => track.transpose = value as i8,
            Action::NoteWait => track.overlaps_notes = value == 0,
            Action::Mute => track.is_muted = value != 0,
            Action::Tie => {
                track.end_tied_note(track.tick);
                track.is_tied = value != 0;
                track.events.push((track.tick, Event::Set(Control::Tie, value)));
            }
            Action::Set(control) => {
                let value = match control {
                    Control::Bend => (value as i8).into(),
                    Control::PortamentoKey => value + i32::from(track.transpose),
                    _ => value,
                };
                track.events.push((track.tick, Event::Set(control, value)));
            }
            Action::Nothing => {}
            Action::Unknown(code) => {
                self.warnings.push(format!("the unknown command {code:#04X} is passed over"));
            }
        }
        Ok(())
    }

    /// A jump to a command already played is the track's loop, unless it is being counted:
    /// a variable has changed since, and a condition still offers a way out.
    fn jump(&mut self, number: usize, target: usize, is_conditional: bool) {
        let track = &mut self.tracks[number];
        track.position = target;
        let exit_is_new = !track.visits.contains_key(&(track.last_branch, track.stack.clone()));
        let Some(visit) = track.visits.get_mut(&(target, track.stack.clone())) else { return };
        let has_exit = is_conditional || (exit_is_new && track.branches > visit.branches);
        let is_counted =
            has_exit && self.calculations > visit.calculations && visit.rounds < MOST_ROUNDS;
        let round = visit.tick..track.tick;
        let (calculations, branches) = (self.calculations, track.branches);
        *visit = Visit { tick: track.tick, calculations, branches, rounds: visit.rounds + 1 };
        if !is_counted {
            track.is_running = self.until.is_some() && !round.is_empty();
            track.repeat = (!round.is_empty()).then_some(round);
        }
    }
}

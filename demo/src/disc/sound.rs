//! The songs, the effects and the speech, which is babble.

use std::f32::consts::{PI, TAU};

use cartwheel_core::{Result, Sound};
use cartwheel_psx::seq::{self, Event, LOOP_CONTROLLER, LOOP_END, LOOP_START, Song};
use cartwheel_psx::vab::{self, Bank, Program, Tone};
use cartwheel_psx::{spu, vag};
use cartwheel_reptar::speech::SpeechTable;
use cartwheel_reptar::tables::{Effects, Note, SongSet, SpeechList, SpeechLists};

use super::Master;
use super::places::hiding::HIDING;
use super::places::house::HOUSE;
use super::places::race::RACE;
use super::places::yard::YARD;
use crate::pattern::speckle;

pub(super) const MUSIC_SLOT: u16 = 109;
pub(super) const EFFECTS_SLOT: u16 = 151;
pub(super) const SONGS_SLOT: u16 = 211;
pub(super) const SONGS: &str = "SOUND/SEPS/HOUSE.SEP";
pub(super) const WELCOME_LINE: u16 = 5;
pub(super) const BEDTIME_LINE: u16 = 6;
const FOLLOWER_LINE: u16 = 7;

/// The songs, in order.
#[derive(Clone, Copy)]
pub(super) enum Tune {
    Indoors,
    Outdoors,
    Chase,
    Tiptoe,
}

impl Tune {
    /// What a room's settings call it.
    pub(super) fn cue(self) -> u8 {
        self as u8 + 1
    }
}

/// The banks' samples have a quarter of the chip's rate, so they play two octaves below centre.
const SAMPLE_RATE: u32 = spu::RATE / 4;
const MIDDLE_C: u8 = 60;
const CENTER_NOTE: u8 = MIDDLE_C + 24;

/// A mono sound from its level, within ±1, at each time in seconds.
fn synthesise(rate: u32, seconds: f32, level: impl Fn(f32) -> f32) -> Sound {
    let frames = 0..(seconds * rate as f32) as u32;
    let samples = frames.map(|frame| (level(frame as f32 / rate as f32) * 20_000.0) as i16);
    Sound { rate, channels: 1, samples: samples.collect(), repeat: None }
}

/// A struck note, some semitones above middle C.
fn chime(semitones: f32, time: f32) -> f32 {
    let phase = TAU * 261.63 * (semitones / 12.0).exp2() * time;
    (phase.sin() + 0.4 * (4.0 * phase).sin() * (-14.0 * time).exp()) * (-7.0 * time).exp() * 0.7
}

/// A rising arpeggio, at a rate that streams can have.
pub(super) fn jingle(seconds: f32) -> Sound {
    synthesise(18_900, seconds, |time| {
        let notes = [0.0, 4.0, 7.0, 12.0].into_iter().zip([0.0, 0.15, 0.3, 0.45]);
        let struck =
            notes.map(|(note, start)| (note, time / seconds - start)).filter(|it| it.1 >= 0.0);
        struck.map(|(note, since)| chime(note, since * seconds) * 0.7).sum()
    })
}

/// A few syllables, whose pitches and vowels depend on the line's number.
fn babble(line: u16) -> Sound {
    const SYLLABLE: f32 = 0.14;
    let voice = synthesise(37_800, 3.0 * SYLLABLE, |time| {
        let (syllable, since) = ((time / SYLLABLE) as i32, time % SYLLABLE);
        let pitch = 300.0 + 160.0 * speckle(line.into(), syllable);
        let formant = 700.0 + 1200.0 * speckle(syllable, line.into());
        let pulse = since % pitch.recip();
        (TAU * formant * pulse).sin()
            * (PI * pulse * pitch).sin()
            * (-400.0 * pulse).exp()
            * (PI * since / SYLLABLE).sin()
            * 1.6
    });
    Sound { channels: 2, samples: voice.samples.iter().flat_map(|&it| [it; 2]).collect(), ..voice }
}

/// The effects bank's tones, in order.
#[derive(Clone, Copy)]
enum Noise {
    Chime,
    Thud,
    Swish,
    Boing,
    Hum,
}

/// The effects that the game's rules ask for, each with its noise and its semitones above middle C.
#[rustfmt::skip]
const EFFECTS: [(usize, Noise, i16); 18] = [
    (1, Noise::Thud, 7), (2, Noise::Thud, 9), (14, Noise::Swish, -7), (15, Noise::Swish, -9),
    (16, Noise::Swish, 0), (17, Noise::Swish, -2), (19, Noise::Thud, 12), (20, Noise::Boing, 0),
    (28, Noise::Chime, 19), (29, Noise::Chime, 12), (30, Noise::Chime, 16), (31, Noise::Chime, 24),
    (54, Noise::Thud, 0), (56, Noise::Boing, 7), (117, Noise::Boing, -7), (126, Noise::Chime, 7),
    (124, Noise::Thud, 19), (125, Noise::Chime, 0),
];

fn noises() -> [Sound; 5] {
    let sample = |seconds, level: fn(f32) -> f32| synthesise(SAMPLE_RATE, seconds, level);
    // Its period is a whole number of the chip's blocks.
    let hum = sample(0.05, |time| 0.3 * (TAU * time * SAMPLE_RATE as f32 / 112.0).sin());
    [
        sample(0.6, |time| chime(0.0, time)),
        sample(0.2, |time| (TAU * 140.0 * time * (1.0 - time)).sin() * (-24.0 * time).exp()),
        sample(0.3, |time| (speckle((time * 4000.0) as i32, 0) - 0.5) * (PI * time / 0.3).sin()),
        sample(0.4, |time| (TAU * 220.0 * time * (1.0 + 2.0 * time)).sin() * (-10.0 * time).exp()),
        Sound { repeat: Some(0..448), ..hum },
    ]
}

/// A tune over a bass, as semitones above middle C: one for each quaver, and one for each minim.
fn song(tempo: u32, tune: &[Option<u8>], bass: &[u8]) -> Song {
    const QUAVER: u32 = 24;
    let length = tune.len() as u32 * QUAVER;
    let mut events = vec![
        (0, Event::Program(0, 0)),
        (0, Event::Program(1, 1)),
        (0, Event::Controller(0, LOOP_CONTROLLER, LOOP_START)),
    ];
    let tune = (0..).zip(tune).filter_map(|(at, &note)| Some((0, at, 1, MIDDLE_C + note?)));
    let bass = (0..).zip(bass).map(|(at, note)| (1, 4 * at, 3, MIDDLE_C - 24 + note));
    for (channel, start, quavers, key) in tune.chain(bass) {
        events.push((start * QUAVER, Event::Note(channel, key, 100)));
        events.push(((start + quavers) * QUAVER, Event::Note(channel, key, 0)));
    }
    events.push((length, Event::Controller(0, LOOP_CONTROLLER, LOOP_END)));
    events.sort_by_key(|event| event.0);
    Song { ticks_per_quarter: 2 * QUAVER as u16, tempo, time_signature: [4, 2], events, length }
}

/// Adds a bank whose programs each have some of `sounds`, in order.
fn add_bank(master: &mut Master, name: &str, programs: &[&[Sound]]) -> Result<()> {
    let mut numbers = 1..;
    let program = |(number, sounds): (u8, &&[Sound])| {
        let tones = numbers.by_ref().take(sounds.len()).map(|it| Tone::new(it, CENTER_NOTE));
        Program::new(number, tones.collect())
    };
    let bank =
        Bank { id: 0, volume: 127, pan: 64, programs: (0..).zip(programs).map(program).collect() };
    let samples =
        programs.iter().copied().flatten().map(spu::encode).collect::<Result<Vec<_>>>()?;
    let (header, body) = vab::write(&bank, &samples)?;
    master.file(&format!("SOUND/VAB/{name}.VH"), header)?;
    master.file(&format!("SOUND/VAB/{name}.VB"), body)
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let noises = noises();
    let bass =
        synthesise(SAMPLE_RATE, 0.3, |time| (TAU * 261.63 * time).sin() * (-14.0 * time).exp());
    add_bank(master, "MENU", &[&noises[..1], &[bass]])?;
    add_bank(master, "DB01SFX", &[&noises])?;
    let note = |noise: Noise, above| Note {
        program: 0,
        tone: noise as i16,
        note: i16::from(MIDDLE_C) + above,
    };
    // The others name a program that the bank lacks.
    let mut effects = vec![Note { program: 1, ..Note::default() }; 180];
    for (number, noise, above) in EFFECTS {
        effects[number] = note(noise, above);
    }
    Effects(effects).write(&mut master.program)?;
    Note::write_looping(&[note(Noise::Hum, 0)], &mut master.program, HOUSE.database)?;

    // A letter is so many semitones above middle C, from `a`.
    let tune = |text: &str| text.bytes().map(|it| it.checked_sub(b'a')).collect::<Vec<_>>();
    let indoors =
        song(520_000, &tune("e.hjh.e.f.jmj...h.lol.h.m.hem..."), &[0, 7, 5, 9, 7, 11, 0, 7]);
    let outdoors =
        song(400_000, &tune("mmh.jjh.ffe.c.h.mmh.jlm.oljlm..."), &[0, 4, 5, 7, 0, 5, 7, 0]);
    let chase = song(330_000, &tune("hhjhm.h.ffhfj.f.eeheh.m.olhlm.m."), &[0, 0, 5, 5, 9, 4, 7, 0]);
    let tiptoe =
        song(600_000, &tune("j.m.q.m.j...i...j.m.q.r.q.i.j..."), &[9, 4, 9, 4, 9, 2, 4, 9]);
    master.file("SOUND/SEPS/SPARE.SEQ", indoors.write()?)?;
    master.file(SONGS, seq::write_sep(&[indoors, outdoors, chase, tiptoe])?)?;
    master.file("SOUND/VAB/SPARE.VAG", vag::write(&noises[Noise::Boing as usize])?)?;
    let [music_slot, effects_slot, songs_slot] =
        [MUSIC_SLOT, EFFECTS_SLOT, SONGS_SLOT].map(u16::cast_signed);
    let set = SongSet { music_slot, effects_slot, songs_slot, song_count: 4, first_song: 0 };
    for database in
        [None].into_iter().chain([HOUSE, HIDING, RACE, YARD].map(|it| Some(it.database)))
    {
        set.write(&mut master.program, database)?;
    }

    // Besides those that are placed, these are the lines that each level's rules ask for.
    let of_house = [WELCOME_LINE, BEDTIME_LINE, FOLLOWER_LINE, 191, 192];
    let spoken: [(_, &[u16]); 4] = [
        ("DB01", &of_house.into_iter().chain(2041..=2046).collect::<Vec<_>>()),
        ("DB10", &[158, 160, 165]),
        ("DB13", &[611, 612, 723]),
        ("DB14", &[WELCOME_LINE]),
    ];
    for (database, lines) in spoken {
        let lines: Vec<_> = lines.iter().map(|&it| (it, it >= FOLLOWER_LINE, babble(it))).collect();
        let (table, sectors) = SpeechTable::record(&lines)?;
        master.file(&format!("{database}/SPEECHTB.DAT"), table.write()?)?;
        master.stream(&format!("SOUND/XA/{database}.ISF"), sectors)?;
    }
    let follows =
        SpeechList { name: "level_1_spike_follows".into(), lines: vec![FOLLOWER_LINE; 11] };
    SpeechLists { lists: vec![follows] }.write(&mut master.program)
}

//! SEQ and SEP songs, as MIDI and, where their bank is known, as WAV.

use std::collections::{BTreeMap, HashMap};

use cartwheel_core::{Context, Result, Sound, limits};
use cartwheel_export::midi::{self, Track};
use cartwheel_export::wav;
use cartwheel_library::psx::{SepDocument, SepSong};
use cartwheel_psx::seq::{
    Event, LOOP_CONTROLLER, LOOP_COUNT_CONTROLLER, LOOP_END, LOOP_START, Song, read_sep,
};
use cartwheel_psx::synth;
use cartwheel_psx::vab::Bank;

use crate::catalog::File;
use crate::output::Output;

pub(crate) fn seq(file: &File, output: &mut Output) -> Result<()> {
    let song = Song::read(&file.bytes()?, &mut output.warnings)?;
    output.write(".mid", to_midi(title(file), &song)?);
    Ok(())
}

pub(crate) fn sep(
    bank: Option<(Bank, Vec<Sound>)>,
    file: &File,
    output: &mut Output,
) -> Result<()> {
    let (mut songs, mut samples_written) = (Vec::new(), 0);
    for (number, (id, song)) in
        read_sep(&file.bytes()?, &mut output.warnings)?.into_iter().enumerate()
    {
        let mut wav = None;
        if let Some((song, (bank, samples))) = song.as_ref().ok().zip(bank.as_ref()) {
            let bytes = to_wav(song, bank, samples, &mut samples_written);
            if let Some(bytes) =
                output.warnings.salvage(bytes, format_args!("the WAV of song {number}"))
            {
                let path = output.write_member(&format!("{number:03}.wav"), output.hold(bytes)?);
                wav = Some(output.link(&path));
            }
        }
        let bytes = song.and_then(|song| to_midi(&format!("{} {number}", title(file)), &song));
        let path = match bytes.within(|| format!("song {number}")) {
            Ok(bytes) => Some(output.write_member(&format!("{number:03}.mid"), bytes)),
            Err(error) => {
                output.damage.get_or_insert(error);
                None
            }
        };
        songs.push(SepSong { id, output: path.map(|path| output.link(&path)), wav });
    }
    output.write_json(&SepDocument { songs });
    Ok(())
}

fn title<'a>(file: &File<'a>) -> &'a str {
    file.name().rsplit_once('.').map_or(file.name(), |(title, _)| title)
}

fn to_wav(song: &Song, bank: &Bank, samples: &[Sound], written: &mut usize) -> Result<Vec<u8>> {
    limits::check(*written, limits::SAMPLES, "samples of songs")?;
    let Played { events, length, repeat } = play(song)?;
    let sound = synth::render(&Song { events, length, ..*song }, repeat, bank, samples)?;
    *written += sound.samples.len();
    wav::encode(&sound)
}

fn to_midi(name: &str, song: &Song) -> Result<Vec<u8>> {
    let Played { events, length, repeat } = play(song)?;
    let [beats, note] = song.time_signature;
    let start = [midi::Event::Tempo(song.tempo), midi::Event::TimeSignature(beats, note)];
    let first_channel = events.iter().find_map(|&(_, event)| channel_of(event)).unwrap_or(0);
    let mut tracks = BTreeMap::from([(first_channel, start.map(|event| (0, event)).to_vec())]);
    let mut held = HashMap::new();
    for (tick, event) in events {
        let channel = channel_of(event).unwrap_or(first_channel);
        let track = tracks.entry(channel).or_default();
        let message = match event {
            Event::Note(_, key, velocity) => {
                let struck = held.remove(&(channel, key)).and_then(|at: usize| track.get_mut(at));
                if let Some((start, midi::Event::Note { length, .. })) = struck {
                    *length = tick - *start;
                }
                if velocity == 0 {
                    continue;
                }
                held.insert((channel, key), track.len());
                midi::Event::Note { key, velocity, length: length - tick }
            }
            Event::Controller(_, number, value) => midi::Event::Controller(number, value),
            Event::Program(_, program) => midi::Event::Program(program),
            Event::PitchBend(_, bend) => midi::Event::PitchBend(bend),
            Event::Tempo(tempo) => midi::Event::Tempo(tempo),
            _ => continue,
        };
        track.push((tick, message));
    }
    let track =
        |(channel, events)| Track { name: format!("Channel {}", channel + 1), channel, events };
    let (name, tracks) = (name.to_owned(), tracks.into_iter().map(track).collect());
    midi::encode(&midi::Song {
        name,
        ticks_per_quarter: song.ticks_per_quarter,
        length,
        repeat,
        tracks,
    })
}

fn channel_of(event: Event) -> Option<u8> {
    match event {
        Event::Note(channel, ..) | Event::Controller(channel, ..) => Some(channel),
        Event::Program(channel, _) | Event::PitchBend(channel, _) => Some(channel),
        _ => None,
    }
}

/// A song without its loop controllers, which would mean other things in MIDI.
struct Played {
    events: Vec<(u32, Event)>,
    length: u32,
    repeat: Option<std::ops::Range<u32>>,
}

/// Plays out the loops that have a count, and notes the first that has none.
fn play(song: &Song) -> Result<Played> {
    let (mut events, mut repeat) = (Vec::<(u32, Event)>::new(), None);
    // The open loop's tick and first event, its count once that is given, and the ticks gained.
    let (mut open, mut count, mut gained) = (None, None, 0u32);
    for &(tick, event) in &song.events {
        let tick = tick.saturating_add(gained);
        match (event, open) {
            (Event::Controller(_, LOOP_CONTROLLER, LOOP_START), _) => {
                (open, count) = (Some((tick, events.len())), None);
            }
            (Event::Controller(_, LOOP_COUNT_CONTROLLER, times), Some((_, first)))
                if count.is_none()
                    && events[first..].iter().take(64).all(|(_, it)| !is_nrpn(*it)) =>
            {
                count = Some(times);
            }
            (Event::Controller(_, LOOP_CONTROLLER, LOOP_END), _) => {
                let Some((start, first)) = open.take() else { continue };
                let Some(times @ 1..127) = count else {
                    repeat = repeat.or((start < tick).then_some(start..tick));
                    continue;
                };
                let (body, mut shift) = (events[first..].to_vec(), 0u32);
                limits::check(
                    first + body.len() * usize::from(times),
                    limits::SONG_EVENTS,
                    "events",
                )?;
                for _ in 1..times {
                    shift = shift.saturating_add(tick - start);
                    events.extend(body.iter().map(|&(at, it)| (at.saturating_add(shift), it)));
                }
                gained = gained.saturating_add(shift);
            }
            _ => events.push((tick, event)),
        }
    }
    Ok(Played { events, length: song.length.saturating_add(gained), repeat })
}

/// Whether the event chooses another parameter, to which the next data entry then belongs.
fn is_nrpn(event: Event) -> bool {
    matches!(event, Event::Controller(_, 98..=101, _))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looped(count: u8) -> Played {
        let control = |tick, number, value| (tick, Event::Controller(0, number, value));
        let (inside, after) = ((12, Event::Program(0, 1)), (30, Event::Program(0, 2)));
        let events =
            vec![control(10, 99, 20), control(10, 6, count), inside, control(30, 99, 30), after];
        play(&Song { ticks_per_quarter: 48, tempo: 1, time_signature: [4, 2], events, length: 31 })
            .unwrap()
    }

    #[test]
    fn a_counted_loop_is_played_out_and_an_endless_one_is_marked() {
        let ticks = |played: &Played| played.events.iter().map(|it| it.0).collect::<Vec<_>>();
        let thrice = looped(3);
        assert_eq!(
            (ticks(&thrice), thrice.length, thrice.repeat),
            (vec![12, 32, 52, 70], 71, None)
        );
        for endless in [looped(0), looped(127)] {
            assert_eq!((ticks(&endless), endless.repeat), (vec![12, 30], Some(10..30)));
        }
    }
}

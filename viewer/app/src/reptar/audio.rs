//! Effects, speech, looping sounds, songs, and the sound of cinematics and movies.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_library::psx::SepDocument;
use cartwheel_library::reptar_data::{LevelsDocument, SetEntry, SoundDocument, SpeechDocument};
use cartwheel_reptar::placement::PlacedSound;
use cartwheel_reptar_game::{Event, Game, Screen, Vector};

use super::files::Files;
use super::saves::Volumes;
use super::show::CREDITS;
use super::{Front, OPENING};
use crate::library::link;
use crate::sound::{Clip, Mixer, Playback, Voice};

const FULL_VOLUME: f32 = 127.0;
/// The parts leave one another room, since each is stored near full scale.
const EFFECT_GAIN: f32 = 0.6;
const MUSIC_GAIN: f32 = 0.5;
/// From this number on, any line may be said again.
const FIRST_COMMON_LINE: u16 = 2040;
/// From this database on, a song starts with the level.
const FIRST_WITH_OWN_SONG: u8 = 22;

/// The paths of one level's sounds.
#[derive(Default)]
struct Bank {
    effects: BTreeMap<u16, String>,
    looping: Vec<Option<String>>,
    songs: Vec<Option<String>>,
    /// Each with whether it may be said again.
    lines: BTreeMap<u16, (String, bool)>,
    first_song: Option<u8>,
}

impl Bank {
    /// A level's, or with none the menu's.
    fn load(files: &Files, level: Option<u8>) -> Option<Self> {
        let index = files.table("sound");
        let SoundDocument { sets, effect_banks, .. } = files.document(&index)?;
        let lines = level.and_then(|level| Self::lines(files, level)).unwrap_or_default();
        let Some(SetEntry { set, songs, looping, .. }) =
            sets.into_iter().find(|set| set.database == level)
        else {
            return Some(Self { lines, ..Self::default() });
        };
        let effects = effect_banks.into_iter().filter(|bank| bank.slot == set.effects_slot);
        let effects = effects.flat_map(|bank| bank.effects);
        let songs = songs.map(|it| link(&index, &it)).and_then(|path| {
            let songs = files.document::<SepDocument>(&path)?.songs.into_iter();
            Some(songs.map(|song| Some(link(&path, &song.wav?))).collect())
        });
        Some(Self {
            effects: effects.map(|it| (it.effect, link(&index, &it.output))).collect(),
            looping: looping.into_iter().map(|it| Some(link(&index, &it.output?))).collect(),
            songs: songs.unwrap_or_default(),
            lines,
            first_song: match level {
                None => Some(0),
                Some(level) => (level >= FIRST_WITH_OWN_SONG).then_some(set.first_song),
            },
        })
    }

    fn lines(files: &Files, level: u8) -> Option<BTreeMap<u16, (String, bool)>> {
        let index = files.table("levels");
        let mut levels = files.document::<LevelsDocument>(&index)?.levels.into_iter();
        let path = link(&index, &levels.find(|it| it.settings.database == level)?.speech?);
        let lines = files.document::<SpeechDocument>(&path)?.lines.into_iter().filter_map(|it| {
            let may_repeat = it.line.may_repeat || it.line.number >= FIRST_COMMON_LINE;
            Some((it.line.number, (link(&path, &it.output?), may_repeat)))
        });
        Some(lines.collect())
    }
}

/// What has a sound track of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Feature {
    Cinematic(u8),
    Movie(u8),
}

struct Song {
    number: u8,
    clip: Option<Clip>,
    voice: Option<Voice>,
    /// The second from which it goes on, once it may.
    resumes_at: f64,
}

#[derive(Default)]
pub(super) struct Audio {
    /// The level whose bank it is, or none for the menu's; before the first tick, nothing.
    owner: Option<Option<u8>>,
    bank: Bank,
    clips: BTreeMap<String, Option<Clip>>,
    said: BTreeSet<u16>,
    speech: Option<Voice>,
    song: Option<Song>,
    feature: Option<(Feature, Option<Voice>)>,
    /// Whether the song is kept quiet for a feature.
    is_hushed: bool,
    looping: Vec<(PlacedSound, Option<Voice>)>,
    effect_gain: f32,
}

fn load(files: &Files, path: &str) -> Option<Clip> {
    let bytes = files.or_tell(files.library.bytes(path))?;
    files.or_tell(Clip::from_wav(&bytes).map_err(|error| files.library.invalid(path, error)))
}

/// A looping sound's volume at the camera, from 0 to 1.
fn loudness(sound: &PlacedSound, eye: Vector) -> f32 {
    let offsets = [eye.x, eye.y, eye.z].into_iter().zip(sound.position).map(|(a, b)| a.abs_diff(b));
    let distance: u64 =
        offsets.zip([14, 12, 14]).map(|(it, shift)| u64::from(it).pow(2) >> shift).sum();
    let [near, far] = [sound.near, sound.far].map(|limit| limit as f32);
    let share = (far - distance as f32) / (far - near).max(1.0);
    share.clamp(0.0, 1.0) * f32::from(sound.volume).min(FULL_VOLUME) / FULL_VOLUME
}

impl Audio {
    /// Follows one tick.
    pub(super) fn play(
        &mut self,
        files: &Files,
        logic: &Game,
        front: Option<&Front>,
        events: &[Event],
        volumes: Volumes,
        mixer: &Mixer,
    ) {
        let (owner, feature) = match (front, logic.screen()) {
            (Some(Front::Menu(menu)), _) => (menu.page.is_in_game().then_some(logic.level()), None),
            (Some(Front::Movie { number, .. }), _) => (None, Some(Feature::Movie(*number))),
            (Some(Front::Opening { .. }), _) => {
                (Some(logic.level()), Some(Feature::Cinematic(OPENING)))
            }
            (None, Screen::Cinematic { number, .. }) => {
                (Some(logic.level()), Some(Feature::Cinematic(*number)))
            }
            (None, Screen::Credits { .. }) => (None, Some(Feature::Movie(CREDITS))),
            (None, _) => (Some(logic.level()), None),
        };
        let has_started = events.iter().any(|event| matches!(event, Event::LevelStarted(_)));
        if self.owner != Some(owner) || has_started {
            mixer.stop_all();
            let bank = Bank::load(files, owner).unwrap_or_default();
            *self = Self { owner: Some(owner), bank, ..Self::default() };
            self.choose_song(files, self.bank.first_song, mixer);
        }
        let share = |volume: u8| (f32::from(volume) / f32::from(Volumes::FULL)).min(1.0);
        self.effect_gain = EFFECT_GAIN * share(volumes.effects);
        let music_gain = MUSIC_GAIN * share(volumes.music);
        // The start screen has a level waiting behind it, whose first events are not for now.
        for &event in events.iter().filter(|it| owner.is_some() || matches!(it, Event::Sound(_))) {
            self.answer(files, event, mixer);
        }
        self.present(files, feature, mixer);
        if let Some(song) = self.song.as_mut().filter(|it| it.voice.is_none() && !self.is_hushed) {
            song.voice = song.clip.as_ref().map(|clip| {
                let looping = clip.sound().repeat.is_some();
                mixer.play(clip, Playback { gain: music_gain, looping, ..Playback::default() })
            });
            song.voice.inspect(|&voice| mixer.seek(voice, song.resumes_at));
        }
        self.song
            .as_ref()
            .and_then(|song| song.voice)
            .inspect(|&it| mixer.set_gain(it, music_gain));
        let is_heard = front.is_none() && *logic.screen() == Screen::Play;
        self.place_loops(files, if is_heard { logic.looping_sounds() } else { &[] }, mixer);
        for (sound, voice) in &self.looping {
            let gain = self.effect_gain * loudness(sound, logic.camera().eye);
            voice.inspect(|&voice| mixer.set_gain(voice, gain));
        }
    }

    fn start(
        &mut self,
        files: &Files,
        path: String,
        playback: Playback,
        mixer: &Mixer,
    ) -> Option<Voice> {
        let clip = self.clips.entry(path).or_insert_with_key(|path| load(files, path));
        clip.as_ref().map(|clip| mixer.play(clip, playback))
    }

    fn answer(&mut self, files: &Files, event: Event, mixer: &Mixer) -> Option<()> {
        match event {
            Event::Sound(effect) => {
                let playback = Playback { gain: self.effect_gain, ..Playback::default() };
                self.start(files, self.bank.effects.get(&effect)?.clone(), playback, mixer);
            }
            Event::Say(line) => {
                let (path, may_repeat) = self.bank.lines.get(&line)?;
                let is_quiet = self.speech.and_then(|voice| mixer.position(voice)).is_none();
                if is_quiet && (self.said.insert(line) || *may_repeat) {
                    self.speech = Some(mixer.play(&load(files, path)?, Playback::default()));
                }
            }
            Event::Song(number) => self.choose_song(files, Some(number), mixer),
            // The last level's song was stopped just before.
            Event::LevelStarted(_) => self.choose_song(files, self.bank.first_song, mixer),
            Event::StopMusic => self.choose_song(files, None, mixer),
            _ => {}
        }
        Some(())
    }

    fn choose_song(&mut self, files: &Files, number: Option<u8>, mixer: &Mixer) {
        if self.song.as_ref().map(|song| song.number) != number {
            self.song.take().and_then(|song| song.voice).inspect(|&voice| mixer.stop(voice));
            self.song = number.map(|number| {
                let path = self.bank.songs.get(usize::from(number)).and_then(Option::as_ref);
                Song {
                    number,
                    clip: path.and_then(|it| load(files, it)),
                    voice: None,
                    resumes_at: 0.0,
                }
            });
        }
    }

    /// Starts or ends a feature's track, which silences speech and most often the song.
    fn present(&mut self, files: &Files, feature: Option<Feature>, mixer: &Mixer) -> Option<()> {
        if self.feature.map(|it| it.0) == feature {
            return None;
        }
        let ended = [self.feature.take().and_then(|it| it.1), self.speech.take()];
        ended.into_iter().flatten().for_each(|voice| mixer.stop(voice));
        self.is_hushed = false;
        let feature = self.feature.insert((feature?, None)).0;
        let (mut gain, mut lead, mut plays_on, mut pauses) = (1.0, 0.0, false, false);
        let track = match feature {
            Feature::Cinematic(number) => {
                let (path, document) = files.cinematic(number)?;
                let settings = document.cinematic;
                gain = f32::from(settings.volume).min(FULL_VOLUME) / FULL_VOLUME;
                (plays_on, pauses) = (settings.music_plays_on, settings.music_pauses);
                document.sound.map(|sound| link(&path, &sound))
            }
            Feature::Movie(number) => {
                let (path, movie) = files.movie(number)?;
                lead = -movie.tracks.first().and_then(|track| track.start).unwrap_or(0.0);
                movie.tracks.first().map(|track| link(path, &track.output))
            }
        };
        self.is_hushed = !plays_on;
        if let Some(song) = self.song.as_mut().filter(|_| !plays_on) {
            let reached = song.voice.and_then(|voice| mixer.position(voice));
            song.resumes_at = reached.filter(|_| pauses).unwrap_or(0.0);
            song.voice.take().inspect(|&voice| mixer.stop(voice));
        }
        let voice = mixer.play(&load(files, &track?)?, Playback { gain, ..Playback::default() });
        mixer.seek(voice, lead);
        self.feature = Some((feature, Some(voice)));
        Some(())
    }

    fn place_loops(&mut self, files: &Files, sounds: &[PlacedSound], mixer: &Mixer) {
        if self.looping.iter().map(|it| &it.0).ne(sounds) {
            self.looping.drain(..).filter_map(|it| it.1).for_each(|voice| mixer.stop(voice));
            for sound in sounds {
                let path = self.bank.looping.get(usize::from(sound.sound)).cloned().flatten();
                let playback = Playback { gain: 0.0, looping: true, ..Playback::default() };
                let voice = path.and_then(|path| self.start(files, path, playback, mixer));
                self.looping.push((sound.clone(), voice));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_looping_sound_fades_between_its_squared_limits_and_twice_as_soon_in_height() {
        let sound = PlacedSound { near: 1024, far: 7168, volume: 127, ..PlacedSound::default() };
        let at = |[x, y]: [i32; 2]| loudness(&sound, Vector { x, y, z: 0 });
        let places = [[4096, 0], [8192, 0], [0, -4096], [11_000, 0], [i32::MIN, i32::MAX]];
        assert_eq!(places.map(at), [1.0, 0.5, 0.5, 0.0, 0.0]);
    }
}

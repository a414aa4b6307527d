//! Keeps a stage's sound with its clock.

use crate::sound::{Playback, Speaker, Voice};
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Soundtrack {
    /// Opened for the first sound, and closed at the next silence, so that it costs nothing idle.
    speaker: Option<Speaker>,
    voice: Option<Voice>,
}

impl Soundtrack {
    /// Gives the reason, once, if nothing can be heard.
    pub(super) fn follow(
        &mut self,
        mut stage: Option<&mut (dyn Stage + 'static)>,
    ) -> Option<String> {
        let clock = stage.as_mut().and_then(|it| it.clock()).filter(|clock| clock.is_playing);
        let time = clock.map(|clock| (clock.seconds, std::mem::take(&mut clock.has_leapt)));
        let Some(((seconds, has_leapt), (clip, start))) =
            time.zip(stage.and_then(|it| (*it).soundtrack()))
        else {
            *self = Self::default();
            return None;
        };
        let speaker = self.speaker.get_or_insert_with(Speaker::open);
        if let Some(voice) = self.voice.take_if(|_| has_leapt) {
            speaker.mixer().stop(voice);
        }
        if self.voice.is_none() && seconds >= start {
            let voice = speaker.mixer().play(clip, Playback::default());
            speaker.mixer().seek(voice, seconds - start);
            self.voice = Some(voice);
        }
        speaker.take_notice()
    }
}

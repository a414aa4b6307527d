//! The way from a mixer to the sound device.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Mixer;

/// A mixer that is heard while this lives or, with no device, only keeps time.
pub(crate) struct Speaker {
    mixer: Mixer,
    device: Option<device::Device>,
    why_silent: Option<String>,
}

impl Speaker {
    /// Opens the default device, if there is one.
    pub(crate) fn open() -> Self {
        let mixer = Mixer::new();
        match device::open(&mixer) {
            Ok(device) => Self { mixer, device: Some(device), why_silent: None },
            Err(reason) => Self { mixer, device: None, why_silent: Some(reason) },
        }
    }

    /// A speaker that opens no device, and has nothing to say about that.
    pub(crate) fn silent() -> Self {
        Self { mixer: Mixer::new(), device: None, why_silent: None }
    }

    /// What it plays.
    pub(crate) fn mixer(&self) -> &Mixer {
        &self.mixer
    }

    /// Why nothing will be heard. Of all the speakers in a process, one says so, once.
    pub(crate) fn take_notice(&mut self) -> Option<String> {
        static WAS_SAID: AtomicBool = AtomicBool::new(false);
        self.why_silent.take().filter(|_| !WAS_SAID.swap(true, Ordering::Relaxed))
    }

    /// Tells it that time has passed. With no device to draw on them, this moves the voices on.
    pub(crate) fn advance(&self, seconds: f64) {
        if self.device.is_none() {
            self.mixer.skip(seconds);
        }
    }
}

#[cfg(any(feature = "devices", not(target_os = "linux")))]
mod device {
    use std::num::NonZero;
    use std::time::Duration;

    pub(super) use rodio::MixerDeviceSink as Device;
    use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate, Source};

    use super::Mixer;

    /// About 6 ms, which is the most by which mixing ahead delays a sound.
    const BLOCK_FRAMES: usize = 256;

    pub(super) fn open(mixer: &Mixer) -> Result<Device, String> {
        let mut device = DeviceSinkBuilder::open_default_sink()
            .map_err(|error| format!("There is no sound, as no device opened: {error}"))?;
        device.log_on_drop(false);
        device.mixer().add(Samples::of(mixer));
        Ok(device)
    }

    /// A mixer's endless output, one sample at a time.
    struct Samples {
        mixer: Mixer,
        block: [[f32; 2]; BLOCK_FRAMES],
        next: usize,
    }

    impl Samples {
        fn of(mixer: &Mixer) -> Self {
            Self { mixer: mixer.clone(), block: [[0.0; 2]; BLOCK_FRAMES], next: 0 }
        }
    }

    impl Iterator for Samples {
        type Item = f32;

        fn next(&mut self) -> Option<f32> {
            if self.next == 0 {
                self.mixer.mix(&mut self.block);
            }
            let sample = self.block.as_flattened()[self.next];
            self.next = (self.next + 1) % (2 * BLOCK_FRAMES);
            Some(sample)
        }
    }

    impl Source for Samples {
        fn current_span_len(&self) -> Option<usize> {
            None
        }

        fn channels(&self) -> ChannelCount {
            const { NonZero::new(2).unwrap() }
        }

        fn sample_rate(&self) -> SampleRate {
            const { NonZero::new(Mixer::RATE).unwrap() }
        }

        fn total_duration(&self) -> Option<Duration> {
            None
        }
    }

    #[cfg(test)]
    mod tests {
        use cartwheel_core::Sound;

        use super::*;
        use crate::sound::{Clip, Playback};

        #[test]
        fn the_device_gets_every_frame_in_order_across_blocks() {
            let sound = Sound {
                rate: Mixer::RATE,
                channels: 2,
                samples: (0..2000).collect(),
                repeat: None,
            };
            let mixer = Mixer::new();
            mixer.play(&Clip::new(sound).unwrap(), Playback::default());
            assert!(Samples::of(&mixer).take(2000).map(|it| (it * 32768.0) as i16).eq(0..2000));
        }
    }
}

#[cfg(not(any(feature = "devices", not(target_os = "linux"))))]
mod device {
    pub(super) type Device = std::convert::Infallible;

    pub(super) fn open(_: &super::Mixer) -> Result<Device, String> {
        Err("This build has no sound or gamepads; `--features devices` adds them.".into())
    }
}

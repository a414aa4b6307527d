//! A banner as its icon and titles.

use cartwheel_core::Result;
use cartwheel_export::png::{self, Frame, Plays};
use cartwheel_library::art::BannerDocument;
use cartwheel_nitro::banner::{Banner, LANGUAGES};

use super::FRAMES_A_SECOND;
use crate::catalog::File;
use crate::output::Output;

pub(crate) fn banner(file: &File, output: &mut Output) -> Result<()> {
    let banner = Banner::read(&file.bytes()?, &mut output.warnings)?;
    let icon = output.write(".png", png::encode(&banner.icon.picture()?));
    let mut animation = None;
    if !banner.animation.is_empty() {
        let frames = banner.animation.iter().map(|frame| {
            let delay = (frame.duration.into(), FRAMES_A_SECOND);
            Ok(Frame { picture: frame.icon.picture()?, delay })
        });
        let plays = if banner.plays_once { Plays::Times(1) } else { Plays::Forever };
        let bytes = png::encode_animation(&frames.collect::<Result<Vec<_>>>()?, plays)?;
        let path = output.write_member("animation.png", bytes);
        animation = Some(output.link(&path));
    }
    let titles = LANGUAGES.map(str::to_owned).into_iter().zip(banner.titles).collect();
    output.write_json(&BannerDocument { icon: output.link(&icon), animation, titles });
    Ok(())
}

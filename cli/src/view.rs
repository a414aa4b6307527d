//! `cartwheel view`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use cartwheel_app::screen::Screen;
use cartwheel_app::viewer::{Options, Viewer};
use cartwheel_app::window::{Display, Error};
use cartwheel_export::png;

use crate::args::{LONGEST_SIDE, parse_size, png_path};
use crate::cache::Cache;
use crate::destination::write_whole;
use crate::report::{self, Outcome, say};

#[derive(Debug, clap::Args)]
pub(crate) struct ViewArgs {
    /// A library or a file in one, a dump, an archive, a loose file or a folder [default: the demo]
    input: Option<PathBuf>,
    /// What to show: a source or an output in the manifest, or the last names of one
    #[arg(long, value_name = "SOURCE")]
    asset: Option<String>,
    /// Draw it to a PNG instead of opening a window
    #[arg(long, value_name = "FILE.png", value_parser = png_path())]
    screenshot: Option<PathBuf>,
    /// The size of the screenshot or the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size::<LONGEST_SIDE>)]
    size: (usize, usize),
    /// The moment to show, of a clip, an effect, a movie or a sound
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<f64>,
    /// The clip to play [default: the first of each kind]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The resource of a particle archive
    #[arg(long, value_name = "N")]
    resource: Option<usize>,
    /// Overlays to switch on, such as collision, checkpoints, cpu, rooms, posts or all
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    overlay: Vec<String>,
    /// Draw only the sides of triangles
    #[arg(long)]
    wireframe: bool,
    /// Start with the fly camera, where play starts
    #[arg(long)]
    fly: bool,
    /// The line to write in a font
    #[arg(long)]
    text: Option<String>,
    /// Put the viewer's panels in the screenshot
    #[arg(long, requires = "screenshot")]
    panels: bool,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    seconds.ok_or("expected seconds from the start, as in 1.5")
}

pub(crate) fn run(args: ViewArgs) -> Result<Outcome> {
    if let Some(input) = &args.input {
        input.metadata().with_context(|| format!("cannot read {}", input.display()))?;
    }
    let mut options = Options::default();
    (options.input, options.asset) = (args.input, args.asset);
    let look = &mut options.look;
    (look.seconds, look.clip, look.resource, look.text) =
        (args.time, args.clip, args.resource, args.text);
    (look.overlays, look.wireframe, look.fly) = (args.overlay, args.wireframe, args.fly);
    let (cache, size) = (Arc::new(Cache::default()), args.size.into());
    if let Some(path) = &args.screenshot {
        let screen = Screen::new(size, 1.0)?;
        let mut viewer = Viewer::still(cache, &options).map_err(|why| anyhow!(why))?;
        viewer.shows_panels = args.panels;
        return screenshot(viewer, screen, path);
    }
    let display = match Display::connect() {
        Err(error @ Error::NoDisplay(_)) => bail!(
            "{error}. Without one, `cartwheel view --screenshot FILE.png` draws any asset, \
             and `cartwheel gallery LIBRARY` writes a page of them all"
        ),
        display => display?,
    };
    display.run("Cartwheel", size, &mut Viewer::new(cache, options))?;
    Ok(Outcome::Success)
}

fn screenshot(mut viewer: Viewer, mut screen: Screen, path: &Path) -> Result<Outcome> {
    let name = viewer.shown().unwrap_or_default().to_owned();
    // With the panels, the picture is of the viewer, and shows the fault as it would.
    if let Some(fault) = viewer.fault().filter(|_| !viewer.shows_panels) {
        report::failure(&name, fault, &[]);
        return Ok(Outcome::SomeFailed);
    }
    write_whole(path, &png::encode(&screen.picture(&mut viewer)))?;
    say(format_args!("Drew {name} in {}.", path.display()));
    Ok(Outcome::Success)
}

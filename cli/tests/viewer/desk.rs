//! The demo on disk, and a viewer whose panels a test can work.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use cartwheel_app::screen::{Program, Screen, theme};
use cartwheel_app::viewer::{Converted, Converter, Options, Progress, Viewer};
use cartwheel_core::Picture;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::support::Scratch;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The demo's `library`, and its cartridge's `files`. No test may change them.
pub(crate) static DEMO: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("viewer-demo");
    let run = |arguments: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cartwheel"));
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    std::fs::create_dir_all(&folder).unwrap();
    run("demo -o . --force");
    run("extract demo.nds -o files --force");
    folder
});

/// A scratch folder with a copy of one of the demo cartridge's files.
pub(crate) fn with_copy_of(path: &str) -> Scratch {
    let name = path.rsplit('/').next().unwrap();
    Scratch::holding(name, &std::fs::read(DEMO.join("files/data").join(path)).unwrap())
}

/// A scratch folder with the demo course's collision and map in `track`.
pub(crate) fn with_a_course() -> Scratch {
    let scratch = Scratch::holding("notes.txt", b"");
    std::fs::create_dir(scratch.path("track")).unwrap();
    for name in ["course_collision.kcl", "course_map.nkm"] {
        let bytes = std::fs::read(DEMO.join("files/data/Course/demo.carc").join(name)).unwrap();
        scratch.write(&format!("track/{name}"), &bytes);
    }
    scratch
}

pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never came to pass that {what}");
        std::thread::sleep(Duration::from_millis(15));
    }
}

/// Converts with the real command, into `out`.
struct Command(Arc<Scratch>);

impl Converter for Command {
    fn convert(&self, input: Option<&Path>, _: Progress) -> Result<Converted, String> {
        let Some(input) = input else {
            return Ok(Converted { root: DEMO.join("library"), kept: Vec::new() });
        };
        self.0.command("convert -o out").arg(input).output().unwrap();
        Ok(Converted { root: self.0.path("out"), kept: Vec::new() })
    }
}

pub(crate) struct Desk {
    pub(crate) ui: Harness<'static, Viewer>,
    pub(crate) scratch: Arc<Scratch>,
}

impl Desk {
    pub(crate) fn with(
        converter: Arc<dyn Converter>,
        scratch: Arc<Scratch>,
        options: Options,
    ) -> Self {
        let builder = Harness::builder().with_size([1100.0, 1400.0]).with_step_dt(1.0 / 60.0);
        let builder = builder.with_context_setup(theme::apply).with_accessibility_check(false);
        Self {
            ui: builder.build_ui_state(
                |ui, viewer: &mut Viewer| viewer.show(ui),
                Viewer::new(converter, options),
            ),
            scratch,
        }
    }

    /// Opens `input` in a scratch folder, with the clock stopped at its start.
    pub(crate) fn open(scratch: Scratch, input: Option<&str>, asset: Option<&str>) -> Self {
        let (scratch, mut options) = (Arc::new(scratch), Options::default());
        (options.input, options.asset) =
            (input.map(|it| scratch.path(it)), asset.map(str::to_owned));
        options.look.seconds = Some(0.0);
        let mut desk = Self::with(Arc::new(Command(scratch.clone())), scratch, options);
        desk.wait("it opened", |desk| desk.ui.state().shown().is_some());
        desk
    }

    pub(crate) fn demo(asset: &str) -> Self {
        Self::open(Scratch::holding("notes.txt", b""), None, Some(asset))
    }

    pub(crate) fn wait(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || {
            self.ui.step();
            is_done(self)
        });
        self.ui.run_steps(2);
    }

    pub(crate) fn shown(&self) -> &str {
        self.ui.state().shown().unwrap().rsplit('/').next().unwrap()
    }

    pub(crate) fn says(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    pub(crate) fn click(&mut self, label: &str) {
        self.ui.get_all_by_label(label).next().unwrap().scroll_to_me();
        self.ui.run_steps(3);
        self.ui.get_all_by_label(label).next().unwrap().click();
        self.ui.run_steps(3);
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(modifiers, key);
        self.ui.run_steps(3);
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Replaces what is in the field that a label names.
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| node.value().is_some_and(|value| value != label);
        self.ui.get_all_by_label(label).find(is_field).unwrap().focus();
        self.ui.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.ui.event(egui::Event::Text(text.into()));
        self.ui.run_steps(2);
    }

    /// The stage, with no panels.
    pub(crate) fn picture(&mut self) -> Picture {
        let viewer = self.ui.state_mut();
        viewer.shows_panels = false;
        let picture = Screen::new([320, 240], 1.0).unwrap().picture(viewer);
        viewer.shows_panels = true;
        picture
    }
}

//! The window on a whole library: a tree of its items, the chosen one, and what is known of it.

mod browser;
pub(crate) mod details;
mod opening;
mod panels;
mod playing;
mod session;
mod soundtrack;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, Key, Modifiers, Ui, ViewportCommand};

pub use self::opening::{Converted, Converter, Progress};
use self::opening::{Job, Origin};
use self::session::{Parked, Session, Shelf};
use self::soundtrack::Soundtrack;
use self::watch::Watch;
use crate::play::{Plan, Player};
use crate::screen::Program;
pub use crate::stage::Look;
use crate::stage::widgets::pressed;

/// What to open, and how it is to look at first.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A library, a file in one, or anything that can be converted. With none, the demo opens.
    pub input: Option<PathBuf>,
    /// The item to show: a source or an output of the manifest, or the last names of one.
    pub asset: Option<String>,
    /// How it looks.
    pub look: Look,
}

/// What a job gives.
enum Work {
    Opened(Box<(Shelf, Options, notify::Result<Watch>)>),
    /// The open library has been converted again.
    Refreshed(Converted),
    /// A game can start with no more converting.
    Ready(Box<Plan>),
}

/// The viewer's whole state.
pub struct Viewer {
    /// Whether the panels show. Without them, the item fills the picture.
    pub shows_panels: bool,
    converter: Arc<dyn Converter>,
    /// What is to be opened in the next frame.
    wish: Option<Options>,
    /// What is being done, and its name.
    job: Option<(Job<Work>, String)>,
    session: Option<Session>,
    watch: Option<Watch>,
    parked: Parked,
    /// The game that has the window for now.
    player: Option<Player>,
    /// None in a still picture.
    soundtrack: Option<Soundtrack>,
    /// What the user should know, until they dismiss it.
    notice: Option<String>,
    /// Whether the user is being asked about closing with unsaved edits.
    is_asking: bool,
}

impl Viewer {
    /// A viewer that opens its input behind a progress bar, and then follows edits to it.
    pub fn new(converter: Arc<dyn Converter>, options: Options) -> Self {
        Self {
            shows_panels: true,
            converter,
            wish: Some(options),
            job: None,
            session: None,
            watch: None,
            parked: Parked::new(),
            player: None,
            soundtrack: Some(Soundtrack::default()),
            notice: None,
            is_asking: false,
        }
    }

    /// A viewer for a still picture. It opens its input now, and neither watches nor sounds.
    pub fn still(converter: Arc<dyn Converter>, options: &Options) -> Result<Self, String> {
        let opened = opening::open(&*converter, options.input.as_deref(), &|_, _| {})?;
        let asset = options.asset.clone().or(opened.file.clone());
        let mut session = Session::new(Shelf::new(opened));
        session.begin(asset.as_deref(), &options.look, &mut Parked::new())?;
        Ok(Self {
            wish: None,
            session: Some(session),
            soundtrack: None,
            ..Self::new(converter, Options::default())
        })
    }

    /// Opens something else, as dropping it on the window does.
    pub fn open(&mut self, input: &Path) {
        self.wish = Some(Options { input: Some(input.to_owned()), ..Options::default() });
    }

    /// The path of the item that is shown.
    pub fn shown(&self) -> Option<&str> {
        Some(&self.session.as_ref()?.item.as_ref()?.path)
    }

    /// The game that the Play button has started, until the user leaves it.
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// Why that item cannot be drawn, or why what is drawn is older than its files.
    pub fn fault(&self) -> Option<String> {
        let session = self.session.as_ref()?;
        let unseen =
            || session.asset().filter(|_| session.stage.is_none()).map(details::why_unseen);
        session.fault.clone().or_else(unseen)
    }

    fn start_opening(&mut self, context: &Context, mut options: Options) {
        let name = options
            .input
            .as_deref()
            .and_then(Path::file_name)
            .map_or("the demo".into(), |it| it.to_string_lossy());
        let (activity, converter, waker) =
            (format!("Opening {name}"), self.converter.clone(), context.clone());
        let job = Job::start(context, move |progress| {
            let opened = opening::open(&*converter, options.input.as_deref(), progress)?;
            options.asset = options.asset.or(opened.file.clone());
            let source =
                if let Origin::Source(source) = &opened.origin { Some(&**source) } else { None };
            let watch = Watch::start(
                &waker,
                &opened.library.root,
                opened.origin != Origin::LooseFile,
                source,
            );
            Ok(Work::Opened(Box::new((Shelf::new(opened), options, watch))))
        });
        self.job = Some((job, activity));
    }

    fn finish(&mut self, context: &Context, work: Result<Work, String>) {
        match (work, &mut self.session) {
            (Ok(Work::Opened(opened)), last) => {
                let (shelf, options, watch) = *opened;
                last.iter_mut().for_each(|session| session.park(&mut self.parked));
                let session = last.insert(Session::new(shelf));
                let begun =
                    session.begin(options.asset.as_deref(), &options.look, &mut self.parked);
                let unwatched = watch
                    .as_ref()
                    .err()
                    .map(|error| format!("Edits will not show by themselves: {error}"));
                (self.notice, self.watch) = (begun.err().or(unwatched), watch.ok());
                let name =
                    options.input.as_deref().and_then(Path::file_name).unwrap_or("demo".as_ref());
                context.send_viewport_cmd(ViewportCommand::Title(format!(
                    "{} - Cartwheel",
                    name.display()
                )));
            }
            (Ok(Work::Refreshed(converted)), Some(session)) => {
                (session.shelf.kept, self.notice) = (converted.kept, None);
                session.reload(true, &mut self.parked);
            }
            (Ok(Work::Ready(plan)), _) => {
                match Player::new(*plan) {
                    Ok(player) => self.player = Some(player),
                    Err(error) => self.notice = Some(playing::refusal(error)),
                }
                context.request_repaint();
            }
            (work, _) => self.notice = work.err(),
        }
    }

    /// Starts and ends work, and takes up saved files.
    fn keep_up(&mut self, context: &Context) {
        if let Some(file) = context.input(|input| input.raw.dropped_files.first().cloned()) {
            self.open(file.path());
        }
        if let Some(options) = self.wish.take() {
            self.start_opening(context, options);
        }
        if let Some(work) = self.job.as_mut().and_then(|(job, _)| job.take_result()) {
            self.job = None;
            self.finish(context, work);
        }
        // While a job runs the library is half written, and changes wait for its end.
        let (None, Some(watch), Some(session)) = (&self.job, &self.watch, &mut self.session) else {
            return;
        };
        let changes = watch.take(context);
        if let (true, Origin::Source(source)) = (changes.source, session.shelf.origin.clone()) {
            let converter = self.converter.clone();
            let job = Job::start(context, move |progress| {
                converter.convert(Some(&source), progress).map(Work::Refreshed)
            });
            self.job = Some((job, "Converting the edit".into()));
        } else if changes.library {
            session.reload(changes.manifest, &mut self.parked);
        }
    }

    fn has_unsaved_edits(&self) -> bool {
        let shown = self.session.as_ref().and_then(|it| it.stage.as_ref());
        self.parked.values().chain(shown).any(|stage| stage.has_unsaved_edits())
    }

    fn take_quitting(&mut self, ui: &Ui) {
        let quits = ui.input_mut(|input| {
            input.consume_key(Modifiers::COMMAND, Key::Q) || input.viewport().close_requested()
        });
        if quits {
            self.is_asking = self.has_unsaved_edits();
            ui.ctx().send_viewport_cmd(if self.is_asking {
                ViewportCommand::CancelClose
            } else {
                ViewportCommand::Close
            });
        }
    }
}

impl Program for Viewer {
    fn show(&mut self, ui: &mut Ui) {
        self.take_quitting(ui);
        self.player.take_if(|player| player.has_left() || self.is_asking);
        if let Some(player) = &mut self.player {
            return player.show(ui);
        }
        self.keep_up(ui.ctx());
        self.shows_panels ^= pressed(ui, Key::H);
        if let Some((playable, session)) = self.lay_out(ui).zip(self.session.as_ref()) {
            let plan = playing::plan(&self.converter, &session.shelf, playable);
            let rehearse = |_: Progress| {
                playing::rehearse(plan)
                    .map(|plan| Work::Ready(plan.into()))
                    .map_err(playing::refusal)
            };
            self.job.get_or_insert_with(|| (Job::start(ui.ctx(), rehearse), "Starting".into()));
            ui.ctx().request_repaint();
        }
        let stage = self.session.as_mut().and_then(|it| it.stage.as_deref_mut());
        if let Some(notice) = self.soundtrack.as_mut().and_then(|it| it.follow(stage)) {
            self.notice = Some(notice);
        }
    }
}

//! Plays every course and level with no window.

use std::sync::Arc;

use cartwheel_app::library::Library;
use cartwheel_app::play::{Error, Host, Kind, Plan, Playable, Session, playables};
use cartwheel_mkds::courses::{Course, Cup};
use rayon::prelude::*;

use crate::{Edition, GameReport, Outcome, Verdict};

/// Long enough for a level's opening, and for its characters to start on their routes.
const LEVEL_TICKS: u64 = 1800;

/// A retail disc's abandoned and cut levels, and the opening's stage, all of which lack things.
const UNREACHED_LEVELS: [&str; 4] = ["8", "14", "19", "22"];

/// Holds the built-in karts, or why there are none.
struct Lender(Result<Library, String>);

impl Host for Lender {
    fn refresh(&self, library: &Library) -> Result<Library, Error> {
        Ok(library.clone())
    }

    fn built_in(&self) -> Result<Library, Error> {
        self.0.clone().map_err(Error::Unplayable)
    }
}

/// Adds each outcome to its game's, and those of loose courses to a game of their own.
pub(crate) fn play_all(library: &Library, host: &Arc<dyn Host>, games: &mut Vec<GameReport>) {
    let all = playables(library);
    // Asked for once, and not from among the jobs below, which its own jobs would wait for.
    let karts = all
        .iter()
        .any(|it| it.kind == Kind::Race)
        .then(|| host.built_in().map_err(|error| error.to_string()));
    let host: Arc<dyn Host> = Arc::new(Lender(karts.unwrap_or(Err(String::new()))));
    let results: Vec<_> = all.par_iter().map(|playable| play(library, &host, playable)).collect();
    for (playable, trouble) in all.iter().zip(results) {
        let holds_it = |game: &GameReport| playable.source.starts_with(&game.prefix);
        let game = games.iter().position(holds_it).unwrap_or_else(|| {
            let (source, prefix) = Default::default();
            games.push(GameReport {
                source,
                prefix,
                game: "Loose courses",
                sha1: None,
                edition: Edition::Other,
                checks: Vec::new(),
            });
            games.len() - 1
        });
        // The game has arenas and unused courses too, on which nobody is known to finish a race.
        let is_raced = Course::by_archive(&playable.name)
            .is_some_and(|it| it.cup.is_some_and(|cup| cup != Cup::Battle));
        let is_reached =
            playable.kind == Kind::Reptar && !UNREACHED_LEVELS.contains(&&*playable.name);
        let must_work = games[game].edition == Edition::Retail && (is_raced || is_reached);
        let claim = if playable.kind == Kind::Race {
            "eight CPU karts finish"
        } else {
            "it plays for a minute, and lacks nothing"
        };
        games[game].checks.push(Outcome {
            check: format!("play {}", playable.key(&all)),
            claim: claim.into(),
            verdict: trouble.as_ref().map_or(Verdict::Passed, |_| {
                if must_work { Verdict::Failed } else { Verdict::Warned }
            }),
            detail: trouble.unwrap_or_default(),
        });
    }
}

/// What went wrong, if anything did.
fn play(library: &Library, host: &Arc<dyn Host>, playable: &Playable) -> Option<String> {
    let mut plan = Plan::new(library.clone(), playable.clone(), host.clone());
    let is_race = playable.kind == Kind::Race;
    (plan.is_shown, plan.setup.autopilot, plan.ticks) =
        (false, is_race, (!is_race).then_some(LEVEL_TICKS));
    let mut session = match Session::start(plan) {
        Ok(session) => session,
        Err(error) => return Some(error.to_string().replace(&*library.root.to_string_lossy(), "")),
    };
    session.run();
    if !is_race {
        return Some(session.take_notices().join("; ")).filter(|notices| !notices.is_empty());
    }
    let report = session.report();
    let unfinished =
        report["racers"].as_array()?.iter().filter(|racer| racer["finished"] != true).count();
    (unfinished > 0).then(|| format!("{unfinished} did not finish in {} ticks", session.ticks()))
}

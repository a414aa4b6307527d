//! Plays the demo disc, and writes the recordings that `tests/play.rs` replays.
//!
//! Run it after changing the demo's levels or the logic:
//!
//! ```sh
//! cargo run -- demo -o /tmp/demo
//! cargo run --example record_demo -- /tmp/demo/library cli/tests/replays
//! ```

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cartwheel_library::replay::{Buttons, Replay, Setup};
use cartwheel_library::{MANIFEST_NAME, load, to_json, write_whole};
use cartwheel_reptar_game::{self as logic, BodyState, Disc, Game, Screen, Start};

/// A place in metres, along x and z.
type Place = [f64; 2];

const HUB: u8 = 1;
/// The z at which the house's plan begins.
const HOUSE_Z: f64 = 14.0;
const RACE_DOOR: [Place; 2] = [[16.0, 8.2], [17.8, 8.2]];
const HIDING_DOOR: [Place; 3] = [[15.5, 5.0], [16.8, 2.9], [17.8, 2.3]];
const BASE: Place = [15.5, 12.5];
const HIDERS: [u16; 3] = [608, 609, 1492];
/// The ways from the base to each hiding place.
const HIDEOUTS: [&[Place]; 6] = [
    &[[10.5, 17.0], [9.0, 22.8], [5.5, 22.8], [2.2, 21.0]],
    &[[21.0, 16.0], [28.4, 17.5], [28.2, 21.0], [25.0, 22.8]],
    &[[10.0, 8.6], [2.8, 7.5], [2.5, 4.0], [6.0, 2.2]],
    &[[20.0, 8.0], [21.5, 1.9], [25.5, 1.9], [28.8, 4.0]],
    &[[12.0, 15.5], [7.0, 16.4], [2.8, 16.2], [2.3, 12.5]],
    &[[19.0, 9.5], [24.0, 8.6], [28.2, 8.8], [28.7, 12.5]],
];
#[rustfmt::skip]
const RACE: [Place; 24] = [
    [16.0, 4.8], [20.5, 5.0], [25.0, 2.8], [28.0, 3.2], [30.0, 4.2], [34.0, 4.0], [38.2, 4.5], [38.4, 9.5], [33.0, 13.8], [29.0, 14.0],
    [26.0, 11.5], [22.5, 9.8], [19.5, 9.8], [14.0, 13.8], [6.0, 14.2], [4.0, 16.5], [5.5, 19.0], [13.0, 21.9], [16.0, 21.8],
    [22.5, 18.8], [27.0, 19.0], [32.0, 20.0], [35.0, 20.0], [39.0, 20.0],
];

struct Bot {
    game: Game,
    replay: Replay,
}

impl Bot {
    fn new(disc: &Disc) -> Result<Self> {
        let game = Game::new(disc.clone(), Start::default())?;
        let mut bot = Self { game, replay: Replay::new(HUB.to_string(), Setup::default()) };
        bot.read_on();
        Ok(bot)
    }

    fn hold(&mut self, buttons: Buttons, ticks: u32) {
        for _ in 0..ticks {
            self.game.tick(buttons.into());
            self.replay.push(buttons.into());
        }
    }

    fn wait(&mut self, ticks: u32) {
        self.hold(Buttons::empty(), ticks);
    }

    fn tap(&mut self, buttons: Buttons, then: u32) {
        self.hold(buttons, 1);
        self.wait(then);
    }

    /// Watches each cinematic, and gives every other screen a second and a half.
    fn read_on(&mut self) {
        loop {
            match self.game.screen() {
                Screen::Play => return,
                Screen::Fade { .. } | Screen::Cinematic { .. } => self.wait(1),
                _ => {
                    self.wait(45);
                    self.tap(self.game.dismissal().buttons, 1);
                }
            }
        }
    }

    fn metres(&self, place: logic::Vector) -> Place {
        let origin = if self.game.level() == HUB { HOUSE_Z } else { 0.0 };
        [f64::from(place.x) / 1024.0, f64::from(place.z) / 1024.0 - origin]
    }

    /// Runs to within some metres of a place, or until play stops.
    fn approach(&mut self, [x, z]: Place, near: f64) -> Result<()> {
        let [up, down, left, right] = [Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT];
        let ways = [up, up | right, right, down | right, down, down | left, left, up | left];
        for _ in 0..300 {
            let here = self.metres(self.game.player().position);
            let (across, along) = (x - here[0], z - here[1]);
            if across.hypot(along) < near || *self.game.screen() != Screen::Play {
                return Ok(());
            }
            let turns = across.atan2(along) / TAU - f64::from(self.game.camera().heading) / 4096.0;
            let ticks = if across.hypot(along) > near + 1.5 { 5 } else { 1 };
            self.hold(ways[(turns * 8.0).round().rem_euclid(8.0) as usize], ticks);
        }
        anyhow::bail!("({x}, {z}) was not reached: {:?}", self.game.player())
    }

    fn follow(&mut self, way: &[Place]) -> Result<()> {
        way.iter().try_for_each(|&place| self.approach(place, 0.6))
    }

    fn enter(&mut self, door: &[Place], level: u8) -> Result<()> {
        self.follow(door)?;
        self.tap(Buttons::EAST, 2);
        self.read_on();
        ensure!(self.game.level() == level, "level {level} was not entered");
        Ok(())
    }

    fn come_home(&mut self) -> Result<()> {
        for _ in 0..3000 {
            self.wait(1);
            self.read_on();
            if self.game.level() == HUB {
                self.wait(30);
                return Ok(());
            }
        }
        anyhow::bail!("level {} did not end: {:?}", self.game.level(), self.game.player())
    }

    fn note(&self, what: &str) {
        let player = self.game.player();
        let place = self.metres(player.position);
        println!(
            "{:5} {what}: {place:.1?} y {} {:?}",
            self.game.ticks(),
            player.position.y,
            player.state
        );
    }
}

fn race(bot: &mut Bot) -> Result<()> {
    bot.enter(&RACE_DOOR, 13)?;
    bot.note("standing still in the race");
    bot.come_home()?;
    bot.enter(&RACE_DOOR[1..], 13)?;
    bot.note("running the race");
    bot.follow(&RACE)?;
    bot.note("at the finish");
    bot.come_home()
}

fn hide_and_seek(bot: &mut Bot) -> Result<()> {
    bot.enter(&HIDING_DOOR, 10)?;
    for id in HIDERS {
        let hider = bot.game.objects().find(|it| it.id == id).context("a hider is missing")?;
        let [x, z] = bot.metres(hider.position);
        let is_there =
            |way: &&[Place]| way.last().is_some_and(|it| (it[0] - x).hypot(it[1] - z) < 1.0);
        let way = HIDEOUTS.into_iter().find(is_there).context("a hider is in no known place")?;
        bot.follow(&way[..way.len() - 1])?;
        bot.approach([x, z], 1.6)?;
        bot.note("tagging");
        bot.tap(Buttons::NORTH, 12);
        way.iter().rev().skip(1).chain([&BASE]).try_for_each(|&place| bot.approach(place, 0.7))?;
        bot.note("at the base");
        bot.wait(2);
        bot.read_on();
    }
    bot.come_home()
}

fn house(bot: &mut Bot) -> Result<()> {
    bot.hold(Buttons::UP, 8);
    bot.note("jumping");
    bot.hold(Buttons::UP | Buttons::SOUTH, 10);
    bot.wait(25);

    bot.approach([13.8, 6.9], 1.1)?;
    bot.tap(Buttons::EAST, 20);
    ensure!(bot.game.player().carried.is_some(), "the block was not picked up");
    bot.note("carrying");
    bot.approach([14.5, 8.0], 0.3)?;
    bot.approach([14.5, 10.5], 1.35)?;
    bot.tap(Buttons::EAST, 40);
    bot.note("climbing by the block");
    bot.approach([14.5, 10.5], 0.35)?;
    bot.wait(20);
    bot.note("on the dresser");
    bot.follow(&[[17.3, 8.5], [17.5, 10.0], [17.5, 15.0], [12.0, 16.8]])?;
    bot.note("upstairs");
    bot.follow(&[[17.5, 15.0], [17.5, 9.0], [16.5, 5.0], [18.6, 5.0]])?;
    bot.tap(Buttons::EAST, 60);
    bot.follow(&[[26.6, 5.0]])?;
    bot.tap(Buttons::EAST, 30);
    bot.follow(&[[33.0, 5.0], [43.5, 4.6]])?;
    bot.note("by the guard");
    bot.wait(70);
    bot.follow(&[[38.0, 5.5], [38.0, 13.0]])?;
    bot.approach([40.0, 16.0], 1.1)?;
    bot.tap(Buttons::EAST, 30);
    bot.approach([38.0, 16.0], 0.6)?;
    bot.wait(20);
    bot.note("throwing for the dog");
    bot.tap(Buttons::NORTH, 200);
    ensure!(bot.game.player().state == BodyState::Standing, "the walk did not end at rest");
    Ok(())
}

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [library, output] = <[_; 2]>::try_from(paths).ok().context("give LIBRARY and OUTPUT")?;
    let manifest = load(&library.join(MANIFEST_NAME))?;
    let disc = Disc::open(&manifest, move |path| std::fs::read(library.join(path)))?;
    let record = |name: &str, play: fn(&mut Bot) -> Result<()>| {
        let mut bot = Bot::new(&disc)?;
        let played = play(&mut bot);
        bot.note(name);
        // What was played before a failure shows where it went wrong.
        write_whole(&output.join(Path::new(name)), &to_json(&bot.replay))?;
        played
    };
    [
        record("race.json", race),
        record("hide_and_seek.json", hide_and_seek),
        record("house.json", house),
    ]
    .into_iter()
    .collect()
}

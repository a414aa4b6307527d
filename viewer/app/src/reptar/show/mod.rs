//! Draws the level, its cinematics, the HUD and every screen.

mod art;
mod canvas;
mod cinema;
mod hud;
mod markers;
mod moment;
mod particles;
mod screens;
mod shade;
mod sprites;

use cartwheel_render::{Camera, DrawList, Texture};
use cartwheel_reptar_game::{Event, Game, Screen, TICKS_PER_SECOND};
use egui::Ui;
use glam::Vec2;

use self::art::LevelArt;
use self::canvas::{Canvas, Lettering};
use self::cinema::Reel;
use self::moment::Moment;
use self::particles::Particles;
use super::files::Files;
use super::{Front, OPENING};
use crate::library::link;
use crate::play::View;
use crate::screen::paint_frame;
use crate::stage::frames::Frames;

const COLLISION: &str = "collision";
const PROBES: &str = "probes";
const MARKERS: &str = "markers";
pub(super) const OVERLAYS: [&str; 3] = [COLLISION, PROBES, MARKERS];

/// The movie that ends the game.
pub(super) const CREDITS: u8 = 6;
const OPENING_BACKGROUND: [u8; 4] = [217, 175, 141, 255];
/// The ticks over which a level fades in, after a cinematic or a card.
const FADE_IN_TICKS: f32 = 6.0;

/// Holds something that is slow to load, for as long as it is the one that is wanted.
struct Slot<K, T>(Option<(K, Option<T>)>);

impl<K: PartialEq + Copy, T> Slot<K, T> {
    fn get(&mut self, key: K, load: impl FnOnce() -> Option<T>) -> Option<&mut T> {
        self.0.take_if(|held| held.0 != key);
        self.0.get_or_insert_with(|| (key, load())).1.as_mut()
    }
}

pub(super) struct Show {
    lettering: Lettering,
    art: Slot<u8, LevelArt>,
    reel: Slot<u8, Reel>,
    card: Slot<u16, Texture>,
    movie: Slot<u8, Frames>,
    movie_frame: Slot<(u8, usize), Texture>,
    /// The tick before the last, and the last.
    moments: [Moment; 2],
    particles: Particles,
    /// The kind of screen that shows, and the ticks for which it has.
    screen: Option<(std::mem::Discriminant<Screen>, u32)>,
    fades_in: bool,
}

impl Show {
    pub(super) fn load(files: &Files) -> Self {
        Self {
            lettering: Lettering::load(files),
            art: Slot(None),
            reel: Slot(None),
            card: Slot(None),
            movie: Slot(None),
            movie_frame: Slot(None),
            moments: Default::default(),
            particles: Particles::default(),
            screen: None,
            fades_in: false,
        }
    }

    /// Notes a tick of the logic. It loads nothing, so a long run to a screenshot stays quick.
    pub(super) fn observe(&mut self, logic: &Game) {
        let cuts = |event: &Event| matches!(event, Event::CameraCut | Event::LevelStarted(_));
        self.moments.swap(0, 1);
        self.moments[1] = Moment::of(logic);
        if logic.events().iter().any(cuts) {
            self.moments[0] = self.moments[1].clone();
        }
        self.particles.tick(logic.events());
        let kind = std::mem::discriminant(logic.screen());
        let age = self.screen.filter(|it| it.0 == kind).map_or(0, |it| it.1.saturating_add(1));
        self.screen = Some((kind, age));
        match logic.screen() {
            Screen::Play => {}
            screen => self.fades_in = !matches!(screen, Screen::Training(_)),
        }
    }

    pub(super) fn draw(
        &mut self,
        files: &Files,
        logic: &Game,
        front: Option<&Front>,
        ui: &Ui,
        view: &View,
    ) {
        // Backdrops move by the clock, since they are no part of the game.
        let frame = (ui.input(|input| input.time) * f64::from(TICKS_PER_SECOND)) as usize;
        paint_frame(ui, ui.max_rect(), |pixels| {
            let size = Vec2::from(pixels.size().map(|side| side as f32));
            pixels.draw(&self.list(files, logic, front, view, size, frame));
        });
    }

    fn list(
        &mut self,
        files: &Files,
        logic: &Game,
        front: Option<&Front>,
        view: &View,
        size: Vec2,
        frame: usize,
    ) -> DrawList<'_> {
        let seconds = |tick: u32| {
            (f64::from(tick) + f64::from(view.blend) - 1.0) / f64::from(TICKS_PER_SECOND)
        };
        let age = self.screen.map_or(0, |it| it.1) as f32 + view.blend;
        let (movie, cinematic) = match (front, logic.screen()) {
            (Some(&Front::Movie { number, tick }), _) => (Some((number, tick)), None),
            (Some(&Front::Opening { tick, .. }), _) => (None, Some((OPENING, tick))),
            (None, &Screen::Credits { tick }) => (Some((CREDITS, tick)), None),
            (None, &Screen::Cinematic { number, tick }) => (None, Some((number, tick))),
            _ => (None, None),
        };
        let movie = movie.map(|(number, tick)| self.movie_frame(files, number, seconds(tick)));
        let mut blank = DrawList::new(Camera::default());
        let Some(art) = self.art.get(logic.level(), || LevelArt::load(files, logic.level())) else {
            return blank;
        };
        let now = self.moments[0].blend(&self.moments[1], view.blend);
        let reel = cinematic.and_then(|(number, tick)| {
            Some((self.reel.get(number, || Reel::load(files, number))?, seconds(tick)))
        });
        let shot = reel.as_ref().map(|(reel, seconds)| reel.at(*seconds, &self.moments[1], art));
        art.prepare(files, logic, shot.as_ref().unwrap_or(&now), view);
        let art = &*art;
        let mut canvas = Canvas::new(size, &self.lettering, &art.sprites);

        let mut list = match (front, logic.screen(), movie, reel.zip(shot)) {
            (.., Some(picture), _) => {
                picture.inspect(|picture| canvas.picture(picture));
                blank
            }
            (.., Some(((reel, seconds), shot))) => {
                let mut list = art.scene(&shot, size);
                if matches!(front, Some(Front::Opening { .. })) {
                    list.background = OPENING_BACKGROUND;
                    self.lettering
                        .logo
                        .iter()
                        .for_each(|logo| reel.title(logo, seconds, &mut list));
                }
                canvas.darken(reel.brightness(seconds));
                list
            }
            (Some(Front::Menu(menu)), ..) => {
                canvas.backdrop(frame, &mut blank);
                screens::menu(&mut canvas, menu, logic.progress());
                blank
            }
            (_, &Screen::Card(slot), ..) => {
                canvas.backdrop(frame, &mut blank);
                let card = self.card.get(slot, || self.lettering.card(files, slot));
                card.inspect(|card| canvas.picture(card));
                blank
            }
            (_, Screen::Message(message), ..) => {
                canvas.backdrop(frame, &mut blank);
                screens::message(&mut canvas, *message, age, &mut blank);
                blank
            }
            (_, Screen::Puzzle(board), ..) => {
                canvas.backdrop(frame, &mut blank);
                screens::puzzle(&mut canvas, board, logic.progress());
                blank
            }
            (_, Screen::ScoreCard(card), ..) => {
                canvas.backdrop(frame, &mut blank);
                screens::score_card(&mut canvas, card);
                blank
            }
            (_, screen, ..) => {
                let mut list = art.scene(&self.particles.shaken(now, view.blend), size);
                let readouts = logic.hud();
                self.particles.draw(view.blend, &art.sprites, &mut list);
                markers::draw(&readouts, &art.sprites, logic.ticks(), &mut list);
                art.overlays(view, &mut list);
                canvas.set_lens(self.moments[1].field_of_view);
                readouts.iter().for_each(|readout| hud::draw(&mut canvas, readout, logic.level()));
                match *screen {
                    Screen::Training(string) => screens::training(&mut canvas, string),
                    Screen::Fade { brightness } => canvas.darken(f32::from(brightness) / 255.0),
                    _ if self.fades_in => canvas.darken(age / FADE_IN_TICKS),
                    _ => {}
                }
                list
            }
        };
        list.batches.extend(canvas.batches);
        list
    }

    fn movie_frame(&mut self, files: &Files, number: u8, seconds: f64) -> Option<Texture> {
        let frames = self.movie.get(number, || {
            let (path, movie) = files.movie(number)?;
            let no_apng = format!("{path} has no APNG to play; convert it without --movies avi");
            let apng = files.or_tell(movie.apng.as_ref().ok_or(no_apng))?;
            files.or_tell(Frames::open(&files.library.path(&link(path, apng))))
        })?;
        let index = frames.index_at(seconds);
        let load = || files.or_tell(frames.picture(index)).map(|picture| Texture::from(&picture));
        self.movie_frame.get((number, index), load).cloned()
    }
}

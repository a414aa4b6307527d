//! Models, courses and levels, with their clips and overlays.

mod content;
mod panel;
mod rig;

use std::collections::BTreeSet;

use cartwheel_library::LoadError;
use cartwheel_render::gltf::{Clip, Queue};
use cartwheel_render::{DrawList, Frame};
use egui::{Align2, Key, Response, Sense, Ui, vec2};
use glam::{Affine3A, Vec2, Vec4};

use self::content::Content;
use self::rig::Rig;
use super::widgets::{caption, cycled, pressed};
use super::{Clock, Keys, Look, Stage};
use crate::catalog::{Item, Kind};
use crate::library::Library;
use crate::overlays::{Hit, Layer, Viewport};
use crate::screen::{paint_frame, theme};
use crate::staging::ground_grid;

const FRAMES_A_SECOND: f64 = 60.0;
/// How far the grid reaches, in radii of the model.
const GRID_REACH: f32 = 2.2;
const POINTED_COLOR: Vec4 = Vec4::ONE;
const CHOSEN_COLOR: Vec4 = Vec4::new(1.0, 0.7, 0.24, 1.0);
const LAYER_KEYS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

const KEYS: [(&str, &str); 10] = [
    ("Page Up/Down", "clip"),
    ("Drag", "turn"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("W A S D Q E", "move"),
    ("C", "orbit or fly"),
    ("F", "frame"),
    ("X", "wireframe"),
    ("1-9", "overlays"),
    ("Click", "record"),
];

/// A record, by its layer's name and its number.
type Mark = (&'static str, usize);

#[derive(Default)]
pub(super) struct WorldStage {
    content: Content,
    is_loaded: bool,
    /// The clips that play, by their place in the file.
    playing: BTreeSet<usize>,
    /// The layers that are on.
    shown: BTreeSet<&'static str>,
    pointed: Option<Mark>,
    chosen: Option<Mark>,
    wireframe: bool,
    has_grid: bool,
    hides_scene: bool,
    hides_stand_ins: bool,
    rig: Rig,
    clock: Clock,
}

impl Stage for WorldStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let names: Vec<String> = self.playing_clips().map(|clip| clip.name.clone()).collect();
        self.content = Content::load(library, item)?;
        if self.hides_stand_ins {
            self.content.swap_looks();
        }
        if std::mem::replace(&mut self.is_loaded, true) {
            self.play_only(self.clips_where(|clip| names.contains(&clip.name)));
            return Ok(());
        }
        self.has_grid = matches!(item.kind, Kind::Model | Kind::Animation);
        if matches!(item.kind, Kind::Collision | Kind::Map) {
            let is_wanted = |name: &&str| {
                self.content.scene.is_none() || *name != crate::overlays::course::COLLISION
            };
            self.shown =
                self.content.layers.iter().map(|layer| layer.name).filter(is_wanted).collect();
        }
        let mut clips = self.first_of_each_kind();
        if let Some(own) =
            (item.kind == Kind::Animation).then(|| self.clip_from(library, item)).flatten()
        {
            clips = BTreeSet::from([own]);
        }
        self.play_only(clips);
        Ok(())
    }

    fn dress(&mut self, look: &Look) -> Result<(), String> {
        (self.wireframe, self.rig.flies) = (look.wireframe, look.fly);
        let choices = |names: Vec<&str>| {
            if names.is_empty() {
                "it has none".into()
            } else {
                format!("it has: {}", names.join(", "))
            }
        };
        if let Some(name) = &look.clip {
            let found = self.clips().iter().position(|clip| clip.name.eq_ignore_ascii_case(name));
            let names = self.clips().iter().map(|clip| &*clip.name).collect();
            self.play_only(
                [found.ok_or(format!("there is no clip {name:?}; {}", choices(names)))?].into(),
            );
        }
        let names: Vec<_> = self.content.layers.iter().map(|layer| layer.name).collect();
        for wanted in look.overlays.iter().map(|name| name.to_lowercase().replace(['-', '_'], " "))
        {
            let found = names.iter().filter(|name| {
                wanted == "all" || name.to_lowercase().contains(wanted.trim_end_matches('s'))
            });
            if found.clone().next().is_none() {
                return Err(format!("there is no overlay {wanted:?}; {}", choices(names)));
            }
            self.shown.extend(found);
        }
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        self.take_keys(ui);
        self.rig.steer(ui, &response, &self.content.subject);
        self.point(&response);
        paint_frame(ui, rect, |frame| _ = self.draw(frame));
        let record = self.pointed.and_then(|(name, number)| self.layer(name)?.record(number));
        if let Some((record, pointer)) = record.zip(response.hover_pos()) {
            caption(ui, pointer + vec2(14.0, 14.0), Align2::LEFT_TOP, record.title);
        }
        if self.content.subject.points.is_empty() {
            caption(ui, rect.center(), Align2::CENTER_CENTER, "It has nothing to draw");
        }
    }

    fn draw(&mut self, frame: &mut Frame) -> bool {
        let [width, height] = frame.size().map(|side| side as f32);
        let mut list = DrawList::new(self.rig.camera(&self.content.subject, width / height));
        list.background = theme::STAGE.to_array();
        let mut queue = Queue::new(&list.camera);
        if let Some(mut pose) = self.content.pose().filter(|_| !self.hides_scene) {
            pose.wireframe = self.wireframe;
            for clip in self.playing_clips() {
                // At the very end, a clip shows its last frame and not its first again.
                let is_longest = f64::from(clip.duration) >= self.clock.length();
                pose.play(
                    clip,
                    if is_longest {
                        self.clock.seconds as f32
                    } else {
                        clip.looped(self.clock.seconds)
                    },
                );
            }
            queue.add(&pose, Affine3A::IDENTITY);
        }
        queue.append_to(&mut list);
        if self.has_grid {
            let bounds = self.content.subject.bounds();
            list.batches.push(ground_grid(
                bounds.center().with_y(bounds.min.y),
                bounds.radius() * GRID_REACH,
            ));
        }
        self.shown_layers().for_each(|layer| layer.draw(&mut list));
        for (mark, color) in [(self.chosen, CHOSEN_COLOR), (self.pointed, POINTED_COLOR)] {
            if let Some((layer, number)) =
                mark.and_then(|(name, number)| Some((self.layer(name)?, number)))
            {
                layer.highlight(number, color, &mut list);
            }
        }
        frame.draw(&list);
        true
    }

    fn title(&self) -> Option<&str> {
        self.content.title.as_deref()
    }

    fn controls(&mut self, ui: &mut Ui) {
        self.panel(ui);
    }

    fn keys(&self) -> Keys {
        let end = KEYS.len() - if self.content.layers.is_empty() { 2 } else { 0 };
        &KEYS[usize::from(self.clips().len() < 2)..end]
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.clock)
    }
}

impl WorldStage {
    fn clips(&self) -> &[Clip] {
        self.content.scene.as_ref().map_or(&[], |scene| scene.clips())
    }

    fn playing_clips(&self) -> impl Iterator<Item = &Clip> {
        self.playing.iter().filter_map(|&index| self.clips().get(index))
    }

    fn clips_where(&self, mut test: impl FnMut(&Clip) -> bool) -> BTreeSet<usize> {
        (0..self.clips().len()).filter(|&index| test(&self.clips()[index])).collect()
    }

    /// The console plays one clip of each kind at a time: joints, scrolling, flip-book and so on.
    fn first_of_each_kind(&self) -> BTreeSet<usize> {
        let mut taken = BTreeSet::new();
        self.clips_where(|clip| {
            let is_free = taken.is_disjoint(&kinds(clip));
            if is_free {
                taken.extend(kinds(clip));
            }
            is_free
        })
    }

    /// The first clip that an animation file gave to its model.
    fn clip_from(&self, library: &Library, item: &Item) -> Option<usize> {
        let asset = &library.manifest.assets[item.asset];
        let models = library.manifest.assets.iter().filter(|it| it.outputs.contains(&item.file));
        let names: Vec<_> = models
            .flat_map(|it| &it.pairings)
            .filter(|it| it.source == asset.source)
            .flat_map(|it| &it.names)
            .collect();
        let own = self.clips_where(|clip| kinds(clip).contains(asset.format.name()));
        own.iter()
            .find(|&&index| names.contains(&&self.clips()[index].name))
            .or(own.first())
            .copied()
    }

    fn play_only(&mut self, clips: BTreeSet<usize>) {
        self.playing = clips;
        let longest = self.playing_clips().map(|clip| clip.duration).fold(0.0, f32::max);
        self.clock.set_length(longest.into(), FRAMES_A_SECOND);
    }

    /// Starts a clip in place of those of its kind, or stops it.
    fn toggle_clip(&mut self, index: usize) {
        let (mut clips, own_kinds) = (self.playing.clone(), kinds(&self.clips()[index]));
        if !clips.remove(&index) {
            clips.retain(|&other| kinds(&self.clips()[other]).is_disjoint(&own_kinds));
            clips.insert(index);
        }
        self.clock.seconds = 0.0;
        self.play_only(clips);
    }

    fn layer(&self, name: &str) -> Option<&Layer> {
        self.shown_layers().find(|layer| layer.name == name)
    }

    fn shown_layers(&self) -> impl Iterator<Item = &Layer> {
        self.content.layers.iter().filter(|layer| self.shown.contains(layer.name))
    }

    fn toggle_layer(&mut self, name: &'static str) {
        if !self.shown.remove(name) {
            self.shown.insert(name);
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        self.wireframe ^= pressed(ui, Key::X);
        self.rig.flies ^= pressed(ui, Key::C);
        if pressed(ui, Key::F) {
            self.rig.frame_anew();
        }
        for (index, key) in LAYER_KEYS.into_iter().enumerate().take(self.content.layers.len()) {
            if pressed(ui, key) {
                self.toggle_layer(self.content.layers[index].name);
            }
        }
        let now = self.playing.first().copied().unwrap_or(0);
        let next = cycled(ui, now, self.clips().len());
        if next != now {
            self.clock.seconds = 0.0;
            self.play_only([next].into());
        }
    }

    fn point(&mut self, response: &Response) {
        let (rect, pointer) = (response.rect, response.hover_pos().filter(|_| !response.dragged()));
        let camera = self.rig.camera(&self.content.subject, rect.aspect_ratio());
        let viewport = Viewport { camera, size: Vec2::new(rect.width(), rect.height()) };
        let hits = self.shown_layers().filter_map(|layer| {
            let at = pointer? - rect.min;
            Some((layer.pick(&viewport, Vec2::new(at.x, at.y))?, layer.name))
        });
        let best: Option<(Hit, _)> = hits.reduce(|a, b| if b.0 < a.0 { b } else { a });
        self.pointed = best.map(|(hit, name)| (name, hit.record));
        if response.clicked() {
            self.chosen = self.pointed;
        }
    }
}

/// The formats that a clip came from. Clips that do not say are all of one kind.
fn kinds(clip: &Clip) -> BTreeSet<String> {
    let formats = clip.extras["formats"].as_array().into_iter().flatten();
    let named: BTreeSet<_> = formats.filter_map(|it| it.as_str().map(str::to_owned)).collect();
    if named.is_empty() { [String::new()].into() } else { named }
}

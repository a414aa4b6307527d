//! What there is to draw.

use cartwheel_reptar::collision::FloorSurface;
use cartwheel_reptar::placement::PlacedSound;

use super::Game;
use crate::body::{BodyState, ProbeLine};
use crate::cast::character;
use crate::clock::SECOND;
use crate::hud::Readout;
use crate::levels::HUB;
use crate::maths::{Matrix, ONE, Vector};
use crate::scene::{Object, ObjectId};
use crate::things::Item;

/// How much lower a character is drawn for each step of a floor's depth.
const SINKING: i32 = 298;
const BALLOON_BOB: i32 = 128;

/// An object, as it is to be drawn.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectView {
    /// Its place in the level's list, which never changes.
    pub index: usize,
    /// The number by which cinematics name it, or 0.
    pub id: u16,
    /// Its template's number.
    pub template: u16,
    /// Whether it shows.
    pub is_visible: bool,
    /// Whether it would show if it were in play, as it is while a cinematic moves it.
    pub is_drawn: bool,
    /// Whether the pad moves it.
    pub is_player: bool,
    /// Its place.
    pub position: Vector,
    /// The rotation from its axes to the world's.
    pub rotation: Matrix,
    /// The size of each of its models, where 4096 is one.
    pub scale: i32,
    /// The y at which a character's shadow lies, if it has one.
    pub floor: Option<i32>,
    /// Its shape.
    pub look: Look,
}

/// An object's shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Look {
    /// One model, by its id.
    Model(u16),
    /// A sprite that faces the camera: its number or, from 4096, the id of a sequence.
    Sprite(u16),
    /// A posed skeleton.
    Figure {
        /// The skeleton's number.
        hierarchy: u16,
        /// Its parts, in the skeleton's order.
        parts: Vec<PartView>,
    },
}

/// A part of a posed skeleton.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartView {
    /// Its model's id.
    pub model: u16,
    /// Its joint's place in the world.
    pub position: Vector,
    /// The rotation from its axes to the world's.
    pub rotation: Matrix,
}

/// The camera.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CameraView {
    /// Its place.
    pub eye: Vector,
    /// The rotation from the world's axes to its own. The rows are right, down and forward.
    pub rotation: Matrix,
    /// The horizontal angle of a 4:3 picture, where 4096 is a turn.
    pub field_of_view: i32,
    /// The distance of the picture plane, in pixels of a screen 320 wide. The HUD scales by it.
    pub projection_distance: i32,
    /// The heading that pushing the stick up gives.
    pub heading: i32,
}

/// The player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerView {
    /// His index among the objects.
    pub index: usize,
    /// His place.
    pub position: Vector,
    /// 0 faces +z, and 1024 faces +x.
    pub heading: i32,
    /// Units in a 300th of a second.
    pub speed: i32,
    /// From 0 to 255.
    pub health: i32,
    /// What he is doing.
    pub state: BodyState,
    /// The index of what he is carrying.
    pub carried: Option<usize>,
    /// The room that he is in.
    pub room: usize,
    /// The tries that he has left, or 0 if there is no limit.
    pub tries: i32,
}

impl Game {
    /// Every object, whether it shows or not.
    pub fn objects(&self) -> impl Iterator<Item = ObjectView> {
        self.world.scene.all().map(|(id, object)| self.view_of(id, object))
    }

    fn view_of(&self, id: ObjectId, object: &Object) -> ObjectView {
        let (world, trig) = (&self.world, &self.world.scene.trig);
        let body = object.actor().map(|actor| &world[actor].body);
        let mut position = object.position;
        let is_wading = body.is_some_and(|body| body.support.is_none() && !body.state.is_aloft());
        let surface =
            if is_wading { world.scene.field.surface(position) } else { FloorSurface::empty() };
        let depth = i32::from(surface.contains(FloorSurface::SINKS))
            + 2 * i32::from(surface.contains(FloorSurface::SINKS_DEEP));
        position.y += SINKING * depth;
        if object.collectible().is_some_and(|it| matches!(it.item, Item::Balloon(_))) {
            let phase = (world.blanks % 4096) as i32 * 16 + 701 * i32::from(id.0);
            position += Vector::new(phase, 2 * phase, phase + 1024)
                .map(|it| trig.sin(it))
                .times(BALLOON_BOB);
        }
        let rigid = object.sprite.map_or(Look::Model(object.model), Look::Sprite);
        let look = object.figure.as_ref().map_or(rigid, |figure| {
            let parts = figure.joints.iter().map(|joint| PartView {
                model: joint.model,
                position: position + joint.offset,
                rotation: joint.rotation,
            });
            Look::Figure { hierarchy: figure.skeleton.number, parts: parts.collect() }
        });
        let mut rotation = trig.to_world(object.angles);
        if object.is_upside_down {
            rotation = rotation * Matrix::new([[ONE, 0, 0], [0, -ONE, 0], [0, 0, ONE]]);
        }
        let is_riding =
            |actor| world.actors().any(|it| world[it].rider.is_some_and(|it| it.actor == actor));
        let has_shadow = depth == 0 && !object.actor().is_some_and(is_riding);
        let is_held = || world.actors().any(|actor| world[actor].body.carried() == Some(id));
        ObjectView {
            index: id.0.into(),
            id: object.id,
            template: object.template,
            is_visible: object.is_drawn && (object.is_in_play() || is_held()),
            is_drawn: object.is_drawn,
            is_player: id == world.body().object,
            position,
            rotation,
            scale: object.scale,
            floor: body.filter(|_| has_shadow).map(|body| match body.state {
                BodyState::Climbing | BodyState::Floating => world.scene.field.floor(position),
                state if state.is_aloft() => {
                    world.footing_under(position).map_or(body.floor, |it| it.0)
                }
                _ => body.floor,
            }),
            look,
        }
    }

    /// The camera.
    pub fn camera(&self) -> CameraView {
        let (camera, trig) = (&self.world.camera, &self.world.scene.trig);
        CameraView {
            eye: camera.viewpoint,
            rotation: camera.view,
            field_of_view: camera.field_of_view,
            projection_distance: camera.projection_distance(trig),
            heading: camera.heading(trig),
        }
    }

    /// The player.
    pub fn player(&self) -> PlayerView {
        let (world, body) = (&self.world, self.world.body());
        PlayerView {
            index: body.object.0.into(),
            position: world.position(world.player),
            heading: world.heading(world.player),
            speed: body.speed,
            health: world.health,
            state: body.state,
            carried: body.carried().map(|thing| thing.0.into()),
            room: world.room(world.player).unwrap_or(0),
            tries: world.tries,
        }
    }

    /// What the HUD shows.
    pub fn hud(&self) -> Vec<Readout> {
        let world = &self.world;
        let is_spike = world[world.player].character == character::SPIKE;
        let health =
            Readout::Health { value: world.health, shown_for: world.health_shown, is_spike };
        let common = [
            (world.health_shown > 0 && world.tuning.shows_health).then_some(health),
            (world.bars_shown > 0 && world.level != HUB)
                .then(|| Readout::Bars(world.progress.unspent_bars())),
            world.timer.map(|left| Readout::Timer { seconds: left / SECOND }),
        ];
        common.into_iter().flatten().chain(self.rules.hud(world)).collect()
    }

    /// The sounds that go on at places in the level.
    pub fn looping_sounds(&self) -> &[PlacedSound] {
        &self.world.looping_sounds
    }

    /// The corners of every solid box. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn boxes(&self) -> Vec<[Vector; 8]> {
        let scene = &self.world.scene;
        let solids = scene.in_play().filter(|(_, object)| object.is_solid());
        let boxes = solids.flat_map(|(_, object)| {
            let to_world = scene.trig.to_world(object.angles);
            object
                .boxes
                .iter()
                .map(move |it| it.corners().map(|corner| object.position + to_world * corner))
        });
        boxes.collect()
    }

    /// The segments that the player's body tested in the last frame of play.
    pub fn probes(&self) -> &[ProbeLine] {
        &self.world.probes
    }
}

//! From a level's documents to its first moment.

use std::collections::{BTreeMap, VecDeque};

use cartwheel_core::Warnings;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::PlacedSound;
use cartwheel_reptar::stage::{self, AddedSound, Stage, player_character, player_hierarchy};

use super::making::MOST_OBJECTS;
use super::{ActorId, Checkpoint, FULL_HEALTH, RoomCues, Spot, Tuning, Wardrobe, World};
use crate::camera::Camera;
use crate::characters::{Mind, Post};
use crate::disc::{LevelData, Tables};
use crate::levels::Golfer;
use crate::maths::{ONE, Vector, wrap};
use crate::pad::Input;
use crate::progress::Progress;
use crate::random::Random;
use crate::scene::{Cuboid, Field, Object, Room, Scene};
use crate::shared::Shared;

/// A place from a file, kept where sums of places cannot overflow.
pub(crate) fn in_bounds(point: [i32; 3]) -> Vector {
    const FARTHEST: i32 = 1 << 24;
    Vector::from(point).map(|part| part.clamp(-FARTHEST, FARTHEST))
}

/// What is carried from one level into the next.
#[derive(Debug, Clone)]
pub(crate) struct Arrival {
    pub previous_level: Option<u8>,
    pub is_activity: bool,
    pub golfers: Vec<Golfer>,
    pub progress: Progress,
    pub random: Random,
    pub input: Input,
    pub tries: i32,
    pub checkpoint: Option<Checkpoint>,
}

fn rooms_of(level: &Level, field: &Field) -> Vec<Room> {
    let bounds = |min, max| Cuboid { min: in_bounds(min), max: in_bounds(max) };
    let rooms = level.rooms.iter().map(|room| {
        let exits = room.portals.iter().map(|portal| (portal.leads_to.into(), !portal.is_shut));
        let exits = exits.filter(|&(room, _)| room < level.rooms.len()).collect();
        Room { bounds: bounds(room.min, room.max), exits }
    });
    let everywhere = Room { bounds: bounds(field.0.min, field.0.max), exits: Vec::new() };
    rooms.chain(level.rooms.is_empty().then_some(everywhere)).collect()
}

impl World {
    pub(crate) fn new(data: LevelData, tables: &Shared<Tables>, arrival: Arrival) -> Self {
        let LevelData { number: level, mut templates, mut collision, models, placements, .. } =
            data;
        let mut boxes =
            models.models.iter().map(|(&id, model)| (id, model.boxes.clone())).collect();
        let shared = stage::Shared { templates: &mut templates, boxes: &mut boxes };
        let stage = Stage::load(level, &data.rooms, &placements, shared, &mut Warnings::new());
        [collision.min, collision.max] =
            [collision.min, collision.max].map(|it| in_bounds(it).to_array());
        let field = Field(collision);
        let boxes =
            boxes.into_iter().map(|(id, all)| (id, all.into_iter().map(Cuboid::from).collect()));
        let scene = Scene {
            trig: tables.trig.clone(),
            rooms: Shared::new(rooms_of(&data.rooms, &field)),
            field: Shared::new(field),
            models: Shared::new(boxes.collect::<BTreeMap<_, _>>()),
            objects: Vec::new(),
        };
        let settings = tables.levels.get(&level).cloned().unwrap_or_default();
        let cues = placements.room_settings().into_iter();
        let mut world = Self {
            level,
            previous_level: arrival.previous_level,
            is_activity: arrival.is_activity,
            golfers: arrival.golfers,
            tables: tables.clone(),
            wardrobe: Shared::new(Wardrobe {
                hierarchies: data.hierarchies,
                animations: Shared::new(data.animations),
                templates: templates.clone(),
            }),
            tuning: Tuning::default(),
            progress: arrival.progress,
            random: arrival.random,
            input: arrival.input,
            blanks: 0,
            scene,
            actors: Vec::new(),
            player: ActorId(0),
            camera: Camera::new(Tuning::default().framing),
            camera_is_stale: true,
            posts: placements.posts.iter().map(Post::from).collect(),
            spots: placements
                .spawn_groups
                .iter()
                .map(|it| it.iter().map(Spot::from).collect())
                .collect(),
            rooms: cues.map(|(room, settings)| (room.into(), RoomCues::from(&settings))).collect(),
            entered_room: None,
            schedule: Vec::new(),
            triggers: Default::default(),
            flights: Vec::new(),
            pool_spot: Vector::ZERO,
            looping_sounds: Shared::default(),
            aim: None,
            pending_throw: None,
            reaching_for: None,
            health: FULL_HEALTH,
            health_shown: 0,
            bars_shown: 0,
            tries: if settings.tries < 0 { arrival.tries } else { settings.tries.into() },
            timer: None,
            is_crying: false,
            respawn_point: None,
            checkpoint: arrival.checkpoint,
            remark_in: 0,
            happenings: VecDeque::new(),
            orders: VecDeque::new(),
            events: Vec::new(),
            probes: Vec::new(),
            missing: data.missing,
        };

        let mut player = None;
        for (index, instance) in stage.instances.iter().enumerate() {
            let Some(template) = templates.get(instance.object.template) else { continue };
            let traits = templates.get(instance.flags_template).unwrap_or(template).flags;
            let is_shown = models.models.get(&template.shape).is_some_and(|it| !it.is_fallback);
            let is_player = stage.player == Some(index);
            if world.scene.objects.len() < MOST_OBJECTS || is_player {
                let made = world.make(instance, template, traits, is_shown, is_player);
                player = player.or(made.filter(|_| is_player).and_then(|it| world[it].actor()));
            }
        }
        world.player = player.unwrap_or_else(|| {
            let angles = wrap(settings.start_angles[0].into()).into();
            let stand_in = Object {
                position: in_bounds(settings.start_position),
                angles,
                scale: ONE,
                is_drawn: true,
                ..Object::default()
            };
            let object = world.add(stand_in);
            world.embody(object, player_character(level), player_hierarchy(level), Mind::default())
        });
        world.body_mut().is_player = true;
        world.settle(world.player);

        world.add_sounds(placements.sounds, stage.sounds);
        world
    }

    fn add_sounds(&mut self, mut sounds: Vec<PlacedSound>, added: Vec<AddedSound>) {
        for AddedSound { mut sound, choices, .. } in added {
            if choices > 1 {
                sound.sound = self.random.draw() as u8 % choices;
            }
            sounds.push(sound);
        }
        self.looping_sounds = Shared::new(sounds);
    }

    pub(crate) fn tune(&mut self, tuning: Tuning) {
        (self.tuning, self.remark_in) = (tuning, tuning.first_remark);
        self.camera = Camera::new(tuning.framing);
    }

    /// What the next level starts with.
    pub(crate) fn departure(&self) -> Arrival {
        Arrival {
            previous_level: Some(self.level),
            is_activity: self.is_activity,
            golfers: self.golfers.clone(),
            progress: self.progress.clone(),
            random: self.random,
            input: self.input,
            tries: self.tries,
            checkpoint: self.checkpoint,
        }
    }
}

//! From a level's documents to its first moment.

use std::collections::{BTreeMap, VecDeque};

use cartwheel_core::Warnings;
use cartwheel_reptar::animation::Animations;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::{self, ObjectFlags, PlacedSound};
use cartwheel_reptar::stage::{
    self, AddedSound, Behaviour, Instance, Origin, Stage, hierarchy_of, player_character,
    player_hierarchy,
};
use cartwheel_reptar::template::{
    DrawRoutine, ObjectClass, Template, TemplateFlags, Templates, UseRoutine,
};

use super::{Actor, ActorId, Checkpoint, FULL_HEALTH, Response, RoomCues, Spot, Tuning, World};
use crate::animation::{Animator, Figure, Repertoire, Skeleton};
use crate::body::{Body, Gait};
use crate::camera::Camera;
use crate::cast::character;
use crate::characters::{Mind, Post};
use crate::disc::{LevelData, Tables};
use crate::fixtures::Mechanism;
use crate::levels::Golfer;
use crate::maths::{ONE, Vector, wrap};
use crate::pad::Input;
use crate::progress::Progress;
use crate::random::Random;
use crate::scene::{Cuboid, Field, Object, ObjectId, Role, Room, Scene, Use};
use crate::shared::Shared;
use crate::things::{COLLECTIBLE_BOX, Collectible, Item, POOL_SIZE, sprite_of};

/// Far more than any level has.
const MOST_OBJECTS: usize = 4096;
const CHARACTER_SIZE: i32 = 8192;
/// How far ahead Spike's box reaches, whatever his skeleton says.
const SPIKES_NOSE: i32 = 1400;
/// The one template that speaks by itself, and its line.
const SPEAKING_TEMPLATE: (u16, u16) = (613, 194);
/// The prizes that a level played as an activity goes without.
const NOT_IN_ACTIVITIES: [u16; 4] = [835, 863, 1218, 1219];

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

/// What bodies, and objects that become others, are made from.
#[derive(Debug)]
pub(super) struct Wardrobe {
    hierarchies: Hierarchies,
    animations: Shared<Animations>,
    templates: Templates,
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

fn use_of(instance: &Instance, template: &Template, behaviour: Behaviour) -> Option<Use> {
    let cinematic = u8::try_from(instance.object.cinematic).ok().filter(|&number| number != 0);
    let own = match (template.on_use, behaviour) {
        (UseRoutine::PuzzleBoard, _) => return Some(Use::PuzzleBoard),
        (_, Behaviour::HingedDoor { .. } | Behaviour::SlidingDoor { is_automatic: false, .. }) => {
            Some(Use::Open)
        }
        (UseRoutine::None, _) => None,
        (UseRoutine::Heal, _) => Some(Use::Heal),
        (UseRoutine::TrainingMessage, _) => Some(Use::Lesson),
        _ => Some(Use::ByRules),
    };
    let travel = instance.destination(template).map(|level| Use::Travel { level, cinematic });
    travel.or(cinematic.map(Use::Cinematic)).or(own)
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
        if !world.scene.field.admits(world.position(world.player)) {
            world.missing.push("a floor where the player starts".to_owned());
        }
        world.add_sounds(placements.sounds, stage.sounds);
        world
    }

    fn add(&mut self, object: Object) -> ObjectId {
        let id = ObjectId(self.scene.objects.len() as u16);
        self.scene.objects.push(object);
        self.scene.bring_into_play(id);
        id
    }

    /// Makes an instance's object, with any copies of it.
    fn make(
        &mut self,
        instance: &Instance,
        template: &Template,
        traits: TemplateFlags,
        has_model: bool,
        is_player: bool,
    ) -> Option<ObjectId> {
        let (placed, behaviour) = (&instance.object, Behaviour::of(template, &instance.object));
        let number = placed.template as u16;
        if self.is_activity && NOT_IN_ACTIVITIES.contains(&number) {
            return None;
        }
        let position = in_bounds(placed.position);
        let angles = self
            .scene
            .trig
            .angles_of(placed.orientation.0.map(|part| part.0.clamp(-4 * ONE, 4 * ONE)));
        let is_unseen = matches!(template.class, ObjectClass::Prop | ObjectClass::Emitter)
            && template.draw == DrawRoutine::None;
        let line =
            if number == SPEAKING_TEMPLATE.0 { SPEAKING_TEMPLATE.1 } else { placed.speech_line };
        let id = self.add(Object {
            id: placed.id,
            template: number,
            traits,
            role: match behaviour {
                Behaviour::Tool => Role::Tool,
                Behaviour::PiePool => Role::Pie,
                Behaviour::PuckPool => Role::Puck,
                Behaviour::SoundToy { .. } => Role::SoundToy,
                Behaviour::Breakable => Role::Breakable,
                _ => Role::Prop,
            },
            position,
            angles,
            is_drawn: (template.is_jointed() || has_model && !is_unseen)
                && instance.origin != Origin::Blocker,
            scale: ONE,
            model: template.shape,
            boxes: self.scene.models.get(&template.shape).cloned().unwrap_or_default(),
            size: instance.size as i32,
            mechanism: Mechanism::of(behaviour, template, position, angles.yaw),
            on_use: use_of(instance, template, behaviour).filter(|_| instance.keeps_use),
            on_touch: template.on_touch,
            can_be_carried: placed.flags.contains(ObjectFlags::CAN_BE_CARRIED),
            rolls: template.rolls,
            bounce: i32::from(template.bounce).min(ONE - 1),
            value: template.value.into(),
            sound: template.sound,
            speech_line: Some(line).filter(|&line| line != 0),
            trigger_radius: instance.trigger_radius(self.level, template).into(),
            ..Object::default()
        });
        if instance.is_trigger(self.level, template) && !is_player {
            self.add_trigger(id, Response::Usual);
        }
        match behaviour {
            _ if template.is_jointed() => self.make_character(id, template, placed, is_player),
            Behaviour::Collectible { item, copies, group, is_scattered, .. } => {
                self.make_collectibles(id, template.draw, item, copies, group, is_scattered);
            }
            Behaviour::PiePool | Behaviour::PuckPool => {
                self.pool_spot = position;
                for spare in self.copy(id, POOL_SIZE).into_iter().skip(1) {
                    self[spare].room = None;
                }
            }
            _ => {}
        }
        Some(id)
    }

    /// An object and as many copies of it as make `count` in all.
    fn copy(&mut self, id: ObjectId, count: usize) -> Vec<ObjectId> {
        let room = MOST_OBJECTS.saturating_sub(self.scene.objects.len());
        let copies = (1..count).take(room).map(|_| self.add(self[id].clone()));
        [id].into_iter().chain(copies).collect()
    }

    fn make_collectibles(
        &mut self,
        id: ObjectId,
        draw: DrawRoutine,
        kind: u16,
        copies: u16,
        group: u16,
        scatters: bool,
    ) {
        self[id].boxes = vec![COLLECTIBLE_BOX];
        let item = Item::of_kind(kind);
        self[id].role =
            item.map_or(Role::Prop, |item| Role::Collectible(Collectible { item, group }));
        self[id].sprite = sprite_of(kind, group, draw, self[id].is_drawn);
        self[id].is_drawn |= self[id].sprite.is_some();
        let all = self.copy(id, copies.into());
        let found = self.progress.bars_found.get(&self.level);
        let is_taken = item == Some(Item::Bar) && found.is_some_and(|bars| bars.contains(&group));
        if is_taken || (copies > 1 && !scatters) {
            all.iter().for_each(|&it| self[it].room = None);
        } else if scatters {
            self.scatter(&all, group.into());
        }
    }

    fn make_character(
        &mut self,
        id: ObjectId,
        template: &Template,
        placed: &placement::Object,
        is_player: bool,
    ) {
        let hierarchy = match is_player {
            true => player_hierarchy(self.level),
            false => hierarchy_of(self.level, template.shape),
        };
        let actor = self.embody(id, template.shape, hierarchy, Mind::new(template, placed));
        if template.flags.contains(TemplateFlags::FIRST_OPTION) {
            let skeleton = self[id].figure.as_ref().map(|figure| &*figure.skeleton);
            let lift = skeleton.map_or(0, |it| self[actor].body.animator.initial_lift(it));
            self[actor].body.floor = self.scene.field.floor(self[id].position);
            self[id].position.y += lift;
        } else {
            self.settle(actor);
        }
        if !is_player {
            self.give_nature(actor);
        }
    }

    fn embody(
        &mut self,
        object: ObjectId,
        character: u16,
        hierarchy: u16,
        mut mind: Mind,
    ) -> ActorId {
        let actor = ActorId(self.actors.len() as u16);
        self[object].angles.yaw = wrap(self[object].angles.yaw);
        (mind.home, mind.home_heading) = (self[object].position, self[object].angles.yaw);
        let body = self.build_body(object, character, hierarchy);
        self.actors.push(Actor { character, body, mind, rider: None, is_posed: false });
        self[object].role = Role::Character(actor);
        actor
    }

    fn build_body(&mut self, id: ObjectId, character: u16, hierarchy: u16) -> Body {
        let skeleton = Skeleton::new(hierarchy, self.wardrobe.hierarchies.get(hierarchy));
        let mut bounds = skeleton.body;
        if character == character::SPIKE {
            bounds.max.z = SPIKES_NOSE;
        }
        let (animations, states) = (self.wardrobe.animations.clone(), self.tables.states.clone());
        let repertoire = Repertoire::new(animations, states, character as u8, self.level);
        let animator = Animator::new(repertoire, &self.scene.trig);
        let mut body = Body::new(id, Gait::of(character), animator, skeleton.feet);
        let object = &mut self[id];
        (body.bounds, body.wanted_heading) = (bounds, object.angles.yaw);
        (object.boxes, object.size) = (vec![bounds], CHARACTER_SIZE);
        object.figure = Some(Figure::new(skeleton));
        body
    }

    /// Gives an actor another character's skeleton, animations and gait, where it stands.
    pub(crate) fn recast(&mut self, actor: ActorId, character: u16) {
        let is_player = actor == self.player;
        self[actor].body = self.build_body(self.object_of(actor), character, character);
        (self[actor].character, self[actor].body.is_player) = (character, is_player);
        self.settle(actor);
    }

    pub(crate) fn traits_of(&self, template: u16) -> TemplateFlags {
        self.wardrobe.templates.get(template.into()).map(|it| it.flags).unwrap_or_default()
    }

    /// Gives an object another model and its boxes, if the level has that. Says whether it did.
    pub(crate) fn remodel(&mut self, id: ObjectId, model: u16) -> bool {
        let Some(boxes) = self.scene.models.get(&model).cloned() else { return false };
        (self[id].model, self[id].boxes, self[id].is_drawn) = (model, boxes, true);
        true
    }

    /// Makes an object one of another template.
    pub(crate) fn change_template(&mut self, id: ObjectId, number: u16) {
        (self[id].template, self[id].traits) = (number, self.traits_of(number));
        if let Some(template) = self.wardrobe.templates.get(number.into()) {
            self.remodel(id, template.shape);
        }
    }

    pub(crate) fn has_hierarchy(&self, character: u16) -> bool {
        self.wardrobe.hierarchies.get(character).is_some()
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

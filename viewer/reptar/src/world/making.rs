//! An object, or a character, from its placement and its template.

use cartwheel_reptar::placement::{self, ObjectFlags};
use cartwheel_reptar::stage::{Behaviour, Instance, Origin, hierarchy_of, player_hierarchy};
use cartwheel_reptar::template::{DrawRoutine, ObjectClass, Template, TemplateFlags, UseRoutine};

use super::{Actor, ActorId, Response, World, in_bounds};
use crate::characters::Mind;
use crate::fixtures::Mechanism;
use crate::maths::{ONE, wrap};
use crate::scene::{Object, ObjectId, Role, Use};
use crate::things::{COLLECTIBLE_BOX, Collectible, Item, POOL_SIZE, sprite_of};

/// Far more than any level has.
pub(super) const MOST_OBJECTS: usize = 4096;
/// The one template that speaks by itself, and its line.
const SPEAKING_TEMPLATE: (u16, u16) = (613, 194);
/// The prizes that a level played as an activity goes without.
const NOT_IN_ACTIVITIES: [u16; 4] = [835, 863, 1218, 1219];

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
    pub(super) fn add(&mut self, object: Object) -> ObjectId {
        let id = ObjectId(self.scene.objects.len() as u16);
        self.scene.objects.push(object);
        self.scene.bring_into_play(id);
        id
    }

    /// Makes an instance's object, with any copies of it.
    pub(super) fn make(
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
                Behaviour::Stand => Role::Stand,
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

    pub(super) fn embody(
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
}

//! The shapes that a level has to give: bodies, models and templates.

use cartwheel_reptar::animation::Animations;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::template::{TemplateFlags, Templates};

use super::{ActorId, World};
use crate::animation::{Animator, Figure, Repertoire, Skeleton};
use crate::body::{Body, Gait};
use crate::cast::character;
use crate::scene::ObjectId;
use crate::shared::Shared;

const CHARACTER_SIZE: i32 = 8192;
/// How far ahead Spike's box reaches, whatever his skeleton says.
const SPIKES_NOSE: i32 = 1400;

/// What bodies, and objects that become others, are made from.
#[derive(Debug)]
pub(super) struct Wardrobe {
    pub hierarchies: Hierarchies,
    pub animations: Shared<Animations>,
    pub templates: Templates,
}

impl World {
    pub(super) fn build_body(&mut self, id: ObjectId, character: u16, hierarchy: u16) -> Body {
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
}

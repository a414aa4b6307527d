//! Finding what a level's rules need, and noting what is not there.

use crate::maths::Vector;
use crate::scene::{Object, ObjectId, Role};
use crate::things::Item;
use crate::world::{ActorId, World};

/// Each search gives a stand-in for what it cannot find. Rules that got one are never run.
pub(super) struct Casting<'a> {
    pub world: &'a World,
    missing: Vec<String>,
}

impl<'a> Casting<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self { world, missing: Vec::new() }
    }

    pub(super) fn into_missing(self) -> Vec<String> {
        self.missing
    }

    pub(super) fn require(&mut self, is_there: bool, what: impl ToString) {
        if !is_there {
            self.missing.push(what.to_string());
        }
    }

    /// A character other than the player.
    pub(super) fn character(&mut self, id: u16) -> ActorId {
        let found = self.world.find_actor(id).filter(|&actor| actor != self.world.player);
        self.require(found.is_some(), format_args!("character {id}"));
        found.unwrap_or_default()
    }

    pub(super) fn object(&mut self, id: u16) -> ObjectId {
        let found = self.world.find(id).filter(|&it| it != self.world.body().object);
        self.require(found.is_some(), format_args!("object {id}"));
        found.unwrap_or_default()
    }

    pub(super) fn items(&mut self, item: Item, name: &str) -> Vec<ObjectId> {
        let items = self.world.items(item);
        self.require(!items.is_empty(), name);
        items
    }

    pub(super) fn template(&mut self, template: u16) -> ObjectId {
        self.best_of_template(template, |_| ())
    }

    /// Of a template's objects, the first that has the least rank.
    pub(super) fn best_of_template<Rank: Ord>(
        &mut self,
        template: u16,
        rank: impl Fn(&Object) -> Rank,
    ) -> ObjectId {
        let all = self.world.of_templates(&[template]).into_iter();
        let found = all.min_by_key(|&id| rank(&self.world[id]));
        self.require(found.is_some(), format_args!("an object of template {template}"));
        found.unwrap_or_default()
    }

    /// The six pies or pucks.
    pub(super) fn pool(&mut self, role: Role) -> Vec<ObjectId> {
        let pool = self.world.scene.select(|object| object.role == role);
        self.require(
            !pool.is_empty(),
            if role == Role::Pie { "a pool of pies" } else { "a pool of pucks" },
        );
        pool
    }

    pub(super) fn room(&mut self, room: usize) {
        self.require(room < self.world.scene.rooms.len(), format_args!("room {room}"));
    }

    pub(super) fn post(&mut self, post: u8) {
        self.require(self.world.post(post).is_some(), format_args!("post {post}"));
    }

    pub(super) fn spots(&mut self, group: usize, count: usize) {
        let has_enough = self.world.spots(group).len() >= count;
        self.require(has_enough, format_args!("enough spots in spawn group {group}"));
    }

    pub(super) fn floor(&mut self, place: Vector) {
        let Vector { x, y, z } = place;
        self.require(
            self.world.scene.field.span(place).is_some(),
            format_args!("a floor at ({x}, {y}, {z})"),
        );
    }
}

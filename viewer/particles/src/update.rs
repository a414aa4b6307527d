//! One update of one emitter.
//!
//! Each particle goes through all its steps before the next begins. That fixes the order of the
//! random draws, and lets a child take the slot of a parent that died earlier in the same pass.

use cartwheel_nitro::spa::Child;

use crate::effect::Effect;
use crate::math::{Vector, remainder};
use crate::pool::{List, Pool};
use crate::{Emitter, Random, Settings, birth, channels, movement};

/// Polygon ids have six bits.
const ID_MASK: u8 = 63;

/// The manager's state that an emitter's update changes.
pub(crate) struct Update<'a> {
    pub(crate) effect: &'a Effect,
    pub(crate) settings: &'a Settings,
    pub(crate) pool: &'a mut Pool,
    pub(crate) id_cursor: &'a mut u8,
    pub(crate) random: &'a mut Random,
}

/// A walk along a list from which the current particle may be freed.
struct Walk {
    previous: Option<u16>,
    current: Option<u16>,
}

impl Update<'_> {
    pub(crate) fn run(&mut self, emitter: &mut Emitter) {
        let resource = &self.effect.resource;
        let is_alive = resource.emitter_life == 0 || emitter.age < resource.emitter_life;
        let is_due = remainder(emitter.age.into(), emitter.interval.into()) == 0;
        if emitter.has_started && !emitter.is_stopped && !emitter.holds_births && is_alive && is_due
        {
            birth::emit(emitter, self.effect, self.pool, self.random);
        }
        self.parents(emitter);
        if let Some(child) = &resource.child {
            self.children(emitter, child);
        }
        emitter.age = emitter.age.wrapping_add(1);
    }

    fn parents(&mut self, emitter: &mut Emitter) {
        let (effect, resource) = (self.effect, &self.effect.resource);
        let mut walk = Walk { previous: None, current: emitter.parents.head };
        while let Some(slot) = walk.current {
            let particle = self.pool.particle_mut(slot);
            channels::animate_parent(particle, effect, self.random);
            if resource.options.follow {
                particle.origin = emitter.position;
            }
            let acceleration = movement::behave(particle, emitter, effect, self.random);
            movement::step(particle, acceleration, emitter, resource.drag);
            if let Some(child) =
                resource.child.as_ref().filter(|child| birth::sheds(particle, child))
            {
                let parent = *particle;
                birth::shed(&parent, effect, child, &mut emitter.children, self.pool, self.random);
            }
            self.finish(slot, resource.options.fixed_id_parents, &mut emitter.parents, &mut walk);
        }
    }

    fn children(&mut self, emitter: &mut Emitter, child: &Child) {
        let resource = &self.effect.resource;
        let mut walk = Walk { previous: None, current: emitter.children.head };
        while let Some(slot) = walk.current {
            let particle = self.pool.particle_mut(slot);
            channels::animate_child(particle, child);
            if child.options.follow {
                particle.origin = emitter.position;
            }
            let acceleration = if child.options.use_behaviors {
                movement::behave(particle, emitter, self.effect, self.random)
            } else {
                Vector::ZERO
            };
            movement::step(particle, acceleration, emitter, resource.drag);
            self.finish(slot, resource.options.fixed_id_children, &mut emitter.children, &mut walk);
        }
    }

    /// Gives a particle its polygon id and ages it, and moves the walk on.
    fn finish(&mut self, slot: u16, has_fixed_id: bool, list: &mut List, walk: &mut Walk) {
        let Settings { fixed_id, lowest_id, highest_id, .. } = *self.settings;
        walk.current = self.pool.after(slot);
        let particle = self.pool.particle_mut(slot);
        particle.polygon_id = if has_fixed_id { fixed_id } else { *self.id_cursor } & ID_MASK;
        if !has_fixed_id {
            // With 63 as the highest id, the cursor wraps to 0 and not to the lowest.
            let next = self.id_cursor.wrapping_add(1) & ID_MASK;
            *self.id_cursor = if next > highest_id { lowest_id } else { next };
        }
        particle.age = particle.age.wrapping_add(1);
        if particle.age > particle.life {
            self.pool.release(list, walk.previous, slot);
        } else {
            walk.previous = Some(slot);
        }
    }
}

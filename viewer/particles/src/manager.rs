//! The emitters of one archive, and their pools.
//!
//! Every list is entered at its head, so the newest emitter and the newest particle are updated
//! first, and the slot freed last is reused first.

use std::sync::Arc;

use cartwheel_nitro::spa::Spa;

use crate::effect::Effect;
use crate::math::Vector;
use crate::pool::Pool;
use crate::update::Update;
use crate::{Camera, Emitter, Generation, HalfRate, Particle, Quad, Random, birth, draw};

/// The order in which emitters are drawn. The library does not sort by depth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DrawOrder {
    /// The library's default.
    #[default]
    NewestFirst,
    /// As in a Mario Kart DS race.
    OldestFirst,
}

/// How a game sets a manager up. The default is that of a Mario Kart DS race.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many emitters can run at once.
    pub emitter_slots: u16,
    /// How many particles can live at once, over all the emitters.
    pub particle_slots: u16,
    /// The polygon id of resources that ask for a fixed one. Ids run from 0 to 63.
    pub fixed_id: u8,
    /// The lowest of the ids that other particles take in turn.
    pub lowest_id: u8,
    /// The highest of those.
    pub highest_id: u8,
    /// The order in which emitters are drawn.
    pub draw_order: DrawOrder,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            emitter_slots: 40,
            particle_slots: 120,
            fixed_id: 3,
            lowest_id: 14,
            highest_id: 30,
            draw_order: DrawOrder::OldestFirst,
        }
    }
}

/// Names an emitter. It names nothing once that emitter is freed, even if the slot is reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct EmitterId {
    slot: u16,
    serial: u64,
}

impl EmitterId {
    /// The emitter's slot in its manager's pool.
    pub fn slot(self) -> u16 {
        self.slot
    }
}

/// Why a resource cannot be run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CreateError {
    /// The archive has no resource of that number.
    #[error("there is no resource {resource}: the archive has {count}, numbered from 0")]
    Missing {
        /// The number that was asked for.
        resource: usize,
        /// How many there are.
        count: usize,
    },
    /// On the console it would show stray memory, or crash.
    #[error("resource {resource} has no defined result: {}", reasons.join("; "))]
    Undefined {
        /// Its number.
        resource: usize,
        /// What is wrong with it.
        reasons: Vec<String>,
    },
}

/// When a game's own routine runs, around an emitter's update.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// Before it emits.
    Before,
    /// After it has aged.
    After,
}

/// Runs the resources of one archive.
#[derive(Debug, Clone)]
pub struct Manager {
    effects: Arc<[Effect]>,
    settings: Settings,
    /// The active emitters and the free slots, each with its head last.
    active: Vec<(EmitterId, Emitter)>,
    free_slots: Vec<u16>,
    created: u64,
    pool: Pool,
    id_cursor: u8,
    is_odd_tick: bool,
}

impl Manager {
    /// A manager with no emitters.
    pub fn new(archive: &Spa, settings: Settings) -> Self {
        Self {
            effects: Effect::all_of(archive).into(),
            settings,
            active: Vec::with_capacity(settings.emitter_slots.into()),
            free_slots: (0..settings.emitter_slots).collect(),
            created: 0,
            pool: Pool::new(settings.particle_slots),
            id_cursor: settings.lowest_id,
            is_odd_tick: false,
        }
    }

    /// Starts a resource at `position` plus its own. With no free slot, nothing happens.
    pub fn create(
        &mut self,
        resource: usize,
        position: Vector,
    ) -> Result<Option<EmitterId>, CreateError> {
        let count = self.effects.len();
        let effect = self.effects.get(resource).ok_or(CreateError::Missing { resource, count })?;
        if !effect.faults.is_empty() {
            return Err(CreateError::Undefined { resource, reasons: effect.faults.clone() });
        }
        let Some(slot) = self.free_slots.pop() else { return Ok(None) };
        self.created += 1;
        let id = EmitterId { slot, serial: self.created };
        self.active.push((id, Emitter::new(resource, &effect.resource, position)));
        Ok(Some(id))
    }

    fn place_of(&self, id: EmitterId) -> Option<usize> {
        self.active.binary_search_by_key(&id.serial, |(id, _)| id.serial).ok()
    }

    /// An emitter, unless it has been freed.
    pub fn emitter_mut(&mut self, id: EmitterId) -> Option<&mut Emitter> {
        self.place_of(id).map(|place| &mut self.active[place].1)
    }

    /// Frees an emitter and its particles at once. Stopping it is the gentle way.
    pub fn delete(&mut self, id: EmitterId) {
        if let Some(place) = self.place_of(id) {
            self.free(place);
        }
    }

    fn free(&mut self, place: usize) {
        let (id, mut emitter) = self.active.remove(place);
        self.pool.release_all(&mut emitter.parents);
        self.pool.release_all(&mut emitter.children);
        self.free_slots.push(id.slot);
    }

    /// Makes an emitter emit once, now, whatever its state.
    pub fn burst(&mut self, id: EmitterId, random: &mut Random) {
        if let Some(place) = self.place_of(id) {
            let emitter = &mut self.active[place].1;
            birth::emit(emitter, &self.effects[emitter.resource], &mut self.pool, random);
        }
    }

    /// Updates every emitter, and frees those that are done.
    pub fn tick(&mut self, random: &mut Random) {
        self.tick_with(random, |_, _, _| {});
    }

    /// As [`tick`](Self::tick), calling a game's own `routine` around each emitter's update.
    pub fn tick_with(
        &mut self,
        random: &mut Random,
        mut routine: impl FnMut(Moment, EmitterId, &mut Emitter),
    ) {
        let resting = if self.is_odd_tick { HalfRate::EvenTicks } else { HalfRate::OddTicks };
        for place in (0..self.active.len()).rev() {
            let (id, emitter) = &mut self.active[place];
            let effect = &self.effects[emitter.resource];
            if !emitter.has_started && emitter.age >= effect.resource.delay {
                (emitter.has_started, emitter.age) = (true, 0);
            }
            if !emitter.is_frozen && emitter.half_rate != resting {
                let (settings, pool, id_cursor) =
                    (&self.settings, &mut self.pool, &mut self.id_cursor);
                routine(Moment::Before, *id, emitter);
                Update { effect, settings, pool, id_cursor, random }.run(emitter);
                routine(Moment::After, *id, emitter);
            }
            let life = effect.resource.emitter_life;
            let is_over = effect.resource.options.auto_remove
                && emitter.has_started
                && life != 0
                && emitter.age > life;
            let is_empty = emitter.parents.head.is_none() && emitter.children.head.is_none();
            if is_empty && (emitter.is_stopped || is_over) {
                self.free(place);
            }
        }
        self.is_odd_tick = !self.is_odd_tick;
    }

    /// Passes each quad to `send`, in the order in which the console draws them.
    pub fn draw(&self, camera: &Camera, mut send: impl FnMut(Quad)) {
        let is_oldest_first = self.settings.draw_order == DrawOrder::OldestFirst;
        for step in 0..self.active.len() {
            let (id, emitter) =
                &self.active[if is_oldest_first { step } else { self.active.len() - 1 - step }];
            let resource = &self.effects[emitter.resource].resource;
            let generations: &[_] = match resource.options {
                _ if emitter.is_hidden => &[],
                options if options.hide_parents => &[Generation::Child],
                options if options.children_first => &[Generation::Child, Generation::Parent],
                _ => &[Generation::Parent, Generation::Child],
            };
            for &generation in generations {
                let Some(style) = draw::Style::new(*id, emitter, resource, generation, camera)
                else {
                    continue;
                };
                let particles = self.particles(emitter, generation);
                particles
                    .filter_map(|(slot, particle)| style.quad(slot, particle))
                    .for_each(&mut send);
            }
        }
    }

    /// The active emitters, newest first.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, &Emitter)> {
        self.active.iter().rev().map(|(id, emitter)| (*id, emitter))
    }

    /// The parents or the children of one of its emitters, newest first, each with its slot.
    pub fn particles(
        &self,
        emitter: &Emitter,
        generation: Generation,
    ) -> impl Iterator<Item = (u16, &Particle)> + use<'_> {
        let list =
            if generation == Generation::Parent { emitter.parents } else { emitter.children };
        self.pool.slots(list).map(|slot| (slot, self.pool.particle(slot)))
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.pool.in_use
    }

    /// The free emitter slots, in the order in which they will be used.
    pub fn free_emitter_slots(&self) -> impl Iterator<Item = u16> {
        self.free_slots.iter().rev().copied()
    }

    /// The free particle slots, in the order in which they will be used.
    pub fn free_particle_slots(&self) -> impl Iterator<Item = u16> {
        self.pool.slots(self.pool.free)
    }

    /// The polygon id that the next particle will take.
    pub fn id_cursor(&self) -> u8 {
        self.id_cursor
    }

    /// Whether an odd number of ticks have run.
    pub fn is_odd_tick(&self) -> bool {
        self.is_odd_tick
    }
}

//! Particles, and the slots that all of a manager's emitters share.

use crate::math::{Angle, Vector};

/// Whether a particle came from an emitter or from another particle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Generation {
    /// It came from an emitter.
    Parent,
    /// A parent shed it.
    Child,
}

/// One particle. A freed slot keeps its values, and a child may inherit its angle and spin so.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Particle {
    /// Where it is, from its origin.
    pub position: Vector,
    /// How far it moves in a tick.
    pub velocity: Vector,
    /// Where its emitter was at its birth or, if it follows, is now.
    pub origin: Vector,
    /// The updates that it has had.
    pub age: u16,
    /// The ticks for which it is seen.
    pub life: u16,
    /// Half its height at birth, in fixed point.
    pub size: i32,
    /// What its size is multiplied by, in fixed point.
    pub scale: i16,
    /// Its 15-bit colour. Bit 15 is carried along, and has no effect.
    pub color: u16,
    /// Its alpha from birth, from 0 to 31.
    pub base_alpha: u8,
    /// What its alpha curve gives, from 0 to 31.
    pub curve_alpha: u8,
    /// How far it has turned.
    pub angle: Angle,
    /// How far it turns in a tick.
    pub spin: i16,
    /// The archive's texture that it shows.
    pub texture: u8,
    /// Translucent pixels do not blend over others of the same id.
    pub polygon_id: u8,
    /// The part of its life that a tick is, in 65536ths.
    pub life_step: u16,
    /// The part of a loop that a tick is, likewise.
    pub loop_step: u16,
    /// The phase at which its loops start, in 256ths.
    pub loop_offset: u8,
}

impl Particle {
    /// The alpha that it is drawn with, from 0 to 31.
    pub fn alpha(&self) -> u8 {
        ((u16::from(self.base_alpha) * (u16::from(self.curve_alpha) + 1)) >> 5) as u8
    }
}

/// A list of slots, linked through the pool. Items enter at its head.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct List {
    pub(crate) head: Option<u16>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    particles: Vec<Particle>,
    next: Vec<Option<u16>>,
    pub(crate) free: List,
    pub(crate) in_use: usize,
}

impl Pool {
    /// The free list runs from the highest slot down.
    pub(crate) fn new(slots: u16) -> Self {
        Self {
            particles: vec![Particle::default(); slots.into()],
            next: (0..slots).map(|slot| slot.checked_sub(1)).collect(),
            free: List { head: slots.checked_sub(1) },
            in_use: 0,
        }
    }

    pub(crate) fn particle(&self, slot: u16) -> &Particle {
        &self.particles[usize::from(slot)]
    }

    pub(crate) fn particle_mut(&mut self, slot: u16) -> &mut Particle {
        &mut self.particles[usize::from(slot)]
    }

    pub(crate) fn after(&self, slot: u16) -> Option<u16> {
        self.next[usize::from(slot)]
    }

    /// The slots of a list, head first.
    pub(crate) fn slots(&self, list: List) -> impl Iterator<Item = u16> {
        std::iter::successors(list.head, |&slot| self.after(slot))
    }

    /// Moves the slot that was freed last to the head of `list`, if any is free.
    pub(crate) fn take(&mut self, list: &mut List) -> Option<&mut Particle> {
        let slot = self.free.head?;
        self.free.head = std::mem::replace(&mut self.next[usize::from(slot)], list.head);
        list.head = Some(slot);
        self.in_use += 1;
        Some(self.particle_mut(slot))
    }

    /// Frees `slot`, which follows `previous` in `list`.
    pub(crate) fn release(&mut self, list: &mut List, previous: Option<u16>, slot: u16) {
        let after = std::mem::replace(&mut self.next[usize::from(slot)], self.free.head);
        *previous.map_or(&mut list.head, |previous| &mut self.next[usize::from(previous)]) = after;
        self.free.head = Some(slot);
        self.in_use -= 1;
    }

    /// Frees a whole list from its head, which reverses its order.
    pub(crate) fn release_all(&mut self, list: &mut List) {
        while let Some(slot) = list.head {
            self.release(list, None, slot);
        }
    }
}

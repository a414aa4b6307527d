//! A resource's run that is kept while its archive is edited, for drawing any tick of it.

use cartwheel_render::DrawList;
use glam::{Affine3A, Mat3, Vec3};

use super::framing::{Framing, fullest};
use super::run::{Run, Runner};
use super::{Archive, Error, Options};
use crate::staging::ground_grid;

#[derive(Debug, Clone)]
pub(crate) struct Take {
    run: Run,
    rotation: Mat3,
    framing: Framing,
}

impl Take {
    /// Runs a resource, under a camera that sees all of it.
    pub(crate) fn new(
        archive: &Archive,
        resource: usize,
        options: &Options,
    ) -> Result<Self, Error> {
        let runner = Runner::new(archive, options);
        let run = runner.run(resource)?;
        let framing = Framing::around(run.ticks.iter().flatten(), options);
        Ok(Self { run, rotation: runner.rotation, framing })
    }

    /// Takes another's camera. Framing each edit anew would hide a change of size or speed.
    pub(crate) fn keep_camera_of(&mut self, other: &Self) {
        self.framing = other.framing;
    }

    /// The emitter slots and the particle slots that are taken after each tick.
    pub(crate) fn pools(&self) -> &[[usize; 2]] {
        &self.run.pools
    }

    pub(crate) fn fullest_tick(&self) -> usize {
        fullest(&self.run.ticks)
    }

    /// One tick, over a grid at the emitter's level if that is wanted.
    pub(crate) fn list(&self, tick: usize, archive: &Archive, has_grid: bool) -> DrawList<'static> {
        let mut list =
            self.framing.list(self.run.ticks.get(tick).map_or(&[], Vec::as_slice), archive);
        if has_grid {
            let mut grid = ground_grid(Vec3::ZERO, self.framing.eye.z / 4.0);
            grid.transform = Affine3A::from_mat3(self.rotation);
            list.batches.insert(0, grid);
        }
        list
    }
}

//! A course, checked and made ready to race on.

mod areas;
mod checkpoints;
mod movers;
mod objects;
mod places;
mod route;

use cartwheel_core::Warnings;
use cartwheel_mkds::kcl::{Kcl, Surface};
use cartwheel_mkds::nkm::Nkm;
pub(crate) use checkpoints::{Checkpoints, Sighting};
pub(crate) use movers::Movers;
pub use movers::Placement;
pub(crate) use objects::{Fixtures, Post};
pub(crate) use route::Route;

use crate::Error;
use crate::collision::Terrain;

const USUAL_LAPS: u16 = 3;
/// Rainbow Road and Sky Garden.
const COURSES_WITH_SLIPPERY_RIMS: [u16; 2] = [29, 40];

/// What stays the same through any race on a course.
#[derive(Debug, Clone)]
pub struct Course {
    pub(crate) terrain: Terrain,
    pub(crate) map: Nkm,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) route: Option<Route>,
    pub(crate) has_slippery_rims: bool,
}

impl Course {
    /// Joins a collision and a map. `id` is the game's number for the course's slot, if it has
    /// one. Whatever would spoil a race without preventing it is a warning.
    pub fn new(
        collision: Kcl,
        map: Nkm,
        id: Option<u16>,
        warnings: &mut Warnings,
    ) -> Result<Self, Error> {
        if map.starts.is_empty() {
            return Err(Error::NoStart);
        }
        if map.is_battle() {
            return Err(Error::Battle { starts: map.starts.len() });
        }
        warn_of_gaps(&collision, &map, warnings);
        Ok(Self {
            terrain: Terrain::new(collision).map_err(Error::Collision)?,
            checkpoints: Checkpoints::new(&map, warnings),
            route: Route::new(&map, warnings),
            has_slippery_rims: id.is_some_and(|id| COURSES_WITH_SLIPPERY_RIMS.contains(&id)),
            map,
        })
    }

    /// Its map.
    pub fn map(&self) -> &Nkm {
        &self.map
    }

    /// Its prisms.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Whether CPUs can drive on it.
    pub fn has_route(&self) -> bool {
        self.route.is_some()
    }

    /// The laps of a race, unless that says otherwise.
    pub fn laps(&self) -> u16 {
        if self.map.stage.laps == 0 { USUAL_LAPS } else { self.map.stage.laps }
    }
}

fn warn_of_gaps(collision: &Kcl, map: &Nkm, warnings: &mut Warnings) {
    if map.stage.laps == 0 {
        warnings.push(format!("stage.laps (STAG) is 0, so races have {USUAL_LAPS} laps"));
    }
    for checkpoint in map.checkpoints.iter().filter(|it| map.respawn(it.respawn).is_none()) {
        warnings.push(format!(
            "a checkpoint names respawn point {} (KTPJ), which is missing, so a fall there \
             leads to the start",
            checkpoint.respawn
        ));
    }
    for attribute in collision.prisms.iter().map(|prism| prism.attribute) {
        match attribute.surface {
            Surface::CannonTrigger if map.cannon_targets.is_empty() => {
                warnings.push("the collision has a cannon, but the map has no cannon target (KTPC)")
            }
            Surface::JumpPad if attribute.variant.get() > 4 => warnings.push(
                "a jump pad's variant is over 4, which has no defined result; it jumps as 4 does",
            ),
            _ => {}
        }
    }
}

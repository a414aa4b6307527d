//! The volumes that give a lost CPU its way.

use cartwheel_mkds::nkm::{Area, AreaKind, AreaShape};

use super::Course;
use crate::math::{Fx, Vector};

/// Half the width of an area of size 1.
const HALF_SIZE: Fx = Fx::whole(50);

impl Course {
    /// The route point that the first recovery area around `position` names.
    pub(crate) fn recovery_point(&self, position: Vector) -> Option<usize> {
        let mut areas = self.map.areas.iter().filter(|area| area.kind == AreaKind::CpuRecovery);
        let point = areas.find(|area| holds(area, position))?.cpu_point.get()?;
        (point < self.map.cpu_points.len()).then_some(point)
    }
}

fn holds(area: &Area, point: Vector) -> bool {
    let from_base = point - area.position.into();
    let local = Vector::from(area.axes.map(|axis| from_base.dot_round(axis.into())));
    let size = Vector::from(area.size);
    let half = size.mul_round(HALF_SIZE);
    if area.shape == AreaShape::Box {
        let height = size.y.mul_round(HALF_SIZE.times(2));
        (Fx::ZERO..=height).contains(&local.y) && local.x.abs() <= half.x && local.z.abs() <= half.z
    } else {
        // A cylinder has no bottom.
        let square = |length: Fx| (length >> 4).mul_round(length >> 4);
        local.y <= half.y && square(local.x) + square(local.z) <= square(half.x)
    }
}

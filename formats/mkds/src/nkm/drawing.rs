//! Where a map's records lie among the course's models, and how they join, for drawing them.

use std::ops::Range;

use cartwheel_core::{Fx32, Rgba};
use glam::{EulerRot, Quat, Vec3, Vec3Swizzles};

use super::{Group, Nkm};
use crate::{Vector, WORLD_UNITS_PER_MODEL_UNIT};

/// The colour in which checkpoints are drawn.
pub const CHECKPOINT_COLOR: Rgba = [40, 120, 255, 255];
/// The route points among which a checkpoint's height is looked for. Real maps have far fewer.
const HEIGHT_SAMPLES: usize = 1024;

/// Pairs of point indices.
type Links = Vec<[usize; 2]>;

/// A position in world units, at the models' scale.
pub fn metres(position: Vector) -> Vec3 {
    Vec3::from(position.map(Fx32::to_f32)) / WORLD_UNITS_PER_MODEL_UNIT
}

/// A record's rotation, which is in degrees and about x first.
pub fn orientation(rotation: Vector) -> Quat {
    let [x, y, z] = rotation.map(|degrees| degrees.to_f32().to_radians());
    Quat::from_euler(EulerRot::ZYX, z, y, x).normalize()
}

/// One of a map's networks of points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// What CPU drivers follow in a race.
    Cpu,
    /// What shells follow.
    Item,
    /// What CPU drivers follow in a battle.
    Battle,
    /// What objects and cameras move along.
    Path,
}

impl Route {
    /// Every one.
    pub const ALL: [Self; 4] = [Self::Cpu, Self::Item, Self::Battle, Self::Path];

    /// What stands before `_points` in the name of its section.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Item => "item",
            Self::Battle => "battle",
            Self::Path => "path",
        }
    }

    /// The colour in which it is drawn.
    pub fn color(self) -> Rgba {
        match self {
            Self::Cpu | Self::Battle => [255, 60, 40, 255],
            Self::Item => [40, 200, 60, 255],
            Self::Path => [255, 200, 0, 255],
        }
    }
}

impl Nkm {
    /// A route's points in metres, and the pairs of them that are joined.
    pub fn route(&self, route: Route) -> (Vec<Vec3>, Vec<[usize; 2]>) {
        fn places<T>(points: &[T], position: fn(&T) -> Vector) -> Vec<Vec3> {
            points.iter().map(position).map(metres).collect()
        }
        let points = match route {
            Route::Cpu => places(&self.cpu_points, |point| point.position),
            Route::Item => places(&self.item_points, |point| point.position),
            Route::Battle => places(&self.battle_points, |point| point.position),
            Route::Path => places(&self.path_points, |point| point.position),
        };
        let mut links = match route {
            Route::Cpu => group_links(&self.cpu_groups, points.len()),
            Route::Item => group_links(&self.item_groups, points.len()),
            Route::Battle => battle_links(self),
            Route::Path => path_links(self),
        };
        links.retain(|link| link.iter().all(|&end| end < points.len()));
        (points, links)
    }

    /// Each checkpoint's left and right end in metres. A checkpoint is a line on the ground plan,
    /// so it takes the height of the nearest route point.
    pub fn checkpoint_lines(&self) -> Vec<[Vec3; 2]> {
        let route = self.cpu_points.iter().map(|point| point.position);
        let route = route.chain(self.starts.iter().map(|start| start.position));
        let route: Vec<Vec3> = route.take(HEIGHT_SAMPLES).map(metres).collect();
        let lines = self.checkpoints.iter().map(|checkpoint| {
            let ends = [checkpoint.left, checkpoint.right].map(|[x, z]| metres([x, Fx32::ZERO, z]));
            let middle = ends[0].midpoint(ends[1]);
            let distance = |point: &&Vec3| point.xz().distance_squared(middle.xz());
            let nearest = route.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            ends.map(|end| end.with_y(nearest.map_or(0.0, |point| point.y)))
        });
        lines.collect()
    }
}

/// Joins each point of some runs to the next. Runs that overlap give each link once.
fn chained(runs: impl Iterator<Item = Range<usize>>, count: usize) -> Links {
    let mut run_end = vec![0; count];
    for run in runs.filter(|run| run.start < count) {
        run_end[run.start] = run_end[run.start].max(run.end);
    }
    let mut end = 0;
    let is_joined = |&point: &usize| {
        end = end.max(run_end[point]);
        point + 1 < end
    };
    (0..count).filter(is_joined).map(|point| [point, point + 1]).collect()
}

fn group_links(groups: &[Group], count: usize) -> Links {
    let mut links = chained(groups.iter().map(Group::points), count);
    for group in groups {
        let next = group.next.iter().filter_map(|next| groups.get(next));
        links.extend(
            next.filter_map(|next| Some([group.points().next_back()?, next.points().next()?])),
        );
    }
    links
}

/// A battle group's links name points, not groups.
fn battle_links(map: &Nkm) -> Links {
    let mut links =
        chained(map.battle_groups.iter().map(|group| group.points()), map.battle_points.len());
    for group in &map.battle_groups {
        let ends =
            [(group.points().next_back(), group.next), (group.points().next(), group.previous)];
        for (end, others) in ends {
            links.extend(others.iter().filter_map(|other| Some([end?, other])));
        }
    }
    links
}

fn path_links(map: &Nkm) -> Links {
    let mut end = 0;
    let runs = map.paths.iter().map(|path| {
        let start = end;
        end += usize::from(path.point_count);
        start..end
    });
    let runs: Vec<_> = runs.collect();
    let closed = runs.iter().zip(&map.paths).filter(|(run, path)| path.closed && run.len() > 2);
    let mut links = chained(runs.iter().cloned(), map.path_points.len());
    links.extend(closed.map(|(run, _)| [run.end - 1, run.start]));
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_is_about_x_first_and_a_yaw_of_90_faces_x() {
        let turned = |degrees: [f64; 3]| orientation(degrees.map(Fx32::from_f64));
        assert!((turned([0., 90., 0.]) * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
        assert!((turned([90., 90., 0.]) * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn runs_are_chained_within_themselves_only() {
        assert_eq!(chained([0..2, 2..5, 3..4, 9..12].into_iter(), 5), [[0, 1], [2, 3], [3, 4]]);
    }
}

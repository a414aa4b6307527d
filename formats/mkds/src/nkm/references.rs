//! Finding indices that lead nowhere. The game checks none of them.

use std::collections::BTreeSet;

use cartwheel_core::Warnings;

use super::{AreaKind, MOST_CHECKPOINTS, Nkm};

impl Nkm {
    /// Warns of every index or id that names no record.
    pub fn check_references(&self, warnings: &mut Warnings) {
        let mut check = |list: &str, at: usize, field: &str, index: Option<usize>, target| {
            let (target, count): (&str, usize) = target;
            if let Some(index) = index.filter(|&index| index >= count) {
                warnings.push(format!(
                    "{list}[{at}].{field} leads to {target}[{index}], but there are only {count}"
                ));
            }
        };
        let paths = ("paths", self.paths.len());
        let cameras = ("cameras", self.cameras.len());
        let checkpoints = ("checkpoints", self.checkpoints.len());
        let item_points = ("item_points", self.item_points.len());
        let cpu_points = ("cpu_points", self.cpu_points.len());
        let battle_points = ("battle_points", self.battle_points.len());
        let route = if self.battle_points.is_empty() { cpu_points } else { battle_points };

        for (at, object) in self.objects.iter().enumerate() {
            check("objects", at, "path", object.path.get(), paths);
        }
        let mut end = 0;
        for (at, path) in self.paths.iter().enumerate() {
            end += usize::from(path.point_count);
            let points = ("path_points", self.path_points.len());
            check("paths", at, "point_count", end.checked_sub(1), points);
        }
        for (at, respawn) in self.respawns.iter().enumerate() {
            check("respawns", at, "cpu_point", respawn.cpu_point.get(), route);
            if !self.is_battle() {
                check("respawns", at, "item_point", respawn.item_point.get(), item_points);
            }
        }
        for (at, target) in self.cannon_targets.iter().enumerate().filter(|_| self.is_battle()) {
            let next = target.next_battle_point.get();
            check("cannon_targets", at, "next_battle_point", next, battle_points);
        }
        for (list, groups, points) in [
            ("checkpoint_groups", &self.checkpoint_groups, checkpoints),
            ("item_groups", &self.item_groups, item_points),
            ("cpu_groups", &self.cpu_groups, cpu_points),
        ] {
            for (at, group) in groups.iter().enumerate() {
                check(list, at, "count", group.points().next_back(), points);
                check(list, at, "next", group.next.iter().max(), (list, groups.len()));
                check(list, at, "previous", group.previous.iter().max(), (list, groups.len()));
            }
        }
        for (at, group) in self.battle_groups.iter().enumerate() {
            check("battle_groups", at, "count", group.points().next_back(), battle_points);
            check("battle_groups", at, "next", group.next.iter().max(), battle_points);
            check("battle_groups", at, "previous", group.previous.iter().max(), battle_points);
        }
        for (at, area) in self.areas.iter().enumerate() {
            match area.kind {
                AreaKind::ReplayCamera => {
                    check("areas", at, "camera", Some(area.camera.into()), cameras)
                }
                AreaKind::CpuRecovery => {
                    check("areas", at, "cpu_point", area.cpu_point.get(), route)
                }
                _ => {}
            }
        }
        for (at, camera) in self.cameras.iter().enumerate() {
            check("cameras", at, "path", camera.path.get(), paths);
            check("cameras", at, "next", camera.next.get(), cameras);
        }
        self.check_checkpoints(warnings);
    }

    fn check_checkpoints(&self, warnings: &mut Warnings) {
        let missing: BTreeSet<u8> =
            (0..=u8::MAX).filter(|&id| self.respawn(id).is_none()).collect();
        for (at, checkpoint) in self.checkpoints.iter().enumerate() {
            let id = checkpoint.respawn;
            if missing.contains(&id) {
                warnings.push(format!(
                    "checkpoints[{at}].respawn is {id}, which no respawn has as its id"
                ));
            }
        }
        let count = self.checkpoints.len();
        if count > MOST_CHECKPOINTS {
            warnings.push(format!(
                "there are {count} checkpoints; the game handles {MOST_CHECKPOINTS}"
            ));
        }
    }
}

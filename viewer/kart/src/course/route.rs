//! The CPU drivers' route, as a graph.

use cartwheel_core::Warnings;
use cartwheel_mkds::nkm::{DriftHint, Nkm, Respawn};

use crate::math::{Fx, Vector};

const MOST_LINKS: usize = 3;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) position: Vector,
    pub(crate) radius: Fx,
    pub(crate) hint: DriftHint,
    pub(crate) successors: Vec<usize>,
    pub(crate) predecessors: Vec<usize>,
}

/// Its nodes have the indices of the map's `cpu_points`.
#[derive(Debug, Clone)]
pub(crate) struct Route {
    pub(crate) nodes: Vec<Node>,
    pub(crate) first: usize,
}

impl Route {
    pub(super) fn new(map: &Nkm, warnings: &mut Warnings) -> Option<Self> {
        // A group's first and last points, as far as they exist.
        let ends = |group: usize| {
            let points = map.cpu_groups.get(group)?.points();
            let end = points.end.min(map.cpu_points.len());
            (points.start < end).then(|| (points.start, end - 1))
        };
        let nodes = map.cpu_points.iter().map(|point| Node {
            position: point.position.into(),
            radius: point.radius.into(),
            hint: point.drift,
            successors: Vec::new(),
            predecessors: Vec::new(),
        });
        let mut route = Self { nodes: nodes.collect(), first: ends(0)?.0 };
        let way_in = map.cpu_groups[0].previous.iter().next().and_then(ends);
        route.nodes[route.first].predecessors.extend(way_in.map(|(_, last)| last));

        // Links are single bytes, so no later group can be named.
        let mut is_linked = vec![false; map.cpu_groups.len().min(256)];
        let mut pending: Vec<_> = (0..is_linked.len()).rev().map(|group| (None, group)).collect();
        while let Some((from, group)) = pending.pop() {
            let Some((first, last)) = ends(group) else { continue };
            if let Some(from) = from {
                route.link(from, first);
            }
            if std::mem::replace(&mut is_linked[group], true) {
                continue;
            }
            (first..last).for_each(|point| route.link(point, point + 1));
            let next: Vec<_> = map.cpu_groups[group].next.iter().collect();
            if !next.iter().any(|&next| ends(next).is_some()) {
                warnings.push(format!(
                    "cpu_groups[{group}] (EPAT) leads nowhere, so CPUs stop at its end"
                ));
            }
            pending.extend(next.into_iter().rev().map(|next| (Some(last), next)));
        }
        route.warn_of_strays(map, warnings);
        Some(route)
    }

    /// What adding or deleting a point leaves behind, unless its users are changed too.
    fn warn_of_strays(&self, map: &Nkm, warnings: &mut Warnings) {
        let is_stray = |node: &Node| node.successors.is_empty() && node.predecessors.is_empty();
        if let Some(point) = self.nodes.iter().position(is_stray) {
            warnings.push(format!(
                "cpu_points[{point}] (EPOI) is joined to no other by cpu_groups (EPAT), so it is \
                 not on the route"
            ));
        }
        let missing =
            |respawn: &Respawn| respawn.cpu_point.get().filter(|&it| it >= self.nodes.len());
        if let Some(point) = map.respawns.iter().find_map(missing) {
            warnings.push(format!(
                "a respawn point (KTPJ) names cpu_points[{point}], which is missing, so a CPU that \
                 is put there makes for the route's start"
            ));
        }
    }

    fn link(&mut self, from: usize, to: usize) {
        let add = |links: &mut Vec<usize>, node| {
            if links.len() < MOST_LINKS && !links.contains(&node) {
                links.push(node);
            }
        };
        add(&mut self.nodes[from].successors, to);
        add(&mut self.nodes[to].predecessors, from);
    }

    pub(crate) fn nearest(&self, position: Vector) -> Option<usize> {
        (0..self.nodes.len()).min_by_key(|&node| (self.nodes[node].position - position).squared())
    }
}

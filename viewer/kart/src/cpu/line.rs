//! Where on the route a driver is, and the point that it aims at.

use crate::course::Route;
use crate::kart::{Kart, Side};
use crate::math::{Fx, Vector};
use crate::random::Random;

/// For this long after the start, a driver keeps the lane that the grid gave it.
pub(super) const GRID_LANE_TICKS: u32 = 180;
const WANDER: Fx = Fx(615);
const OUTERMOST_LANE: Fx = Fx(2870);
const UNSTICKING_TURN: i32 = 200;

/// A node to make for instead of the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Detour {
    Back(usize),
    Area(usize),
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Line {
    pub(crate) node: usize,
    pub(crate) previous: usize,
    /// The node's position and radius.
    point: Vector,
    radius: Fx,
    pub(crate) direction: Vector,
    /// To the right of the node, as a share of its radius.
    pub(crate) lane: Fx,
    offset: Vector,
    pub(crate) target: Vector,
    pub(crate) detour: Option<Detour>,
}

impl Line {
    pub(crate) fn new(route: &Route, node: usize, position: Vector) -> Self {
        let previous = route.nodes[node].predecessors.first().copied().unwrap_or(node);
        let [point, direction, offset, target] = [Vector::ZERO; 4];
        let [radius, lane] = [Fx::ZERO; 2];
        let mut line = Self {
            node: previous,
            previous,
            point,
            radius,
            direction,
            lane,
            offset,
            target,
            detour: None,
        };
        line.head_for(route, node);
        line.recentre(position);
        line
    }

    pub(super) fn head_for(&mut self, route: &Route, node: usize) {
        self.previous = std::mem::replace(&mut self.node, node);
        (self.point, self.radius) = (route.nodes[node].position, route.nodes[node].radius);
        self.direction = (self.point - route.nodes[self.previous].position).unit();
        self.target = self.point;
    }

    /// It is shorter where the route climbs, and the game leaves it so.
    fn lane_axis(&self) -> Vector {
        self.direction.cross(Vector::Y)
    }

    fn across(&self, position: Vector) -> Fx {
        (position - self.point).dot(self.lane_axis())
    }

    pub(super) fn holds(&self, position: Vector) -> bool {
        self.across(position).abs() < self.radius
    }

    pub(super) fn set_lane(&mut self, lane: Fx) {
        (self.lane, self.offset) = (lane, self.lane_axis() * (lane * self.radius));
        self.keep_offset();
    }

    pub(super) fn keep_offset(&mut self) {
        self.target = self.point + self.offset;
    }

    pub(super) fn leave_lane(&mut self) {
        (self.lane, self.offset) = Default::default();
    }

    /// Takes the lane that the kart is in. Outside the route, the game takes the left one
    /// whichever side the kart is on.
    pub(crate) fn recentre(&mut self, position: Vector) {
        let lane = self.across(position) / (self.radius + Fx::ONE);
        self.set_lane(if lane.abs() > Fx::ONE { -Fx::ONE } else { lane });
    }

    pub(super) fn wander(&mut self, random: &mut Random) {
        random.step();
        let lane = self.lane + (random.fraction().times(2) - Fx::ONE) * WANDER;
        self.set_lane(lane.clamp(-OUTERMOST_LANE, OUTERMOST_LANE));
    }

    /// On a loop, nodes overhead are near on the plan, so only passing one counts.
    pub(crate) fn has_arrived(&self, position: Vector, is_on_loop: bool) -> bool {
        let beyond = position - self.point;
        self.direction.dot(beyond).is_positive()
            || !is_on_loop && beyond.horizontal().squared() < self.radius.squared()
    }

    pub(super) fn new_detour(&self) -> Option<usize> {
        self.detour
            .map(|(Detour::Back(node) | Detour::Area(node))| node)
            .filter(|&node| node != self.node)
    }

    pub(super) fn end_detour(&mut self) {
        self.detour = None;
    }

    pub(super) fn back_up(&mut self) {
        self.detour.get_or_insert(Detour::Back(self.previous));
    }

    /// With no area to ask, any other detour is dropped.
    pub(super) fn ask(&mut self, area: impl FnOnce() -> Option<usize>) {
        if !matches!(self.detour, Some(Detour::Area(_))) {
            self.detour = area().map(Detour::Area);
        }
    }

    /// Turns a stalled kart towards the route's line, unless it faces against the route.
    pub(crate) fn turn_towards(&self, kart: &mut Kart) -> bool {
        let along = self.direction.flattened(kart.body.up);
        let faces_onward = kart.body.forward.dot(along) > Fx(-819);
        if faces_onward {
            let aside = (kart.position - self.point).horizontal();
            let side = Side::left_if(kart.body.up.dot(aside.cross(along)).is_positive());
            kart.yaw.turn(UNSTICKING_TURN * side.sign());
        }
        faces_onward
    }
}

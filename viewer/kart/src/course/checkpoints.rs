//! The cells between checkpoint lines, and how far round the lap each lies.

use std::ops::RangeInclusive;

use cartwheel_core::{Fx32, Warnings};
use cartwheel_mkds::nkm::{Checkpoint, MOST_CHECKPOINTS, Nkm};

use crate::math::{Fx, Vector};

/// How many cells are searched each way before all are.
const NEARBY: usize = 5;
/// How far through a cell a point in it may be.
const INSIDE: RangeInclusive<Fx> = Fx(-2)..=Fx(4098);

/// A checkpoint on the ground plan.
#[derive(Debug, Clone, Copy)]
struct Line {
    left: Vector,
    right: Vector,
    direction: Vector,
}

/// The ground from one line to the next.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    line: Line,
    pub(crate) key: Option<usize>,
    pub(crate) freezes_ranking: bool,
    /// Its number in its group, that group's size, and its order. A cell in no group has none.
    place: Option<(i32, i32, i32)>,
    next: Vec<usize>,
    previous: Vec<usize>,
    ahead: Vec<usize>,
    behind: Vec<usize>,
}

/// A cell that holds a point, and how far through it the point is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sighting {
    pub(crate) cell: usize,
    pub(crate) through: Fx,
}

#[derive(Debug, Clone)]
pub(crate) struct Checkpoints {
    pub(crate) cells: Vec<Cell>,
    in_group_order: Vec<usize>,
    share_of_a_group: Fx,
    /// The lap progress at the far end of each key's cell.
    pub(crate) gates: Vec<Fx>,
    /// The lap's length, with the mean of each fork's branches.
    pub(crate) length: Fx,
}

impl Cell {
    fn new(checkpoint: &Checkpoint) -> Self {
        let plan = |[x, z]: [Fx32; 2]| Vector::from([x, Fx32::ZERO, z]);
        let [left, right, direction] =
            [checkpoint.left, checkpoint.right, checkpoint.direction].map(plan);
        let [next, previous, ahead, behind] = Default::default();
        Self {
            line: Line { left, right, direction },
            key: checkpoint.key.get().filter(|&key| key < MOST_CHECKPOINTS),
            freezes_ranking: checkpoint.freezes_ranking,
            place: None,
            next,
            previous,
            ahead,
            behind,
        }
    }

    pub(crate) fn direction(&self) -> Vector {
        self.line.direction
    }

    pub(crate) fn ends_lap(&self) -> bool {
        self.next.contains(&0)
    }
}

impl Checkpoints {
    pub(super) fn new(map: &Nkm, warnings: &mut Warnings) -> Self {
        if map.checkpoints.len() > MOST_CHECKPOINTS {
            warnings.push(format!("only the first {MOST_CHECKPOINTS} checkpoints (CPOI) count"));
        }
        let mut cells: Vec<_> =
            map.checkpoints.iter().take(MOST_CHECKPOINTS).map(Cell::new).collect();
        let count = cells.len();
        let members = |group: usize| {
            let points = map.checkpoint_groups.get(group).map_or(0..0, |group| group.points());
            points.start..points.end.min(count)
        };
        let mut in_group_order = Vec::new();
        for (index, group) in map.checkpoint_groups.iter().enumerate().take(MOST_CHECKPOINTS) {
            let own = members(index);
            for (number, at) in (0..).zip(own.clone()) {
                let cell = &mut cells[at];
                if cell.place.replace((number, own.len() as i32, group.order.into())).is_none() {
                    in_group_order.push(at);
                }
                cell.next = match at + 1 < own.end {
                    true => vec![at + 1],
                    false => group.next.iter().filter_map(|next| members(next).next()).collect(),
                };
                cell.previous = match at > own.start {
                    true => vec![at - 1],
                    false => {
                        group.previous.iter().filter_map(|it| members(it).next_back()).collect()
                    }
                };
            }
        }
        for at in 0..count {
            cells[at].ahead = within_reach(&cells, at, |cell| &cell.next);
            cells[at].behind = within_reach(&cells, at, |cell| &cell.previous);
        }
        let highest_order = map.checkpoint_groups.iter().map(|group| group.order).max();
        let mut checkpoints = Self {
            cells,
            in_group_order,
            share_of_a_group: Fx::ONE / Fx::whole(i32::from(highest_order.unwrap_or(0)) + 1),
            gates: Vec::new(),
            length: length_from(0, map, &mut [None; 256]),
        };
        checkpoints.set_gates(warnings);
        checkpoints.warn_of_hollow_cells(warnings);
        checkpoints
    }

    fn set_gates(&mut self, warnings: &mut Warnings) {
        let key_of = |&cell: &usize| self.cells[cell].key;
        let keys = self.in_group_order.iter().filter_map(key_of).max().map_or(0, |last| last + 1);
        let gate = |key| {
            let cells = self.in_group_order.iter().filter(|cell| key_of(cell) == Some(key));
            cells.map(|&cell| self.progress(Sighting { cell, through: Fx::ONE })).max()
        };
        let gates: Vec<_> = (0..keys).map(gate).collect();
        if self.in_group_order.is_empty() {
            warnings.push("the map has no checkpoints (CPOI and CPAT), so laps are not counted");
        } else if !self.cells.iter().any(Cell::ends_lap) {
            warnings.push("no checkpoint group (CPAT) leads back to checkpoint 0");
        } else if keys == 0 {
            warnings.push("no checkpoint (CPOI) is a key, so any return to checkpoint 0 is a lap");
        } else if let Some(key) = gates.iter().position(Option::is_none) {
            warnings.push(format!("no checkpoint (CPOI) is key {key}, so no lap can be completed"));
        }
        self.gates = gates.into_iter().map(|gate| gate.unwrap_or(Fx::ONE)).collect();
    }

    /// A cell that is inside out holds no kart, and laps would stop counting with no other sign.
    fn warn_of_hollow_cells(&self, warnings: &mut Warnings) {
        let is_hollow = |cell: &Cell| {
            let holds_ground = |&next: &usize| holds_ground(cell.line, self.cells[next].line);
            !cell.next.is_empty() && !cell.next.iter().any(holds_ground)
        };
        let mut hollow = self.cells.iter().enumerate().filter(|(_, cell)| is_hollow(cell));
        if let Some((first, _)) = hollow.next() {
            let others = match hollow.count() {
                0 => String::new(),
                more => format!(" (and {more} more)"),
            };
            warnings.push(format!(
                "no kart can be between checkpoints[{first}] (CPOI) and the next{others}; \
                 `left` must be on the driver's left, and `direction` must point ahead"
            ));
        }
    }

    /// From 0 at the finish line to 1 at the finish line.
    pub(crate) fn progress(&self, sighting: Sighting) -> Fx {
        let Some((number, count, order)) =
            self.cells.get(sighting.cell).and_then(|cell| cell.place)
        else {
            return Fx::ZERO;
        };
        let through_group = (Fx::whole(number) + sighting.through) / Fx::whole(count);
        (through_group + Fx::whole(order)).mul_round(self.share_of_a_group)
    }

    /// Finds a point, trying the cells nearest to `current` first.
    pub(crate) fn locate(&self, current: usize, point: Vector) -> Option<Sighting> {
        let cell = self.cells.get(current)?;
        let (first, second) = match self.sight(current, point) {
            Ok(sighting) => return Some(sighting),
            Err(through) if through.is_negative() => (&cell.behind, &cell.ahead),
            Err(_) => (&cell.ahead, &cell.behind),
        };
        let mut candidates = first.iter().chain(second).chain(&self.in_group_order);
        candidates.find_map(|&cell| self.sight(cell, point).ok())
    }

    /// Where a point is in a cell, or else how far before or beyond it.
    fn sight(&self, index: usize, point: Vector) -> Result<Sighting, Fx> {
        let (cell, mut through) = (&self.cells[index], -Fx::ONE);
        for &next in &cell.next {
            through = between(cell.line, self.cells[next].line, point.horizontal());
            if INSIDE.contains(&through) {
                let ends_group = cell.place.is_some_and(|(number, count, _)| number + 1 == count);
                let through = if ends_group { through } else { through.clamp(Fx::ZERO, Fx::ONE) };
                return Ok(Sighting { cell: index, through });
            }
        }
        Err(through)
    }
}

fn between(near: Line, far: Line, point: Vector) -> Fx {
    let is_outside = |edge: Vector, to_point: Vector| {
        let (edge, to_point) = (edge >> 4, to_point >> 4);
        (edge.z.mul_round(to_point.x) - edge.x.mul_round(to_point.z)).is_negative()
    };
    if is_outside(near.left - far.left, point - far.left)
        || is_outside(far.right - near.right, point - near.right)
    {
        return -Fx::ONE;
    }
    let past = (point - near.right).dot_round(near.direction);
    past / (past + (point - far.left).dot_round(-far.direction))
}

/// A bent cell may not hold its own middle, so points are tried all over it.
fn holds_ground(near: Line, far: Line) -> bool {
    const SHARES: [Fx; 3] = [Fx(512), Fx::HALF, Fx(3584)];
    let towards = |from: Vector, to: Vector, share: Fx| from + (to - from) * share;
    SHARES.into_iter().any(|along| {
        let left = towards(near.left, far.left, along);
        let right = towards(near.right, far.right, along);
        let is_held = |across| INSIDE.contains(&between(near, far, towards(left, right, across)));
        SHARES.into_iter().any(is_held)
    })
}

/// The cells up to [`NEARBY`] links away, depth first.
fn within_reach(cells: &[Cell], from: usize, links: fn(&Cell) -> &Vec<usize>) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![(from, 0)]);
    while let Some((cell, depth)) = pending.pop() {
        if cell != from && !found.contains(&cell) {
            found.push(cell);
        }
        if depth < NEARBY {
            pending.extend(links(&cells[cell]).iter().rev().map(|&next| (next, depth + 1)));
        }
    }
    found
}

/// The length from a group's start to the finish. `known` also stops a circle of links.
fn length_from(index: usize, map: &Nkm, known: &mut [Option<Fx>; 256]) -> Fx {
    let Some(group) = map.checkpoint_groups.get(index) else { return Fx::ZERO };
    if let Some(length) = known[index] {
        return length;
    }
    known[index] = Some(Fx::ZERO);
    let own = group.points().filter_map(|at| map.checkpoints.get(at)).map(|it| it.distance.0);
    let branches: Vec<_> = group
        .next
        .iter()
        .filter(|&next| next != 0)
        .map(|next| length_from(next, map, known).0)
        .collect();
    let sum = branches.iter().copied().fold(0, i32::wrapping_add);
    let mean = sum.checked_div(branches.len() as i32).unwrap_or(0);
    *known[index].insert(Fx(own.fold(mean, i32::wrapping_add)))
}

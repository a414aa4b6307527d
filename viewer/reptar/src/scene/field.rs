//! Points and segments against the height field.

use cartwheel_core::Fx16;
use cartwheel_reptar::collision::{CELL, CellHalf, Collision, FloorSurface, Probe, Span, Tile};

use crate::maths::{ONE, Vector, ratio, times};

const X: usize = 0;
const Z: usize = 2;
const LAST: i32 = CELL - 1;
/// Each part of the normal of a split cell's diagonal.
const DIAGONAL: i32 = 2896;

/// Where a segment met a face.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Impact {
    pub point: Vector,
    pub normal: Vector,
}

/// How a segment fared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walk {
    Clear,
    Stopped(Impact),
    /// It began in something solid.
    Buried(Impact),
}

impl Walk {
    pub(crate) fn stop(self) -> Option<Impact> {
        if let Self::Stopped(impact) = self { Some(impact) } else { None }
    }

    /// What blocked it, even at its start.
    pub(crate) fn obstacle(self) -> Option<Impact> {
        match self {
            Self::Clear => None,
            Self::Stopped(impact) | Self::Buried(impact) => Some(impact),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Field(pub Collision);

fn cell_corner(point: Vector) -> Vector {
    point.map(|part| part & !LAST).flat()
}

fn normal_or(level: Vector, slope: Option<[Fx16; 3]>) -> Vector {
    slope.map_or(level, |normal| normal.map(|part| part.0).into())
}

impl Field {
    /// The span that a point belongs to. The point may lie under its floor.
    pub(crate) fn span(&self, point: Vector) -> Option<Span<'_>> {
        match self.0.probe(point.to_array()) {
            Probe::Span(span) => Some(span),
            Probe::Outside | Probe::Solid => None,
        }
    }

    /// The floor's y. Where there is no tile, it is the point's own.
    pub(crate) fn floor(&self, point: Vector) -> i32 {
        self.span(point).map_or(point.y, |span| span.floor)
    }

    pub(crate) fn ceiling(&self, point: Vector) -> i32 {
        self.span(point).map_or(point.y, |span| span.ceiling)
    }

    pub(crate) fn floor_normal(&self, point: Vector) -> Vector {
        normal_or(Vector::UP, self.span(point).and_then(|span| self.0.floor_slope(span.tile)))
    }

    pub(crate) fn surface(&self, point: Vector) -> FloorSurface {
        self.span(point).map(|span| span.tile.surface).unwrap_or_default()
    }

    pub(crate) fn is_open(&self, point: Vector) -> bool {
        self.span(point).is_some_and(|span| span.is_open_at(point.y))
    }

    /// Whether a body's origin may be here: in the open, or just on a floor or a ceiling.
    pub(crate) fn admits(&self, point: Vector) -> bool {
        self.span(point).is_some_and(|span| point.y <= span.floor)
    }

    pub(crate) fn is_clear(&self, from: Vector, to: Vector) -> bool {
        self.walk(from, to) == Walk::Clear
    }

    /// Follows a segment from cell to cell.
    pub(crate) fn walk(&self, from: Vector, to: Vector) -> Walk {
        if !self.is_open(from) {
            return Walk::Buried(Impact { point: from, normal: (from - to).normalized() });
        }
        let (mut start, mut wall) = (from, Vector::ZERO);
        while start != to {
            let (end, next_wall) = leave_cell(start, to);
            if let Some(impact) = self.test_cell(start, end, to - start, wall) {
                return Walk::Stopped(impact);
            }
            if end.flat() == to.flat() {
                break;
            }
            (start, wall) = (end, next_wall);
        }
        Walk::Clear
    }

    fn test_cell(&self, start: Vector, end: Vector, way: Vector, wall: Vector) -> Option<Impact> {
        let stack = self.0.stack(start.x, start.z);
        let Some(first) = stack.first().filter(|first| first.is_split) else {
            return self.test_piece(stack.iter(), start, end, wall);
        };
        let tiles_of = |half| stack.iter().filter(move |tile| tile.half == half);
        let half = first.half.at(start.x, start.z);
        match cross_diagonal(half, start, end, way) {
            None => self.test_piece(tiles_of(half), start, end, wall),
            Some((cut, other)) => (self.test_piece(tiles_of(half), start, cut.point, wall))
                .or_else(|| self.test_piece(tiles_of(other), cut.point, end, cut.normal)),
        }
    }

    /// Tests a piece that stays in one stack of tiles. `wall` faces the way by which it came in.
    fn test_piece<'a>(
        &'a self,
        tiles: impl Iterator<Item = &'a Tile>,
        start: Vector,
        end: Vector,
        wall: Vector,
    ) -> Option<Impact> {
        let at_wall = Some(Impact { point: start, normal: wall });
        let span = tiles
            .skip_while(|tile| start.y < self.0.height(tile.ceiling) - CELL)
            .map(|tile| self.0.span(tile, start.x, start.z))
            .find(|span| span.ceiling <= start.y);
        let Some(Span { tile, floor, .. }) = span else { return at_wall };
        let [floor_level, ceiling_level] = [tile.floor, tile.ceiling].map(|it| self.0.height(it));
        if start.y.max(end.y) < floor_level - CELL && end.y > ceiling_level + CELL {
            return None;
        }
        if floor < start.y {
            return at_wall;
        }
        let anchor = cell_corner(start) + Vector::splat(tile.half.anchor());
        let planes = [
            (floor_level, normal_or(Vector::UP, self.0.floor_slope(tile))),
            (ceiling_level, normal_or(-Vector::UP, self.0.ceiling_slope(tile))),
        ];
        let crossings = planes.into_iter().filter_map(|(level, normal)| {
            let (share, point) = cross_plane(start, end, anchor.with_y(level), normal)?;
            (0..=ONE).contains(&share).then_some((share, Impact { point, normal }))
        });
        crossings.min_by_key(|&(share, _)| share).map(|(_, impact)| impact)
    }
}

/// How far along a segment it crosses a plane, and where.
fn cross_plane(from: Vector, to: Vector, on: Vector, normal: Vector) -> Option<(i32, Vector)> {
    let (whole, part) = (normal.dot_floored(to - from), normal.dot_floored(on - from));
    (whole != 0 || part == 0).then(|| (ratio(part, ONE, whole), from + (to - from) * part / whole))
}

/// The first point of a segment beyond its cell, or its end, and the normal of the wall between.
fn leave_cell(start: Vector, to: Vector) -> (Vector, Vector) {
    let (way, corner) = (to - start, cell_corner(start));
    if way.flat() == Vector::ZERO {
        return (to, Vector::ZERO);
    }
    let exit = |axis: usize| corner[axis] + if way[axis] > 0 { CELL } else { -1 };
    let (major, minor) = if way.x.unsigned_abs() < way.z.unsigned_abs() { (Z, X) } else { (X, Z) };
    let drifted =
        start[minor].wrapping_add(ratio(exit(major) - start[major], way[minor], way[major]));
    let minor_leads = match way[minor] {
        0 => false,
        1.. => drifted >= exit(minor),
        _ => drifted <= exit(minor),
    };
    let (lead, other) = if minor_leads { (minor, major) } else { (major, minor) };
    let reached = if way[lead] > 0 { exit(lead).min(to[lead]) } else { exit(lead).max(to[lead]) };
    let mut end = start + way * (reached - start[lead]) / way[lead];
    end[lead] = reached;
    end[other] = end[other].clamp(corner[other], corner[other] + LAST);
    let mut wall = Vector::ZERO;
    wall[lead] = -ONE * way[lead].signum();
    (end, wall)
}

/// Where a piece leaves its half of a split cell, and the half that it enters.
fn cross_diagonal(
    half: CellHalf,
    start: Vector,
    end: Vector,
    way: Vector,
) -> Option<(Impact, CellHalf)> {
    use CellHalf::{HighXHighZ, HighXLowZ, LowXHighZ, LowXLowZ};
    // The crossing is kept just inside the other half, at z = offset + slope * x.
    let (approaches, least_x, slope, offset, other, facing) = match half {
        HighXLowZ => (way.x < way.z, 0, 1, 1, LowXHighZ, [1, 0, -1]),
        LowXLowZ => (-way.x < way.z, 1, -1, CELL, HighXHighZ, [-1, 0, -1]),
        LowXHighZ => (way.x >= way.z, 1, 1, -1, HighXLowZ, [-1, 0, 1]),
        HighXHighZ => (-way.x >= way.z, 0, -1, LAST - 1, LowXLowZ, [1, 0, 1]),
    };
    if !approaches || way.flat() == Vector::ZERO {
        return None;
    }
    let (corner, piece) = (cell_corner(start), end - start);
    let from_diagonal = start - corner - Vector::ahead(if slope < 0 { LAST } else { 0 });
    let part = times(from_diagonal.z, LAST) - times(from_diagonal.x, slope * LAST);
    let whole = times(piece.x, slope * LAST) - times(piece.z, LAST);
    let share = ratio(part, ONE, whole);
    if !(0..=ONE).contains(&share) || (whole == 0 && part != 0) {
        return None;
    }
    let x = (from_diagonal.x + times(piece.x, share)).clamp(least_x, least_x + LAST - 1);
    let point = corner + Vector::new(x, 0, offset + slope * x);
    let major = if way.x.unsigned_abs() < way.z.unsigned_abs() { Z } else { X };
    let y = start.y.wrapping_add(ratio(point[major] - start[major], way.y, way[major]));
    Some((Impact { point: point.with_y(y), normal: Vector::from(facing) * DIAGONAL }, other))
}

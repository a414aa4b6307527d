//! A triangle on the screen: which pixels it covers, and its values at each.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use crate::Cull;

/// Corners snap to sixteenths of a pixel, so that coverage is decided in exact integers.
const SUBPIXELS: i64 = 16;

/// Far beyond the guard band, and small enough that products fit.
const FARTHEST: f32 = 1e6;

/// A vertex on the screen. All but its position is divided by w, and so changes evenly.
#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    pub(super) position: Vec2,
    pub(super) nearness: f32,
    pub(super) inverse_w: f32,
    pub(super) uv: Vec2,
    pub(super) color: Vec4,
}

/// A value that changes evenly across the screen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plane {
    /// At the centre of the triangle's `origin` pixel.
    pub(super) start: f32,
    pub(super) across: f32,
    pub(super) down: f32,
}

/// A pixel is on an edge's inner side where `across`·x + `down`·y + `constant` ≥ 0.
#[derive(Debug, Clone, Copy)]
struct Edge {
    across: i64,
    down: i64,
    constant: i64,
}

impl Edge {
    fn new([x0, y0]: [i64; 2], [x1, y1]: [i64; 2]) -> Self {
        let (across, down) = (y0 - y1, x1 - x0);
        // A centre that lies on an edge belongs to the triangle below it or to its right.
        let is_top_or_left = across > 0 || (across == 0 && down > 0);
        let constant = across * (SUBPIXELS / 2 - x0) + down * (SUBPIXELS / 2 - y0)
            - i64::from(!is_top_or_left);
        Self { across: across * SUBPIXELS, down: down * SUBPIXELS, constant }
    }
}

/// The nearest sixteenth. `floor` would be a call on processors without SSE4.1.
fn snap(coordinate: f32) -> i64 {
    let raised = coordinate.clamp(-FARTHEST, FARTHEST) * SUBPIXELS as f32 + 0.5;
    let whole = raised as i64;
    whole - i64::from(whole as f32 > raised)
}

/// Triangles in the order of their drawing.
pub(super) struct Run {
    triangles: Vec<Triangle>,
    /// Each one's rows again, where a band can scan them quickly.
    rows: Vec<Range<usize>>,
    all_rows: Range<usize>,
}

impl Run {
    pub(super) fn new(triangles: Vec<Triangle>) -> Self {
        let rows: Vec<_> = triangles.iter().map(|triangle| triangle.rows.clone()).collect();
        let all = rows.iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Self { triangles, rows, all_rows: all.unwrap_or_default() }
    }

    /// Those that reach into some rows.
    pub(super) fn crossing(&self, band: Range<usize>) -> impl Iterator<Item = &Triangle> {
        let crosses = move |rows: &Range<usize>| rows.start < band.end && rows.end > band.start;
        let rows = if crosses(&self.all_rows) { &self.rows[..] } else { &[] };
        self.triangles.iter().zip(rows).filter(move |(_, rows)| crosses(rows)).map(|(it, _)| it)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Triangle {
    pub(super) rows: Range<usize>,
    columns: Range<usize>,
    edges: [Edge; 3],
    pub(super) nearness: Plane,
    pub(super) inverse_w: Plane,
    pub(super) uv: [Plane; 2],
    pub(super) color: [Plane; 4],
    /// Whether its colours leave texels as they are.
    pub(super) is_white: bool,
}

impl Triangle {
    /// `None` if it is culled, has no area, or misses the scissor.
    pub(super) fn new(
        mut corners: [Corner; 3],
        cull: Cull,
        [left, top, right, bottom]: [usize; 4],
    ) -> Option<Self> {
        let mut points = corners.map(|corner| corner.position.to_array().map(snap));
        let [a, b, c] = points;
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        // y runs down the screen, so a front face has a negative area.
        let is_front = area < 0;
        if area == 0 || cull == if is_front { Cull::Front } else { Cull::Back } {
            return None;
        }
        if is_front {
            points.swap(1, 2);
            corners.swap(1, 2);
        }

        let centres = |axis: usize, low: usize, high: usize| {
            let first_from =
                |edge: i64| (edge + SUBPIXELS / 2 - 1).div_euclid(SUBPIXELS).max(0) as usize;
            let [a, b, c] = points.map(|point| point[axis]);
            first_from(a.min(b).min(c)).max(low)..first_from(a.max(b).max(c)).min(high)
        };
        let (columns, rows) = (centres(0, left, right), centres(1, top, bottom));
        if columns.is_empty() || rows.is_empty() {
            return None;
        }

        let [a, b, c] = points.map(|point| Vec2::from(point.map(|v| v as f32 / SUBPIXELS as f32)));
        let (first, second) = (b - a, c - a);
        let inverse_area = (SUBPIXELS * SUBPIXELS) as f32 / area.abs() as f32;
        let origin = Vec2::new(columns.start as f32, rows.start as f32) + 0.5 - a;
        let [a, b, c] = &corners;
        let plane = |at_a: f32, at_b: f32, at_c: f32| {
            let across = ((at_b - at_a) * second.y - (at_c - at_a) * first.y) * inverse_area;
            let down = ((at_c - at_a) * first.x - (at_b - at_a) * second.x) * inverse_area;
            Plane { start: at_a + across * origin.x + down * origin.y, across, down }
        };
        Some(Self {
            edges: [0, 1, 2].map(|from| Edge::new(points[from], points[(from + 1) % 3])),
            nearness: plane(a.nearness, b.nearness, c.nearness),
            inverse_w: plane(a.inverse_w, b.inverse_w, c.inverse_w),
            uv: [0, 1].map(|axis| plane(a.uv[axis], b.uv[axis], c.uv[axis])),
            color: [0, 1, 2, 3]
                .map(|channel| plane(a.color[channel], b.color[channel], c.color[channel])),
            is_white: corners.iter().all(|it| it.color.truncate() == Vec3::splat(it.inverse_w)),
            rows,
            columns,
        })
    }

    /// The pixel from which its planes are measured.
    pub(super) fn origin(&self) -> [usize; 2] {
        [self.columns.start, self.rows.start]
    }

    /// The pixels that it covers in a row.
    pub(super) fn span(&self, y: usize) -> Range<usize> {
        let (mut start, mut end) = (self.columns.start as i64, self.columns.end as i64);
        for edge in &self.edges {
            let at_left = edge.down * y as i64 + edge.constant;
            match edge.across {
                1.. => start = start.max(-at_left.div_euclid(edge.across)),
                ..0 => end = end.min(at_left.div_euclid(-edge.across) + 1),
                0 if at_left < 0 => return 0..0,
                0 => {}
            }
        }
        start as usize..end.max(start) as usize
    }
}

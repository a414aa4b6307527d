//! Angles, by the disc's own tables.

use cartwheel_reptar::tables::Maths;

use super::{HALF_TURN, Matrix, ONE, QUARTER_TURN, Vector, ratio, times, wrap};

/// x, y, z and w.
pub(crate) type Quaternion = [i32; 4];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Angles {
    /// The heading: 0 faces +z, and 1024 faces +x.
    pub yaw: i32,
    pub pitch: i32,
    pub roll: i32,
}

impl From<i32> for Angles {
    fn from(yaw: i32) -> Self {
        Self { yaw, pitch: 0, roll: 0 }
    }
}

#[derive(Debug)]
pub(crate) struct Trig(Maths);

/// An entry that an edited table lacks is 0.
fn entry<T: Copy + Into<i32>>(table: &[T], index: i32) -> i32 {
    table.get(index as usize).map_or(0, |&value| value.into())
}

impl Trig {
    pub(crate) fn new(tables: Maths) -> Self {
        Self(tables)
    }

    pub(crate) fn sin(&self, angle: i32) -> i32 {
        let within_half = wrap(angle) % HALF_TURN;
        let size = entry(&self.0.sines, within_half.min(HALF_TURN - within_half));
        if wrap(angle) > HALF_TURN { -size } else { size }
    }

    pub(crate) fn cos(&self, angle: i32) -> i32 {
        self.sin(angle.wrapping_add(QUARTER_TURN))
    }

    pub(crate) fn acos(&self, cosine: i32) -> i32 {
        match cosine.clamp(-ONE, ONE) {
            0 => QUARTER_TURN,
            cosine @ 1.. => entry(&self.0.arc_cosines, ONE - cosine),
            cosine => HALF_TURN - entry(&self.0.arc_cosines, ONE + cosine),
        }
    }

    pub(crate) fn asin(&self, sine: i32) -> i32 {
        QUARTER_TURN - self.acos(sine)
    }

    pub(crate) fn atan2(&self, across: i32, along: i32) -> i32 {
        let [side, front] = [across, along].map(i32::unsigned_abs);
        let index = match (side.min(front), side.max(front)) {
            (_, 0) => return 0,
            (small, large) if small < 1 << 21 => (small << 10) / large,
            (small, large) => small / (large >> 10),
        };
        let acute = entry(&self.0.arc_tangents, index as i32);
        let angle = if side < front { acute } else { QUARTER_TURN - acute };
        let angle = if along < 0 { HALF_TURN - angle } else { angle };
        if across < 0 { -angle } else { angle }
    }

    /// The heading that faces along a vector.
    pub(crate) fn bearing(&self, way: Vector) -> i32 {
        wrap(self.atan2(way.x, way.z))
    }

    /// The angles that face along a vector.
    pub(crate) fn aim(&self, way: Vector) -> Angles {
        let unit = way.unit();
        Angles { yaw: self.atan2(unit.x, unit.z), pitch: -self.asin(unit.y), roll: 0 }
    }

    /// The flat direction of a heading, straight from the table.
    pub(crate) fn direction(&self, heading: i32) -> Vector {
        Vector::new(self.sin(heading), 0, self.cos(heading))
    }

    fn euler(&self, Angles { yaw, pitch, roll }: Angles) -> Matrix {
        let [(sa, ca), (sb, cb), (sc, cc)] =
            [yaw, pitch, roll].map(|angle| (self.sin(angle), self.cos(angle)));
        let pitched = |a, b| times(times(a, b), sb);
        Matrix::new([
            [times(cc, ca) + pitched(sc, sa), times(sc, cb), pitched(sc, ca) - times(cc, sa)],
            [pitched(cc, sa) - times(sc, ca), times(cc, cb), pitched(cc, ca) + times(sc, sa)],
            [times(cb, sa), -sb, times(cb, ca)],
        ])
    }

    /// The rotation out of the axes of something that has these angles.
    pub(crate) fn to_world(&self, angles: impl Into<Angles>) -> Matrix {
        self.euler(angles.into()).transposed().orthonormalized()
    }

    /// The rotation into those axes. It is not quite the transpose of the other.
    pub(crate) fn to_local(&self, angles: impl Into<Angles>) -> Matrix {
        self.euler(angles.into()).orthonormalized()
    }

    /// The angles of a placement's quaternion.
    pub(crate) fn angles_of(&self, rotation: Quaternion) -> Angles {
        let [first, second, third] = Matrix::from_key(rotation).orthonormalized().rows;
        let pitch = -self.asin(third.y);
        let (yaw, roll) = if pitch.abs() == QUARTER_TURN {
            (self.atan2(second.x, second.z), 0)
        } else {
            (self.atan2(-first.z, third.z), self.atan2(-second.x, second.y))
        };
        Angles { yaw: wrap(yaw), pitch, roll }
    }

    /// The way along a face for something that came from `back`, and its slant: 0 is head-on.
    pub(crate) fn tangent(&self, back: Vector, normal: Vector) -> (Vector, i32) {
        self.deflect(back, normal, 1)
    }

    /// The same, but thrown back off the face.
    pub(crate) fn mirror(&self, back: Vector, normal: Vector) -> (Vector, i32) {
        self.deflect(back, normal, 2)
    }

    fn deflect(&self, back: Vector, normal: Vector, push: i32) -> (Vector, i32) {
        let [back, normal] = [back, normal].map(Vector::normalized);
        let cosine = normal.dot(back);
        ((normal.times(push * cosine) - back).normalized(), self.acos(cosine))
    }

    /// The rotation that lies `share` of the way between two keys.
    pub(crate) fn blend(&self, from: Quaternion, to: Quaternion, share: i32) -> Quaternion {
        const NEARLY_EQUAL: i32 = 3840;
        let cosine = (0..4).map(|part| from[part] * to[part]).sum::<i32>() / ONE;
        let [first, second] = if cosine.abs() > NEARLY_EQUAL {
            [ONE - share, share]
        } else {
            let arc = self.acos(cosine.abs());
            let covered = times(share, arc);
            [arc - covered, covered].map(|angle| ratio(self.sin(angle), ONE, self.sin(arc)))
        };
        let second = if cosine < 0 { -second } else { second };
        std::array::from_fn(|part| {
            from[part].wrapping_mul(first).wrapping_add(to[part].wrapping_mul(second)) / ONE
        })
    }
}

//! The tables behind the game's trigonometry. Exact play needs their own rounding.

use std::f64::consts::TAU;

use cartwheel_core::Result;
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check_fits, list};

/// Each table's address and length.
const SINES: (u32, usize) = (0x800b_cd50, 1025);
const ARC_COSINES: (u32, usize) = (0x800b_4598, 4097);
const ARC_TANGENTS: (u32, usize) = (0x800c_1710, 1025);
const RECIPROCAL_ROOTS: (u32, usize) = (0x800b_d584, 192);

/// 4096 stands for both one and a whole turn.
const ONE: f64 = 4096.0;

/// The four tables, as stored: 4096 is both one and a whole turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Maths {
    /// The sine of angle k, over a quarter turn.
    pub sines: Vec<i16>,
    /// The angle whose cosine is (4096 - k) / 4096.
    pub arc_cosines: Vec<u16>,
    /// The angle whose tangent is k / 1024.
    pub arc_tangents: Vec<i16>,
    /// The square root of 2^30 / (64 + k).
    pub reciprocal_roots: Vec<i16>,
}

impl Maths {
    /// Reads the tables.
    pub fn read(executable: &Executable) -> Result<Self> {
        Ok(Self {
            sines: list(executable, SINES.0, SINES.1, "the sines")?,
            arc_cosines: list(executable, ARC_COSINES.0, ARC_COSINES.1, "the arc cosines")?,
            arc_tangents: list(executable, ARC_TANGENTS.0, ARC_TANGENTS.1, "the arc tangents")?,
            reciprocal_roots: list(
                executable,
                RECIPROCAL_ROOTS.0,
                RECIPROCAL_ROOTS.1,
                "the roots",
            )?,
        })
    }

    /// The tables worked out afresh, for a disc of one's own. Angles are rounded to the nearest.
    pub fn computed() -> Self {
        fn table<T>((_, length): (u32, usize), entry: impl Fn(f64) -> T) -> Vec<T> {
            (0..length).map(|k| entry(k as f64)).collect()
        }
        let angle = |radians: f64| (radians / TAU * ONE).round();
        Self {
            sines: table(SINES, |k| ((k / ONE * TAU).sin() * ONE).round() as i16),
            arc_cosines: table(ARC_COSINES, |k| angle((1.0 - k / ONE).acos()) as u16),
            arc_tangents: table(ARC_TANGENTS, |k| angle((k / 1024.0).atan()) as i16),
            reciprocal_roots: table(RECIPROCAL_ROOTS, |k| {
                (f64::from(1 << 30) / (64.0 + k)).sqrt() as i16
            }),
        }
    }

    /// Puts the tables into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        check_fits(&self.arc_cosines, ARC_COSINES.1, "a table of maths")?;
        executable.put(ARC_COSINES.0, &self.arc_cosines)?;
        for ((address, room), table) in [
            (SINES, &self.sines),
            (ARC_TANGENTS, &self.arc_tangents),
            (RECIPROCAL_ROOTS, &self.reciprocal_roots),
        ] {
            check_fits(table, room, "a table of maths")?;
            executable.put(address, table)?;
        }
        Ok(())
    }
}

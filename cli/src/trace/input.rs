//! The list of cases, and each case's script.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cartwheel_core::{Fx16, Fx32, Rgb555};
use cartwheel_particles::math::{Angle, Vector};
use cartwheel_particles::{Camera, DrawOrder, Emitter, HalfRate, Settings};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The rows of a CSV file by their column names, each with its line. Empty rows are skipped.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<(u64, T)>> {
    let rows = || -> Result<_> {
        let bytes = std::fs::read(path)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let mut reader = csv::ReaderBuilder::new()
            .trim(csv::Trim::All)
            .flexible(true)
            .from_reader(text.as_bytes());
        let header: csv::StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();
        ensure!(header.len() > 1, "its first line must name the columns, with commas between them");
        let mut rows = Vec::new();
        for record in reader.records() {
            let mut record = record?;
            let line = record.position().map_or(0, csv::Position::line);
            if record.iter().any(|field| !field.is_empty()) {
                (record.len()..header.len()).for_each(|_| record.push_field(""));
                let row = record
                    .deserialize(Some(&header))
                    .map_err(|error| row_error(&error, &header, line))?;
                rows.push((line, row));
            }
        }
        Ok(rows)
    };
    rows().with_context(|| format!("cannot read {}", path.display()))
}

fn row_error(error: &csv::Error, header: &csv::StringRecord, line: u64) -> anyhow::Error {
    let csv::ErrorKind::Deserialize { err, .. } = error.kind() else { return anyhow!("{error}") };
    match err.field().and_then(|field| header.get(field as usize)) {
        Some(column) => anyhow!("line {line}, column {column}: {}", err.kind()),
        None => anyhow!("line {line}: {}", err.kind()),
    }
}

/// A row of the case list.
#[derive(Debug, Deserialize)]
pub(super) struct Case {
    #[serde(rename = "case")]
    pub(super) name: String,
    pub(super) ticks: usize,
    pub(super) seed: u32,
    emitter_slots: u16,
    particle_slots: u16,
    polygon_fixed: u8,
    polygon_min: u8,
    polygon_max: u8,
    oldest_first: u8,
    pub(super) draw_every: usize,
    v00: i32,
    v01: i32,
    v02: i32,
    v10: i32,
    v11: i32,
    v12: i32,
    v20: i32,
    v21: i32,
    v22: i32,
    v30: i32,
    v31: i32,
    v32: i32,
}

impl Case {
    pub(super) fn settings(&self) -> Result<Settings> {
        let ids = [self.polygon_fixed, self.polygon_min, self.polygon_max];
        ensure!(
            ids.iter().all(|&id| id < 64),
            "polygon ids run from 0 to 63, but the case has {ids:?}"
        );
        let mut settings = Settings::default();
        settings.emitter_slots = self.emitter_slots;
        settings.particle_slots = self.particle_slots;
        [settings.fixed_id, settings.lowest_id, settings.highest_id] = ids;
        settings.draw_order =
            if self.oldest_first == 0 { DrawOrder::NewestFirst } else { DrawOrder::OldestFirst };
        Ok(settings)
    }

    pub(super) fn camera(&self) -> Camera {
        let rows = [
            [self.v00, self.v01, self.v02],
            [self.v10, self.v11, self.v12],
            [self.v20, self.v21, self.v22],
        ];
        Camera {
            rotation: rows.map(Vector::from),
            translation: Vector::new(self.v30, self.v31, self.v32),
        }
    }
}

/// A row of a script.
#[derive(Debug, Deserialize)]
pub(super) struct Step {
    pub(super) tick: usize,
    op: String,
    pub(super) emitter: String,
    a: Option<i32>,
    b: Option<i32>,
    c: Option<i32>,
    d: Option<i32>,
}

pub(super) enum Action {
    Create(usize, Vector),
    Delete,
    Burst,
    Change(Box<dyn Fn(&mut Emitter)>),
}

/// An action that sets one of an emitter's values.
fn set<T: Copy + 'static>(field: fn(&mut Emitter) -> &mut T, value: T) -> Action {
    Action::Change(Box::new(move |emitter| *field(emitter) = value))
}

impl Step {
    /// A value too wide for its field loses its high bits, as it would on the console.
    pub(super) fn action(&self) -> Result<Action> {
        let op = &self.op.to_lowercase();
        let given = |value: Option<i32>, name| {
            value.with_context(|| format!("{op} needs a value in column {name}"))
        };
        let (a, b, c) = (|| given(self.a, "a"), || given(self.b, "b"), || given(self.c, "c"));
        let vector = || Ok::<_, anyhow::Error>(Vector::new(a()?, b()?, c()?));
        Ok(match op.as_str() {
            "create" => {
                let resource = a()?.try_into().context("a resource's number cannot be negative")?;
                Action::Create(resource, Vector::new(b()?, c()?, given(self.d, "d")?))
            }
            "delete" => Action::Delete,
            "burst" => Action::Burst,
            "position" => {
                let position = vector()?;
                Action::Change(Box::new(move |emitter| emitter.move_to(position)))
            }
            "velocity" => set(|e| &mut e.velocity, vector()?),
            "birth_velocity" => set(|e| &mut e.birth_velocity, vector()?),
            "axis" => set(|e| &mut e.axis, vector()?.to_array().map(|value| Fx16(value as i16))),
            "angle" => set(|e| &mut e.angle, Angle(a()? as u16)),
            "rate" => set(|e| &mut e.rate, Fx32(a()?)),
            "radius" => set(|e| &mut e.radius, Fx32(a()?)),
            "length" => set(|e| &mut e.length, Fx32(a()?)),
            "radial_speed" => set(|e| &mut e.radial_speed, Fx32(a()?)),
            "axial_speed" => set(|e| &mut e.axial_speed, Fx32(a()?)),
            "size" => set(|e| &mut e.size, Fx32(a()?)),
            "particle_life" => set(|e| &mut e.particle_life, a()? as u16),
            "interval" => set(|e| &mut e.interval, a()? as u8),
            "alpha" => set(|e| &mut e.alpha, a()? as u8),
            "tint" => set(|e| &mut e.tint, Rgb555::from_bits(a()? as u16)),
            "half_rate" => {
                let rates = [HalfRate::Off, HalfRate::EvenTicks, HalfRate::OddTicks];
                set(
                    |e| &mut e.half_rate,
                    *rates.get(a()? as usize).context("half_rate is 0, 1 or 2")?,
                )
            }
            // The library marks "no override" with the lowest number.
            "plane_y" => set(|e| &mut e.plane_height, Some(Fx32(a()?)).filter(|&y| y != Fx32::MIN)),
            "stop" => set(|e| &mut e.is_stopped, a()? != 0),
            "hold_births" => set(|e| &mut e.holds_births, a()? != 0),
            "freeze" => set(|e| &mut e.is_frozen, a()? != 0),
            "hide" => set(|e| &mut e.is_hidden, a()? != 0),
            _ => bail!("there is no op {op:?}"),
        })
    }
}

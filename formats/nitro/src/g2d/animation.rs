//! NANR: sequences of cells.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Context, Error, Fx32, Reader, Result, Warnings, Writer, limits, narrow};
use glam::{DAffine2, DVec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canvas, PADDING, Rect, labels};

const HEADER_SIZE: usize = 24;
const TURN: f64 = 65536.0;
const VALUE_FILL: u8 = 0xCC;
/// Sequences can share their frames, so the file's size does not bound them.
const MOST_FRAMES: usize = 1 << 17;
const OF_CELLS: u16 = 1;
const OF_MULTI_CELLS: u16 = 2;

/// A bank of sprite animations.
#[derive(Debug, Clone, PartialEq)]
pub struct Animations {
    /// The animations.
    pub sequences: Vec<Sequence>,
}

/// One animation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    /// Its label, which may be empty.
    pub name: String,
    /// How it runs through its frames.
    pub mode: PlayMode,
    /// The frame that a loop, or the way back, returns to.
    pub loop_start: u16,
    /// Whether its frames name groups of cells in an NMCR file, rather than cells.
    pub is_of_multi_cells: bool,
    /// Its frames.
    pub frames: Vec<Frame>,
}

/// How a sequence runs through its frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[brw(repr = u32)]
#[serde(rename_all = "snake_case")]
pub enum PlayMode {
    /// To the end.
    Once = 1,
    /// To the end, again and again.
    Loop,
    /// To the end and back.
    ThereAndBack,
    /// To the end and back, again and again.
    ThereAndBackLoop,
}

/// A cell, which is scaled, then turned, then moved.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// The cell's number.
    pub cell: u16,
    /// Sixtieths of a second. A frame of 0 is passed over.
    pub duration: u16,
    /// Its scale across and down.
    pub scale: [Fx32; 2],
    /// Degrees clockwise.
    pub rotation: f64,
    /// Pixels across and down.
    pub offset: [i16; 2],
}

#[derive(BinRead, BinWrite, Clone, Copy)]
#[brw(repr = u16)]
enum ValueKind {
    Cell,
    Transformed,
    Moved,
}

#[derive(BinRead, BinWrite)]
struct SequenceEntry {
    frame_count: u16,
    loop_start: u16,
    value_kind: ValueKind,
    target: u16,
    /// `None` for a number that is no mode.
    #[br(try, pad_size_to = 4)]
    mode: Option<PlayMode>,
    frames_offset: u32,
}

impl Frame {
    /// A cell, shown as it is.
    pub fn new(cell: u16, duration: u16) -> Self {
        Self { cell, duration, scale: [Fx32::ONE; 2], rotation: 0.0, offset: [0; 2] }
    }

    fn read(frames: &mut Reader, values: Reader, kind: ValueKind) -> Result<Self> {
        let (offset, duration, _): (u32, u16, u16) = frames.read("a frame")?;
        let mut value = values.at(offset as usize, "a frame's value")?;
        let plain = Self::new(value.u16("a frame's cell")?, duration);
        Ok(match kind {
            ValueKind::Cell => plain,
            ValueKind::Transformed => {
                let (angle, scale, offset): (u16, _, _) = value.read("a frame's transform")?;
                Self { scale, rotation: f64::from(angle) * 360.0 / TURN, offset, ..plain }
            }
            ValueKind::Moved => {
                let (_, offset): (u16, _) = value.read("a frame's offset")?;
                Self { offset, ..plain }
            }
        })
    }

    fn transform(&self) -> DAffine2 {
        let scale = self.scale.map(Fx32::to_f64).into();
        let offset = self.offset.map(f64::from).into();
        DAffine2::from_scale_angle_translation(scale, self.rotation.to_radians(), offset)
    }

    /// What it covers, given what its cell covers.
    pub fn rect(&self, cell: Rect) -> Rect {
        let origin = DVec2::new(cell.x.into(), cell.y.into());
        let size = DVec2::new(cell.width as f64, cell.height as f64);
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(|corner| self.transform().transform_point2(origin + corner * size));
        let low = corners.into_iter().fold(DVec2::MAX, DVec2::min).round();
        let high = corners.into_iter().fold(DVec2::MIN, DVec2::max).round();
        let size = (high - low).max(DVec2::ONE);
        Rect { x: low.x as i32, y: low.y as i32, width: size.x as usize, height: size.y as usize }
    }

    /// Draws its cell, in place, on a canvas that covers `rect`.
    pub fn draw(&self, cell: &Canvas, rect: Rect) -> Result<Canvas> {
        let mut canvas = Canvas::new(rect)?;
        if !self.scale.contains(&Fx32::ZERO) {
            let inverse = self.transform().inverse();
            for (x, y) in rect.points() {
                let from = inverse.transform_point2(DVec2::new(x.into(), y.into()) + 0.5).floor();
                canvas.plot(x, y, cell.number_at(from.x as i32, from.y as i32));
            }
        }
        Ok(canvas)
    }
}

impl Sequence {
    /// Whether it never stops.
    pub fn loops(&self) -> bool {
        matches!(self.mode, PlayMode::Loop | PlayMode::ThereAndBackLoop)
    }

    /// The frames that are shown before the loop's start, and those shown in one round from it.
    pub fn timeline(&self) -> (Vec<Frame>, Vec<Frame>) {
        let start = usize::from(self.loop_start).min(self.frames.len().saturating_sub(1));
        let (intro, forward) = self.frames.split_at(start);
        let back = match self.mode {
            PlayMode::Once | PlayMode::Loop => 0..0,
            PlayMode::ThereAndBack => 0..forward.len().saturating_sub(1),
            PlayMode::ThereAndBackLoop => 1..forward.len().saturating_sub(1),
        };
        let round = forward.iter().chain(back.rev().map(|at| &forward[at]));
        let is_shown = |frame: &Frame| frame.duration > 0;
        (
            intro.iter().copied().filter(is_shown).collect(),
            round.copied().filter(is_shown).collect(),
        )
    }
}

impl Animations {
    /// Reads a NANR file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = super::open(bytes, b"RNAN", warnings)?;
        let mut body = file.require(b"KNBA")?.from_tag.at(8, "the animations' header")?;
        let (count, _, offsets): (u16, u16, [u32; 3]) = body.read("the animations' header")?;
        let [table, frames, values] = offsets.map(|offset| body.at(offset as usize, "a table"));
        let (mut table, frames, values) = (table?, frames?, values?);
        let mut names = labels::read(&file).into_iter();
        let mut total = 0;
        let mut read_sequence = || {
            let entry: SequenceEntry = table.read("its entry")?;
            total += usize::from(entry.frame_count);
            limits::check(total, MOST_FRAMES, "frames")?;
            let mut list = frames.at(entry.frames_offset as usize, "its frames")?;
            let frames =
                (0..entry.frame_count).map(|_| Frame::read(&mut list, values, entry.value_kind));
            if entry.mode.is_none() {
                warnings.push("a sequence's mode is not 1 to 4, so it plays once");
            }
            Ok(Sequence {
                name: names.next().unwrap_or_default(),
                mode: entry.mode.unwrap_or(PlayMode::Once),
                loop_start: entry.loop_start,
                is_of_multi_cells: entry.target == OF_MULTI_CELLS,
                frames: frames.collect::<Result<_>>()?,
            })
        };
        let sequences =
            (0..count).map(|index| read_sequence().within(|| format!("sequence {index}")));
        Ok(Self { sequences: sequences.collect::<Result<_>>()? })
    }

    /// Writes a NANR file, with each sequence in the shortest form that holds it.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (mut table, mut frames, mut values) = (Writer::new(), Writer::new(), Writer::new());
        for sequence in &self.sequences {
            let all = |holds: fn(&Frame) -> bool| sequence.frames.iter().all(holds);
            let value_kind =
                match all(|frame| frame.scale == [Fx32::ONE; 2] && frame.rotation == 0.0) {
                    true if all(|frame| frame.offset == [0; 2]) => ValueKind::Cell,
                    true => ValueKind::Moved,
                    false => ValueKind::Transformed,
                };
            table.put(SequenceEntry {
                frame_count: narrow(sequence.frames.len(), "a sequence's frame count")?,
                loop_start: sequence.loop_start,
                value_kind,
                target: if sequence.is_of_multi_cells { OF_MULTI_CELLS } else { OF_CELLS },
                mode: Some(sequence.mode),
                frames_offset: narrow(frames.position(), "the frames' offset")?,
            });
            for frame in &sequence.frames {
                if !frame.rotation.is_finite() {
                    return Err(Error::invalid_value("a frame's rotation is not a number"));
                }
                frames.put(narrow::<u32>(values.position(), "a value's offset")?);
                frames.put([frame.duration, PADDING]);
                let angle = (frame.rotation / 360.0 * TURN).round().rem_euclid(TURN) as u16;
                match value_kind {
                    ValueKind::Cell => values.put(frame.cell),
                    ValueKind::Transformed => {
                        values.put(([frame.cell, angle], frame.scale, frame.offset))
                    }
                    ValueKind::Moved => values.put(([frame.cell, PADDING], frame.offset)),
                };
            }
            values.align(4, VALUE_FILL);
        }
        let total = self.sequences.iter().map(|sequence| sequence.frames.len()).sum();
        let mut body = Writer::new();
        body.put(narrow::<u16>(self.sequences.len(), "the sequence count")?);
        body.put(narrow::<u16>(total, "the frame count")?).zeros(HEADER_SIZE - 4);
        for (index, part) in [table, frames, values].iter().enumerate() {
            let offset: u32 = narrow(body.position(), "a table's offset")?;
            body.put_at(4 + 4 * index, offset).bytes(part.as_slice());
        }
        let labels =
            self.sequences.iter().map(|sequence| sequence.name.as_str()).collect::<Vec<_>>();
        labels::write(b"RNAN", (*b"KNBA", body.finish()), &labels)
    }
}

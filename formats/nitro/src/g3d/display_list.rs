//! The packed commands that feed the 3D engine.

use cartwheel_core::{Fx16, Fx32, Reader, Result, Rgb555, Warnings, Writer};

/// What the vertices after a [`GpuCommand::Begin`] make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PrimitiveKind {
    /// Separate triangles.
    Triangles,
    /// Separate quads.
    Quads,
    /// Triangles that each share an edge with the last.
    TriangleStrip,
    /// Quads that each share an edge with the last.
    QuadStrip,
}

/// A command of a display list. Colour, normal and coordinates hold until they are set again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GpuCommand {
    /// Starts a run of polygons.
    Begin(PrimitiveKind),
    /// Makes a stack slot the current matrix.
    LoadSlot(u8),
    /// Scales the vertices that follow, until the matrix is replaced.
    Scale([Fx32; 3]),
    /// Sets the vertex colour.
    Color(Rgb555),
    /// Sets the vertex colour by lighting this normal, whose components are in 512ths.
    Normal([i16; 3]),
    /// Sets the texture coordinates, in 16ths of a texel.
    TexCoord([i16; 2]),
    /// Adds a vertex. The short forms are resolved to this one.
    Vertex([Fx16; 3]),
}

mod opcode {
    pub(super) const LOAD_SLOT: u8 = 0x14;
    pub(super) const SCALE: u8 = 0x1B;
    pub(super) const COLOR: u8 = 0x20;
    pub(super) const NORMAL: u8 = 0x21;
    pub(super) const TEX_COORD: u8 = 0x22;
    pub(super) const VERTEX: u8 = 0x23;
    pub(super) const VERTEX_SHORT: u8 = 0x24;
    pub(super) const VERTEX_XY: u8 = 0x25;
    pub(super) const VERTEX_XZ: u8 = 0x26;
    pub(super) const VERTEX_YZ: u8 = 0x27;
    pub(super) const VERTEX_STEP: u8 = 0x28;
    pub(super) const BEGIN: u8 = 0x40;
    pub(super) const END: u8 = 0x41;

    /// The words that follow an opcode, if the hardware has it.
    pub(super) fn parameter_words(opcode: u8) -> Option<usize> {
        Some(match opcode {
            0x00 | 0x11 | 0x15 | END => 0,
            0x10 | 0x12..=LOAD_SLOT | COLOR..=TEX_COORD | VERTEX_SHORT..=0x2B => 1,
            0x30..=0x33 | BEGIN | 0x50 | 0x60 | 0x72 => 1,
            VERTEX | 0x71 => 2,
            SCALE | 0x1C | 0x70 => 3,
            0x1A => 9,
            0x17 | 0x19 => 12,
            0x16 | 0x18 => 16,
            0x34 => 32,
            _ => return None,
        })
    }
}

/// Reads a whole list, leaving out the commands that do not shape a model.
pub(super) fn read(mut list: Reader, warnings: &mut Warnings) -> Result<Vec<GpuCommand>> {
    let mut commands = Vec::with_capacity(list.remaining() / 6);
    let mut last_vertex = [0; 3];
    while list.remaining() >= 4 {
        let group = list;
        for code in list.array::<4>("a group of opcodes")? {
            let words = opcode::parameter_words(code)
                .ok_or_else(|| group.malformed(format!("{code:#04x} is no 3D engine command")))?;
            let Ok(parameters) = list.take(4 * words, "a command") else {
                warnings.push("a display list's size ends it inside a command");
                return Ok(commands);
            };
            commands.extend(command(code, parameters, &mut last_vertex, warnings)?);
        }
    }
    Ok(commands)
}

fn command(
    code: u8,
    mut parameters: Reader,
    vertex: &mut [i16; 3],
    warnings: &mut Warnings,
) -> Result<Option<GpuCommand>> {
    use PrimitiveKind::*;
    let word = parameters.rest().first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    let (low, high) = (word as i16, (word >> 16) as i16);
    let tens = || [22, 12, 2].map(|shift| ((word << shift) as i32 >> 22) as i16);
    let move_to = |position: [i16; 3]| GpuCommand::Vertex(position.map(Fx16));
    let [x, y, z] = *vertex;
    let command = match code {
        opcode::BEGIN => {
            GpuCommand::Begin([Triangles, Quads, TriangleStrip, QuadStrip][word as usize & 3])
        }
        opcode::LOAD_SLOT => GpuCommand::LoadSlot(word as u8 & 31),
        opcode::SCALE => GpuCommand::Scale(parameters.read("a scale")?),
        opcode::COLOR => GpuCommand::Color(Rgb555::from_bits(word as u16)),
        opcode::NORMAL => GpuCommand::Normal(tens()),
        opcode::TEX_COORD => GpuCommand::TexCoord([low, high]),
        opcode::VERTEX => move_to([low, high, parameters.at(4, "z")?.u16("z")? as i16]),
        opcode::VERTEX_SHORT => move_to(tens().map(|value| value << 6)),
        opcode::VERTEX_XY => move_to([low, high, z]),
        opcode::VERTEX_XZ => move_to([low, y, high]),
        opcode::VERTEX_YZ => move_to([x, low, high]),
        opcode::VERTEX_STEP => {
            let [dx, dy, dz] = tens();
            move_to([x.wrapping_add(dx), y.wrapping_add(dy), z.wrapping_add(dz)])
        }
        0 | opcode::END => return Ok(None),
        _ => {
            warnings.push(format!("a display list's command {code:#04x} is ignored"));
            return Ok(None);
        }
    };
    if let GpuCommand::Vertex(position) = command {
        *vertex = position.map(|value| value.0);
    }
    Ok(Some(command))
}

/// Packs a list. Every vertex takes the full form.
pub(super) fn write(commands: &[GpuCommand]) -> Vec<u8> {
    let mut packed: Vec<(u8, Writer)> = Vec::new();
    let mut is_open = false;
    for &command in commands {
        if matches!(command, GpuCommand::Begin(_)) && std::mem::replace(&mut is_open, true) {
            packed.push((opcode::END, Writer::new()));
        }
        let mut out = Writer::new();
        let (code, _) = match command {
            GpuCommand::Begin(kind) => (opcode::BEGIN, out.put(kind as u8)),
            GpuCommand::LoadSlot(slot) => (opcode::LOAD_SLOT, out.put(slot)),
            GpuCommand::Scale(scale) => (opcode::SCALE, out.put(scale)),
            GpuCommand::Color(color) => (opcode::COLOR, out.put(color)),
            GpuCommand::Normal(normal) => {
                let [x, y, z] = normal.map(|value| value.clamp(-512, 511) as u32 & 0x3FF);
                (opcode::NORMAL, out.put(x | y << 10 | z << 20))
            }
            GpuCommand::TexCoord(coordinates) => (opcode::TEX_COORD, out.put(coordinates)),
            GpuCommand::Vertex(position) => (opcode::VERTEX, out.put(position)),
        };
        packed.push((code, out));
    }
    packed.extend(is_open.then(|| (opcode::END, Writer::new())));

    let mut out = Writer::new();
    for group in packed.chunks(4) {
        out.put(group.iter().map(|(code, _)| *code).collect::<Vec<_>>()).align(4, 0);
        for (_, parameters) in group {
            out.bytes(parameters.as_slice()).align(4, 0);
        }
    }
    out.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_words(words: &[u32]) -> Result<(Vec<GpuCommand>, Vec<String>)> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut warnings = Warnings::new();
        Ok((read(Reader::new(&bytes), &mut warnings)?, warnings.into_vec()))
    }

    #[test]
    fn short_vertex_forms_build_on_the_last_vertex() {
        let (commands, _) = read_words(&[
            0x2726_2523,
            0xFFFE_0001,
            3,
            0x0005_0004,
            0x0007_0006,
            0x0009_0008,
            0x0000_2428,
            0x3FF | 2 << 20,
            0x200 | 1 << 10,
        ])
        .unwrap();
        let expected = [[1, -2, 3], [4, 5, 3], [6, 5, 7], [6, 8, 9], [5, 8, 11], [-32768, 64, 0]];
        assert_eq!(commands, expected.map(|position| GpuCommand::Vertex(position.map(Fx16))));
    }

    #[test]
    fn other_hardware_commands_are_skipped_and_no_command_is_malformed() {
        let (commands, warnings) = read_words(&[0x0000_201C, 1, 2, 3, 31]).unwrap();
        assert_eq!((commands, warnings.len()), (vec![GpuCommand::Color(Rgb555::new(31, 0, 0))], 1));
        assert_eq!(read_words(&[0, 0x0000_9900]).unwrap_err().offset(), Some(4));
    }

    #[test]
    fn every_command_reads_back() {
        let commands = [
            GpuCommand::Begin(PrimitiveKind::QuadStrip),
            GpuCommand::LoadSlot(30),
            GpuCommand::Scale([Fx32(1), Fx32(2), Fx32(3)]),
            GpuCommand::Normal([-512, 511, -1]),
            GpuCommand::TexCoord([-16, 32]),
            GpuCommand::Begin(PrimitiveKind::Triangles),
            GpuCommand::Vertex([Fx16(-1), Fx16(2), Fx16(-3)]),
        ];
        assert_eq!(read(Reader::new(&write(&commands)), &mut Warnings::new()).unwrap(), commands);
    }
}

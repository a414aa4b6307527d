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

/// The commands of a list whose vertices are not stored in their usual form. Only an exact rewrite needs it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VertexForms(Vec<(usize, u8)>);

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
pub(super) fn read(
    mut list: Reader,
    warnings: &mut Warnings,
) -> Result<(Vec<GpuCommand>, VertexForms)> {
    let mut commands = Vec::with_capacity(list.remaining() / 6);
    let (mut last_vertex, mut is_first, mut forms) = ([0; 3], true, VertexForms::default());
    while list.remaining() >= 4 {
        let group = list;
        for code in list.array::<4>("a group of opcodes")? {
            let words = opcode::parameter_words(code)
                .ok_or_else(|| group.malformed(format!("{code:#04x} is no 3D engine command")))?;
            let Ok(parameters) = list.take(4 * words, "a command") else {
                warnings.push("a display list's size ends it inside a command");
                return Ok((commands, forms));
            };
            let before = last_vertex;
            let command = command(code, parameters, &mut last_vertex, warnings)?;
            is_first |= code == opcode::BEGIN;
            if matches!(command, Some(GpuCommand::Vertex(_)))
                && code != usual_form(last_vertex, before, std::mem::take(&mut is_first))
            {
                forms.0.push((commands.len(), code));
            }
            commands.extend(command);
        }
    }
    Ok((commands, forms))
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

fn write_vertex(out: &mut Writer, form: u8, vertex: [i16; 3], last: [i16; 3]) -> &mut Writer {
    let [x, y, z] = vertex;
    match form {
        opcode::VERTEX_YZ => out.put([y, z]),
        opcode::VERTEX_XZ => out.put([x, z]),
        opcode::VERTEX_XY => out.put([x, y]),
        opcode::VERTEX_SHORT => out.put(pack_tens(vertex.map(|value| value >> 6))),
        opcode::VERTEX_STEP => out.put(pack_tens(step(last, vertex))),
        _ => out.put(vertex),
    }
}

fn step(from: [i16; 3], to: [i16; 3]) -> [i16; 3] {
    std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis]))
}

fn holds(form: u8, vertex: [i16; 3], last: [i16; 3]) -> bool {
    match form {
        opcode::VERTEX_YZ => vertex[0] == last[0],
        opcode::VERTEX_XZ => vertex[1] == last[1],
        opcode::VERTEX_XY => vertex[2] == last[2],
        opcode::VERTEX_SHORT => vertex.iter().all(|value| value % 64 == 0),
        opcode::VERTEX_STEP => step(last, vertex).iter().all(|value| (-512..512).contains(value)),
        _ => true,
    }
}

/// The form that Nintendo's converter mostly gives a vertex. The first of a run stands alone.
fn usual_form(vertex: [i16; 3], last: [i16; 3], is_first: bool) -> u8 {
    use opcode::*;
    let forms: &[u8] = match is_first {
        true => &[VERTEX_SHORT],
        false => &[VERTEX_YZ, VERTEX_XZ, VERTEX_XY, VERTEX_SHORT, VERTEX_STEP],
    };
    forms.iter().copied().find(|&form| holds(form, vertex, last)).unwrap_or(VERTEX)
}

fn pack_tens(values: [i16; 3]) -> u32 {
    let [x, y, z] = values.map(|value| value.clamp(-512, 511) as u32 & 0x3FF);
    x | y << 10 | z << 20
}

/// Packs a list.
pub(super) fn write(commands: &[GpuCommand], forms: &VertexForms) -> Vec<u8> {
    let mut packed: Vec<(u8, Writer)> = Vec::new();
    let (mut is_open, mut is_first, mut last_vertex) = (false, true, [0; 3]);
    for (index, &command) in commands.iter().enumerate() {
        if matches!(command, GpuCommand::Begin(_)) && std::mem::replace(&mut is_open, true) {
            packed.push((opcode::END, Writer::new()));
        }
        let mut out = Writer::new();
        let (code, _) = match command {
            GpuCommand::Begin(kind) => {
                is_first = true;
                (opcode::BEGIN, out.put(kind as u8))
            }
            GpuCommand::LoadSlot(slot) => (opcode::LOAD_SLOT, out.put(slot)),
            GpuCommand::Scale(scale) => (opcode::SCALE, out.put(scale)),
            GpuCommand::Color(color) => (opcode::COLOR, out.put(color)),
            GpuCommand::Normal(normal) => (opcode::NORMAL, out.put(pack_tens(normal))),
            GpuCommand::TexCoord(coordinates) => (opcode::TEX_COORD, out.put(coordinates)),
            GpuCommand::Vertex(position) => {
                let vertex = position.map(|value| value.0);
                let last = std::mem::replace(&mut last_vertex, vertex);
                let usual = usual_form(vertex, last, std::mem::take(&mut is_first));
                let stored =
                    forms.0.binary_search_by_key(&index, |it| it.0).map(|at| forms.0[at].1);
                let form = stored.ok().filter(|&form| holds(form, vertex, last)).unwrap_or(usual);
                (form, write_vertex(&mut out, form, vertex, last))
            }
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
        // The hardware needs a word after a group whose last command has no parameter.
        if group.get(3).is_none_or(|(code, _)| *code == opcode::END) {
            out.zeros(4);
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
        Ok((read(Reader::new(&bytes), &mut warnings)?.0, warnings.into_vec()))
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
    fn each_vertex_takes_one_word_where_it_can() {
        let run = [[64, 0, -64], [64, 5, 6], [7, 5, 8], [9, 10, 8], [8, 11, 10], [1, 2, 3000]];
        let commands = run.map(|position| GpuCommand::Vertex(position.map(Fx16)));
        let words = [
            0x2526_2724_u32,
            0x3FF0_0001,
            0x6_0005,
            0x8_0007,
            0xA_0009,
            0x2328,
            0x20_07FF,
            0x2_0001,
            3000,
            0,
        ];
        assert_eq!(
            write(&commands, &VertexForms::default()),
            words.map(u32::to_le_bytes).as_flattened()
        );
    }

    #[test]
    fn an_unusual_form_is_kept_while_it_holds_its_vertex() {
        let bytes = [0x2826_u32, 0x2_0001, 0, 0].map(u32::to_le_bytes).concat();
        let (mut commands, forms) = read(Reader::new(&bytes), &mut Warnings::new()).unwrap();
        assert_eq!(write(&commands, &forms), bytes);
        commands[0] = GpuCommand::Vertex([Fx16(1); 3]);
        assert_eq!(write(&commands, &forms)[..2], [0x23, 0x28]);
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
        assert_eq!(
            read(Reader::new(&write(&commands, &VertexForms::default())), &mut Warnings::new())
                .unwrap()
                .0,
            commands
        );
    }
}

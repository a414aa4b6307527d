//! The commands of a sequence, as they are stored.

use nom::bytes::complete::take_while_m_n;
use nom::combinator::success;
use nom::number::complete::{le_i16, le_u8, le_u16, le_u24};
use nom::{IResult, Parser};

use super::Control;

const RANDOM_PREFIX: u8 = 0xA0;
const VARIABLE_PREFIX: u8 = 0xA1;
const IF_PREFIX: u8 = 0xA2;

/// A command, with its prefixes taken in.
#[derive(Debug, Clone, Copy)]
pub(super) struct Command {
    pub(super) is_conditional: bool,
    pub(super) action: Action,
    /// Its last operand, or 0 if it has none.
    pub(super) operand: Operand,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Operand {
    Literal(i32),
    Random { low: i16, high: i16 },
    Variable(u8),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Action {
    Note {
        key: u8,
        velocity: u8,
    },
    Wait,
    StartTrack(u8),
    Jump,
    Call,
    Return,
    RepeatStart,
    RepeatEnd,
    End,
    Calculate(u8, fn(i16, i16) -> i16),
    Randomise(u8),
    Compare(u8, fn(&i16, &i16) -> bool),
    Transpose,
    NoteWait,
    Tie,
    Mute,
    Set(Control),
    /// It concerns only the console's own mixer or debugger.
    Nothing,
    Unknown(u8),
}

pub(super) fn command(input: &[u8]) -> IResult<&[u8], Command> {
    let (input, is_conditional) = prefix(input, IF_PREFIX);
    let (input, is_random) = prefix(input, RANDOM_PREFIX);
    let (input, is_variable) = prefix(input, VARIABLE_PREFIX);
    let (input, code) = le_u8(input)?;
    let (input, first) = match code {
        0..=0x7F | 0x93 | 0xB0..=0xBF => le_u8(input)?,
        _ => (input, 0),
    };
    let (input, operand) = match code {
        _ if is_random => {
            (le_i16, le_i16).map(|(low, high)| Operand::Random { low, high }).parse(input)?
        }
        _ if is_variable => le_u8.map(Operand::Variable).parse(input)?,
        _ => (|input| literal(code, input)).map(Operand::Literal).parse(input)?,
    };
    Ok((input, Command { is_conditional, action: action(code, first), operand }))
}

fn prefix(input: &[u8], byte: u8) -> (&[u8], bool) {
    input.strip_prefix(&[byte]).map_or((input, false), |rest| (rest, true))
}

/// The driver tells an operand's size from the code's range, so unknown codes can be passed.
fn literal(code: u8, input: &[u8]) -> IResult<&[u8], i32> {
    match code {
        0..=0x8F => variable_length(input),
        0x93..=0x95 => le_u24.map(u32::cast_signed).parse(input),
        0xB0..=0xBF | 0xE0..=0xEF => le_i16.map(i32::from).parse(input),
        0xC0..=0xDF => le_u8.map(i32::from).parse(input),
        0xFE => le_u16.map(i32::from).parse(input),
        _ => success(0).parse(input),
    }
}

fn variable_length(input: &[u8]) -> IResult<&[u8], i32> {
    let (input, (high, low)) = (take_while_m_n(0, 3, |byte| byte > 127), le_u8).parse(input)?;
    Ok((input, high.iter().chain([&low]).fold(0, |sum, byte| sum << 7 | i32::from(byte & 127))))
}

fn action(code: u8, first: u8) -> Action {
    match code {
        0..=0x7F => Action::Note { key: code, velocity: first },
        0x80 => Action::Wait,
        0x81 => Action::Set(Control::Program),
        0x93 => Action::StartTrack(first),
        0x94 => Action::Jump,
        0x95 => Action::Call,
        0xB0 => Action::Calculate(first, |_, value| value),
        0xB1 => Action::Calculate(first, i16::wrapping_add),
        0xB2 => Action::Calculate(first, i16::wrapping_sub),
        0xB3 => Action::Calculate(first, i16::wrapping_mul),
        0xB4 => Action::Calculate(first, |old, by| old.checked_div(by).unwrap_or(old)),
        0xB5 => Action::Calculate(first, |old, by| match by {
            0.. => old.unbounded_shl(by.unsigned_abs().into()),
            _ => old.unbounded_shr(by.unsigned_abs().into()),
        }),
        0xB6 => Action::Randomise(first),
        0xB8 => Action::Compare(first, i16::eq),
        0xB9 => Action::Compare(first, i16::ge),
        0xBA => Action::Compare(first, i16::gt),
        0xBB => Action::Compare(first, i16::le),
        0xBC => Action::Compare(first, i16::lt),
        0xBD => Action::Compare(first, i16::ne),
        0xC0 => Action::Set(Control::Pan),
        0xC1 => Action::Set(Control::Volume),
        0xC2 => Action::Set(Control::MasterVolume),
        0xC3 => Action::Transpose,
        0xC4 => Action::Set(Control::Bend),
        0xC5 => Action::Set(Control::BendRange),
        0xC7 => Action::NoteWait,
        0xC8 => Action::Tie,
        0xC9 => Action::Set(Control::PortamentoKey),
        0xCA => Action::Set(Control::VibratoDepth),
        0xCB => Action::Set(Control::VibratoSpeed),
        0xCC => Action::Set(Control::VibratoTarget),
        0xCD => Action::Set(Control::VibratoRange),
        0xCE => Action::Set(Control::Portamento),
        0xCF => Action::Set(Control::PortamentoTime),
        0xD0 => Action::Set(Control::Attack),
        0xD1 => Action::Set(Control::Decay),
        0xD2 => Action::Set(Control::Sustain),
        0xD3 => Action::Set(Control::Release),
        0xD4 => Action::RepeatStart,
        0xD5 => Action::Set(Control::Expression),
        0xD7 => Action::Mute,
        0xE0 => Action::Set(Control::VibratoDelay),
        0xE1 => Action::Set(Control::Tempo),
        0xE3 => Action::Set(Control::Sweep),
        0xC6 | 0xD6 | 0xFE => Action::Nothing,
        0xFC => Action::RepeatEnd,
        0xFD => Action::Return,
        0xFF => Action::End,
        _ => Action::Unknown(code),
    }
}

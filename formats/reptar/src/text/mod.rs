//! Fonts, strings and hint cards.

mod card;
mod font;
mod screen;

use cartwheel_core::{Error, Result, Warnings};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use card::{Card, CardCondition, card_after};
pub use font::{Font, FontPage, Fonts, Glyph, PlacedGlyph};
pub use screen::{Backdrops, CardScreen};

const STRINGS_ADDRESS: u32 = 0x800b_b4e8;
/// The table has no length, but the game asks for none beyond these.
const STRING_COUNT: u32 = 273;
/// A pointer that leads to more than this does not lead to text.
const LONGEST_STRING: usize = 1024;

/// The texts of the menus and messages.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Strings {
    /// The strings that exist, in order.
    pub strings: Vec<NumberedString>,
}

/// One of the game's strings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NumberedString {
    /// The number by which the game asks for it.
    pub index: u16,
    /// Its text, with a character for each byte.
    pub text: String,
}

impl Strings {
    /// The prompt at the foot of a card.
    pub const CONTINUE_PROMPT: u16 = 67;

    /// Reads the table. A pointer that leads out of the program is no string.
    pub fn read(executable: &Executable, warnings: &mut Warnings) -> Result<Self> {
        let what = "the string table";
        let pointers: Vec<u32> =
            executable.at(STRINGS_ADDRESS, what)?.list(STRING_COUNT as usize, what)?;
        let string = |(index, pointer)| {
            let text = text_at(executable, pointer, format_args!("string {index}"), warnings)?;
            Some(NumberedString { index, text })
        };
        Ok(Self { strings: (0..).zip(pointers).filter_map(string).collect() })
    }

    /// Puts the table and its strings into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        for NumberedString { index, text } in &self.strings {
            if u32::from(*index) >= STRING_COUNT {
                return Err(Error::invalid_value(format!("there is no string {index}")));
            }
            let pointer = put_text(executable, text)?;
            executable.put(STRINGS_ADDRESS + 4 * u32::from(*index), pointer)?;
        }
        Ok(())
    }

    /// The text of a string.
    pub fn get(&self, index: u16) -> Option<&str> {
        self.strings.iter().find(|string| string.index == index).map(|string| &*string.text)
    }
}

/// The text that a pointer leads to. A pointer that is neither null nor sound gives a warning.
pub(crate) fn text_at(
    executable: &Executable,
    pointer: u32,
    what: std::fmt::Arguments,
    warnings: &mut Warnings,
) -> Option<String> {
    let bytes = executable.string(pointer, "text").ok().filter(|text| text.len() <= LONGEST_STRING);
    if bytes.is_none() && pointer != 0 {
        warnings.push(format!("{what} should be at {pointer:#010x}, where there is no text"));
    }
    bytes.map(decode)
}

/// Allocates a string, and returns the pointer to it.
pub(crate) fn put_text(executable: &mut ExecutableBuilder, text: &str) -> Result<u32> {
    executable.allocate(&[encode(text)?, vec![0]].concat())
}

/// The game knows only ASCII. Latin-1 keeps any other byte as it is.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}

fn encode(text: &str) -> Result<Vec<u8>> {
    let byte = |c: char| u8::try_from(c).ok().filter(|&byte| byte != 0);
    let refusal = |c| Error::invalid_value(format!("the game's text cannot hold {c:?}"));
    text.chars().map(|c| byte(c).ok_or_else(|| refusal(c))).collect()
}

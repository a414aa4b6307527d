//! Stored strings as plain text, with `{07:6162}` for an escape, `{bytes:ff}` for bytes that
//! are no character, and `{{` for a brace.

use binrw::Endian;
use cartwheel_core::{Error, HexBytes, Reader, Result, named_values};

const ESCAPE: char = '\u{1A}';
const RAW: &str = "bytes";

named_values! {
    /// How text is stored. An unnamed encoding is shown as CP1252.
    TextEncoding(u8, 8 bits) {
        Cp1252 = 1 "cp1252",
        Utf16 = 2 "utf16",
        ShiftJis = 3 "shift_jis",
        Utf8 = 4 "utf8",
    }
}

#[derive(Clone, Copy)]
pub(super) struct Codec(&'static encoding_rs::Encoding);

impl Codec {
    pub(super) fn new(encoding: TextEncoding, endian: Endian) -> Self {
        Self(match (encoding, endian) {
            (TextEncoding::Utf16, Endian::Little) => encoding_rs::UTF_16LE,
            (TextEncoding::Utf16, Endian::Big) => encoding_rs::UTF_16BE,
            (TextEncoding::ShiftJis, _) => encoding_rs::SHIFT_JIS,
            (TextEncoding::Utf8, _) => encoding_rs::UTF_8,
            _ => encoding_rs::WINDOWS_1252,
        })
    }

    /// The bytes of a letter, if they would read back as it.
    fn encode_letter(self, letter: char) -> Option<Vec<u8>> {
        let text = letter.to_string();
        let bytes = if self.0 == encoding_rs::UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == encoding_rs::UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.0.encode(&text).0.into_owned()
        };
        let is_exact = self.0.decode_without_bom_handling(&bytes).0 == text;
        is_exact.then_some(bytes)
    }

    /// The letter that `bytes` start with and its length, if it would be written the same way.
    fn decode_letter(self, bytes: &[u8]) -> Option<(char, usize)> {
        let (text, _) = self.0.decode_without_bom_handling(&bytes[..bytes.len().min(4)]);
        let letter = text.chars().next()?;
        let stored = self.encode_letter(letter)?;
        bytes.starts_with(&stored).then_some((letter, stored.len()))
    }

    fn unit_bytes(self) -> usize {
        if self.0.is_ascii_compatible() { 1 } else { 2 }
    }

    /// Reads a string and its terminator.
    pub(super) fn read(self, data: &mut Reader) -> Result<String> {
        let mut text = String::new();
        let hex = |bytes: &[u8]| String::from(HexBytes::from(bytes));
        loop {
            let start = *data;
            let letter = self.decode_letter(data.rest());
            let bytes =
                data.bytes(letter.map_or(self.unit_bytes(), |(_, length)| length), "the text")?;
            match letter {
                Some(('\0', _)) => return Ok(text),
                Some((ESCAPE, unit)) => {
                    let [length, kind] = data.array("an escape")?;
                    let too_short =
                        || start.malformed(format!("an escape cannot be {length} bytes long"));
                    let length = usize::from(length).checked_sub(unit + 2).ok_or_else(too_short)?;
                    text += &format!("{{{kind:02x}:{}}}", hex(data.bytes(length, "an escape")?));
                }
                Some(('{', _)) => text += "{{",
                Some((letter, _)) => text.push(letter),
                None => text += &format!("{{{RAW}:{}}}", hex(bytes)),
            }
        }
    }

    /// The bytes of a string and its terminator.
    pub(super) fn write(self, text: &str) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            let rest = letters.as_str();
            if letter == '{' && !rest.starts_with('{') {
                let (bytes, after) = self.write_tag(rest)?;
                out.extend(bytes);
                letters = after.chars();
                continue;
            }
            if letter == '{' {
                letters.next();
            }
            let bytes = self.encode_letter(letter).filter(|_| !matches!(letter, '\0' | ESCAPE));
            out.extend(bytes.ok_or_else(|| {
                Error::invalid_value(format!(
                    "{letter:?} cannot be stored in {} text",
                    self.0.name()
                ))
            })?);
        }
        out.resize(out.len() + self.unit_bytes(), 0);
        Ok(out)
    }

    /// The bytes of the tag that `text` starts inside, and the text after it.
    fn write_tag(self, text: &str) -> Result<(Vec<u8>, &str)> {
        let invalid = || {
            Error::invalid_value(
                "a brace must start {TYPE:HEX} or {bytes:HEX}; write {{ for a plain one",
            )
        };
        let hex = |digits: &str| HexBytes::try_from(digits.to_owned()).map_err(|_| invalid());
        let (tag, after) = text.split_once('}').ok_or_else(invalid)?;
        let (kind, data) = tag.split_once(':').ok_or_else(invalid)?;
        let data = hex(data)?;
        if kind == RAW {
            let unit = self.unit_bytes();
            let is_control = |bytes| matches!(self.decode_letter(bytes), Some(('\0' | ESCAPE, _)));
            if !data.len().is_multiple_of(unit) || data.chunks(unit).any(is_control) {
                return Err(Error::invalid_value(
                    "{bytes:HEX} takes whole units other than 0 and 0x1A",
                ));
            }
            return Ok((data.0, after));
        }
        let [kind] = hex(kind)?[..] else { return Err(invalid()) };
        let mut bytes = self.encode_letter(ESCAPE).ok_or_else(invalid)?;
        let length = cartwheel_core::narrow(bytes.len() + 2 + data.len(), "an escape's length")?;
        bytes.extend([length, kind].iter().chain(data.iter()));
        Ok((bytes, after))
    }
}

//! BMG: a game's messages, with their escapes and attributes.

mod text;

use binrw::Endian;
use cartwheel_core::exact::{Corrections, is_default};
use cartwheel_core::{Context, Error, HexBytes, Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use text::Codec;
pub use text::TextEncoding;

/// The first eight bytes of a message file.
pub(crate) const MAGIC: &[u8; 8] = b"MESGbmg1";
const ALIGNMENT: usize = 32;
const SPARE_BYTES: usize = 15;
const USUAL_ID_HEADER: [u8; 6] = [0x10, 0, 0, 0, 0, 0];

/// A file of messages.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bmg {
    /// How the text is stored.
    pub encoding: TextEncoding,
    /// Numbers and UTF-16 have the high byte first.
    #[serde(default)]
    pub big_endian: bool,
    /// The game's number for the file.
    #[serde(default)]
    pub file_id: u32,
    /// The messages, which the game finds by position or by id.
    pub messages: Vec<Message>,
    /// Scripts (FLW1, FLI1) and any other blocks, whose meaning is the game's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<Block>,
    /// What only an exact rewrite needs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
}

impl Default for Bmg {
    fn default() -> Self {
        Self {
            encoding: TextEncoding::Utf16,
            big_endian: false,
            file_id: 0,
            messages: Vec::new(),
            blocks: Vec::new(),
            layout: Layout::default(),
        }
    }
}

/// One message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// Either every message has one, or none has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<u32>,
    /// `{07:6162}` is an escape's type and data, `{bytes:ff}` raw bytes, and `{{` a brace.
    pub text: Option<String>,
    /// The game's own data. Short ones are filled with zeros to match the longest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: HexBytes,
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self { text: Some(text.to_owned()), ..Self::default() }
    }
}

/// A block that is kept as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Block {
    /// Four Latin-1 characters.
    pub tag: String,
    /// What follows the tag and the size.
    pub data: HexBytes,
}

/// How the original file was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The header's last bytes.
    #[serde(skip_serializing_if = "is_default")]
    spare: [u8; SPARE_BYTES],
    /// The bytes between the count and the ids.
    #[serde(skip_serializing_if = "is_default")]
    id_header: Option<[u8; 6]>,
    /// The bytes after the last block that the header counts.
    #[serde(skip_serializing_if = "is_default")]
    trailing: HexBytes,
    #[serde(skip_serializing_if = "is_default")]
    corrections: Option<Corrections>,
}

impl Bmg {
    /// Reads a file in either byte order.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = Reader::new(bytes);
        file.expect(MAGIC, "the magic")?;
        // The block count is small, and unlike the file's size it has to be right.
        let [size, count]: [u32; 2] = { file }.read("the header")?;
        let big_endian = (count.swap_bytes(), size.swap_bytes()) < (count, size);
        let mut bmg = Self { big_endian, ..Self::default() };
        let mut file = file.with_endian(bmg.endian());
        let (size, count) = (file.size32("the size")?, file.u32("the block count")?);
        bmg.encoding = file.read("the encoding")?;
        bmg.layout.spare = file.array("the header")?;

        let (mut index, mut text, mut ids) = (None, None, None);
        for _ in 0..count {
            let (tag, body) = read_block(&mut file, warnings)?;
            match &tag {
                b"INF1" if index.is_none() => index = Some(body),
                b"DAT1" if text.is_none() => text = Some(body),
                b"MID1" if ids.is_none() => ids = Some(body),
                _ => bmg.blocks.push(Block {
                    tag: tag.map(char::from).iter().collect(),
                    data: body.rest().into(),
                }),
            }
        }
        bmg.layout.trailing = file.rest().into();
        let mut unused = text.map_or(Vec::new(), |text| text.rest().to_vec());
        if let Some(index) = index {
            bmg.read_messages(index, text, &mut unused)?;
        }
        if unused.iter().any(|&byte| byte != 0) {
            warnings.push("DAT1 holds text that no message uses, which an edit will drop");
        }
        if let Some(ids) = ids {
            bmg.read_ids(ids, warnings).within(|| "MID1")?;
        }
        if size.next_multiple_of(ALIGNMENT) != file.position().next_multiple_of(ALIGNMENT) {
            warnings.push(format!(
                "the header gives {size} bytes, but the blocks end at {}",
                file.position()
            ));
        }
        if bmg.encoding.name().is_none() {
            warnings.push(format!(
                "encoding {} is unknown, and is shown as CP1252",
                bmg.encoding.number()
            ));
        }
        bmg.layout.corrections = Corrections::between(&bmg.write()?, bytes);
        Ok(bmg)
    }

    fn endian(&self) -> Endian {
        if self.big_endian { Endian::Big } else { Endian::Little }
    }

    /// `unused` is a copy of `text`, in which each message's bytes are set to zero.
    fn read_messages(
        &mut self,
        mut index: Reader,
        text: Option<Reader>,
        unused: &mut [u8],
    ) -> Result<()> {
        let codec = Codec::new(self.encoding, self.endian());
        let (count, entry_bytes) = (index.u16("the count")?, index.size16("the entry size")?);
        self.file_id = index.u32("the file id")?;
        let mut text_bytes = 0;
        for number in 0..count {
            let mut entry = index.take(entry_bytes, "a message's entry")?;
            let text = match (entry.size32("a message's offset")?, text) {
                (0, _) => None,
                (_, None) => return Err(entry.malformed("there is no DAT1 block for the text")),
                (offset, Some(text)) => {
                    let mut string = text.at(offset, "a message's text")?;
                    let text = codec.read(&mut string).within(|| format!("message {number}"))?;
                    text_bytes += string.position();
                    limits::check(text_bytes, limits::TEXT_BYTES, "bytes of text")?;
                    unused[offset..][..string.position()].fill(0);
                    Some(text)
                }
            };
            self.messages.push(Message { id: None, text, attributes: entry.rest().into() });
        }
        Ok(())
    }

    fn read_ids(&mut self, mut block: Reader, warnings: &mut Warnings) -> Result<()> {
        let data = block.rest().into();
        let count = block.size16("the count")?;
        let header = block.array("the header")?;
        let ids: Vec<u32> = block.list(count, "an id")?;
        if count == self.messages.len() {
            self.layout.id_header = (header != USUAL_ID_HEADER).then_some(header);
            self.messages.iter_mut().zip(ids).for_each(|(message, id)| message.id = Some(id));
        } else {
            warnings.push(format!("there are {count} ids for {} messages", self.messages.len()));
            self.blocks.push(Block { tag: "MID1".to_owned(), data });
        }
        Ok(())
    }

    /// Writes the file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut blocks = self.message_blocks()?;
        for (index, Block { tag, data }) in self.blocks.iter().enumerate() {
            let bytes: Option<Vec<u8>> = tag.chars().map(|letter| letter.try_into().ok()).collect();
            let tag = bytes.and_then(|bytes| bytes.try_into().ok()).ok_or_else(|| {
                Error::invalid_value(format!("blocks[{index}].tag must be 4 Latin-1 characters"))
            })?;
            blocks.push((tag, data.to_vec()));
        }
        let mut out = Writer::with_endian(self.endian());
        out.bytes(MAGIC).put([0, narrow::<u32>(blocks.len(), "the number of blocks")?]);
        out.put(self.encoding).put(self.layout.spare);
        for (tag, body) in blocks {
            let size: u32 = narrow((8 + body.len()).next_multiple_of(ALIGNMENT), "a block's size")?;
            out.put(tag).put(size).bytes(&body).align(ALIGNMENT, 0);
        }
        let size: u32 = narrow(out.position(), "the file's size")?;
        out.put_at(MAGIC.len(), size).bytes(&self.layout.trailing);
        Corrections::apply(self.layout.corrections.as_ref(), out.finish())
    }

    fn message_blocks(&self) -> Result<Vec<([u8; 4], Vec<u8>)>> {
        let codec = Codec::new(self.encoding, self.endian());
        let [mut index, mut text, mut ids] = [(); 3].map(|()| Writer::with_endian(self.endian()));
        let count: u16 = narrow(self.messages.len(), "the number of messages")?;
        let longest =
            self.messages.iter().map(|message| message.attributes.len()).max().unwrap_or(0);
        let has_ids = self.messages.iter().any(|message| message.id.is_some());
        index.put([count, narrow(4 + longest, "the size of a message's entry")?]).put(self.file_id);
        text.bytes(&codec.write("")?);
        ids.put(count).put(self.layout.id_header.unwrap_or(USUAL_ID_HEADER));
        for (at, message) in self.messages.iter().enumerate() {
            let mut offset = 0_u32;
            if let Some(string) = &message.text {
                offset = narrow(text.position(), "the text's length")?;
                text.bytes(&codec.write(string).within(|| format!("messages[{at}].text"))?);
            }
            index.put(offset).bytes(&message.attributes).zeros(longest - message.attributes.len());
            if has_ids && message.id.is_none() {
                return Err(Error::invalid_value(format!(
                    "messages[{at}] needs an id, as others have one"
                )));
            }
            ids.put(message.id);
        }
        let blocks = [(*b"INF1", index.finish()), (*b"DAT1", text.finish())];
        Ok(blocks.into_iter().chain(has_ids.then(|| (*b"MID1", ids.finish()))).collect())
    }
}

/// A block's tag and body. The last may lack its padding, but none of its content.
fn read_block<'a>(file: &mut Reader<'a>, warnings: &mut Warnings) -> Result<([u8; 4], Reader<'a>)> {
    let start = *file;
    let (tag, size) = (file.array("a block's tag")?, file.size32("a block's size")?);
    let what = format!("the block \"{}\"", tag.escape_ascii());
    let too_short = || start.malformed(format!("{what} cannot be {size} bytes long"));
    let length = size.checked_sub(8).ok_or_else(too_short)?;
    if !(1..ALIGNMENT).contains(&length.saturating_sub(file.remaining())) {
        return Ok((tag, file.take(length, &what)?));
    }
    let body = file.take(file.remaining(), &what)?;
    let counts = || { body }.read::<[u16; 2]>(&what).map(|counts| counts.map(usize::from));
    let content = match &tag {
        b"FLW1" => counts().map(|[instructions, labels]| 8 + 8 * instructions + 3 * labels)?,
        b"FLI1" => counts().map(|[scripts, _]| 8 + 8 * scripts)?,
        // Reading the messages finds any cut in their blocks.
        _ => {
            warnings.push(format!("{what} lacks its last {} bytes", length - body.remaining()));
            0
        }
    };
    { body }.skip(content, &what)?;
    Ok((tag, body))
}

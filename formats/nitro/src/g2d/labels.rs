//! The names of animation sequences.

use cartwheel_core::{Result, Writer, narrow};

use crate::container::{self, Arrangement, Container, Tag};

const TAG: Tag = *b"LBAL";
const EXTENSION_TAG: Tag = *b"TXEU";
const LONGEST: usize = 200;

/// The labels of a file. No count is stored: the offsets rise, and text reads as a huge one.
pub(super) fn read(file: &Container) -> Vec<String> {
    let body = file.find(&TAG).map_or(&[][..], |block| block.body.rest());
    let mut offsets: Vec<usize> = Vec::new();
    for &word in body.as_chunks().0 {
        let offset = u32::from_le_bytes(word) as usize;
        let room = body.len() - 4 * (offsets.len() + 1);
        if offset >= room || offsets.last().is_some_and(|&last| offset <= last) {
            break;
        }
        offsets.push(offset);
    }
    let text = &body[4 * offsets.len()..];
    let label = |offset: usize| {
        let bytes = text.iter().skip(offset).take(LONGEST).take_while(|&&byte| byte != 0);
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<_>>()).into_owned()
    };
    offsets.into_iter().map(label).collect()
}

/// Writes a file of one block and its labels, which Nintendo's converter does not pad.
pub(super) fn write(magic: &Tag, block: (Tag, Vec<u8>), labels: &[&str]) -> Result<Vec<u8>> {
    let (mut body, mut text) = (Writer::new(), Writer::new());
    for label in labels {
        body.put(narrow::<u32>(text.position(), "a label's offset")?);
        text.bytes(label.as_bytes()).zeros(1);
    }
    body.bytes(text.as_slice());
    let blocks = [block, (TAG, body.finish()), (EXTENSION_TAG, vec![0; 4])];
    let count = if labels.iter().all(|label| label.is_empty()) { 1 } else { blocks.len() };
    container::write_aligned(
        magic,
        super::FIRST_VERSION,
        Arrangement::BackToBack,
        &blocks[..count],
        1,
    )
}

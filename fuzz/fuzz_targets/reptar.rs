//! Search for Reptar's files. They have no magics, so the input's first byte picks the reader.
#![no_main]

use cartwheel_core::Warnings;
use cartwheel_fuzz::{come_back, read_and_write};
use cartwheel_psx::sector::SectorSize;
use cartwheel_reptar::animation::{AnimationFiles, Animations};
use cartwheel_reptar::cinematic::Lane;
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::speech::SpeechTable;
use cartwheel_reptar::{hierarchy, level, model, placement, sprites, template, text};

const ANIMATION_TABLE_BYTES: usize = 5120;

/// `fuzz/seed` gives each of the demo's files its place in this list.
const READERS: [fn(&[u8]); 12] = [
    animations,
    cinematics,
    collision,
    speech,
    texts,
    |bytes| come_back!(bytes, placement::Placements),
    |bytes| read_and_write!(bytes, hierarchy::Hierarchies),
    |bytes| read_and_write!(bytes, level::Level),
    |bytes| read_and_write!(bytes, model::Model),
    |bytes| read_and_write!(bytes, model::Models),
    |bytes| read_and_write!(bytes, sprites::Sprites, sprites::SpriteSequences),
    |bytes| read_and_write!(bytes, template::Templates),
];

fn animations(bytes: &[u8]) {
    let Some((table, rest)) = bytes.split_at_checked(ANIMATION_TABLE_BYTES) else { return };
    let (frames, keys) = rest.split_at(rest.len() / 2);
    let files = AnimationFiles { table, frames, keys };
    let _ = Animations::read(files, &mut Warnings::new()).map(|animations| animations.write());
}

fn cinematics(bytes: &[u8]) {
    let warnings = &mut Warnings::new();
    for lane in [Lane(None), Lane(Some(1))] {
        if let Ok(frames) = lane.frames(SectorSize::Raw.sectors(bytes), warnings) {
            let _ = lane.sound(SectorSize::Raw.sectors(bytes), frames.len(), warnings);
        }
    }
}

fn collision(bytes: &[u8]) {
    read_and_write!(bytes, Collision);
    if let Ok(field) = Collision::read(bytes, &mut Warnings::new()) {
        let _ = (field.faces(|_| {}), field.floor_under(field.min), field.floor_under(field.max));
    }
}

fn speech(bytes: &[u8]) {
    read_and_write!(bytes, SpeechTable);
    let warnings = &mut Warnings::new();
    for line in SpeechTable::read(bytes, warnings).iter().filter_map(|it| it.lines.first()) {
        let _ = line.decode(bytes, warnings);
    }
}

fn texts(bytes: &[u8]) {
    read_and_write!(bytes, text::Card);
    let _ = (text::FontPage::read(bytes, &mut Warnings::new()), text::Backdrops::read(bytes));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, file)) = bytes.split_first() {
        READERS[usize::from(choice) % READERS.len()](file);
    }
});

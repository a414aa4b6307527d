//! Video memory, sprites and rooms.

use cartwheel_core::{Picture, Reader, Warnings};
use cartwheel_psx::vram::{Depth, Drawing};
use cartwheel_reptar::face::{Corner, Face};
use cartwheel_reptar::level::{Level, Portal, Room};
use cartwheel_reptar::sprites::{SpriteSequence, SpriteSequences, Sprites};
use cartwheel_reptar::texture::{Atlas, Blend, Page, Region, Texture, Vram};
use glam::Vec3;

use crate::{read_clean, read_warned, survives_damage, typed};

fn record(text: &str) -> Texture {
    Reader::new(&typed(text)).read("a record").unwrap()
}

#[test]
fn the_shadows_record_names_its_page_and_palette() {
    let file = typed("@c3c 1020 ec7d 3020 1b00 1040 3040 @1410");
    let sprites = read_clean(Sprites::read, &file);
    let page = Page { origin: [704, 256], depth: Depth::Four, palette: [704, 503] };
    let corners = [[16, 32], [48, 32], [16, 64], [48, 64]];
    assert_eq!(sprites.0, [(261, Texture { page, blend: Blend::Average, corners })].into());
    assert_eq!(sprites.write().unwrap(), file);
    survives_damage(Sprites::read, &file);
}

#[test]
fn texels_come_from_the_low_bits_first_at_every_depth() {
    let mut vram = Vram::default();
    // The characters' second row starts 768 bytes in, and holds the palette at (576, 257).
    vram.load(
        Region::Characters,
        &typed("2100 0302 @300 0000 1f00 0080 00fc"),
        &mut Warnings::new(),
    );
    let row = |text, last| -> Vec<_> {
        let picture = vram.picture(record(text).page, [0, 0], [last, 0], Drawing::Blended(128));
        picture.unwrap().colors().collect()
    };
    let (hole, red, black, blue) = ([0; 4], [255, 0, 0, 255], [0, 0, 0, 128], [0, 0, 255, 128]);
    assert_eq!(row("0000 6440 0000 1900 0000 0000", 4), [red, black, hole, hole, blue]);
    assert_eq!(row("0000 6440 0000 9900 0000 0000", 3), [hole, hole, blue, black]);
    assert_eq!(row("0000 6440 0000 1901 0000 0000", 0), [[8, 8, 0, 255]]);
    assert_eq!(record("0000 0000 0000 d901 0000 0000").blend, Blend::Subtract);
}

#[test]
fn packed_pictures_come_back_from_video_memory() {
    let mut atlas = Atlas::new(Region::Level);
    let picture = |colors: u8, seed: usize| {
        let palette = (0..colors).map(|at| [255 * (at % 2), 33 * (at / 2 % 2), 66, 255]).collect();
        let indices = (0..61 * 50).map(|at| ((at * 7 + seed) % usize::from(colors)) as u8);
        Picture::indexed(61, 50, palette, indices.collect()).unwrap()
    };
    let pictures: Vec<_> = (0..30).map(|seed| picture([16, 40][seed % 2], seed)).collect();
    let records: Vec<_> = pictures.iter().map(|picture| atlas.add(picture).unwrap()).collect();
    let mut vram = Vram::default();
    vram.load(Region::Level, &atlas.write(), &mut Warnings::new());
    for (picture, Texture { page, corners, .. }) in pictures.iter().zip(records) {
        let last = corners[3].map(|it| it - 1);
        let found = vram.picture(page, corners[0], last, Drawing::Opaque).unwrap();
        assert!(found.colors().eq(picture.colors()));
    }
    assert_eq!(atlas.write().len(), 294_912);
    assert!(atlas.add(&Picture::direct(65, 1, vec![[9; 4]; 65]).unwrap()).is_err());
}

#[test]
fn a_sequence_stores_its_last_index() {
    let file = typed("26000000 01000000 14000000 @14 18000000 9600 01 02 20000000 0501 0601 0700");
    let read = read_clean(SpriteSequences::read, &file);
    let sequence =
        SpriteSequence { milliseconds_per_frame: 150, loops: true, sprites: vec![261, 262, 7] };
    assert_eq!(read.sequences, [(0x1000, sequence)].into());
    assert_eq!(read_clean(SpriteSequences::read, &read.write().unwrap()), read);
    survives_damage(SpriteSequences::read, &file);
}

/// One room, whose list of visible rooms is four bytes long and so is padded by four more.
fn level() -> Vec<u8> {
    typed(
        "00000000 01000000
         0100 0200 0300 0200  0400 0500 0600 0700  0800 0900 0a00 0000  0b00 0c00 0d00 0000 @38
         00000000 01000000
         004c0000 00e4ffff 00060000 ffffffff  00340000 00d8ffff 00000000 00000000
         00640000 00f0ffff 000c0000 00000000  01000000 eeeeeeee 00000000 @b0
         03 01 02 08  cdcdcdcd
         70000000  01000000 68000000
         00000000 000000000000 8000 000400000004 0000 04000000 4c000000
         0000 0000 0004 0000 808080 00  0004 0000 0004 0000 ff4020 00
         0000 0000 0000 0000 010203 00  0004 0000 0000 0000 808080 00
         6100 0100  00010203 0100 0000
         6000 0100  020100cd 0000 0002
         ff00 0100
         02000000  0000 0078 1000 1000 0010 1010  2000 0078 3f00 1100 201f 3f1f",
    )
}

#[test]
fn a_room_has_its_bounds_portals_and_faces() {
    let level = read_clean(Level::read, &level());
    let [room] = &level.rooms[..] else { panic!("{level:?}") };
    assert_eq!((room.center, room.min), ([19456, -7168, 1536], [13312, -10240, 0]));
    assert_eq!((room.max, &room.visible_rooms[..]), ([25600, -4096, 3072], &[0, 1, 7][..]));
    let corners = [[1, 2, 3], [4, 5, 6], [8, 9, 10], [11, 12, 13]];
    assert_eq!(room.portals, [Portal { corners, leads_to: 7, is_shut: true }]);
    assert_eq!([3072, 3073].map(|z| level.room_at([13312, -4096, z])), [Some(0), None]);

    let [quad, triangle] = &room.meshes[0][..] else { panic!("{room:?}") };
    assert_eq!(quad.corners[1], Corner { position: [1024, 0, 1024], color: [255, 64, 32] });
    assert_eq!(quad.texture.unwrap().corners, [[32, 0], [63, 0], [32, 31], [63, 31]]);
    assert_eq!((triangle.corners.len(), triangle.is_two_sided), (3, true));
    // Seen from above, with z up the page, the quad's first three corners run clockwise.
    assert_eq!((quad.normal(), triangle.normal()), (Vec3::NEG_Y, Vec3::Y));
    assert_eq!(read_clean(Level::read, &level.write().unwrap()), level);
}

#[test]
fn a_bad_face_or_group_costs_only_itself() {
    survives_damage(Level::read, &level());
    for (offset, byte, expected) in
        [(0x114, 4, "missing vertex"), (0x118, 2, "or texture"), (0x11c, 0x62, "0x62")]
    {
        let mut file = level();
        file[offset] = byte;
        let (level, warnings) = read_warned(Level::read, &file);
        assert_eq!(level.rooms[0].meshes[0].len(), 1);
        assert!(warnings[0].contains(expected), "{warnings:?}");
    }
}

#[test]
fn the_writer_divides_a_mesh_of_too_many_vertices() {
    let texture = record("0000 0078 1000 1000 0010 1010");
    let faces: Vec<_> =
        (0..100).map(|x| Face::textured(&[[x, 0, 0], [x, 1, 0], [x, 0, 1]], texture)).collect();
    let level = Level { rooms: vec![Room { meshes: vec![faces.clone()], ..Room::default() }] };
    let meshes = &read_clean(Level::read, &level.write().unwrap()).rooms[0].meshes;
    assert_eq!((meshes.len(), meshes.concat()), (2, faces));
}

#[test]
fn a_room_and_its_portals_keep_their_unknown_bytes() {
    let file = typed(
        "00000000 01000000 @28 aa @38 00000000 01000000 @70 01000000 @98 00010000 @b0 00 000000 04000000 00000000 00000000",
    );
    let text = serde_json::to_value(read_clean(Level::read, &file)).unwrap();
    assert_eq!(text["rooms"][0]["layout"], serde_json::json!([{ "89": "01" }, { "32": "aa" }]));
    assert_eq!(serde_json::from_value::<Level>(text).unwrap().write().unwrap(), file);
}

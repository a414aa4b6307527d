use cartwheel_core::Warnings;
use cartwheel_nitro::spa::Spa;
use serde_json::json;

use crate::{Codec, hex};

const SPA: Codec<Spa> = Codec(Spa::read, Spa::write);

/// A resource with `flags`, whose other bytes are all `fill`, and a 16×16 A5I3 texture.
fn archive(flags: u32, resource_bytes: u8, fill: u8) -> Vec<u8> {
    let offset = resource_bytes + 32;
    let header = format!(
        "20415053 31325f31 0100 0100 00000000 {resource_bytes:02x}000000 28010000 {offset:02x}000000 00000000"
    );
    let texture = "20545053 16f10100 00010000 20010000 08000000 28010000 00000000 28010000";
    let fields = vec![fill; usize::from(resource_bytes) - 4];
    [
        hex(&header),
        flags.to_le_bytes().into(),
        fields,
        hex(texture),
        vec![0xA3; 256],
        hex("0000 0000 0000 1f80"),
    ]
    .concat()
}

fn everything() -> Vec<u8> {
    archive(0x3F01_0F00, 212, 0)
}

#[test]
fn known_flags_and_parameters_are_named() {
    let json = SPA.json(&archive(0x0020_7748, 120, 0));
    let (options, texture) = (&json["resources"][0]["options"], &json["textures"][0]);
    assert_eq!(
        json!([options["shape"], options["frame_axis"], options["children_first"]]),
        json!(["dome_shell", "y", true])
    );
    assert_eq!(
        json!([texture["format"], texture["width"], texture["flip"]]),
        json!(["a5i3", 16, [true, true]])
    );
    assert!(json.get("layout").is_none());
    let (spa, warnings) = SPA.read(&archive(0x0801_4503, 132, 0)).unwrap();
    assert!(
        spa.resources[0].child.is_some() && spa.resources[0].orbit.is_some() && warnings.is_empty()
    );
    let [red, .., alpha] = spa.picture(0, &mut Warnings::new()).unwrap().pixel(0, 0);
    assert_eq!((red, alpha >> 3), (255, 20));
}

#[test]
fn junk_is_kept_through_an_edit_and_undefined_values_are_listed() {
    let bytes = archive(0x3F07_0F2F, 212, 0xFF);
    let (spa, warnings) = SPA.read(&bytes).unwrap();
    assert_eq!(spa.resources[0].stored_colors().child, Some(0xFFFF));
    assert_eq!((spa.undefined_conditions()[0].len(), warnings.len()), (6, 6), "{warnings:?}");
    let mut expected = bytes.clone();
    expected[32 + 0x46] = 7;
    assert_eq!(SPA.edit(&bytes, "/resources/0/drag", json!(7)).unwrap(), expected);
}

#[test]
fn another_version_offers_its_textures() {
    let mut bytes = everything();
    bytes[4] = b'2';
    let (spa, warnings) = SPA.read(&bytes).unwrap();
    assert_eq!((spa.resources.len(), spa.textures.len(), warnings.len()), (0, 1, 1));
}

#[test]
fn damage_is_survived() {
    SPA.assert_survives_damage(&everything(), everything().len());
}

#[test]
fn edits_are_written_or_refused() {
    let bytes = SPA.edit(&everything(), "/resources/0/child", json!(null)).unwrap();
    assert_eq!(bytes, archive(0x3F00_0F00, 192, 0));
    let refuses = |pointer, value, parts| SPA.assert_refuses(&everything(), pointer, value, parts);
    refuses("/resources/0/alpha", json!(32), ["resources[0].alpha", "0 to 31"]);
    refuses("/resources/0/options/shape", json!("cube"), ["options.shape", "`ring`"]);
    refuses("/textures/0/width", json!(20), ["textures[0]: width", "8 to 1024"]);
}

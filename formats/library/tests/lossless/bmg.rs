use cartwheel_nitro::bmg::{Bmg, TextEncoding};
use serde_json::json;

use crate::{Codec, hex};

const BMG: Codec<Bmg> = Codec(Bmg::read, Bmg::write);

/// Big-endian UTF-16 with ids, an escape of odd length and a lone surrogate.
fn sample() -> Vec<u8> {
    hex("4d455347 626d6731 00000080 00000003 02000000 00000000 00000000 00000000
         494e4631 00000020 0002 0006 00000007 00000002 abcd 00000000 0000 00000000
         44415431 00000020 0000 0041 001a 05 07 00 007b d800 00e9 d83d de00 0000 000000
         4d494431 00000020 0002 1000 00000000 00000064 00000065 00000000 00000000")
}

#[test]
fn text_ids_and_attributes_are_read() {
    let json = BMG.json(&sample());
    let first = json!({ "id": 100, "text": "A{07:00}{{{bytes:d800}é😀", "attributes": "abcd" });
    assert_eq!(json["messages"], json!([first, { "id": 101, "text": null, "attributes": "0000" }]));
    assert!(json.get("layout").is_none());
}

#[test]
fn every_encoding_survives_damage() {
    BMG.assert_survives_damage(&sample(), 0x78);
    for (encoding, text, stored) in [
        (TextEncoding::Cp1252, "€é", "80e9"),
        (TextEncoding::ShiftJis, "あ{bytes:ff}", "82a0ff"),
        (TextEncoding::Utf8, "é{ff:}", "c3a91a03ff"),
    ] {
        let bmg = Bmg { encoding, messages: vec![text.into()], ..Bmg::default() };
        let (bytes, stored) = (bmg.write().unwrap(), hex(stored));
        assert!(bytes[0x49..].starts_with(&stored), "{text}");
        assert_eq!(BMG.read(&bytes).unwrap().0, bmg);
        BMG.assert_survives_damage(&bytes, 0x4A + stored.len());
    }
}

#[test]
fn edits_are_written_or_refused() {
    let long = "A longer text than there was room for";
    let bytes = BMG.edit(&sample(), "/messages/1/text", json!(long)).unwrap();
    assert_eq!(BMG.json(&bytes)["messages"][1]["text"], long);
    let refuses = |pointer, value, parts| BMG.assert_refuses(&sample(), pointer, value, parts);
    refuses("/messages/0/text", json!("{name}"), ["messages[0].text", "write {{"]);
    refuses("/messages/0/id", json!(null), ["messages[0]", "needs an id"]);
    refuses("/encoding", json!("cp1252"), ["messages[0].text", "whole units"]);
    let bmg =
        Bmg { encoding: TextEncoding::Cp1252, messages: vec!["あ".into()], ..Bmg::default() };
    assert!(bmg.write().unwrap_err().message().contains("cannot be stored in windows-1252"));
}

#[test]
fn what_no_message_holds_is_kept_or_named() {
    let uncounted = hex("58545241 0000000c cafef00d");
    let edited = BMG.edit(&[sample(), uncounted.clone()].concat(), "/file_id", json!(8));
    assert!(edited.unwrap().ends_with(&uncounted));

    let mut orphaned = sample();
    orphaned[0x33] = 0;
    let warnings = |bytes: &[u8]| BMG.read(bytes).unwrap().1;
    assert_eq!(warnings(&sample()), [""; 0]);
    assert_eq!(
        warnings(&orphaned),
        ["DAT1 holds text that no message uses, which an edit will drop"]
    );
    assert_eq!(warnings(&sample()[..0x7C]), ["the block \"MID1\" lacks its last 4 bytes"]);
}

//! Files inside containers of unknown format.

use crate::samples::*;

#[test]
fn plain_and_compressed_files_are_found_at_any_offset() {
    let prefixed = [b"LZ77", &lz(PALETTE)[..]].concat();
    let mut bytes = noise(0x50000);
    for (offset, file) in
        [(0x11, PALETTE), (0x103, &prefixed), (0x1000, &lz(&archive())), (0x3FFFE, PALETTE)]
    {
        bytes[offset..][..file.len()].copy_from_slice(file);
    }
    let expected = [
        "x unknown",
        "x/0x00000011.nclr nclr",
        "x/0x00000103.nclr nclr",
        "x/0x00001000.narc narc",
        "x/0x00001000.narc/a.nclr nclr",
        "x/0x00001000.narc/sub folder",
        "x/0x00001000.narc/sub/b.bin unknown",
        "x/0x0003fffe.nclr nclr",
    ];
    assert_eq!(listing("x", &bytes), expected);
}

#[test]
fn unpacked_data_of_unknown_content_is_scanned() {
    let packed = lz(&[&[1; 300], PALETTE].concat());
    assert_eq!(listing("x", &packed), ["x lz10", "x/0x0000012c.nclr nclr"]);
}

#[test]
fn a_magic_alone_is_no_find() {
    let mut bytes = noise(9);
    for magic in ["NARC", "BMD0", " APS12_1", "MESGbmg1", "NKMD", "SDAT"] {
        for filler in [noise(200), vec![0; 200], b"\xFF\xFE\0\x01".repeat(50)] {
            bytes.extend([magic.as_bytes(), &filler].concat());
        }
    }
    bytes.extend(&PALETTE[..40]);
    assert_eq!(listing("x", &bytes), ["x unknown"]);
}

#[test]
fn files_that_follow_a_known_one_are_found() {
    assert_eq!(listing("x", &PALETTE.repeat(2)), ["x nclr", "x/0x0000002c.nclr nclr"]);
}

#[test]
fn a_wrapped_file_is_found_under_its_own_extension() {
    let wrapped = [b"WRAP", PALETTE].concat();
    assert_eq!(listing("a.nclr", &wrapped), ["a.nclr unknown", "a.nclr/0x00000004.nclr nclr"]);
}

//! Which files are paired, in each layout.

use cartwheel_core::Rgb555;
use cartwheel_extract::{Entry, MemoryStore};
use cartwheel_library::{Asset, Format, PairingRule, Status};
use cartwheel_nitro::g2d::{ColorMode, Depth, ScreenFormat};

use super::*;
use crate::{Options, convert};

/// A small file of the format that its extension names, unlike any with another name.
fn file(name: &str) -> Entry {
    let salt = name.bytes().fold(0_u8, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte));
    let format = name.rsplit('.').next().unwrap().parse().unwrap();
    let bytes = match format {
        Format::Nclr => Palette::new(Depth::Four, vec![Rgb555::from_bits(salt.into()); 16]).write(),
        Format::Ncgr => {
            Tiles::from_indices(Depth::Four, 8, &[salt % 16, salt / 16].repeat(32)).unwrap().write()
        }
        _ => {
            let (color_mode, format) = (ColorMode::Colors16, ScreenFormat::Text);
            Screen { columns: 1, rows: 1, color_mode, format, entries: vec![0.into()] }.write()
        }
    };
    Entry::new(name, format, bytes.unwrap().into())
}

fn holder(name: &str, children: Vec<Entry>) -> Entry {
    let format = if name.ends_with("arc") { Format::Narc } else { Format::Folder };
    let mut holder = Entry::new(name, format, Vec::new().into());
    holder.children = children;
    holder
}

fn files(names: &str) -> Vec<Entry> {
    names.split(' ').map(file).collect()
}

/// Converts the inputs in both orders, which must agree about `source`.
fn asset(mut inputs: Vec<Entry>, source: &str) -> Asset {
    let run = |inputs: &[Entry]| {
        let conversion = convert(inputs, &Options::default(), &MemoryStore::default(), &|_, _| {});
        conversion.unwrap().manifest.asset(source).unwrap().clone()
    };
    let asset = run(&inputs);
    inputs.reverse();
    assert_eq!(run(&inputs).pairings, asset.pairings);
    assert_eq!(asset.status, Status::Converted);
    asset
}

fn partners(asset: &Asset) -> Vec<(&str, PairingRule)> {
    asset.pairings.iter().map(|pairing| (pairing.source.as_str(), pairing.rule)).collect()
}

#[test]
fn the_longest_shared_name_wins_but_never_inside_a_number() {
    let screen = asset(files("bg10.nscr bg1.ncgr BG.ncgr x.ncgr bg.nclr x.nclr"), "bg10.nscr");
    assert_eq!(
        partners(&screen),
        [("BG.ncgr", PairingRule::NameExtends), ("bg.nclr", PairingRule::SameName)]
    );
}

#[test]
fn a_language_archive_takes_its_palette_from_its_twin_and_not_from_another_language() {
    let inputs = vec![
        holder("Race_us.carc", files("race.ncgr other.nclr")),
        holder("Race_fr.carc", files("race.nclr")),
        holder("Race.carc", files("race.nclr")),
    ];
    let tiles = asset(inputs, "Race_us.carc/race.ncgr");
    assert_eq!(partners(&tiles), [("Race.carc/race.nclr", PairingRule::Twin)]);
}

#[test]
fn nothing_is_borrowed_from_an_unrelated_folder() {
    let inputs =
        vec![holder("a", files("bg.nscr")), holder("b", files("bg.ncgr")), file("bg.ncgr")];
    let screen = asset(inputs, "a/bg.nscr");
    assert_eq!(
        (partners(&screen), &screen.outputs[..]),
        (vec![], &["a/bg.nscr.json".to_owned()][..])
    );
    assert!(screen.warnings[0].contains("no tiles"));
}

#[test]
fn a_tie_is_named_and_a_lone_fit_is_taken() {
    let tiles = asset(files("a.ncgr day.nclr night.nclr"), "a.ncgr");
    assert!(
        tiles.pairings.is_empty() && tiles.warnings[0].contains(r#"["day.nclr", "night.nclr"]"#)
    );
    assert_eq!(
        partners(&asset(files("a.ncgr day.nclr"), "a.ncgr")),
        [("day.nclr", PairingRule::Fits)]
    );
}

#[test]
fn nameless_members_pair_in_sets_or_in_runs() {
    for (names, palette) in [
        ("0.ncgr 1.nclr 2.ncgr 3.nclr", "3.nclr"),
        ("1.ncgr 2.ncgr 3.nclr 4.nclr", "4.nclr"),
        ("0.nclr 1.ncgr 2.ncgr 3.nclr 4.ncgr", "0.nclr"),
    ] {
        let tiles = asset(files(names), "2.ncgr");
        assert_eq!(tiles.pairings[0].source, palette);
        assert!(tiles.warnings[0].contains("guess"));
    }
}

#[test]
fn a_damaged_partner_only_warns_and_is_not_replaced() {
    let mut inputs = files("bg.nscr bg.ncgr other.nclr");
    inputs.push(Entry::new("bg.nclr", Format::Nclr, b"RLCN".to_vec().into()));
    let screen = asset(inputs, "bg.nscr");
    assert_eq!((screen.outputs.len(), screen.pairings.len()), (2, 1));
    assert!(screen.warnings[0].contains(r#""bg.nclr", cannot be read"#));
}

#[test]
fn tiles_with_a_screen_of_their_own_lose_a_tie() {
    let screen = asset(files("BG.nscr IngameBG.ncgr bottombg.ncgr bottombg.nscr"), "BG.nscr");
    assert_eq!(partners(&screen), [("IngameBG.ncgr", PairingRule::NameExtends)]);
}

#[test]
fn a_twin_that_shares_more_of_the_name_or_fits_better_wins() {
    let deep = Tiles::from_indices(Depth::Eight, 8, &[1; 64]).unwrap().write().unwrap();
    for near in [Entry::new("race_m_b.ncgr", Format::Ncgr, deep.into()), file("race.ncgr")] {
        let inputs = vec![
            holder("Race.carc", vec![file("race_m.nscr"), near]),
            holder("Race_us.carc", files("race_m_o.ncgr")),
        ];
        let screen = asset(inputs, "Race.carc/race_m.nscr");
        assert_eq!(partners(&screen), [("Race_us.carc/race_m_o.ncgr", PairingRule::Twin)]);
    }
}

//! Which textures and clips go to which model.

use cartwheel_convert::Options;
use cartwheel_core::Rgb555;
use cartwheel_library::PairingRule::*;
use cartwheel_library::Status;
use cartwheel_nitro::g3d::animation::{
    JointClip, JointTracks, Part, TextureMatrixClip, TextureMatrixTracks,
};
use cartwheel_nitro::g3d::{Material, ModelFile};
use serde_json::json;

use crate::support::{Library, archive, clip, entries, model, nsbmd, nsbtx, textures};

fn figure(nodes: u8) -> Vec<u8> {
    nsbmd(model("figure", nodes))
}

fn nsbca(name: &str, nodes: u8) -> Vec<u8> {
    let tracks = |node| JointTracks {
        node,
        translation: Part::Identity,
        rotation: Part::Model,
        scale: Part::Model,
    };
    clip(name, 2, JointClip { nodes: (0..nodes).map(tracks).collect(), ..JointClip::default() })
}

fn nsbta(material: &str) -> Vec<u8> {
    clip("scroll", 2, TextureMatrixClip { materials: vec![TextureMatrixTracks::new(material)] })
}

#[test]
fn the_nearest_scope_supplies_a_texture() {
    let own = ModelFile { models: vec![model("a", 1)], textures: Some(textures(&["t"], 1)) };
    let main = archive(&[
        ("own.nsbmd", own.write().unwrap()),
        ("own.nsbtx", nsbtx(2)),
        ("Named.nsbmd", figure(1)),
        ("NAMED.NSBTX", nsbtx(3)),
        ("MapObj/twinned.nsbmd", figure(1)),
        ("other.nsbmd", figure(1)),
        ("deep/common.nsbtx", nsbtx(4)),
    ]);
    let twin = archive(&[("mapobj/twinned.nsbtx", nsbtx(5)), ("named.nsbtx", nsbtx(6))]);
    let library = Library::of(&[("a.carc", main), ("aTex.carc", twin)]);
    assert_eq!(library.partners("a.carc/own.nsbmd"), [("a.carc/own.nsbmd", SameFile)]);
    assert_eq!(library.partners("a.carc/Named.nsbmd"), [("a.carc/NAMED.NSBTX", SameName)]);
    assert_eq!(
        library.partners("a.carc/MapObj/twinned.nsbmd"),
        [("aTex.carc/mapobj/twinned.nsbtx", Twin)]
    );
    assert_eq!(library.partners("a.carc/other.nsbmd"), [("a.carc/deep/common.nsbtx", SameArchive)]);
    assert!(
        library
            .asset("a.carc/deep/common.nsbtx")
            .outputs
            .contains(&"a.carc/other.nsbmd.glb".into())
    );
}

#[test]
fn nothing_is_borrowed_from_another_model_or_archive() {
    let embedded = ModelFile { models: vec![model("a", 1)], textures: Some(textures(&["t"], 1)) };
    let library = Library::of(&[
        ("bare.nsbmd", figure(1)),
        ("embedded.nsbmd", embedded.write().unwrap()),
        ("rich.nsbmd", figure(1)),
        ("rich.nsbtx", nsbtx(2)),
        ("wiped.nsbmd", vec![0; 64]),
        ("wiped.nsbtx", nsbtx(3)),
        ("elsewhere.narc", archive(&[("bare.nsbtx", nsbtx(4))])),
    ]);
    assert_eq!(
        (library.partners("bare.nsbmd"), library.asset("bare.nsbmd").status),
        (vec![], Status::Converted)
    );
    assert!(library.warns("bare.nsbmd", "texture \"t\" is in no file"));
    assert!(library.glb("bare.nsbmd.glb").json["images"].is_null());
}

#[test]
fn sets_that_disagree_are_named_and_equal_ones_are_not() {
    let with = |red| {
        Library::of(&[("0.nsbmd", figure(1)), ("1.nsbtx", nsbtx(1)), ("2.nsbtx", nsbtx(red))])
    };
    assert_eq!(with(1).partners("0.nsbmd"), [("1.nsbtx", SameArchive)]);
    assert_eq!(with(2).partners("0.nsbmd"), []);
    assert!(with(2).warns("0.nsbmd", "ambiguous (\"1.nsbtx\", \"2.nsbtx\" disagree)"));
}

#[test]
fn a_dispute_costs_only_its_own_textures() {
    let mut two = model("two", 1);
    let other = Material { texture: Some("u".into()), ..Material::new("n") };
    two.materials.push(other);
    let sole = ("3.nsbtx", textures(&["u"], 1).write().unwrap());
    let library =
        Library::of(&[("0.nsbmd", nsbmd(two)), ("1.nsbtx", nsbtx(1)), ("2.nsbtx", nsbtx(2)), sole]);
    assert_eq!(library.partners("0.nsbmd"), [("3.nsbtx", SameArchive)]);
    assert!(library.warns("0.nsbmd", "\"t\" is ambiguous"));
}

#[test]
fn a_clip_goes_to_the_name_it_extends_or_else_to_what_fits() {
    let mut files = vec![
        ("P_M.nsbmd", nsbmd(model("P_M", 3))),
        ("P_MR.nsbmd", nsbmd(model("P_MR", 3))),
        ("P_LG.nsbmd", nsbmd(model("P_LG", 3))),
        ("crab.nsbmd", figure(2)),
        ("P_MR_drive.nsbca", nsbca("steer", 3)),
        ("0007.nsbca", nsbca("P_LG_win", 3)),
        ("pinch.nsbca", nsbca("pinch", 2)),
        ("idle.nsbca", nsbca("idle", 3)),
        ("lost.nsbca", nsbca("lost", 9)),
        ("lost.nsbta", nsbta("unheard_of")),
    ];
    let library = Library::of(&files);
    assert_eq!(library.partners("P_M.nsbmd"), [("idle.nsbca", Fits)]);
    assert_eq!(library.glb("P_MR.nsbmd.glb").names("animations"), ["P_MR_drive (steer)", "idle"]);
    assert_eq!(library.partners("P_LG.nsbmd"), [("0007.nsbca", NameExtends), ("idle.nsbca", Fits)]);
    assert_eq!(library.asset("pinch.nsbca").outputs, ["pinch.nsbca.json", "crab.nsbmd.glb"]);
    assert!(library.warns("idle.nsbca", "is ambiguous"));
    for lost in ["lost.nsbca", "lost.nsbta"] {
        assert!(library.warns(lost, "fits no model"));
        assert_eq!(library.asset(lost).outputs, [format!("{lost}.json")]);
    }

    files.reverse();
    let reversed = Library::of(&files);
    for (path, bytes) in library.files.iter().filter(|(path, _)| *path != "manifest.json") {
        assert!(reversed.files[path] == *bytes, "{path} depends on the order");
    }
}

#[test]
fn a_name_that_only_starts_alike_is_not_extended() {
    let named = |name, nodes| nsbmd(model(name, nodes));
    let library = Library::of(&[
        ("tree1.nsbmd", named("tree1", 3)),
        ("car.nsbmd", named("car", 4)),
        ("box.nsbmd", named("box", 2)),
        ("lid.nsbmd", named("lid", 4)),
        ("tree10_sway.nsbca", nsbca("sway", 2)),
        ("cargo.nsbca", nsbca("open", 2)),
        ("carJump.nsbca", nsbca("jump", 4)),
        ("tree10.nsbtx", nsbtx(1)),
        ("bush.nsbtx", nsbtx(2)),
    ]);
    assert_eq!(library.partners("tree1.nsbmd"), []);
    assert_eq!(library.partners("car.nsbmd"), [("carJump.nsbca", NameExtends)]);
    assert_eq!(library.partners("box.nsbmd"), [("tree10_sway.nsbca", Fits), ("cargo.nsbca", Fits)]);
}

#[test]
fn models_of_one_name_make_its_clips_ambiguous() {
    let outputs_among = |count: usize| {
        let names: Vec<_> = (0..count).map(|number| format!("{number}.nsbmd")).collect();
        let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), figure(2))).collect();
        files.push(("99.nsbca", nsbca("figure_walk", 2)));
        let library = Library::of(&files);
        assert!(library.warns("99.nsbca", "is ambiguous"));
        library.asset("99.nsbca").outputs.len()
    };
    assert_eq!([2, 33].map(outputs_among), [3, 1]);
}

#[test]
fn overrides_come_first_and_are_accounted_for() {
    let files = [("a.nsbmd", figure(2)), ("a.nsbtx", nsbtx(1)), ("a.nsbca", nsbca("own", 2))];
    let mut options = Options::default();
    options.textures = entries(&[("a.nsbtx", nsbtx(9))]);
    options.animations = entries(&[("far.nsbca", nsbca("given", 2))]);
    let library = Library::with(&entries(&files), &options);
    assert_eq!(library.partners("a.nsbmd"), [("a~2.nsbtx", Override), ("far.nsbca", Override)]);
    assert_eq!(library.glb("a.nsbmd.glb").names("animations"), ["far (given)"]);

    options.textures = entries(&files[1..2]);
    let library = Library::with(&entries(&files), &options);
    assert_eq!(
        (library.partners("a.nsbmd")[0], library.manifest.assets.len()),
        (("a.nsbtx", Override), 4)
    );
}

#[test]
fn a_damaged_partner_fails_alone() {
    let library = Library::of(&[("a.nsbmd", figure(1)), ("a.nsbtx", nsbtx(1)[..90].to_vec())]);
    assert_eq!(library.asset("a.nsbmd").status, Status::Converted);
    assert!(library.asset("a.nsbtx").error.as_ref().unwrap().contains("at offset 0x5a"));
}

#[test]
fn unused_textures_and_recolourings_are_written() {
    let mut set = textures(&["t", "spare"], 1);
    set.add_palette("spare_pl", &[Rgb555::WHITE; 4]);
    set.add_palette("spare_night", &[Rgb555::BLACK; 4]);
    let library = Library::of(&[("a.nsbmd", figure(1)), ("a.nsbtx", set.write().unwrap())]);
    let list = &library.json("a.nsbtx.json")["textures"];
    assert_eq!(
        list[0]["pictures"],
        json!([{ "file": "a.nsbtx/t.png", "palette": "p", "is_guess": false }])
    );
    let spare = json!([
        { "file": "a.nsbtx/spare.png", "palette": "spare_pl", "is_guess": true },
        { "file": "a.nsbtx/spare.spare_night.png", "palette": "spare_night", "is_guess": true },
    ]);
    assert_eq!(list[1]["pictures"], spare);
    assert_ne!(library.files["a.nsbtx/spare.png"], library.files["a.nsbtx/spare.spare_night.png"]);
}

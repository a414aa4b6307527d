//! The commands that read dumps, run in a scratch folder.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::process::Stdio;

use cartwheel_library::{Manifest, Status};
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Cartridge;
use serde_json::{Value, json};
use support::Scratch;

impl Scratch {
    /// A folder that holds `game.nds`.
    fn new() -> Self {
        let packed = compress_lz10(&[7; 500]).unwrap();
        let archive = narc::write(&[("data.lz", &packed[..]), ("\x1b[2J", b"text")]).unwrap();
        let mut cartridge = Cartridge::new("TEST", "AMCP");
        cartridge.files = vec![("a.narc".into(), archive), ("z".into(), vec![1; 99])];
        Self::holding("game.nds", &cartridge.write().unwrap())
    }

    fn manifest(&self, library: &str) -> Manifest {
        serde_json::from_slice(&self.read(&format!("{library}/manifest.json"))).unwrap()
    }

    /// A library's outputs, by their paths below `root`.
    fn outputs(&self, library: &str, root: &str) -> BTreeMap<String, Vec<u8>> {
        let paths = self.manifest(library).assets.into_iter().flat_map(|asset| asset.outputs);
        let read = |path: String| {
            (
                path.strip_prefix(root).unwrap_or(&path).to_owned(),
                self.read(&format!("{library}/{path}")),
            )
        };
        paths.map(read).collect()
    }
}

#[test]
fn info_names_the_region_and_escapes_names() {
    let scratch = Scratch::new();
    let (tree, _) = scratch.run("info game.nds", 0);
    assert!(tree.contains("Mario Kart DS (Europe)") && tree.contains(r"\u{1b}[2J"), "{tree}");
    let listing: Value = serde_json::from_str(&scratch.run("info --json game.nds", 0).0).unwrap();
    assert_eq!(listing["format_version"], 1);
    assert_eq!(listing["files"][0]["source"], "game.nds");
    assert_eq!(listing["files"][0]["cartridge"]["game_code"], "AMCP");
    let packed = json!({
        "source": "a.narc/data.lz", "format": "lz10", "compression": ["lz10"], "size": 500, "stored_size": 68
    });
    assert_eq!(listing["files"][6], packed);
}

#[test]
fn an_edit_survives_until_force_is_given() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("extract game.nds -o out", 0).1, "");
    scratch.write("out/a.narc/data", b"mine");
    assert!(scratch.run("extract game.nds -o out", 0).1.contains("kept: a.narc/data"));
    assert_eq!(scratch.read("out/a.narc/data"), b"mine");
    scratch.run("extract game.nds -o out --force", 0);
    assert_eq!(scratch.read("out/a.narc/data"), [7; 500]);
}

#[test]
fn a_cut_dump_names_its_loss_and_writes_the_rest() {
    let scratch = Scratch::new();
    let rom = scratch.read("game.nds");
    scratch.write("cut.nds", &rom[..rom.len() - 50]);
    let (_, errors) = scratch.run("convert cut.nds -o out", 1);
    assert!(errors.contains("failed: z: malformed at offset 0x32"), "{errors}");
    assert_eq!(scratch.read("out/a.narc/data.lz.bin"), [7; 500]);
}

#[test]
fn the_library_does_not_depend_on_threads_or_on_lying_inside_the_input() {
    let scratch = Scratch::new();
    scratch.run("convert . -o out.zip --jobs 1", 0);
    let first = scratch.read("out.zip");
    scratch.run("convert . -o out.zip --jobs 4", 0);
    assert_eq!(scratch.read("out.zip"), first);
}

#[test]
fn nothing_to_convert_says_why() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", b"hello");
    assert!(scratch.run("convert notes.txt -o out", 1).1.contains("no file is in a format"));
    assert!(scratch.run("convert game.nds -o out --only NKM,kcl", 1).1.contains("--only"));
}

#[test]
fn wrong_usage_exits_2_and_writes_nothing() {
    let scratch = Scratch::new();
    for arguments in [
        "convert missing.nds -o out",
        "convert game.nds -o out --only gif",
        "convert game.nds -o out --include [",
        "convert game.nds -o out --jobs 0",
        "convert game.nds -o out --textures game.nds",
        "extract . -o .",
        "extract . -o game.nds",
    ] {
        assert!(scratch.run(arguments, 2).1.starts_with("error: "));
    }
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 1);
}

#[test]
fn each_command_has_a_man_page() {
    let scratch = Scratch::new();
    scratch.run("man -o man/man1", 0);
    let page = |name| String::from_utf8(scratch.read(&format!("man/man1/{name}.1"))).unwrap();
    assert!(page("cartwheel").contains("Exit status") && page("cartwheel").contains(r"\-play(1)"));
    assert!(page("cartwheel-convert").contains(r"\-\-core\-gltf"));
}

#[test]
fn a_closed_pipe_is_a_normal_end() {
    let scratch = Scratch::new();
    assert!(scratch.run("completions bash", 0).0.contains("--core-gltf"));
    for arguments in
        ["info game.nds", "info --json game.nds", "completions zsh", "extract game.nds -o o"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(arguments).stdout(Stdio::from(writer)).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
fn the_demo_converts_with_only_its_intended_warnings_and_can_be_run_again() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        let (summary, errors) = scratch.run("demo", 0);
        assert!(summary.contains("index.html") && errors.is_empty(), "{summary}{errors}");
    }
    scratch.run("info cartwheel-demo/demo.nds cartwheel-demo/demo.bin", 0);

    let manifest = scratch.manifest("cartwheel-demo/library");
    let warned = manifest.assets.iter().filter(|asset| !asset.warnings.is_empty());
    let warned =
        warned.map(|it| (it.source.trim_start_matches("demo.cue/DATA/"), it.warnings.len()));
    let expected = [
        ("DB08/DB08MOD.BIN", 1),
        ("DB08/LEVEL08.BIN", 1),
        ("DB08/LEVEL08.COL", 1),
        ("DB19/DB19A.RAW", 1),
        ("DB19/DB19ANM.BIN", 1),
        ("DB19/LEVEL19.BIN", 9),
        ("DB22/LEVEL22.BIN", 3),
    ];
    assert_eq!(warned.collect::<Vec<_>>(), expected);
    let unknown = manifest.with_status(Status::Unknown).filter(|asset| asset.warnings.is_empty());
    assert_eq!(
        unknown.filter_map(|asset| asset.source.strip_prefix("demo.cue/")).collect::<Vec<_>>(),
        ["DATA/CINEMAT/HOME/SPARE.BIN", "SYSTEM.CNF"]
    );

    let read = |path| scratch.read(&format!("cartwheel-demo/library/demo.cue/{path}"));
    let files: Value = serde_json::from_slice(&read("SLUS_006.50/files.json")).unwrap();
    for path in ["DATA/DB14/SPEECHTB.DAT", "DATA/DB19/LEVEL19.BIN", "DATA/DB22/DB22ROT.BIN"] {
        assert!(files["files_without_slot"].as_array().unwrap().contains(&json!(path)), "{path}");
    }
    let atlas = std::io::Cursor::new(read("DATA/FONTS/PHOUSE.FNT.png"));
    let width = png::Decoder::new(atlas).read_info().unwrap().info().width;
    assert!(width > 256, "no glyph wraps past the page's edge");
}

#[test]
fn the_demo_disc_gives_one_library_in_every_form_and_part_of_it_when_cut() {
    let (scratch, disc) = (Scratch::new(), cartwheel_demo::disc().unwrap());
    let mut zip = zip::ZipWriter::new(fs::File::create(scratch.path("demo.zip")).unwrap());
    for (name, bytes) in [("demo.cue", &disc.cue), ("demo.bin", &disc.bin)] {
        scratch.write(name, bytes);
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    scratch.run("convert demo.cue -o cue", 0);
    let whole = scratch.outputs("cue", "");
    assert!(whole.contains_key("DATA/DB01/LEVEL01.BIN.glb"));
    for (form, root) in [("bin", ""), ("zip", "demo.zip/demo.cue/")] {
        scratch.run(&format!("convert demo.{form} -o {form}"), 0);
        let outputs = scratch.outputs(form, root);
        assert!(outputs == whole, "{form}: {:?}", outputs.keys().next());
    }

    scratch.write("demo.bin", &disc.bin[..disc.bin.len() * 2 / 3]);
    let (_, errors) = scratch.run("convert demo.cue -o cut", 1);
    let (manifest, kept) = (scratch.manifest("cut"), scratch.outputs("cut", ""));
    let lost: Vec<_> = manifest.with_status(Status::Failed).map(|it| &*it.source).collect();
    assert!(
        lost.contains(&"DATA/SOUND/XA/DB01.ISF") && lost.iter().all(|it| errors.contains(it)),
        "{errors}"
    );
    for path in ["DATA/DB01/LEVEL01.BIN.glb", "DATA/CINEMAT/OPEN.BIN/cinematic_00.wav"] {
        assert!(kept[path] == whole[path], "{path}");
    }
}

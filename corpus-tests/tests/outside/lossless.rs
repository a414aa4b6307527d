//! Collision, maps, particles and messages, on files that other tools wrote.

use std::fs;
use std::path::{Path, PathBuf};

use cartwheel_convert::Options;
use cartwheel_core::{Fx32, Result, Warnings};
use cartwheel_extract::{OpenOptions, open, open_bytes, walk};
use cartwheel_library::{Document, Format, from_json, to_json};
use cartwheel_mkds::kcl::Kcl;
use cartwheel_mkds::nkm::{Index, Nkm};
use cartwheel_nitro::bmg::Bmg;
use cartwheel_nitro::spa::Spa;
use glam::DVec3;
use serde_json::Value;

use crate::support::{Library, colors, nds, nds_bytes, python};

const LABORATORY: &str = "Prellit1_Mario-Kart-DS-Track-Replacer/laboratory";

/// A path below the particles' reference traces.
fn vectors(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../viewer/particles/tests/vectors").join(path)
}

type Read<T> = fn(&[u8], &mut Warnings) -> Result<T>;

fn laboratory<T>(name: &str, read: Read<T>) -> T {
    read(&nds_bytes(&format!("{LABORATORY}/{name}")), &mut Warnings::new()).unwrap()
}

fn without_layout(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.remove("layout");
            fields.values_mut().for_each(without_layout);
        }
        Value::Array(items) => items.iter_mut().for_each(without_layout),
        _ => {}
    }
}

/// Checks every file of a format, with and without its `layout`, and returns their number.
fn round_trips<T: Document>(
    format: Format,
    read: Read<T>,
    write: fn(&T) -> Result<Vec<u8>>,
) -> usize {
    let inputs = open(&[nds(""), vectors("")], &OpenOptions::default()).unwrap();
    let text = |bytes: &[u8]| to_json(&read(bytes, &mut Warnings::new()).unwrap());
    let file = |text: &[u8]| write(&from_json(text, Path::new("a.json")).unwrap()).unwrap();
    let bare = |bytes: &[u8]| {
        let mut json = serde_json::from_slice(&text(bytes)).unwrap();
        without_layout(&mut json);
        json
    };
    let mut count = 0;
    for (source, entry) in walk(&inputs).filter(|(_, entry)| entry.format == format) {
        let bytes = entry.content.read().unwrap();
        assert!(file(&text(&bytes)) == *bytes, "{source} did not come back");
        let (before, clean) = (bare(&bytes), file(bare(&bytes).to_string().as_bytes()));
        for field in ["resources", "textures", "messages", "prisms", "objects", "cameras", "stage"]
        {
            assert!(bare(&clean)[field] == before[field], "{source}: {field} needs its layout");
        }
        count += 1;
    }
    count
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_comes_back_from_its_json() {
    assert!(round_trips(Format::Spa, Spa::read, Spa::write) >= 47);
    assert!(round_trips(Format::Bmg, Bmg::read, Bmg::write) >= 16);
    assert!(round_trips(Format::Kcl, Kcl::read, Kcl::write) >= 7);
    assert!(round_trips(Format::Nkm, Nkm::read, Nkm::write) >= 5);
}

#[test]
#[ignore = "needs the corpus"]
fn the_laboratorys_collision_has_its_known_values() {
    let kcl = laboratory("course_collision.kcl", Kcl::read);
    assert_eq!((kcl.positions.len(), kcl.normals.len(), kcl.prisms.len()), (376, 3279, 931));
    assert_eq!(kcl.octree.size.map(|size| size >> kcl.octree.cube_shift), [8, 2, 4]);
    let length =
        |normal: &[cartwheel_core::Fx16; 3]| DVec3::from(normal.map(|n| n.0.into())).length();
    assert!(kcl.normals.iter().all(|normal| (length(normal) - 4096.0).abs() <= 2.0));
    let mut rebuilt = Kcl { octree: Default::default(), ..kcl.clone() };
    rebuilt.refresh_octree().unwrap();
    for (index, prism) in (0..).zip(&kcl.prisms) {
        let corners = kcl.triangle(prism).unwrap().corners.map(DVec3::from);
        let up = DVec3::from(kcl.normals[usize::from(prism.face_normal)].map(|n| n.to_f64()));
        let above =
            (corners.iter().sum::<DVec3>() / 3.0 + 10.0 * up).to_array().map(Fx32::from_f64);
        for octree in [&kcl.octree, &rebuilt.octree] {
            assert!(octree.prisms_at(above).unwrap().contains(&index), "prism {index}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_laboratorys_map_has_its_known_values() {
    let nkm = laboratory("course_map.nkm", Nkm::read);
    let json = serde_json::to_value(&nkm).unwrap();
    let counts: Vec<_> =
        json.as_object().unwrap().values().filter_map(Value::as_array).map(Vec::len).collect();
    assert_eq!(counts, [31, 6, 16, 1, 13, 1, 1, 0, 15, 1, 53, 1, 53, 1, 0, 0, 0, 6]);
    assert_eq!([3, 7, 11].map(|at| nkm.checkpoints[at].key), [0, 1, 2].map(Index));
    assert_eq!((nkm.cannon_targets[0].id, nkm.stage.far_plane), (Index::NONE, Fx32::ZERO));
    let line = nkm.checkpoints.iter().find(|line| line.left == [11_657_168, -5_577_590].map(Fx32));
    assert_eq!(line.unwrap().direction, [2847, 2944].map(Fx32));
}

#[test]
#[ignore = "needs the corpus"]
fn archives_have_their_known_values() {
    for (path, flags, textures) in [
        (vectors("00_first/effect.spa"), 0x4000, 4),
        (nds("Fexty12573_nitroefx/charge_up.spa"), 0x4001, 1),
    ] {
        let mut warnings = Warnings::new();
        let spa = Spa::read(&fs::read(path).unwrap(), &mut warnings).unwrap();
        assert_eq!((spa.resources.len(), spa.textures.len()), (1, textures));
        assert_eq!(spa.resources[0].options.into_bits(), flags);
        assert!(warnings.is_empty(), "{warnings:?}");
    }
}

#[test]
fn the_pngs_of_every_texture_format_match_the_table() {
    let folder = vectors("45_texture_formats");
    let entry = open_bytes("a.spa", fs::read(folder.join("effect.spa")).unwrap());
    let library = Library::of_entries(&[entry], &Options::default());
    let spa: Spa = from_json(library.file("a.spa.json"), Path::new("a.spa.json")).unwrap();
    let table = fs::read_to_string(folder.join("texels.csv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 768);
    for row in table.lines().skip(1) {
        let cells: Vec<usize> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let texture = &spa.textures[cells[0]];
        let png = library.file(texture.image.as_ref().unwrap());
        let pixel = colors(png)[cells[2] * texture.width + cells[1]];
        let shown = if pixel[3] == 0 { [0; 4] } else { pixel };
        assert_eq!(shown.map(|channel| usize::from(channel >> 3)), cells[3..], "{row}");
    }
}

#[test]
#[ignore = "needs the corpus and ndspy"]
fn messages_agree_with_ndspy() {
    let files = fs::read_dir(nds("RoadrunnerWMC_ndspy")).unwrap().map(|file| file.unwrap().path());
    let paths: Vec<_> = files.filter(|path| path.extension() == Some("bmg".as_ref())).collect();
    let printed = python("ndspy_messages.py", &paths);
    assert_eq!(printed.lines().count(), 16);
    for (path, line) in paths.iter().zip(printed.lines()) {
        let bmg = Bmg::read(&fs::read(path).unwrap(), &mut Warnings::new()).unwrap();
        let ours: Vec<_> = bmg.messages.into_iter().map(|message| message.text).collect();
        assert_eq!(ours, serde_json::from_str::<Vec<Option<String>>>(line).unwrap(), "{path:?}");
    }
}

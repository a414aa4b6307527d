//! The PlayStation's media, against ImageMagick, ffmpeg, mido and the glTF validator.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use cartwheel_convert::Options;
use cartwheel_core::{Picture, Sound, Warnings, Writer};
use cartwheel_extract::{OpenOptions, open, open_bytes, walk};
use cartwheel_library::{Asset, Format, Status};
use cartwheel_psx::bs::{self, Version};
use cartwheel_psx::sector::{Subheader, mode2_header};
use cartwheel_psx::stream::{Packet, encode_movie, encode_sound, to_raw};
use cartwheel_psx::tim::Tim;
use cartwheel_psx::{vab, vag};
use serde_json::{Value, json};

use crate::gltf_tools::Scenes;
use crate::support::{Library, python, run, shared};

/// How far two good decoders differ: in a sample of sound, and in decibels over a frame.
const SAMPLE_TOLERANCE: u16 = 17;
const LEAST_PSNR: f64 = 37.0;

fn corpus() -> Library {
    let inputs = open(&[shared("corpus/psx")], &OpenOptions::default()).unwrap();
    Library::of_entries(&inputs, &Options::default())
}

fn alone(name: &str, bytes: Vec<u8>) -> Library {
    Library::of_entries(&[open_bytes(name, bytes)], &Options::default())
}

fn source(path: &str) -> Vec<u8> {
    fs::read(shared(&format!("corpus/psx/{path}"))).unwrap()
}

/// The files of a format that lie on no disc.
fn loose(library: &Library, format: Format) -> Vec<&Asset> {
    let is_loose = |asset: &&Asset| asset.format == format && !asset.source.contains(".cue/");
    let assets: Vec<_> = library.manifest.assets.iter().filter(is_loose).collect();
    assert!(!assets.is_empty(), "the corpus has no {format}");
    assets
}

/// Runs a command line on `input`, for which `IN` stands, and returns what it wrote to `OUT`.
fn filter(line: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("IN"), input).unwrap();
    let words: Vec<&str> = line.split(' ').collect();
    run(Command::new(words[0]).args(&words[1..]).current_dir(folder.path()));
    fs::read(folder.path().join("OUT")).unwrap()
}

fn ffmpeg_samples(input_flags: &str, input: &[u8]) -> Vec<i16> {
    let bytes = filter(&format!("ffmpeg -v error {input_flags} -f s16le OUT"), input);
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
}

fn ffmpeg_frames(input_flags: &str, input: &[u8]) -> Vec<u8> {
    let raw = "-fps_mode passthrough -pix_fmt rgb24 -f rawvideo";
    filter(&format!("ffmpeg -v error {input_flags} {raw} OUT"), input)
}

/// When each of a file's frames is shown.
fn frame_times(file: &[u8]) -> Vec<f64> {
    let line = "ffprobe -v error -select_streams v -show_entries frame=pts_time -of json -o OUT IN";
    let report: Value = serde_json::from_slice(&filter(line, file)).unwrap();
    let time = |frame: &Value| frame["pts_time"].as_str().unwrap().parse().unwrap();
    report["frames"].as_array().unwrap().iter().map(time).collect()
}

fn samples(wav: &[u8]) -> Vec<i16> {
    hound::WavReader::new(wav).unwrap().into_samples().map(Result::unwrap).collect()
}

fn assert_same_sound(ours: &[i16], theirs: &[i16], what: &str) {
    assert!(!ours.is_empty() && ours.len() == theirs.len(), "{what} has another length");
    let worst = ours.iter().zip(theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= SAMPLE_TOLERANCE, "{what} differs by {worst}");
}

fn assert_same_frames(ours: &[u8], theirs: &[u8], frames: usize, what: &str) {
    assert!(!ours.is_empty() && ours.len() == theirs.len(), "{what} has another size");
    let size = ours.len() / frames;
    let error = |(a, b): (&[u8], &[u8])| {
        a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum::<f64>() / size as f64
    };
    let worst = ours.chunks(size).zip(theirs.chunks(size)).map(error).fold(0.0, f64::max);
    let psnr = 10.0 * (255.0 * 255.0 / worst).log10();
    assert!(psnr >= LEAST_PSNR, "{what} has a frame at {psnr:.1} dB");
}

#[test]
#[ignore = "needs the corpus and the glTF validator"]
fn everything_converts_and_nothing_is_found_that_is_not_there() {
    let library = corpus();
    assert_eq!(library.manifest.with_status(Status::Failed).next(), None);
    let names = ["tim", "tmd", "bs", "vag", "vab", "vh", "vb", "seq", "sep", "xa", "str"];
    let mut counts = BTreeMap::new();
    for asset in &library.manifest.assets {
        let extension = asset.source.rsplit('.').next().unwrap().to_lowercase();
        if names.contains(&extension.as_str()) || names.contains(&asset.format.name()) {
            assert_eq!(asset.format.name(), extension);
            assert!(!asset.outputs.is_empty() && !asset.source.contains("/0x"), "{asset:?}");
            *counts.entry(asset.format).or_insert(0) +=
                usize::from(!asset.source.contains(".cue/"));
        }
    }
    assert!(counts.into_values().eq([31, 2, 2, 6, 2, 3, 3, 2, 9, 1]));
    assert_eq!(Scenes::of(&library).complaints(), [""; 0]);
    for model in loose(&library, Format::Tmd) {
        assert_eq!(
            model.pairings[0].source.to_uppercase(),
            model.source.replace("TMD", "TIM").to_uppercase()
        );
    }

    let others = open(&[shared("corpus/nds")], &OpenOptions::default()).unwrap();
    for (path, entry) in walk(&others) {
        let is_reported = entry.warnings.as_slice().iter().any(|it| it.contains("video or sound"));
        assert!(!names.contains(&entry.format.name()) && !is_reported, "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_tim_is_found_between_other_files() {
    let library = corpus();
    let (filler, mut pack, mut names) =
        (source("LukieD4_ps1renderer/TESTING2.seq"), vec![7], Vec::new());
    for asset in loose(&library, Format::Tim) {
        names.push((format!("pack/{:#010x}.tim.png", pack.len()), &asset.outputs[0]));
        pack.extend([source(&asset.source), filler.clone()].concat());
    }
    let found = alone("pack", pack);
    assert_eq!(found.manifest.assets.len(), 1 + names.len());
    assert!(names.iter().all(|(inside, outside)| found.file(inside) == library.file(outside)));
}

#[test]
#[ignore = "needs the corpus and ImageMagick"]
fn tims_agree_with_imagemagick() {
    let library = corpus();
    for asset in loose(&library, Format::Tim) {
        let (file, mut inputs) = (source(&asset.source), Vec::new());
        // ImageMagick refuses a file with several palettes, so it is given one at a time.
        let tim = Tim::read(&file, &mut Warnings::new()).unwrap();
        for palette in tim.split_palettes() {
            inputs.push(Tim { palettes: Some(palette), ..tim.clone() }.write().unwrap());
        }
        if inputs.len() < 2 {
            inputs = vec![file];
        }
        let plain =
            asset.outputs.iter().filter(|it| it.ends_with(".png") && !it.contains("blended"));
        assert_eq!(plain.clone().count(), inputs.len());
        for (input, path) in inputs.iter().zip(plain) {
            let theirs = filter("convert tim:IN[0] -depth 8 rgb:OUT", input);
            let ours = filter("convert png:IN -depth 8 rgb:OUT", library.file(path));
            assert!(!ours.is_empty() && ours == theirs, "{path}");
        }
    }
}

#[test]
#[ignore = "needs the corpus and ffmpeg"]
fn samples_agree_with_ffmpeg() {
    let library = corpus();
    let compare = |blocks: &[u8], ours: &[i16], what: &str| {
        let mut file =
            vag::write(&Sound { rate: 8000, channels: 1, samples: vec![0], repeat: None }).unwrap();
        file.splice(0x30.., blocks.iter().copied());
        let theirs = ffmpeg_samples("-f vag -i IN", &file);
        // ffmpeg goes on past the block that is marked as the last. It also predicts from samples
        // before they are clipped, so the two part for a moment after each clipped one.
        let mut quiet_for = 500;
        let pairs = ours.iter().zip(&theirs).filter(|(sample, _)| {
            quiet_for = if sample.unsigned_abs() >= 0x7FFF { 0 } else { quiet_for + 1 };
            quiet_for >= 500
        });
        let (kept, theirs): (Vec<i16>, Vec<i16>) = pairs.unzip();
        assert!(2 * kept.len() > ours.len(), "{what}");
        assert_same_sound(&kept, &theirs, what);
    };
    for asset in loose(&library, Format::Vag) {
        let (file, ours) = (source(&asset.source), samples(library.file(&asset.outputs[0])));
        if file.starts_with(b"VAGp") {
            compare(&file[0x30..], &ours, &asset.source);
            continue;
        }
        // ffmpeg does not know the interleaved kind, so it is given one channel at a time.
        for side in 0..2 {
            let turns: Vec<_> = file[0x800..].chunks(0x1000).skip(side).step_by(2).collect();
            let ours: Vec<_> = ours.iter().skip(side).step_by(2).copied().collect();
            compare(&turns.concat(), &ours, &asset.source);
        }
    }
    for asset in loose(&library, Format::Vab) {
        let file = source(&asset.source);
        let header = vab::Vh::read(&file, &mut Warnings::new()).unwrap();
        let blocks = header.samples(&file, vab::header_size(&file).unwrap()).unwrap();
        for (blocks, path) in blocks.iter().zip(&asset.outputs) {
            compare(blocks, &samples(library.file(path)), path);
        }
    }
}

#[test]
#[ignore = "needs the corpus and ffmpeg"]
fn xa_agrees_with_ffmpeg() {
    let library = corpus();
    for asset in loose(&library, Format::Xa) {
        let file = source(&asset.source);
        let document: Value =
            serde_json::from_slice(library.file(&format!("{}.json", asset.source))).unwrap();
        for (track, path) in document["tracks"].as_array().unwrap().iter().zip(&asset.outputs) {
            let own = file.chunks(2336).filter(|it| track["channel"] == it[1] && it[2] != 0);
            let raw: Vec<u8> = own.flat_map(|it| [&mode2_header(0), it].concat()).collect();
            assert_same_sound(
                &samples(library.file(path)),
                &ffmpeg_samples("-f psxstr -i IN", &raw),
                path,
            );
        }
    }
    // The corpus has only stereo at the full rate.
    let speech =
        vag::read(&source("ABelliqueux_nolibgs_hello_worlds/hello.vag"), &mut Warnings::new());
    for (rate, channels) in [(18_900, 1), (37_800, 1), (18_900, 2)] {
        let raw =
            to_raw(&encode_sound(&Sound { rate, channels, ..speech.clone().unwrap() }, 0).unwrap());
        let ours = samples(alone("a.xa", raw.clone()).file("a.xa.wav"));
        assert_same_sound(&ours, &ffmpeg_samples("-f psxstr -i IN", &raw), "encoded speech");
    }
}

#[test]
#[ignore = "needs the corpus and ffmpeg"]
fn both_movies_of_the_menu_agree_with_ffmpeg() {
    let file = source("ABelliqueux_nolibgs_demo/menu1.str");
    let library = alone("menu1.str", file.clone());
    for number in [1, 2] {
        let own = file.chunks(2048).skip(number - 1).step_by(2);
        let packets: Vec<Packet> = own.map(|it| (Subheader::DATA, it.to_vec())).collect();
        let theirs = ffmpeg_frames("-f psxstr -i IN", &to_raw(&packets));
        for extension in ["png", "avi"] {
            let ours = library.file(&format!("menu1.str/movie_{number}.{extension}"));
            assert_same_frames(&ffmpeg_frames("-i IN", ours), &theirs, 30, extension);
            let is_on_time =
                |(time, frame): (f64, u8)| (time - f64::from(frame) / 15.0).abs() < 1e-3;
            assert!(frame_times(ours).into_iter().zip(0..).all(is_on_time));
        }
    }
}

#[test]
#[ignore = "needs the corpus and ffmpeg"]
fn bs_pictures_agree_with_ffmpeg_and_with_their_raw_codes() {
    let pack = |path, version| {
        let codes: Vec<u16> =
            source(path).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        bs::pack(&codes, version).unwrap()
    };
    let tiny = pack("m35_jpsxdec/Command_StaticTest.mdec", Version::Two);
    assert_eq!(tiny, source("m35_jpsxdec/Command_StaticTest.bs"));

    let sunset = |version| (pack("JaCzekanski_ps1-tests/sunset.mdec", version), [320u16, 240]);
    for (file, size) in [
        sunset(Version::Two),
        sunset(Version::Three),
        (source("m35_jpsxdec/testmax-EXPECTED.bs"), [48; 2]),
    ] {
        let count = file.len().div_ceil(2016) as u16;
        let packets = file.chunks(2016).zip(0..).map(|(data, number)| {
            let mut payload = Writer::new();
            payload.put(([0x160, 0x8001, number, count], [1, file.len() as u32], size));
            payload.zeros(12).bytes(data);
            (Subheader::DATA, payload.finish())
        });
        let theirs = ffmpeg_frames("-f psxstr -i IN", &to_raw(&packets.collect::<Vec<_>>()));
        assert_same_frames(
            &ffmpeg_frames("-i IN", alone("a.bs", file).file("a.bs.png")),
            &theirs,
            1,
            "bs",
        );
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_flash_and_a_click_stay_together_whatever_is_lost() {
    // Both come 40 frames in, at 15 frames a second.
    let shade =
        |frame| Picture::direct(16, 16, vec![[if frame == 40 { 255 } else { frame }; 4]; 256]);
    let frames: Vec<_> = (0..48).map(|frame| shade(frame).unwrap()).collect();
    let mut click =
        Sound { rate: 37_800, channels: 2, samples: vec![0; 2 * 48 * 2520], repeat: None };
    click.samples[2 * 40 * 2520..][..200].fill(20_000);
    for lost in [0..0, 100..160] {
        let mut packets = encode_movie(&frames, 10, Some(&click)).unwrap();
        packets[lost.clone()].fill(Packet::default());
        let library = alone("a.str", to_raw(&packets));
        for (picture, sound) in [("a.str.avi", "a.str.avi"), ("a.str.png", "a.str.wav")] {
            let pixels = ffmpeg_frames("-i IN", library.file(picture));
            let flash = pixels.chunks(3 * 256).position(|frame| frame[0] > 200).unwrap();
            let seen = frame_times(library.file(picture))[flash];
            let samples = ffmpeg_samples("-i IN", library.file(sound));
            let heard = samples.iter().position(|&it| it > 10_000).unwrap() as f64 / 75_600.0;
            for time in [seen, heard] {
                assert!((time - 40.0 / 15.0).abs() < 0.01, "{picture} without {lost:?}: {time}");
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus and mido"]
fn mido_reads_the_songs() {
    let (library, folder) = (corpus(), tempfile::tempdir().unwrap());
    let songs = loose(&library, Format::Seq).into_iter().map(|asset| {
        let path = folder.path().join("song.mid");
        fs::write(&path, library.file(&asset.outputs[0])).unwrap();
        serde_json::from_str::<Value>(&python("mido_song.py", &[path])).unwrap()
    });
    let [looped, other]: [Value; 2] = songs.collect::<Vec<_>>().try_into().unwrap();
    let first_notes = |song: &Value, count| json!(song["notes"].as_array().unwrap()[..count]);
    // These are read off the files' bytes. Both have 960 ticks a second.
    assert_eq!(first_notes(&looped, 3), json!([[0, 0, 47, 114], [0, 0, 54, 114], [0, 1, 42, 57]]));
    assert_eq!(first_notes(&other, 2), json!([[0, 2, 43, 108], [960, 1, 56, 32]]));
    let ticks = looped["ticks"].as_u64().unwrap();
    assert_eq!(looped["markers"], json!({ "loopStart": 0, "loopEnd": ticks - 960 }));
    assert!((looped["seconds"].as_f64().unwrap() - ticks as f64 / 960.0).abs() < 1e-6);
    assert_eq!(other["markers"]["loopStart"], 0);
}

#[test]
#[ignore = "needs the corpus"]
fn the_ground_of_a_real_model_faces_up() {
    let library = alone("a.tmd", source("hardrockbluesky_BKBS_PSX/HOUSE3.TMD"));
    let (text, data) = library.file("a.tmd.glb")[12..].split_at(8);
    let (text, data) = data.split_at(u32::from_le_bytes(*text.first_chunk().unwrap()) as usize);
    let gltf: Value = serde_json::from_slice(text).unwrap();
    let bytes = |accessor: &Value| {
        let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
        let view = &gltf["bufferViews"][number(&gltf["accessors"][number(accessor)]["bufferView"])];
        &data[8 + number(&view["byteOffset"])..][..number(&view["byteLength"])]
    };
    let mesh = &gltf["meshes"][0]["primitives"][0];
    let floats: Vec<f32> = bytes(&mesh["attributes"]["POSITION"])
        .as_chunks()
        .0
        .iter()
        .map(|&it| f32::from_le_bytes(it))
        .collect();
    let corner =
        |&index| glam::Vec3::from_slice(&floats[3 * usize::from(u16::from_le_bytes(index))..]);
    let corners: Vec<_> = bytes(&mesh["indices"]).as_chunks().0.iter().map(corner).collect();
    let ground =
        corners.as_chunks::<3>().0.iter().filter(|it| it.iter().all(|corner| corner.y < 1.5));
    let area: f32 = ground.map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert!((70.0..90.0).contains(&area), "{area}");
}

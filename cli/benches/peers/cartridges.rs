//! Cartridges of many courses, no two of which have the same bytes.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use cartwheel_core::{Rgb555, Warnings};
use cartwheel_extract::{Entry, open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_mkds::kcl::Kcl;
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::g3d::{GpuCommand, ModelFile, TextureSet};
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Cartridge;
use rayon::prelude::*;

type Files = Vec<(String, Vec<u8>)>;

const FAN_COURSE: &str = "corpus/nds/Prellit1_Mario-Kart-DS-Track-Replacer/laboratory.narc";

/// A hundred variations on the corpus's largest course.
pub(crate) fn fan_courses() -> Result<Vec<u8>> {
    let usual = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let path = env::var_os("CARTWHEEL_SHARED").map_or_else(usual, PathBuf::from).join(FAN_COURSE);
    let course = open_bytes("", fs::read(&path).with_context(|| path.display().to_string())?);
    cartridge(variations(&course, 100, |number| format!("data/Course/fan{number}.carc"))?)
}

/// The demo with as many courses as Mario Kart DS has, and 2D art and sound up to its 32 MiB.
pub(crate) fn full_size() -> Result<Vec<u8>> {
    let demo = [open_bytes("", cartwheel_demo::cartridge()?)];
    let find = |path: &str| {
        let found = walk(&demo).find(|(source, _)| source == path);
        found.map(|(_, entry)| entry).with_context(|| format!("the demo has no {path}"))
    };
    let mut files = Files::new();
    for (path, entry) in walk(&demo) {
        if path.starts_with("data/") && !path.contains(".carc/") && entry.format != Format::Folder {
            files.push((path, entry.stored.read()?.into()));
        }
    }
    for (original, count, path) in [
        ("data/Course/demo.carc", 58, "data/Course/track#.carc"),
        ("data/Course/demoTex.carc", 58, "data/Course/track#Tex.carc"),
        ("data/Course/demoTex.carc/Map2D", 600, "data/Scene/Menu#.carc"),
        ("data/KartModelSub.carc", 8, "data/KartModel#.carc"),
    ] {
        let path = |number: i16| path.replace('#', &number.to_string());
        files.extend(variations(find(original)?, count, path)?);
    }
    let chime = find("data/Sound/chime.swav")?.content.read()?;
    files.extend((0..250).map(|number| (format!("data/Sound/{number}.swav"), chime.to_vec())));
    cartridge(files)
}

fn cartridge(files: Files) -> Result<Vec<u8>> {
    let mut cartridge = Cartridge::new("BENCHMARK", "####");
    cartridge.files = files;
    Ok(cartridge.write()?)
}

/// Compressed archives of what `folder` holds, each moved and tinted by its number.
fn variations(folder: &Entry, count: i16, path: impl Fn(i16) -> String + Sync) -> Result<Files> {
    let archive = |number| {
        let files = walk(&folder.children).filter(|(_, entry)| entry.format != Format::Folder);
        let varied = files.map(|(path, entry)| Ok((path, vary(entry, number)?)));
        Ok((path(number), compress_lz10(&narc::write(&varied.collect::<Result<Files>>()?)?)?))
    };
    (1..=count).into_par_iter().map(archive).collect()
}

fn vary(file: &Entry, number: i16) -> Result<Vec<u8>> {
    let (bytes, warnings) = (file.content.read()?, &mut Warnings::new());
    let tint = |set: &mut TextureSet| {
        set.colors.iter_mut().for_each(|color| {
            *color = Rgb555::from_bits(color.into_bits() ^ number.cast_unsigned())
        });
    };
    Ok(match file.format {
        Format::Nsbmd => {
            let mut file = ModelFile::read(&bytes, warnings)?;
            let shapes = file.models.iter_mut().flat_map(|model| &mut model.shapes);
            for command in shapes.flat_map(|shape| &mut shape.commands) {
                if let GpuCommand::Vertex([x, ..]) = command {
                    x.0 = x.0.saturating_add(number);
                }
            }
            file.textures.iter_mut().for_each(tint);
            file.write()?
        }
        Format::Nsbtx => {
            let mut set = TextureSet::read(&bytes, warnings)?;
            tint(&mut set);
            set.write()?
        }
        Format::Kcl => {
            let mut collision = Kcl::read(&bytes, warnings)?;
            collision.positions.iter_mut().for_each(|[x, ..]| x.0 += i32::from(number));
            collision.write()?
        }
        _ => bytes.into(),
    })
}

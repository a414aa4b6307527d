//! Every texture of a set as a PNG, under each palette that it is known or likely to take.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::{Context as _, Picture, Result, Rgb555, Warnings, limits};
use cartwheel_export::png;
use cartwheel_library::Format;
use cartwheel_library::textures::{PaletteColors, TextureList, TexturePicture, TextureRecord};
use cartwheel_nitro::g3d::{ModelFile, Palette, Texture, TextureSet};

use crate::catalog::{File, FileId};
use crate::dispatch::Context;
use crate::output::Output;

/// The letters that two names must share at their start to count as related.
const SHARED_PREFIX: usize = 3;

/// The textures of an NSBTX, or those inside an NSBMD.
pub(super) fn read_set(file: &File) -> Result<TextureSet> {
    match file.format() {
        Format::Nsbmd => Ok(file.parse(ModelFile::read_outline)?.textures.unwrap_or_default()),
        _ => file.parse(TextureSet::read),
    }
}

/// Decodes a texture, in greys if it has no palette. `pixels` counts against the limit.
pub(super) fn picture_of(
    texture: &Texture,
    palette: Option<(&TextureSet, &Palette)>,
    pixels: &mut usize,
    warnings: &mut Warnings,
) -> Result<Picture> {
    let (texels, name) = (texture.texels(), &texture.name);
    *pixels += texels.width * texels.height;
    limits::check(*pixels, limits::PIXELS, "texels under all their palettes")?;
    let mut remarks = Warnings::new();
    let picture = match palette {
        Some((set, palette)) => texels.decode(set.reachable_colors(palette), &mut remarks),
        None => texels.decode(&greys(texture, &mut remarks), &mut remarks),
    };
    warnings.extend(remarks.as_slice().iter().map(|remark| format!("texture {name:?}: {remark}")));
    picture.within(|| format!("texture {name:?}"))
}

fn greys(texture: &Texture, warnings: &mut Warnings) -> Vec<Rgb555> {
    let count = texture.format.palette_size();
    if count > 0 {
        warnings.push("it has no palette, so it is drawn in greys");
    }
    // 4×4 blocks each take a run of four from a palette of any length.
    let steps = if count > 256 { 4 } else { count };
    let levels = (0..count).map(|entry| (entry % steps * 31 / (steps - 1)) as u8);
    levels.map(|level| Rgb555::new(level, level, level)).collect()
}

fn shared_prefix(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// The palette that a texture most likely takes, when no model says.
pub(super) fn likely_palette<'a>(set: &'a TextureSet, texture: &Texture) -> Option<&'a Palette> {
    if texture.format.palette_size() == 0 {
        return None;
    }
    // Authoring tools add `_pl`, and then cut the name to its sixteen bytes.
    let habit: String = format!("{}_pl", texture.name).chars().take(16).collect();
    let by_name = set.palette(&habit).or_else(|| set.palette(&texture.name));
    let by_place = || {
        let paletted = || set.textures.iter().filter(|other| other.format.palette_size() > 0);
        let place = paletted().position(|other| other.name == texture.name)?;
        set.palettes.get(place).filter(|_| paletted().count() == set.palettes.len())
    };
    let likeness = |palette: &&Palette| shared_prefix(&palette.name, &texture.name);
    by_name.or_else(by_place).or_else(|| set.palettes.iter().rev().max_by_key(likeness))
}

/// A palette that a texture is drawn with: its file and name, and whether that is a guess.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Coloring {
    palette: Option<(FileId, String)>,
    is_guess: bool,
}

/// For each texture, the palettes to draw it with. Every palette is shown at least once if any
/// texture is related to it, as recolourings are often picked by the game's code alone.
fn colorings(context: &Context, file: &File, set: &TextureSet) -> Vec<Vec<Coloring>> {
    let guess = |palette: &Palette| Coloring {
        palette: Some((file.id, palette.name.clone())),
        is_guess: true,
    };
    let of_texture = |texture: &Texture| {
        if texture.format.palette_size() == 0 {
            return vec![Coloring { palette: None, is_guess: false }];
        }
        let known = context.plan.palettes_of(file.id, &texture.name);
        let known =
            known.map(|palette| Coloring { palette: Some(palette.clone()), is_guess: false });
        let mut colorings: Vec<Coloring> = known.collect();
        if colorings.is_empty() {
            let none = Coloring { palette: None, is_guess: true };
            colorings.push(likely_palette(set, texture).map_or(none, guess));
        }
        colorings
    };
    let mut colorings: Vec<Vec<Coloring>> = set.textures.iter().map(of_texture).collect();

    let shown = colorings.iter().flatten().filter_map(|coloring| coloring.palette.clone());
    let shown: BTreeSet<_> = shown.collect();
    let spare = |palette: &&Palette| !shown.contains(&(file.id, palette.name.clone()));
    for palette in set.palettes.iter().filter(spare) {
        let likeness = |colorings: &[Coloring]| {
            colorings[0].palette.as_ref().map_or(0, |(_, name)| shared_prefix(name, &palette.name))
        };
        let best = colorings.iter().map(|colorings| likeness(colorings)).max().unwrap_or(0);
        if best >= SHARED_PREFIX || set.textures.len() == 1 {
            let related = colorings.iter_mut().filter(|colorings| likeness(colorings) == best);
            related.filter(|c| c[0].palette.is_some()).for_each(|c| c.push(guess(palette)));
        }
    }
    colorings
}

/// Writes the set's JSON and its pictures.
pub(super) fn write(
    context: &Context,
    file: &File,
    set: &TextureSet,
    output: &mut Output,
) -> Result<()> {
    let colorings = colorings(context, file, set);
    let mut other_sets = BTreeMap::new();
    for (other, _) in colorings.iter().flatten().filter_map(|coloring| coloring.palette.as_ref()) {
        if *other != file.id && !other_sets.contains_key(other) {
            other_sets.insert(*other, read_set(context.catalog.get(*other))?);
        }
    }

    let (mut textures, mut pixels) = (Vec::new(), 0);
    for (texture, colorings) in set.textures.iter().zip(colorings) {
        let mut pictures: Vec<TexturePicture> = Vec::new();
        for Coloring { palette, is_guess } in colorings {
            if is_guess && !pictures.is_empty() && pixels > limits::PIXELS / 4 {
                output.warnings.push("some recolourings are left out, as there are too many");
                continue;
            }
            let found = palette.as_ref().and_then(|(file, name)| {
                let set = other_sets.get(file).unwrap_or(set);
                Some((set, set.palette(name)?))
            });
            let picture = picture_of(texture, found, &mut pixels, &mut output.warnings)?;
            let palette = palette.map(|(_, name)| name);
            let name = match &palette {
                Some(palette) if !pictures.is_empty() => format!("{}.{palette}.png", texture.name),
                _ => format!("{}.png", texture.name),
            };
            let path = output.write_member(&name, png::encode(&picture));
            pictures.push(TexturePicture { file: output.link(&path), palette, is_guess });
        }
        textures.push(TextureRecord {
            name: texture.name.clone(),
            format: texture.format,
            size: texture.size,
            authored_size: texture.authored_size,
            pictures,
        });
    }
    let palettes = set.palettes.iter().map(|palette| PaletteColors {
        name: palette.name.clone(),
        colors: set.own_colors(palette).to_vec(),
    });
    output.write_json(&TextureList { textures, palettes: palettes.collect() });
    Ok(())
}

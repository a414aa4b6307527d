//! TIM and BS pictures.

use cartwheel_core::{Error, Result, Rgb555, limits};
use cartwheel_export::png;
use cartwheel_library::psx::{TimDocument, TimPalette, TimPicture};
use cartwheel_psx::bs;
use cartwheel_psx::tim::Tim;
use cartwheel_psx::vram::{self, Block, Drawing, SEMI_TRANSPARENT};

use crate::catalog::File;
use crate::output::Output;

/// The commonest blend takes half of each colour.
pub(super) const HALF: Drawing = Drawing::Blended(128);
const MOST_PICTURES: usize = 256;

/// The default, and then the other sizes that fill a screen.
const SCREENS: [(usize, usize); 10] = [
    (320, 240),
    (512, 240),
    (640, 480),
    (256, 240),
    (640, 240),
    (320, 256),
    (320, 224),
    (512, 256),
    (512, 480),
    (640, 512),
];

pub(crate) fn tim(file: &File, output: &mut Output) -> Result<()> {
    let tim = Tim::read(&file.bytes()?, &mut output.warnings)?;
    let (width, height) = (tim.depth.pixels_in(tim.image.width.into()), tim.image.height());
    let palettes = tim.split_palettes();
    limits::check(palettes.len(), vram::WIDTH * vram::HEIGHT / 16, "palettes")?;
    let most = (limits::PIXELS / (width * height)).clamp(1, MOST_PICTURES);
    if palettes.len() > most {
        let count = palettes.len();
        output.warnings.push(format!("only the first {most} of its {count} palettes are drawn"));
    }
    let mut pictures = Vec::new();
    for number in 0..palettes.len().max(1) {
        let palette = palettes.get(number);
        let mut entry =
            TimPicture { output: None, blended_output: None, palette: palette.map(describe) };
        if number < most {
            let opaque = tim.picture(palette, Drawing::Opaque)?;
            let name = if number == 0 { String::new() } else { format!("palette_{number:02}") };
            let path = match number {
                0 => output.write(".png", png::encode(&opaque)),
                _ => output.write_member(&format!("{name}.png"), png::encode(&opaque)),
            };
            entry.output = Some(output.link(&path));
            // Black has the bit only to be seen at all.
            let blended = tim.picture(palette, HALF)?;
            if blended
                .colors()
                .any(|[r, g, b, alpha]| (1..u8::MAX).contains(&alpha) && r | g | b != 0)
            {
                let name = format!("{name}_blended.png");
                let path = output.write_member(name.trim_start_matches('_'), png::encode(&blended));
                entry.blended_output = Some(output.link(&path));
            }
        }
        pictures.push(entry);
    }
    let position = [tim.image.x, tim.image.y];
    output.write_json(&TimDocument { depth: tim.depth, width, height, position, pictures });
    Ok(())
}

fn describe(palette: &Block) -> TimPalette {
    let marked =
        palette.cells.iter().zip(0..=u8::MAX).filter(|(cell, _)| *cell & SEMI_TRANSPARENT != 0);
    TimPalette {
        position: [palette.x, palette.y],
        colors: palette.cells.iter().copied().map(Rgb555::from_bits).collect(),
        semi_transparent: marked.map(|(_, index)| index).collect(),
    }
}

/// `asked` is the user's size, and `known` the game's, which comes first.
pub(crate) fn bs(
    asked: Option<(usize, usize)>,
    known: Option<(usize, usize)>,
    file: &File,
    output: &mut Output,
) -> Result<()> {
    let bytes = file.bytes()?;
    // The game stops after its last macroblock, whatever follows, and shows what came before an end.
    let (width, height) = known.map_or_else(|| size_of(&bytes, asked, output), Ok)?;
    let picture = bs::decode(&bytes, width, height, &mut output.warnings)?;
    output.write(".png", png::encode(&picture));
    Ok(())
}

fn size_of(
    bytes: &[u8],
    asked: Option<(usize, usize)>,
    output: &mut Output,
) -> Result<(usize, usize)> {
    let count = bs::count_macroblocks(bytes)?;
    let (width, height) = likeliest_size(count);

    let (asked_width, asked_height) = asked.unwrap_or(SCREENS[0]);
    let needed = bs::macroblocks_in(asked_width, asked_height);
    let misfit = format!(
        "{asked_width}×{asked_height} needs {needed} blocks of 16×16 pixels, but it holds {count}"
    );
    Ok(match asked {
        _ if needed == count => (asked_width, asked_height),
        Some(_) => {
            return Err(Error::invalid_value(format!("{misfit}; try --bs-size {width}x{height}")));
        }
        None => {
            let guess =
                format!("it is written as {width}×{height}; if that looks wrong, give --bs-size");
            output.warnings.push(format!("{misfit}, so {guess}"));
            (width, height)
        }
    })
}

/// A screen's size with this many macroblocks or, failing that, the shape nearest to 4:3.
fn likeliest_size(count: usize) -> (usize, usize) {
    let fits = |&(width, height): &(usize, usize)| bs::macroblocks_in(width, height) == count;
    SCREENS.into_iter().find(fits).unwrap_or_else(|| {
        let rows = (1..=count.isqrt()).filter(|&rows| count.is_multiple_of(rows));
        let rows = rows.min_by_key(|rows| (3 * count / rows).abs_diff(4 * rows)).unwrap_or(1);
        (16 * count / rows, 16 * rows)
    })
}

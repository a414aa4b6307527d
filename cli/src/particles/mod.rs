//! `cartwheel particles`.

mod args;
mod sources;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
pub(crate) use args::ParticlesArgs;
use cartwheel_app::particles::{Archive, Error, Options, Preview, contact_sheet};
use cartwheel_export::png;
use cartwheel_extract::printable;
use cartwheel_library::sprite_sheet::SpriteSheet;
use cartwheel_library::{load, to_json};

use self::sources::Source;
use crate::destination::{extension, write_whole};
use crate::report::{self, Outcome, complain, count, say};

const SHEET_CELL: [usize; 2] = [160, 160];

type Encode = fn(&Preview) -> cartwheel_core::Result<Vec<u8>>;

pub(crate) fn run(args: &ParticlesArgs) -> Result<Outcome> {
    let encode = args.output.as_deref().map(encoder).transpose()?;
    let sources = sources::find(args.input.as_deref(), args.asset.as_deref())?;
    let writes = encode.is_some() || args.contact_sheet.is_some() || args.sprite_sheet.is_some();
    let mut outcome = Outcome::Success;
    if args.list || !writes {
        outcome = list(&sources, args)?;
    }
    if writes {
        let source = sources::choose(&sources)?;
        if let Err(error) = source.load().and_then(|archive| write_all(&archive, encode, args)) {
            // A resource that is not there is a mistake in the command, not in the file.
            if let Some(Error::Resource(cartwheel_particles::CreateError::Missing { .. })) =
                error.downcast_ref()
            {
                return Err(error.context(source.name.clone()));
            }
            report::failure(&source.name, format_args!("{error:#}"), &[]);
            outcome = Outcome::SomeFailed;
        }
    }
    Ok(outcome)
}

fn encoder(path: &Path) -> Result<Encode> {
    Ok(match &*extension(path) {
        "png" | "apng" => |preview| preview.to_apng(),
        "gif" => |preview| preview.to_gif(),
        "glb" => |preview| preview.to_glb(),
        _ => bail!("{}: the output's name must end in .png, .gif or .glb", path.display()),
    })
}

fn list(sources: &[Source], args: &ParticlesArgs) -> Result<Outcome> {
    let (mut out, mut failures) = (io::stdout().lock(), 0);
    for source in sources {
        let archive = match source.load() {
            Ok(archive) => archive,
            Err(error) => {
                report::failure(&source.name, format_args!("{error:#}"), &[]);
                failures += 1;
                continue;
            }
        };
        let (lines, spa) = (archive.descriptions(), archive.spa());
        let totals =
            format!("{}, {}", count(lines.len(), "resource"), count(spa.textures.len(), "texture"));
        let unread = spa
            .other_version
            .as_ref()
            .map_or("", |_| "; its resources are of a version that is not known");
        writeln!(out, "{}: {totals}{unread}", printable(&source.name))?;
        if let Some(wanted) = args.resource.filter(|_| sources.len() == 1) {
            ensure!(
                wanted < lines.len(),
                "there is no resource {wanted}: they are numbered from 0"
            );
        }
        for (index, line) in
            lines.iter().enumerate().filter(|(index, _)| args.resource.is_none_or(|n| n == *index))
        {
            writeln!(out, "{index:4}  {line}")?;
        }
    }
    if !args.list {
        let input = args
            .input
            .as_ref()
            .map_or(String::new(), |input| format!("{} ", report::arguments(&[input])));
        let asset = if sources.len() > 1 { "--asset SOURCE " } else { "" };
        writeln!(
            out,
            "Next: cartwheel particles {}{asset}--resource N -o effect.png",
            printable(&input)
        )?;
    }
    Ok(Outcome::of(failures))
}

fn write_all(archive: &Archive, encode: Option<Encode>, args: &ParticlesArgs) -> Result<()> {
    let spa = archive.spa();
    ensure!(
        spa.other_version.is_none(),
        "its resources are of a version that is not known; `convert` writes its textures"
    );
    let mut sheet = Options::default();
    sheet.size = SHEET_CELL;
    if let Some(path) = &args.contact_sheet {
        write_whole(path, &png::encode(&contact_sheet(archive, &args.options(sheet.clone()))?))?;
        let (drawn, all) = (archive.emitting().count(), spa.resources.len());
        let rest = if drawn < all {
            format!(", leaving out {} with a rate of 0 or less", all - drawn)
        } else {
            String::new()
        };
        say(format_args!("Drew {} in {}{rest}.", count(drawn, "resource"), path.display()));
    }
    let wants_one = encode.is_some() || args.sprite_sheet.is_some();
    ensure!(
        !(wants_one && args.resource.is_none() && spa.resources.is_empty()),
        "the archive is empty, so there is nothing to show"
    );
    let resource = args.resource.or_else(|| archive.emitting().next()).unwrap_or(0);
    if let Some((path, encode)) = args.output.as_ref().zip(encode) {
        let options = args.options(Options::default());
        let preview = Preview::new(archive, resource, &options)?;
        write_whole(path, &encode(&preview)?)?;
        summarise(&preview, resource, path);
    }
    if let Some(path) = &args.sprite_sheet {
        sheet.background = [0; 4];
        let options = args.options(sheet);
        let preview = Preview::new(archive, resource, &options)?;
        let name = path.file_name().context("the sprite sheet needs a name")?;
        let (picture, document) = preview.to_sprite_sheet(&name.to_string_lossy())?;
        let document_path = path.with_extension("json");
        // The user did not name this file, and it may be an archive's own JSON.
        ensure!(
            !document_path.exists() || load::<SpriteSheet>(&document_path).is_ok(),
            "{} is there already, and is not a sprite sheet's; give the sprite sheet another name",
            document_path.display()
        );
        write_whole(path, &png::encode(&picture))?;
        write_whole(&document_path, &to_json(&document))?;
        summarise(&preview, resource, path);
    }
    Ok(())
}

fn summarise(preview: &Preview, resource: usize, path: &Path) {
    let (ticks, quads) = (count(preview.ticks(), "tick"), count(preview.most_quads(), "particle"));
    say(format_args!(
        "Wrote resource {resource} to {}: {ticks}, with up to {quads}.",
        path.display()
    ));
    if preview.is_cut_short() {
        complain("note: the effect goes on for longer; --ticks sets the length");
    } else if preview.most_quads() == 0 {
        complain(
            "note: it draws nothing by itself; a game may set its rate, size or alpha, or move it (try --move)",
        );
    }
}

//! Pairs animations with cells, cells and screens with tiles, and tiles with palettes.

use std::collections::HashMap;
use std::sync::OnceLock;

use cartwheel_core::{Result, Warnings};
use cartwheel_library::Format;
use cartwheel_nitro::g2d::{Animations, Cells, Depth, Mapping, Palette, Screen, Tiles};

use super::scope::{Choice, Fit, Scope};
use crate::catalog::{Catalog, File, FileId};
use crate::output::Output;

/// One format's files, each read at most once, and only when a neighbour asks.
struct Parsed<T> {
    files: HashMap<FileId, OnceLock<Result<T>>>,
    read: fn(&[u8], &mut Warnings) -> Result<T>,
}

impl<T> Parsed<T> {
    fn new(catalog: &Catalog, format: Format, read: fn(&[u8], &mut Warnings) -> Result<T>) -> Self {
        let files = catalog.files().iter().filter(|file| file.format() == format);
        Self { files: files.map(|file| (file.id, OnceLock::new())).collect(), read }
    }

    /// The file's content, if it is of this format and sound.
    fn get(&self, file: &File) -> Option<&T> {
        self.files.get(&file.id)?.get_or_init(|| file.parse(self.read)).as_ref().ok()
    }
}

/// The 2D art of the whole input.
pub(crate) struct Partners<'a> {
    catalog: &'a Catalog<'a>,
    palettes: Parsed<Palette>,
    tiles: Parsed<Tiles>,
    screens: Parsed<Screen>,
    cells: Parsed<Cells>,
    tile_choices: HashMap<FileId, OnceLock<Choice>>,
}

impl<'a> Partners<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>) -> Self {
        let screens = Parsed::new(catalog, Format::Nscr, Screen::read);
        let cells = Parsed::new(catalog, Format::Ncer, Cells::read);
        let users = screens.files.keys().chain(cells.files.keys());
        Self {
            catalog,
            palettes: Parsed::new(catalog, Format::Nclr, Palette::read),
            tiles: Parsed::new(catalog, Format::Ncgr, Tiles::read),
            tile_choices: users.map(|&id| (id, OnceLock::new())).collect(),
            screens,
            cells,
        }
    }

    fn scope(&self, file: &File) -> Scope<'a> {
        Scope::new(self.catalog, self.catalog.get(file.id))
    }

    /// The cells that `file` animates.
    pub(super) fn cells(
        &self,
        file: &File,
        animations: &Animations,
        output: &mut Output,
    ) -> Option<(&File<'a>, &Cells)> {
        let frames = animations.sequences.iter().flat_map(|sequence| &sequence.frames);
        let needed = frames.map(|frame| usize::from(frame.cell) + 1).max().unwrap_or(0);
        let fit = |candidate: &File| {
            fit(self.cells.get(candidate).and_then(|cells| cells.cells.len().checked_sub(needed)))
        };
        self.take("cells", &self.scope(file).choose(Format::Ncer, &fit), &self.cells, output)
    }

    /// The tiles and the palette of a screen or of cells.
    pub(super) fn materials(&self, user: &File, output: &mut Output) -> Option<(&Tiles, Palette)> {
        let (file, tiles) = self.take("tiles", self.tile_choice(user)?, &self.tiles, output)?;
        Some((tiles, self.palette(&[user, file], tiles.depth, output)))
    }

    /// The screens and cells that draw with these tiles, by path.
    pub(super) fn users(&self, tiles: &File) -> Vec<&File<'a>> {
        let uses = |user: &&File| {
            self.tile_choice(user).and_then(|it| it.partner).is_some_and(|it| it.0 == tiles.id)
        };
        let mut users: Vec<&File> = self.scope(tiles).files().filter(uses).collect();
        users.sort_by_key(|user| &user.source);
        users.dedup_by_key(|user| user.id);
        users
    }

    /// The palette bank in which the first of `users` that draws each tile draws it.
    pub(super) fn banks(&self, tiles: &Tiles, users: &[&File]) -> Vec<Option<u8>> {
        let mut banks = vec![None; tiles.count()];
        let mut note = |tile: usize, bank| _ = banks.get_mut(tile).map(|it| it.get_or_insert(bank));
        let tile_size = tiles.depth.tile_size();
        for user in users {
            for entry in self.screens.get(user).into_iter().flat_map(|screen| &screen.entries) {
                note(entry.tile().into(), entry.bank());
            }
            for (bytes, object) in self.cells.get(user).into_iter().flat_map(Cells::tile_rows) {
                bytes.step_by(tile_size).for_each(|at| note(at / tile_size, object.bank));
            }
        }
        banks
    }

    /// The palette that goes best with any of `owners`, the first on a tie; or else greys.
    pub(super) fn palette(&self, owners: &[&File], depth: Depth, output: &mut Output) -> Palette {
        let fit = |candidate: &File| match self.palettes.get(candidate) {
            Some(palette) if depth == Depth::Four || palette.colors.len() > 16 => Fit::Enough,
            _ => Fit::No,
        };
        let choices = owners.iter().map(|owner| self.scope(owner).choose(Format::Nclr, &fit));
        let choice =
            choices.min_by_key(|it| it.partner.map_or((true, None), |it| (false, Some(it.1))));
        let found = self.take("palette", &choice.unwrap_or_default(), &self.palettes, output);
        found.map_or_else(|| Palette::grey(depth), |(_, palette)| palette.clone())
    }

    fn tile_choice(&self, user: &File) -> Option<&Choice> {
        let choose = || {
            let screen = self.screens.get(user).map(|it| (it.depth(), it.tiles_needed()));
            let cells = self.cells.get(user).map(|it| (it.mapping, it.depth(), it.bytes_needed()));
            let spare = |tiles: &Tiles| match (screen, cells) {
                (Some((depth, needed)), _) => {
                    tiles.count().checked_sub(needed).filter(|_| depth == tiles.depth)
                }
                (_, Some((mapping, depth, needed))) => {
                    // Tiles with a size may be a background's, which says nothing of mapping.
                    let is_flat = |mapping| mapping == Mapping::TwoDimensional;
                    let agrees = depth.is_none_or(|depth| depth == tiles.depth)
                        && (is_flat(mapping) == is_flat(tiles.mapping) || tiles.size.is_none());
                    tiles.data.len().checked_sub(needed).filter(|_| agrees)
                }
                _ => None,
            };
            let fit = |candidate: &File| fit(self.tiles.get(candidate).and_then(spare));
            self.scope(user).choose(Format::Ncgr, &fit)
        };
        Some(self.tile_choices.get(&user.id)?.get_or_init(choose))
    }

    /// Records a choice in `output`, as a pairing or as a warning.
    fn take<'p, T>(
        &self,
        role: &str,
        choice: &Choice,
        parsed: &'p Parsed<T>,
        output: &mut Output,
    ) -> Option<(&File<'a>, &'p T)> {
        output.warnings.extend(choice.doubt.iter().map(|doubt| format!("its {role}: {doubt}")));
        let Some((id, rule)) = choice.partner else {
            output.warnings.push(format!("found no {role} for it in its folder or archive"));
            return None;
        };
        let file = self.catalog.get(id);
        let content = parsed.get(file);
        match content {
            Some(_) => output.pair(role, file, rule),
            None => output.warnings.push(format!("its {role}, {:?}, cannot be read", file.source)),
        }
        Some((file, content?))
    }
}

/// The fit of a candidate that has `spare` more than is needed, if it has enough.
fn fit(spare: Option<usize>) -> Fit {
    spare.map_or(Fit::No, |spare| if spare == 0 { Fit::Exact } else { Fit::Enough })
}

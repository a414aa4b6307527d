//! Finds the TIM that a model's texture comes from, by its place in video memory.

use std::ops::Range;
use std::sync::OnceLock;

use cartwheel_library::{Format, PairingRule};
use cartwheel_psx::tim::Tim;
use cartwheel_psx::tmd::Texture;
use cartwheel_psx::vram::{Block, Depth};

use crate::catalog::{Catalog, File, FileId};

/// The cells that a block covers.
#[derive(Debug)]
struct Area([Range<usize>; 2]);

impl Area {
    fn of(block: &Block) -> Self {
        let (x, y) = (usize::from(block.x), usize::from(block.y));
        Self([x..x + usize::from(block.width), y..y + block.height()])
    }

    fn holds(&self, [x, y]: [usize; 2]) -> bool {
        self.0[0].contains(&x) && self.0[1].contains(&y)
    }
}

/// Where a TIM loads.
#[derive(Debug)]
struct Placed {
    file: FileId,
    depth: Depth,
    image: Area,
    palettes: Option<Area>,
}

/// Every TIM of the input, which are read only if there is a model to use them.
#[derive(Debug)]
pub(crate) struct Textures {
    overrides: Vec<FileId>,
    placed: OnceLock<Vec<Placed>>,
}

/// The TIMs that one model may use, the likeliest first.
pub(super) struct Scope<'a>(Vec<(Rank, &'a Placed)>);

/// Why a TIM may be meant, and how many folders up the two meet.
type Rank = (PairingRule, usize);

/// A TIM that was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice {
    pub(super) file: FileId,
    pub(super) rule: PairingRule,
    /// Another that fits as well.
    pub(super) rival: Option<FileId>,
}

impl Textures {
    pub(crate) fn new(overrides: Vec<FileId>) -> Self {
        Self { overrides, placed: OnceLock::new() }
    }

    /// Those given to `--textures`, and those on the model's disc or in its archive or input.
    pub(super) fn scope(&self, catalog: &Catalog, model: &File) -> Scope<'_> {
        let placed = self.placed.get_or_init(|| {
            let tims = catalog.files().iter().filter(|file| file.format() == Format::Tim);
            let place = |file: &File| {
                let Tim { depth, palettes, image } = file.parse(Tim::read).ok()?;
                let palettes = palettes.as_ref().map(Area::of);
                Some(Placed { file: file.id, depth, image: Area::of(&image), palettes })
            };
            tims.filter_map(place).collect()
        });
        let container = catalog.container(model).map(|it| it.id);
        let mut folders: Vec<FileId> = catalog.ancestors(model).map(|it| it.id).collect();
        folders.truncate(
            folders.iter().position(|&it| Some(it) == container).map_or(usize::MAX, |at| at + 1),
        );
        let rank = |placed: &Placed| {
            if let Some(order) = self.overrides.iter().position(|&it| it == placed.file) {
                return Some((PairingRule::Override, order));
            }
            let tim = catalog.get(placed.file);
            let distance =
                catalog.ancestors(tim).find_map(|up| folders.iter().position(|&it| it == up.id))?;
            Some(match distance {
                _ if catalog.parent(tim).is_some_and(|it| it.id == model.id) => {
                    (PairingRule::SameFile, 0)
                }
                0 | 1 if tim.stem == model.stem => (PairingRule::SameName, distance),
                0 => (PairingRule::SameArchive, 0),
                _ => (PairingRule::Fits, distance),
            })
        };
        let mut ranked: Vec<_> = placed.iter().filter_map(|it| Some((rank(it)?, it))).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        Scope(ranked)
    }
}

impl Scope<'_> {
    /// The TIM that holds a `cell` of a texture. One that also has its palette is preferred.
    pub(super) fn image(&self, texture: Texture, cell: [usize; 2]) -> Option<Choice> {
        let has_image = |it: &Placed| it.depth == texture.depth && it.image.holds(cell);
        let is_given = |it: &Placed| {
            self.0
                .iter()
                .any(|(rank, given)| rank.0 == PairingRule::Override && given.file == it.file)
        };
        self.choose(|it| has_image(it) && (has_palette(it, texture) || is_given(it)))
            .or_else(|| self.choose(has_image))
    }

    /// The TIM that holds a texture's palette, if the one with its `image` does not.
    pub(super) fn other_palette(&self, texture: Texture, image: FileId) -> Option<Choice> {
        let is_own = self.0.iter().any(|(_, it)| it.file == image && has_palette(it, texture));
        self.choose(|it| !is_own && has_palette(it, texture))
    }

    fn choose(&self, fits: impl Fn(&Placed) -> bool) -> Option<Choice> {
        let mut fitting = self.0.iter().filter(|(_, placed)| fits(placed));
        let (rank, placed) = fitting.next()?;
        let rival = fitting.next().filter(|(other, _)| other == rank).map(|(_, it)| it.file);
        Some(Choice { file: placed.file, rule: rank.0, rival })
    }
}

fn has_palette(placed: &Placed, texture: Texture) -> bool {
    texture.palette.zip(placed.palettes.as_ref()).is_some_and(|(cell, area)| area.holds(cell))
}

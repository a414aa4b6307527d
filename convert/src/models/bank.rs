//! The pictures that one model's materials show.

use std::collections::{BTreeMap, HashMap};

use cartwheel_core::{Picture, Result, Warnings};
use cartwheel_export::gltf::{Image, ImageId, Scene};
use cartwheel_export::png;
use cartwheel_nitro::g3d::TextureSet;
use glam::Vec2;

use super::pairing::{Binding, ModelPlan};
use super::textures::{likely_palette, picture_of, read_set};
use crate::catalog::{Catalog, FileId};

/// A texture and a palette as an image of a scene.
#[derive(Debug, Clone, Copy)]
pub(super) struct BoundImage {
    pub(super) id: ImageId,
    pub(super) stored_size: Vec2,
    pub(super) authored_size: Vec2,
    pub(super) is_translucent: bool,
    pub(super) has_holes: bool,
}

/// Finds textures and palettes where the model's plan says, and decodes each pair once.
pub(super) struct TextureBank<'a> {
    catalog: &'a Catalog<'a>,
    plan: &'a ModelPlan,
    sets: BTreeMap<FileId, TextureSet>,
    images: HashMap<Binding, Option<BoundImage>>,
    pixels: usize,
}

impl<'a> TextureBank<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>, plan: &'a ModelPlan) -> Self {
        Self { catalog, plan, sets: BTreeMap::new(), images: HashMap::new(), pixels: 0 }
    }

    /// The image of `binding`, unless its texture is missing.
    pub(super) fn image(
        &mut self,
        binding: &Binding,
        scene: &mut Scene,
        warnings: &mut Warnings,
    ) -> Result<Option<BoundImage>> {
        if let Some(&image) = self.images.get(binding) {
            return Ok(image);
        }
        let image = self.decode(binding, scene, warnings)?;
        self.images.insert(binding.clone(), image);
        Ok(image)
    }

    /// A white image under a missing texture's name. A scroll needs something to move, and with
    /// this in place the user has only to swap the picture.
    pub(super) fn blank(binding: &Binding, size: Vec2, scene: &mut Scene) -> Result<BoundImage> {
        let white = Picture::direct(1, 1, vec![[u8::MAX; 4]])?;
        let name = format!("{} (missing)", binding.texture);
        let id = scene.add_image(Image { name, png: png::encode(&white).into() });
        Ok(BoundImage {
            id,
            stored_size: size,
            authored_size: size,
            is_translucent: false,
            has_holes: false,
        })
    }

    fn decode(
        &mut self,
        binding: &Binding,
        scene: &mut Scene,
        warnings: &mut Warnings,
    ) -> Result<Option<BoundImage>> {
        let Some(texture_file) = self.plan.texture_file(binding) else { return Ok(None) };
        let palette_file = self.plan.palette_file(binding);
        for file in [texture_file].into_iter().chain(palette_file) {
            if !self.sets.contains_key(&file) {
                self.sets.insert(file, read_set(self.catalog.get(file))?);
            }
        }
        let set = &self.sets[&texture_file];
        let Some(texture) = set.texture(&binding.texture) else { return Ok(None) };
        let bound = palette_file
            .map(|file| &self.sets[&file])
            .and_then(|set| Some((set, set.palette(binding.palette.as_deref()?)?)));
        let palette = bound.or_else(|| Some((set, likely_palette(set, texture)?)));
        let picture = picture_of(texture, palette, &mut self.pixels, warnings)?;
        let id = scene
            .add_image(Image { name: texture.name.clone(), png: png::encode(&picture).into() });
        Ok(Some(BoundImage {
            id,
            stored_size: texture.size.map(f32::from).into(),
            authored_size: texture.authored_size.map(f32::from).into(),
            is_translucent: texture.format.is_translucent(),
            has_holes: picture.colors().any(|color| color[3] == 0),
        }))
    }
}

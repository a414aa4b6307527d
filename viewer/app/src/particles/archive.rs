//! A converted particle archive: its JSON and its PNGs.

use std::path::Path;

use cartwheel_core::Warnings;
use cartwheel_export::png;
use cartwheel_library::{LoadError, load, read_whole};
use cartwheel_nitro::spa::{self, Spa};
use cartwheel_particles::Manager;
use cartwheel_render::{Batch, Sampler, Space, Texture, Wrap};
use glam::{Affine3A, Mat3};

use super::framing::batch;
use super::run::{Sprite, camera};

/// The resources of one archive, with their textures ready to draw.
#[derive(Debug, Clone, Default)]
pub struct Archive {
    pub(super) spa: Spa,
    /// Each texture's PNG file and sampler, unless it has no picture.
    pub(super) textures: Vec<Option<(Vec<u8>, Sampler)>>,
}

impl Archive {
    /// Reads `X.spa.json` and the PNGs that it names. An edited PNG shows as it is; where one is
    /// not there, the JSON's own texels stand in.
    pub fn load(document: &Path) -> Result<Self, LoadError> {
        let spa: Spa = load(document)?;
        let textures = spa.textures.iter().enumerate().map(|(index, texture)| {
            let file = texture.image.as_ref().map(|image| document.with_file_name("").join(image));
            let (file, bytes) = match file.filter(|file| file.is_file()) {
                Some(file) => read_whole(&file).map(|bytes| (file, bytes))?,
                None => match spa.picture(index, &mut Warnings::new()) {
                    Ok(picture) => (document.to_owned(), png::encode(&picture)),
                    Err(_) => return Ok(None),
                },
            };
            let invalid = |error: cartwheel_core::Error| LoadError::Invalid {
                file,
                message: error.to_string(),
            };
            let sampler = Sampler::new(Texture::from_png(&bytes).map_err(invalid)?, wrap(texture));
            Ok(Some((bytes, sampler)))
        });
        let textures = textures.collect::<Result<_, _>>()?;
        Ok(Self { spa, textures })
    }

    /// The archive's document.
    pub fn spa(&self) -> &Spa {
        &self.spa
    }

    /// The document, for changing its resources. Its textures must stay as they are.
    pub(crate) fn spa_mut(&mut self) -> &mut Spa {
        &mut self.spa
    }

    /// The console's file, with the textures as their PNGs show them.
    pub(crate) fn to_file(&self, warnings: &mut Warnings) -> cartwheel_core::Result<Vec<u8>> {
        let mut spa = self.spa.clone();
        for (index, texture) in self.textures.iter().enumerate() {
            if let Some((_, sampler)) = texture {
                spa.repaint(index, &sampler.texture.to_picture(), warnings)?;
            }
        }
        spa.write()
    }

    /// What a manager of its resources shows to a camera that has this `view`.
    pub(crate) fn batches(&self, manager: &Manager, view: Affine3A) -> Vec<Batch<'static>> {
        let (rotation, mut batches) = (Mat3::from(view.matrix3), Vec::new());
        manager.draw(&camera(rotation), |quad| {
            let mut batch = batch(&Sprite::new(&quad, rotation), self);
            (batch.space, batch.transform.translation) = (Space::View, view.translation);
            batches.push(batch);
        });
        batches
    }

    /// The resources whose rate is above 0. The others only keep a number free.
    pub fn emitting(&self) -> impl Iterator<Item = usize> {
        (0..self.spa.resources.len()).filter(|&index| emits(&self.spa.resources[index]))
    }
}

pub(super) fn emits(resource: &spa::Resource) -> bool {
    resource.rate.0 > 0
}

fn wrap(texture: &spa::Texture) -> [Wrap; 2] {
    [0, 1].map(|axis| match (texture.repeat[axis], texture.flip[axis]) {
        (true, true) => Wrap::Mirror,
        (true, false) => Wrap::Repeat,
        (false, _) => Wrap::Clamp,
    })
}

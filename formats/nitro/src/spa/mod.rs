//! The particle archive: effect definitions, called resources, and their textures.

mod behaviors;
mod channels;
mod child;
mod repaint;
mod resource;
mod texture;
mod undefined;

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Corrections, Junk, is_default};
use cartwheel_core::{
    Context, Error, HexBytes, Picture, Reader, Result, Warnings, Writer, limits, narrow,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use behaviors::*;
pub use channels::*;
pub use child::*;
pub use resource::*;
pub use texture::{Texture, TextureFormat, TextureLayout};

use crate::texel::Texels;

/// The first four bytes of a particle archive.
pub(crate) const MAGIC: &[u8; 4] = b" APS";
const VERSION_1_21: [u8; 4] = *b"12_1";
const HEADER_BYTES: usize = 32;

/// A particle archive. Resources and textures are known by their positions, from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spa {
    /// The effects.
    pub resources: Vec<Resource>,
    /// What their particles show.
    pub textures: Vec<Texture>,
    /// In place of `resources`, for any version but 1.21.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_version: Option<OtherVersion>,
    /// What only an exact rewrite needs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
}

/// The resources of a version whose layout is not established.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherVersion {
    /// The four bytes that name the version.
    pub version: [u8; 4],
    /// How many resources there are.
    pub resource_count: u16,
    /// All of them, as stored.
    pub resources: HexBytes,
}

/// How the original file was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The bytes after the last texture.
    #[serde(skip_serializing_if = "is_default")]
    trailing: HexBytes,
    #[serde(skip_serializing_if = "is_default")]
    corrections: Option<Corrections>,
}

#[derive(BinRead, BinWrite)]
struct Header {
    version: [u8; 4],
    resource_count: u16,
    #[brw(pad_after = 4)]
    texture_count: u16,
    resource_bytes: u32,
    texture_bytes: u32,
    #[brw(pad_after = 4)]
    texture_offset: u32,
}

impl Spa {
    /// Reads a file, and warns of whatever has no defined result.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = Reader::new(bytes);
        file.expect(MAGIC, "the magic")?;
        let header: Header = file.read("the header")?;
        let mut spa = Self::default();
        if header.version == VERSION_1_21 {
            for index in 0..header.resource_count {
                let (resource, layout) =
                    Junk::read(&mut file, "it").within(|| format!("resource {index}"))?;
                spa.resources.push(Resource { layout, ..resource });
            }
        } else {
            let length = (header.texture_offset as usize).saturating_sub(HEADER_BYTES);
            let resources = file.bytes(length, "the resource data")?.into();
            let Header { version, resource_count, .. } = header;
            spa.other_version = Some(OtherVersion { version, resource_count, resources });
            warnings.push(format!(
                "version \"{}\" is not \"12_1\", so only its textures were read",
                version.escape_ascii()
            ));
        }
        // The library goes by the counts alone.
        let start = file.position();
        for index in 0..header.texture_count {
            spa.textures.push(Texture::read(&mut file).within(|| format!("texture {index}"))?);
        }
        let stored = [header.resource_bytes, header.texture_bytes, header.texture_offset];
        if stored.map(|size| size as usize)
            != [start - HEADER_BYTES, file.position() - start, start]
        {
            warnings.push("the header's sizes do not match the records");
        }
        let texels =
            spa.textures.iter().fold(0_usize, |sum, t| sum.saturating_add(t.width * t.height));
        limits::check(texels, limits::PIXELS, "texels")?;
        spa.layout.trailing = file.rest().into();
        spa.layout.corrections = Corrections::between(&spa.write()?, bytes);
        spa.warn_of_undefined(warnings);
        Ok(spa)
    }

    /// Writes the file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new();
        out.bytes(MAGIC).zeros(HEADER_BYTES - MAGIC.len());
        for resource in &self.resources {
            out.bytes(&resource.layout.write(resource));
        }
        let (version, resource_count) = match &self.other_version {
            None => (VERSION_1_21, narrow(self.resources.len(), "the number of resources")?),
            Some(other) if self.resources.is_empty() => {
                out.bytes(&other.resources);
                (other.version, other.resource_count)
            }
            Some(_) => {
                return Err(Error::invalid_value("resources must be empty with other_version"));
            }
        };
        let start = out.position();
        for (index, texture) in self.textures.iter().enumerate() {
            let is_last = index + 1 == self.textures.len();
            out.bytes(&texture.write(is_last).within(|| format!("textures[{index}]"))?);
        }
        let header = Header {
            version,
            resource_count,
            texture_count: narrow(self.textures.len(), "the number of textures")?,
            resource_bytes: narrow(start - HEADER_BYTES, "the resources' length")?,
            texture_bytes: narrow(out.position() - start, "the textures' length")?,
            texture_offset: narrow(start, "the textures' offset")?,
        };
        out.put_at(MAGIC.len(), header).bytes(&self.layout.trailing);
        Corrections::apply(self.layout.corrections.as_ref(), out.finish())
    }

    /// The picture of the texture at `index`, with shared texels looked up.
    pub fn picture(&self, index: usize, warnings: &mut Warnings) -> Result<Picture> {
        let missing = || Error::invalid_value(format!("there is no texture {index}"));
        let texture = self.textures.get(index).ok_or_else(missing)?;
        let format = texture.format.texel_format().ok_or_else(|| {
            Error::invalid_value(format!("format {} has no picture", texture.format.number()))
        })?;
        let mut owner = index;
        while let Some(source) = self.textures[owner].shared_source.map(usize::from) {
            if source >= owner {
                return Err(Error::invalid_value(format!(
                    "the shared source {source} is not an earlier texture"
                )));
            }
            owner = source;
        }
        let owner = &self.textures[owner];
        let Texture { width, height, transparent_zero, .. } = *texture;
        let blocks = if texture.block_indices.is_empty() { owner } else { texture };
        let (data, block_indices) = (&owner.texels, &blocks.block_indices);
        Texels { format, width, height, transparent_zero, data, block_indices }
            .decode(&texture.palette, warnings)
    }
}

//! A model's materials, and their bindings to textures and palettes by name.

use bitfield_struct::bitfield;
use cartwheel_core::{Fx32, Reader, Result, Rgb555, Warnings, Writer, narrow};
use serde::Serialize;

use super::{TextureMatrix, dictionary};

/// How a texel and a vertex colour combine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PolygonMode {
    /// They are multiplied.
    Modulate,
    /// The texel covers the vertex colour by its alpha.
    Decal,
    /// The vertex colour picks from a table of the game's.
    Toon,
    /// The polygon bounds a shadow, and is not seen itself.
    Shadow,
}

impl PolygonMode {
    const fn from_bits(bits: u8) -> Self {
        [Self::Modulate, Self::Decal, Self::Toon, Self::Shadow][bits as usize & 3]
    }

    const fn into_bits(self) -> u8 {
        self as u8
    }
}

/// Where texture coordinates come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TexCoordSource {
    /// The shape's, as they are.
    Plain,
    /// The shape's, through the texture matrix.
    Matrix,
    /// The normal.
    Normal,
    /// The position.
    Position,
}

impl TexCoordSource {
    const fn from_bits(bits: u8) -> Self {
        [Self::Plain, Self::Matrix, Self::Normal, Self::Position][bits as usize & 3]
    }

    const fn into_bits(self) -> u8 {
        self as u8
    }
}

/// The 3D engine's settings for a polygon.
#[bitfield(u32)]
#[derive(PartialEq, Eq)]
pub struct PolygonAttributes {
    /// One bit for each of the four lights.
    #[bits(4)]
    pub lights: u8,
    /// How the texel and the vertex colour combine.
    #[bits(2)]
    pub mode: PolygonMode,
    /// Whether the back is drawn.
    pub draws_back: bool,
    /// Whether the front is drawn.
    pub draws_front: bool,
    #[bits(3)]
    __: u8,
    /// Whether translucent pixels write depth.
    pub translucent_writes_depth: bool,
    /// Whether a polygon that crosses the far plane is clipped, rather than dropped.
    pub clips_at_far_plane: bool,
    /// Whether a polygon smaller than a pixel is drawn.
    pub draws_dots: bool,
    /// Whether pixels pass at equal depth, rather than when nearer.
    pub depth_equal: bool,
    /// Whether fog applies.
    pub fog: bool,
    /// From 0, which hides a material's shapes, to 31.
    #[bits(5)]
    pub alpha: u8,
    #[bits(3)]
    __: u8,
    /// Translucent polygons with one id do not blend over each other.
    #[bits(6)]
    pub polygon_id: u8,
    #[bits(2)]
    __: u8,
}

/// A material's part of the texture settings. The texture supplies the rest.
#[bitfield(u32)]
#[derive(PartialEq, Eq)]
pub struct TextureParameters {
    __: u16,
    /// Whether the texture repeats across.
    pub repeat_s: bool,
    /// Whether it repeats down.
    pub repeat_t: bool,
    /// Whether every second repeat across is mirrored.
    pub mirror_s: bool,
    /// Whether every second repeat down is mirrored.
    pub mirror_t: bool,
    #[bits(10)]
    __: u16,
    /// Where the coordinates come from.
    #[bits(2)]
    pub source: TexCoordSource,
}

/// Which parts a material stores and sets.
#[bitfield(u16)]
#[derive(PartialEq, Eq)]
pub struct MaterialFlags {
    /// Whether the texture matrix is sent to the engine.
    pub uses_matrix: bool,
    no_scale: bool,
    no_rotation: bool,
    no_translation: bool,
    /// Whether the authored size is the texture's.
    pub has_texture_size: bool,
    /// Whether only the edges are drawn.
    pub wireframe: bool,
    /// One bit for each colour setting that comes from the material rather than the game.
    #[bits(7)]
    pub own_settings: u8,
    has_effect_matrix: bool,
    #[bits(2)]
    __: u8,
}

/// Bit 15 of the diffuse and specular words.
const COLOR_SWITCH: u16 = 0x8000;

/// How some of a model's shapes look.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Material {
    /// Its name, by which animations find it.
    pub name: String,
    /// Its colour under a light.
    pub diffuse: Rgb555,
    /// Whether selecting it also makes `diffuse` the vertex colour.
    pub sets_vertex_color: bool,
    /// Its colour facing away from a light.
    pub ambient: Rgb555,
    /// The colour of its highlights.
    pub specular: Rgb555,
    /// Whether highlights go through the game's shininess table.
    pub uses_shininess: bool,
    /// Its colour with no light.
    pub emission: Rgb555,
    /// Its polygon settings.
    pub attributes: PolygonAttributes,
    /// The bits of `attributes` that count. The game supplies the rest.
    pub attribute_mask: PolygonAttributes,
    /// Wrapping, and the source of coordinates.
    pub texture_parameters: TextureParameters,
    /// Its flags. The writer sets those that say which parts of the matrices are stored.
    pub flags: MaterialFlags,
    /// The width and height of its texture when it was authored, or zeros.
    pub authored_size: [u16; 2],
    /// Its own texture matrix.
    pub matrix: TextureMatrix,
    /// A 4×4 matrix, row by row, for an environment or projection map.
    pub effect_matrix: Option<[Fx32; 16]>,
    /// The name of its texture.
    pub texture: Option<String>,
    /// The name of its palette.
    pub palette: Option<String>,
}

impl Material {
    /// A white, unlit, opaque material that draws fronts only.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            diffuse: Rgb555::WHITE,
            sets_vertex_color: true,
            ambient: Rgb555::BLACK,
            specular: Rgb555::BLACK,
            uses_shininess: false,
            emission: Rgb555::BLACK,
            attributes: PolygonAttributes::new().with_draws_front(true).with_alpha(31),
            attribute_mask: PolygonAttributes::from_bits(0x3F1F_F8FF),
            texture_parameters: TextureParameters::new(),
            flags: MaterialFlags::from_bits(0x1FCE),
            authored_size: [0; 2],
            matrix: TextureMatrix::IDENTITY,
            effect_matrix: None,
            texture: None,
            palette: None,
        }
    }

    fn read(name: String, mut data: Reader) -> Result<Self> {
        data.skip(4, "its header")?;
        let [diffuse, ambient, specular, emission]: [u16; 4] = data.read("its colours")?;
        let [attributes, mask, texture_parameters, _]: [u32; 4] = data.read("its attributes")?;
        let [_, flags, width, height, _, _, _, _]: [u16; 8] = data.read("its flags")?;
        let flags = MaterialFlags::from_bits(flags);
        let mut matrix = TextureMatrix::IDENTITY;
        if !flags.no_scale() {
            matrix.scale = data.read("its texture scale")?;
        }
        if !flags.no_rotation() {
            matrix.rotation = data.read("its texture rotation")?;
        }
        if !flags.no_translation() {
            matrix.translation = data.read("its texture translation")?;
        }
        let effect_matrix = flags.has_effect_matrix().then(|| data.read("its effect matrix"));
        Ok(Self {
            name,
            diffuse: Rgb555::from_bits(diffuse),
            sets_vertex_color: diffuse & COLOR_SWITCH != 0,
            ambient: Rgb555::from_bits(ambient),
            specular: Rgb555::from_bits(specular),
            uses_shininess: specular & COLOR_SWITCH != 0,
            emission: Rgb555::from_bits(emission),
            attributes: attributes.into(),
            attribute_mask: mask.into(),
            texture_parameters: texture_parameters.into(),
            flags,
            authored_size: [width, height],
            matrix,
            effect_matrix: effect_matrix.transpose()?,
            texture: None,
            palette: None,
        })
    }

    fn write(&self) -> Vec<u8> {
        let (matrix, identity) = (self.matrix, TextureMatrix::IDENTITY);
        let flags = (self.flags)
            .with_no_scale(matrix.scale == identity.scale)
            .with_no_rotation(matrix.rotation == identity.rotation)
            .with_no_translation(matrix.translation == identity.translation)
            .with_has_effect_matrix(self.effect_matrix.is_some());
        let switched = |color: Rgb555, on| color.into_bits() | if on { COLOR_SWITCH } else { 0 };
        let mut out = Writer::new();
        out.zeros(4);
        out.put(switched(self.diffuse, self.sets_vertex_color)).put(self.ambient);
        out.put(switched(self.specular, self.uses_shininess)).put(self.emission);
        out.put([self.attributes.0, self.attribute_mask.0, self.texture_parameters.0, u32::MAX]);
        out.put([0, flags.0]).put(self.authored_size).put([Fx32::ONE; 2]);
        if !flags.no_scale() {
            out.put(matrix.scale);
        }
        if !flags.no_rotation() {
            out.put(matrix.rotation);
        }
        if !flags.no_translation() {
            out.put(matrix.translation);
        }
        let size = out.put(self.effect_matrix).position() as u16;
        out.put_at(2, size);
        out.finish()
    }
}

/// Reads a model's material section.
pub(super) fn read_section(mut section: Reader, warnings: &mut Warnings) -> Result<Vec<Material>> {
    let textures = section.size16("the offset of the texture bindings")?;
    let palettes = section.size16("the offset of the palette bindings")?;
    let mut materials = dictionary::read_items(&section, 4, "material", Material::read)?;
    type Field = fn(&mut Material) -> &mut Option<String>;
    let bindings: [(usize, &str, Field); 2] = [
        (textures, "texture binding", |material| &mut material.texture),
        (palettes, "palette binding", |material| &mut material.palette),
    ];
    // Some tools write 0 for a dictionary that they leave out.
    for (offset, what, field) in bindings.into_iter().filter(|binding| binding.0 != 0) {
        dictionary::read(&section, offset, what, |name, mut entry| {
            let mut list = section.at(entry.size16("its offset")?, "its materials")?;
            for &index in list.bytes(entry.u8("its count")?.into(), "its materials")? {
                match materials.get_mut(usize::from(index)) {
                    Some(material) => *field(material) = Some(name.clone()),
                    None => warnings.push(format!("{what} {name:?} names no material ({index})")),
                }
            }
            Ok(())
        })?;
    }
    Ok(materials)
}

/// Writes a model's material section.
pub(super) fn write_section(materials: &[Material]) -> Result<Vec<u8>> {
    let textures = bindings(materials.iter().map(|material| material.texture.as_deref()));
    let palettes = bindings(materials.iter().map(|material| material.palette.as_deref()));
    let textures_offset = 4 + dictionary::size(materials.len(), 4);
    let palettes_offset = textures_offset + dictionary::size(textures.len(), 4);
    let lists_offset = palettes_offset + dictionary::size(palettes.len(), 4);

    // The lists have 16-bit offsets, so they come before the materials.
    let mut tail = Writer::new();
    let mut tables = Vec::new();
    for bindings in [&textures, &palettes] {
        let mut entries = Vec::new();
        for (name, users) in bindings {
            let offset: u16 = narrow(lists_offset + tail.position(), "a binding's offset")?;
            let [low, high] = offset.to_le_bytes();
            entries.push((*name, [low, high, users.len() as u8, 0]));
            tail.bytes(users);
        }
        tables.push(entries);
    }
    tail.align(4, 0);
    let entries = materials.iter().map(|material| {
        let offset = (lists_offset + tail.position()) as u32;
        tail.bytes(&material.write());
        (material.name.as_str(), offset.to_le_bytes())
    });
    tables.insert(0, entries.collect());

    let mut out = Writer::new();
    out.put([textures_offset as u16, palettes_offset as u16]);
    tables.iter().try_for_each(|entries| dictionary::write(&mut out, entries))?;
    out.bytes(tail.as_slice());
    Ok(out.finish())
}

/// Each name in order, with the materials that use it.
fn bindings<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Vec<(&'a str, Vec<u8>)> {
    let mut users = std::collections::BTreeMap::<_, Vec<u8>>::new();
    for (index, name) in (0..=u8::MAX).zip(names) {
        if let Some(name) = name {
            users.entry(name).or_default().push(index);
        }
    }
    users.into_iter().collect()
}

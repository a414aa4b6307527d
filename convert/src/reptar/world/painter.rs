//! Faces as glTF primitives, with the materials and images that they need.
//!
//! glTF has no colours above 1 and one way to blend. So a material shows the nearest look, and
//! its `extras` say how to draw it exactly: `blend`, `gain` and `exact_image`.

use std::collections::BTreeMap;

use cartwheel_core::{Picture, Pixels, Result, Rgba, limits};
use cartwheel_export::gltf::{
    self, AlphaMode, Image, ImageId, Material, MaterialId, Primitive, Scene, Wrap, linear_color,
};
use cartwheel_export::png;
use cartwheel_psx::vram::{Drawing, NEUTRAL};
use cartwheel_reptar::face::Face;
use cartwheel_reptar::space::{point_to_gltf, vector};
use cartwheel_reptar::texture::{Blend, Page, Vram};
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

/// The alpha of a texel that blends.
const HALF: u8 = 128;
/// Over-bright faces share a material if their brightest corners are within this of each other.
const GAIN_STEP: u8 = 16;

/// The texels of a page that are used, edges included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub(super) first: [u8; 2],
    pub(super) last: [u8; 2],
}

impl Extent {
    /// What lies between corners. Their greatest u and v are never shown, unless they are all alike.
    pub(super) fn between(corners: &[[u8; 2]]) -> Self {
        let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
        let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let last = |axis| along(axis).max().unwrap_or(0).saturating_sub(1).max(first[axis]);
        Self { first, last: [0, 1].map(last) }
    }

    /// What `faces` use of each page. Pictures end on even texels, so a face that stops at
    /// u = 63 is taken to show one that is 64 wide.
    pub(super) fn of_pages<'a>(faces: impl Iterator<Item = &'a Face>) -> BTreeMap<Page, Self> {
        let mut extents = BTreeMap::<Page, Self>::new();
        for (face, texture) in faces.filter_map(|face| Some((face, face.texture?))) {
            let used = Self::between(&texture.corners[..face.corners.len()]);
            let extent = extents.entry(texture.page).or_insert(used);
            extent.first = [0, 1].map(|axis| extent.first[axis].min(used.first[axis]));
            extent.last = [0, 1].map(|axis| extent.last[axis].max(used.last[axis] | 1));
        }
        extents
    }
}

/// A name that tells a page from all others.
pub(super) fn page_name(Page { origin: [x, y], depth, palette: [left, row] }: Page) -> String {
    format!("page_{x}_{y}_{}bit_palette_{left}_{row}", depth.bits())
}

/// What decides a face's material.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    blend: Option<Blend>,
    page: Option<Page>,
    /// The stored colour that is exported as 1.
    full_color: u8,
    is_two_sided: bool,
}

impl Look {
    fn of(face: &Face) -> Self {
        let brightest =
            face.corners.iter().flat_map(|corner| corner.color).fold(NEUTRAL[0], u8::max);
        let stepped =
            brightest.checked_next_multiple_of(GAIN_STEP).filter(|_| face.texture.is_some());
        Self {
            blend: face.blend,
            page: face.texture.map(|texture| texture.page),
            full_color: stepped.unwrap_or(u8::MAX),
            is_two_sided: face.is_two_sided,
        }
    }

    fn gain(self) -> f32 {
        if self.page.is_some() { f32::from(self.full_color) / f32::from(NEUTRAL[0]) } else { 1.0 }
    }

    /// The look whose image holds the texels as they are.
    fn plain(self) -> Self {
        Self { blend: self.blend.map(|_| Blend::Average), full_color: NEUTRAL[0], ..self }
    }

    /// The texel that comes nearest to this look when it is blended by its alpha.
    fn shown(self, [red, green, blue, alpha]: Rgba) -> Rgba {
        let color = [red, green, blue].map(|level| (f32::from(level) * self.gain()).round() as u8);
        let light = color.into_iter().fold(1, u8::max);
        let pure = color.map(|level| (u16::from(level) * 255 / u16::from(light)) as u8);
        let ([red, green, blue], alpha) = match self.blend.filter(|_| alpha == HALF) {
            None | Some(Blend::Average) => (color, alpha),
            Some(Blend::Add) => (pure, light),
            Some(Blend::AddQuarter) => (pure, light / 4),
            Some(Blend::Subtract) => ([0; 3], light),
        };
        [red, green, blue, alpha]
    }

    fn name(self) -> String {
        let mut name = self.page.map_or("colored".to_owned(), page_name);
        if let Value::String(blend) = json!(self.blend) {
            name += &format!("_{blend}");
        }
        if self.gain() != 1.0 {
            name += &format!("_bright_{}", self.full_color);
        }
        name
    }
}

/// Makes the primitives of one scene.
pub(super) struct Painter<'a> {
    vram: &'a Vram,
    extents: BTreeMap<Page, Extent>,
    /// Each image, and whether it has holes.
    images: BTreeMap<Look, (ImageId, bool)>,
    materials: BTreeMap<Look, MaterialId>,
    pixels: usize,
    faces: usize,
}

impl<'a> Painter<'a> {
    /// A painter of any of `faces`. Its images are cropped to what they use.
    pub(super) fn new<'f>(vram: &'a Vram, faces: impl Iterator<Item = &'f Face>) -> Self {
        let (images, materials) = Default::default();
        Self { vram, extents: Extent::of_pages(faces), images, materials, pixels: 0, faces: 0 }
    }

    /// One primitive for each look among the faces, which are moved by their vectors.
    pub(super) fn paint<'f>(
        &mut self,
        scene: &mut Scene,
        faces: impl Iterator<Item = (&'f Face, Vec3)>,
    ) -> Result<Vec<Primitive>> {
        let mut primitives = BTreeMap::<Look, Primitive>::new();
        for (face, shift) in faces {
            self.faces += 1;
            limits::check(self.faces, limits::FACES, "faces in one scene")?;
            let look = Look::of(face);
            let primitive = primitives.entry(look).or_default();
            let first = primitive.positions.len();
            primitive
                .indices
                .extend(face.triangles().iter().flatten().map(|it| (first + it) as u32));
            for corner in &face.corners {
                let share =
                    |level| (f32::from(level) * 255.0 / f32::from(look.full_color)).round() as u8;
                let [red, green, blue] = corner.color.map(share);
                primitive.colors.push(linear_color([red, green, blue, u8::MAX]));
                primitive.positions.push(point_to_gltf(vector(corner.position) + shift));
            }
            if let Some(texture) = face.texture {
                let corners = &texture.corners[..face.corners.len()];
                primitive.uvs.extend(coordinates(corners, self.extents[&texture.page]));
            }
        }
        let finish = |(look, primitive)| {
            Ok(Primitive { material: Some(self.material(scene, look)?), ..primitive })
        };
        primitives.into_iter().map(finish).collect()
    }

    fn material(&mut self, scene: &mut Scene, look: Look) -> Result<MaterialId> {
        if let Some(&material) = self.materials.get(&look) {
            return Ok(material);
        }
        let name = look.name() + if look.is_two_sided { "_two_sided" } else { "" };
        let mut material =
            Material { unlit: true, double_sided: look.is_two_sided, ..Material::new(name) };
        let mut extras = Map::new();
        if let Some(page) = look.page {
            let (image, has_holes) = self.image(scene, page, look)?;
            material.texture =
                Some(gltf::Texture { image, wrap: [Wrap::Clamp; 2], transform: None });
            material.alpha_mode = if has_holes { AlphaMode::Mask } else { AlphaMode::Opaque };
            if look != look.plain() {
                let (exact, _) = self.image(scene, page, look.plain())?;
                extras.insert("exact_image".into(), json!(exact.index()));
            }
        }
        if look.gain() != 1.0 {
            extras.insert("gain".into(), json!(look.gain()));
        }
        if let Some(blend) = look.blend {
            material.alpha_mode = AlphaMode::Blend;
            extras.insert("blend".into(), json!(blend));
            material.base_color = match blend {
                _ if look.page.is_some() => material.base_color,
                Blend::Average | Blend::Add => Vec3::ONE.extend(0.5),
                Blend::AddQuarter => Vec3::ONE.extend(0.25),
                Blend::Subtract => Vec3::ZERO.extend(0.5),
            };
        }
        material.extras = if extras.is_empty() { Value::Null } else { extras.into() };
        Ok(*self.materials.entry(look).or_insert(scene.add_material(material)))
    }

    fn image(&mut self, scene: &mut Scene, page: Page, look: Look) -> Result<(ImageId, bool)> {
        let look = Look { is_two_sided: false, ..look };
        if let Some(&image) = self.images.get(&look) {
            return Ok(image);
        }
        let Extent { first, last } = self.extents[&page];
        let drawing = if look.blend.is_some() { Drawing::Blended(HALF) } else { Drawing::Opaque };
        let picture = self.vram.picture(page, first, last, drawing)?;
        self.pixels += picture.width() * picture.height();
        limits::check(self.pixels, limits::PIXELS, "texels in one scene")?;
        let has_holes = picture.colors().any(|[.., alpha]| alpha == 0);
        let png = png::encode(&recolored(&picture, |color| look.shown(color))?).into();
        let image = scene.add_image(Image { name: look.name(), png });
        Ok(*self.images.entry(look).or_insert((image, has_holes)))
    }
}

fn coordinates(corners: &[[u8; 2]], extent: Extent) -> impl Iterator<Item = Vec2> {
    let texels = |texel: [u8; 2]| Vec2::from(texel.map(f32::from));
    // A face that shows one row or column takes its middle, where rounding cannot pick another.
    let is_flat = [0, 1].map(|axis| corners.iter().all(|corner| corner[axis] == corners[0][axis]));
    let origin = texels(extent.first) - Vec2::from(is_flat.map(f32::from)) / 2.0;
    let size = texels(extent.last) - texels(extent.first) + 1.0;
    corners.iter().map(move |&corner| (texels(corner) - origin) / size)
}

fn recolored(picture: &Picture, change: impl Fn(Rgba) -> Rgba) -> Result<Picture> {
    let (width, height) = (picture.width(), picture.height());
    let changed = |colors: &[Rgba]| colors.iter().map(|&color| change(color)).collect();
    match picture.pixels() {
        Pixels::Indexed { palette, indices } => {
            Picture::indexed(width, height, changed(palette), indices.clone())
        }
        Pixels::Direct(colors) => Picture::direct(width, height, changed(colors)),
    }
}

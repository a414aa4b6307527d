//! TMD models, as glTF.

use std::collections::BTreeMap;

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{
    self, AlphaMode, Image, ImageId, Material, MaterialId, Mesh, Node, Scene, Topology, Wrap,
    linear_color,
};
use cartwheel_export::png;
use cartwheel_psx::tim::Tim;
use cartwheel_psx::tmd::{Corner, Primitive, Shape, Texture, Tmd};
use cartwheel_psx::vram::{Blend, Block, Drawing, NEUTRAL};
use glam::{Vec2, Vec3};
use serde_json::json;

use super::textures::{Choice, Scope};
use crate::catalog::{Catalog, File};
use crate::dispatch::Context;
use crate::output::Output;

/// A TMD has no unit. At this one, the usual few hundred across are a few metres.
const UNITS_IN_METRE: f32 = 256.0;

/// What primitives must share to share a material.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    texture: Option<(Texture, Option<Choice>)>,
    blend: Option<Blend>,
    is_lit: bool,
    is_double_sided: bool,
}

/// A texture in the scene.
#[derive(Clone, Copy)]
struct Sheet {
    image: ImageId,
    /// The page's top left, in the image's texels.
    origin: Vec2,
    size: Vec2,
    has_holes: bool,
}

struct Builder<'a> {
    catalog: &'a Catalog<'a>,
    scope: Scope<'a>,
    scene: Scene,
    materials: BTreeMap<Look, (MaterialId, Option<Sheet>)>,
    sheets: BTreeMap<(Texture, Choice, Drawing), Sheet>,
    pixels: usize,
    output: &'a mut Output,
}

pub(crate) fn model(context: &Context, file: &File, output: &mut Output) -> Result<()> {
    let tmd = Tmd::read(&file.bytes()?, &mut output.warnings)?;
    let mut builder = Builder {
        catalog: context.catalog,
        scope: context.tims.scope(context.catalog, file),
        scene: Scene::new(file.name()),
        materials: BTreeMap::new(),
        sheets: BTreeMap::new(),
        pixels: 0,
        output,
    };
    let root = builder.scene.add_node(Node::new(file.name(), None));
    for (number, primitives) in tmd.objects.iter().enumerate() {
        let name = format!("object_{number}");
        let mesh = Mesh { name: name.clone(), primitives: builder.parts(primitives)? };
        let mesh = Some(builder.scene.add_mesh(mesh));
        builder.scene.add_node(Node { mesh, ..Node::new(name, Some(root)) });
    }
    let glb = builder.scene.to_glb()?;
    output.write(".glb", glb);
    Ok(())
}

impl Builder<'_> {
    fn parts(&mut self, primitives: &[Primitive]) -> Result<Vec<gltf::Primitive>> {
        let mut parts = BTreeMap::<_, gltf::Primitive>::new();
        for primitive in primitives {
            let is_sprite = matches!(primitive.shape, Shape::Sprite(_));
            let points = points(primitive);
            let look = Look {
                texture: primitive
                    .texture
                    .map(|it| (it, self.scope.image(it, middle_cell(it, &points)))),
                blend: primitive.blend,
                is_lit: primitive.corners[0].normal.is_some(),
                is_double_sided: primitive.is_double_sided || is_sprite,
            };
            let (material, sheet) = self.material(look)?;
            let part = parts.entry((material, points.len() == 2)).or_default();
            part.material = Some(material);
            append(part, &points, look, sheet);
        }
        Ok(parts.into_values().collect())
    }

    fn material(&mut self, look: Look) -> Result<(MaterialId, Option<Sheet>)> {
        if let Some(&known) = self.materials.get(&look) {
            return Ok(known);
        }
        // glTF can only mix, so the other blends are drawn as near as that comes.
        let alpha = look.blend.map(|blend| if blend == Blend::AddQuarter { 64 } else { 128 });
        let mut material = Material::new(format!("material_{}", self.materials.len()));
        (material.unlit, material.double_sided) = (!look.is_lit, look.is_double_sided);
        let mut sheet = None;
        match look.texture {
            Some((texture, Some(choice))) => {
                let drawing = alpha.map_or(Drawing::Opaque, Drawing::Blended);
                sheet = Some(self.sheet(texture, choice, drawing)?);
            }
            Some((Texture { depth, page: [x, y], .. }, None)) => self.output.warnings.push(format!(
                "no {}-bit TIM lies in the texture page at ({x}, {y}); give one with --textures",
                depth.bits()
            )),
            None => {}
        }
        let wrap = [Wrap::Clamp; 2];
        material.texture = sheet.map(|it| gltf::Texture { image: it.image, wrap, transform: None });
        if let Some(alpha) = alpha {
            material.alpha_mode = AlphaMode::Blend;
            material.base_color.w = if sheet.is_some() { 1.0 } else { f32::from(alpha) / 256.0 };
            material.extras = json!({ "blend": look.blend });
        } else if sheet.is_some_and(|sheet| sheet.has_holes) {
            material.alpha_mode = AlphaMode::Mask;
        }
        Ok(*self.materials.entry(look).or_insert((self.scene.add_material(material), sheet)))
    }

    fn sheet(&mut self, texture: Texture, choice: Choice, drawing: Drawing) -> Result<Sheet> {
        if let Some(&known) = self.sheets.get(&(texture, choice, drawing)) {
            return Ok(known);
        }
        let tim = self.take("textures", choice)?;
        let mut palette = None;
        if let Some((place, size)) = texture.palette.zip(texture.depth.palette_size()) {
            let other = self.scope.other_palette(texture, choice.file);
            let other = other.map(|other| self.take("palette", other)).transpose()?;
            palette =
                palette_at(other.as_ref().unwrap_or(&tim), place, size, &mut self.output.warnings);
        }
        let picture = tim.picture(palette.as_ref(), drawing)?;
        self.pixels += picture.width() * picture.height();
        limits::check(self.pixels, limits::PIXELS, "texels")?;
        let name = self.catalog.get(choice.file).name().to_owned();
        let across =
            (texture.page[0] as f32 - f32::from(tim.image.x)) * tim.depth.pixels_in(1) as f32;
        let sheet = Sheet {
            image: self.scene.add_image(Image { name, png: png::encode(&picture).into() }),
            origin: Vec2::new(across, texture.page[1] as f32 - f32::from(tim.image.y)),
            size: Vec2::new(picture.width() as f32, picture.height() as f32),
            has_holes: picture.colors().any(|color| color[3] == 0),
        };
        Ok(*self.sheets.entry((texture, choice, drawing)).or_insert(sheet))
    }

    /// Reads a chosen TIM, and records the choice.
    fn take(&mut self, role: &str, choice: Choice) -> Result<Tim> {
        let file = self.catalog.get(choice.file);
        if !self.output.pairings.iter().any(|it| it.role == role && it.source == file.source) {
            self.output.pair(role, file, choice.rule);
        }
        if let Some(rival) = choice.rival {
            let (used, rival) = (&file.source, &self.catalog.get(rival).source);
            self.output.warnings.push(format!(
                "{used} is used, but {rival} loads to the same place; choose with --textures"
            ));
        }
        file.parse(Tim::read)
    }
}

/// The palette that a TIM loads to a place or, failing that, its first.
fn palette_at(
    tim: &Tim,
    [x, y]: [usize; 2],
    size: usize,
    warnings: &mut Warnings,
) -> Option<Block> {
    let cells: Vec<u16> = (x..x + size).map_while(|x| tim.palettes.as_ref()?.at(x, y)).collect();
    if cells.is_empty() {
        warnings.push(format!("no TIM has a palette at ({x}, {y}), so the texture's own is used"));
        return tim.split_palettes().into_iter().next();
    }
    Some(Block { cells, ..Block::default() })
}

/// A corner, with its position in glTF's axes and its place in the texture page.
struct Point {
    corner: Corner,
    position: Vec3,
    texel: Vec2,
}

/// Half a turn about X makes Y up and Z towards the viewer.
fn turned(vector: [i16; 3]) -> Vec3 {
    let [x, y, z] = vector.map(i32::from);
    Vec3::new(x as f32, -y as f32, -z as f32)
}

fn points(primitive: &Primitive) -> Vec<Point> {
    let point = |corner: Corner, inset: Vec2, step: Vec2| Point {
        corner,
        position: (turned(corner.position) + Vec3::new(step.x, -step.y, 0.0)) / UNITS_IN_METRE,
        texel: Vec2::from(corner.uv.map(f32::from)) + inset + step,
    };
    match primitive.shape {
        Shape::Sprite(size) => {
            let steps = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                .map(|it| it * Vec2::from(size.map(f32::from)));
            steps.into_iter().map(|step| point(primitive.corners[0], Vec2::ZERO, step)).collect()
        }
        // A polygon's corner names a texel, and so its middle.
        _ => primitive.corners.iter().map(|&it| point(it, Vec2::splat(0.5), Vec2::ZERO)).collect(),
    }
}

/// The cell of video memory under the middle of a primitive.
fn middle_cell(texture: Texture, points: &[Point]) -> [usize; 2] {
    let middle = points.iter().map(|point| point.texel).sum::<Vec2>() / points.len() as f32;
    let [x, y] = texture.page;
    [x + middle.x as usize / texture.depth.pixels_in(1), y + middle.y as usize]
}

fn append(part: &mut gltf::Primitive, points: &[Point], look: Look, sheet: Option<Sheet>) {
    let first = part.positions.len() as u32;
    // The console's fronts are clockwise, and glTF's anticlockwise.
    let (topology, order): (_, &[u32]) = match points.len() {
        2 => (Topology::Lines, &[0, 1]),
        3 => (Topology::Triangles, &[0, 2, 1]),
        _ => (Topology::Triangles, &[0, 2, 1, 1, 2, 3]),
    };
    part.topology = topology;
    part.indices.extend(order.iter().map(|index| first + index));
    let face_normal = || {
        let [a, b, c] = [0, 1, 2].map(|at| points[at].position);
        (c - a).cross(b - a).normalize_or(Vec3::Y)
    };
    for Point { corner, position, texel } in points {
        part.positions.push(*position);
        part.normals
            .extend(corner.normal.map(|it| turned(it).try_normalize().unwrap_or_else(face_normal)));
        part.uvs.extend(sheet.map(|sheet| (sheet.origin + *texel) / sheet.size));
        let full = if look.texture.is_some() { NEUTRAL[0] } else { u8::MAX };
        let [r, g, b] =
            corner.color.map(|it| (u32::from(it.min(full)) * 255 / u32::from(full)) as u8);
        part.colors.push(linear_color([r, g, b, u8::MAX]));
    }
}

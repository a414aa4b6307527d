//! From egui's meshes to draw lists.

use std::collections::HashMap;

use cartwheel_core::{Picture, Rgba};
use cartwheel_render::{
    Batch, Blend, Camera, Depth, DrawList, Frame, Sampler, Space, Texture, Vertex, Wrap,
};
use egui::epaint::{ImageDelta, Primitive};
use egui::{Context, FullOutput, ImageData, Mesh, Rect, TextureId, TexturesDelta};
use glam::{Vec2, Vec3};

use crate::staging::tint;

use super::theme;

/// A picture that has been drawn already, and waits for its turn among the meshes.
pub(super) struct Scene {
    pub(super) frame: Frame,
    pub(super) zoom: usize,
}

/// Paints what egui gives. It holds egui's textures, so it must see every frame's output.
#[derive(Debug, Default)]
pub(crate) struct Painter {
    textures: HashMap<TextureId, Image>,
}

#[derive(Debug)]
struct Image {
    width: usize,
    texels: Vec<Rgba>,
    /// Made when it is next needed, since one frame may add many glyphs.
    texture: Option<Texture>,
}

impl Painter {
    /// Replaces the frame's pixels.
    pub(crate) fn paint(&mut self, context: &Context, mut output: FullOutput, frame: &mut Frame) {
        let freed = std::mem::take(&mut output.textures_delta.free);
        self.update_textures(&mut output.textures_delta);
        let density = output.pixels_per_point;
        let mut list = DrawList::new(Camera::default());
        list.background = theme::PANEL.to_array();
        frame.draw(&list);
        for clipped in context.tessellate(output.shapes, density) {
            match clipped.primitive {
                Primitive::Mesh(mesh) => {
                    list.batches.push(self.batch(mesh, clipped.clip_rect, density));
                }
                Primitive::Callback(paint) => {
                    let Some(scene) = paint.callback.downcast_ref::<Scene>() else { continue };
                    if !list.batches.is_empty() {
                        frame.draw_over(&list);
                        list.batches.clear();
                    }
                    frame.paste(&scene.frame, pixels(paint.rect, density), scene.zoom);
                }
                // It makes holes in a transparent window, and ours is opaque.
                Primitive::Clear(_) => {}
            }
        }
        frame.draw_over(&list);
        self.textures.retain(|id, _| !freed.contains(id));
    }

    /// Takes the texture changes of a frame that is not painted.
    pub(crate) fn update_textures(&mut self, changes: &mut TexturesDelta) {
        for (id, deltas) in changes.set.drain() {
            deltas.into_iter().for_each(|delta| self.update(id, delta));
        }
        self.textures.retain(|id, _| !changes.free.contains(id));
        changes.clear();
    }

    fn update(&mut self, id: TextureId, ImageDelta { image, pos, .. }: ImageDelta) {
        let ImageData::Color(image) = image;
        let (width, texels) = (image.width(), image.as_raw().as_chunks().0);
        match (pos, self.textures.get_mut(&id)) {
            (Some([left, top]), Some(whole)) => {
                let rows = whole.texels.chunks_mut(whole.width).skip(top);
                for (row, part) in rows.zip(texels.chunks(width.max(1))) {
                    row[left..left + width].copy_from_slice(part);
                }
                whole.texture = None;
            }
            _ => drop(
                self.textures.insert(id, Image { width, texels: texels.into(), texture: None }),
            ),
        }
    }

    fn batch(&mut self, mesh: Mesh, clip: Rect, density: f32) -> Batch<'static> {
        let vertices = mesh.vertices.iter().map(|vertex| Vertex {
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            color: tint(vertex.color.to_array()),
            ..Vertex::at(Vec3::new(vertex.pos.x, vertex.pos.y, 0.0) * density)
        });
        let mut batch = Batch::triangles(vertices.collect::<Vec<_>>(), mesh.indices);
        batch.space = Space::Screen;
        batch.scissor = Some(pixels(clip, density).map(|edge| edge as u32));
        batch.style.blend = Blend::Premultiplied;
        batch.style.depth = Depth::Ignore;
        let texture = self.textures.get_mut(&mesh.texture_id).and_then(Image::texture);
        batch.style.sampler = texture.map(|texture| Sampler::new(texture, [Wrap::Clamp; 2]));
        batch
    }
}

impl Image {
    fn texture(&mut self) -> Option<Texture> {
        if self.texture.is_none() {
            let height = self.texels.len().checked_div(self.width)?;
            let picture = Picture::direct(self.width, height, self.texels.clone()).ok()?;
            self.texture = Some(Texture::from(&picture));
        }
        self.texture.clone()
    }
}

/// The left, top, right and bottom of a rectangle, in whole pixels.
pub(super) fn pixels(rect: Rect, density: f32) -> [usize; 4] {
    let edge = |points: f32| (points * density).round().clamp(0.0, u16::MAX.into()) as usize;
    let (left, top) = (edge(rect.left()), edge(rect.top()));
    [left, top, edge(rect.right()).max(left), edge(rect.bottom()).max(top)]
}

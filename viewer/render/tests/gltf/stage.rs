//! Small scenes, and a camera that sees x and y from −1 to 1 in 8×8 pixels.

use cartwheel_core::{Picture, Rgba, Warnings};
use cartwheel_export::gltf::{
    AlphaMode, Image, ImageId, Material, MaterialId, Mesh, Node, NodeId, Primitive, Scene, Texture,
    Wrap, linear_color,
};
use cartwheel_export::png;
use cartwheel_render::gltf::{Model, Pose, Queue};
use cartwheel_render::{Camera, DrawList, Frame, Lens};
use glam::{Affine3A, Vec2, Vec3};
use serde_json::Value;

pub(crate) const BLACK: Rgba = [0, 0, 0, 255];
pub(crate) const WHITE: Rgba = [255; 4];
pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const GREEN: Rgba = [0, 255, 0, 255];

pub(crate) fn flat(color: Rgba, extras: Value) -> Material {
    let alpha_mode = if color[3] < 255 { AlphaMode::Blend } else { AlphaMode::Opaque };
    let base_color = linear_color(color).extend(f32::from(color[3]) / 255.0);
    Material { base_color, alpha_mode, unlit: true, extras, ..Material::new("flat") }
}

pub(crate) fn image(scene: &mut Scene, row: &[Rgba]) -> ImageId {
    let png = png::encode(&Picture::direct(row.len(), 1, row.to_vec()).unwrap()).into();
    scene.add_image(Image { name: "row".into(), png })
}

pub(crate) fn textured(scene: &mut Scene, row: &[Rgba], extras: Value) -> Material {
    let texture = Texture { image: image(scene, row), wrap: [Wrap::Repeat; 2], transform: None };
    Material { texture: Some(texture), ..flat(WHITE, extras) }
}

pub(crate) fn ramp() -> [Rgba; 4] {
    [10, 20, 30, 40].map(|red| [red, 0, 0, 255])
}

/// A square that fills the view, facing +z.
pub(crate) fn square(z: f32, material: MaterialId) -> Primitive {
    let uvs = vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    Primitive {
        positions: uvs.iter().map(|uv| Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, z)).collect(),
        normals: vec![Vec3::Z; 4],
        uvs,
        indices: vec![0, 1, 2, 0, 2, 3],
        material: Some(material),
        ..Primitive::default()
    }
}

pub(crate) fn add(scene: &mut Scene, primitives: Vec<Primitive>) -> NodeId {
    let mesh = Some(scene.add_mesh(Mesh { name: "wall".into(), primitives }));
    scene.add_node(Node { mesh, ..Node::new("wall", None) })
}

pub(crate) fn wall(scene: &mut Scene, z: f32, material: Material) -> NodeId {
    let material = scene.add_material(material);
    add(scene, vec![square(z, material)])
}

pub(crate) fn walls(layers: impl IntoIterator<Item = (f32, Material)>) -> Model {
    let mut scene = Scene::new("walls");
    for (z, material) in layers {
        wall(&mut scene, z, material);
    }
    load(&scene)
}

pub(crate) fn load(scene: &Scene) -> Model {
    let mut warnings = Warnings::new();
    let model = Model::read(&scene.to_glb().unwrap(), &mut warnings).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    model
}

pub(crate) fn view_from<'a>(eye: Vec3) -> DrawList<'a> {
    let lens = Lens::Orthographic { height: 2.0 };
    DrawList::new(Camera { lens, ..Camera::looking_at(eye * 10.0, Vec3::ZERO) })
}

pub(crate) fn draw_in<'a>(mut list: DrawList<'a>, pose: &Pose<'a>, places: &[Affine3A]) -> Frame {
    let mut queue = Queue::new(&list.camera);
    places.iter().for_each(|&place| queue.add(pose, place));
    queue.append_to(&mut list);
    let mut frame = Frame::new(8, 8).unwrap();
    frame.draw(&list);
    frame
}

pub(crate) fn seen<'a>(list: DrawList<'a>, pose: &Pose<'a>) -> Frame {
    draw_in(list, pose, &[Affine3A::IDENTITY])
}

pub(crate) fn draw(pose: &Pose) -> Frame {
    seen(view_from(Vec3::Z), pose)
}

pub(crate) fn middle(model: &Model) -> Rgba {
    draw(&model.pose()).pixel(4, 4)
}

pub(crate) fn reds(frame: &Frame) -> [u8; 8] {
    std::array::from_fn(|x| frame.pixel(x, 4)[0])
}

/// The middle row, with `#` where anything is drawn.
pub(crate) fn row(frame: &Frame) -> String {
    (0..8).map(|x| if frame.pixel(x, 4) == BLACK { '.' } else { '#' }).collect()
}

pub(crate) fn covered(frame: &Frame) -> usize {
    frame.rows().flatten().filter(|&pixel| pixel != BLACK).count()
}

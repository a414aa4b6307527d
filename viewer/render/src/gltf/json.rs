//! The parts of glTF's JSON that are drawn, as they are stored.
//!
//! The `gltf` crate refuses the channels of `KHR_animation_pointer`, which have no node.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares objects. A field that is left out has its default, unless it is `required`.
macro_rules! objects {
    ($($name:ident {
        $(required { $($needed:ident: $needed_type:ty),* })?
        $([$($key:literal)?] $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name {
            $($(pub(super) $needed: $needed_type,)*)?
            $(#[serde(default $(, rename = $key)?)] pub(super) $field: $type,)*
        }
    )*};
}

objects! {
    Document {
        required { asset: Asset }
        [] extensions_required: Vec<String>,
        [] scene: usize,
        [] scenes: Vec<Scene>,
        [] nodes: Vec<Node>,
        [] cameras: Vec<Camera>,
        [] meshes: Vec<Mesh>,
        [] skins: Vec<Skin>,
        [] materials: Vec<Material>,
        [] textures: Vec<Texture>,
        [] samplers: Vec<Sampler>,
        [] images: Vec<Image>,
        [] animations: Vec<Animation>,
        [] accessors: Vec<Accessor>,
        [] buffer_views: Vec<View>,
        [] buffers: Vec<Buffer>,
    }
    Asset { [] generator: String, }
    Scene { [] nodes: Vec<usize>, }
    Node {
        [] name: String,
        [] children: Vec<usize>,
        [] matrix: Option<[f32; 16]>,
        [] translation: [f32; 3],
        [] rotation: Option<[f32; 4]>,
        [] scale: Option<[f32; 3]>,
        [] mesh: Option<usize>,
        [] skin: Option<usize>,
        [] camera: Option<usize>,
        [] extras: Value,
    }
    Camera { [] perspective: Option<Projection>, [] orthographic: Option<Projection>, }
    Projection { required { znear: f32 } [] zfar: Option<f32>, [] yfov: f32, [] ymag: f32, }
    Mesh { required { primitives: Vec<Primitive> } }
    Primitive {
        required { attributes: BTreeMap<String, usize> }
        [] indices: Option<usize>,
        [] material: Option<usize>,
        [] mode: Option<u32>,
        [] targets: Vec<Value>,
    }
    Skin { required { joints: Vec<usize> } [] inverse_bind_matrices: Option<usize>, }
    Material {
        ["pbrMetallicRoughness"] surface: Surface,
        [] emissive_factor: [f32; 3],
        [] alpha_mode: AlphaMode,
        [] alpha_cutoff: Option<f32>,
        [] double_sided: bool,
        [] extensions: MaterialExtensions,
        [] extras: Value,
    }
    MaterialExtensions { ["KHR_materials_unlit"] unlit: Option<Value>, }
    Surface { [] base_color_factor: Option<[f32; 4]>, [] base_color_texture: Option<TextureUse>, }
    TextureUse { required { index: usize } [] tex_coord: usize, [] extensions: TextureExtensions, }
    TextureExtensions { ["KHR_texture_transform"] transform: UvTransform, }
    UvTransform {
        [] offset: [f32; 2],
        [] rotation: f32,
        [] scale: Option<[f32; 2]>,
        [] tex_coord: Option<usize>,
    }
    Texture { [] source: Option<usize>, [] sampler: Option<usize>, }
    Sampler { [] wrap_s: u32, [] wrap_t: u32, }
    Image { [] name: String, [] buffer_view: Option<usize>, [] mime_type: Option<String>, }
    Animation {
        required { channels: Vec<Channel>, samplers: Vec<Curve> }
        [] name: String,
        [] extras: Value,
    }
    Channel { required { sampler: usize, target: Target } }
    Target { required { path: String } [] node: Option<usize>, [] extensions: TargetExtensions, }
    TargetExtensions { ["KHR_animation_pointer"] pointer: Pointer, }
    Pointer { [] pointer: String, }
    Curve { required { input: usize, output: usize } [] interpolation: Interpolation, }
    Accessor {
        required { component_type: u32, count: usize }
        ["type"] shape: String,
        [] buffer_view: Option<usize>,
        [] byte_offset: usize,
        [] normalized: bool,
        [] sparse: Option<Sparse>,
    }
    Sparse { required { count: usize, indices: SparsePart, values: SparsePart } }
    SparsePart { required { buffer_view: usize } [] byte_offset: usize, [] component_type: u32, }
    View {
        required { buffer: usize, byte_length: usize }
        [] byte_offset: usize,
        [] byte_stride: Option<usize>,
    }
    Buffer { [] uri: Option<String>, }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

//! Self-contained binary glTF.
//!
//! Fill a [`Scene`] and call [`Scene::to_glb`]. What glTF cannot say goes into the `extras`.
//!
//! ```
//! use cartwheel_export::gltf::{Mesh, Node, Primitive, Scene};
//! use glam::Vec3;
//!
//! let mut scene = Scene::new("triangle");
//! let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
//! let triangle = Primitive { positions, indices: vec![0, 1, 2], ..Primitive::default() };
//! let mesh = scene.add_mesh(Mesh { name: "face".into(), primitives: vec![triangle] });
//! scene.add_node(Node { mesh: Some(mesh), ..Node::new("face", None) });
//! assert!(scene.to_glb()?.starts_with(b"glTF"));
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod animation;
mod buffer;
mod material;
mod mesh;
mod prefab;
mod scene;
mod write;

pub use animation::{Animation, Channel, Interpolation, Keys};
pub use material::{AlphaMode, Image, Material, Texture, UvTransform, Wrap, linear_color};
pub use mesh::{Influences, Mesh, Primitive, Topology};
pub use prefab::Prefab;
pub use scene::{
    Camera, ImageId, MaterialId, MeshId, Node, NodeId, Scene, Skin, SkinId, Transform,
};

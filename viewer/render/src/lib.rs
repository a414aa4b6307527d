//! Cartwheel's one renderer: a [`DrawList`] goes in, and a [`Frame`] of pixels comes out.
//!
//! It runs on the processor, so it needs no driver, draws the consoles' blend modes as they are,
//! and gives the same pixels for any number of threads. Colours are display values, as on the
//! consoles: nothing is converted to linear light. [`gltf`] turns converted scenes into batches.
//!
//! ```
//! use cartwheel_render::{Batch, Camera, DrawList, Frame, Vertex};
//! use glam::Vec3;
//!
//! let mut list = DrawList::new(Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO));
//! let corners = [Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
//! list.batches.push(Batch::triangles(corners.map(Vertex::at).to_vec(), vec![0, 1, 2]));
//! let mut frame = Frame::new(64, 48)?;
//! frame.draw(&list);
//! assert_eq!(frame.pixel(32, 24), [255; 4]);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod bounds;
mod camera;
mod frame;
pub mod gltf;
mod list;
mod raster;
mod style;
mod texture;

pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use frame::Frame;
pub use list::{Batch, DrawList, Fog, FogCurve, Light, Space, Topology, Vertex};
pub use style::{Blend, Cull, Depth, PsxBlend, Reflectance, Sampler, Style, UvSource, Wrap};
pub use texture::Texture;

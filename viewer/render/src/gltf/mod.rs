//! Loads a `.glb`, poses it and draws it, with all that Cartwheel's `extras` say.
//!
//! A [`Model`] is read once. Each frame takes a [`Pose`] of it and adds that to a [`Queue`], which
//! puts the batches of any number of poses in order.
//!
//! ```no_run
//! use cartwheel_core::Warnings;
//! use cartwheel_render::gltf::{Model, Queue};
//! use cartwheel_render::{Camera, DrawList, Frame};
//! use glam::{Affine3A, Vec3};
//!
//! let model = Model::read(&std::fs::read("robot.glb")?, &mut Warnings::new())?;
//! let mut pose = model.pose();
//! if let Some(walk) = model.clip("walk") {
//!     pose.play(walk, walk.looped(2.5));
//! }
//! let mut list = DrawList::new(Camera::looking_at(Vec3::splat(4.0), Vec3::ZERO));
//! let mut queue = Queue::new(&list.camera);
//! queue.add(&pose, Affine3A::IDENTITY);
//! queue.add(&pose, Affine3A::from_translation(Vec3::X));
//! queue.append_to(&mut list);
//! Frame::new(640, 480)?.draw(&list);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod clip;
mod file;
mod json;
mod material;
mod mesh;
mod model;
mod node;
mod pose;
mod queue;
mod stand_in;

pub use clip::Clip;
pub use model::Model;
pub use node::{Node, NodeId, Transform};
pub use pose::Pose;
pub use queue::Queue;
pub use stand_in::face_shade;

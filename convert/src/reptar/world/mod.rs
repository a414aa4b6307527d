//! The game's 3D data: levels, collision, models, characters and their textures.

mod characters;
mod collision;
mod coplanar;
mod database;
mod expressions;
mod level;
mod markers;
mod models;
mod motions;
mod objects;
mod painter;
mod pictures;
mod scene;

pub(crate) use characters::{animation_part, animations, characters};
pub(crate) use collision::collision;
pub(crate) use level::level;
pub(crate) use models::{lone_model, models};
pub(crate) use pictures::{sprites, textures};

use cartwheel_core::{Result, limits};
use cartwheel_export::gltf::Transform;
use cartwheel_reptar::space::{point_to_gltf, rotation_to_gltf};
use glam::{Quat, Vec3};

use crate::output::Output;

/// The glTF transform of a place and a rotation in the game's space.
fn transform(place: Vec3, rotation: Quat) -> Transform {
    let (translation, rotation) = (point_to_gltf(place), rotation_to_gltf(rotation));
    Transform { translation, rotation, ..Transform::default() }
}

/// Writes one of a file's many outputs, and returns how its document refers to it. Many entries
/// can name the same data, so the total is bounded.
fn write_member(output: &mut Output, name: &str, bytes: Vec<u8>) -> Result<String> {
    let total: u64 = output.files.iter().map(|(_, file)| file.len()).sum();
    limits::check(total as usize + bytes.len(), limits::FILE_BYTES, "bytes of output")?;
    let bytes = output.hold(bytes)?;
    let path = output.write_member(name, bytes);
    Ok(output.link(&path))
}

//! Readers and writers for Mario Kart DS's collision, course maps and kart tables.
//!
//! | For | Use |
//! |---|---|
//! | `course_collision.kcl` | [`kcl::Kcl`] |
//! | `course_map.nkm` | [`nkm::Nkm`] |
//! | `kartphysicalparam.bin` and the four others | [`tables`] |
//! | what only the game's program knows | [`courses`], [`characters`] and map [`objects`] |
//!
//! Each file's struct is also its JSON document, and writes the file back byte for byte.
//!
//! Nothing here opens a file. A reader takes bytes and gives a value, or an
//! [`Error`](cartwheel_core::Error) with its offset, and notes what was merely odd in
//! [`Warnings`](cartwheel_core::Warnings). A writer gives bytes.
//!
//! # Example
//!
//! Make a course's collision from triangles, and read it back:
//!
//! ```
//! use cartwheel_core::Warnings;
//! use cartwheel_mkds::kcl::{Attribute, Kcl, Surface, Triangle};
//!
//! let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 200.0], [200.0, 0.0, 0.0]];
//! let road = Triangle { corners, attribute: Attribute::of(Surface::Road) };
//! let file = Kcl::from_triangles(&[road])?.write()?;
//!
//! let collision = Kcl::read(&file, &mut Warnings::new())?;
//! assert_eq!(collision.triangles().filter(|it| it.attribute.surface.is_floor()).count(), 1);
//! assert_eq!(collision.write()?, file);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

pub mod characters;
pub mod courses;
pub mod kcl;
pub mod nkm;
pub mod objects;
pub mod tables;

/// An x, y and z. Y is up.
pub type Vector = [cartwheel_core::Fx32; 3];

/// World units in one unit of a model, which is exported as a metre.
pub const WORLD_UNITS_PER_MODEL_UNIT: f32 = 16.0;

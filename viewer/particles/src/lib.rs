//! The Nintendo DS particle library (SPL 1.21), in the console's own integers.
//!
//! A [`Manager`] runs the resources of one archive. Create [`Emitter`]s in it, call
//! [`Manager::tick`] once a frame, and turn the [`Quad`]s of [`Manager::draw`] into pixels.
//! Nothing is allocated after the manager is made.
//!
//! ```
//! use cartwheel_core::Fx32;
//! use cartwheel_nitro::spa::{Resource, Spa, Texture};
//! use cartwheel_particles::math::Vector;
//! use cartwheel_particles::{Manager, Random, Settings};
//!
//! let resource = Resource { rate: Fx32::ONE, particle_life: 10, ..Resource::default() };
//! let archive = Spa { resources: vec![resource], textures: vec![Texture::default()], ..Spa::default() };
//! let (mut manager, mut random) = (Manager::new(&archive, Settings::default()), Random::new(0));
//! manager.create(0, Vector::ZERO)?;
//! for _ in 0..3 {
//!     manager.tick(&mut random);
//! }
//! assert_eq!(manager.particle_count(), 3);
//! # Ok::<(), cartwheel_particles::CreateError>(())
//! ```

mod birth;
mod channels;
mod draw;
mod effect;
mod emitter;
mod manager;
pub mod math;
mod movement;
mod pool;
mod random;
mod update;

pub use draw::{Camera, Quad};
pub use emitter::{Emitter, HalfRate};
pub use manager::{CreateError, DrawOrder, EmitterId, Manager, Moment, Settings};
pub use pool::{Generation, Particle};
pub use random::Random;

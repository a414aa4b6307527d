//! Mario Kart DS's racing: karts, CPU drivers, laps, drift effects and the chase camera.
//!
//! Make a [`Course`] from a collision and a map, put a [`Setup`] on it to get a [`Race`], and call
//! [`Race::tick`] sixty times a second. All of it is integer, so the same course, set-up and
//! buttons give the same state in any build. Items, battles and missions are not here.
//!
//! ```no_run
//! # use std::sync::Arc;
//! # use cartwheel_core::Warnings;
//! # use cartwheel_kart::{Buttons, Course, Entrant, Race, Setup};
//! # fn run(collision: cartwheel_mkds::kcl::Kcl, map: cartwheel_mkds::nkm::Nkm, entrant: Entrant,
//! #     pace: cartwheel_mkds::tables::CpuParams) -> Result<(), cartwheel_kart::Error> {
//! let course = Arc::new(Course::new(collision, map, None, &mut Warnings::new())?);
//! let mut race = Race::new(course, &Setup::new(vec![entrant; 8], pace), None)?;
//! while race.clock() < 600 {
//!     race.tick(Buttons::ACCELERATE);
//! }
//! println!("the player is in place {}", race.racers()[0].rank());
//! # Ok(())
//! # }
//! ```

mod camera;
pub mod collision;
mod course;
mod cpu;
mod effects;
mod error;
mod kart;
pub mod math;
mod progress;
mod race;
mod racer;
mod random;
mod setup;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use course::{Course, Placement};
pub use cpu::Level;
pub use error::Error;
pub use kart::{Buttons, Charge, Class, Cues, FallCause, Kart, Side};
pub use progress::clock_time;
pub use race::{COUNTDOWN_TICKS, MOST_KARTS, Race, TICKS_PER_SECOND};
pub use racer::{Incident, Mishap, Racer, Record};
pub use setup::{Contest, Entrant, Setup};

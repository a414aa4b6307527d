//! The viewer and the gallery: their panels with no display, their pictures, and the real window.

mod commands;
mod desk;
mod panels;
mod particles;
mod pictures;
mod reloading;
#[path = "../support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
mod window;

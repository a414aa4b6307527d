//! The library's scenes and pictures, as an editor may have saved them: loaded, posed and drawn.
#![no_main]

use cartwheel_core::Warnings;
use cartwheel_render::gltf::{Model, Queue};
use cartwheel_render::{Camera, DrawList, Frame, Texture};
use glam::{Affine3A, Vec3};

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    let _ = Texture::from_png(bytes);
    let Ok(mut model) = Model::read(bytes, &mut Warnings::new()) else { return };
    model.use_stand_ins();
    let mut pose = model.pose();
    model.clips().iter().for_each(|clip| pose.play(clip, clip.looped(0.4)));
    let mut list = DrawList::new(Camera::looking_at(Vec3::splat(3.0), Vec3::ZERO));
    let mut queue = Queue::new(&list.camera);
    queue.add(&pose, Affine3A::IDENTITY);
    queue.append_to(&mut list);
    Frame::new(24, 16).unwrap().draw(&list);
});

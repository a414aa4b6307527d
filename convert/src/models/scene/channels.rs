//! A model's clips as glTF animations.

use std::collections::BTreeSet;

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{Animation, Channel, Interpolation, Keys, linear_color};
use cartwheel_library::Format;
use cartwheel_nitro::g3d::animation::{ColorTracks, JointClip};
use cartwheel_nitro::g3d::{Drawing, FRAME_RATE, Model};
use glam::Vec3;
use serde_json::json;

use super::surface::{Surface, base_color, recolored, uv_transform, varies};
use super::{Builder, Switch, page_of};
use crate::models::clips::{AnyClip, AnyKeys};

/// The clips that can be sampled within the limit. A few stored bytes can claim any length.
pub(super) fn affordable(
    clips: &[AnyClip],
    model: &Model,
    drawing: &Drawing,
    warnings: &mut Warnings,
) -> Vec<AnyClip> {
    let mut total = 0;
    let fits = |clip: &&AnyClip| {
        let targets = match clip.keys {
            AnyKeys::Joints(_) => drawing.skeleton.joints.len().max(model.nodes.len()),
            _ => drawing.draws.len(),
        };
        let cost = usize::from(clip.frames) * targets;
        let fits = total + cost <= limits::MODEL_ITEMS;
        if fits {
            total += cost;
        } else {
            warnings.push(format!(
                "clip {:?} is over the limit on keys, so it is only in JSON",
                clip.name
            ));
        }
        fits
    };
    clips.iter().filter(fits).cloned().collect()
}

/// Clips of different kinds with one name and length are meant to play together.
struct Group<'a> {
    first: &'a AnyClip,
    formats: Vec<Format>,
    channels: Vec<Channel>,
}

pub(super) fn animations(builder: &Builder, warnings: &mut Warnings) -> Result<Vec<Animation>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut keys = 0;
    for clip in builder.clips {
        // Switches and skeleton copies multiply the targets that `affordable` counted.
        let targets =
            builder.switches.len() + builder.rig.nodes.iter().map(|n| n.len() - 1).sum::<usize>();
        keys += usize::from(clip.frames) * targets;
        limits::check(keys, 4 * limits::MODEL_ITEMS, "keys of switches")?;
        let (format, channels) = (clip.keys.format(), channels_of(builder, clip));
        if channels.is_empty() {
            warnings.push(format!(
                "clip {:?} changes nothing that glTF shows; see its JSON",
                clip.name
            ));
            continue;
        }
        let joins = |group: &&mut Group| {
            let is_alike = (&group.first.name, group.first.frames) == (&clip.name, clip.frames);
            is_alike && !group.formats.contains(&format)
        };
        match groups.iter_mut().find(joins) {
            Some(group) => {
                group.formats.push(format);
                group.channels.extend(channels);
            }
            None => groups.push(Group { first: clip, formats: vec![format], channels }),
        }
    }

    let mut names = BTreeSet::new();
    let animations = groups.into_iter().map(|Group { first, formats, channels }| {
        let numbered = (2..).map(|number| format!("{}_{number}", first.name));
        let mut choices = [first.name.clone()].into_iter().chain(numbered);
        let name = choices.find(|name| names.insert(name.clone())).unwrap_or_default();
        Animation { name, channels, extras: json!({ "frames": first.frames, "formats": formats }) }
    });
    Ok(animations.collect())
}

/// The console reads whole frames of everything but joints.
fn stepped(keys: Keys) -> Channel {
    Channel::looping(keys, FRAME_RATE, Interpolation::Step)
}

fn channels_of(builder: &Builder, clip: &AnyClip) -> Vec<Channel> {
    if let AnyKeys::Joints(keys) = &clip.keys {
        return joint_channels(builder, keys, clip.frames);
    }
    let frames = || 0..usize::from(clip.frames.max(1));
    let mut channels = Vec::new();
    for (switch, node) in &builder.switches {
        let states: Option<Vec<bool>> = match switch {
            Switch::Node(node) => clip.keys.visibility_of(*node).map(<[bool]>::to_vec),
            Switch::Page(material, page) => {
                let material = &builder.model.materials[*material];
                clip.keys.flip_book_of(&material.name).map(|book| {
                    let shows: Vec<_> =
                        book.keys.iter().map(|key| page_of(material, key) == *page).collect();
                    frames().map(|frame| shows[book.key_at(frame)]).collect()
                })
            }
        };
        let scales =
            |states: Vec<bool>| states.into_iter().map(|on| Vec3::splat(f32::from(on))).collect();
        channels.extend(states.map(|states| stepped(Keys::Scale(*node, scales(states)))));
    }
    for surface in &builder.surfaces.all {
        channels.extend(uv_channels(builder, surface, clip).into_iter().flatten());
        if let Some(tracks) = clip.keys.colors_of(&surface.material.name) {
            channels.extend(color_keys(surface, tracks, frames()).map(stepped));
        }
    }
    channels
}

/// Rotation and scale are keyed only if some clip changes them, since Blender then needs the
/// offset's keys at the same times.
fn uv_channels(builder: &Builder, surface: &Surface, clip: &AnyClip) -> Option<Vec<Channel>> {
    let (name, id) = (&surface.material.name, surface.id);
    let (tracks, image) = clip.keys.matrix_of(name).zip(surface.scrolled)?;
    let transform =
        |frame| uv_transform(tracks.at(frame), builder.model.texture_matrix_mode, &image);
    let transforms: Vec<_> = (0..clip.frames.max(1).into()).map(transform).collect();
    let offsets = Keys::UvOffset(id, transforms.iter().map(|key| key.offset).collect());

    let all = || builder.clips.iter().filter_map(|clip| clip.keys.matrix_of(name));
    let turns = varies(all().flat_map(|tracks| tracks.rotation.values()));
    let stretches = (0..2).any(|axis| varies(all().flat_map(|tracks| tracks.scale[axis].values())));
    if !turns && !stretches {
        return Some(vec![stepped(offsets)]);
    }
    let rotations =
        turns.then(|| Keys::UvRotation(id, transforms.iter().map(|key| key.rotation).collect()));
    let scales =
        stretches.then(|| Keys::UvScale(id, transforms.iter().map(|key| key.scale).collect()));
    let keys = [Some(offsets), rotations, scales].into_iter().flatten();
    Some(keys.map(|keys| Channel::looping_in_full(keys, FRAME_RATE)).collect())
}

fn color_keys(
    surface: &Surface,
    tracks: &ColorTracks,
    frames: impl Iterator<Item = usize>,
) -> Option<Keys> {
    if surface.is_recolored {
        let color = |frame| base_color(surface.tint, &recolored(&surface.material, tracks, frame));
        return Some(Keys::BaseColor(surface.id, frames.map(color).collect()));
    }
    let emission = |frame| linear_color(tracks.emission.at(frame).to_rgba());
    surface.glows.then(|| Keys::Emission(surface.id, frames.map(emission).collect()))
}

/// Every joint gets every channel, since a clip replaces the rest pose.
fn joint_channels(builder: &Builder, keys: &JointClip, frames: u16) -> Vec<Channel> {
    let frames: Vec<_> = builder.rig.frames(keys, frames).collect();
    let mut channels = Vec::new();
    for (joint, copies) in builder.rig.nodes.iter().enumerate().skip(1) {
        for (node, part) in copies.iter().flat_map(|nodes| nodes.parts()) {
            let transforms = || frames.iter().map(|locals| part(locals[joint]));
            let keys = [
                Keys::Translation(node, transforms().map(|t| t.translation).collect()),
                Keys::Rotation(node, transforms().map(|t| t.rotation).collect()),
                Keys::Scale(node, transforms().map(|t| t.scale).collect()),
            ];
            channels
                .extend(keys.map(|keys| Channel::looping(keys, FRAME_RATE, Interpolation::Linear)));
        }
    }
    channels
}

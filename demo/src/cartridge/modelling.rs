//! Builds DS models from polygons in the model's own space, and their animations.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use cartwheel_core::{Fx16, Fx32, Result, Rgb555};
use cartwheel_nitro::g3d::animation::{
    AnimationFile, Clip, ClipKeys, ColorClip, ColorTracks, FlipBook, FlipBookKey, JointTracks,
    Part, TextureMatrixTracks, Track,
};
use cartwheel_nitro::g3d::{
    GpuCommand, Material, MixTerm, Model, ModelFile, Node, PrimitiveKind, RenderCommand, Rotation,
    Shape, Slots, TextureSet,
};
use glam::{Mat3, Vec2, Vec3};

use super::painting::{palette_name, rgb};
use super::{fixed, fixed_vector};

/// Where the baked light comes from.
const SUN: Vec3 = Vec3::new(0.42, 0.78, 0.46);

/// The nodes that move a corner: the same one twice, or two with equal shares.
pub(super) type Bones = [u8; 2];

/// A corner of a polygon.
#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    pub(super) position: Vec3,
    /// In widths and heights of the texture.
    pub(super) uv: Vec2,
    pub(super) color: Rgb555,
    pub(super) bones: Bones,
}

/// How the polygons that follow are drawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Brush {
    pub(super) material: u8,
    pub(super) color: u32,
    /// The node that moves them, and whose visibility they share.
    pub(super) node: u8,
    /// Whether the sun's light is baked into their colours.
    pub(super) is_shaded: bool,
}

impl Brush {
    pub(super) fn new(material: u8) -> Self {
        Self { material, color: 0xFFFFFF, node: 0, is_shaded: true }
    }

    pub(super) fn colored(self, color: u32) -> Self {
        Self { color, ..self }
    }

    pub(super) fn on(self, node: u8) -> Self {
        Self { node, ..self }
    }

    pub(super) fn glowing(self) -> Self {
        Self { is_shaded: false, ..self }
    }

    pub(super) fn corner(self, position: Vec3, uv: Vec2) -> Corner {
        Corner { position, uv, color: rgb(self.color), bones: [self.node; 2] }
    }
}

/// A model in the making. At rest its nodes only translate.
pub(super) struct Modeller {
    model: Model,
    /// Each node's parent, and its position in the model.
    joints: Vec<(u8, Vec3)>,
    /// The quads of each node and material. A triangle repeats its last corner.
    quads: BTreeMap<(u8, u8), Vec<[Corner; 4]>>,
}

impl Modeller {
    pub(super) fn new(name: &str) -> Self {
        let model = Model { nodes: vec![Node::new("root")], ..Model::new(name) };
        Self { model, joints: vec![(0, Vec3::ZERO)], quads: BTreeMap::new() }
    }

    pub(super) fn node(&mut self, name: &str, parent: u8, position: Vec3) -> u8 {
        let translation = fixed_vector(position - self.joints[usize::from(parent)].1);
        self.model.nodes.push(Node { translation, ..Node::new(name) });
        self.joints.push((parent, position));
        self.joints.len() as u8 - 1
    }

    /// Adds a material, with the repeating texture of its name if `textures` has one.
    pub(super) fn material(&mut self, name: &str, textures: &TextureSet) -> Brush {
        let mut material = Material::new(name);
        if let Some(texture) = textures.texture(name) {
            (material.texture, material.palette) = (Some(name.into()), Some(palette_name(name)));
            material.authored_size = texture.size;
            material.texture_parameters.set_repeat_s(true);
            material.texture_parameters.set_repeat_t(true);
        }
        self.model.materials.push(material);
        Brush::new(self.model.materials.len() as u8 - 1)
    }

    pub(super) fn material_mut(&mut self, brush: Brush) -> &mut Material {
        &mut self.model.materials[usize::from(brush.material)]
    }

    /// Adds a quad whose corners run anticlockwise.
    pub(super) fn polygon(&mut self, brush: Brush, mut corners: [Corner; 4]) {
        if brush.is_shaded {
            let [a, b, c, d] = corners.map(|corner| corner.position);
            let light = 0.72 + 0.33 * (c - a).cross(d - b).normalize_or_zero().dot(SUN);
            for corner in &mut corners {
                corner.color = dimmed(corner.color, light);
            }
        }
        self.quads.entry((brush.node, brush.material)).or_default().push(corners);
    }

    /// Adds a quad, anticlockwise from its bottom left, that shows `repeats` of its texture.
    pub(super) fn quad(&mut self, brush: Brush, positions: [Vec3; 4], repeats: Vec2) {
        let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
        self.polygon(brush, std::array::from_fn(|i| brush.corner(positions[i], uvs[i] * repeats)));
    }

    /// Adds a rectangle from its centre, half its width and half its height.
    pub(super) fn panel(&mut self, brush: Brush, center: Vec3, right: Vec3, up: Vec3) {
        self.quad(
            brush,
            [-right - up, right - up, right + up, up - right].map(|v| center + v),
            Vec2::ONE,
        );
    }

    /// Adds a box from its centre and its three half axes.
    pub(super) fn block(&mut self, brush: Brush, center: Vec3, axes: Mat3) {
        for axis in 0..3 {
            let [out, right, up] = [0, 1, 2].map(|step| axes.col((axis + step) % 3));
            self.panel(brush, center + out, right, up);
            self.panel(brush, center - out, up, right);
        }
    }

    /// Adds an upright body of `sides` faces through rings of radius, height and bones.
    pub(super) fn lathe(
        &mut self,
        brush: Brush,
        foot: Vec3,
        sides: usize,
        rings: &[(f32, f32, Bones)],
    ) {
        let corner = |side: usize, (radius, height, bones): (f32, f32, Bones), v: f32| {
            let turn = (side as f32 + 0.5) / sides as f32;
            let (sin, cos) = (turn * TAU).sin_cos();
            let position = foot + Vec3::new(sin * radius, height, cos * radius);
            Corner { bones, ..brush.corner(position, Vec2::new(side as f32, v)) }
        };
        for pair in rings.windows(2) {
            for side in 0..sides {
                let (low, high) =
                    (|side| corner(side, pair[0], 1.0), |side| corner(side, pair[1], 0.0));
                self.polygon(brush, [low(side), low(side + 1), high(side + 1), high(side)]);
            }
        }
    }

    /// A [`lathe`](Self::lathe) that the brush's node alone moves.
    pub(super) fn turned(&mut self, brush: Brush, foot: Vec3, sides: usize, rings: &[(f32, f32)]) {
        let rings: Vec<_> =
            rings.iter().map(|&(radius, height)| (radius, height, [brush.node; 2])).collect();
        self.lathe(brush, foot, sides, &rings);
    }

    /// Adds a smoothly shaded egg from its centre and its three half axes. It is lit from above,
    /// so that it looks right whichever way it is turned.
    pub(super) fn ball(&mut self, brush: Brush, center: Vec3, axes: Mat3, sides: usize) {
        let rings = sides.div_ceil(2);
        let corner = |side: usize, ring: usize| {
            let (sin, cos) = (side as f32 / sides as f32 * TAU).sin_cos();
            let (reach, depth) = (ring as f32 / rings as f32 * TAU / 2.0).sin_cos();
            let out = axes * Vec3::new(sin * reach, -depth, cos * reach);
            let corner = brush.corner(center + out, Vec2::ZERO);
            Corner { color: dimmed(corner.color, 0.8 + 0.26 * out.normalize().y), ..corner }
        };
        for (side, ring) in (0..sides).flat_map(|side| (0..rings).map(move |ring| (side, ring))) {
            let places = [(side, ring), (side + 1, ring), (side + 1, ring + 1), (side, ring + 1)];
            self.polygon(brush.glowing(), places.map(|(side, ring)| corner(side, ring)));
        }
    }

    /// The NSBMD file, with `textures` inside it or without.
    pub(super) fn write(mut self, textures: Option<TextureSet>) -> Result<Vec<u8>> {
        let corners = || self.quads.values().flatten().flatten();
        let reach =
            corners().map(|corner| self.local(corner).abs().max_element()).fold(0.0, f32::max);
        self.model.position_scale = fixed(((reach / 7.9).ceil() as u32).next_power_of_two() as f32);
        let mut blends: Vec<Bones> =
            corners().map(|corner| corner.bones).filter(|[a, b]| a != b).collect();
        blends.sort_unstable();
        blends.dedup();

        let mut commands = self.joint_commands(&blends);
        for (index, (&(node, material), quads)) in self.quads.iter().enumerate() {
            let shape =
                Shape::new(format!("polygon{index}"), self.list(node, material, quads, &blends));
            self.model.shapes.push(shape);
            commands.extend([
                RenderCommand::LoadSlot(node),
                RenderCommand::Visibility { node, is_visible: true },
                RenderCommand::ScaleUp,
                RenderCommand::Material(material),
                RenderCommand::Shape(index as u8),
                RenderCommand::ScaleDown,
            ]);
        }
        self.model.commands = commands;
        if !blends.is_empty() {
            let inverse =
                |&(_, at): &(u8, Vec3)| [Vec3::X, Vec3::Y, Vec3::Z, -at].map(fixed_vector);
            self.model.inverse_binds = self.joints.iter().map(inverse).collect();
        }
        ModelFile { models: vec![self.model], textures }.write()
    }

    /// A corner's position in its node's space. Blended corners stay in the model's.
    fn local(&self, corner: &Corner) -> Vec3 {
        let [a, b] = corner.bones;
        corner.position - if a == b { self.joints[usize::from(a)].1 } else { Vec3::ZERO }
    }

    /// Stores node n in slot n, and the blends in the slots after.
    fn joint_commands(&self, blends: &[Bones]) -> Vec<RenderCommand> {
        let nodes = (0..).zip(&self.joints).map(|(node, &(parent, _))| RenderCommand::Node {
            node,
            parent,
            cancels_parent_scale: false,
            child_cancels_scale: false,
            slots: Slots { store: Some(node), load: (node > 0).then_some(parent) },
        });
        let blends = (self.joints.len() as u8..).zip(blends).map(|(store, bones)| {
            let terms = bones.map(|node| MixTerm { slot: node, node, weight: 128 }).to_vec();
            RenderCommand::Mix { store, terms }
        });
        nodes.chain(blends).collect()
    }

    fn list(
        &self,
        node: u8,
        material: u8,
        quads: &[[Corner; 4]],
        blends: &[Bones],
    ) -> Vec<GpuCommand> {
        let scale = self.model.position_scale;
        let texels =
            Vec2::from(self.model.materials[usize::from(material)].authored_size.map(f32::from));
        let (mut bones, mut commands) = ([node; 2], vec![GpuCommand::Begin(PrimitiveKind::Quads)]);
        for corner in quads.as_flattened() {
            if std::mem::replace(&mut bones, corner.bones) != corner.bones {
                let slot = blends
                    .binary_search(&bones)
                    .map_or(bones[0], |at| (self.joints.len() + at) as u8);
                commands.extend([GpuCommand::LoadSlot(slot), GpuCommand::Scale([scale; 3])]);
            }
            let position = (self.local(corner) / scale.to_f32()).to_array();
            commands.extend([
                GpuCommand::Color(corner.color),
                GpuCommand::TexCoord(
                    (corner.uv * texels * 16.0).round().to_array().map(|v| v as i16),
                ),
                GpuCommand::Vertex(position.map(|value| Fx16::from_f64(value.into()))),
            ]);
        }
        commands
    }
}

fn dimmed(color: Rgb555, light: f32) -> Rgb555 {
    let [r, g, b] = color.channels().map(|c| (f32::from(c) * light.min(1.0)).round() as u8);
    Rgb555::new(r, g, b)
}

/// The half axes of an upright box or egg.
pub(super) fn size(x: f32, y: f32, z: f32) -> Mat3 {
    Mat3::from_diagonal(Vec3::new(x, y, z))
}

/// A file of one clip.
pub(super) fn clip_file<T: ClipKeys>(name: &str, frames: u16, keys: T) -> Result<Vec<u8>> {
    AnimationFile { clips: vec![Clip { name: name.into(), frames, keys }] }.write()
}

/// A track with a sample for each frame, given how far through the loop that frame is.
pub(super) fn sampled<T>(frames: u16, value: impl Fn(f32) -> T) -> Track<T> {
    Track::per_frame((0..frames).map(|frame| value(f32::from(frame) / f32::from(frames))))
}

/// A node that keeps its own transform.
pub(super) fn still(node: u8) -> JointTracks {
    JointTracks { node, translation: Part::Model, rotation: Part::Model, scale: Part::Model }
}

/// A node that turns, given the loop's phase in radians.
pub(super) fn turning(node: u8, frames: u16, rotation: impl Fn(f32) -> Mat3) -> JointTracks {
    let track = sampled(frames, |progress| Rotation::from_matrix(rotation(progress * TAU)));
    JointTracks { rotation: Part::Animated(track), ..still(node) }
}

/// A texture that slides `distance` widths and heights in each loop.
pub(super) fn scrolling(material: &str, frames: u16, distance: [f32; 2]) -> TextureMatrixTracks {
    let slide = |distance: f32| match distance {
        0.0 => Track::Constant(Fx32::ZERO),
        _ => sampled(frames, |progress| fixed(progress * distance)),
    };
    TextureMatrixTracks { translation: distance.map(slide), ..TextureMatrixTracks::new(material) }
}

/// A material whose alpha swings between 13 and 31, `beats` times in each loop.
pub(super) fn pulsing(material: &str, frames: u16, beats: f32) -> ColorClip {
    let black = || Track::Constant(Rgb555::BLACK);
    let tracks = ColorTracks {
        material: material.into(),
        diffuse: Track::Constant(Rgb555::WHITE),
        ambient: black(),
        specular: black(),
        emission: black(),
        alpha: sampled(frames, |progress| (22.5 + 9.0 * (beats * TAU * progress).cos()) as u8),
    };
    ColorClip { materials: vec![tracks] }
}

/// A material that shows each texture from its frame.
pub(super) fn flip_book(material: &str, pages: &[(u16, &str)]) -> FlipBook {
    let key = |&(frame, texture): &(u16, &str)| FlipBookKey {
        frame,
        texture: texture.into(),
        palette: Some(palette_name(texture)),
    };
    FlipBook { material: material.into(), keys: pages.iter().map(key).collect() }
}

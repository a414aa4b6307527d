//! The 3D files, written and read back; and how display lists make triangles.

use cartwheel_core::{Fx16, Fx32, Rgb555, Warnings};
use cartwheel_nitro::g3d::animation::{
    AnimationFile, Clip, ClipKeys, ColorClip, ColorTracks, FlipBook, FlipBookClip, FlipBookKey,
    JointClip, JointTracks, Part, Step, TextureMatrixClip, TextureMatrixTracks, Track,
};
use cartwheel_nitro::g3d::{
    GpuCommand, Material, Model, ModelFile, PrimitiveKind, RenderCommand, Rotation, Shade, Shape,
    Texture, TextureSet,
};
use cartwheel_nitro::texel::TexelFormat;
use glam::Mat3;

fn drawing(commands: Vec<GpuCommand>) -> Model {
    let shapes = vec![Shape::new("s", commands)];
    Model { shapes, commands: vec![RenderCommand::Shape(0)], ..Model::new("m") }
}

fn triangles(kind: PrimitiveKind, vertices: usize) -> Vec<[u32; 3]> {
    let vertex = GpuCommand::Vertex([Fx16::ZERO; 3]);
    let commands = [vec![GpuCommand::Begin(kind)], vec![vertex; vertices]].concat();
    drawing(commands).draw(&mut Warnings::new()).unwrap().draws.remove(0).triangles
}

#[test]
fn strips_alternate_and_quad_strips_zigzag() {
    assert_eq!(triangles(PrimitiveKind::Triangles, 7), [[0, 1, 2], [3, 4, 5]]);
    assert_eq!(triangles(PrimitiveKind::Quads, 5), [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(triangles(PrimitiveKind::TriangleStrip, 5), [[0, 1, 2], [2, 1, 3], [2, 3, 4]]);
    assert_eq!(
        triangles(PrimitiveKind::QuadStrip, 6),
        [[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]]
    );
}

#[test]
fn loading_a_slot_drops_the_position_scale_and_the_last_colour_holds() {
    let vertex = GpuCommand::Vertex([Fx16::ONE; 3]);
    let (load, scale) = (GpuCommand::LoadSlot(0), GpuCommand::Scale([Fx32(8 << 12); 3]));
    let black = GpuCommand::Color(Rgb555::BLACK);
    let mut model = drawing(vec![vertex, load, black, vertex, scale, vertex]);
    model.position_scale = Fx32(4 << 12);
    model.materials.push(Material::new("a"));
    model.commands.splice(..0, [RenderCommand::ScaleUp, RenderCommand::Material(0)]);
    let vertices = model.draw(&mut Warnings::new()).unwrap().draws.remove(0).vertices;
    let seen: Vec<_> = vertices.iter().map(|vertex| (vertex.position.x, vertex.shade)).collect();
    let black = Shade::Color(Rgb555::BLACK);
    assert_eq!(seen, [(4.0, Shade::Diffuse), (1.0, black), (8.0, black)]);
}

#[test]
fn a_model_with_textures_of_every_format_reads_back() {
    let mut set = TextureSet::default();
    set.add_palette("色", &[Rgb555::WHITE; 8]);
    for format in (1..=7).filter_map(TexelFormat::from_number) {
        let is_blocks = format == TexelFormat::Blocks4x4;
        set.textures.push(Texture {
            name: format!("{format:?}"),
            format,
            size: [16, 8],
            authored_size: [12, 8],
            transparent_zero: true,
            data: vec![format.number(); format.texel_bytes(16, 8)],
            block_indices: vec![9; if is_blocks { 16 } else { 0 }],
        });
    }
    let mut model = drawing(vec![GpuCommand::Vertex([Fx16(1), Fx16(-2), Fx16(3)])]);
    model.materials = ["a", "b"]
        .map(|name| Material { palette: Some("色".into()), ..Material::new(name) })
        .to_vec();
    model.materials[1].texture = Some("A3I5".into());
    let file = ModelFile { models: vec![model], textures: Some(set) };

    let mut warnings = Warnings::new();
    let mut read = ModelFile::read(&file.write().unwrap(), &mut warnings).unwrap();
    assert_eq!(read.models[0].stated.take().map(|stated| stated.vertices), Some(1));
    assert_eq!((&read, &warnings), (&file, &Warnings::new()));

    let mut outline = ModelFile::read_outline(&file.write().unwrap(), &mut warnings).unwrap();
    outline.models[0].stated = None;
    assert_ne!(outline, read);
    read.models[0].shapes[0].commands.clear();
    assert_eq!(outline, read);
}

fn reads_back<T: ClipKeys + Clone + PartialEq + std::fmt::Debug>(keys: T) {
    let clips =
        ["one", "two"].map(|name| Clip { name: name.into(), frames: 6, keys: keys.clone() });
    let file = AnimationFile { clips: clips.to_vec() };
    assert_eq!(AnimationFile::read(&file.write().unwrap(), &mut Warnings::new()), Ok(file));
}

/// Samples for frames 0, 2, 4 and 5.
fn stepped<T>(samples: [T; 4]) -> Track<T> {
    Track::Sampled { step: Step::Two, last_stepped: 4, samples: samples.into() }
}

#[test]
fn animations_read_back() {
    let numbers = || stepped([1, -70_000, 3, 4].map(Fx32));
    let axes = || Part::Animated([numbers(), Track::Constant(Fx32(5)), numbers()]);
    let turns =
        [0.0, 0.5, 1.0, 3.0].map(|angle| Rotation::from_matrix(Mat3::from_rotation_y(angle)));
    let nodes = vec![
        JointTracks {
            node: 0,
            translation: axes(),
            rotation: Part::Animated(stepped(turns)),
            scale: axes(),
        },
        JointTracks {
            node: 1,
            translation: Part::Model,
            rotation: Part::Identity,
            scale: Part::Model,
        },
    ];
    reads_back(JointClip { blends_frames: true, blends_loop: false, nodes });

    let matrix = TextureMatrixTracks {
        rotation: stepped([[Fx16(1), Fx16(2)]; 4]),
        translation: [numbers(), numbers()],
        ..TextureMatrixTracks::new("m")
    };
    reads_back(TextureMatrixClip { materials: vec![TextureMatrixTracks::new("still"), matrix] });

    let color = |bits| Track::Constant(Rgb555::from_bits(bits));
    let (diffuse, alpha) = (stepped([1, 2, 3, 4].map(Rgb555::from_bits)), stepped([0, 9, 20, 31]));
    let colors = ColorTracks {
        material: "m".into(),
        diffuse,
        ambient: color(5),
        specular: color(6),
        emission: color(7),
        alpha,
    };
    reads_back(ColorClip { materials: vec![colors] });

    let key = |frame, palette: Option<&str>| FlipBookKey {
        frame,
        texture: format!("t{frame}"),
        palette: palette.map(Into::into),
    };
    reads_back(FlipBookClip {
        materials: vec![FlipBook {
            material: "m".into(),
            keys: vec![key(0, Some("p")), key(3, None)],
        }],
    });
}

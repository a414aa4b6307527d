//! Models and texture animations against the `.imd` and `.ita` text that they were made from.

use cartwheel_core::Fx32;
use cartwheel_nitro::g3d::animation::{TextureMatrixClip, Track};
use cartwheel_nitro::g3d::{GpuCommand, Material, PrimitiveKind, Shape};
use roxmltree::{Document, Node};

use crate::models::{TOOLBOX, TRAINS, first_clip, model, texture_set};
use crate::support::nds_bytes;

/// `tanker.imd` is left out: it is of another revision than its model.
const MODELS: [(&str, &str); 10] = [
    (TRAINS, "boxcar"),
    (TRAINS, "f7"),
    (TRAINS, "logcar"),
    (TOOLBOX, "imd/cube"),
    (TOOLBOX, "imd/mat/cube_no1dot"),
    (TOOLBOX, "imd/mat/cube_nodepthdecal"),
    (TOOLBOX, "imd/mat/cube_nofarclip"),
    (TOOLBOX, "imd/mat/cube_noxludepth"),
    (TOOLBOX, "imd/mat/cube_shininess"),
    (TOOLBOX, "imd/mat/cube_wire"),
];

fn text(folder: &str, name: &str) -> String {
    String::from_utf8_lossy(&nds_bytes(&format!("{folder}/{name}"))).into_owned()
}

fn all<'a>(parent: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.descendants().filter(move |node| node.has_tag_name(tag))
}

/// The element with this name, which the binary cuts to sixteen letters.
fn named<'a>(root: Node<'a, 'a>, tag: &'a str, name: &str) -> Node<'a, 'a> {
    let is_named = |node: &Node| {
        let full = node.attribute("name").or(node.attribute("material_name")).unwrap();
        full.get(..16).unwrap_or(full) == name
    };
    all(root, tag).find(is_named).unwrap_or_else(|| panic!("no {tag} {name}"))
}

fn numbers(text: Option<&str>) -> Vec<f64> {
    text.unwrap().split_whitespace().map(|number| number.parse().unwrap()).collect()
}

fn assert_near(found: impl IntoIterator<Item = f64>, expected: &[f64], tolerance: f64, what: &str) {
    let found: Vec<f64> = found.into_iter().collect();
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{what}: {found:?} is not {expected:?}");
}

/// Checks every command of a display list, and returns how many vertices it has.
fn check_shape(shape: &Shape, source: Node) -> usize {
    let mut commands =
        shape.commands.iter().filter(|command| !matches!(command, GpuCommand::LoadSlot(_)));
    let (mut position, mut vertices) = ([0.0; 3], 0);
    let elements = all(source, "primitive").flat_map(|primitive| primitive.descendants());
    for element in elements.filter(|node| node.is_element() && !node.has_tag_name("mtx")) {
        let (tag, first) = (element.tag_name().name(), element.attributes().next().unwrap());
        let values = || numbers(Some(first.value()));
        match (tag, *commands.next().unwrap()) {
            ("primitive", GpuCommand::Begin(kind)) => {
                let name = match kind {
                    PrimitiveKind::Triangles => "triangles",
                    PrimitiveKind::Quads => "quads",
                    PrimitiveKind::TriangleStrip => "triangle_strip",
                    PrimitiveKind::QuadStrip => "quad_strip",
                };
                assert_eq!(element.attribute("type"), Some(name));
            }
            ("tex", GpuCommand::TexCoord(st)) => {
                assert_near(st.map(|v| f64::from(v) / 16.0), &values(), 1. / 16., tag)
            }
            ("nrm", GpuCommand::Normal(n)) => {
                assert_near(n.map(|v| f64::from(v) / 512.0), &values(), 1. / 512., tag)
            }
            (_, GpuCommand::Vertex(found)) if tag.starts_with("pos_") => {
                for (axis, value) in first.name().bytes().zip(values()) {
                    position[usize::from(axis - b'x')] = value;
                }
                assert_near(found.map(|value| value.to_f64()), &position, 1e-5, tag);
                vertices += 1;
            }
            (_, command) => panic!("{command:?} stands where the source has {tag}"),
        }
    }
    assert_eq!(commands.next(), None);
    vertices
}

fn check_material(material: &Material, source: Node) {
    let (attributes, wrap) = (material.attributes, material.texture_parameters);
    let switches = [
        ("light0", attributes.lights() & 1 == 1),
        ("wire_mode", material.flags.wireframe()),
        ("fog_flag", attributes.fog()),
        ("depth_test_decal", attributes.depth_equal()),
        ("translucent_update_depth", attributes.translucent_writes_depth()),
        ("render_1_pixel", attributes.draws_dots()),
        ("far_clipping", attributes.clips_at_far_plane()),
        ("shininess_table_flag", material.uses_shininess),
    ];
    for (name, found) in switches {
        assert_eq!(source.attribute(name) == Some("on"), found, "{name}");
    }
    let colors = [material.diffuse, material.ambient, material.specular, material.emission];
    for (name, color) in ["diffuse", "ambient", "specular", "emission"].into_iter().zip(colors) {
        assert_near(color.channels().map(f64::from), &numbers(source.attribute(name)), 0.0, name);
    }
    assert_near([attributes.alpha().into()], &numbers(source.attribute("alpha")), 0.0, "alpha");
    let face = source.attribute("face").unwrap();
    assert_eq!(
        (attributes.draws_front(), attributes.draws_back()),
        (face != "back", face != "front")
    );
    assert_eq!(
        wrap.repeat_s() && wrap.repeat_t(),
        source.attribute("tex_tiling") == Some("repeat repeat")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn models_agree_with_their_imd() {
    for (folder, name) in MODELS {
        let (text, (model, _)) = (text(folder, &format!("{name}.imd")), model(folder, name));
        let document = Document::parse(&text).unwrap();
        let root = document.root();
        let counts = ["node", "material", "polygon"].map(|tag| all(root, tag).count());
        assert_eq!(
            [model.nodes.len(), model.materials.len(), model.shapes.len()],
            counts,
            "{name}"
        );
        let shift = numbers(all(root, "model_info").next().unwrap().attribute("pos_scale"))[0];
        assert_eq!(model.position_scale.to_f64(), shift.exp2(), "{name}");
        for node in &model.nodes {
            let source = named(root, "node", &node.name);
            assert_near(
                node.translation.map(Fx32::to_f64),
                &numbers(source.attribute("translate")),
                1e-3,
                name,
            );
            assert_near(
                node.scale.map(Fx32::to_f64),
                &numbers(source.attribute("scale")),
                1e-3,
                name,
            );
        }
        for material in &model.materials {
            check_material(material, named(root, "material", &material.name));
        }
        let vertices = model
            .shapes
            .iter()
            .map(|shape| check_shape(shape, named(root, "polygon", &shape.name)));
        assert_eq!(vertices.sum::<usize>(), usize::from(model.stated.unwrap().vertices), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn texels_agree_with_their_imd() {
    let stored = |node: Node| -> Vec<u8> {
        let words = node.text().unwrap().split_whitespace();
        words.flat_map(|word| hex::decode(word).unwrap().into_iter().rev()).collect()
    };
    for name in ["boxcar", "f7", "logcar"] {
        let (text, set) = (text(TRAINS, &format!("{name}.imd")), texture_set(TRAINS, name));
        let document = Document::parse(&text).unwrap();
        let texture = &set.textures[0];
        let source = named(document.root(), "tex_image", &texture.name);
        assert!(texture.data == stored(all(source, "bitmap").next().unwrap()), "{name}");
        assert!(
            texture.block_indices
                == all(source, "tex4x4_palette_idx").flat_map(stored).collect::<Vec<_>>()
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn texture_animations_agree_with_their_ita() {
    for name in ["BlackHole", "animtest", "animtest_aligned", "desert_gc"] {
        let text = text(TOOLBOX, &format!("ita/{name}.ita"));
        let document = Document::parse(&text).unwrap();
        let root = document.root();
        let (frames, clip) = first_clip::<TextureMatrixClip>(TOOLBOX, &format!("ita/{name}.nsbta"));
        assert_near(
            [frames.into()],
            &numbers(all(root, "tex_srt_info").next().unwrap().attribute("frame_size")),
            0.,
            name,
        );
        assert_eq!(clip.materials.len(), all(root, "tex_srt_anm").count(), "{name}");
        for tracks in &clip.materials {
            let source = named(root, "tex_srt_anm", &tracks.material);
            let samples = |tag: &'static str, table: &'static str| {
                let track = all(source, tag).next().unwrap();
                let [first, count] =
                    ["data_head", "data_size"].map(|key| numbers(track.attribute(key))[0] as usize);
                numbers(all(root, table).next().unwrap().text())[first..][..count].to_vec()
            };
            let numeric: [(&Track<Fx32>, _, _); 4] = [
                (&tracks.scale[0], "tex_scale_s", "tex_scale_data"),
                (&tracks.scale[1], "tex_scale_t", "tex_scale_data"),
                (&tracks.translation[0], "tex_translate_s", "tex_translate_data"),
                (&tracks.translation[1], "tex_translate_t", "tex_translate_data"),
            ];
            for (track, tag, table) in numeric {
                assert_near(
                    track.values().iter().map(|value| value.to_f64()),
                    &samples(tag, table),
                    2.5e-4,
                    tag,
                );
            }
            let angles = samples("tex_rotate", "tex_rotate_data").into_iter().map(f64::to_radians);
            let pairs: Vec<f64> = angles.flat_map(|angle| [angle.sin(), angle.cos()]).collect();
            assert_near(
                tracks.rotation.values().as_flattened().iter().map(|value| value.to_f64()),
                &pairs,
                5e-4,
                name,
            );
        }
    }
}

//! What a model's materials and clips become in glTF.

use cartwheel_convert::Options;
use cartwheel_core::{Fx16, Fx32, Rgb555};
use cartwheel_nitro::g3d::animation::{
    ColorClip, ColorTracks, FlipBook, FlipBookClip, FlipBookKey, TextureMatrixClip,
    TextureMatrixTracks, Track, VisibilityClip,
};
use cartwheel_nitro::g3d::{
    Billboard, GpuCommand, Model, ModelFile, PolygonMode, RenderCommand, Slots, TexCoordSource,
    TextureSet,
};
use cartwheel_nitro::texel::TexelFormat;
use serde_json::json;

use crate::support::{Files, Glb, Library, clip, entries, model, nsbmd, textures};

/// The scene of a two-node model after `change`, beside the other `files`.
fn scene(files: &Files, change: impl FnOnce(&mut Model, &mut TextureSet)) -> Glb {
    let (mut model, mut set) = (model("a", 2), textures(&["t", "u"], 31));
    change(&mut model, &mut set);
    let own = [("a.nsbmd", nsbmd(model)), ("a.nsbtx", set.write().unwrap())];
    Library::of(&[&own, files].concat()).glb("a.nsbmd.glb")
}

fn with_normal(model: &mut Model) {
    model.shapes[0].commands.insert(0, GpuCommand::Normal([0, 256, 256]));
}

#[test]
fn a_colour_is_a_vertex_colour_when_unlit_and_a_factor_when_lit() {
    let red = Rgb555::new(31, 0, 0);
    let unlit = scene(&[], |model, _| model.materials[0].diffuse = red);
    assert_eq!(unlit.attribute("COLOR_0")[..3], [1.0, 0.0, 0.0]);
    assert_eq!(
        unlit.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"],
        json!([1., 1., 1., 1.])
    );
    assert!(unlit.json["materials"][0]["extensions"]["KHR_materials_unlit"].is_object());

    let lit = scene(&[], |model, _| {
        with_normal(model);
        model.materials[0].diffuse = red;
        model.materials[0].attributes.set_lights(1);
    });
    assert_eq!(
        lit.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"],
        json!([1., 0., 0., 1.])
    );
    assert!(lit.json["materials"][0]["extensions"].is_null());
    assert!(lit.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"].is_null());

    let unlit_normals = scene(&[], |model, _| {
        with_normal(model);
        model.materials[0].emission = Rgb555::new(0, 31, 0);
    });
    assert_eq!(unlit_normals.attribute("COLOR_0")[..3], [0.0, 1.0, 0.0]);
}

#[test]
fn alpha_comes_from_the_material_and_the_texture() {
    let mode = |change: fn(&mut Model, &mut TextureSet)| {
        scene(&[], change).json["materials"][0]["alphaMode"].clone()
    };
    assert!(mode(|_, _| {}).is_null());
    assert_eq!(mode(|model, _| model.materials[0].attributes.set_alpha(30)), "BLEND");
    assert_eq!(mode(|_, set| set.textures[0].transparent_zero = true), "MASK");
    let translucent = mode(|_, set| {
        (set.textures[0].format, set.textures[0].data) = (TexelFormat::A5I3, vec![0; 64])
    });
    assert_eq!(translucent, "BLEND");
    assert!(
        scene(&[], |model, _| model.materials[0].attributes.set_alpha(0)).json["meshes"].is_null()
    );
    let shadow = scene(&[], |model, _| model.materials[0].attributes.set_mode(PolygonMode::Shadow));
    assert!(shadow.json["meshes"].is_null());
}

#[test]
fn culling_sets_the_winding_and_a_mirrored_node_keeps_the_consoles() {
    let winding = |front, back, x_scale: f64| {
        let glb = scene(&[], |model, _| {
            model.materials[0].attributes =
                model.materials[0].attributes.with_draws_front(front).with_draws_back(back);
            model.nodes[1].scale[0] = Fx32::from_f64(x_scale);
        });
        (
            glb.bytes(&glb.json["meshes"][0]["primitives"][0]["indices"])[2],
            glb.json["materials"][0]["doubleSided"] == true,
        )
    };
    assert_eq!(winding(true, false, 1.0), (1, false));
    assert_eq!(winding(false, true, 1.0), (2, false));
    assert_eq!(winding(true, true, 1.0), (1, true));
    assert_eq!(winding(true, false, -1.0), (2, false));
}

#[test]
fn mirroring_needs_the_repeat_bit() {
    let glb = scene(&[], |model, _| {
        let bits = &mut model.materials[0].texture_parameters;
        *bits = bits.with_repeat_s(true).with_mirror_s(true).with_mirror_t(true);
    });
    let sampler = json!({ "magFilter": 9728, "minFilter": 9728, "wrapS": 33648, "wrapT": 33071 });
    assert_eq!(glb.json["samplers"], json!([sampler]));
}

#[test]
fn a_static_matrix_is_baked_only_when_it_is_the_source() {
    let uvs = |source| {
        let glb = scene(&[], |model, set| {
            model.materials[0].matrix.scale = [Fx32::from_f64(2.0); 2];
            model.materials[0].texture_parameters.set_source(source);
            set.textures[0].authored_size = [4, 8];
        });
        glb.attribute("TEXCOORD_0")
    };
    assert_eq!(uvs(TexCoordSource::Plain), [0., 0., 1., 0., 0., 1.]);
    assert_eq!(uvs(TexCoordSource::Matrix), [0., -1., 1., -1., 0., 1.]);
}

#[test]
fn billboards_and_environment_maps_are_baked_and_flagged() {
    let glb = scene(&[], |model, _| {
        with_normal(model);
        let billboard =
            RenderCommand::Billboard { node: 1, kind: Billboard::Upright, slots: Slots::default() };
        model.commands.insert(4, RenderCommand::EnvironmentMap(0));
        model.commands.insert(2, billboard);
    });
    assert_eq!(glb.node("n1")["extras"]["billboard"], "upright");
    assert_eq!(glb.json["materials"][0]["extras"]["mapping"], "environment");
    let uv = glb.attribute("TEXCOORD_0");
    assert!(uv[0] == 0.5 && (uv[1] - 0.146_447).abs() < 1e-5, "{uv:?}");
}

fn scroll() -> Vec<u8> {
    let mut tracks = TextureMatrixTracks::new("m");
    tracks.translation[0] = Track::per_frame([0.25, 0.5].map(Fx32::from_f64));
    tracks.rotation = Track::Constant([Fx16::ZERO, Fx16::ONE]);
    clip("go", 2, TextureMatrixClip { materials: vec![tracks] })
}

#[test]
fn a_scroll_steps_the_texture_transform_from_its_first_frame() {
    let glb = scene(&[("a.nsbta", scroll())], |_, _| {});
    assert_eq!(glb.channel("offset"), (vec![0., 1., 2.], vec![-0.25, 0., -0.5, 0., -0.25, 0.]));
    let texture = &glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
    assert_eq!(texture["extensions"]["KHR_texture_transform"]["offset"], json!([-0.25, 0.0]));
}

#[test]
fn a_scroll_outlives_a_missing_texture_but_not_core_gltf() {
    let files = [("a.nsbmd", nsbmd(model("a", 1))), ("a.nsbta", scroll())];
    let glb = Library::of(&files).glb("a.nsbmd.glb");
    assert_eq!((glb.names("images"), glb.names("animations")), (vec!["t (missing)"], vec!["go"]));

    let mut options = Options::default();
    options.core_gltf = true;
    let core = Library::with(&entries(&files), &options).glb("a.nsbmd.glb").json;
    assert!(core["animations"].is_null() && !core.to_string().contains("KHR_animation_pointer"));
}

#[test]
fn flip_books_and_visibility_step_the_scale_of_switches() {
    let key = |frame, texture: &str| FlipBookKey { frame, texture: texture.into(), palette: None };
    let book = FlipBook { material: "m".into(), keys: vec![key(0, "u"), key(2, "t")] };
    let shows = VisibilityClip { nodes: vec![vec![true; 4], vec![true, false, false, false]] };
    let files = [
        ("a.nsbtp", clip("go", 4, FlipBookClip { materials: vec![book] })),
        ("a.nsbva", clip("go", 4, shows)),
    ];
    let glb = scene(&files, |_, _| {});
    let steps = |name: &str| {
        let (frames, scales) = glb.channel(&format!("{name}/scale"));
        frames.into_iter().zip(scales.into_iter().step_by(3)).collect::<Vec<_>>()
    };
    assert_eq!(glb.names("animations"), ["go"]);
    assert_eq!(steps("m_u"), [(0., 1.), (2., 0.), (4., 1.)]);
    assert_eq!(steps("m_t"), [(0., 0.), (2., 1.), (4., 0.)]);
    assert_eq!(steps("n1_shown"), [(0., 1.), (1., 0.), (4., 1.)]);
    assert!(glb.node("m_t")["scale"].is_null() && glb.node("m_u")["scale"] == json!([0., 0., 0.]));
}

#[test]
fn a_fade_makes_a_material_unlit_and_blended() {
    let constant = || Track::Constant(Rgb555::WHITE);
    let tracks = ColorTracks {
        material: "m".into(),
        diffuse: Track::per_frame([Rgb555::WHITE, Rgb555::new(31, 0, 0)]),
        ambient: constant(),
        specular: constant(),
        emission: Track::Constant(Rgb555::BLACK),
        alpha: Track::per_frame([31, 0]),
    };
    let glb =
        scene(&[("a.nsbma", clip("go", 2, ColorClip { materials: vec![tracks] }))], |model, _| {
            with_normal(model);
            model.materials[0].attributes.set_lights(1);
        });
    assert_eq!(glb.json["materials"][0]["alphaMode"], "BLEND");
    assert!(glb.json["materials"][0]["extensions"]["KHR_materials_unlit"].is_object());
    assert_eq!(glb.channel("baseColorFactor").1[..8], [1., 1., 1., 1., 1., 0., 0., 0.]);
}

#[test]
fn each_of_several_models_gets_its_own_file() {
    let file = ModelFile { models: vec![model("one", 1), model("../two", 2)], textures: None };
    let library = Library::of(&[("a.nsbmd", file.write().unwrap())]);
    assert_eq!(library.asset("a.nsbmd").outputs, ["a.nsbmd/one.glb", "a.nsbmd/.._two.glb"]);
    assert_eq!(library.glb("a.nsbmd/.._two.glb").names("nodes"), ["../two", "n0", "n1"]);
}

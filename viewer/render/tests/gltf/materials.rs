//! Materials, their `extras`, and the order of drawing.

use cartwheel_export::gltf::{AlphaMode, Material, Primitive, Scene, linear_color};
use cartwheel_render::{Fog, FogCurve, Light};
use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

use crate::stage::*;

const HALF_RED: [u8; 4] = [255, 0, 0, 128];
const HALF_GREEN: [u8; 4] = [0, 255, 0, 128];

#[test]
fn every_level_of_a_colour_comes_back_as_it_was_displayed() {
    for level in 0..=255 {
        let mut scene = Scene::new("levels");
        let material = scene.add_material(flat([level, 255, 0, 255], Value::Null));
        let colors = vec![linear_color([255, level, 0, 255]); 4];
        add(&mut scene, vec![Primitive { colors, ..square(0.0, material) }]);
        assert_eq!(middle(&load(&scene)), [level, level, 0, 255]);
    }
}

#[test]
fn a_vertex_alpha_blends() {
    let mut scene = Scene::new("particle");
    let blended = Material { alpha_mode: AlphaMode::Blend, ..flat(WHITE, Value::Null) };
    let square = square(0.0, scene.add_material(blended));
    add(&mut scene, vec![Primitive { colors: vec![Vec3::X; 4], alphas: vec![0.2; 4], ..square }]);
    assert_eq!(middle(&load(&scene)), [51, 0, 0, 255]);
}

#[test]
fn a_mask_cuts_holes() {
    let mut scene = Scene::new("fence");
    let material = textured(&mut scene, &[RED, [255, 0, 0, 0]], Value::Null);
    wall(&mut scene, 0.0, Material { alpha_mode: AlphaMode::Mask, ..material });
    assert_eq!(row(&draw(&load(&scene).pose())), "####....");
}

#[test]
fn translucent_things_come_after_solid_ones_and_from_the_back() {
    let layers = [(2.0, HALF_RED), (1.0, HALF_GREEN), (0.0, [0, 0, 200, 255])];
    let model = walls(layers.map(|(z, color)| (z, flat(color, Value::Null))));
    assert_eq!(middle(&model), [128, 64, 50, 255]);

    // So it is between poses too.
    let model = walls([(0.0, flat(HALF_RED, Value::Null)), (-3.0, flat(GREEN, Value::Null))]);
    let places = [Affine3A::IDENTITY, Affine3A::from_translation(Vec3::Z)];
    assert_eq!(draw_in(view_from(Vec3::Z), &model.pose(), &places).pixel(4, 4), [192, 63, 0, 255]);
}

#[test]
fn the_layers_of_a_ds_mesh_keep_their_order() {
    let mut scene = Scene::new("layers");
    let layers = [(1.0, HALF_RED, 1), (0.0, HALF_GREEN, 2)].map(|(z, color, id)| {
        square(z, scene.add_material(flat(color, json!({ "polygon_id": id }))))
    });
    add(&mut scene, layers.to_vec());
    assert_eq!(middle(&load(&scene)), [63, 135, 0, 255]);
}

#[test]
fn translucent_polygons_with_one_id_blend_once() {
    let with_ids = |ids: [u8; 2]| {
        middle(&walls(ids.map(|id| (0.0, flat(HALF_RED, json!({ "polygon_id": id }))))))[0]
    };
    assert_eq!([with_ids([3, 3]), with_ids([3, 4])], [135, 199]);
}

#[test]
fn depth_flags_are_followed() {
    let with_flag = |writes: bool| {
        let mut scene = Scene::new("depth");
        let layers = [(1.0, HALF_RED, 1), (0.0, HALF_GREEN, 2)].map(|(z, color, id)| {
            let extras = json!({ "polygon_id": id, "translucent_writes_depth": writes });
            square(z, scene.add_material(flat(color, extras)))
        });
        add(&mut scene, layers.to_vec());
        middle(&load(&scene))[1]
    };
    assert_eq!([with_flag(false), with_flag(true)], [135, 0]);

    let decal_at = |z| {
        let decal = flat(RED, json!({ "depth_equal": true }));
        middle(&walls([(z, decal), (0.0, flat(GREEN, Value::Null))]))
    };
    assert_eq!([decal_at(0.0), decal_at(1.0)], [RED, GREEN]);
}

#[test]
fn fog_takes_only_materials_that_ask_for_it() {
    for (takes_fog, expected) in [(true, GREEN), (false, RED)] {
        let model = walls([(0.0, flat(RED, json!({ "fog": takes_fog })))]);
        let mut list = view_from(Vec3::Z);
        list.fog = Some(Fog { color: Vec3::Y, start: 0.0, end: 5.0, curve: FogCurve::Linear });
        assert_eq!(seen(list, &model.pose()).pixel(4, 4), expected);
    }
}

#[test]
fn a_ds_material_answers_its_own_lights_with_ambient_and_emission() {
    let lit_by = |lights: &[u8]| {
        let extras = json!({ "lights": lights, "ambient": [0, 8, 0] });
        let emission = Some(linear_color([0, 0, 30, 255]));
        let model =
            walls([(0.0, Material { unlit: false, emission, ..flat([200, 0, 0, 255], extras) })]);
        let mut list = view_from(Vec3::Z);
        let directions = [Vec3::new(0.8, 0.0, -0.6), Vec3::Z];
        list.lights = directions.map(|direction| Light { direction, color: Vec3::ONE }).to_vec();
        seen(list, &model.pose()).pixel(4, 4)
    };
    assert_eq!(lit_by(&[0]), [120, 66, 30, 255]);
    assert_eq!(lit_by(&[1]), [0, 66, 30, 255]);
    assert_eq!(lit_by(&[]), [120, 132, 30, 255]);
    assert_eq!(lit_by(&[3]), lit_by(&[0]));
}

#[test]
fn a_plain_material_with_no_normals_is_lit_by_its_faces() {
    let mut scene = Scene::new("plain");
    let square = square(0.0, scene.add_material(Material::new("white")));
    add(&mut scene, vec![Primitive { normals: Vec::new(), ..square }]);
    assert_eq!(middle(&load(&scene)), [227, 227, 227, 255]);
}

#[test]
fn an_environment_map_follows_the_camera() {
    let mut scene = Scene::new("chrome");
    let material = textured(&mut scene, &ramp(), json!({ "mapping": "environment" }));
    wall(&mut scene, 0.0, material);
    let model = load(&scene);
    let from = |x| seen(view_from(Vec3::new(x, 0.0, 1.0)), &model.pose()).pixel(4, 4)[0];
    assert_eq!([from(-1.0), from(0.1), from(1.0)], [40, 20, 10]);
}

#[test]
fn a_decal_covers_its_colour_by_alpha() {
    let mut scene = Scene::new("decal");
    let extras = json!({ "polygon_mode": "decal", "diffuse": [0, 31, 0] });
    let material = textured(&mut scene, &[RED, HALF_RED, [255, 0, 0, 0]], extras);
    wall(&mut scene, 0.0, material);
    let frame = draw(&load(&scene).pose());
    assert_eq!([0, 4, 7].map(|x| frame.pixel(x, 4)), [RED, [128, 127, 0, 255], GREEN]);
}

#[test]
fn a_material_or_a_caller_can_ask_for_wireframe() {
    let smaller = [Affine3A::from_scale(Vec3::splat(0.625))];
    for (in_material, by_caller) in [(true, false), (false, true), (false, false)] {
        let model = walls([(0.0, flat(RED, json!({ "wireframe": in_material })))]);
        let mut pose = model.pose();
        pose.wireframe = by_caller;
        let expected = if in_material || by_caller { ".#.#..#." } else { ".#####.." };
        assert_eq!(row(&draw_in(view_from(Vec3::Z), &pose, &smaller)), expected);
    }
}

#[test]
fn the_sky_hides_nothing_but_itself_and_is_not_in_the_bounds() {
    let mut scene = Scene::new("course");
    let track = wall(&mut scene, 0.0, flat(WHITE, Value::Null));
    scene.node_mut(track).transform.translation.x = 1.0;
    let sky = add(&mut scene, Vec::new());
    scene.node_mut(sky).extras = json!({ "part": "sky" });
    for (z, color) in [(3.0, RED), (2.0, GREEN), (4.0, HALF_GREEN)] {
        let layer = wall(&mut scene, z, flat(color, Value::Null));
        scene.node_mut(layer).parent = Some(sky);
    }
    let model = load(&scene);
    let frame = draw(&model.pose());
    assert_eq!([0, 7].map(|x| frame.pixel(x, 4)), [[127, 128, 0, 255], WHITE]);
    assert_eq!(model.pose().bounds().unwrap().max, Vec3::new(2.0, 1.0, 0.0));
}

#[test]
fn playstation_faces_blend_their_exact_texels_with_their_gain() {
    for (blend, red) in [("average", 90), ("add", 180), ("subtract", 20), ("add_quarter", 120)] {
        let mut scene = Scene::new("level");
        wall(&mut scene, 0.0, flat([100, 0, 0, 255], Value::Null));
        let exact = image(&mut scene, &[[40, 0, 0, 128], [40, 0, 0, 255], [0; 4], [0; 4]]);
        let extras = json!({ "blend": blend, "gain": 2.0, "exact_image": exact.index() });
        let material = textured(&mut scene, &[WHITE], extras);
        wall(&mut scene, 1.0, Material { alpha_mode: AlphaMode::Blend, ..material });
        assert_eq!(reds(&draw(&load(&scene).pose()))[1..5], [red, 80, 80, 100], "{blend}");
    }
}

#[test]
fn an_untextured_face_subtracts_its_vertex_colour() {
    let mut scene = Scene::new("shadow");
    wall(&mut scene, 0.0, flat(WHITE, Value::Null));
    let material = scene.add_material(flat([0, 0, 0, 128], json!({ "blend": "subtract" })));
    let colors = vec![linear_color([55, 0, 255, 255]); 4];
    add(&mut scene, vec![Primitive { colors, ..square(1.0, material) }]);
    assert_eq!(middle(&load(&scene)), [200, 255, 0, 255]);
}

#[test]
fn a_missing_texture_gets_a_shaded_colour_by_its_name() {
    let stand_in = |name: &str| {
        let mut model =
            walls([(0.0, flat(WHITE, json!({ "texture": name, "texture_missing": true })))]);
        assert!(model.needs_stand_ins() && middle(&model) == WHITE);
        model.use_stand_ins();
        middle(&model)
    };
    assert_eq!(stand_in("nc_Grass_n1"), [92, 150, 75, 255]);
    assert_ne!(stand_in("a"), stand_in("b"));
    assert!(
        !walls([(0.0, flat(WHITE, Value::Null)), (1.0, flat(RED, Value::Null))]).needs_stand_ins()
    );
}

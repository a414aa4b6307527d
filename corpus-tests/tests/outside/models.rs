//! The corpus's models, textures and animations against their known values.

use cartwheel_core::{Fx16, Fx32, Picture, Rgb555, Warnings};
use cartwheel_nitro::g3d::animation::{
    AnimationFile, ClipKeys, FlipBookClip, JointClip, Step, TextureMatrixClip, Track,
};
use cartwheel_nitro::g3d::{Drawing, GpuCommand, Model, ModelFile, RenderCommand, TextureSet};
use glam::Vec3;

use crate::support::nds_bytes;

pub(crate) const TOOLBOX: &str = "HaroohiePals_MarioKartToolbox";
pub(crate) const TRAINS: &str = "Gericom_TrainDS/3d";
pub(crate) const FIGURE: &str = "jellees_paperds/mario";
const LABORATORY: &str = "Prellit1_Mario-Kart-DS-Track-Replacer/laboratory";

/// Folder, name, triangles, and the box of the rest pose as apicula draws it.
pub(crate) const KNOWN: [(&str, &str, usize, [[f32; 3]; 2]); 9] = [
    (TOOLBOX, "imd/cube", 12, [[-1.; 3], [1.; 3]]),
    (TRAINS, "boxcar", 54, [[-1.530, 0.087, -7.471], [1.530, 4.349, 7.471]]),
    (TRAINS, "a3", 164, [[-1.309, -0.009, -6.844], [1.309, 4.033, 6.785]]),
    (TRAINS, "intro", 524, [[-105.992, -54.289, -128.219], [126.930, 62.172, 104.695]]),
    (TOOLBOX, "ermii", 139, [[-0.537, -0.034, -0.124], [0.536, 0.619, 0.404]]),
    (
        LABORATORY,
        "course_model",
        2203,
        [[-385.781, -48.125, -430.094], [515.906, 198.813, 471.563]],
    ),
    (LABORATORY, "MapObj/airship", 84, [[-42.637, 0.131, -57.773], [42.635, 15.440, 44.770]]),
    (
        "jellees_paperds",
        "textest_stage",
        437,
        [[-26.271, -3.210, -41.271], [50.313, 24.696, 18.364]],
    ),
    (FIGURE, "mario", 16, [[-0.756, -0.151, -0.016], [0.779, 2.595, 0.]]),
];

fn model_file(folder: &str, name: &str) -> ModelFile {
    ModelFile::read(&nds_bytes(&format!("{folder}/{name}.nsbmd")), &mut Warnings::new()).unwrap()
}

pub(crate) fn model(folder: &str, name: &str) -> (Model, Drawing) {
    let model = model_file(folder, name).models.remove(0);
    let drawing = model.draw(&mut Warnings::new()).unwrap();
    (model, drawing)
}

pub(crate) fn texture_set(folder: &str, name: &str) -> TextureSet {
    TextureSet::read(&nds_bytes(&format!("{folder}/{name}.nsbtx")), &mut Warnings::new()).unwrap()
}

pub(crate) fn first_clip<T: ClipKeys>(folder: &str, name: &str) -> (u16, T) {
    let bytes = nds_bytes(&format!("{folder}/{name}"));
    let clip = AnimationFile::read(&bytes, &mut Warnings::new()).unwrap().clips.remove(0);
    (clip.frames, clip.keys)
}

fn triangles(drawing: &Drawing) -> usize {
    drawing.draws.iter().map(|draw| draw.triangles.len()).sum()
}

/// A texture under the palette that its model binds, with its size and format number.
fn picture(folder: &str, name: &str, texture: &str) -> (Picture, ([u16; 2], u8)) {
    let (set, materials) = (texture_set(folder, name), model(folder, name).0.materials);
    let material = materials.iter().find(|m| m.texture.as_deref() == Some(texture)).unwrap();
    let palette =
        material.palette.as_ref().map(|name| set.reachable_colors(set.palette(name).unwrap()));
    let texture = set.texture(texture).unwrap();
    let picture =
        texture.texels().decode(palette.unwrap_or_default(), &mut Warnings::new()).unwrap();
    (picture, (texture.size, texture.format.number()))
}

#[test]
#[ignore = "needs the corpus"]
fn models_have_their_known_triangles_and_boxes() {
    for (folder, name, count, expected) in KNOWN {
        let (model, drawing) = model(folder, name);
        let found = drawing.bounds(&drawing.pose(&model.rest_poses())).unwrap();
        assert_eq!(triangles(&drawing), count, "{name}");
        assert!(
            (0..2).all(|end| found[end].abs_diff_eq(expected[end].into(), 0.0015)),
            "{name}: {found:?}"
        );
    }
    assert_eq!(triangles(&model("jellees_paperds", "coltest").1), 33);
}

#[test]
#[ignore = "needs the corpus"]
fn models_have_their_known_fields() {
    let (cube, drawing) = model(TOOLBOX, "imd/cube");
    assert_eq!((drawing.statistics(&cube).vertices, drawing.statistics(&cube).quads), (24, 6));
    assert_eq!(cube.materials[0].attributes.into_bits(), 0x001F_0080);
    let wire = model(TOOLBOX, "imd/mat/cube_wire").0.materials.remove(0);
    assert_eq!((wire.flags.into_bits(), wire.attributes.alpha()), (0x1FEE, 31));

    let (boxcar, drawing) = model(TRAINS, "boxcar");
    assert_eq!(drawing.statistics(&boxcar).vertices, 110);
    assert_eq!(boxcar.materials[0].palette.as_deref(), Some("redboxcar_cmp2_p"));
    let (logcar, drawing) = model(TRAINS, "logcar");
    assert_eq!((logcar.nodes.len(), logcar.shapes.len(), triangles(&drawing)), (4, 3, 80));
    assert_eq!(
        (logcar.materials[0].attributes.lights(), logcar.materials[0].diffuse),
        (1, Rgb555::new(18, 18, 18))
    );
    assert_eq!(model(TRAINS, "intro").0.position_scale.to_f64(), 32.0);

    let ermii = model(TOOLBOX, "ermii").0.shapes;
    assert!(
        ermii
            .iter()
            .flat_map(|shape| &shape.commands)
            .any(|c| matches!(c, GpuCommand::LoadSlot(_)))
    );
    assert!(
        model(FIGURE, "mario").0.commands.iter().any(|c| matches!(c, RenderCommand::Mix { .. }))
    );

    let (laboratory, drawing) = model(LABORATORY, "course_model");
    let mut warnings = Warnings::new();
    drawing.check_header(&laboratory, &mut warnings);
    assert_eq!(laboratory.position_scale.to_f64(), 128.0);
    assert!(warnings.as_slice()[0].contains("claims 999 triangles and 717 quads, but has 769"));
}

#[test]
#[ignore = "needs the corpus"]
fn textures_have_their_known_texels() {
    let holes = |picture: &Picture| picture.colors().filter(|color| color[3] == 0).count();
    let (boxcar, shape) = picture(TRAINS, "boxcar", "redboxcar_cmp2");
    assert_eq!((shape, holes(&boxcar)), (([128, 64], 5), 199));
    let (logcar, shape) = picture(TRAINS, "logcar", "logcar");
    assert_eq!((shape, logcar.pixel(0, 0)), (([128, 64], 7), [107, 74, 33, 255]));
    assert_eq!(picture(TRAINS, "a3", "a3body").1, ([128, 128], 4));
    let (wheel, shape) = picture(TRAINS, "a3", "wheel_a3");
    assert_eq!(
        (shape, holes(&wheel), wheel.pixel(12, 10)),
        (([64, 64], 4), 1953, [82, 90, 66, 255])
    );
    let (wood, shape) = picture("jellees_paperds", "coltest", "wood 3");
    assert_eq!((shape, wood.pixel(0, 0)), (([16, 32], 3), [140, 123, 99, 255]));
}

#[test]
#[ignore = "needs the corpus"]
fn the_walk_puts_the_toes_in_their_known_place() {
    let ((model, drawing), (frames, walk)) =
        (model(FIGURE, "mario"), first_clip::<JointClip>(FIGURE, "walk.nsbca"));
    assert_eq!((frames, &*model.nodes[7].name), (40, "left_toes"));
    let joint = drawing.skeleton.joints.iter().position(|joint| joint.node == Some(7)).unwrap();
    let rows = drawing.pose(&walk.poses(&model.rest_poses(), 10)).joints[joint].to_cols_array_2d();
    let known = [
        [0.021, -0.015, -1.],
        [-0.929, 0.368, -0.025],
        [0.368, 0.929, -0.007],
        [-0.237, 0.724, -0.043],
    ];
    assert!(
        (0..4).all(|row| Vec3::from(rows[row]).abs_diff_eq(known[row].into(), 0.002)),
        "{rows:?}"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn material_animations_have_their_known_keys() {
    let (frames, desert) = first_clip::<TextureMatrixClip>(TOOLBOX, "ita/desert_gc.nsbta");
    let (pit, slide) = (&desert.materials[0], &desert.materials[0].translation[1]);
    assert_eq!((frames, &*pit.material, slide.values().len()), (256, "dgc_pit", 67));
    assert!(matches!(slide, Track::Sampled { step: Step::Four, last_stepped: 252, .. }));
    assert_eq!([4, 252, 253, 255].map(|frame| slide.at(frame).0), [-64, -4048, -4064, -4096]);

    let (frames, test) = first_clip::<TextureMatrixClip>(TOOLBOX, "ita/animtest.nsbta");
    let road = test.materials.iter().find(|tracks| tracks.material == "road").unwrap().at(15);
    assert_eq!(
        (frames, road.scale, road.rotation),
        (61, [Fx32(3125); 2], [Fx16(2776), Fx16(3012)])
    );
    assert_eq!(road.translation, [Fx32(582), Fx32(-582)]);

    let folder = "Prellit1_MKDS-Thunder-Cloud";
    let (frames, cloud) = first_clip::<FlipBookClip>(folder, "it_tc.nsbtp");
    let (book, set) = (&cloud.materials[0], model_file(folder, "it_tc").textures.unwrap());
    assert_eq!((frames, &*book.material), (2, "it_thunder_mat"));
    for (frame, name) in ["TC0", "TC1"].into_iter().enumerate() {
        let texture = set.texture(&book.keys[book.key_at(frame)].texture).unwrap();
        assert_eq!((&*texture.name, texture.size, texture.format.number()), (name, [64, 64], 3));
    }
}

/// The official converter made these files, so this checks the writers' trees and layouts.
#[test]
#[ignore = "needs the corpus"]
fn texture_sets_are_rewritten_with_the_same_dictionary() {
    for name in ["a3", "intro", "boxcar"] {
        let (original, set) =
            (nds_bytes(&format!("{TRAINS}/{name}.nsbtx")), texture_set(TRAINS, name));
        let tree = 0x50..0x58 + 4 * (set.textures.len() + 1);
        assert_eq!(set.write().unwrap()[tree.clone()], original[tree], "{name}");
    }
}

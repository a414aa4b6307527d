//! Each feature of the renderer, judged by its pixels.

use cartwheel_core::{Picture, Rgba};
use cartwheel_render::{
    Batch, Blend, Camera, Cull, Depth, DrawList, Fog, FogCurve, Frame, Lens, Light, PsxBlend,
    Reflectance, Sampler, Style, Texture, UvSource, Vertex, Wrap,
};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

const BLACK: Rgba = [0, 0, 0, 255];
const WHITE: Rgba = [255; 4];
const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);

/// A camera at the origin that sees from −z to z at the distance z.
fn list<'a>(batches: impl IntoIterator<Item = Batch<'a>>) -> DrawList<'a> {
    let lens = Lens::Perspective { field_of_view: 90_f32.to_radians() };
    let mut list = DrawList::new(Camera { lens, ..Camera::default() });
    list.batches.extend(batches);
    list
}

fn draw_sized(list: &DrawList, width: usize, height: usize) -> Frame {
    let mut frame = Frame::new(width, height).unwrap();
    frame.draw(list);
    frame
}

fn draw(list: &DrawList) -> Frame {
    draw_sized(list, 12, 12)
}

fn middle(list: &DrawList) -> Rgba {
    draw(list).pixel(6, 6)
}

fn reds(frame: &Frame, y: usize) -> Vec<u8> {
    (0..frame.size()[0]).map(|x| frame.pixel(x, y)[0]).collect()
}

/// A square that faces the camera and fills its view.
fn wall(distance: f32, color: Vec4, change: impl FnOnce(&mut Style)) -> Batch<'static> {
    let corner = |uv: Vec2| {
        let position = Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, -1.0) * distance;
        Vertex { position, normal: Vec3::Z, uv, color }
    };
    let mut batch = Batch::quad([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner));
    change(&mut batch.style);
    batch
}

fn texture(colors: &[Rgba]) -> Texture {
    Texture::from(&Picture::direct(colors.len(), 1, colors.to_vec()).unwrap())
}

fn ramp() -> Texture {
    texture(&[10, 20, 30, 40].map(|red| [red, 0, 0, 255]))
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_once() {
    let hub = Vertex::at(Vec3::new(0.13, -0.21, -1.0));
    let rim = (0..17)
        .map(|step| Vertex::at((Vec2::from_angle(step as f32 * 0.3696) * 40.0).extend(-1.0)));
    let indices: Vec<u32> = (1..=17).flat_map(|at| [0, at, at % 17 + 1]).collect();
    let mut fan = Batch::triangles([hub].into_iter().chain(rim).collect::<Vec<_>>(), indices);
    (fan.style.blend, fan.style.tint) = (Blend::Alpha, Vec4::new(1.0, 1.0, 1.0, 0.4));
    let picture = draw_sized(&list([fan]), 61, 37).to_picture();
    assert!(picture.colors().all(|color| color == [102, 102, 102, 255]));
}

#[test]
fn a_floor_through_the_camera_is_clipped_at_both_planes() {
    let corners = [[-90., 90.], [90., 90.], [90., -90.], [-90., -90.]]
        .map(|[x, z]| Vertex::at(Vec3::new(x, -1.0, z)));
    let mut list = list([Batch::quad(corners)]);
    let rows = |list: &DrawList| {
        (0..12).filter(|&y| reds(&draw(list), y) == [255; 12]).collect::<Vec<_>>()
    };
    assert_eq!(rows(&list), [6, 7, 8, 9, 10, 11]);
    // The rows' centres meet the floor at 12, 4, 2.4, 1.71, 1.33 and 1.09.
    (list.camera.near, list.camera.far) = (1.5, 5.0);
    assert_eq!(rows(&list), [7, 8, 9]);
}

#[test]
fn textures_are_perspective_correct() {
    let mut slanted =
        wall(1.0, Vec4::ONE, |style| style.sampler = Some(Sampler::new(ramp(), [Wrap::Clamp; 2])));
    slanted.vertices.to_mut().iter_mut().filter(|v| v.uv.x == 1.0).for_each(|v| v.position *= 3.0);
    // Its quarters end at a half, three quarters and nine tenths of the picture's width.
    let row = reds(&draw_sized(&list([slanted]), 20, 20), 10);
    assert_eq!(row, [[10].repeat(10), [20].repeat(5), [30].repeat(3), [40].repeat(2)].concat());
}

#[test]
fn coordinates_clamp_repeat_and_mirror() {
    let row = |wrap| {
        let mut sampler = Sampler::new(ramp(), [wrap; 2]);
        sampler.transform =
            Affine2::from_scale_angle_translation(Vec2::splat(3.0), 0.0, -Vec2::ONE);
        reds(&draw(&list([wall(1.0, Vec4::ONE, |style| style.sampler = Some(sampler))])), 0)
    };
    assert_eq!(row(Wrap::Clamp), [10, 10, 10, 10, 10, 20, 30, 40, 40, 40, 40, 40]);
    assert_eq!(row(Wrap::Repeat), [10, 20, 30, 40].repeat(3));
    assert_eq!(row(Wrap::Mirror), [40, 30, 20, 10, 10, 20, 30, 40, 40, 30, 20, 10]);
}

#[test]
fn vertex_colours_blend_and_may_brighten_a_texture() {
    let mut graded = wall(1.0, RED, |_| {});
    graded
        .vertices
        .to_mut()
        .iter_mut()
        .for_each(|vertex| vertex.color.x = vertex.uv.x * 240.0 / 255.0);
    assert_eq!(reds(&draw(&list([graded])), 3), (10..240).step_by(20).collect::<Vec<u8>>());
    let sampler = Sampler::new(texture(&[[100, 200, 50, 255]]), [Wrap::Clamp; 2]);
    assert_eq!(
        middle(&list([wall(1.0, Vec4::new(2., 2., 1., 1.), |s| s.sampler = Some(sampler))])),
        [200, 255, 50, 255]
    );
}

#[test]
fn lights_add_ambient_and_diffuse_to_the_emission() {
    let reflectance =
        Reflectance { ambient: Vec3::new(0.0, 0.2, 0.0), emission: Vec3::new(0.0, 0.0, 0.4) };
    let mut list = list([wall(1.0, RED, |style| style.reflectance = Some(reflectance))]);
    assert_eq!(middle(&list), [0, 0, 102, 255]);
    list.lights = vec![Light { direction: Vec3::new(0.8, 0.0, -0.6), color: Vec3::ONE }];
    assert_eq!(middle(&list), [153, 51, 102, 255]);
    list.lights[0].direction = Vec3::Z;
    assert_eq!(middle(&list), [0, 51, 102, 255]);
}

#[test]
fn an_environment_map_follows_the_normal() {
    let mut sampler = Sampler::new(ramp(), [Wrap::Clamp; 2]);
    sampler.source = UvSource::Normals;
    let mut shiny = wall(1.0, Vec4::ONE, |style| style.sampler = Some(sampler));
    shiny.vertices.to_mut().iter_mut().for_each(|vertex| vertex.normal = Vec3::new(0.8, 0.0, 0.6));
    assert_eq!(reds(&draw(&list([shiny])), 4), [40; 12]);
}

#[test]
fn depth_decides_whatever_the_order() {
    let (near, far) =
        (wall(1.0, RED, |_| {}), |depth| wall(2.0, GREEN, |style| style.depth = depth));
    assert_eq!(middle(&list([near.clone(), far(Depth::SolidWrites)])), [255, 0, 0, 255]);
    assert_eq!(middle(&list([far(Depth::SolidWrites), near.clone()])), [255, 0, 0, 255]);
    assert_eq!(middle(&list([near.clone(), far(Depth::Ignore)])), [0, 255, 0, 255]);
    assert_eq!(
        middle(&list([near, wall(1.05, GREEN, |style| style.depth_bias = 0.1)])),
        [0, 255, 0, 255]
    );
    assert_eq!(
        middle(&list([wall(1.0, RED, |s| s.depth = Depth::TestOnly), far(Depth::SolidWrites)])),
        [0, 255, 0, 255]
    );
    assert_eq!(middle(&list([wall(2.0, RED, |_| {}), far(Depth::Equal)])), [0, 255, 0, 255]);
    assert_eq!(middle(&list([wall(3.0, RED, |_| {}), far(Depth::Equal)])), [255, 0, 0, 255]);
}

#[test]
fn translucent_pixels_hide_others_only_when_asked() {
    let veil = |depth| {
        wall(1.0, RED.with_w(0.2), |style| (style.blend, style.depth) = (Blend::Alpha, depth))
    };
    assert_eq!(
        middle(&list([veil(Depth::SolidWrites), wall(2.0, GREEN, |_| {})])),
        [0, 255, 0, 255]
    );
    assert_eq!(middle(&list([veil(Depth::AllWrite), wall(2.0, GREEN, |_| {})])), [51, 0, 0, 255]);
}

#[test]
fn faces_are_culled_by_their_winding() {
    let shown = |cull, mirror: f32| {
        let mut batch = wall(1.0, Vec4::ONE, |style| style.cull = cull);
        batch.transform = Affine3A::from_scale(Vec3::new(mirror, 1.0, 1.0));
        middle(&list([batch])) == WHITE
    };
    assert_eq!(
        [Cull::None, Cull::Back, Cull::Front].map(|cull| shown(cull, 1.0)),
        [true, true, false]
    );
    assert_eq!(
        [Cull::None, Cull::Back, Cull::Front].map(|cull| shown(cull, -1.0)),
        [true, false, true]
    );
}

/// The red of four texels with rising alpha, drawn over a grey of 100.
fn over_grey(blend: Blend) -> Vec<u8> {
    let sampler = Sampler::new(
        texture(&[0, 102, 153, 255].map(|alpha| [200, 0, 0, alpha])),
        [Wrap::Clamp; 2],
    );
    let mut list =
        list([wall(1.0, Vec4::ONE, |style| (style.sampler, style.blend) = (Some(sampler), blend))]);
    list.background = [100, 100, 100, 255];
    reds(&draw_sized(&list, 4, 4), 1)
}

#[test]
fn alpha_is_ignored_cut_out_or_blended() {
    assert_eq!(over_grey(Blend::Opaque), [200; 4]);
    assert_eq!(over_grey(Blend::Cutout), [100, 100, 200, 200]);
    assert_eq!(over_grey(Blend::Alpha), [100, 140, 160, 200]);
    // In five bits the alphas are 12 and 19, which weigh 13/32 and 20/32.
    assert_eq!(over_grey(Blend::Ds { polygon_id: 1 }), [100, 141, 162, 200]);
}

#[test]
fn the_playstation_has_four_modes_for_its_semi_transparent_texels() {
    let modes = [
        (PsxBlend::Average, 150),
        (PsxBlend::Add, 255),
        (PsxBlend::Subtract, 0),
        (PsxBlend::AddQuarter, 150),
    ];
    for (mode, mixed) in modes {
        assert_eq!(over_grey(Blend::Psx(mode)), [100, mixed, mixed, 200], "{mode:?}");
    }
    let greens = modes.map(|(mode, _)| {
        let front = wall(1.0, Vec4::new(0.0, 40.0 / 255.0, 0.0, 0.5), |style| {
            style.blend = Blend::Psx(mode)
        });
        middle(&list([wall(2.0, GREEN * 0.4, |_| {}), front]))[1]
    });
    assert_eq!(greens, [71, 142, 62, 112]);
}

#[test]
fn translucent_polygons_with_one_id_do_not_build_up() {
    let veil = |polygon_id| {
        wall(1.0, RED.with_w(7.0 / 31.0), |style| style.blend = Blend::Ds { polygon_id })
    };
    assert_eq!(middle(&list([veil(3), veil(3)]))[0], 64);
    assert_eq!(middle(&list([veil(3), veil(4)]))[0], 112);
    assert_eq!(middle(&list([veil(3), wall(1.0, GREEN, |_| {}), veil(3)]))[0], 64);
}

#[test]
fn fog_thickens_with_distance_along_its_curve() {
    let red = |curve, distance, takes_fog| {
        let mut list = list([wall(distance, GREEN, |style| style.fog = takes_fog)]);
        list.fog = Some(Fog { color: Vec3::X, start: 2.0, end: 7.0, curve });
        middle(&list)[0]
    };
    assert_eq!([1.0, 3.0, 9.0].map(|distance| red(FogCurve::Linear, distance, true)), [0, 51, 255]);
    assert_eq!([FogCurve::Late, FogCurve::Early].map(|curve| red(curve, 3.0, true)), [10, 92]);
    assert_eq!(red(FogCurve::Linear, 9.0, false), 0);
}

#[test]
fn a_line_has_its_width_in_every_column_and_is_clipped() {
    let lit_per_column = |ends: [Vec3; 2], width| {
        let frame = draw(&list([Batch::lines(ends.map(Vertex::at).to_vec(), vec![0, 1], width)]));
        (0..12).map(|x| (0..12).filter(|&y| frame.pixel(x, y) == WHITE).count()).collect::<Vec<_>>()
    };
    let ends = [Vec3::new(-9.0, -3.0, -1.0), Vec3::new(9.0, 3.3, -1.0)];
    assert_eq!((lit_per_column(ends, 1.0), lit_per_column(ends, 3.0)), (vec![1; 12], vec![3; 12]));
    let through_camera = [Vec3::new(1.0, 0.01, -3.0), Vec3::new(1.0, 0.01, 5.0)];
    assert_eq!(lit_per_column(through_camera, 1.0), [[0].repeat(8), [1].repeat(4)].concat());
}

#[test]
fn sprites_land_on_whole_pixels_inside_their_scissor() {
    let place = [Vec2::new(3.0, 2.0), Vec2::new(9.0, 4.0)];
    let mut sprite = Batch::sprite(place, &ramp(), [Vec2::X, Vec2::new(4.0, 1.0)], Vec4::ONE);
    sprite.scissor = Some([0, 0, 8, 99]);
    let frame = draw(&list([wall(1.0, GREEN, |_| {}), sprite]));
    assert_eq!(reds(&frame, 3), [0, 0, 0, 20, 20, 30, 30, 40, 0, 0, 0, 0]);
    assert_eq!([1, 2, 4].map(|y| frame.pixel(3, y)[0]), [0, 20, 0]);
}

#[test]
fn an_orthographic_lens_keeps_sizes_and_sorts_by_depth() {
    let mut far = wall(1.0, RED, |_| {});
    far.transform = Affine3A::from_translation(Vec3::new(1.0, 0.0, -50.0));
    let mut list = list([wall(1.0, GREEN, |_| {}), far]);
    list.camera.lens = Lens::Orthographic { height: 6.0 };
    assert_eq!(reds(&draw(&list), 6), [0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 0, 0]);
}

#[test]
fn a_transparent_background_gives_straight_alpha() {
    let mut list = list([wall(1.0, RED.with_w(0.4), |style| style.blend = Blend::Alpha)]);
    list.background = [0, 200, 0, 0];
    assert_eq!(middle(&list), [255, 0, 0, 102]);
}

#[test]
fn broken_geometry_is_skipped() {
    let corners =
        [Vec3::NAN, Vec3::INFINITY, Vec3::splat(-1e30), Vec3::NEG_Z].map(Vertex::at).to_vec();
    let indices = vec![0, 1, 3, 3, 3, 3, 2, 2, 3, 3, 9, 2];
    let frame = draw(&list([
        Batch::triangles(corners.clone(), indices),
        Batch::lines(corners, vec![0, 3, 3, 3], f32::NAN),
    ]));
    assert!(frame.to_picture().colors().all(|color| color == BLACK));
}

#[test]
fn any_number_of_threads_gives_the_same_pixels() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut number = || rng.f32() * 2.0 - 1.0;
    let batches = (0..60).map(|index: u8| {
        let mut vertex = || {
            let position = Vec3::new(number(), number(), number() - 0.6) * 4.0;
            Vertex {
                uv: Vec2::new(number(), number()) * 5.0,
                color: Vec4::new(6.0, 1.0, 1.0, number().abs()),
                ..Vertex::at(position)
            }
        };
        let mut batch = Batch::quad([vertex(), vertex(), vertex(), vertex()]);
        batch.style.sampler = Some(Sampler::new(ramp(), [Wrap::Mirror; 2]));
        batch.style.blend = Blend::Ds { polygon_id: index % 3 };
        batch
    });
    let list = list(batches.collect::<Vec<_>>());
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| draw_sized(&list, 203, 150))
    };
    let one = on(1);
    assert!(one.to_picture().colors().filter(|&color| color != BLACK).count() > 20_000);
    assert!(one == on(2) && one == on(7));
}

fn filled(size: [usize; 2], color: [u8; 4]) -> Frame {
    let (mut frame, mut list) =
        (Frame::new(size[0], size[1]).unwrap(), DrawList::new(Camera::default()));
    list.background = color;
    frame.draw(&list);
    frame
}

#[test]
fn a_premultiplied_colour_is_added_to_what_its_alpha_leaves_of_the_frame() {
    let (mut frame, mut list) =
        (filled([2, 1], [0, 200, 100, 255]), DrawList::new(Camera::default()));
    list.batches.push(Batch::rectangle([Vec2::ZERO, Vec2::ONE], Vec4::new(0.4, 0.0, 0.2, 0.5)));
    list.batches[0].style.blend = Blend::Premultiplied;
    frame.draw_over(&list);
    assert_eq!([frame.pixel(0, 0), frame.pixel(1, 0)], [[102, 100, 101, 255], [0, 200, 100, 255]]);
}

#[test]
fn frames_are_pasted_halved_and_copied_to_a_window() {
    let mut frame = filled([11, 4], [0, 0, 0, 255]);
    frame.paste(&filled([2, 1], [0x80, 0x40, 0x20, 255]), [7, 1, 99, 99], 2);
    frame.paste(&frame.clone(), [40, 40, 50, 50], 1);
    let mut window = [1; 44];
    frame.copy_to_window(&mut window);
    let painted: Vec<_> =
        (0..44).filter(|&at| window[at] != 0).map(|at| (at, window[at])).collect();
    assert_eq!(painted, [18, 19, 20, 21, 29, 30, 31, 32].map(|at| (at, 0x80_4020)));
    let half = frame.halved().unwrap();
    assert_eq!(
        (half.size(), half.pixel(3, 0), half.pixel(4, 1)),
        ([5, 2], [0x20, 0x10, 8, 255], [0x40, 0x20, 0x10, 255])
    );
}

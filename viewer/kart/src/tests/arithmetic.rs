use super::support::*;
use crate::clock_time;
use crate::math::{Axes, Quaternion, Radians};
use crate::random::Random;

#[test]
fn products_round_down_or_to_the_nearest_and_division_by_zero_is_zero() {
    assert_eq!(
        [Fx(-1) * Fx(2048), Fx(-1).mul_round(Fx(2048)), Fx(1).mul_round(Fx(2048))],
        [Fx(-1), Fx(0), Fx(1)]
    );
    assert_eq!(
        [Fx(4096) / Fx(12288), Fx(8192) / Fx(12288), Fx(7) / Fx(0)],
        [Fx(1365), Fx(2731), Fx(0)]
    );
    assert_eq!([Fx(8192).sqrt(), Fx(-5).sqrt()], [Fx(5793), Fx(0)]);
}

#[test]
fn a_tiny_vector_has_no_length_and_is_not_normalised() {
    assert_eq!(Vector::raw(4096, 4096, 0).unit(), Vector::raw(2896, 2896, 0));
    assert_eq!([Vector::raw(3, 2, 1).length(), Vector::raw(4, 0, 0).length()], [Fx(0), Fx(4)]);
    assert_eq!(Vector::raw(3, 2, 1).unit(), Vector::raw(3, 2, 1));
}

#[test]
fn the_loop_pitch_has_its_sine_and_cosine() {
    assert_eq!(Angle(1488).sin_cos(), (Fx(582), Fx(4054)));
}

#[test]
fn the_arc_tangent_follows_its_table_and_folds_into_each_quadrant() {
    for step in 0..=128 {
        let exact = 4096.0 * (f64::from(step) / 128.0).atan();
        assert_eq!(Radians::atan2(Fx(step * 32), Fx::ONE).0.0, exact.round() as i32, "{step}");
    }
    let folded = [(0, 0), (0, -1), (1, 0), (2, 1), (1, -1), (-1, -1)]
        .map(|(y, x)| Radians::atan2(Fx(y), Fx(x)).0.0);
    assert_eq!(folded, [0, 12868, 6434, 6434 - 1899, 9651, -9651]);
}

#[test]
fn a_turn_about_y_takes_z_to_the_left() {
    assert_eq!(Axes::about(Vector::Y, Angle(1488)).forward, Vector::raw(582, 0, 4054));
    let rows = Quaternion::about(Vector::Y, Angle(16384)).axes().rows();
    assert_eq!(rows, [Vector::raw(1, 0, -4095), Vector::Y, Vector::raw(4095, 0, 1)]);
}

#[test]
fn opposite_directions_have_no_shortest_turn() {
    assert_eq!(Quaternion::between(Vector::Y, -Vector::Y), None);
    let quarter = Quaternion::between(Vector::Y, Vector::Z).unwrap();
    assert_eq!((quarter.axis, quarter.w), (Vector::raw(2896, 0, 0), Fx(2896)));
}

#[test]
fn the_generator_gives_its_known_draws() {
    let [mut a, mut b, mut c] = [Random::new(0x34A_8F71); 3];
    assert_eq!(
        [(); 3].map(|()| a.step()),
        [0x2588_7FE6_CB6B_AF58, 0xB05E_EC8D_CDE0_E47B, 0x3BD7_A630_B783_964A]
    );
    assert_eq!([(); 3].map(|()| b.fraction().0), [600, 2821, 957]);
    assert_eq!([(); 3].map(|()| c.below(3)), [0, 2, 0]);
}

#[test]
fn the_clock_truncates_to_milliseconds() {
    assert_eq!([1, 59, 60, 3723].map(clock_time), [(0, 16), (0, 983), (1, 0), (62, 49)]);
}

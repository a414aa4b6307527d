//! Each level's HUD, from the game's own sprites, sizes and places.

use cartwheel_reptar::stage::GOLF_LEVELS;
use cartwheel_reptar_game::{Counter, Gauge, Icon, Readout};
use glam::{IVec2, vec2};

use super::canvas::{Anchor, BLUE, Canvas, GREEN, PLAYERS, RED, WHITE, YELLOW};

/// A sprite's number, its width, height and depth, and its place.
type Piece = (u16, [i32; 3], [i32; 2]);

pub(super) const BAR: u16 = 291;
/// The size of the icons for which none is published.
pub(super) const ICON: [i32; 3] = [44, 44, 1024];
const PORTRAIT: [i32; 3] = [64, 64, 1024];
/// The 300ths of a second over which the health slides in and out, of all for which it shows.
const HEALTH_SLIDE: i32 = 300;
const HEALTH_SHOWS: i32 = 1500;
const FULL_METER: i32 = 220;
/// Each set of balloons: its place among the icons, its counter's sprite, and its icon.
const BALLOONS: [(i32, u16, u16); 6] =
    [(3, 301, 306), (1, 304, 309), (2, 299, 310), (0, 300, 305), (4, 303, 307), (5, 302, 308)];
const UNEARNED_BALLOON: u16 = 311;
const FIRST_LEVEL_NAME: u16 = 150;
const GOLF_NAME: u16 = 158;

fn put(canvas: &mut Canvas, (sprite, size, place): Piece) {
    canvas.sprite(sprite, size, place);
}

/// A sprite whose top is cut off as the value falls.
fn fill(canvas: &mut Canvas, (sprite, size, place): Piece, value: i32, max: i32) {
    let (middle, half) = (IVec2::from(place).as_vec2(), canvas.half_size(size));
    let cut = 1.0 - (value as f32 / max.max(1) as f32).clamp(0.0, 1.0);
    canvas.stretched(sprite, [middle - half, middle + half], cut);
}

/// How far the thin piece of a meter has grown to the left, in its own units.
fn meter_length(value: i32) -> i32 {
    let value = value.clamp(0, FULL_METER);
    if value < 2 { 0 } else { -2 * ((105 * (-(value << 10) / FULL_METER)) >> 10) }
}

fn meter(canvas: &mut Canvas, frame: Piece, (sprite, size, place): Piece, value: i32) {
    put(canvas, frame);
    let (middle, half) = (IVec2::from(place).as_vec2(), canvas.half_size(size));
    let length = canvas.half_size([meter_length(value), 0, size[2]]);
    canvas.stretched(sprite, [middle - half - length, middle + half], 0.0);
}

fn number(canvas: &mut Canvas, value: impl ToString, place: [i32; 2]) {
    canvas.text(&value.to_string(), 1, WHITE, place, Anchor::TopLeft);
}

fn health(canvas: &mut Canvas, value: i32, shown_for: i32, is_spike: bool) {
    let inside = shown_for.min(2 * (HEALTH_SHOWS - shown_for) + HEALTH_SLIDE / 2);
    let [x, y] = [192 + (HEALTH_SLIDE - inside.clamp(0, HEALTH_SLIDE)) / 3, 76];
    let (size, [body, cap]) = ([32, 60, 768], if is_spike { [288, 289] } else { [260, 258] });
    fill(canvas, (body, size, [x, y]), value, 255);
    put(canvas, (cap, [32, 24, 768], [x, y - canvas.half_size(size).y as i32]));
}

fn gauge(canvas: &mut Canvas, of: Gauge, value: i32, max: i32) {
    let portrait = |sprite, x| ((sprite, PORTRAIT, [x, 73]), (282, PORTRAIT, [x, 73]));
    let (filling, fixed) = match of {
        Gauge::Goose => portrait(278, -180),
        Gauge::Chuckie => portrait(279, 180),
        Gauge::Brothers => portrait(280, -148),
        Gauge::Charge => ((361, [36, 54, 1024], [-172, 73]), (360, [36, 64, 1024], [-172, 73])),
        Gauge::Milk => ((365, [44, 96, 1024], [-172, 53]), (366, [44, 64, 1024], [-172, 63])),
        _ => {
            // How the speed moves its bar is not published. Here it grows from the left.
            put(canvas, (355, [64, 32, 1024], [170, 76]));
            let (middle, half) = (vec2(170.0, 85.0), canvas.half_size([64, 8, 1024]));
            let share = (value as f32 / max.max(1) as f32).clamp(0.0, 1.0);
            return canvas.stretched(
                356,
                [middle - half, middle + half * vec2(2.0 * share - 1.0, 1.0)],
                0.0,
            );
        }
    };
    put(canvas, fixed);
    fill(canvas, filling, value, max);
}

fn counter(canvas: &mut Canvas, of: Counter, value: i32) {
    let (piece, place) = match of {
        Counter::Balloons(set) => {
            let sprite = BALLOONS.get(usize::from(set)).map_or(UNEARNED_BALLOON, |it| it.1);
            ((sprite, [48, 64, 1024], [-192, 73]), [-160, 61])
        }
        Counter::Coins => ((286, PORTRAIT, [-192, -80]), [-205, -93]),
        Counter::Eggs => ((143, [53, 64, 1024], [-192, -80]), [-208, -90]),
        Counter::Cookies => ((313, [128, 128, 1024], [-160, 50]), [-174, 40]),
        // No picture is published for the circus's bones.
        _ => return number(canvas, value, [-205, -93]),
    };
    put(canvas, piece);
    number(canvas, value, place);
}

fn door_sign(canvas: &mut Canvas, level: u8, is_completed: bool) {
    let (difficulty, ink) = match level {
        3 | 4 | 6 => (222, RED),
        2 | 5 | 11 | 12 => (220, BLUE),
        _ => (221, GREEN),
    };
    let name =
        if GOLF_LEVELS.contains(&level) { GOLF_NAME } else { FIRST_LEVEL_NAME + u16::from(level) };
    let name_ink = if is_completed { [40, 150, 150] } else { WHITE };
    for (string, ink, y) in [(difficulty, ink, 62), (name, name_ink, 80)] {
        canvas.text(canvas.string(string).unwrap_or_default(), 0, ink, [0, y], Anchor::TopCentre);
    }
}

fn golf(canvas: &mut Canvas, par: i32, strokes: i32, power: Option<i32>) {
    let par = canvas.string(195).unwrap_or("Par %d").replace("%d", &par.to_string());
    let (label, strokes) = (canvas.string(196).unwrap_or("Strokes"), strokes.to_string());
    for (text, x) in [(&*par, -192), (label, 50), (&strokes, 150)] {
        canvas.text(text, 0, YELLOW, [x, -100], Anchor::TopLeft);
    }
    if let Some(power) = power {
        meter(canvas, (293, [110, 12, 512], [0, 76]), (294, [1, 10, 512], [104, 76]), power);
    }
}

pub(super) fn draw(canvas: &mut Canvas, readout: &Readout, level: u8) {
    match *readout {
        Readout::Health { value, shown_for, is_spike } => {
            health(canvas, value, shown_for, is_spike)
        }
        Readout::Bars(count) => {
            let (icon, text) = match level {
                17 | 18 => ([-192, 76], [-150, 80]),
                _ if GOLF_LEVELS.contains(&level) => ([192, 76], [145, 70]),
                _ => ([-192, -76], [-150, -80]),
            };
            put(canvas, (BAR, ICON, icon));
            number(canvas, count, text);
        }
        Readout::Timer { seconds } => {
            put(canvas, (375, [80, 64, 1024], [0, -80]));
            canvas.text(&seconds.to_string(), 1, WHITE, [0, -90], Anchor::TopCentre);
        }
        Readout::DoorSign { level, is_completed } => door_sign(canvas, level, is_completed),
        Readout::Gauge { of, value, max } => gauge(canvas, of, value, max),
        Readout::Counter { of, value } => counter(canvas, of, value),
        Readout::Icon(Icon::Doll) => put(canvas, (287, [32, 64, 1024], [-60, -70])),
        Readout::Icon(Icon::GoldCoin) => put(canvas, (240, [32, 32, 1024], [-140, -60])),
        Readout::Icon(Icon::GoldEgg) => put(canvas, (245, [32, 32, 1024], [-140, -60])),
        Readout::BalloonSets(earned) => {
            for ((position, _, icon), is_earned) in BALLOONS.into_iter().zip(earned) {
                let place = [50 + 24 * position, 73 - 15 * (position & 1)];
                put(
                    canvas,
                    (if is_earned { icon } else { UNEARNED_BALLOON }, [36, 48, 1024], place),
                );
            }
        }
        Readout::SeesawMeter(value) => {
            meter(canvas, (357, [110, 12, 512], [0, 76]), (358, [1, 8, 512], [127, 76]), value);
        }
        Readout::Golf { par, strokes, power } => golf(canvas, par, strokes, power),
        Readout::Turn { player, hole } => {
            for (word, number, y) in [("Player", player, 60), ("Hole", hole, 80)] {
                let (text, ink) =
                    (format!("{word} {}", number + 1), PLAYERS[player % PLAYERS.len()]);
                canvas.text(&text, 0, ink, [-230, y], Anchor::TopLeft);
            }
        }
        // The rest stand in the world.
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Picture;
    use cartwheel_render::Texture;

    use super::*;
    use crate::reptar::show::canvas::Lettering;
    use crate::reptar::show::sprites::Sprites;

    /// The left, top, right and bottom of a sprite, in the game's pixels under the lens of play.
    fn edges(readout: Readout, sprite: u16) -> [i32; 4] {
        let texture = Texture::from(&Picture::direct(1, 1, vec![[255; 4]]).unwrap());
        let (lettering, sprites) = (Lettering::blank(), Sprites::only(sprite, texture));
        let mut canvas = Canvas::new(vec2(320.0, 240.0), &lettering, &sprites);
        canvas.set_lens(612);
        draw(&mut canvas, &readout, 2);
        let corners = [0, 2].map(|corner| canvas.batches.last().unwrap().vertices[corner].position);
        let [[left, top], [right, bottom]] = corners.map(|it| [(it.x - 160.0) * 1.6, it.y - 120.0]);
        [left, top, right, bottom].map(|edge| edge.round() as i32)
    }

    #[test]
    fn a_gauges_top_is_lowered_as_it_empties_and_never_raised() {
        // 64 by 64 at a depth of 1024, under a projection distance of 315, reaches 31.5 and 19.7.
        let goose = |value| edges(Readout::Gauge { of: Gauge::Goose, value, max: 250 }, 278);
        assert_eq!([250, 125, 999].map(|it| goose(it)[1]), [53, 73, 53]);
        assert_eq!((goose(125)[2] - goose(125)[0], goose(125)[3]), (64, 93));
    }

    #[test]
    fn a_meter_grows_to_the_left_across_its_frame() {
        assert_eq!([0, 1, 2, 110, 220].map(meter_length), [0, 0, 2, 106, 210]);
        let golf =
            |power, sprite| edges(Readout::Golf { par: 3, strokes: 1, power: Some(power) }, sprite);
        let [idle, full, frame] = [golf(1, 294), golf(220, 294), golf(220, 293)];
        assert_eq!([idle[0], idle[2], full[0], full[2], frame[0]], [103, 105, -104, 105, -108]);
    }

    #[test]
    fn the_health_slides_out_over_its_last_second() {
        let health =
            |shown_for| edges(Readout::Health { value: 255, shown_for, is_spike: false }, 260);
        assert_eq!([1000, 300, 0].map(|it| health(it)[0]), [171, 171, 271]);
    }
}

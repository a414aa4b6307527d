//! The screens that stop the level: menus, messages, the score card and the puzzle.

use cartwheel_render::DrawList;
use cartwheel_render::gltf::Queue;
use cartwheel_reptar::text::Strings;
use cartwheel_reptar_game::{Board, GOLFERS, Message, PieceState, Progress, ScoreCard};
use glam::{Affine3A, Mat3, Vec3};

use super::canvas::{Anchor, Canvas, Ink, MENU_LENS, PLAYERS, WHITE, YELLOW};
use super::hud::{BAR, ICON};
use super::moment::{Moment, placed};
use crate::reptar::menu::{Label, Menu, Page};

const PINK: Ink = [198, 23, 93];
const LIGHT_BLUE: Ink = [106, 185, 228];
const GREY: Ink = [70; 3];
const PIECE_ICON: u16 = 292;
const PAUSE_PLACES: [[i32; 2]; 5] = [[-185, -30], [-145, -10], [-60, -30], [30, -10], [80, -30]];
const ANSWER_PLACES: [[i32; 2]; 2] = [[-90, -20], [45, -20]];
const LIST_ROWS: usize = 7;

fn text(canvas: &Canvas, label: &Label) -> String {
    match label {
        Label::String(index, otherwise) => canvas.string(*index).unwrap_or(otherwise).to_owned(),
        Label::Text(text) => text.clone(),
        Label::Setting(name, value) => format!("{}   {value}", text(canvas, name)),
    }
}

/// The line that says how to go on. The game has a model in its gap, where this has the glyph.
fn prompt(canvas: &mut Canvas) {
    let prompt = canvas.string(Strings::CONTINUE_PROMPT).unwrap_or_default();
    canvas.text(&prompt.replacen("     ", " % ", 1), 0, WHITE, [0, 80], Anchor::TopCentre);
}

pub(super) fn menu(canvas: &mut Canvas, menu: &Menu, progress: &Progress) {
    let (heading, count) = (text(canvas, &menu.heading), menu.entries.len());
    let (heading, y) = match menu.page {
        Page::Pause => (heading, -60),
        page if page.is_in_game() => (format!("{}?", heading.trim_end_matches('?')), -55),
        _ => (heading, -85),
    };
    canvas.text(&heading, 1, LIGHT_BLUE, [0, y], Anchor::TopCentre);
    let first = menu.row.saturating_sub(LIST_ROWS / 2).min(count.saturating_sub(LIST_ROWS));
    for (row, (label, item)) in menu.entries.iter().enumerate().skip(first).take(LIST_ROWS) {
        let (place, anchor) = match menu.page {
            Page::Pause => (PAUSE_PLACES[row], Anchor::TopLeft),
            page if page.is_in_game() => (ANSWER_PLACES[row], Anchor::TopLeft),
            _ => ([0, -40 + 20 * (row - first) as i32], Anchor::TopCentre),
        };
        let ink = match (row == menu.row, item) {
            (true, Some(_)) => YELLOW,
            (true, None) => YELLOW.map(|level| level / 3),
            (false, Some(_)) => WHITE,
            (false, None) => GREY,
        };
        canvas.text(&text(canvas, label), 0, ink, place, anchor);
    }
    if menu.page == Page::Audio {
        canvas.text("Left and Right change a volume", 0, WHITE, [0, 80], Anchor::TopCentre);
    }
    if menu.page == Page::Pause {
        let pieces = (PIECE_ICON, progress.pieces.len() as u32, -1);
        for (sprite, count, side) in [pieces, (BAR, progress.unspent_bars(), 1)] {
            canvas.sprite(sprite, ICON, [192 * side, 76]);
            canvas.text(&count.to_string(), 1, WHITE, [140 * side, 78], Anchor::Centre);
        }
    }
}

/// A panel flies in, and then the text shows.
pub(super) fn message<'a>(
    canvas: &mut Canvas<'a>,
    message: Message,
    age: f32,
    list: &mut DrawList<'a>,
) {
    let z = (-17_048.0 + 600.0 * age).min(-500.0);
    if let Some(panel) = &canvas.lettering.panel {
        let eye = placed(Vec3::new(0.0, 30.0, z), Mat3::IDENTITY);
        list.camera =
            Moment { eye, field_of_view: MENU_LENS, ..Moment::default() }.camera(canvas.size);
        let mut queue = Queue::new(&list.camera);
        queue.add(&panel.pose(), Affine3A::IDENTITY);
        queue.append_to(list);
        if z < -500.0 {
            return;
        }
    }
    let is_prize = matches!(message, Message::Piece | Message::Bars(_) | Message::PuzzleDone);
    for (line, string) in (0..).zip(message.strings()) {
        let ink = if is_prize && line > 0 { PINK } else { YELLOW };
        let text = canvas.string(string).unwrap_or_default();
        canvas.text(text, 1, ink, [0, -65 + 25 * line], Anchor::TopCentre);
    }
    prompt(canvas);
}

/// A row for the holes, one for par and one for each player. The game's layout is not published.
pub(super) fn score_card(canvas: &mut Canvas, card: &ScoreCard) {
    let [hole, total, par] = [(123, "Hole"), (124, "Total"), (125, "Par")]
        .map(|(index, word)| text(canvas, &Label::String(index, word)));
    let scores = |strokes: [Option<i32>; 9]| -> Vec<String> {
        let cells = strokes.into_iter().chain([Some(strokes.iter().flatten().sum())]);
        cells.map(|it| it.map_or("-".to_owned(), |it| it.to_string())).collect()
    };
    let numbers = (1..=card.pars.len()).map(|it| it.to_string()).chain([total]).collect();
    let mut rows = vec![(&*hole, LIGHT_BLUE, numbers), (&*par, WHITE, scores(card.pars.map(Some)))];
    for (golfer, ink) in card.golfers.iter().zip(PLAYERS) {
        let name = GOLFERS.iter().find(|it| it.0 == golfer.character).map_or("", |it| it.1);
        rows.push((name, ink, scores(golfer.strokes)));
    }
    for ((name, ink, cells), y) in rows.into_iter().zip((-85..).step_by(25)) {
        canvas.text(name, 0, ink, [-235, y], Anchor::TopLeft);
        for (cell, x) in cells.iter().zip((-115..=141).step_by(32).chain([202])) {
            canvas.text(cell, 0, ink, [x, y], Anchor::TopCentre);
        }
    }
    prompt(canvas);
}

pub(super) fn training(canvas: &mut Canvas, string: u16) {
    canvas.text(canvas.string(string).unwrap_or_default(), 1, LIGHT_BLUE, [0, 0], Anchor::Centre);
}

pub(super) fn puzzle(canvas: &mut Canvas, board: &Board, progress: &Progress) {
    const BOARD: u16 = 350;
    const PIECES: u16 = 314;
    const SHADOWS: u16 = 326;
    const BLANKS: u16 = 338;
    const COVER: u16 = 351;
    canvas.sprite(BOARD, [128, 169, 1024], [-1, 2]);
    let mut pieces: Vec<_> = board.pieces(progress).collect();
    pieces.sort_by_key(|piece| matches!(piece.state, PieceState::Chosen | PieceState::Held));
    for piece in pieces {
        let ([x, y], number) = (piece.position, u16::from(piece.number));
        let (first, depth, lift) = match piece.state {
            PieceState::Missing => (BLANKS, 1536, 0),
            PieceState::InTray => (PIECES, 1536, 2),
            PieceState::Placed => (PIECES, 1024, 0),
            _ => (PIECES, 1024, 4),
        };
        canvas.sprite(SHADOWS + number, [64, 64, depth], [x + lift, y + lift]);
        canvas.sprite(first + number, [64, 64, depth], [x, y]);
    }
    let title = canvas.string(board.title()).unwrap_or_default();
    canvas.text(title, 1, YELLOW, [0, -90], Anchor::TopCentre);
    canvas.text("% choose    @ back", 0, WHITE, [0, 88], Anchor::TopCentre);
    board.covers().for_each(|place| canvas.sprite(COVER, [96, 92, 1024], place));
}

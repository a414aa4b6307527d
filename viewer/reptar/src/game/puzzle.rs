//! The board on which the puzzle's pieces are placed.

use cartwheel_reptar::tables::Puzzle;

use crate::clock::DT;
use crate::pad::{CROSS, TRIANGLE};
use crate::progress::{PIECES, Progress};
use crate::random::Random;
use crate::world::World;

const MOVE_SOUND: u16 = 124;
const BACK_SOUND: u16 = 125;
const ACCEPT_SOUND: u16 = 126;
/// How far a piece moves in a frame, and how far from the centre it may go.
const STEP: [i32; 2] = [7, 3];
const LIMIT: [i32; 2] = [200, 76];
/// How near its slot a piece must be, in the pixels of a screen 320 wide.
const SNAP: i64 = 10;
/// How long a finished board stays before it can be left.
const LINGER: i32 = 150;
/// The tiles that cover the screen as the board comes and goes: seven by five, from a corner.
const TILES: usize = 35;
const TILE_COLUMNS: i32 = 7;
const FIRST_TILE: [i32; 2] = [-267, -104];
const TILE_PITCH: [i32; 2] = [89, 52];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Choosing(u8),
    Moving(u8, [i32; 2]),
    Done { linger: i32 },
}

/// The puzzle's board, while it is open.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Board {
    tray: [[i32; 2]; PIECES as usize],
    slots: [[i32; 2]; PIECES as usize],
    stage: Stage,
    /// The tiles in the order in which they close, and how many are closed.
    tiles: Vec<i32>,
    covered: usize,
    is_closing: bool,
}

/// What has become of a piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceState {
    /// It has not been earned.
    Missing,
    /// It waits in the tray.
    InTray,
    /// It waits, and the choice is on it.
    Chosen,
    /// It is being moved.
    Held,
    /// It is in its slot.
    Placed,
}

/// One piece of the puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// From 0 to 11.
    pub number: u8,
    /// Where it is, in pixels from the centre of the 512×240 screen.
    pub position: [i32; 2],
    /// Where it belongs.
    pub slot: [i32; 2],
    /// What has become of it.
    pub state: PieceState,
}

fn loose(progress: &Progress) -> Vec<u8> {
    let is_loose =
        |piece: &u8| progress.pieces.contains(piece) && !progress.placed_pieces.contains(piece);
    (0..PIECES).filter(is_loose).collect()
}

impl Board {
    pub(super) fn new(puzzle: &Puzzle, progress: &Progress, random: &mut Random) -> Self {
        let [tray, slots] = [puzzle.tray, puzzle.slots].map(|all| all.map(|it| it.map(i32::from)));
        let mut tiles: Vec<_> = (0..TILES as i32).collect();
        tiles.sort_by_cached_key(|_| random.draw());
        let stage = Stage::Done { linger: 0 };
        let mut board = Self { tray, slots, stage, tiles, covered: TILES, is_closing: false };
        board.offer(progress);
        board
    }

    fn offer(&mut self, progress: &Progress) {
        self.stage = match loose(progress)[..] {
            [] => Stage::Done { linger: LINGER },
            [only] => self.holding(only),
            [first, ..] => Stage::Choosing(first),
        };
    }

    fn holding(&self, piece: u8) -> Stage {
        Stage::Moving(piece, self.tray[usize::from(piece)])
    }

    /// Plays a frame, and returns whether the board is still open.
    pub(super) fn tick(&mut self, world: &mut World) -> bool {
        match (self.is_closing, self.covered) {
            (true, TILES) => return false,
            (true, _) => self.covered += 1,
            (false, 0) => self.is_closing = !self.answer_pad(world),
            (false, _) => self.covered -= 1,
        }
        true
    }

    /// Returns whether the player stays.
    fn answer_pad(&mut self, world: &mut World) -> bool {
        let (input, loose) = (world.input, loose(&world.progress));
        let (accepts, backs_out) = (input.presses(CROSS), input.presses(TRIANGLE));
        match &mut self.stage {
            Stage::Done { linger } => {
                *linger = (*linger - DT).max(0);
                return *linger > 0 || !(accepts || backs_out);
            }
            Stage::Moving(piece, _) if backs_out && loose.len() > 1 => {
                world.sound(BACK_SOUND);
                self.stage = Stage::Choosing(*piece);
            }
            _ if backs_out => {
                world.sound(BACK_SOUND);
                return false;
            }
            &mut Stage::Choosing(piece) if accepts => {
                world.sound(ACCEPT_SOUND);
                self.stage = self.holding(piece);
            }
            Stage::Choosing(piece) if input.nudges() => {
                world.sound(MOVE_SOUND);
                *piece =
                    *loose.iter().find(|&next| next > piece).or(loose.first()).unwrap_or(piece);
            }
            Stage::Choosing(_) => {}
            &mut Stage::Moving(piece, position) if accepts => {
                self.try_to_place(piece, position, world)
            }
            Stage::Moving(_, position) => {
                for (axis, tilt) in
                    [input.stick.x, -input.stick.z].into_iter().enumerate().filter(|it| it.1 != 0)
                {
                    position[axis] = (position[axis] + STEP[axis] * tilt.signum())
                        .clamp(-LIMIT[axis], LIMIT[axis]);
                }
            }
        }
        true
    }

    fn try_to_place(&mut self, piece: u8, position: [i32; 2], world: &mut World) {
        let [x, y] =
            [0, 1].map(|axis| i64::from(self.slots[usize::from(piece)][axis] - position[axis]));
        if (x * 320 / 512).pow(2) + y * y <= SNAP * SNAP {
            world.sound(ACCEPT_SOUND);
            world.progress.placed_pieces.insert(piece);
            self.offer(&world.progress);
        } else {
            world.sound(MOVE_SOUND);
            self.stage = self.holding(piece);
        }
    }

    /// The index of its title among the strings.
    pub fn title(&self) -> u16 {
        match self.stage {
            Stage::Choosing(_) => 94,
            Stage::Moving(..) => 95,
            Stage::Done { .. } => 96,
        }
    }

    /// The places of the tiles that cover it.
    pub fn covers(&self) -> impl Iterator<Item = [i32; 2]> {
        self.tiles[..self.covered].iter().map(|tile| {
            let cell = [tile % TILE_COLUMNS, tile / TILE_COLUMNS];
            [0, 1].map(|axis| FIRST_TILE[axis] + TILE_PITCH[axis] * cell[axis])
        })
    }

    /// All twelve pieces.
    pub fn pieces(&self, progress: &Progress) -> impl Iterator<Item = Piece> {
        (0..PIECES).map(move |number| {
            let [tray, slot] = [self.tray, self.slots].map(|all| all[usize::from(number)]);
            let (state, position) = match self.stage {
                _ if !progress.pieces.contains(&number) => (PieceState::Missing, tray),
                _ if progress.placed_pieces.contains(&number) => (PieceState::Placed, slot),
                Stage::Moving(piece, position) if piece == number => (PieceState::Held, position),
                Stage::Choosing(piece) if piece == number => (PieceState::Chosen, tray),
                _ => (PieceState::InTray, tray),
            };
            Piece { number, position, slot, state }
        })
    }
}

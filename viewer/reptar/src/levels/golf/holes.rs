//! The nine holes of golf, in the order in which they are played.

use crate::maths::Vector;

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Hole {
    pub level: u8,
    pub par: i32,
    pub character: u16,
    pub opening: u8,
    pub start: Vector,
}

const fn hole(level: u8, par: i32, character: u16, opening: u8, [x, y, z]: [i32; 3]) -> Hole {
    Hole { level, par, character, opening, start: Vector::new(x, y, z) }
}

pub(crate) const HOLES: [Hole; 9] = [
    hole(25, 4, 1, 31, [35382, 11, 12372]),
    hole(28, 5, 2, 81, [38387, -124, 8978]),
    hole(24, 4, 3, 30, [35197, 215, 2194]),
    hole(29, 5, 5, 82, [53580, -142, -9917]),
    hole(23, 5, 4, 29, [43692, -138, -15253]),
    hole(30, 5, 1, 83, [37468, 11, -10897]),
    hole(26, 4, 2, 32, [35502, -98, 12393]),
    hole(31, 5, 3, 84, [36284, -215, -9095]),
    hole(27, 3, 1, 33, [43693, -2037, 11334]),
];

//! The characters: four young animals and a clockwork guard, all on one skeleton.

use cartwheel_reptar::hierarchy::{Hierarchy, Part};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::template::{Template, TouchRoutine};

use super::art::Textures;
use super::sculpting::Piece::{Ball, Block, Drum};
use super::sculpting::{Centimetres, in_game, in_model, metres, model};

/// The animation channels. Each limb has three, from its top, and the game knows 12, 15 and 16.
pub(super) const HIPS: u8 = 1;
pub(super) const CHEST: u8 = 2;
pub(super) const LEGS: [u8; 2] = [3, 6];
pub(super) const ARMS: [u8; 2] = [10, 13];
pub(super) const HEAD: u8 = 16;

/// The length of a thigh and of a shin, and the height of the hips, in centimetres.
pub(super) const LEG_BONE: i16 = 12;
pub(super) const HIP_HEIGHT: i16 = 32;

const CREAM: u32 = 0xFFF4E0;
const INK: u32 = 0x282030;
const PINK: u32 = 0xF8A0A8;

/// A character, by the number that gives it its part in the game's rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Character {
    /// The player.
    Fox = 1,
    Bear = 2,
    /// The player's rival.
    Rabbit = 3,
    /// A follower.
    Puppy = 6,
    /// A guard.
    Robot = 35,
}

impl Character {
    pub(super) const ALL: [Self; 5] =
        [Self::Fox, Self::Bear, Self::Rabbit, Self::Puppy, Self::Robot];

    /// The number of its template.
    pub(super) fn template_number(self) -> u16 {
        match self {
            Self::Fox => 11,
            Self::Bear => 2,
            Self::Rabbit => 1,
            Self::Puppy => 9,
            Self::Robot => 15,
        }
    }

    pub(super) fn template(self) -> Template {
        let (health, range, wait, speed_index) = (255, 2500, 400, 3);
        Template {
            parameters: [health, range, wait, speed_index, 0, 0],
            on_touch: TouchRoutine::HitCharacter,
            value: if self == Self::Robot { 42 } else { 0 },
            ..Template::character(self as u8)
        }
    }

    /// The colours of its fur, shirt, trousers and shoes.
    fn colors(self) -> [u32; 4] {
        match self {
            Self::Fox => [0xFF9038, 0x38B8B0, 0x3860B0, 0xF05048],
            Self::Bear => [0xB87848, 0xFFD048, 0x48A058, 0x4880D8],
            Self::Rabbit => [0xF0E8F8, 0xF078A0, 0x8858C0, 0xFFD048],
            Self::Puppy => [0xF0D0A0, 0xF05848, 0x586078, 0xFFFFFF],
            Self::Robot => [0xB8C8D8, 0x7088A8, 0x506078, 0xF0A030],
        }
    }

    #[rustfmt::skip]
    fn head(self, textures: &Textures) -> Model {
        let fur = self.colors()[0];
        let ears = match self {
            Self::Fox => [Drum([11, 27, 0], [19, 23, 0], fur), Drum([11, 31, 3], [11, 15, 0], CREAM)],
            Self::Bear => [Ball([16, 35, 0], [16, 16, 9], fur), Ball([16, 35, 3], [9, 9, 6], PINK)],
            Self::Rabbit => [Ball([8, 47, 0], [12, 34, 7], fur), Ball([8, 48, 2], [6, 24, 6], PINK)],
            Self::Puppy => [Ball([22, 19, 0], [11, 28, 17], 0x885030), Ball([9, 29, 14], [7, 3, 4], 0x885030)],
            Self::Robot => return model(
                &[Block([0, 2, 0], [38, 30, 32], fur), Block([0, 15, 16], [32, 13, 2], INK), Block([0, 6, 16], [16, 4, 2], CREAM),
                  Drum([0, 32, 0], [3, 10, 3], INK), Ball([0, 44, 0], [9; 3], 0xFF4840)],
                &[Block([8, 18, 17], [7, 7, 2], 0x80FFE0), Ball([20, 17, 0], [8, 14, 14], 0xF0A030)],
                textures,
            ),
        };
        let face = [Ball([0, 19, 0], [44, 38, 38], fur), Ball([0, 11, 15], [22, 13, 18], CREAM), Block([0, 12, 23], [6, 4, 4], INK)];
        let eyes = [Ball([9, 23, 15], [11, 13, 6], 0xFFFFFF), Ball([8, 23, 17], [7, 9, 5], INK)];
        model(&face, &[ears, eyes].concat(), textures)
    }

    /// Its skeleton. Its models are added to `models`.
    #[rustfmt::skip]
    pub(super) fn build(self, models: &mut Models, textures: &Textures) -> Hierarchy {
        let [fur, shirt, trousers, shoes] = self.colors();
        let tail = match self {
            Self::Fox => [Ball([0, 6, -21], [16, 17, 28], fur), Ball([0, 9, -33], [11, 12, 14], CREAM)],
            Self::Robot => [Block([0, 6, -18], [3, 3, 16], shoes), Ball([0, 7, -27], [3, 20, 9], shoes)],
            _ => [Ball([0, 1, -13], [11; 3], fur), Ball([0, 2, -17], [7; 3], CREAM)],
        };
        let build = |single: &[_], paired: &[_]| model(single, paired, textures);
        let shapes = [
            build(&[Ball([0, 2, 0], [28, 19, 25], trousers), tail[0], tail[1]], &[]),
            build(&[Ball([0, 10, 0], [28, 32, 25], shirt), Ball([0, 23, 0], [23, 8, 22], shoes), Ball([0, 14, 12], [4; 3], CREAM), Ball([0, 7, 12], [4; 3], CREAM)], &[]),
            self.head(textures),
            build(&[Ball([0, -4, 0], [11, 17, 11], shirt)], &[]),
            build(&[Drum([0, -9, 0], [7, 11, 7], fur)], &[]),
            build(&[Ball([0, -3, 0], [11, 10, 11], CREAM)], &[]),
            build(&[Ball([0, -5, 0], [13, 21, 13], trousers)], &[]),
            build(&[Drum([0, -LEG_BONE, 0], [8, 14, 8], fur)], &[]),
            build(&[Ball([0, -1, 3], [13, 11, 20], shoes), Ball([0, -4, 3], [14, 5, 22], CREAM)], &[]),
        ];
        let first_model = 1000 + 10 * self as u16;
        models.0.extend((first_model..).zip(shapes));

        let mut hierarchy = Hierarchy::default();
        let mut joint = |channel, depth, offset: Centimetres, shape: u16| {
            hierarchy.channels.insert(channel, hierarchy.parts.len() as u8);
            let (offset, model) = (in_game(metres(offset)), (first_model + shape).into());
            hierarchy.parts.push(Part { depth, offset, model });
        };
        joint(HIPS, 1, [0, HIP_HEIGHT, 0], 0);
        joint(CHEST, 2, [0, 4, 0], 1);
        joint(HEAD, 3, [0, 23, 0], 2);
        for (arm, side) in ARMS.into_iter().zip([-1, 1]) {
            joint(arm, 3, [14 * side, 18, 0], 3);
            joint(arm + 1, 4, [0, -10, 0], 4);
            joint(arm + 2, 5, [0, -9, 0], 5);
        }
        for (leg, side) in LEGS.into_iter().zip([-1, 1]) {
            joint(leg, 2, [7 * side, -2, 0], 6);
            joint(leg + 1, 3, [0, -LEG_BONE, 0], 7);
            joint(leg + 2, 4, [0, -LEG_BONE, 0], 8);
        }
        let corners = [[-24, -HIP_HEIGHT, -20], [24, 66, 24]];
        Hierarchy { body: Bounds::around(corners.map(|it| in_model(metres(it)))), ..hierarchy }
    }
}

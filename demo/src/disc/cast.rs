//! The characters: five young animals, a puppy and a clockwork guard, all with the same joints.

use cartwheel_reptar::hierarchy::{Hierarchy, Part};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::template::{Template, TouchRoutine};

use super::art::Textures;
use super::sculpting::Piece::{self, Ball, Block, Drum};
use super::sculpting::{Centimetres, in_game, in_model, metres, model, scaled};

/// The animation channels. Each limb has three, from its top, and the game knows 12, 15 and 16.
pub(super) const HIPS: u8 = 1;
pub(super) const CHEST: u8 = 2;
pub(super) const LEGS: [u8; 2] = [3, 6];
pub(super) const ARMS: [u8; 2] = [10, 13];
pub(super) const HEAD: u8 = 16;

/// The length of a thigh and of a shin, and the height of the hips, in centimetres.
pub(super) const LEG_BONE: i16 = 12;
pub(super) const HIP_HEIGHT: i16 = 32;

/// The models that the levels' rules put on a neck: the dog's own head, the same with a ball in its
/// mouth, and the seeker's.
const DOG_HEAD: u16 = 79;
const DOG_HEAD_WITH_BALL: u16 = 1212;
const SEEKER_HEAD: u16 = 1237;

const CREAM: u32 = 0xFFF4E0;
const INK: u32 = 0x282030;
const PINK: u32 = 0xF8A0A8;
const SNOUT: [Piece; 2] =
    [Ball([0, 11, 15], [22, 13, 18], CREAM), Block([0, 12, 23], [6, 4, 4], INK)];

/// A character, by the number that gives it its part in the game's rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Character {
    /// The player.
    Fox = 1,
    Bear = 2,
    /// The player's rival.
    Rabbit = 3,
    Kitten = 4,
    Mouse = 5,
    /// A follower, on four legs.
    Puppy = 6,
    /// A guard.
    Robot = 35,
}

impl Character {
    pub(super) const ALL: [Self; 7] =
        [Self::Fox, Self::Bear, Self::Rabbit, Self::Kitten, Self::Mouse, Self::Puppy, Self::Robot];

    /// The id by which the levels' rules and the cinematics name it.
    pub(super) fn id(self) -> u16 {
        match self {
            Self::Fox => 1492,
            Self::Bear => 1776,
            Self::Rabbit => 600,
            Self::Kitten => 609,
            Self::Mouse => 608,
            Self::Puppy => 14,
            Self::Robot => 0,
        }
    }

    pub(super) fn scale(self) -> f32 {
        if self == Self::Robot { 1.7 } else { 1.0 }
    }

    /// The number of its template.
    pub(super) fn template_number(self) -> u16 {
        match self {
            Self::Fox => 11,
            Self::Bear => 2,
            Self::Rabbit => 1,
            Self::Kitten => 6,
            Self::Mouse => 7,
            Self::Puppy => 9,
            Self::Robot => 15,
        }
    }

    pub(super) fn template(self) -> Template {
        let (health, wait) = (255, 150);
        let (range, speed_index) = match self {
            Self::Puppy => (8000, 4),
            Self::Robot => (4500, 3),
            _ => (2000, 4),
        };
        Template {
            parameters: [health, range, wait, speed_index, 0, 0],
            // A runner who staggered at each touch could be held up for ever.
            on_touch: if self == Self::Robot {
                TouchRoutine::HitCharacter
            } else {
                TouchRoutine::None
            },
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
            Self::Kitten => [0x9098A8, 0x50B058, 0xF05848, 0xFFF4E0],
            Self::Mouse => [0xD8B898, 0x4890E0, 0xF0A030, 0xF05048],
            Self::Puppy => [0xF0D0A0, 0xF0D0A0, 0xF0D0A0, 0xB88858],
            Self::Robot => [0xB8C8D8, 0x7088A8, 0x506078, 0xF0A030],
        }
    }

    #[rustfmt::skip]
    fn head(self, snout: [Piece; 2], textures: &Textures) -> Model {
        let fur = self.colors()[0];
        let ears = match self {
            Self::Fox => [Drum([11, 27, 0], [19, 23, 0], fur), Drum([11, 31, 3], [11, 15, 0], CREAM)],
            Self::Bear => [Ball([16, 35, 0], [16, 16, 9], fur), Ball([16, 35, 3], [9, 9, 6], PINK)],
            Self::Rabbit => [Ball([8, 47, 0], [12, 34, 7], fur), Ball([8, 48, 2], [6, 24, 6], PINK)],
            Self::Kitten => [Drum([13, 29, 0], [17, 16, 0], fur), Block([15, 11, 19], [14, 1, 1], CREAM)],
            Self::Mouse => [Ball([20, 37, 0], [23, 25, 7], fur), Ball([20, 37, 2], [10, 15, 6], PINK)],
            Self::Puppy => [Ball([22, 19, 0], [11, 28, 17], 0x885030), Ball([9, 29, 14], [7, 3, 4], 0x885030)],
            Self::Robot => return model(
                &[Block([0, 2, 0], [38, 30, 32], fur), Block([0, 15, 16], [32, 13, 2], INK), Block([0, 6, 16], [16, 4, 2], CREAM),
                  Drum([0, 32, 0], [3, 10, 3], INK), Ball([0, 44, 0], [9; 3], 0xFF4840)],
                &[Block([8, 18, 17], [7, 7, 2], 0x80FFE0), Ball([20, 17, 0], [8, 14, 14], 0xF0A030)],
                textures,
            ),
        };
        let face = [Ball([0, 19, 0], [44, 38, 38], fur), snout[0], snout[1]];
        let eyes = [Ball([9, 23, 15], [11, 13, 6], 0xFFFFFF), Ball([8, 23, 17], [7, 9, 5], INK)];
        if self == Self::Fox {
            let mut head = model(&face, &ears, textures);
            head.faces.extend(super::face::features());
            return head;
        }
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
        let mut shapes = [
            build(&[Ball([0, 2, 0], [28, 19, 25], trousers), tail[0], tail[1]], &[]),
            build(&[Ball([0, 10, 0], [28, 32, 25], shirt), Ball([0, 23, 0], [23, 8, 22], shoes), Ball([0, 14, 12], [4; 3], CREAM), Ball([0, 7, 12], [4; 3], CREAM)], &[]),
            self.head(SNOUT, textures),
            build(&[Ball([0, -4, 0], [11, 17, 11], shirt)], &[]),
            build(&[Drum([0, -9, 0], [7, 11, 7], fur)], &[]),
            build(&[Ball([0, -3, 0], [11, 10, 11], CREAM)], &[]),
            build(&[Ball([0, -5, 0], [13, 21, 13], trousers)], &[]),
            build(&[Drum([0, -LEG_BONE, 0], [8, 14, 8], fur)], &[]),
            build(&[Ball([0, -1, 3], [13, 11, 20], shoes), Ball([0, -4, 3], [14, 5, 22], CREAM)], &[]),
        ];
        let first_model = 1000 + 10 * self as u16;
        let mut ids: [u16; 9] = std::array::from_fn(|shape| first_model + shape as u16);
        // The offsets of the chest, the head and an arm, an arm's shapes and bones, and the nose's z.
        let mut frame = ([[0, 4, 0], [0, 23, 0], [14, 18, 0]], 3, [10, 9], 24);
        if self == Self::Puppy {
            frame = ([[0, 2, 48], [0, 6, 20], [9, -4, 0]], 6, [LEG_BONE; 2], 100);
            shapes[0] = build(&[Ball([0, 6, 12], [34, 32, 60], fur), Drum([0, 14, -14], [9, 26, 2], 0x885030), Ball([0, 17, 16], [24, 14, 28], 0x885030)], &[]);
            shapes[1] = build(&[Ball([0, 5, -6], [36, 34, 54], fur), Ball([0, 11, 14], [32, 26, 14], 0xF05848)], &[]);
            ids[2] = DOG_HEAD;
            models.0.insert(DOG_HEAD_WITH_BALL, self.head([Ball([0, 4, 26], [23, 30, 30], 0xF05848), SNOUT[1]], textures));
        } else if self == Self::Bear {
            models.0.insert(SEEKER_HEAD, shapes[2].clone());
        }
        models.0.extend(ids.into_iter().zip(shapes.map(|shape| scaled(shape, self.scale()))));

        let ([chest, head, [arm_x, arm_y, _]], arm_shape, [upper_arm, forearm], front) = frame;
        let mut hierarchy = Hierarchy::default();
        let mut joint = |channel, depth, offset: Centimetres, shape: usize| {
            hierarchy.channels.insert(channel, hierarchy.parts.len() as u8);
            let offset = in_game(metres(offset) * self.scale());
            hierarchy.parts.push(Part { depth, offset, model: ids[shape].into() });
        };
        joint(HIPS, 1, [0, HIP_HEIGHT, 0], 0);
        joint(CHEST, 2, chest, 1);
        joint(HEAD, 3, head, 2);
        for (arm, side) in ARMS.into_iter().zip([-1, 1]) {
            joint(arm, 3, [arm_x * side, arm_y, 0], arm_shape);
            joint(arm + 1, 4, [0, -upper_arm, 0], arm_shape + 1);
            joint(arm + 2, 5, [0, -forearm, 0], arm_shape + 2);
        }
        for (leg, side) in LEGS.into_iter().zip([-1, 1]) {
            joint(leg, 2, [7 * side, -2, 0], 6);
            joint(leg + 1, 3, [0, -LEG_BONE, 0], 7);
            joint(leg + 2, 4, [0, -LEG_BONE, 0], 8);
        }
        let corners = [[-24, -HIP_HEIGHT, -20], [24, 66, front]].map(|it| in_model(metres(it) * self.scale()));
        Hierarchy { body: Bounds::around(corners), ..hierarchy }
    }
}

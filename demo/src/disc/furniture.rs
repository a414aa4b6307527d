//! The furniture and the toys. Each faces −z, and its number is both its template's and its model's.

use cartwheel_reptar::model::Model;
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::template::{ObjectClass, Template, TemplateFlags, TouchRoutine, UseRoutine};
use glam::{Vec3, vec3};

use super::art::{Art, Textures};
use super::sculpting::Piece::{Ball, Block, Drum, Printed};
use super::sculpting::{Centimetres, in_model, metres, model};

const OAK: u32 = 0xC88C50;
const WALNUT: u32 = 0x885834;
const WHITE: u32 = 0xFFFAF0;
const RED: u32 = 0xF05848;
const YELLOW: u32 = 0xFFD048;
const BLUE: u32 = 0x4890E0;
const TEAL: u32 = 0x38A8A8;
const GREEN: u32 = 0x50B058;
const PINK: u32 = 0xF898B0;
const STEEL: u32 = 0xB8C4D0;
const SLATE: u32 = 0x404858;

/// A type of object. Those above 300 have the numbers by which the game's rules know their like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Prop {
    Sofa = 20,
    LowTable,
    Lamp,
    Bookcase,
    Television,
    Plant,
    Rug,
    Painting,
    Window,
    Counter,
    Cooker,
    Fridge,
    Table,
    Stool,
    Bed,
    Chest,
    Tree,
    Sandpit,
    Flowers,
    BlockA,
    BlockB,
    BlockC,
    Rings,
    Top,
    ToyDrum,
    Train,
    Biscuit,
    Gate,
    Doormat,
    Dresser,
    Kennel,
    Bench,
    Bush,
    Toadstool,
    Lantern,
    Bunting,
    Cake,
    SlidingDoor = 337,
    RaceDoor = 442,
    HidingDoor = 498,
    PuzzleBoard = 581,
    BeachBall = 678,
    Star = 835,
    Base = 1032,
}

impl Prop {
    pub(super) fn model(self, textures: &Textures) -> Model {
        let model = self.look(textures);
        let bounds =
            |corners: &[Centimetres; 2]| Bounds::around(corners.map(|it| in_model(metres(it))));
        match self.solids() {
            [] => model,
            solids => Model { boxes: solids.iter().map(bounds).collect(), ..model },
        }
    }

    /// The boxes by which it collides, where the one around it would be wrong.
    #[rustfmt::skip]
    fn solids(self) -> &'static [[Centimetres; 2]] {
        match self {
            Self::Sofa => &[[[-152, 0, -58], [152, 58, 22]], [[-152, 0, 22], [152, 116, 56]]],
            Self::LowTable => &[[[-75, 0, -38], [75, 46, 38]]],
            Self::Table => &[[[-62, 0, -62], [62, 78, 62]]],
            Self::Bed => &[[[-80, 0, -124], [80, 55, 124]]],
            Self::Bench => &[[[-90, 0, -28], [90, 42, 28]]],
            Self::Sandpit => &[[[-114, 0, -113], [114, 16, 113]]],
            Self::Tree => &[[[-24, 0, -24], [24, 190, 24]]],
            Self::Lamp | Self::Lantern => &[[[-16, 0, -16], [16, 190, 16]]],
            Self::Base => &[[[-130, -20, -130], [130, 200, 130]]],
            _ => &[],
        }
    }

    /// Where its light comes from, and its colour. That takes few texels past white, which glTF
    /// could not show.
    pub(super) fn glow(self) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Lamp => Some((vec3(0.0, 1.3, 0.0), vec3(50.0, 42.0, 16.0))),
            Self::Lantern => Some((vec3(0.0, 0.8, 0.0), vec3(46.0, 56.0, 14.0))),
            Self::Window => Some((vec3(0.0, -0.3, -1.8), vec3(28.0, 28.0, 22.0))),
            _ => None,
        }
    }

    #[rustfmt::skip]
    fn look(self, textures: &Textures) -> Model {
        let build = |single: &[_], paired: &[_]| model(single, paired, textures);
        let cube = |letter| build(&[Printed([0, -22, 0], [44; 3], Art::Letter(letter))], &[]);
        let door = |color, sign| build(
            &[Block([0, 0, 0], [150, 236, 8], WHITE), Block([0, 0, -4], [126, 224, 8], color),
              Ball([46, 100, -12], [12; 3], YELLOW), Printed([0, 140, -9], [56, 56, 0], sign)],
            &[Block([26, 20, -8], [36, 64, 4], color)],
        );
        match self {
            Self::Sofa => build(
                &[Block([0, 8, 0], [280, 32, 110], 0xD05840), Block([0, 40, 42], [280, 76, 26], 0xD05840),
                  Ball([-84, 80, 14], [52, 48, 22], YELLOW), Ball([84, 80, 14], [52, 48, 22], TEAL)],
                &[Block([60, 40, -12], [116, 18, 84], 0xF07858), Block([136, 8, -2], [32, 72, 116], 0xE06848),
                  Block([130, 0, -44], [12, 8, 12], WALNUT), Block([60, 58, 26], [114, 52, 12], 0xF07858)],
            ),
            Self::LowTable => build(
                &[Block([0, 38, 0], [150, 8, 76], WALNUT), Block([-30, 46, 0], [40, 6, 30], BLUE), Drum([36, 46, 4], [12, 14, 16], WHITE)],
                &[Block([64, 0, 28], [9, 38, 9], WALNUT), Block([64, 0, -28], [9, 38, 9], WALNUT)],
            ),
            Self::Lamp => build(&[Drum([0, 0, 0], [46, 6, 40], WALNUT), Drum([0, 6, 0], [6, 150, 6], WALNUT), Drum([0, 150, 0], [76, 50, 44], 0xFFF0A0)], &[]),
            Self::Bookcase => build(
                &[Block([0, 0, 22], [164, 190, 6], WALNUT), Block([0, 0, 0], [164, 12, 48], OAK), Block([0, 66, 0], [164, 6, 48], OAK),
                  Block([0, 126, 0], [164, 6, 48], OAK), Block([0, 186, 0], [182, 8, 54], OAK),
                  Block([-66, 12, 0], [18, 44, 36], RED), Block([-46, 12, 0], [18, 38, 36], YELLOW), Block([-26, 12, 0], [18, 46, 36], BLUE),
                  Block([40, 12, 0], [56, 28, 38], TEAL), Block([66, 72, 0], [18, 42, 36], GREEN), Block([46, 72, 0], [18, 46, 36], PINK),
                  Block([26, 72, 0], [18, 36, 36], WHITE), Ball([-40, 86, -4], [23, 28, 23], BLUE), Block([-62, 132, 0], [22, 40, 36], TEAL),
                  Block([-38, 132, 0], [20, 44, 36], RED), Drum([36, 132, -4], [16, 32, 26], YELLOW)],
                &[Block([85, 0, 0], [8, 186, 50], OAK)],
            ),
            Self::Television => build(
                &[Block([0, 0, 0], [170, 44, 60], WALNUT), Block([0, 44, 0], [120, 88, 50], SLATE), Printed([0, 52, -26], [100, 72, 0], Art::Landscape)],
                &[Block([41, 7, -30], [74, 30, 4], OAK), Drum([14, 132, 0], [4, 40, 2], STEEL)],
            ),
            Self::Plant => build(&[Drum([0, 0, 0], [36, 44, 52], 0xD87048), Ball([0, 100, 0], [54, 96, 54], GREEN)], &[Ball([22, 70, -6], [46, 56, 46], 0x409850)]),
            Self::Rug => build(&[Printed([0, 0, 0], [420, 0, 340], Art::Rug)], &[]),
            Self::Painting => build(&[Block([0, 0, 0], [132, 104, 6], WALNUT), Printed([0, 8, -4], [116, 88, 0], Art::Landscape)], &[]),
            Self::Window => build(
                &[Printed([0, 8, 0], [184, 134, 0], Art::Glass), Block([0, 0, -4], [200, 8, 26], WHITE), Block([0, 142, 0], [200, 8, 12], WHITE),
                  Block([0, 8, 0], [6, 134, 8], WHITE), Block([0, 72, 0], [184, 6, 6], WHITE)],
                &[Block([96, 8, 0], [8, 134, 12], WHITE), Block([116, -14, -14], [36, 172, 8], RED)],
            ),
            Self::Counter => build(
                &[Block([0, 0, 0], [300, 88, 80], TEAL), Block([0, 88, -2], [306, 8, 88], WHITE), Block([0, 96, -4], [84, 1, 52], 0x8098B0),
                  Block([0, 96, 30], [6, 28, 6], STEEL), Block([0, 124, 20], [6, 6, 26], STEEL), Block([0, 10, -41], [88, 70, 4], 0x58C8C0),
                  Drum([-104, 96, 0], [28, 26, 18], RED), Drum([104, 96, 0], [20, 10, 40], YELLOW)],
                &[Block([98, 10, -41], [88, 70, 4], 0x58C8C0), Block([66, 60, -45], [8, 8, 6], WHITE)],
            ),
            Self::Cooker => build(
                &[Block([0, 0, 0], [100, 94, 84], WHITE), Block([0, 16, -42], [76, 48, 4], SLATE), Drum([24, 96, 0], [32, 22, 34], RED)],
                &[Drum([24, 94, 0], [38, 2, 38], SLATE), Block([24, 76, -43], [10, 10, 6], RED)],
            ),
            Self::Fridge => build(
                &[Block([0, 0, 0], [104, 200, 84], 0xD8E8F0), Block([0, 6, -44], [100, 122, 6], WHITE), Block([0, 132, -44], [100, 64, 6], WHITE),
                  Block([38, 80, -50], [6, 40, 6], STEEL), Block([38, 140, -50], [6, 26, 6], STEEL), Printed([-10, 70, -48], [48, 36, 0], Art::Landscape)],
                &[],
            ),
            Self::Table => build(
                &[Drum([0, 0, 0], [70, 10, 20], OAK), Drum([0, 10, 0], [16, 60, 16], OAK), Drum([0, 70, 0], [150, 8, 150], OAK), Drum([0, 78, 0], [22, 18, 22], PINK)],
                &[Drum([46, 78, 0], [28, 3, 34], WHITE)],
            ),
            Self::Stool => build(&[Drum([0, 0, 0], [40, 36, 26], WHITE), Drum([0, 36, 0], [50, 10, 50], RED)], &[]),
            Self::Bed => build(
                &[Block([0, 14, 0], [150, 18, 240], OAK), Block([0, 32, 0], [142, 16, 232], WHITE), Block([0, 26, -34], [154, 28, 160], YELLOW),
                  Block([0, 26, 40], [158, 31, 26], RED), Ball([0, 56, 86], [96, 24, 50], WHITE), Block([0, 14, 120], [150, 90, 8], OAK), Block([0, 14, -120], [150, 52, 8], OAK)],
                &[Block([78, 0, 120], [12, 116, 12], WALNUT), Block([78, 0, -120], [12, 76, 12], WALNUT), Ball([78, 122, 120], [20; 3], RED)],
            ),
            Self::Chest => build(
                &[Block([0, 0, 0], [130, 56, 70], RED), Block([0, 56, 0], [138, 12, 78], YELLOW), Printed([0, 8, -36], [40, 40, 0], Art::Sparkle(0))],
                &[Block([48, 0, 0], [10, 56, 74], WHITE)],
            ),
            Self::Tree => build(
                &[Drum([0, 0, 0], [50, 270, 28], WALNUT), Ball([0, 340, 0], [220, 180, 220], 0x68C058)],
                &[Ball([72, 295, -16], [150, 120, 160], 0x50A850)],
            ),
            Self::Dresser => build(
                &[Block([0, 0, 0], [150, 122, 84], WHITE), Block([0, 122, 0], [160, 8, 90], OAK), Block([0, 10, -42], [130, 30, 4], PINK),
                  Block([0, 46, -42], [130, 30, 4], YELLOW), Block([0, 82, -42], [130, 30, 4], TEAL)],
                &[Ball([34, 25, -46], [9; 3], WALNUT), Ball([34, 61, -46], [9; 3], WALNUT), Ball([34, 97, -46], [9; 3], WALNUT)],
            ),
            Self::Kennel => build(
                &[Block([0, 0, 0], [130, 100, 130], RED), Block([0, 0, -65], [60, 78, 2], 0x302028), Block([0, 100, 0], [156, 14, 150], SLATE),
                  Block([0, 114, 0], [112, 14, 150], SLATE), Block([0, 128, 0], [64, 14, 150], SLATE), Block([0, 82, -66], [40, 12, 2], WHITE)],
                &[],
            ),
            Self::Bench => build(
                &[Block([0, 34, 0], [180, 8, 56], OAK), Block([0, 56, 26], [180, 14, 5], OAK), Block([0, 76, 26], [180, 14, 5], OAK)],
                &[Block([74, 0, 0], [8, 34, 48], SLATE), Block([74, 34, 30], [8, 58, 5], SLATE)],
            ),
            Self::Bush => build(
                &[Ball([0, 50, 0], [110, 120, 100], 0x489850), Ball([-20, 80, -40], [12; 3], RED), Ball([26, 56, -48], [12; 3], RED)],
                &[Ball([44, 30, 0], [80, 76, 80], 0x58A850)],
            ),
            Self::Toadstool => build(
                &[Drum([0, 0, 0], [30, 36, 22], WHITE), Drum([0, 34, 0], [76, 12, 64], RED), Drum([0, 46, 0], [64, 12, 28], RED)],
                &[Ball([22, 50, -8], [14, 8, 14], WHITE), Ball([10, 49, 23], [14, 8, 14], WHITE)],
            ),
            Self::Lantern => build(
                &[Drum([0, 0, 0], [28, 16, 12], SLATE), Drum([0, 16, 0], [8, 150, 8], SLATE), Drum([0, 166, 0], [22, 34, 34], 0xFFF8B0), Drum([0, 200, 0], [46, 18, 0], SLATE)],
                &[],
            ),
            Self::Bunting => {
                let flag = |(at, color): (i16, u32)| Drum([22 + 44 * at, 222, 0], [0, 34, 28], color);
                let flags = (0..5).zip([RED, YELLOW, BLUE, GREEN, PINK]).map(flag);
                let poles = [Drum([240, 0, 0], [10, 264, 8], WHITE), Ball([240, 268, 0], [18; 3], RED)];
                build(&[Block([0, 256, 0], [480, 2, 2], WHITE)], &flags.chain(poles).collect::<Vec<_>>())
            }
            Self::Cake => build(
                &[Drum([0, 0, 0], [60, 20, 60], PINK), Drum([0, 20, 0], [62, 5, 62], WHITE), Drum([0, 25, 0], [38, 16, 38], PINK),
                  Drum([0, 41, 0], [40, 4, 40], WHITE), Ball([0, 50, 0], [12; 3], RED)],
                &[],
            ),
            Self::PuzzleBoard => build(
                &[Block([0, 50, 0], [120, 96, 6], OAK), Printed([0, 58, -4], [104, 80, 0], Art::Landscape), Block([0, 44, -6], [130, 6, 16], WALNUT),
                  Block([0, 0, 30], [8, 130, 8], WALNUT)],
                &[Block([48, 0, 6], [8, 156, 8], WALNUT)],
            ),
            Self::Star => {
                let mut star = build(&[Printed([0, -32, 0], [64, 64, 0], Art::Sparkle(0))], &[]);
                star.faces.extend(build(&[Printed([0, -32, 0], [0, 64, 64], Art::Sparkle(0))], &[]).faces);
                star
            }
            Self::Base => build(
                &[Drum([0, 0, 0], [280, 1, 280], RED), Drum([0, 1, 0], [210, 1, 210], WHITE), Drum([0, 2, 0], [130, 1, 130], RED),
                  Drum([0, 0, 0], [7, 250, 7], WHITE), Ball([0, 254, 0], [14; 3], YELLOW), Printed([42, 186, 0], [76, 58, 0], Art::Flag)],
                &[],
            ),
            Self::Sandpit => build(
                &[Block([0, 0, 0], [200, 12, 200], 0xF8E0A0), Block([0, 0, 106], [200, 22, 14], OAK), Block([0, 0, -106], [200, 22, 14], OAK),
                  Drum([-30, 12, 30], [70, 26, 50], 0xF0D088), Drum([-30, 38, 30], [34, 34, 0], 0xF0D088), Drum([50, 12, -40], [22, 26, 29], BLUE)],
                &[Block([107, 0, 0], [14, 22, 226], OAK)],
            ),
            Self::Flowers => build(
                &[Ball([0, 10, 0], [90, 40, 50], 0x409048), Ball([0, 44, 6], [20, 14, 20], YELLOW)],
                &[Ball([28, 34, -4], [20, 14, 20], PINK), Ball([12, 30, -20], [10; 3], WHITE)],
            ),
            Self::BlockA => cube('A'),
            Self::BlockB => cube('B'),
            Self::BlockC => cube('C'),
            Self::Rings => build(
                &[Drum([0, -25, 0], [46, 12, 44], BLUE), Drum([0, -13, 0], [36, 12, 34], GREEN), Drum([0, -1, 0], [26, 12, 24], YELLOW), Ball([0, 18, 0], [16; 3], RED)],
                &[],
            ),
            Self::Top => build(
                &[Drum([0, 0, 0], [0, 24, 56], BLUE), Drum([0, 24, 0], [56, 14, 12], YELLOW), Drum([0, 38, 0], [6, 18, 8], RED)],
                &[Ball([26, 26, 0], [10; 3], RED)],
            ),
            Self::ToyDrum => build(&[Drum([0, 0, 0], [54, 6, 54], YELLOW), Drum([0, 6, 0], [50, 26, 50], RED), Drum([0, 32, 0], [54, 6, 54], WHITE)], &[]),
            Self::Train => build(
                &[Block([0, 8, 0], [34, 10, 90], RED), Block([0, 18, -16], [28, 24, 50], GREEN), Block([0, 18, 26], [34, 38, 32], BLUE),
                  Block([0, 56, 26], [42, 6, 40], YELLOW), Drum([0, 42, -28], [10, 20, 18], SLATE)],
                &[Ball([18, 11, 26], [11, 22, 22], YELLOW), Ball([18, 11, -26], [11, 22, 22], YELLOW)],
            ),
            Self::Biscuit => build(&[Ball([0, 0, 0], [46, 46, 16], 0xF0B868), Ball([0, 11, 0], [8, 8, 18], WALNUT)], &[Ball([10, -5, 0], [8, 8, 18], WALNUT)]),
            // It turns about its origin.
            Self::Gate => {
                let bars = (0..8).map(|bar| Block([-8 - 26 * bar, 4, 0], [10, 86, 6], WHITE));
                let rails = [14, 68].map(|y| Block([-99, y, 0], [198, 8, 10], OAK));
                build(&bars.chain(rails).collect::<Vec<_>>(), &[])
            }
            Self::Doormat => build(&[Block([0, 0, 0], [170, 2, 90], WALNUT), Block([0, 2, 0], [150, 1, 70], 0xE0B878)], &[]),
            Self::SlidingDoor => build(
                &[Printed([0, 24, 0], [176, 227, 0], Art::Glass), Block([0, 0, 0], [200, 24, 8], WHITE), Block([0, 251, 0], [200, 11, 8], WHITE)],
                &[Block([94, 24, 0], [12, 227, 8], WHITE)],
            ),
            Self::RaceDoor => door(RED, Art::Flag),
            Self::HidingDoor => door(BLUE, Art::Letter('?')),
            Self::BeachBall => build(&[Ball([0, 0, 0], [44; 3], RED), Ball([0, 0, 0], [47, 34, 47], WHITE), Ball([0, 0, 0], [49, 16, 49], BLUE)], &[]),
        }
    }

    pub(super) fn template(self) -> Template {
        let plain = Template::prop(self as u16);
        let flagged = |flags| Template { flags, ..plain.clone() };
        let moving = |class, parameters| Template { class, parameters, ..plain.clone() };
        let toy =
            Template { can_be_carried: true, bounce: 2000, value: 25, sound: 19, ..plain.clone() };
        let collectible = Template {
            on_touch: TouchRoutine::Collect,
            ..moving(ObjectClass::Collectible, [0; 6])
        };
        match self {
            Self::Sofa
            | Self::LowTable
            | Self::Stool
            | Self::Bed
            | Self::Chest
            | Self::Sandpit
            | Self::Table
            | Self::Dresser
            | Self::Bench
            | Self::Toadstool => flagged(TemplateFlags::CLIMBABLE),
            Self::Rug
            | Self::Doormat
            | Self::Flowers
            | Self::Painting
            | Self::Bunting
            | Self::Base => flagged(TemplateFlags::NOT_SOLID | TemplateFlags::IGNORED_BY_CASTS),
            Self::BlockA | Self::BlockB | Self::BlockC => {
                Template { flags: TemplateFlags::CLIMBABLE, ..toy }
            }
            Self::Rings => toy,
            Self::BeachBall => Template { rolls: true, bounce: 3500, ..toy },
            Self::Fridge => Template { on_use: UseRoutine::Heal, ..plain },
            Self::PuzzleBoard => Template { on_use: UseRoutine::PuzzleBoard, ..plain },
            Self::Top => moving(ObjectClass::Spinner, [48, 0, 0, 0, 0, 0]),
            Self::Train => moving(ObjectClass::PostWalker, [0; 6]),
            Self::ToyDrum => {
                Template { class: ObjectClass::SoundToy, sound: 20, trigger_radius: 1200, ..plain }
            }
            Self::Biscuit => Template { variant: 4, value: 63, ..collectible },
            Self::Star => Template { variant: 3, ..collectible },
            Self::Gate => Template {
                on_touch: TouchRoutine::Open,
                sound: 1,
                variant: 1,
                ..moving(ObjectClass::HingedDoor, [512, 0, 0, 0, 896, 0])
            },
            Self::SlidingDoor => Template {
                on_touch: TouchRoutine::Open,
                sound: 2,
                ..moving(ObjectClass::SlidingDoor, [40, 0, 0, 0, -2048, 0])
            },
            _ => plain,
        }
    }
}

//! What a prism is made of.

use cartwheel_core::fields::Bits;
use cartwheel_core::{Rgba, named_values, packed_fields};

packed_fields! {
    /// What a prism is made of, and who collides with it.
    pub Attribute(u16) {
        /// What it does to a kart.
        surface: Surface = 8,
        /// The sound and dust; for a trigger or a jump pad, its number or strength.
        variant: Bits<3> = 5,
        /// Which of the stage's four tints a kart takes here.
        light: Bits<2> = 2,
        /// The racer's icon on the map is shaded.
        map_shadow: bool = 1,
        /// Karts pass through it.
        ignored_by_karts: bool = 4,
        /// Items pass through it.
        ignored_by_items: bool = 13,
        /// Marked as a wall. Karts go by `surface` instead.
        wall_mark: bool = 14,
        /// Marked as a floor. Karts go by `surface` instead.
        floor_mark: bool = 15,
    }
}

named_values! {
    /// What a prism does to a kart.
    Surface(u8, 5 bits) {
        Road = 0 "road",
        SlipperyRoad = 1 "slippery_road",
        LightOffRoad = 2 "light_off_road",
        OffRoad = 3 "off_road",
        SoundTrigger = 4 "sound_trigger",
        HeavyOffRoad = 5 "heavy_off_road",
        VerySlippery = 6 "very_slippery",
        BoostPad = 7 "boost_pad",
        Wall = 8 "wall",
        WallNotForCamera = 9 "wall_not_for_camera",
        OutOfBounds = 10 "out_of_bounds",
        FallBoundary = 11 "fall_boundary",
        JumpPad = 12 "jump_pad",
        FloorNotForKarts = 13 "floor_not_for_karts",
        WallNotForKarts = 14 "wall_not_for_karts",
        CannonTrigger = 15 "cannon_trigger",
        EdgeWall = 16 "edge_wall",
        FlowingWater = 17 "flowing_water",
        MinimumSpeedBoostPad = 18 "minimum_speed_boost_pad",
        Loop = 19 "loop",
        SpecialRoad = 20 "special_road",
        SoftWall = 21 "soft_wall",
        RouteTrigger = 22 "route_trigger",
    }
}

impl Attribute {
    /// The first variant of a surface, marked as floor or wall to match.
    pub fn of(surface: Surface) -> Self {
        let (floor_mark, wall_mark) = (surface.is_floor(), surface.is_wall());
        Self { surface, floor_mark, wall_mark, ..Self::default() }
    }

    /// What track editors call the variant, where it is a material and not a number.
    pub fn variant_name(self) -> Option<&'static str> {
        let names: &[&str] = match self.surface {
            Surface::Road => {
                &["asphalt", "dirt", "stone", "concrete", "wood", "snow or grass", "grid", "iron"]
            }
            Surface::SlipperyRoad => &["sand", "dirt", "grass", "water", "snow"],
            Surface::LightOffRoad => &["sand", "water", "snow", "dirt"],
            Surface::OffRoad => &["dirt", "mud", "grass", "sand", "cloud", "snow"],
            Surface::HeavyOffRoad => &["dirt", "mud", "grass", "sand", "flowers"],
            Surface::VerySlippery => &["ice", "mud"],
            Surface::OutOfBounds => &["dirt", "sand", "plain", "snow", "water"],
            Surface::FallBoundary => &["air", "water", "lava"],
            Surface::SpecialRoad => {
                &["sand", "carpet", "rainbow", "grass", "stairs", "sand", "dirt"]
            }
            surface if surface.is_wall() || surface == Surface::FloorNotForKarts => {
                &["concrete", "rock", "metal", "wood", "bush", "silent", "rope", "ice"]
            }
            _ => &[],
        };
        names.get(usize::from(self.variant.get())).copied()
    }
}

impl Surface {
    const FLOORS: u32 = 0x1E_34EF;
    const WALLS: u32 = 0x21_4300;

    /// Whether a kart stands on it.
    pub const fn is_floor(self) -> bool {
        Self::FLOORS >> self.number() & 1 != 0
    }

    /// Whether a kart bumps into it.
    pub const fn is_wall(self) -> bool {
        Self::WALLS >> self.number() & 1 != 0
    }

    /// The colour in which it is drawn.
    pub fn color(self) -> Rgba {
        let rgb: u32 = match self {
            Self::Road => 0x8C8C94,
            Self::SlipperyRoad => 0xD9C58B,
            Self::LightOffRoad => 0x9CCC65,
            Self::OffRoad => 0x43A047,
            Self::SoundTrigger => 0xF8BBD0,
            Self::HeavyOffRoad => 0x1B5E20,
            Self::VerySlippery => 0xB3E5FC,
            Self::BoostPad => 0xFF9800,
            Self::Wall => 0x3F5FBF,
            Self::WallNotForCamera => 0x7E9BE8,
            Self::OutOfBounds => 0x8E2B2B,
            Self::FallBoundary => 0xF44336,
            Self::JumpPad => 0xFFEB3B,
            Self::FloorNotForKarts => 0x795548,
            Self::WallNotForKarts => 0x455A64,
            Self::CannonTrigger => 0xE040FB,
            Self::EdgeWall => 0x009688,
            Self::FlowingWater => 0x00BCD4,
            Self::MinimumSpeedBoostPad => 0xFF5722,
            Self::Loop => 0x9C27B0,
            Self::SpecialRoad => 0xD7CCC8,
            Self::SoftWall => 0x9575CD,
            Self::RouteTrigger => 0x69F0AE,
            _ => 0xFFFFFF,
        };
        (rgb << 8 | 0xFF).to_be_bytes()
    }

    /// For a floor, its place in a kart's `grip` and `speed_factor`.
    pub const fn group(self) -> Option<usize> {
        Some(match self {
            Self::LightOffRoad => 2,
            Self::OffRoad => 3,
            Self::HeavyOffRoad => 4,
            Self::SlipperyRoad => 5,
            Self::VerySlippery => 6,
            Self::BoostPad | Self::JumpPad | Self::MinimumSpeedBoostPad => 8,
            Self::FlowingWater => 10,
            Self::Loop => 11,
            _ if self.is_floor() => 0,
            _ => return None,
        })
    }
}

//! The definition of one effect.

use binrw::binrw;
use cartwheel_core::exact::{Junk, Record, is_default};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Fx32, Rgb555, named_values, packed_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AlphaCurve, Child, ColorCurve, Converge, Gravity, Jitter, Magnet, Orbit, Plane, ScaleCurve,
    TextureSequence,
};

/// One effect: an emitter and its particles. Speeds are for one tick, and 65536 is a full turn.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    #[br(temp)]
    #[bw(calc = options.into_bits() | Blocks { scale_curve: scale_curve.is_some(), color_curve: color_curve.is_some(), alpha_curve: alpha_curve.is_some(), texture_sequence: texture_sequence.is_some(), child: child.is_some(), gravity: gravity.is_some(), jitter: jitter.is_some(), magnet: magnet.is_some(), orbit: orbit.is_some(), plane: plane.is_some(), converge: converge.is_some() }.into_bits())]
    flags: u32,
    /// The emitter's shape, and how particles are drawn.
    #[br(calc = Options::from_bits(flags))]
    #[bw(ignore)]
    pub options: Options,
    /// Added to the position that the game gives the emitter.
    pub position: [Fx32; 3],
    /// Particles at each emission; the fraction carries over.
    pub rate: Fx32,
    /// Of every shape but the point.
    pub radius: Fx32,
    /// Half the height of a tube or a rod.
    pub length: Fx32,
    /// The direction of `axial_speed`.
    pub axis: [Fx16; 3],
    /// The particles' colour, and the middle of the colour curve.
    pub color: Rgb555,
    /// The speed at birth, away from the centre.
    pub radial_speed: Fx32,
    /// The speed at birth, along the axis.
    pub axial_speed: Fx32,
    /// Half the height of the quad.
    pub size: Fx32,
    /// The quad's width over its height.
    pub aspect: Fx16,
    /// Updates before the first emission.
    pub delay: u16,
    /// One end of the range of `random_spin`.
    pub spin_min: i16,
    /// The other end, which may be the lower.
    pub spin_max: i16,
    /// The angle at birth, without `random_angle`.
    #[brw(pad_after = 2)]
    pub angle: u16,
    /// Updates during which it emits; 0 is without end.
    pub emitter_life: u16,
    /// In ticks.
    pub particle_life: u16,
    /// The size varies either way by up to this many 256ths.
    pub size_spread: u8,
    /// The life is shortened by up to this many 256ths.
    pub life_spread: u8,
    /// Both speeds vary either way by up to this many 256ths.
    #[brw(pad_after = 1)]
    pub speed_spread: u8,
    /// Updates between emissions; 0 acts as 1.
    pub interval: u8,
    /// The opacity, from 0 to 31.
    #[br(map = |byte: u8| Bits::new(byte.into()))]
    #[bw(map = |alpha| alpha.get() as u8)]
    pub alpha: Bits<5>,
    /// The velocity is multiplied by (384 + drag) / 512 on each tick; 128 is no change.
    pub drag: u8,
    /// An index into `textures`, shown unless there is a texture sequence.
    pub texture: u8,
    /// Ticks in one cycle of a looped channel; 0 acts as 1.
    pub loop_period: u8,
    /// A streak's extra length; 4096 makes it twice as long.
    pub stretch: u16,
    /// How the texture lies on the quad.
    #[brw(pad_after = 3)]
    pub quad: Quad,
    /// Moves the quad off its pivot; 1 is half a quad.
    pub quad_offset: [Fx16; 2],
    /// For the game's own use.
    pub user_data: u32,
    /// How the size changes.
    #[br(if(Blocks::from_bits(flags).scale_curve))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale_curve: Option<ScaleCurve>,
    /// How the colour changes.
    #[br(if(Blocks::from_bits(flags).color_curve))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color_curve: Option<ColorCurve>,
    /// How the opacity changes.
    #[br(if(Blocks::from_bits(flags).alpha_curve))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alpha_curve: Option<AlphaCurve>,
    /// The textures shown in turn.
    #[br(if(Blocks::from_bits(flags).texture_sequence))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub texture_sequence: Option<TextureSequence>,
    /// The particles that parents shed.
    #[br(if(Blocks::from_bits(flags).child))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub child: Option<Child>,
    /// A constant pull.
    #[br(if(Blocks::from_bits(flags).gravity))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gravity: Option<Gravity>,
    /// Random kicks.
    #[br(if(Blocks::from_bits(flags).jitter))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jitter: Option<Jitter>,
    /// A pull towards a point.
    #[br(if(Blocks::from_bits(flags).magnet))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub magnet: Option<Magnet>,
    /// A turn about the origin.
    #[br(if(Blocks::from_bits(flags).orbit))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orbit: Option<Orbit>,
    /// A level surface to hit.
    #[br(if(Blocks::from_bits(flags).plane))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plane: Option<Plane>,
    /// A steady approach to a point.
    #[br(if(Blocks::from_bits(flags).converge))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converge: Option<Converge>,
    /// What only an exact rewrite needs.
    #[brw(ignore)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Junk,
}

/// A resource's colours with bit 15, which shows nowhere but is copied into particles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StoredColors {
    /// The resource's own.
    pub base: u16,
    /// The colour curve's start and end.
    pub curve: Option<[u16; 2]>,
    /// The children's.
    pub child: Option<u16>,
}

impl Resource {
    /// Its colours as the file holds them.
    pub fn stored_colors(&self) -> StoredColors {
        const BASE_BYTES: usize = 88;
        const BASE_COLOR: usize = 0x22;
        const CHILD_COLOR: usize = 10;

        let bytes = self.layout.write(self);
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let curve = BASE_BYTES + stored_size(self.scale_curve);
        let child = curve
            + stored_size(self.color_curve)
            + stored_size(self.alpha_curve)
            + stored_size(self.texture_sequence);
        StoredColors {
            base: word(BASE_COLOR),
            curve: self.color_curve.map(|_| [word(curve), word(curve + 2)]),
            child: self.child.map(|_| word(child + CHILD_COLOR)),
        }
    }
}

fn stored_size(block: Option<impl Record>) -> usize {
    block.map_or(0, |block| block.clean_bytes().len())
}

packed_fields! {
    Blocks(u32) {
        scale_curve: bool = 8,
        color_curve: bool = 9,
        alpha_curve: bool = 10,
        texture_sequence: bool = 11,
        child: bool = 16,
        gravity: bool = 24,
        jitter: bool = 25,
        magnet: bool = 26,
        orbit: bool = 27,
        plane: bool = 28,
        converge: bool = 29,
    }
}

packed_fields! {
    /// An emitter's shape, and how its particles are drawn.
    pub Options(u32) {
        /// Where particles are born.
        shape: Shape = 0,
        /// How they are drawn.
        draw_type: DrawType = 4,
        /// The shape's axis.
        frame_axis: FrameAxis = 6,
        /// The spin lies between `spin_min` and `spin_max`, rather than being 0.
        random_spin: bool = 12,
        /// The angle at birth is random.
        random_angle: bool = 13,
        /// The emitter is freed once its life is over and its particles are gone.
        auto_remove: bool = 14,
        /// Live parents move with the emitter.
        follow: bool = 15,
        /// What a polygon turns about.
        turn_axis: TurnAxis = 17,
        /// The plane that a polygon lies in.
        quad_plane: QuadPlane = 19,
        /// Each parent starts its looped channels at a random phase.
        random_loop_offset: bool = 20,
        /// Children are drawn before parents.
        children_first: bool = 21,
        /// Only children are drawn.
        hide_parents: bool = 22,
        /// In drawing, `position` is in the camera's space.
        camera_offset: bool = 23,
        /// Parents use the manager's fixed polygon id.
        fixed_id_parents: bool = 30,
        /// Children use the manager's fixed polygon id.
        fixed_id_children: bool = 31,
    }
}

packed_fields! {
    /// How the texture lies on a parent's quad.
    pub Quad(u16) {
        /// The quad spans 2 to this power widths of the texture.
        tile_s: Bits<2> = 0,
        /// The quad spans 2 to this power heights of the texture.
        tile_t: Bits<2> = 2,
        /// What the scale curve acts on.
        scale_axes: ScaleAxes = 4,
        /// An aimed polygon aims at the emitter, not along its velocity.
        aim_at_center: bool = 7,
        /// The S coordinates are negated.
        mirror_s: bool = 8,
        /// The T coordinates are negated.
        mirror_t: bool = 9,
    }
}

named_values! {
    /// Where particles are born.
    Shape(u8, 4 bits) {
        Point = 0 "point",
        SphereShell = 1 "sphere_shell",
        Ring = 2 "ring",
        EvenRing = 3 "even_ring",
        Ball = 4 "ball",
        Disc = 5 "disc",
        Tube = 6 "tube",
        Rod = 7 "rod",
        DomeShell = 8 "dome_shell",
        Dome = 9 "dome",
    }
}

named_values! {
    /// How a particle is drawn.
    DrawType(u8, 2 bits) {
        Billboard = 0 "billboard",
        Streak = 1 "streak",
        Polygon = 2 "polygon",
        AimedPolygon = 3 "aimed_polygon",
    }
}

named_values! {
    /// The axis of an emitter's shape; `axis` is the resource's field of that name.
    FrameAxis(u8, 2 bits) {
        Z = 0 "z",
        Y = 1 "y",
        X = 2 "x",
        Axis = 3 "axis",
    }
}

named_values! {
    /// What a polygon turns about; the diagonal is (1, 1, 1).
    TurnAxis(u8, 2 bits) {
        Y = 0 "y",
        Diagonal = 1 "diagonal",
    }
}

named_values! {
    /// The plane that a polygon lies in.
    QuadPlane(u8, 1 bits) {
        Xy = 0 "xy",
        Xz = 1 "xz",
    }
}

named_values! {
    /// What the scale curve acts on.
    ScaleAxes(u8, 3 bits) {
        Both = 0 "both",
        Width = 1 "width",
        Height = 2 "height",
    }
}

//! The game's five tables. None has a header: each is a run of records.
//!
//! The `name` beside a record is for the reader. The game goes by position alone.

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Junk, Record, is_default};
use cartwheel_core::{Context, Fx16, Fx32, Reader, Result, Warnings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Vector;
use crate::characters::{CHARACTERS, KART_COUNT, kart_name};
use crate::courses::Course;
use crate::objects::MapObject;

/// How the original file was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// By record.
    junk: BTreeMap<usize, Junk>,
}

macro_rules! table {
    ($(#[$doc:meta])* $table:ident { $field:ident: $record:ty }, at least $count:expr, $name:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $table {
            /// The records, in the game's order.
            pub $field: Vec<$record>,
            /// What only an exact rewrite needs.
            #[serde(default, skip_serializing_if = "is_default")]
            pub layout: Layout,
        }

        impl $table {
            /// Reads the file, and names each record.
            pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
                let (mut $field, layout) = read_records::<$record>(bytes, $count, warnings)?;
                let name: fn(usize, &$record) -> Option<String> = $name;
                for (index, record) in $field.iter_mut().enumerate() {
                    record.name = name(index, record);
                }
                Ok(Self { $field, layout })
            }

            /// Writes the file.
            pub fn write(&self) -> Result<Vec<u8>> {
                let clean = Junk::default();
                let junk = |index| self.layout.junk.get(&index).unwrap_or(&clean);
                Ok(self.$field.iter().enumerate().flat_map(|(at, record)| junk(at).write(record)).collect())
            }
        }
    };
}

fn read_records<T: Record>(
    bytes: &[u8],
    usual: usize,
    warnings: &mut Warnings,
) -> Result<(Vec<T>, Layout)> {
    let mut reader = Reader::new(bytes);
    let (mut records, mut layout) = (Vec::new(), Layout::default());
    while records.is_empty() || reader.remaining() > 0 {
        let index = records.len();
        let (record, junk) = Junk::read(&mut reader, "it").within(|| format!("record {index}"))?;
        records.push(record);
        if !junk.is_empty() {
            layout.junk.insert(index, junk);
        }
    }
    if records.len() < usual {
        warnings
            .push(format!("the game uses {usual} records, but the file holds {}", records.len()));
    }
    Ok((records, layout))
}

table! {
    /// `kartphysicalparam.bin`: how each kart drives.
    KartPhysicsTable { karts: KartPhysics }, at least KART_COUNT, |kart, _| kart_name(kart)
}

table! {
    /// `charphysicalparam.bin`: what each character adds to a kart.
    CharacterPhysicsTable { characters: CharacterPhysics }, at least CHARACTERS.len(),
    |index, _| CHARACTERS.get(index).map(|character| character.title.to_owned())
}

table! {
    /// `kartoffsetdata.bin`: where each kart's tyres and driver go.
    KartOffsetsTable { karts: KartOffsets }, at least KART_COUNT, |kart, _| kart_name(kart)
}

table! {
    /// `kartAIparam.bin`: the pace of CPU drivers on each course, from course 1.
    CpuParamsTable { courses: CpuParams }, at least 40,
    |index, _| Course::by_id((index + 1).try_into().ok()?).map(|course| course.title.to_owned())
}

table! {
    /// `grpconf.tbl`: how each map object is drawn and hit.
    ObjectTable { objects: ObjectParams }, at least 1,
    |_, object| MapObject::by_id(object.id).map(|known| known.name.to_owned())
}

/// How a kart drives. Lengths are in world units, and times in ticks.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KartPhysics {
    /// Whose kart it is.
    #[brw(ignore)]
    pub name: Option<String>,
    /// The radius of its sphere.
    pub radius: Fx32,
    /// The height of its position against its sphere.
    pub contact_lift: Fx32,
    /// A size used to place held items.
    pub item_distance: Fx32,
    /// Added to the character's.
    pub weight: Fx16,
    /// How long a mini-turbo lasts.
    pub mini_turbo: i16,
    /// At 150cc.
    pub top_speed: Fx32,
    /// At low speed.
    pub acceleration: Fx32,
    /// From `acceleration_switch` on.
    pub late_acceleration: Fx32,
    /// The share of top speed at which the acceleration changes.
    pub acceleration_switch: Fx32,
    /// While drifting.
    pub drift_acceleration: Fx32,
    /// It has no effect.
    pub drift_late_acceleration: Fx32,
    /// It has no effect.
    pub drift_acceleration_switch: Fx32,
    /// The share of its speed that it keeps on a tick of coasting.
    pub coast: Fx32,
    /// In one tick, where 65536 is a full turn.
    pub turn: i16,
    /// The same, while drifting.
    pub drift_turn: i16,
    /// How fast it straightens after a drift.
    #[brw(pad_after = 2)]
    pub slip_return: i16,
    /// By surface group.
    pub grip: [Fx32; 12],
    /// By surface group.
    pub speed_factor: [Fx32; 12],
}

/// What a character adds to a kart.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CharacterPhysics {
    /// Who it is.
    #[brw(ignore)]
    pub name: Option<String>,
    /// Scales the kart's speed off the road.
    pub off_road_multiplier: Fx32,
    /// Added to the kart's.
    pub weight: Fx32,
}

/// Where a kart's tyres and driver go.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KartOffsets {
    /// Whose kart it is.
    #[brw(ignore)]
    pub name: Option<String>,
    /// The model of its tyres.
    pub tire_model: ModelName,
    /// The size of the front pair.
    pub front_tire_scale: Fx32,
    /// The front pair, then the rear.
    pub tires: [Vector; 4],
    /// By character.
    pub seats: [Vector; 13],
}

/// The pace of CPU drivers on one course.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CpuParams {
    /// The course.
    #[brw(ignore)]
    pub name: Option<String>,
    /// At 50, 100 and 150cc.
    pub grand_prix: [CpuPace; 3],
    /// By class, then by difficulty.
    pub versus: [[CpuPace; 3]; 3],
}

/// The pace of CPU drivers in one kind of race.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CpuPace {
    /// Added to the speed that they aim for.
    pub extra_speed: Fx32,
    /// Scales the gaps that they keep between them.
    pub gap_scale: Fx32,
    /// They slow to no less than this.
    pub lowest_speed: Fx32,
}

/// How a map object is drawn and hit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectParams {
    /// What it is.
    #[brw(ignore)]
    pub name: Option<String>,
    /// Its id in a course map.
    pub id: u16,
    /// Not 0 if it has a 3D model.
    pub has_model: u16,
    /// It is not drawn nearer than this.
    pub near_clip: u16,
    /// It is not drawn further than this.
    pub far_clip: u16,
    /// The shape of its hit volume; the codes are not established.
    pub hit_shape: u16,
    /// The width, height and depth of that volume.
    pub hit_size: [u16; 3],
}

/// A model's name: up to 16 Latin-1 characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[br(map = |bytes: [u8; 16]| Self(bytes.into_iter().take_while(|&byte| byte != 0).map(char::from).collect()))]
#[bw(map = Self::stored)]
#[serde(try_from = "String")]
pub struct ModelName(String);

impl ModelName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn stored(&self) -> [u8; 16] {
        let mut letters = self.0.chars();
        std::array::from_fn(|_| letters.next().map_or(0, |letter| letter as u8))
    }
}

impl TryFrom<String> for ModelName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name.chars().count() > 16 || !name.chars().all(|c| ('\u{1}'..='\u{FF}').contains(&c)) {
            return Err(format!("{name:?} is not 0 to 16 Latin-1 characters"));
        }
        Ok(Self(name))
    }
}

//! `TEMPLATE.BIN`: the types of object, which all levels share.

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Junk, is_default};
use cartwheel_core::{Reader, Result, Warnings, Writer, named_values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::flags::flag_set;
use crate::records;

const COUNT: usize = 1272;
const RECORD_BYTES: usize = 56;
const USUAL_TRIGGER_RADIUS: u16 = 15000;

flag_set! {
    /// The flags of a type of object.
    TemplateFlags(u32) {
        /// Its shape is a hierarchy and not a model.
        JOINTED = 0x1,
        /// Bodies pass through it.
        NOT_SOLID = 0x8,
        /// Casts and the camera pass through it.
        IGNORED_BY_CASTS = 0x10,
        /// It can be climbed.
        CLIMBABLE = 0x40,
        /// It breaks when stood on.
        BREAKS_UNDERFOOT = 0x400,
        /// It collides by the boxes of its posed parts.
        COLLIDES_BY_PARTS = 0x2000,
        /// It frightens the player.
        FRIGHTENS = 0x20_0000,
        /// A character is not put on the floor, a platform shuttles, a swinging door pauses shut.
        FIRST_OPTION = 0x1000_0000,
        /// A swinging door pauses open.
        SECOND_OPTION = 0x2000_0000,
        /// A sliding door is automatic, a platform starts when stood on.
        THIRD_OPTION = 0x4000_0000,
    }
}

named_values! {
    /// What an object does. One with no name is a plain prop.
    ObjectClass(u8, 8 bits) {
        Prop = 0 "prop",
        Character = 1 "character",
        Spinner = 2 "spinner",
        SlidingDoor = 3 "sliding_door",
        HingedDoor = 4 "hinged_door",
        PuckPool = 7 "puck_pool",
        SwingingDoor = 8 "swinging_door",
        PiePool = 9 "pie_pool",
        Emitter = 10 "emitter",
        Platform = 11 "platform",
        Collectible = 12 "collectible",
        Tool = 13 "tool",
        Breakable = 14 "breakable",
        PostWalker = 15 "post_walker",
        Stand = 16 "stand",
        SoundToy = 17 "sound_toy",
    }
}

named_values! {
    /// What using an object does.
    UseRoutine(u8, 8 bits) {
        None = 0 "none",
        PuzzleBoard = 1 "puzzle_board",
        BalloonBox = 2 "balloon_box",
        TrainingMessage = 3 "training_message",
        Heal = 4 "heal",
    }
}

named_values! {
    /// How an object is drawn.
    DrawRoutine(u8, 8 bits) {
        None = 0 "none",
        Model = 1 "model",
        Hierarchy = 2 "hierarchy",
    }
}

named_values! {
    /// What touching an object does. 1 to 7 shed parts, and 13 to 15 are effects.
    TouchRoutine(u8, 8 bits) {
        None = 0 "none",
        HitCharacter = 9 "hit_character",
        Collect = 10 "collect",
        Open = 11 "open",
    }
}

/// A type of object. What is left out of its JSON is 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    /// Its flags.
    pub flags: TemplateFlags,
    /// What it does.
    #[brw(pad_after = 2)]
    pub class: ObjectClass,
    /// What using it does.
    #[serde(skip_serializing_if = "is_default")]
    pub on_use: UseRoutine,
    /// How it is drawn.
    pub draw: DrawRoutine,
    /// The number of the routine that makes its particles.
    #[serde(skip_serializing_if = "is_default")]
    pub on_emit: u8,
    /// What touching it does.
    #[serde(skip_serializing_if = "is_default")]
    pub on_touch: TouchRoutine,
    /// The number of the routine that runs when it strikes something.
    #[brw(pad_after = 4)]
    #[serde(skip_serializing_if = "is_default")]
    pub on_impact: u8,
    /// Its character number if it is jointed, and else its model's id.
    #[brw(pad_after = 6)]
    pub shape: u16,
    /// Numbers whose meaning depends on its class.
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: [i16; 6],
    /// Its sound, a door's set of sounds, or an emitter's speed.
    #[serde(skip_serializing_if = "is_default")]
    pub sound: u16,
    /// A collectible's kind, or non-zero for a door that opens both ways.
    #[serde(skip_serializing_if = "is_default")]
    pub variant: u16,
    /// Whether it can be carried.
    #[br(map = |word: u16| word != 0)]
    #[bw(map = |&can| u16::from(can))]
    #[brw(pad_after = 4)]
    #[serde(skip_serializing_if = "is_default")]
    pub can_be_carried: bool,
    /// A second sound, or a sliding door's speech line.
    #[serde(skip_serializing_if = "is_default")]
    pub second_sound: u16,
    /// Whether it rolls when thrown.
    #[br(map = |byte: u8| byte == 1)]
    #[bw(map = |&rolls| u8::from(rolls))]
    #[brw(pad_after = 1)]
    #[serde(skip_serializing_if = "is_default")]
    pub rolls: bool,
    /// Its damage, healing or charge.
    #[brw(pad_after = 1)]
    #[serde(skip_serializing_if = "is_default")]
    pub value: u8,
    /// How near the player sets it off. 0 stands for 15000.
    #[serde(skip_serializing_if = "is_default")]
    pub trigger_radius: u16,
    /// The 4096ths of its speed that it keeps in a bounce.
    #[serde(skip_serializing_if = "is_default")]
    pub bounce: u16,
    /// Bytes of unknown meaning.
    #[brw(ignore)]
    #[serde(skip_serializing_if = "Junk::is_empty")]
    pub layout: Junk,
}

impl Template {
    /// A solid prop that shows a model.
    pub fn prop(model: u16) -> Self {
        Self { draw: DrawRoutine::Model, shape: model, ..Self::default() }
    }

    /// A jointed character.
    pub fn character(character: u8) -> Self {
        Self {
            flags: TemplateFlags::JOINTED,
            class: ObjectClass::Character,
            draw: DrawRoutine::Hierarchy,
            shape: character.into(),
            ..Self::default()
        }
    }

    /// Whether its shape is a hierarchy.
    pub fn is_jointed(&self) -> bool {
        self.flags.contains(TemplateFlags::JOINTED)
    }

    /// How near the player sets it off.
    pub fn reach(&self) -> u16 {
        if self.trigger_radius == 0 { USUAL_TRIGGER_RADIUS } else { self.trigger_radius }
    }
}

/// Every type of object.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Templates {
    /// The templates by number.
    pub templates: BTreeMap<u16, Template>,
}

impl Templates {
    /// The template that a placement names, if there is one.
    pub fn get(&self, number: u32) -> Option<&Template> {
        self.templates.get(&number.try_into().ok()?)
    }

    /// Reads the file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        records::expect_all(bytes, 0, COUNT, RECORD_BYTES, warnings);
        if bytes.len() > COUNT * RECORD_BYTES {
            warnings.push(format!("its {} bytes are not {COUNT} templates", bytes.len()));
        }
        let mut reader = Reader::new(bytes);
        let numbers = (0..=u16::MAX).take((bytes.len() / RECORD_BYTES).max(1));
        let templates = numbers.map(|number| {
            let (template, layout) = Junk::read(&mut reader, "a template")?;
            Ok((number, Template { layout, ..template }))
        });
        Ok(Self { templates: templates.collect::<Result<_>>()? })
    }

    /// The file. A template that is left out is all zeros.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        writer.zeros(COUNT * RECORD_BYTES);
        for (&number, template) in &self.templates {
            writer.put_at(usize::from(number) * RECORD_BYTES, template.layout.write(template));
        }
        Ok(writer.finish())
    }
}

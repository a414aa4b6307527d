//! A recorded game: how it was set up, and the controls on every tick.

use std::borrow::Cow;

use cartwheel_core::exact::is_default;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

bitflags::bitflags! {
    /// The buttons of a gamepad. Those on its face are named by their places.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u16 {
        /// Up on the directional pad.
        const UP = 1;
        /// Down on it.
        const DOWN = 1 << 1;
        /// Left on it.
        const LEFT = 1 << 2;
        /// Right on it.
        const RIGHT = 1 << 3;
        /// The PlayStation's cross.
        const SOUTH = 1 << 4;
        /// Its circle.
        const EAST = 1 << 5;
        /// Its square.
        const WEST = 1 << 6;
        /// Its triangle.
        const NORTH = 1 << 7;
        /// The left shoulder.
        const L1 = 1 << 8;
        /// The right shoulder.
        const R1 = 1 << 9;
        /// The left trigger.
        const L2 = 1 << 10;
        /// The right trigger.
        const R2 = 1 << 11;
        /// Start.
        const START = 1 << 12;
        /// Select.
        const SELECT = 1 << 13;
    }
}

impl Buttons {
    fn names(self) -> String {
        self.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ")
    }
}

impl Serialize for Buttons {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.names())
    }
}

impl<'de> Deserialize<'de> for Buttons {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let button = |name: &str| {
            let mistake = || format!("{name:?} is not one of: {}", Self::all().names());
            Self::from_name(&name.to_uppercase()).ok_or_else(|| de::Error::custom(mistake()))
        };
        String::deserialize(from)?.split_whitespace().map(button).collect()
    }
}

impl JsonSchema for Buttons {
    fn schema_name() -> Cow<'static, str> {
        "Buttons".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let description = format!("Any of these, with spaces between: {}.", Self::all().names());
        schemars::json_schema!({ "description": description, "type": "string" })
    }
}

/// What the player holds during one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Controls {
    /// The buttons that are down.
    pub buttons: Buttons,
    /// The stick, to the right and upwards, from -127 to 127.
    pub stick: [i8; 2],
}

impl From<Buttons> for Controls {
    fn from(buttons: Buttons) -> Self {
        Self { buttons, stick: [0; 2] }
    }
}

/// The choices that decide how a game goes, besides its level and the controls.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// Varies the random numbers.
    pub seed: u32,
    /// Whether the computer drives the player's kart.
    #[serde(skip_serializing_if = "is_default")]
    pub autopilot: bool,
    /// A race's engine class: 50, 100 or 150.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<u16>,
    /// The player's driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// The player's kart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kart: Option<String>,
    /// Whether the player races alone.
    #[serde(skip_serializing_if = "is_default")]
    pub time_trial: bool,
    /// How well a race's CPUs drive. Without it, that goes with the class, as in a Grand Prix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    /// Replaces the course's number of laps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub laps: Option<u16>,
    /// Whether left and right are swapped.
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// Whether Search for Reptar begins at its start screen.
    #[serde(skip_serializing_if = "is_default")]
    pub start_screen: bool,
    /// The progress with which it begins, as a save holds that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<serde_json::Value>,
    /// The progress that Continue and Load give, in place of the saved game's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_progress: Option<serde_json::Value>,
}

/// How well a race's CPUs drive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(Serialize, Deserialize, JsonSchema, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Difficulty {
    /// As in a Grand Prix at 50cc.
    Easy,
    /// As at 100cc.
    Normal,
    /// As at 150cc.
    Hard,
}

/// A recorded game. On the same library it plays out the same, tick for tick.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Replay {
    /// The course or the level in which it starts, as `--level` takes it.
    pub level: String,
    /// The other choices.
    #[serde(default)]
    pub setup: Setup,
    /// The hash of every tick's state, by which a later run knows that it went the same way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state_hash: Option<String>,
    /// The controls, in order.
    pub inputs: Vec<Span>,
}

/// Some ticks on which the controls are the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Span {
    /// How many.
    pub ticks: u32,
    /// The buttons that are down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub buttons: Buttons,
    /// The stick, to the right and upwards, from -127 to 127.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stick: [i8; 2],
}

impl Replay {
    /// A recording with no ticks yet.
    pub fn new(level: String, setup: Setup) -> Self {
        Self { level, setup, state_hash: None, inputs: Vec::new() }
    }

    /// Adds a tick.
    pub fn push(&mut self, Controls { buttons, stick }: Controls) {
        match self.inputs.last_mut() {
            Some(last)
                if (last.buttons, last.stick) == (buttons, stick) && last.ticks < u32::MAX =>
            {
                last.ticks += 1;
            }
            _ => self.inputs.push(Span { ticks: 1, buttons, stick }),
        }
    }

    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.inputs.iter().map(|span| u64::from(span.ticks)).sum()
    }

    /// The controls of each tick.
    pub fn controls(&self) -> impl Iterator<Item = Controls> + use<> {
        self.inputs.clone().into_iter().flat_map(|Span { ticks, buttons, stick }| {
            let stick = stick.map(|axis| axis.max(-i8::MAX));
            std::iter::repeat_n(Controls { buttons, stick }, ticks as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::{from_json, to_json};

    fn read(inputs: &str) -> Result<Replay, String> {
        let text =
            format!(r#"{{"kind":"replay","format_version":1,"level":"13","inputs":[{inputs}]}}"#);
        from_json(text.as_bytes(), Path::new("a.json")).map_err(|error| error.to_string())
    }

    #[test]
    fn a_typed_replay_gives_each_tick_and_is_recorded_alike() {
        let typed =
            read(r#"{"ticks":2,"buttons":"South  up"},{"ticks":1,"stick":[-127,5]}"#).unwrap();
        let jump = Controls::from(Buttons::UP | Buttons::SOUTH);
        let ticks = [jump, jump, Controls { stick: [-127, 5], ..Controls::default() }];
        assert!(typed.controls().eq(ticks));
        let mut recorded = Replay::new("13".into(), Setup::default());
        ticks.into_iter().for_each(|controls| recorded.push(controls));
        assert_eq!(recorded, typed);
        assert!(
            String::from_utf8(to_json(&recorded)).unwrap().contains(r#""buttons": "up south""#)
        );
    }

    #[test]
    fn a_wrong_button_is_named_with_its_place() {
        let error = read(r#"{"ticks":1},{"ticks":1,"buttons":"up jump"}"#).unwrap_err();
        assert!(error.contains(r#"inputs[1].buttons: "jump" is not one of: up down"#), "{error}");
    }
}

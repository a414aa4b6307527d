//! What the numbers of a template and a placement mean for their class.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::placement::Object;
use crate::template::{ObjectClass, Template, TemplateFlags};

/// What an object does. Angles have 4096 to a turn, and a think is a thirtieth of a second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "class", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Behaviour {
    /// Nothing, or nothing that is known.
    Prop,
    /// It is a character.
    Character {
        /// Its health.
        health: i16,
        /// How far away it notices its target.
        range: i16,
        /// How long it waits at a post, in sixtieths of a second.
        wait: i16,
        /// Its speed's index, from 0 to 5.
        speed_index: i16,
        /// The damage of its bite.
        bite: u8,
        /// The first post of its route, from 1.
        first_post: u8,
        /// How many loop posts it passes before it branches.
        loops: i16,
        /// Whether it is put on the floor.
        settles: bool,
    },
    /// It turns for ever.
    Spinner {
        /// What yaw, pitch and roll gain in a sixtieth of a second.
        turn: [i16; 3],
    },
    /// It slides.
    SlidingDoor {
        /// Half of its move in a think.
        half_step: [i16; 3],
        /// The sum of its offset's parts when shut.
        shut: i16,
        /// That sum when open.
        open: i16,
        /// Whether it opens and shuts by itself.
        is_automatic: bool,
    },
    /// It turns about its origin when used.
    HingedDoor {
        /// Its turn in a second.
        speed: i16,
        /// Its angle when shut.
        shut: i16,
        /// Its angle when open.
        open: i16,
        /// Whether it opens away from either side.
        opens_both_ways: bool,
    },
    /// It swings by itself.
    SwingingDoor {
        /// How much faster it is in mid-swing.
        easing: i16,
        /// Its angle when shut.
        shut: i16,
        /// Its angle when open.
        open: i16,
        /// Whether it pauses when shut.
        pauses_shut: bool,
        /// Whether it pauses when open.
        pauses_open: bool,
        /// The damage to whoever blocks it.
        damage: u8,
    },
    /// It supplies pucks.
    PuckPool,
    /// It supplies pies.
    PiePool,
    /// It throws particles.
    Emitter {
        /// Sixtieths of a second between bursts.
        period: i16,
        /// The cone's two angles.
        cone: [i16; 2],
        /// Particles in a burst.
        count: i16,
        /// Their life.
        life: i16,
        /// Their gravity.
        gravity: i16,
        /// Their speed.
        speed: u16,
    },
    /// It moves, and carries whoever stands on it.
    Platform {
        /// Its move in a think.
        step: [i16; 3],
        /// How far it goes.
        range: [i16; 3],
        /// Whether it goes back and forth.
        shuttles: bool,
        /// Whether it waits to be stood on.
        starts_when_stood_on: bool,
    },
    /// It is taken by touch.
    Collectible {
        /// What it is: 1 and 2 counted, 3 a bar, 4 a cookie, 6 to 11 balloons, 12 a battery.
        item: u16,
        /// How many there are.
        copies: u16,
        /// Its spawn group, or a bar's number.
        group: u16,
        /// Whether its copies are moved to that group's spots as the level loads.
        is_scattered: bool,
        /// Its healing or charge.
        value: u8,
    },
    /// It is held and not thrown.
    Tool,
    /// It breaks when hit.
    Breakable,
    /// It follows posts without a body.
    PostWalker {
        /// Its first post, from 1.
        first_post: u8,
        /// 300 times its step in a think.
        speed: u16,
        /// How near counts as reaching a post.
        reach: u16,
    },
    /// It is a stand.
    Stand,
    /// It sounds when the player comes near.
    SoundToy {
        /// Its sound.
        sound: u16,
    },
}

impl Behaviour {
    /// What an object of this template does.
    pub fn of(template: &Template, object: &Object) -> Self {
        let &Template { parameters: [a, b, c, d, e, f], flags, sound, variant, value, .. } =
            template;
        let [first_option, second_option, third_option] = [
            TemplateFlags::FIRST_OPTION,
            TemplateFlags::SECOND_OPTION,
            TemplateFlags::THIRD_OPTION,
        ]
        .map(|option| flags.contains(option));
        match template.class {
            ObjectClass::Character => Self::Character {
                health: a,
                range: b,
                wait: c,
                speed_index: d,
                bite: value,
                first_post: object.first_post,
                loops: object.level_or_loops,
                settles: !first_option,
            },
            ObjectClass::Spinner => Self::Spinner { turn: [a, b, c] },
            ObjectClass::SlidingDoor => Self::SlidingDoor {
                half_step: [a, b, c],
                shut: d,
                open: e,
                is_automatic: third_option,
            },
            ObjectClass::HingedDoor => {
                Self::HingedDoor { speed: a, shut: d, open: e, opens_both_ways: variant != 0 }
            }
            ObjectClass::SwingingDoor => Self::SwingingDoor {
                easing: a,
                shut: d,
                open: e,
                pauses_shut: first_option,
                pauses_open: second_option,
                damage: value,
            },
            ObjectClass::PuckPool => Self::PuckPool,
            ObjectClass::PiePool => Self::PiePool,
            ObjectClass::Emitter => Self::Emitter {
                period: a,
                cone: [b, c],
                count: d,
                life: e,
                gravity: f,
                speed: sound,
            },
            ObjectClass::Platform => Self::Platform {
                step: [a, b, c],
                range: [d, e, f],
                shuttles: first_option,
                starts_when_stood_on: third_option,
            },
            ObjectClass::Collectible => Self::Collectible {
                item: variant,
                copies: object.copies_or_post.max(1),
                group: object.group_or_speed,
                is_scattered: object.copies_or_post != 0 && object.scatter_or_reach != 0,
                value,
            },
            ObjectClass::Tool => Self::Tool,
            ObjectClass::Breakable => Self::Breakable,
            ObjectClass::PostWalker => Self::PostWalker {
                first_post: object.copies_or_post as u8,
                speed: object.group_or_speed,
                reach: object.scatter_or_reach,
            },
            ObjectClass::Stand => Self::Stand,
            ObjectClass::SoundToy => Self::SoundToy { sound },
            ObjectClass::Prop | ObjectClass::Other(_) => Self::Prop,
        }
    }

    /// Whether it is a door that moves.
    pub fn is_door(self) -> bool {
        matches!(
            self,
            Self::SlidingDoor { .. } | Self::HingedDoor { .. } | Self::SwingingDoor { .. }
        )
    }
}

impl super::Instance {
    /// Whether the player's coming within its template's reach sets it off. A level's rules may
    /// add others.
    pub fn is_trigger(&self, level: u8, template: &Template) -> bool {
        let number = self.object.template;
        let by_class = match Behaviour::of(template, &self.object) {
            Behaviour::Character { .. } => matches!(template.shape, 23..=26 | 33 | 35 | 39),
            Behaviour::SlidingDoor { is_automatic, .. } => is_automatic,
            Behaviour::Platform { starts_when_stood_on, .. } => !starts_when_stood_on,
            Behaviour::PostWalker { .. } => (level, number) != (4, 1189),
            Behaviour::Spinner { .. }
            | Behaviour::SwingingDoor { .. }
            | Behaviour::PiePool
            | Behaviour::Emitter { .. }
            | Behaviour::Breakable
            | Behaviour::Stand
            | Behaviour::SoundToy { .. } => true,
            _ => false,
        };
        by_class
            || self.object.speech_line != 0
            || matches!((level, number), (_, 613) | (5, 843) | (16, 111 | 441))
            || self.is_hub_door(level, template)
    }

    /// How near the player sets it off.
    pub fn trigger_radius(&self, level: u8, template: &Template) -> u16 {
        if self.is_hub_door(level, template) { 2500 } else { template.reach() }
    }

    /// The level to which using it leads.
    pub fn destination(&self, template: &Template) -> Option<u8> {
        let is_door = self.keeps_use && template.class != ObjectClass::Character;
        u8::try_from(self.object.level_or_loops).ok().filter(|&level| is_door && level != 0)
    }

    fn is_hub_door(&self, level: u8, template: &Template) -> bool {
        level == 1 && self.destination(template).is_some()
    }
}

//! Fields that are bits in a file and names in JSON.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A value that takes up some bits of a word.
pub trait BitField: Copy {
    /// The value in the low bits of `word`.
    fn from_word(word: u32) -> Self;
    /// The value, in the low bits of a word.
    fn to_word(self) -> u32;
}

impl BitField for bool {
    fn from_word(word: u32) -> Self {
        word & 1 != 0
    }

    fn to_word(self) -> u32 {
        self.into()
    }
}

/// An unsigned number of at most `N` bits, where `N` is 16 or less.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Bits<const N: u32>(u16);

impl<const N: u32> Bits<N> {
    /// The highest value.
    pub const MAX: u16 = u16::MAX >> (16 - N);

    /// The low `N` bits of `value`.
    pub const fn new(value: u16) -> Self {
        Self(value & Self::MAX)
    }

    /// The number.
    pub const fn get(self) -> u16 {
        self.0
    }

    fn checked<E: de::Error>(value: i64) -> Result<Self, E> {
        let fitting = u16::try_from(value).ok().filter(|&value| value <= Self::MAX);
        let error = || E::custom(format!("{value} is outside the range 0 to {}", Self::MAX));
        fitting.map(Self).ok_or_else(error)
    }
}

impl<const N: u32> BitField for Bits<N> {
    fn from_word(word: u32) -> Self {
        Self::new(word as u16)
    }

    fn to_word(self) -> u32 {
        self.0.into()
    }
}

impl<'de, const N: u32> Deserialize<'de> for Bits<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(i64::deserialize(deserializer)?)
    }
}

impl<const N: u32> JsonSchema for Bits<N> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Bits{N}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": 0, "maximum": Self::MAX })
    }
}

/// Reads one of the names, or a number, for [`named_values!`](crate::named_values).
#[doc(hidden)]
pub struct NameOrNumber<const N: u32>(pub &'static [&'static str], pub &'static [u16]);

impl<const N: u32> de::Visitor<'_> for NameOrNumber<N> {
    type Value = Bits<N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {}, or a number from 0 to {}", self.0.join(", "), Bits::<N>::MAX)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Bits<N>, E> {
        let found = self.0.iter().position(|known| *known == name);
        found.map(|at| Bits::new(self.1[at])).ok_or_else(|| E::unknown_variant(name, self.0))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Bits<N>, E> {
        Bits::checked(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Bits<N>, E> {
        Bits::checked(value.try_into().unwrap_or(i64::MAX))
    }
}

/// Declares an enum of `Variant = number "name"` that keeps unnamed numbers as `Other`.
///
/// In JSON a value is its name, or else its number. The default is the value 0.
#[macro_export]
macro_rules! named_values {
    ($(#[doc = $doc:literal])* $name:ident($raw:ty, $bits:literal bits) {
        $($(#[$variant_doc:meta])* $variant:ident = $value:literal $text:literal,)*
    }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(binrw::BinRead, binrw::BinWrite)]
        #[br(map = |raw: $raw| Self::from_number(raw.into()))]
        #[bw(map = |value: &Self| value.number() as $raw)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`, stored as ", $value, ".")]
            $(#[$variant_doc])* $variant,)*
            /// A number that has no name.
            Other($crate::fields::Bits<$bits>),
        }

        impl $name {
            /// The value that a stored number stands for.
            pub const fn from_number(number: u16) -> Self {
                let bits = $crate::fields::Bits::new(number);
                match bits.get() {
                    $($value => Self::$variant,)*
                    _ => Self::Other(bits),
                }
            }

            /// The stored number.
            pub const fn number(self) -> u16 {
                match self {
                    $(Self::$variant => $value,)*
                    Self::Other(bits) => bits.get(),
                }
            }

            /// The name in JSON, if it has one.
            pub const fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => Some($text),)*
                    Self::Other(_) => None,
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::from_number(0)
            }
        }

        impl $crate::fields::BitField for $name {

            fn from_word(word: u32) -> Self {
                Self::from_number(word as u16)
            }

            fn to_word(self) -> u32 {
                self.number().into()
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                match self.name() {
                    Some(name) => to.serialize_str(name),
                    None => to.serialize_u16(self.number()),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                let visitor = $crate::fields::NameOrNumber::<$bits>(&[$($text),*], &[$($value),*]);
                from.deserialize_any(visitor).map(|bits| Self::from_number(bits.get()))
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let number = generator.subschema_for::<$crate::fields::Bits<$bits>>();
                schemars::json_schema!({
                    "description": concat!($($doc),*).trim(),
                    "anyOf": [{ "enum": [$($text),*] }, number],
                })
            }
        }
    };
}

/// Declares a struct of `field: Type = lowest bit` that is one word in a file.
///
/// Unlike a `bitfield`, it has plain fields, and so is an object with a schema in JSON. A field
/// that is left out there is 0.
#[macro_export]
macro_rules! packed_fields {
    ($(#[$doc:meta])* $visibility:vis $name:ident($raw:ty) {
        $($(#[$field_doc:meta])* $field:ident: $type:ty = $shift:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, binrw::BinRead, binrw::BinWrite)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[br(map = Self::from_bits)]
        #[bw(map = |fields: &Self| fields.into_bits())]
        #[serde(default, deny_unknown_fields)]
        $visibility struct $name {
            $($(#[$field_doc])* $visibility $field: $type,)*
        }

        impl $name {
            /// The fields of a stored word.
            $visibility fn from_bits(word: $raw) -> Self {
                Self { $($field: $crate::fields::BitField::from_word(u32::from(word) >> $shift),)* }
            }

            /// The word to store, with its spare bits clear.
            $visibility fn into_bits(self) -> $raw {
                ($($crate::fields::BitField::to_word(self.$field) << $shift)|*) as $raw
            }
        }
    };
}

//! Fixed-point numbers with twelve fractional bits.

use std::borrow::Cow;
use std::fmt;

use binrw::{BinRead, BinWrite};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const UNIT: f64 = 4096.0;

macro_rules! fixed_point {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        ///
        /// In JSON it is an exact decimal, and a typed value rounds to the nearest 1/4096.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BinRead, BinWrite)]
        pub struct $name(pub $raw);

        impl $name {
            /// 0.0.
            pub const ZERO: Self = Self(0);
            /// 1.0.
            pub const ONE: Self = Self(4096);
            /// The lowest value.
            pub const MIN: Self = Self(<$raw>::MIN);
            /// The highest value.
            pub const MAX: Self = Self(<$raw>::MAX);

            /// The nearest value, or the nearer end of the range.
            pub const fn from_f64(value: f64) -> Self {
                Self((value * UNIT).round() as $raw)
            }

            /// The nearest value, if `value` lies within the range.
            pub fn checked_from_f64(value: f64) -> Option<Self> {
                let range = f64::from(<$raw>::MIN)..=f64::from(<$raw>::MAX);
                range.contains(&(value * UNIT).round()).then(|| Self::from_f64(value))
            }

            /// The exact value.
            pub const fn to_f64(self) -> f64 {
                self.0 as f64 / UNIT
            }

            /// The nearest single-precision value.
            pub const fn to_f32(self) -> f32 {
                self.to_f64() as f32
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.to_f64(), f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.to_f64(), f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_f64(self.to_f64())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = f64::deserialize(deserializer)?;
                Self::checked_from_f64(value).ok_or_else(|| {
                    let (min, max) = (Self::MIN, Self::MAX);
                    de::Error::custom(format!("{value} is outside the range {min} to {max}"))
                })
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({
                    "description": "A fixed-point number; it rounds to the nearest 1/4096.",
                    "type": "number",
                    "minimum": Self::MIN.to_f64(),
                    "maximum": Self::MAX.to_f64(),
                })
            }
        }
    };
}

fixed_point! {
    /// A signed 32-bit number in which 4096 is 1.0.
    Fx32(i32)
}

fixed_point! {
    /// A signed 16-bit number in which 4096 is 1.0, from −8 to just under 8.
    Fx16(i16)
}

impl From<Fx16> for Fx32 {
    fn from(value: Fx16) -> Self {
        Self(value.0.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_gives_back_every_bit() {
        for raw in [i32::MIN, -4097, -1, 0, 1, 289_631, i32::MAX] {
            let json = serde_json::to_string(&Fx32(raw)).unwrap();
            assert_eq!(serde_json::from_str::<Fx32>(&json).unwrap(), Fx32(raw), "{json}");
        }
    }

    #[test]
    fn a_typed_value_rounds_to_the_nearest() {
        assert_eq!(serde_json::from_str::<Fx16>("0.1").unwrap(), Fx16(410));
        assert_eq!(serde_json::from_str::<Fx16>("-2").unwrap(), Fx16(-8192));
    }

    #[test]
    fn a_value_out_of_range_is_refused_with_the_range() {
        let error = serde_json::from_str::<Fx16>("8").unwrap_err().to_string();
        assert!(error.contains("8 is outside the range -8 to 7.999755859375"), "{error}");
    }
}

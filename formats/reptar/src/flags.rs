//! Words of flags, which are lists of names in JSON.

use bitflags::Flags;
use schemars::Schema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a flag's name or value")]
enum Flag {
    Named(String),
    Value(u32),
}

fn names<F: Flags>() -> Vec<String> {
    F::FLAGS.iter().map(|flag| flag.name().to_lowercase()).collect()
}

pub(crate) fn serialize<F, S>(flags: &F, to: S) -> Result<S::Ok, S::Error>
where
    F: Flags<Bits: Into<u32>>,
    S: Serializer,
{
    let named = flags.iter_names().map(|(name, _)| Flag::Named(name.to_lowercase()));
    let unnamed = flags.bits().into() & !F::all().bits().into();
    let values = (0..u32::BITS).map(|bit| 1 << bit).filter(|value| unnamed & value != 0);
    to.collect_seq(named.chain(values.map(Flag::Value)))
}

pub(crate) fn deserialize<'de, F, D>(from: D) -> Result<F, D::Error>
where
    F: Flags<Bits: TryFrom<u32>>,
    D: Deserializer<'de>,
{
    let parse = |flag| match flag {
        Flag::Named(name) => F::from_name(&name.to_uppercase())
            .ok_or_else(|| format!("{name:?} is not one of {}", names::<F>().join(", "))),
        Flag::Value(value) => (value.try_into().map(F::from_bits_retain))
            .map_err(|_| format!("the flag {value} is too large")),
    };
    let mut flags = Vec::deserialize(from)?.into_iter().map(parse);
    flags.try_fold(F::empty(), |all, flag| Ok(all.union(flag.map_err(de::Error::custom)?)))
}

pub(crate) fn schema<F: Flags>(description: &str) -> Schema {
    schemars::json_schema!({
        "description": description.trim(),
        "type": "array",
        "items": { "anyOf": [{ "enum": names::<F>() }, { "type": "integer", "minimum": 0 }] },
    })
}

/// Declares a word of flags. In JSON a flag that has no name appears as its value.
macro_rules! flag_set {
    ($(#[doc = $doc:literal])* $name:ident($raw:ty) {
        $($(#[doc = $flag_doc:literal])* $flag:ident = $value:literal,)*
    }) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[derive(binrw::BinRead, binrw::BinWrite)]
        pub struct $name($raw);

        bitflags::bitflags! {
            impl $name: $raw {
                $($(#[doc = $flag_doc])* const $flag = $value;)*
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                $crate::flags::serialize(self, to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                $crate::flags::deserialize(from)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::flags::schema::<Self>(concat!($($doc),*))
            }
        }
    };
}

pub(crate) use flag_set;

//! Numbers that refer to other records.

use binrw::{BinRead, BinWrite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An index or an id, or null (stored as −1) for none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Option<i16>", into = "Option<i16>")]
pub struct Index(pub i16);

impl Index {
    /// Refers to nothing.
    pub const NONE: Self = Self(-1);

    /// The number, unless it is negative.
    pub fn get(self) -> Option<usize> {
        self.0.try_into().ok()
    }
}

impl Default for Index {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Option<i16>> for Index {
    fn from(index: Option<i16>) -> Self {
        index.map_or(Self::NONE, Self)
    }
}

impl From<Index> for Option<i16> {
    fn from(index: Index) -> Self {
        (index != Index::NONE).then_some(index.0)
    }
}

const NO_LINK: u8 = 0xFF;

/// A few indices from 0 to 254. An empty slot before a full one is null.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<Option<u8>>", into = "Vec<Option<u8>>")]
pub struct Links<const N: usize>(pub [u8; N]);

impl<const N: usize> Links<N> {
    /// Links to these indices, which must be no more than there are slots.
    pub fn to<const M: usize>(indices: [u8; M]) -> Self {
        const { assert!(M <= N, "more links than slots") };
        Self(std::array::from_fn(|slot| indices.get(slot).copied().unwrap_or(NO_LINK)))
    }

    /// The indices in the full slots.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().filter(|&link| link != NO_LINK).map(usize::from)
    }
}

impl<const N: usize> Default for Links<N> {
    fn default() -> Self {
        Self([NO_LINK; N])
    }
}

impl<const N: usize> TryFrom<Vec<Option<u8>>> for Links<N> {
    type Error = String;

    fn try_from(links: Vec<Option<u8>>) -> Result<Self, String> {
        if links.len() > N || links.contains(&Some(NO_LINK)) {
            return Err(format!("there is room for {N} links, each from 0 to 254"));
        }
        Ok(Self(std::array::from_fn(|slot| links.get(slot).copied().flatten().unwrap_or(NO_LINK))))
    }
}

impl<const N: usize> From<Links<N>> for Vec<Option<u8>> {
    fn from(Links(slots): Links<N>) -> Self {
        let used = slots.iter().rposition(|&link| link != NO_LINK).map_or(0, |last| last + 1);
        slots[..used].iter().map(|&link| (link != NO_LINK).then_some(link)).collect()
    }
}

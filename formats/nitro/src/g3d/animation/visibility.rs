//! NSBVA: which of a model's nodes show. It finds them by index.

use cartwheel_core::{Error, Reader, Result, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Layout;
use crate::g3d::budget::Budget;

/// The keys of an NSBVA clip. Hiding a node hides its own shapes, and not its children's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VisibilityClip {
    /// For each node, whether it shows in each frame.
    pub nodes: Vec<Vec<bool>>,
}

impl Layout for VisibilityClip {
    const TAGS: [&'static [u8; 4]; 3] = [b"BVA0", b"VIS0", b"V\0AV"];

    fn read(mut clip: Reader, frames: u16, budget: &mut Budget) -> Result<Self> {
        let (count, frames) = (clip.size16("its node count")?, usize::from(frames));
        clip.skip(4, "its size")?;
        budget.spend(count * frames.max(1))?;
        let bits = clip.bytes((count * frames).div_ceil(8), "its visibility data")?;
        let is_set = |bit: usize| bits[bit / 8] >> (bit % 8) & 1 == 1;
        let of_node = |node| (0..frames).map(|frame| is_set(frame * count + node)).collect();
        Ok(Self { nodes: (0..count).map(of_node).collect() })
    }

    fn write(&self, out: &mut Writer, frames: u16) -> Result<()> {
        let (count, frames) = (self.nodes.len(), usize::from(frames));
        let mut bits = vec![0_u8; (count * frames).div_ceil(32) * 4];
        for (node, shown) in self.nodes.iter().enumerate() {
            if shown.len() != frames {
                let message = format!("node {node} has {} of {frames} frames", shown.len());
                return Err(Error::invalid_value(message));
            }
            for bit in (0..frames).filter(|&frame| shown[frame]).map(|frame| frame * count + node) {
                bits[bit / 8] |= 1 << (bit % 8);
            }
        }
        let size = out.position() + 6 + bits.len();
        out.put::<[u16; 3]>([
            narrow(count, "the node count")?,
            narrow(size, "the clip's size")?,
            0,
        ]);
        out.bytes(&bits);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_run_through_the_nodes_of_each_frame() {
        let bytes = [3, 0, 10, 0, 0, 0, 0b01_100_011, 0b1, 0, 0];
        let keys = VisibilityClip::read(Reader::new(&bytes), 3, &mut Budget::new("")).unwrap();
        assert_eq!(keys.nodes, [[true, false, true], [true, false, false], [false, true, true]]);
        let mut out = Writer::new();
        keys.write(&mut out, 3).unwrap();
        assert_eq!(out.finish(), bytes);
    }
}

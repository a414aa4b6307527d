//! The index from a point to the prisms near it.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::{Error, Reader, Result, Writer, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::header::Header;
use crate::Vector;

const LEAF_BIT: u32 = 1 << 31;
/// A leaf points this far before its list.
const LIST_LEAD: usize = 2;
const MAX_SHIFT: u32 = 24;

/// A grid of cubes, each split in eight until it holds a short list of prisms.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Octree {
    /// A checksum of the geometry that it indexes. Without one, it is never taken to be stale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_for: Option<u32>,
    /// The lowest corner of the volume.
    pub minimum: Vector,
    /// The volume's extent on each axis, a power of two.
    pub size: [u32; 3],
    /// A root cube is 2 to this power wide.
    pub cube_shift: u32,
    /// A step in y is 2 to this power places in `roots`.
    pub row_shift: u32,
    /// A step in z is 2 to this power places in `roots`.
    pub layer_shift: u32,
    /// The root cubes: x runs fastest, then y, then z.
    pub roots: Vec<Node>,
    /// The eighths of each split cube, in the same order. A branch leads only to later ones.
    pub branches: Vec<[Node; 8]>,
    /// Indices into `prisms`, in the order in which the game tries them.
    pub lists: Vec<Vec<u16>>,
}

/// What a cube holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    /// Eight smaller cubes, as an index into `branches`.
    Branch(usize),
    /// Prisms, as an index into `lists`.
    List(usize),
}

impl Octree {
    /// The prisms that the game tries for a sphere centred here, or `None` outside the volume.
    pub fn prisms_at(&self, point: Vector) -> Option<&[u16]> {
        let cell =
            [0, 1, 2].map(|axis| (point[axis].0.wrapping_sub(self.minimum[axis].0) >> 12) as u32);
        if (0..3).any(|axis| cell[axis] >= self.size[axis]) {
            return None;
        }
        let mut shift = self.cube_shift;
        let mut node = *self.roots.get(self.root_index(cell)?)?;
        loop {
            match node {
                Node::List(list) => return self.lists.get(list).map(Vec::as_slice),
                Node::Branch(branch) => {
                    shift = shift.checked_sub(1)?;
                    let [x, y, z] = cell.map(|along| (along >> shift & 1) as usize);
                    node = self.branches.get(branch)?[x | y << 1 | z << 2];
                }
            }
        }
    }

    fn root_index(&self, cell: [u32; 3]) -> Option<usize> {
        if self.cube_shift.max(self.row_shift).max(self.layer_shift) > MAX_SHIFT {
            return None;
        }
        let [x, y, z] = cell.map(|along| u64::from(along >> self.cube_shift));
        (z << self.layer_shift | y << self.row_shift | x).try_into().ok()
    }

    fn root_count(&self) -> Result<usize, String> {
        if !self.size.iter().all(|size| size.is_power_of_two()) {
            return Err(format!("octree.size is {:?}, but must be powers of two", self.size));
        }
        let last = self.root_index(self.size.map(|size| size - 1));
        last.map(|last| last + 1).ok_or_else(|| {
            format!("octree.cube_shift, row_shift and layer_shift must be from 0 to {MAX_SHIFT}")
        })
    }

    /// The octree, and those of its lists that are the tail of the one before.
    pub(super) fn read(data: Reader, header: &Header, prisms: usize) -> Result<(Self, Vec<usize>)> {
        let mut octree = Self {
            minimum: header.minimum,
            size: header.outside_masks.map(u32::wrapping_neg),
            cube_shift: header.cube_shift,
            row_shift: header.row_shift,
            layer_shift: header.layer_shift,
            ..Self::default()
        };
        let root_count = octree.root_count().map_err(|fault| Error::malformed(0x20, fault))?;
        let mut entries = 0;
        let mut spend = |count: usize| {
            entries += count;
            limits::check(entries, limits::OCTREE_ENTRIES, "octree entries")
        };

        // Nodes hold offsets at first. These only point forwards, so in rising order every
        // block is met once, after all its parents.
        let mut pending = BTreeMap::from([(0, 0)]);
        let mut blocks = BTreeMap::new();
        let mut list_starts = BTreeSet::new();
        while let Some((start, depth)) = pending.pop_first() {
            let mut block = data.at(start, "an octree block")?;
            let mut nodes = Vec::new();
            for _ in 0..if start == 0 { root_count } else { 8 } {
                let here = block;
                let entry = block.u32("an octree entry")?;
                let target = start + (entry & !LEAF_BIT) as usize;
                spend(1)?;
                if entry & LEAF_BIT != 0 {
                    list_starts.insert(target + LIST_LEAD);
                    nodes.push(Node::List(target + LIST_LEAD));
                } else if target == start || depth == octree.cube_shift {
                    return Err(here.malformed("the octree splits a cube that is one unit wide"));
                } else {
                    let deepest = pending.entry(target).or_insert(0);
                    *deepest = (depth + 1).max(*deepest);
                    nodes.push(Node::Branch(target));
                }
            }
            blocks.insert(start, nodes);
        }

        let list_starts = Vec::from_iter(list_starts);
        let mut shared_tails = Vec::new();
        let mut previous_end = 0;
        for (index, &start) in list_starts.iter().enumerate() {
            let list = read_list(data.at(start, "a list of prisms")?, prisms)?;
            spend(list.len())?;
            let end = start + 2 * list.len();
            if std::mem::replace(&mut previous_end, end) == end {
                shared_tails.push(index);
            }
            octree.lists.push(list);
        }

        let branch_starts: Vec<usize> = blocks.keys().copied().skip(1).collect();
        let numbered = |node| match node {
            Node::Branch(start) => Node::Branch(branch_starts.partition_point(|&at| at < start)),
            Node::List(start) => Node::List(list_starts.partition_point(|&at| at < start)),
        };
        octree.roots = blocks[&0].iter().copied().map(numbered).collect();
        let branches = blocks.values().skip(1);
        octree.branches =
            branches.map(|nodes| std::array::from_fn(|at| numbered(nodes[at]))).collect();
        Ok((octree, shared_tails))
    }

    pub(super) fn check(&self, prisms: usize) -> Result<(), String> {
        let (roots, needed) = (self.roots.len(), self.root_count()?);
        if roots != needed {
            return Err(format!("octree.roots has {roots} nodes, but the volume needs {needed}"));
        }
        let (branches, lists) = (self.branches.len(), self.lists.len());
        let mut depths = vec![0; branches + 1];
        for (block, nodes) in self.blocks().enumerate() {
            let field = || match block {
                0 => "octree.roots".to_owned(),
                _ => format!("octree.branches[{}]", block - 1),
            };
            for &node in nodes {
                let fault = match node {
                    Node::List(list) if list < lists => continue,
                    Node::List(list) => format!("list {list} must be below {lists}"),
                    Node::Branch(branch) if !(block..branches).contains(&branch) => {
                        format!("branch {branch} must be at least {block} and below {branches}")
                    }
                    Node::Branch(_) if depths[block] == self.cube_shift => {
                        "a cube that is one unit wide cannot be split".to_owned()
                    }
                    Node::Branch(branch) => {
                        depths[branch + 1] = depths[branch + 1].max(depths[block] + 1);
                        continue;
                    }
                };
                return Err(format!("{}: {fault}", field()));
            }
        }
        let count = prisms.min(u16::MAX.into());
        for (at, list) in self.lists.iter().enumerate() {
            if let Some(prism) = list.iter().find(|&&prism| usize::from(prism) >= count) {
                return Err(format!("octree.lists[{at}]: prism {prism} must be below {count}"));
            }
        }
        Ok(())
    }

    fn blocks(&self) -> impl Iterator<Item = &[Node]> {
        std::iter::once(&self.roots[..]).chain(self.branches.iter().map(|nodes| &nodes[..]))
    }

    /// Appends an octree that has passed [`check`](Self::check).
    pub(super) fn write(&self, out: &mut Writer, shared_tails: &[usize]) {
        let branch_start = |branch: usize| 4 * (self.roots.len() + 8 * branch);
        let mut lists = Writer::new();
        let mut list_starts = Vec::new();
        for (index, list) in self.lists.iter().enumerate() {
            let is_tail = index > 0
                && shared_tails.binary_search(&index).is_ok()
                && self.lists[index - 1].ends_with(list);
            if !is_tail {
                for prism in list {
                    lists.put(prism + 1);
                }
                lists.put(0_u16);
            }
            let end = branch_start(self.branches.len()) + lists.position();
            list_starts.push(end - 2 * (list.len() + 1));
        }
        let octree_start = out.position();
        for nodes in self.blocks() {
            let start = out.position() - octree_start;
            for &node in nodes {
                out.put(match node {
                    Node::Branch(branch) => (branch_start(branch) - start) as u32,
                    Node::List(list) => (list_starts[list] - LIST_LEAD - start) as u32 | LEAF_BIT,
                });
            }
        }
        out.bytes(lists.as_slice());
    }
}

fn read_list(mut data: Reader, prisms: usize) -> Result<Vec<u16>> {
    let mut list = Vec::new();
    loop {
        let here = data;
        let Some(prism) = data.u16("a list of prisms")?.checked_sub(1) else { return Ok(list) };
        if usize::from(prism) >= prisms {
            return Err(here.malformed(format!("prism {prism} is listed, but there are {prisms}")));
        }
        list.push(prism);
    }
}

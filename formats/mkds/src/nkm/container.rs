//! The header and the sections around the records.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::exact::{Corrections, Junk, Record, is_default};
use cartwheel_core::{Context, Error, HexBytes, Reader, Result, Warnings, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAGIC, Nkm, OtherSection, Version};

/// How the original file was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The sections in the header, where they are not the usual 17.
    #[serde(skip_serializing_if = "is_default")]
    slots: Option<Vec<Section>>,
    /// The order of their data, where it is not the header's.
    #[serde(skip_serializing_if = "is_default")]
    data_order: Vec<Section>,
    #[serde(skip_serializing_if = "is_default")]
    sections: BTreeMap<Section, SectionLayout>,
    #[serde(skip_serializing_if = "is_default")]
    corrections: Option<Corrections>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct SectionLayout {
    /// Whether the records lack their last word, where the version suggests otherwise.
    #[serde(skip_serializing_if = "is_default")]
    short_records: Option<bool>,
    /// By record.
    #[serde(skip_serializing_if = "is_default")]
    junk: BTreeMap<usize, Junk>,
    /// The bytes after the last record.
    #[serde(skip_serializing_if = "is_default")]
    slack: HexBytes,
}

macro_rules! sections {
    ($($section:ident $tag:literal $field:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        enum Section {
            $(#[serde(rename = $tag)] $section,)*
        }

        impl Section {
            const ALL: &[Self] = &[$(Self::$section),*];

            fn tag(self) -> &'static str {
                match self {
                    $(Self::$section => $tag,)*
                }
            }

            fn field(self) -> &'static str {
                match self {
                    $(Self::$section => stringify!($field),)*
                }
            }

            fn body(self, nkm: &Nkm) -> &dyn Body {
                match self {
                    $(Self::$section => &nkm.$field,)*
                }
            }

            fn body_mut(self, nkm: &mut Nkm) -> &mut dyn Body {
                match self {
                    $(Self::$section => &mut nkm.$field,)*
                }
            }
        }
    };
}

sections! {
    Objects "OBJI" objects,
    Paths "PATH" paths,
    PathPoints "POIT" path_points,
    Stage "STAG" stage,
    Starts "KTPS" starts,
    Respawns "KTPJ" respawns,
    MapReferences "KTP2" map_references,
    CannonTargets "KTPC" cannon_targets,
    MissionEnds "KTPM" mission_ends,
    Checkpoints "CPOI" checkpoints,
    CheckpointGroups "CPAT" checkpoint_groups,
    ItemPoints "IPOI" item_points,
    ItemGroups "IPAT" item_groups,
    CpuPoints "EPOI" cpu_points,
    CpuGroups "EPAT" cpu_groups,
    BattlePoints "MEPO" battle_points,
    BattleGroups "MEPA" battle_groups,
    Areas "AREA" areas,
    Cameras "CAME" cameras,
}

impl Section {
    /// The sections in the order in which the game takes them.
    fn usual(is_battle: bool) -> Vec<Self> {
        let absent = match is_battle {
            true => [Self::CpuPoints, Self::CpuGroups],
            false => [Self::BattlePoints, Self::BattleGroups],
        };
        Self::ALL.iter().copied().filter(|section| !absent.contains(section)).collect()
    }

    /// The version from which its records have their last word, and the field in that word.
    fn late_field(self) -> Option<(u16, &'static str)> {
        match self {
            Self::Respawns => Some((32, "id")),
            Self::ItemPoints => Some((34, "recalculation_index")),
            _ => None,
        }
    }

    fn is_short_in(self, version: Version) -> bool {
        self.late_field().is_some_and(|(since, _)| version.0 < since)
    }
}

const LATE_FIELD_BYTES: usize = 4;

/// What follows a section's tag. `data` runs to the file's end, and `room` to the next section.
trait Body {
    fn is_blank(&self) -> bool;
    fn read(&mut self, data: &mut Reader, room: usize, form: Form) -> Result<SectionLayout>;
    fn write(&self, out: &mut Writer, layout: &SectionLayout, form: Form) -> Result<()>;
}

type Form = (Section, Version);

impl Body for super::Stage {
    fn is_blank(&self) -> bool {
        is_default(self)
    }

    fn read(&mut self, data: &mut Reader, _: usize, _: Form) -> Result<SectionLayout> {
        let junk;
        (*self, junk) = Junk::read(data, "the record")?;
        let junk = (!junk.is_empty()).then_some((0, junk)).into_iter().collect();
        Ok(SectionLayout { junk, ..SectionLayout::default() })
    }

    fn write(&self, out: &mut Writer, layout: &SectionLayout, _: Form) -> Result<()> {
        out.bytes(&layout.junk.get(&0).unwrap_or(&Junk::default()).write(self));
        Ok(())
    }
}

impl<T: Record + Default> Body for Vec<T> {
    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    fn read(&mut self, data: &mut Reader, room: usize, form: Form) -> Result<SectionLayout> {
        let (section, version) = form;
        let count = data.size32("the count")?;
        let mut record = T::default().clean_bytes();
        let full = record.len();
        let size = |is_short: bool| full - LATE_FIELD_BYTES * usize::from(is_short);
        // Sources differ on the version at which records grew, so an exact fit decides.
        let expected = section.is_short_in(version);
        let other_fits = count.checked_mul(size(!expected)) == room.checked_sub(8);
        let is_other = section.late_field().is_some() && count > 0 && other_fits;
        let size = size(expected != is_other);
        let mut layout =
            SectionLayout { short_records: is_other.then_some(!expected), ..Default::default() };
        for index in 0..count {
            let stored = data.bytes(size, "it").within(|| format!("record {index} of {count}"))?;
            record[..size].copy_from_slice(stored);
            let (value, junk) = Junk::read(&mut Reader::new(&record), "a record")?;
            self.push(value);
            if !junk.is_empty() {
                layout.junk.insert(index, junk);
            }
        }
        Ok(layout)
    }

    fn write(&self, out: &mut Writer, layout: &SectionLayout, form: Form) -> Result<()> {
        let (section, version) = form;
        let is_short = layout.short_records.unwrap_or(section.is_short_in(version));
        let blank = T::default().clean_bytes();
        out.put(narrow::<u32>(self.len(), "the count")?);
        for (index, record) in self.iter().enumerate() {
            let mut bytes = layout.junk.get(&index).unwrap_or(&Junk::default()).write(record);
            if let Some((since, field)) = section.late_field().filter(|_| is_short)
                && !blank.ends_with(&bytes.split_off(blank.len() - LATE_FIELD_BYTES))
            {
                return Err(Error::invalid_value(format!(
                    "{}[{index}].{field} is set, but only the records of version {since} and \
                     later have room for it",
                    section.field()
                )));
            }
            out.bytes(&bytes);
        }
        Ok(())
    }
}

impl Nkm {
    /// Reads a file of any version, and warns of indices that lead nowhere.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = Reader::new(bytes);
        let mut header = file;
        header.expect(MAGIC, "the magic")?;
        let mut nkm = Self { version: Version(header.u16("the version")?), ..Self::default() };
        let header_size = header.size16("the header size")?;
        if header_size < 12 {
            return Err(Error::malformed(
                6,
                format!("a header of {header_size} bytes lists no section"),
            ));
        }
        let offsets: Vec<u32> = header.list((header_size - 8) / 4, "a section's offset")?;
        let starts: Vec<usize> = offsets.iter().map(|&at| header_size + at as usize).collect();

        let bounds: BTreeSet<usize> = starts.iter().copied().collect();
        let mut unread = bounds.clone();
        let mut placed: Vec<(usize, Section)> = Vec::new();
        for (slot, &start) in starts.iter().enumerate() {
            let mut data = file.at(start, &format!("section {slot}"))?;
            let next = bounds.range(start + 1..).next().copied();
            let room = next.unwrap_or(bytes.len()) - start;
            let has_own_data = unread.remove(&start);
            let tag: [u8; 4] = data.array("a section's tag")?;
            let by_tag = Section::ALL.iter().copied().find(|known| known.tag().as_bytes() == tag);
            let usual = Section::usual(nkm.is_battle());
            let by_slot = (starts.len() == usual.len()).then(|| usual[slot]);
            let is_new = |section: &Section| placed.iter().all(|(_, seen)| seen != section);
            let tag = tag.escape_ascii();
            let Some(section) = by_tag.or(by_slot).filter(is_new) else {
                warnings.push(format!(
                    "section {slot}, \"{tag}\", is unknown or repeated, and was not decoded"
                ));
                if has_own_data {
                    let bytes = data.at(0, "a section")?.bytes(room, "a section")?.into();
                    nkm.other_sections.push(OtherSection { slot, bytes });
                }
                continue;
            };
            if let Some(taken) = by_slot.filter(|&taken| Some(taken) != by_tag) {
                warnings.push(format!(
                    "section {slot} is tagged \"{tag}\", but the game reads it as {}",
                    taken.tag()
                ));
            }
            // A cut last section must not pass for one with short records.
            let form = (section, nkm.version);
            let body = section.body_mut(&mut nkm);
            let mut layout =
                body.read(&mut data, next.map_or(0, |_| room), form).within(|| section.tag())?;
            match room.checked_sub(data.position()) {
                Some(slack) => layout.slack = data.bytes(slack, section.tag())?.into(),
                None => warnings.push(format!("{} runs into the next section", section.tag())),
            }
            if !is_default(&layout) {
                nkm.layout.sections.insert(section, layout);
            }
            placed.push((start, section));
        }

        let slots: Vec<Section> = placed.iter().map(|&(_, section)| section).collect();
        if !placed.is_sorted_by_key(|&(start, _)| start) {
            placed.sort();
            nkm.layout.data_order = placed.iter().map(|&(_, section)| section).collect();
        }
        nkm.layout.slots = (slots != nkm.usual_slots()).then_some(slots);
        nkm.layout.corrections = Corrections::between(&nkm.write()?, bytes);
        nkm.check_references(warnings);
        Ok(nkm)
    }

    /// Writes the file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut slots = Vec::new();
        let clean = SectionLayout::default();
        for section in self.slots()? {
            let layout = self.layout.sections.get(&section).unwrap_or(&clean);
            let mut data = Writer::new();
            data.bytes(section.tag().as_bytes());
            section.body(self).write(&mut data, layout, (section, self.version))?;
            data.bytes(&layout.slack);
            slots.push((self.layout.data_order.iter().position(|&s| s == section), data.finish()));
        }
        for other in &self.other_sections {
            // Its data follows that of the slot before.
            let slot = other.slot.min(slots.len());
            let rank = slots[..slot].last().and_then(|(rank, _)| *rank);
            slots.insert(slot, (rank, other.bytes.to_vec()));
        }

        let header_size = 8 + 4 * slots.len();
        let mut out = Writer::new();
        out.bytes(MAGIC).put(self.version.0).put(narrow::<u16>(header_size, "the header size")?);
        out.zeros(4 * slots.len());
        let mut order: Vec<_> = slots.into_iter().enumerate().collect();
        order.sort_by_key(|(_, (rank, _))| *rank);
        for (slot, (_, data)) in order {
            let offset: u32 = narrow(out.position() - header_size, "a section's offset")?;
            out.put_at(8 + 4 * slot, offset).bytes(&data);
        }
        Corrections::apply(self.layout.corrections.as_ref(), out.finish())
    }

    fn usual_slots(&self) -> Vec<Section> {
        let has_race_route = !self.cpu_points.is_empty() || !self.cpu_groups.is_empty();
        let has_battle_route = !self.battle_points.is_empty() || !self.battle_groups.is_empty();
        Section::usual(has_battle_route || self.is_battle() && !has_race_route)
    }

    /// The original's sections while they hold every record, else the usual ones.
    fn slots(&self) -> Result<Vec<Section>> {
        let holds_all = |slots: &Vec<Section>| {
            Section::ALL
                .iter()
                .all(|section| slots.contains(section) || section.body(self).is_blank())
        };
        self.layout
            .slots
            .clone()
            .into_iter()
            .chain([self.usual_slots()])
            .find(holds_all)
            .ok_or_else(|| {
                Error::invalid_value(
                    "a map has room for cpu_points and cpu_groups or for battle_points and \
                 battle_groups, but not for both",
                )
            })
    }
}

//! Where a piece of 2D art looks for its partner, and how it chooses one.

use std::cmp::Reverse;

use cartwheel_library::{Format, PairingRule};

use crate::catalog::{Catalog, File, FileId};

/// The folders into which the authoring tool sorts one project's files.
const TOOL_FOLDERS: [&str; 4] = ["cell", "screen", "character", "colorpalette"];
/// What a twin archive adds to the name, in order of preference.
const TWIN_SUFFIXES: [&str; 11] =
    ["tex", "_us", "_en", "_fr", "_ge", "_de", "_it", "_es", "_ja", "_jp", "_ko"];
const NAMES_IN_A_WARNING: usize = 4;

/// How well a candidate's content suits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Enough,
    Exact,
}

/// The outcome of a search.
#[derive(Debug, Clone, Default)]
pub(super) struct Choice {
    pub(super) partner: Option<(FileId, PairingRule)>,
    /// What was ambiguous or guessed.
    pub(super) doubt: Option<String>,
}

impl Choice {
    fn of(partner: &File, rule: PairingRule, doubt: Option<String>) -> Self {
        Self { partner: Some((partner.id, rule)), doubt }
    }
}

/// The files that may belong with one file, from near to far.
pub(super) struct Scope<'a> {
    file: &'a File<'a>,
    /// Its folder and the tool's folders beside it.
    near: Vec<&'a File<'a>>,
    twins: Vec<Vec<&'a File<'a>>>,
    archive: &'a [File<'a>],
}

impl<'a> Scope<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>, file: &'a File<'a>) -> Self {
        let is_tools =
            |it: &&File| it.format() == Format::Folder && TOOL_FOLDERS.contains(&&*it.stem);
        let mut near = Vec::new();
        if let Some(home) = catalog.ancestors(file).find(|folder| !is_tools(folder)) {
            let mut folders = vec![home];
            while let Some(folder) = folders.pop() {
                near.extend(catalog.children(folder));
                folders.extend(catalog.children(folder).filter(is_tools));
            }
        }
        let archive =
            catalog.ancestors(file).find(|it| it.format() != Format::Folder || is_archive(it));
        let archive = archive.filter(|archive| is_archive(archive));
        let twins = archive.map(|archive| twins(catalog, archive)).unwrap_or_default();
        let twins = twins.into_iter().map(|it| catalog.descendants(it).iter().collect()).collect();
        Self { file, near, twins, archive: archive.map_or(&[], |it| catalog.descendants(it)) }
    }

    /// Every file in it, some of them twice.
    pub(super) fn files(&self) -> impl Iterator<Item = &'a File<'a>> {
        self.near.iter().copied().chain(self.archive).chain(self.twins.iter().flatten().copied())
    }

    /// Finds the file's partner of one format. A name counts for more than a fit.
    pub(super) fn choose(&self, format: Format, fit: &dyn Fn(&File) -> Fit) -> Choice {
        let is_wanted = |file: &&File| file.format() == format;
        let near: Vec<&File> = self.near.iter().copied().filter(is_wanted).collect();
        let archive: Vec<&File> = self.archive.iter().filter(is_wanted).collect();
        let stem = &self.file.stem;
        let same_name = |file: &File| (file.stem == *stem).then_some(0);
        // Of two equal names, one that another file of this format has exactly is spoken for.
        let is_free = |file: &File| {
            !self.near.iter().any(|it| it.format() == self.file.format() && it.stem == file.stem)
        };
        let extends =
            |file: &File| shared_length(stem, &file.stem).map(|it| (it, fit(file), is_free(file)));
        let fits = |file: &File| Some(fit(file)).filter(|&fit| fit != Fit::No);
        let is_numbered = number(self.file).is_some();

        let by_name = || {
            best(&near, PairingRule::SameName, |file| same_name(file).map(|_| fit(file)))
                .or_else(|| self.in_twins(format, same_name))
                .or_else(|| {
                    // A twin's file wins if it shares more of the name, or as much and fits better.
                    let in_twins = self.twins.iter().flatten().copied().filter(is_wanted);
                    let rival = in_twins.filter_map(extends).map(|it| (it.0, it.1)).max();
                    let holds =
                        |file: &File| extends(file).filter(|it| Some((it.0, it.1)) >= rival);
                    best(&near, PairingRule::NameExtends, holds)
                })
                .or_else(|| self.in_twins(format, extends))
                .or_else(|| best(&archive, PairingRule::SameArchive, same_name))
        };
        let named = if is_numbered {
            best(&near, PairingRule::SameName, same_name).or_else(|| self.by_number(&near, fit))
        } else {
            by_name()
        };
        named
            .or_else(|| best(&near, PairingRule::Fits, fits))
            .or_else(|| best(&archive, PairingRule::Fits, fits))
            .or_else(|| self.in_twins(format, fits))
            .unwrap_or_default()
    }

    fn in_twins<S: Ord>(
        &self,
        format: Format,
        score: impl Fn(&File) -> Option<S>,
    ) -> Option<Choice> {
        let score = |file: &File| (file.format() == format).then(|| score(file)).flatten();
        let mut choices = self.twins.iter().filter_map(|twin| best(twin, PairingRule::Twin, score));
        let mut choice = choices.next()?;
        if choices.next().is_some() {
            choice.doubt.get_or_insert_with(|| "other language archives have one too".to_owned());
        }
        Some(choice)
    }

    /// Members without names lie in sets, or in one run for each format. With as many of each
    /// format, they pair off in order; otherwise the nearest that fits is taken, on the side
    /// where the archive's first set has it.
    fn by_number(&self, candidates: &[&File], fit: &dyn Fn(&File) -> Fit) -> Option<Choice> {
        let own = number(self.file)?;
        let peers = self.near.iter().filter(|file| file.format() == self.file.format());
        let peers: Vec<u64> = peers.filter_map(|file| number(file)).collect();
        let mut numbered: Vec<_> =
            candidates.iter().filter_map(|&it| Some((number(it)?, it))).collect();
        numbered.sort_by_key(|&(number, file)| (number, &file.source));
        if numbered.len() < 2 {
            return None;
        }
        let comes_first = numbered[0].0 < *peers.iter().min()?;
        let rank = peers.iter().filter(|&&peer| peer < own).count();
        let in_step = (peers.len() == numbered.len()).then(|| numbered[rank]);
        numbered.sort_by_key(|&(number, _)| ((number < own) != comes_first, number.abs_diff(own)));
        let (_, partner) = in_step.into_iter().chain(numbered).find(|it| fit(it.1) != Fit::No)?;
        let doubt = format!("{:?} is a guess from the members' numbers", partner.name());
        Some(Choice::of(partner, PairingRule::SameArchive, Some(doubt)))
    }
}

/// The one candidate with the highest score. A tie is named, and none is chosen.
fn best<S: Ord>(
    files: &[&File],
    rule: PairingRule,
    score: impl Fn(&File) -> Option<S>,
) -> Option<Choice> {
    let mut scored: Vec<_> =
        files.iter().filter_map(|&it| Some((Reverse(score(it)?), it))).collect();
    scored.sort_by(|a, b| (&a.0, &a.1.source).cmp(&(&b.0, &b.1.source)));
    let (top, first) = scored.first()?;
    let tied: Vec<&File> = scored.iter().take_while(|it| it.0 == *top).map(|it| it.1).collect();
    // A file often lies beside its own compressed copy.
    let is_copy = |it: &&File| it.bytes().is_ok_and(|own| first.bytes().is_ok_and(|it| it == own));
    if tied[1..].iter().all(is_copy) {
        return Some(Choice::of(first, rule, None));
    }
    let names: Vec<&str> = tied.iter().take(NAMES_IN_A_WARNING).map(|it| it.name()).collect();
    let doubt = format!("{} files suit equally well, among them {names:?}", tied.len());
    Some(Choice { partner: None, doubt: Some(doubt) })
}

/// The length of the shorter name, if the longer starts or ends with it. `bg10` does not
/// extend `bg1`.
fn shared_length(a: &str, b: &str) -> Option<usize> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let is_digit = |letter: char| letter.is_ascii_digit();
    let meet = |left: &str, right: &str| !(left.ends_with(is_digit) && right.starts_with(is_digit));
    let extends = long.strip_prefix(short).is_some_and(|rest| meet(short, rest))
        || long.strip_suffix(short).is_some_and(|rest| meet(rest, short));
    (extends && short.len() > 1).then_some(short.len())
}

/// The number or the offset that stands for the name of a nameless member.
fn number(file: &File) -> Option<u64> {
    match file.stem.strip_prefix("0x") {
        Some(offset) => u64::from_str_radix(offset, 16).ok(),
        None => file.stem.parse().ok(),
    }
}

/// A NARC, or the folder that one was unpacked into.
fn is_archive(file: &File) -> bool {
    let is_unpacked = [".carc", ".narc", "_arc"].iter().any(|end| file.stem.ends_with(end));
    file.format() == Format::Narc || (file.format() == Format::Folder && is_unpacked)
}

fn twins<'a>(catalog: &'a Catalog<'a>, archive: &'a File<'a>) -> Vec<&'a File<'a>> {
    fn base<'a>(archive: &'a File) -> &'a str {
        let ends = [".carc", ".narc", "_arc"].into_iter();
        ends.filter_map(|end| archive.stem.strip_suffix(end)).next().unwrap_or(&archive.stem)
    }
    let siblings = catalog.parent(archive).into_iter().flat_map(|folder| catalog.children(folder));
    let preference = |other: &File| {
        let (own, other) = (base(archive), base(other));
        let suffix = own.strip_prefix(other).or_else(|| other.strip_prefix(own))?;
        TWIN_SUFFIXES.iter().position(|&known| known == suffix)
    };
    let mut twins: Vec<_> =
        siblings.filter(|it| is_archive(it)).filter_map(|it| Some((preference(it)?, it))).collect();
    twins.sort_by_key(|&(preference, twin)| (preference, &twin.source));
    twins.into_iter().map(|(_, twin)| twin).collect()
}

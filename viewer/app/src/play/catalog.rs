//! What a library has to play.

use cartwheel_library::without_extension;

use super::{Error, Game, Start};
use crate::library::Library;
use crate::{race, reptar};

const MOST_LISTED: usize = 40;

/// Which game something belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A Mario Kart DS course.
    Race,
    /// A level of Search for Reptar.
    Reptar,
}

/// A course or a level.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playable {
    /// Its game.
    pub kind: Kind,
    /// A course's archive name, or a level's number.
    pub name: String,
    /// What people call it.
    pub title: String,
    /// The `source` of its asset in the manifest.
    pub source: String,
}

/// Every course and level of a library.
pub fn playables(library: &Library) -> Vec<Playable> {
    [race::playables(library), reptar::playables(library)].concat()
}

pub(super) fn start(start: &Start) -> Result<Box<dyn Game>, Error> {
    match start.playable.kind {
        Kind::Race => race::start(start),
        Kind::Reptar => reptar::start(start),
    }
}

/// The one that has this source, name or title, or else whose title holds the text.
///
/// With no text it is the only course or, where there is no course, a disc's hub.
pub fn choose<'a>(all: &'a [Playable], wanted: Option<&str>) -> Result<&'a Playable, Error> {
    let those = |test: &dyn Fn(&Playable) -> bool| all.iter().filter(|it| test(it)).collect();
    let guesses: Vec<Vec<&Playable>> = match wanted.map(|text| (text, simplified(text))) {
        None => {
            vec![
                those(&|it| it.kind == Kind::Race),
                those(&|it| it.name == reptar::HUB.to_string()),
                those(&|_| true),
            ]
        }
        Some((text, simple)) => {
            let stem = without_extension(text);
            let is_word = simple.chars().any(char::is_alphabetic);
            vec![
                those(&|it| it.source == text.replace('\\', "/")),
                those(&|it| it.name == text),
                those(&|it| simplified(&it.name) == simple),
                those(&|it| simplified(&it.title) == simple),
                those(&|it| simplified(&it.name) == simplified(stem)),
                those(&|it| is_word && simplified(&it.title).contains(&simple)),
            ]
        }
    };
    let refusal = match (guesses.iter().find(|found| !found.is_empty()), wanted) {
        (Some(found), _) if found.len() == 1 => return Ok(found[0]),
        (Some(found), _) => format!("choose one with --level:{}", listed(found, all)),
        (None, Some(text)) if !all.is_empty() => {
            format!("nothing is called {text:?}; --level takes:{}", listed(&those(&|_| true), all))
        }
        (None, _) => "there is no course or level to play; `cartwheel info` shows what there is. \
             For a course, give its archive or its whole folder"
            .into(),
    };
    Err(Error::Unplayable(refusal))
}

impl Playable {
    /// The shortest text by which [`choose`] tells it from the others.
    pub fn key<'a>(&'a self, all: &[Self]) -> &'a str {
        let is_shared = all.iter().any(|it| it.name == self.name && it.source != self.source);
        if is_shared { &self.source } else { &self.name }
    }
}

/// Without case, spaces, punctuation or a number's leading zeros.
fn simplified(text: &str) -> String {
    let kept: String = text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect();
    kept.parse::<u32>().map_or(kept, |number| number.to_string())
}

fn listed(some: &[&Playable], all: &[Playable]) -> String {
    let entry = |it: &&Playable| match it.key(all) {
        key if key == it.title => format!(" {key}"),
        key => format!(" {key} ({})", it.title),
    };
    let entries: Vec<_> = some.iter().take(MOST_LISTED).map(entry).collect();
    entries.join(",") + if some.len() > MOST_LISTED { ", and more that --list shows" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shelf() -> Vec<Playable> {
        let entries = [
            (Kind::Reptar, "1", "Pickles' Home", "DB01"),
            (Kind::Reptar, "13", "Cookie Race", "DB13"),
            (Kind::Reptar, "7", "Reptar 2010", "DB07"),
            (Kind::Race, "cross_course", "Figure-8 Circuit", "a/cross_course.carc"),
            (Kind::Race, "beach", "Beach Race", "a/beach.carc"),
            (Kind::Race, "beach", "Beach Race", "b/beach.carc"),
        ];
        let playable = |(kind, name, title, source): (Kind, &str, &str, &str)| Playable {
            kind,
            name: name.into(),
            title: title.into(),
            source: source.into(),
        };
        entries.map(playable).into()
    }

    fn chosen(all: &[Playable], wanted: Option<&str>) -> String {
        choose(all, wanted).map_or_else(|error| error.to_string(), |it| it.source.clone())
    }

    #[test]
    fn a_level_is_chosen_as_people_type_it() {
        for (typed, source) in [
            ("01", "DB01"),
            ("pickles home", "DB01"),
            ("COOKIE", "DB13"),
            ("Cross_Course.carc", "a/cross_course.carc"),
            ("figure 8", "a/cross_course.carc"),
            (r"b\beach.carc", "b/beach.carc"),
        ] {
            assert_eq!(chosen(&shelf(), Some(typed)), source);
        }
    }

    #[test]
    fn with_no_choice_it_is_the_only_course_or_the_hub() {
        assert_eq!(chosen(&shelf()[..3], None), "DB01");
        assert_eq!(chosen(&shelf()[1..2], None), "DB13");
        assert_eq!(chosen(&shelf()[..4], None), "a/cross_course.carc");
        assert!(chosen(&[], None).starts_with("there is no course or level"));
    }

    #[test]
    fn an_unclear_choice_lists_what_can_be_typed() {
        let both = "choose one with --level: a/beach.carc (Beach Race), b/beach.carc (Beach Race)";
        assert_eq!(chosen(&shelf(), Some("beach")), both);
        assert!(chosen(&shelf(), None).contains("cross_course (Figure-8 Circuit)"));
        assert!(chosen(&shelf(), Some("20")).starts_with("nothing is called \"20\""));
    }
}

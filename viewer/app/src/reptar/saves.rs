//! The saved game, of which each disc has one, and the volumes. Each is held in memory and mirrored
//! in a file.

use std::io;
use std::path::{Path, PathBuf};

use cartwheel_library::{Document, LoadError, from_json, load, read_whole, to_json, write_whole};
use cartwheel_reptar_game::Progress;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::play::{Error, Setup};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Save {
    progress: Progress,
}

impl Document for Save {
    const KIND: &'static str = "reptar_save";
    const VERSION: u32 = 1;
}

/// How loud the parts of the sound are, from 0 to 100.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Volumes {
    pub(super) music: u8,
    pub(super) effects: u8,
}

impl Volumes {
    pub(super) const FULL: u8 = 100;
    const FILE: &str = "reptar.volumes.json";
}

impl Default for Volumes {
    fn default() -> Self {
        Self { music: Self::FULL, effects: Self::FULL }
    }
}

impl Document for Volumes {
    const KIND: &'static str = "reptar_volumes";
    const VERSION: u32 = 1;
}

pub(super) struct Saves {
    file: Option<PathBuf>,
    saved: Option<Progress>,
    volumes_file: Option<PathBuf>,
    volumes: Volumes,
    /// Whether the user has heard that this game is not being saved.
    has_warned: bool,
}

/// The progress that a setup holds.
pub(super) fn progress(value: &Option<Value>) -> Result<Option<Progress>, Error> {
    let progress = value.as_ref().map(Progress::deserialize).transpose();
    progress.map_err(|error| Error::Unplayable(format!("the setup's progress is wrong: {error}")))
}

impl Saves {
    /// The saved game of the setup or else of the folder, where the disc's title names its file.
    pub(super) fn open(
        folder: Option<&Path>,
        title: &str,
        setup: &Setup,
        notices: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let letters = title.chars().filter(char::is_ascii_alphanumeric).take(40);
        let name = format!("reptar-{}.json", letters.collect::<String>().to_lowercase());
        let [file, volumes_file] =
            [&name, Volumes::FILE].map(|it| folder.map(|folder| folder.join(it)));
        let volumes = volumes_file.as_deref().filter(|file| file.exists()).map(load).transpose();
        let volumes = volumes.inspect_err(|error| notices.push(error.to_string()));
        let volumes = volumes.ok().flatten().unwrap_or_default();
        let mut saves = Self { file, saved: None, volumes_file, volumes, has_warned: false };
        notices.extend(saves.read().err());
        saves.saved = progress(&setup.saved_progress)?.or(saves.saved);
        Ok(saves)
    }

    /// A file that cannot be used is never written over: it is set aside, or else left alone.
    fn read(&mut self) -> Result<(), String> {
        let Some(file) = self.file.take() else { return Ok(()) };
        let trouble = match read_whole(&file).map(|it| from_json::<Save>(&it, &file)) {
            Ok(Ok(save)) => {
                self.saved = Some(save.progress);
                None
            }
            Err(LoadError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(format!("Nothing will be saved: {error}")),
            Ok(Err(error)) => {
                let aside =
                    set_aside(&file).map_err(|_| format!("Nothing will be saved: {error}"))?;
                Some(format!("The saved game was set aside as {}: {error}", aside.display()))
            }
        };
        self.file = Some(file);
        trouble.map_or(Ok(()), Err)
    }

    pub(super) fn saved(&self) -> Option<&Progress> {
        self.saved.as_ref()
    }

    pub(super) fn volumes(&self) -> Volumes {
        self.volumes
    }

    pub(super) fn set_volumes(&mut self, volumes: Volumes) -> Result<(), String> {
        self.volumes = volumes;
        let Some(file) = &self.volumes_file else { return Ok(()) };
        write_whole(file, &to_json(&volumes))
            .map_err(|error| format!("The volumes were not saved to {}: {error}", file.display()))
    }

    /// Tells the user where a save has gone.
    pub(super) fn whereabouts(&self) -> String {
        match &self.file {
            Some(file) => format!("Saved to {}.", file.display()),
            None => "Saved, but only until you leave.".to_owned(),
        }
    }

    pub(super) fn save(&mut self, progress: &Progress) -> Result<(), String> {
        self.saved = Some(progress.clone());
        let Some(file) = &self.file else { return Ok(()) };
        write_whole(file, &to_json(&Save { progress: progress.clone() }))
            .map_err(|error| format!("The game was not saved to {}: {error}", file.display()))
    }

    /// Saves a step of progress, if it goes on from the saved game. So a new game never replaces
    /// an old one unasked, and neither does the credits' clearing of all progress.
    pub(super) fn follow(&mut self, before: &Progress, after: &Progress) -> Result<(), String> {
        if before == after || !after.pieces.is_superset(&before.pieces) {
            return Ok(());
        }
        if *before == self.saved.clone().unwrap_or_default() {
            self.has_warned = false;
            return self.save(after);
        }
        if self.file.is_none() || std::mem::replace(&mut self.has_warned, true) {
            return Ok(());
        }
        Err("Another game is saved. This one replaces it only if you choose Save.".to_owned())
    }
}

fn set_aside(file: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|count: u32| file.with_extension(format!("damaged-{count}.json")));
    let free = names.find(|name| name.symlink_metadata().is_err()).ok_or(io::ErrorKind::Other)?;
    std::fs::rename(file, &free).map(|()| free)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn open(folder: &Path) -> (Saves, Vec<String>) {
        let mut notices = Vec::new();
        (
            Saves::open(Some(folder), "../A's Home", &Setup::default(), &mut notices).unwrap(),
            notices,
        )
    }

    fn with_pieces(count: u8) -> Progress {
        let mut progress = Progress::default();
        progress.pieces.extend(0..count);
        progress
    }

    #[test]
    fn progress_is_saved_as_it_is_made_but_not_over_another_game() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().join("saves");
        let mut saves = open(&folder).0;
        for (before, after, saved) in [(0, 1, 1), (1, 3, 3), (0, 1, 3), (1, 2, 3), (3, 0, 3)] {
            let warns = saves.follow(&with_pieces(before), &with_pieces(after)).is_err();
            assert_eq!(warns, (before, saved) == (0, 3), "only at the other game's first step");
            assert_eq!(open(&folder).0.saved, Some(with_pieces(saved)));
        }
        let names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name()).collect();
        assert_eq!(names, ["reptar-ashome.json"]);
    }

    #[test]
    fn each_damaged_or_newer_save_is_set_aside_and_reported() {
        let folder = tempfile::tempdir().unwrap();
        let whole = String::from_utf8(to_json(&Save { progress: with_pieces(2) })).unwrap();
        let damaged = ["", &whole[..60], &whole.replace("version\": 1", "version\": 2")];
        for text in damaged {
            fs::write(folder.path().join("reptar-ashome.json"), text).unwrap();
            let (mut saves, notices) = open(folder.path());
            assert!(saves.saved.is_none() && notices[0].contains("set aside"), "{notices:?}");
            saves.save(&with_pieces(1)).unwrap();
        }
        let aside = |count| folder.path().join(format!("reptar-ashome.damaged-{count}.json"));
        assert_eq!([1, 2, 3].map(|count| fs::read_to_string(aside(count)).unwrap()), damaged);
    }

    #[test]
    fn a_save_that_cannot_be_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("reptar-ashome.json");
        fs::create_dir(&file).unwrap();
        let (mut saves, notices) = open(folder.path());
        assert!(notices[0].starts_with("Nothing will be saved"), "{notices:?}");
        assert!(saves.save(&with_pieces(1)).is_ok() && file.is_dir());
    }
}

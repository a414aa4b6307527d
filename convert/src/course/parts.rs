//! Finds courses by their files, whatever their archive or folder is called.

use cartwheel_core::{Result, Warnings};
use cartwheel_library::Format;
use cartwheel_mkds::courses;

use crate::catalog::{Catalog, File};

/// The files of one course. The main archive and its `Tex` twin count as one folder.
#[derive(Debug)]
pub(crate) struct Course<'a> {
    /// The main archive or folder.
    pub(crate) root: &'a File<'a>,
    twin: Option<&'a File<'a>>,
    pub(super) track: Option<&'a File<'a>>,
    pub(super) sky: Option<&'a File<'a>>,
    pub(super) collision: Option<&'a File<'a>>,
    pub(super) map: Option<&'a File<'a>>,
}

impl<'a> Course<'a> {
    /// Every folder or archive that holds at least two of a course's model, collision and map.
    pub(crate) fn find_all(catalog: &'a Catalog<'a>) -> Vec<Self> {
        let folders = catalog.files().iter().filter(|file| !file.entry.children.is_empty());
        let courses = folders.map(|root| {
            let twin = catalog.texture_twin(root);
            let find = |stem, format| {
                [root]
                    .into_iter()
                    .chain(twin)
                    .find_map(|folder| member(catalog, folder, stem, format))
            };
            Self {
                root,
                twin,
                track: find("course_model", Format::Nsbmd),
                sky: find("course_model_v", Format::Nsbmd),
                collision: find("course_collision", Format::Kcl),
                map: find("course_map", Format::Nkm),
            }
        });
        courses.filter(|course| course.main_parts().count() >= 2).collect()
    }

    /// Its model, collision and map, as far as it has them.
    pub(crate) fn main_parts(&self) -> impl Iterator<Item = &'a File<'a>> {
        [self.track, self.collision, self.map].into_iter().flatten()
    }

    /// The name of its archive or folder, without the extension.
    pub(super) fn name(&self) -> String {
        Some(self.root.base_name()).filter(|name| !name.is_empty()).unwrap_or("course".into())
    }

    /// The game's slot that it fills, which only its name tells.
    pub(super) fn slot(&self) -> Option<&'static courses::Course> {
        courses::Course::by_archive(&self.root.stem)
    }

    /// Whether the game turns fog on for all the track's materials.
    pub(super) fn forces_fog(&self) -> bool {
        self.slot().is_none_or(|slot| !slot.keeps_fog_flags())
    }

    /// The model of a map object: the course's own, or else the game's shared one.
    pub(super) fn object_model(
        &self,
        catalog: &'a Catalog<'a>,
        name: &str,
    ) -> Option<&'a File<'a>> {
        let around = catalog.ancestors(self.root);
        let around =
            around.flat_map(|folder| [folder].into_iter().chain(catalog.with_stem(folder, "main")));
        let places = [self.root].into_iter().chain(self.twin).chain(around);
        let mut folders = places.flat_map(|place| catalog.with_stem(place, "mapobj"));
        folders.find_map(|folder| member(catalog, folder, &name.to_lowercase(), Format::Nsbmd))
    }

    /// The maps that replace the main one in missions or online.
    pub(super) fn other_maps(
        &self,
        catalog: &'a Catalog<'a>,
    ) -> impl Iterator<Item = &'a File<'a>> {
        let folders =
            ["missionrun", "net"].into_iter().flat_map(|stem| catalog.with_stem(self.root, stem));
        folders
            .flat_map(|folder| catalog.children(folder))
            .filter(|file| file.format() == Format::Nkm)
    }
}

fn member<'a>(
    catalog: &'a Catalog<'a>,
    folder: &File,
    stem: &str,
    format: Format,
) -> Option<&'a File<'a>> {
    // The file with the usual extension wins over a copy such as `course_map.bak`.
    let files = catalog.with_stem(folder, stem).filter(|file| file.format() == format);
    files.min_by_key(|file| (!file.name().to_lowercase().ends_with(format.name()), file.name()))
}

/// Reads a part. A damaged one fails by itself, and costs the course only that part.
pub(super) fn read<T>(
    file: &File,
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    warnings: &mut Warnings,
) -> Option<T> {
    let failed =
        |error| warnings.push(format!("{} is left out of the scene: {error}", file.name()));
    file.parse(read).map_err(failed).ok()
}

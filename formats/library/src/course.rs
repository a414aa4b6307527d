//! The documents that tie a Mario Kart DS course's converted files together.
//!
//! Paths count from the document's own folder.

use std::collections::BTreeMap;

use cartwheel_mkds::courses::Cup;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name of a course's scene, in the course's folder.
pub const COURSE_SCENE_NAME: &str = "course.glb";
/// The name of a [`CourseDocument`], beside that.
pub const COURSE_DOCUMENT_NAME: &str = "course.json";
/// The name of the [`CourseList`], in the folder that holds the courses.
pub const COURSE_LIST_NAME: &str = "courses.json";

/// `course.json`: where a course's parts are. A part that it lacks is null.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CourseDocument {
    /// The name of its archive or folder.
    pub name: String,
    /// The game's number for the course of that name.
    pub id: Option<u16>,
    /// That course's title. A custom track has the title of the course that it replaces.
    pub title: Option<String>,
    /// The map's and the collision's units in one metre of the glTF files.
    pub world_units_per_metre: f32,
    /// Whether the game turns fog on for all the track's materials.
    pub forces_fog: bool,
    /// The whole course as one glTF scene.
    pub scene: String,
    /// The track's glTF.
    pub track: Option<String>,
    /// The sky's glTF.
    pub sky: Option<String>,
    /// The collision's JSON.
    pub collision: Option<String>,
    /// The map's JSON.
    pub map: Option<String>,
    /// The maps that replace it in missions or online.
    pub other_maps: Vec<String>,
    /// The kinds of object that the map places.
    pub objects: Vec<ObjectModels>,
}

/// How one kind of map object looks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectModels {
    /// Its id in the map.
    pub id: u16,
    /// What it is.
    pub name: String,
    /// Whether the game turns it to face the camera.
    pub is_sprite: bool,
    /// The glTF of each of its models, by the game's name for it. A missing one is null.
    pub models: BTreeMap<String, Option<String>>,
}

/// `courses.json`: the game's courses by id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CourseList {
    /// Every slot, filled or not.
    pub courses: Vec<CourseSlot>,
}

/// One of the game's places for a course.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CourseSlot {
    /// The game's number for it.
    pub id: u16,
    /// Its English title.
    pub title: String,
    /// Where the menus offer it.
    pub cup: Option<Cup>,
    /// The name of its archive.
    pub archive: String,
    /// The course's document, if the input has that archive.
    pub course: Option<String>,
}

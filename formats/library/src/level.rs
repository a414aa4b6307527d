//! The documents that tie a level of Search for Reptar together.
//!
//! Paths count from the document's own folder. Places are in the game's units, with y down.

use std::collections::BTreeMap;

use cartwheel_reptar::placement::RoomCamera;
use cartwheel_reptar::space::{Bounds, Orientation, Point};
use cartwheel_reptar::stage::Behaviour;
use cartwheel_reptar::texture::Texture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A level: where its parts are, and a summary of what the game makes of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelDocument {
    /// Its number, which is its database's.
    pub level: u8,
    /// Its name on the disc.
    pub title: Option<String>,
    /// The game's units in one metre of the glTF files.
    pub world_units_per_metre: f32,
    /// Its converted files.
    pub parts: LevelParts,
    /// Where play starts.
    pub player: Option<PlayerStart>,
    /// Its objects after the game's edits. To change one, edit the placements.
    pub objects: Vec<LevelObject>,
    /// The objects that open, or that lead to a level or a cinematic.
    pub doors: Vec<Door>,
    /// The objects that the player sets off by coming near.
    pub triggers: Vec<Trigger>,
    /// The rooms that the player sets off by entering.
    pub room_triggers: Vec<RoomTrigger>,
    /// The rooms that change the camera.
    pub cameras: Vec<LevelCamera>,
}

/// A level's converted files. One that it lacks is null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelParts {
    /// The whole level as one glTF scene.
    pub scene: String,
    /// The rooms' bounds and portals.
    pub rooms: String,
    /// The objects, posts, sounds, room settings and spawn groups, as they are stored.
    pub placements: Option<String>,
    /// The types of object.
    pub templates: Option<String>,
    /// The height field.
    pub collision: Option<String>,
    /// The list of models, with their boxes.
    pub models: Option<String>,
    /// The skeletons.
    pub hierarchies: Option<String>,
    /// Each skeleton's rigged glTF, by character number.
    pub characters: BTreeMap<u8, String>,
    /// The animations.
    pub animations: Option<String>,
    /// The tables of which animation each character plays in each state.
    pub states: Option<String>,
    /// The list of sprites.
    pub sprites: Option<String>,
    /// The sequences of sprites.
    pub sprite_sequences: Option<String>,
}

/// Who the player is at first, and where.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerStart {
    /// The character's number.
    pub character: u16,
    /// Its index among the objects, unless the executable gives the place.
    pub object: Option<usize>,
    /// Its place.
    pub position: Point,
    /// 0 faces +z, and 1024 faces +x.
    pub heading: i32,
}

/// An object as the game makes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelObject {
    /// The name of its node in the scene.
    pub node: String,
    /// The index of the placed object that it is, or is a copy of.
    pub placement: usize,
    /// Its template's number.
    pub template: u32,
    /// The number by which cinematics and the level's rules name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u16>,
    /// Its place. A character's is on its floor.
    pub position: Point,
    /// How it is turned.
    pub orientation: Orientation,
    /// The room that it is in.
    pub room: usize,
    /// Its model's id, unless it is jointed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<u16>,
    /// Its skeleton's number, if it is jointed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hierarchy: Option<u16>,
    /// Whether it shows as the level starts.
    pub is_drawn: bool,
    /// Whether the player can pick it up.
    pub can_be_carried: bool,
    /// What it does.
    pub behaviour: Behaviour,
}

/// An object that opens, or whose use leads elsewhere.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Door {
    /// Its index among the objects, whose `behaviour` says how it moves.
    pub object: usize,
    /// Whether it slides or swings.
    pub moves: bool,
    /// The level to which it leads.
    pub leads_to_level: Option<u8>,
    /// The cinematic that using it plays.
    pub cinematic: Option<i16>,
}

/// A circle in x and z around an object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The object's index.
    pub object: usize,
    /// The circle's radius.
    pub radius: u16,
    /// The line that is said there.
    pub speech_line: Option<u16>,
}

/// What entering a room sets off.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomTrigger {
    /// The room, from 0.
    pub room: u8,
    /// The cinematic that the first entry plays.
    pub cinematic: Option<u8>,
    /// Whether it saves the player's place and health.
    pub is_checkpoint: bool,
    /// The level's script that runs.
    pub script: Option<u8>,
    /// The song of the level's set that starts, from 0.
    pub song: Option<u8>,
    /// The line that is said.
    pub speech_line: Option<u8>,
}

/// The camera that a room switches to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelCamera {
    /// The room, from 0.
    pub room: u8,
    /// How it moves.
    pub mode: RoomCamera,
    /// The post of a fixed camera, from 1.
    pub post: Option<u8>,
    /// That post's place, if it exists.
    pub position: Option<Point>,
}

/// A level's rigid models.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelList {
    /// The models by id.
    pub models: BTreeMap<u16, ModelRecord>,
}

/// One rigid model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelRecord {
    /// Its glTF.
    pub file: String,
    /// Its glTF with a node for each frame of its eyes and its mouth, if cinematics move them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expressions: Option<String>,
    /// The radius by which it is culled.
    pub radius: u16,
    /// Whether it stands in for absent models. A prop that names it is hidden.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fallback: bool,
    /// Its collision volumes.
    pub boxes: Vec<Bounds>,
}

/// The sprites of a level or of the menus.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteList {
    /// The sprites by number.
    pub sprites: BTreeMap<u16, SpriteRecord>,
}

/// One sprite.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteRecord {
    /// Its PNG, as it lies in video memory. Alpha 254 marks the texels that can blend.
    pub file: String,
    /// Its width and height.
    pub size: [usize; 2],
    /// Its place in video memory. Corners that run backwards mirror it.
    pub texture: Texture,
}

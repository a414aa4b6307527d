//! A level as one scene, and the document that ties its parts together.

use cartwheel_core::{Result, Warnings};
use cartwheel_library::level::{LevelCamera, LevelDocument, LevelParts, PlayerStart, RoomTrigger};
use cartwheel_library::to_json;
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::model::Models;
use cartwheel_reptar::placement::{LAST_SONG, Placements, RoomCamera};
use cartwheel_reptar::slots::Role;
use cartwheel_reptar::space::UNITS_PER_METRE;
use cartwheel_reptar::sprites::{SpriteSequences, Sprites};
use cartwheel_reptar::stage::player_character;
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar::template::Templates;
use cartwheel_reptar::text::Strings;

use super::characters::character_name;
use super::database::Database;
use super::motions::{Motions, STATES_NAME};
use super::{objects, scene, write_member};
use crate::catalog::File;
use crate::output::Output;
use crate::reptar::ReptarDiscs;

/// Everything that a level is made of. A part that it lacks is empty.
pub(super) struct Sources {
    pub(super) number: u8,
    pub(super) rooms: Level,
    pub(super) placements: Placements,
    pub(super) templates: Templates,
    pub(super) collision: Collision,
    pub(super) models: Models,
    pub(super) hierarchies: Hierarchies,
    pub(super) sprites: Sprites,
    pub(super) motions: Motions,
}

/// Reads a partner, and notes where its JSON is.
fn part<T: Default>(
    database: Database,
    (role, what): (Role, &str),
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    link: &mut Option<String>,
    output: &mut Output,
) -> T {
    let value = database.read(role, what, read, output);
    *link = json_link(database, role, output).filter(|_| value.is_some());
    value.unwrap_or_default()
}

fn json_link(database: Database, role: Role, output: &Output) -> Option<String> {
    database.file(role).map(|file| output.link(&format!("{}.json", file.path)))
}

impl Sources {
    fn load(database: Database, rooms: Level, output: &mut Output) -> (Self, LevelParts) {
        let mut links = LevelParts::default();
        macro_rules! part {
            ($field:ident, $role:ident, $type:ty) => {
                part(
                    database,
                    (Role::$role, stringify!($field)),
                    <$type>::read,
                    &mut links.$field,
                    output,
                )
            };
        }
        let sources = Self {
            number: database.number,
            rooms,
            placements: part!(placements, Placements, Placements),
            templates: part!(templates, Templates, Templates),
            collision: part!(collision, Collision, Collision),
            models: part!(models, Models, Models),
            hierarchies: part!(hierarchies, Hierarchies, Hierarchies),
            sprites: part!(sprites, Sprites, Sprites),
            motions: Motions::load(database, output),
        };
        let is_readable = |file: &File| file.parse(SpriteSequences::read).is_ok();
        links.sprite_sequences = json_link(database, Role::SpriteSequences, output)
            .filter(|_| database.file(Role::SpriteSequences).is_some_and(is_readable));
        links.animations = json_link(database, Role::Animations, output)
            .filter(|_| sources.motions.animations.is_some());
        let states = format!("{}/{STATES_NAME}", database.disc.program.path);
        links.states = sources.motions.tables.as_ref().map(|_| output.link(&states));
        if let Some(file) = database.file(Role::Hierarchies) {
            let link =
                |number| output.link(&format!("{}/{}.glb", file.path, character_name(number)));
            links.characters =
                sources.hierarchies.characters.keys().map(|&it| (it, link(it))).collect();
        }
        (sources, links)
    }
}

pub(crate) fn level(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let rooms = Level::read(&file.bytes()?, &mut output.warnings)?;
    let database = Database::of(discs, file)?;
    let (mut sources, parts) = Sources::load(database, rooms, output);
    let vram = database.vram(output);
    let executable = &database.disc.executable;
    let settings = LevelSettings::read(executable, database.number).ok();
    let strings =
        Strings::read(executable, &mut Warnings::new()).map(|it| it.strings).unwrap_or_default();
    let name = settings.as_ref().and_then(|it| u16::try_from(it.name_string).ok());
    let title = strings.into_iter().find(|it| Some(it.index) == name).map(|it| it.text);

    let character = player_character(database.number);
    let mut document = LevelDocument {
        level: database.number,
        title,
        world_units_per_metre: UNITS_PER_METRE,
        parts,
        player: settings.map(|it| PlayerStart {
            character,
            object: None,
            position: it.start_position,
            heading: it.start_angles[0].into(),
        }),
        objects: Vec::new(),
        doors: Vec::new(),
        triggers: Vec::new(),
        room_triggers: Vec::new(),
        cameras: Vec::new(),
    };
    let added_sounds = objects::describe(&mut sources, &mut document, &mut output.warnings);
    sources.placements.sounds.extend(added_sounds);
    describe_rooms(&sources, &mut document, &mut output.warnings);

    let scene = scene::build(&sources, &document, &vram, &mut output.warnings)?;
    let path = output.write(".glb", scene.to_glb()?);
    document.parts.scene = output.link(&path);
    document.parts.rooms = write_member(output, "rooms.json", to_json(&sources.rooms))?;
    output.write_json(&document);
    Ok(())
}

fn describe_rooms(sources: &Sources, document: &mut LevelDocument, warnings: &mut Warnings) {
    let set = |value: u8| Some(value).filter(|&value| value != 0);
    for (room, settings) in sources.placements.room_settings() {
        if usize::from(room) >= sources.rooms.rooms.len() {
            warnings
                .push(format!("the settings of room {room} are left out: there is no such room"));
            continue;
        }
        let sound = set(settings.song_or_line);
        let (cinematic, script) = (set(settings.cinematic), set(settings.script));
        if cinematic.or(script).or(sound).or(set(settings.checkpoint)).is_some() {
            document.room_triggers.push(RoomTrigger {
                room,
                cinematic,
                is_checkpoint: settings.checkpoint != 0,
                script,
                song: sound.filter(|&it| it <= LAST_SONG).map(|it| it - 1),
                speech_line: sound.filter(|&it| it > LAST_SONG),
            });
        }
        if settings.camera != RoomCamera::Unchanged {
            let post = (settings.camera == RoomCamera::Fixed).then_some(settings.camera_post);
            let position = post.and_then(|it| sources.placements.post(it)).map(|it| it.position);
            if let (Some(post), None) = (post, position) {
                warnings
                    .push(format!("the camera of room {room} names post {post}, which is missing"));
            }
            document.cameras.push(LevelCamera { room, mode: settings.camera, post, position });
        }
    }
}

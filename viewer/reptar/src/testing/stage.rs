//! A level of plain floors and boxes.

use std::ops::Range;

use cartwheel_library::level::ModelRecord;
use cartwheel_reptar::collision::{CollisionBuilder, Floor};
use cartwheel_reptar::level::{Portal, Room};
use cartwheel_reptar::placement::{Object, Post, PostFlags, RoomSettings, SpawnSpot};
use cartwheel_reptar::space::{Bounds, Orientation};
use cartwheel_reptar::stage::{hierarchy_of, player_character, player_hierarchy};
use cartwheel_reptar::tables::{LevelSettings, Maths, Puzzle, SpeechLists};
use cartwheel_reptar::template::{ObjectClass, Template, TemplateFlags, TouchRoutine};

use super::{FEET, Player, figures};
use crate::disc::{Disc, LevelData, Tables};
use crate::maths::Trig;
use crate::shared::Shared;
use crate::{Game, Start};

const HEADROOM: i32 = 8192;
/// A level that has no rules of its own.
const PLAIN_LEVEL: u8 = 22;

pub(crate) fn trig() -> Trig {
    Trig::new(Maths::computed())
}

pub(super) fn puzzle() -> Puzzle {
    let row = |y| std::array::from_fn(|piece| [21 * piece as i16 - 126, y]);
    Puzzle { tray: row(60), slots: row(0).map(|[x, y]| [x + 28, y]) }
}

#[derive(Debug, Clone)]
pub(crate) struct Stage {
    pub data: LevelData,
    pub settings: LevelSettings,
    pub field: CollisionBuilder,
    /// The numbers of the sprites that it has.
    pub sprites: Vec<u16>,
}

/// The object that was last placed, and its template.
pub(crate) struct Placed<'a> {
    pub object: &'a mut Object,
    pub template: &'a mut Template,
}

impl Placed<'_> {
    pub(crate) fn id(self, id: u16) -> Self {
        self.object.id = id;
        self
    }

    pub(crate) fn facing(self, heading: i32) -> Self {
        self.object.orientation = Orientation::from_heading(heading);
        self
    }

    pub(crate) fn flags(self, flags: TemplateFlags) -> Self {
        self.template.flags |= flags;
        self
    }

    pub(crate) fn class(self, class: ObjectClass, parameters: [i16; 6]) -> Self {
        (self.template.class, self.template.parameters) = (class, parameters);
        self
    }

    pub(crate) fn value(self, value: u8) -> Self {
        self.template.value = value;
        self
    }

    /// A character's health, range, wait and speed index.
    pub(crate) fn traits(self, [health, range, wait, speed]: [i16; 4]) -> Self {
        self.class(ObjectClass::Character, [health, range, wait, speed, 0, 0])
    }

    pub(crate) fn route(self, post: u8) -> Self {
        self.object.first_post = post;
        self
    }

    pub(crate) fn leads_to(self, level: u8) -> Self {
        self.object.level_or_loops = level.into();
        self
    }

    /// Copies of a collectible, and whether loading scatters them over their group.
    pub(crate) fn copies(self, count: u16, group: u16, scatters: bool) -> Self {
        let object = &mut *self.object;
        (object.copies_or_post, object.group_or_speed, object.scatter_or_reach) =
            (count, group, scatters.into());
        self
    }
}

impl Stage {
    /// A level with nothing in it yet.
    pub(crate) fn new(level: u8, tries: i8) -> Self {
        Self {
            data: LevelData {
                number: level,
                animations: figures::animations(),
                ..LevelData::default()
            },
            settings: LevelSettings { database: level, tries, ..LevelSettings::default() },
            field: CollisionBuilder::default(),
            sprites: Vec::new(),
        }
    }

    /// A hall 16 cells square about the origin, with its floor at 0, and the player in the middle.
    pub(crate) fn hall_of(level: u8, tries: i8) -> Self {
        let mut stage = Self::new(level, tries);
        stage.room(0, -8192..8192, -8192..8192, 0).player([0, 0, 0]);
        stage
    }

    pub(crate) fn hall() -> Self {
        Self::hall_of(PLAIN_LEVEL, 3)
    }

    /// Adds a room with a floor. Those that it skips are empty boxes far away.
    pub(crate) fn room(
        &mut self,
        number: usize,
        x: Range<i32>,
        z: Range<i32>,
        y: i32,
    ) -> &mut Self {
        let rooms = &mut self.data.rooms.rooms;
        let unused = Room { min: [1 << 20; 3], max: [1 << 20; 3], ..Room::default() };
        rooms.resize(rooms.len().max(number + 1), unused.clone());
        let portal = |room: usize| Portal { leads_to: room as u16, ..Portal::default() };
        let others: Vec<usize> = (0..rooms.len()).filter(|&it| rooms[it] != unused).collect();
        others.iter().for_each(|&other| rooms[other].portals.push(portal(number)));
        rooms[number] = Room {
            min: [x.start, y - HEADROOM, z.start],
            max: [x.end, y + HEADROOM, z.end],
            portals: others.into_iter().map(portal).collect(),
            ..Room::default()
        };
        self.floor(x, z, y)
    }

    pub(crate) fn floor(&mut self, x: Range<i32>, z: Range<i32>, y: i32) -> &mut Self {
        self.lay(Floor { x, z, y, ..Floor::default() })
    }

    pub(crate) fn lay(&mut self, floor: Floor) -> &mut Self {
        self.field.floor(&Floor { ceiling: floor.ceiling.or(Some(-HEADROOM)), ..floor });
        self
    }

    pub(crate) fn wall(&mut self, x: Range<i32>, z: Range<i32>) -> &mut Self {
        self.field.wall(x, z, -HEADROOM..HEADROOM);
        self
    }

    pub(crate) fn cue(&mut self, settings: RoomSettings) -> &mut Self {
        self.data.placements.rooms.push(settings);
        self
    }

    fn place(&mut self, number: u16, template: Template, position: [i32; 3]) -> Placed<'_> {
        let object = self.data.placements.objects.push_mut(Object {
            template: number.into(),
            position,
            ..Object::default()
        });
        Placed { object, template: self.data.templates.templates.entry(number).or_insert(template) }
    }

    /// A solid box of this size, standing on a place. Its model's id is its template's number.
    pub(crate) fn prop(
        &mut self,
        template: u16,
        [x, y, z]: [i32; 3],
        size: [i16; 3],
    ) -> Placed<'_> {
        let bounds = Bounds { min: size.map(|it| -it / 2), max: size.map(|it| it / 2) };
        self.shaped(template, [x, y - i32::from(size[1] / 2), z], bounds)
    }

    pub(crate) fn shaped(&mut self, template: u16, origin: [i32; 3], bounds: Bounds) -> Placed<'_> {
        let model = ModelRecord {
            file: String::new(),
            radius: 0,
            is_fallback: false,
            expressions: Default::default(),
            boxes: vec![bounds],
        };
        self.data.models.models.insert(template, model);
        self.place(template, Template::prop(template), origin)
    }

    /// A box that can be carried.
    pub(crate) fn toy(&mut self, template: u16, place: [i32; 3], side: i16) -> Placed<'_> {
        let placed = self.prop(template, place, [side; 3]);
        (placed.template.can_be_carried, placed.template.bounce) = (true, 1000);
        placed
    }

    pub(crate) fn item(&mut self, template: u16, kind: u16, place: [i32; 3]) -> Placed<'_> {
        let placed = self.prop(template, place, [750; 3]).class(ObjectClass::Collectible, [0; 6]);
        placed.template.variant = kind;
        placed
    }

    /// A character standing on a place. Each has a template of its own.
    pub(crate) fn character(&mut self, character: u16, id: u16, [x, y, z]: [i32; 3]) -> Placed<'_> {
        let level = self.data.number;
        for number in [character, hierarchy_of(level, character), player_hierarchy(level)] {
            self.skeleton(number);
        }
        let template = Template {
            on_touch: TouchRoutine::HitCharacter,
            ..Template::character(character as u8)
        };
        let earlier = self.data.templates.templates.values().filter(|it| it.is_jointed()).count();
        // Each level has its own run of numbers, so that stages can share a disc.
        let number = 1300 + 16 * u16::from(level) + earlier as u16;
        self.place(number, template, [x, y + FEET, z]).id(id).traits([255, 2000, 400, 4])
    }

    pub(crate) fn skeleton(&mut self, character: u16) {
        self.data.hierarchies.characters.insert(character as u8, figures::hierarchy());
    }

    pub(crate) fn player(&mut self, place: [i32; 3]) -> Placed<'_> {
        self.character(player_character(self.data.number), 0, place)
    }

    /// Posts from number `first`, each leading to the next. The last ends the route with `end`.
    pub(crate) fn route(&mut self, first: u8, places: &[[i32; 3]], end: PostFlags) -> &mut Self {
        for (number, &[x, y, z]) in (first..).zip(places) {
            *self.post(number) = Post {
                position: [x, y + FEET, z],
                links: [number + 1, 0, 0, 0],
                ..Post::default()
            };
        }
        let last = self.post(first + places.len() as u8 - 1);
        (last.links[0], last.flags) = (first, end);
        self
    }

    pub(crate) fn post(&mut self, number: u8) -> &mut Post {
        let posts = &mut self.data.placements.posts;
        posts.resize(posts.len().max(number.into()), Post::default());
        &mut posts[usize::from(number) - 1]
    }

    /// A spawn group of equally likely spots, each with its post. Earlier groups get one spot.
    pub(crate) fn spots(&mut self, group: usize, spots: &[([i32; 3], u8)]) -> &mut Self {
        let groups = &mut self.data.placements.spawn_groups;
        groups.resize(
            groups.len().max(group + 1),
            vec![SpawnSpot { threshold: 100, ..SpawnSpot::default() }],
        );
        let spot = |(&([x, y, z], post), rank): (&([i32; 3], u8), usize)| SpawnSpot {
            position: [x, y - 375, z],
            threshold: (100 * rank / spots.len()) as u8,
            post,
            ..SpawnSpot::default()
        };
        groups[group] = spots.iter().zip(1..).map(spot).collect();
        self
    }

    pub(crate) fn built(&self) -> LevelData {
        LevelData { collision: self.field.build().unwrap(), ..self.data.clone() }
    }

    /// Starts it straight from memory, without a conversion.
    pub(crate) fn play(&self) -> Player {
        self.play_data(self.built(), Start::default())
    }

    pub(crate) fn play_data(&self, data: LevelData, start: Start) -> Player {
        let tables = Tables {
            trig: Shared::new(trig()),
            states: Shared::new(figures::states()),
            levels: [(self.data.number, self.settings.clone())].into(),
            puzzle: puzzle(),
            speech: SpeechLists::default(),
        };
        Player::new(Game::with_level(Disc::of_tables(tables), data, start))
    }
}

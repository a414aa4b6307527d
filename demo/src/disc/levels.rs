//! The databases: the front end, three levels, the opening's stage, and the remains of two more.

use cartwheel_core::Result;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::space::{Orientation, TURN, UNITS_PER_METRE, vector};
use cartwheel_reptar::sprites::{SpriteSequence, SpriteSequences};
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar::template::{ObjectClass, TemplateFlags, Templates};
use glam::Vec3;

use super::art::{self, Textures};
use super::cast::Character;
use super::furniture::Prop;
use super::places::Place;
use super::places::hiding::HIDING;
use super::places::house::HOUSE;
use super::places::race::RACE;
use super::places::yard::YARD;
use super::rooms::{self, Lighting};
use super::sculpting::{Piece, model};
use super::{Master, icons, motion};
use crate::pattern::{grid, speckle};

pub(super) const CUT_LEVEL: Place = Place { database: 19, title: "The Forgotten Yard", ..YARD };
const FRONT_END: Place = Place {
    database: 0,
    title: "The Front Garden",
    furnishings: &[(Prop::BlockC, [400, 22, 300], 0)],
    dress: |_, _| {},
    ..YARD
};
pub(super) const PLACES: [Place; 6] = [FRONT_END, HOUSE, HIDING, RACE, CUT_LEVEL, YARD];

/// The bytes of the front end's image of texture memory, which fills only its first rows.
const SHORT_IMAGE: usize = 64 * 576 * 2;

impl Place {
    /// The string that holds its title.
    pub(super) fn name_string(&self) -> u16 {
        150 + u16::from(self.database)
    }

    /// Its lamps, and where solid furniture that never moves shades the floor.
    fn lighting(&self, models: &Models) -> Lighting {
        let mut lighting = Lighting::default();
        for &(prop, place, degrees) in self.furnishings {
            let (place, template) = (self.plan.over_floor(place), prop.template());
            let turn = Orientation::from_heading(degrees * TURN / 360).rotation();
            lighting
                .lamps
                .extend(prop.glow().map(|(offset, color)| (place + turn * offset, color)));
            let is_fixed = template.class == ObjectClass::Prop && !template.can_be_carried;
            if is_fixed && !template.flags.contains(TemplateFlags::NOT_SOLID) {
                let bounds = models.0[&(prop as u16)].boxes[0];
                let [a, b] = [bounds.min, bounds.max]
                    .map(|it| place + turn * vector(it).with_y(0.0) / UNITS_PER_METRE);
                lighting.footprints.push([Vec3::min(a, b), a.max(b)]);
            }
        }
        lighting
    }

    /// The files that differ between levels, with `##` for the level's number.
    fn files(&self, textures: &Textures) -> Result<[(&'static str, Vec<u8>); 5]> {
        // The game shows the first model in place of a missing one.
        let dot = model(&[Piece::Ball([0; 3], [10; 3], 0xFF00FF)], &[], textures);
        let mut models = Models([(0, Model { is_fallback: true, ..dot })].into());
        for &(prop, ..) in self.furnishings {
            models.0.entry(prop as u16).or_insert_with(|| prop.model(textures));
        }
        let cast = self.cast.iter().map(|role| role.0);
        let characters = cast.map(|it| (it as u8, it.build(&mut models, textures))).collect();
        Ok([
            ("LEVEL##.BIN", rooms::level(&self.plan, textures, &self.lighting(&models)).write()?),
            ("LEVEL##.COL", self.plan.collision()?.write()?),
            ("DB##LP.BIN", self.placements().write()?),
            ("DB##MOD.BIN", models.write()?),
            ("DB##HIE.BIN", Hierarchies { characters }.write()?),
        ])
    }

    fn settings(&self) -> LevelSettings {
        let over = |[x, y, z]: [i16; 3]| [x, y + 32, z];
        LevelSettings {
            database: self.database,
            name_string: self.name_string().cast_signed(),
            tries: self.tries,
            start_position: self.cast.first().map_or([0; 3], |it| self.plan.point(over(it.1))),
            hub_return: HOUSE.plan.point(over(self.way_home)),
            face_banks: vec![0, 1],
            ..LevelSettings::default()
        }
    }
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let (image, textures) = art::textures()?;
    motion::state_tables().write(&mut master.program)?;
    icons::puzzle().write(&mut master.program)?;
    for place in PLACES {
        let cast: Vec<_> = place.cast.iter().map(|role| role.0).collect();
        let animations = motion::animations(&cast).write()?;
        // The front end draws with `MENU.TEX` instead.
        let length = if place.database == FRONT_END.database { SHORT_IMAGE } else { image.len() };
        // The board opens in the house, and wherever a piece is won.
        let has_puzzle = [HOUSE.database, HIDING.database].contains(&place.database);
        let others = [
            ("DB##A.RAW", image[..length].to_vec()),
            ("TEXPOS.DAT", icons::sprites(&textures, has_puzzle).write()?),
            ("DB##ANM.BIN", animations.table),
            ("DB##FRM.BIN", animations.frames),
            ("DB##ROT.BIN", animations.keys),
        ];
        // The cut level has lost its models, skeletons, frames and keys.
        let kept = if place.database == CUT_LEVEL.database { 3 } else { 5 };
        let files = place.files(&textures)?.into_iter().take(kept);
        for (name, bytes) in files.chain(others.into_iter().take(kept)) {
            let path = format!("DB##/{name}").replace("##", &format!("{:02}", place.database));
            master.file(&path, bytes)?;
        }
        place.settings().write(&mut master.program)?;
    }
    // The abandoned level is in forms that nothing reads, for which noise stands in.
    for name in ["LEVEL08.BIN", "LEVEL08.COL", "DB08MOD.BIN"] {
        master
            .file(&format!("DB08/{name}"), grid([40, 25], |x, y| (speckle(x, y) * 256.0) as u8))?;
    }

    let props =
        PLACES.iter().flat_map(|it| it.furnishings).map(|it| (it.0 as u16, it.0.template()));
    let cast = Character::ALL.map(|it| (it.template_number(), it.template()));
    let twinkle =
        SpriteSequence { milliseconds_per_frame: 150, loops: true, sprites: (0..4).collect() };
    let sequences = [(SpriteSequences::FIRST_ID, twinkle)].into();
    master
        .file("DB00/TEMPLATE.BIN", Templates { templates: props.chain(cast).collect() }.write()?)?;
    master.file("DB00/TEXACTRL.DAT", SpriteSequences { sequences }.write()?)?;
    master.file("DB00/LOGO.CMD", Prop::BlockC.model(&textures).write()?)?;
    master.file("DB00/BURST2.CMD", icons::panel().write()?)?;
    master.file("MENU/TEXPOS.DAT", icons::sprites(&textures, false).write()?)?;
    master.file("MENU/MENU.TEX", image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_house_has_the_floors_on_which_the_hubs_rules_put_the_player_and_the_dog() {
        let field = HOUSE.plan.collision().unwrap();
        let floors = [[5775, 779, 19403], [47762, 727, 32948]].map(|it| field.floor_under(it));
        assert_eq!(floors, [Some(1024), Some(1408)]);
    }

    #[test]
    fn the_race_ends_in_room_20_and_every_post_is_over_a_floor() {
        let rooms = RACE.plan.areas().collect::<Vec<_>>();
        let goal = RACE.placements().posts.last().unwrap().position;
        assert!(rooms[20].contains(glam::ivec2(goal[0], goal[2]) / 1024));
        for place in [HOUSE, HIDING, RACE] {
            let field = place.plan.collision().unwrap();
            for post in place.placements().posts {
                assert!(field.floor_under(post.position) > Some(post.position[1]), "{post:?}");
            }
        }
    }

    #[test]
    fn the_young_are_about_a_metre_tall_and_everyone_stands_on_their_soles() {
        let (textures, mut models) = (art::textures().unwrap().1, Models::default());
        for character in Character::ALL {
            let skeleton = character.build(&mut models, &textures);
            let joints = skeleton.posed(&Default::default());
            let ends = skeleton.parts.iter().zip(joints).flat_map(|(part, (joint, _))| {
                let bounds = models.0[&(part.model as u16)].boxes[0];
                [bounds.min, bounds.max]
                    .map(|it| joint.y as i32 + i32::from(it[1]) + skeleton.feet())
            });
            let (top, sole) = (ends.clone().min().unwrap(), ends.max().unwrap());
            let height = -top as f32 / character.scale();
            assert!(
                (750.0..1300.0).contains(&height) && sole.abs() < 16,
                "{character:?}: {top} to {sole}"
            );
        }
    }
}

//! The databases: the front end, the house, the opening's stage, and the remains of two levels.

use cartwheel_core::Result;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::space::{Orientation, TURN, UNITS_PER_METRE, vector};
use cartwheel_reptar::sprites::{SHADOW, SpriteSequence, SpriteSequences, Sprites};
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar::template::{ObjectClass, TemplateFlags, Templates};
use glam::Vec3;

use super::art::{self, Art, Textures};
use super::cast::Character;
use super::furniture::Prop;
use super::house::{Footprint, Plan};
use super::sculpting::{Centimetres, Piece, metres, model};
use super::text::FIRST_LEVEL_NAME;
use super::{Master, layout, motion};
use crate::pattern::{grid, speckle};

pub(super) const HUB: u8 = 1;
pub(super) const CUT_LEVEL: u8 = 19;
pub(super) const STAGE: u8 = 22;
/// The bytes of the front end's image of texture memory, which fills only its first rows.
const SHORT_IMAGE: usize = 64 * 576 * 2;

type Furnishing = (Prop, Centimetres, i32);

/// Where solid furniture that never moves shades the floor.
fn footprints(furnishings: &[Furnishing], models: &Models) -> Vec<Footprint> {
    let footprint = |&(prop, place, degrees): &Furnishing| {
        let template = prop.template();
        let is_fixed = template.class == ObjectClass::Prop && !template.can_be_carried;
        let bounds = models.0.get(&(prop as u16))?.boxes.first()?;
        let turn = Orientation::from_heading(degrees * TURN / 360).rotation();
        let [a, b] = [bounds.min, bounds.max]
            .map(|it| metres(place) + turn * vector(it).with_y(0.0) / UNITS_PER_METRE);
        (is_fixed && !template.flags.contains(TemplateFlags::NOT_SOLID))
            .then(|| [Vec3::min(a, b), a.max(b)])
    };
    furnishings.iter().filter_map(footprint).collect()
}

/// The files that differ between levels, with `##` for the level's number.
fn own_files(
    plan: &Plan,
    (placements, furnishings): (Placements, &[Furnishing]),
    cast: &[Character],
    textures: &Textures,
) -> Result<[(&'static str, Vec<u8>); 5]> {
    // The game shows the first model in place of a missing one.
    let dot = model(&[Piece::Ball([0; 3], [10; 3], 0xFF00FF)], &[], textures);
    let mut models = Models([(0, Model { is_fallback: true, ..dot })].into());
    for &(prop, ..) in furnishings {
        models.0.entry(prop as u16).or_insert_with(|| prop.model(textures));
    }
    let characters = cast.iter().map(|&it| (it as u8, it.build(&mut models, textures))).collect();
    Ok([
        ("LEVEL##.BIN", plan.level(textures, &footprints(furnishings, &models)).write()?),
        ("LEVEL##.COL", plan.collision()?.write()?),
        ("DB##LP.BIN", placements.write()?),
        ("DB##MOD.BIN", models.write()?),
        ("DB##HIE.BIN", Hierarchies { characters }.write()?),
    ])
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let (image, textures) = art::textures()?;
    let (animations, states) = motion::animations();
    states.write(&mut master.program)?;
    let animations = animations.write()?;
    let sparkles = (0..4).map(|frame| (u16::from(frame), textures[&Art::Sparkle(frame)]));
    let sprites = Sprites(sparkles.chain([(SHADOW, textures[&Art::Shadow])]).collect()).write()?;
    let common = [
        ("DB##A.RAW", image.clone()),
        ("TEXPOS.DAT", sprites.clone()),
        ("DB##ANM.BIN", animations.table),
        ("DB##FRM.BIN", animations.frames),
        ("DB##ROT.BIN", animations.keys),
    ];
    let house = (layout::house(), layout::FURNISHINGS);
    let house = own_files(&layout::HOUSE, house, &Character::ALL, &textures)?;
    let yard = (layout::yard(), layout::YARD_FURNISHINGS);
    let yard = own_files(&layout::YARD, yard, &[Character::Fox], &textures)?;
    let front = own_files(
        &layout::YARD,
        (Placements::default(), &[(Prop::BlockC, [0; 3], 0)]),
        &[],
        &textures,
    )?;
    // The cut level has lost its models, skeletons, frames and keys.
    for (level, own, kept) in
        [(0, &front, 5), (HUB, &house, 5), (STAGE, &yard, 5), (CUT_LEVEL, &yard, 3)]
    {
        for (name, bytes) in own[..kept].iter().chain(&common[..kept]) {
            master.file(
                &format!("DB##/{name}").replace("##", &format!("{level:02}")),
                bytes.clone(),
            )?;
        }
    }
    for (database, name_string) in [HUB, CUT_LEVEL, STAGE].into_iter().zip(FIRST_LEVEL_NAME..) {
        let start_position = layout::house().objects[0].position;
        let settings = LevelSettings {
            database,
            name_string,
            start_position,
            face_banks: vec![0, 1],
            ..LevelSettings::default()
        };
        settings.write(&mut master.program)?;
    }
    // The abandoned level is in forms that nothing reads, for which noise stands in.
    for name in ["LEVEL08.BIN", "LEVEL08.COL", "DB08MOD.BIN"] {
        master
            .file(&format!("DB08/{name}"), grid([40, 25], |x, y| (speckle(x, y) * 256.0) as u8))?;
    }

    let props = layout::FURNISHINGS.iter().map(|&(prop, ..)| (prop as u16, prop.template()));
    let cast = Character::ALL.map(|it| (it.template_number(), it.template()));
    let twinkle =
        SpriteSequence { milliseconds_per_frame: 150, loops: true, sprites: (0..4).collect() };
    let sequences = [(SpriteSequences::FIRST_ID, twinkle)].into();
    master
        .file("DB00/TEMPLATE.BIN", Templates { templates: props.chain(cast).collect() }.write()?)?;
    master.file("DB00/TEXACTRL.DAT", SpriteSequences { sequences }.write()?)?;
    master.file("DB00/LOGO.CMD", Prop::BlockC.model(&textures).write()?)?;
    // The front end draws with `MENU.TEX` instead.
    master.file("DB00/DB00A.RAW", image[..SHORT_IMAGE].to_vec())?;
    master.file("MENU/TEXPOS.DAT", sprites)?;
    master.file("MENU/MENU.TEX", image)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use cartwheel_reptar::collision::CELL;

    use super::*;

    #[test]
    fn every_floor_of_the_house_can_be_reached_by_steps() {
        let field = layout::HOUSE.collision().unwrap();
        let mut open = vec![layout::house().objects[0].position];
        let mut reached = BTreeSet::new();
        while let Some([x, y, z]) = open.pop() {
            let Some(floor) = field.floor_under([x, y, z]).filter(|&it| it - y >= 0) else {
                continue;
            };
            if reached.insert([x, z]) {
                let around = [[CELL, 0], [-CELL, 0], [0, CELL], [0, -CELL]];
                open.extend(around.map(|[across, along]| [x + across, floor - 385, z + along]));
            }
        }
        assert_eq!(reached.len(), field.cells().count());
    }

    #[test]
    fn characters_are_about_a_metre_tall_and_stand_on_their_soles() {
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
            assert!(
                (-1300..-950).contains(&top) && sole.abs() < 10,
                "{character:?}: {top} to {sole}"
            );
        }
    }
}

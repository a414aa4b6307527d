//! A Mario Kart DS course as one scene, with a document that ties its parts together.

mod markers;
mod parts;
mod scene;

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_library::course::{
    COURSE_DOCUMENT_NAME, COURSE_LIST_NAME, COURSE_SCENE_NAME, CourseDocument, CourseList,
    CourseSlot, ObjectModels,
};
use cartwheel_library::{PairingRule, to_json};
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::courses::COURSES;
use cartwheel_mkds::nkm::Nkm;
pub(crate) use parts::Course;

use crate::catalog::{File, join, relative_path};
use crate::dispatch::Context;
use crate::output::Output;

/// Writes `course.glb` and `course.json` inside the course's archive or folder.
pub(crate) fn convert(context: &Context, course: &Course, output: &mut Output) -> Result<()> {
    let map = course.map.and_then(|file| parts::read(file, Nkm::read, &mut output.warnings));
    let roles = [("model", course.track), ("collision", course.collision), ("map", course.map)];
    for (role, _) in roles.iter().filter(|(_, file)| file.is_none()) {
        output.warnings.push(format!("the course has no {role}"));
    }
    let built = scene::build(context, course, map.as_ref(), &mut output.warnings)?;
    let scene = output.write_at(join(&course.root.path, COURSE_SCENE_NAME), built.scene.to_glb()?);

    let path = join(&course.root.path, COURSE_DOCUMENT_NAME);
    let link = |file: &File| relative_path(&path, &format!("{}.json", file.path));
    let model_link = |file: Option<&File>| {
        file.filter(|file| built.models.contains(&file.id))
            .map(|file| relative_path(&path, &context.plan.first_glb(file)))
    };
    let slot = course.slot();
    let objects =
        object_kinds(map.as_ref()).into_iter().map(|((id, models), (name, is_sprite))| {
            let models = models.iter().map(|&name| {
                (name.to_owned(), model_link(course.object_model(context.catalog, name)))
            });
            ObjectModels { id, name: name.to_owned(), is_sprite, models: models.collect() }
        });
    let document = CourseDocument {
        name: course.name(),
        id: slot.map(|slot| slot.id),
        title: slot.map(|slot| slot.title.to_owned()),
        world_units_per_metre: WORLD_UNITS_PER_MODEL_UNIT,
        forces_fog: course.forces_fog(),
        scene: relative_path(&path, &scene),
        track: model_link(course.track),
        sky: model_link(course.sky),
        collision: course.collision.filter(|_| built.has_collision).map(link),
        map: course.map.filter(|_| map.is_some()).map(link),
        other_maps: course.other_maps(context.catalog).map(link).collect(),
        objects: objects.collect(),
    };
    output.write_at(path.clone(), to_json(&document));

    let data = [("collision", course.collision), ("map", course.map)];
    for (role, file) in data.into_iter().filter_map(|(role, file)| Some((role, file?))) {
        output.pair(role, file, PairingRule::GameLayout);
    }
    for &id in &built.models {
        output.pair_into(
            &scene,
            "model",
            context.catalog.get(id),
            PairingRule::GameLayout,
            Vec::new(),
        );
    }
    for &partner in built.partners.difference(&built.models) {
        output.credit(&scene, partner);
    }
    Ok(())
}

type ObjectKinds = BTreeMap<(u16, &'static [&'static str]), (&'static str, bool)>;

/// The name and the sprite flag of each id and set of models that the map places.
fn object_kinds(map: Option<&Nkm>) -> ObjectKinds {
    let objects = map.into_iter().flat_map(|map| &map.objects);
    let kinds = objects.filter_map(|object| Some((object.id, object.kind()?)));
    kinds.map(|(id, kind)| ((id, kind.models), (kind.name, kind.is_sprite))).collect()
}

/// Writes `courses.json` into a cartridge's `Course` folder: every title by id.
pub(crate) fn list(folder: &File, courses: &[&Course], output: &mut Output) -> Result<()> {
    let path = join(&folder.path, COURSE_LIST_NAME);
    let mut slots: Vec<_> = COURSES.iter().collect();
    slots.sort_by_key(|slot| slot.id);
    let slots = slots.into_iter().map(|slot| {
        let found =
            courses.iter().find(|course| course.root.stem.eq_ignore_ascii_case(slot.archive));
        CourseSlot {
            id: slot.id,
            title: slot.title.to_owned(),
            cup: slot.cup,
            archive: slot.archive.to_owned(),
            course: found
                .map(|course| relative_path(&path, &join(&course.root.path, COURSE_DOCUMENT_NAME))),
        }
    });
    let list = CourseList { courses: slots.collect() };
    output.write_at(path.clone(), to_json(&list));
    Ok(())
}

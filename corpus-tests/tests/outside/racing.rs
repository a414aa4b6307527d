//! Sets up races from converted JSON, with the demo's karts.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use cartwheel_convert::Options;
use cartwheel_core::Warnings;
use cartwheel_extract::{OpenOptions, open, open_bytes};
use cartwheel_kart::{Course, Entrant, Race, Setup};
use cartwheel_library::{Document, from_json};
use cartwheel_mkds::tables::{CharacterPhysicsTable, CpuParamsTable, KartPhysicsTable};
use cartwheel_nitro::spa::Spa;

use crate::support::{Library, nds};

pub(crate) const LABORATORY: &str = "Prellit1_Mario-Kart-DS-Track-Replacer/laboratory.narc";

static DEMO: LazyLock<Library> = LazyLock::new(|| {
    Library::of_entries(
        &[open_bytes("", cartwheel_demo::cartridge().unwrap())],
        &Options::default(),
    )
});
static EFFECTS: LazyLock<Spa> = LazyLock::new(|| document(&DEMO, "RaceEffect.spa.json"));

fn document<T: Document>(library: &Library, name: &str) -> T {
    let (path, bytes) = library.files.iter().find(|(path, _)| path.ends_with(name)).unwrap();
    from_json(bytes, Path::new(path)).unwrap()
}

fn course_of(library: &Library) -> Arc<Course> {
    let (collision, map) = (document(library, ".kcl.json"), document(library, ".nkm.json"));
    let mut warnings = Warnings::new();
    let course = Course::new(collision, map, None, &mut warnings).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    Arc::new(course)
}

pub(crate) fn demo_course() -> Arc<Course> {
    course_of(&DEMO)
}

pub(crate) fn fan_course(path: &str) -> Arc<Course> {
    let inputs = open(&[nds(path)], &OpenOptions::default()).unwrap();
    course_of(&Library::of_entries(&inputs, &Options::default()))
}

/// Eight CPUs at 150cc.
pub(crate) fn eight_cpus(seed: u32) -> Setup {
    let karts = document::<KartPhysicsTable>(&DEMO, "kartphysicalparam.bin.json").karts;
    let characters =
        document::<CharacterPhysicsTable>(&DEMO, "charphysicalparam.bin.json").characters;
    let paces = document::<CpuParamsTable>(&DEMO, "kartAIparam.bin.json").courses;
    let entrant = |index: usize| Entrant::new(karts[3 * index].clone(), characters[index].clone());
    let mut setup = Setup::new((0..8).map(entrant).collect(), paces[0].clone());
    (setup.seed, setup.has_autopilot) = (seed, true);
    setup
}

pub(crate) fn on_the_grid(course: &Arc<Course>, setup: &Setup) -> Race {
    Race::new(Arc::clone(course), setup, Some(&EFFECTS)).unwrap()
}

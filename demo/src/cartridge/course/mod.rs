//! Pinwheel Bay: a road around an island. Lengths are in model units unless they say otherwise.

mod island;
mod landmarks;
mod map;
mod objects;
mod road;
mod sky;
mod textures;
mod track;

use cartwheel_core::Result;
pub(super) use objects::shared_objects;

use super::Files;

/// The members of the course's archive, and those of its `Tex` twin.
pub(super) fn files() -> Result<[Files; 2]> {
    let (textures, sky_textures) = (textures::island(), textures::sky());
    let road = road::Road::new();
    let mut main = island::files(&road, &textures)?;
    main.extend(sky::files(&sky_textures)?);
    main.extend(objects::own_objects()?);
    main.push(("course_map.nkm".into(), map::course_map(&road).write()?));
    let mut twin = map::overview(&road)?;
    twin.push(("course_model.nsbtx".into(), textures.write()?));
    twin.push(("course_model_V.nsbtx".into(), sky_textures.write()?));
    Ok([main, twin])
}

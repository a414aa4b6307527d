//! The drivers and karts that a library has, and who takes part.

use std::collections::BTreeMap;

use cartwheel_kart::Entrant;
use cartwheel_library::Asset;
use cartwheel_mkds::characters::{CHARACTERS, KART_COUNT};
use cartwheel_mkds::tables::{
    CharacterPhysicsTable, KartOffsets, KartOffsetsTable, KartPhysicsTable,
};

use super::loading::{Shelves, output_of};
use crate::library::Library;
use crate::play::{Error, Setup};

const LETTERS: [&str; 3] = ["a", "b", "c"];
/// Every character's first kart is this one.
const STANDARD_KART: &str = "kart/mario/kart_MR_a.nsbmd";

/// A driver in a kart. Its models are paths in the roster's library.
pub(super) struct Competitor {
    pub(super) name: String,
    pub(super) kart: &'static str,
    /// The driver's row in the tables.
    pub(super) row: usize,
    pub(super) driver_model: String,
    pub(super) kart_model: String,
    pub(super) tire_model: Option<String>,
    pub(super) offsets: Option<KartOffsets>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Driver {
    name: String,
    folder: String,
    row: usize,
    model: String,
    /// The model of each of its karts.
    karts: Vec<String>,
}

pub(super) struct Roster {
    pub(super) garage: Library,
    drivers: Vec<Driver>,
    physics: KartPhysicsTable,
    characters: CharacterPhysicsTable,
    offsets: KartOffsetsTable,
}

/// The folder and the code of `character/FOLDER/P_CODE.nsbmd`, and its glTF.
fn driver_file(asset: &Asset) -> Option<(String, (String, &String))> {
    let source = asset.source.to_lowercase();
    let mut names = source.rsplit('/');
    let code =
        names.next()?.strip_prefix("p_")?.strip_suffix(".nsbmd").filter(|it| it.len() == 2)?;
    let (folder, model) = (names.next()?, asset.outputs.iter().find(|it| it.ends_with(".glb"))?);
    (names.next()? == "character").then(|| (folder.to_owned(), (code.to_owned(), model)))
}

/// Those who have a model and a kart. One that is not the game's takes its row by the alphabet.
fn drivers(library: &Library) -> Vec<Driver> {
    // The menus have drivers too, but only the race's are animated.
    let mut assets: Vec<_> = library.manifest.assets.iter().collect();
    assets.sort_by_key(|asset| asset.source.to_lowercase().contains("kartmodelsub"));
    let files: BTreeMap<_, _> = assets.into_iter().filter_map(driver_file).collect();
    let mut drivers: Vec<Driver> = Vec::new();
    for (folder, (code, model)) in files {
        let known = CHARACTERS.iter().position(|it| it.folder == folder);
        let own = LETTERS.map(|letter| {
            output_of(library, &format!("kart/{folder}/kart_{code}_{letter}.nsbmd"), ".glb")
        });
        let standard = || known.and_then(|_| output_of(library, STANDARD_KART, ".glb"));
        let Some(spare) = own[0].clone().or_else(standard).or(own.iter().flatten().next().cloned())
        else {
            continue;
        };
        let row = known.unwrap_or(drivers.len() % (CHARACTERS.len() - 1));
        let mut letters = folder.chars();
        let capitalised =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let name = known.map_or(capitalised, |row| CHARACTERS[row].title.to_owned());
        let karts = own
            .into_iter()
            .take(KART_COUNT - 3 * row)
            .map(|it| it.unwrap_or(spare.clone()))
            .collect();
        drivers.push(Driver { name, folder, row, model: model.clone(), karts });
    }
    drivers.sort_by_key(|driver| driver.row);
    drivers
}

impl Roster {
    pub(super) fn load(shelves: &Shelves) -> Result<Self, Error> {
        let (garage, drivers) =
            shelves.find("drivers", |it| Some(drivers(it)).filter(|it| !it.is_empty()))?;
        Ok(Self {
            garage: garage.clone(),
            drivers,
            physics: shelves.table("kartphysicalparam.bin")?,
            characters: shelves.table("charphysicalparam.bin")?,
            offsets: shelves.table("kartoffsetdata.bin")?,
        })
    }

    /// The player's choice, and then the next drivers in their first karts.
    pub(super) fn field(
        &self,
        choices: &Setup,
        count: usize,
    ) -> Result<Vec<(Competitor, Entrant)>, Error> {
        let player = choices.character.as_deref().map_or(Ok(0), |name| self.driver_called(name))?;
        let letters = &LETTERS[..self.drivers[player].karts.len()];
        let kart = choices.kart.as_deref().map_or(Ok(0), |typed| {
            let mistake =
                || format!("there is no kart {typed:?}; --kart takes {}", letters.join(", "));
            letters
                .iter()
                .position(|it| it.eq_ignore_ascii_case(typed.trim()))
                .ok_or_else(|| Error::Unplayable(mistake()))
        })?;
        let drivers = self.drivers.iter().cycle().skip(player).take(count);
        drivers
            .enumerate()
            .map(|(index, driver)| self.enter(driver, if index == 0 { kart } else { 0 }))
            .collect()
    }

    fn driver_called(&self, typed: &str) -> Result<usize, Error> {
        let bare = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let is_meant = |driver: &Driver| {
            [&driver.name, &driver.folder].iter().any(|it| bare(it) == bare(typed))
        };
        self.drivers.iter().position(is_meant).ok_or_else(|| {
            let names: Vec<_> = self.drivers.iter().map(|driver| &*driver.name).collect();
            Error::Unplayable(format!(
                "there is no driver {typed:?}; --character takes {}",
                names.join(", ")
            ))
        })
    }

    fn enter(&self, driver: &Driver, kart: usize) -> Result<(Competitor, Entrant), Error> {
        let number = 3 * driver.row + kart;
        let missing = |table: &str, row| {
            Error::Unplayable(format!("{table} has no record {row}, which is {}'s", driver.name))
        };
        let physics = self
            .physics
            .karts
            .get(number)
            .ok_or_else(|| missing("kartphysicalparam.bin", number))?;
        let character = self
            .characters
            .characters
            .get(driver.row)
            .ok_or_else(|| missing("charphysicalparam.bin", driver.row))?;
        let (mut entrant, offsets) =
            (Entrant::new(physics.clone(), character.clone()), self.offsets.karts.get(number));
        if let Some(offsets) = offsets {
            entrant.rear_tires = [offsets.tires[2].into(), offsets.tires[3].into()];
            // The effects take the first for the left.
            entrant.rear_tires.sort_by_key(|tire| std::cmp::Reverse(tire.x));
        }
        let tire = offsets.map(|it| format!("tire/{}.nsbmd", it.tire_model.as_str()));
        let competitor = Competitor {
            name: driver.name.clone(),
            kart: LETTERS[kart],
            row: driver.row,
            driver_model: driver.model.clone(),
            kart_model: driver.karts[kart].clone(),
            tire_model: tire.and_then(|tire| output_of(&self.garage, &tire, ".glb")),
            offsets: offsets.cloned(),
        };
        Ok((competitor, entrant))
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_library::{Format, Manifest, Status};

    use super::*;

    #[test]
    fn a_cartridges_drivers_take_their_own_rows_and_share_the_standard_kart() {
        let asset = |source: &str| {
            let mut asset =
                Asset::new(format!("data/{source}.nsbmd"), Format::Nsbmd, Status::Converted);
            asset.outputs.push(format!("{source}.glb"));
            asset
        };
        let sources = [
            "KartModelMenu/kart/mario/kart_MR_a",
            "KartModelMenu/kart/kinopio/kart_KO_b",
            "KartModelSub.carc/character/heyho/P_HH",
            "KartModelSub.carc/character/kinopio/P_KO",
            "KartModelSub.carc/character/walker/P_WK",
            "Menu/character/kinopio/P_KO",
        ];
        let library =
            Library { root: "".into(), manifest: Manifest::new(sources.map(asset).into()) };
        let [toad, shy_guy] = &drivers(&library)[..] else {
            panic!("one without a kart does not race")
        };
        let glb = |index: usize| format!("{}.glb", sources[index]);
        assert_eq!(
            (&*toad.name, toad.row, &toad.model, &toad.karts),
            ("Toad", 2, &glb(3), &[0, 1, 0].map(glb).into())
        );
        assert_eq!((shy_guy.row, &shy_guy.karts), (12, &vec![glb(0)]));
    }
}

//! The game's courses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A slot for a course. A custom track takes the slot of the course that it replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Course {
    /// The game's number for it.
    pub id: u16,
    /// Its archive in `data/Course`, without `.carc`.
    pub archive: &'static str,
    /// Its English title.
    pub title: &'static str,
    /// Where the menus offer it.
    pub cup: Option<Cup>,
}

/// A set of courses in the menus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is the cup of that name")]
pub enum Cup {
    Mushroom,
    Flower,
    Star,
    Special,
    Shell,
    Banana,
    Leaf,
    Lightning,
    Battle,
}

impl Course {
    /// The course with this number.
    pub fn by_id(id: u16) -> Option<&'static Self> {
        COURSES.iter().find(|course| course.id == id)
    }

    /// The course of an archive's name without its extension, in any letter case. The Download
    /// Play copy, whose name ends in `D`, gives the same course.
    pub fn by_archive(name: &str) -> Option<&'static Self> {
        let find =
            |name: &str| COURSES.iter().find(|course| course.archive.eq_ignore_ascii_case(name));
        find(name).or_else(|| find(name.strip_suffix(['D', 'd'])?))
    }

    /// Whether its materials keep their own fog flags. Elsewhere the game turns fog on for all.
    pub fn keeps_fog_flags(&self) -> bool {
        matches!(self.archive, "mansion_course" | "desert_course" | "mini_stage2")
    }
}

const fn course(id: u16, archive: &'static str, title: &'static str, cup: Option<Cup>) -> Course {
    Course { id, archive, title, cup }
}

/// Every course, in the order of the cups.
pub static COURSES: [Course; 54] = [
    course(20, "cross_course", "Figure-8 Circuit", Some(Cup::Mushroom)),
    course(22, "bank_course", "Yoshi Falls", Some(Cup::Mushroom)),
    course(31, "beach_course", "Cheep Cheep Beach", Some(Cup::Mushroom)),
    course(18, "mansion_course", "Luigi's Mansion", Some(Cup::Mushroom)),
    course(27, "desert_course", "Desert Hills", Some(Cup::Flower)),
    course(28, "town_course", "Delfino Square", Some(Cup::Flower)),
    course(33, "pinball_course", "Waluigi Pinball", Some(Cup::Flower)),
    course(24, "ridge_course", "Shroom Ridge", Some(Cup::Flower)),
    course(30, "snow_course", "DK Pass", Some(Cup::Star)),
    course(17, "clock_course", "Tick-Tock Clock", Some(Cup::Star)),
    course(25, "mario_course", "Mario Circuit", Some(Cup::Star)),
    course(19, "airship_course", "Airship Fortress", Some(Cup::Star)),
    course(34, "stadium_course", "Wario Stadium", Some(Cup::Special)),
    course(26, "garden_course", "Peach Gardens", Some(Cup::Special)),
    course(32, "koopa_course", "Bowser Castle", Some(Cup::Special)),
    course(29, "rainbow_course", "Rainbow Road", Some(Cup::Special)),
    course(10, "old_mario_sfc", "SNES Mario Circuit 1", Some(Cup::Shell)),
    course(11, "old_momo_64", "N64 Moo Moo Farm", Some(Cup::Shell)),
    course(13, "old_peach_agb", "GBA Peach Circuit", Some(Cup::Shell)),
    course(14, "old_luigi_gc", "GCN Luigi Circuit", Some(Cup::Shell)),
    course(35, "old_donut_sfc", "SNES Donut Plains 1", Some(Cup::Banana)),
    course(16, "old_frappe_64", "N64 Frappe Snowland", Some(Cup::Banana)),
    course(12, "old_koopa_agb", "GBA Bowser Castle 2", Some(Cup::Banana)),
    course(9, "old_baby_gc", "GCN Baby Park", Some(Cup::Banana)),
    course(15, "old_noko_sfc", "SNES Koopa Beach 2", Some(Cup::Leaf)),
    course(36, "old_choco_64", "N64 Choco Mountain", Some(Cup::Leaf)),
    course(37, "old_luigi_agb", "GBA Luigi Circuit", Some(Cup::Leaf)),
    course(38, "old_kinoko_gc", "GCN Mushroom Bridge", Some(Cup::Leaf)),
    course(39, "old_choco_sfc", "SNES Choco Island 2", Some(Cup::Lightning)),
    course(23, "old_hyudoro_64", "N64 Banshee Boardwalk", Some(Cup::Lightning)),
    course(40, "old_sky_agb", "GBA Sky Garden", Some(Cup::Lightning)),
    course(1, "old_yoshi_gc", "GCN Yoshi Circuit", Some(Cup::Lightning)),
    course(44, "mini_stage1", "Nintendo DS", Some(Cup::Battle)),
    course(45, "mini_stage2", "Twilight House", Some(Cup::Battle)),
    course(46, "mini_stage3", "Palm Shore", Some(Cup::Battle)),
    course(47, "mini_stage4", "Tart Top", Some(Cup::Battle)),
    course(42, "mini_block_64", "Block Fort", Some(Cup::Battle)),
    course(43, "mini_dokan_gc", "Pipe Plaza", Some(Cup::Battle)),
    course(48, "MR_stage1", "Boss arena 1", None),
    course(49, "MR_stage2", "Boss arena 2", None),
    course(50, "MR_stage3", "Boss arena 3", None),
    course(51, "MR_stage4", "Boss arena 4", None),
    course(52, "Award", "Award ceremony", None),
    course(53, "StaffRoll", "Credits", None),
    course(54, "StaffRollTrue", "Final credits", None),
    course(2, "old_mario_gc", "old_mario_gc (unused)", None),
    course(3, "luigi_course", "luigi_course (unused)", None),
    course(4, "dokan_course", "dokan_course (unused)", None),
    course(5, "test1_course", "test1_course (unused)", None),
    course(6, "donkey_course", "donkey_course (unused)", None),
    course(7, "wario_course", "wario_course (unused)", None),
    course(8, "nokonoko_course", "nokonoko_course (unused)", None),
    course(21, "test_circle", "test_circle (unused)", None),
    course(41, "mini_block_course", "mini_block_course (unused)", None),
];

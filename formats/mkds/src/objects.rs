//! What the ids of map objects stand for.

use crate::nkm::Object;

const GEAR: u16 = 203;
const GEAR_IS_BLACK_SETTING: usize = 5;
const PIANTA: u16 = 343;

/// A kind of map object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapObject {
    /// What it is, in English.
    pub name: &'static str,
    /// Its models, without `.nsbmd`: in the course's `MapObj`, or else in the shared archive.
    pub models: &'static [&'static str],
    /// The game turns it to face the camera.
    pub is_sprite: bool,
}

impl MapObject {
    /// The kind with this id, if it is known.
    pub fn by_id(id: u16) -> Option<Self> {
        let solid = |name, models| Self { name, models, is_sprite: false };
        let sprite = |name, models| Self { name, models, is_sprite: true };
        Some(match id {
            1 => solid("beach water", &["beach_waterA", "beach_waterC"]),
            2 => solid("flowing water target", &[]),
            3 => solid("town water", &["town_waterA", "town_waterC"]),
            5 => solid("water effect", &["water_efct"]),
            6 => solid("Yoshi Circuit water", &["yoshi_waterC"]),
            8 => solid("sound", &[]),
            9 => solid("boardwalk water", &["hyudoro_waterA", "hyudoro_waterC"]),
            10 => solid("sound", &[]),
            11 => solid("mission barrier", &[]),
            12 => solid("Palm Shore water", &["mini_stage3_waterA", "mini_stage3_waterC"]),
            13 => solid("puddle", &["puddle"]),
            14..=16 => solid("splash or steam", &[]),
            101 => solid("item box", &["itembox"]),
            102 => solid("pole", &[]),
            103 => solid("crate", &[]),
            104 => solid("coin", &[]),
            105 | 108 => solid("balloon", &[]),
            106..=107 => solid("shine", &["shine16"]),
            110 => solid("gate", &[]),
            112 => solid("shine balloon", &["shine_balloon"]),
            201 => solid("moving item box", &["itembox"]),
            202 => solid("sliding block", &["koopa_block"]),
            203 => solid("gear", &["gear_white"]),
            204 => solid("drawbridge", &["bridge"]),
            205 => solid("clock hand", &["second_hand"]),
            206 => solid("clock cylinder", &["test_cylinder"]),
            207 => solid("pendulum", &["pendulum"]),
            208 => solid("turning room", &["rotary_room"]),
            209 => solid("turning pipe", &["rotary_bridge"]),
            210 => solid("pinball drum", &[]),
            301..=302 => sprite("beach tree", &["BeachTree1"]),
            303 => solid("pipe", &["earthen_pipe1"]),
            304 => sprite("Peach Circuit tree", &["opa_tree1"]),
            305 => sprite("Luigi Circuit pipe", &["OlgPipe1"]),
            306 => sprite("Luigi Circuit mushroom", &["OlgMush1"]),
            307 => sprite("snow Yoshi", &["of6yoshi1"]),
            308 => solid("cow", &["cow"]),
            309 => sprite("cannon", &["NsCannon1"]),
            310 => sprite("small pipe", &["mini_dokan"]),
            312 | 319 => sprite("garden tree", &["GardenTree1"]),
            313 => solid("seagull", &["kamome"]),
            314 => sprite("Figure-8 tree", &["CrossTree1"]),
            315 | 317 => solid("Boo", &["teresa"]),
            316 => solid("big fish", &["bakubaku"]),
            318 => sprite("Yoshi Falls tree", &["Bank_Tree1"]),
            320 => solid("chandelier", &["chandelier"]),
            321 | 325 => sprite("town tree", &["TownTree1"]),
            322 => sprite("Mario Circuit tree", &["MarioTree3"]),
            323 | 326 => sprite("snowy tree", &["Snow_Tree1"]),
            324 => solid("pin", &["pin1"]),
            327..=328 => sprite("desert tree", &["DeTree1"]),
            329 => sprite("egg", &["BankEgg1"]),
            331 => sprite("mushroom house", &["KinoHouse1"]),
            332 => sprite("mushroom house", &["KinoHouse2"]),
            333 => sprite("mushroom hill", &["KinoMount1"]),
            334 => sprite("mushroom hill", &["KinoMount2"]),
            335 => sprite("Luigi Circuit tree", &["olaTree1c"]),
            336 => sprite("Sky Garden tree", &["osaTree1c"]),
            337 => solid("picture", &["picture1"]),
            338 => solid("picture", &["picture2"]),
            339 => sprite("farm tree", &["om6Tree1"]),
            340 => solid("star", &["RainStar"]),
            341..=342 => sprite("Snowland tree", &["Of6Tree1"]),
            343 => solid("Pianta", &["TownMonte"]),
            344 => solid("airship", &["airship"]),
            345 => solid("stop sign", &[]),
            401 => solid("Goomba", &["kuribo"]),
            402 => solid("rolling rock", &["rock"]),
            403 => solid("Thwomp", &["dossun"]),
            405 => solid("bus", &["bus_a"]),
            406 | 421 => solid("Chain Chomp", &["wanwan"]),
            407 => solid("chain", &["wanwan_chain"]),
            408 => solid("lava bubble", &["mkd_ef_bubble"]),
            409 => solid("Monty Mole", &["choropu"]),
            410 => solid("car", &["car_a"]),
            411 => solid("Cheep Cheep", &["pukupuku"]),
            412 => solid("truck", &["truck_a"]),
            413 => solid("snowman", &["sman_top", "sman_bottom"]),
            414 => solid("coffin", &["kanoke_64"]),
            415..=416 => solid("bats", &["basabasa"]),
            417 => solid("Bullet Bill", &["NsKiller1"]),
            418 => solid("Bullet Bill launcher", &["NsKiller2"]),
            419 => solid("walking tree", &["move_tree"]),
            420 => solid("burner", &["mkd_ef_burner"]),
            422 => solid("Piranha Plant", &["ob_pakkun_sf"]),
            423 => solid("Rocky Wrench", &["poo", "cover", "hole"]),
            424 => solid("bumper", &["bound"]),
            425 => solid("flipper", &["flipper"]),
            426 => solid("fire Piranha Plant", &["PakkunBody", "PakkunMouth"]),
            427 => solid("fireball", &["FireBall"]),
            428 => solid("crab", &["crab", "crab_hand"]),
            429 => solid("sun", &["sun"]),
            430 => solid("fire snake", &[]),
            431 => solid("fireball", &["fireball2"]),
            432 | 435 => solid("iron ball", &["IronBall"]),
            433 => solid("rock", &["rock2"]),
            434 => solid("Pokey", &["sanbo_h", "sanbo_b"]),
            436 => solid("cream", &["cream"]),
            437 => solid("berry", &["berry"]),
            501..=512 => solid("boss", &[]),
            _ => return None,
        })
    }
}

impl Object {
    /// What it is, with the models that its settings choose.
    pub fn kind(&self) -> Option<MapObject> {
        let kind = MapObject::by_id(self.id)?;
        let is_black_gear = self.id == GEAR && self.settings[GEAR_IS_BLACK_SETTING] != 0;
        Some(if is_black_gear { MapObject { models: &["gear_black"], ..kind } } else { kind })
    }

    /// The frame of its flip-book that it keeps, where that is a choice of skin.
    pub fn skin_frame(&self) -> Option<u16> {
        (self.id == PIANTA).then(|| self.settings[0].try_into().unwrap_or(0))
    }
}

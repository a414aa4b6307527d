//! Levels 20 and 21: finish the cookies or the milk, passing them round out of Angelica's reach.

use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::body::BodyState;
use crate::cast::id;
use crate::characters::{Habits, Mode};
use crate::hud::{Counter, Gauge, Readout};
use crate::maths::{ONE, Vector};
use crate::pad::{ACTION, CIRCLE, SQUARE};
use crate::scene::ObjectId;
use crate::things::{Path, Throw};
use crate::world::{ActorId, Happening, RoomCameras, Tuning, World};

const BABIES: [u16; 3] = [id::PHIL, id::LIL, id::CHUCKIE];
const THROWING_LINES: [u16; 2] = [1159, 1167];
const LOB: Vector = Vector::new(0, -2048, 2048);
const CATCHING_REACH: u32 = 1400;
/// How a holder who is caught lets go.
const FUMBLE: Vector = Vector::new(0, -4096, 100);
const LUNGE_SOUND: u16 = 121;
const MUNCH_SOUND: u16 = 123;
const ARROW_HEIGHT: i32 = 2173;
const PRIZE: u8 = 3;

const LILS_HOME_FOR_MILK: Vector = Vector::new(10030, 779, 10051);
const GROWN_UPS: [u16; 3] = [13, 15, 16];
const HAND_WITH_BOTTLE: u16 = 1238;
const BOTTLE: u16 = 1245;

#[derive(Debug, Hash)]
pub(super) struct Treat {
    opening: u8,
    win: u8,
    lost_round: u8,
    /// The item's id, and the template by which it is found without that.
    id: u16,
    template: u16,
    units: i32,
    /// Milk spills when it is thrown, and begins each round in Tommy's hand.
    is_milk: bool,
    /// What a fumble is turned to.
    fumble_target: Vector,
    lost_lines: &'static str,
}

pub(super) const COOKIES: Treat = Treat {
    opening: 63,
    win: 64,
    lost_round: 65,
    id: 33,
    template: 442,
    units: 15,
    is_milk: false,
    fumble_target: Vector::new(22086, 775, 12864),
    lost_lines: "level_20_lost_round",
};

pub(super) const MILK: Treat = Treat {
    opening: 49,
    win: 50,
    lost_round: 51,
    id: 700,
    template: 259,
    units: 20,
    is_milk: true,
    fumble_target: Vector::new(6825, 775, 10814),
    lost_lines: "level_21_lost_round",
};

#[derive(Debug, Hash)]
pub(super) struct KeepAway {
    treat: Treat,
    item: ObjectId,
    tommy: ActorId,
    babies: [ActorId; 3],
    angelica: ActorId,
    left: i32,
    catcher: Option<ActorId>,
}

/// The speed of a lob over a distance.
pub(super) fn lob_speed(distance: u64) -> i32 {
    let stretch = (20 * distance.saturating_sub(1024).min(u16::MAX.into())) >> 10;
    (1_572_864 * stretch / 4095).isqrt() as i32
}

impl KeepAway {
    pub(super) fn new(cast: &mut Casting, treat: Treat) -> Self {
        let named = cast.world.find(treat.id);
        let named = named.filter(|&it| cast.world[it].template == treat.template);
        Self {
            item: named.unwrap_or_else(|| cast.template(treat.template)),
            tommy: cast.world.player,
            babies: BABIES.map(|id| cast.character(id)),
            angelica: cast.character(id::ANGELICA),
            left: treat.units,
            catcher: None,
            treat,
        }
    }

    fn is_held(&self, world: &World) -> bool {
        world.body().carried() == Some(self.item)
    }

    fn stand_by(world: &mut World, baby: ActorId) {
        world[baby].mind.habits |= Habits::RETURNS_HOME;
        world.watch(baby);
    }

    fn begin_round(&mut self, world: &mut World) {
        (self.left, self.catcher) = (self.treat.units, None);
        if self.treat.is_milk {
            world.become_player(self.tommy);
            world[self.item].is_drawn =
                !world.dress(self.tommy, Limb::Hand, Some(HAND_WITH_BOTTLE));
        }
        world.give_with_grip(world.player, self.item, Vector::ZERO);
        for baby in self.babies.into_iter().chain([self.tommy]) {
            if baby != world.player {
                Self::stand_by(world, baby);
            }
        }
        let angelica = &mut world[self.angelica].mind;
        (angelica.speed_index, angelica.habits) = (2, Habits::LUNGES | Habits::SLOW);
        world.follow(self.angelica, Some(self.item));
        world.song(0);
        world.use_room_camera();
    }

    fn eat(&mut self, world: &mut World) {
        self.left -= 1;
        world.body_mut().perform(if self.treat.is_milk { Motion::DRINK } else { Motion::EAT }, ONE);
        world.sound(MUNCH_SOUND);
        if self.left <= 0 {
            if self.treat.is_milk {
                world.say_from("level_21_win");
            }
            world.win_with(self.treat.win);
        }
    }

    /// Sends the item off along an aim that is turned to a place.
    fn hurl(&self, world: &mut World, aim: Vector, target: Vector, speed: i32) {
        let heading = world.scene.trig.bearing(target - world.position(world.player));
        let direction = (world.scene.trig.to_world(heading) * aim).unit();
        world.launch(self.item, Throw { direction, speed, path: Path::Lob });
        world.body_mut().is_frozen = false;
        world[self.item].is_drawn = true;
        world.dress(self.tommy, Limb::Hand, None);
    }

    fn pass_to(&mut self, world: &mut World, catcher: ActorId) {
        let target = world.position(catcher);
        let distance = (target - world.position(world.player)).flat().length_squared().isqrt();
        self.hurl(world, LOB, target, lob_speed(distance));
        world[catcher].mind.habits -= Habits::RETURNS_HOME;
        self.left = (self.left - i32::from(self.treat.is_milk)).max(0);
    }

    fn catch(&mut self, world: &mut World, catcher: ActorId) {
        let thrower = world.player;
        self.catcher = None;
        world.become_player(catcher);
        world.give_with_grip(catcher, self.item, Vector::ZERO);
        world.body_mut().perform(Motion::CATCH, ONE);
        Self::stand_by(world, thrower);
    }

    fn is_caught_out(&self, world: &World) -> bool {
        let angelica = &world[self.angelica];
        let touches_holder = angelica.body.was_held
            && angelica.body.contact.part.is_some_and(|it| it.object == world.body().object);
        let to_item = (world[self.item].position - world.position(self.angelica)).flat();
        let touches_item = to_item.is_within(angelica.body.depth() + world[self.item].size);
        angelica.mind.mode == Mode::Lunge && self.is_held(world) && (touches_holder || touches_item)
    }
}

impl Rules for KeepAway {
    fn tuning(&self) -> Tuning {
        Tuning {
            room_cameras: RoomCameras::OnlyPosts,
            shows_health: false,
            square_walks: false,
            frozen_faces_away: false,
            may_put_down: false,
            aims_at_babies: true,
            first_remark: 0,
            ..Tuning::default()
        }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![self.treat.opening]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Loaded if self.treat.is_milk => {
                world.remodel(self.item, BOTTLE);
            }
            Happening::Started => {
                if self.treat.is_milk {
                    world.hide_all(&GROWN_UPS);
                    if world.scene.field.admits(LILS_HOME_FOR_MILK) {
                        world[self.babies[1]].mind.home = LILS_HOME_FOR_MILK;
                    }
                }
                self.babies.into_iter().for_each(|baby| world.send_home(baby));
                world.mark();
                self.begin_round(world);
            }
            Happening::Thrown(_) => {
                self.catcher.into_iter().for_each(|catcher| self.pass_to(world, catcher))
            }
            Happening::Lunges(_) => {
                world.sound(LUNGE_SOUND);
                if !self.is_held(world) && !world.is_flying(self.item) {
                    world.cry();
                }
            }
            // Tommy's hand may be holding the bottle as a part of itself.
            Happening::CinematicStarts(_) => {
                world[self.item].is_drawn = true;
                world.dress(self.tommy, Limb::Hand, None);
            }
            Happening::Cries => {
                world.empty_hands(world.player);
                world.body_mut().is_frozen = false;
                world.say_from(self.treat.lost_lines);
            }
            Happening::Recovered => {
                world.respawn();
                world.play_cinematic(self.treat.lost_round);
            }
            Happening::After(number) if number == self.treat.lost_round && world.tries > 0 => {
                world.record_as_played();
                self.begin_round(world);
            }
            Happening::OutOfTries => world.lose_with(self.treat.lost_round),
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        let state = world.body().state;
        if !self.is_held(world) || !state.is_afoot() || world.pending_throw.is_some() {
            return;
        }
        world.body_mut().is_frozen = false;
        if state == BodyState::Standing && world.input.take(CIRCLE | SQUARE) {
            self.eat(world);
        } else if world.aim.is_none() {
            world.input.take(ACTION);
        } else if world.input.presses(ACTION) {
            self.catcher = world.aim;
            world.body_mut().is_frozen = true;
            if state == BodyState::Standing {
                world.say_one_of(&THROWING_LINES);
            }
        }
    }

    fn think(&mut self, world: &mut World) {
        if let Some(catcher) = self.catcher.filter(|_| world.is_flying(self.item)) {
            if (world[self.item].position - world.position(catcher)).flat().largest_part()
                <= CATCHING_REACH
            {
                self.catch(world, catcher);
            }
        } else if self.is_caught_out(world) {
            world.empty_hands(world.player);
            world.body_mut().perform(Motion::STAGGER, ONE);
            self.hurl(world, FUMBLE, self.treat.fumble_target, Throw::SPEED);
            world.cry();
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        false
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(world.remark("levels_20_and_21", 0, 8))
    }

    fn prize(&self, _: &World) -> Option<u8> {
        Some(PRIZE)
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let left = match self.treat.is_milk {
            true => {
                Readout::Gauge { of: Gauge::Milk, value: self.left.max(0), max: self.treat.units }
            }
            false => Readout::Counter { of: Counter::Cookies, value: self.left },
        };
        let arrow =
            world.aim.map(|baby| Readout::Arrow(world.position(baby) - Vector::down(ARROW_HEIGHT)));
        [left].into_iter().chain(arrow).collect()
    }
}

//! Level 9: defeat one walking toy, and then three.

use super::{Casting, Rules};
use crate::animation::Motion;
use crate::body::BodyState;
use crate::maths::Vector;
use crate::scene::{ObjectId, Use};
use crate::things::{Path, Throw};
use crate::world::{ActorId, Happening, RoomCameras, Tuning, World};

const OPENING: u8 = 17;
const MORE_FRIENDS: u8 = 18;
const WIN: u8 = 19;
/// Each toy and its health. The first is alone at the start.
const TOYS: [(u16, i32); 3] = [(46, 100), (91, 150), (800, 150)];
/// What only cinematics use. The first two are boxes from which toys come.
const PROPS: [u16; 5] = [93, 94, 97, 802, 804];
/// Tommy's own kick and descent.
const OVERRIDES: [(Motion, [u16; 4]); 2] =
    [(Motion::BITE, [234, 235, 233, 232]), (Motion::DESCEND, [131, 130, 129, 128])];
const KICK_DAMAGE: i32 = 50;
const KICK_SOUND: u16 = 98;
const DEATH_SOUND: u16 = 100;
const HIT_LINES: [u16; 3] = [153, 187, 146];
const CAN: (u16, u16) = (777, 163);
/// The y of the direction of a throw at a toy.
const THROW_RISE: i32 = -300;

#[derive(Debug, Hash)]
pub(super) struct MrFriend {
    toys: [ActorId; 3],
    /// The defeats that are still needed.
    left: u8,
}

impl MrFriend {
    pub(super) fn new(cast: &mut Casting) -> Self {
        Self { toys: TOYS.map(|(id, _)| cast.character(id)), left: 4 }
    }

    fn wind_up(&self, world: &mut World, index: usize) {
        let (toy, object) = (self.toys[index], world.object_of(self.toys[index]));
        world[object].on_use = Some(Use::ByRules);
        world[toy].mind.set_health(TOYS[index].1);
        world.follow(toy, None);
    }

    fn bring_more(&self, world: &mut World) {
        for (index, toy) in self.toys.into_iter().enumerate() {
            world.send_home(toy);
            self.wind_up(world, index);
            world[toy].mind.speed_index = (world.random.draw() & 2) + 1;
        }
        // The first comes back as it fell, and does not walk until it has bitten.
        world[self.toys[0]].body.state = BodyState::Performing;
        world.mark();
        world.song(0);
        world.use_room_camera();
    }

    fn count_defeat(&mut self, world: &mut World) {
        world.sound(DEATH_SOUND);
        self.left = self.left.saturating_sub(1);
        match self.left {
            3 => world.play_cinematic(MORE_FRIENDS),
            1 => {
                world.mark();
                world.tries = 1;
            }
            0 => world.win_with(WIN),
            _ => {}
        }
    }

    fn aim_throw(world: &mut World, thing: ObjectId, target: ActorId) {
        let trig = &world.scene.trig;
        let angles = trig.aim(world.position(target) - world.position(world.player));
        let direction = Vector { y: THROW_RISE, ..(trig.to_world(angles) * Throw::AIM).unit() };
        let path = if world[thing].rolls { Path::Roll } else { Path::Arc };
        world.launch(thing, Throw { direction, speed: Throw::SPEED, path });
    }
}

impl Rules for MrFriend {
    fn tuning(&self) -> Tuning {
        let mut tuning = Tuning {
            room_cameras: RoomCameras::EveryPost,
            use_motions: &[Motion::BITE, Motion::USE],
            slow_characters: true,
            ..Tuning::default()
        };
        tuning.framing.field_of_view = 712;
        tuning
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        let ids = TOYS.map(|toy| toy.0);
        match happening {
            Happening::CinematicStarts(OPENING) => world.hide_all(&[&PROPS, &ids[1..]].concat()),
            Happening::Started => {
                self.wind_up(world, 0);
                world.aim = Some(self.toys[0]);
                world.mark();
                OVERRIDES.into_iter().for_each(|(motion, ids)| {
                    world.body_mut().animator.repertoire.replace(motion, ids)
                });
            }
            Happening::Used(id) => {
                if let Some(toy) = world[id].actor().filter(|&toy| !world[toy].mind.is_reeling) {
                    world.sound(KICK_SOUND);
                    world.take_damage(toy, KICK_DAMAGE);
                    world.stagger(toy);
                }
            }
            Happening::Staggered(_) => world.say_one_of(&HIT_LINES),
            Happening::Thrown(thing) => {
                if world[thing].template == CAN.0 {
                    world.sound(CAN.1);
                }
                world.aim.into_iter().for_each(|target| Self::aim_throw(world, thing, target));
            }
            Happening::Died(toy) if self.toys.contains(&toy) => self.count_defeat(world),
            Happening::CinematicStarts(MORE_FRIENDS) => world.draw_all(&PROPS[..2], false),
            Happening::CinematicEnds(MORE_FRIENDS) => {
                world.hide_all(&PROPS[..2]);
                world.draw_all(&PROPS[..2], true);
            }
            Happening::After(MORE_FRIENDS) => self.bring_more(world),
            Happening::CinematicStarts(WIN) => world.show_all(&PROPS),
            Happening::Recovered => {
                world.respawn();
                world.use_room_camera();
            }
            _ => {}
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        let toy = world[world.touched()?].actor()?;
        (!world[toy].mind.is_reeling).then(|| world.remark("level_9", 0, 16))
    }
}

//! Level 15: open six boxes, and gather the balloons of each against a timer.

use cartwheel_reptar::template::TemplateFlags;

use super::{Casting, Rules};
use crate::camera::Framing;
use crate::cast::id;
use crate::hud::{Counter, Readout};
use crate::scene::{Object, ObjectId, Use};
use crate::things::{BALLOON_SPRITES, Collectible, Item};
use crate::world::{Happening, Tuning, World};

const OPENING: u8 = 73;
const WIN: u8 = 72;
const ACTORS: [u16; 5] = [16, 136, 137, 138, 139];
/// The box of each set. A set's number is also its spawn group.
const BOXES: [u16; 6] = [207, 208, 209, 210, 211, 212];
const COUNTS: [usize; 6] = [30, 30, 30, 25, 30, 25];
const OPENING_SOUND: u16 = 114;
const SECONDS: i32 = 90;
/// The numbers of earned sets that a cry cannot take back.
const SAFE_COUNTS: [usize; 2] = [1, 3];

#[derive(Debug, Hash)]
struct Set {
    chest: ObjectId,
    balloons: Vec<ObjectId>,
    is_earned: bool,
}

impl Set {
    fn put_away(&self, world: &mut World) {
        for &balloon in &self.balloons {
            world.hide(balloon);
            world.free_spot(balloon);
        }
    }
}

#[derive(Debug, Hash)]
pub(super) struct Mirrorland {
    sets: [Set; 6],
    /// The set whose balloons are out.
    open: Option<usize>,
    /// The sets that a cry undoes.
    at_stake: Vec<usize>,
}

/// A set's balloons: those placed for its spawn group or, if the placements name none, its colour.
fn balloons_of(world: &World, set: usize) -> Vec<ObjectId> {
    let balloon = |object: &Object| match object.collectible()? {
        Collectible { item: Item::Balloon(color), group } => Some([group.into(), color.into()]),
        _ => None,
    };
    let are_grouped =
        world.scene.objects.iter().filter_map(balloon).any(|[group, _]| group != 0_usize);
    let is_own = |[group, color]: [usize; 2]| set == if are_grouped { group } else { color };
    let mut balloons = world.scene.select(|object| balloon(object).is_some_and(is_own));
    balloons.truncate(COUNTS[set]);
    balloons
}

impl Mirrorland {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let set = |group: usize| {
            let balloons = balloons_of(cast.world, group);
            cast.require(!balloons.is_empty(), format_args!("the balloons of spawn group {group}"));
            cast.spots(group, 1);
            Set { chest: cast.object(BOXES[group]), balloons, is_earned: false }
        };
        Self { sets: std::array::from_fn(set), open: None, at_stake: Vec::new() }
    }

    fn set_open(&mut self, world: &mut World, open: Option<usize>) {
        self.open = open;
        self.sets
            .iter()
            .for_each(|set| world[set.chest].on_use = open.is_none().then_some(Use::ByRules));
    }

    fn release(&mut self, world: &mut World, index: usize) {
        world.sound(OPENING_SOUND);
        world.hide(self.sets[index].chest);
        world.scatter(&self.sets[index].balloons, index);
        for &balloon in &self.sets[index].balloons {
            world[balloon].sprite = Some(BALLOON_SPRITES[index]);
        }
        world.start_timer(SECONDS);
        self.set_open(world, Some(index));
        if self.at_stake.is_empty() {
            world.mark();
        }
        self.at_stake.push(index);
    }

    fn earn(&mut self, world: &mut World, index: usize) {
        (self.sets[index].is_earned, world.timer) = (true, None);
        self.set_open(world, None);
        let earned = self.sets.iter().filter(|set| set.is_earned).count();
        if SAFE_COUNTS.contains(&earned) {
            world.mark();
            self.at_stake.clear();
        } else if earned == self.sets.len() {
            world.win_with(WIN);
        }
    }

    fn undo(&mut self, world: &mut World) {
        for &index in &self.at_stake {
            self.sets[index].is_earned = false;
            self.sets[index].put_away(world);
            world.show(self.sets[index].chest);
        }
        self.at_stake.truncate(1);
        self.set_open(world, None);
        world.respawn();
    }
}

impl Rules for Mirrorland {
    fn tuning(&self) -> Tuning {
        let framing =
            Framing { height: 512, look_lift: 256, climb: 18, ducks: false, ..Framing::default() };
        Tuning { framing, shows_health: false, ..Tuning::default() }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match (happening, self.open) {
            (Happening::Loaded, _) => {
                for balloon in
                    (0..6).flat_map(|color| world.items(Item::Balloon(color))).collect::<Vec<_>>()
                {
                    world.hide(balloon);
                    world.free_spot(balloon);
                }
            }
            (Happening::CinematicStarts(OPENING), _) => {
                world
                    .find(id::SPIKE)
                    .into_iter()
                    .for_each(|it| world[it].traits |= TemplateFlags::COLLIDES_BY_PARTS);
            }
            (Happening::CinematicStarts(WIN), _) => world.hide_all(&[id::SPIKE]),
            (Happening::CinematicEnds(OPENING | WIN), _) => world.hide_all(&ACTORS),
            (Happening::Started, _) => {
                // Not as the opening starts: that is before the first tick, and no save sees it.
                world.progress.has_entered_mirror = true;
                world.mark();
                self.set_open(world, None);
            }
            (Happening::Used(id), None) => {
                if let Some(index) = self.sets.iter().position(|set| set.chest == id) {
                    self.release(world, index);
                }
            }
            (Happening::Collected(_, Item::Balloon(_)), Some(index))
                if world.count_left(&self.sets[index].balloons) == 0 =>
            {
                self.earn(world, index)
            }
            (Happening::TimeUp, _) => world.cry(),
            (Happening::Recovered, _) => self.undo(world),
            _ => {}
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(world.remark("level_15", 0, 8))
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let counter = self.open.filter(|_| world.timer.is_some()).map(|index| Readout::Counter {
            of: Counter::Balloons(index as u8),
            value: world.count_left(&self.sets[index].balloons),
        });
        [Readout::BalloonSets(self.sets.each_ref().map(|set| set.is_earned))]
            .into_iter()
            .chain(counter)
            .collect()
    }
}

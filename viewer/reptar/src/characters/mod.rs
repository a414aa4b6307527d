//! Everyone but the player. A character is the common body and a mind, which each frame picks a
//! goal and a speed by its mode.

mod fetch;
mod modes;
mod posts;
mod stick;
#[cfg(test)]
mod tests;

use cartwheel_reptar::placement;
use cartwheel_reptar::template::{Template, TemplateFlags, TouchRoutine};

pub(crate) use posts::{Post, Route};

use crate::animation::Motion;
use crate::body::Manners;
use crate::cast::character;
use crate::hud::{Gauge, Readout};
use crate::maths::{ONE, Vector};
use crate::scene::ObjectId;
use crate::world::{ActorId, Happening, Response, World};

const USUAL_REACH: i32 = 1024;
/// How long the boss lobster is dazed by a hit.
const BOSS_DAZE: i32 = 600;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Habits: u8 {
        const RETURNS_HOME = 1;
        /// Without this, it never bites.
        const BITES = 1 << 1;
        /// It turns to the player while idle.
        const WATCHES = 1 << 2;
        const LUNGES = 1 << 3;
        /// It does not look ahead for a way round things.
        const HEEDLESS = 1 << 4;
        /// It never loses health.
        const UNHURT = 1 << 5;
        /// It takes its speed from the slower row.
        const SLOW = 1 << 6;
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// One frame without an update, and then its usual mode.
    Resume,
    /// Plays out an animation. A hurt character may pause in the middle of it.
    Perform {
        pause: i32,
    },
    /// Follows its target, but not far from home.
    Leash,
    /// Keeps in front of the player, and swats him away.
    Block,
    Follow,
    Lunge,
    /// The one frame in which a bite is dealt.
    Bite,
    Posts,
    /// Waits at a post, since this blank.
    Wait {
        since: u32,
    },
    #[default]
    Idle,
    Dazed {
        left: i32,
    },
    /// Walks its posts, and chases a target that comes near them.
    Prowl,
    Dead,
    /// Attacks a player who comes near its home.
    Guard,
    Fetch(ObjectId),
    BringBack,
}

impl Mode {
    pub(crate) const PERFORM: Self = Self::Perform { pause: 0 };
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Mind {
    pub mode: Mode,
    /// The mode that it goes back to.
    pub usual_mode: Mode,
    pub habits: Habits,
    /// What it follows, if that is not the player.
    pub target: Option<ObjectId>,
    pub goal: Vector,
    pub home: Vector,
    pub home_heading: i32,
    pub health: i32,
    pub full_health: i32,
    /// How far away it notices its target.
    pub range: i32,
    /// How near counts as having arrived.
    pub reach: i32,
    /// How many blanks it waits at a post.
    pub patience: i32,
    pub speed_index: i32,
    /// The speed that it had before it stopped.
    speed_aside: i32,
    pub bite: i32,
    pub route: Route,
    /// Whether it is playing out a stagger.
    pub is_reeling: bool,
}

impl Mind {
    pub(crate) fn new(template: &Template, placed: &placement::Object) -> Self {
        let [health, range, patience, speed_index, ..] = template.parameters.map(i32::from);
        Self {
            health,
            full_health: health,
            range,
            reach: USUAL_REACH,
            patience,
            speed_index,
            bite: template.value.into(),
            route: Route::new(placed.first_post, placed.level_or_loops.into()),
            ..Self::default()
        }
    }

    pub(crate) fn set_health(&mut self, health: i32) {
        (self.health, self.full_health) = (health, health);
    }

    pub(crate) fn gauge(&self, of: Gauge) -> Readout {
        Readout::Gauge { of, value: self.health, max: self.full_health }
    }
}

impl World {
    /// Gives a character what its kind has from the start.
    pub(crate) fn give_nature(&mut self, actor: ActorId) {
        let (id, own) = (self.object_of(actor), &mut self[actor]);
        let (mind, manners) = (&mut own.mind, &mut own.body.manners);
        let crawler = Manners { never_climbs: true, ignores_objects: true, passes: false };
        let (mode, habits) = match own.character {
            character::REPTAR => (Mode::Idle, Habits::WATCHES),
            it if character::BROTHERS.contains(&it) => (Mode::Posts, Habits::empty()),
            character::GOOSE => (Mode::Idle, Habits::RETURNS_HOME),
            character::MR_FRIEND => {
                mind.bite = 15;
                (Mode::Idle, Habits::BITES)
            }
            character::LEAD_GOOSE => {
                *manners = Manners::RUNNER;
                (Mode::Idle, Habits::empty())
            }
            character::LOBSTER | character::RAT => {
                (*manners, mind.bite) =
                    (crawler, if own.character == character::RAT { 3 } else { 15 });
                (Mode::Prowl, Habits::BITES | Habits::HEEDLESS)
            }
            character::BOSS_LOBSTER => {
                *manners = Manners { passes: true, ..crawler };
                (Mode::Block, Habits::UNHURT)
            }
            character::ROBOT => {
                mind.reach = 1536;
                (Mode::Guard, Habits::BITES | Habits::RETURNS_HOME)
            }
            character::CLOWN => (Mode::Idle, Habits::BITES),
            _ => (Mode::Idle, Habits::empty()),
        };
        (mind.mode, mind.usual_mode, mind.habits) = (mode, mode, habits);
        match own.character {
            character::ROBOT | character::SHADOW => self[id].traits |= TemplateFlags::NOT_SOLID,
            character::MR_FRIEND => self[id].on_touch = TouchRoutine::HitCharacter,
            _ => {}
        }
    }

    /// Gives a character a mode for good, and sets it thinking.
    pub(crate) fn set_mode(&mut self, actor: ActorId, mode: Mode) {
        let own = &mut self[actor];
        (own.mind.mode, own.mind.usual_mode, own.mind.is_reeling) = (mode, mode, false);
        own.body.speed = 0;
        own.body.stand();
        self.schedule(self.object_of(actor));
    }

    /// Makes a character stand and turn to the player.
    pub(crate) fn watch(&mut self, actor: ActorId) {
        self[actor].mind.habits |= Habits::WATCHES;
        self.set_mode(actor, Mode::Idle);
    }

    pub(crate) fn follow(&mut self, actor: ActorId, target: Option<ObjectId>) {
        self[actor].mind.target = target;
        self.set_mode(actor, Mode::Follow);
    }

    pub(crate) fn guard(&mut self, actor: ActorId) {
        self[actor].mind.habits |= Habits::BITES | Habits::RETURNS_HOME;
        self.set_mode(actor, Mode::Guard);
    }

    pub(crate) fn is_guard_within(&self, range: i32) -> bool {
        let mut thinking = self.schedule.iter().filter_map(|&id| self[id].actor());
        thinking.any(|it| {
            self[it].mind.usual_mode == Mode::Guard
                && self.range_to_player(self.position(it)) < range
        })
    }

    /// Makes a guard that thinks only while the player is near.
    pub(crate) fn guard_when_near(&mut self, actor: ActorId) {
        self.guard(actor);
        self.think_when_near(actor);
    }

    pub(crate) fn think_when_near(&mut self, actor: ActorId) {
        self.unschedule(self.object_of(actor));
        self.add_trigger(self.object_of(actor), Response::Usual);
    }

    /// Sends a character along its posts, so that nothing can hold it up.
    pub(crate) fn run_posts(&mut self, actor: ActorId) {
        self[actor].body.manners = Manners::RUNNER;
        self.set_mode(actor, Mode::Posts);
    }

    /// Puts a character back where it began, in full health and at the start of its route.
    pub(crate) fn send_home(&mut self, actor: ActorId) {
        let Mind { home, home_heading, .. } = self[actor].mind;
        self.show(self.object_of(actor));
        self.place_facing(actor, home, home_heading);
        self.settle(actor);
        let mind = &mut self[actor].mind;
        mind.health = mind.full_health;
        mind.route.restart();
    }

    /// Has a character play out a motion, and then go back to its usual mode.
    pub(crate) fn perform(&mut self, actor: ActorId, motion: Motion, speed: i32) {
        self.stop(actor);
        self[actor].body.perform(motion, speed);
        self[actor].mind.mode = Mode::PERFORM;
    }

    /// Has a character play a motion until the rules give it something else to do.
    pub(crate) fn hold(&mut self, actor: ActorId, motion: Motion, speed: i32) {
        self.set_mode(actor, Mode::PERFORM);
        self.perform(actor, motion, speed);
        self[actor].mind.goal = self.position(actor);
    }

    pub(crate) fn daze(&mut self, actor: ActorId, time: i32) {
        self.stop(actor);
        self[actor].mind.mode = Mode::Dazed { left: time };
        self.schedule(self.object_of(actor));
    }

    /// What a character does when something hits it. The damage comes later.
    pub(crate) fn stagger(&mut self, actor: ActorId) {
        let Mind { mode, usual_mode, is_reeling, .. } = self[actor].mind;
        let speed = match self[actor].character {
            _ if usual_mode == Mode::PERFORM || matches!(mode, Mode::Dead | Mode::Lunge) => return,
            character::MR_FRIEND if is_reeling => return,
            character::BOSS_LOBSTER => return self.daze(actor, BOSS_DAZE),
            character::ANGELICA if matches!(mode, Mode::Wait { .. }) => {
                return self.perform(actor, Motion::BUMP, ONE);
            }
            character::LOBSTER => ONE,
            character::CHUCKIE => 3 * ONE / 2,
            _ => ONE / 2,
        };
        self.perform(actor, Motion::STAGGER, speed);
        self[actor].mind.is_reeling = true;
        self.tell(Happening::Staggered(actor));
    }

    fn stop(&mut self, actor: ActorId) {
        let own = &mut self[actor];
        if own.body.speed != 0 {
            own.mind.speed_aside = std::mem::take(&mut own.body.speed);
        }
    }

    /// Stands, and takes up its usual mode after a frame's rest.
    fn resume(&mut self, actor: ActorId) {
        let own = &mut self[actor];
        own.body.stand();
        (own.mind.mode, own.mind.is_reeling) = (Mode::Resume, false);
        own.body.speed = own.mind.speed_aside;
    }
}

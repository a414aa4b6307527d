//! Routes from post to post, and the waits along them.

use cartwheel_reptar::placement::{self, PostFlags};

use super::{Mind, Mode};
use crate::animation::Motion;
use crate::maths::{ONE, Vector};
use crate::random::Random;
use crate::world::{ActorId, Happening, Order, World, in_bounds};

const MOST_DRAWS: usize = 40;
/// How near the way to its next post the player must lie to count as ahead.
const AHEAD: i32 = 768;

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Post {
    pub position: Vector,
    /// The posts that it leads to, from 1. An empty link is 0.
    links: [u8; 4],
    pub flags: PostFlags,
}

impl From<&placement::Post> for Post {
    fn from(post: &placement::Post) -> Self {
        Self { position: in_bounds(post.position), links: post.links, flags: post.flags }
    }
}

/// Where someone is on a route.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    first: u8,
    pub current: u8,
    previous: u8,
    /// How many loop posts it passes between branches, and how many are left.
    loops: i32,
    loops_left: i32,
}

impl Route {
    pub(crate) fn new(first: u8, loops: i32) -> Self {
        Self { first, current: first, previous: 0, loops, loops_left: loops }
    }

    pub(crate) fn restart(&mut self) {
        self.restart_at(self.first);
    }

    pub(crate) fn restart_at(&mut self, post: u8) {
        (self.first, self.current, self.previous) = (post, post, 0);
    }

    /// Goes on from the post that it has reached.
    pub(crate) fn pass(&mut self, post: &Post, random: &mut Random) {
        let filled = |slot: usize| Some(post.links[slot]).filter(|&link| link != 0);
        let mut branch = None;
        if post.flags.contains(PostFlags::LOOP) && self.loops != 0 {
            (branch, self.loops_left) = match self.loops_left {
                ..=0 => (filled(1), self.loops),
                left => (None, left - 1),
            };
        }
        let next = branch.or_else(|| match post.flags.contains(PostFlags::RANDOM) {
            true => (0..MOST_DRAWS).find_map(|_| filled(random.draw() as usize & 3)),
            false => (0..4).filter_map(filled).find(|&link| link != self.previous),
        });
        (self.previous, self.current) = (self.current, next.unwrap_or(post.links[0]));
    }
}

impl World {
    /// The post with this number, which counts from 1.
    pub(crate) fn post(&self, number: u8) -> Option<&Post> {
        self.posts.get(usize::from(number.checked_sub(1)?))
    }

    pub(crate) fn flag_post(&mut self, number: u8, flags: PostFlags) {
        if let Some(post) = number.checked_sub(1).and_then(|it| self.posts.get_mut(usize::from(it)))
        {
            post.flags |= flags;
        }
    }

    /// The frame in which a post is reached still steps, and still aims at that post.
    pub(super) fn walk_posts(&mut self, actor: ActorId) {
        let Some(&post) = self.post(self[actor].mind.route.current) else {
            self.stop(actor);
            return self.drive(actor);
        };
        self.head_for(actor, post.position, true);
        if self.position(actor).range_to(post.position) > self[actor].mind.reach {
            return self.drive(actor);
        }
        let has = |flag| post.flags.contains(flag);
        if has(PostFlags::GOAL) {
            self.order(Order::Tell(Happening::GoalPost(actor)));
        }
        if has(PostFlags::END) || post.links == [0; 4] {
            return self.unschedule(self.object_of(actor));
        }
        let mut route = self[actor].mind.route;
        route.pass(&post, &mut self.random);
        let mind = &mut self[actor].mind;
        let change = i32::from(has(PostFlags::FASTER)) - i32::from(has(PostFlags::SLOWER));
        (mind.route, mind.speed_index) = (route, (mind.speed_index + change).clamp(0, 5));
        if has(PostFlags::WAIT) {
            self.begin_wait(actor);
        } else {
            self.drive_and_jump(actor, has(PostFlags::JUMP));
        }
    }

    /// The frame in which a wait begins has no update of the body.
    pub(crate) fn begin_wait(&mut self, actor: ActorId) {
        self.perform(actor, Motion::WAIT, ONE);
        self[actor].mind.mode = Mode::Wait { since: self.blanks };
        self.tell(Happening::Waits(actor));
    }

    pub(super) fn wait(&mut self, actor: ActorId, since: u32) {
        let player = self.position(self.player);
        self[actor].mind.goal = player;
        self.drive(actor);
        let (position, Mind { patience, range, route, .. }) =
            (self.position(actor), &self[actor].mind);
        let is_over = i64::from(self.blanks.wrapping_sub(since)) >= i64::from(*patience)
            || position.range_to(player) < *range;
        // The two bearings are not wrapped, so this misses a player who is just across +z.
        let bearing = |to: Vector| self.scene.trig.bearing(to - position);
        let next = self.post(route.current);
        let is_overtaken =
            next.is_some_and(|next| (bearing(next.position) - bearing(player)).abs() < AHEAD);
        if is_over || is_overtaken {
            self.resume(actor);
        }
        if is_overtaken && !is_over {
            self.tell(Happening::Overtaken(actor));
        }
    }
}

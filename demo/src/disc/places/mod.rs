//! Where everything is. Places are in centimetres, and their y counts from the floor beneath.

pub(super) mod hiding;
pub(super) mod house;
pub(super) mod race;
pub(super) mod yard;

use cartwheel_reptar::placement::{Object, Placements, Post, PostFlags};
use cartwheel_reptar::space::{Orientation, TURN};

use super::cast::Character;
use super::furniture::Prop;
use super::plan::Plan;
use super::sculpting::Centimetres;

/// The units by which a rug clears the floor. Shadows lie higher still.
const RUG_LIFT: i32 = 4;
/// A post's height, which is that of the hips of whoever walks to it.
const POST_HEIGHT: i16 = 32;

/// A thing, its place, and its turn in degrees. Turned by -90 it faces +x.
pub(super) type Furnishing = (Prop, Centimetres, i32);
/// A character, its place, and its turn in degrees. Turned by 90 it faces +x.
pub(super) type Role = (Character, Centimetres, i32);

/// One level of the disc.
pub(super) struct Place {
    pub(super) database: u8,
    pub(super) title: &'static str,
    pub(super) tries: i8,
    /// Where in the house the player comes back to.
    pub(super) way_home: Centimetres,
    pub(super) plan: Plan,
    /// The player comes first.
    pub(super) cast: &'static [Role],
    pub(super) furnishings: &'static [Furnishing],
    /// Adds all but the cast and the furnishings.
    pub(super) dress: fn(&Plan, &mut Placements),
}

impl Place {
    pub(super) fn placements(&self) -> Placements {
        let character = |&(who, [x, y, z], degrees): &Role| Object {
            id: who.id(),
            // It is a little above the floor, onto which the game settles it.
            ..object(&self.plan, who.template_number(), [x, y + 60, z], degrees)
        };
        let furnishing = |&(prop, place, degrees): &Furnishing| {
            let mut object = object(&self.plan, prop as u16, place, degrees);
            object.position[1] -= if prop == Prop::Rug { RUG_LIFT } else { 0 };
            object
        };
        let cast = self.cast.iter().map(character);
        let objects = cast.chain(self.furnishings.iter().map(furnishing)).collect();
        let mut placements = Placements { objects, ..Placements::default() };
        (self.dress)(&self.plan, &mut placements);
        placements
    }
}

fn object(plan: &Plan, template: u16, place: Centimetres, degrees: i32) -> Object {
    Object {
        template: template.into(),
        position: plan.point(place),
        orientation: Orientation::from_heading(degrees * TURN / 360),
        ..Object::default()
    }
}

/// The first object of a template.
fn first(placements: &mut Placements, template: u16) -> &mut Object {
    let found = placements.objects.iter_mut().find(|it| it.template == u32::from(template));
    found.expect("a place dresses only what it has")
}

/// Adds posts that each lead to the next, and the last to post `then`. Gives the first's number.
fn add_route(plan: &Plan, posts: &mut Vec<Post>, stops: &[([i16; 2], PostFlags)], then: u8) -> u8 {
    let first = posts.len() as u8 + 1;
    for (count, &([x, z], flags)) in (1..).zip(stops) {
        let next = if usize::from(count) == stops.len() { then } else { first + count };
        let position = plan.point([x, POST_HEIGHT, z]);
        posts.push(Post { position, links: [next, 0, 0, 0], flags, ..Post::default() });
    }
    first
}

/// Makes the next post's number the one that a level's rules name, with idle posts at a place.
fn skip_to(plan: &Plan, posts: &mut Vec<Post>, number: u8, [x, z]: [i16; 2]) {
    let idle = Post { position: plan.point([x, POST_HEIGHT, z]), ..Post::default() };
    posts.resize(usize::from(number) - 1, idle);
}

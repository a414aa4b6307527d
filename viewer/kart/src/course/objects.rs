//! The map objects that stay in place and still act on a kart.

use cartwheel_mkds::nkm::{Nkm, Object};

use crate::math::{Fx, Vector};

const WADING_WATERS: [u16; 2] = [1, 12];
const CURRENT_TARGET: u16 = 2;
/// The game's hit shapes are not known. Trees and pipes are posts of these sizes.
const TREE_RADIUS: Fx = Fx::whole(10);
const PIPE_RADIUS: Fx = Fx::whole(16);
const POST_HEIGHT: Fx = Fx::whole(50);

/// An upright cylinder that stops karts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Post {
    pub(crate) foot: Vector,
    pub(crate) radius: Fx,
    pub(crate) height: Fx,
}

/// What flowing water pulls towards.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Current {
    /// The variant of the prisms that pull this way.
    pub(crate) number: i16,
    pub(crate) target: Vector,
    pub(crate) strength: i32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Fixtures {
    pub(crate) posts: Vec<Post>,
    pub(crate) currents: Vec<Current>,
    /// The height of water that karts wade through.
    pub(crate) water: Option<Fx>,
}

/// The objects that are in this kind of race, with their indices.
pub(super) fn present(map: &Nkm, is_time_trial: bool) -> impl Iterator<Item = (usize, &Object)> {
    map.objects
        .iter()
        .enumerate()
        .filter(move |(_, object)| object.in_time_trials || !is_time_trial)
}

impl Fixtures {
    pub(crate) fn new(map: &Nkm, is_time_trial: bool) -> Self {
        let mut fixtures = Self::default();
        for (_, object) in present(map, is_time_trial) {
            let (position, scale) = (Vector::from(object.position), Vector::from(object.scale));
            let post = |radius| Post {
                foot: position,
                radius: radius * scale.x,
                height: POST_HEIGHT * scale.y,
            };
            match object.id {
                302 | 304 | 312 | 314 | 318 | 322 | 325 | 326 | 328 | 335 | 336 | 339 | 342 => {
                    fixtures.posts.push(post(TREE_RADIUS));
                }
                303 | 305 | 310 => fixtures.posts.push(post(PIPE_RADIUS)),
                CURRENT_TARGET => fixtures.currents.push(Current {
                    number: object.settings[0],
                    target: position,
                    strength: object.settings[1].into(),
                }),
                id if WADING_WATERS.contains(&id) => fixtures.water = Some(position.y),
                _ => {}
            }
        }
        fixtures
    }
}

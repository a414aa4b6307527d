//! Small courses, and a kart to put on them.

use std::sync::Arc;

use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, Fx32, Warnings};
use cartwheel_mkds::kcl::{Attribute, Kcl, Surface, Triangle};
use cartwheel_mkds::nkm::{Checkpoint, CpuPoint, Group, Index, Links, Nkm, Object, Point, Respawn};
use cartwheel_mkds::tables::{CharacterPhysics, CpuParams, KartPhysics};

pub(super) use crate::math::{Angle, Fx, Vector};
pub(super) use crate::{Buttons, Charge, Class, Contest, Cues, Kart, Race, Side};
use crate::{Course, Entrant, Setup};

pub(super) const A: Buttons = Buttons::ACCELERATE;
pub(super) const B: Buttons = Buttons::BRAKE;
pub(super) const R: Buttons = Buttons::HOP;
pub(super) const LEFT: Buttons = Buttons::LEFT;
pub(super) const RIGHT: Buttons = Buttons::RIGHT;
pub(super) const NOTHING: Buttons = Buttons::empty();
pub(super) const TOP: Fx = Fx(21396);
/// The height of the plain.
pub(super) const GROUND: i32 = 100;

/// Mario's B Dasher as it was seen in the game. Its turn rates and grips are not known.
pub(super) fn dasher() -> Entrant {
    let mut speed_factor = [Fx32::ONE; 12];
    (speed_factor[3], speed_factor[4]) = (Fx32(1947), Fx32(1200));
    let mut grip = [Fx32::ONE; 12];
    grip[6] = Fx32(200);
    let kart = KartPhysics {
        radius: Fx32(45056),
        contact_lift: Fx32(-11264),
        weight: Fx16(2662),
        mini_turbo: 35,
        top_speed: Fx32(30568),
        acceleration: Fx32(225),
        late_acceleration: Fx32(94),
        acceleration_switch: Fx32(2867),
        drift_acceleration: Fx32(249),
        coast: Fx32(4030),
        turn: 400,
        drift_turn: 340,
        slip_return: 400,
        grip,
        speed_factor,
        ..KartPhysics::default()
    };
    Entrant::new(
        kart,
        CharacterPhysics { name: None, off_road_multiplier: Fx32::ONE, weight: Fx32(2048) },
    )
}

pub(super) fn stored(x: i32, y: i32, z: i32) -> [Fx32; 3] {
    Vector::whole(x, y, z).to_array().map(Into::into)
}

pub(super) fn variant(surface: Surface, number: u16) -> Attribute {
    Attribute { variant: Bits::new(number), ..Attribute::of(surface) }
}

pub(super) fn circuit(count: usize) -> Group {
    Group {
        first: 0,
        count: count as u16,
        next: Links::to([0]),
        previous: Links::to([0]),
        order: 0,
    }
}

/// A line across a road that runs along +z.
pub(super) fn line_at(z: i32) -> Checkpoint {
    let end = |x| [Fx::whole(x).into(), Fx::whole(z).into()];
    Checkpoint::between(end(500), end(-500))
}

#[derive(Clone)]
pub(super) struct Ground {
    pub(super) triangles: Vec<Triangle>,
    pub(super) map: Nkm,
    pub(super) id: Option<u16>,
}

impl Ground {
    /// No ground at all, with a start at the origin of the plan, facing +z.
    pub(super) fn empty() -> Self {
        let position = stored(0, GROUND, 0);
        let map = Nkm {
            starts: vec![Point { position, ..Point::default() }],
            respawns: vec![Respawn {
                position: stored(0, GROUND, -300),
                id: Index(0),
                ..Respawn::default()
            }],
            checkpoints: vec![line_at(-3000), line_at(3000)],
            checkpoint_groups: vec![circuit(2)],
            ..Nkm::default()
        };
        // Two specks stretch the octree over all that a test visits.
        Self { triangles: Vec::new(), map, id: None }
            .floor(Surface::SoundTrigger, -4000..-3990, 0)
            .floor(Surface::SoundTrigger, 3990..4000, 1000)
    }

    pub(super) fn plain() -> Self {
        Self::empty().floor(Surface::Road, -3500..3500, GROUND)
    }

    /// Road up to `z`, and something else beyond it.
    pub(super) fn road_then(attribute: Attribute, z: i32) -> Self {
        let beyond =
            [(-2000, z), (-2000, 3500), (2000, 3500), (2000, z)].map(|(x, z)| [x, GROUND, z]);
        Self::empty().floor(Surface::Road, -3500..z, GROUND).quad(attribute, beyond)
    }

    pub(super) fn quad(mut self, attribute: Attribute, corners: [[i32; 3]; 4]) -> Self {
        let [a, b, c, d] = corners.map(|corner| corner.map(f64::from));
        self.triangles
            .extend([[a, b, c], [a, c, d]].map(|corners| Triangle { corners, attribute }));
        self
    }

    pub(super) fn floor(self, surface: Surface, z: std::ops::Range<i32>, y: i32) -> Self {
        let corners = [(-2000, z.start), (-2000, z.end), (2000, z.end), (2000, z.start)];
        self.quad(Attribute::of(surface), corners.map(|(x, z)| [x, y, z]))
    }

    /// An upright face across the road, which faces the start.
    pub(super) fn wall(self, surface: Surface, z: i32) -> Self {
        let corners = [(-900, 0), (-900, 900), (900, 900), (900, 0)];
        self.quad(Attribute::of(surface), corners.map(|(x, y)| [x, y, z]))
    }

    pub(super) fn object(
        mut self,
        id: u16,
        position: [Fx32; 3],
        change: impl FnOnce(&mut Object),
    ) -> Self {
        let mut object = Object { id, position, ..Object::default() };
        change(&mut object);
        self.map.objects.push(object);
        self
    }

    /// A closed route through these points of the plan, 50 units to each side.
    pub(super) fn route(mut self, points: &[(i32, i32)]) -> Self {
        let point = |&(x, z): &(i32, i32)| CpuPoint {
            position: stored(x, GROUND, z),
            radius: Fx::whole(50).into(),
            ..CpuPoint::default()
        };
        self.map.cpu_points = points.iter().map(point).collect();
        self.map.cpu_groups = vec![circuit(points.len())];
        self
    }

    /// A route straight up the road, whose first point is 400 units ahead.
    pub(super) fn straight_route(self) -> Self {
        self.route(&[(0, 400), (0, 800), (0, 1200), (0, 1600), (0, 2000), (0, 3000), (0, -1000)])
    }

    pub(super) fn collision(&self) -> Kcl {
        Kcl::from_triangles(&self.triangles).unwrap()
    }

    pub(super) fn course(&self) -> Arc<Course> {
        Arc::new(
            Course::new(self.collision(), self.map.clone(), self.id, &mut Warnings::new()).unwrap(),
        )
    }

    /// A time trial at 50cc, in its countdown.
    pub(super) fn grid(&self) -> Race {
        Race::new(self.course(), &time_trial(), None).unwrap()
    }

    /// The same, at the start.
    pub(super) fn race(&self) -> Race {
        self.grid().after(NOTHING, 180)
    }

    /// A race of so many CPUs, in its countdown.
    pub(super) fn cpus(&self, count: usize) -> Race {
        Race::new(self.course(), &Setup { has_autopilot: true, ..grand_prix(count) }, None).unwrap()
    }
}

pub(super) fn grand_prix(karts: usize) -> Setup {
    Setup { class: Class::Cc50, ..Setup::new(vec![dasher(); karts], CpuParams::default()) }
}

pub(super) fn time_trial() -> Setup {
    Setup { contest: Contest::TimeTrial, ..grand_prix(1) }
}

/// The player on the plain, at top speed.
pub(super) fn at_speed() -> Race {
    Ground::plain().race().after(A, 150)
}

/// The same, in the first tick of a drift.
pub(super) fn drifting(side: Buttons) -> Race {
    let mut race = at_speed();
    race.until(A | R | side, |kart| kart.drift().is_some());
    race
}

impl Race {
    pub(super) fn kart(&self) -> &Kart {
        &self.racers[0].kart
    }

    pub(super) fn kart_mut(&mut self) -> &mut Kart {
        &mut self.racers[0].kart
    }

    pub(super) fn hold(&mut self, buttons: Buttons, ticks: u32) -> &Kart {
        (0..ticks).for_each(|_| self.tick(buttons));
        self.kart()
    }

    pub(super) fn after(mut self, buttons: Buttons, ticks: u32) -> Self {
        self.hold(buttons, ticks);
        self
    }

    /// The ticks that it takes for something to be true of the player's kart.
    pub(super) fn until(&mut self, buttons: Buttons, is_done: impl Fn(&Kart) -> bool) -> u32 {
        (1..=2000).find(|_| is_done(self.hold(buttons, 1))).expect("it never happened")
    }

    pub(super) fn until_cue(&mut self, buttons: Buttons, cue: Cues) -> u32 {
        self.until(buttons, |kart| kart.cues.contains(cue))
    }

    /// How far the player's yaw changes in one tick.
    pub(super) fn yaw_change(&mut self, buttons: Buttons) -> i16 {
        let before = self.kart().yaw.0;
        self.hold(buttons, 1).yaw.0.wrapping_sub(before) as i16
    }

    /// In a right drift, steers out and in with just the gaps that count.
    pub(super) fn charge_once(&mut self) {
        self.hold(A | R, 10);
        self.hold(A | R | LEFT, 10);
        self.hold(A | R | RIGHT, 1);
    }
}

//! Things in the air, and things that roll.

use crate::cast::character;
use crate::clock::per_frame;
use crate::maths::{QUARTER_TURN, Trig, Vector, integrate};
use crate::scene::{Impact, ObjectId, Obstacle};
use crate::world::{Event, Happening, World};

const GRAVITY: i32 = 13;
const SMALLEST_RADIUS: i32 = 10;
/// The speed that a bounce costs, and the speed below which it then comes to rest.
const BOUNCE_LOSS: i32 = 95;
const RESTING_SPEED: i32 = 382;
pub(super) const FRICTION: i32 = per_frame(98);
/// The tilt from which a slope pushes its hardest, and that push.
const STEEPEST: (i32, i32) = (768, 1190);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Path {
    Arc,
    /// An arc that meets only the field.
    Lob,
    /// Nearly straight, and over at the first hit.
    Pie,
    Roll,
    /// A roll that begins without a fall.
    Skim,
    /// A skim that disturbs nothing that it hits.
    Putt,
}

impl Path {
    fn gravity(self) -> Vector {
        Vector::down(match self {
            Self::Arc | Self::Lob | Self::Roll => GRAVITY,
            Self::Pie => 1,
            Self::Skim | Self::Putt => 0,
        })
    }

    fn rolls(self) -> bool {
        matches!(self, Self::Roll | Self::Skim | Self::Putt)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Throw {
    pub direction: Vector,
    pub speed: i32,
    pub path: Path,
}

impl Throw {
    pub(crate) const AIM: Vector = Vector::new(0, -384, 1024);
    pub(crate) const PIE_AIM: Vector = Vector::new(0, 35, 1024);
    pub(crate) const SPEED: i32 = 170;

    pub(crate) fn velocity(self) -> Vector {
        self.direction.times_floored((self.speed << 16) / 6000)
    }
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Flight {
    pub thing: ObjectId,
    pub velocity: Vector,
    path: Path,
    radius: i32,
    /// The last object other than a character that it hit.
    last_hit: Option<ObjectId>,
}

/// The direction after a bounce, unless the thing is already leaving the face.
pub(crate) fn rebound(trig: &Trig, velocity: Vector, normal: Vector) -> Option<Vector> {
    let way = velocity.unit();
    let cosine = normal.dot_floored(way);
    (trig.acos(cosine) > QUARTER_TURN).then(|| way - ((normal * cosine) >> 11))
}

impl World {
    /// Sends a thing on its way from where it is, in place of any flight that it had.
    pub(crate) fn launch(&mut self, thing: ObjectId, throw: Throw) {
        self.ground(thing);
        let last = self[thing].room.or(self.room(self.player)).unwrap_or(0);
        let (position, room) = self.scene.confine(self[thing].position, last);
        (self[thing].position, self[thing].room) = (position, Some(room));
        let radius = self[thing].first_box().reach().y.max(SMALLEST_RADIUS);
        let (velocity, path) = (throw.velocity(), throw.path);
        // What was placed on the floor, or in it, would at once rebound from that.
        if let (Path::Skim | Path::Putt, Some(span)) = (path, self.scene.field.span(position)) {
            self[thing].position.y = position.y.min(span.floor - radius);
        }
        self.flights.push(Flight { thing, velocity, path, radius, last_hit: None });
    }

    /// Stops a thing where it is.
    pub(crate) fn ground(&mut self, thing: ObjectId) {
        self.flights.retain(|flight| flight.thing != thing);
    }

    pub(crate) fn flight_of(&mut self, thing: ObjectId) -> Option<&mut Flight> {
        self.flights.iter_mut().find(|flight| flight.thing == thing)
    }

    pub(crate) fn is_flying(&self, thing: ObjectId) -> bool {
        self.flights.iter().any(|flight| flight.thing == thing)
    }

    pub(crate) fn advance_flights(&mut self) {
        for mut flight in std::mem::take(&mut self.flights) {
            let (thing, from) = (flight.thing, self[flight.thing].position);
            let mut to = from;
            integrate(&mut to, &mut flight.velocity, flight.path.gravity());
            flight.velocity = flight.velocity.shortened();
            let goes_on = match flight.path.rolls() {
                true => self.roll(&mut flight, from, &mut to),
                false => self.soar(&mut flight, from, &mut to),
            };
            let (position, room) = self.scene.confine(to, self[thing].room.unwrap_or(0));
            (self[thing].position, self[thing].room) = (position, Some(room));
            if goes_on {
                self.flights.push(flight);
                continue;
            }
            match flight.last_hit {
                _ if flight.path == Path::Pie => self[thing].room = None,
                Some(other) => self.stack(thing, other),
                None => {}
            }
            self.tell(Happening::Rested(thing));
        }
    }

    /// What a flight meets along a segment.
    fn obstacle(&self, flight: &Flight, from: Vector, to: Vector) -> Option<Obstacle> {
        let thrower = self.body().object;
        let counts = |id, object: &crate::scene::Object, share| {
            id != flight.thing
                && object.is_solid()
                && share > 0
                && flight.path != Path::Lob
                && object.collectible().is_none()
        };
        let found = self.scene.cast(from, to, counts);
        if flight.path != Path::Pie || found.is_some() {
            return found;
        }
        // A pie hits any character whose box it touches with its edge.
        self.scene.in_play().find_map(|(id, object)| {
            let grown = object.first_box().grown(Vector::splat(flight.radius));
            let is_target = object.figure.is_some() && object.is_solid() && id != thrower;
            let [near, far] =
                is_target.then(|| [from, to].map(|end| self.scene.seen_from(id, end)))?;
            grown.enter(near, far, &mut Vector::default())?;
            Some(Obstacle {
                impact: Impact { point: to, normal: -flight.velocity.unit() },
                object: Some(id),
            })
        })
    }

    fn strike(&mut self, flight: &mut Flight, object: Option<ObjectId>) {
        let thing = flight.thing;
        self.tell(Happening::Struck { thing, object });
        let Some(id) = object.filter(|_| flight.path != Path::Putt) else { return };
        match self[id].actor() {
            Some(actor) => {
                let own = &self[actor];
                let is_covered = own.mind.is_reeling && own.character == character::MR_FRIEND;
                if !(flight.path.rolls() && (actor == self.player || is_covered)) {
                    self.hurt(actor, self[thing].value);
                }
            }
            None => flight.last_hit = Some(id),
        }
        self.touch(id);
    }

    /// A frame in the air. Returns whether the flight goes on.
    fn soar(&mut self, flight: &mut Flight, from: Vector, to: &mut Vector) -> bool {
        let nose = flight.velocity.unit().times_floored(flight.radius);
        let Some(Obstacle { impact, object }) = self.obstacle(flight, from, *to + nose) else {
            return true;
        };
        self.strike(flight, object);
        if flight.path == Path::Pie {
            self.events.push(Event::Splat(impact.point));
            *to = impact.point;
            return false;
        }
        let Some(direction) = rebound(&self.scene.trig, flight.velocity, impact.normal) else {
            return true;
        };
        *to = impact.point - nose;
        let speed = flight.velocity.length() - BOUNCE_LOSS;
        if speed < RESTING_SPEED {
            let under = self.obstacle(flight, *to, *to + Vector::down(flight.radius));
            if let Some(under) = under {
                flight.last_hit =
                    under.object.filter(|&id| self[id].figure.is_none()).or(flight.last_hit);
                return false;
            }
        } else if self[flight.thing].sound != 0 {
            self.sound(self[flight.thing].sound);
        }
        flight.velocity = direction.times_floored((speed.max(0) * self[flight.thing].bounce) >> 12);
        true
    }

    /// A frame on the floor. Returns whether the thing rolls on.
    fn roll(&mut self, flight: &mut Flight, from: Vector, to: &mut Vector) -> bool {
        let (trig, field) = (self.scene.trig.clone(), self.scene.field.clone());
        let nose = flight.velocity.unit().times_floored(flight.radius);
        let reach = *to + nose - from;
        let reach = if reach.largest_part() >= 16384 { 16384 } else { reach.length() };
        let along_floor = trig.tangent(-flight.velocity, field.floor_normal(from)).0;
        if let Some(Obstacle { impact, object }) =
            self.obstacle(flight, from, from + along_floor.times_floored(reach))
        {
            self.strike(flight, object);
            if let Some(direction) = rebound(&trig, flight.velocity, impact.normal) {
                *to = impact.point - nose;
                flight.velocity = direction
                    .times_floored((flight.velocity.length() * self[flight.thing].bounce) >> 12);
            }
        }
        let (speed, way) = (flight.velocity.flat().length(), flight.velocity.flat().unit());
        let Some(span) = field.span(*to) else {
            *to = from;
            return false;
        };
        to.y = span.floor - flight.radius;
        let normal = field.floor_normal(*to);
        let push = match (trig.asin(normal.y) + QUARTER_TURN).abs() {
            0 => 0,
            tilt if tilt >= STEEPEST.0 => STEEPEST.1,
            tilt => per_frame(((99 * tilt) >> 6) + 2),
        };
        flight.velocity = way.times(speed - FRICTION) + normal.flat().unit().times(push);
        FRICTION < if push == 0 { speed } else { flight.velocity.length() }
    }
}

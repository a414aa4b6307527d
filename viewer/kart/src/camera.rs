//! The chase camera.

use cartwheel_mkds::kcl::Surface;

use crate::collision::{Mode, Sphere, Terrain, Touched};
use crate::kart::{FallCause, Kart};
use crate::math::{Angle, Fx, Vector};

const DISTANCE: Fx = Fx::whole(58);
const HEIGHT: Fx = Fx::whole(34);
const TARGET_HEIGHT: Fx = Fx::whole(20);
const VIEW: Fx = Fx(5500);
const BOOST_VIEW: Fx = Fx(6000);
const RADIUS: Fx = Fx::whole(10);
const DRIFT_SWING: Fx = Fx::whole(25);
/// The share of its way that the eye goes in a tick, on the plan.
const CHASE: Fx = Fx(287);
const NEAREST: Fx = Fx::whole(24);

/// The camera behind a kart.
#[derive(Debug, Clone, Hash)]
pub struct Camera {
    eye: Vector,
    /// The target, but for `loop_target`.
    target: Vector,
    up: Vector,
    /// Half the field of view, in angle units.
    view: Fx,
    distance: Fx,
    /// Where the kart was, less its hop.
    anchor: Vector,
    pub(crate) slope: Fx,
    pub(crate) swing: Fx,
    pub(crate) wall: Vector,
    loop_target: Vector,
    loop_eye: Vector,
    /// How much of a falling kart's motion the eye still follows.
    follow: Fx,
}

impl Camera {
    pub(crate) fn new(kart: &Kart) -> Self {
        let [wall, loop_target, loop_eye] = [Vector::ZERO; 3];
        Self {
            eye: (kart.position + kart.body.forward * -DISTANCE).raised(HEIGHT),
            target: kart.position.raised(TARGET_HEIGHT),
            up: Vector::Y,
            view: VIEW,
            distance: DISTANCE,
            anchor: kart.position,
            slope: Fx::ZERO,
            swing: Fx::ZERO,
            wall,
            loop_target,
            loop_eye,
            follow: Fx::ONE,
        }
    }

    /// Where it is.
    pub fn eye(&self) -> Vector {
        self.eye
    }

    /// What it looks at.
    pub fn target(&self) -> Vector {
        self.target + self.loop_target
    }

    /// Roughly the top of its picture.
    pub fn up(&self) -> Vector {
        self.up
    }

    /// Half its vertical field of view.
    pub fn half_view(&self) -> Angle {
        Angle::of(self.view.0)
    }

    pub(crate) fn update(&mut self, kart: &Kart, terrain: &Terrain) {
        let anchor = kart.position.raised(-(kart.spring.height * Fx(3280)));
        let moved = anchor - std::mem::replace(&mut self.anchor, anchor);
        self.zoom(if kart.is_boosting() { BOOST_VIEW } else { VIEW });
        self.target = anchor.with_y(self.target.y);
        self.target.y.ease(anchor.y + TARGET_HEIGHT, Fx(3277));
        match kart.fall() {
            Some((FallCause::Water | FallCause::Lava, _)) => {}
            Some(_) => {
                self.follow *= Fx(3686);
                self.eye += moved * self.follow;
            }
            None => {
                self.chase(kart, moved);
                self.avoid(kart, terrain);
            }
        }
        let swing = kart.drift().map_or(Fx::ZERO, |(side, _)| DRIFT_SWING.times(side.sign()));
        self.swing.ease(swing, Fx(205));
        self.up.ease(if kart.is_on_loop() { kart.body.up } else { Vector::Y }, Fx::HALF);
    }

    fn zoom(&mut self, goal: Fx) {
        self.view.ease(goal, if goal > self.view { Fx(410) } else { Fx(205) });
        if (goal - self.view).abs() <= Fx(10) {
            self.view = goal;
        }
    }

    fn chase(&mut self, kart: &Kart, moved: Vector) {
        let (anchor, body, is_on_loop) = (self.anchor, kart.body, kart.is_on_loop());
        let slope = match body.forward.y {
            _ if !kart.touching.floor || is_on_loop => Fx::ZERO,
            rise if rise.is_positive() => rise * Fx::whole(-45),
            fall if fall < Fx(-1229) => fall * Fx::whole(-15),
            _ => Fx::ZERO,
        };
        self.slope.ease(slope, CHASE);
        let behind = body.forward * -self.distance;
        let offset = (behind + body.side * self.swing + self.wall).with_y(HEIGHT + self.slope);

        let if_on_loop = |offset: Vector| if is_on_loop { offset } else { Vector::ZERO };
        self.loop_target.ease(if_on_loop(anchor + body.up * Fx::whole(30) - self.target), Fx(614));
        self.loop_eye.ease(if_on_loop(behind + body.up * Fx::whole(4) - offset), Fx(410));

        self.eye += moved.horizontal();
        let gap = anchor + offset + self.loop_eye - self.eye;
        self.eye += (gap * CHASE).with_y(Fx(((gap.y.wide() * CHASE.wide()) >> 9) as i32));
        self.eye = anchor + (self.eye - anchor).unit() * self.distance;
    }

    fn avoid(&mut self, kart: &Kart, terrain: &Terrain) {
        let is_solid = |touched: Touched| {
            !touched.has(Surface::OutOfBounds) && !touched.has(Surface::FallBoundary)
        };
        let contact = terrain
            .query(&Sphere::new(self.eye, RADIUS, Mode::CAMERA))
            .filter(|it| is_solid(it.touched));
        if let Some(floor) = contact.as_ref().filter(|it| it.touched.intersects(Touched::FLOOR)) {
            self.eye += floor.push;
        }
        let wall = contact.filter(|it| {
            it.touched.intersects(Touched::WALL)
                && it.wall_normal.dot(kart.body.forward).is_positive()
        });
        // How fast the distance shrinks and returns is not known.
        let is_cornered = wall.is_some() && kart.speed.is_negative();
        self.distance.ease(if is_cornered { NEAREST } else { DISTANCE }, Fx(205));
        match wall {
            Some(wall) => self.wall = wall.push * (Fx::whole(8) - kart.engine.ratio.times(5)),
            None => self.wall.ease(Vector::ZERO, Fx(1229)),
        }
    }
}

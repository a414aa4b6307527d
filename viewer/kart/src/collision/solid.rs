//! A sphere against a moving box or cylinder.

use cartwheel_mkds::kcl::{Attribute, Surface};

use super::gather::{FINE, Gather, Hit};
use super::{Mode, Sphere, Touched};
use crate::math::{Axes, Fx, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// Half its width, and how far it reaches along +z and −z.
    Box { half_width: Fx, ahead: Fx, behind: Fx },
    /// About its own y.
    Cylinder { radius: Fx },
}

/// Ground that moves. Its top face lies at its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Solid {
    pub(crate) shape: Shape,
    pub(crate) half_height: Fx,
    /// By local axis. A cylinder's side counts as x.
    pub(crate) can_be_floor: [bool; 3],
    /// A face is floor only if its normal points up by more than this.
    pub(crate) floor_threshold: Fx,
    /// The floor of its +z half boosts.
    pub(crate) is_boost_panel: bool,
    pub(crate) position: Vector,
    pub(crate) axes: Axes,
    pub(crate) previous_axes: Axes,
    /// How far it moved in the last tick.
    pub(crate) displacement: Vector,
    /// How far it turned about its y in the last tick, in angle units.
    pub(crate) spin: i32,
}

/// The centre's place along one of a solid's axes.
#[derive(Clone, Copy)]
struct Span {
    axis: Vector,
    along: Fx,
    half: Fx,
    can_be_floor: bool,
}

impl Span {
    /// Zero counts as the negative side.
    fn signed<T: std::ops::Neg<Output = T>>(self, value: T) -> T {
        if self.along.is_positive() { value } else { -value }
    }

    fn excess(self) -> Fx {
        self.along.abs() - self.half
    }

    fn is_out(self) -> bool {
        self.excess().is_positive()
    }
}

struct Touch {
    is_floor: bool,
    is_face: bool,
    push: Vector,
    normal: Vector,
    /// The direction along which the solid's spin turns a kart.
    spin_axis: Vector,
    depth: Fx,
    offset: Vector,
}

impl Solid {
    pub(crate) fn center(&self) -> Vector {
        self.position + self.axes.up * -self.half_height
    }

    pub(super) fn test(&self, sphere: &Sphere, gather: &mut Gather) {
        let local = self.axes.measure(sphere.center - self.center());
        let span = |index: usize, half| Span {
            axis: self.axes.rows()[index],
            along: local.to_array()[index],
            half,
            can_be_floor: self.can_be_floor[index],
        };
        let upright = span(1, self.half_height);
        if upright.excess() > sphere.radius {
            return;
        }
        let touch = match self.shape {
            Shape::Box { half_width, ahead, behind } => {
                let length = if local.z.is_positive() { ahead } else { behind };
                self.touch_box([span(0, half_width), upright, span(2, length)], sphere)
            }
            Shape::Cylinder { radius } => {
                let plan = local.horizontal();
                if plan.squared() > (radius + sphere.radius).squared() {
                    return;
                }
                let axis = self.axes.side * plan.unit().x + self.axes.forward * plan.unit().z;
                self.touch_cylinder(
                    Span { axis, along: plan.length(), ..span(0, radius) },
                    upright,
                    sphere,
                )
            }
        };
        if let Some(touch) = touch {
            self.report(&touch, local, sphere, gather);
        }
    }

    fn touch_box(&self, spans: [Span; 3], sphere: &Sphere) -> Option<Touch> {
        let [x, y, z] = spans;
        if x.excess().max(z.excess()) > sphere.radius {
            return None;
        }
        let shallower = |a: Span, b: Span| if a.excess() > b.excess() { a } else { b };
        match spans.map(Span::is_out) {
            [true, true, true] => self.touch_edge(&spans, sphere),
            [true, true, false] => self.touch_edge(&[x, y], sphere),
            [false, true, true] => self.touch_edge(&[y, z], sphere),
            [true, false, true] => self.touch_edge(&[z, x], sphere),
            _ => Some(self.touch_face(shallower(shallower(x, z), y), sphere)),
        }
    }

    fn touch_cylinder(&self, side: Span, cap: Span, sphere: &Sphere) -> Option<Touch> {
        if side.is_out() && cap.is_out() {
            return self.touch_edge(&[side, cap], sphere);
        }
        if side.excess() <= cap.excess() {
            return Some(self.touch_face(cap, sphere));
        }
        // The game gives the distance from the axis as the side's depth.
        let offset = side.axis * -(sphere.radius - side.along);
        Some(Touch { depth: side.along, offset, ..self.touch_face(side, sphere) })
    }

    fn is_floor(&self, span: Span) -> bool {
        span.can_be_floor && span.signed(span.axis.y) > self.floor_threshold
    }

    fn touch_face(&self, span: Span, sphere: &Sphere) -> Touch {
        let depth = sphere.radius - span.excess();
        Touch {
            is_floor: self.is_floor(span),
            is_face: true,
            push: (span.axis << FINE) * span.signed(depth),
            normal: span.signed(span.axis),
            spin_axis: span.axis,
            depth,
            offset: span.axis * -span.signed(span.excess()),
        }
    }

    fn touch_edge(&self, spans: &[Span], sphere: &Sphere) -> Option<Touch> {
        let excesses = spans.iter().map(|span| span.axis * span.signed(span.excess()));
        let apart = excesses.fold(Vector::ZERO, |sum, excess| sum + excess);
        let distance = (apart << FINE).length();
        if distance > sphere.radius << FINE {
            return None;
        }
        let normal = if distance == Fx::ZERO { spans[1].axis } else { (apart << FINE).unit() };
        let overlap = normal * sphere.radius - apart;
        Some(Touch {
            is_floor: spans.iter().any(|&span| self.is_floor(span))
                && !sphere.mode.intersects(Mode::FRONT_ONLY | Mode::WALLED_EDGES),
            is_face: false,
            push: overlap << FINE,
            normal,
            spin_axis: normal,
            depth: if distance == Fx::ZERO { sphere.radius } else { overlap.length() },
            offset: -apart,
        })
    }

    fn report(&self, touch: &Touch, local: Vector, sphere: &Sphere, gather: &mut Gather) {
        let boosts = touch.is_floor && self.is_boost_panel && local.z.is_positive();
        let (surface, raises_its_bit) = match (touch.is_floor, boosts, touch.is_face) {
            (_, true, true) => (Surface::MinimumSpeedBoostPad, true),
            (_, true, false) => (Surface::Wall, false),
            (true, ..) => (Surface::Road, true),
            (false, ..) => (Surface::Wall, true),
        };
        let mut touched = Touched::SOLID;
        touched.set(Touched::of(surface), raises_its_bit);
        let &Touch { push, normal, depth, offset, .. } = touch;
        gather.add(Hit { attribute: Attribute::of(surface), touched, push, normal, depth, offset });
        if surface.is_floor() {
            let arm = sphere.center - self.position;
            let pairs = self.previous_axes.rows().into_iter().zip(self.axes.rows());
            let swept = pairs.fold(arm, |rest, (before, now)| rest - before * arm.dot(now));
            let turn = (self.axes.up * Fx(self.spin)).dot(touch.spin_axis).0;
            gather.carry(swept + self.displacement, turn);
        }
    }
}

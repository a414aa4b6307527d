//! The four trace files. Every number is a raw decimal integer.

use std::fmt::Write;

use cartwheel_particles::math::Vector;
use cartwheel_particles::{Camera, Emitter, Generation, Particle, Quad};

use super::Replay;

const STATE: &str = "tick,rng,polygon_cursor,cycle,free_emitters,free_particles\n";
const EMITTERS: &str = "tick,emitter,slot,state,age,fraction,x,y,z,parents,children\n";
const PARTICLES: &str = "tick,emitter,child,slot,px,py,pz,vx,vy,vz,ox,oy,oz,age,life,size,scale,\
    color,base_alpha,curve_alpha,angle,spin,texture,polygon_id,life_step,loop_step,loop_offset\n";
const DRAWS: &str = "tick,emitter,child,slot,texture,polygon_id,alpha,color,\
    shift_x,shift_y,shift_z,apply_view,m00,m01,m02,m10,m11,m12,m20,m21,m22,m30,m31,m32,\
    x0,y0,z0,x1,y1,z1,x2,y2,z2,x3,y3,z3,s,t\n";

const GENERATIONS: [Generation; 2] = [Generation::Parent, Generation::Child];

pub(super) struct Traces {
    state: String,
    emitters: String,
    particles: String,
    draws: String,
}

impl Traces {
    pub(super) fn new() -> Self {
        let [state, emitters, particles, draws] =
            [STATE, EMITTERS, PARTICLES, DRAWS].map(Into::into);
        Self { state, emitters, particles, draws }
    }

    pub(super) fn len(&self) -> usize {
        self.state.len() + self.emitters.len() + self.particles.len() + self.draws.len()
    }

    pub(super) fn into_files(self) -> [(&'static str, String); 4] {
        let Self { state, emitters, particles, draws } = self;
        [
            ("state.csv", state),
            ("emitters.csv", emitters),
            ("particles.csv", particles),
            ("draws.csv", draws),
        ]
    }

    pub(super) fn add_state(
        &mut self,
        tick: usize,
        Replay { manager, random, labels, .. }: &Replay,
    ) {
        let (cursor, cycle) = (manager.id_cursor(), u8::from(manager.is_odd_tick()));
        let (emitters, particles) =
            (spaced(manager.free_emitter_slots()), spaced(manager.free_particle_slots()));
        self.state +=
            &format!("{tick},{},{cursor},{cycle},{emitters},{particles}\n", random.state());
        for (id, emitter) in manager.emitters() {
            let counts =
                GENERATIONS.map(|generation| manager.particles(emitter, generation).count() as i32);
            let own =
                [id.slot().into(), state_bits(emitter), emitter.age().into(), emitter.fraction().0];
            add_row(
                &mut self.emitters,
                tick,
                &labels[&id],
                &[&own, &emitter.position().to_array(), &counts],
            );
            for generation in GENERATIONS {
                for (slot, particle) in manager.particles(emitter, generation) {
                    let place = [particle.position, particle.velocity, particle.origin]
                        .map(Vector::to_array);
                    let parts = [
                        &[generation as i32, slot.into()],
                        place.as_flattened(),
                        &values(particle),
                    ];
                    add_row(&mut self.particles, tick, &labels[&id], &parts);
                }
            }
        }
    }

    pub(super) fn add_draws(&mut self, tick: usize, replay: &Replay, camera: &Camera) {
        replay.manager.draw(camera, |quad| {
            let Quad { texture, polygon_id, alpha, .. } = quad;
            let parts: [&[i32]; 9] = [
                &[quad.generation as i32, quad.slot.into()],
                &[texture, polygon_id, alpha].map(i32::from),
                &[quad.color.into_bits().into()],
                &quad.shift.to_array(),
                &[quad.needs_camera.into()],
                &quad.matrix.map(Vector::to_array).concat(),
                &quad.center.to_array(),
                &quad.corners.map(|corner| corner.map(i32::from)).concat(),
                &quad.texture_span.map(i32::from),
            ];
            add_row(&mut self.draws, tick, &replay.labels[&quad.emitter], &parts);
        });
    }
}

fn add_row(text: &mut String, tick: usize, label: &str, parts: &[&[i32]]) {
    write!(text, "{tick},{label}").ok();
    for number in parts.iter().copied().flatten() {
        write!(text, ",{number}").ok();
    }
    text.push('\n');
}

fn spaced(slots: impl Iterator<Item = u16>) -> String {
    slots.map(|slot| slot.to_string()).collect::<Vec<_>>().join(" ")
}

fn state_bits(emitter: &Emitter) -> i32 {
    let Emitter { is_stopped, holds_births, is_frozen, is_hidden, .. } = *emitter;
    let flags = [is_stopped, holds_births, is_frozen, is_hidden, emitter.has_started()];
    (0..).zip(flags).map(|(bit, is_set)| i32::from(is_set) << bit).sum()
}

fn values(p: &Particle) -> [i32; 14] {
    [
        p.age.into(),
        p.life.into(),
        p.size,
        p.scale.into(),
        p.color.into(),
        p.base_alpha.into(),
        p.curve_alpha.into(),
        p.angle.0.into(),
        p.spin.into(),
        p.texture.into(),
        p.polygon_id.into(),
        p.life_step.into(),
        p.loop_step.into(),
        p.loop_offset.into(),
    ]
}

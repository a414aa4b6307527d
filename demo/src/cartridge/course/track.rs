//! The road itself: its surfaces, its barriers, the loop and the gantry.

use cartwheel_mkds::kcl::{Attribute, Surface};
use cartwheel_nitro::g3d::TextureSet;
use glam::{Mat3, Vec2, Vec3};

use super::island::{Island, strip};
use super::road::{HALF_WIDTH, KERB, Road, SEA_LEVEL, Station, Stretch, VERGE};
use crate::cartridge::modelling::{Brush, size};

const BARRIER_HEIGHT: f32 = 1.5;
/// A barrier stops a kart that is well above it.
const BARRIER_REACH: f32 = 4.0;
const PAD_HALF_WIDTH: f32 = 3.0;

fn lane(segment: [Station; 2], left: f32, right: f32) -> [Vec3; 4] {
    strip(segment, |station| station.beside(left), |station| station.beside(right))
}

/// A fence along one side of a segment, facing the road.
fn fence(
    segment: [Station; 2],
    foot: impl Fn(Station) -> Vec3,
    top: impl Fn(Station) -> Vec3,
    is_left: bool,
) -> [Vec3; 4] {
    let [near, far] = segment;
    let [first, second] = if is_left { [near, far] } else { [far, near] };
    [foot(first), foot(second), top(second), top(first)]
}

impl Island {
    pub(super) fn add_road(&mut self, road: &Road, textures: &TextureSet) {
        let [asphalt, kerb, boost, jump, chequer] = ["road", "kerb", "boost", "jump", "chequer"]
            .map(|name| self.model.material(name, textures));
        for segment in road.segments() {
            // Where the bank changes, a wide quad has a ridge along its diagonal that throws karts.
            let widest = if segment[0].up == segment[1].up { 2.0 * KERB } else { 4.0 };
            let mut pave = |brush: Brush,
                            surface,
                            [left, right]: [f32; 2],
                            [across, along]: [f32; 2]| {
                let strips = ((right - left) / widest).ceil();
                for strip in 0..strips as usize {
                    let [from, to] = [strip, strip + 1].map(|edge| edge as f32 / strips);
                    let quad =
                        lane(segment, left + (right - left) * from, left + (right - left) * to);
                    let uvs = [(from, along), (to, along), (to, 0.0), (from, 0.0)]
                        .map(|(u, v)| Vec2::new(u * across, v));
                    self.model
                        .polygon(brush, std::array::from_fn(|at| brush.corner(quad[at], uvs[at])));
                    self.collide(Attribute::of(surface), quad);
                }
            };
            let whole = [-HALF_WIDTH, HALF_WIDTH];
            match segment[0].stretch {
                Stretch::UnderLoop | Stretch::Creek | Stretch::Ferry | Stretch::Cliff => continue,
                Stretch::Finish => pave(chequer, Surface::Road, whole, [7.0, 2.0]),
                Stretch::Ramp => pave(jump.glowing(), Surface::JumpPad, whole, [3.0, 1.5]),
                Stretch::Boost => {
                    let pad = [-PAD_HALF_WIDTH, PAD_HALF_WIDTH];
                    pave(boost.glowing(), Surface::BoostPad, pad, [1.0, 1.0]);
                    pave(asphalt, Surface::Road, [whole[0], pad[0]], [0.28, 1.0]);
                    pave(asphalt, Surface::Road, [pad[1], whole[1]], [0.28, 1.0]);
                }
                _ => pave(asphalt, Surface::Road, whole, [1.0, 1.0]),
            }
            let is_ramp = segment[0].stretch == Stretch::Ramp;
            for edges in [[-KERB, -HALF_WIDTH], [HALF_WIDTH, KERB]] {
                pave(
                    kerb,
                    if is_ramp { Surface::JumpPad } else { Surface::Road },
                    edges,
                    [1.0, 1.0],
                );
            }
        }
    }

    /// Boards round the outside of each bend, whose arrows point the way.
    pub(super) fn add_barriers(&mut self, road: &Road, textures: &TextureSet) {
        let boards = self.model.material("barrier", textures).glowing();
        self.model.material_mut(boards).attributes.set_draws_back(true);
        for segment in road.segments() {
            let (offset, way) = match segment[0].stretch {
                Stretch::RightBend => (-VERGE, 1.0),
                Stretch::LeftBend => (VERGE, -1.0),
                _ => continue,
            };
            let up_to = |height: f32| {
                fence(
                    segment,
                    |it| it.land(offset),
                    |it| it.land(offset) + Vec3::Y * height,
                    way > 0.0,
                )
            };
            self.model.quad(boards, up_to(BARRIER_HEIGHT), Vec2::new(2.0 * way, 1.0));
            self.collide(Attribute::of(Surface::Wall), up_to(BARRIER_REACH));
        }
    }

    pub(super) fn add_loop(&mut self, road: &Road, textures: &TextureSet) {
        const RAIL_COLORS: [u32; 6] = [0xFF4840, 0xFFA020, 0xFFE840, 0x50D060, 0x38A0FF, 0xB068F0];
        let [track, steel] = ["loop", "steel"].map(|name| self.model.material(name, textures));
        self.model.material_mut(steel).attributes.set_draws_back(true);
        for (index, &segment) in road.overhead.array_windows().enumerate() {
            let face = lane(segment, -KERB, KERB);
            let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
            let uv =
                |at: usize| (uvs[at] - Vec2::Y * (index % 3) as f32) * Vec2::new(1.0, 1.0 / 3.0);
            self.model
                .polygon(track.glowing(), std::array::from_fn(|at| track.corner(face[at], uv(at))));
            self.collide(Attribute::of(Surface::Loop), face);
            let under = |offset: f32| move |it: Station| it.beside(offset) - it.up * 0.5;
            let shell = steel.colored(RAIL_COLORS[index / 2 % RAIL_COLORS.len()]);
            self.model.quad(shell, strip(segment, under(KERB), under(-KERB)), Vec2::ONE);
            for offset in [-KERB, KERB] {
                let up_to = |height: f32| {
                    fence(
                        segment,
                        under(offset),
                        |it| it.beside(offset) + it.up * height,
                        offset < 0.0,
                    )
                };
                self.model.quad(shell.glowing(), up_to(0.7), Vec2::ONE);
                self.collide(Attribute::of(Surface::SoftWall), up_to(BARRIER_REACH));
            }
        }
        let quarter = road.overhead.len() / 4;
        for (station, outward) in
            [(road.overhead[quarter], -1.0), (road.overhead[3 * quarter], 1.0)]
        {
            let top = station.beside(outward * (KERB + 0.7));
            let half = (top.y - SEA_LEVEL) / 2.0;
            self.model.block(steel, top - Vec3::Y * half, size(0.7, half, 0.7));
            self.model.ball(steel.colored(0xFFD040), top, size(1.4, 1.4, 1.4), 8);
        }
    }

    pub(super) fn add_gantry(&mut self, road: &Road, textures: &TextureSet) {
        const HEIGHT: f32 = 9.0;
        let [frame, banner, lights] =
            ["frame", "banner", "lights"].map(|name| self.model.material(name, textures));
        let line = road.ground[1];
        let (across, back, span) = (line.right, -line.forward, KERB + 1.5);
        let axes = |size: Vec3| Mat3::from_cols(across * size.x, Vec3::Y * size.y, back * size.z);
        for side in [-span, span] {
            let post = Vec3::new(0.6, HEIGHT / 2.0 + 1.0, 0.6);
            self.model.block(
                frame.colored(0xE83830),
                line.beside(side) + Vec3::Y * post.y,
                axes(post),
            );
        }
        let (sign, signal) =
            (line.center + Vec3::Y * HEIGHT, line.center + Vec3::Y * (HEIGHT - 2.3));
        self.model.block(frame, sign, axes(Vec3::new(span, 1.5, 0.3)));
        for facing in [1.0, -1.0] {
            let (out, right) = (back * facing, across * facing);
            self.model.panel(
                banner.glowing(),
                sign + out * 0.4,
                right * (span - 0.8),
                Vec3::Y * 1.25,
            );
            self.model.panel(lights.glowing(), signal + out * 0.1, right * 3.2, Vec3::Y * 0.8);
        }
    }
}

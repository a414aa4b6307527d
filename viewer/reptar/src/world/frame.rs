//! One frame, in the game's order.

use super::{Event, Happening, Order, World};
use crate::body::BodyState;
use crate::camera::Subject;
use crate::cast::character;
use crate::clock::{BLANKS, DT};
use crate::levels::{Rules, chatter};
use crate::maths::Vector;
use crate::pad::JUMP;

const TIME_UP_SOUND: u16 = 117;
/// How far above the player's origin the camera aims.
const AIM_HEIGHT: i32 = 768;
const SPIKES_AIM_HEIGHT: i32 = 400;

impl World {
    /// Runs a frame up to its orders, which the game then carries out.
    pub(crate) fn run_frame(&mut self, rules: &mut dyn Rules) {
        self.blanks = self.blanks.wrapping_add(BLANKS);
        self.probes.clear();
        self.update_player(rules);
        self.update_camera();

        for id in self.schedule.clone().into_iter().rev() {
            if self.schedule.contains(&id) {
                match self[id].actor() {
                    Some(actor) if actor != self.player => self.think(actor),
                    Some(_) => {}
                    None => self.run_mechanism(id),
                }
                self.inform(rules);
            }
        }
        rules.think(self);
        self.advance_flights();
        self.inform(rules);

        self.pose_everyone();
        self.test_triggers();
        self.inform(rules);

        self.remark_in = (self.remark_in - DT).max(0);
        if self.remark_in == 0 {
            self.remark_in =
                if self.is_activity { chatter(self) } else { rules.remark(self).unwrap_or(0) };
        }
        self.count_down();
    }

    /// Tells the rules all that has happened since they were last told.
    pub(crate) fn inform(&mut self, rules: &mut dyn Rules) {
        while let Some(happening) = self.happenings.pop_front() {
            rules.on(self, happening);
        }
    }

    fn update_player(&mut self, rules: &mut dyn Rules) {
        let (input, heading) = (self.input, self.camera.heading(&self.scene.trig));
        self.look_around(self.player);
        self.with_mover(self.player, |mover| mover.steer_by_pad(&input, heading));
        let subject = self.subject();
        self.with_mover(self.player, |mover| mover.animate());
        rules.steer(self);
        self.camera.read_buttons(&self.input, &self.scene, &subject);

        self.release_throw();
        if !self.use_hands() {
            let may_jump = self.body().jump_lock == 0 && !self.body().is_frozen;
            self.body_mut().intent.jumps = may_jump && self.input.presses(JUMP);
            self.with_mover(self.player, |mover| mover.act());
        }
        self.finish_update(self.player);
        self.notice_room();
        self.inform(rules);
    }

    pub(super) fn subject(&self) -> Subject {
        let (body, position) = (self.body(), self.position(self.player));
        let is_spike = self[self.player].character == character::SPIKE;
        let aim_height = if is_spike { SPIKES_AIM_HEIGHT } else { AIM_HEIGHT };
        let is_floating = body.state == BodyState::Floating;
        let base = match () {
            () if is_floating => body.anchor,
            () if self.tuning.framing.is_from_below => body.floor,
            () => position.y,
        };
        Subject {
            position,
            aim: position.with_y(base) - Vector::down(aim_height),
            aim_height,
            to_world: self.scene.trig.to_world(self.heading(self.player)),
            speed: body.speed,
            is_moving: body.speed != 0
                || body.was_carried
                || (position - body.origin).flat() != Vector::ZERO,
            is_floating,
        }
    }

    fn update_camera(&mut self) {
        let subject = self.subject();
        self.refresh_camera();
        self.camera.update(&self.scene, &subject);
        self.body_mut().was_carried = false;
    }

    /// Brings a follow camera to a player who has been moved.
    pub(crate) fn refresh_camera(&mut self) {
        if std::mem::take(&mut self.camera_is_stale) && self.camera.is_following() {
            let subject = self.subject();
            self.camera.reset(&self.scene, &subject);
        }
        if std::mem::take(&mut self.camera.has_cut) {
            self.events.push(Event::CameraCut);
        }
    }

    /// Has the follow camera begin at a place, if that is in the open.
    pub(crate) fn follow_from(&mut self, eye: Vector) {
        self.refresh_camera();
        let subject = self.subject();
        self.camera.cut_to(
            Some(eye).filter(|&eye| self.scene.field.is_open(eye)),
            &self.scene,
            &subject,
        );
    }

    fn count_down(&mut self) {
        self.health_shown = (self.health_shown - DT).max(0);
        self.bars_shown = (self.bars_shown - DT).max(0);
        self.timer = self.timer.map(|left| left - DT);
        if self.timer.take_if(|left| *left <= 0).is_some() {
            self.sound(TIME_UP_SOUND);
            self.order(Order::Tell(Happening::TimeUp));
        }
    }
}

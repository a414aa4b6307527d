//! What entering a room sets off.

use cartwheel_reptar::placement::{LAST_SONG, RoomCamera, RoomSettings};

use super::{Event, Happening, Order, RoomCameras, World};
use crate::maths::Vector;

/// The kind of follow camera that does not cut to behind the player.
pub(crate) const SEAMLESS: RoomCamera = RoomCamera::from_number(13);

#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct RoomCues {
    /// It is cleared by being played.
    pub cinematic: Option<u8>,
    pub camera: RoomCamera,
    pub camera_post: u8,
    is_checkpoint: bool,
    script: Option<u8>,
    pub sound: Option<Event>,
}

impl From<&RoomSettings> for RoomCues {
    fn from(settings: &RoomSettings) -> Self {
        let set = |value: u8| (value != 0).then_some(value);
        let sound = |value| match value {
            ..=LAST_SONG => Event::Song(value - 1),
            _ => Event::Say(value.into()),
        };
        Self {
            cinematic: set(settings.cinematic),
            camera: settings.camera,
            camera_post: settings.camera_post,
            is_checkpoint: settings.checkpoint != 0,
            script: set(settings.script),
            sound: set(settings.song_or_line).map(sound),
        }
    }
}

/// Where a level that was given up may be taken up again.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Checkpoint {
    level: u8,
    position: Vector,
    health: i32,
}

impl World {
    pub(crate) fn cues(&mut self, room: usize) -> &mut RoomCues {
        self.rooms.entry(room).or_default()
    }

    /// Has a room play a cinematic the next time that it is entered.
    pub(crate) fn arm(&mut self, (room, cinematic): (usize, u8)) {
        self.cues(room).cinematic = Some(cinematic);
    }

    /// Queues the cues of a room that the player has just entered.
    pub(super) fn notice_room(&mut self) {
        let room = self.room(self.player);
        if std::mem::replace(&mut self.entered_room, room) != room {
            self.orders.extend(room.map(Order::EnterRoom));
        }
    }

    pub(crate) fn enter_room(&mut self, room: usize) {
        let scripts_repeat = self.tuning.scripts_repeat;
        let cues = self.cues(room);
        let cinematic = cues.cinematic.take();
        let script = if scripts_repeat { cues.script } else { cues.script.take() };
        let RoomCues { is_checkpoint, sound, .. } = *cues;
        self.use_room_camera();
        self.tell(Happening::EnteredRoom(room));
        if is_checkpoint {
            self.save_checkpoint();
        }
        self.events.extend(sound);
        self.orders.extend(cinematic.map(Order::Cinematic));
        self.orders.extend(script.map(|script| Order::Tell(Happening::Script(script))));
    }

    pub(crate) fn save_checkpoint(&mut self) {
        let position = self.position(self.player);
        self.checkpoint = Some(Checkpoint { level: self.level, position, health: self.health });
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some_and(|checkpoint| checkpoint.level == self.level)
    }

    /// Takes the player to this level's checkpoint, if he has one.
    pub(crate) fn resume_from_checkpoint(&mut self) {
        if let Some(Checkpoint { position, health, .. }) =
            self.checkpoint.filter(|_| self.has_checkpoint())
        {
            self.place(self.player, position);
            self.health = health.max(1);
        }
    }

    /// Switches to the camera of the player's room, as far as the level allows.
    pub(crate) fn use_room_camera(&mut self) {
        let Some(room) = self.room(self.player) else { return };
        let RoomCues { camera, camera_post, .. } = *self.cues(room);
        let (is_fixed, is_new) = (camera == RoomCamera::Fixed, camera != self.camera.kind);
        let acts = match self.tuning.room_cameras {
            RoomCameras::Changes => is_new,
            RoomCameras::EveryPost => is_new || is_fixed,
            RoomCameras::OnlyPosts => is_fixed,
            RoomCameras::None => false,
        };
        if acts {
            self.switch_camera(camera, camera_post);
        }
    }

    pub(crate) fn switch_camera(&mut self, kind: RoomCamera, post: u8) {
        let height = match kind.number() {
            3 => {
                let Some(eye) = self.post(post).map(|post| post.position) else { return };
                self.camera.kind = kind;
                return self.camera.watch_from(eye, self.subject().aim, &self.scene);
            }
            6 => Some(200),
            7 | 11 => Some(500),
            8 => Some(1600),
            9 => Some(2000),
            1 | 10 | 12 | 13 => None,
            _ => return,
        };
        self.camera.kind = kind;
        self.camera.follow(height);
        self.camera_is_stale |= kind != SEAMLESS;
    }

    /// Goes back to the level's own follow camera, behind the player.
    pub(crate) fn reset_camera(&mut self) {
        self.switch_camera(RoomCamera::Follow, 0);
    }
}

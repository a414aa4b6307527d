//! The fixes that the game's code makes to particular objects as it loads them.

use super::{AddedSound, Instance, Origin, Shared, Stage};
use crate::placement::{Object, ObjectFlags, PlacedSound};
use crate::space::{Bounds, Orientation, Point};
use crate::template::{Template, TemplateFlags};

const FIRST_NUMBERED_ID: u16 = 13000;

/// An object that is being made, with what it may change.
struct Subject<'a> {
    instance: Instance,
    template: &'a mut Template,
    boxes: Option<&'a mut Vec<Bounds>>,
    added: Vec<(Origin, Point, Orientation)>,
    sounds: &'a mut Vec<AddedSound>,
}

/// Edits an object, and adds it and its copies to the stage.
pub(super) fn apply(level: u8, instance: Instance, shared: &mut Shared, stage: &mut Stage) {
    let number = instance.object.template;
    let template =
        u16::try_from(number).ok().and_then(|it| shared.templates.templates.get_mut(&it));
    let Some(template) = template else { return };
    let boxes = shared.boxes.get_mut(&template.shape).filter(|_| !template.is_jointed());
    let earlier = || stage.instances.iter().filter(|it| it.object.template == number).count();
    let mut subject =
        Subject { instance, template, boxes, added: Vec::new(), sounds: &mut stage.sounds };
    subject.edit_everywhere();
    subject.edit_in(level, earlier);

    let Subject { instance, added, .. } = subject;
    stage.instances.push(instance.clone());
    stage.instances.extend(added.into_iter().map(|(origin, position, orientation)| {
        let object = Object { template: number, position, orientation, ..Object::default() };
        Instance { origin, object, ..instance.clone() }
    }));
}

impl Subject<'_> {
    fn edit_everywhere(&mut self) {
        match self.instance.object.template {
            402 | 948 => self.instance.object.flags.remove(ObjectFlags::CAN_BE_CARRIED),
            125 | 527 => self.make_passable(),
            1164 => self.template.sound = 20,
            1178 => self.add_loops(0, 3, [1024, 4000], 127),
            _ => {}
        }
        let is_carried = self.instance.object.flags.contains(ObjectFlags::CAN_BE_CARRIED);
        if is_carried && self.template.sound == 0 {
            self.template.sound = 19;
        }
    }

    fn edit_in(&mut self, level: u8, earlier_of_template: impl Fn() -> usize) {
        let Instance { object, room, keeps_use, .. } = &mut self.instance;
        let position @ [x, y, z] = object.position;
        if (level, object.cinematic) == (3, 16) {
            object.cinematic = 14;
        }
        *keeps_use &= level != 18;
        match (level, object.template) {
            (1 | 10 | 12 | 16, 381) => self.fix().set_top(4, -200),
            (1 | 10, 1244) | (10, 61) | (4, 1189) | (7, 687) => self.make_passable(),
            (1 | 10, 248) | (12, 960) => self.fix().set_top(0, -3000),
            (1 | 10 | 13, 112) if *room == 1 => object.position[0] = 17000,
            (1 | 10 | 13, 132) if *room == 1 => object.position[0] = 20000,
            (1, 473) => object.id = 519,

            (3, 98 | 674) => object.position[2] = -16000,
            (3, 624) => self.add_copies(&[[94103, y, z]]),
            (3, 883) if x == 114_006 => self.edit_box(0, |it| it.min[2] = -2000),
            (3, 336) if position == [0, -28, 0] => {
                let places = [[2368, -28, -14250], [21382, -500, 6843], [21800, -200, 6843]];
                self.add(Origin::Blocker, &places, Orientation::from_heading(1024));
            }
            (3, 100) if matches!(position, [2549, 516, -13770] | [2547, 516, -14810]) => {
                self.instance.flags_template = 623;
            }
            (3, 91) => self.add_loop(4, [1024, 4000], 127),
            (3, 614) => self.add_loop(5, [993, 4000], 64),

            (4, 203) if [x, z] == [-226_738, 78666] => object.position[1] = -400,
            (4, 543) if position == [-244_131, -1047, 94470] => {
                let orientation = object.orientation;
                let places = [[-281_957, -2313, 64739], [-280_950, -2318, 64044]];
                self.add(Origin::Copy, &places, orientation);
            }
            (4, 425 | 1185) => self.set_top(0, -666),
            (4, 653 | 1182..=1184) => self.set_top(0, -450),

            (5, 826) => object.id = FIRST_NUMBERED_ID.saturating_add(earlier_of_template() as u16),
            (5, 1231) => object.id = 524,
            (5, 855) => self.template.parameters[1] = 60,
            (6, 900) => object.position[1] = -1750,
            (6, 1028) => self.set_top(0, -1000),
            (6, 1102) => *keeps_use = false,
            (7, 1138) => self.add_copies(&[[52000, -279, -15500]]),
            (7, 795 | 1128) => object.flags |= ObjectFlags::CAN_BE_CARRIED,

            (10, 126) => self.add_blockers(&[[15385, 512, 800]]),
            (10, 527) if [x, z] == [15184, -135] => object.position[0] = 16184,
            (11, 204) => self.add_copies(&[[14585, 950, 48715], [13815, 852, 51960]]),
            (12, 1271) => self.add_copies(&[[21900, -2380, z], [15200, -5550, 161]]),
            (12, 1070) => {
                self.edit_box(1, |it| {
                    *it = Bounds { min: [-900, -339, -1200], max: [1500, 1463, 1200] }
                });
            }
            (12, 954) => self.template.sound = 20,
            (12, 678) => self.template.sound = 167,

            (15, 223) => {
                self.add_blockers(
                    &[19100, 20600, 22100, 23600, 25100, 26100].map(|x| [x, 2443, 6800]),
                );
            }
            (15, 248) => self.fix().add_blockers(&[[x, 2443, z], [6800, 2443, z]]),
            (15, 54) => self.add_blockers(&[[x, y, 3000], [22000, y, 3000]]),
            (16, 1164) => self.template.sound = 175,
            (16, 227) => self.add_loop(0, [993, 2990], 64),
            (18, 248) => self.fix().add_blockers(&[[x, -800, z]]),
            (20, 27) if position == [29689, 152, 3088] => object.position[2] = 5120,

            (23, 1264) => {
                if let Some(boxes) = &mut self.boxes {
                    **boxes = vec![Bounds { min: [-4000, -2000, -1000], max: [4000, 500, 1000] }];
                }
            }
            (23, 657) => self.add_loop(0, [1024, 10000], 127),
            (24, 770) => self.template.parameters[1] = 50,
            (27, 232 | 712) => self.edit_box(0, |it| it.min[2] = -3100),
            (28, 1191) => {
                object.position[1] = 0;
                self.add_loop(0, [1024, 2000], 127);
            }
            (28, 1168) => self.edit_box(0, |it| it.min[0] = -2000),
            (28, 920) => self.add_loop(1, [1024, 2000], 127),
            (28, 535) => self.add_loop(2, [1024, 2000], 127),
            (31, 789) => self.add_loop(0, [1024, 4000], 127),
            _ => {}
        }
    }

    fn make_passable(&mut self) {
        self.template.flags |= TemplateFlags::NOT_SOLID;
    }

    /// Stops it from being climbed.
    fn fix(&mut self) -> &mut Self {
        self.template.flags.remove(TemplateFlags::CLIMBABLE);
        self
    }

    fn edit_box(&mut self, index: usize, edit: impl FnOnce(&mut Bounds)) {
        if let Some(bounds) = self.boxes.as_mut().and_then(|boxes| boxes.get_mut(index)) {
            edit(bounds);
        }
    }

    fn set_top(&mut self, index: usize, top: i16) {
        self.edit_box(index, |bounds| bounds.min[1] = top);
    }

    fn add(&mut self, origin: Origin, places: &[Point], orientation: Orientation) {
        self.added.extend(places.iter().map(|&place| (origin, place, orientation)));
    }

    fn add_copies(&mut self, places: &[Point]) {
        self.add(Origin::Copy, places, Orientation::default());
    }

    fn add_blockers(&mut self, places: &[Point]) {
        self.add(Origin::Blocker, places, Orientation::default());
    }

    fn add_loop(&mut self, sound: u8, range: [i32; 2], volume: u16) {
        self.add_loops(sound, 1, range, volume);
    }

    fn add_loops(&mut self, sound: u8, choices: u8, [near, far]: [i32; 2], volume: u16) {
        let position = self.instance.object.position;
        let sound = PlacedSound { sound, position, near, far, volume, ..PlacedSound::default() };
        self.sounds.push(AddedSound { sound, choices });
    }
}

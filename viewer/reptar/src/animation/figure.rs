//! Skeletons, and where their joints are.

use cartwheel_reptar::hierarchy::{Hierarchy, Part};

use super::Pose;
use crate::maths::{Matrix, Vector};
use crate::scene::Cuboid;
use crate::shared::Shared;

/// A stand-in for a skeleton that the level lacks, about as large as a baby.
const STAND_IN: Cuboid = Cuboid { min: Vector::new(-250, -600, -250), max: Vector::splat(250) };

/// A part that the game's code knows, by its channel.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Limb {
    OtherHand = 12,
    /// The hand that carries.
    Hand = 15,
    Head = 16,
    /// Where the goose carries the teeth.
    Beak = 11,
}

#[derive(Debug)]
struct Bone {
    parent: Option<usize>,
    offset: Vector,
    model: u16,
}

#[derive(Debug)]
pub(crate) struct Skeleton {
    pub number: u16,
    pub body: Cuboid,
    /// What to add to a floor's y to stand on it.
    pub feet: i32,
    bones: Vec<Bone>,
    /// Each mapped channel and its bone.
    channels: Vec<(u8, usize)>,
}

impl Skeleton {
    pub(crate) fn new(number: u16, hierarchy: Option<&Hierarchy>) -> Self {
        let Some(hierarchy) = hierarchy else {
            let feet = -STAND_IN.max.y;
            return Self { number, body: STAND_IN, feet, bones: Vec::new(), channels: Vec::new() };
        };
        let bone = |(index, part): (usize, &Part)| Bone {
            parent: hierarchy.parent(index),
            offset: if index == 0 { Vector::ZERO } else { Vector::from(part.offset).shortened() },
            model: part.model as u16,
        };
        let channels = hierarchy.channels.iter().map(|(&channel, &part)| (channel, part.into()));
        Self {
            number,
            body: hierarchy.body.into(),
            feet: (hierarchy.feet() as i16).into(),
            bones: hierarchy.parts.iter().enumerate().map(bone).collect(),
            channels: channels.filter(|&(_, bone)| bone < hierarchy.parts.len()).collect(),
        }
    }

    pub(crate) fn bone_of(&self, channel: u8) -> Option<usize> {
        self.channels.iter().find(|mapped| mapped.0 == channel).map(|mapped| mapped.1)
    }

    pub(super) fn maps(&self, channel: u8) -> bool {
        self.bone_of(channel).is_some()
    }
}

/// A part as it was last posed.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Joint {
    /// From the body's origin, on the world's axes.
    pub offset: Vector,
    pub rotation: Matrix,
    pub model: u16,
}

/// A skeleton in its last pose, which is the one that the next frame's logic sees.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Figure {
    pub skeleton: Shared<Skeleton>,
    pub joints: Vec<Joint>,
}

impl Figure {
    pub(crate) fn new(skeleton: Skeleton) -> Self {
        let joint = |bone: &Bone| Joint {
            offset: Vector::ZERO,
            rotation: Matrix::IDENTITY,
            model: bone.model,
        };
        Self { joints: skeleton.bones.iter().map(joint).collect(), skeleton: Shared::new(skeleton) }
    }

    pub(crate) fn pose(&mut self, pose: &Pose, to_world: Matrix) {
        self.joints.iter_mut().for_each(|joint| joint.rotation = Matrix::IDENTITY);
        for &(channel, bone) in &self.skeleton.channels {
            if let Some(&Some(key)) = pose.get(usize::from(channel)) {
                self.joints[bone].rotation = Matrix::from_key(key);
            }
        }
        for (index, bone) in self.skeleton.bones.iter().enumerate() {
            let parent = bone.parent.map(|parent| self.joints[parent]);
            let (origin, frame) =
                parent.map_or((Vector::ZERO, to_world), |it| (it.offset, it.rotation));
            let joint = &mut self.joints[index];
            (joint.offset, joint.rotation) = (origin + frame * bone.offset, frame * joint.rotation);
        }
    }

    /// A limb's joint, or the root's if the skeleton lacks the limb.
    pub(crate) fn joint(&self, limb: Limb) -> Option<&Joint> {
        self.joints.get(self.skeleton.bone_of(limb as u8).unwrap_or(0))
    }

    /// How far below the origin its lowest joint is.
    pub(crate) fn lowest(&self) -> i32 {
        self.joints.iter().map(|joint| joint.offset.shortened().y).max().unwrap_or(0)
    }

    /// Gives a limb another model, or its own again.
    pub(crate) fn dress(&mut self, limb: Limb, model: Option<u16>) {
        if let Some(bone) = self.skeleton.bone_of(limb as u8) {
            self.joints[bone].model = model.unwrap_or(self.skeleton.bones[bone].model);
        }
    }
}

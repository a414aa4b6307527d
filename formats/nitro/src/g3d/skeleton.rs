//! The hierarchy that a model's render commands build, and how a pose moves it.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Billboard, Model, Node, ScalingRule};

/// A node's own transform: at rest, or in one frame of an animation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// Applied last.
    pub translation: Vec3,
    /// Only nearly orthonormal, and perhaps a reflection.
    pub rotation: Mat3,
    /// Applied first.
    pub scale: Vec3,
}

/// One use of a node. A node that the commands hang from two parents makes two joints.
#[derive(Debug, Clone, PartialEq)]
pub struct Joint {
    /// The model's node, or `None` for the root, which stands for the model itself.
    pub node: Option<usize>,
    /// The joint that it hangs from, which comes earlier. Only the root has none.
    pub parent: Option<usize>,
    /// How it turns to the camera, if it does.
    pub billboard: Option<Billboard>,
    /// The node whose scale it cancels, under Maya's rule.
    pub(super) cancelled_node: Option<usize>,
    /// A position scale that was left on its parent's matrix.
    pub(super) parent_scale: Vec3,
}

/// A joint's transform: `scale`, `rotation`, `outer_scale` and `translation`, in that order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LocalTransform {
    /// Applied last.
    pub translation: Vec3,
    /// What the scaling rule takes off the inherited scale.
    pub outer_scale: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first. It is negative across x if the node is a reflection.
    pub scale: Vec3,
}

impl LocalTransform {
    const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        outer_scale: Vec3::ONE,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    /// The same as one matrix.
    pub(crate) fn to_affine(self) -> Affine3A {
        let outer = Mat3::from_diagonal(self.outer_scale);
        let linear = outer * Mat3::from_quat(self.rotation) * Mat3::from_diagonal(self.scale);
        Affine3A::from_mat3_translation(linear, self.translation)
    }
}

/// A model's joints, parents first. Joint 0 is the root.
#[derive(Debug, Clone, PartialEq)]
pub struct Skeleton {
    /// The joints.
    pub joints: Vec<Joint>,
    pub(super) rule: ScalingRule,
}

impl Skeleton {
    pub(super) fn new(rule: ScalingRule) -> Self {
        let root = Joint {
            node: None,
            parent: None,
            billboard: None,
            cancelled_node: None,
            parent_scale: Vec3::ONE,
        };
        Self { joints: vec![root], rule }
    }

    /// Each joint's transform relative to its parent, given a pose for each of the model's nodes.
    pub fn local_transforms(&self, poses: &[Pose]) -> Vec<LocalTransform> {
        let mut scale_through = vec![Vec3::ONE; self.joints.len()];
        let transforms = self.joints.iter().enumerate().map(|(index, joint)| {
            let (Some(node), Some(parent)) = (joint.node, joint.parent) else {
                return LocalTransform::IDENTITY;
            };
            let pose = poses[node];
            let inherited = scale_through[parent];
            scale_through[index] = bounded(inherited * pose.scale);
            let (cancelled, restored) = match (self.rule, joint.cancelled_node) {
                (ScalingRule::Maya, Some(node)) => (poses[node].scale, Vec3::ONE),
                (ScalingRule::Softimage, _) => (inherited, inherited),
                _ => (Vec3::ONE, Vec3::ONE),
            };
            let (rotation, stretch) = split(pose.rotation);
            LocalTransform {
                translation: pose.translation * joint.parent_scale,
                outer_scale: joint.parent_scale * cancelled.map(inverse_or_one),
                rotation,
                scale: pose.scale * restored * stretch,
            }
        });
        transforms.collect()
    }

    /// Each joint's matrix in the model's space, given a pose for each of the model's nodes.
    pub fn world_matrices(&self, poses: &[Pose]) -> Vec<Affine3A> {
        let mut matrices: Vec<Affine3A> = Vec::with_capacity(self.joints.len());
        for (joint, local) in self.joints.iter().zip(self.local_transforms(poses)) {
            let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]);
            matrices.push(parent * local.to_affine());
        }
        matrices
    }
}

impl Model {
    /// The pose of each node when no animation plays.
    pub fn rest_poses(&self) -> Vec<Pose> {
        self.nodes.iter().map(Node::pose).collect()
    }
}

/// Holds a product of scales within what the console's 20.12 matrices can.
pub(super) fn bounded(scale: Vec3) -> Vec3 {
    const LARGEST: f32 = 524_288.0;
    scale.clamp(Vec3::splat(-LARGEST), Vec3::splat(LARGEST))
}

fn inverse_or_one(scale: f32) -> f32 {
    if scale.abs() < 1e-6 { 1.0 } else { scale.recip() }
}

/// A stored matrix as a true rotation, and the scale that comes before it.
fn split(matrix: Mat3) -> (Quat, Vec3) {
    /// Twelve-bit rounding changes an axis's length by far less.
    const ROUNDING: f32 = 0.01;
    let mirror = if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
    let axes = [matrix.x_axis * mirror, matrix.y_axis, matrix.z_axis];
    let lengths = Vec3::from(axes.map(Vec3::length));
    let stretch = lengths.map(|length| if (length - 1.0).abs() < ROUNDING { 1.0 } else { length });
    let [x, y, z] = axes;
    let x = x.try_normalize().or_else(|| y.cross(z).try_normalize()).unwrap_or(Vec3::X);
    let z = x.cross(y).try_normalize().or_else(|| z.reject_from_normalized(x).try_normalize());
    let z = z.unwrap_or_else(|| x.any_orthonormal_vector());
    let rotation = Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize();
    (rotation, stretch * Vec3::new(mirror, 1.0, 1.0))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    /// Where the point (1, 0, 0) of a quarter-turned child lands, under a parent stretched in x.
    fn tip(rule: ScalingRule) -> Vec3 {
        let mut skeleton = Skeleton::new(rule);
        let root = skeleton.joints[0].clone();
        skeleton.joints.push(Joint { node: Some(0), parent: Some(0), ..root });
        skeleton.joints.push(Joint {
            node: Some(1),
            parent: Some(1),
            cancelled_node: Some(0),
            ..root
        });
        let rest = Node::new("").pose();
        let parent = Pose { scale: Vec3::new(2.0, 3.0, 1.0), ..rest };
        let child =
            Pose { translation: Vec3::X, rotation: Mat3::from_rotation_z(FRAC_PI_2), ..rest };
        skeleton.world_matrices(&[parent, child])[2].transform_point3(Vec3::X)
    }

    #[test]
    fn each_rule_passes_on_the_parents_scale_in_its_own_way() {
        assert!(tip(ScalingRule::Standard).abs_diff_eq(Vec3::new(2.0, 3.0, 0.0), 1e-5));
        assert!(tip(ScalingRule::Maya).abs_diff_eq(Vec3::new(2.0, 1.0, 0.0), 1e-5));
        assert!(tip(ScalingRule::Softimage).abs_diff_eq(Vec3::new(2.0, 2.0, 0.0), 1e-5));
    }

    #[test]
    fn reflections_and_flat_matrices_split_into_a_rotation_and_a_scale() {
        let turn = Mat3::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 2.0);
        let scales = [[1., -1., 1.], [2., 1., 1.], [0., 1., 1.], [1., 0., 1.], [0., 0., 0.]];
        for matrix in scales.map(|scale| turn * Mat3::from_diagonal(scale.into())) {
            let (rotation, scale) = split(matrix);
            assert!(rotation.is_normalized());
            assert!(
                (Mat3::from_quat(rotation) * Mat3::from_diagonal(scale)).abs_diff_eq(matrix, 1e-5)
            );
        }
    }
}

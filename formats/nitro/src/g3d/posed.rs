//! A drawing in a pose: where its vertices are, and whether its model's header agrees.

use cartwheel_core::{Fx16, Fx32, Warnings};
use glam::{Affine3A, Mat4, Vec3};

use super::{Drawing, Model, Placement, Pose, Statistics};

/// The matrix of every [`Placement`] in one pose.
#[derive(Debug, Clone)]
pub struct Posed {
    /// Each joint's matrix in the model's space.
    pub joints: Vec<Affine3A>,
    blends: Vec<Affine3A>,
}

impl Posed {
    /// The matrix from `placement`'s space to the model's.
    pub fn matrix(&self, placement: Placement) -> Affine3A {
        match placement {
            Placement::Joint(joint) => self.joints[joint],
            Placement::Blend(blend) => self.blends[blend],
        }
    }
}

impl Drawing {
    /// The joints that move a placement, with their weights.
    pub fn weights(&self, placement: Placement) -> impl Iterator<Item = (usize, f32)> {
        let (sole, blend) = match placement {
            Placement::Joint(joint) => (Some((joint, 1.0)), &[][..]),
            Placement::Blend(blend) => (None, &self.blends[blend][..]),
        };
        sole.into_iter().chain(blend.iter().copied())
    }

    /// The matrices for one pose of each of the model's nodes.
    pub fn pose(&self, poses: &[Pose]) -> Posed {
        let joints = self.skeleton.world_matrices(poses);
        let term = |&(joint, weight): &(usize, f32)| {
            // With no stored bind, the blend has nothing to move its vertices from.
            let skinning = self.inverse_binds[joint].map(|bind| joints[joint] * bind);
            Mat4::from(skinning.unwrap_or_default()) * weight
        };
        let blend = |terms: &Vec<_>| Affine3A::from_mat4(terms.iter().map(term).sum());
        let blends = self.blends.iter().map(blend).collect();
        Posed { joints, blends }
    }

    /// The lowest and the highest corner of the visible vertices, if there are any.
    pub fn bounds(&self, posed: &Posed) -> Option<[Vec3; 2]> {
        let visible = self.draws.iter().filter(|draw| draw.is_visible);
        let points = visible
            .flat_map(|draw| &draw.vertices)
            .map(|vertex| [posed.matrix(vertex.placement).transform_point3(vertex.position); 2]);
        points.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
    }

    /// What the header of `model`, whose drawing this is, should say.
    pub fn statistics(&self, model: &Model) -> Statistics {
        let [vertices, triangles, quads] = self.counts();
        let [low, high] = self.bounds(&self.pose(&model.rest_poses())).unwrap_or_default();
        let reach = low.abs().max(high - low).max_element();
        let scale = (0..18).map(|shift| 1 << shift).find(|&scale| reach < 7.99 * scale as f32);
        let scale = scale.unwrap_or(1 << 18);
        let scaled = |v: Vec3| (v / scale as f32).to_array().map(|v| Fx16::from_f64(v.into()));
        Statistics {
            vertices,
            polygons: triangles.wrapping_add(quads),
            triangles,
            quads,
            box_corner: scaled(low),
            box_size: scaled(high - low),
            box_scale: Fx32(scale << 12),
        }
    }

    /// Warns where the header of `model`, whose drawing this is, does not fit it.
    pub fn check_header(&self, model: &Model, warnings: &mut Warnings) {
        let (Some(stated), name) = (model.stated, &model.name) else { return };
        let [_, triangles, quads] = self.counts();
        if [stated.triangles, stated.quads] != [triangles, quads] {
            warnings.push(format!(
                "model {name:?} claims {} triangles and {} quads, but has {triangles} and {quads}",
                stated.triangles, stated.quads
            ));
        }
        let Some([low, high]) = self.bounds(&self.pose(&model.rest_poses())) else { return };
        let scaled = |v: [Fx16; 3]| Vec3::from(v.map(Fx16::to_f32)) * stated.box_scale.to_f32();
        let corner = scaled(stated.box_corner);
        let overhang = (corner - low).max(high - corner - scaled(stated.box_size));
        if overhang.max_element() > 0.02 * (high - low).max_element() + 0.01 {
            warnings.push(format!("model {name:?} reaches outside the box in its header"));
        }
    }

    /// Vertices, triangles that are not halves of quads, and quads, as a header holds them.
    fn counts(&self) -> [u16; 3] {
        let each = self
            .draws
            .iter()
            .map(|draw| [draw.vertices.len(), draw.triangles.len() - 2 * draw.quads, draw.quads]);
        each.fold([0; 3], |sum, counts| {
            std::array::from_fn(|i| sum[i].wrapping_add(counts[i] as u16))
        })
    }
}

//! One model and its clips as a glTF scene.
//!
//! glTF can neither hide a node nor change a texture. So a shape that does either hangs from a
//! *switch*, a node whose scale steps between 1 and 0, with one copy for each texture.

mod channels;
mod geometry;
mod rig;
mod surface;

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{Mesh, Node, NodeId, Primitive, Scene};
use cartwheel_nitro::g3d::animation::FlipBookKey;
use cartwheel_nitro::g3d::{Draw, Drawing, Material, Model, Placement};
use glam::Vec3;
use serde_json::json;

use self::geometry::Space;
use self::rig::Rig;
use self::surface::Surfaces;
use super::bank::TextureBank;
use super::clips::AnyClip;
use super::pairing::Binding;

/// What decides whether a mesh shows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Switch {
    /// The visibility of one of the model's nodes.
    Node(usize),
    /// Whether a material shows this page of its flip-books.
    Page(usize, Binding),
}

/// What places a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Joint(usize),
    Skin,
}

/// Draws that share a holder and their switches, each with its state at rest, make one mesh.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    switches: Vec<(Switch, bool)>,
    holder: Holder,
}

struct Builder<'a> {
    model: &'a Model,
    drawing: &'a Drawing,
    clips: &'a [AnyClip],
    scene: Scene,
    rig: Rig<'a>,
    surfaces: Surfaces<'a>,
    switches: Vec<(Switch, NodeId)>,
    vertices: usize,
}

pub(super) fn build(
    model: &Model,
    clips: &[AnyClip],
    bank: TextureBank,
    warnings: &mut Warnings,
) -> Result<Scene> {
    let drawing = &model.draw(warnings)?;
    drawing.check_header(model, warnings);
    let clips = &channels::affordable(clips, model, drawing, warnings);
    let mut scene = Scene::new(&model.name);
    let rig = Rig::new(model, drawing, clips, &mut scene);
    let surfaces = Surfaces::new(model, clips, bank);
    let switches = Vec::new();
    let mut builder =
        Builder { model, drawing, clips, scene, rig, surfaces, switches, vertices: 0 };
    for (part, draws) in builder.parts(warnings) {
        builder.add_part(&part, &draws, warnings)?;
    }
    builder.scene.animations = channels::animations(&builder, warnings)?;
    Ok(builder.scene)
}

/// What a flip-book's key shows on `material`.
fn page_of(material: &Material, key: &FlipBookKey) -> Binding {
    Binding {
        texture: key.texture.clone(),
        palette: key.palette.clone().or(material.palette.clone()),
    }
}

/// The one joint that places all of a draw's vertices, if there is one.
fn sole_joint(draw: &Draw) -> Option<usize> {
    let first = draw.vertices.first()?.placement;
    let Placement::Joint(joint) = first else { return None };
    draw.vertices.iter().all(|vertex| vertex.placement == first).then_some(joint)
}

type DrawWithPage<'a> = (&'a Draw, Option<Binding>);

impl<'a> Builder<'a> {
    fn parts(&self, warnings: &mut Warnings) -> BTreeMap<Part, Vec<DrawWithPage<'a>>> {
        let mut draws: Vec<&Draw> = self.drawing.draws.iter().collect();
        draws.retain(|draw| !draw.triangles.is_empty() && self.surfaces.is_seen(draw, warnings));
        let has_skin = draws.iter().any(|draw| sole_joint(draw).is_none());
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for draw in draws {
            let pages = self.pages(draw);
            for (index, page) in pages.iter().enumerate() {
                let flips = draw.material.zip(page.clone()).filter(|_| pages.len() > 1);
                let flips =
                    flips.map(|(material, page)| (Switch::Page(material, page), index == 0));
                let switches: Vec<_> = self.visibility(draw).into_iter().chain(flips).collect();
                // Beside a skin, plain shapes join it, so that a figure is one object.
                let stands_alone = |&joint: &usize| {
                    let is_billboard = self.drawing.skeleton.joints[joint].billboard.is_some();
                    !has_skin || is_billboard || !switches.is_empty()
                };
                let holder =
                    sole_joint(draw).filter(stands_alone).map_or(Holder::Skin, Holder::Joint);
                parts.entry(Part { switches, holder }).or_default().push((draw, page.clone()));
            }
        }
        parts
    }

    /// A draw's switch, if it is ever hidden.
    fn visibility(&self, draw: &Draw) -> Option<(Switch, bool)> {
        let node = draw.owner?;
        let mut frames =
            self.clips.iter().filter_map(|clip| clip.keys.visibility_of(node)).flatten();
        (!draw.is_visible || frames.any(|&shows| !shows))
            .then_some((Switch::Node(node), draw.is_visible))
    }

    /// Everything that a draw's material shows, starting with what it shows at rest.
    fn pages(&self, draw: &Draw) -> Vec<Option<Binding>> {
        let Some(material) = draw.material.map(|index| &self.model.materials[index]) else {
            return vec![None];
        };
        let own = material.texture.clone();
        let own = own.map(|texture| Binding { texture, palette: material.palette.clone() });
        let books = self.clips.iter().filter_map(|clip| clip.keys.flip_book_of(&material.name));
        let mut known = BTreeSet::new();
        let pages = books.flat_map(|book| &book.keys).map(|key| Some(page_of(material, key)));
        let mut pages: Vec<_> = pages.filter(|page| known.insert(page.clone())).collect();
        // The material's own page is the rest state, unless a flip-book never shows it.
        match pages.iter().position(|page| *page == own) {
            Some(place) => pages[..=place].rotate_right(1),
            None if pages.is_empty() => pages.push(own),
            None => {}
        }
        pages
    }

    fn add_part(
        &mut self,
        part: &Part,
        draws: &[DrawWithPage],
        warnings: &mut Warnings,
    ) -> Result<()> {
        let name = self.name_of(part);
        let anchor = self.rig.node_of(match part.holder {
            Holder::Joint(joint) => joint,
            Holder::Skin => 0,
        });
        let parent = part.switches.iter().fold(anchor, |parent, on| self.add_switch(on, parent));
        let (node, space) = match part.holder {
            Holder::Joint(joint) => (parent, Space::Joint(joint)),
            Holder::Skin => {
                let placements =
                    draws.iter().flat_map(|(draw, _)| &draw.vertices).map(|v| v.placement);
                // A switch collapses a skin only if all its joints hang from it, so it gets copies.
                let switch = (parent != anchor).then_some(parent);
                let (skin, slots) = self.rig.add_skin(&name, placements, switch, &mut self.scene);
                let node = Node { skin: Some(skin), ..Node::new(format!("{name}_mesh"), None) };
                (self.scene.add_node(node), Space::Skin(slots))
            }
        };
        limits::check(self.scene.node_count(), limits::SCENE_NODES, "glTF nodes")?;
        let primitives =
            draws.iter().map(|(draw, page)| self.primitive(draw, page, &space, warnings));
        let primitives = primitives.collect::<Result<_>>()?;
        self.scene.node_mut(node).mesh = Some(self.scene.add_mesh(Mesh { name, primitives }));
        Ok(())
    }

    fn primitive(
        &mut self,
        draw: &Draw,
        page: &Option<Binding>,
        space: &Space,
        warnings: &mut Warnings,
    ) -> Result<Primitive> {
        self.vertices += draw.vertices.len();
        limits::check(self.vertices, limits::MODEL_ITEMS, "vertices in all flip-book pages")?;
        let surface = self.surfaces.of_draw(draw, page, &mut self.scene, warnings)?;
        let mut primitive = geometry::primitive(draw, &surface, space, &self.rig, warnings);
        if let Some(shape) = draw.shape {
            primitive.extras = json!({ "shape": self.model.shapes[shape].name });
        }
        Ok(primitive)
    }

    fn add_switch(&mut self, (switch, is_on): &(Switch, bool), parent: NodeId) -> NodeId {
        let mut node = Node::new(self.switch_name(switch), Some(parent));
        node.transform.scale = if *is_on { Vec3::ONE } else { Vec3::ZERO };
        node.extras = match switch {
            Switch::Node(_) => json!({ "switch": "visibility" }),
            Switch::Page(..) => json!({ "switch": "flip_book" }),
        };
        let node = self.scene.add_node(node);
        self.switches.push((switch.clone(), node));
        node
    }

    fn switch_name(&self, switch: &Switch) -> String {
        match switch {
            Switch::Node(node) => format!("{}_shown", self.model.nodes[*node].name),
            Switch::Page(material, page) => {
                format!("{}_{}", self.model.materials[*material].name, page.texture)
            }
        }
    }

    fn name_of(&self, part: &Part) -> String {
        match (part.switches.last(), part.holder) {
            (Some((switch, _)), _) => self.switch_name(switch),
            (None, Holder::Joint(joint)) => self.rig.name_of(joint).to_owned(),
            (None, Holder::Skin) => self.model.name.clone(),
        }
    }
}

//! Each rigid model as a glTF file.

use cartwheel_core::Result;
use cartwheel_export::gltf::{Mesh, MeshId, Node, Scene};
use cartwheel_library::level::{ModelList, ModelRecord};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::texture::Vram;

use super::coplanar::lifted;
use super::database::Database;
use super::expressions::FaceBanks;
use super::painter::Painter;
use super::write_member;
use crate::catalog::File;
use crate::output::Output;
use crate::reptar::ReptarDiscs;

pub(super) fn model_name(id: u16) -> String {
    format!("model_{id:04}")
}

pub(crate) fn models(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let models = Models::read(&file.bytes()?, &mut output.warnings)?;
    let database = Database::of(discs, file)?;
    let (vram, banks) = (database.vram(output), FaceBanks::of(database));
    let mut list = ModelList::default();
    for (id, model) in models.0 {
        let name = model_name(id);
        let Some(glb) = output.warnings.salvage(glb(&name, &model, &vram), &name) else { continue };
        let file = write_member(output, &format!("{name}.glb"), glb)?;
        let expressions = output.warnings.salvage(banks.expressions(&name, &model, &vram), &name);
        let write = |glb| write_member(output, &format!("{name}_expressions.glb"), glb);
        let expressions = expressions.flatten().map(write).transpose()?;
        let Model { radius, is_fallback, boxes, .. } = model;
        list.models.insert(id, ModelRecord { file, expressions, radius, is_fallback, boxes });
    }
    output.write_json(&list);
    Ok(())
}

pub(crate) fn lone_model(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let model = Model::read(&file.bytes()?, &mut output.warnings)?;
    let vram = Database::of(discs, file)?.vram(output);
    output.write(".glb", glb(file.name(), &model, &vram)?);
    Ok(())
}

fn glb(name: &str, model: &Model, vram: &Vram) -> Result<Vec<u8>> {
    let mut scene = Scene::new(name);
    let mesh = add_mesh(&mut scene, &mut Painter::new(vram, model.faces.iter()), name, model)?;
    scene.add_node(Node { mesh: Some(mesh), ..Node::new(name, None) });
    scene.to_glb()
}

pub(super) fn add_mesh(
    scene: &mut Scene,
    painter: &mut Painter,
    name: &str,
    model: &Model,
) -> Result<MeshId> {
    let primitives = painter.paint(scene, lifted(&model.faces))?;
    Ok(scene.add_mesh(Mesh { name: name.into(), primitives }))
}

//! Small 3D files, and a converted library to look into.

use std::collections::BTreeMap;

use cartwheel_convert::{Options, convert};
use cartwheel_core::{Fx16, Rgb555};
use cartwheel_extract::{Entry, MemoryStore, open_bytes};
use cartwheel_library::{Asset, Manifest, PairingRule};
use cartwheel_nitro::g3d::animation::{AnimationFile, Clip, ClipKeys};
use cartwheel_nitro::g3d::{
    GpuCommand, Material, Model, ModelFile, Node, PrimitiveKind, RenderCommand, Shape, Slots,
    Texture, TextureSet,
};
use cartwheel_nitro::narc;
use cartwheel_nitro::texel::TexelFormat;
use serde_json::Value;

/// A chain of `nodes`, whose last draws one triangle in the material `m` with the texture `t`.
pub(crate) fn model(name: &str, nodes: u8) -> Model {
    let material = Material {
        texture: Some("t".into()),
        palette: Some("p".into()),
        authored_size: [8, 8],
        ..Material::new("m")
    };
    let corners = [[0, 0], [1, 0], [0, 1]].into_iter().flat_map(|[x, y]| {
        [
            GpuCommand::TexCoord([x * 128, y * 128]),
            GpuCommand::Vertex([x * 4096, y * 4096, 0].map(Fx16)),
        ]
    });
    let list = [GpuCommand::Begin(PrimitiveKind::Triangles)].into_iter().chain(corners);
    let chain = (0..nodes).map(|node| RenderCommand::Node {
        node,
        parent: node.saturating_sub(1),
        cancels_parent_scale: false,
        child_cancels_scale: false,
        slots: Slots { store: Some(node), load: None },
    });
    let shown = RenderCommand::Visibility { node: nodes - 1, is_visible: true };
    Model {
        nodes: (0..nodes).map(|node| Node::new(format!("n{node}"))).collect(),
        materials: vec![material],
        shapes: vec![Shape::new("s", list.collect())],
        commands: chain
            .chain([shown, RenderCommand::Material(0), RenderCommand::Shape(0)])
            .collect(),
        ..Model::new(name)
    }
}

pub(crate) fn nsbmd(model: Model) -> Vec<u8> {
    ModelFile { models: vec![model], textures: None }.write().unwrap()
}

/// The 8×8 textures `names`, and the palette `p`, all of whose colours have this red.
pub(crate) fn textures(names: &[&str], red: u8) -> TextureSet {
    let texture = |name: &&str| Texture {
        name: (*name).into(),
        format: TexelFormat::Colors4,
        size: [8, 8],
        authored_size: [8, 8],
        transparent_zero: false,
        data: vec![0; 16],
        block_indices: Vec::new(),
    };
    let mut set =
        TextureSet { textures: names.iter().map(texture).collect(), ..TextureSet::default() };
    set.add_palette("p", &[Rgb555::new(red, 0, 0); 4]);
    set
}

pub(crate) fn nsbtx(red: u8) -> Vec<u8> {
    textures(&["t"], red).write().unwrap()
}

pub(crate) fn clip<T: ClipKeys>(name: &str, frames: u16, keys: T) -> Vec<u8> {
    AnimationFile { clips: vec![Clip { name: name.into(), frames, keys }] }.write().unwrap()
}

pub(crate) type Files<'a> = [(&'a str, Vec<u8>)];

pub(crate) fn archive(files: &Files) -> Vec<u8> {
    narc::write(files).unwrap()
}

pub(crate) fn entries(files: &Files) -> Vec<Entry> {
    files.iter().map(|(name, bytes)| open_bytes(name, bytes.clone())).collect()
}

pub(crate) struct Library {
    pub(crate) manifest: Manifest,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Library {
    pub(crate) fn of(files: &Files) -> Self {
        Self::with(&entries(files), &Options::default())
    }

    pub(crate) fn with(inputs: &[Entry], options: &Options) -> Self {
        let store = MemoryStore::default();
        let manifest = convert(inputs, options, &store, &|_, _| {}).unwrap().manifest;
        Self { manifest, files: store.into_files() }
    }

    pub(crate) fn asset(&self, source: &str) -> &Asset {
        self.manifest.asset(source).unwrap_or_else(|| panic!("{source} is not in the manifest"))
    }

    pub(crate) fn partners(&self, source: &str) -> Vec<(&str, PairingRule)> {
        self.asset(source).pairings.iter().map(|pairing| (&*pairing.source, pairing.rule)).collect()
    }

    pub(crate) fn warns(&self, source: &str, part: &str) -> bool {
        self.asset(source).warnings.iter().any(|warning| warning.contains(part))
    }

    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.files[path]).unwrap()
    }

    pub(crate) fn glb(&self, path: &str) -> Glb {
        let file = self.files.get(path).unwrap_or_else(|| panic!("{path} was not written"));
        let length = u32::from_le_bytes(*file[12..].first_chunk().unwrap()) as usize;
        let (text, rest) = file[20..].split_at(length);
        Glb {
            json: serde_json::from_slice(text).unwrap(),
            binary: rest.get(8..).unwrap_or(&[]).to_vec(),
        }
    }
}

pub(crate) struct Glb {
    pub(crate) json: Value,
    binary: Vec<u8>,
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl Glb {
    pub(crate) fn bytes(&self, accessor: &Value) -> &[u8] {
        self.view(
            &self.json["bufferViews"]
                [number(&self.json["accessors"][number(accessor)]["bufferView"])],
        )
    }

    pub(crate) fn view(&self, view: &Value) -> &[u8] {
        &self.binary[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }

    pub(crate) fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.bytes(accessor).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    /// An attribute of the first primitive.
    pub(crate) fn attribute(&self, name: &str) -> Vec<f32> {
        self.floats(&self.json["meshes"][0]["primitives"][0]["attributes"][name])
    }

    pub(crate) fn names(&self, list: &str) -> Vec<&str> {
        self.json[list]
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| item["name"].as_str().unwrap())
            .collect()
    }

    pub(crate) fn node(&self, name: &str) -> &Value {
        &self.json["nodes"]
            [self.names("nodes").iter().position(|&other| other == name).expect(name)]
    }

    /// The frames and values of the first clip's channel for `node/path` or a pointer's ending.
    pub(crate) fn channel(&self, ending: &str) -> (Vec<f32>, Vec<f32>) {
        let clip = &self.json["animations"][0];
        let is_wanted = |channel: &&Value| {
            let target = &channel["target"];
            let of_node = target["node"].as_u64().map(|node| {
                format!(
                    "{}/{}",
                    self.names("nodes")[node as usize],
                    target["path"].as_str().unwrap()
                )
            });
            let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
            of_node.as_deref().or(pointer).unwrap().ends_with(ending)
        };
        let channel = clip["channels"].as_array().unwrap().iter().find(is_wanted).expect(ending);
        let sampler = &clip["samplers"][channel["sampler"].as_u64().unwrap() as usize];
        let frames = self.floats(&sampler["input"]).into_iter().map(|time| (time * 60.0).round());
        (frames.collect(), self.floats(&sampler["output"]))
    }
}

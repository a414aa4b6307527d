//! Finds the corpus and the outside tools. A missing one fails the test that wanted it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use cartwheel_app::viewer::{Converted, Converter, Progress};
use cartwheel_convert::Options;
use cartwheel_core::Rgba;
use cartwheel_extract::{Entry, MemoryStore, OpenOptions, open, open_bytes};
use cartwheel_library::{Asset, Manifest, write_whole};
use tempfile::TempDir;

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A path below the folder of outside material: `CARTWHEEL_SHARED`, or `../shared`.
pub(crate) fn shared(path: &str) -> PathBuf {
    let root =
        env::var_os("CARTWHEEL_SHARED").map_or(package().join("../../shared"), PathBuf::from);
    let path = root.join(path);
    assert!(path.exists(), "{} is missing; set CARTWHEEL_SHARED", path.display());
    path
}

/// A path below the corpus's DS files.
pub(crate) fn nds(path: &str) -> PathBuf {
    shared(&format!("corpus/nds/{path}"))
}

/// The bytes of one of the corpus's DS files.
pub(crate) fn nds_bytes(path: &str) -> Vec<u8> {
    fs::read(nds(path)).unwrap()
}

/// Runs a script of `corpus-tests/tools` with `CARTWHEEL_PYTHON`, and returns what it printed.
pub(crate) fn python(script: &str, arguments: &[impl AsRef<OsStr>]) -> String {
    let python = env::var_os("CARTWHEEL_PYTHON").unwrap_or("python3".into());
    run(Command::new(python).arg(package().join("tools").join(script)).args(arguments))
}

/// Runs a command that must succeed, and returns what it printed.
pub(crate) fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{printed}\n{errors}");
    printed
}

/// The pixels of a PNG file, in rows from the top.
pub(crate) fn colors(file: &[u8]) -> Vec<Rgba> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// For a viewer that is only ever given libraries.
pub(crate) struct NoConverter;

impl Converter for NoConverter {
    fn convert(&self, input: Option<&Path>, _: Progress) -> Result<Converted, String> {
        Err(format!("{input:?} is not a library"))
    }
}

/// A library that was converted in memory.
pub(crate) struct Library {
    pub(crate) manifest: Manifest,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Library {
    pub(crate) fn of_entries(inputs: &[Entry], options: &Options) -> Self {
        let store = MemoryStore::default();
        let conversion = cartwheel_convert::convert(inputs, options, &store, &|_, _| {}).unwrap();
        Self { manifest: conversion.manifest, files: store.into_files() }
    }

    /// The library of files or folders on disk.
    pub(crate) fn of_paths(paths: &[PathBuf]) -> Self {
        Self::of_entries(&open(paths, &OpenOptions::default()).unwrap(), &Options::default())
    }

    /// The library of the demo cartridge and the demo disc.
    pub(crate) fn of_the_demo() -> Self {
        let cartridge = open_bytes("demo.nds", cartwheel_demo::cartridge().unwrap());
        let disc = open_bytes("demo.bin", cartwheel_demo::disc().unwrap().bin);
        Self::of_entries(&[cartridge, disc], &Options::default())
    }

    /// Writes it to a folder, which goes when it is dropped.
    pub(crate) fn on_disk(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        self.files
            .iter()
            .for_each(|(path, bytes)| write_whole(&folder.path().join(path), bytes).unwrap());
        folder
    }

    pub(crate) fn asset(&self, source: &str) -> &Asset {
        self.manifest.asset(source).unwrap_or_else(|| panic!("{source} is not in the manifest"))
    }

    pub(crate) fn file(&self, path: &str) -> &[u8] {
        self.files.get(path).unwrap_or_else(|| panic!("{path} was not written"))
    }
}

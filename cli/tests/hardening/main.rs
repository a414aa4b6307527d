//! The real binary against inputs past its limits, hostile names, and a disk that fails it.
#![cfg(unix)]

mod interruptions;
mod limits;
mod names;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use crate::support::Scratch;

static CARTRIDGE: LazyLock<Vec<u8>> = LazyLock::new(|| cartwheel_demo::cartridge().unwrap());

/// Runs a command in a shell that has first run `setup`, and gives its status and stderr.
fn run_after(scratch: &Scratch, setup: &str, arguments: &str) -> (Option<i32>, String) {
    let mut shell = Command::new("sh");
    shell.current_dir(scratch.path("")).args([
        "-c",
        &format!("{setup}; exec \"$0\" {arguments} --jobs 2"),
        env!("CARGO_BIN_EXE_cartwheel"),
    ]);
    let Output { status, stderr, .. } = shell.output().unwrap();
    (status.code(), String::from_utf8(stderr).unwrap())
}

/// Every file below a folder, but for Cartwheel's own bookkeeping.
fn files_in(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().to_owned();
            match path.is_dir() {
                _ if name.starts_with(".cartwheel") => {}
                true => folders.push(path),
                false => drop(files.insert(name, std::fs::read(&path).unwrap())),
            }
        }
    }
    files
}

//! Runs the real binary in a scratch folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    /// A folder that holds one file.
    pub(crate) fn holding(path: &str, bytes: &[u8]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write(path, bytes);
        scratch
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: &[u8]) {
        fs::write(self.path(path), bytes).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartwheel"));
        command.current_dir(self.0.path()).env("CARTWHEEL_CACHE", self.path("cache"));
        command.args(arguments.split(' '));
        command
    }

    /// Runs a command that must end with `status`, and returns its stdout and stderr.
    pub(crate) fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}:\n{out}{errors}");
        (out, errors)
    }
}

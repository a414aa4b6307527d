//! The Khronos validator and Blender, run on converted files.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Library, python, run};

/// Prints each error and warning, and then the number of files. `NODE_PATH` finds the package.
const VALIDATE: &str = "
    const validator = require('gltf-validator'), fs = require('fs'), files = process.argv.slice(1);
    (async () => {
        for (const file of files) {
            const report = await validator.validateBytes(fs.readFileSync(file), { maxIssues: 0 });
            for (const issue of report.issues.messages.filter(issue => issue.severity < 2))
                console.log(file, issue.code, issue.pointer, issue.message);
        }
        console.log(files.length);
    })();";

/// A library's `.glb` files, on disk for a tool to read.
pub(crate) struct Scenes {
    folder: TempDir,
    pub(crate) paths: Vec<String>,
}

impl Scenes {
    pub(crate) fn of(library: &Library) -> Self {
        let mut scenes = Self { folder: TempDir::new().unwrap(), paths: Vec::new() };
        scenes.add(library, "");
        assert!(!scenes.paths.is_empty(), "the library has no glTF");
        scenes
    }

    /// Adds the scenes of another library, with `prefix` before their paths.
    pub(crate) fn add(&mut self, library: &Library, prefix: &str) {
        for (path, bytes) in library.files.iter().filter(|(path, _)| path.ends_with(".glb")) {
            let path = format!("{prefix}{path}");
            fs::create_dir_all(self.on_disk(&path).parent().unwrap()).unwrap();
            fs::write(self.on_disk(&path), bytes).unwrap();
            self.paths.push(path);
        }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// The validator's errors and warnings.
    pub(crate) fn complaints(&self) -> Vec<String> {
        let files = self.paths.iter().map(|path| self.on_disk(path));
        let printed = run(Command::new("node").args(["-e", VALIDATE]).args(files));
        let mut lines: Vec<String> = printed.lines().map(str::to_owned).collect();
        assert_eq!(lines.pop(), Some(self.paths.len().to_string()), "the validator stopped early");
        lines
    }

    /// Blender's picture of a frame of `path`, through its own camera and with no background.
    pub(crate) fn rendered(&self, path: &str, frame: usize, side: usize) -> Vec<u8> {
        let [file, picture] =
            [path, "picture.png"].map(|path| self.on_disk(path).to_string_lossy().into_owned());
        let [frame, side] = [frame, side].map(|number| number.to_string());
        python(
            "blender.py",
            &[
                "render",
                &file,
                "-o",
                &picture,
                "--frame",
                &frame,
                "--size",
                &side,
                &side,
                "--transparent",
            ],
        );
        fs::read(picture).unwrap()
    }

    /// What Blender makes of each of `paths`, playing `clip` or the first, at these frames.
    pub(crate) fn in_blender(
        &self,
        paths: &[impl AsRef<str>],
        clip: Option<&str>,
        frames: &[usize],
    ) -> Vec<Value> {
        let text = |path: &str| self.on_disk(path).to_string_lossy().into_owned();
        let files: Vec<String> = paths.iter().map(|path| text(path.as_ref())).collect();
        let mut arguments =
            vec!["report".into(), "-o".into(), text("report.json"), "--frames".into()];
        arguments.extend(frames.iter().map(usize::to_string));
        arguments.extend(clip.map(|clip| format!("--clip={clip}")));
        python("blender.py", &[arguments, vec!["--files".into()], files.clone()].concat());
        let report: Value =
            serde_json::from_slice(&fs::read(self.on_disk("report.json")).unwrap()).unwrap();
        files.iter().map(|file| report.get(file).unwrap().clone()).collect()
    }
}

/// Asserts that the box in one frame of Blender's report is `expected`.
pub(crate) fn assert_box(frame: &Value, expected: [Vec3; 2], tolerance: f32, what: &str) {
    let corner = |key| Vec3::from(serde_json::from_value::<[f32; 3]>(frame[key].clone()).unwrap());
    let found = [corner("low"), corner("high")];
    let is_near = (0..2).all(|end| found[end].abs_diff_eq(expected[end], tolerance));
    assert!(is_near, "{what}: Blender has {found:?}, not {expected:?}");
}

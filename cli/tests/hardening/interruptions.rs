//! A run that cannot finish leaves no broken file, and the next one finishes its job.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use crate::support::Scratch;
use crate::{CARTRIDGE, files_in, run_after};

const CONVERT: &str = "convert game.nds -o out";
const NOBODY: u32 = 65534;

/// The cartridge, and its library in `clean`.
fn scratch() -> Scratch {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    scratch.run("convert game.nds -o clean", 0);
    scratch
}

/// Checks that `out` is a part of `clean`, and that another run makes it the whole.
fn is_whole_so_far_and_is_finished(scratch: &Scratch) {
    let (clean, mut partial) = (files_in(&scratch.path("clean")), files_in(&scratch.path("out")));
    partial.remove("manifest.json");
    assert!(partial.len() < clean.len() - 1, "the run was not stopped");
    assert!(partial.iter().all(|(path, bytes)| clean[path] == *bytes));
    scratch.run(CONVERT, 0);
    assert!(files_in(&scratch.path("out")) == clean);
    assert!(!scratch.path("out/.cartwheel-partial").exists());
}

#[test]
fn ctrl_c_or_a_kill_leaves_only_whole_files() {
    let scratch = scratch();
    for signal in ["-INT", "-KILL"] {
        // A shell's background job, as these tests may be, hands down that Ctrl-C is ignored.
        let mut command = Command::new("env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal=INT"));
        command.arg(env!("CARGO_BIN_EXE_cartwheel")).args(CONVERT.split(' ')).args(["--jobs", "1"]);
        let mut run = command.current_dir(scratch.path("")).stdout(Stdio::null()).spawn().unwrap();
        while !scratch.path("out/data").exists() {
            assert_eq!(run.try_wait().unwrap(), None);
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).status().unwrap();
        assert!(run.wait().unwrap().signal().is_some());
        is_whole_so_far_and_is_finished(&scratch);
        fs::remove_dir_all(scratch.path("out")).unwrap();
    }
}

/// A limit on the size of a file fails a write part-way, as a full disk does.
#[test]
fn a_disk_that_fills_fails_the_files_that_do_not_fit() {
    let (scratch, full) = (scratch(), "trap '' XFSZ; ulimit -f 100");
    let (status, errors) = run_after(&scratch, full, CONVERT);
    assert!(
        matches!(status, Some(1 | 2))
            && errors.contains("course.glb")
            && errors.contains("too large"),
        "{errors}"
    );
    is_whole_so_far_and_is_finished(&scratch);

    scratch.write("new.nds", b"the last one");
    for command in ["pack clean --base game.nds -o new.nds", "convert game.nds -o out.zip"] {
        let (status, errors) = run_after(&scratch, full, command);
        assert!(status == Some(2) && errors.contains("cannot write"), "{command}: {errors}");
    }
    let left: Vec<_> =
        files_in(&scratch.path("")).into_keys().filter(|path| !path.contains('/')).collect();
    assert!(
        left == ["game.nds", "new.nds"] && scratch.read("new.nds") == b"the last one",
        "{left:?}"
    );
}

#[test]
fn a_read_only_folder_is_named() {
    let scratch = scratch();
    fs::copy(env!("CARGO_BIN_EXE_cartwheel"), scratch.path("cartwheel")).unwrap();
    fs::create_dir(scratch.path("out")).unwrap();
    fs::set_permissions(scratch.path(""), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(scratch.path("out"), Permissions::from_mode(0o555)).unwrap();
    // Through a shell, so that the copy is no longer open in any process that another test has forked.
    let mut command = Command::new("sh");
    command.current_dir(scratch.path("")).args(["-c", &format!("sleep 1; ./cartwheel {CONVERT}")]);
    // Root may write anywhere.
    if scratch.path("out").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(2) && errors.contains("cannot write out: Permission denied"),
        "{errors}"
    );
    fs::set_permissions(scratch.path("out"), Permissions::from_mode(0o755)).unwrap();
    is_whole_so_far_and_is_finished(&scratch);
}

#[test]
fn an_output_folder_inside_the_input_is_not_read_by_the_next_run() {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    scratch.run("extract . -o files", 0);
    let first = files_in(&scratch.path("files"));
    scratch.run("extract . -o ./files/../files", 0);
    assert!(first.len() > 50 && files_in(&scratch.path("files")) == first);
}

#[test]
fn a_closed_pipe_leaves_the_verdict_of_a_validation() {
    let scratch = Scratch::holding("cut.nds", &CARTRIDGE[..CARTRIDGE.len() / 2]);
    scratch.write("notes.txt", b"notes");
    for (arguments, status) in [("validate notes.txt --json", 0), ("validate cut.nds --no-play", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &[][..]));
    }
}

//! `cartwheel trace` against the reference traces, which were recorded from the library's own code.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const TRACES: [&str; 4] = ["state.csv", "emitters.csv", "particles.csv", "draws.csv"];

fn vectors() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../viewer/particles/tests/vectors")
}

/// Traces a case list into a new folder, which it returns with the exit status and stderr.
fn trace(cases: &Path) -> (TempDir, Option<i32>, String) {
    let out = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cartwheel"));
    let output = command.arg("trace").arg(cases).arg("-o").arg(out.path()).output().unwrap();
    (out, output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn assert_matches(out: &Path, case: &str) {
    for name in TRACES {
        let [found, expected] =
            [out, &vectors()].map(|root| fs::read_to_string(root.join(case).join(name)).unwrap());
        for (line, (found, expected)) in found.lines().zip(expected.lines()).enumerate() {
            assert_eq!(found, expected, "{case}/{name}, line {}", line + 1);
        }
        assert_eq!(found.len(), expected.len(), "{case}/{name}");
    }
}

#[test]
fn all_46_cases_match_in_every_row_and_column() {
    let (out, status, errors) = trace(&vectors().join("cases.csv"));
    assert_eq!(status, Some(0), "{errors}");
    let list = fs::read_to_string(vectors().join("cases.csv")).unwrap();
    let cases: Vec<&str> = list.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
    assert_eq!(cases.len(), 46);
    cases.iter().for_each(|case| assert_matches(out.path(), case));
}

/// A copy of the first case with this script, whose case list `edit` has changed.
fn first_case(script: &str, edit: impl Fn(String) -> String) -> (TempDir, Option<i32>, String) {
    let folder = TempDir::new().unwrap();
    let case = folder.path().join("00_first");
    fs::create_dir(&case).unwrap();
    fs::copy(vectors().join("00_first/effect.spa"), case.join("effect.spa")).unwrap();
    fs::write(case.join("script.csv"), script).unwrap();
    let list = fs::read_to_string(vectors().join("cases.csv")).unwrap();
    fs::write(folder.path().join("cases.csv"), edit(list.split_inclusive('\n').take(2).collect()))
        .unwrap();
    trace(&folder.path().join("cases.csv"))
}

const SCRIPT: &str = "tick,op,emitter,a,b,c,d\n0,create,0,0,0,0,0\n";

#[test]
fn files_saved_by_a_spreadsheet_give_the_same_traces() {
    let script = "\u{FEFF}Tick, Op, Emitter, A, B, C, D\r\n0, Create, 0, 0, 0, 0, 0\r\n1,hide,0,0\r\n,,,,,,\r\n";
    let (out, status, errors) =
        first_case(script, |list| format!("\u{FEFF}{}\r\n", list.replace('\n', "\r\n")));
    assert_eq!(status, Some(0), "{errors}");
    assert_matches(out.path(), "00_first");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes = [
        ("2,wobble,0,1,,,", "script.csv, line 3: there is no op \"wobble\""),
        ("2,rate,0,,,,", "line 3: rate needs a value in column a"),
        ("2,rate,0,1.5,,,", "line 3, column a: invalid digit"),
        ("2,stop,7,1,,,", "line 3: emitter 7 has not been created"),
        ("2,create,1,9,0,0,0", "line 3: there is no resource 9"),
    ];
    for (row, message) in mistakes {
        let (out, status, errors) = first_case(&format!("{SCRIPT}{row}\n"), |list| list);
        assert!(status == Some(1) && errors.contains(message), "{errors}");
        assert!(!out.path().join("00_first").exists());
    }
    let (_, status, errors) = first_case(SCRIPT, |list| list.replace("00_first", "../00_first"));
    assert!(status == Some(1) && errors.contains("plain folder name"), "{errors}");
    let (_, status, errors) = first_case(SCRIPT, |list| list.replace(',', ";"));
    assert!(status == Some(2) && errors.contains("commas"), "{errors}");
}

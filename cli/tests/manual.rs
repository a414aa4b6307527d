//! The manual's links, paths and flags are true.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

/// Each page with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let folders = ["", "docs", "docs/formats", "viewer/particles/tests/vectors"];
    let files = folders.into_iter().flat_map(|folder| root().join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The lines outside blocks of code.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("```").step_by(2).flat_map(str::lines)
}

/// The anchors that GitHub gives a page's headings.
fn anchors(text: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    prose(text).filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn flags(text: &str) -> BTreeSet<String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
    let is_flag = |word: &&str| word.starts_with("--") && word.contains(char::is_alphabetic);
    words.filter(is_flag).map(str::to_owned).collect()
}

fn help(command: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_cartwheel")).args(command).arg("-h").output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut links, mut broken) = (0, Vec::new());
    for (page, text) in pages() {
        let targets = prose(&text).flat_map(|line| line.split("](").skip(1));
        let targets = targets.filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |text: String| anchors(&text).iter().any(|it| it == anchor);
            let is_sound = match anchor {
                "" => file.exists(),
                _ => fs::read_to_string(file).is_ok_and(has_anchor),
            };
            links += 1;
            broken.extend((!is_sound).then(|| format!("{}: {target}", page.display())));
        }
    }
    assert!(links > 100 && broken.is_empty(), "of {links} links: {broken:#?}");
}

#[test]
fn every_path_into_the_workspace_is_there() {
    let folders =
        [".ci/", "cli/", "convert/", "corpus-tests/", "demo/", "extract/", "formats/", "viewer/"];
    let pages = pages();
    let quoted = pages
        .iter()
        .flat_map(|(_, text)| prose(text))
        .flat_map(|line| line.split('`').skip(1).step_by(2));
    let paths: Vec<_> =
        quoted.filter(|text| folders.iter().any(|it| text.starts_with(it))).collect();
    let paths = paths.iter().filter(|path| !path.contains([' ', '*', '{']));
    let (found, missing): (Vec<&str>, Vec<&str>) =
        paths.partition(|path| root().join(path).exists());
    assert!(found.len() > 30 && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_synopsis_has_exactly_the_commands_and_flags_of_the_help() {
    let page = fs::read_to_string(root().join("docs/command-line.md")).unwrap();
    let synopses = page.split("```").nth(1).unwrap().split("\ncartwheel ").skip(1);
    let synopses: Vec<_> = synopses.filter_map(|text| text.split_once(' ')).collect();

    let overview = help(&[]);
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .take_while(|line| !line.is_empty());
    // A description that wraps is indented further.
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert_eq!(synopses.iter().map(|it| it.0).collect::<Vec<_>>(), commands);

    for (command, synopsis) in synopses {
        let shown = flags(&format!("{} --jobs --help", synopsis.replace("-o ", "--output ")));
        assert_eq!(shown, flags(&help(&[command])), "{command}");
    }
}

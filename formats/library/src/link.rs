//! The paths by which documents name other files.

/// The file that `path` names when it stands in `document`.
pub fn link(document: &str, path: &str) -> String {
    let mut names: Vec<&str> = document.split('/').collect();
    names.pop();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.join("/")
}

#[cfg(test)]
mod tests {
    use super::link;

    #[test]
    fn a_link_counts_from_its_document() {
        assert_eq!(link("a/b/course.json", "track.glb"), "a/b/track.glb");
        assert_eq!(link("a/b/course.json", "../c/./sky.glb"), "a/c/sky.glb");
        assert_eq!(link("a/course.json", r"..\..\..\mine.png"), "../../mine.png");
    }
}

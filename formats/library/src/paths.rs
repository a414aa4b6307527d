//! Paths in a library, which have `/` between their names on every system.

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

/// The last name in a path.
pub fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path up to its last dot.
pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// Whether `typed` is all of `path` or its last names, in any case and with either slash.
pub fn ends_with_names(path: &str, typed: &str) -> bool {
    let mut names = path.rsplit('/');
    let is_next = |typed: &str| names.next().map(str::to_lowercase) == Some(typed.to_lowercase());
    typed.rsplit(['/', '\\']).all(is_next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_is_whole_names() {
        let ends = |typed| ends_with_names("data/Kart/Été.spa", typed);
        assert_eq!(["été.SPA", r"kart\Été.spa", "data/Kart/Été.spa"].map(ends), [true; 3]);
        assert_eq!(["té.spa", "Kart", "a/data/Kart/Été.spa"].map(ends), [false; 3]);
    }

    #[test]
    fn a_link_counts_from_its_document() {
        assert_eq!(link("a/b/course.json", "track.glb"), "a/b/track.glb");
        assert_eq!(link("a/b/course.json", "../c/./sky.glb"), "a/c/sky.glb");
        assert_eq!(link("a/course.json", r"..\..\..\mine.png"), "../../mine.png");
    }
}

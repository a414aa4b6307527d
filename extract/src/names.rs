//! Making names from a dump fit for a file system or a terminal.

use std::collections::{HashMap, HashSet};

/// The longest name in bytes. File systems allow 255, which leaves room for further extensions.
const LONGEST_NAME: usize = 160;

/// The longest ending that is kept when a name is shortened or numbered.
const LONGEST_EXTENSION: usize = 16;

/// A file name that is legal on every system and cannot leave its folder.
///
/// A harmless name stays as it is, so applying this twice changes nothing more.
pub fn safe_name(name: &str) -> String {
    let is_forbidden = |c| is_unprintable(c) || r#"<>:"/\|?*"#.contains(c);
    let name = name.replace(is_forbidden, "_");
    let mut name = fit(&name, "");
    if is_device(&name) {
        name = fit(&format!("_{name}"), "");
    }
    // Windows drops a final dot or space. This also disarms `.` and `..`.
    if name.is_empty() || name.ends_with(['.', ' ']) {
        name.pop();
        name.push('_');
    }
    name
}

/// Text with the characters that could steer a terminal written as escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The names given out in one folder.
#[derive(Debug, Clone, Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
    /// The last number tried for each name, so that many twins do not take quadratic time.
    numbers: HashMap<String, usize>,
}

impl UniqueNames {
    /// A [safe name](safe_name) that differs from all earlier ones by more than letter case.
    /// The second `a.bin` becomes `a~2.bin`.
    pub fn claim(&mut self, name: &str) -> String {
        let name = safe_name(name);
        if self.taken.insert(fold(&name)) {
            return name;
        }
        let number = self.numbers.entry(fold(&name)).or_insert(1);
        loop {
            *number += 1;
            let numbered = fit(&name, &format!("~{number}"));
            if self.taken.insert(fold(&numbered)) {
                return numbered;
            }
        }
    }

    /// Whether [`claim`](Self::claim) would have to number this name.
    pub fn contains(&self, name: &str) -> bool {
        self.taken.contains(&fold(&safe_name(name)))
    }
}

/// Puts `mark` before the extension, and shortens the stem if the whole is too long.
fn fit(name: &str, mark: &str) -> String {
    let dot = name.rfind('.').filter(|&dot| dot > 0 && name.len() - dot <= LONGEST_EXTENSION);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let room = LONGEST_NAME - mark.len() - extension.len();
    format!("{}{mark}{extension}", &stem[..stem.floor_char_boundary(room)])
}

/// Goes through both cases, since some systems compare names in upper case and some in lower.
fn fold(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// Windows takes these names for devices, with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(port) => port.chars().count() == 1 && "0123456789¹²³".contains(port),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()),
    }
}

/// Control characters, line separators and the marks that change the direction of text.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_names_are_unchanged() {
        for name in ["course_model.nsbmd", "マリオ 1.bin", ".hidden", "console.txt", "COM10", "a~2"]
        {
            assert_eq!(safe_name(name), name);
        }
    }

    #[test]
    fn harmful_names_are_disarmed_once_and_for_all() {
        let long = format!("{}.nsbmd", "é".repeat(300));
        let shortened = format!("{}.nsbmd", "é".repeat(77));
        let padded_device = format!("nul{}x.a", " ".repeat(300));
        let shortened_device = format!("_nul{}.a", " ".repeat(154));
        for (name, safe) in [
            ("", "_"),
            (".", "_"),
            ("..", "._"),
            ("/etc/x", "_etc_x"),
            (r"C:\a", "C__a"),
            ("a\x1b[2J\u{202E}", "a_[2J_"),
            ("end. ", "end._"),
            ("Con", "_Con"),
            ("lpt1 .tar.gz", "_lpt1 .tar.gz"),
            (&long, &shortened),
            (&padded_device, &shortened_device),
        ] {
            assert_eq!(safe_name(name), safe);
            assert_eq!(safe_name(safe), safe);
        }
    }

    #[test]
    fn twins_are_numbered_whatever_their_case() {
        let mut names = UniqueNames::default();
        let claimed = ["a.bin", "A~2.bin", "A.BIN", "a.bin", "?", "*"].map(|n| names.claim(n));
        assert_eq!(claimed, ["a.bin", "A~2.bin", "A~3.BIN", "a~4.bin", "_", "_~2"]);
        assert!(names.contains("A~4.bin") && !names.contains("b"));
    }

    #[test]
    fn escapes_reach_a_terminal_as_text() {
        assert_eq!(printable("é\x1b[2J\n\u{202E}"), r"é\u{1b}[2J\n\u{202e}");
    }
}

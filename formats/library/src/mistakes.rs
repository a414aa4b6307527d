//! Puts a mistake in edited JSON into the words of whoever edited it.

use std::fmt::Display;

const QUOTED_CHARACTERS: usize = 20;

/// What serde calls each type of number, and what that means.
const NUMBERS: [(&str, &str); 10] = [
    ("u8", "a whole number from 0 to 255"),
    ("i8", "a whole number from -128 to 127"),
    ("u16", "a whole number from 0 to 65535"),
    ("i16", "a whole number from -32768 to 32767"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("i32", "a whole number from -2147483648 to 2147483647"),
    ("usize", "a whole number from 0"),
    ("i64", "a whole number"),
    ("f32", "a number"),
    ("f64", "a number"),
];

/// `message` describes `error`, which arose in `text`.
pub(crate) fn explain(message: &impl Display, error: &serde_json::Error, text: &str) -> String {
    let message = NUMBERS.iter().fold(message.to_string(), |message, (name, meaning)| {
        message.replace(&format!("expected {name} at"), &format!("expected {meaning} at"))
    });
    let line = text.lines().nth(error.line().saturating_sub(1)).filter(|_| error.is_syntax());
    match line.and_then(|line| line.get(error.column().checked_sub(1)?..)) {
        Some(rest) if !rest.is_empty() => {
            format!(
                "{message}, before {:?}",
                String::from_iter(rest.chars().take(QUOTED_CHARACTERS))
            )
        }
        _ => message,
    }
}

/// The text with spaces for each `.0` that ends a number, if it has any. Columns stay as they were.
pub(crate) fn without_empty_fractions(text: &str) -> Option<String> {
    let (mut plain, mut at, mut is_quoted) = (text.as_bytes().to_vec(), 0, false);
    while let Some(&byte) = plain.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => is_quoted ^= true,
            b'.' if !is_quoted => {
                let end = at + 1 + plain[at + 1..].iter().take_while(|&&it| it == b'0').count();
                if end > at + 1 && !plain.get(end).is_some_and(u8::is_ascii_alphanumeric) {
                    plain[at..end].fill(b' ');
                }
            }
            _ => {}
        }
        at += 1;
    }
    String::from_utf8(plain).ok().filter(|plain| plain != text)
}

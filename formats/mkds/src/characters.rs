//! The game's characters and their karts.

/// A driver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// The name of its folders.
    pub folder: &'static str,
    /// The two letters in its models' names.
    pub code: &'static str,
    /// Its English name.
    pub title: &'static str,
}

/// Every character, in the game's order.
pub const CHARACTERS: [Character; 13] = [
    Character { folder: "mario", code: "MR", title: "Mario" },
    Character { folder: "donkey", code: "DK", title: "Donkey Kong" },
    Character { folder: "kinopio", code: "KO", title: "Toad" },
    Character { folder: "koopa", code: "KP", title: "Bowser" },
    Character { folder: "peach", code: "PC", title: "Peach" },
    Character { folder: "wario", code: "WR", title: "Wario" },
    Character { folder: "yoshi", code: "YS", title: "Yoshi" },
    Character { folder: "luigi", code: "LG", title: "Luigi" },
    Character { folder: "karon", code: "KA", title: "Dry Bones" },
    Character { folder: "daisy", code: "DS", title: "Daisy" },
    Character { folder: "waluigi", code: "WL", title: "Waluigi" },
    Character { folder: "robo", code: "RB", title: "R.O.B." },
    Character { folder: "heyho", code: "HH", title: "Shy Guy" },
];

/// Each character has three karts, but for the last, who has one.
pub const KART_COUNT: usize = 37;

/// The owner of a kart, and the letter in its model's name.
pub(crate) fn kart_owner(kart: usize) -> Option<(Character, char)> {
    (kart < KART_COUNT).then(|| (CHARACTERS[kart / 3], ['a', 'b', 'c'][kart % 3]))
}

/// A kart's name, such as `Mario b`.
pub(crate) fn kart_name(kart: usize) -> Option<String> {
    kart_owner(kart).map(|(owner, letter)| format!("{} {letter}", owner.title))
}

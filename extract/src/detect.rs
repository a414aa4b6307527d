//! What a file is, by its first bytes and, failing that, by its name.

use cartwheel_library::Format;
use cartwheel_mkds::kcl::is_kcl;
use cartwheel_nitro::rom::{Header, is_banner, is_rom};

/// How many of a file's first bytes decide its format. A banner needs the most.
pub(crate) const HEAD_SIZE: usize = 0x840;

/// How a format is told.
pub(crate) enum Signature {
    /// Not by looking at it alone.
    None,
    /// A magic that begins the standard header of Nitro files.
    Nitro(&'static [u8]),
    /// Any other magic.
    Magic(&'static [u8]),
    /// A test of the first bytes and the file's length.
    Structure(fn(&[u8], u64) -> bool),
    /// By [`psx::detect`](crate::psx::detect), which also weighs the name and reads further in.
    PlayStation,
    /// Only the file's name, given in lower case.
    Name(&'static str),
}

pub(crate) fn signature(format: Format) -> Signature {
    use Signature::{Magic, Name, Nitro, Structure};
    match format {
        Format::Unknown | Format::Folder => Signature::None,
        Format::Lz10 | Format::Lz11 | Format::Huffman | Format::Rle | Format::Blz => {
            Signature::None
        }
        // A member comes first or, in an empty archive, the end of the directory.
        Format::Zip => {
            Structure(|head, _| matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]))
        }
        Format::SevenZip => Magic(b"7z\xBC\xAF\x27\x1C"),
        Format::Nds => Structure(|head, len| is_rom(head) && !is_bare_header(head, len)),
        Format::Narc => Nitro(b"NARC"),
        Format::Bnr => Structure(|head, _| is_banner(head)),
        Format::Nsbmd => Nitro(b"BMD0"),
        Format::Nsbtx => Nitro(b"BTX0"),
        Format::Nsbca => Nitro(b"BCA0"),
        Format::Nsbta => Nitro(b"BTA0"),
        Format::Nsbtp => Nitro(b"BTP0"),
        Format::Nsbma => Nitro(b"BMA0"),
        Format::Nsbva => Nitro(b"BVA0"),
        Format::Spa => Magic(b" APS"),
        Format::Ncgr => Nitro(b"RGCN"),
        Format::Nclr => Nitro(b"RLCN"),
        Format::Nscr => Nitro(b"RCSN"),
        Format::Ncer => Nitro(b"RECN"),
        Format::Nanr => Nitro(b"RNAN"),
        Format::Nftr => Nitro(b"RTFN"),
        Format::Bmg => Magic(b"MESGbmg1"),
        Format::Sdat => Nitro(b"SDAT"),
        Format::Swav => Nitro(b"SWAV"),
        Format::Swar => Nitro(b"SWAR"),
        Format::Strm => Nitro(b"STRM"),
        Format::Sbnk => Nitro(b"SBNK"),
        Format::Sseq => Nitro(b"SSEQ"),
        Format::Ssar => Nitro(b"SSAR"),
        // What tells a disc lies beyond the first bytes.
        Format::Cue | Format::RawDisc | Format::Iso | Format::Cdda => Signature::None,
        Format::Chd => Structure(|head, _| head.starts_with(b"MComprHD\0")),
        Format::PsExe => Structure(|head, _| head.starts_with(cartwheel_psx::executable::MAGIC)),
        Format::Tim | Format::Tmd | Format::Bs | Format::Xa | Format::Str => Signature::PlayStation,
        Format::Vag | Format::Vab | Format::Vh | Format::Vb => Signature::PlayStation,
        Format::Seq | Format::Sep => Signature::PlayStation,
        // The game's executable says which file is which.
        Format::ReptarExecutable
        | Format::ReptarLevel
        | Format::ReptarPlacements
        | Format::ReptarTemplates
        | Format::ReptarCollision
        | Format::ReptarModels
        | Format::ReptarModel
        | Format::ReptarHierarchies
        | Format::ReptarAnimations
        | Format::ReptarFrames
        | Format::ReptarRotations
        | Format::ReptarVram
        | Format::ReptarSprites
        | Format::ReptarSpriteSequences
        | Format::ReptarFont
        | Format::ReptarCard
        | Format::ReptarSpeechTable
        | Format::ReptarSpeech
        | Format::ReptarCinematic => Signature::None,
        Format::Kcl => Structure(is_kcl),
        Format::Nkm => Magic(b"NKMD"),
        Format::KartPhysics => Name("kartphysicalparam.bin"),
        Format::CharacterPhysics => Name("charphysicalparam.bin"),
        Format::KartOffsets => Name("kartoffsetdata.bin"),
        Format::CpuParams => Name("kartaiparam.bin"),
        Format::ObjectTable => Name("grpconf.tbl"),
    }
}

/// Tools, this one included, save a cartridge's header by itself. That is no cut cartridge.
fn is_bare_header(head: &[u8], len: u64) -> bool {
    let ends_before_program = |header: Header| len <= header.arm9.offset.into();
    matches!(len, 0x160 | 0x200 | 0x1000 | 0x4000)
        && Header::read(head).is_ok_and(ends_before_program)
}

pub(crate) fn magic(format: Format) -> Option<&'static [u8]> {
    match signature(format) {
        Signature::Nitro(magic) | Signature::Magic(magic) => Some(magic),
        _ => None,
    }
}

/// The format of a file of `len` bytes that starts with `head`.
pub(crate) fn by_content(head: &[u8], len: u64) -> Option<Format> {
    // Prose may begin with "NARC", but no real header is all letters.
    let is_text =
        |start: &[u8; 16]| start.iter().all(|b| b.is_ascii_graphic() || b.is_ascii_whitespace());
    let has_magic = |format: &Format| magic(*format).is_some_and(|magic| head.starts_with(magic));
    let has_structure = |format: &Format| matches!(signature(*format), Signature::Structure(fits) if fits(head, len));
    let formats = || Format::ALL.iter().copied();
    let by_magic = formats().find(has_magic).filter(|_| !head.first_chunk().is_some_and(is_text));
    by_magic.or_else(|| formats().find(has_structure))
}

/// What a file's name says about it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Claim {
    pub(crate) format: Option<Format>,
    pub(crate) is_compressed: bool,
}

impl Claim {
    pub(crate) fn of(name: &str) -> Self {
        // macOS keeps a file's attributes under the file's own name with this before it.
        if name.starts_with("._") {
            return Self::default();
        }
        let unpacked = without_compression_suffix(name);
        let is_compressed = unpacked.len() < name.len();
        let name = unpacked.to_ascii_lowercase();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if extension == "carc" {
            return Self { format: Some(Format::Narc), is_compressed: true };
        }
        let is_named = |format: &Format| match signature(*format) {
            Signature::None => false,
            Signature::Name(whole) => name == whole,
            _ => extension == format.name(),
        };
        Self { format: Format::ALL.iter().copied().find(is_named), is_compressed }
    }
}

/// `low.nsbmd` for `low.nsbmd.lz`.
pub(crate) fn without_compression_suffix(name: &str) -> &str {
    const SUFFIXES: [&str; 6] = ["lz", "lz10", "lz11", "lz77", "huff", "rle"];
    let is_suffix = |text: &str| SUFFIXES.iter().any(|suffix| suffix.eq_ignore_ascii_case(text));
    match name.rsplit_once('.') {
        Some((stem, suffix)) if !stem.is_empty() && is_suffix(suffix) => stem,
        _ => name,
    }
}

/// The extension for a file that came without a name.
pub(crate) fn extension(format: Format) -> &'static str {
    match signature(format) {
        Signature::None | Signature::Name(_) => "bin",
        _ => format.name(),
    }
}

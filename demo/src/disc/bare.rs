//! A disc with none of the demo on it, for stages of one's own.

use cartwheel_core::Result;
use cartwheel_psx::executable::ExecutableBuilder;
use cartwheel_psx::iso9660::{Content, DiscBuilder, DiscImage};

use super::Master;

/// A disc in the game's layout, with an executable and files by their paths below `DATA`. The
/// executable's file table is filled in.
pub fn bare_disc(program: ExecutableBuilder, files: Vec<(String, Content)>) -> Result<DiscImage> {
    let mut master = Master { disc: DiscBuilder::new("STAGES"), program };
    for (path, content) in files {
        master.disc.add(&format!("DATA/{path}"), content)?;
    }
    master.finish()
}

//! A particle archive as JSON, with a PNG for each texture.

use cartwheel_core::{Result, Warnings};
use cartwheel_export::png;
use cartwheel_nitro::spa::Spa;

use crate::catalog::File;
use crate::output::Output;

pub(crate) fn archive(file: &File, output: &mut Output) -> Result<()> {
    let mut spa = Spa::read(&file.bytes()?, &mut output.warnings)?;
    for index in 0..spa.textures.len() {
        // Reading has already warned of each texture that has no defined picture.
        if let Ok(picture) = spa.picture(index, &mut Warnings::new()) {
            let path =
                output.write_member(&format!("texture_{index:03}.png"), png::encode(&picture));
            spa.textures[index].image = Some(output.link(&path));
        }
    }
    output.write_json(&spa);
    Ok(())
}

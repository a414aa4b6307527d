//! One lossless document, back to its file.

use std::path::Path;

use cartwheel_core::{Result, Warnings};
use cartwheel_export::png;
use cartwheel_library::{Document, Format, from_json, read_whole, reformat};
use cartwheel_mkds::kcl::Kcl;
use cartwheel_mkds::nkm::Nkm;
use cartwheel_mkds::tables;
use cartwheel_nitro::bmg::Bmg;
use cartwheel_nitro::spa::Spa;

use super::{Error, Packed, is_called, unfit};

const TEXTURE_MEMORY: usize = 512 << 10;

/// The formats whose JSON is all that there is to them.
pub(super) const PACKABLE: [Format; 9] = [
    Format::Spa,
    Format::Nkm,
    Format::Kcl,
    Format::Bmg,
    Format::KartPhysics,
    Format::CharacterPhysics,
    Format::KartOffsets,
    Format::CpuParams,
    Format::ObjectTable,
];

/// The console's file for the document in `file`. A particle archive takes its PNGs too.
pub fn document(file: &Path) -> Result<Packed, Error> {
    let (text, mut warnings) = (read_whole(file)?, Warnings::new());
    macro_rules! written {
        ($type:ty) => {
            written!($type, from_json::<$type>(&text, file)?)
        };
        ($type:ty, $value:expr) => {
            checked($value.write(), <$type>::read, &mut warnings)
        };
    }
    let kind = reformat(&text, file).map_err(|error| match is_called(file, "json") {
        true => error.into(),
        false => unfit(file, "it is no document; pack takes the .json that convert wrote"),
    })?;
    let bytes = match kind.0 {
        Spa::KIND => written!(Spa, repainted(from_json(&text, file)?, file, &mut warnings)?),
        Nkm::KIND => written!(Nkm),
        Kcl::KIND => written!(Kcl),
        Bmg::KIND => written!(Bmg),
        tables::KartPhysicsTable::KIND => written!(tables::KartPhysicsTable),
        tables::CharacterPhysicsTable::KIND => written!(tables::CharacterPhysicsTable),
        tables::KartOffsetsTable::KIND => written!(tables::KartOffsetsTable),
        tables::CpuParamsTable::KIND => written!(tables::CpuParamsTable),
        tables::ObjectTable::KIND => written!(tables::ObjectTable),
        other => {
            return Err(unfit(
                file,
                format!(
                    "its kind is {other:?}, and only spa, nkm, kcl, bmg and the kart tables can be packed"
                ),
            ));
        }
    };
    let warnings = warnings
        .into_vec()
        .into_iter()
        .map(|warning| format!("{}: {warning}", file.display()))
        .collect();
    Ok(Packed {
        bytes: bytes.map_err(|error| unfit(file, error.message()))?,
        warnings,
        ..Packed::default()
    })
}

/// Reading a new file again finds what the console would trip on, such as an index that leads nowhere.
fn checked<T>(
    written: Result<Vec<u8>>,
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    warnings: &mut Warnings,
) -> Result<Vec<u8>> {
    written.and_then(|bytes| read(&bytes, warnings).map(|_| bytes))
}

fn repainted(mut spa: Spa, file: &Path, warnings: &mut Warnings) -> Result<Spa, Error> {
    // All are read first, since one that shares another's texels changes when that one does.
    let pictures = spa.textures.iter().enumerate().map(|(index, texture)| {
        let Some(image) = &texture.image else { return Ok(None) };
        let path = file.with_file_name("").join(image.replace('\\', "/"));
        match spa.picture(index, &mut Warnings::new()) {
            Ok(stored) if !path.exists() => {
                warnings.push(format!(
                    "textures[{index}]: {image} is missing, so the JSON's own texels are used"
                ));
                Ok(Some(stored))
            }
            _ => png::decode(&read_whole(&path)?)
                .map(Some)
                .map_err(|error| unfit(&path, error.message())),
        }
    });
    let pictures = pictures.collect::<Result<Vec<_>, Error>>()?;
    for (index, picture) in
        pictures.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)))
    {
        spa.repaint(index, picture, warnings).map_err(|error| unfit(file, error.message()))?;
    }
    let bytes: usize = spa.textures.iter().map(|texture| texture.texels.len()).sum();
    if bytes > TEXTURE_MEMORY {
        warnings.push(format!("its textures take {bytes} bytes, and the console has {TEXTURE_MEMORY} for all of a scene's"));
    }
    Ok(spa)
}

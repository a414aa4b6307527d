//! The library's documents, as a user may have edited them: loaded, and packed.
#![no_main]

use cartwheel_core::Warnings;
use cartwheel_library::{from_json, reformat};
use cartwheel_mkds::{kcl, nkm, tables};
use cartwheel_nitro::{bmg, spa};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = "input".as_ref();
    let Ok((_, text)) = reformat(bytes, file) else { return };
    reformat(&text, file).unwrap();
    macro_rules! pack {
        ($($type:ty),*) => {$(
            if let Ok(Ok(written)) = from_json::<$type>(bytes, file).map(|value| value.write()) {
                let _ = <$type>::read(&written, &mut Warnings::new());
            }
        )*};
    }
    pack!(bmg::Bmg, kcl::Kcl, nkm::Nkm, spa::Spa, tables::ObjectTable, tables::KartPhysicsTable);
});

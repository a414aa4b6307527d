//! What the targets share. A target fails on a panic, an overflow, a hang or a huge allocation.

use cartwheel_convert::Options;
use cartwheel_extract::{Entry, MemoryStore};

/// Makes rayon work on the fuzzer's own thread, so that an input always takes the same path.
pub fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Takes files through to their outputs.
pub fn convert(inputs: &[Entry]) {
    cartwheel_convert::convert(inputs, &Options::default(), &MemoryStore::default(), &|_, _| {})
        .unwrap();
}

/// Reads the bytes as each type. What a writer then makes must be readable.
#[macro_export]
macro_rules! read_and_write {
    ($bytes:expr, $($type:ty),* $(,)?) => {{$(
        let warnings = &mut cartwheel_core::Warnings::new();
        if let Ok(written) = <$type>::read($bytes, warnings).and_then(|value| value.write()) {
            <$type>::read(&written, warnings).expect(stringify!($type));
        }
    )*}};
}

/// Reads the bytes as each lossless type, which must give the same bytes back through its JSON.
#[macro_export]
macro_rules! come_back {
    ($bytes:expr, $($type:ty),* $(,)?) => {{$(
        let mut warnings = cartwheel_core::Warnings::new();
        if let (Ok(value), None) = (<$type>::read($bytes, &mut warnings), warnings.damage()) {
            let text = cartwheel_library::to_json(&value);
            let again: $type = cartwheel_library::from_json(&text, "input".as_ref()).unwrap();
            assert!(again.write().unwrap() == $bytes, stringify!($type));
        }
    )*}};
}

//! Checks Cartwheel's decoders against outside files and tools.
//!
//! The checks are the ignored tests in `tests/outside`, and the benchmarks in `benches`.

//! Checks Cartwheel's decoders against outside files and tools.

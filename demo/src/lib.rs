//! Authors Cartwheel's demo cartridge.

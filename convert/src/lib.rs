//! Pairs the files of a dump and writes them as glTF, PNG, JSON, WAV and MIDI.

"""Writes a sound archive with ndspy, to the path that is given."""

import sys
from pathlib import Path
from typing import Any

from ndspy import (
    WaveType,
    soundArchive,
    soundBank,
    soundSequence,
    soundSequenceArchive,
    soundStream,
    soundWave,
    soundWaveArchive,
)

# ndspy has no annotations.
events: Any = soundSequence
banks: Any = soundBank
effects: Any = soundSequenceArchive
archives: Any = soundArchive
streams: Any = soundStream
waves: Any = soundWave
wave_archives: Any = soundWaveArchive

sdat = archives.SDAT()
note = events.NoteSequenceEvent(60, 100, 48)
tune = [events.TempoSequenceEvent(150), note, events.JumpSequenceEvent(note)]
sdat.sequences.append(("TUNE", events.SSEQ.fromEvents(tune)))

blip = [events.NoteSequenceEvent(72, 90, 6), events.EndTrackSequenceEvent()]
slots = [("BLIP", effects.SSARSequence(blip[0]))]
sdat.sequenceArchives.append(("FX", effects.SSAR.fromEventsAndSequences(blip, slots)))

voices = [banks.NoteDefinition(wave) for wave in (0, 1)]
regions = [banks.RegionalInstrument.Region(*pair) for pair in zip((59, 127), voices, strict=True)]
programs = [banks.RangeInstrument(36, voices), None, banks.RegionalInstrument(regions)]
sdat.banks.append(("BAND", banks.SBNK.fromInstruments(programs, waveArchiveIDs=[0])))

adpcm = bytes.fromhex("0000000077f7803c")
wave = waves.SWAV.fromData(adpcm, waveType=WaveType.ADPCM, totalLength=2)
sdat.waveArchives.append(("WAVES", wave_archives.SWAR.fromWaves([wave])))

stream = streams.STRM.fromChannels([[b"\1\0\2\0", b"\3\0\4\0"], [b"\5\0\6\0", b"\7\0\x08\0"]])
stream.waveType = WaveType.PCM16
stream.samplesPerBlock = stream.samplesInLastBlock = 2
sdat.streams.append(("VOICE", stream))

Path(sys.argv[1]).write_bytes(sdat.save())

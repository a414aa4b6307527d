"""Prints what mido reads from a MIDI file, as JSON."""

import json
import sys

import mido

if __name__ == "__main__":
    song = mido.MidiFile(sys.argv[1])
    tick, notes, markers = 0, [], {}
    for message in mido.merge_tracks(song.tracks):
        tick += message.time
        if message.type == "note_on":
            notes.append([tick, message.channel, message.note, message.velocity])
        elif message.type == "marker":
            markers[message.text] = tick
    print(json.dumps({"seconds": song.length, "ticks": tick, "notes": notes, "markers": markers}))

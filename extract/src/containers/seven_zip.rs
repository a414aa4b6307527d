//! The members of a 7z archive.

use std::io::Read;

use cartwheel_core::{Error, ErrorKind, Result};
use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, EncoderMethod, Password};

use super::{Member, encrypted, stream_error};
use crate::opener::Opener;
use crate::{Blob, Entry};

/// Room for the dictionary of 7-Zip's strongest preset.
const DECODER_KIB: usize = 384 << 10;

pub(crate) fn members(entry: &mut Entry, opener: &Opener) -> Result<Vec<Member>> {
    let (mut source, password) = (entry.content.reader(), Password::empty());
    let archive = Archive::read_with_memory_limit(&mut source, &password, DECODER_KIB)
        .map_err(|error| archive_error(error, entry.content.len()))?;
    archive.files.iter().try_for_each(|file| opener.charge(file.size))?;

    let is_empty_file = |file: &&ArchiveEntry| !file.has_stream && !file.is_directory;
    let empty_files = archive.files.iter().filter(is_empty_file);
    let mut files: Vec<_> =
        empty_files.map(|file| (file.name.clone(), Ok(Blob::default()))).collect();
    for block in 0..archive.blocks.len() {
        let decoder = BlockDecoder::new_with_memory_limit(
            1,
            DECODER_KIB,
            block,
            &archive,
            &password,
            &mut source,
        );
        let with_data = decoder.entries().iter().filter(|file| file.has_stream);
        let names: Vec<String> = with_data.map(|file| file.name.clone()).collect();
        let mut blobs = Vec::new();
        let outcome = decoder.for_each_entries(&mut |file, stream: &mut dyn Read| {
            if file.has_stream {
                blobs.push(opener.spool.keep_stream(stream, file.size)?);
            }
            Ok(true)
        });
        // The files of a block are one stream, so damage costs all that follow it.
        let loss = outcome.err().map(|error| archive_error(error, archive.pack_pos()));
        if blobs.len() == names.len() {
            entry.error = entry.error.take().or(loss.clone());
        }
        let outcomes = blobs.into_iter().map(Ok).chain(loss.into_iter().map(Err).cycle());
        files.extend(names.into_iter().zip(outcomes));
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(files.into_iter().map(|(name, blob)| Member::unpacked(&name, blob)).collect())
}

fn archive_error(error: sevenz_rust2::Error, offset: u64) -> Error {
    use sevenz_rust2::Error::{Io, MaxMemLimited, PasswordRequired, UnsupportedCompressionMethod};
    match error {
        Io(error, _) => stream_error(error, offset),
        sevenz_rust2::Error::Other(cause) => stream_error(std::io::Error::other(cause), offset),
        PasswordRequired => encrypted(),
        UnsupportedCompressionMethod(name) if name == EncoderMethod::AES256_SHA256.name() => {
            encrypted()
        }
        UnsupportedCompressionMethod(name) => {
            let message = format!("it uses the method {name}; unpack it with another program");
            Error::new(ErrorKind::Unsupported, message)
        }
        MaxMemLimited { .. } => {
            Error::over_limit(format!("it needs more than {DECODER_KIB} KiB to unpack"))
        }
        other => stream_error(std::io::Error::other(other), offset),
    }
}

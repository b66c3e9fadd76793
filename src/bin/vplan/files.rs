//! Input and output. A file is replaced whole or not at all, and a closed pipe is no error.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::Failure;

/// More than the parser accepts, so that it reports the limit, yet an endless stream ends.
const LONGEST_READ: u64 = 65 << 20;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(LONGEST_READ).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes to a file, or else to standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    if let Some(path) = path
        && !is_standard_stream(path)
    {
        return replace(path, bytes).map_err(|error| Failure::at(path.display(), error));
    }
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::at("<stdout>", error)),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe has no old contents to keep, and must not be renamed over.
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_file_name(format!(".vplan-{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let finish = || {
        file.write_all(bytes)?;
        if let Some(old) = existing {
            file.set_permissions(old.permissions())?;
        }
        fs::rename(&draft, &path)
    };
    let outcome = finish();
    if outcome.is_err() {
        fs::remove_file(&draft).ok();
    }
    outcome
}

//! Reading and writing files, with errors that name the file and the place.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// No file that navlab reads may be larger than this.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Something wrong with a file: `level.ron:12:5: the cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column, counted from 1.
    pub column: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl FileError {
    /// An error whose file and place are still to be named.
    pub fn new(cause: impl ToString) -> Self {
        Self { path: PathBuf::new(), line: None, column: None, cause: cause.to_string() }
    }

    /// The same error on a line.
    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same error at a byte of a text.
    pub fn at_byte(self, text: &str, offset: usize) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
        Self { column: Some(column), ..self.on_line(before.matches('\n').count() + 1) }
    }

    /// The same error in a file, unless it names one already.
    pub fn in_file(self, path: &Path) -> Self {
        if self.path.as_os_str().is_empty() { Self { path: path.into(), ..self } } else { self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        [self.line, self.column].iter().flatten().try_for_each(|place| write!(f, ":{place}"))?;
        write!(f, ": {}", self.cause)
    }
}

/// Reads a file that is within the limit of size.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        // The second test is for pipes and devices, which have no size.
        if file.metadata()?.len() > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
        {
            return Err(io::Error::other(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(|error| FileError::new(error).in_file(path))
}

/// Reads a text file: UTF-8, or what its byte-order mark says. Its lines end in `\n`, however they were saved.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    match encoding_rs::UTF_8.decode(&read_bytes(path)?) {
        (text, _, false) => Ok(with_plain_line_ends(&text)),
        (text, _, true) => {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            Err(FileError::new("this is not UTF-8 text").at_byte(&text, offset).in_file(path))
        }
    }
}

/// The same text with `\n` for each `\r\n` or `\r`.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Writes a file beside its place and then moves it there, so that a failure leaves the old one whole.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), FileError> {
    replace(path, write).map_err(|error| FileError::new(format!("cannot write: {error}")).in_file(path))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        // A pipe or a device is there to be written to, not replaced.
        Some(old) if !old.is_file() => return fill(&File::create(path)?),
        _ => {}
    }
    // Through a symbolic link, the file that it points to is replaced and the link stays.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let new = tempfile::Builder::new().prefix(".navlab-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(target).map(drop).map_err(|failure| failure.error)
}

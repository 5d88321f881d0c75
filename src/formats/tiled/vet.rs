//! Checks Tiled's files on their way to the `tiled` crate, which trusts every size that they claim.
//!
//! Each layer's tiles are unpacked here, no further than its stated size, and passed on as CSV. That also covers the
//! `<tile>` elements of the XML encoding, which the crate does not read.

use std::collections::HashMap;
use std::error::Error;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesStart, Event};

use crate::formats::report;
use crate::geometry::MAX_COORDINATE;
use crate::machine::Progress;
use crate::scene::{FileError, read_text};

/// The most cells of all layers together, and the most tiles of all tilesets.
const MAX_CELLS: u64 = 1 << 25;
const MAX_TILES: u64 = 1 << 20;
/// The crate keeps an infinite layer in chunks of this many cells, however small the file's own are.
const CHUNK_CELLS: u64 = 256;
const MAX_DEPTH: usize = 64;
/// A file that is asked for more often than this refers to itself.
const MAX_READS: u32 = 32;
/// A flag that only hexagonal maps use, and that the crate would take for a part of the tile's number.
const HEXAGONAL_TURN: u32 = 1 << 28;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

pub fn load(path: &Path, progress: &Progress) -> Result<tiled::Map, FileError> {
    let files = Files { progress, reads: HashMap::new(), cells: 0, tiles: 0 };
    tiled::Loader::with_reader(files).load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => err.downcast().map_or_else(FileError::new, |own| *own),
        error => FileError::new(format!("this is not a valid Tiled map: {error}")),
    })
}

struct Files<'a> {
    progress: &'a Progress,
    reads: HashMap<PathBuf, u32>,
    cells: u64,
    tiles: u64,
}

impl tiled::ResourceReader for Files<'_> {
    type Resource = Cursor<Vec<u8>>;
    type Error = FileError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, FileError> {
        let text = read_text(path)?;
        let reads = self.reads.entry(path.canonicalize().unwrap_or_default()).or_default();
        *reads += 1;
        if *reads > MAX_READS {
            return Err(FileError::new("this file refers to itself").in_file(path));
        }
        if text.trim_start().starts_with('{') {
            return Err(FileError::new("Tiled's JSON is not supported; save it as .tmx, .tsx or .tx").in_file(path));
        }
        let mut xml = quick_xml::Reader::from_str(&text);
        xml.expand_empty_elements(true);
        let mut copy = Vetting {
            files: self,
            out: Vec::new(),
            depth: 0,
            opened: None,
            is_infinite: false,
            cells: None,
            data: None,
        };
        match copy.all(&mut xml) {
            Ok(()) => Ok(Cursor::new(copy.out)),
            Err(cause) => Err(FileError::new(cause).at_byte(&text, xml.buffer_position()).in_file(path)),
        }
    }
}

/// The tiles of a layer, or of one of its chunks, as they are being read.
#[derive(Default)]
struct Data {
    encoding: String,
    compression: String,
    text: String,
    tiles: Vec<u32>,
}

/// One file, as it is checked and copied.
struct Vetting<'a, 'b> {
    files: &'a mut Files<'b>,
    out: Vec<u8>,
    depth: usize,
    /// Where the contents of the latest element begin in the copy, until an element ends.
    opened: Option<usize>,
    is_infinite: bool,
    /// The size of the tile layer or chunk that is open.
    cells: Option<u64>,
    data: Option<Data>,
}

impl Vetting<'_, '_> {
    fn all(&mut self, xml: &mut quick_xml::Reader<&[u8]>) -> Fallible {
        loop {
            let event = match xml.read_event()? {
                Event::Eof if self.depth == 0 => return Ok(()),
                Event::Eof => return Err("the file ends in the middle of an element".into()),
                Event::Start(element) => self.begin(element)?.map(Event::Start),
                Event::End(element) => self.end(element.name().as_ref())?.then_some(Event::End(element)),
                event => match (&mut self.data, &event) {
                    (Some(data), Event::Text(_) | Event::CData(_)) => {
                        data.text += std::str::from_utf8(&event)?;
                        None
                    }
                    _ => Some(event),
                },
            };
            if let Some(event) = event {
                self.pass_on(event)?;
            }
        }
    }

    /// An element with nothing in it is written as `<a/>`. Of `<tileset source=".."></tileset>` or `<point></point>`
    /// the crate takes the end for that of the parent, and silently drops all that follows.
    fn pass_on(&mut self, event: Event) -> Fallible {
        let opened = self.opened.take_if(|_| matches!(event, Event::End(_)));
        if let Some(opened) = opened.filter(|opened| self.out[*opened..].trim_ascii().is_empty()) {
            self.out.truncate(opened - ">".len());
            self.out.extend(b"/>");
        } else if !matches!(event, Event::Comment(_)) {
            quick_xml::Writer::new(&mut self.out).write_event(&event)?;
            if let Event::Start(_) = event {
                self.opened = Some(self.out.len());
            }
        }
        Ok(())
    }

    /// Returns the element to pass on, if any.
    fn begin<'a>(&mut self, mut element: BytesStart<'a>) -> Fallible<Option<BytesStart<'a>>> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep").into());
        }
        for name in ["x", "y", "width", "height", "rotation", "offsetx", "offsety", "tilewidth", "tileheight"] {
            number(&element, name)?;
        }
        for coordinate in text(&element, "points")?.split([',', ' ']).filter(|word| !word.is_empty()) {
            parse_number(coordinate, "each of its points")?;
        }
        let mut optional: &[&str] = &[];
        match (element.name().as_ref(), &mut self.data) {
            (b"tile", Some(data)) => {
                let gid = text(&element, "gid")?;
                data.tiles.push(if gid.is_empty() { 0 } else { tile(&gid)? });
                return Ok(None);
            }
            (b"map", _) => self.is_infinite = text(&element, "infinite")? == "1",
            (b"layer", _) if self.is_infinite => self.cells = Some(0),
            (b"chunk", _) if !self.is_infinite => return Err("only an infinite map has chunks".into()),
            (b"layer" | b"chunk", _) => self.claim(&element)?,
            (b"data", _) if self.cells.is_some() => {
                let (encoding, compression) = (text(&element, "encoding")?, text(&element, "compression")?);
                self.data = Some(Data { encoding, compression, ..Data::default() });
                return Ok(Some(BytesStart::new("data").with_attributes([("encoding", "csv")])));
            }
            (b"tileset", _) if text(&element, "source")?.is_empty() => {
                self.files.tiles += number(&element, "tilecount")? as u64;
                if self.files.tiles > MAX_TILES {
                    return Err(format!("the tilesets claim more than the limit of {MAX_TILES} tiles").into());
                }
                optional = &["tilecount", "columns"];
            }
            // Tiled leaves these out where the image is missing.
            (b"image", _) => optional = &["width", "height"],
            _ => {}
        }
        for name in optional {
            if text(&element, name)?.is_empty() {
                element.push_attribute((*name, "0"));
            }
        }
        Ok(Some(element))
    }

    fn claim(&mut self, element: &BytesStart) -> Fallible {
        let [width, height] = [number(element, "width")? as u64, number(element, "height")? as u64];
        self.cells = Some(width * height);
        self.files.cells += (width.max(1) * height.max(1)).max(CHUNK_CELLS);
        if self.files.cells > MAX_CELLS {
            return Err(format!("{width} by {height} tiles take the map past the limit of {MAX_CELLS} in all").into());
        }
        Ok(report(self.files.progress, format!("Unpacking {} tiles", self.files.cells)).map_err(|it| it.cause)?)
    }

    /// Returns whether to pass the element's end on.
    fn end(&mut self, name: &[u8]) -> Fallible<bool> {
        self.depth = self.depth.saturating_sub(1);
        match (name, &mut self.data) {
            (b"tile", Some(_)) => return Ok(false),
            (b"chunk" | b"data", Some(data)) => {
                let tiles = data.take(self.cells.replace(0).unwrap_or(0))?;
                for (index, tile) in tiles.into_iter().enumerate() {
                    write!(self.out, "{}{}", if index == 0 { "" } else { "," }, tile & !HEXAGONAL_TURN)?;
                }
                self.data.take_if(|_| name == b"data");
            }
            (b"layer", _) => self.cells = None,
            _ => {}
        }
        Ok(true)
    }
}

impl Data {
    fn take(&mut self, cells: u64) -> Fallible<Vec<u32>> {
        let text = std::mem::take(&mut self.text);
        let tiles: Vec<u32> = match self.encoding.as_str() {
            _ if text.trim().is_empty() => std::mem::take(&mut self.tiles),
            "csv" => text.trim().trim_end_matches(',').split(',').map(tile).collect::<Fallible<_>>()?,
            "base64" => {
                let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
                let bytes = packed.map_err(Into::into).and_then(|packed| self.unpack(&packed, 4 * (cells + 1)));
                let bytes = bytes.map_err(|cause| format!("these tiles cannot be unpacked: {cause}"))?;
                bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
            }
            other => return Err(format!("the encoding {other:?} is not supported").into()),
        };
        match tiles.len() as u64 {
            count if count < cells => Err(format!("there are {count} tiles here, but the size needs {cells}").into()),
            count if count > cells => Err(format!("there are more tiles here than the {cells} of the size").into()),
            _ => Ok(tiles),
        }
    }

    fn unpack(&self, packed: &[u8], limit: u64) -> Fallible<Vec<u8>> {
        let reader: Box<dyn Read> = match self.compression.as_str() {
            "" => Box::new(packed),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
            "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed)?),
            other => return Err(format!("the compression {other:?} is not supported").into()),
        };
        let mut bytes = Vec::new();
        reader.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn tile(word: &str) -> Fallible<u32> {
    word.trim().parse().map_err(|_| format!("expected a tile's number, found `{:.40}`", word.trim()).into())
}

/// An attribute, which is empty if it is left out.
fn text(element: &BytesStart, name: &str) -> Fallible<String> {
    let value = element.try_get_attribute(name)?.map(|found| String::from_utf8_lossy(&found.value).into());
    Ok(value.unwrap_or_default())
}

/// An attribute, which is 0 if it is left out.
fn number(element: &BytesStart, name: &str) -> Fallible<f64> {
    let text = text(element, name)?;
    if text.is_empty() { Ok(0.0) } else { parse_number(&text, name) }
}

fn parse_number(text: &str, name: &str) -> Fallible<f64> {
    let wrong = || format!("{name} must be a number within {MAX_COORDINATE:e} of 0, not `{text:.40}`").into();
    text.trim().parse::<f64>().ok().filter(|value| value.abs() <= MAX_COORDINATE).ok_or_else(wrong)
}

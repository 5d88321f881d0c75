//! The numbers behind glTF's accessors, of any type and with every range checked.

use std::cell::OnceCell;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Root};

use crate::formats::space::MAX_TRIANGLES;
use crate::scene::{FileError, read_bytes};

/// The most elements of an accessor that has no buffer, and so costs the file nothing.
const MAX_BLANK: u64 = 1 << 20;

pub fn found<'a, T>(all: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, FileError> {
    all.get(index.value()).ok_or_else(|| FileError::new(format!("it refers to {what} {index}, which does not exist")))
}

/// Loads each buffer when it is first needed, so that one with only images or animations may be missing.
pub struct Buffers<'a> {
    root: &'a Root,
    path: &'a Path,
    blob: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Result<Vec<u8>, FileError>>>,
}

/// Where a run of elements lies, and how their components are written.
struct Run {
    view: Index<View>,
    offset: u64,
    count: u64,
    kind: ComponentType,
    is_normalized: bool,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, path: &'a Path, blob: Option<&'a [u8]>) -> Self {
        Self { root, path, blob, loaded: vec![OnceCell::new(); root.buffers.len()] }
    }

    /// The elements of an accessor, which must have `N` components each.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>, FileError> {
        let accessor = found(&self.root.accessors, index, "accessor")?;
        let fault = |cause: &str| FileError::new(format!("accessor {index} {cause}"));
        let kind = match (accessor.component_type, accessor.type_) {
            (Valid(kind), Valid(shape)) if shape.multiplicity() == N => kind.0,
            _ => return Err(fault("has the wrong type for its use")),
        };
        let (count, is_normalized) = (accessor.count.0, accessor.normalized);
        if count > 3 * MAX_TRIANGLES as u64 {
            return Err(fault(&format!("claims {count} elements, past the limit of {MAX_TRIANGLES} triangles")));
        }
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.run(&Run { view, offset, count, kind, is_normalized })?,
            None if count > MAX_BLANK => return Err(fault(&format!("claims {count} elements, but has no data"))),
            None => vec![[0.0; N]; count as usize],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(elements) };
        let Valid(index_kind) = sparse.indices.component_type else {
            return Err(fault("has indices of no known type"));
        };
        let (count, view, offset) = (sparse.count.0, sparse.values.buffer_view, sparse.values.byte_offset.0);
        let values = self.run(&Run { view, offset, count, kind, is_normalized })?;
        let (view, offset) = (sparse.indices.buffer_view, sparse.indices.byte_offset.0);
        let places = self.run(&Run { view, offset, count, kind: index_kind.0, is_normalized: false })?;
        for ([place], value) in places.into_iter().zip(values) {
            *elements.get_mut(place as usize).ok_or_else(|| fault("replaces an element that it lacks"))? = value;
        }
        Ok(elements)
    }

    fn run<const N: usize>(&self, run: &Run) -> Result<Vec<[f64; N]>, FileError> {
        let view = found(&self.root.buffer_views, run.view, "buffer view")?;
        let (buffer, size) = (self.buffer(view.buffer)?, run.kind.size());
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(N * size);
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let bytes =
            buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize)?.get(run.offset as usize..));
        let element = |bytes: &[u8]| std::array::from_fn(|axis| component(&bytes[axis * size..], run));
        let whole = bytes.unwrap_or_default().chunks(stride).filter(|bytes| bytes.len() >= N * size);
        let elements: Vec<_> = whole.take(run.count as usize).map(element).collect();
        if (elements.len() as u64) < run.count {
            return Err(FileError::new(format!("buffer view {} is too short for {} elements", run.view, run.count)));
        }
        Ok(elements)
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8], FileError> {
        let Some(uri) = &found(&self.root.buffers, index, "buffer")?.uri else {
            return self.blob.ok_or_else(|| FileError::new(format!("buffer {index} has no data")));
        };
        let load = || match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
            Some((_, data)) => {
                BASE64_STANDARD.decode(data).map_err(|error| FileError::new(format!("buffer {index}: {error}")))
            }
            None if uri.contains("://") => {
                Err(FileError::new(format!("buffer {index} is at {uri:.80}, not in a file")))
            }
            None => {
                read_bytes(&self.path.with_file_name(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy()))
            }
        };
        self.loaded[index.value()].get_or_init(load).as_deref().map_err(Clone::clone)
    }
}

fn component(bytes: &[u8], run: &Run) -> f64 {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        bytes.first_chunk().copied().unwrap_or([0; N])
    }
    let (value, largest): (f64, f64) = match run.kind {
        ComponentType::I8 => (i8::from_le_bytes(first(bytes)).into(), i8::MAX.into()),
        ComponentType::U8 => (u8::from_le_bytes(first(bytes)).into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes(first(bytes)).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes(first(bytes)).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes(first(bytes)).into(), u32::MAX.into()),
        ComponentType::F32 => return f32::from_le_bytes(first(bytes)).into(),
    };
    if run.is_normalized { (value / largest).max(-1.0) } else { value }
}

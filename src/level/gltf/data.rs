//! Buffers, and the numbers that accessors pick from them.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;
use percent_encoding::percent_decode_str;

use super::meshopt;
use super::schema::{Accessor, Document, Run, item};
use crate::level::MAX_PIECES;
use crate::util::{check, text};
use crate::{Error, Result};

/// Most vertices or indices in one accessor.
const MAX_ELEMENTS: usize = 3 * MAX_PIECES;
/// Most elements that a file may claim without holding their bytes.
const MAX_ZEROS: usize = 1 << 16;

/// Reads the number at the start of some bytes.
type Decode = fn(&[u8]) -> f64;

/// Loads each buffer when geometry first needs it: one that holds only images may be absent.
pub(super) struct Data<'a> {
    pub document: &'a Document,
    folder: &'a Path,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    /// For each buffer view that is compressed.
    unpacked: Vec<OnceCell<Result<Vec<u8>>>>,
    loaded_bytes: Cell<usize>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, folder: &'a Path, binary: Option<&'a [u8]>) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let unpacked = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, folder, binary, buffers, unpacked, loaded_bytes: Cell::new(0) }
    }

    /// The elements of an accessor of type `kind`, which has `N` components.
    pub fn elements<const N: usize>(&self, index: usize, kind: &str) -> Result<Vec<[f64; N]>> {
        let accessor = item(&self.document.accessors, index, "accessors")?;
        let fault = |problem: &str| Error::read(format!("accessors[{index}] {problem}"));
        if accessor.kind != kind {
            return Err(fault(&format!("must have the type {kind}, not {}", accessor.kind)));
        }
        let Accessor { byte_offset, component_type, normalized, count, .. } = *accessor;
        check::count("elements in an accessor", count, MAX_ELEMENTS)?;
        let mut elements = match (accessor.buffer_view, &accessor.sparse) {
            (Some(buffer_view), _) => {
                self.read(&Run { buffer_view, byte_offset, component_type }, count, normalized)?
            }
            (None, Some(_)) => {
                check::count("elements in an accessor with no buffer view", count, MAX_ZEROS)?;
                vec![[0.0; N]; count]
            }
            (None, None) => return Err(fault("has no data")),
        };
        if let Some(sparse) = &accessor.sparse {
            check::count("elements in an accessor", sparse.count, MAX_ELEMENTS)?;
            let places = self.read::<1>(&sparse.indices, sparse.count, false)?;
            let values = Run { component_type, ..sparse.values };
            let values = self.read(&values, sparse.count, normalized)?;
            for ([place], value) in places.into_iter().zip(values) {
                let slot = elements.get_mut(place as usize);
                *slot.ok_or_else(|| fault("has a sparse index past its end"))? = value;
            }
        }
        Ok(elements)
    }

    fn read<const N: usize>(&self, run: &Run, count: usize, scaled: bool) -> Result<Vec<[f64; N]>> {
        let (size, largest, number) = component(run.component_type)?;
        let view = item(&self.document.buffer_views, run.buffer_view, "bufferViews")?;
        let fault = |problem| Error::read(format!("bufferViews[{}] {problem}", run.buffer_view));
        let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(N * size);
        if stride < N * size {
            return Err(fault("has a stride shorter than its elements"));
        }
        let bytes = self.view(run.buffer_view)?;
        let elements = bytes.get(run.byte_offset..).unwrap_or_default().chunks(stride).take(count);
        let scale = |value: f64| if scaled { (value / largest).max(-1.0) } else { value };
        let elements: Vec<_> = elements
            .filter(|element| element.len() >= N * size)
            .map(|element| std::array::from_fn(|at| scale(number(&element[at * size..]))))
            .collect();
        if elements.len() < count {
            return Err(fault("is too short for the elements that an accessor claims"));
        }
        Ok(elements)
    }

    /// The bytes of a buffer view, unpacked if need be.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "bufferViews")?;
        let fault = |problem: &str| Error::read(format!("bufferViews[{index}] {problem}"));
        let slice = |buffer, offset, length| {
            let bytes = self.buffer(buffer)?.get(offset..).and_then(|rest| rest.get(..length));
            bytes.ok_or_else(|| fault("reaches past its buffer; is a file cut short?"))
        };
        let Some(packed) = &view.extensions.meshopt else {
            return slice(view.buffer, view.byte_offset, view.byte_length);
        };
        let unpack = || {
            let bytes = slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
            self.count_bytes(packed.count.saturating_mul(packed.byte_stride))?;
            meshopt::unpack(packed, bytes).ok_or_else(|| fault("is not valid meshopt data"))
        };
        self.unpacked[index].get_or_init(unpack).as_deref().map_err(Clone::clone)
    }

    fn count_bytes(&self, bytes: usize) -> Result<()> {
        self.loaded_bytes.set(self.loaded_bytes.get().saturating_add(bytes));
        check::count("bytes in buffers", self.loaded_bytes.get(), text::MAX_FILE_BYTES)
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let Some(uri) = &item(&self.document.buffers, index, "buffers")?.uri else {
            return self.binary.ok_or_else(|| Error::read(format!("buffers[{index}] has no data")));
        };
        self.buffers[index].get_or_init(|| self.load(index, uri)).as_deref().map_err(Clone::clone)
    }

    fn load(&self, index: usize, uri: &str) -> Result<Vec<u8>> {
        let fault = |problem: &str| Error::read(format!("buffers[{index}] {problem}"));
        if uri.starts_with("data:") {
            let encoded = uri.split_once(";base64,").map(|(_, encoded)| encoded);
            let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
            let bytes = encoded.and_then(|text| engine.decode(text.trim_end_matches('=')).ok());
            return bytes.ok_or_else(|| fault("is not valid base64"));
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.contains(':') || name.starts_with('/') {
            return Err(fault(&format!("is at {uri:?}; give a path relative to the glTF file")));
        }
        let path = self.folder.join(&name);
        if !path.is_file() {
            return Err(fault(&format!("needs the file {name:?}; put it beside the glTF file")));
        }
        let bytes = text::read_bytes(&path)?;
        self.count_bytes(bytes.len()).map(|()| bytes)
    }
}

/// The size of a type of number, what a normalized one is divided by, and how it is read.
pub(super) fn component(component_type: u32) -> Result<(usize, f64, Decode)> {
    Ok(match component_type {
        5120 => (1, 127.0, |b| (b[0] as i8).into()),
        5121 => (1, 255.0, |b| b[0].into()),
        5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
        5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
        5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        other => return Err(Error::read(format!("{other} is no glTF component type"))),
    })
}

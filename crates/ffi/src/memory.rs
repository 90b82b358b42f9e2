//! Reads and writes the caller's memory. No other file follows a pointer.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use sidestep::Coordinates;
use sidestep::glam::Vec3;

use crate::status::{Fault, Result, SidestepStatus};
use crate::values::SidestepVec3;

/// A larger `size` is taken for a struct that was never filled in.
const MAX_SIZE: usize = 4096;

/// A struct that begins with its size as a `u32`, and has no padding.
pub(crate) trait Growing: Copy {
    /// Its size in the first release, which must be accepted for good.
    const FIRST_SIZE: usize;
}

macro_rules! growing {
    ($name:ty, $first_size:literal) => {
        impl $crate::memory::Growing for $name {
            const FIRST_SIZE: usize = $first_size;
        }
        const _: () = assert!(size_of::<$name>() >= $first_size);
    };
}
pub(crate) use growing;

fn check<T>(name: &str, pointer: *const T, count: usize, stride: usize) -> Result {
    if count == 0 {
        Ok(())
    } else if pointer.is_null() {
        Err(Fault::invalid(name, "is null"))
    } else if count > isize::MAX.unsigned_abs() / stride {
        Err(Fault::invalid(name, format!("cannot have {count} entries")))
    } else {
        Ok(())
    }
}

/// The size that the caller's first struct states.
unsafe fn stride<T: Growing>(name: &str, first: *const T, count: usize) -> Result<usize> {
    if count == 0 {
        return Ok(size_of::<T>());
    }
    check(name, first, 1, 1)?;
    // SAFETY: it is not null, so it points at a struct, which begins with a `u32`.
    let size = unsafe { first.cast::<u32>().read_unaligned() } as usize;
    if !(T::FIRST_SIZE..=MAX_SIZE).contains(&size) {
        let problem = format!("has a `size` of {size}; set it to its sizeof, {}", size_of::<T>());
        return Err(Fault::invalid(name, problem));
    }
    check(name, first, count, size).map(|()| size)
}

pub(crate) unsafe fn slice<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    check(name, first, count, size_of::<T>())?;
    if count == 0 {
        return Ok(&[]);
    }
    if !first.is_aligned() {
        return Err(Fault::invalid(name, "is not aligned for its type"));
    }
    // SAFETY: it is aligned and not null, so it is valid for its count.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

pub(crate) unsafe fn text<'a>(name: &str, first: *const c_char) -> Result<&'a str> {
    check(name, first, 1, 1)?;
    // SAFETY: it is not null, so it ends in a zero.
    let text = unsafe { CStr::from_ptr(first) }.to_str();
    text.map_err(|error| Fault::invalid(name, format!("is not UTF-8: {error}")))
}

/// A text that may be null.
pub(crate) unsafe fn optional_text<'a>(
    name: &str,
    first: *const c_char,
) -> Result<Option<&'a str>> {
    // SAFETY: the rule for pointers.
    (!first.is_null()).then(|| unsafe { text(name, first) }).transpose()
}

/// One of the game's vectors, as the library's.
pub(crate) unsafe fn vector(
    name: &str,
    it: *const SidestepVec3,
    game: Coordinates,
) -> Result<Vec3> {
    // SAFETY: the rule for pointers.
    Ok(unsafe { slice(name, it, 1)? }[0].inward(game))
}

/// Converts the caller's points into `scratch`.
pub(crate) unsafe fn points<'a>(
    (name, points, count): (&str, *const SidestepVec3, usize),
    game: Coordinates,
    scratch: &'a mut Vec<Vec3>,
) -> Result<&'a [Vec3]> {
    // SAFETY: the rule for pointers.
    let points = unsafe { slice(name, points, count)? };
    scratch.clear();
    scratch.extend(points.iter().map(|point| point.inward(game)));
    Ok(scratch)
}

/// The caller's structs, which may be older or newer than ours. `T` must be made of plain numbers.
pub(crate) struct Input<T> {
    name: &'static str,
    first: *const T,
    stride: usize,
    count: usize,
}

impl<T: Growing> Input<T> {
    pub unsafe fn new(name: &'static str, first: *const T, count: usize) -> Result<Self> {
        // SAFETY: the rule for pointers.
        Ok(Self { name, first, stride: unsafe { stride(name, first, count)? }, count })
    }

    pub unsafe fn one(name: &'static str, first: *const T) -> Result<T> {
        // SAFETY: the rule for pointers.
        unsafe { Self::new(name, first, 1) }?.get(0)
    }

    /// Fields that the caller does not know are zero, and those that we do not know must be.
    pub fn get(&self, index: usize) -> Result<T> {
        assert!(index < self.count);
        // SAFETY: `new` found `count` structs of `stride` bytes.
        let bytes = unsafe {
            std::slice::from_raw_parts(
                self.first.cast::<u8>().add(index * self.stride),
                self.stride,
            )
        };
        let (known, newer) = bytes.split_at(self.stride.min(size_of::<T>()));
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Fault::invalid(self.name, "sets a field that needs a newer library"));
        }
        // SAFETY: `known` is no longer than a `T`, and any bits are a valid one.
        unsafe {
            let mut value = std::mem::zeroed::<T>();
            known.as_ptr().copy_to_nonoverlapping((&raw mut value).cast(), known.len());
            Ok(value)
        }
    }
}

/// Room for results in the caller's memory, which need not be initialized.
pub(crate) struct Output<T> {
    first: *mut u8,
    /// The size of each, if they carry it.
    size: Option<usize>,
    capacity: usize,
    entry: PhantomData<T>,
}

impl<T: Copy> Output<T> {
    pub unsafe fn plain(name: &str, first: *mut T, capacity: usize) -> Result<Self> {
        check(name, first, capacity, size_of::<T>())?;
        Ok(Self { first: first.cast(), size: None, capacity, entry: PhantomData })
    }

    pub unsafe fn growing(name: &str, first: *mut T, capacity: usize) -> Result<Self>
    where
        T: Growing,
    {
        // SAFETY: the rule for pointers.
        let size = Some(unsafe { stride(name, first, capacity)? });
        Ok(Self { first: first.cast(), size, capacity, entry: PhantomData })
    }

    /// Does nothing beyond the capacity.
    pub fn set(&mut self, index: usize, value: T) {
        if index >= self.capacity {
            return;
        }
        let stride = self.size.unwrap_or(size_of::<T>());
        let known = stride.min(size_of::<T>());
        // SAFETY: there is room for `capacity` entries of `stride` bytes.
        unsafe {
            let entry = self.first.add(index * stride);
            entry.copy_from_nonoverlapping((&raw const value).cast(), known);
            entry.add(known).write_bytes(0, stride - known);
            if let Some(size) = self.size {
                entry.cast::<u32>().write_unaligned(size as u32);
            }
        }
    }

    /// Makes a list of it, whose length goes to `count`.
    pub unsafe fn counted(self, count: *mut usize) -> Result<List<T>> {
        // SAFETY: the rule for pointers.
        let mut count = unsafe { Output::plain("count", count, 1)? };
        count.set(0, 0);
        Ok(List { entries: self, count, length: 0 })
    }
}

/// Results whose number the caller cannot know beforehand.
pub(crate) struct List<T> {
    entries: Output<T>,
    count: Output<usize>,
    length: usize,
}

impl<T: Copy> List<T> {
    pub fn push(&mut self, value: T) {
        self.entries.set(self.length, value);
        self.length += 1;
    }

    pub fn finish(mut self) -> Result {
        self.count.set(0, self.length);
        let length = self.length;
        let capacity = self.entries.capacity;
        if length <= capacity {
            return Ok(());
        }
        let text = format!("the list has {length} entries, but there is room for {capacity}");
        Err(Fault::new(SidestepStatus::More, text))
    }

    pub fn fill(mut self, values: impl IntoIterator<Item = T>) -> Result {
        values.into_iter().for_each(|value| self.push(value));
        self.finish()
    }
}

/// Writes one result.
pub(crate) unsafe fn give<T: Copy>(
    name: &str,
    out: *mut T,
    value: impl FnOnce() -> Result<T>,
) -> Result {
    // SAFETY: the rule for pointers.
    let mut out = unsafe { Output::plain(name, out, 1)? };
    value().map(|value| out.set(0, value))
}

/// Lists the bytes of a text with its final zero. One that is cut short ends in a zero too.
pub(crate) unsafe fn give_text(
    (text, capacity, count): (*mut c_char, usize, *mut usize),
    value: impl FnOnce() -> Result<String>,
) -> Result {
    // SAFETY: the rule for pointers.
    let list = unsafe { Output::plain("text", text.cast::<u8>(), capacity)?.counted(count)? };
    let mut bytes = value()?.into_bytes();
    bytes.push(0);
    if let Some(last) = bytes.get_mut(capacity.wrapping_sub(1)) {
        *last = 0;
    }
    list.fill(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that has gained a field since its first release.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown([u32; 3]);
    growing!(Grown, 8);

    fn second(words: &[u32]) -> Result<Grown> {
        // SAFETY: each test passes two structs.
        unsafe { Input::new("it", words.as_ptr().cast::<Grown>(), 2) }?.get(1)
    }

    fn fill_second(words: &mut [u32]) {
        // SAFETY: each test passes room for two structs.
        let out = unsafe { Output::growing("it", words.as_mut_ptr().cast::<Grown>(), 2) };
        out.unwrap().set(1, Grown([0, 5, 6]));
    }

    #[test]
    fn an_older_callers_structs_are_not_overrun() {
        let mut words = [8, 1, 8, 2, 99];
        assert_eq!(second(&words).unwrap(), Grown([8, 2, 0]));
        fill_second(&mut words);
        assert_eq!(words, [8, 1, 8, 5, 99]);
    }

    #[test]
    fn a_newer_caller_may_not_set_what_would_be_ignored() {
        assert_eq!(second(&[16, 1, 1, 0, 16, 2, 3, 0]).unwrap(), Grown([16, 2, 3]));
        let mut words = [16, 1, 1, 0, 16, 2, 3, 4];
        assert!(second(&words).unwrap_err().text.contains("newer library"));
        fill_second(&mut words);
        assert_eq!(words[4..], [16, 5, 6, 0]);
    }
}

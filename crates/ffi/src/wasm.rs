//! JavaScript has no `malloc`, so it borrows ours for its arguments.

use std::alloc::{Layout, alloc, dealloc};

/// Enough for every struct of the interface.
const ALIGNMENT: usize = 8;

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()
}

/// Returns room for `bytes`, or null.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_alloc(bytes: usize) -> *mut u8 {
    // SAFETY: the layout is not empty.
    layout(bytes).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// Gives back what `sidestep_alloc(bytes)` returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_free(first: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes).filter(|_| !first.is_null()) {
        // SAFETY: it was allocated with this layout.
        unsafe { dealloc(first, layout) }
    }
}

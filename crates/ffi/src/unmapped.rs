//! The last arm of a match on one of the library's enums.

/// Stands for a variant that the match does not list. The library's version is pinned and clippy
/// demands every variant of it, so this is a bug, and must not pass for a real value.
#[track_caller]
pub(crate) fn unmapped(value: impl std::fmt::Debug) -> ! {
    unreachable!("{value:?} has no arm in this match")
}

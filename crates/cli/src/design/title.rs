//! The heading of a page or report.

/// A file's name without its folder and ending.
pub(super) fn title(path: &std::path::Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

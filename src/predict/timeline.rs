//! Finds a moment among points that are sorted by time.

/// The points before and after `time` and how far it lies between them, from 0 to 1.
/// Times outside the list, and NaN, give its nearest end twice.
pub(super) fn around<T>(points: &[T], time: f32, when: fn(&T) -> f32) -> Option<(&T, &T, f32)> {
    let next = points.partition_point(|point| when(point) <= time);
    let before = points.get(next.saturating_sub(1))?;
    Some(match points.get(next) {
        Some(after) if next > 0 => {
            (before, after, (time - when(before)) / (when(after) - when(before)))
        }
        _ => (before, before, 0.0),
    })
}

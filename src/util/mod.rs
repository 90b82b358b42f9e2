//! What every layer uses: ids, checks, errors, text, 2D math, spatial lookups and cache hints.

pub mod broadphase;
pub mod check;
pub mod coordinates;
pub mod curve;
pub mod debug;
pub mod error;
pub mod ids;
pub mod math2d;
pub mod pause;
pub mod portable;
pub mod prefetch;
pub mod random;
pub mod ring;
pub mod shared;
pub mod text;
pub mod work;

/// Puts an item at the index that was freed last, or else at the end, and returns that index.
pub(crate) fn insert_reusing<T>(items: &mut Vec<T>, free: &mut Vec<u32>, item: T) -> u32 {
    let Some(index) = free.pop() else {
        items.push(item);
        return items.len() as u32 - 1;
    };
    items[index as usize] = item;
    index
}

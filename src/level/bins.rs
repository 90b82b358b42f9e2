//! Lists the pieces over each square of ground. Most casts are short, and a few lists answer them
//! sooner than a descent through the tree does.

use glam::{UVec2, Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

/// The least width of a square, in meters.
const WIDTH: f32 = 4.0;
/// Squares are widened until there are at most this many for each piece, and along each axis.
const PER_PIECE: f32 = 8.0;
const PER_AXIS: f32 = 4096.0;
/// A piece over more squares than this, such as the ground, is tried by every cast instead.
const WIDE: u32 = 256;
/// The tree is quicker for a cast over more squares than this, or with more pieces to try.
const MAX_SQUARES: u32 = 36;
const MAX_TRIED: usize = 40;
/// A level with fewer pieces has a shallow tree, and one with more entries for each piece is crowded.
const FEWEST_PIECES: usize = 8;
const MAX_ENTRIES_PER_PIECE: usize = 32;

/// A piece's box.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))] // So that each lies in one cache line.
pub(super) struct Outline {
    pub bounds: Aabb,
    /// Whether the piece is that very box.
    pub filled: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Bins {
    origin: Vec2,
    per_meter: f32,
    size: UVec2,
    /// The pieces over square `s`, row after row, are `pieces[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    pieces: Vec<u32>,
    wide: Vec<u32>,
    outlines: Vec<Outline>,
}

impl Bins {
    /// `None` if they would not help.
    pub fn new(outlines: Vec<Outline>, whole: Aabb) -> Option<Self> {
        if outlines.len() < FEWEST_PIECES {
            return None;
        }
        let extent = whole.extents().xz();
        let width = (extent.element_product() / (PER_PIECE * outlines.len() as f32)).sqrt();
        let per_meter = width.max(WIDTH).max(extent.max_element() / PER_AXIS).recip();
        let size = (extent * per_meter).as_uvec2() + 1;
        let (starts, pieces, wide) = Default::default();
        let mut bins =
            Self { origin: whole.mins.xz(), per_meter, size, starts, pieces, wide, outlines };
        let mut entries = Vec::new();
        for (piece, Outline { bounds, .. }) in (0..).zip(&bins.outlines) {
            let (low, high) = bins.squares(bounds.mins.xz(), bounds.maxs.xz());
            if (high - low + 1).element_product() > WIDE {
                bins.wide.push(piece);
                continue;
            }
            let row = |z| (low.x..=high.x).map(move |x| (z * size.x + x, piece));
            entries.extend((low.y..=high.y).flat_map(row));
            if entries.len() > MAX_ENTRIES_PER_PIECE * bins.outlines.len() {
                return None;
            }
        }
        entries.sort_unstable();
        let start = |square| entries.partition_point(|entry| entry.0 < square) as u32;
        bins.starts = (0..=size.element_product()).map(start).collect();
        bins.pieces = entries.iter().map(|entry| entry.1).collect();
        (bins.wide.len() < MAX_TRIED).then_some(bins)
    }

    #[inline]
    fn squares(&self, low: Vec2, high: Vec2) -> (UVec2, UVec2) {
        let square = |at: Vec2| ((at - self.origin) * self.per_meter).as_uvec2().min(self.size - 1);
        (square(low), square(high))
    }

    /// Visits every piece over some ground, maybe more than once, until `each` says to stop.
    /// Returns false, having visited none, if there are too many.
    #[inline]
    pub fn visit(
        &self,
        low: Vec2,
        high: Vec2,
        mut each: impl FnMut(u32, &Outline) -> bool,
    ) -> bool {
        let (low, high) = self.squares(low, high);
        let row = |z: u32| {
            let start = |x: u32| self.starts[(z * self.size.x + x) as usize] as usize;
            &self.pieces[start(low.x)..start(high.x + 1)]
        };
        let rows = low.y..high.y + 1;
        if (high - low + 1).element_product() > MAX_SQUARES
            || rows.clone().map(|z| row(z).len()).sum::<usize>() + self.wide.len() > MAX_TRIED
        {
            return false;
        }
        for pieces in rows.map(row).chain([&self.wide[..]]) {
            for &piece in pieces {
                if !each(piece, &self.outlines[piece as usize]) {
                    return true;
                }
            }
        }
        true
    }
}

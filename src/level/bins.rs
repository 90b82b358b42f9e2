//! Lists the pieces over each square of ground. Most casts are short, and a few lists answer them
//! sooner than a descent through the tree does.

use glam::{UVec2, Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

/// The width of a square, in meters. Detailed levels get the narrower: one for about so many pieces.
const WIDTHS: [f32; 2] = [1.0, 4.0];
const PIECES_A_SQUARE: f32 = 1.5;
/// Squares are widened until there are at most this many for each piece, and along each axis.
const PER_PIECE: f32 = 8.0;
const PER_AXIS: f32 = 4096.0;
/// A piece over more squares than this, such as the ground, is tried by every cast instead.
const WIDE: u32 = 256;
/// The tree is quicker for a cast over more squares than this, or with more pieces to try.
const MAX_SQUARES: u32 = 36;
const MAX_TRIED: usize = 64;
/// A level with fewer pieces has a shallow tree, and one with more entries for each piece is crowded.
const FEWEST_PIECES: usize = 8;
const MAX_ENTRIES_PER_PIECE: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Bins {
    origin: Vec2,
    per_meter: f32,
    size: UVec2,
    /// The pieces over square `s`, row after row, are `pieces[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    pieces: Vec<BinEntry>,
    wide: Vec<BinEntry>,
}

/// A piece's box settles most casts.
#[derive(Clone, Copy, Debug)]
pub(super) struct BinEntry {
    pub piece: u32,
    pub bounds: Aabb,
}

impl Bins {
    /// `None` if they would not help.
    pub fn new(bounds: &[Aabb], whole: Aabb) -> Option<Self> {
        if bounds.len() < FEWEST_PIECES {
            return None;
        }
        let extent = whole.extents().xz();
        let area = extent.element_product() / bounds.len() as f32;
        let width = (area * PIECES_A_SQUARE).sqrt().clamp(WIDTHS[0], WIDTHS[1]);
        let per_meter =
            width.max((area / PER_PIECE).sqrt()).max(extent.max_element() / PER_AXIS).recip();
        let size = (extent * per_meter).as_uvec2() + 1;
        let (starts, pieces, wide) = Default::default();
        let mut bins = Self { origin: whole.mins.xz(), per_meter, size, starts, pieces, wide };
        let mut entries = Vec::new();
        let entry = |piece: u32| BinEntry { piece, bounds: bounds[piece as usize] };
        for (piece, own) in (0..).zip(bounds) {
            let (low, high) = bins.squares(own.mins.xz(), own.maxs.xz());
            if (high - low + 1).element_product() > WIDE {
                bins.wide.push(entry(piece));
                continue;
            }
            let row = |z| (low.x..=high.x).map(move |x| (z * size.x + x, piece));
            entries.extend((low.y..=high.y).flat_map(row));
            if entries.len() > MAX_ENTRIES_PER_PIECE * bounds.len() {
                return None;
            }
        }
        entries.sort_unstable();
        let start = |square| entries.partition_point(|entry| entry.0 < square) as u32;
        bins.starts = (0..=size.element_product()).map(start).collect();
        bins.pieces = entries.iter().map(|&(_, piece)| entry(piece)).collect();
        (bins.wide.len() < MAX_TRIED).then_some(bins)
    }

    #[inline]
    fn squares(&self, low: Vec2, high: Vec2) -> (UVec2, UVec2) {
        let square = |at: Vec2| ((at - self.origin) * self.per_meter).as_uvec2().min(self.size - 1);
        (square(low), square(high))
    }

    /// The lists of the pieces over some ground, unless there are too many. A piece may be in several.
    #[inline]
    pub fn over(&self, low: Vec2, high: Vec2) -> Option<impl Iterator<Item = &[BinEntry]>> {
        let (low, high) = self.squares(low, high);
        let rows = (low.y..high.y + 1).map(move |z| self.row(z, low.x, high.x));
        let few = (high - low + 1).element_product() <= MAX_SQUARES
            && rows.clone().map(<[_]>::len).sum::<usize>() + self.wide.len() <= MAX_TRIED;
        few.then(|| rows.chain([&self.wide[..]]))
    }

    /// The pieces over the squares of a row from `first` to `last`.
    #[inline]
    fn row(&self, z: u32, first: u32, last: u32) -> &[BinEntry] {
        debug_assert!(first <= last && last < self.size.x);
        let start = |x: u32| self.starts[(z * self.size.x + x) as usize] as usize;
        &self.pieces[start(first)..start(last + 1)]
    }
}

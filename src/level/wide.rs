//! A tree with four boxes to a node, which a ray is tried against at once. It answers sight lines.

use glam::{Vec3, Vec3A, Vec4};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, TraversalAction};

use crate::util::work;

/// Marks the number of a child that is a piece, and not a node.
const PIECE: u32 = 1 << 31;

#[derive(Clone, Debug)]
struct Node {
    /// For each axis, the least and the greatest of each box. An unused box is inside out.
    sides: [[Vec4; 2]; 3],
    children: [u32; 4],
}

/// The root comes last.
#[derive(Clone, Debug)]
pub(super) struct WideTree(Vec<Node>);

/// A box, and the number of what is in it.
type Child = (Aabb, u32);

/// A ray, as the nodes take it.
struct Ray {
    /// For each axis: which side it enters by, its start as seen by that side and by the other, and
    /// the share of it that a meter is.
    axes: [(bool, [Vec4; 2], Vec4); 3],
}

impl WideTree {
    /// Joins every other level of a binary tree with the next.
    pub fn new(binary: &Bvh) -> Self {
        // Pairs of siblings, each followed by all below the first and then all below the second.
        let mut listed = Vec::new();
        binary.traverse(|node| {
            listed.push((node.aabb(), node.leaf_data()));
            TraversalAction::Continue
        });
        let mut tree = Self(Vec::new());
        let top = tree.gather(&mut listed.chunks(2));
        tree.add(&top);
        tree.0.shrink_to_fit();
        tree
    }

    /// The children, four at most, that stand for the next pair and all below it.
    fn gather(&mut self, pairs: &mut std::slice::Chunks<(Aabb, Option<u32>)>) -> Vec<Child> {
        let pair = pairs.next().unwrap_or_default();
        let mut halves: Vec<(Aabb, Vec<Child>)> = Vec::new();
        for &(bounds, piece) in pair {
            let below = piece.map_or_else(|| self.gather(pairs), |it| vec![(bounds, it | PIECE)]);
            halves.push((bounds, below));
        }
        halves.sort_by_key(|half| half.1.len());
        let mut children = Vec::new();
        let mut left = halves.len();
        for (bounds, below) in halves {
            left -= 1;
            if children.len() + below.len() + left <= 4 {
                children.extend(below);
            } else {
                children.push((bounds, self.add(&below)));
            }
        }
        children
    }

    fn add(&mut self, children: &[Child]) -> u32 {
        let mut node = Node { sides: [[Vec4::MAX, Vec4::MIN]; 3], children: [0; 4] };
        for (place, &(bounds, number)) in children.iter().enumerate() {
            node.children[place] = number;
            for (axis, [low, high]) in node.sides.iter_mut().enumerate() {
                (low[place], high[place]) = (bounds.mins[axis], bounds.maxs[axis]);
            }
        }
        self.0.push(node);
        self.0.len() as u32 - 1
    }

    /// The first piece that `stops` a ray, of those whose boxes it comes within `reach` of.
    /// `per_step` is one over the ray's step. It adds what that takes to `work`.
    #[inline]
    pub fn find(
        &self,
        [from, per_step, reach]: [Vec3A; 3],
        work: &mut u64,
        stops: &impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let early = Vec3::from(from + reach.copysign(per_step));
        let late = Vec3::from(from - reach.copysign(per_step));
        let axis = |axis: usize| {
            let starts = [early[axis], late[axis]].map(Vec4::splat);
            (per_step[axis] < 0.0, starts, Vec4::splat(per_step[axis]))
        };
        self.descend(self.0.last()?, &Ray { axes: [axis(0), axis(1), axis(2)] }, work, stops)
    }

    fn descend(
        &self,
        node: &Node,
        ray: &Ray,
        work: &mut u64,
        stops: &impl Fn(u32) -> bool,
    ) -> Option<u32> {
        *work += work::NODE;
        let (mut enter, mut leave) = (Vec4::ZERO, Vec4::ONE);
        for (sides, &(backwards, [early, late], rate)) in node.sides.iter().zip(&ray.axes) {
            enter = enter.max((sides[usize::from(backwards)] - early) * rate);
            leave = leave.min((sides[usize::from(!backwards)] - late) * rate);
        }
        let mut met = enter.cmple(leave).bitmask();
        while met != 0 {
            let child = node.children[met.trailing_zeros() as usize % 4];
            met &= met - 1;
            let found = if child & PIECE == 0 {
                self.descend(&self.0[child as usize], ray, work, stops)
            } else {
                *work += work::PIECE;
                Some(child & !PIECE).filter(|&piece| stops(piece))
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

//! Divides a level's walkable heights into floors, so that none hides a part of itself.

use std::collections::{BTreeMap, BTreeSet};

/// Heights are counted in bands this tall, in meters.
const BAND: f32 = 0.25;
/// The main floors lie at least so many bands apart.
const APART: i32 = 10;
/// A main floor reaches so many bands below its usual height.
const DIP: i32 = 4;
/// A height with less of the walkable area than this is a ledge or a crate, not a main floor.
const MIN_SHARE: f32 = 0.03;
/// A border between floors keeps so many bands from the ground above and below it.
const CLEAR: i32 = 1;

/// In meters.
#[derive(Clone, Copy)]
pub(super) struct Story {
    /// The height of most of it.
    pub height: f32,
    pub bottom: f32,
}

impl Story {
    pub fn at(height: f32) -> Self {
        Self { height, bottom: height - DIP as f32 * BAND }
    }
}

#[derive(Default)]
pub(super) struct Stories {
    /// The most places that each band has had.
    counts: BTreeMap<i32, usize>,
    /// The bands of each ground, and of other ground right under it.
    stacks: BTreeSet<(i32, i32)>,
}

impl Stories {
    /// Takes one state of the level: the walkable heights over each spot.
    pub fn add<'a>(&mut self, columns: impl IntoIterator<Item = &'a Vec<f32>>) {
        let mut counts: BTreeMap<i32, usize> = BTreeMap::new();
        let mut bands = Vec::new();
        for column in columns {
            bands.clear();
            bands.extend(column.iter().map(|height| (height / BAND).round() as i32));
            bands.sort_unstable();
            bands.iter().for_each(|&band| *counts.entry(band).or_default() += 1);
            let pairs = bands.windows(2).map(|pair| (pair[1], pair[0]));
            self.stacks.extend(pairs.filter(|(upper, lower)| upper - lower >= 2 * CLEAR));
        }
        for (band, count) in counts {
            let most = self.counts.entry(band).or_default();
            *most = count.max(*most);
        }
    }

    /// Lowest first. There is always one.
    pub fn all(&self) -> Vec<Story> {
        let mut borders: BTreeSet<i32> =
            self.main_bands().iter().skip(1).map(|it| it - DIP).collect();
        // Going up, a border as high as it may be parts the most.
        for &(upper, lower) in &self.stacks {
            if borders.range(lower + CLEAR..=upper - CLEAR).next().is_none() {
                borders.insert(upper - CLEAR);
            }
        }
        let bottoms = [i32::MIN].into_iter().chain(borders.iter().copied());
        let tops = borders.iter().copied().chain([i32::MAX]);
        let story = |(bottom, top)| {
            let (&usual, _) = self.counts.range(bottom..top).rev().max_by_key(|it| it.1)?;
            let bottom = if bottom == i32::MIN { usual - DIP } else { bottom };
            Some(Story { height: usual as f32 * BAND, bottom: bottom as f32 * BAND })
        };
        let stories: Vec<_> = bottoms.zip(tops).filter_map(story).collect();
        if stories.is_empty() { vec![Story::at(0.0)] } else { stories }
    }

    /// The most common bands that lie far enough apart.
    fn main_bands(&self) -> BTreeSet<i32> {
        let least = self.counts.values().sum::<usize>() as f32 * MIN_SHARE;
        let mut bands: Vec<_> = self.counts.iter().collect();
        bands.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut main = BTreeSet::new();
        for (&band, &count) in bands {
            let is_apart = main.range(band - APART + 1..band + APART).next().is_none();
            if is_apart && (main.is_empty() || count as f32 >= least) {
                main.insert(band);
            }
        }
        main
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_cellar_gets_a_floor_of_its_own() {
        let mut columns = vec![vec![0.0]; 1000];
        columns.push(vec![0.0, -3.6]);
        let mut stories = Stories::default();
        stories.add(&columns);
        let [cellar, hall] = stories.all()[..] else { panic!("there are not two floors") };
        assert!(cellar.height == -3.5 && (-3.6..0.0).contains(&hall.bottom) && hall.height == 0.0);
    }
}

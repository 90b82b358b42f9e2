//! What `survive`, `intercept`, `crowd` and `tactics` share: maps, seeded scenes on all cores, and their statistics.

mod dice;
mod failures;
mod maps;
mod share;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub use dice::Dice;
pub use failures::Failure;
pub use maps::Map;
pub use share::{Share, gap_closed};

/// The flags of `survive`, `intercept`, `crowd` and `tactics`.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "survive, intercept, crowd and tactics")]
pub struct Flags {
    /// Scenes in a row, split evenly over the maps.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    scenes: Option<u32>,
    /// Runs only this row. May be repeated.
    #[arg(long, value_name = "NAME")]
    row: Vec<String>,
    /// Runs only on this map: open, indoor, street, floors or a level file. May be repeated.
    #[arg(long, value_name = "NAME|FILE")]
    map: Vec<String>,
    /// Writes each scene that was lost but could be won to this folder, as a scenario.
    #[arg(long, value_name = "DIR")]
    failures: Option<PathBuf>,
}

impl Flags {
    /// The rows that were asked for, in the order of `all`.
    pub fn rows<R: ValueEnum + Copy>(&self) -> Result<Vec<R>> {
        let all = R::value_variants();
        let names: Vec<String> = all.iter().map(name_of).collect();
        for row in &self.row {
            ensure!(names.contains(row), "no row is named {row:?}; use {}", names.join(", "));
        }
        let wanted = |row: &R| self.row.is_empty() || self.row.contains(&name_of(row));
        Ok(all.iter().copied().filter(wanted).collect())
    }

    pub fn names_maps(&self) -> bool {
        !self.map.is_empty()
    }

    /// How many scenes a row has.
    pub fn scenes(&self, usual: usize) -> usize {
        self.scenes.map_or(usual, |scenes| scenes as usize)
    }
}

/// What the command line calls a value.
pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Does `work` for each index on all cores, and returns the results in order.
pub fn in_parallel<T: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done = indices.take_while(|&index| index < count).map(|index| {
            // One error ends the whole run, so the other threads need not go on.
            let result = work(index).inspect_err(|_| next.store(count, Ordering::Relaxed));
            (index, result)
        });
        done.collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.flat_map(|done| done.unwrap_or_else(|it| std::panic::resume_unwind(it))).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The results of one row: a list for each map.
pub struct Results<'a, T> {
    maps: &'a [Map],
    lists: Vec<Vec<T>>,
}

impl<'a, T: Send> Results<'a, T> {
    /// Runs at least `scenes` trials. Each has its own dice, which depend only on the seed, the
    /// word `draw`, the map and its number, so a short run is the start of a long one.
    pub fn gather(
        maps: &'a [Map],
        (seed, draw): (u64, &str),
        scenes: usize,
        trial: impl Fn(&mut Dice<'_>) -> Result<T> + Sync,
    ) -> Result<Self> {
        let on = |map| {
            in_parallel(scenes.div_ceil(maps.len()), |number| {
                let mut dice = Dice::new(map, seed, draw, number);
                trial(&mut dice).with_context(|| format!("{draw}, scene {}", dice.label()))
            })
        };
        Ok(Self { maps, lists: maps.iter().map(on).collect::<Result<_>>()? })
    }

    /// The results of all maps.
    pub fn all(&self) -> impl Iterator<Item = &T> + Clone {
        self.lists.iter().flatten()
    }

    /// Each map with its results.
    pub fn by_map(&self) -> impl Iterator<Item = (&Map, &[T])> {
        self.maps.iter().zip(self.lists.iter().map(Vec::as_slice))
    }

    /// How often `test` holds, among the results for which it gives an answer.
    pub fn share(&self, test: impl Fn(&T) -> Option<bool>) -> Share {
        self.all().filter_map(test).collect()
    }

    /// The same share on each map, as one line.
    pub fn on_each_map(&self, test: impl Fn(&T) -> Option<bool>) -> String {
        let one = |(map, results): (&Map, &[T])| {
            let share: Share = results.iter().filter_map(&test).collect();
            format!("{} {}/{}", map.name, share.hits, share.total)
        };
        self.by_map().map(one).collect::<Vec<_>>().join(", ")
    }
}

//! Keeps a network for each class of body that has been asked about.

use std::sync::OnceLock;

use glam::IVec2;

use super::network::Network;
use crate::Result;
use crate::level::Collision;
use crate::nav::threads::Threads;
use crate::nav::{Grid, Walker};
use crate::util::work::Meter;

const RADII: usize = (Grid::MAX_CLEARANCE * Walker::RADII_PER_METER) as usize;

/// The networks of one radius. Threads that only read a terrain can add to it.
#[derive(Clone, Debug, Default)]
struct Chain(OnceLock<Box<(Network, Self)>>);

#[derive(Clone, Debug)]
pub(in crate::nav) struct Networks(Box<[Chain]>);

impl Default for Networks {
    fn default() -> Self {
        Self(vec![Chain::default(); RADII].into())
    }
}

impl Networks {
    /// Makes the network if there is none yet.
    pub fn get(
        &self,
        grid: &Grid,
        level: &dyn Collision,
        body: Walker,
        threads: Threads,
    ) -> Result<&Network> {
        body.check()?;
        let body = body.class();
        let mut chain = &self.0[(body.radius * Walker::RADII_PER_METER + 0.5) as usize - 1];
        loop {
            let make = || Box::new((Network::new(grid, level, body, threads), Chain::default()));
            // A pool's thread runs other jobs while it waits, and one of them may ask for this network.
            let made = (threads != Threads::One && chain.0.get().is_none()).then(make);
            let (network, rest) = &**chain.0.get_or_init(|| made.unwrap_or_else(make));
            if network.body == body {
                return Ok(network);
            }
            chain = rest;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Network> {
        let links = |chain| std::iter::successors(Chain::first(chain), |it| it.1.first());
        self.0.iter().flat_map(links).map(|it| &it.0)
    }

    /// Visits each network, and drops those for which `keep` returns false.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Network) -> bool) {
        for mut chain in &mut self.0 {
            loop {
                while chain.0.get_mut().is_some_and(|it| !keep(&mut it.0)) {
                    *chain = chain.0.take().map(|it| it.1).unwrap_or_default();
                }
                let Some(first) = chain.0.get_mut() else { break };
                chain = &mut first.1;
            }
        }
    }

    pub fn for_each(&mut self, mut change: impl FnMut(&mut Network)) {
        self.retain(|network| {
            change(network);
            true
        });
    }

    pub async fn renew(
        &mut self,
        grid: &Grid,
        level: &dyn Collision,
        changed: &[IVec2],
        meter: &Meter,
    ) {
        for mut chain in &mut self.0 {
            while let Some((network, rest)) = chain.0.get_mut().map(Box::as_mut) {
                network.renew(grid, level, changed.to_vec(), Threads::One, meter).await;
                network.changed = true;
                chain = rest;
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.iter().map(Network::heap_bytes).sum()
    }
}

impl Chain {
    fn first(&self) -> Option<&(Network, Self)> {
        self.0.get().map(Box::as_ref)
    }
}

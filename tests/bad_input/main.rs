//! Seeded random calls with bad numbers among the good.
//!
//! No call may panic. One that is given a NaN must be refused, and one that is refused must say
//! what is wrong and change nothing. `SIDESTEP_SEEDS=1000` runs more seeds.

mod danger;
mod dice;
mod level;
mod nav;
mod predict;
mod world;

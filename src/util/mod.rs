//! What every layer uses: ids, checks, errors, text, 2D math, spatial lookups and cache hints.

pub mod broadphase;
pub mod check;
pub mod coordinates;
pub mod debug;
pub mod error;
pub mod ids;
pub mod math2d;
pub mod prefetch;
pub mod proximity;
pub mod random;
pub mod text;
pub mod work;

//! Seeded randomness without state: a draw depends only on what it is about, so the order of
//! calls, threads and saves cannot change it.

/// Mixes a value into a seed, with the finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
pub(crate) fn mix(seed: u64, value: u64) -> u64 {
    let mut x = seed.rotate_left(23) ^ value.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// From 0 up to, but not including, 1.
pub(crate) fn unit(seed: u64, value: u64) -> f32 {
    (mix(seed, value) >> 40) as f32 / (1u32 << 24) as f32
}

/// From -1 to 1.
pub(crate) fn signed(seed: u64, value: u64) -> f32 {
    2.0 * unit(seed, value) - 1.0
}

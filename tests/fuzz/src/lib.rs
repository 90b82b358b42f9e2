//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;

use sidestep::glam::Vec3;
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::predict::Projectile;
use sidestep::{Profile, Settings, World};

/// The baked file's signature.
pub const TERRAIN: &[u8] = b"SIDESTEP TERRAIN";

/// Writes the input to a scratch file, for readers that take a path.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Whether a text might name a file outside the scratch folder.
pub fn leaves_folder(text: &str) -> bool {
    text.replace("// ", "").contains(['/', '\\', '%'])
}

/// Puts right the checksum that follows a signature and a version, so that fuzzing goes past it.
pub fn seal(signature: &[u8], bytes: &mut [u8]) {
    let start = bytes.windows(signature.len()).position(|it| it == signature);
    let rest = start.and_then(|start| bytes.get_mut(start + signature.len() + 4..));
    if let Some((checksum, body)) = rest.and_then(<[u8]>::split_first_chunk_mut) {
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
}

/// A small open square.
pub fn yard() -> Terrain {
    static YARD: LazyLock<Terrain> = LazyLock::new(|| {
        let level = Level::from_tiles(TileMap::from_rows(2.0, &["...", ".#.", "..."]).unwrap());
        Terrain::new(level.unwrap(), &GridSettings::default()).unwrap()
    });
    YARD.clone()
}

/// A shipped profile, which is slow to parse for every input.
pub fn soldier() -> Profile {
    static SOLDIER: LazyLock<Profile> = LazyLock::new(|| Profile::shipped("soldier").unwrap());
    SOLDIER.clone()
}

/// Sends an agent past a grenade: what a reader accepts must also be safe to use.
pub fn play(terrain: Terrain, profile: Profile) {
    let mut world = World::with_terrain(terrain, Settings::default()).unwrap();
    let profile = world.add_profile(profile);
    let agent = world.add_agent(profile, Vec3::new(0.5, 0.0, 0.5)).unwrap();
    world.go_to(agent, Vec3::new(5.5, 0.0, 0.5)).unwrap();
    // Fine cells put a blast past the limit on one threat.
    world.add_threat(Projectile::grenade(Vec3::ONE, Vec3::X, 1.0, 2.0)).ok();
    for _ in 0..3 {
        world.update(0.25).unwrap();
        assert!(world.advice(agent).is_none_or(|it| it.velocity.is_finite()));
    }
}

//! Saves: what they hold, and what they open on.

#[expect(dead_code, reason = "the tests of version 1 come with its migration")]
mod scene;

#[test]
fn the_fixtures_hold_the_scene() {
    for frame in [0, 22, 50] {
        let path = format!("{}/tests/fixtures", env!("CARGO_MANIFEST_DIR"));
        let bytes = std::fs::read(format!("{path}/everything_1_frame_{frame}.save")).unwrap();
        let (mut world, _) = scene::loaded(0).unwrap();
        world.restore(&bytes).unwrap();
        assert_eq!((world.agents().count(), world.threats().count()), (15, 16));
    }
}

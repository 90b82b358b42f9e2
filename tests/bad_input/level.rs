use sidestep::glam::{IVec2, Vec2, Vec3};
use sidestep::level::{Collision, Level, LoadOptions, Tile, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

use crate::dice::{Dice, each_seed};

fn shape(dice: &mut Dice) -> (Pose, SharedShape) {
    let radius = |dice: &mut Dice| dice.number(0.1..2.0);
    let shape = match dice.below(6) {
        0 => SharedShape::ball(radius(dice)),
        1 => SharedShape::cuboid(radius(dice), radius(dice), radius(dice)),
        2 => SharedShape::capsule(dice.vector(2.0), dice.vector(2.0), radius(dice)),
        3 => SharedShape::round_cuboid(radius(dice), radius(dice), radius(dice), radius(dice)),
        4 => SharedShape::segment(dice.vector(2.0), dice.vector(2.0)),
        _ => SharedShape::triangle(dice.vector(2.0), dice.vector(2.0), dice.vector(2.0)),
    };
    (Pose::from_parts(dice.place(), dice.rotation()), shape)
}

/// A level from any of the constructors.
pub fn any(dice: &mut Dice) -> Option<Level> {
    let far = std::mem::take(&mut dice.far);
    let level = match dice.below(5) {
        0 => Level::from_boxes(dice.list(3, |dice| (dice.place(), dice.place() - Vec3::Y))),
        1 => Level::from_shapes(dice.list(3, shape)),
        2 => {
            let vertices = [(); 3].map(|()| dice.place());
            Level::from_triangles(
                &vertices,
                &[[0, 1, 2], [2, 1, dice.pick(&[0, 0, 1, 3, u32::MAX])]],
            )
        }
        3 => {
            let origin = dice.place();
            let spacing = Vec2::splat(dice.number(0.5..3.0));
            let heights = [(); 6].map(|()| dice.number(0.0..1.0));
            Level::from_heightfield(
                origin,
                spacing,
                dice.pick(&[2, 2, 3, 3, 0, 4, usize::MAX]),
                &heights,
            )
        }
        _ => {
            let tiles = (0..12).map(|_| dice.pick(&[Tile::Floor, Tile::Wall, Tile::Pit])).collect();
            let columns = dice.pick(&[1, 3, 4, 12, 0, 5, usize::MAX]);
            TileMap::new(dice.number(0.3..2.0), columns, tiles).and_then(Level::from_tiles)
        }
    };
    dice.far = far;
    dice.judge(level)
}

pub fn assert_answers(dice: &mut Dice, level: &dyn Collision) {
    let from = dice.place() + Vec3::Y;
    let to = dice.place() - Vec3::Y;
    let radius = dice.number(0.0..1.0);
    let sound = from.is_finite() && to.is_finite();
    if let Some(hit) = dice.excuse(level.sweep(from, to, radius)) {
        assert!(sound && radius.is_finite(), "{from} {to} {radius}");
        assert!((0.0..=1.0).contains(&hit.fraction) && hit.normal.is_normalized(), "{hit:?}");
    }
    assert!(level.sight(from, to) || sound);
}

#[test]
fn a_level_is_refused_or_answers_every_query_and_can_be_stored() {
    each_seed(400, |dice| {
        let Some(mut level) = any(dice) else { return };
        level.set_surface(&dice.region(), 1);
        assert!(level.bounds().extents().is_finite());
        assert!(level.triangles().flatten().all(Vec3::is_finite));
        assert!(level.tiles().is_none_or(|map| map.get(IVec2::MIN) == Tile::Pit));
        (0..20).for_each(|_| assert_answers(dice, &level));
        let mut terrain = Terrain::empty(&GridSettings::default()).unwrap();
        terrain.add_obstacle(level).unwrap();
        let stored = Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap();
        assert_eq!(stored.grid().cell_count(), terrain.grid().cell_count());
    });
}

#[test]
fn options_and_tile_sizes_are_checked() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/yard.map");
    each_seed(300, |dice| {
        let mut options = LoadOptions::default();
        options.tile_size = dice.number(0.1..2.0);
        dice.judge(Level::load(path, &options));
        let size = dice.number(0.1..2.0);
        let rows = dice.list(3, |dice| dice.pick(&[".#", "_.", "", "é."]));
        dice.judge(TileMap::from_rows(size, &rows));
    });
}

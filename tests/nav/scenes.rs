//! Small levels, and what the tests ask of them.

use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::{GridSettings, RoutePoint, RouteStatus, Router, Terrain, Walker};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

/// Two opposite corners.
pub type Block = (Vec3, Vec3);

pub fn block(low: [f32; 3], high: [f32; 3]) -> Block {
    (low.into(), high.into())
}

/// A slab with its top at y = 0.
pub fn ground(wide: f32, deep: f32) -> Block {
    block([0.0, -1.0, 0.0], [wide, 0.0, deep])
}

pub fn level(blocks: &[Block]) -> Level {
    Level::from_boxes(blocks.iter().copied()).unwrap()
}

pub fn bake(level: Level) -> Terrain {
    Terrain::new(level, &GridSettings::default()).unwrap()
}

pub fn boxes(blocks: &[Block]) -> Terrain {
    bake(level(blocks))
}

/// The blocks turned about the vertical through the origin, and then moved.
pub fn posed(blocks: &[Block], turn: f32, by: Vec3) -> (Level, Pose) {
    let pose = Pose::from_parts(by, Quat::from_rotation_y(turn));
    let shapes = blocks.iter().map(|&(low, high)| {
        let half = (high - low) / 2.0;
        (pose * Pose::from_translation(low + half), SharedShape::cuboid(half.x, half.y, half.z))
    });
    (Level::from_shapes(shapes).unwrap(), pose)
}

/// Two rooms of 10 by 12 m. The wall between them has a door at z = 3, and a gate 3 m wide at z = 10.
pub fn two_rooms(door: f32) -> Vec<Block> {
    let wall = |from: f32, to: f32| block([9.9, 0.0, from], [10.1, 3.0, to]);
    vec![
        ground(20.0, 12.0),
        wall(0.0, 3.0 - door / 2.0),
        wall(3.0 + door / 2.0, 8.5),
        wall(11.5, 12.0),
    ]
}

/// What closes the gate of [`two_rooms`].
pub fn gate() -> Block {
    block([9.9, 0.0, 8.5], [10.1, 3.0, 11.5])
}

/// A yard of 20 by 10 m, a deck at y = 4 over its eastern half, and stairs up to it along z < 2.
pub fn yard_with_deck() -> Vec<Block> {
    let stair =
        |at: u8| block([4.0 + 0.3 * f32::from(at), 0.0, 0.0], [10.0, 0.2 * f32::from(at + 1), 2.0]);
    let deck = block([10.0, 3.8, 0.0], [20.0, 4.0, 10.0]);
    [ground(20.0, 10.0), deck].into_iter().chain((0..20).map(stair)).collect()
}

/// Walls 3 m high, strewn over a square.
pub fn clutter(random: &mut Pcg64, side: f32, count: usize) -> Vec<Block> {
    let mut wall = |_| {
        let low =
            vec3(random.random_range(0.0..side - 4.0), 0.0, random.random_range(0.0..side - 4.0));
        (low, low + vec3(random.random_range(0.05..4.0), 3.0, random.random_range(0.05..4.0)))
    };
    (0..count).map(&mut wall).collect()
}

/// Meters from a point on the ground of a square to its edge or the nearest wall.
pub fn true_clearance(walls: &[Block], side: f32, at: Vec2) -> f32 {
    let to_wall = |&(low, high): &Block| at.distance(at.clamp(low.xz(), high.xz()));
    walls.iter().map(to_wall).fold(at.min(side - at).min_element(), f32::min)
}

/// Tiles of 1 m with rectangles of wall.
pub fn maze(random: &mut Pcg64, side: usize, walls: usize) -> TileMap {
    let mut tiles = vec![Tile::Floor; side * side];
    for _ in 0..walls {
        let x = random.random_range(0..side);
        let z = random.random_range(0..side);
        let long = random.random_range(1..14);
        let short = random.random_range(1..3);
        let (wide, deep) = if random.random() { (long, short) } else { (short, long) };
        for row in z..side.min(z + deep) {
            tiles[row * side..][x..side.min(x + wide)].fill(Tile::Wall);
        }
    }
    TileMap::new(1.0, side, tiles).unwrap()
}

/// The route for a body at 4 m/s, which `reachable` must agree with.
pub fn route(terrain: &Terrain, from: Vec3, to: Vec3, radius: f32) -> Option<Vec<RoutePoint>> {
    let mut route = Vec::new();
    let status = Router::default().find(terrain, from, to, Walker::new(radius, 4.0), &mut route);
    let found = status.unwrap() == RouteStatus::Found;
    assert_eq!(terrain.reachable(from, to, radius), Ok(found), "{from} to {to}");
    assert_eq!(route.is_empty(), !found);
    found.then_some(route)
}

pub fn length(route: &[RoutePoint]) -> f32 {
    route.windows(2).map(|leg| leg[0].position.xz().distance(leg[1].position.xz())).sum()
}

/// Points a few centimeters apart along a route, from above.
pub fn along(route: &[RoutePoint]) -> impl Iterator<Item = Vec2> {
    route.windows(2).flat_map(|leg| {
        let from = leg[0].position.xz();
        let to = leg[1].position.xz();
        let steps = (from.distance(to) / 0.04).ceil().max(1.0);
        (0..=steps as u32).map(move |step| from.lerp(to, step as f32 / steps))
    })
}

/// Each cell's center, clearance and cost in millimeters and thousandths, in order.
pub fn cells(terrain: &Terrain) -> Vec<[i32; 5]> {
    let numbers = |cell: sidestep::nav::GridCell| {
        let at = cell.center;
        [at.x, at.z, at.y, cell.clearance, cell.cost].map(|value| (value * 1000.0).round() as i32)
    };
    let mut cells: Vec<_> = terrain.grid().cells().map(numbers).collect();
    cells.sort_unstable();
    cells
}

#[track_caller]
pub fn assert_refused<T>(result: sidestep::Result<T>, expected: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(
        message.as_ref().is_some_and(|it| it.contains(expected)),
        "{message:?} lacks {expected:?}"
    );
}

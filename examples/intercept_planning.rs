//! Plans an interception without a `World`: guess the player's routes, then pick the meeting point.

use sidestep::glam::vec3;
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Terrain, Walker};
use sidestep::plan::{Guesser, Interceptor, Route};

fn main() -> sidestep::Result<()> {
    let rooms = TileMap::from_rows(
        2.0,
        &[
            "......................",
            "......................",
            "......................",
            "####.##########.######",
            "......................",
            "......................",
        ],
    )?;
    let terrain = Terrain::new(Level::from_tiles(rooms)?, &GridSettings::default())?;

    // The player runs along the lower corridor, toward an exit that the game knows of.
    let mut guesser = Guesser::new(0);
    guesser.set_goals(&[vec3(43.0, 0.0, 10.0)])?;
    let courses = guesser.guess(&terrain, vec3(4.0, 0.0, 10.0), vec3(5.5, 0.0, 0.0))?;

    let (hunter, mut route) = (vec3(20.0, 0.0, 2.0), Route::default());
    match Interceptor::default().plan(
        &terrain,
        hunter,
        Walker::new(0.3, 4.5),
        courses,
        &mut route,
    )? {
        Some(meeting) if meeting.in_time => {
            println!(
                "Meet the player at {:.1} in {:.1} s, by way of",
                meeting.position, meeting.time
            );
            route.waypoints().iter().for_each(|point| println!("  {:.1}", point.position));
        }
        _ => println!("The player gets away."),
    }
    Ok(())
}

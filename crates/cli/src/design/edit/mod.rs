//! `sidestep edit` and `sidestep play`: the replay page with tools, served to this computer alone.
//!
//! The page sends a `change`. That becomes a `step` of edits to the files' text, which the `draft` lays
//! over the `disk`. The `workbench` then has a new `run`, and the page gets its `state`.

mod change;
mod choices;
mod disk;
mod draft;
mod history;
mod merge;
mod play;
mod run;
mod saved;
mod server;
mod state;
mod step;
mod tree;
mod workbench;

use std::cell::RefCell;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use crate::{Status, output};
use choices::Choices;
use server::{Answer, JSON};
use workbench::Workbench;

/// What `play` writes and opens unless it is given a scenario.
const ARENA: (&str, &str) = ("sidestep-arena.ron", include_str!("../starter/arena.ron"));

/// Where to serve a scenario.
#[derive(clap::Args)]
pub struct Options {
    /// The port on 127.0.0.1 [default: any free one].
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Seed the agents' random choices.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn edit(scenario: &Path, options: &Options) -> Result<Status> {
    serve(scenario, options, "")
}

pub(super) fn play(scenario: Option<&Path>, options: &Options) -> Result<Status> {
    let arena = Path::new(ARENA.0);
    if scenario.is_none() && arena.symlink_metadata().is_err() {
        output::write_file(arena, ARENA.1.as_bytes())?;
    }
    serve(scenario.unwrap_or(arena), options, "#play")
}

/// `fragment` tells the page what to begin with.
fn serve(scenario: &Path, options: &Options, fragment: &str) -> Result<Status> {
    let bench = RefCell::new(Workbench::open(scenario, options.seed)?);
    let asked = options.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, asked))
        .with_context(|| format!("cannot serve on port {asked}"))?;
    let address = listener.local_addr()?;
    output::print(&format!(
        "Open http://{address}/{fragment} in a browser. Ctrl-C stops the server."
    ))?;
    server::serve(listener, move |head, body| {
        let answer = answer(&mut bench.borrow_mut(), head, body);
        answer
            .unwrap_or_else(|error| Answer::refusal(StatusCode::BAD_REQUEST, format!("{error:#}")))
    })?;
    Ok(Status::Done)
}

fn answer(bench: &mut Workbench, head: &Parts, body: &[u8]) -> Result<Answer> {
    let number = |name: &str| -> Option<u64> {
        head.uri
            .query()?
            .split('&')
            .find_map(|it| it.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    };
    let json = match (&head.method, head.uri.path()) {
        (&Method::GET, "/") => {
            bench.refresh();
            return Ok(Answer(
                StatusCode::OK,
                "text/html; charset=utf-8",
                bench.shown.replay.editor_page()?,
            ));
        }
        (&Method::GET, "/choices") => serde_json::to_string(&Choices::near(&bench.draft.path))?,
        (&Method::GET, "/state") => {
            bench.refresh();
            bench.revision += u64::from(bench.game.is_none() && bench.shown.paint());
            if number("since") == Some(bench.revision) {
                return Ok(Answer(StatusCode::NO_CONTENT, JSON, String::new()));
            }
            state::to_json(bench, number("level"))?
        }
        (&Method::POST, "/change") => {
            bench.change(
                serde_json::from_slice(body)
                    .context("this is not a change that the editor knows")?,
            );
            state::to_json(bench, number("level"))?
        }
        (&Method::POST, "/play") => {
            let input = serde_json::from_slice(body).context("this is not a player's input")?;
            serde_json::to_string(
                &bench.game.as_mut().context("Nothing is being played.")?.advance(&input)?,
            )?
        }
        _ => return Ok(Answer::refusal(StatusCode::NOT_FOUND, "There is no such page.")),
    };
    Ok(Answer(StatusCode::OK, JSON, json))
}

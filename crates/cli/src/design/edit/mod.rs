//! `sidestep edit`: the replay page with sliders, served to this computer alone.

mod draft;
mod run;
mod saved;
mod state;
mod workbench;

use std::io::Read;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::{Status, output};
use workbench::Workbench;

/// The largest request that is read, in bytes.
const MAX_BODY: u64 = 1 << 16;
const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

/// What to edit, and where to serve it.
#[derive(clap::Args)]
pub struct Options {
    /// The scenario's RON file.
    scenario: PathBuf,
    /// The port on 127.0.0.1 [default: any free one].
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Seed the agents' random choices.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    let mut bench = Workbench::open(&options.scenario, options.seed)?;
    let asked = options.port.unwrap_or(0);
    let server = Server::http((Ipv4Addr::LOCALHOST, asked))
        .map_err(|error| anyhow!("cannot serve on port {asked}: {error}"))?;
    let port = server.server_addr().to_ip().context("the server has no port")?.port();
    output::print(&format!(
        "Open http://127.0.0.1:{port}/ in a browser. Ctrl-C stops the server."
    ))?;
    for mut request in server.incoming_requests() {
        let (status, kind, body) = if is_ours(&request, port) {
            answer(&mut bench, &mut request).unwrap_or_else(|it| (400, TEXT, format!("{it:#}")))
        } else {
            (403, TEXT, format!("This server answers only its own page, http://127.0.0.1:{port}/"))
        };
        let mut response =
            Response::from_string(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        for (name, value) in [
            ("Content-Type", kind),
            ("Cache-Control", "no-store"),
            ("X-Content-Type-Options", "nosniff"),
            ("X-Frame-Options", "DENY"),
        ] {
            Header::from_bytes(name, value).into_iter().for_each(|it| response.add_header(it));
        }
        // A tab that was closed meanwhile is no reason to stop.
        request.respond(response).ok();
    }
    Ok(Status::Done)
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
}

/// Any web page can send requests to this computer, or point a name of its own at it.
fn is_ours(request: &Request, port: u16) -> bool {
    let Some(host) = header(request, "Host") else { return false };
    let is_local = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"));
    let same_origin = header(request, "Origin").is_none_or(|it| it == format!("http://{host}"));
    let same_site =
        header(request, "Sec-Fetch-Site").is_none_or(|it| matches!(it, "none" | "same-origin"));
    // A form on another site cannot send JSON.
    let is_form = *request.method() != Method::Get && header(request, "Content-Type") != Some(JSON);
    is_local && same_origin && same_site && !is_form
}

fn answer(bench: &mut Workbench, request: &mut Request) -> Result<(u16, &'static str, String)> {
    let url = request.url().to_owned();
    let (route, query) = url.split_once('?').unwrap_or((&url, ""));
    match (request.method(), route) {
        (Method::Get, "/") => {
            bench.refresh();
            return Ok((200, HTML, bench.shown.replay.editor_page()?));
        }
        (Method::Get, "/state") => {
            bench.refresh();
            bench.revision += u64::from(bench.shown.paint());
            if query == format!("since={}", bench.revision) {
                return Ok((204, JSON, String::new()));
            }
        }
        (Method::Post, "/change") => {
            let change = serde_json::from_reader(request.as_reader().take(MAX_BODY));
            bench.change(change.context("this is not a change that the editor knows")?);
        }
        _ => return Ok((404, TEXT, "There is no such page.".to_owned())),
    }
    Ok((200, JSON, state::to_json(bench)?))
}

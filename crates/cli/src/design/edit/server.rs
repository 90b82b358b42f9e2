//! Serves HTTP to this computer's own browser, one request at a time.

use std::net::{IpAddr, TcpListener};
use std::rc::Rc;

use anyhow::Result;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;

/// The largest request that is read, in bytes.
const MAX_BODY: usize = 1 << 20;
pub(super) const JSON: &str = "application/json";

/// A status, a content type and a body.
pub(super) struct Answer(pub StatusCode, pub &'static str, pub String);

impl Answer {
    pub fn refusal(status: StatusCode, why: impl Into<String>) -> Self {
        Self(status, "text/plain; charset=utf-8", why.into())
    }
}

/// Has `answer` take each request and its body, until the program is stopped.
pub(super) fn serve(
    listener: TcpListener,
    answer: impl Fn(&Parts, &[u8]) -> Answer + 'static,
) -> Result<()> {
    listener.set_nonblocking(true)?;
    let answer = Rc::new(answer);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            // No fault of one connection is a reason to stop, and so to lose unsaved work.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::task::yield_now().await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let answer = Rc::clone(&answer);
            let service = service_fn(move |request| respond(request, Rc::clone(&answer)));
            tokio::task::spawn_local(
                http1::Builder::new()
                    .half_close(true)
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    })
}

async fn respond(
    request: Request<Incoming>,
    answer: Rc<impl Fn(&Parts, &[u8]) -> Answer>,
) -> hyper::http::Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let too_large = || {
        Answer::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("A request may have {MAX_BODY} bytes."),
        )
    };
    let Answer(status, kind, body) = if !is_ours(&head) {
        Answer::refusal(
            StatusCode::FORBIDDEN,
            "This server answers only its own page, at localhost or an IP address.",
        )
    } else if body.size_hint().lower() > MAX_BODY as u64 {
        too_large()
    } else {
        let body = Limited::new(body, MAX_BODY).collect().await;
        body.map_or_else(|_| too_large(), |body| answer(&head, &body.to_bytes()))
    };
    Response::builder()
        .status(status)
        .header("Content-Type", kind)
        .header("Cache-Control", "no-store")
        .header("X-Content-Type-Options", "nosniff")
        .header("X-Frame-Options", "DENY")
        .body(body.into())
}

/// Any web page can send requests to this computer, or point a name of its own at it. It can do so on
/// any port, so the port proves nothing, and it may be a forwarded one.
fn is_ours(head: &Parts) -> bool {
    let header = |name| head.headers.get(name).map(|it| it.to_str().unwrap_or("?"));
    let Some(host) = header("Host") else { return false };
    let is_local = host.parse::<Authority>().is_ok_and(|it| {
        it.host().eq_ignore_ascii_case("localhost")
            || it.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    });
    let same_origin =
        header("Origin").is_none_or(|it| it.split_once("://").is_some_and(|it| it.1 == host));
    let same_site = header("Sec-Fetch-Site").is_none_or(|it| matches!(it, "none" | "same-origin"));
    // A form on another site cannot send JSON.
    let is_form = head.method != Method::GET && header("Content-Type") != Some(JSON);
    is_local && same_origin && same_site && !is_form
}

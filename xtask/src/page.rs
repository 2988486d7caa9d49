//! `cargo xtask page`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Component, Path};
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::web;
use crate::workspace::{Workspace, require};

/// Build the page, and serve it to this machine alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask page --port 8080")]
pub struct Args {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value = "8000")]
    port: u16,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    require(web::missing_tools())?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .with_context(|| format!("port {} cannot be used: choose another with --port", args.port))?;
    let site = web::build(&Workspace::find()?)?;
    writeln!(out, "The page is at http://{}/ until you press Ctrl-C.", listener.local_addr()?)?;
    out.flush()?;
    thread::scope(|scope| {
        // Browsers open connections ahead of need, so each gets a thread. One that fails concerns only its browser.
        for stream in listener.incoming().flatten() {
            scope.spawn(|| serve(&site, stream));
        }
    });
    Ok(())
}

fn serve(site: &Path, mut stream: TcpStream) -> io::Result<()> {
    const LONGEST_REQUEST: u64 = 1 << 16;
    let lines = BufReader::new((&stream).take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.strip_prefix("GET /")?.split([' ', '?']).next());
    let (status, kind, body) = match path.and_then(|path| file(site, path)) {
        Some((kind, body)) => ("200 OK", kind, body),
        None => ("404 Not Found", "text/plain", b"Not found\n".to_vec()),
    };
    let headers = format!("Content-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-cache", body.len());
    stream.write_all(
        &[format!("HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\n\r\n").into_bytes(), body].concat(),
    )
}

/// The media type and the bytes of a file in the site.
fn file(site: &Path, path: &str) -> Option<(&'static str, Vec<u8>)> {
    let path = Path::new(if path.is_empty() { "index.html" } else { path });
    let kind = match path.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    Some((kind, stays_inside.then(|| fs::read(site.join(path)))?.ok()?))
}

#[test]
fn only_files_inside_the_site_are_served() {
    let folder = tempfile::tempdir().unwrap();
    let (site, outside) = (folder.path().join("site"), folder.path().join("outside.txt"));
    fs::create_dir(&site).unwrap();
    fs::write(site.join("index.html"), "inside").unwrap();
    fs::write(&outside, "outside").unwrap();
    assert_eq!(file(&site, ""), Some(("text/html; charset=utf-8", b"inside".to_vec())));
    for path in ["../outside.txt", outside.to_str().unwrap(), "absent.js"] {
        assert_eq!(file(&site, path), None, "{path}");
    }
}

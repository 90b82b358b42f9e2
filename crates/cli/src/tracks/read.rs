//! Reads tracks from CSV as people and spreadsheets save it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use sidestep::glam::{Quat, Vec3, Vec4};
use sidestep::predict::Sighting;

const COLUMNS: [&str; 16] = [
    "track",
    "t",
    "x",
    "y",
    "z",
    "heading_deg",
    "vx",
    "vy",
    "vz",
    "wx",
    "wy",
    "wz",
    "qx",
    "qy",
    "qz",
    "qw",
];
/// The unit that may follow each column's name, as in `x (m)`.
const UNITS: [&str; 16] =
    ["", "s", "m", "m", "m", "deg", "m/s", "m/s", "m/s", "rad/s", "rad/s", "rad/s", "", "", "", ""];
/// The columns before this one are required.
const HEADING: usize = 5;
/// The columns of a velocity, a spin and a rotation, and the largest that each may be.
const GROUPS: [(Range<usize>, f64); 3] = [(6..9, 5000.0), (9..12, 50_000.0), (12..16, 1.1)];
const DELIMITERS: [u8; 5] = *b",;\t| ";
/// Some five million rows.
const MAX_BYTES: usize = 1 << 28;
/// The header is looked for in this many lines.
const MAX_TITLE_LINES: usize = 100;
/// The library's limit on coordinates, in meters.
const MAX_COORDINATE: f64 = 100_000.0;

/// Recorded movement.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// In the order in which they first appear.
    pub(super) tracks: Vec<Track>,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub name: String,
    /// In order of time.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub line: usize,
    pub time: f64,
    pub position: Vec3,
    /// In radians.
    pub heading: Option<f32>,
    pub velocity: Option<Vec3>,
    pub spin: Option<Vec3>,
    pub rotation: Option<Quat>,
}

impl Recording {
    /// Reads a CSV file.
    pub fn load(path: &Path) -> Result<Self> {
        parse(&sidestep::internal::text::read_up_to(path, MAX_BYTES)?)
            .with_context(|| path.display().to_string())
    }

    /// Each track, as the sightings of a projectile.
    pub fn throws(&self) -> impl Iterator<Item = Vec<Sighting>> {
        let sighting = |row: &Row| {
            let mut seen = Sighting::new(row.time, row.position);
            (seen.velocity, seen.spin, seen.rotation) = (row.velocity, row.spin, row.rotation);
            seen
        };
        self.tracks.iter().map(move |track| track.rows.iter().map(sighting).collect())
    }

    /// The even and the odd tracks, counted from 0. A single track is cut in the middle.
    pub fn halves(&self) -> [Self; 2] {
        [0, 1].map(|half| Self {
            tracks: match &self.tracks[..] {
                [Track { name, rows }] => {
                    let parts: [&[Row]; 2] = rows.split_at(rows.len() / 2).into();
                    vec![Track { name: name.clone(), rows: parts[half].to_vec() }]
                }
                tracks => tracks.iter().skip(half).step_by(2).cloned().collect(),
            },
        })
    }
}

struct Header {
    /// How many lines stand above it.
    skipped: usize,
    delimiter: u8,
    cells: StringRecord,
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
}

impl Header {
    /// Whether a row gives the expected units, as some loggers write under the names.
    fn has_units_in(&self, record: &StringRecord) -> bool {
        (1..HEADING).all(|index| {
            let cell = self.places[index].and_then(|at| record.get(at)).unwrap_or("");
            cell.trim_matches(['(', ')', '[', ']']) == UNITS[index]
        })
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// Which of [`COLUMNS`] a header's cell names.
fn column(cell: &str) -> Option<usize> {
    let cell = cell.to_lowercase().replace([' ', '-'], "_");
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((&cell, ""));
    let unit = unit.trim_end_matches([')', ']']);
    let name = name.trim_matches(['_', '#', '"']);
    let known = COLUMNS.iter().position(|known| known.replace('_', "") == name.replace('_', ""));
    known.filter(|&index| unit.is_empty() || unit == UNITS[index])
}

fn find_header(text: &str) -> Result<Header> {
    let lines = text.lines().take(MAX_TITLE_LINES).enumerate();
    let readings = lines.flat_map(|(skipped, line)| {
        DELIMITERS.into_iter().filter_map(move |delimiter| {
            let cells = reader(line, delimiter).records().next()?.ok()?;
            let place = |wanted| cells.iter().position(|cell| column(cell) == Some(wanted));
            Some(Header { skipped, delimiter, places: std::array::from_fn(place), cells })
        })
    });
    let missing = |header: &Header| header.places[..HEADING].iter().filter(|p| p.is_none()).count();
    let header = readings.min_by_key(missing).filter(|header| missing(header) < HEADING - 1);
    let header = header.context("found no header with the columns track,t,x,y,z")?;
    let line = header.skipped + 1;
    for cell in header.cells.iter().filter(|cell| cell.contains(char::REPLACEMENT_CHARACTER)) {
        // This column is optional, so it would be dropped without a word.
        ensure!(
            column(&cell.replace(char::REPLACEMENT_CHARACTER, "")) != Some(HEADING),
            "line {line}: the column {cell:?} is not UTF-8; name it `heading_deg`"
        );
    }
    for (index, name) in COLUMNS.iter().enumerate() {
        let count = header.cells.iter().filter(|cell| column(cell) == Some(index)).count();
        ensure!(count < 2, "line {line}: the column `{name}` is there {count} times");
        ensure!(
            count == 1 || index >= HEADING,
            "line {line}: the column `{name}` is missing; tracks need track,t,x,y,z, \
             in meters and seconds"
        );
    }
    for (group, _) in GROUPS {
        let missing = group.clone().find(|&index| header.places[index].is_none());
        if let Some(index) = missing.filter(|_| group.clone().any(|it| header.places[it].is_some()))
        {
            let (name, all) = (COLUMNS[index], COLUMNS[group].join(","));
            bail!("line {line}: the column `{name}` is missing; give all of {all} or none");
        }
    }
    for cell in header.cells.iter().filter(|cell| column(cell).is_none()) {
        let named =
            cell.split_once(['(', '[']).and_then(|it| column(it.0)).filter(|&it| it > HEADING);
        if let Some(index) = named {
            bail!("line {line}: the column {cell:?} has another unit than {:?}", UNITS[index]);
        }
    }
    Ok(header)
}

/// Reads numbers, and sees to it that one file has one decimal mark.
#[derive(Default)]
struct Numbers {
    /// The first line and value with a point, and with a comma.
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    /// Whether some comma cannot be a separator of thousands.
    comma_is_decimal: bool,
}

impl Numbers {
    fn read(&mut self, cell: &str, name: &str, line: usize) -> Result<f64> {
        ensure!(!cell.is_empty(), "line {line}: `{name}` is empty");
        if cell.contains('.') {
            self.point.get_or_insert_with(|| (line, cell.to_owned()));
        }
        if let Some((whole, fraction)) = cell.split_once(',') {
            self.comma.get_or_insert_with(|| (line, cell.to_owned()));
            self.comma_is_decimal |= fraction.len() != 3 || whole.trim_start_matches('-') == "0";
        }
        let plain = || cell.replace(',', ".").replace('\u{2212}', "-").parse();
        let number = cell.parse::<f64>().or_else(|_| plain()).ok().filter(|n| n.is_finite());
        number.ok_or_else(|| {
            anyhow!("line {line}: `{name}` is {cell:?}; write a plain number such as 1234.5")
        })
    }

    fn finish(self, delimiter: u8) -> Result<()> {
        match (self.point, self.comma) {
            (Some((point_line, point)), Some((line, comma))) => bail!(
                "line {line} has {comma:?} but line {point_line} has {point:?}; \
                 use one decimal mark, and no separators of thousands"
            ),
            (None, Some((line, comma))) if delimiter != b';' && !self.comma_is_decimal => bail!(
                "line {line}: the comma in {comma:?} may mark decimals or thousands; \
                 use a decimal point, and no separators of thousands"
            ),
            _ => Ok(()),
        }
    }
}

fn parse(text: &str) -> Result<Recording> {
    let mut header = find_header(text)?;
    let mut body: Vec<&str> = text.lines().skip(header.skipped).collect();
    let squeezed: Vec<String>;
    if header.delimiter == b' ' {
        // Columns that are lined up with spaces have runs of them.
        squeezed =
            body.iter().map(|l| l.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        body = squeezed.iter().map(String::as_str).collect();
        header = Header { skipped: header.skipped, ..find_header(body[0])? };
    }
    // The reader numbers lines wrongly after an empty one, so those get an empty cell.
    body.iter_mut().filter(|line| line.is_empty()).for_each(|line| *line = "\"\"");
    let mut recording = Recording::default();
    let mut numbers = Numbers::default();
    let mut indices: HashMap<String, usize> = HashMap::new();
    for record in reader(&body.join("\n"), header.delimiter).records() {
        let record = record?;
        let line = header.skipped + record.position().map_or(0, |at| at.line() as usize);
        let filled = record.iter().filter(|cell| !cell.is_empty()).count();
        let comment = filled == 1 && record[0].starts_with(['#', '`']);
        if filled == 0 || comment || record == header.cells || header.has_units_in(&record) {
            continue;
        }
        let (name, row) = read_row(&header, &record, line, &mut numbers)?;
        let index = *indices.entry(name.to_owned()).or_insert(recording.tracks.len());
        if index == recording.tracks.len() {
            let formula = name.starts_with(['=', '+', '-', '@']) && name.parse::<f64>().is_err();
            ensure!(!formula, "line {line}: the name {name:?} would be a formula in a spreadsheet");
            recording.tracks.push(Track { name: name.to_owned(), rows: Vec::new() });
        }
        recording.tracks[index].rows.push(row);
    }
    numbers.finish(header.delimiter)?;
    ensure!(!recording.tracks.is_empty(), "there are no rows under the header");
    for track in &mut recording.tracks {
        track.rows.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
    Ok(recording)
}

fn read_row<'a>(
    header: &Header,
    record: &'a StringRecord,
    line: usize,
    numbers: &mut Numbers,
) -> Result<(&'a str, Row)> {
    ensure!(
        record.iter().skip(header.cells.len()).all(str::is_empty),
        "line {line} has {} cells but the header has {}; \
         with decimal commas, put semicolons between the cells",
        record.len(),
        header.cells.len()
    );
    let cell = |index: usize| header.places[index].and_then(|at| record.get(at)).unwrap_or("");
    let mut number = |index: usize| numbers.read(cell(index), COLUMNS[index], line);
    let time = number(1)?;
    let place = [number(2)?, number(3)?, number(4)?];
    ensure!(
        place.iter().all(|value| value.abs() <= MAX_COORDINATE),
        "line {line}: the position is over {MAX_COORDINATE} m from the origin; is it in meters?"
    );
    let heading = (!cell(HEADING).is_empty()).then(|| number(HEADING)).transpose()?;
    let heading = heading.map(|degrees| (degrees % 360.0).to_radians() as f32);
    let mut given = [None; GROUPS.len()];
    for ((group, most), given) in GROUPS.into_iter().zip(&mut given) {
        if group.clone().all(|index| cell(index).is_empty()) {
            continue;
        }
        for (part, index) in group.enumerate() {
            let (name, value) = (COLUMNS[index], number(index)?);
            ensure!(value.abs() <= most, "line {line}: `{name}` is {value}, which is over {most}");
            given.get_or_insert(Vec4::ZERO)[part] = value as f32;
        }
    }
    let [velocity, spin] = [given[0], given[1]].map(|it| it.map(Vec4::truncate));
    let rotation = given[2].map(Quat::from_vec4);
    ensure!(
        rotation.is_none_or(|it| (it.length() - 1.0).abs() < 0.1),
        "line {line}: qx,qy,qz,qw is no rotation: its length is not 1"
    );
    let rotation = rotation.map(Quat::normalize);
    ensure!(!cell(0).is_empty(), "line {line}: `track` is empty");
    // Names that differ only in such letters would merge into one track.
    ensure!(
        !cell(0).contains(char::REPLACEMENT_CHARACTER),
        "line {line}: the name {:?} is not UTF-8; save the file as UTF-8",
        cell(0)
    );
    Ok((
        cell(0),
        Row {
            line,
            time,
            position: place.map(|value| value as f32).into(),
            heading,
            velocity,
            spin,
            rotation,
        },
    ))
}

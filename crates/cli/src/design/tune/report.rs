//! What `tune` measured, as a table or as JSON.

use std::fmt;

use serde::Serialize;

use super::trials::{Rate, Rates};

/// One of the two rates.
#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum Measure {
    /// Agents that take no damage.
    Survive,
    /// Chasers that reach their player.
    Catch,
}

impl Measure {
    pub fn of(self, point: &Point) -> Option<Rate> {
        match self {
            Self::Survive => point.rates.survive,
            Self::Catch => point.rates.catch,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Survive => "survive",
            Self::Catch => "catch",
        }
    }
}

#[derive(Serialize)]
pub(super) struct Sweep {
    pub setting: String,
    pub unit: &'static str,
    /// As RON.
    pub values: Vec<String>,
}

impl Sweep {
    pub fn label(&self) -> String {
        let Self { setting, unit, .. } = self;
        if unit.is_empty() { setting.clone() } else { format!("{setting} ({unit})") }
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Point {
    /// The setting's value as RON, if one is varied.
    pub value: Option<String>,
    #[serde(flatten)]
    pub rates: Rates,
}

impl Point {
    pub fn number(&self) -> Option<f64> {
        self.value.as_ref()?.parse().ok()
    }
}

/// One profile's results.
#[derive(Serialize)]
pub(super) struct Series {
    pub profile: String,
    pub points: Vec<Point>,
    /// Where the rate first crosses its target.
    pub found: Option<Point>,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub title: String,
    pub runs: u32,
    pub scatter: f32,
    pub sweep: Option<Sweep>,
    pub target: Option<(Measure, f64)>,
    /// There is at least one, and each has at least one point.
    pub series: Vec<Series>,
}

impl Report {
    /// The rates that this scenario has.
    pub fn measures(&self) -> Vec<Measure> {
        let has = |it: &Measure| it.of(&self.series[0].points[0]).is_some();
        [Measure::Survive, Measure::Catch].into_iter().filter(has).collect()
    }

    pub fn caption(&self) -> String {
        let Self { title, runs, scatter, .. } = self;
        format!("{title}: {runs} runs each, starts scattered by {scatter} m, with 95 % intervals")
    }

    /// The head, then a row for each value or, with none varied, for each profile.
    fn table(&self) -> Vec<Vec<String>> {
        let measures = self.measures();
        let cells = |point: &Point| -> Vec<String> {
            measures.iter().filter_map(|it| it.of(point)).map(|rate| rate.to_string()).collect()
        };
        let row = |first: &str, rest: Vec<String>| [vec![first.to_owned()], rest].concat();
        let Some(sweep) = &self.sweep else {
            let head = row("profile", measures.iter().map(|it| it.word().to_owned()).collect());
            let rows = self.series.iter().map(|it| row(&it.profile, cells(&it.points[0])));
            return [head].into_iter().chain(rows).collect();
        };
        let heads = self.series.iter().flat_map(|series| {
            measures.iter().map(|it| format!("{}: {}", series.profile, it.word()))
        });
        let rows = sweep.values.iter().enumerate().map(|(index, value)| {
            row(value, self.series.iter().flat_map(|it| cells(&it.points[index])).collect())
        });
        [row(&sweep.label(), heads.collect())].into_iter().chain(rows).collect()
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:5.1} % ({:.0} to {:.0})", self.percent, self.low, self.high)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.caption())?;
        let table = self.table();
        let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max();
        for row in &table {
            let cells = row.iter().enumerate();
            let line: String =
                cells.map(|(at, cell)| format!("  {cell:0$} ", width(at).unwrap_or(0))).collect();
            write!(f, "\n{}", line.trim_end())?;
        }
        let (Some((measure, percent)), Some(Sweep { setting, unit, .. })) =
            (self.target, &self.sweep)
        else {
            return Ok(());
        };
        let goal = format!("{percent} % {}", measure.word());
        for Series { profile, found, .. } in &self.series {
            match found.as_ref().and_then(|it| it.value.as_ref().zip(measure.of(it))) {
                Some((value, rate)) => {
                    let value = format!("{value} {unit}");
                    let shown = rate.to_string();
                    let value = value.trim();
                    let shown = shown.trim();
                    write!(
                        f,
                        "\n{profile}: nearest to {goal} with `{setting}` at {value}: {shown}"
                    )?;
                }
                None => {
                    write!(f, "\n{profile}: the rate never crosses {goal}; widen --from and --to")?
                }
            }
        }
        Ok(())
    }
}

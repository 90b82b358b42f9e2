//! Draws `tune`'s rates as SVG: one panel for each rate, with the intervals as whiskers.

use std::fmt::{Result, Write};

use super::report::{Measure, Report};

const WIDTH: f64 = 760.0;
/// The plot's edges and height within a panel, and the height of a panel, in pixels.
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 24.0;
const PLOT: f64 = 260.0;
const PANEL: f64 = PLOT + 90.0;
const LINE: f64 = 20.0;
/// At most this many values are labeled.
const MAX_LABELS: usize = 11;
/// Okabe and Ito's colors, which stay apart for color-blind readers.
const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

pub(super) fn draw(report: &Report) -> anyhow::Result<String> {
    let measures = report.measures();
    let head = LINE * (2 + report.series.len()) as f64;
    let height = head + PANEL * measures.len() as f64;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    label(&mut svg, (LEFT, 1.2 * LINE), "start", "black", &report.caption())?;
    for (index, (series, color)) in report.series.iter().zip(COLORS.iter().cycle()).enumerate() {
        let y = LINE * (2.4 + index as f64);
        label(&mut svg, (LEFT, y), "start", color, &format!("● {}", series.profile))?;
    }
    for (index, &measure) in measures.iter().enumerate() {
        panel(&mut svg, report, measure, head + PANEL * index as f64 + 1.5 * LINE)?;
    }
    Ok(svg + "</svg>\n")
}

fn panel(svg: &mut String, report: &Report, measure: Measure, top: f64) -> Result {
    let y = |percent: f64| top + PLOT * (1.0 - percent / 100.0);
    let (names, axis): (Vec<&String>, _) = match &report.sweep {
        Some(sweep) => (sweep.values.iter().collect(), sweep.label()),
        None => (report.series.iter().map(|it| &it.profile).collect(), "profile".to_owned()),
    };
    let x = |slot: f64| LEFT + (RIGHT - LEFT) * (slot + 0.5) / names.len() as f64;
    label(svg, (LEFT, top - 10.0), "start", "black", &format!("Share that {}", measure.word()))?;
    for percent in (0..=100).step_by(20).map(f64::from) {
        writeln!(svg, "<path d='M{LEFT} {:.1}H{RIGHT}' stroke='#ddd'/>", y(percent))?;
        label(svg, (LEFT - 8.0, y(percent) + 4.0), "end", "#555", &format!("{percent} %"))?;
    }
    for (slot, name) in names.iter().enumerate().step_by(names.len().div_ceil(MAX_LABELS)) {
        label(svg, (x(slot as f64), y(0.0) + LINE), "middle", "#555", name)?;
    }
    label(svg, (LEFT.midpoint(RIGHT), y(0.0) + 2.0 * LINE), "middle", "black", &axis)?;
    for (index, (series, color)) in report.series.iter().zip(COLORS.iter().cycle()).enumerate() {
        // Series stand a little apart, so that their whiskers do not hide each other.
        let aside = 4.0 * (index as f64 - (report.series.len() - 1) as f64 / 2.0);
        let mut line = String::new();
        for (slot, rate) in series.points.iter().filter_map(|it| measure.of(it)).enumerate() {
            let x = if report.sweep.is_some() { x(slot as f64) + aside } else { x(index as f64) };
            let [middle, low, high] = [rate.percent, rate.low, rate.high].map(y);
            writeln!(svg, "<path d='M{x:.1} {low:.1}V{high:.1}' stroke='{color}' opacity='.6'/>")?;
            writeln!(svg, "<circle cx='{x:.1}' cy='{middle:.1}' r='3.5' fill='{color}'/>")?;
            write!(line, "{x:.1},{middle:.1} ")?;
        }
        let ends = series.points[0].number().zip(series.points[series.points.len() - 1].number());
        let Some((first, last)) = ends else { continue };
        writeln!(svg, "<polyline points='{line}' fill='none' stroke='{color}' stroke-width='2'/>")?;
        let target = report.target.filter(|it| it.0 == measure);
        if let Some(((_, percent), value)) =
            target.zip(series.found.as_ref().and_then(|it| it.number()))
        {
            let x = x((value - first) / (last - first) * (names.len() - 1) as f64);
            let level = y(percent);
            let dashes = format!("fill='none' stroke='{color}' stroke-dasharray='4'");
            writeln!(svg, "<path d='M{LEFT} {level:.1}H{x:.1}V{:.1}' {dashes}/>", y(0.0))?;
            let at = (x + 5.0, y(0.0) - 6.0 - LINE * index as f64);
            label(svg, at, "start", color, &value.to_string())?;
        }
    }
    Ok(())
}

fn label(svg: &mut String, (x, y): (f64, f64), anchor: &str, color: &str, text: &str) -> Result {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(svg, "<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}' fill='{color}'>{text}</text>")
}

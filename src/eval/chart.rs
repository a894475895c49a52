//! Charts as SVG documents.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// A chart that could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the chart: {0}")]
pub struct Error(String);

impl<E: std::error::Error + Send + Sync> From<DrawingAreaErrorKind<E>> for Error {
    fn from(error: DrawingAreaErrorKind<E>) -> Error {
        Error(error.to_string())
    }
}

/// A named line through points.
pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// A point to ring, such as the one in use.
    pub marked: Option<(f64, f64)>,
}

/// A named value in per cent.
pub struct Bar {
    pub name: String,
    pub value: f64,
    pub interval: Option<[f64; 2]>,
}

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
];
const FONT: &str = "sans-serif";

/// Lines on two axes in per cent.
pub fn curves(title: &str, x_name: &str, y_name: &str, curves: &[Curve]) -> Result<String, Error> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (720, 600)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page);
        chart.caption(title, (FONT, 20)).margin(20).x_label_area_size(45).y_label_area_size(55);
        let mut chart = chart.build_cartesian_2d(0.0..100.0, 0.0..100.0)?;
        let whole = |value: &f64| format!("{value:.0}");
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).label_style((FONT, 15)).x_label_formatter(&whole).y_label_formatter(&whole);
        mesh.x_desc(x_name).y_desc(y_name).draw()?;
        for (curve, colour) in curves.iter().zip(COLOURS.into_iter().cycle()) {
            let stroke = colour.stroke_width(2);
            let line = chart.draw_series(LineSeries::new(curve.points.iter().copied(), stroke))?;
            line.label(&curve.name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
            chart.draw_series(curve.marked.map(|point| Circle::new(point, 5, stroke)))?;
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::LowerLeft)
            .label_font((FONT, 15))
            .background_style(WHITE.mix(0.9))
            .draw()?;
        page.present()?;
    }
    Ok(svg)
}

/// Horizontal bars, the first on top, each with its value and its interval.
pub fn bars(title: &str, axis_name: &str, bars: &[Bar]) -> Result<String, Error> {
    let mut svg = String::new();
    {
        let names = 20 + 7 * bars.iter().map(|bar| bar.name.chars().count() as u32).max().unwrap_or(0);
        let page = SVGBackend::with_string(&mut svg, (names + 600, 120 + 26 * bars.len() as u32))
            .into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page);
        chart
            .caption(title, (FONT, 20))
            .margin(20)
            .margin_right(45)
            .x_label_area_size(45)
            .y_label_area_size(names);
        let mut chart = chart.build_cartesian_2d(0.0..100.0, 0.0..bars.len().max(1) as f64)?;
        let whole = |value: &f64| format!("{value:.0}");
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .disable_y_mesh()
            .y_labels(0)
            .label_style((FONT, 15))
            .x_label_formatter(&whole);
        mesh.x_desc(axis_name).draw()?;
        let style = |side| TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Center));
        for (i, bar) in bars.iter().enumerate() {
            let y = (bars.len() - i) as f64 - 0.5;
            chart.draw_series([Rectangle::new(
                [(0.0, y - 0.35), (bar.value, y + 0.35)],
                COLOURS[1].filled(),
            )])?;
            let whisker =
                |[low, high]: [f64; 2]| ErrorBar::new_horizontal(y, low, bar.value, high, BLACK.filled(), 6);
            chart.draw_series(bar.interval.map(whisker))?;
            let (left, row) = chart.backend_coord(&(0.0, y));
            let (right, _) = chart.backend_coord(&(bar.interval.map_or(bar.value, |[_, high]| high), y));
            page.draw_text(&bar.name, &style(HPos::Right), (left - 8, row))?;
            page.draw_text(&format!("{:.1}", bar.value), &style(HPos::Left), (right + 8, row))?;
        }
        page.present()?;
    }
    Ok(svg)
}

//! Whether answers given with some confidence are right that often.

use super::report::Report;

/// The edges of the bins. They narrow towards 1, where most answers are.
const EDGES: [f32; 8] = [0.0, 0.4, 0.6, 0.75, 0.88, 0.95, 0.98, 1.01];

struct Bin {
    rows: f32,
    confidence: f32,
    accuracy: f32,
}

fn bins(report: &Report) -> Vec<Bin> {
    let bin = |edges: &[f32]| {
        let inside = report.rows.iter().filter(|row| {
            !row.record.entities.is_empty() && (edges[0]..edges[1]).contains(&row.record.confidence)
        });
        let rows = inside.clone().count() as f32;
        let confidence = inside.clone().map(|row| row.record.confidence).sum::<f32>() / rows;
        let accuracy = inside.filter(|row| row.judgement.is_exact()).count() as f32 / rows;
        (rows > 0.0).then_some(Bin { rows, confidence, accuracy })
    };
    EDGES.windows(2).filter_map(bin).collect()
}

/// The mean gap between confidence and accuracy over the bins, weighted by their rows.
pub fn calibration_error(report: &Report) -> f32 {
    let bins = bins(report);
    let gaps: f32 = bins.iter().map(|bin| bin.rows * (bin.confidence - bin.accuracy).abs()).sum();
    gaps / bins.iter().map(|bin| bin.rows).sum::<f32>().max(1.0)
}

/// A reliability plot as SVG. Each bin has its number of rows and a bar of one standard error.
pub fn plot(report: &Report) -> String {
    let (x, y) = (|value: f32| 52.0 + 280.0 * value, |value: f32| 300.0 - 280.0 * value);
    let mut shapes = vec![
        r#"<rect width="370" height="345" fill="white"/>"#.to_owned(),
        r##"<path d="M52 300L332 20" stroke="#888" stroke-dasharray="4"/>"##.to_owned(),
        r#"<text x="192" y="336">confidence</text>"#.to_owned(),
        r#"<text transform="translate(14 160)rotate(-90)">share exactly right</text>"#.to_owned(),
    ];
    for tick in (0..=5).map(|tick| tick as f32 / 5.0) {
        let (x, y) = (x(tick), y(tick));
        shapes.push(format!(r##"<path d="M{x:.0} 20V300M52 {y:.0}H332" stroke="#e4e4e4"/>"##));
        shapes.push(format!(
            r#"<text x="{x:.0}" y="316">{tick}</text><text x="36" y="{:.0}">{tick}</text>"#,
            y + 4.0
        ));
    }
    for Bin { rows, confidence, accuracy } in bins(report) {
        let error = 280.0 * (accuracy * (1.0 - accuracy) / rows).sqrt();
        let (x, y) = (x(confidence), y(accuracy));
        shapes.push(format!(
            r##"<path d="M{x:.1} {:.1}v{:.1}" stroke="#0b6e6e"/>"##,
            y - error,
            2.0 * error
        ));
        shapes.push(format!(r##"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="#0b6e6e"/>"##));
        shapes.push(format!(
            r#"<text x="{:.1}" y="{:.1}" font-size="9" text-anchor="start">{rows}</text>"#,
            x + 6.0,
            y + 7.0
        ));
    }
    let style = r#"font-family="sans-serif" font-size="12" text-anchor="middle""#;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"370\" height=\"345\" {style}>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}

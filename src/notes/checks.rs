//! Puts a note's stay through the checks of a front page.

use super::{Stay, StayEntity, flow::Flow};
use crate::{
    coder::Status,
    stay::{self, Checks, Line, List, Origin, Part, Patient},
    text::pattern,
};

/// The sex and the age, where the note states them as the patient's own.
fn patient(note: &str) -> Patient {
    let text = Flow::new(note).text;
    let stated = |pattern: &regex_lite::Regex| {
        let found = pattern.captures(&text)?;
        Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
    };
    let sex = pattern!(
        r"(?:性 *别 *:? *|患[者儿][,:系为 ]*)([男女])(?:性|\W|\d|$)(?:$|[^儿婿])",
        r"^([男女])性?[, ]*\d+岁"
    );
    let age = pattern!(
        r"(?:年 *龄 *:? *|患[者儿][,: ]*(?:[男女]性?)?[, ]*|^[男女]性?[, ]*)(\d+岁)(?:$|[^时])"
    );
    let [sex, age] = [sex, age].map(|pattern| stated(pattern).unwrap_or_default());
    Patient { sex, age, ..Patient::default() }
}

fn lines(list: List, codes: &[StayEntity]) -> Vec<Line> {
    let line = |StayEntity { entity, status }: &StayEntity| Line {
        origin: if *status == Status::Confident { Origin::Confident } else { Origin::Review },
        rule: entity.rule.clone(),
        ..Line::coded(Part::of(list, &entity.code), &entity.code, &entity.name)
    };
    codes.iter().map(line).collect()
}

impl Stay {
    /// Sets the findings and the hints. A note lists its procedures by time, and owes no external
    /// cause or morphology, so neither their order nor a missing part is a fault.
    pub(crate) fn check(&mut self, note: &str, checks: &Checks) {
        let stay = stay::Stay {
            patient: patient(note),
            diagnoses: lines(List::Diagnoses, &self.diagnoses),
            procedures: lines(List::Procedures, &self.procedures),
            has_zeros: true,
            parts: Vec::from_iter(
                (!self.diagnoses.is_empty())
                    .then_some(Part::Diagnosis)
                    .into_iter()
                    .chain([Part::Procedure]),
            ),
            ..stay::Stay::default()
        };
        let mut report = checks.run(&stay);
        for all in [&mut report.findings, &mut report.hints] {
            all.retain(|finding| !["principal_order", "uncoded"].contains(&finding.rule.as_str()));
        }
        (self.findings, self.hints) = (report.findings, report.hints);
    }
}

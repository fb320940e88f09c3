//! Whether a recorded code says what its text says.
//!
//! The coder had the whole record, and we have one phrase. So a code is right unless words speak
//! against it: one that is finer than the text agrees with it, and an unsure answer of ours counts
//! for nothing by itself.

use super::{
    Recorded, contrast,
    knowledge::{Class, Codes, table},
};
use crate::{
    catalog::{Catalog, EntryId},
    coder::{Entity, MAX_CHARS, Record, Status},
    diagnosis,
    system::Cues,
    text::clean_name,
};
use std::sync::LazyLock;

/// Characters that names and texts have or lack without meaning anything else.
const FILLERS: &str = "术性的及和与或伴有并下经行左右侧病症型手其他,()-";
/// By so much must our entry cover more of the text than the coder's.
const CLEARLY_BETTER: f32 = 0.1;
/// An entry that covers no more of a text than this has nothing to do with it.
const UNRELATED: f32 = 0.25;
/// One that covers less than this is worth a look, whatever we make of the text.
const STRANGE: f32 = 0.1;
/// One that covers this much is about the same thing.
const RELATED: f32 = 0.6;
/// One that covers this much is all but the text's name.
const NAMED: f32 = 0.9;

/// How far an answer can be held against a coder's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Not at all.
    #[default]
    Unsure,
    /// Where the words bear it out.
    Confident,
    /// A person decided it, or the text is its very name.
    Certain,
}

impl Trust {
    /// That of an answer with this status and confidence.
    pub fn of(status: Status, confidence: f32, is_confirmed: bool) -> Self {
        match status {
            Status::Confident if is_confirmed && confidence >= 1.0 => Self::Certain,
            Status::Confident => Self::Confident,
            _ => Self::Unsure,
        }
    }
}

/// What the engine, or a person, makes of a text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinion {
    /// The entries, with only their codes, names and rules.
    pub entities: Vec<Entity>,
    /// How far to trust them.
    pub trust: Trust,
}

impl From<&Record> for Opinion {
    fn from(record: &Record) -> Self {
        let bare = |Entity { code, name, rule, .. }: &Entity| Entity {
            code: code.clone(),
            name: name.clone(),
            rule: rule.clone(),
            ..Entity::default()
        };
        Self {
            entities: record.entities.iter().map(bare).collect(),
            trust: Trust::of(record.status, record.confidence, record.confirmed),
        }
    }
}

/// What a text says of a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// Nothing against it.
    Agrees,
    /// It is worth a look.
    Doubtful,
    /// It says something else.
    Contradicts,
}

/// Whether an entry's name holds the whole text, so that the text need not be coded to judge it.
pub fn plainly_agrees(catalog: &Catalog, id: EntryId, text: &str) -> bool {
    if catalog.entry(id).name == text.trim() || text.chars().nth(MAX_CHARS).is_some() {
        return true;
    }
    if is_contrary(catalog, id, text) {
        return false;
    }
    let (text, name) = (clean_name(text), catalog.key(id));
    let telling =
        |chars: &[char]| String::from_iter(chars.iter().filter(|c| !FILLERS.contains(**c)));
    telling(name).contains(&telling(&text)) && !is_crossed(catalog, &text, name)
}

fn is_contrary(catalog: &Catalog, id: EntryId, text: &str) -> bool {
    let entry = catalog.entry(id);
    contrast::is_contrary(&entry.code, &entry.name, text)
}

/// Whether an entry's name says what a text rules out.
pub(super) fn is_opposed(catalog: &Catalog, id: EntryId, text: &str) -> bool {
    is_contrary(catalog, id, text) || is_crossed(catalog, &clean_name(text), catalog.key(id))
}

/// Whether a text bears an entry out well enough for it to be offered in the place of a coder's.
pub(super) fn bears_out(catalog: &Catalog, id: EntryId, text: &str) -> bool {
    let prepared = catalog.system().prepare(text).chars;
    !is_opposed(catalog, id, text)
        && catalog.index().coverage(&prepared, catalog.key(id)) > UNRELATED
}

/// Whether an entry is about a text, and all that its name adds stands in one of the `others`.
pub(super) fn is_explained<'a>(
    catalog: &Catalog,
    id: EntryId,
    text: &str,
    others: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    let (name, own) = (catalog.key(id), clean_name(text));
    let is_added = |char: &char| !own.contains(char) && !FILLERS.contains(*char);
    let mut added = name.split(|char| !is_added(char)).filter(|run| !run.is_empty()).peekable();
    let is_told = |run: &[char]| {
        let run = String::from_iter(run);
        run.chars().count() > 1 && others.clone().any(|other| other.contains(&run))
    };
    added.peek().is_some() && added.all(is_told) && bears_out(catalog, id, text)
}

/// A text less the vessels that are only the way in, as in 静脉溶栓 and 经股动脉.
fn without_routes(text: &[char]) -> String {
    const ROUTES: &str = "经股动脉 经桡动脉 经股静脉 经颈静脉 经静脉 动静脉 静脉麻醉 静脉全麻";
    const GIVEN: &str = "静脉溶栓 静脉内溶栓 静脉注射 静脉输 静脉滴注 静脉化疗";
    const SITES: &str = "肢髂股腘腔门肾肺脑颈深浅肝膜";
    let text = ROUTES.split(' ').fold(String::from_iter(text), |text, way| text.replace(way, " "));
    GIVEN.split(' ').fold(text, |text, way| match text.split_once(way) {
        Some((before, after)) if !before.ends_with(|char| SITES.contains(char)) => {
            format!("{before} {after}")
        }
        _ => text,
    })
}

fn is_crossed(catalog: &Catalog, text: &[char], name: &[char]) -> bool {
    let (text, name) = (without_routes(text), String::from_iter(name));
    let is_crossed =
        |pair| Cues::side(pair, &text).is_some_and(|side| Cues::side(pair, &name) == Some(!side));
    catalog.system().cues.opposites.iter().any(is_crossed)
}

/// What a text says of a recorded code, given the codes of our `answer` for it.
pub fn agreement<'a>(
    catalog: &Catalog,
    recorded: &Recorded,
    text: &str,
    answer: impl IntoIterator<Item = &'a str>,
    mut trust: Trust,
) -> Agreement {
    let Some(id) = recorded.entry.filter(|id| !plainly_agrees(catalog, *id, text)) else {
        return Agreement::Agrees;
    };
    let mut ours: Vec<_> = answer.into_iter().filter_map(|code| catalog.find_code(code)).collect();
    if is_contrary(catalog, id, text) && !(trust == Trust::Certain && ours.contains(&id)) {
        return Agreement::Contradicts;
    }
    let named = catalog.spelled(text);
    if trust < Trust::Certain && !named.is_empty() {
        (ours, trust) = (named, Trust::Certain);
    }
    let code = |id: EntryId| &catalog.entry(id).code;
    let is_aside =
        |id: EntryId| diagnosis::is_morphology(code(id)) || Class::of(code(id)) == Class::Adjunct;
    let is_count_alone = is_aside(id) && ours.iter().all(|own| is_aside(*own));
    if ours.iter().any(|own| code(*own) == code(id)) || is_aside(id) && !is_count_alone {
        return Agreement::Agrees;
    }
    ours.retain(|own| is_count_alone || !is_aside(*own));
    let text = catalog.system().prepare(text).chars;
    let pair = |own: &EntryId| Pair { catalog, text: &text, theirs: id, ours: *own };
    if ours.iter().map(pair).any(|pair| pair.is_refined()) {
        return Agreement::Agrees;
    }
    let nearest = ours.iter().map(pair).max_by(|a, b| {
        a.nearness().cmp(&b.nearness()).then(a.fit(a.ours).total_cmp(&b.fit(b.ours)))
    });
    nearest.map_or(Agreement::Agrees, |pair| pair.judge(trust, recorded.is_finer))
}

/// The coder's entry and one of ours, for one text.
struct Pair<'a> {
    catalog: &'a Catalog,
    text: &'a [char],
    theirs: EntryId,
    ours: EntryId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    Apart,
    /// They share two digits of a procedure, or three characters of a diagnosis.
    Category,
    Standard,
}

impl Pair<'_> {
    fn codes(&self) -> [&str; 2] {
        [self.theirs, self.ours].map(|id| self.catalog.entry(id).code.as_str())
    }

    fn nearness(&self) -> Nearness {
        let [theirs, ours] = self.codes().map(|code| code.get(..3));
        match self.catalog.code(self.theirs) == self.catalog.code(self.ours) {
            true => Nearness::Standard,
            false if theirs == ours => Nearness::Category,
            false => Nearness::Apart,
        }
    }

    /// The share of the text that an entry's name has.
    fn fit(&self, id: EntryId) -> f32 {
        self.catalog.index().coverage(self.text, self.catalog.key(id))
    }

    /// The telling characters of the text that our entry has.
    fn said(&self) -> impl Iterator<Item = &char> {
        let ours = self.catalog.key(self.ours);
        self.text.iter().filter(|char| ours.contains(char) && !FILLERS.contains(**char))
    }

    /// Those of them that the coder's entry lacks.
    fn lost(&self) -> impl Iterator<Item = &char> {
        self.said().filter(|char| !self.catalog.key(self.theirs).contains(char))
    }

    /// Whether the coder's entry says the opposite of the text, where ours does not.
    fn is_crossed(&self) -> bool {
        let is_crossed = |id| is_crossed(self.catalog, self.text, self.catalog.key(id));
        is_crossed(self.theirs) && !is_crossed(self.ours)
    }

    /// Whether the coder's entry says all that ours does, or is what a stay may make of ours.
    fn is_refined(&self) -> bool {
        static KIN: LazyLock<Vec<[Codes; 2]>> =
            LazyLock::new(|| table!("kin.tsv").map(|row: [_; 2]| row.map(Codes::of)).collect());
        // Pregnancy, birth and aftercare have their own codes for what other chapters hold.
        static SETTINGS: LazyLock<Codes> = LazyLock::new(|| Codes::of("O00-P96 T80-T88 Z08-Z54"));
        let [theirs, ours] = self.codes();
        let has_all = self.said().next().is_some() && self.lost().next().is_none();
        let is_kin = || KIN.iter().any(|[text, code]| text.hold(ours) && code.hold(theirs));
        let is_set =
            || SETTINGS.hold(theirs) && !SETTINGS.hold(ours) && self.fit(self.theirs) > UNRELATED;
        (has_all || is_set() || self.nearness() == Nearness::Apart && is_kin())
            && !self.is_crossed()
    }

    /// `is_finer` says that the coder's code is finer than the catalog, which then lacks its name.
    fn judge(&self, trust: Trust, is_finer: bool) -> Agreement {
        let (theirs, ours) = (self.fit(self.theirs), self.fit(self.ours));
        let is_sure = trust > Trust::Unsure;
        let lacks_approach =
            self.lost().any(|char| self.catalog.system().cues.markers.contains(*char));
        let is_open = || {
            let (group, code) = (self.catalog.group(self.ours), self.catalog.code(self.ours));
            code.as_str().ends_with('9') && group == self.catalog.group(self.theirs)
        };
        let has_other_number = || {
            let has_digit = self.catalog.key(self.theirs).iter().any(char::is_ascii_digit);
            has_digit && self.lost().any(char::is_ascii_digit)
        };
        let (contradicts, is_doubtful) = match self.nearness() {
            Nearness::Standard if is_finer => (false, false),
            Nearness::Category if is_finer => {
                (is_sure && (lacks_approach || self.is_crossed()), is_sure && !is_open())
            }
            _ if self.is_crossed() => (true, true),
            Nearness::Standard => (is_sure && has_other_number(), trust == Trust::Certain),
            Nearness::Category if is_open() && !lacks_approach => (false, false),
            Nearness::Category => (is_sure && ours > theirs + CLEARLY_BETTER, is_sure),
            Nearness::Apart if is_sure && !is_finer => {
                (trust == Trust::Certain || ours > theirs + CLEARLY_BETTER, true)
            }
            Nearness::Apart => {
                // Shared words such as 腹腔镜切除 make any operation look related.
                let is_ours = is_sure && ours >= NAMED && ours > theirs + 2.0 * CLEARLY_BETTER;
                (
                    is_ours || ours >= RELATED && theirs <= UNRELATED,
                    is_sure || !is_finer && theirs < STRANGE,
                )
            }
        };
        match (contradicts, is_doubtful) {
            (true, _) => Agreement::Contradicts,
            (_, true) => Agreement::Doubtful,
            _ => Agreement::Agrees,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vessel_that_is_only_the_way_in_opposes_nothing() {
        let catalog = Catalog::builtin();
        for (text, name, expected) in [
            ("静脉溶栓", "脑动脉血栓溶解剂灌注", false),
            ("经股静脉封堵术", "动脉导管封堵术", false),
            ("下肢静脉溶栓", "下肢动脉溶栓术", true),
        ] {
            assert_eq!(
                is_crossed(&catalog, &clean_name(text), &clean_name(name)),
                expected,
                "{text}"
            );
        }
    }
}

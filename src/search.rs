//! Looking entries up: by code, name, English or pinyin initials, and by what the words usually
//! mean, to the engine and in everyday wordings.

use crate::{
    catalog::{Catalog, EntryId},
    coder::{Engine, Entity, Error, Record},
    system::{Code, System},
    text::{clean_name, fold},
};
use pinyin::ToPinyin;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Characters that medicine reads otherwise than everyday speech: 粘连, 膀胱, 重建.
const MEDICAL_INITIALS: [(char, char); 6] =
    [('粘', 'z'), ('膀', 'p'), ('校', 'j'), ('重', 'c'), ('调', 't'), ('长', 'c')];

/// The most words of a query that count.
const MAX_WORDS: usize = 8;
/// From this weight on, a meaning goes before names that merely hold the words.
const LIKELY: f32 = 0.3;
/// Below this the engine's probability is no reason to list an entry.
const POSSIBLE: f32 = 0.01;
/// What a code's share of the wordings weighs beside that probability. The engine reads 剖宫产 as
/// unspecified, which it is, but whoever searches for it mostly wants the usual kind.
const USAGE_WEIGHT: f32 = 2.0;

/// Why an entry is listed, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Code,
    WholeName,
    /// The query is likely to mean it, or may mean it and has its words.
    Meaning,
    WholeInitials,
    Part,
    InnerPart,
    ScatteredName,
    /// The query may mean it, and its name does not hold the words.
    Guess,
    /// So many names have the letters somewhere that this is a last resort.
    ScatteredInitials,
}

/// An entry that a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// The entry.
    pub entity: Entity,
    /// Whether it has finer entries below it.
    pub heading: bool,
    /// Whether it is a grey code, which is never an answer.
    pub grey: bool,
}

/// An entry's searchable forms, all folded.
struct Forms {
    code: String,
    name: String,
    initials: String,
    english: String,
}

/// A search index, which follows the catalog of the engine that it is asked with.
pub struct Search {
    /// Each everyday wording of a single code, in lower case, after that code.
    wordings: Vec<(Box<str>, String)>,
    catalog: Option<Arc<Catalog>>,
    forms: Vec<Forms>,
}

/// Whether `text` can only be a code, pinyin initials or English, which the engine does not read.
/// An abbreviation that the system spells out is none of these.
pub fn is_query(system: &System, text: &str) -> bool {
    let is_latin = |char| {
        let mut is_latin = true;
        fold(char, |part| is_latin &= part.is_ascii());
        is_latin
    };
    text.chars().all(is_latin)
        && text.chars().any(char::is_alphanumeric)
        && system.prepare(text).chars.iter().all(char::is_ascii)
}

impl Search {
    /// An index that knows these `phrasings`: rows of codes, a tab, and wordings parted by `|`.
    pub fn new(phrasings: &str) -> Self {
        let rows = phrasings.lines().filter_map(|row| row.split_once('\t'));
        let wordings = rows.filter(|(codes, _)| !codes.contains(',')).flat_map(|(code, all)| {
            all.split('|').map(move |wording| (code.into(), wording.to_ascii_lowercase()))
        });
        Self { wordings: wordings.collect(), catalog: None, forms: Vec::new() }
    }

    /// The best `limit` entries for `query`.
    pub fn find(&mut self, engine: &Engine, query: &str, limit: usize) -> Result<Vec<Hit>, Error> {
        let catalog = engine.catalog();
        self.index(catalog);
        let words = query.split_whitespace().map(clean_name).filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(MAX_WORDS).map(String::from_iter).collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let system = catalog.system();
        let words: Vec<_> =
            words.iter().map(|word| (word.clone(), system.prepare(word).text())).collect();
        let (read, usage) = match is_query(system, query) {
            true => Default::default(),
            false => (reading(catalog, &engine.normalize(query)?), self.usage(system, &words)),
        };
        let is_final = |id: &EntryId| !catalog.is_heading(*id) && !catalog.entry(*id).grey;
        let ranked = catalog.ids().zip(&self.forms).filter_map(|(id, forms)| {
            let (literal, code) = (forms.match_all(&words), catalog.code(id));
            let probability = read.iter().find(|one| one.0 == id).map(|one| one.1);
            // Of a code's entries, the first stands for those that nothing else speaks for.
            let stands_out = || {
                literal.is_some()
                    || probability.is_some()
                    || catalog.under(code).find(is_final) == Some(id)
            };
            let share = usage.get(&code).filter(|_| is_final(&id) && stands_out());
            let weight =
                probability.unwrap_or(0.0) + share.map_or(0.0, |share| share * USAGE_WEIGHT);
            let is_likely = literal.is_some() || weight >= LIKELY;
            let meaning =
                (weight > 0.0).then_some(if is_likely { Match::Meaning } else { Match::Guess });
            let best = literal.into_iter().chain(meaning).min()?;
            // Codes read best in order, and names shortest first.
            let order = match best {
                Match::Code => 0,
                Match::WholeName => catalog.is_heading(id).into(),
                Match::Meaning | Match::Guess => (weight * -1e4) as isize,
                _ => forms.name.len() as isize,
            };
            Some((best, catalog.entry(id).grey && best != Match::Code, order, id))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        if ranked.first().is_some_and(|best| best.0 < Match::ScatteredInitials) {
            ranked.retain(|one| one.0 < Match::ScatteredInitials);
        }
        let mut found: Vec<_> = ranked.into_iter().take(limit).map(|(.., id)| id).collect();
        if found.is_empty() {
            // Another catalog's extension of a code that this one has.
            let code = system.code(&words[0].0).filter(|_| words.len() == 1);
            found.extend(code.into_iter().flat_map(|code| catalog.under(code)).take(limit));
        }
        let hit = |id| Hit {
            entity: Entity::new(catalog, id),
            heading: catalog.is_heading(id),
            grey: catalog.entry(id).grey,
        };
        Ok(found.into_iter().map(hit).collect())
    }

    /// For each standard code, its share of the wordings that hold all the words. A few wordings
    /// prove little, so the shares add up to less than 1.
    fn usage(&self, system: &System, words: &[(String, String)]) -> FxHashMap<Code, f32> {
        let holds = |wording: &str, (typed, spelled_out): &(String, String)| {
            wording.contains(typed) || !spelled_out.is_empty() && wording.contains(spelled_out)
        };
        let matching =
            self.wordings.iter().filter(|one| words.iter().all(|word| holds(&one.1, word)));
        let codes: Vec<_> = matching.filter_map(|(code, _)| system.code(code)).collect();
        let mut shares = FxHashMap::default();
        for code in &codes {
            *shares.entry(*code).or_default() += 1.0 / (codes.len() + 2) as f32;
        }
        shares
    }

    fn index(&mut self, catalog: &Arc<Catalog>) {
        if self.catalog.as_ref().is_some_and(|indexed| Arc::ptr_eq(indexed, catalog)) {
            return;
        }
        let forms = catalog.ids().map(|id| Forms {
            code: catalog.entry(id).code.to_ascii_lowercase().replace(' ', ""),
            name: catalog.key(id).iter().collect(),
            initials: catalog.key(id).iter().copied().filter_map(initial).collect(),
            english: catalog.entry(id).english.as_deref().unwrap_or_default().to_lowercase(),
        });
        (self.catalog, self.forms) = (Some(catalog.clone()), forms.collect());
    }
}

/// The entries that a record names, with their probabilities: the answer, and then the others.
fn reading(catalog: &Catalog, record: &Record) -> Vec<(EntryId, f32)> {
    let answer = record.entities.iter().map(|one| (&one.code, &one.name, record.confidence));
    let others = record.alternatives.iter().filter(|one| one.score >= POSSIBLE);
    let named = answer.chain(others.map(|one| (&one.code, &one.name, one.score)));
    let entry = |(code, name, probability): (&String, &String, f32)| {
        Some((catalog.with_code(code).find(|id| catalog.entry(*id).name == *name)?, probability))
    };
    named.filter_map(entry).collect()
}

impl Forms {
    /// The loosest match among the words, each as it was typed or as it is spelled out.
    fn match_all(&self, words: &[(String, String)]) -> Option<Match> {
        words.iter().try_fold(Match::Code, |loosest, (typed, spelled_out)| {
            let other = Some(spelled_out).filter(|other| *other != typed && !other.is_ascii());
            let matches = [Some(typed), other].into_iter().filter_map(|word| self.matching(word?));
            Some(loosest.max(matches.min()?))
        })
    }

    fn has_code(&self, word: &str) -> bool {
        let mut digits = self.code.chars().filter(|char| *char != '.');
        self.code.starts_with(word) || word.chars().all(|char| digits.next() == Some(char))
    }

    fn matching(&self, word: &str) -> Option<Match> {
        let in_order = |form: &str| {
            let mut chars = form.chars();
            word.chars().all(|wanted| chars.any(|char| char == wanted))
        };
        if self.has_code(word) {
            Some(Match::Code)
        } else if self.name == word {
            Some(Match::WholeName)
        } else if self.initials == word {
            Some(Match::WholeInitials)
        } else if self.name.contains(word) || self.initials.starts_with(word) {
            Some(Match::Part)
        } else if !word.is_ascii() {
            in_order(&self.name).then_some(Match::ScatteredName)
        } else if self.initials.contains(word) || self.english.contains(word) {
            Some(Match::InnerPart)
        } else {
            (word.len() > 3 && in_order(&self.initials)).then_some(Match::ScatteredInitials)
        }
    }
}

fn initial(char: char) -> Option<char> {
    let medical = MEDICAL_INITIALS.iter().find(|pair| pair.0 == char).map(|pair| pair.1);
    let usual = || char.to_pinyin()?.plain().chars().next();
    medical.or_else(usual).or(char.is_ascii_alphanumeric().then_some(char))
}

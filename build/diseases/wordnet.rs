//! What the tagger takes from WordNet: word classes, and synonyms for illnesses.

use std::collections::{BTreeMap, HashMap};

/// The synsets "pathological state", "disorder", "symptom", "abnormality" and "defect".
const ILLNESS_ROOTS: [&str; 5] = ["14075399", "14075885", "14323139", "14525310", "14487589"];

struct Synset<'a> {
    /// The lexicographer file, a coarse class such as noun.body or noun.substance.
    class: &'a str,
    words: Vec<&'a str>,
    hypernyms: Vec<&'a str>,
}

/// The fields of each line of a database file, without its licence header and its glosses.
fn records(file: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = file.lines().filter(|line| !line.starts_with(' '));
    lines
        .filter_map(|line| line.split('|').next())
        .map(|line| line.split_ascii_whitespace().collect())
}

/// WordNet's nouns, by offset.
pub struct Nouns<'a>(BTreeMap<&'a str, Synset<'a>>);

impl<'a> Nouns<'a> {
    /// Reads `data.noun`.
    pub fn read(data: &'a str) -> Self {
        let synsets = records(data).filter_map(|fields| {
            let count = usize::from_str_radix(fields.get(3)?, 16).ok()?;
            let (words, pointers) = fields[4..].split_at_checked(2 * count)?;
            let hypernyms = pointers.windows(2).filter(|pair| pair[0] == "@").map(|pair| pair[1]);
            let words = words.iter().step_by(2).copied().collect();
            Some((fields[0], Synset { class: fields[1], words, hypernyms: hypernyms.collect() }))
        });
        Self(synsets.collect())
    }

    fn is_illness(&self, offset: &str) -> bool {
        ILLNESS_ROOTS.contains(&offset)
            || self.0[offset].hypernyms.iter().any(|parent| self.is_illness(parent))
    }

    /// One line of tab-separated synonyms for each illness that has several names.
    pub fn illness_synonyms(&self) -> String {
        let synsets = self
            .0
            .iter()
            .filter(|(offset, synset)| synset.words.len() > 1 && self.is_illness(offset));
        synsets.map(|(_, synset)| synset.words.join("\t").replace('_', " ") + "\n").collect()
    }

    /// Lines of a word, its parts of speech and its kind, from the four `index.*` files.
    ///
    /// The kind is the class of the commonest noun sense, then `!` if that sense is an illness or
    /// `?` if another one is.
    pub fn word_classes(&self, indices: &[String]) -> String {
        let mut parts: BTreeMap<&str, String> = BTreeMap::new();
        let mut kinds = HashMap::new();
        for fields in indices.iter().flat_map(|index| records(index)) {
            let [word, part, sense_count, ..] = fields[..] else { continue };
            if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
                continue;
            }
            parts.entry(word).or_default().push_str(part);
            if let ("n", Ok(count)) = (part, sense_count.parse::<usize>()) {
                let senses = &fields[fields.len() - count..];
                let mark = match senses.iter().position(|offset| self.is_illness(offset)) {
                    Some(0) => "!",
                    Some(_) => "?",
                    None => "",
                };
                kinds.insert(word, format!("{}{mark}", self.0[senses[0]].class));
            }
        }
        let kind = |word| kinds.get(word).map_or("", String::as_str);
        parts.iter().map(|(word, parts)| format!("{word}\t{parts}\t{}\n", kind(word))).collect()
    }
}

//! Looking entries up by name, code, English or pinyin initials.

use crate::{
    catalog::{Catalog, EntryId},
    text::clean_name,
};
use pinyin::ToPinyin;

/// Characters that medicine reads otherwise than everyday speech: 粘连, 膀胱, 重建.
const MEDICAL_INITIALS: [(char, char); 6] =
    [('粘', 'z'), ('膀', 'p'), ('校', 'j'), ('重', 'c'), ('调', 't'), ('长', 'c')];

/// The cost of initials with gaps. So many names match them that they are a last resort.
const SCATTERED_INITIALS: u32 = 100;

/// An entry's searchable forms, all folded.
#[derive(Debug)]
struct Forms {
    code: String,
    name: String,
    initials: String,
    english: String,
}

/// A search index over one catalog.
#[derive(Debug)]
pub struct Search(Vec<Forms>);

impl Search {
    /// Indexes `catalog`.
    pub fn new(catalog: &Catalog) -> Self {
        let forms = catalog.ids().map(|id| Forms {
            code: catalog.entry(id).code.to_ascii_lowercase(),
            name: catalog.key(id).iter().collect(),
            initials: catalog.key(id).iter().copied().filter_map(initial).collect(),
            english: catalog.entry(id).english.as_deref().unwrap_or_default().to_lowercase(),
        });
        Self(forms.collect())
    }

    /// The best `limit` entries that match every word of `query`.
    pub fn find(&self, query: &str, limit: usize) -> Vec<EntryId> {
        let words = query.split_whitespace().take(8);
        let words: Vec<String> = words.map(|word| clean_name(word).into_iter().collect()).collect();
        if words.iter().all(String::is_empty) {
            return Vec::new();
        }
        let found = (0..).map(EntryId).zip(&self.0).filter_map(|(id, forms)| {
            let cost: u32 = words.iter().map(|word| forms.cost(word)).sum::<Option<_>>()?;
            // Codes read best in order, and names shortest first.
            let length = if forms.has_code(&words[0]) { 0 } else { forms.name.len() };
            Some((cost, length, id))
        });
        let mut found: Vec<_> = found.collect();
        found.sort_unstable();
        if found.first().is_some_and(|best| best.0 < SCATTERED_INITIALS) {
            found.retain(|one| one.0 < SCATTERED_INITIALS);
        }
        found.into_iter().take(limit).map(|(.., id)| id).collect()
    }
}

impl Forms {
    fn has_code(&self, word: &str) -> bool {
        let mut digits = self.code.chars().filter(|char| *char != '.');
        self.code.starts_with(word) || word.chars().all(|char| digits.next() == Some(char))
    }

    /// How loosely `word` matches: 0 for a whole name, `None` for not at all.
    fn cost(&self, word: &str) -> Option<u32> {
        let in_order = |form: &str| {
            let mut chars = form.chars();
            word.chars().all(|wanted| chars.any(|char| char == wanted))
        };
        if self.name == word || self.initials == word || self.has_code(word) {
            Some(0)
        } else if self.name.contains(word) || self.initials.starts_with(word) {
            Some(1)
        } else if !word.is_ascii() {
            in_order(&self.name).then_some(3)
        } else if self.initials.contains(word) || self.english.contains(word) {
            Some(2)
        } else {
            (word.len() > 3 && in_order(&self.initials)).then_some(SCATTERED_INITIALS)
        }
    }
}

fn initial(char: char) -> Option<char> {
    let medical = MEDICAL_INITIALS.iter().find(|pair| pair.0 == char).map(|pair| pair.1);
    let usual = || char.to_pinyin()?.plain().chars().next();
    medical.or_else(usual).or(char.is_ascii_alphanumeric().then_some(char))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_an_entry_by_each_of_its_forms() {
        let catalog = Catalog::builtin();
        let search = Search::new(&catalog);
        for (query, code) in [
            ("51.23", "51.23"),
            ("５１２３", "51.23"),
            ("腹腔镜 胆囊切除", "51.23"),
            ("腹腔鏡膽囊切除術", "51.23"),
            ("FQJDNQC", "51.23"),
            ("laparoscopic cholecystectomy", "51.23"),
            (" ", ""),
        ] {
            let best = search.find(query, 1).first().map(|id| catalog.entry(*id).code.clone());
            assert_eq!(best.unwrap_or_default(), code, "{query}");
        }
        assert_eq!("膀胱粘连".chars().filter_map(initial).collect::<String>(), "pgzl");
    }
}

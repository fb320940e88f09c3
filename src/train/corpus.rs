//! The training examples, each with its entries in all three training catalogs.
//!
//! A source labels an example in one catalog. The others get the entry under the same standard
//! code that fits the text best, so that what one source teaches reaches every catalog.

use crate::{
    catalog::{
        Catalog, EntryId, distinct,
        retrieval::{self, Index, Weighting},
    },
    eval::{
        labelled::{self, Label, Labelled},
        phrases::{self, Split},
    },
    procedure::SYSTEM,
    system::Code,
};
use anyhow::Result;
use rustc_hash::FxHashMap;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::Arc,
};

/// Positions in [`Corpus::catalogs`].
pub const BUILTIN: usize = 0;
pub const PUMCH: usize = 1;
pub const NATIONAL: usize = 2;

/// The n-gram cosines from which two texts may, and very likely do, mean the same.
const LIKE_WORDING: f32 = 0.55;
const SAME_WORDING: f32 = 0.75;

/// Characters of a name that a text need not spell out.
const IMPLIED: [char; 6] = ['病', '损', '术', '下', '的', '除'];

/// A text with its entries, in the order in which it mentions them.
#[derive(Clone, Debug)]
pub struct Example {
    /// Cleaned, with abbreviations spelled out.
    pub text: String,
    /// The entries in each catalog that has them all.
    pub entries: [Option<Vec<EntryId>>; 3],
    /// The catalog that the source labelled it in.
    pub home: usize,
}

impl Example {
    pub fn own_entries(&self) -> &[EntryId] {
        self.entries[self.home].as_deref().unwrap_or_default()
    }

    /// A text that is no procedure.
    pub fn nothing(text: &str) -> Self {
        Self {
            text: SYSTEM.prepare(text).text(),
            entries: [const { Some(Vec::new()) }; 3],
            home: BUILTIN,
        }
    }
}

pub struct Corpus {
    pub catalogs: [Arc<Catalog>; 3],
    /// Yidu-N7K's training pairs.
    pub pairs: Vec<Example>,
    /// Yidu-N7K's validation pairs.
    pub validation: Vec<Example>,
    /// The phrasings of `kb/`.
    pub phrases: Vec<Example>,
    /// Each catalog's names as their own mentions.
    pub names: [Vec<Example>; 3],
    pub not_procedures: Vec<Example>,
    /// The training pairs' texts for each PUMCH entry.
    wordings: FxHashMap<EntryId, Vec<Vec<char>>>,
    /// The training pairs' texts, in order.
    pair_index: Index,
}

impl Corpus {
    /// The catalogs and the real pairs.
    pub fn of_pairs(data: &Path) -> Result<Self> {
        let pumch = labelled::read_catalog(&data.join("yidu-n7k/code.txt"))?;
        let national = labelled::read_catalog(&data.join("catalogs/national-clinical-1.xlsx"))?;
        let pairs = labelled::read(&data.join("yidu-n7k/train.xlsx"), &pumch)?;
        let validation = labelled::read(&data.join("yidu-n7k/val.xlsx"), &pumch)?;
        let mut corpus = Self::of([Catalog::builtin(), pumch, national]);
        corpus.pairs = corpus.examples(&pairs, PUMCH);
        let texts: Vec<Vec<char>> =
            corpus.pairs.iter().map(|pair| pair.text.chars().collect()).collect();
        corpus.pair_index = Index::new(texts.iter().map(Vec::as_slice));
        corpus.validation = corpus.examples(&validation, PUMCH);
        for pair in &corpus.pairs {
            if let [entry] = pair.own_entries() {
                corpus.wordings.entry(*entry).or_default().push(pair.text.chars().collect());
            }
        }
        Ok(corpus)
    }

    /// Everything that the shipped model is trained on.
    pub fn read(data: &Path, kb: &Path) -> Result<Self> {
        let mut corpus = Self::of_pairs(data)?;
        // Where two phrasings have one text, the later, finer label wins.
        let phrases =
            phrases::read(kb, Split::Train)?.into_iter().map(|row| (row.text.clone(), row));
        let is_fine = |row: &Labelled| row.labels.first().is_some_and(Label::is_fine);
        let (fine, standard): (Vec<_>, Vec<_>) =
            BTreeMap::from_iter(phrases).into_values().partition(is_fine);
        let phrases = [corpus.examples(&standard, BUILTIN), corpus.examples(&fine, PUMCH)].concat();
        let (not_procedures, phrases): (_, Vec<_>) =
            phrases.into_iter().partition(|p| p.own_entries().is_empty());
        corpus.phrases =
            phrases.into_iter().filter_map(|phrase| corpus.reconciled(phrase)).collect();
        corpus.not_procedures = not_procedures;
        let names = std::mem::take(&mut corpus.names);
        corpus.names = names
            .map(|names| names.into_iter().map(|name| corpus.reconciled_abroad(name)).collect());
        let others = diagnoses_and_drugs(&data.join("ccks2019/train.json"))?;
        corpus.not_procedures.extend(others.iter().map(|text| Example::nothing(text)));
        Ok(corpus)
    }

    /// A corpus of the catalogs' names alone.
    pub fn of(catalogs: [Catalog; 3]) -> Self {
        let mut corpus = Self {
            catalogs: catalogs.map(Arc::new),
            pairs: Vec::new(),
            validation: Vec::new(),
            phrases: Vec::new(),
            names: Default::default(),
            not_procedures: Vec::new(),
            wordings: FxHashMap::default(),
            pair_index: Index::default(),
        };
        corpus.names = [BUILTIN, PUMCH, NATIONAL].map(|home| {
            let catalog = &corpus.catalogs[home];
            let usable = |id: &EntryId| {
                catalog.most_specific(*id) == *id && catalog.code(*id).as_str().contains('.')
            };
            let example =
                |id| corpus.example(&SYSTEM.prepare(&catalog.entry(id).name).chars, vec![id], home);
            catalog.ids().filter(usable).map(example).collect()
        });
        corpus
    }

    /// The examples for rows that are labelled in the catalog `home`.
    pub fn examples(&self, rows: &[Labelled], home: usize) -> Vec<Example> {
        let catalog = &self.catalogs[home];
        let example = |row: &Labelled| {
            let ids = row.labels.iter().map(|label| catalog.find_code(label.code.as_ref()?));
            let mut ids: Vec<_> =
                ids.map(|id| Some(catalog.most_specific(id?))).collect::<Option<_>>()?;
            let text = SYSTEM.prepare(&row.text).chars;
            if home == PUMCH {
                sort_by_mention(catalog, &text, &mut ids);
            }
            Some(self.example(&text, ids, home))
        };
        rows.iter().filter_map(example).collect()
    }

    pub fn example(&self, text: &[char], ids: Vec<EntryId>, home: usize) -> Example {
        let entries = [BUILTIN, PUMCH, NATIONAL].map(|target| {
            let mapped = ids.iter().map(|id| self.counterpart(text, (home, *id), target));
            mapped.collect::<Option<_>>().map(distinct)
        });
        Example { text: text.iter().collect(), entries, home }
    }

    /// The entry of catalog `target` for a text that has entry `id` in catalog `home`. Where a finer
    /// entry half fits there is none, since a guess would teach the wrong name.
    fn counterpart(
        &self,
        text: &[char],
        (home, id): (usize, EntryId),
        target: usize,
    ) -> Option<EntryId> {
        if home == target {
            return Some(id);
        }
        let (source, catalog) = (&self.catalogs[home], &self.catalogs[target]);
        let options: Vec<_> =
            catalog.under(source.code(id)).filter(|id| !catalog.is_heading(*id)).collect();
        let is_named =
            |name: &[char]| options.iter().copied().find(|option| catalog.key(*option) == name);
        let namesake =
            is_named(source.key(id)).filter(|_| home != BUILTIN).or_else(|| is_named(text));
        if namesake.is_some() || options.len() < 2 {
            return namesake.or(options.first().copied()).map(|id| catalog.most_specific(id));
        }
        let source_name = if home == BUILTIN { &[] } else { source.key(id) };
        let said = [text, source_name, &IMPLIED].concat();
        let index = catalog.index();
        // How much of a wording the text bears out, and how well they match both ways.
        let fit = |wording: &[char]| {
            let other_approach = wording.contains(&'镜') && !said.contains(&'镜');
            let borne_out = if other_approach { 0.0 } else { index.coverage(wording, &said) };
            (borne_out, borne_out * (0.3 + index.coverage(text, wording)))
        };
        let mut best = (0.0, options[0]);
        let mut in_doubt = false;
        for option in &options {
            let wordings = self.wordings.get(option).filter(|_| target == PUMCH);
            let wordings = wordings.into_iter().flatten().map(Vec::as_slice);
            for (borne_out, score) in wordings.chain([catalog.key(*option)]).map(fit) {
                // The first entry under a code is its general one, which every such text fits.
                let is_general = *option == options[0];
                in_doubt |= borne_out > 0.65 && !is_general;
                if score > best.0 && (borne_out > 0.88 || is_general && borne_out > 0.65) {
                    best = (score, *option);
                }
            }
        }
        (best.0 > 0.0 || !in_doubt).then(|| catalog.most_specific(best.1))
    }

    /// The standard codes of an example in any catalog, unless one of its entries is a heading.
    pub fn codes(&self, example: &Example) -> Option<Vec<Code>> {
        let is_heading = |id: &EntryId| self.catalogs[example.home].is_heading(*id);
        let lists = self.catalogs.iter().zip(&example.entries);
        let codes = lists
            .flat_map(|(catalog, entries)| entries.iter().flatten().map(|id| catalog.code(*id)));
        (!example.own_entries().iter().any(is_heading)).then(|| distinct(codes.collect()))
    }

    /// Applies a rule of the classification that the real pairs ignore: a lens put in when the
    /// cataract is taken out is 13.71, not the unspecified 13.70. Their own catalog keeps their way.
    pub fn apply_coding_rules(&self, example: &mut Example) {
        for index in [BUILTIN, NATIONAL] {
            let (catalog, entries) =
                (&self.catalogs[index], example.entries[index].as_deref_mut().unwrap_or_default());
            let code = |id: &EntryId| &catalog.entry(*id).code[..];
            let one_stage = SYSTEM.code("13.71").and_then(|code| catalog.under(code).next());
            let has_extraction = entries.iter().any(|id| ("13.1".."13.64").contains(&code(id)));
            if let Some(one_stage) = one_stage.filter(|id| has_extraction && !entries.contains(id))
            {
                entries
                    .iter_mut()
                    .filter(|id| code(id).starts_with("13.70"))
                    .take(1)
                    .for_each(|id| *id = one_stage);
            }
        }
    }

    /// For each catalog, how like the example the nearest real pairs are if they all disagree with it.
    fn contradiction(&self, example: &Example) -> [f32; 3] {
        let similarity =
            self.pair_index.scores(&Vec::from_iter(example.text.chars()), Weighting::Cosine);
        let nearest = retrieval::best(&similarity, 2);
        [BUILTIN, PUMCH, NATIONAL].map(|catalog| {
            let set = |example: &Example| example.entries[catalog].clone().map(BTreeSet::from_iter);
            let agrees = nearest.iter().any(|pair| set(&self.pairs[*pair]) == set(example));
            nearest.first().filter(|_| !agrees).map_or(0.0, |pair| similarity[*pair])
        })
    }

    /// A made-up example, less the labels that real pairs contradict. Coders have conventions, such
    /// as no entry for the nodes taken with a lung lobe, and made-up examples far outnumber theirs.
    pub fn reconciled(&self, example: Example) -> Option<Example> {
        (self.contradiction(&example)[example.home] < SAME_WORDING)
            .then(|| self.reconciled_abroad(example))
    }

    /// The same for the labels outside the example's own catalog, which are only guesses.
    fn reconciled_abroad(&self, mut example: Example) -> Example {
        for (catalog, likeness) in self.contradiction(&example).into_iter().enumerate() {
            if catalog != example.home
                && likeness > if catalog == PUMCH { LIKE_WORDING } else { SAME_WORDING }
            {
                example.entries[catalog] = None;
            }
        }
        example
    }

    /// Whether a training pair has this PUMCH entry alone.
    pub fn is_attested(&self, id: EntryId) -> bool {
        self.wordings.contains_key(&id)
    }

    /// Every example that is trained on.
    pub fn all(&self) -> impl Iterator<Item = &Example> {
        [&self.pairs, &self.phrases, &self.not_procedures].into_iter().chain(&self.names).flatten()
    }
}

/// Sorts entries by where the characters that set each apart occur in the text.
fn sort_by_mention(catalog: &Catalog, text: &[char], ids: &mut [EntryId]) {
    let keys: Vec<_> = ids.iter().map(|id| catalog.key(*id)).collect();
    ids.sort_by_cached_key(|id| {
        let (mut sum, mut total) = (text.len() as f32 * 0.01, 0.01);
        for (position, char) in text.iter().enumerate().filter(|c| catalog.key(*id).contains(c.1)) {
            let sharers = keys.iter().filter(|key| key.contains(char)).count();
            let repeats = text.iter().filter(|other| *other == char).count();
            let weight =
                catalog.index().rarity(*char) / (sharers * sharers * repeats * repeats) as f32;
            (sum, total) = (sum + weight * position as f32, total + weight);
        }
        ((sum / total * 100.0) as u32, *id)
    });
}

/// The distinct diagnoses and drugs in a CCKS 2019 file.
fn diagnoses_and_drugs(path: &Path) -> Result<Vec<String>> {
    let mut found = BTreeSet::new();
    for line in fs::read_to_string(path)?.lines() {
        let note: serde_json::Value = serde_json::from_str(line)?;
        let lists = note.as_object().into_iter().flatten().filter_map(|field| field.1.as_array());
        let wanted = lists
            .flatten()
            .filter(|e| e["entity_type"] == "疾病和诊断" || e["entity_type"] == "药物");
        found.extend(wanted.filter_map(|entity| Some(entity["entity"].as_str()?.to_owned())));
    }
    Ok(found.into_iter().filter(|text| !text.contains(['术', '疗'])).collect())
}

//! What people have confirmed, and the file that carries it.

use super::{decision::Decision, history::Edit};
use crate::table;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::{iter::once, sync::Arc};

const FORMAT: &str = "guiyi-decisions";
/// Room for most decisions' lines, so that a large file is seldom moved as it grows.
const LINE_BYTES: usize = 256;

/// Why a file holds no decisions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionsError {
    /// The file is larger than [`table::MAX_FILE_BYTES`].
    #[error("the file has more than {} MB, which is the limit", table::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The file is damaged, or is something else.
    #[error("this is not a decisions file exported by Guiyi, or it is damaged ({0})")]
    Damaged(String),
    /// A later release wrote the file.
    #[error("the decisions have format version {0}; update Guiyi to read them")]
    Newer(u32),
}

#[derive(Deserialize)]
struct File<T> {
    format: String,
    version: u32,
    decisions: T,
}

/// A decision of a file, trimmed as it is read, since there may be one for each row of a table.
#[derive(Deserialize)]
#[serde(from = "Decision")]
struct Listed(Arc<Decision>);

impl From<Decision> for Listed {
    fn from(mut one: Decision) -> Self {
        one.entries.shrink_to_fit();
        Self(Arc::new(Decision { text: one.text.trim().into(), ..one }))
    }
}

/// Decisions, at most one for each system, text, row and catalog. Changing catalogs drops none.
#[derive(Clone, Debug, Default)]
pub struct Decisions(FxHashMap<String, Vec<Arc<Decision>>>);

impl Decisions {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 2;

    /// Reads a file written by [`Decisions::to_file`], in this version or an earlier one.
    pub fn from_file(bytes: &[u8]) -> Result<Self, DecisionsError> {
        if bytes.len() > table::MAX_FILE_BYTES {
            return Err(DecisionsError::TooLarge);
        }
        let text = table::decode(bytes);
        let damaged = |cause: serde_json::Error| DecisionsError::Damaged(cause.to_string());
        let head: File<serde::de::IgnoredAny> = serde_json::from_str(&text).map_err(damaged)?;
        if head.format != FORMAT {
            return Err(DecisionsError::Damaged(format!("its format is not {FORMAT}")));
        }
        if head.version > Self::VERSION {
            return Err(DecisionsError::Newer(head.version));
        }
        let file: File<Vec<Listed>> = serde_json::from_str(&text).map_err(damaged)?;
        Ok(file.decisions.into_iter().map(|listed| listed.0).collect())
    }

    /// Whether a file says that it holds decisions, whatever it is called.
    pub fn is_file(bytes: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        start.trim_start_matches('\u{feff}').trim_start().starts_with('{') && start.contains(FORMAT)
    }

    /// The decisions as JSON, oldest first and one a line, so that files compare well.
    pub fn to_file(&self) -> String {
        let mut file = String::with_capacity(self.0.len() * LINE_BYTES);
        file.extend(self.file_parts(&|_| true));
        file
    }

    /// The same for some of them as they are now, a decision at a time.
    pub fn file_parts(
        &self,
        is_wanted: &dyn Fn(&Decision) -> bool,
    ) -> impl Iterator<Item = String> + use<> {
        let mut all = Vec::from_iter(self.iter().filter(|one| is_wanted(one)).cloned());
        all.sort_unstable_by(|a, b| {
            let [a, b] = [a, b].map(|one| (one.at, &one.text, &one.catalog, &one.row, &one.system));
            a.cmp(&b)
        });
        let version = Self::VERSION;
        let head = format!("{{\"format\":\"{FORMAT}\",\"version\":{version},\"decisions\":[\n");
        let lines = all.into_iter().filter_map(|one| serde_json::to_string(&*one).ok());
        let lines =
            lines.enumerate().map(|(at, line)| if at == 0 { line } else { format!(",\n{line}") });
        once(head).chain(lines).chain(once("\n]}\n".to_owned()))
    }

    /// Whether a person has singly decided anything on exactly this text.
    pub fn has_single_on(&self, text: &str) -> bool {
        self.on(text).iter().any(|one| one.is_single())
    }

    /// The decision that is held on the system, text, row and catalog of `subject`.
    pub(super) fn held_on(&self, subject: &Decision) -> Option<&Arc<Decision>> {
        self.on(&subject.text).iter().find(|held| held.has_subject_of(subject))
    }

    /// Adds a decision, in place of any on its subject.
    pub(super) fn insert(&mut self, decision: Arc<Decision>) {
        let same_text = self.0.entry(decision.text.clone()).or_default();
        same_text.retain(|other| !other.has_subject_of(&decision));
        same_text.reserve_exact(1);
        same_text.push(decision);
    }

    /// Forgets the decision on the system, text, row and catalog of `subject`.
    pub(super) fn remove(&mut self, subject: &Decision) {
        if let Some(same_text) = self.0.get_mut(&subject.text) {
            same_text.retain(|other| !other.has_subject_of(subject));
        }
    }

    /// Plans taking `decision`, if it is new or later than the one held. A bulk acceptance never
    /// replaces a single decision, and always gives way to one.
    pub fn merge(&self, decision: &Arc<Decision>) -> Option<Edit> {
        let before = self.held_on(decision).cloned();
        let is_news = before.as_ref().is_none_or(|held| decision.weight() > held.weight());
        is_news.then(|| Edit { before, after: Some(decision.clone()) })
    }

    /// What to make of an edit from elsewhere. If the decision has changed here meanwhile, the
    /// weightier one stands.
    pub fn reconcile(&self, edit: Edit) -> Option<Edit> {
        match self.held_on(edit.subject()) == edit.before.as_ref() {
            true => Some(edit),
            false => self.merge(&edit.after?),
        }
    }

    /// Applies an edit from elsewhere, once [reconciled](Decisions::reconcile).
    pub fn replay(&mut self, edit: Edit) {
        match self.reconcile(edit) {
            Some(Edit { after: Some(decision), .. }) => self.insert(decision),
            Some(edit) => self.remove(edit.subject()),
            None => {}
        }
    }

    /// The decision held that `decision` contradicts, where a person made each of them singly.
    pub fn contradicted_by(&self, decision: &Decision) -> Option<&Arc<Decision>> {
        let held = self.held_on(decision)?;
        (held.is_single() && decision.is_single() && !held.agrees_with(decision)).then_some(held)
    }

    /// Every decision, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Decision>> {
        self.0.values().flatten()
    }

    /// The decisions on exactly this text.
    pub(super) fn on(&self, text: &str) -> &[Arc<Decision>] {
        self.0.get(text).map_or(&[], Vec::as_slice)
    }
}

/// Of two decisions on one subject, a single one outranks one made in bulk, and then the later.
impl Extend<Arc<Decision>> for Decisions {
    fn extend<I: IntoIterator<Item = Arc<Decision>>>(&mut self, decisions: I) {
        for decision in decisions {
            if self.merge(&decision).is_some() {
                self.insert(decision);
            }
        }
    }
}

impl FromIterator<Arc<Decision>> for Decisions {
    fn from_iter<I: IntoIterator<Item = Arc<Decision>>>(decisions: I) -> Self {
        let mut all = Self::default();
        all.extend(decisions);
        all
    }
}

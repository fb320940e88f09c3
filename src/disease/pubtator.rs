//! The PubTator format: a title line, an abstract line, then one line for each annotation.

use serde::{Deserialize, Serialize};

use super::{Error, Flaw, Mention};

/// The id that PubTator gives a mention with no concept.
const NO_CONCEPT: &str = "-1";

/// The types of a disease's annotation: PubTator's, and those of the NCBI Disease corpus.
const DISEASE_TYPES: [&str; 6] = [
    "Disease",
    "DiseaseOrPhenotypicFeature",
    "SpecificDisease",
    "DiseaseClass",
    "Modifier",
    "CompositeMention",
];

/// One record of a PubTator file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Article {
    /// Usually a PubMed id.
    pub id: String,
    /// The title.
    pub title: String,
    /// The abstract, which may be empty.
    pub body: String,
    /// The record's own annotations of diseases.
    #[serde(skip)]
    pub annotations: Vec<Annotation>,
    /// Its other lines, such as chemicals and relations, each with its start if it is a mention.
    pub other_lines: Vec<(Option<usize>, String)>,
}

/// A disease mention that a PubTator file lists.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// Where it starts in [`Article::text`], in code points.
    pub start: usize,
    /// Where it ends, exclusive.
    pub end: usize,
    /// Its ids: none, one, or one for each part of a composite mention.
    pub ids: Vec<String>,
    /// The parts of a composite mention, spelled out, where the file gives them.
    pub parts: Vec<String>,
}

impl Article {
    /// A plain text as the record with this number.
    pub fn numbered(number: usize, text: &str) -> Self {
        Self { id: number.to_string(), title: text.into(), ..Self::default() }
    }

    /// The title and the abstract, joined by the one character that the offsets allow for.
    pub fn text(&self) -> String {
        if self.body.is_empty() {
            self.title.clone()
        } else {
            format!("{}\n{}", self.title, self.body)
        }
    }

    /// The record in PubTator form, with `mentions` in place of its annotations of diseases.
    pub fn write(&self, mentions: &[Mention]) -> String {
        // One character for another, so that offsets hold.
        let flat = |text: &str| text.replace(['\n', '\r', '\t'], " ");
        let id = &self.id;
        let diseases = mentions.iter().map(|Mention { start, end, text, ids, .. }| {
            let ids = if ids.is_empty() { NO_CONCEPT.into() } else { ids.join("|") };
            (Some(*start), format!("{id}\t{start}\t{end}\t{}\tDisease\t{ids}", flat(text)))
        });
        let mut lines: Vec<_> = self.other_lines.iter().cloned().chain(diseases).collect();
        lines.sort_by_key(|(start, _)| start.unwrap_or(usize::MAX));
        let passages = format!("{id}|t|{}\n{id}|a|{}\n", flat(&self.title), flat(&self.body));
        lines.iter().fold(passages, |record, (_, line)| record + line + "\n") + "\n"
    }
}

/// Like `str::lines`, and also for a file whose lines end in carriage returns alone.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(if text.contains('\n') { '\n' } else { '\r' })
        .map(|line| line.trim_end_matches('\r'))
}

/// Splits `id|t|text` or `id|a|text`.
fn passage(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.split_once('|')?;
    let (kind, text) = rest.split_once('|')?;
    (!id.contains('\t') && matches!(kind, "t" | "a" | "T" | "A")).then_some((id.trim(), kind, text))
}

#[derive(Default)]
struct Reader {
    articles: Vec<Article>,
    has_body: bool,
    /// The current article's length in code points.
    length: usize,
}

impl Reader {
    fn current(&mut self, id: &str) -> Result<&mut Article, Flaw> {
        let article = self.articles.last_mut().filter(|article| article.id == id);
        article.ok_or_else(|| Flaw::NoTitle(id.into()))
    }

    fn read_line(&mut self, line: &str) -> Result<(), Flaw> {
        match passage(line) {
            Some(("", ..)) => return Err(Flaw::NoId),
            Some((id, "t" | "T", title)) => {
                self.articles.push(Article {
                    id: id.into(),
                    title: title.into(),
                    ..Article::default()
                });
                (self.has_body, self.length) = (false, title.chars().count());
            }
            Some((id, _, body)) => {
                self.current(id)?.body = body.into();
                if std::mem::replace(&mut self.has_body, true) {
                    return Err(Flaw::SecondAbstract(id.into()));
                }
                self.length += 1 + body.chars().count();
            }
            None => self.read_annotation(line)?,
        }
        Ok(())
    }

    fn read_annotation(&mut self, line: &str) -> Result<(), Flaw> {
        let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
        let [id, start, end, _, rest @ ..] = &cells[..] else {
            return Err(Flaw::NoRecordLine);
        };
        let length = self.length;
        let article = self.current(id)?;
        // A relation has its type, such as CID, where a mention has its start.
        if start.starts_with(char::is_alphabetic) && rest.len() < 2 {
            article.other_lines.push((None, line.into()));
            return Ok(());
        }
        let (Ok(start), Ok(end)) = (start.parse(), end.parse()) else {
            return Err(Flaw::NoOffsets(start.to_string(), end.to_string()));
        };
        if start >= end || end > length {
            return Err(Flaw::NoSpan { start, end, length });
        }
        let list = |column: usize| {
            rest.get(column)
                .into_iter()
                .flat_map(|cell| cell.split(['|', '+']).map(str::trim))
                .filter(|item| !item.is_empty())
        };
        let is_disease =
            |kind: &&str| DISEASE_TYPES.iter().any(|own| own.eq_ignore_ascii_case(kind));
        if rest.first().is_some_and(is_disease) {
            let ids = list(1)
                .filter(|&id| id != NO_CONCEPT)
                .map(|id| id.trim_start_matches("MESH:").into());
            article.annotations.push(Annotation {
                start,
                end,
                ids: ids.collect(),
                parts: list(2).map(String::from).collect(),
            });
        } else {
            article.other_lines.push((Some(start), line.into()));
        }
        Ok(())
    }
}

/// Whether `text` starts with a PubTator title line.
pub fn is_pubtator(text: &str) -> bool {
    let first = lines(text.trim_start()).next().and_then(passage);
    first.is_some_and(|(id, kind, _)| kind == "t" && !id.contains(' '))
}

/// Reads a PubTator file.
///
/// # Errors
/// A malformed record is reported with its line.
pub fn parse(text: &str) -> Result<Vec<Article>, Error> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(lines(text)).filter(|(_, line)| !line.trim().is_empty()) {
        reader.read_line(line).map_err(|flaw| Error::Line { number, flaw })?;
    }
    Ok(reader.articles)
}

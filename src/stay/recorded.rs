//! Reading the codes that a file already has.

use crate::catalog::{
    Catalog, EntryId,
    file::{is_lettered, pair_of, tidy_code, with_asterisk, with_leading_zero, with_places, words},
};

/// One code of a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recorded {
    /// As the catalog spells it, or else as the cell does.
    pub code: String,
    /// The entry that it means.
    pub entry: Option<EntryId>,
    /// Whether it is finer than the catalog, so that the entry is only the one above it.
    pub is_finer: bool,
}

impl Recorded {
    /// Finds one of the [`recorded_codes`].
    pub fn of(catalog: &Catalog, code: &str) -> Self {
        let entry = catalog.find_code(code).or_else(|| recorded_entry(catalog, code));
        let own = entry.map(|id| &catalog.entry(id).code);
        let is_finer = own.is_some_and(|own| {
            let is_standard = catalog
                .system()
                .code(own)
                .is_some_and(|standard| standard.as_str() == own.trim_end_matches(['+', '*']));
            is_standard && code.trim_end_matches(['+', '*']).len() > own.len()
        });
        Self {
            code: own.filter(|_| !is_finer).map_or(code, String::as_str).to_owned(),
            entry,
            is_finer,
        }
    }
}

/// Each code in a cell, with its entry.
pub fn recorded(catalog: &Catalog, cell: &str) -> Vec<Recorded> {
    match catalog.find_code(cell) {
        Some(_) => vec![Recorded::of(catalog, cell)],
        None => {
            recorded_codes(catalog, cell).iter().map(|code| Recorded::of(catalog, code)).collect()
        }
    }
}

/// The codes in a cell, tidied, with whatever stands in for one. A dagger pair is one code, and
/// so is a morphology with its slash.
///
/// ```
/// use guiyi::{diagnosis, stay::recorded_codes};
///
/// let codes = recorded_codes(&diagnosis::catalog(), "E11.201† N08.3*；C34.100/M81400/3");
/// assert_eq!(codes, ["E11.201+N08.3*", "C34.100", "M81400/3"]);
/// ```
pub fn recorded_codes(catalog: &Catalog, cell: &str) -> Vec<String> {
    let system = catalog.system();
    // A comma in a cell without a point is a decimal comma.
    let has_decimal_comma =
        !cell.contains('.') && !cell.contains(|c: char| c.is_ascii_alphabetic());
    let cell = if has_decimal_comma { tidy_code(cell) } else { cell.to_owned() };
    let mut codes = Vec::<String>::new();
    for item in cell.split(|char| ",;|、，；#".contains(char)) {
        let mut is_first = true;
        let parts = item.split(['+', '＋', '†']).flat_map(|part| part.split_inclusive('*'));
        for word in parts.flat_map(|part| words(system, part)) {
            for code in without_slashes(catalog, &tidy_code(word)) {
                let before = codes.last_mut().filter(|_| !is_first);
                match before.and_then(|before| Some((paired(catalog, before, &code)?, before))) {
                    Some((pair, before)) => *before = pair,
                    None => codes.push(code),
                }
                is_first = false;
            }
        }
    }
    // `51.2300 腹腔镜下胆囊切除术` has one code, and no fault.
    if codes.iter().any(|code| recorded_entry(catalog, code).is_some()) {
        codes.retain(|code| code.is_ascii());
    }
    codes
}

/// A word's parts between slashes, but for the slash in a morphology.
fn without_slashes(catalog: &Catalog, word: &str) -> Vec<String> {
    let mut codes = Vec::<String>::new();
    for part in word.split('/').filter(|part| !part.is_empty()) {
        let whole = codes.last().map(|before| tidy_code(&format!("{before}/{part}")));
        match whole.filter(|whole| catalog.system().code(whole).is_some()) {
            Some(whole) => drop(codes.splice(codes.len() - 1.., [whole])),
            None => codes.push(part.to_owned()),
        }
    }
    codes
}

/// Two neighbouring codes as a dagger pair, if the second has its asterisk or the catalog has them so.
fn paired(catalog: &Catalog, dagger: &str, next: &str) -> Option<String> {
    let pair = pair_of(catalog.system(), dagger, &format!("{}*", next.trim_end_matches('*')))?;
    (next.ends_with('*') || catalog.find_code(&pair).is_some()).then_some(pair)
}

/// The entry that one of the [`recorded_codes`] means, though a spreadsheet may have dropped its
/// zeros, and though it may be finer than the catalog.
pub fn recorded_entry(catalog: &Catalog, code: &str) -> Option<EntryId> {
    let code = with_leading_zero(&tidy_code(code));
    let standard = catalog.system().code(&code)?;
    let is_coarse = || {
        let mut codes = catalog.under(standard).map(|id| &catalog.entry(id).code);
        codes.all(|code| code.trim_end_matches(['+', '†', '*']) == standard.as_str())
    };
    let spellings = if is_lettered(&code) { lettered(&code) } else { numeric(&code) };
    (catalog.find_code(&code))
        .or_else(|| with_asterisk(catalog, &code))
        .or_else(|| spellings.iter().find_map(|spelling| catalog.find_code(spelling)))
        .or_else(|| catalog.under(standard).next().filter(|_| is_coarse()))
}

/// How else a catalog may spell a code of digits.
fn numeric(code: &str) -> Vec<String> {
    // 北京版 has written a missing fourth digit both as a space and as a zero.
    let other_filler = code.replacen(' ', "0", 1);
    vec![other_filler, with_places(code, 4), with_places(code, 2), format!("{code}x00")]
}

/// How else a catalog may spell `E11.201+N08.3*`, `N08.3*`, `K80.1`, `I10` or `M8140/3`.
fn lettered(code: &str) -> Vec<String> {
    let dagger = code.split(['+', '†']).next().unwrap_or(code);
    let bare = dagger.trim_end_matches('*');
    let filled = match (bare.split_once('/'), bare.contains('.')) {
        (Some((histology, behaviour)), _) => format!("{histology}0/{behaviour}"),
        (None, true) => with_places(bare, 3),
        (None, false) => format!("{bare}.x00"),
    };
    vec![format!("{dagger}+"), bare.to_owned(), format!("{bare}*"), filled]
}

//! Mentions that name several diseases at once, such as "renal and hepatic failure".

use super::index::{ConceptId, Source};
use super::link::{Choice, Linker, Rule, Synonym};
use super::token::Token;
use super::words::Key;

/// A member of a list whose link is less likely than this is left out.
const MIN_MEMBER_PROBABILITY: f32 = 0.2;

/// Two of these in a list describe the same disease: "acute and chronic kidney disease".
const COURSES: [&str; 6] = ["acute", "subacute", "chronic", "recurrent", "primary", "secondary"];

/// The ways to read a list: members share no words, the last one's ending ("renal and hepatic
/// *failure*"), or the first one's beginning ("*cancer of the* ureter or bladder").
fn readings<'a, 't>(members: &[&[&'a Token<'t>]]) -> Vec<Vec<Vec<&'a Token<'t>>>> {
    let [first, .., last] = members else { return Vec::new() };
    let share = |before: &[&'a Token<'t>], after: &[&'a Token<'t>]| {
        let complete = |(at, member): (usize, &&[&'a Token<'t>])| {
            let before = if at == 0 { &[] } else { before };
            let after = if at + 1 == members.len() { &[] } else { after };
            [before, member, after].concat()
        };
        members.iter().enumerate().map(complete).collect()
    };
    let is_course = |token: &Token| COURSES.contains(&&*token.folded);
    if matches!((first, last), ([one], [other, _, ..]) if is_course(one) && is_course(other)) {
        return vec![share(&[], &last[1..])];
    }
    let endings = (1..last.len()).map(|cut| share(&[], &last[cut..]));
    if matches!((first, last), ([.., one], [other, _, ..]) if one.is_parallel_to(other)) {
        return endings.collect();
    }
    let beginnings = (1..first.len()).map(|cut| share(&first[..cut], &[]));
    std::iter::once(share(&[], &[])).chain(endings).chain(beginnings).collect()
}

/// The concepts that the training annotations mostly gave this very phrase, if they are several.
/// `name` is the concept that the phrase is a name of.
fn learned<'a>(
    linker: &Linker<'a>,
    phrase: &[&Token],
    name: Option<ConceptId>,
) -> Option<Vec<Choice<'a>>> {
    let counts =
        linker.usage.counts(Key::of(phrase.iter().filter_map(|token| token.word.as_ref())))?;
    // A list can be read without help, so one annotation does not settle it.
    let needed = if phrase.iter().any(|token| token.is_conjunction()) { 2 } else { 1 };
    let (concepts, count) = counts.senses.iter().find(|(concepts, count)| {
        concepts.len() > 1 && 2 * count > counts.marked && *count >= needed
    })?;
    let is_outdated = name.is_some_and(|name| {
        linker.vocabulary.concept(name).is_recent() && !linker.keeps_older(*count)
    });
    if is_outdated || concepts.iter().any(|&concept| linker.lacks_cause(phrase, concept)) {
        return None;
    }
    let choice = |&concept| Choice {
        concept,
        rule: Rule::Exact,
        term: Synonym::Written(&linker.vocabulary.concept(concept).name),
        source: Source::Training,
        probability: *count as f32 / (counts.marked as f32 + 0.5),
    };
    Some(concepts.iter().map(choice).collect())
}

/// Whether a list is a syndrome's name only in genetics, as "breast and ovarian cancer" is.
fn is_list_elsewhere(linker: &Linker, phrase: &[&Token], name: Choice) -> bool {
    !linker.is_genetic
        && phrase.iter().any(|token| matches!(&*token.folded, "and" | "or"))
        && match name.source {
            Source::Training => true,
            Source::Lexicon => !name.term.text().contains(" and "),
            _ => false,
        }
}

/// All the concepts of a mention: one, unless it is a list that is not itself a name.
pub(crate) fn link<'a>(linker: &mut Linker<'a>, phrase: &[&Token]) -> Vec<Choice<'a>> {
    let own = Choice::own(&linker.vocabulary.own_terms.of(phrase));
    if !own.is_empty() {
        return own;
    }
    let whole = linker.best(phrase);
    let is_name =
        |rule| whole.filter(|choice| choice.rule <= rule && choice.source != Source::Narrower);
    if is_name(Rule::Exact).is_none_or(|choice| choice.source > Source::Lexicon)
        && let Some(choices) =
            learned(linker, phrase, is_name(Rule::Exact).map(|name| name.concept))
    {
        return choices;
    }
    let members: Vec<_> =
        phrase.split(|token| token.is_conjunction()).filter(|member| !member.is_empty()).collect();
    if is_name(Rule::Variant).is_some_and(|name| !is_list_elsewhere(linker, phrase, name)) {
        return Vec::from_iter(whole);
    }
    let linked = readings(&members)
        .into_iter()
        .map(|reading| reading.iter().filter_map(|member| linker.best(member)).collect::<Vec<_>>());
    let total =
        |choices: &Vec<Choice>| choices.iter().map(|choice| choice.probability).sum::<f32>();
    let mut choices: Vec<Choice> = Vec::new();
    for choice in linked.max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default() {
        if choice.probability >= MIN_MEMBER_PROBABILITY
            && choices.iter().all(|other| other.concept != choice.concept)
        {
            choices.push(choice);
        }
    }
    if choices.is_empty() { Vec::from_iter(whole) } else { choices }
}

//! What a page's styles and attributes say of an element.

use html5gum::StartTag;
use rustc_hash::FxHashSet;

const HIDES: &str = "display:none";
/// In `mso-number-format`, Excel's mark for text.
const KEEPS_TEXT: char = '@';

/// The classes that matter, in lower case.
#[derive(Default)]
pub(super) struct Styles {
    hidden: FxHashSet<String>,
    text: FxHashSet<String>,
}

impl Styles {
    /// Takes the rules of a style sheet that select by one class. Those within `@media` and the
    /// like are not for the screen, or not always.
    pub fn add(&mut self, sheet: &str) {
        let (sheet, mut depth) = (sheet.to_ascii_lowercase().replace("<!--", ""), 0usize);
        for rule in sheet.split('}') {
            let opened = rule.matches('{').count();
            if let Some((selectors, body)) = rule.split_once('{').filter(|_| depth + opened == 1) {
                let body: String = body.split_whitespace().collect();
                let selectors = selectors.rsplit("*/").next().unwrap_or_default().split(',');
                let classes = || {
                    selectors
                        .clone()
                        .filter_map(|selector| Some(selector.trim().rsplit_once('.')?.1.to_owned()))
                };
                self.hidden.extend(classes().filter(|_| body.contains(HIDES)));
                self.text.extend(classes().filter(|_| body.contains(KEEPS_TEXT)));
            }
            depth = (depth + opened).saturating_sub(1);
        }
    }

    pub fn hides(&self, tag: &StartTag<()>) -> bool {
        attribute(tag, "hidden").is_some()
            || style(tag).contains(HIDES)
            || has_class(tag, &self.hidden)
    }

    pub fn keeps_text(&self, tag: &StartTag<()>) -> bool {
        attribute(tag, "x:str").is_some()
            || style(tag).contains(KEEPS_TEXT)
            || has_class(tag, &self.text)
    }
}

pub(super) fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok()
}

fn style(tag: &StartTag<()>) -> String {
    attribute(tag, "style").unwrap_or_default().to_ascii_lowercase().replace(' ', "")
}

fn has_class(tag: &StartTag<()>, classes: &FxHashSet<String>) -> bool {
    let mut own = attribute(tag, "class").unwrap_or_default().split_whitespace();
    own.any(|class| classes.contains(&class.to_ascii_lowercase()))
}

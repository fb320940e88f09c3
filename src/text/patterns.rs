//! Regular expressions over cleaned text.

use regex_lite::Regex;

/// Compiles one of our own patterns. `#` stands for a number, which it captures.
pub(crate) fn compile(source: &str) -> Regex {
    let source = source.replace('#', "([0-9]+|[一二两三四五六七八九十单双]+)");
    Regex::new(&source).expect("the pattern is valid")
}

/// A pattern that is [compiled](compile) once. Several pieces are alternatives.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| $crate::text::compile(&[$($source),+].join("|")));
        &*PATTERN
    }};
}

pub(crate) use pattern;

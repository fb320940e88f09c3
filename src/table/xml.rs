//! Walking through XML without holding it.

use super::Error;
use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};
use std::{borrow::Cow, io::BufRead, str::FromStr};

/// A step through a document. Names have no prefix, and an empty element opens and closes.
pub(super) enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

/// Calls `visit` with each node. A document that stops short is damaged.
pub(super) fn walk(
    input: impl BufRead,
    mut visit: impl FnMut(Node) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut reader, mut buffer, mut depth) = (reader(input), Vec::new(), 0usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(Error::damaged)? {
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Open(tag.local_name().as_ref(), &tag))?;
            }
            Event::Empty(tag) => {
                visit(Node::Open(tag.local_name().as_ref(), &tag))?;
                visit(Node::Close(tag.local_name().as_ref()))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                match (name.resolve_char_ref(), resolve_predefined_entity(&name)) {
                    (Ok(Some(char)), _) => visit(Node::Text(char.encode_utf8(&mut [0; 4])))?,
                    (_, Some(text)) => visit(Node::Text(text))?,
                    _ => visit(Node::Text(&format!("&{};", &*name)))?,
                }
            }
            Event::Eof if depth > 0 => return Err(Error::damaged("it ends too early")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub(super) fn reader<R: BufRead>(input: R) -> Reader<R> {
    let mut reader = Reader::from_reader(input);
    // Programs that paste text into a template forget to escape it.
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// The value of the attribute with this name, whatever its prefix.
pub(super) fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    let mut all = tag.attributes();
    let mut all = all.with_checks(false).map_while(Result::ok);
    let found = all.find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value))
}

pub(super) fn number<T: FromStr>(tag: &BytesStart, name: &str) -> Option<T> {
    attribute(tag, name)?.trim().parse().ok()
}

pub(super) fn is_set(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

//! A workbook's zip archive, and the links between its parts.

use crate::table::{
    Error, MAX_SHEETS, MAX_UNPACKED_BYTES, Visibility,
    xml::{self, Node, attribute},
};
use rustc_hash::FxHashMap;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use zip::ZipArchive;

pub(in crate::table) struct Package<'a> {
    pub(super) archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The position of each part, by its [`key`].
    parts: FxHashMap<String, usize>,
    /// The name of the part that lists the sheets.
    pub(super) main: String,
}

/// A link from one part to another.
pub(in crate::table) struct Link {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub part: String,
}

pub(super) struct Worksheet {
    pub name: String,
    pub visibility: Visibility,
    pub part: String,
}

/// What the main part says.
pub(super) struct Contents {
    pub sheets: Vec<Worksheet>,
    pub is_1904: bool,
    pub strings: String,
    pub styles: String,
}

impl<'a> Package<'a> {
    /// Opens the archive, unless its parts say that they unpack past the limit.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
        let (mut declared, mut parts) = (0u64, FxHashMap::default());
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(Error::damaged)?;
            declared = declared.saturating_add(part.size());
            parts.insert(key(&String::from_utf8_lossy(part.name_raw())), index);
        }
        if declared > MAX_UNPACKED_BYTES {
            return Err(Error::Limit((MAX_UNPACKED_BYTES >> 20) as usize, "MB once unpacked"));
        }
        let mut package = Self { archive, parts, main: "xl/workbook.xml".to_owned() };
        if let Some(link) =
            package.links("")?.into_iter().find(|link| link.kind == "officeDocument")
        {
            package.main = link.part;
        }
        Ok(package)
    }

    /// Checks that no part is larger than it says, for a library that would not.
    pub fn verify_sizes(&mut self) -> Result<(), Error> {
        for index in 0..self.archive.len() {
            let part = self.archive.by_index(index).map_err(Error::damaged)?;
            let size = part.size();
            if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(Error::damaged)? > size {
                return Err(Error::damaged("a part is larger than it says"));
            }
        }
        Ok(())
    }

    pub fn is_xlsx(&self) -> bool {
        self.main.ends_with(".xml") && self.has(&self.main)
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.parts.get(&key(name)).copied()
    }

    /// A part's bytes. They stop soon after the size that it declares.
    pub fn part(&mut self, name: &str) -> Result<impl BufRead + use<'_, 'a>, Error> {
        let index =
            self.position(name).ok_or_else(|| Error::damaged(format!("{name} is missing")))?;
        let part = self.archive.by_index(index).map_err(Error::damaged)?;
        let size = part.size();
        Ok(BufReader::with_capacity(64 << 10, part.take(size + 1)))
    }

    /// The links from a part, or from the package for an empty name.
    pub fn links(&mut self, from: &str) -> Result<Vec<Link>, Error> {
        let (folder, file) = from.rsplit_once('/').unwrap_or(("", from));
        let (list, mut links) = (resolve(folder, &format!("_rels/{file}.rels")), Vec::new());
        if self.has(&list) {
            xml::walk(self.part(&list)?, |node| {
                if let Node::Open("Relationship", tag) = node {
                    let text = |name| attribute(tag, name).unwrap_or_default();
                    let kind = text("Type").rsplit('/').next().unwrap_or_default().to_owned();
                    if kind != "hyperlink" {
                        links.push(Link {
                            id: text("Id").into(),
                            kind,
                            part: resolve(folder, &text("Target")),
                        });
                    }
                }
                Ok(())
            })?;
        }
        Ok(links)
    }

    pub(super) fn contents(&mut self) -> Result<Contents, Error> {
        let main = self.main.clone();
        let links = self.links(&main)?;
        let linked = |kind: &str| match links.iter().find(|link| link.kind == kind) {
            Some(link) => link.part.clone(),
            None => format!("xl/{kind}.xml"),
        };
        let (strings, styles) = (linked("sharedStrings"), linked("styles"));
        let links: FxHashMap<_, _> = links.iter().map(|link| (link.id.as_str(), link)).collect();
        let (mut sheets, mut is_1904) = (Vec::<Worksheet>::new(), false);
        xml::walk(self.part(&main)?, |node| {
            match node {
                Node::Open("workbookPr", tag) => is_1904 |= xml::is_set(tag, "date1904"),
                Node::Open("sheet", _) if sheets.len() == MAX_SHEETS => {
                    return Err(Error::Limit(MAX_SHEETS, "sheets"));
                }
                Node::Open("sheet", tag) => {
                    let text = |name| attribute(tag, name).unwrap_or_default();
                    let link = links
                        .get(&*text("id"))
                        .ok_or_else(|| Error::damaged("a sheet is missing"))?;
                    if sheets.iter().any(|sheet| key(&sheet.part) == key(&link.part)) {
                        return Err(Error::damaged("two sheets are one"));
                    }
                    let visibility = match &*text("state") {
                        "hidden" => Visibility::Hidden,
                        "veryHidden" => Visibility::VeryHidden,
                        _ => Visibility::Shown,
                    };
                    if !["chartsheet", "dialogsheet", "xlMacrosheet"].contains(&link.kind.as_str())
                    {
                        sheets.push(Worksheet {
                            name: text("name").into(),
                            visibility,
                            part: link.part.clone(),
                        });
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        if sheets.is_empty() {
            return Err(Error::damaged("it holds no sheet"));
        }
        Ok(Contents { sheets, is_1904, strings, styles })
    }
}

/// Parts are named without regard to case, and some programs write Windows paths.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

fn resolve(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in folder.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}

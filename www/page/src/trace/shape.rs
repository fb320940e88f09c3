//! Drawings as plain values, and their SVG.

use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Element, XmlSerializer};

/// A position, in CSS pixels.
pub type Point = (f32, f32);

/// What a click on a shape does.
#[derive(Clone, PartialEq)]
pub enum Act {
    Show(usize),
    Force(Vec<String>),
}

/// An SVG element. Its classes are those of `figures.css`.
#[derive(Default)]
pub struct Shape {
    tag: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<Shape>,
    act: Option<Act>,
}

pub struct Drawing {
    pub size: Point,
    pub shapes: Vec<Shape>,
}

fn shape(tag: &'static str, class: &str, numbers: &[(&'static str, f32)]) -> Shape {
    let numbers = numbers.iter().map(|(name, value)| (*name, pixels(*value)));
    Shape { tag, attributes: numbers.collect(), ..Shape::default() }.set("class", class)
}

/// Whole pixels and halves, which integer formatting writes far sooner than that of floats.
fn pixels(value: f32) -> String {
    let halves = (value.max(0.0) * 2.0).round() as u32;
    format!("{}{}", halves / 2, if halves % 2 == 1 { ".5" } else { "" })
}

pub fn group(class: &str, children: Vec<Shape>) -> Shape {
    Shape { children, ..shape("g", class, &[]) }
}

/// A rectangle whose left edge has its middle at the point.
pub fn rect(class: &str, (x, y): Point, (width, height): Point, radius: f32) -> Shape {
    let corner = [("x", x), ("y", y - height / 2.0), ("rx", radius)];
    shape("rect", class, &[&corner[..], &[("width", width), ("height", height)]].concat())
}

/// A rectangle around the point.
pub fn tile(class: &str, (x, y): Point, size: Point, radius: f32) -> Shape {
    rect(class, (x - size.0 / 2.0, y), size, radius)
}

/// Text that is centred on the point's y. The classes `middle` and `end` move its anchor.
pub fn text(class: &str, (x, y): Point, text: impl Into<String>) -> Shape {
    let shape = shape("text", class, &[("x", x), ("y", y)]).set("dy", "0.36em");
    Shape { text: text.into(), ..shape }
}

/// One line of texts, each in its own classes, with a `gap` between them.
pub fn spans(at: Point, parts: Vec<(&str, String)>, gap: f32) -> Shape {
    let span = |(index, (class, text)): (usize, (&str, String))| Shape {
        text,
        ..shape("tspan", class, &[("dx", if index == 0 { 0.0 } else { gap })])
    };
    Shape { children: parts.into_iter().enumerate().map(span).collect(), ..text("", at, "") }
}

/// A path of SVG commands, each with its points.
pub fn path(class: &str, commands: &[(char, &[Point])]) -> Shape {
    let mut data = String::new();
    for (command, points) in commands {
        data.push(*command);
        data.extend(points.iter().map(|(x, y)| format!("{} {} ", pixels(*x), pixels(*y))));
    }
    shape("path", class, &[]).set("d", data)
}

pub fn line(class: &str, from: Point, to: Point) -> Shape {
    path(class, &[('M', &[from]), ('L', &[to])])
}

/// A curve that leaves and arrives level.
pub fn across(class: &str, from: Point, to: Point) -> Shape {
    let x = from.0.midpoint(to.0);
    path(class, &[('M', &[from]), ('C', &[(x, from.1), (x, to.1), to])])
}

/// A curve that leaves and arrives upright.
pub fn down(class: &str, from: Point, to: Point) -> Shape {
    let y = from.1.midpoint(to.1);
    path(class, &[('M', &[from]), ('C', &[(from.0, y), (to.0, y), to])])
}

/// A line that goes down, turns and goes right.
pub fn elbow(class: &str, from: Point, to: Point) -> Shape {
    let radius = (to.1 - from.1).min(to.0 - from.0).min(9.0);
    let (turn, corner, level) = ((from.0, to.1 - radius), (from.0, to.1), (from.0 + radius, to.1));
    path(class, &[('M', &[from]), ('L', &[turn]), ('Q', &[corner, level]), ('L', &[to])])
}

impl Shape {
    pub fn set(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn thick(self, width: f32) -> Self {
        self.set("stroke-width", pixels(width))
    }

    pub fn faded(self, opacity: f32) -> Self {
        self.set("opacity", format!("{}%", (opacity * 100.0) as u8))
    }

    /// Gives the shape a tooltip, which screen readers read in place of its parts.
    pub fn titled(mut self, title: String) -> Self {
        self.children.insert(0, Shape { tag: "title", text: title, ..Shape::default() });
        self.set("role", "img")
    }

    /// Makes the shape answer the pointer. The keyboard must have another way to do the same.
    pub fn clickable(self, act: Act) -> Self {
        Self { act: Some(act), ..self }
    }

    pub fn button(self, title: String, act: Act) -> Self {
        self.titled(title).set("role", "button").set("tabindex", "0").clickable(act)
    }

    fn build(self, document: &web_sys::Document, acts: &mut Vec<Act>) -> Element {
        let element = document.create_element_ns(Some("http://www.w3.org/2000/svg"), self.tag);
        let element = element.unwrap_throw();
        let act = self.act.map(|act| {
            acts.push(act);
            ("data-act", (acts.len() - 1).to_string())
        });
        for (name, value) in self.attributes.into_iter().chain(act) {
            element.set_attribute(name, &value).unwrap_throw();
        }
        if !self.text.is_empty() {
            element.set_text_content(Some(&self.text));
        }
        for child in self.children {
            element.append_child(&child.build(document, acts)).unwrap_throw();
        }
        element
    }
}

impl Drawing {
    /// The `<svg>`, and the acts that its `data-act` attributes index.
    pub fn build(self) -> (Element, Vec<Act>) {
        let (width, height) = self.size;
        let svg = shape("svg", "tr-drawing", &[("width", width), ("height", height)])
            .set("viewBox", format!("0 0 {} {}", pixels(width), pixels(height)));
        let mut acts = Vec::new();
        (Shape { children: self.shapes, ..svg }.build(&document(), &mut acts), acts)
    }
}

/// What the stylesheet gives to shapes.
const STYLED: &str = "fill fill-opacity stroke stroke-width stroke-dasharray stroke-linecap \
    stroke-linejoin opacity paint-order font-family font-size font-weight text-anchor";

/// A drawing on the page as a file, which looks the same without the page's styles.
pub fn standalone(svg: &Element) -> Option<String> {
    let copy: Element = svg.clone_node_with_deep(true).ok()?.unchecked_into();
    let [originals, copies] = [svg, &copy].map(|root| root.query_selector_all("*"));
    let (originals, copies) = (originals.ok()?, copies.ok()?);
    for at in 0..originals.length() {
        let style = window().get_computed_style(originals.get(at)?.unchecked_ref()).ok()??;
        let element: Element = copies.get(at)?.unchecked_into();
        for name in STYLED.split(' ') {
            element.set_attribute(name, &style.get_property_value(name).ok()?).ok()?;
        }
        for name in ["class", "data-act", "tabindex", "role"] {
            element.remove_attribute(name).ok()?;
        }
    }
    let paper = window().get_computed_style(svg).ok()??.get_property_value("background-color");
    // Only browsers paint a background that is a style.
    let sheet = shape("rect", "", &[]).set("width", "100%").set("height", "100%");
    copy.prepend_with_node_1(&sheet.set("fill", paper.ok()?).build(&document(), &mut Vec::new()))
        .ok()?;
    XmlSerializer::new().ok()?.serialize_to_string(&copy).ok()
}

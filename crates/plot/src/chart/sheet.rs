//! A figure's page: its size, its headings and its watermark.

use super::{LABEL_SIZE, MUTED, TITLE_SIZE};
use crate::canvas::{Align, Ink, Label, Scene};
use crate::figure::PIXELS_PER_POINT;
use crate::{Figure, Style};

pub struct Sheet {
    pub scene: Scene,
    size_px: [u32; 2],
    title: Option<String>,
}

impl Sheet {
    /// The room that the headings take at the top.
    pub const HEADINGS_HEIGHT: f64 = 48.0;

    /// A page of the style's shape that is at least `least` wide and high, so a layout needs no more care
    /// for a small figure than for a large one.
    pub fn new(least: [f64; 2], style: &Style) -> Self {
        let size_px = style.size_px.unwrap_or(least.map(|side| (side * PIXELS_PER_POINT) as u32));
        let [width, height] = size_px.map(f64::from);
        let scale = (width / least[0]).min(height / least[1]);
        Self { scene: Scene::new([width / scale, height / scale]), size_px, title: style.title.clone() }
    }

    /// The width of a pixel, in points.
    pub fn pixel(&self) -> f64 {
        self.scene.page.width() / f64::from(self.size_px[0])
    }

    pub fn headings(&mut self, left: f64, title: &str, details: &str) {
        let (title, room) = (self.title.as_deref().unwrap_or(title), self.scene.page.right - left - 8.0);
        self.scene.text(Label::new(title, [left, 17.0], Align::Left, TITLE_SIZE).fitted(room));
        self.scene.text(Label::new(details, [left, 33.0], Align::Left, LABEL_SIZE).inked(MUTED).fitted(room));
    }

    pub fn finish(mut self, is_embargoed: bool) -> Figure {
        if is_embargoed {
            let mark = Label::new("EMBARGOED", self.scene.page.centre(), Align::Centre, 60.0);
            self.scene.text(mark.turned(-20.0).inked(Ink::grey(90).faded(45)));
        }
        Figure { scene: self.scene, size_px: self.size_px }
    }
}

//! Upright rectangles.

use super::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle with these opposite corners.
    pub fn new(a: Point, b: Point) -> Self {
        Self { left: a[0].min(b[0]), top: a[1].min(b[1]), right: a[0].max(b[0]), bottom: a[1].max(b[1]) }
    }

    /// The smallest one that holds the points, if any is defined.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let defined = points.into_iter().filter(|point| point.iter().all(|part| part.is_finite()));
        defined.map(|point| Self::new(point, point)).reduce(|a, b| Self {
            left: a.left.min(b.left),
            top: a.top.min(b.top),
            right: a.right.max(b.right),
            bottom: a.bottom.max(b.bottom),
        })
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }

    /// With these margins taken from the left, top, right and bottom.
    pub fn inset(self, [left, top, right, bottom]: [f64; 4]) -> Self {
        Self {
            left: self.left + left,
            top: self.top + top,
            right: self.right - right,
            bottom: self.bottom - bottom,
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        self.inset([-margin; 4])
    }

    /// Cut into rows with these shares of the height, from the top.
    pub fn rows(self, shares: &[f64], gap: f64) -> Vec<Self> {
        let unit = (self.height() - gap * (shares.len() as f64 - 1.0)) / shares.iter().sum::<f64>();
        let row = |top: &mut f64, share: &f64| {
            let row = Self { top: *top, bottom: *top + share * unit, ..self };
            *top = row.bottom + gap;
            Some(row)
        };
        shares.iter().scan(self.top, row).collect()
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains([other.left, other.top]) && self.contains([other.right, other.bottom])
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The part that is inside another, if there is one.
    pub fn within(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        })
    }

    pub fn outline(self) -> Vec<Point> {
        let Self { left, top, right, bottom } = self;
        vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
    }
}

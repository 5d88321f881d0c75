//! Shapes tagged by meaning. The theme gives them colours; the window and SVG both draw them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use crate::geometry::{Bounds2, Bounds3, Filled, Position};

/// What a shape means. A role looks the same in every lab, and later roles are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Open floor.
    Ground,
    /// Space that the agent's radius closes.
    Padding,
    /// Ground within the padding.
    Free,
    /// A heat map.
    Field,
    /// Hides a heat map, so that another can be drawn over it.
    Veil,
    /// A faint wash that tells numbered areas apart: islands, zones.
    Tint(u8),
    /// Searched and done with.
    Closed,
    /// The areas that a path runs through.
    Corridor,
    /// Waiting on the open list.
    Open,
    /// Hills: solid, but darker than what stands on them.
    Land,
    /// Solid.
    Obstacle,
    /// A background grid.
    Grid,
    /// The structure that is searched: triangles, leaves, links.
    Mesh,
    /// An edge that cannot be crossed.
    Wall,
    /// A link to a parent in the search tree.
    Parent,
    /// An opening that the path must pass.
    Portal,
    /// A dashed construction line.
    Guide,
    /// A path before smoothing.
    Rough,
    /// A level of the perceptual colour scale, from 0 (low) to 255 (high).
    Heat(u8),
    /// A direction, as a colour on a wheel of 256.
    Hue(u8),
    /// A strong colour that tells numbered things apart. The first three are green, blue and red.
    Series(u8),
    /// Refused, blocked or going away.
    Bad,
    /// Accepted, clear or new.
    Good,
    /// What the latest step concerns.
    Current,
    /// The left of two sides.
    Left,
    /// The right of two sides.
    Right,
    /// The result.
    Path,
    /// A moving body.
    Agent,
    /// Where a query begins.
    Start,
    /// Where it ends.
    Goal,
    /// A hole in the dot under it.
    Hollow,
    /// Hovered or selected by the user.
    Selected,
    /// Something that the user can drag.
    Handle,
}

/// A role under the name that the legend lists and toggles. Layers with no name are always drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    /// The meaning, which picks the colour.
    pub role: Role,
    /// The entry in the legend.
    pub name: &'static str,
    /// The size of lines and dots, in percent of the role's own.
    pub weight: u16,
    /// The opacity, in percent of the role's own.
    pub opacity: u16,
}

impl Layer {
    /// A layer in the role's own style.
    pub const fn new(name: &'static str, role: Role) -> Self {
        Self { role, name, weight: 100, opacity: 100 }
    }

    /// The same layer with thinner or thicker lines and dots.
    pub const fn weight(self, percent: u16) -> Self {
        Self { weight: percent, ..self }
    }

    /// The same layer, fainter or stronger.
    pub const fn opacity(self, percent: u16) -> Self {
        Self { opacity: percent, ..self }
    }
}

impl From<Role> for Layer {
    fn from(role: Role) -> Self {
        Self::new("", role)
    }
}

/// Shapes, grouped by layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    layers: BTreeMap<Layer, Marks>,
    included: Vec<Arc<Sketch>>,
}

impl Sketch {
    /// The shapes of one layer, to add to. Keep the result while adding many.
    pub fn on(&mut self, layer: impl Into<Layer>) -> &mut Marks {
        self.layers.entry(layer.into()).or_default()
    }

    /// Marks a query's start and goal.
    pub fn ends(&mut self, [start, goal]: [impl Position; 2]) {
        self.on(Role::Start).dot(start).label(start, "start");
        self.on(Role::Goal).dot(goal).label(goal, "goal");
        self.on(Role::Hollow).dot(goal);
    }

    /// Adds shapes that seldom change. The window uploads them once, and keeps them while the same `Arc` comes back.
    pub fn include(&mut self, shared: &Arc<Sketch>) {
        self.included.push(Arc::clone(shared));
    }

    /// This sketch's own layers, in drawing order.
    pub fn layers(&self) -> impl Iterator<Item = (Layer, &Marks)> {
        self.layers.iter().map(|(layer, marks)| (*layer, marks))
    }

    /// The sketches that it includes.
    pub fn included(&self) -> &[Arc<Sketch>] {
        &self.included
    }

    /// Its own layers and those of all that it includes.
    pub fn all_layers(&self) -> Vec<(Layer, &Marks)> {
        self.included.iter().flat_map(|part| part.all_layers()).chain(self.layers()).collect()
    }
}

/// The shapes of one layer. Areas take the role's fill, and lines its stroke.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// Heat maps on the plan.
    pub heat_maps: Vec<Arc<HeatMap>>,
    /// Triangles of shaded solids in space, with a normal at each corner. Opaque ones hide what is behind them.
    pub facets: Vec<[(DVec3, Vec3); 3]>,
    /// Filled triangles.
    pub triangles: Vec<[DVec3; 3]>,
    /// Line segments.
    pub lines: Vec<[DVec3; 2]>,
    /// Segments with a head at the second point.
    pub arrows: Vec<[DVec3; 2]>,
    /// Wire boxes in space.
    pub boxes: Vec<Bounds3>,
    /// Filled and outlined discs, by centre and radius. In space they face the camera.
    pub discs: Vec<(DVec3, f64)>,
    /// Bodies that point where they are heading.
    pub darts: Vec<Dart>,
    /// Points, the same size at any zoom.
    pub dots: Vec<DVec3>,
    /// Short texts beside points.
    pub labels: Vec<(DVec3, String)>,
}

impl Marks {
    /// Fills a triangle.
    pub fn triangle(&mut self, corners: [impl Position; 3]) -> &mut Self {
        self.triangles.push(corners.map(Position::in_space));
        self
    }

    /// Fills a polygon whose first corner sees all the others, as in any convex one.
    pub fn fan(&mut self, corners: &[impl Position]) -> &mut Self {
        for pair in corners.windows(2).skip(1) {
            self.triangle([corners[0], pair[0], pair[1]]);
        }
        self
    }

    /// Fills an area of the plan.
    pub fn fill(&mut self, area: &Filled) -> &mut Self {
        self.triangles.extend(area.triangles.iter().map(|corners| corners.map(Position::in_space)));
        self
    }

    /// Adds line segments.
    pub fn segments(&mut self, segments: impl IntoIterator<Item = [impl Position; 2]>) -> &mut Self {
        self.lines.extend(segments.into_iter().map(|ends| ends.map(Position::in_space)));
        self
    }

    /// Adds a line segment.
    pub fn line<P: Position>(&mut self, from: P, to: P) -> &mut Self {
        self.lines.push([from.in_space(), to.in_space()]);
        self
    }

    /// Adds lines through the points.
    pub fn polyline(&mut self, points: &[impl Position]) -> &mut Self {
        self.lines.extend(points.windows(2).map(|pair| [pair[0].in_space(), pair[1].in_space()]));
        self
    }

    /// Adds lines through the points and back to the first.
    pub fn outline(&mut self, points: &[impl Position]) -> &mut Self {
        if let [first, .., last] = *points {
            self.polyline(points).line(last, first);
        }
        self
    }

    /// Outlines several rings.
    pub fn outlines(&mut self, rings: &[Vec<DVec2>]) -> &mut Self {
        rings.iter().fold(self, |marks, ring| marks.outline(ring))
    }

    /// Outlines a level circle.
    pub fn circle(&mut self, center: impl Position, radius: f64) -> &mut Self {
        const SIDES: u32 = 96;
        let rim = |side| {
            center.in_space() + (DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)) * radius).in_space()
        };
        self.lines.extend((0..SIDES).map(|side| [rim(side), rim(side + 1)]));
        self
    }

    /// Adds an arrow.
    pub fn arrow<P: Position>(&mut self, from: P, to: P) -> &mut Self {
        self.arrows.push([from.in_space(), to.in_space()]);
        self
    }

    /// Adds a disc.
    pub fn disc(&mut self, center: impl Position, radius: f64) -> &mut Self {
        self.discs.push((center.in_space(), radius));
        self
    }

    /// Adds a body of the given length.
    #[inline]
    pub fn dart<P: Position>(&mut self, at: P, heading: P, length: f64) -> &mut Self {
        self.darts.push(Dart { at: at.in_space(), heading: heading.in_space().as_vec3(), length: length as f32 });
        self
    }

    /// Adds a point.
    pub fn dot(&mut self, at: impl Position) -> &mut Self {
        self.dots.push(at.in_space());
        self
    }

    /// Adds points.
    pub fn dots(&mut self, points: &[impl Position]) -> &mut Self {
        self.dots.extend(points.iter().map(|at| at.in_space()));
        self
    }

    /// Adds a text beside a point.
    pub fn label(&mut self, at: impl Position, text: impl Into<String>) -> &mut Self {
        self.labels.push((at.in_space(), text.into()));
        self
    }
}

/// A body that points where it is heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dart {
    /// Its centre.
    pub at: DVec3,
    /// Its direction, of any length.
    pub heading: Vec3,
    /// From nose to tail. It is never drawn smaller than a few pixels.
    pub length: f32,
}

/// Values on a grid of the plan, drawn smoothly in a perceptual colour scale.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The area that the cells cover.
    pub bounds: Bounds2,
    /// The number of cells in a row.
    pub width: usize,
    /// The cells, row by row from the top. NaN is not drawn.
    pub values: Vec<f32>,
    /// The values at the ends of the scale. A range that spans zero gets a scale that diverges from it.
    pub range: [f32; 2],
}

//! Scans a tile's columns for every surface: the top of each stretch of solid stuff, on every storey.

use glam::{DVec3, IVec2};

use super::raster::{Range, greater, rasterise};
use super::settings::TILE;
use super::tile::{NONE, Surface, Tile};
use super::{Columns, GroundSettings, Naive};
use crate::geometry::Bounds3;
use crate::space::{Form, Solid, Space, normal};

/// Fragments closer than this share of a cell are one stretch.
const WELD: f32 = 0.01;
/// A triangle faces down if its unit normal dips by more than this.
const OVERHANG: f64 = 0.1;
/// How high the eyes are, as a share of the agent's height.
const EYES: f32 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
struct Fragment {
    range: Range,
    /// Its column within the tile and its border, counted row by row.
    column: u16,
    is_gentle: bool,
    faces_down: bool,
}

/// The solids near one tile, by what they mean to a walker.
#[derive(Default)]
pub(super) struct Cast<'a> {
    pub terrains: Vec<&'a Solid>,
    /// Those that dig the terrain away.
    pub diggers: Vec<&'a Solid>,
    /// Everything else that is solid.
    pub bodies: Vec<&'a Solid>,
}

impl<'a> Cast<'a> {
    pub fn of(space: &'a Space, region: Bounds3) -> Self {
        let mut cast = Self::default();
        space.solids_in(region, |_, solid| match solid.form {
            _ if solid.flags.no_fly => {}
            Form::Heights(_) => cast.terrains.push(solid),
            _ => {
                cast.diggers.extend(solid.flags.underground.then_some(solid));
                cast.bodies.extend((!solid.is_hollow()).then_some(solid));
            }
        });
        cast
    }

    /// Whether a point is in the terrain, and has not been dug out.
    #[inline]
    pub fn buries(&self, at: DVec3, except: Option<&Solid>) -> bool {
        let is_other = |solid: &&&Solid| except.is_none_or(|own| !std::ptr::eq(own, **solid));
        self.terrains.iter().any(|terrain| terrain.contains(at))
            && !self.diggers.iter().filter(is_other).any(|solid| solid.digs(at))
    }
}

/// Memory that is kept from tile to tile.
#[derive(Debug, Default)]
pub(super) struct Scanner {
    fragments: Vec<Fragment>,
    sorted: Vec<Fragment>,
    ends: Vec<u32>,
    files: Vec<[f32; 2]>,
}

/// A clone starts afresh, since nothing here outlasts a step.
impl Clone for Scanner {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scanner {
    /// The tile's surfaces, none of them refused yet, and the number of triangles that were looked at.
    pub fn scan(&mut self, space: &Space, columns: &Columns, settings: &GroundSettings, index: usize) -> (Tile, usize) {
        let (border, side) = (columns.border, TILE + 2 * columns.border);
        let mut tile = Tile { origin: columns.corner(index) - border, border, side, ..Tile::default() };
        let triangles = self.gather(space, columns, settings, index, &tile);
        self.sort((side * side) as usize);
        tile.starts.reserve_exact(self.ends.len() + 1);
        tile.surfaces.reserve(self.ends.len().min(self.sorted.len()));
        let (mut start, mut ends) = (0, self.ends.iter());
        for (x, z) in (0..side as u8).flat_map(|z| (0..side as u8).map(move |x| (x, z))) {
            let end = ends.next().map_or(start, |end| *end as usize);
            tile.starts.push(tile.surfaces.len() as u16);
            stack(&mut self.sorted[start..end], [x, z], columns, settings, &mut tile.surfaces);
            tile.surfaces.truncate(NONE.into());
            start = end;
        }
        tile.starts.push(tile.surfaces.len() as u16);
        (tile, triangles)
    }

    /// Cuts everything near the tile into fragments.
    fn gather(
        &mut self,
        space: &Space,
        columns: &Columns,
        settings: &GroundSettings,
        index: usize,
        tile: &Tile,
    ) -> usize {
        // What is just above the bounds still takes away headroom.
        let mut region = columns.region(index, tile.border);
        region.max.y += settings.agent.height;
        let window = [tile.origin.max(IVec2::ZERO), (tile.origin + tile.side).min(columns.count) - 1];
        let (cast, cosine) = (Cast::of(space, region), settings.agent.slope.to_radians().cos() - 1e-9);
        let number = |at: IVec2| ((at.y - tile.origin.y) * tile.side + at.x - tile.origin.x) as u16;
        let (Self { fragments, files, .. }, mut triangles) = (self, 0);
        fragments.clear();
        let mut add = |corners: [DVec3; 3], keep: Option<&dyn Fn(DVec3) -> bool>| {
            let up = normal(corners);
            let (is_gentle, faces_down) = (up.y > cosine * up.length(), up.y < -OVERHANG * up.length());
            triangles += 1;
            rasterise(corners.map(|at| columns.to_columns(at)), window, columns.cell / 4.0, files, |at, range| {
                if keep.is_none_or(|keep| keep(columns.to_level(at.as_dvec2() + 0.5, range.middle))) {
                    fragments.push(Fragment { range, column: number(at), is_gentle, faces_down });
                }
            });
        };
        for body in &cast.bodies {
            body.triangles_near(region, |corners| add(corners, None));
        }
        let is_left = |at| !cast.diggers.iter().any(|solid| solid.digs(at));
        let is_left = (!cast.diggers.is_empty()).then_some(&is_left as &dyn Fn(DVec3) -> bool);
        for terrain in &cast.terrains {
            terrain.triangles_near(region, |corners| {
                if normal(corners).y > 0.0 {
                    add(corners, is_left);
                }
            });
        }
        for hollow in cast.diggers.iter().filter(|solid| solid.is_hollow()) {
            // Seen from within, a hollow's faces are a floor and a ceiling wherever there is earth behind them.
            hollow.triangles_near(region, |[a, b, c]| {
                if normal([a, b, c]).normalize_or_zero().y.abs() > cosine.min(0.7) {
                    add([a, c, b], Some(&|at| cast.buries(at, Some(hollow))));
                }
            });
        }
        if settings.floor {
            let all =
                (window[0].y..=window[1].y).flat_map(|z| (window[0].x..=window[1].x).map(move |x| IVec2::new(x, z)));
            fragments.extend(all.map(|at| Fragment { column: number(at), is_gentle: true, ..Fragment::default() }));
        }
        triangles
    }

    /// Groups the fragments by column, with a counting sort.
    fn sort(&mut self, columns: usize) {
        self.ends.clear();
        self.ends.resize(columns, 0);
        for fragment in &self.fragments {
            self.ends[usize::from(fragment.column)] += 1;
        }
        let mut total = 0;
        for count in &mut self.ends {
            total += std::mem::replace(count, total);
        }
        self.sorted.resize(self.fragments.len(), Fragment::default());
        for fragment in &self.fragments {
            let place = &mut self.ends[usize::from(fragment.column)];
            self.sorted[*place as usize] = *fragment;
            *place += 1;
        }
    }
}

/// Merges one column's fragments into stretches, and adds a surface for the top of each that is within the bounds.
#[inline]
fn stack(
    fragments: &mut [Fragment],
    column: [u8; 2],
    columns: &Columns,
    settings: &GroundSettings,
    surfaces: &mut Vec<Surface>,
) {
    if fragments.len() > 1 {
        fragments.sort_unstable_by(|a, b| a.range.low.partial_cmp(&b.range.low).unwrap_or(std::cmp::Ordering::Equal));
    }
    let mut rest = match settings.naive {
        Some(naive) => noticed(fragments, naive, settings),
        None => fragments,
    };
    let (weld, climb, roof) = (WELD * columns.cell as f32, settings.agent.climb as f32, columns.bounds.size().y as f32);
    // A kerb's side or a low rail can be stepped on if gentle ground is no more than a step below its top.
    let mut gentle_top = f32::NEG_INFINITY;
    while let Some(&Fragment { range: Range { low: bottom, .. }, .. }) = rest.first() {
        let (mut y, mut top, mut is_ceiling) = (bottom, bottom, true);
        while let [Fragment { range, is_gentle, faces_down, .. }, later @ ..] = rest
            && range.low <= top + weld
        {
            (y, top) = (greater(y, if *is_gentle { range.middle } else { range.high }), greater(top, range.high));
            gentle_top = if *is_gentle { greater(gentle_top, range.high) } else { gentle_top };
            (is_ceiling, rest) = (is_ceiling && *faces_down, later);
        }
        let ceiling = rest.first().map_or(f32::INFINITY, |above| above.range.low);
        // The back of a ceiling takes headroom from what is under it, but is no surface itself.
        if !is_ceiling
            && (-weld..=roof + weld).contains(&y)
            && (settings.naive != Some(Naive::SkyRay) || rest.is_empty())
        {
            let is_gentle = top - gentle_top <= climb;
            surfaces.push(Surface {
                y,
                bottom,
                top,
                ceiling,
                next: [NONE; 4],
                patch: NONE,
                column,
                is_gentle,
                refused: None,
            });
        }
    }
}

/// Those of a column's fragments, in order, that a naive method would know of.
#[cold]
fn noticed<'a>(fragments: &'a mut [Fragment], naive: Naive, settings: &GroundSettings) -> &'a [Fragment] {
    let ground = fragments.iter().find(|fragment| fragment.is_gentle).map_or(0.0, |fragment| fragment.range.high);
    let (height, cell) = (settings.agent.height as f32, settings.cell as f32);
    let is_missed = |Fragment { range, is_gentle, .. }: &Fragment| match naive {
        Naive::HeadRay => !is_gentle || range.low > ground + height,
        Naive::SightLinks => range.low > ground + cell / 2.0 && range.high < ground + EYES * height,
        _ => false,
    };
    fragments.sort_by_key(is_missed);
    &fragments[..fragments.partition_point(|fragment| !is_missed(fragment))]
}

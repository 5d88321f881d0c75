//! Polyanya's `.mesh`, versions 2 and 3: vertices, then convex polygons with their neighbours.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::lines::Words;
use crate::geometry::{Bounds2, edges, orient, signed_area};
use crate::navmesh::Triangles;
use crate::scene::{FileError, Plan};

/// The most corners of one polygon.
const MAX_CORNERS: usize = 2000;

pub(super) fn read(text: &str) -> Result<Plan, FileError> {
    let mut words = Words::new(text);
    words.keyword("mesh")?;
    let version: u32 = words.read("the version")?;
    if !(2..=3).contains(&version) {
        return Err(words.error(format!("version {version} is not supported, only 2 and 3")));
    }
    let (vertices, polygons): (usize, usize) =
        (words.read("the number of vertices")?, words.read("the number of polygons")?);
    if vertices.max(polygons) > Plan::MAX_POINTS {
        return Err(words.error(format!("a mesh may have at most {} vertices and as many polygons", Plan::MAX_POINTS)));
    }
    let mut mesh = Triangles::default();
    for _ in 0..vertices {
        mesh.vertices.push(DVec2::new(words.read("a vertex's x")?, words.read("a vertex's y")?));
        let listed = if version == 2 { words.read("the number of polygons at a vertex")? } else { 0usize };
        (0..listed).try_for_each(|_| words.read::<i64>("a polygon's number").map(drop))?;
    }
    // For each edge, how many walkable polygons have it, and whether one of them calls it a wall.
    let mut shared: BTreeMap<[u32; 2], (u32, bool)> = BTreeMap::new();
    for _ in 0..polygons {
        let Some(Polygon { corners, walls }) = Polygon::read(&mut words, version, vertices)? else { continue };
        for ([a, b], is_wall) in edges(&corners).zip(walls) {
            let (count, blocked) = shared.entry([a.min(b), a.max(b)]).or_default();
            (*count, *blocked) = (*count + 1, *blocked || is_wall);
        }
        clip_ears(corners, &mut mesh).ok_or_else(|| words.error("this polygon is not convex, or has no area"))?;
    }
    if let Some(word) = words.next() {
        return Err(words.error(format!("`{word:.40}` comes after the last of the {polygons} polygons")));
    }
    mesh.barriers =
        shared.into_iter().filter(|(_, (count, blocked))| *count > 1 && *blocked).map(|(edge, _)| edge).collect();
    Ok(Plan {
        bounds: Bounds2::around(mesh.vertices.iter().copied()),
        obstacles: Vec::new(),
        mesh: Some(Arc::new(mesh)),
    })
}

struct Polygon {
    corners: Vec<u32>,
    /// Whether the edge that leaves each corner cannot be crossed.
    walls: Vec<bool>,
}

impl Polygon {
    /// The next polygon, if it is walkable. Version 3 lists the others too, and counts from 1.
    fn read(words: &mut Words, version: u32, vertices: usize) -> Result<Option<Self>, FileError> {
        let first = i64::from(version == 3);
        let walkable = version == 2 || words.read::<u8>("1 or 0, for walkable or not")? != 0;
        let count = words.read("a polygon's number of corners")?;
        if !(3..=MAX_CORNERS).contains(&count) {
            return Err(words.error(format!("a polygon has from 3 to {MAX_CORNERS} corners, not {count}")));
        }
        let corner = |_| match words.read::<i64>("a vertex's number")? {
            number if (first..first + vertices as i64).contains(&number) => Ok((number - first) as u32),
            number => Err(words.error(format!("there is no vertex {number}"))),
        };
        let corners = (0..count).map(corner).collect::<Result<_, _>>()?;
        let walls = (0..count).map(|_| Ok(words.read::<i64>("a neighbour's number")? < first));
        let mut walls: Vec<_> = walls.collect::<Result<_, FileError>>()?;
        // The file gives each neighbour with the corner that its edge reaches.
        walls.rotate_left(1);
        Ok(walkable.then_some(Self { corners, walls }))
    }
}

/// Cuts a convex polygon into triangles, shortest cut first. Corners in a row are kept, and give no flat triangle.
fn clip_ears(mut corners: Vec<u32>, mesh: &mut Triangles) -> Option<()> {
    let mut ring: Vec<_> = corners.iter().map(|corner| mesh.vertices[*corner as usize]).collect();
    let winding = signed_area(&ring).signum();
    while ring.len() > 2 {
        let count = ring.len();
        let at = |index: usize| ring[index % count];
        let turns = |a, b, c| winding * orient(at(a), at(b), at(c)) > 0.0;
        // The cut must leave the corners on both sides of it turning, or the rest could be a flat strip.
        let is_ear = |&a: &usize| {
            turns(a, a + 1, a + 2) && (count == 3 || turns(a, a + 2, a + 3) && turns(a + count - 1, a, a + 2))
        };
        let cut = |a: &usize| at(*a).distance_squared(at(a + 2));
        let ear = (0..count).filter(is_ear).min_by(|a, b| cut(a).total_cmp(&cut(b)))?;
        mesh.triangles.push([0, 1, 2].map(|step| corners[(ear + step) % count]));
        corners.remove((ear + 1) % count);
        ring.remove((ear + 1) % count);
    }
    Some(())
}

//! Generates a [`Ground`], or the part of one that an edit touches.
//!
//! Each tile scans a border as wide as the agent's radius, so it depends on nothing but the solids near it. Redoing the
//! tiles that an edit touches therefore gives exactly what a full generation would.

mod explain;

use std::sync::Arc;

use super::filters::Stride;
use super::scan::{Cast, Scanner};
use super::tile::{Patch, Tile};
use super::{Columns, Filter, Footing, Ground, GroundError, GroundSettings, Node, Spot};
use crate::machine::{Machine, Observer, Status};
use crate::search::{Components, Labelled};
use crate::space::Space;

/// One step of a [`Build`]. All but the first and the last two concern one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildEvent {
    /// The level was divided into tiles of columns.
    Began,
    /// Its columns were scanned, which took this many triangles.
    Scanned(usize),
    /// Each surface was judged by itself.
    Filtered,
    /// Surfaces were joined, and those near an edge refused.
    Eroded,
    /// Those inside a solid were refused, which took this many tests.
    Emptied(usize),
    /// What is left was covered with nodes.
    Covered,
    /// Its nodes were linked.
    Linked,
    /// One island was labelled.
    Flooded(Labelled),
    /// The graph is ready.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Begin,
    Scan,
    Filter,
    Erode,
    Empty,
    Cover,
    Link,
    Flood,
    Done,
}

/// The machine that makes a [`Ground`].
#[derive(Clone, Debug)]
pub struct Build {
    ground: Ground,
    /// The tiles to generate, in order.
    dirty: Arc<[usize]>,
    stage: Stage,
    /// How many tiles this stage has done, and the last of them.
    done: usize,
    tile: usize,
    scanner: Scanner,
}

impl Build {
    /// Starts from nothing.
    pub fn new(space: Arc<Space>, settings: GroundSettings) -> Result<Self, GroundError> {
        let columns = Columns::new(space.bounds(), &settings)?;
        let tiles = std::iter::repeat_n(Arc::default(), columns.tile_count()).collect();
        Ok(Self::of(space, settings, columns, tiles, (0..columns.tile_count()).collect()))
    }

    /// Starts from the ground of an earlier state of the level, and scans only the columns near what differs.
    pub fn edit(earlier: &Ground, space: Arc<Space>, settings: GroundSettings) -> Result<Self, GroundError> {
        if (earlier.space.bounds(), earlier.settings) != (space.bounds(), settings) {
            return Self::new(space, settings);
        }
        let (columns, changes) = (earlier.columns, space.changes_since(&earlier.space));
        let is_touched =
            |tile: &usize| changes.iter().any(|change| change.overlaps(surroundings(&columns, &settings, *tile)));
        let dirty = (0..columns.tile_count()).filter(is_touched).collect();
        Ok(Self::of(space, settings, columns, earlier.tiles.clone(), dirty))
    }

    fn of(
        space: Arc<Space>,
        settings: GroundSettings,
        columns: Columns,
        tiles: Vec<Arc<Tile>>,
        dirty: Arc<[usize]>,
    ) -> Self {
        let (first_node, nodes, targets, islands, sketch) = Default::default();
        let ground =
            Ground { space, settings, columns, tiles, first_node, nodes, starts: vec![0], targets, islands, sketch };
        Self { ground, dirty, stage: Stage::Begin, done: 0, tile: 0, scanner: Scanner::default() }
    }

    /// The ground so far. It answers queries only after the last step.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// How many tiles it generates.
    pub fn dirty_tiles(&self) -> usize {
        self.dirty.len()
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Ground {
        self.run();
        self.ground
    }

    /// Moves on to the next tile, and to the next stage when this one has none left.
    fn move_on(&mut self) {
        const ORDER: [Stage; 7] =
            [Stage::Scan, Stage::Filter, Stage::Erode, Stage::Empty, Stage::Cover, Stage::Link, Stage::Flood];
        while self.stage < Stage::Flood {
            let tile = match self.stage {
                Stage::Begin => None,
                Stage::Link => (self.done < self.ground.tiles.len()).then_some(self.done),
                _ => self.dirty.get(self.done).copied(),
            };
            if let Some(tile) = tile {
                (self.tile, self.done) = (tile, self.done + 1);
                return;
            }
            (self.stage, self.done) = (ORDER[self.stage as usize], 0);
            if self.stage == Stage::Link {
                self.ground.number_nodes();
            }
        }
    }

    fn refine(&mut self) -> BuildEvent {
        let Ground { space, settings, columns, tiles, .. } = &mut self.ground;
        let (tile, cast) =
            (Arc::make_mut(&mut tiles[self.tile]), Cast::of(space, surroundings(columns, settings, self.tile)));
        tile.sketch.take();
        match self.stage {
            Stage::Filter => {
                tile.filter(&cast, columns, settings);
                BuildEvent::Filtered
            }
            Stage::Erode => {
                tile.join(Stride::of(settings));
                tile.erode(settings.reach());
                BuildEvent::Eroded
            }
            Stage::Empty => BuildEvent::Emptied(if settings.applies(Filter::Inside) {
                tile.refuse_inside(&cast, columns)
            } else {
                0
            }),
            _ => {
                tile.cover(settings.widest());
                BuildEvent::Covered
            }
        }
    }

    fn flood(&mut self) -> BuildEvent {
        let mut islands = std::mem::take(&mut self.ground.islands);
        let island = islands.flood(|node| self.ground.linked(node).iter().copied());
        self.ground.islands = islands;
        self.stage = if island.is_some() { Stage::Flood } else { Stage::Done };
        island.map_or(BuildEvent::Finished, BuildEvent::Flooded)
    }
}

/// All that a tile depends on: its columns and border, a column more for blockers, and the headroom above the bounds.
fn surroundings(columns: &Columns, settings: &GroundSettings, tile: usize) -> crate::geometry::Bounds3 {
    let mut region = columns.region(tile, columns.border).grown(columns.cell);
    region.max.y += settings.agent.height;
    region
}

impl Ground {
    fn number_nodes(&mut self) {
        let mut nodes = Vec::with_capacity(self.tiles.iter().map(|tile| tile.patches.len()).sum());
        for (number, tile) in (0..=u16::MAX).zip(&self.tiles) {
            self.first_node.push(nodes.len() as u32);
            nodes.extend(tile.patches.iter().map(|&Patch { corner, middle, size }| {
                let at = tile.column_of(&tile.surfaces[usize::from(corner)]).as_dvec2() + f64::from(size) / 2.0;
                let footing = Footing { spot: Spot { tile: number, index: middle }, at };
                Node { position: self.columns.to_level(at, tile.surfaces[usize::from(middle)].y), footing, size }
            }));
        }
        self.islands = Components::new(nodes.len());
        self.nodes = nodes.into();
    }

    /// Links each node of a tile to those whose squares the agent can step into from its own: across a side, or across
    /// a corner that is free on both hands. The straight line between two such nodes stays within their squares.
    fn link(&mut self, tile: usize) {
        let mut targets = std::mem::take(&mut self.targets);
        for &Patch { corner, size, .. } in &self.tiles[tile].patches {
            let (first, mut spot) = (targets.len(), Spot { tile: tile as u16, index: corner });
            let mut add = |beyond: Option<Spot>| {
                let node = beyond.and_then(|spot| self.node_of(spot));
                targets.extend(node.filter(|node| !targets[first..].contains(node)));
            };
            // Go round the rim, with the outside on the left.
            for ahead in 0..4 {
                let outward = (ahead + 3) % 4;
                for _ in 1..size {
                    add(self.step(spot, outward));
                    spot.index = self.surface(spot).next[ahead];
                }
                let sides = [self.step(spot, outward), self.step(spot, ahead)];
                add(sides[0]);
                if let [Some(left), Some(front)] = sides {
                    let across = self.step(left, ahead).filter(|across| self.step(front, outward) == Some(*across));
                    add(across);
                }
            }
            self.starts.push(targets.len() as u32);
        }
        self.targets = targets;
    }
}

impl Machine for Build {
    type Event = BuildEvent;

    fn step(&mut self, observer: &mut impl Observer<BuildEvent>) -> Status {
        if self.stage == Stage::Begin && self.done == 0 {
            self.done = 1;
            observer.on(BuildEvent::Began);
            return Status::Running;
        }
        self.move_on();
        observer.on(match self.stage {
            Stage::Scan => {
                let Ground { space, settings, columns, tiles, .. } = &mut self.ground;
                let (tile, triangles) = self.scanner.scan(space, columns, settings, self.tile);
                tiles[self.tile] = Arc::new(tile);
                BuildEvent::Scanned(triangles)
            }
            Stage::Link => {
                self.ground.link(self.tile);
                BuildEvent::Linked
            }
            Stage::Flood => self.flood(),
            Stage::Done => return Status::Done,
            _ => self.refine(),
        });
        Status::done_if(self.stage == Stage::Done)
    }
}

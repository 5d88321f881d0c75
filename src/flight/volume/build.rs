//! Builds a [`Volume`], or the part of one that an edit touches.
//!
//! A chunk depends on nothing but the solids near it. Redoing the chunks that an edit touches therefore gives exactly
//! what a full build would.

mod explain;

use std::sync::Arc;

use super::chunk::Chunk;
use super::grid::Grid;
use super::regions::{beside, find_inside, join, label};
use super::split::{Split, Splitter};
use super::{Cube, Frame, Structure, Volume, VolumeError, VolumeSettings};
use crate::geometry::Bounds3;
use crate::machine::{Machine, Observer, Status};
use crate::search::{Components, Labelled};
use crate::space::Space;

/// One step of a [`Build`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildEvent {
    /// The bounds were divided into chunks, and this many are to be built.
    Began(usize),
    /// The next chunk that any solid touches was found.
    Gathered {
        /// The chunk.
        cube: Cube,
        /// How many triangles and bodies touch it.
        pieces: usize,
    },
    /// A node was split in eight.
    Split(Split),
    /// The last node has been split.
    Grown,
    /// A chunk's free leaves were grouped into regions, and those within a solid were blocked.
    Filled {
        /// The chunk.
        cube: Cube,
        /// How many regions the skin had cut it into.
        regions: usize,
        /// How many points were tested.
        tested: usize,
        /// How many leaves were blocked.
        blocked: usize,
    },
    /// Regions were joined across the faces between chunks.
    Joined,
    /// One island was labelled.
    Flooded(Labelled),
    /// The volume is ready.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Begin,
    Split,
    Fill,
    Flood,
    Done,
}

/// The machine that makes a [`Volume`].
#[derive(Clone, Debug)]
pub struct Build {
    volume: Volume,
    /// The chunks to build, in order, and how many of them this stage has begun.
    dirty: Arc<[usize]>,
    next: usize,
    stage: Stage,
    splitter: Splitter,
    empty: Arc<Chunk>,
    /// Region `r` meets the regions `met[starts[r]..starts[r + 1]]`.
    starts: Vec<u32>,
    met: Vec<u32>,
}

impl Build {
    /// Starts from nothing.
    pub fn new(space: Arc<Space>, settings: VolumeSettings) -> Result<Self, VolumeError> {
        let frame = Frame::new(space.bounds(), settings.radius, settings.cell)?;
        let (joins, first_leaf, first_region, islands, grid, replaced) = Default::default();
        let chunks = std::iter::repeat_n(Arc::new(Chunk::empty(1 << frame.depth())), frame.chunk_count()).collect();
        let volume =
            Volume { space, settings, frame, chunks, joins, first_leaf, first_region, islands, grid, replaced };
        Ok(Self::of(volume, (0..frame.chunk_count()).collect()))
    }

    /// Starts from the volume of an earlier state of the level, and redoes only what differs.
    pub fn edit(earlier: &Volume, space: Arc<Space>, settings: VolumeSettings) -> Result<Self, VolumeError> {
        if (earlier.space.bounds(), earlier.settings) != (space.bounds(), settings) {
            return Self::new(space, settings);
        }
        let frame = &earlier.frame;
        // A hair more than the pieces themselves are grown by.
        let reach = settings.radius / frame.cell() + 1e-3;
        let in_cells = |at: &Bounds3| Bounds3 { min: frame.to_cells(at.min), max: frame.to_cells(at.max) }.grown(reach);
        let changes = space.changes_since(&earlier.space);
        let mut dirty: Vec<_> = changes.iter().flat_map(|region| frame.chunks_in(in_cells(region))).collect();
        dirty.sort_unstable();
        dirty.dedup();
        let replaced = dirty.iter().map(|chunk| (*chunk, Arc::clone(&earlier.chunks[*chunk]))).collect();
        Ok(Self::of(Volume { space, replaced, islands: Components::default(), ..earlier.clone() }, dirty.into()))
    }

    fn of(volume: Volume, dirty: Arc<[usize]>) -> Self {
        let empty = Arc::new(Chunk::empty(1 << volume.frame.depth()));
        Self {
            volume,
            dirty,
            next: 0,
            stage: Stage::Begin,
            splitter: Splitter::new(),
            empty,
            starts: Vec::new(),
            met: Vec::new(),
        }
    }

    /// The volume so far. It can be drawn at any step, but answers queries only after the last.
    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Volume {
        self.run();
        self.volume
    }

    /// The chunk that this stage began last.
    fn current(&self) -> Option<usize> {
        self.dirty.get(self.next.checked_sub(1)?).copied()
    }

    fn take_chunk(&mut self) -> Option<(usize, Cube)> {
        let chunk = *self.dirty.get(self.next)?;
        self.next += 1;
        Some((chunk, self.volume.frame.chunk_cube(chunk)))
    }

    #[inline]
    fn split(&mut self) -> BuildEvent {
        if let Some(split) = self.splitter.split() {
            if let Some(chunk) = self.current().filter(|_| self.splitter.is_done()) {
                self.volume.chunks[chunk] = Arc::new(self.splitter.chunk.clone());
            }
            return BuildEvent::Split(split);
        }
        while let Some((chunk, cube)) = self.take_chunk() {
            let Volume { space, frame, settings, chunks, .. } = &mut self.volume;
            chunks[chunk] = Arc::clone(&self.empty);
            match self.splitter.begin(space, frame, cube, settings.radius) {
                0 => {}
                pieces => return BuildEvent::Gathered { cube, pieces },
            }
        }
        (self.stage, self.next) = (Stage::Fill, 0);
        BuildEvent::Grown
    }

    fn fill(&mut self) -> BuildEvent {
        while let Some((index, cube)) = self.take_chunk() {
            let Volume { space, frame, settings, chunks, .. } = &mut self.volume;
            let is_split = !Arc::ptr_eq(&chunks[index], &self.empty);
            if is_split {
                label(Arc::make_mut(&mut chunks[index]));
            }
            let regions = chunks[index].region_count;
            let found = settings.fill.then(|| find_inside(&chunks[index], cube, frame, space)).flatten();
            let (inside, tested) = found.unwrap_or_default();
            let blocked = inside.iter().filter(|inside| **inside).count();
            if blocked > 0 {
                let chunk = Arc::make_mut(&mut chunks[index]);
                chunk.block(&inside);
                label(chunk);
            }
            if is_split || blocked > 0 {
                return BuildEvent::Filled { cube, regions, tested, blocked };
            }
        }
        self.join();
        self.stage = Stage::Flood;
        BuildEvent::Joined
    }

    /// Numbers the leaves and regions across all chunks, and lists which regions meet.
    fn join(&mut self) {
        let Volume { frame, chunks, joins, first_leaf, first_region, islands, .. } = &mut self.volume;
        let mut is_dirty = vec![false; chunks.len()];
        for chunk in self.dirty.iter() {
            is_dirty[*chunk] = true;
        }
        joins.retain(|join| !join.chunks.iter().any(|chunk| is_dirty[*chunk as usize]));
        for (&chunk, axis) in self.dirty.iter().flat_map(|chunk| (0..3).map(move |axis| (chunk, axis))) {
            let [before, after] = beside(frame, chunk, axis);
            let before = before.filter(|before| !is_dirty[*before]).map(|before| [before, chunk]);
            for pair in before.into_iter().chain(after.map(|after| [chunk, after])) {
                join(pair.map(|chunk| &*chunks[chunk]), pair, axis, joins);
            }
        }
        *first_leaf = running_total(chunks.iter().map(|chunk| chunk.leaf_count() as u32));
        *first_region = running_total(chunks.iter().map(|chunk| chunk.region_count as u32));

        let ends = |join: &super::regions::Join| {
            [0, 1].map(|side| first_region[join.chunks[side] as usize] + u32::from(join.regions[side]))
        };
        let mut degrees = vec![0; first_region[chunks.len()] as usize];
        for region in joins.iter().flat_map(ends) {
            degrees[region as usize] += 1;
        }
        self.starts = running_total(degrees.iter().copied());
        self.met = vec![0; 2 * joins.len()];
        for (from, to) in joins.iter().map(ends).flat_map(|[a, b]| [(a as usize, b), (b as usize, a)]) {
            degrees[from] -= 1;
            self.met[(self.starts[from] + degrees[from]) as usize] = to;
        }
        *islands = Components::new(degrees.len());
    }

    fn flood(&mut self) -> BuildEvent {
        let meets = |region: u32| {
            self.met[self.starts[region as usize] as usize..self.starts[region as usize + 1] as usize].iter().copied()
        };
        if let Some(island) = self.volume.islands.flood(meets) {
            return BuildEvent::Flooded(island);
        }
        if self.volume.settings.structure == Structure::Grid {
            let mut grid = self.volume.grid.take().unwrap_or_else(|| Arc::new(Grid::new(&self.volume.frame)));
            for chunk in self.dirty.iter() {
                Arc::make_mut(&mut grid).copy_chunk(&self.volume, *chunk);
            }
            self.volume.grid = Some(grid);
        }
        self.stage = Stage::Done;
        BuildEvent::Finished
    }

    fn own_bytes(&self) -> usize {
        self.splitter.bytes() + size_of_val(&self.starts[..]) + size_of_val(&self.met[..])
    }
}

/// 0, and then the sum after each count.
fn running_total(counts: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut total = 0;
    let sums = counts.map(|count| {
        total += count;
        total
    });
    std::iter::once(0).chain(sums).collect()
}

impl Machine for Build {
    type Event = BuildEvent;

    #[inline]
    fn step(&mut self, observer: &mut impl Observer<BuildEvent>) -> Status {
        observer.on(match self.stage {
            Stage::Begin => {
                self.stage = Stage::Split;
                BuildEvent::Began(self.dirty.len())
            }
            Stage::Split => self.split(),
            Stage::Fill => self.fill(),
            Stage::Flood => self.flood(),
            Stage::Done => return Status::Done,
        });
        Status::done_if(self.stage == Stage::Done)
    }
}

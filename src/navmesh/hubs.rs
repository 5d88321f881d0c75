//! An index for exact paths: hub labels on the visibility graph (Akiba, Iwata and Yoshida, 2013).
//!
//! Each corner gets a *label*: a short list of other corners, its *hubs*, with the distance to each. Any two corners
//! share a hub that lies on the shortest path between them, so that path is found by comparing two lists, with no
//! search.
//!
//! Corners become hubs one at a time. Dijkstra's algorithm runs from the new hub and adds it to every label that it
//! reaches, but stops wherever earlier hubs already give the distance. Labels stay short if busy corners go first, so
//! each hub is the busiest corner among the paths, still uncovered, from a corner picked at random.

mod explain;

use std::ops::Range;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::NavMesh;
use super::sweep::Sweep;
use super::visibility::Corners;
use crate::machine::{Machine, Observer, Status};
use crate::search::{BestFirst, Graph, Visit, Visits};

/// A level so open that its links and labels would have more entries than this is better searched than indexed.
const MOST_ENTRIES: usize = 12_000_000;

/// One hub of one label.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub distance: f64,
    pub hub: u32,
    /// The next corner on the way to the hub, or the hub itself on arrival.
    pub toward: u32,
}

/// The finished index of one mesh. See [`Pathfinder::indexed`](super::Pathfinder::indexed).
#[derive(Debug)]
pub struct HubLabels {
    mesh: Arc<NavMesh>,
    pub(super) corners: Arc<Corners>,
    /// Corner `i` has `entries[starts[i]..starts[i + 1]]`, in the order that their hubs were chosen.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl HubLabels {
    /// The index of a mesh, unless the level is too open for one to pay.
    pub fn build(mesh: Arc<NavMesh>) -> Option<Arc<Self>> {
        let mut indexing = Indexing::new(mesh);
        indexing.run();
        indexing.index
    }

    /// The mesh that it is for.
    pub fn mesh(&self) -> &Arc<NavMesh> {
        &self.mesh
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
            + size_of_val(&self.corners.all[..])
            + 4 * (self.starts.len() + self.corners.numbers.len())
    }

    #[inline]
    pub(super) fn label(&self, corner: u32) -> &[Entry] {
        &self.entries[self.starts[corner as usize] as usize..self.starts[corner as usize + 1] as usize]
    }

    /// The corners from one up to a hub in its label.
    pub(super) fn way(&self, corner: u32, hub: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(corner), move |corner| {
            let label = self.label(*corner);
            label
                .get(label.partition_point(|entry| entry.hub < hub))
                .map(|entry| entry.toward)
                .filter(|next| next != corner)
        })
    }
}

/// The visibility graph, searched only where the labels do not cover it yet.
#[derive(Clone, Debug, Default)]
struct Uncovered {
    /// Corner `i` has `links[starts[i]..starts[i + 1]]`: the other corner, and how far it is.
    starts: Arc<Vec<u32>>,
    links: Arc<Vec<(u32, f64)>>,
    labels: Vec<Vec<Entry>>,
    /// The distance from the search's source to each hub in its label, and infinity for the others.
    source: Vec<f64>,
    /// The corners that the search took and found uncovered, in order.
    tree: Vec<u32>,
}

impl Graph for Uncovered {
    type Place = ();

    fn node_count(&self) -> usize {
        self.labels.len()
    }

    #[inline]
    fn settle(&mut self, taken: &Visit<()>, _: &Visits<()>) -> Option<Visit<()>> {
        let covers = |entry: &Entry| self.source[entry.hub as usize] + entry.distance <= taken.g * (1.0 + 1e-13);
        if !self.labels[taken.node as usize].iter().any(covers) {
            self.tree.push(taken.node);
        }
        None
    }

    #[inline]
    fn links(&self, corner: u32) -> Range<u32> {
        if self.tree.last() == Some(&corner) {
            self.starts[corner as usize]..self.starts[corner as usize + 1]
        } else {
            0..0
        }
    }

    #[inline]
    fn target(&self, _: u32, link: u32) -> Option<u32> {
        Some(self.links[link as usize].0)
    }

    #[inline]
    fn follow(&mut self, from: &Visit<()>, link: u32, node: u32, _: &Visits<()>) -> Visit<()> {
        Visit { node, parent: from.node, g: from.g + self.links[link as usize].1, closed: false, ..*from }
    }

    #[inline]
    fn is_goal(&self, _: u32) -> bool {
        false
    }
}

/// One step of [`Indexing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HubEvent {
    /// This corner was linked to those that it sees.
    Linked(u32),
    /// This corner became a hub.
    Chose(u32),
    /// The index is ready, or was given up.
    Finished,
}

/// Builds [`HubLabels`], a corner at a time.
#[derive(Clone, Debug)]
pub struct Indexing {
    mesh: Arc<NavMesh>,
    corners: Arc<Corners>,
    sweep: Sweep,
    /// The links so far, in both directions, and how many corners have been swept for them.
    pairs: Vec<[u32; 2]>,
    swept: u32,
    search: BestFirst<Uncovered>,
    /// Corners that may still have uncovered paths, in random order.
    waiting: Vec<u32>,
    /// For each corner of the latest tree, how many corners are above it and below it, itself included.
    counts: Vec<[u32; 2]>,
    hubs: u32,
    entries: usize,
    /// The work so far and the most that is worth doing, in units of about one step of a query.
    work: usize,
    most_work: usize,
    index: Option<Arc<HubLabels>>,
    status: Status,
}

impl Indexing {
    /// Begins the index of a mesh.
    pub fn new(mesh: Arc<NavMesh>) -> Self {
        let corners = Arc::new(Corners::of(&mesh));
        let count = corners.all.len();
        let mut waiting: Vec<_> = (0..count as u32).collect();
        waiting.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(0));
        let graph =
            Uncovered { labels: vec![Vec::new(); count], source: vec![f64::INFINITY; count], ..Uncovered::default() };
        let (sweep, search) = (Sweep::default(), BestFirst::new(graph));
        Self {
            mesh,
            corners,
            sweep,
            pairs: Vec::new(),
            swept: 0,
            search,
            waiting,
            counts: vec![[0; 2]; count],
            hubs: 0,
            entries: 0,
            work: 0,
            most_work: usize::MAX,
            index: None,
            status: Status::Running,
        }
    }

    /// The index, once the last step is made, unless it grew too large.
    pub fn index(&self) -> Option<&Arc<HubLabels>> {
        self.index.as_ref()
    }

    /// The same, but given up after as much work as this many steps of a query would be.
    pub fn within(self, most_work: usize) -> Self {
        Self { most_work, ..self }
    }

    fn link_next(&mut self) -> HubEvent {
        let (corner, mut linked) = (self.swept, Vec::new());
        self.work += self.corners.link(&self.mesh, corner, &mut self.sweep, &mut linked);
        linked.sort_unstable();
        linked.dedup();
        // A line that grazes other corners may be found from one end only.
        self.pairs.extend(linked.iter().flat_map(|other| [[*other, corner], [corner, *other]]));
        self.swept += 1;
        HubEvent::Linked(corner)
    }

    fn join_links(&mut self) {
        let (mut pairs, all) = (std::mem::take(&mut self.pairs), &self.corners.all);
        pairs.sort_unstable();
        pairs.dedup();
        let length = |[a, b]: [u32; 2]| all[a as usize].at.distance(all[b as usize].at);
        self.search.graph.starts = Arc::new(
            (0..=all.len() as u32).map(|corner| pairs.partition_point(|pair| pair[0] < corner) as u32).collect(),
        );
        self.search.graph.links = Arc::new(pairs.into_iter().map(|pair| (pair[1], length(pair))).collect());
    }

    /// Finds the tree of the shortest paths from a corner that no hub covers yet.
    fn explore(&mut self, node: u32) {
        let Uncovered { labels, source, tree, .. } = &mut self.search.graph;
        tree.clear();
        for entry in &labels[node as usize] {
            source[entry.hub as usize] = entry.distance;
        }
        self.search.restart([Visit { node, parent: node, place: (), g: 0.0, h: 0.0, closed: false }]);
        self.search.run();
        let Uncovered { labels, source, .. } = &mut self.search.graph;
        for entry in &labels[node as usize] {
            source[entry.hub as usize] = f64::INFINITY;
        }
        self.work += 12 * self.search.expanded();
    }

    /// The tree's corners, each with its parent and its distance.
    fn tree(&self) -> impl Iterator<Item = &Visit<()>> {
        self.search.graph.tree.iter().filter_map(|corner| self.search.visits().get(*corner))
    }

    /// The corner of the tree that the most of its paths run through: those from each corner above it to each below.
    fn busiest(&mut self) -> Option<u32> {
        let (tree, counts) = (&self.search.graph.tree, &mut self.counts);
        let children = tree
            .iter()
            .skip(1)
            .filter_map(|corner| Some((*corner as usize, self.search.visits().get(*corner)?.parent as usize)));
        for corner in tree {
            counts[*corner as usize] = [1, 1];
        }
        for (child, parent) in children.clone() {
            counts[child][0] += counts[parent][0];
        }
        for (child, parent) in children.rev() {
            counts[parent][1] += counts[child][1];
        }
        tree.iter().copied().max_by_key(|corner| counts[*corner as usize].map(u64::from).iter().product::<u64>())
    }

    fn choose_hub(&mut self) -> Option<HubEvent> {
        if self.search.graph.starts.is_empty() {
            self.join_links();
        }
        let hub = loop {
            let picked = self.hubs as usize % self.waiting.len().max(1);
            self.explore(*self.waiting.get(picked)?);
            match self.busiest() {
                Some(hub) => break hub,
                None => self.waiting.swap_remove(picked),
            };
        };
        self.explore(hub);
        let found: Vec<_> = self
            .tree()
            .map(|visit| (visit.node, Entry { distance: visit.g, hub: self.hubs, toward: visit.parent }))
            .collect();
        (self.hubs, self.entries) = (self.hubs + 1, self.entries + found.len());
        for (corner, entry) in found {
            self.search.graph.labels[corner as usize].push(entry);
        }
        Some(HubEvent::Chose(hub))
    }

    fn finish(&mut self, is_whole: bool) -> HubEvent {
        let labels = std::mem::take(&mut self.search.graph.labels);
        let ends = labels.iter().scan(0, |end, label| {
            *end += label.len() as u32;
            Some(*end)
        });
        let (mesh, corners, starts) =
            (Arc::clone(&self.mesh), Arc::clone(&self.corners), std::iter::once(0).chain(ends).collect());
        self.index = is_whole.then(|| Arc::new(HubLabels { mesh, corners, starts, entries: labels.concat() }));
        self.status = Status::Done;
        HubEvent::Finished
    }
}

impl Machine for Indexing {
    type Event = HubEvent;

    fn step(&mut self, observer: &mut impl Observer<HubEvent>) -> Status {
        if self.status == Status::Running {
            observer.on(match self.swept as usize {
                _ if self.pairs.len() + self.entries > MOST_ENTRIES || self.work > self.most_work => self.finish(false),
                swept if swept < self.corners.all.len() => self.link_next(),
                _ => self.choose_hub().unwrap_or_else(|| self.finish(true)),
            });
        }
        self.status
    }
}

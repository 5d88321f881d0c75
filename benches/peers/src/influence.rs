//! Repainting a stamp beside a plain bucket Dijkstra, and the tick of a thousand deciding units.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{IVec2, ivec2};
use navlab::influence::{Battle, Curve, Duty, Ground, Imprint, LayerName, Maps, Setup, THREAT};
use navlab::machine::Machine;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::report::{Report, duration, time};

const MAPS: [&str; 4] = ["AR0011SR", "16room_000", "random512-10-0", "maze512-4-0"];
const STEPS: [(i32, i32, u16); 8] =
    [(1, 0, 5), (-1, 0, 5), (0, 1, 5), (0, -1, 5), (1, 1, 7), (-1, 1, 7), (1, -1, 7), (-1, -1, 7)];
const UNITS: usize = 200;
const MOVES: usize = 40;

pub fn run(data: &Path, report: &mut Report) -> Result<()> {
    let grounds = MAPS.iter().map(|name| ground(data, name)).collect::<Result<Vec<_>>>()?;
    for (name, ground) in MAPS.iter().zip(&grounds) {
        for radius in [8, 16, 32] {
            let (ours, peer) = repaint(ground, radius)?;
            report.versus("Influence repaint", &format!("{name}, radius {radius}"), ours, peer);
        }
    }
    report.summary("Influence repaint", 8.0);
    for (name, ground) in MAPS.iter().zip(&grounds) {
        report.alone("Influence tick", &format!("1,000 units on {name}"), &duration(tick(ground)), "4 ms");
    }
    Ok(())
}

fn ground(data: &Path, name: &str) -> Result<Arc<Ground>> {
    let mut scene = Arc::unwrap_or_clone(navlab::formats::open(&data.join(format!("grid/{name}.map")))?.scene);
    (scene.influence.cell, scene.influence.radius) = (Some(1.0), Some(0.0));
    Ok(scene.influence_ground()?)
}

fn cells(ground: &Ground) -> impl Iterator<Item = IVec2> {
    (0..ground.size().y).flat_map(|y| (0..ground.size().x).map(move |x| ivec2(x, y)))
}

/// The seconds that each side takes to move one stamp: to unpaint it, flood from the next cell, and paint that.
fn repaint(ground: &Arc<Ground>, radius: i32) -> Result<(f64, f64)> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let valid: Vec<_> = cells(ground).filter(|cell| ground.is_valid(*cell)).collect();
    let mut at: Vec<_> = valid.choose_multiple(&mut rng, UNITS).copied().collect();
    let mut moves = Vec::new();
    for unit in (0..UNITS).cycle().take(UNITS * MOVES) {
        let open: Vec<_> =
            STEPS.iter().map(|(x, y, _)| ivec2(*x, *y)).filter(|step| ground.is_joined(at[unit], *step)).collect();
        if let Some(step) = open.choose(&mut rng) {
            at[unit] += *step;
            moves.push((unit, at[unit]));
        }
    }

    // Strength 2 on one half makes one stamp of strength 1.
    let imprint = [Imprint { strength: Some(2.0), ..Imprint::new(THREAT, radius.into(), Curve::Linear) }];
    let mut maps = Maps::new(Arc::clone(ground));
    let ids: Vec<_> = (0..UNITS).map(|_| maps.add(None, &imprint)).collect();
    let (ours, ()) = time(|| {
        for &(unit, cell) in &moves {
            maps.place_in(ids[unit], [Some(cell), None]);
            maps.repaint(usize::MAX);
        }
    });
    let mut dijkstra = Buckets::new(ground, radius);
    let (peer, ()) = time(|| moves.iter().for_each(|&(unit, cell)| dijkstra.repaint(unit, cell)));

    let layer = LayerName { team: None, kind: THREAT.into() };
    for (cell, theirs) in cells(ground).zip(&dijkstra.layer) {
        ensure!(maps.value(&layer, cell) * 1024.0 == *theirs as f32, "the layers differ at {cell}");
    }
    Ok((ours / moves.len() as f64, peer / moves.len() as f64))
}

/// The mean seconds of a tick, once the fight is under way.
fn tick(ground: &Arc<Ground>) -> f64 {
    const TICKS: u64 = 240;
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    let valid: Vec<_> = cells(ground).filter(|cell| ground.is_valid(*cell)).collect();
    let mut setup = Setup::new(Arc::clone(ground), 1.0);
    let duties = [Duty::Flee, Duty::Defend, Duty::Defend, Duty::Attack, Duty::Attack].into_iter().cycle();
    setup.units = valid
        .choose_multiple(&mut rng, 1000)
        .zip(duties)
        .map(|(cell, duty)| setup.orders(duty, ground.anchor(*cell)))
        .collect();
    let mut battle = Battle::new(Arc::new(setup));
    battle.advance(60);
    time(|| battle.clone().advance(TICKS)).0 / TICKS as f64
}

/// Dial's algorithm on a dense grid, with the same links, tabulated values and remembered stamps.
struct Buckets {
    width: i32,
    /// For each cell, a bit for each step that can be taken.
    links: Vec<u8>,
    layer: Vec<i32>,
    stamps: Vec<Vec<(u32, i32)>>,
    /// The side of the window round a stamp's centre, and for each of its cells the distance found.
    side: i32,
    distances: Vec<u16>,
    /// For each cell of the window, its reach less four times its distance in the open.
    bases: Vec<i32>,
    values: Vec<i32>,
    /// A ring of buckets, of places in the window and in the grid.
    buckets: [Vec<(i32, i32)>; 8],
    far: u16,
}

impl Buckets {
    fn new(ground: &Ground, radius: i32) -> Self {
        let bits =
            |cell| (0..).zip(STEPS).map(|(bit, (x, y, _))| u8::from(ground.is_joined(cell, ivec2(x, y))) << bit).sum();
        let far = (f64::from(radius) * 29f64.sqrt()) as u16 + 1;
        let half = i32::from(far) / 5 + 1;
        let side = 2 * half + 1;
        let base = |index: i32| {
            let to = (ivec2(index % side, index / side) - half).abs();
            (to.as_dvec2().length() * 20.0).round() as i32 - 4 * (5 * to.max_element() + 2 * to.min_element())
        };
        let value = |reach: i32| ((1.0 - f64::from(reach) / 20.0 / f64::from(radius)) * 1024.0).round() as i32;
        Self {
            width: ground.size().x,
            links: cells(ground).map(bits).collect(),
            layer: vec![0; cells(ground).count()],
            stamps: vec![Vec::new(); UNITS],
            side,
            distances: vec![0; (side * side) as usize],
            bases: (0..side * side).map(base).collect(),
            values: (0..20 * radius).map(value).collect(),
            buckets: Default::default(),
            far,
        }
    }

    fn repaint(&mut self, unit: usize, center: IVec2) {
        let stamp = &mut self.stamps[unit];
        for (cell, value) in stamp.drain(..) {
            self.layer[cell as usize] -= value;
        }
        let steps = STEPS.map(|(x, y, cost)| (y * self.side + x, y * self.width + x, cost));
        let middle = self.side * self.side / 2;
        self.distances.fill(self.far);
        self.distances[middle as usize] = 0;
        self.buckets[0].push((middle, center.y * self.width + center.x));
        for distance in 0..self.far {
            while let Some((place, cell)) = self.buckets[usize::from(distance % 8)].pop() {
                if self.distances[place as usize] != distance {
                    continue;
                }
                if let Some(&value) = self.values.get((self.bases[place as usize] + 4 * i32::from(distance)) as usize) {
                    self.layer[cell as usize] += value;
                    stamp.push((cell as u32, value));
                }
                let links = self.links[cell as usize];
                for (bit, (in_window, in_grid, cost)) in steps.into_iter().enumerate() {
                    let known = &mut self.distances[(place + in_window) as usize];
                    if links >> bit & 1 == 1 && distance + cost < *known {
                        *known = distance + cost;
                        self.buckets[usize::from(*known % 8)].push((place + in_window, cell + in_grid));
                    }
                }
            }
        }
    }
}

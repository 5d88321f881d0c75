//! Gives each walker of a group its own place round a goal, so that they do not all push for one spot.

use glam::DVec2;

use super::Crowd;

/// The turn between one seed of a sunflower and the next, which packs a disc evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// The radius of the disc that each walker gets, in its own radii.
const ROOM: f64 = 1.7;

impl Crowd {
    /// A place for each of a group, in sight of the goal where there is room. Those in front get the furthest places,
    /// so that nobody has to get past one who has stopped.
    pub fn formation(&self, group: &[usize], goal: DVec2) -> Vec<(usize, DVec2)> {
        let mut members: Vec<_> = group.iter().filter_map(|id| Some((*id, self.walkers.get(*id)?))).collect();
        let widest = members.iter().map(|(_, walker)| walker.brief()).max_by(|a, b| a.radius.total_cmp(&b.radius));
        let Some((brief, goal)) = widest.and_then(|brief| Some((brief, brief.ground.mesh().nearest(goal)?.at))) else {
            return Vec::new();
        };
        let seeds = (0..64 * members.len()).map(|seed| {
            let reach = if seed == 0 { 0.0 } else { ROOM * brief.radius * (seed as f64 + 1.0).sqrt() };
            goal + DVec2::from_angle(GOLDEN_ANGLE * seed as f64) * reach
        });
        let in_sight = seeds.filter(|place| brief.ground.mesh().sees(goal, *place));
        let mut places: Vec<_> = in_sight.chain(std::iter::repeat(goal)).take(members.len()).collect();

        let onward: DVec2 = members.iter().map(|(_, walker)| goal - walker.body().position).sum();
        members.sort_by(|a, b| onward.dot(a.1.body().position).total_cmp(&onward.dot(b.1.body().position)));
        places.sort_by(|a, b| onward.dot(*a).total_cmp(&onward.dot(*b)));
        members.into_iter().map(|(id, _)| id).zip(places).collect()
    }
}

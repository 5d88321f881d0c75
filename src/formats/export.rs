//! What a lab can give back as data, and in which formats.

use std::path::Path;

use super::graph_file::GraphFile;
use super::{Answer, extension, heat_map, mesh_file, posthoc, write_json};
use crate::machine::{Progress, Timeline};
use crate::scene::{FileError, Lab, LabError, Level, Moment, write_atomically};

/// Something that can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// The Navmesh lab's triangles, with their adjacency.
    Navmesh,
    /// The Traffic lab's waypoints, or the Terrain lab's ground graph.
    Graph,
    /// The heat map that a step shows.
    HeatMap,
    /// The answer to the scene's query.
    Path,
    /// The search for that answer, for the Posthoc viewer.
    Trace,
}

impl Product {
    /// All of them. Where a lab has several in one format, the earlier is the usual one.
    pub const ALL: [Self; 5] = [Self::Navmesh, Self::Graph, Self::HeatMap, Self::Path, Self::Trace];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["navmesh", "graph", "heat-map", "path", "trace"][self as usize]
    }

    /// How the names of its files end.
    pub fn endings(self) -> &'static [&'static str] {
        [&["obj", "json"][..], &["json"], &["png", "csv"], &["json", "csv"], &["trace.json"]][self as usize]
    }

    /// Whether a lab makes it.
    pub fn is_in(self, lab: Lab) -> bool {
        match self {
            Self::Navmesh => lab == Lab::Navmesh,
            Self::Graph => matches!(lab, Lab::Traffic | Lab::Terrain),
            Self::HeatMap => lab == Lab::Influence,
            Self::Path | Self::Trace => !matches!(lab, Lab::Influence | Lab::Flock),
        }
    }

    /// What a file's name asks for in a lab.
    pub fn of_file(path: &Path, lab: Lab) -> Result<Self, FileError> {
        let is_trace = extension(path) == "json" && extension(&path.with_extension("")) == "trace";
        let ending = if is_trace { "trace.json".into() } else { extension(path) };
        let mut own = Self::ALL.into_iter().filter(|product| product.is_in(lab));
        let described = |product: Self| format!("its {} as .{}", product.name(), product.endings().join(" or ."));
        let offers: Vec<_> = ["the scene as .ron".into()].into_iter().chain(own.clone().map(described)).collect();
        own.find(|product| product.endings().contains(&ending.as_str())).ok_or_else(|| {
            let advice = "Pictures are made by `navlab render`";
            FileError::new(format!("the {lab} lab writes {}. {advice}", offers.join(", "))).in_file(path)
        })
    }

    /// Writes it for the scene's lab. A heat map is that of the step where `shown` stands, or else of the end.
    pub fn write(
        self,
        level: &Level,
        shown: Option<Timeline>,
        path: &Path,
        progress: &Progress,
    ) -> Result<(), FileError> {
        let (scene, lab, ending) = (&level.scene, level.scene.lab(), extension(path));
        let fault = |cause: LabError| FileError::new(cause).in_file(path);
        if !self.is_in(lab) {
            return Err(fault(LabError::Refused(format!("the {lab} lab has no {}", self.name()))));
        }
        if !self.endings().iter().any(|own| own.rsplit('.').next() == Some(&ending)) {
            let endings = self.endings().join(" or .");
            return Err(fault(LabError::Refused(format!("a {} is written as .{endings}", self.name()))));
        }
        let timeline = |moment: Option<Moment>| {
            shown.map(Ok).unwrap_or_else(|| {
                let mut timeline = lab.study().timeline(level, progress)?;
                moment.map_or(Ok(()), |moment| moment.find(&mut timeline)).map(|()| timeline)
            })
        };
        let save = |write: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
            super::report(progress, format!("Writing {}", path.display()))?;
            write_atomically(path, write)
        };
        progress.report(format!("Making the {}", self.name()));
        match self {
            Self::Navmesh => {
                let mesh = scene.navmesh.build(&scene.plan()).map_err(fault)?.finish();
                save(&|out| {
                    if ending == "obj" { mesh_file::write_obj(&mesh, out) } else { mesh_file::write_json(&mesh, out) }
                })
            }
            Self::Graph => {
                let graph = if lab == Lab::Traffic {
                    GraphFile::of_waypoints(scene, progress)
                } else {
                    GraphFile::of_ground(level)
                };
                let graph = graph.map_err(fault)?;
                save(&|out| write_json(&graph, out))
            }
            Self::HeatMap => {
                let sketch = timeline(Some(Moment::End)).map_err(fault)?.view().sketch;
                let map = sketch.all_layers().into_iter().find_map(|(_, marks)| marks.heat_maps.first());
                let map = map.ok_or_else(|| fault(LabError::Lacks("heat map at this step")))?;
                save(&|out| if ending == "png" { heat_map::write_png(map, out) } else { heat_map::write_csv(map, out) })
            }
            Self::Path => {
                let mut router = lab.study().router(level).map_err(fault)?;
                let [from, to] = router.query();
                let answers = [Answer::new(&router.route(from, to, u64::MAX), lab.study().takes_xyz(scene), None)];
                save(&|out| {
                    if ending == "csv" { Answer::write_csv(&answers, out) } else { Answer::write_json(&answers, out) }
                })
            }
            Self::Trace => {
                let trace = timeline(None).and_then(|timeline| posthoc::trace(&scene.plan(), timeline, progress));
                let trace = trace.map_err(fault)?;
                save(&|out| write_json(&trace, out))
            }
        }
    }
}

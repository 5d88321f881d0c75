//! A file that has been read, and still needs a use for each of its parts to become a level.

use std::path::{Path, PathBuf};

use super::area::{self, Area};
use super::parts::{self, Gathered};
use super::raster::Raster;
use super::space::{self, Surface};
use super::{Choices, Part, QuerySet, Use, grid_map, ldtk, mesh_file, polygon_mesh, tiled, weld};
use super::{LEVEL_EXTENSIONS, extension, load_assets, report};
use crate::geometry::Bounds2;
use crate::machine::{Count, Num, Position, Progress, Role, Sketch};
use crate::navmesh::Build;
use crate::scene::{FileError, Level, Plan, Scene, read_bytes, read_text};

/// A plan with a smaller share of free space than this has had its floor taken for a wall.
const LEAST_FREE: f64 = 0.002;
/// A summary names this many parts for each use.
const NAMED: usize = 6;

/// Formats that people will try, with what to do about each.
const UNSUPPORTED: [(&[&str], &str); 6] = [
    (&["tmj", "tsj"], "Tiled's JSON is not supported; save the map as .tmx"),
    (&["tsx", "tx"], "this is a Tiled tileset or template; open the .tmx map that uses it"),
    (&["world"], "Tiled worlds are not supported; open one of the .tmx maps"),
    (&["fbx", "blend", "dae", "stl", "ply", "3ds", "usd", "usdz"], "is not supported; export it as .glb or .obj"),
    (&["jpg", "jpeg", "bmp", "gif", "tga", "webp", "svg", "tif", "tiff"], "is not supported; save it as .png"),
    (&["mtl", "bin"], "is not supported; open the .obj or .gltf file that uses it"),
];

/// The contents of a file, in parts.
///
/// ```no_run
/// use navlab::formats::{Choices, Import};
///
/// let choices = Choices { solid: vec!["Walls".into()], ..Choices::default() };
/// let import = Import::read("town.tmx".as_ref(), &choices, &Default::default())?;
/// let imported = import.finish(&choices, &Default::default())?;
/// println!("{}", imported.remarks.join("\n"));
/// # Ok::<(), navlab::scene::FileError>(())
/// ```
#[derive(Debug)]
pub struct Import {
    /// The file.
    pub path: PathBuf,
    /// The levels that it holds, if its format has several.
    pub levels: Vec<String>,
    /// The one that was read.
    pub level: usize,
    /// What can be given a use. There are none in a format that says what is solid.
    pub parts: Vec<Part>,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Whole(Level),
    Areas(Bounds2, Vec<Area>),
    Image(Raster),
    Model(Vec<Surface>),
}

/// A level, and what there is to say of how it came about.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The level, with the files that it refers to.
    pub level: Level,
    /// What was chosen and what was left out, a line each.
    pub remarks: Vec<String>,
    /// Why the level is unlikely to be what was meant: it is empty, or has no floor.
    pub doubt: Option<&'static str>,
}

impl Imported {
    /// The level's geometry, in a few words for its plan and for its space.
    pub fn holds(&self) -> Vec<String> {
        let scene = &self.level.scene;
        scene.plan.iter().map(|plan| describe(plan)).chain(scene.space.iter().map(|space| space.summary())).collect()
    }
}

fn describe(plan: &Plan) -> String {
    let points = plan.obstacles.iter().map(|obstacle| obstacle.shape.points().count()).sum();
    let holds = match &plan.mesh {
        Some(triangles) => {
            let islands = Build::from_triangles(triangles).map_or(0, |build| build.finish().island_count());
            format!("a navmesh of {} in {}", Count(triangles.triangles.len(), "triangle"), Count(islands, "island"))
        }
        None => format!("{} ({})", Count(plan.obstacles.len(), "obstacle"), Count(points, "point")),
    };
    format!("a plan of {} by {} with {holds}", Num(plan.bounds.size().x), Num(plan.bounds.size().y))
}

impl Import {
    /// Reads a file. Of the choices it takes the level, and those for images.
    pub fn read(path: &Path, choices: &Choices, progress: &Progress) -> Result<Self, FileError> {
        let mut import = Self {
            path: path.into(),
            levels: Vec::new(),
            level: 0,
            parts: Vec::new(),
            content: Content::Model(Vec::new()),
        };
        report(progress, format!("Reading {}", path.display()))?;
        import.content = import.read_content(choices, progress).map_err(|error| error.in_file(path))?;
        Ok(import)
    }

    fn read_content(&mut self, choices: &Choices, progress: &Progress) -> Result<Content, FileError> {
        let path = &self.path.clone();
        Ok(match extension(path).as_str() {
            "ron" => Content::Whole(Level::read(path)?),
            "map" => benchmark(grid_map::read(&read_text(path)?)?),
            "mesh" => benchmark(polygon_mesh::read(&read_text(path)?)?),
            "json" => Content::Whole(Scene::of_plan(mesh_file::read_json(&read_text(path)?)?).into()),
            "3dmap" => Content::Whole(space::of_voxels(path)?),
            "tmx" => {
                let (bounds, gathered) = tiled::read(path, progress)?;
                Content::Areas(bounds, self.take(gathered))
            }
            "ldtk" | "ldtkl" => {
                let chosen = ldtk::read(path, choices.level.as_deref())?;
                (self.levels, self.level) = (chosen.levels, chosen.level);
                Content::Areas(chosen.bounds, self.take(chosen.gathered))
            }
            "png" => {
                let raster;
                (raster, self.parts) = Raster::read(&read_bytes(path)?, choices)?;
                Content::Image(raster)
            }
            "obj" | "gltf" | "glb" => Content::Model(self.take(space::read_model(path, progress)?)),
            ending => return Err(refusal(path, ending)),
        })
    }

    fn take<T>(&mut self, gathered: Gathered<T>) -> Vec<T> {
        self.parts = gathered.parts;
        gathered.contents
    }

    /// Whether it is a 3D model, whose parts are either solids or a navmesh.
    pub fn is_model(&self) -> bool {
        matches!(self.content, Content::Model(_))
    }

    /// If it is an image, whether its outlines follow its pixels exactly.
    pub fn keeps_pixels(&self) -> Option<bool> {
        if let Content::Image(raster) = &self.content { Some(raster.keeps_pixels) } else { None }
    }

    /// A use for each part: as chosen by name, or else as guessed from the file.
    pub fn uses(&self, choices: &Choices) -> Result<Vec<Use>, FileError> {
        let mut uses = if self.is_model() {
            parts::guess_in_model(&self.parts, choices)
        } else {
            parts::guess_in_plan(&self.parts)
        };
        choices.apply(&self.parts, &mut uses).map_err(|error| error.in_file(&self.path))?;
        Ok(uses)
    }

    /// The level that the choices and guesses give, unless there is doubt that it is what was meant.
    pub fn finish(&self, choices: &Choices, progress: &Progress) -> Result<Imported, FileError> {
        let fault = |cause: String| Err(FileError::new(cause).in_file(&self.path));
        let names_parts = !(choices.solid.is_empty() && choices.walkable.is_empty() && choices.ignore.is_empty());
        let misplaced = [
            (names_parts && matches!(self.content, Content::Whole(_)), "--solid, --walkable or --ignore"),
            (choices.level.is_some() && self.levels.is_empty(), "--level"),
            (choices.threshold.is_some() && self.keeps_pixels().is_none(), "--threshold"),
            (choices.keep_pixels.is_some() && self.keeps_pixels().is_none(), "--keep-pixels"),
        ];
        if let Some((_, option)) = misplaced.iter().find(|(is_misplaced, _)| *is_misplaced) {
            return fault(format!("this kind of file takes no {option}"));
        }
        let uses = self.uses(choices)?;
        let imported = self.make(&uses, progress)?;
        let Some(doubt) =
            imported.doubt.filter(|_| !choices.solid.iter().any(|name| name.eq_ignore_ascii_case("none")))
        else {
            return Ok(imported);
        };
        let is_undecided = uses.iter().all(|used| *used == Use::Ignored) && !names_parts && !uses.is_empty();
        let doubt = if is_undecided { "nothing in it says what is solid" } else { doubt };
        let listed =
            if self.parts.is_empty() { " no layers with anything in them".into() } else { parts::lines(&self.parts) };
        fault(format!("{doubt}. Choose with --solid NAME, or open it empty with --solid none. It has:{listed}"))
    }

    /// The level with these uses, one for each part.
    pub fn make(&self, uses: &[Use], progress: &Progress) -> Result<Imported, FileError> {
        let make = || {
            let mut remarks = self.summary(uses);
            report(progress, "Making the level")?;
            let mut level: Level = match &self.content {
                Content::Whole(level) => level.clone(),
                Content::Areas(bounds, areas) => Scene::of_plan(area::plan(*bounds, areas, uses)?).into(),
                Content::Image(raster) => Scene::of_plan(raster.plan(uses, progress)?).into(),
                Content::Model(surfaces) if uses.contains(&Use::Walkable) => navmesh(surfaces, uses, &mut remarks)?,
                Content::Model(surfaces) => space::of_model(&self.path, &self.parts, surfaces, uses)?,
            };
            level.scene.validate().map_err(FileError::new)?;
            report(progress, "Checking the level")?;
            load_assets(&mut level)?;
            let is_drawn = matches!(self.content, Content::Areas(..) | Content::Image(_));
            let doubt = match is_drawn.then(|| area::free_share(&level.scene.plan())) {
                Some(share) if share < LEAST_FREE => Some("its floor would be solid"),
                Some(share) if share >= 1.0 => Some("nothing within its bounds would be solid"),
                _ => None,
            };
            Ok(Imported { level, remarks, doubt })
        };
        make().map_err(|error: FileError| error.in_file(&self.path))
    }

    /// What a preview shows besides the level's solids: the walkable parts, and faintly the ignored ones of a plan.
    pub fn sketch(&self, uses: &[Use]) -> Sketch {
        let mut sketch = Sketch::default();
        match &self.content {
            Content::Areas(_, areas) => {
                for (area, used) in areas.iter().zip(uses).filter(|(_, used)| **used != Use::Solid) {
                    area.draw(sketch.on(if *used == Use::Walkable { Role::Open } else { Role::Tint(1) }));
                }
            }
            Content::Model(surfaces) => {
                for corners in Surface::of_parts(surfaces, uses, Use::Walkable).triangles {
                    let corners = corners.map(|at| glam::dvec2(at.x, at.z).in_space());
                    sketch.on(Role::Tint(0)).triangle(corners).outline(&corners);
                }
            }
            Content::Whole(_) | Content::Image(_) => {}
        }
        sketch
    }

    fn summary(&self, uses: &[Use]) -> Vec<String> {
        let chosen = self.levels.get(self.level).filter(|_| self.levels.len() > 1);
        let level = chosen.map(|name| format!("level: {name}, of {}", self.levels.join(", ")));
        let listed = Use::ALL.into_iter().filter(|wanted| uses.contains(wanted)).map(|wanted| {
            let all: Vec<_> = self.parts.iter().zip(uses).filter(|(_, used)| **used == wanted).collect();
            let more = (all.len() > NAMED).then(|| format!("and {} more", all.len() - NAMED));
            let names: Vec<_> = all.iter().take(NAMED).map(|(part, _)| part.to_string()).chain(more).collect();
            format!("{}: {}", wanted.name(), names.join(", "))
        });
        level.into_iter().chain(listed).collect()
    }
}

fn navmesh(surfaces: &[Surface], uses: &[Use], remarks: &mut Vec<String>) -> Result<Level, FileError> {
    if uses.contains(&Use::Solid) {
        return Err(FileError::new("a model is either a navmesh or solids, so its parts cannot be walkable and solid"));
    }
    let floor = Surface::of_parts(surfaces, uses, Use::Walkable);
    let (plan, flat) = weld::weld(&floor.triangles, &floor.barriers)?;
    remarks.extend((flat > 0).then(|| format!("left out: {} with no area from above", Count(flat, "triangle"))));
    Ok(Scene::of_plan(plan).into())
}

/// Published lengths are for an agent with no size.
fn benchmark(plan: Plan) -> Content {
    let mut scene = Scene::of_plan(plan);
    scene.navmesh.radius = Some(0.0);
    Content::Whole(scene.into())
}

fn refusal(path: &Path, ending: &str) -> FileError {
    FileError::new(match UNSUPPORTED.iter().find(|(endings, _)| endings.contains(&ending)) {
        Some((_, advice)) if advice.starts_with("is ") => format!("{} {advice}", ending.to_uppercase()),
        Some((_, advice)) => advice.to_string(),
        None if QuerySet::is_one(path) => "this is a list of queries, not a level; give it to --queries".into(),
        None => format!("this kind of file is not known; a level ends in .{}", LEVEL_EXTENSIONS.join(", .")),
    })
}

//! What each command's `--help` ends with.

pub const NAVLAB: &str = "\
Examples:
  navlab                                        open the gallery
  navlab level.ron                              open a scene, or any level that can be imported
  navlab path level.ron --from -3,4 --to 80,20  find a path
  navlab audit level.ron --max-excess 5         find the worst paths, and fail if one is 5% too long
  navlab render level.ron --out figure.svg      draw the result
  navlab convert town.tmx town.ron              import a level
  navlab convert --help                         more examples, for each command

Levels: .ron, Tiled .tmx, LDtk .ldtk, .png, .obj, .gltf, .glb, and the benchmarks' .map, .mesh and .3dmap.
Exit codes: 0 done (unreachable is an answer), 1 an expectation failed, 2 bad input or usage.";

pub const CHECK: &str = "\
Examples:
  navlab check level.ron               run the checks that the scene keeps
  navlab check town.tmx                see what an import takes to be solid
  navlab check level.ron queries.csv --json";

pub const PATH: &str = "\
Examples:
  navlab path level.ron --from -3,4 --to 80,20 --radius 0.4
  navlab path level.ron --queries queries.csv --out paths.csv
  navlab path level.ron --lab flight --from 1,2,1 --to 8,5,8 --algorithm theta --json";

pub const SIMULATE: &str = "\
Examples:
  navlab simulate level.ron --lab flock --seconds 3 --tracks tracks.csv
  navlab simulate level.ron --lab influence --seed 3 --json";

pub const AUDIT: &str = "\
Examples:
  navlab audit level.ron                 rank the algorithms, and list their worst paths
  navlab audit level.ron --max-excess 5  fail if a path is 5% too long";

pub const CONVERT: &str = "\
Examples:
  navlab convert town.tmx town.ron --solid Collision   import, and say what is solid
  navlab convert level.ron navmesh.obj                 the navmesh, also as .json
  navlab convert level.ron path.json --what path
  navlab convert level.ron graph.json --lab terrain
  navlab convert level.ron danger.png --lab influence --seconds 2";

pub const RENDER: &str = "\
Examples:
  navlab render level.ron --step 12 --out figure.svg   needs no display
  navlab render level.ron --window --size 1280x720 --out window.png
  navlab render level.ron --steps 5..20 --out search.gif
  navlab render level.ron --lab flock --seconds 4 --out flock.gif";

pub const TRACE: &str = "\
Examples:
  navlab trace level.ron --algorithm astar-edge
  navlab trace level.ron --out search.trace.json   for the Posthoc viewer";

pub const COMPLETIONS: &str = "\
Examples:
  navlab completions bash > ~/.local/share/bash-completion/completions/navlab
  navlab completions zsh > ~/.zfunc/_navlab
  navlab completions fish > ~/.config/fish/completions/navlab.fish";

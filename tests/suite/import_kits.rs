//! Folders of glTF pieces as packs. The files have numbers for names, so that only their meshes can tell what they are.

use std::collections::BTreeSet;
use std::f32::consts::TAU;
use std::path::Path;
use std::sync::OnceLock;

use tileloom::check::{Promise, Validator};
use tileloom::{Cell, Files, Half, Map, Pack, Rules, Scene, WorldFile, export};

use crate::gltf_files::{Corner, Gltf};
use crate::support::{command, cover, findings, name, obeys_links, run, small, square};

/// Heights in cells, and linear colours.
type Surface = (f32, [f32; 3]);
const GRASS: Surface = (0.2, [0.15, 0.5, 0.08]);
const ROAD: Surface = (0.2, [0.6, 0.4, 0.2]);
const WATER: Surface = (0.1, [0.03, 0.25, 0.7]);
/// The rows of triangles from a piece's middle to each side.
const ROWS: usize = 8;

/// Makes pieces for one grid.
#[derive(Clone, Copy)]
struct Maker {
    sides: usize,
    /// Where its first side lies, in turns clockwise from the north.
    first: f32,
}

const SQUARE: Maker = Maker { sides: 4, first: 0.0 };
const POINTY: Maker = Maker { sides: 6, first: 1.0 / 12.0 };
const FLAT: Maker = Maker { sides: 6, first: 0.0 };

impl Maker {
    /// Towards a side, or at a half towards a corner.
    fn direction(self, side: f32) -> [f32; 2] {
        let (sine, cosine) = (TAU * (self.first + side / self.sides as f32)).sin_cos();
        [sine, -cosine]
    }

    fn piece(self, surface: impl Fn([f32; 2]) -> Surface) -> Vec<Corner> {
        let radius = 0.5 / (TAU / 2.0 / self.sides as f32).cos() / ROWS as f32;
        let mut corners = Vec::new();
        for side in 0..self.sides {
            let [left, right] = [-0.5, 0.5].map(|half| self.direction(side as f32 + half));
            let point =
                |[a, b]: [usize; 2]| [0, 1].map(|axis| (left[axis] * a as f32 + right[axis] * b as f32) * radius);
            for (a, b) in (0..ROWS).flat_map(|a| (0..ROWS - a).map(move |b| (a, b))) {
                let both = [[[a, b], [a, b + 1], [a + 1, b]], [[a + 1, b], [a, b + 1], [a + 1, b + 1]]];
                for triangle in both.into_iter().take(if a + b + 1 < ROWS { 2 } else { 1 }).map(|own| own.map(point)) {
                    let (height, color) =
                        surface([0, 1].map(|axis| triangle.iter().map(|own| own[axis]).sum::<f32>() / 3.0));
                    corners.extend(triangle.map(|[x, z]| ([x, height, z], color)));
                }
            }
        }
        corners
    }

    /// Whether a point lies on a line from the middle to the sides of a shape.
    fn is_on(self, shape: usize, [x, z]: [f32; 2]) -> bool {
        let mut directions =
            (0..self.sides).filter(|side| shape >> side & 1 != 0).map(|side| self.direction(side as f32));
        directions.any(|[dx, dz]| x * dx + z * dz > -0.1 && (x * dz - z * dx).abs() < 0.7 / self.sides as f32)
    }

    fn lines(self, road: usize, river: usize) -> Vec<Corner> {
        self.piece(|point| {
            if self.is_on(road, point) {
                ROAD
            } else if self.is_on(river, point) {
                WATER
            } else {
                GRASS
            }
        })
    }

    /// With water at this many corners in a row.
    fn coast(self, wet: usize) -> Vec<Corner> {
        self.piece(|[x, z]| {
            let turns = (x.atan2(-z) / TAU - self.first).rem_euclid(1.0);
            if turns * (self.sides as f32) < wet as f32 { WATER } else { GRASS }
        })
    }

    /// One of each shape that is no turn of another.
    fn shapes(self) -> impl Iterator<Item = usize> {
        let all = (1 << self.sides) - 1;
        (1..=all).filter(move |shape| {
            (1..self.sides).all(|turns| (shape << turns | shape >> (self.sides - turns)) & all >= *shape)
        })
    }

    /// Grass, a house, a tree, roads, rivers, bridges, and coasts up to open water.
    fn kit(self) -> Vec<Vec<Corner>> {
        let straight = 1 | 1 << (self.sides / 2);
        let mut pieces = vec![self.lines(0, 0), [self.lines(0, 0), house()].concat(), tree()];
        pieces.extend(self.shapes().map(|shape| self.lines(shape, 0)));
        pieces.extend(self.shapes().filter(|&shape| shape != 1).map(|shape| self.lines(0, shape)));
        pieces.extend((1..self.sides / 2).map(|turns| self.lines(straight << turns, straight)));
        pieces.extend((1..=self.sides).map(|wet| self.coast(wet)));
        pieces
    }
}

/// Its walls, and its roof.
fn house() -> Vec<Corner> {
    let floor = [[-0.3, -0.3], [-0.3, 0.3], [0.3, 0.3], [0.3, -0.3]];
    let corner = |(at, height): (usize, f32)| ([floor[at % 4][0], height, floor[at % 4][1]], [0.6, 0.1, 0.1]);
    let walls = (0..4).flat_map(|at| [(at, 0.2), (at + 1, 0.2), (at + 1, 0.8), (at, 0.2), (at + 1, 0.8), (at, 0.8)]);
    walls.chain([0, 1, 2, 0, 2, 3].map(|at| (at, 0.8))).map(corner).collect()
}

fn tree() -> Vec<Corner> {
    let foot = |at: usize| [0.2 * (at as f32 * TAU / 5.0).sin(), 0.0, 0.2 * (at as f32 * TAU / 5.0).cos()];
    (0..5).flat_map(|at| [foot(at), foot(at + 1), [0.0, 0.7, 0.0]]).map(|own| (own, [0.02, 0.25, 0.05])).collect()
}

/// The files of a kit whose cells are 3 units wide. Each piece lies elsewhere, as in a scene that shows them all.
fn files_of(pieces: &[Vec<Corner>]) -> Vec<(String, Vec<u8>)> {
    let file = |(index, corners): (usize, &Vec<Corner>)| {
        let mut gltf = Gltf::colored(corners);
        gltf.json["nodes"][0]["scale"] = vec![3; 3].into();
        gltf.json["nodes"][0]["translation"] = vec![4 * index, 0, 7].into();
        (format!("kit/{}{index:02}.glb", if index % 2 == 0 { "" } else { "more/" }), gltf.glb())
    };
    pieces.iter().enumerate().map(file).collect()
}

fn compile(pieces: &[Vec<Corner>]) -> Rules {
    Pack::open_from(&Files::in_memory(files_of(pieces)), "kit").unwrap().compile().unwrap()
}

fn square_kit() -> &'static Rules {
    static RULES: OnceLock<Rules> = OnceLock::new();
    RULES.get_or_init(|| compile(&SQUARE.kit()))
}

fn map_of(rules: &Rules) -> Map {
    let mut world = small(rules).seed(3).build().unwrap();
    let map = world.generate(square(-96, -96, 192)).unwrap();
    assert!(obeys_links(&map) && world.stats().fallback_blocks == 0);
    map
}

fn write(folder: &Path, files: Vec<(String, Vec<u8>)>) {
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.join(&name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}

fn ground(map: &Map, cell: Cell) -> &str {
    name(map, 0, cell).unwrap_or_default()
}

fn assert_is_planned(rules: &Rules) {
    let map = map_of(rules);
    let share = |prefix| cover(&map, "ground", prefix);
    assert!(share("grass:") > 0.5 && share("water:") > 0.02 && cover(&map, "props", "tree:") > 0.02);
    assert!(["road:", "river:", "water_edge:", "building:"].iter().all(|prefix| share(prefix) > 0.0005));
    assert_eq!(share("spare:"), 0.0);

    // A sea is a body, and no scatter of ponds.
    assert!(share("water_edge:") < share("water:"));
    let sides = rules.grid().neighbours(Cell::default(), Half::Whole).count();
    for cell in square(-90, -90, 180).cells().filter(|&cell| ground(&map, cell).starts_with("building:")) {
        let turns: usize = ground(&map, cell).rsplit('_').next().unwrap().parse().unwrap();
        let (before, _) = rules.grid().neighbours(cell, Half::Whole).nth((sides / 2 + turns) % sides).unwrap();
        assert!(ground(&map, before).starts_with("road:"), "the house at {cell} faces no road");
    }
}

#[test]
fn a_square_kit_gets_towns_roads_rivers_seas_and_woods() {
    assert_is_planned(square_kit());
    let mut validator = Validator::new(square_kit());
    validator.validate(&mut small(square_kit()).build().unwrap()).unwrap();
    let faults = Vec::from_iter(validator.tallies().filter(|(_, tally)| tally.faults > 0).map(|(promise, _)| promise));
    assert_eq!(faults, Vec::<Promise>::new());
}

#[test]
fn so_does_a_hex_kit() {
    assert_is_planned(&compile(&POINTY.kit()));
}

#[test]
fn the_grid_and_its_size_are_found_and_pieces_are_moved_into_their_cells() {
    for (maker, extent) in [(SQUARE, [0.5, 0.5]), (POINTY, [0.5, 0.58]), (FLAT, [0.58, 0.5])] {
        let rules = compile(&[maker.lines(0, 0), tree(), [maker.lines(0, 0), house()].concat()]);
        let scene = Scene::new(&small(&rules).build().unwrap()).unwrap();
        let bounds = |model: &str| {
            let model = scene.models().iter().find(|own| own.name() == model).unwrap();
            model.levels().next().unwrap().bounds().map(|corner| corner.map(|along| (along * 100.0).round() / 100.0))
        };
        assert_eq!(scene.cell_size(), 3.0);
        assert_eq!(bounds("00"), [[-extent[0], 0.0, -extent[1]], [extent[0], 0.0, extent[1]]]);
        assert_eq!([bounds("01")[0][1], bounds("01")[1][0]], [0.0, 0.19]);
        let step = rules.grid().to_ground([0.0, 1.0]);
        assert_eq!(step[0] == 0.0, extent[1] == 0.5);
    }
}

#[test]
fn turns_that_look_the_same_are_dropped() {
    let rules = square_kit();
    let names = BTreeSet::from_iter(rules.tiles(rules.layer("ground").unwrap()).map(|tile| rules.tile_name(tile)));
    let turns = |prefix: &str| names.iter().filter(|name| name.starts_with(prefix)).count();
    // An end, a bend, a straight, a fork and a crossing.
    assert_eq!(["road:03", "road:04", "road:05", "road:06", "road:07"].map(turns), [4, 4, 2, 4, 1]);
    assert_eq!(turns("grass:"), 1);
}

#[test]
fn a_kit_of_pavement_becomes_one_city() {
    let pavement = (0.2, [0.3; 3]);
    let street = |shape| SQUARE.piece(|point| if SQUARE.is_on(shape, point) { (0.15, [0.02; 3]) } else { pavement });
    let pieces = [0, 3, 5, 7, 15].map(street).into_iter().chain([[street(0), house()].concat()]);
    let map = map_of(&compile(&Vec::from_iter(pieces)));
    assert!(cover(&map, "ground", "building:") > 0.25 && cover(&map, "ground", "road:") > 0.25);
}

#[test]
fn a_line_that_cannot_fork_makes_loops_and_props_alone_get_land() {
    let loops = map_of(&compile(&[SQUARE.lines(0, 0), SQUARE.lines(0, 3), SQUARE.lines(0, 5)]));
    assert!(cover(&loops, "ground", "river:") > 0.01);
    assert!(cover(&map_of(&compile(&[tree()])), "props", "tree:") > 0.02);
}

#[test]
fn check_names_the_sides_that_found_no_partner() {
    let lopsided = SQUARE.piece(|[x, z]| if z < -0.3 && (0.0..0.3).contains(&x) { (-0.3, ROAD.1) } else { GRASS });
    let found = findings(&compile(&[SQUARE.lines(0, 0), lopsided]));
    assert!(
        found.iter().any(|own| own.contains("nothing fits the north socket `01.0/end` of `spare:01_0`")),
        "{found:#?}"
    );
}

#[test]
fn a_copy_a_bundle_a_world_file_and_a_pack_that_extends_it_give_the_same_world() {
    let root = tempfile::tempdir().unwrap();
    let pieces = [0, 1, 3, 5, 7].map(|shape| SQUARE.lines(shape, 0)).into_iter().chain([tree()]);
    let mut files = files_of(&Vec::from_iter(pieces));
    let plant = Gltf::triangle().textured("../leaf.png");
    files.extend([("kit/more/a.gltf".into(), plant.text("a.bin")), ("kit/more/a.bin".into(), plant.buffer)]);
    files.push(("kit/leaf.png".into(), crate::gltf_files::png(&[[0, 160, 0, 255]])));
    files.push(("kit/more/._a.gltf".into(), b"what macOS adds".into()));
    files.push(("own/pack.toml".into(), b"format = 1\nid = 'own'\nversion = '1'\nextends = '../kit'\n".into()));
    write(root.path(), files);

    let (status, _, errors) = run(&mut command(root.path(), "new copy --from kit"));
    assert_eq!(status, 0, "{errors}");
    let rules = Pack::open(root.path().join("kit")).unwrap().compile().unwrap();
    WorldFile::create(root.path().join("a.world"), &small(&rules).build().unwrap(), None).unwrap();
    let packs = [
        Pack::open(root.path().join("copy")),
        Pack::open(root.path().join("own")),
        Pack::from_bundle(export::bundle(&rules).unwrap()),
        WorldFile::open(root.path().join("a.world")).unwrap().pack(),
    ];
    let picture =
        |rules: &Rules| export::in_memory(&mut small(rules).build().unwrap(), square(-8, -8, 16), "a.png").unwrap();
    for pack in packs {
        assert!(picture(&pack.unwrap().compile().unwrap()) == picture(&rules));
    }
}

#[test]
fn what_is_wrong_with_a_kit_is_named() {
    let refusal =
        |files: Vec<(String, Vec<u8>)>, path| Pack::open_from(&Files::in_memory(files), path).unwrap_err().to_string();
    let with = |name: &str, bytes: Vec<u8>| [files_of(&[tree()]), vec![(name.to_owned(), bytes)]].concat();
    assert!(refusal(with("kit/b.glb", b"glTF".into()), "kit").contains("cannot use the mesh `b.glb`: it is damaged"));
    let outside =
        [with("kit/b.gltf", Gltf::triangle().text("../b.bin")), vec![("b.bin".into(), Gltf::triangle().buffer)]];
    assert!(refusal(outside.concat(), "kit").contains("lies outside its kit or pack"));
    assert!(refusal(files_of(&[tree()]), "kit/00.glb").contains("give the folder of its kit"));
    let many = (0..1025).map(|index| (format!("kit/{index}.glb"), Vec::new()));
    assert!(refusal(many.collect(), "kit").contains("past the limit of 1024 pieces"));

    let wide = Vec::from_iter(SQUARE.lines(0, 0).into_iter().map(|([x, y, z], color)| ([2.0 * x, y, z], color)));
    let warnings =
        Vec::from_iter(compile(&[SQUARE.lines(0, 0), wide, tree()]).warnings().iter().map(ToString::to_string));
    assert_eq!(warnings, ["pieces that are larger than a cell are left out: `more/01.glb`"]);
}

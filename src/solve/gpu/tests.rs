//! The kernels against their Rust structs, and what packs cannot reach from outside.

use super::pools::Dispatch;
use super::tables::Tables;
use super::{Mark, kernel, read_marks};
use crate::fields::{FieldTable, Octave, Window};
use crate::gpu::inspect::layout;
use crate::solve::Job;
use crate::{Cell, Generator, Pack, World};

/// A tile for each way to put `sockets` sockets on the four sides, named by them clockwise from north.
fn every_tile(sockets: usize) -> Pack {
    let tile = |n: usize| {
        let [north, east, south, west] = [0, 1, 2, 3].map(|side| n / sockets.pow(side) % sockets);
        format!(
            "{{ name = '{north}{east}{south}{west}', north = '{north}', east = '{east}', south = '{south}', west = '{west}' }},"
        )
    };
    let tiles: String = (0..sockets.pow(4)).map(tile).collect();
    Pack::from_toml(&format!(
        "format = 1\nid = ''\nversion = ''\nlicense = ''\nlayers = [{{ name = 'l', tiles = [{tiles}] }}]"
    ))
    .unwrap()
}

#[test]
fn shaders_match_their_structs_and_fit_the_default_limits() {
    let layouts = [
        layout!(Dispatch: first_job blocks two is_plain start first_mark),
        layout!(Job: x y slot sources window stamps paint fixed_tiles),
        layout!(Window: x y shift side start),
        layout!(Octave: shift amplitude key field ridged),
        layout!(FieldTable: field_count warp_count octave_count blend_key solve_key member_key biome_rows stamp_count candidates slant blends slopes octaves),
    ];
    let two_words = Pack::from_toml(
        "format = 1\nid = ''\nversion = ''\nlicense = ''\nlayers = [{ name = 'l', tiles = [{ name = 'a' }, { name = 'b', size = [7, 7] }] }]",
    );
    let growing = Pack::from_toml(
        "format = 1\nid = ''\nversion = ''\nlicense = ''\nsolver.ladder = ['grow', 'scatter']\n\
        layers = [{ name = 'l', tiles = [{ name = 'a' }, { name = 'b', size = [7, 7], weight = 0 }] }]",
    )
    .map(|pack| pack.generator(Generator::V2));
    let least = kernel::Abilities { workgroup_bytes: 16_384, has_subgroups: false, iterations: 60_000 };
    let mut widths = Vec::new();
    for pack in [Pack::builtin("meadow").unwrap(), two_words.unwrap(), every_tile(3), growing.unwrap()]
        .into_iter()
        .chain(Pack::builtin_names().into_iter().flat_map(Pack::builtin))
    {
        let rules = pack.compile().unwrap();
        let tables = Tables::new(rules.compiled());
        kernel::outer(rules.compiled(), &tables).inspect(&layouts);
        (0..rules.compiled().components.len())
            .for_each(|index| kernel::block(rules.compiled(), &tables, index, least).inspect(&layouts));
        widths.push(rules.compiled().components.iter().map(|component| component.words).collect::<Vec<_>>());
    }
    assert_eq!(widths[..3], [vec![1, 1], vec![2], vec![4]]);
}

#[test]
fn a_block_without_its_completion_mark_is_never_accepted() {
    let marks = |first: Mark, second: Mark| first as u32 | (second as u32) << 2;
    let (solved, fell_back) = (marks(Mark::Solved, Mark::Solved), marks(Mark::FellBack, Mark::FellBack));
    assert_eq!(read_marks(&[4, 0, solved, fell_back], 2).unwrap(), Some(vec![false, true]));
    assert_eq!(read_marks(&[4, 0, solved, marks(Mark::Solved, Mark::Paused)], 2).unwrap(), None);
    assert_eq!(read_marks(&[4, 0, solved, marks(Mark::New, Mark::Solved)], 2).unwrap(), None);
    assert!(read_marks(&[4, 1, solved, solved], 2).is_err());
}

/// Each corner has a height, and those of a tile differ by at most 1, so a choice narrows cells far around it.
#[test]
fn the_solvers_agree_where_cells_with_many_classes_do_not_push() {
    let corners = (0..7_u32.pow(4)).map(|number| [0, 1, 2, 3].map(|corner| number / 7_u32.pow(corner) % 7));
    let tiles =
        corners.filter(|own| own.iter().all(|a| own.iter().all(|b| a.abs_diff(*b) <= 1))).map(|[a, b, c, d]| {
            format!(
                "{{ name = '{a}{b}{c}{d}', north = '{a}{b}', south = '{c}{d}', west = '{a}{c}', east = '{b}{d}' }},"
            )
        });
    let layers = format!("layers = [{{ name = 'l', tiles = [{}] }}]", tiles.collect::<String>());
    let pack = Pack::from_toml(&format!("format = 1\nid = ''\nversion = ''\nlicense = ''\n{layers}")).unwrap();
    let [first, newest] = [Generator::V1, Generator::V2].map(|own| pack.clone().generator(own).compile().unwrap());
    assert_eq!([&first, &newest].map(|rules| rules.compiled().components[0].strategy.most_pushed), [None, Some(16)]);

    let builder = || World::builder(newest.clone()).pool_chunks(1).batch_blocks(16);
    let region = Cell::new(32, 32)..Cell::new(64, 64);
    let map = builder().build().unwrap().generate(region.clone()).unwrap();
    let corners =
        |x, y| map.tile(Cell::new(x, y)).unwrap().tiles().map(|tile| newest.tile_name(tile)).collect::<String>();
    for (x, y) in (32..63).flat_map(|y| (32..63).map(move |x| (x, y))) {
        let [own, right, below] = [corners(x, y), corners(x + 1, y), corners(x, y + 1)].map(String::into_bytes);
        assert_eq!([own[1], own[3], own[2], own[3]], [right[0], right[2], below[0], below[1]], "{x}, {y}");
    }
    if let Some(gpu) = crate::skip::gpu() {
        assert!(builder().gpu(gpu).build().unwrap().generate(region).unwrap() == map);
    }
}

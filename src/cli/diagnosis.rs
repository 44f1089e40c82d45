//! What `tileloom check` says about a pack, or about one tile: as text, as JSON, and as the groups of a contact sheet.

use miette::miette;
use serde_json::{Value, json};
use tileloom::{Problem, Rules, TileId, World, check};

use super::{output, progress};

/// The largest shares that the text gives for a layer.
const MOST_SHARES: usize = 16;

/// Lines of text, the same as JSON, and the tiles of each numbered line.
type Report = (Vec<String>, Value, Vec<Vec<TileId>>);

fn names<'a>(rules: &'a Rules, tiles: &[TileId]) -> Vec<&'a str> {
    tiles.iter().map(|&tile| rules.tile_name(tile)).collect()
}

fn numbered(findings: &[check::Finding], first: usize) -> impl Iterator<Item = String> {
    (first..)
        .zip(findings)
        .flat_map(|(number, finding)| [format!("{number}. {}", finding.message), format!("   fix: {}", finding.fix)])
}

/// Unless `is_json`, it prints what the rules alone tell before it samples, and leaves that out of its lines.
pub fn of_pack(world: &mut World, is_json: bool) -> miette::Result<Report> {
    let rules = &world.rules().clone();
    let (layers, tiles) = (rules.layers().len(), rules.layers().map(|layer| rules.tiles(layer).len()).sum::<usize>());
    let warnings: Vec<_> = rules.warnings().iter().map(Problem::with_place).collect();
    let at_once = check::findings(rules);
    if !is_json {
        let (id, counts) = (rules.id(), [warnings.len(), at_once.len()]);
        output::result(format_args!(
            "{id}: layers {layers}, tiles {tiles}, warnings {}, findings {}",
            counts[0], counts[1]
        ))?;
        output::results(numbered(&at_once, 1))?;
    }
    let found = progress::during("sampling the world", |_| check::diagnose(world))?;
    let mut lines: Vec<_> = numbered(&found.findings[at_once.len()..], at_once.len() + 1).collect();
    let (fell, blocks) = (found.fallback_blocks, found.blocks);
    let percent = 100.0 * fell as f64 / blocks.max(1) as f64;
    lines.push(format!("preset {}: {fell} of {blocks} blocks fell back ({percent:.1}%)", world.preset()));
    if let Some(chunk) = world.fallback_chunks().next() {
        lines.push(format!("   the first is that of the chunk from {}", chunk.origin()));
        lines.push("   fix: add tiles that end lines or fill gaps, or raise `rounds` under [solver]".to_owned());
    }
    lines.extend(rules.likeness().map(|likeness| format!("it is like its example by {likeness}")));
    let mut cover = serde_json::Map::new();
    for (layer, shares) in &found.cover {
        let largest: Vec<_> =
            shares.iter().take(MOST_SHARES).map(|(name, share)| format!("{name} {:.1}%", 100.0 * share)).collect();
        let more = if shares.len() > MOST_SHARES {
            format!(", and {} more", shares.len() - MOST_SHARES)
        } else {
            String::new()
        };
        lines.push(format!("cover of {}: {}{more}", rules.layer_name(*layer), largest.join(", ")));
        cover.insert(rules.layer_name(*layer).to_owned(), shares.iter().cloned().collect());
    }
    let finding =
        |own: &check::Finding| json!({"message": own.message, "fix": own.fix, "tiles": names(rules, &own.tiles)});
    let mut figures = json!({
        "pack": rules.id(), "layers": layers, "tiles": tiles, "warnings": warnings, "preset": world.preset(),
        "findings": Vec::from_iter(found.findings.iter().map(finding)), "cover": cover,
        "sample": {"blocks": blocks, "fallback_blocks": fell},
    });
    if let Some(likeness) = rules.likeness() {
        figures["likeness"] = json!(likeness);
    }
    Ok((lines, figures, found.findings.into_iter().map(|finding| finding.tiles).collect()))
}

pub fn of_tile(rules: &Rules, wanted: &str) -> miette::Result<Report> {
    let all = rules.layers().flat_map(|layer| {
        rules.tiles(layer).map(move |tile| (format!("{}/{}", rules.layer_name(layer), rules.tile_name(tile)), tile))
    });
    let mut found: Vec<_> =
        all.clone().filter(|(full, tile)| full == wanted || rules.tile_name(*tile) == wanted).collect();
    // Of a triangle's two layers, the first stands for both.
    found.dedup_by(|(a, _), (b, _)| a.replace(".up/", ".down/") == *b);
    let [(full, tile)] = &found[..] else {
        let nearest = all
            .min_by_key(|(_, tile)| strsim::levenshtein(wanted, rules.tile_name(*tile)))
            .filter(|_| found.is_empty());
        let choices: Vec<_> = found.into_iter().chain(nearest.clone()).map(|(full, _)| format!("`{full}`")).collect();
        let fault = if nearest.is_some() { "there is no tile" } else { "several layers have a tile" };
        return Err(miette!("{fault} `{wanted}`; did you mean {}?", choices.join(" or ")));
    };
    let (mut lines, mut figures, mut groups) =
        (vec![format!("1. {full}")], json!({"pack": rules.id(), "tile": full}), vec![vec![*tile]]);
    for (side, tiles) in check::neighbours(rules, *tile) {
        let listed = if tiles.is_empty() { "nothing".to_owned() } else { names(rules, &tiles).join(", ") };
        lines.push(format!("{}. {side}: {listed}", groups.len() + 1));
        figures[side] = json!(names(rules, &tiles));
        groups.push(tiles);
    }
    Ok((lines, figures, groups))
}

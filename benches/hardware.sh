#!/usr/bin/env bash
# Checks a GPU against the CPU on every built-in pack and preset, then records chunks per second
# by batch size and frame times at 4K.
#
#   benches/hardware.sh target/release/tileloom | tee hardware.txt
#
# It needs only the binary and a driver, and fails at the first difference. The variables below
# shorten it for a slow adapter.
set -euo pipefail

binary=${1:?usage: hardware.sh BINARY}
read -ra batches <<<"${BATCHES:-256 1024 4096 16384 32768 65535}"
side=${SIDE:-1024}
size=${SIZE:-3840x2160}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$binary" --version
first=$("$binary" bench --solver gpu --chunks 1 | sed -n 2p)
echo "$first"
[[ $first != *software* ]] || echo "This is a software driver: none of these figures is a GPU's."

"$binary" packs | awk '/^[^ ]/ { pack = $1 } /^ +presets:/ { gsub(",", ""); $1 = pack; print }' >"$scratch/packs"
while read -r pack presets; do
    echo "== $pack: GPU against CPU, ${side}×$side cells"
    for preset in $presets; do
        for corner in "-$((side / 2)),-$((side / 2))" 999999000,-1000000000; do
            for solver in cpu gpu; do
                "$binary" generate "$pack" --preset "$preset" --seed 7 --solver "$solver" \
                    --region="$corner,$side,$side" -o "$scratch/$solver.json"
                # The heading names the solver, so only the tiles are compared.
                sed 's/^.*"layers"://' "$scratch/$solver.json" >"$scratch/$solver.tiles"
            done
            cmp -s "$scratch/cpu.tiles" "$scratch/gpu.tiles" || { echo "$preset DIFFERS at $corner"; exit 1; }
        done
        echo "$preset: the same"
    done

    echo "== $pack: chunks per second by batch size"
    for batch in "${batches[@]}"; do
        "$binary" bench "$pack" --solver gpu --batch "$batch" --stages --json
    done

    echo "== $pack: frames at $size"
    "$binary" bench "$pack" --solver gpu --size "$size" --zooms
    "$binary" bench "$pack" --solver gpu --size "$size" --flight
done <"$scratch/packs"

#!/usr/bin/env bash
# Checks a GPU against the CPU on the frozen worlds and every built-in pack, then records chunks per second, the host's
# time, and frame times at 4K.
#
#   benches/hardware.sh target/release/tileloom | tee hardware.txt
#
# It needs only the binary, a driver and this checkout, and fails at the first difference. The most telling steps come
# first, and any that would run past LIMIT seconds are named and left out. The other variables shorten it for a slow adapter.
set -euo pipefail

binary=${1:?usage: hardware.sh BINARY}
limit=${LIMIT:-570}
read -ra batches <<<"${BATCHES:-1024 4096 65535}"
side=${SIDE:-768}
size=${SIZE:-3840x2160}
frozen=$(dirname "$0")/../tests/frozen/v1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
left_out=0

# Runs the binary, and returns 1 if the time ran out. Any other failure ends the script.
run() {
    local status=124
    if ((SECONDS < limit)); then
        status=0
        timeout -k 5 $((limit - SECONDS)) "$binary" "$@" 2>"$scratch/log" || status=$?
    fi
    case $status in
        0) ;;
        124 | 137) echo "left out for time: $*"; left_out=$((left_out + 1)); return 1 ;;
        *) cat "$scratch/log" >&2; exit 1 ;;
    esac
}

# Takes a name, and then the options of `generate`.
compare() {
    local solver
    for solver in cpu gpu; do
        run generate "${@:2}" --solver "$solver" -o "$scratch/$solver.json" || return 0
        # The heading names the solver, so only the tiles are compared.
        sed 's/^.*"layers"://' "$scratch/$solver.json" >"$scratch/$solver.tiles"
    done
    cmp -s "$scratch/cpu.tiles" "$scratch/gpu.tiles" || { echo "$1 DIFFERS"; exit 1; }
    echo "$1: the same"
}

"$binary" --version
first=$("$binary" bench meadow --solver gpu --batch 64 --chunks 1 | sed -n 2p)
echo "$first"
[[ $first != *software* ]] || echo "This is a software driver: none of these figures is a GPU's."
"$binary" packs | awk '/^[^ ]/ { pack = $1 } /^ +presets:/ { gsub(",", ""); $1 = pack; print }' >"$scratch/packs"
mapfile -t packs <"$scratch/packs"

echo "== Frozen worlds: GPU against CPU, around each one's camera"
for world in "$frozen"/*.world "$frozen"/wide/*.world; do
    read -r x y <<<"$(sed -nE 's/^camera = \{ at = \[(-?[0-9]+)[.0-9]*, (-?[0-9]+).*/\1 \2/p' "$world")"
    compare "${world#"$frozen"/}" --world "$world" --region="$((${x:-0} - 80)),$((${y:-0} - 80)),160,160"
done

echo "== Chunks per second"
for line in "${packs[@]}"; do
    run bench "${line%% *}" --solver gpu --stages --json || true
done

echo "== Built-in packs: GPU against CPU, ${side}×$side cells"
for line in "${packs[@]}"; do
    read -r pack presets <<<"$line"
    compare "$pack at the world's edge" "$pack" --seed 7 --region="999999000,-1000000000,$side,$side"
    for preset in $presets; do
        compare "$pack $preset" "$pack" --preset "$preset" --seed 7 --region="-$((side / 2)),-$((side / 2)),$side,$side"
    done
done

for pack in overworld meadow; do
    echo "== $pack: chunks per second by batch size, and frames at $size"
    for batch in "${batches[@]}"; do
        run bench "$pack" --solver gpu --batch "$batch" --json || true
    done
    run bench "$pack" --solver gpu --size "$size" --zooms || true
    run bench "$pack" --solver gpu --size "$size" --flight || true
done
echo "Done in $SECONDS s, with $left_out steps left out."

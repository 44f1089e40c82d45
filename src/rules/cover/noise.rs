//! Shapes the field of a terrain for its `patch`, and finds the thresholds that give its `cover`.
//!
//! A sum of waves is nearly normal, so both follow from the spread and the steepness of one wave. Only + − × ÷ and
//! square roots appear, which every machine does alike.

use std::f64::consts::TAU;

use crate::rules::{Field, LONG_WAVE_SHIFT, NoiseWave};

/// The standard deviation of every such field.
const SPREAD: f64 = 0.25;
/// Each of this many shorter waves has this share of the amplitude of the one before, and roughens the outline.
const DETAIL: (u32, f64) = (5, 0.45);
/// The waves that make a patch. Shorter ones only fray it.
const LEADING_WAVES: usize = 4;
/// log₂ of the shortest wavelength, and of the longest that leads.
const SHIFTS: [f64; 2] = [3.0, 16.0];
/// No threshold lies further out, in standard deviations.
const FURTHEST: f64 = 3.6;

/// For a wave of amplitude 1, as the solvers sample it: its standard deviation, and that of its rise along a row,
/// counted over one wavelength. A test holds these to the noise.
pub(crate) fn wave_statistics(shift: u32) -> [f64; 2] {
    match shift {
        ..=3 => [0.273, 0.616],
        4 => [0.317, 0.743],
        5..LONG_WAVE_SHIFT => [0.338, 0.801],
        LONG_WAVE_SHIFT => [0.375, 1.042],
        11 => [0.416, 1.177],
        _ => [0.43, 1.235],
    }
}

/// The height of the normal curve, where its top is 1.
fn bell(deviations: f64) -> f64 {
    (0..16).fold(1.0 - deviations * deviations / 2.0 / 65536.0, |power, _| power * power)
}

/// Finds where a rising function reaches `target`.
fn bisect([mut low, mut high]: [f64; 2], target: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        *(if function(middle) < target { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The share of a field that lies below a value.
pub(super) fn share_below(value: f64) -> f64 {
    const STEPS: u32 = 32;
    let step = (value / SPREAD).clamp(-5.0, 5.0) / f64::from(STEPS);
    let area: f64 = (0..STEPS).map(|index| bell((f64::from(index) + 0.5) * step) * step).sum();
    (0.5 + area / TAU.sqrt()).clamp(0.0, 1.0)
}

/// The value that this share of a field lies below.
pub(super) fn threshold(share: f64) -> f64 {
    bisect([-FURTHEST * SPREAD, FURTHEST * SPREAD], share, share_below)
}

/// The standard deviation of a field's rise from one cell to the next.
pub(super) fn steepness(waves: &[NoiseWave]) -> f64 {
    let rise = |wave: &NoiseWave| wave.amplitude * wave_statistics(wave.shift)[1] / f64::from(1 << wave.shift);
    waves.iter().map(|wave| rise(wave) * rise(wave)).sum::<f64>().sqrt()
}

/// `scale` is log₂ of the leading wavelength. Between whole numbers, two sets of waves are mixed.
fn waves(scale: f64) -> Vec<NoiseWave> {
    let (longest, toward_longest) = (scale as u32 + 1, scale.fract());
    let detail = |octaves: u32| if octaves > DETAIL.0 { 0.0 } else { (0..octaves).fold(1.0, |own, _| own * DETAIL.1) };
    let amplitude =
        |below: u32| toward_longest * detail(below) + below.checked_sub(1).map_or(0.0, detail) * (1.0 - toward_longest);
    let mut waves: Vec<_> = (0..=(DETAIL.0 + 1).min(longest - SHIFTS[0] as u32))
        .map(|below| NoiseWave { shift: longest - below, amplitude: amplitude(below), ridged: false })
        .collect();
    let spread = |wave: &NoiseWave| wave.amplitude * wave_statistics(wave.shift)[0];
    let total = waves.iter().map(|wave| spread(wave) * spread(wave)).sum::<f64>().sqrt();
    for wave in &mut waves {
        wave.amplitude *= SPREAD / total;
    }
    waves
}

/// A field whose lowest `share` forms patches that a row crosses in `patch` cells, on average.
pub(super) fn field(name: String, share: f64, patch: f64) -> Field {
    let share = share.clamp(0.001, 0.999);
    // Rice's formula gives how often a row enters a patch.
    let rarity = bell(threshold(share) / SPREAD);
    let width = |scale| {
        let waves = waves(scale);
        share * TAU * SPREAD / (steepness(&waves[..waves.len().min(LEADING_WAVES)]) * rarity)
    };
    Field { name, waves: waves(bisect(SHIFTS, patch, width)), fitted_to: Some([share, patch]), ..Field::default() }
}

//! Shares out the cells of a class among its members, as generator 2 does.
//!
//! A `cover` is met first, and weights divide what is left. Knobs then multiply the shares that result, so a knob of ½
//! halves its tiles however dense they are.

use super::Layer;

/// A member of a class, in one zone.
pub(super) struct Member {
    pub weight: f64,
    pub cover: Option<f64>,
    /// The product of its knobs.
    pub knob: f64,
}

/// In proportion to how often each is to be drawn. All are 0 if the zone wants none.
pub(super) fn of(layer: &Layer, members: &[Member]) -> Vec<f64> {
    let covered: f64 = members.iter().filter_map(|member| member.cover).sum();
    let weighed: f64 = members.iter().filter(|member| member.cover.is_none()).map(|member| member.weight).sum();
    let for_weight = if weighed > 0.0 { (1.0 - covered).max(0.0) / weighed } else { 0.0 };
    let scale = for_weight * layer.density.unwrap_or(1.0);
    let mut shares: Vec<_> = members.iter().map(|member| member.cover.unwrap_or(member.weight * scale)).collect();
    if layer.density.is_some() {
        // The first tile fills what the others leave of the spots, and all other cells.
        let room = layer.spots.as_ref().map_or(1.0, |spots| spots.share());
        let crowded = (shares[1..].iter().sum::<f64>() / room).max(1.0);
        for (share, member) in shares.iter_mut().zip(members) {
            *share *= member.knob / crowded;
        }
        shares[0] = (room - shares[1..].iter().sum::<f64>()).max(0.0);
        return shares;
    }
    let is_steered = |member: &Member| member.cover.is_some() || member.knob != 1.0;
    let (mut steered, mut others) = (0.0, 0.0);
    for (share, member) in shares.iter_mut().zip(members) {
        *share *= member.knob;
        *(if is_steered(member) { &mut steered } else { &mut others }) += *share;
    }
    for (share, _) in shares.iter_mut().zip(members).filter(|(_, member)| !is_steered(member) && others > 0.0) {
        *share *= (1.0 - steered).max(0.0) / others;
    }
    shares
}

//! Writes the WGSL for a component's domains. Words are unrolled, so these functions hold no loops but those of a table
//! lookup, and small rules need no tables at all.

use indexmap::IndexMap;

use crate::grid::BLOCK_CELLS;
use crate::rules::{Channel, Component};

/// The most tests and choices of words that are written for a channel of one word, in place of a table. A lookup's
/// cost grows with the square of the words.
const MOST_TERMS_A_WORD: usize = 24;
/// For any channel, since a driver's time to compile grows with the terms.
const MOST_TERMS: usize = 256;
/// Mesa 22 gets a choice between these bits and none wrong. Its results suggest that it takes them for floats, and
/// makes the zero negative; that is an inference, and was not traced in the driver.
const MINUS_ONE: u32 = (-1.0_f32).to_bits();

/// How one component's domains are stored and propagated.
pub(super) struct Domains<'a> {
    component: &'a Component,
    /// Those that hold any class. The tables have `WORDS`, which is a power of two.
    pub words: usize,
    in_workgroup: bool,
    /// For each channel, outward and then inward, the body of a function that needs no table, if that is short.
    supports: Vec<Option<String>>,
}

impl<'a> Domains<'a> {
    pub fn new(component: &'a Component, workgroup_bytes: usize) -> Self {
        let words = component.bits().div_ceil(32);
        let channels = component.outward.iter().chain(&component.inward);
        Self {
            component,
            words,
            in_workgroup: 4 * words * BLOCK_CELLS <= workgroup_bytes,
            supports: channels.map(|channel| support(channel, words)).collect(),
        }
    }

    pub fn needs_tables(&self) -> bool {
        self.supports.contains(&None)
    }

    pub fn source(&self) -> String {
        let Self { component, words, in_workgroup, .. } = *self;
        // Repeats `template` for each word, with its number for `#`.
        let each = |template: &str, separator: &str| {
            (0..words).map(|word| template.replace('#', &format!("{word}u"))).collect::<Vec<_>>().join(separator)
        };
        let domain = |template: &str| format!("Domain({})", each(template, ", "));
        let saved = "&scratch[saved(SAVED_DOMAINS + # * BLOCK_CELLS + at)]";
        let stored = if in_workgroup { "&domains[# * BLOCK_CELLS + at]" } else { saved };

        let empty_layers =
            component.slices.iter().map(|slice| format!("({} == 0u)", masked(&component.mask(slice.bits.clone()))));
        let memory = if in_workgroup {
            let copy = |to: &str, from: &str| {
                let body = each(&format!("atomicStore({to}, atomicLoad({from}));"), " ");
                format!("for (var at = sector; at < BLOCK_CELLS; at += SECTORS) {{ {body} }}")
            };
            format!(
                "var<workgroup> domains: array<atomic<u32>, {words}u * BLOCK_CELLS>;
            fn save_domains() {{ {} }}
            fn restore_domains() {{ {} }}
            fn sync_stored_domains() {{}}",
                copy(saved, stored),
                copy(stored, saved),
            )
        } else {
            "fn save_domains() {}\nfn restore_domains() {}\nfn sync_stored_domains() { storageBarrier(); }".to_owned()
        };

        format!(
            "alias Domain = array<u32, {words}u>;
        {memory}
        fn sync_domains() {{ sync_stored_domains(); workgroupBarrier(); }}
        fn both(a: Domain, b: Domain) -> Domain {{ return {both}; }}
        fn without(a: Domain, b: Domain) -> Domain {{ return {without}; }}
        fn with_bit(d: Domain, bit: u32) -> Domain {{ return {with_bit}; }}
        fn same(a: Domain, b: Domain) -> bool {{ return ({same}) == 0u; }}
        fn count(d: Domain) -> u32 {{ return {count}; }}
        // An empty word gives all ones, which loses to any bit.
        fn first(d: Domain) -> u32 {{ var bit = ~0u; {first} return bit % (32u * {words}u); }}
        fn is_dead(d: Domain) -> bool {{ return {is_dead}; }}
        fn all_classes() -> Domain {{ return Domain({all}); }}
        fn read_domain(at: u32) -> Domain {{ return {read}; }}
        fn load(at: u32) -> Domain {{ return {load}; }}
        fn store(at: u32, d: Domain) {{ {store} }}
        // If two invocations clear the same bit, at least one sees it go.
        fn narrow(at: u32, d: Domain) -> bool {{
            let lost = without(load(at), d);
            let changed = !same(lost, Domain());
            if changed {{ {narrow} }}
            return changed;
        }}
        fn channel_offset(channel: u32) -> vec2i {{
            return vec2i(vec2(tables[OFFSETS + 2u * channel], tables[OFFSETS + 2u * channel + 1u]));
        }}
        fn look_up(channel: u32, domain: Domain) -> Domain {{
            var words = domain;
            var d = Domain();
            // The first word is always looked up, and the others unless they are empty.
            var rest = 1u | {occupied};
            loop {{
                let word = min(firstTrailingBit(rest), {words}u - 1u);
                let bytes = (vec4(words[word]) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
                let at = SUPPORT + ((channel * WORDS + word) * 1024u + vec4(0u, 256u, 512u, 768u) + bytes) * WORDS;
                d = {gathered};
                rest &= rest - 1u;
                if rest == 0u {{ break; }}
            }}
            return d;
        }}
        {channels}",
            both = domain("a[#] & b[#]"),
            without = domain("a[#] & ~b[#]"),
            with_bit = domain("d[#] | (u32(bit / 32u == #) << (bit % 32u))"),
            same = each("(a[#] ^ b[#])", " | "),
            count = each("countOneBits(d[#])", " + "),
            first = each("bit = min(bit, firstTrailingBit(d[#]) | (# * 32u));", " "),
            is_dead = empty_layers.collect::<Vec<_>>().join(" | "),
            all = Vec::from_iter(component.mask(0..component.bits())[..words].iter().map(|bits| format!("{bits}u")))
                .join(", "),
            read = domain("tables[at + #]"),
            load = domain(&format!("atomicLoad({stored})")),
            store = each(&format!("atomicStore({stored}, d[#]);"), " "),
            narrow = each(&format!("if lost[#] != 0u {{ atomicAnd({stored}, d[#]); }}"), " "),
            occupied = each("(u32(domain[#] != 0u) << #)", " | "),
            gathered = domain("d[#] | tables[at.x + #] | tables[at.y + #] | tables[at.z + #] | tables[at.w + #]"),
            channels = self.channels(),
        )
    }

    fn channels(&self) -> String {
        // Each copy of a wide lookup takes long to compile.
        if self.words > 2 && self.needs_tables() {
            return LOOPED_CHANNELS.to_owned();
        }
        let functions = self.supports.iter().enumerate().map(|(index, body)| {
            let body = body.clone().unwrap_or_else(|| format!("return look_up({index}u, d);"));
            format!("fn support_{index}(d: Domain) -> Domain {{ {body} }}\n")
        });
        let push = self.component.outward.iter().enumerate().map(|(index, Channel { offset: [dx, dy], .. })| {
            format!("narrow_neighbour(cell, vec2({dx}, {dy}), support_{index}(d));\n")
        });
        let inward = self.component.outward.len()..self.supports.len();
        let close = inward.fold("d".to_owned(), |closed, index| format!("both({closed}, support_{index}(d))"));
        let [functions, push] = [functions.collect::<String>(), push.collect()];
        format!(
            "{functions}fn push(cell: vec2u, d: Domain) {{ {push} }}\nfn close(d: Domain) -> Domain {{ return {close}; }}"
        )
    }
}

const LOOPED_CHANNELS: &str = "
    fn push(cell: vec2u, d: Domain) {
        for (var channel = 0u; channel < OUTWARD; channel++) {
            narrow_neighbour(cell, channel_offset(channel), look_up(channel, d));
        }
    }
    fn close(d: Domain) -> Domain {
        var closed = d;
        for (var channel = OUTWARD; channel < OUTWARD + INWARD; channel++) {
            closed = both(closed, look_up(channel, d));
        }
        return closed;
    }";

/// Statements that return what the domain `d` supports, unless a table is better. Classes with the same row share a test.
fn support(channel: &Channel, words: usize) -> Option<String> {
    let mut terms: IndexMap<&[u32], Vec<u32>> = IndexMap::new();
    let used = |bits: &[u32]| bits.iter().filter(|&&bits| bits != 0).count();
    for (bit, row) in channel.rows.chunks(channel.untouched.len()).enumerate().filter(|(_, row)| used(row) > 0) {
        terms.entry(row).or_insert(vec![0; words])[bit / 32] |= 1 << (bit % 32);
    }
    let cost: usize = terms.iter().map(|(row, classes)| used(row) + used(classes)).sum();
    if cost > (MOST_TERMS_A_WORD * words * words).min(MOST_TERMS) || channel.rows.contains(&MINUS_ONE) {
        return None;
    }
    let tests =
        terms.values().enumerate().map(|(index, classes)| format!("let t{index} = {} != 0u; ", masked(classes)));
    let word = |word: usize| {
        let choices = terms.keys().enumerate().filter(|(_, row)| row[word] != 0);
        let choices = choices.map(|(index, row)| format!(" | select(0u, {}u, t{index})", row[word]));
        format!("{}u{}", channel.untouched[word], choices.collect::<String>())
    };
    Some(format!("{}return Domain({});", tests.collect::<String>(), Vec::from_iter((0..words).map(word)).join(", ")))
}

/// An expression that is zero unless the domain `d` has a bit of `mask`.
fn masked(mask: &[u32]) -> String {
    let parts =
        mask.iter().enumerate().filter(|(_, bits)| **bits != 0).map(|(word, bits)| format!("(d[{word}] & {bits}u)"));
    format!("({})", parts.collect::<Vec<_>>().join(" | "))
}

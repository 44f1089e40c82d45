//! Writes the WGSL for a component's domains. Words are unrolled, so these functions hold no loops but those of a table
//! lookup, and small rules need no tables at all.

use indexmap::IndexMap;

use crate::rules::{Channel, Component};

/// Domains of up to this many words fit in WebGPU's 16 KiB of workgroup memory.
const MOST_WORKGROUP_WORDS: usize = 2;
/// Up to this many tests of a domain, for each of its words, cost less than reading the tables.
const MOST_TERMS: usize = 12;
/// Mesa 22 gets a choice between these bits and none wrong. Its results suggest that it takes them for floats, and
/// makes the zero negative; that is an inference, and was not traced in the driver.
const MINUS_ONE: u32 = (-1.0_f32).to_bits();

pub(super) fn source(component: &Component) -> String {
    let words = component.words;
    // Repeats `template` for each word, with its number for `#`.
    let each = |template: &str, separator: &str| {
        (0..words).map(|word| template.replace('#', &format!("{word}u"))).collect::<Vec<_>>().join(separator)
    };
    let domain = |template: &str| format!("Domain({})", each(template, ", "));
    let in_workgroup = words <= MOST_WORKGROUP_WORDS;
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
            "var<workgroup> domains: array<atomic<u32>, WORDS * BLOCK_CELLS>;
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
        "alias Domain = array<u32, WORDS>;
        {memory}
        fn sync_domains() {{ sync_stored_domains(); workgroupBarrier(); }}
        fn both(a: Domain, b: Domain) -> Domain {{ return {both}; }}
        fn without(a: Domain, b: Domain) -> Domain {{ return {without}; }}
        fn with_bit(d: Domain, bit: u32) -> Domain {{ return {with_bit}; }}
        fn same(a: Domain, b: Domain) -> bool {{ return ({same}) == 0u; }}
        fn count(d: Domain) -> u32 {{ return {count}; }}
        // An empty word gives all ones, which loses to any bit.
        fn first(d: Domain) -> u32 {{ var bit = ~0u; {first} return bit % (32u * WORDS); }}
        fn is_dead(d: Domain) -> bool {{ return {is_dead}; }}
        fn read_domain(at: u32) -> Domain {{ return {read}; }}
        fn load(at: u32) -> Domain {{ return {load}; }}
        fn store(at: u32, d: Domain) {{ {store} }}
        // If two invocations clear the same bit, at least one sees it go.
        fn narrow(at: u32, d: Domain) -> bool {{ var changed = false; {narrow} return changed; }}
        fn channel_offset(channel: u32) -> vec2i {{
            return vec2i(vec2(tables[OFFSETS + 2u * channel], tables[OFFSETS + 2u * channel + 1u]));
        }}
        fn look_up(channel: u32, domain: Domain) -> Domain {{
            var words = domain;
            var d = Domain();
            // The first word is always looked up, and the others unless they are empty.
            var rest = 1u | {occupied};
            loop {{
                let word = firstTrailingBit(rest) % WORDS;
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
        read = domain("tables[at + #]"),
        load = domain(&format!("atomicLoad({stored})")),
        store = each(&format!("atomicStore({stored}, d[#]);"), " "),
        narrow = each(
            &format!("if (atomicLoad({stored}) & ~d[#]) != 0u {{ atomicAnd({stored}, d[#]); changed = true; }}"),
            " "
        ),
        occupied = each("(u32(domain[#] != 0u) << #)", " | "),
        gathered = domain("d[#] | tables[at.x + #] | tables[at.y + #] | tables[at.z + #] | tables[at.w + #]"),
        channels = if in_workgroup { unrolled_channels(component) } else { LOOPED_CHANNELS.to_owned() },
    )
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

fn unrolled_channels(component: &Component) -> String {
    let mut supports =
        component.outward.iter().chain(&component.inward).enumerate().map(|(index, channel)| support(index, channel));
    let push = component.outward.iter().zip(supports.by_ref()).map(|(channel, support)| {
        format!("narrow_neighbour(cell, vec2({}, {}), {support});\n", channel.offset[0], channel.offset[1])
    });
    let push: String = push.collect();
    let close = supports.fold("d".to_owned(), |closed, support| format!("both({closed}, {support})"));
    format!("fn push(cell: vec2u, d: Domain) {{ {push} }}\nfn close(d: Domain) -> Domain {{ return {close}; }}")
}

/// An expression for what the domain `d` supports. Classes with the same row share a test.
fn support(index: usize, channel: &Channel) -> String {
    let words = channel.untouched.len();
    let mut terms: IndexMap<&[u32], Vec<u32>> = IndexMap::new();
    for (bit, row) in channel.rows.chunks(words).enumerate().filter(|(_, row)| row.iter().any(|&bits| bits != 0)) {
        terms.entry(row).or_insert(vec![0; words])[bit / 32] |= 1 << (bit % 32);
    }
    if terms.len() > MOST_TERMS * words || channel.rows.contains(&MINUS_ONE) {
        return format!("look_up({index}u, d)");
    }
    let word = |word: usize| {
        let tests = terms.iter().filter(|(row, _)| row[word] != 0);
        let tests = tests.map(|(row, classes)| format!(" | select(0u, {}u, {} != 0u)", row[word], masked(classes)));
        format!("{}u{}", channel.untouched[word], tests.collect::<String>())
    };
    format!("Domain({})", (0..words).map(word).collect::<Vec<_>>().join(", "))
}

/// An expression that is zero unless the domain `d` has a bit of `mask`.
fn masked(mask: &[u32]) -> String {
    let parts =
        mask.iter().enumerate().filter(|(_, bits)| **bits != 0).map(|(word, bits)| format!("(d[{word}] & {bits}u)"));
    format!("({})", parts.collect::<Vec<_>>().join(" | "))
}

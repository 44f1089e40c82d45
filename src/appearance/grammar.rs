//! Reads and checks the L-system of a tree.

use std::collections::BTreeMap;

use crate::pack::manifest::TreeSpec;
use crate::pack::{Problems, Span};

/// The longest word that any step may give.
const MAX_SYMBOLS: usize = 2048;
const MAX_STEPS: u32 = 8;
const DEFAULT_STEPS: u32 = 3;
const DEFAULT_DEGREES: f32 = 30.0;

/// An order to the turtle. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symbol {
    /// Goes so far, and leaves wood behind.
    Wood(f32),
    Move(f32),
    /// Puts out leaves of this radius.
    Leaves(f32),
    Yaw(f32),
    Pitch(f32),
    Roll(f32),
    /// A factor on all lengths that follow.
    Scale(f32),
    Push,
    Pop,
    /// It means nothing to the turtle, but a rule may replace it.
    Bud(char),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grammar {
    pub axiom: Vec<Symbol>,
    /// For a bud, the words of which one replaces it.
    pub rules: BTreeMap<char, Vec<Vec<Symbol>>>,
    pub steps: u32,
}

impl Grammar {
    /// Whether no step gives more than [`MAX_SYMBOLS`], whichever words are picked.
    fn is_bounded(&self) -> bool {
        // The most symbols that each bud has become so far.
        let mut lengths = BTreeMap::new();
        for _ in 0..=self.steps {
            let length_of = |symbol: &Symbol| match symbol {
                Symbol::Bud(letter) => lengths.get(letter).copied().unwrap_or(1),
                _ => 1,
            };
            let length = |word: &Vec<Symbol>| word.iter().map(length_of).fold(0, usize::saturating_add);
            if length(&self.axiom) > MAX_SYMBOLS {
                return false;
            }
            let longest = |words: &Vec<_>| words.iter().map(length).max().unwrap_or(0);
            lengths = self.rules.iter().map(|(&letter, words)| (letter, longest(words))).collect();
        }
        true
    }
}

pub(super) fn read(spec: &TreeSpec, span: &Span, problems: &mut Problems) -> Option<Grammar> {
    let Some(axiom) = &spec.axiom else {
        if spec.rules.is_some() || spec.steps.is_some() {
            problems.add(span.clone(), "`rules` and `steps` need an `axiom`", "give the word that the rules rewrite");
        }
        return None;
    };
    let mut grammar = Grammar { axiom: read_word(axiom.get_ref(), axiom.span(), problems), ..Default::default() };
    for (name, text) in spec.rules.iter().flatten() {
        let words = text.get_ref().split('|').map(|word| read_word(word, text.span(), problems)).collect();
        if let Ok(&[Symbol::Bud(letter)]) = parse_word(name.get_ref()).as_deref() {
            grammar.rules.insert(letter, words);
        } else {
            let message = format!("no rule can replace `{}`", name.get_ref());
            problems.add(name.span(), message, "use one capital letter other than F and L");
        }
    }
    grammar.steps = spec.steps.as_ref().map_or(DEFAULT_STEPS, |steps| *steps.get_ref());
    let place = spec.steps.as_ref().map_or(axiom.span(), |steps| steps.span());
    if grammar.steps > MAX_STEPS {
        problems.add(place, format!("steps cannot be {}", grammar.steps), format!("the limit is {MAX_STEPS}"));
        return None;
    }
    if !grammar.is_bounded() {
        let message = format!("this tree can grow to more than {MAX_SYMBOLS} symbols");
        problems.add(place, message, "use fewer steps or shorter rules");
        return None;
    }
    Some(grammar)
}

fn read_word(text: &str, span: Span, problems: &mut Problems) -> Vec<Symbol> {
    parse_word(text).map_err(|[message, fix]| problems.add(span, message, fix)).unwrap_or_default()
}

/// A failure has what is wrong, and then a fix.
pub(crate) fn parse_word(text: &str) -> Result<Vec<Symbol>, [String; 2]> {
    let unpaired = || ["these brackets do not pair up".to_owned(), "close each `[` with a `]`".to_owned()];
    let mut word = Vec::new();
    let mut depth = 0_usize;
    let mut rest = text.trim_start();
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let mut length = || take_number(&mut rest, [0.01, 100.0], 1.0);
        word.push(match letter {
            'F' => Symbol::Wood(length()?),
            'f' => Symbol::Move(length()?),
            'L' => Symbol::Leaves(length()?),
            '!' => Symbol::Scale(take_number(&mut rest, [0.1, 2.0], 0.75)?),
            '+' | '-' | '&' | '^' | '/' | '\\' => {
                let degrees = take_number(&mut rest, [0.0, 360.0], DEFAULT_DEGREES)?;
                match letter {
                    '+' => Symbol::Yaw(degrees),
                    '-' => Symbol::Yaw(-degrees),
                    '&' => Symbol::Pitch(degrees),
                    '^' => Symbol::Pitch(-degrees),
                    '/' => Symbol::Roll(degrees),
                    _ => Symbol::Roll(-degrees),
                }
            }
            '[' => {
                depth += 1;
                Symbol::Push
            }
            ']' => {
                depth = depth.checked_sub(1).ok_or_else(unpaired)?;
                Symbol::Pop
            }
            'A'..='Z' => Symbol::Bud(letter),
            _ => {
                let fix = "use a capital letter, or one of f + - & ^ / \\ ! [ ]";
                return Err([format!("`{letter}` is not a symbol of an L-system"), fix.to_owned()]);
            }
        });
        rest = rest.trim_start();
    }
    if depth == 0 { Ok(word) } else { Err(unpaired()) }
}

/// Takes a number in brackets off the start of `rest`, if it has one.
fn take_number(rest: &mut &str, [least, most]: [f32; 2], default: f32) -> Result<f32, [String; 2]> {
    let Some(inside) = rest.strip_prefix('(') else { return Ok(default) };
    let fix = || format!("write a number from {least} to {most} between `(` and `)`");
    let (digits, after) = inside.split_once(')').ok_or_else(|| ["this word lacks a `)`".to_owned(), fix()])?;
    *rest = after;
    let number = digits.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| [format!("this symbol cannot have `({digits})`"), fix()])
}

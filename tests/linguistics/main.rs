//! What each bundled pack must get right, in the terms of its language's tradition.

mod korean;
mod packs;

use std::ops::RangeInclusive;

use rulec::{Level, Options, Pack, Phraser};

const RULES_ONLY: Options = Options { rate: 1.0, rules_only: true };

/// The rules alone, and the whole pack at a slow, the normal and a fast rate.
const EVERY_WAY: [Options; 4] = [
    RULES_ONLY,
    Options { rate: 0.5, rules_only: false },
    Options { rate: 1.0, rules_only: false },
    Options { rate: 2.0, rules_only: false },
];

fn phraser(language: &str, options: Options) -> Phraser {
    let mut phraser = Phraser::new(&Pack::bundled(language).unwrap());
    phraser.set_options(options).unwrap();
    phraser
}

/// Checks the level at each mark, which stands straight after a word: `0` to `4` after `^` for
/// exactly that level, `|` for minor or more, and `~` for less.
#[track_caller]
fn assert_phrased(language: &str, ways: &[Options], sentences: &[&str]) {
    for &options in ways {
        let mut phraser = phraser(language, options);
        for marked in sentences {
            let (text, wanted) = unmark(marked);
            let breaks = phraser.phrase(&text).breaks;
            for (at, levels) in wanted {
                let level = breaks.iter().find(|b| b.at == at).map_or(Level::None, |b| b.level);
                assert!(
                    levels.contains(&level),
                    "{level:?} after {:?} in {marked} with {options:?}",
                    &text[..at]
                );
            }
        }
    }
}

fn unmark(marked: &str) -> (String, Vec<(usize, RangeInclusive<Level>)>) {
    let (mut text, mut wanted) = (String::new(), Vec::new());
    let mut chars = marked.chars();
    while let Some(c) = chars.next() {
        match c {
            '|' => wanted.push((text.len(), Level::Minor..=Level::Sentence)),
            '~' => wanted.push((text.len(), Level::None..=Level::Word)),
            '^' => {
                let level = Level::ALL[chars.next().unwrap().to_digit(5).unwrap() as usize];
                wanted.push((text.len(), level..=level));
            }
            c => text.push(c),
        }
    }
    assert!(!wanted.is_empty(), "{marked} has no mark");
    (text, wanted)
}

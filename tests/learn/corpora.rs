//! Small corpora, put together from phrases by a seeded reader who pauses with a given chance after each.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rulec::corpus::{Break, Labelled, Utterance};
use rulec::pack::Pack;
use rulec::runtime::Decider;
use rulec::text::Level;

/// Phrases to choose from, what follows the choice, and the break after it with its chance.
pub type Slot = (&'static [&'static str], &'static str, Level, f64);

pub const ENGLISH: &[Slot] = &[
    (&["After lunch", "In the end", "On Friday", "When it rained", "Later"], ", ", Level::Major, 0.85),
    (
        &["the old miller", "she", "our neighbour's two sons", "a tall stranger (a baker)"],
        " ",
        Level::Minor,
        0.2,
    ),
    (&["painted", "sold", "didn't mend", "looked at", "carried"], " ", Level::None, 0.0),
    (&["the gate", "three boats", "a \"new\" cart", "the well-worn table", "it"], " ", Level::Minor, 0.8),
    (&["and", "but", "before"], " ", Level::None, 0.0),
    (
        &["the others went home", "nobody minded", "we slept; it was late", "the bell rang"],
        ".",
        Level::None,
        0.0,
    ),
];

pub const MANDARIN: &[Slot] = &[
    (&["昨天下午", "今年春天", "下课以后", "那时候"], "，", Level::Major, 0.9),
    (&["我们", "他们", "北京", "学校"], "", Level::Word, 0.9),
    (&["大学的老师", "图书馆的朋友", "的孩子们"], "", Level::Minor, 0.8),
    (&["莫名", "不知", "自言"], "", Level::Word, 0.9),
    (&["其妙地", "不觉地", "自语地"], "", Level::Word, 0.8),
    (&["离开了教室", "走进花园", "唱起歌来"], "。", Level::None, 0.0),
];

pub const KOREAN: &[Slot] = &[
    (&["비가 오면", "수업이 끝나고", "어제 저녁에", "날씨가 좋아서"], " ", Level::Major, 0.7),
    (&["동생은", "우리 선생님은", "친구들이", "할머니께서는"], " ", Level::Minor, 0.7),
    (&["작은 가게에서", "도서관에서", "집 앞에서"], " ", Level::Minor, 0.3),
    (&["책을 읽었다", "사과를 샀습니다", "노래를 불러요"], ".", Level::None, 0.0),
];

/// Words and marks that mean something in a `.rules` file, a spreadsheet or an ARFF file.
pub const AWKWARD: &[Slot] = &[
    (
        &["We typed", "They wrote \"so\" and", "I saw a|b ~ and", "He said # and \\ and"],
        " ",
        Level::None,
        0.0,
    ),
    (&["C:\\new\\it's.txt", "https://example.org/a#b", "o'clock", "=", "+"], " ", Level::Major, 1.0),
    (&["in red ink", "on one line", "and then stopped", "for fun"], " ", Level::None, 0.0),
    (&["today", "twice", "again"], ".", Level::None, 0.0),
];

pub fn read_aloud(slots: &[Slot], utterances: usize, seed: u64) -> Vec<Utterance> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let utterance = |number: usize| {
        let mut utterance = Utterance { id: Some(format!("u{number}")), ..Utterance::default() };
        for &(phrases, after, level, chance) in slots {
            utterance.text += phrases.choose(&mut rng).unwrap();
            if rng.random_bool(chance) {
                utterance.breaks.push(Break::new(utterance.text.chars().count(), level));
            }
            utterance.text += after;
        }
        utterance
    };
    (0..utterances).map(utterance).collect()
}

pub fn analysed(pack: &Pack, utterances: Vec<Utterance>) -> Vec<Labelled> {
    let mut decider = Decider::new(pack);
    utterances.into_iter().map(|utterance| Labelled::analyse(utterance, &mut decider)).collect()
}

pub fn jsonl(utterances: &[Utterance]) -> String {
    let line = |utterance: &Utterance| {
        let breaks = utterance
            .breaks
            .iter()
            .map(|found| serde_json::json!({"at": found.at, "level": found.level as u8}));
        let line = serde_json::json!({"id": utterance.id, "text": utterance.text, "breaks": breaks.collect::<Vec<_>>()});
        format!("{line}\n")
    };
    utterances.iter().map(line).collect()
}

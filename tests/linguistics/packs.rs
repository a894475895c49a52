//! What the `must` rules of the other packs promise, at every rate.

use rulec::Options;

use crate::{EVERY_WAY, assert_phrased};

#[test]
fn english_keeps_names_and_doses_whole_and_sets_asides_off() {
    let sentences = [
        "The samples went to Dr.~ Okafor and to Helen~ J.~ Marsh.",
        "Swallow 20~ mg with water every eight~ hours.",
        "The north gate| (shut in winter|) leads to the~ lake.",
        "As soon as the meeting was over| she called her brother.",
        "I meant to call|… but it was late.",
    ];
    assert_phrased("en", &EVERY_WAY, &sentences);
}

#[test]
fn mandarin_does_not_pause_at_a_change_of_script() {
    assert_phrased("zh", &EVERY_WAY, &["天黑了|，我们回家吧。", "请连接~USB~接口。", "每次服用250~毫克。"]);
}

#[test]
fn thai_pauses_at_a_space_but_not_around_a_number() {
    let sentences =
        ["วันนี้อากาศร้อนมาก| เราจึงอยู่ที่บ้าน", "รับประทานครั้งละ~ 2~ เม็ด", "เด็ก~ ๆ ชอบเล่นน้ำ", "ขอบคุณครับ^4 พรุ่งนี้พบกันใหม่"];
    assert_phrased("th", &EVERY_WAY, &sentences);
}

#[test]
fn a_greek_clitic_joins_its_host() {
    assert_phrased("el", &EVERY_WAY, &["Το^0 σπίτι^0 μας είναι μικρό.", "Δεν^0 θα^0 το^0 πω σε^0 κανέναν."]);
}

#[test]
fn text_in_the_wrong_language_is_phrased_at_its_punctuation() {
    let texts = [
        "If it rains|, we stay at home|; if not|, we walk.",
        "비가 오면|, 우리는 집에 있는다.",
        "如果下雨|，我们就待在家里。",
        "Αν βρέξει|, θα μείνουμε σπίτι.",
        "Если пойдёт дождь|, мы останемся дома.",
    ];
    for language in ["en", "ko", "zh", "th", "el"] {
        assert_phrased(language, &[Options::default()], &texts);
    }
}

//! The worked examples of Kim et al. 2021, and its use case: medicine leaflets.

use rulec::{Notation, Options};

use crate::{EVERY_WAY, RULES_ONLY, assert_phrased, phraser};

#[test]
fn figure_5_breaks_after_the_topic_and_the_place() {
    assert_phrased("ko", &[RULES_ONLY], &["배고픈^0 철수는^2 학교^0 식당에서^2 밥을^0 먹었다."]);
    assert_phrased("ko", &[Options::default()], &["배고픈~ 철수는| 학교~ 식당에서| 밥을~ 먹었다."]);
}

#[test]
fn box_a3_has_the_bus_cross_the_line() {
    assert_eq!(
        phraser("ko", RULES_ONLY)
            .phrase("고속버스가 중앙선을 침범해 마주오던 승용차를 들이받았습니다.")
            .marks(Notation::Pack),
        "고속버스가 //H 중앙선을 # 침범해 //H 마주오던 # 승용차를 //H 들이받았습니다."
    );
    assert_phrased(
        "ko",
        &[Options::default()],
        &["고속버스가| 중앙선을~ 침범해| 마주오던~ 승용차를| 들이받았습니다."],
    );
}

#[test]
fn a_dose_is_never_parted_from_its_unit() {
    let leaflet = [
        "만 12~ 세 이상은 한 번에 500~ mg씩 하루 세~ 번 복용합니다.",
        "어린이는 체중 1~ kg당 10~ mg을 넘지 않도록 하십시오.",
        "식후 30~ 분에 두~ 알을 충분한 물과 함께 드세요.",
        "시럽은 한 번에 7.5~ mL를 먹이고 네~ 시간 이상 간격을 둡니다.",
        "하루 최대 용량인 4,000~ 밀리그램을 넘기면 간이 손상될~ 수~ 있습니다.",
        "증상이 심할 때에는 양쪽 눈에 2~ 방울씩 넣으십시오.",
    ];
    assert_phrased("ko", &EVERY_WAY, &leaflet);
}

#[test]
fn a_leaflet_breaks_between_a_condition_and_what_to_do() {
    let leaflet = [
        "발진이나 가려움이 나타나는~ 경우| 복용을 즉시 중단하고| 의사와 상의하십시오.",
        "사흘 동안 먹어도 열이 내리지~ 않으면| 병원을 찾으십시오.",
        "어지러울~ 수~ 있으니| 높은 곳에서 일하지~ 마십시오.",
    ];
    assert_phrased("ko", &[RULES_ONLY, Options::default()], &leaflet);
}

#[test]
fn only_a_yes_or_no_question_rises() {
    let mut phraser = phraser("ko", Options::default());
    let phrasing = phraser.phrase("식사는 하셨어요? 언제 오셨어요? 반갑습니다. 앉으세요.");
    let ends = phrasing.breaks.iter().filter(|b| b.level == rulec::Level::Sentence);
    assert_eq!(
        ends.map(|b| b.label.as_str()).collect::<Vec<_>>(),
        ["sentence.H", "sentence.L", "sentence.L"]
    );
}

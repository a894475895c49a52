//! The formatter changes white space only, and once is enough.

use rulec::syntax::{format, tokens};

use crate::fixtures::program;
use crate::random::Dice;

#[test]
fn lays_out_every_construct() {
    let untidy = include_str!("cases/untidy.rules");
    let tidy = format(untidy).unwrap();
    insta::assert_snapshot!(format!("{untidy}\n======== becomes\n\n{tidy}"));
    assert_eq!(format(&tidy).unwrap(), tidy);
    assert_eq!(format(&untidy.replace('\n', "\r\n")).unwrap(), tidy.replace('\n', "\r\n"));
}

#[test]
fn keeps_comments_and_meaning_wherever_the_lines_break() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let rules = dice.rules(4).to_string();
        let mut text = String::new();
        for word in rules.split(' ') {
            text.extend([
                word,
                dice.pick(&[
                    " ",
                    " ",
                    " ",
                    " ",
                    " ",
                    " ",
                    "\t ",
                    "\n   ",
                    "\n\n ",
                    " # note\n ",
                    "\n # note\n\n ",
                ]),
            ]);
        }
        let tidy = format(&text).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"));
        assert_eq!(format(&tidy).unwrap(), tidy, "seed {seed}");
        assert_eq!(squeezed(&tidy), squeezed(&text));
        assert_eq!(tokens(&tidy).len(), tokens(&text).len());
        assert_eq!(program(&tidy).logic().nodes, program(&rules).logic().nodes, "seed {seed}");
    }
}

#[test]
fn refuses_what_it_cannot_parse() {
    assert_eq!(format("rule a minor\nrule b: minor when [").unwrap_err().len(), 2);
}

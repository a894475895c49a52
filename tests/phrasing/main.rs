//! The text front end, the runtime and `rulec phrase`, as their users meet them.

mod command;
mod conllu;
mod front_end;
mod inputs;
mod outputs;
mod properties;
mod streams;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use quick_xml::events::Event;
use rulec::{Pack, Phraser};

fn pack(code: &'static str) -> Pack {
    static PACKS: LazyLock<Mutex<HashMap<&str, Pack>>> = LazyLock::new(Mutex::default);
    PACKS.lock().unwrap().entry(code).or_insert_with(|| Pack::bundled(code).unwrap()).clone()
}

fn phraser(code: &'static str) -> Phraser {
    Phraser::new(&pack(code))
}

/// English in which only punctuation and the word "then" make a break, whatever the model thinks.
fn plain_phraser() -> Phraser {
    const RULES: &str = r#"
        rule before_then: must major
          when _ "then" and punct = none
        rule at_comma: must major
          when punct = comma
        rule nowhere_else: must none
          when _ [] and punct = none
    "#;
    static PACK: LazyLock<Pack> = LazyLock::new(|| pack("en").with_rule_text("plain.rules", RULES).unwrap());
    Phraser::new(&PACK)
}

/// The text of an XML document, which must be well-formed.
fn xml_text(document: &str) -> String {
    let mut reader = quick_xml::Reader::from_str(document);
    let (mut text, mut depth) = (String::new(), 0);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().unwrap_or_else(|error| panic!("{error} in {document}")) {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Text(_) | Event::GeneralRef(_) => {
                assert!(depth > 0, "text outside the root of {document}");
                text += &quick_xml::escape::unescape(&document[start..reader.buffer_position() as usize])
                    .unwrap();
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(depth, 0, "{document}");
    text
}

fn without_space(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !c.is_control()).collect()
}

//! Punctuation as an attribute of the juncture.

bitflags::bitflags! {
    /// The kinds of punctuation that stand at one juncture. Empty is `none`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    pub struct Punct: u16 {
        const COMMA = 1;
        const SEMICOLON = 1 << 1;
        const COLON = 1 << 2;
        const DASH = 1 << 3;
        const ELLIPSIS = 1 << 4;
        /// An opening bracket.
        const OPEN = 1 << 5;
        /// A closing bracket.
        const CLOSE = 1 << 6;
        const QUOTE = 1 << 7;
        const PERIOD = 1 << 8;
        const QUESTION = 1 << 9;
        const EXCLAMATION = 1 << 10;
    }
}

impl Punct {
    /// Each kind with its name in `.rules` files.
    pub const NAMES: [(&'static str, Punct); 11] = [
        ("comma", Punct::COMMA),
        ("semicolon", Punct::SEMICOLON),
        ("colon", Punct::COLON),
        ("dash", Punct::DASH),
        ("ellipsis", Punct::ELLIPSIS),
        ("open", Punct::OPEN),
        ("close", Punct::CLOSE),
        ("quote", Punct::QUOTE),
        ("period", Punct::PERIOD),
        ("question", Punct::QUESTION),
        ("exclamation", Punct::EXCLAMATION),
    ];
}

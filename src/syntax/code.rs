//! The stable code of every diagnostic. docs/check.md has a paragraph on each.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $lint:literal $summary:literal)*) => {
        /// A kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Code {
            $(#[doc = $summary] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn severity(self) -> Severity {
                [$(Severity::$severity),*][self as usize]
            }

            /// Whether `allow` can silence it. The rules compile in spite of such a finding.
            pub fn is_lint(self) -> bool {
                [$($lint),*][self as usize]
            }

            pub fn summary(self) -> &'static str {
                [$($summary),*][self as usize]
            }
        }
    };
}

codes! {
    Syntax "syntax" Error false "The text does not follow the grammar."
    CurlyQuotes "curly-quotes" Error false "A word processor's quotes stand where plain ones must."
    Limit "limit" Error false "Nesting, repetition or size is past a stated limit."
    BadFile "bad-file" Error false "A file cannot be read, or a line of it is malformed."
    UnknownName "unknown-name" Error false "No class, list, tag, attribute, rule or lint has this name."
    UnknownLabel "unknown-label" Error false "The pack has no such label."
    TypeError "type-error" Error false "A test, number, list or pattern stands where it has no meaning."
    BadRegex "bad-regex" Error false "A regular expression is malformed."
    Cycle "cycle" Error false "Imports, definitions or overrides go round in a circle."
    Duplicate "duplicate" Error false "One name has two meanings."
    UnknownValue "unknown-value" Warning true "A quoted value is one that no word will have."
    Unused "unused" Warning true "Nothing uses a list, class, attribute or rule file."
    NoTree "no-tree" Error true "A test reads the tree, in a pack with no parser and no relations."
    NeverFires "never-fires" Warning true "A rule contradicts itself, or earlier rules take all its cases."
    MustConflict "must-conflict" Error true "Two must rules disagree on some juncture."
    ExampleFails "example-fails" Error true "A rule does not do what its example says."
    ExamplePreempted "example-preempted" Error true "Another rule decides a rule's example."
    BadExample "bad-example" Error true "An example has no mark at a juncture, or its sentence is not found."
    ExampleSkipped "example-skipped" Warning true "An example needs an analysis that nothing supplies."
    ModelOverrules "model-overrules" Note true "The model overrules a plain rule in its own example."
    NoHits "no-hits" Warning true "A rule never fired on the corpus."
    StaleModel "stale-model" Warning false "Features or labels have changed since the model was trained."
    SnapshotChanged "snapshot-changed" Error false "A test sentence is phrased otherwise than in its snapshot."
    Lookahead "lookahead" Note false "How far past a juncture the rules look."
}

impl Code {
    /// The code with this name, in which `_` may stand for `-`.
    pub fn from_name(name: &str) -> Option<Code> {
        let name = name.replace('_', "-");
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }
}

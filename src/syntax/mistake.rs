//! Says in a linguist's words why an item did not parse.

use std::ops::Range;

use super::parse::{ITEM_KEYWORDS, Rule, Token, TokenKind, tokens};
use super::{Code, Diagnostic, FileId, Span};

const CURLY: [char; 8] = ['“', '”', '„', '‘', '’', '«', '»', '＂'];
const CLAUSES: [&str; 5] = ["when", "unless", "example", "overrides", "allow"];

/// What the parser may have wanted, most telling first.
const WANTED: [(Rule, &str); 19] = [
    (Rule::colon, "`:`"),
    (Rule::equals, "`=`"),
    (Rule::arrow, "`->` or `<-`"),
    (Rule::kin, "`child`, `morpheme`, `sibling`, `descendant` or `ancestor`"),
    (Rule::bound, "`least` or `most`"),
    (Rule::action, "a label"),
    (Rule::regex, "a regular expression between slashes"),
    (Rule::open_brace, "`{`"),
    (Rule::k_id, "`id`"),
    (Rule::code, "the name of a lint"),
    (Rule::close_brace, "a value or `}`"),
    (Rule::close_bracket, "`and`, `or` or `]`"),
    (Rule::close_paren, "`and`, `or` or `)`"),
    (Rule::value, "a value"),
    (Rule::name, "a name"),
    (Rule::relation_name, "a name"),
    (Rule::k_and, "`and`, `or` or the next clause"),
    (Rule::conjunction, "a test or a pattern"),
    (Rule::condition, "a test or a pattern"),
];

/// The error for a piece of `text` whose parse stopped at byte `at`.
pub(super) fn explain(
    text: &str,
    file: FileId,
    piece: Range<usize>,
    at: usize,
    expected: &[Rule],
) -> Diagnostic {
    let tokens = tokens(&text[piece.clone()]).into_iter().filter(|token| token.kind != TokenKind::Comment);
    let tokens: Vec<Token> =
        tokens.map(|token| Token { start: piece.start + token.start, ..token }).collect();
    let (before, after) = tokens.split_at(tokens.partition_point(|token| token.end() <= at));
    let span = |token: &Token| Span::new(file, token.start..token.end());
    if let Some(error) = after.first().and_then(|found| foreign(text, file, before.last(), found)) {
        return error;
    }
    let shape = shape(tokens.first().map_or("", |keyword| keyword.text));
    if let Some((opener, closer)) = unclosed(&tokens).filter(|(opener, _)| opener.start < at) {
        let message = format!("this `{}` is never closed", opener.text);
        return Diagnostic::new(Code::Syntax, span(opener), message, format!("add `{closer}` where it ends"));
    }
    let wanted = WANTED.iter().find(|(rule, _)| expected.contains(rule)).map(|(_, words)| *words);
    let wanted = wanted.unwrap_or(match expected {
        _ if before.is_empty() => "an item, such as `rule`, `class` or `list`",
        _ if expected.contains(&Rule::k_when) => "`when`, `unless`, `example` or the next item",
        _ if expected.contains(&Rule::EOI) => "the next item",
        _ if expected.contains(&Rule::k_not) => "a test or a pattern",
        _ if expected.contains(&Rule::word) => "a word test",
        _ if expected.contains(&Rule::path) => "a name or a value",
        [Rule::count] => "a whole number",
        [Rule::k_file] => "`file`",
        _ => "text in double quotes",
    });
    // A misspelt keyword reads as one more word of the pattern before it.
    let keywords = || CLAUSES.iter().chain(&ITEM_KEYWORDS);
    let starts_line =
        |token: &&Token| text[..token.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let misspelt = after.first().filter(|found| found.kind == TokenKind::Word).into_iter();
    for token in misspelt.chain(before.iter().rev().take(3).filter(starts_line)) {
        let error =
            Diagnostic::new(Code::Syntax, span(token), format!("`{}` is no keyword", token.text), shape);
        let error = error.suggest(token.text, keywords());
        if error.fix.is_some() && !keywords().any(|keyword| *keyword == token.text) {
            return error;
        }
    }
    match (before.last(), after.first()) {
        (Some(last), found) if found.is_none_or(|found| CLAUSES.contains(&found.text)) => Diagnostic::new(
            Code::Syntax,
            span(last),
            format!("expected {wanted} after `{}`", last.text),
            shape,
        ),
        (_, found) => {
            let (place, found) =
                found.map_or((Span::new(file, at..at), ""), |found| (span(found), found.text));
            Diagnostic::new(Code::Syntax, place, format!("expected {wanted}, not `{found}`"), shape)
        }
    }
}

/// Habits from word processors and programming languages.
fn foreign(text: &str, file: FileId, last: Option<&Token>, found: &Token) -> Option<Diagnostic> {
    let line = text[found.start..].split(['\n', '\r']).next()?;
    let span = |length: usize| Span::new(file, found.start..found.start + length);
    let error =
        |length, message: &str, hint: &str| Diagnostic::new(Code::Syntax, span(length), message, hint);
    let curly = |length, fixed: Option<String>| {
        let message = "these are curly quotes, as a word processor makes them";
        let error =
            Diagnostic::new(Code::CurlyQuotes, span(length), message, "write plain double quotes: \"…\"");
        fixed.into_iter().fold(error, Diagnostic::fix)
    };
    // The quoted stretch that starts here, and that stretch in plain quotes.
    let requoted = |closers: &[char]| {
        let inner = &line[found.text.len()..];
        let (end, closer) = inner.char_indices().find(|(_, c)| closers.contains(c))?;
        Some((found.text.len() + end + closer.len_utf8(), format!("\"{}\"", &inner[..end])))
    };
    let doubled = last.filter(|last| last.end() == found.start && last.text == found.text);
    let pair = |last: &Token, message: &str, plain: &str| {
        let span = Span::new(file, last.start..found.end());
        Diagnostic::new(Code::Syntax, span, message, format!("write `{plain}`")).fix(plain)
    };
    Some(match (found.text, doubled) {
        (quote, _) if quote.starts_with(CURLY) => {
            let closers: &[char] = if quote.starts_with(['‘', '’']) {
                &['’', '\'']
            } else {
                &['”', '“', '»', '＂', '"']
            };
            requoted(closers).map_or(curly(quote.len(), None), |(length, fixed)| curly(length, Some(fixed)))
        }
        ("\"", _) => match requoted(&['”', '“']) {
            Some((length, fixed)) => curly(length, Some(fixed)),
            None => error(line.len(), "this string is never closed", "end it with `\"` on the same line"),
        },
        ("'", _) => {
            let (message, hint) =
                ("strings take double quotes", "write \"…\", also for a word with an apostrophe");
            requoted(&['\''])
                .map_or(error(1, message, hint), |(length, fixed)| error(length, message, hint).fix(fixed))
        }
        ("=", Some(last)) => pair(last, "a test takes one `=`", "="),
        ("|", Some(last)) => pair(last, "there is no `||`", "or"),
        ("&", Some(last)) => pair(last, "there is no `&&`", "and"),
        ("&", _) if line.starts_with("&&") => error(2, "there is no `&&`", "write `and`").fix("and"),
        ("!", _) => error(1, "there is no `!`", "write `not`").fix("not "),
        _ if line.starts_with("//") => error(2, "a comment starts with `#`", "write `#`").fix("#"),
        _ => return None,
    })
}

/// The innermost opening bracket that nothing closes, and what would close it.
fn unclosed<'a>(tokens: &'a [Token<'a>]) -> Option<(&'a Token<'a>, &'static str)> {
    let mut open: Vec<(&Token, &str)> = Vec::new();
    for token in tokens {
        match token.text {
            "(" => open.push((token, ")")),
            "[" => open.push((token, "]")),
            "{" => open.push((token, "}")),
            ")" | "]" | "}" if open.pop_if(|(_, closer)| *closer == token.text).is_none() => break,
            _ => {}
        }
    }
    open.pop()
}

fn shape(keyword: &str) -> &'static str {
    match keyword {
        "rule" => "a rule reads `rule name: minor when NOUN _ VERB and since.words > 3`",
        "class" => "a class reads `class Name = [upos = NOUN and syllables > 2]`",
        "list" => "a list reads `list Name = { \"a\", \"b\" }` or `list Name = file \"words.txt\"`",
        "feature" => "a feature reads `feature name = L1.syllables`",
        "import" => "an import reads `import \"classes.rules\"`",
        "relation" => "a relation reads `relation name: ADJ -> NOUN within 3 barrier VERB`",
        "chunk" => "a chunk reads `chunk Name = DET? ADJ* NOUN+`",
        "attribute" => "an attribute reads `attribute name = file \"values.tsv\"`",
        "labels" => "labels read `labels { none minor.H \"//H\" major sentence default none }`",
        "tags" => "tags read `tags { Noun { NN NNS } \"PRP$\" }`",
        _ => {
            "an item starts with rule, class, list, feature, import, relation, chunk, attribute, labels or tags"
        }
    }
}

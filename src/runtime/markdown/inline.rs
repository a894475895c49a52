//! The spoken text of a span of inline Markdown.

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

/// The HTML elements that stand between words.
const PARTING: &str = "article aside blockquote br caption dd details div dl dt figcaption figure footer h1 h2 h3 \
    h4 h5 h6 header hr input li ol p pre section summary table td th tr ul";
/// The others whose tags often have a bare attribute, and so look like a placeholder.
const FLAGGED: &str = "a audio button iframe option script select textarea video";

#[derive(Default)]
pub(super) struct Inline {
    /// Stretches of text, and whether each is literal: no more text could make markup of it.
    pieces: Vec<(String, bool)>,
}

impl Inline {
    /// Reads a span that follows the character `before`.
    pub fn read(span: &str, before: Option<char>) -> Inline {
        // Something in front keeps the span from being read as the start of a block.
        let lead = match before {
            Some('0'..='9') => "0",
            Some('a'..='z' | 'A'..='Z') => "x",
            _ => "x ",
        };
        let source = format!("{lead}{span}");
        let is_word = |c: char| c.is_ascii_alphanumeric();
        let is_digit = |c: char| c.is_ascii_digit();
        // Its definition may come later, so `[words][label]` is a link; but not `a[i][j]` or `[1][2]`.
        let is_reference = |link: BrokenLink| {
            let (left, brackets) = (&source[..link.span.start], &source[link.span]);
            let is_index = (left.ends_with(|c| is_word(c) || c == ']') && brackets.is_ascii())
                || !brackets.contains(char::is_alphabetic);
            (link.link_type != LinkType::Shortcut && !is_index).then(|| ("".into(), "".into()))
        };
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_OLD_FOOTNOTES;
        let (mut text, mut signs) = (Inline::default(), Vec::new());
        for (event, bytes) in
            Parser::new_with_broken_link_callback(&source, options, Some(is_reference)).into_offset_iter()
        {
            let (left, right) = (&source[..bytes.start], &source[bytes.end..]);
            match event {
                Event::Text(words) => text.push(&words, false),
                Event::Code(words) => text.push(&words, true),
                // In `2*3*4` and `x**2 + y**2` the stars are arithmetic.
                Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                    let (stars, inner) = source[bytes].split_at(1 + usize::from(tag == Tag::Strong));
                    let is_between = left.ends_with(is_word) && right.starts_with(|c| is_word(c) || c == '(');
                    let is_sum = is_between && (left.ends_with(is_digit) || inner.starts_with(is_digit));
                    signs.push(if is_sum { stars } else { "" });
                    text.push(signs[signs.len() - 1], true);
                }
                Event::End(TagEnd::Emphasis | TagEnd::Strong) => text.push(signs.pop().unwrap_or(""), true),
                Event::InlineHtml(tag) => {
                    let inner = tag.trim_matches(['<', '>', '/']);
                    let name = inner.split(char::is_whitespace).next().unwrap_or("").to_lowercase();
                    let is_power = &*tag == "<sup>" && left.ends_with(is_digit);
                    let is_among = |names: &str| names.split(' ').any(|known| known == name);
                    if is_among(PARTING) {
                        text.push(" ", true);
                    } else if is_power && right.starts_with(|c| is_digit(c) || matches!(c, '-' | '−')) {
                        text.push("^", true);
                    } else if inner.trim_end().contains(' ')
                        && !inner.contains(['=', '!', '?'])
                        && !is_among(FLAGGED)
                    {
                        // A placeholder, such as `<your name>`.
                        text.push(inner, true);
                    }
                }
                _ => {}
            }
        }
        if let Some((first, _)) = text.pieces.first_mut() {
            first.drain(..lead.len().min(first.len()));
        }
        text
    }

    fn push(&mut self, text: &str, is_literal: bool) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some((last, was_literal)) if *was_literal == is_literal => last.push_str(text),
            _ => self.pieces.push((text.to_owned(), is_literal)),
        }
    }

    /// The text with a letter in place of each literal stretch.
    fn loose(&self) -> String {
        self.pieces.iter().map(|(text, is_literal)| if *is_literal { "x" } else { text }).collect()
    }

    /// Whether it still holds a mark that more text could make into markup.
    pub fn is_open(&self) -> bool {
        let (text, mut previous) = (self.loose(), ' ');
        let opens = text.chars().zip(text.chars().skip(1)).any(|(c, next)| {
            let is_free = !std::mem::replace(&mut previous, c).is_ascii_alphanumeric();
            match c {
                '*' | '_' => is_free && !next.is_whitespace(),
                '~' => next == '~',
                '<' => next.is_ascii_alphabetic() || next == '!',
                ']' => next == '(',
                _ => false,
            }
        });
        opens || text.contains('`') || text.rfind('[') > text.rfind(']')
    }

    pub fn spoken(self) -> String {
        // CommonMark misses emphasis that closes between punctuation and a letter, as it often does in Chinese.
        let is_paired = self.loose().matches("**").count().is_multiple_of(2);
        let plain = |(text, is_literal): (String, bool)| match is_paired && !is_literal {
            true => text.replace("**", ""),
            false => text,
        };
        self.pieces.into_iter().map(plain).collect()
    }
}

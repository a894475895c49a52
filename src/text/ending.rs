//! Tells the end of a sentence from an abbreviation, an initial or a quoted question.

use super::splitter::Listed;
use super::{Kind, Punct, Splitter, Word, gap, script};

impl Splitter {
    /// Whether the dot that starts `gap`, between the last of `words` and `next`, marks an abbreviation.
    pub(super) fn abbreviates(&self, text: &str, words: &[Word], gap: &str, next: &Word) -> bool {
        let [before @ .., word] = words else { return false };
        let is_capital = |word: &Word| text[word.span.clone()].starts_with(char::is_uppercase);
        if !self.listed_pair(word, next).is_empty() {
            return true;
        }
        let as_second = before.last().map_or(Listed::empty(), |first| self.listed_pair(first, word));
        let (listed, next_listed) = (self.listed(word) | as_second, self.listed(next));
        let opens = is_capital(next)
            && next_listed.contains(Listed::OPENER)
            && !text[next.span.end..].starts_with('.');
        let is_cased = word.form.starts_with(char::is_lowercase);
        let is_letter = is_cased && word.form.chars().count() == 1;
        let abbreviates = if word.kind == Kind::Unspaced {
            // Thai has no full stop, but it abbreviates with dots.
            let is_thai = word.form.starts_with(|c| matches!(c, 'ก'..='ไ'));
            is_thai && (gap == "." || word.form.chars().all(script::is_thai_consonant))
        } else if word.kind == Kind::Number && self.orthography.ordinals {
            // The dot of a list's counter stays punctuation, and a year may end a sentence.
            let is_ordinal = word.form.len() <= 3 && !before.is_empty() && !opens;
            let in_date = next.kind == Kind::Number && word.form.len() <= 4;
            (is_ordinal || in_date)
                && word.form.bytes().all(|b| b.is_ascii_digit())
                && !gap.contains(gap::is_line_end)
        } else if listed.contains(Listed::BEFORE_NUMBER) && next.kind == Kind::Number {
            true
        } else if listed.contains(Listed::TITLE)
            && (!listed.contains(Listed::CAPITAL) || is_capital(word) || !is_capital(next))
        {
            // After a name it is no title: `Elm St. The`.
            !(opens
                && listed.contains(Listed::CAPITAL)
                && before.len() > 1
                && before.last().is_some_and(is_capital))
        } else if listed.contains(Listed::ABBREVIATION) {
            !is_capital(next)
                || next_listed.contains(Listed::RUN_ON)
                || gap.contains([',', ';', ':', '?', '!'])
        } else if is_letter {
            // A letter that is a word too (`I`) is an initial only beside a name.
            let is_word =
                listed.contains(Listed::OPENER) && before.last().is_some_and(|word| !is_capital(word));
            let is_glued = before.last().is_some_and(|before| !before.space && before.punct.is_empty());
            let initials = text[next.span.end..].starts_with('.');
            !opens && !is_glued && is_capital(word) == is_capital(next) && (!is_word || initials)
        } else {
            word.kind == Kind::Letters && word.form.contains('.') && !opens
        };
        abbreviates || gap[1..].starts_with([',', ';', ':'])
    }

    /// Whether the sentence `words`, which starts at byte `start`, ends at the gap before `next`.
    pub(super) fn ends(&self, text: &str, start: usize, words: &[Word], gap: &str, next: &Word) -> bool {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let (closing, opening) = gap::part(gap);
        let is_counter = |word: &Word| {
            word.kind == Kind::Number && word.span.len() <= 2 && text[word.span.end..].starts_with(['.', ')'])
        };
        let is_bullet = |text: &str| ["- ", "* ", "– ", "•"].iter().any(|bullet| text.starts_with(bullet));
        if gap.contains(gap::is_line_end) && (is_bullet(&gap[opening..]) || is_counter(next)) {
            let in_list = last.punct.contains(Punct::COLON) || is_bullet(&text[start..]) || is_counter(first);
            if in_list || gap.contains('•') {
                return true;
            }
        }
        let closing = &gap[..closing];
        let punct = gap::punct(closing, &self.orthography);
        let spelling = &text[next.span.clone()];
        if !punct.intersects(Punct::PERIOD | Punct::QUESTION | Punct::EXCLAMATION) {
            let is_name_or_start = spelling.starts_with(char::is_uppercase) && next.form.chars().count() > 1;
            return punct.contains(Punct::ELLIPSIS) && last.space && is_name_or_start;
        }
        let is_closed = punct.intersects(Punct::QUOTE | Punct::CLOSE);
        let runs_on = punct.intersects(Punct::COMMA | Punct::SEMICOLON | Punct::COLON)
            || (is_closed && script::is_hangul(next.form.chars().next().unwrap_or(' ')) && !last.space)
            || (is_closed
                && self.listed(next).contains(Listed::RUN_ON)
                && !spelling.starts_with(char::is_uppercase))
            || (words.len() == 1 && is_counter(first));
        // In a text that uses capitals, a small letter after `?` or `!"` goes on with the sentence.
        let is_lower = spelling.starts_with(char::is_lowercase);
        let uses_capitals = || text[first.span.clone()].starts_with(char::is_uppercase);
        let is_tag = is_lower && (is_closed || (!punct.contains(Punct::PERIOD) && uses_capitals()));
        let is_parted = last.space || !is_lower && next.kind != Kind::Number || !closing.is_ascii();
        is_parted && !runs_on && !is_tag
    }
}

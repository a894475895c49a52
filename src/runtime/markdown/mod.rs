//! Markdown to spoken text, as it arrives.
//!
//! A CommonMark parser wants whole blocks, and a voice cannot wait for the end of a paragraph. So the start
//! of each line is read here, and pulldown-cmark reads the inline markup, a closed span at a time.

mod inline;

use inline::Inline;

/// Text is held back no longer than this for a span or a line's start to be complete.
const LONGEST_SPAN: usize = 512;

/// What a line is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Line {
    /// Not known yet.
    #[default]
    Starting,
    Prose,
    Heading,
    TableRow,
    Code,
    /// A fence, a rule, a link's definition: nothing of it is spoken.
    Silent,
}

/// Strips the markup from Markdown. Each heading, list item, table row and line of code becomes a paragraph.
///
/// ```
/// use rulec::runtime::Markdown;
///
/// assert_eq!(Markdown::spoken("# Tea\n- **Boil** [water](x.html)"), "Tea\n\nBoil water");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Markdown {
    line: Line,
    /// The start of the line, while its kind is not known.
    start: String,
    /// Inline text whose markup may still be open.
    span: String,
    /// The character and the length of the fence that opened the code block, inside one.
    fence: Option<(char, usize)>,
    in_paragraph: bool,
    in_list: bool,
    in_table: bool,
    after_return: bool,
    /// The last character of the source before `span`, and the last one spoken.
    before_span: Option<char>,
    spoken: Option<char>,
    /// How many line ends close the spoken text.
    newlines: usize,
}

impl Markdown {
    /// The spoken text of a whole document.
    pub fn spoken(markdown: &str) -> String {
        let (mut reader, mut text) = (Markdown::default(), String::new());
        reader.push(markdown, &mut text);
        reader.finish(&mut text);
        text
    }

    /// Takes more of the document, and adds to `out` what is now known to be spoken.
    pub fn push(&mut self, markdown: &str, out: &mut String) {
        for c in markdown.chars() {
            let is_second_half = std::mem::replace(&mut self.after_return, c == '\r') && c == '\n';
            match c {
                _ if is_second_half || c == '\u{feff}' => {}
                '\n' | '\r' => self.end_line(out),
                _ if self.line == Line::Starting => {
                    // Text copied from a web page may have a no-break space after a marker.
                    self.start.push(if c == '\u{a0}' { ' ' } else { c });
                    self.read_start(self.start.len() > LONGEST_SPAN, out);
                }
                _ => self.inline(c, out),
            }
        }
    }

    /// Adds the rest to `out`, and starts a new document.
    pub fn finish(&mut self, out: &mut String) {
        if self.line == Line::Starting && !self.start.is_empty() {
            self.read_start(true, out);
        }
        self.release(true, out);
        *self = Markdown::default();
    }

    fn end_line(&mut self, out: &mut String) {
        if self.line == Line::Starting {
            self.read_start(true, out);
        }
        if self.line == Line::Prose {
            // A backslash at the end asks for a line break.
            if self.span.ends_with('\\') && !self.span.ends_with("\\\\") {
                self.span.pop();
            }
            self.release(false, out);
            if self.span.is_empty() {
                self.before_span = None;
                self.end_lines(1, out);
            } else {
                self.span.push(' ');
            }
        } else {
            self.end_paragraph(out);
        }
        self.line = Line::Starting;
    }

    fn end_paragraph(&mut self, out: &mut String) {
        self.release(true, out);
        self.end_lines(2, out);
        (self.in_paragraph, self.before_span) = (false, None);
    }

    fn end_lines(&mut self, count: usize, out: &mut String) {
        while self.spoken.is_some() && self.newlines < count {
            out.push('\n');
            (self.spoken, self.newlines) = (Some('\n'), self.newlines + 1);
        }
    }

    /// Decides what the line is, if its start tells; with `is_whole`, no more of the start will come.
    fn read_start(&mut self, is_whole: bool, out: &mut String) {
        let Some((line, is_item, content)) = self.classify(is_whole) else { return };
        let start = std::mem::take(&mut self.start);
        if let Some((opening, _)) = fence(&start[content..]).filter(|_| line == Line::Silent) {
            self.fence = self.fence.xor(Some(opening));
        }
        self.in_table = match line {
            Line::Silent => start.contains('|') && start.contains('-'),
            _ => self.in_table && line == Line::TableRow,
        };
        if is_item || line != Line::Prose {
            self.end_paragraph(out);
        }
        self.in_list =
            is_item || (self.in_list && (self.in_paragraph || line == Line::Silent || content > 0));
        (self.line, self.in_paragraph) = (line, line == Line::Prose);
        start[content..].chars().for_each(|c| self.inline(c, out));
    }

    /// The line's kind, whether it starts a list item, and the byte at which its content starts.
    fn classify(&self, is_whole: bool) -> Option<(Line, bool, usize)> {
        let start = self.start.as_str();
        let only = |marks: &str, text: &str| text.chars().all(|c| marks.contains(c));
        if let Some((mark, length)) = self.fence {
            let closes = fence(start)
                .is_some_and(|(found, rest)| found.0 == mark && found.1 >= length && rest.trim().is_empty());
            let may_close = only(" \t>`~", start) && !is_whole;
            return (!may_close).then_some((if closes { Line::Silent } else { Line::Code }, false, 0));
        }
        // Blank lines, rules, underlines and the line under a table's head.
        if only(" \t>-*_=|:+#", start) {
            return is_whole.then_some((Line::Silent, false, 0));
        }
        let (mut rest, mut is_item) = (start, false);
        loop {
            rest = rest.trim_start_matches([' ', '\t']);
            if let Some(quoted) = rest.strip_prefix('>') {
                if quoted.trim().is_empty() && !is_whole {
                    return None;
                }
                // `>= 3` and an item `> 3` compare, and quote nothing.
                let is_figure = is_item && quoted.trim_start().starts_with(|c: char| c.is_ascii_digit());
                if !is_figure && !quoted.starts_with('=') {
                    rest = quoted;
                    continue;
                }
            }
            let (first, after) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            let is_complete = is_whole || first.len() < rest.len();
            let content = start.len() - rest.len();
            let number = first.strip_suffix(['.', ')']).filter(|n| only("0123456789", n));
            // A line may start with a year. In wrapped prose, only `1.` starts a list.
            let is_counter = number
                .and_then(|number| number.parse::<u32>().ok())
                .is_some_and(|number| number == 1 || self.in_list || (!self.in_paragraph && number < 1000));
            let line = match first {
                _ if !is_complete && only("-*+#.)0123456789`~", first) => return None,
                // With nothing after it, the number is all that there is to say.
                _ if is_counter && after.trim().is_empty() => is_whole.then_some(Line::Prose)?,
                _ if matches!(first, "-" | "*" | "+") || is_counter => {
                    (rest, is_item) = (after, true);
                    continue;
                }
                _ if (1..7).contains(&first.len()) && only("#", first) => {
                    return Some((Line::Heading, is_item, start.len() - after.len()));
                }
                _ if fence(rest).is_some() && !is_whole => return None,
                _ if fence(rest).is_some_and(|(_, info)| !info.contains('`')) => Line::Silent,
                _ if rest.starts_with('|') => return Some((Line::TableRow, is_item, content + 1)),
                _ if self.in_table && !is_item => Line::TableRow,
                _ if rest.starts_with('[') => match rest.split_once(']') {
                    None | Some((_, "")) if !is_whole => return None,
                    Some(("[ " | "[x" | "[X", _)) if is_item => {
                        return Some((Line::Prose, true, content + 3));
                    }
                    Some((note, text)) if text.starts_with(':') && note.starts_with("[^") => {
                        return Some((Line::Prose, true, content + note.len() + 2));
                    }
                    Some((_, text)) if text.starts_with(':') && !self.in_paragraph && !is_item => {
                        match (is_whole, is_target(&text[1..])) {
                            (false, _) => return None,
                            (true, true) => Line::Silent,
                            (true, false) => Line::Prose,
                        }
                    }
                    _ => Line::Prose,
                },
                _ => Line::Prose,
            };
            return Some((line, is_item, content));
        }
    }

    fn inline(&mut self, c: char, out: &mut String) {
        match self.line {
            Line::Silent | Line::Starting => {}
            Line::Code => self.speak(c, out),
            Line::TableRow if c == '|' && !self.span.ends_with('\\') => {
                self.release(true, out);
                self.speak('\t', out);
            }
            _ if self.span.is_empty()
                && !matches!(c, '*' | '_' | '~' | '`' | '[' | '!' | '<' | '&' | '\\' | '#') =>
            {
                self.before_span = Some(c);
                self.speak(c, out);
            }
            _ => {
                self.span.push(c);
                if c.is_whitespace() || "，。！？：；、".contains(c) || self.span.len() > LONGEST_SPAN
                {
                    self.release(self.span.len() > LONGEST_SPAN, out);
                }
            }
        }
    }

    /// Speaks the span if none of its markup is still open, or if `forced`.
    fn release(&mut self, forced: bool, out: &mut String) {
        let span = self.span.trim_end();
        let is_glued = self.before_span.is_some_and(|c| c.is_ascii_alphanumeric());
        // The hashes that may close a heading.
        let is_hashes = self.line == Line::Heading && !is_glued && span.chars().all(|c| c == '#');
        let text = if is_hashes { Inline::default() } else { Inline::read(span, self.before_span) };
        if self.span.is_empty() || (!forced && (is_hashes || text.is_open())) {
            return;
        }
        let spaced = span.len() < self.span.len();
        self.before_span = self.span.chars().next_back();
        self.span.clear();
        text.spoken().chars().chain(spaced.then_some(' ')).for_each(|c| self.speak(c, out));
    }

    /// Adds a character to the spoken text. A tab is the border of a table's cell.
    fn speak(&mut self, c: char, out: &mut String) {
        let is_spaced = self.spoken.is_none_or(char::is_whitespace);
        if c == '\t' && self.line == Line::TableRow {
            self.spoken = self.spoken.map(|spoken| if spoken == '\n' { spoken } else { '\t' });
        } else if !(c.is_ascii_whitespace() && is_spaced) {
            if self.spoken == Some('\t') {
                out.push_str("— ");
            }
            let c = if c == '\t' { ' ' } else { c };
            out.push(c);
            (self.spoken, self.newlines) = (Some(c), 0);
        }
    }
}

/// The character and the length of the code fence with which a line starts, and what follows it.
fn fence(line: &str) -> Option<((char, usize), &str)> {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    (line.len() - rest.len() >= 3).then_some(((mark, line.len() - rest.len()), rest))
}

/// Whether what follows `[label]:` is a link's target, and not a line of dialogue.
fn is_target(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(|target| target.trim_end_matches('.').contains(['/', '.', '#']))
        && words.next().is_none_or(|title| title.starts_with(['"', '\'', '(']))
}

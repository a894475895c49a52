//! Reads CoNLL-U into sentences, one at a time.

use std::io::BufRead;
use std::ops::Range;
use std::sync::OnceLock;

use crate::corpus::Error;
use crate::text::{Sentence, Splitter, Token};

/// The most bytes that the lines of one sentence may take.
const LONGEST_BLOCK: usize = 4 << 20;

/// A fault, and its line counted from the sentence's first.
type Fault = (usize, String);

/// A token line: the bytes of its ten columns in the block.
struct Row {
    line: usize,
    /// Column `i` is `edges[i]..edges[i + 1] - 1`.
    edges: [u32; 11],
    /// For the line of a multiword token, how many words follow; else 0.
    parts: usize,
    head: Option<usize>,
}

const FORM: usize = 1;
const LEMMA: usize = 2;
const UPOS: usize = 3;
const XPOS: usize = 4;
const FEATS: usize = 5;
const HEAD: usize = 6;
const DEPREL: usize = 7;
const MISC: usize = 9;

impl Row {
    #[inline(always)]
    fn column<'a>(&self, block: &'a str, column: usize) -> &'a str {
        &block[self.edges[column] as usize..self.edges[column + 1] as usize - 1]
    }

    /// A column in which `_` stands for nothing.
    #[inline(always)]
    fn value<'a>(&self, block: &'a str, column: usize) -> &'a str {
        Some(self.column(block, column)).filter(|&value| value != "_").unwrap_or("")
    }

    #[inline(always)]
    fn token<'a>(&self, block: &'a str) -> Token<'a> {
        Token {
            form: self.column(block, FORM),
            lemma: self.value(block, LEMMA),
            upos: self.value(block, UPOS),
            tag: self.value(block, XPOS),
            subtypes: self.misc(block, super::SUBTYPES).unwrap_or(""),
            feats: self.value(block, FEATS),
            head: self.head,
            dep: self.value(block, DEPREL),
            glued: false,
        }
    }

    #[inline]
    fn misc<'a>(&self, block: &'a str, key: &str) -> Option<&'a str> {
        let misc = Some(self.column(block, MISC)).filter(|misc| misc.len() > key.len())?;
        misc.split('|').find_map(|item| item.strip_prefix(key)?.strip_prefix('='))
    }
}

/// The sentences of a CoNLL-U file. As an iterator it skips those that are all punctuation.
pub struct Reader<R> {
    input: R,
    name: String,
    splitter: Splitter,
    /// The lines read so far, and the number of the block's first.
    lines: usize,
    first_line: usize,
    block: String,
    /// The bytes of the block at which its lines end, and at which its tabs stand.
    line_ends: Vec<usize>,
    tabs: Vec<u32>,
    rows: Vec<Row>,
    /// The row of each word, found when it is first asked for.
    word_rows: OnceLock<Vec<usize>>,
    spans: Vec<Range<usize>>,
}

impl<R: BufRead> Reader<R> {
    /// Reads `input`, which messages call `name`.
    pub fn new(input: R, name: &str) -> Reader<R> {
        Reader {
            input,
            name: name.to_owned(),
            splitter: Splitter::default(),
            lines: 0,
            first_line: 1,
            block: String::new(),
            line_ends: Vec::new(),
            tabs: Vec::new(),
            rows: Vec::new(),
            word_rows: OnceLock::new(),
            spans: Vec::new(),
        }
    }

    /// Reads syllables, clitics and question marks as a language's front end does.
    pub fn with_splitter(self, splitter: &Splitter) -> Reader<R> {
        Reader { splitter: splitter.clone(), ..self }
    }

    /// Says that `lines` lines of the file come before the input.
    pub fn after_lines(self, lines: usize) -> Reader<R> {
        Reader { lines, ..self }
    }

    /// The line at which the last sentence read starts.
    pub fn line(&self) -> usize {
        self.first_line
    }

    /// The MISC column of a word of the last sentence read; empty where it is `_`.
    pub fn misc(&self, word: usize) -> &str {
        self.word_rows().get(word).map_or("", |&row| self.rows[row].value(&self.block, MISC))
    }

    /// One attribute in the MISC column of a word of the last sentence read.
    pub fn attribute(&self, word: usize, key: &str) -> Option<&str> {
        self.rows[*self.word_rows().get(word)?].misc(&self.block, key)
    }

    /// The value of a comment `# key = value` of the last sentence read.
    pub fn comment(&self, key: &str) -> Option<&str> {
        let mut start = 0;
        let lines = self
            .line_ends
            .iter()
            .map_while(|&end| self.block.get(std::mem::replace(&mut start, end + 1)..end));
        let mut comments =
            lines.skip_while(|line| line.trim_ascii().is_empty()).map_while(|line| line.strip_prefix('#'));
        comments.find_map(|line| {
            Some(
                line.trim_ascii_start().strip_prefix(key)?.trim_ascii_start().strip_prefix('=')?.trim_ascii(),
            )
        })
    }

    /// The lines of the last sentence read, and the index among them of each of its words' lines.
    pub fn source(&self) -> (&str, impl Iterator<Item = usize>) {
        (&self.block, self.word_rows().iter().map(|&row| self.rows[row].line))
    }

    /// Reads the next sentence into `sentence`, reusing its buffers; false at the end of the input.
    ///
    /// A sentence that is all punctuation comes back with its text and no words.
    pub fn read(&mut self, sentence: &mut Sentence) -> Result<bool, Error> {
        let mut read = || {
            while self.read_block()? {
                self.read_rows()?;
                if !self.rows.is_empty() {
                    self.build(sentence)?;
                    return Ok(true);
                }
            }
            Ok(false)
        };
        read().map_err(|(line, cause): Fault| Error::new(&self.name, cause).on_line(self.first_line + line))
    }

    fn word_rows(&self) -> &[usize] {
        let is_word = |row: &Row| row.parts == 0 && !row.token(&self.block).is_punctuation();
        self.word_rows.get_or_init(|| (0..self.rows.len()).filter(|&row| is_word(&self.rows[row])).collect())
    }

    /// Reads up to a blank line; false at the end of the input.
    fn read_block(&mut self) -> Result<bool, Fault> {
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        bytes.clear();
        self.rows.clear();
        self.word_rows.take();
        self.line_ends.clear();
        self.first_line = self.lines + 1;
        let (mut line_start, mut is_whole) = (0, false);
        while !is_whole {
            let more = self.input.fill_buf().map_err(|error| (self.line_ends.len(), error.to_string()))?;
            if more.is_empty() {
                break;
            }
            let (known, mut used) = (bytes.len(), more.len());
            for end in memchr::memchr_iter(b'\n', more) {
                self.lines += 1;
                let is_blank = |text: &[u8]| text.iter().all(u8::is_ascii_whitespace);
                if is_blank(&more[line_start.max(known) - known..end])
                    && is_blank(&bytes[line_start.min(known)..])
                {
                    (used, is_whole) = (end + 1, true);
                    break;
                }
                self.line_ends.push(known + end);
                line_start = known + end + 1;
            }
            bytes.extend_from_slice(&more[..used]);
            self.input.consume(used);
            if bytes.len() > LONGEST_BLOCK {
                self.line_ends.clear();
                return Err((0, "this sentence is over 4 MB; put a blank line after each sentence".into()));
            }
        }
        if is_whole {
            bytes.truncate(line_start);
        } else if line_start < bytes.len() {
            self.line_ends.push(bytes.len());
        }
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
            self.line_ends.iter_mut().for_each(|end| *end -= 3);
        }
        self.block = String::from_utf8(bytes).map_err(|error| {
            let line =
                memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
            self.line_ends.clear();
            (line, "the text is not UTF-8; save the file as UTF-8".to_owned())
        })?;
        Ok(is_whole || !self.block.is_empty())
    }

    fn read_rows(&mut self) -> Result<(), Fault> {
        let block = self.block.as_str();
        if self.line_ends.len() == 1 && block.trim_ascii_end().contains('\r') {
            return Err((
                0,
                "the lines end in carriage returns alone; save the file with Unix or Windows line ends"
                    .into(),
            ));
        }
        find_tabs(block.as_bytes(), &mut self.tabs);
        let (mut next, mut expected, mut tabs) = (0, 1, self.tabs.as_slice());
        for (line, &end) in self.line_ends.iter().enumerate() {
            let start = std::mem::replace(&mut next, end + 1);
            let text = block.as_bytes()[start..end].trim_ascii_end();
            while tabs.first().is_some_and(|&tab| (tab as usize) < start) {
                tabs = &tabs[1..];
            }
            if matches!(text.first(), None | Some(b'#')) {
                continue;
            }
            let is_inside = |tab: &u32| (*tab as usize) < start + text.len();
            let Some((own, rest)) = tabs
                .split_first_chunk::<9>()
                .filter(|(own, rest)| is_inside(&own[8]) && !rest.first().is_some_and(is_inside))
            else {
                let columns = 1 + tabs.iter().take_while(|tab| is_inside(tab)).count();
                return Err((
                    line,
                    format!("a CoNLL-U line has 10 columns parted by tabs, and this one has {columns}"),
                ));
            };
            tabs = rest;
            let mut row = Row { line, edges: [start as u32; 11], parts: 0, head: None };
            row.edges[1..10].copy_from_slice(&own.map(|tab| tab + 1));
            row.edges[10] = (start + text.len() + 1) as u32;
            let id = row.column(block, 0);
            if id.parse() == Ok(expected) {
                row.head = match row.column(block, HEAD) {
                    "_" => None,
                    head => Some(
                        head.parse().map_err(|_| (line, format!("HEAD is `{head}`, not a word's number")))?,
                    ),
                };
                expected += 1;
            } else if let Some((first, last)) = id.split_once('-')
                && let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.parse::<usize>())
                && first == expected
                && last >= first
            {
                row.parts = last - first + 1;
            } else if id.contains('.') && id.parse::<f32>().is_ok() {
                continue;
            } else {
                let hint = if id == "1" {
                    "put a blank line between sentences"
                } else {
                    "number the words in order"
                };
                return Err((line, format!("the ID is `{id}` where {expected} is due; {hint}")));
            }
            if row.column(block, FORM).trim_ascii().is_empty() {
                return Err((line, "the FORM column is empty".into()));
            }
            self.rows.push(row);
        }
        Ok(())
    }

    /// Finds each row's bytes in `text`; false if the tokens do not spell it.
    fn locate(&mut self, text: &str) -> bool {
        self.spans.clear();
        let form = |row: &Row| row.column(&self.block, FORM);
        let (mut at, mut index) = (0, 0);
        while let Some(row) = self.rows.get(index) {
            let mut token = form(row);
            at += usize::from(text.as_bytes().get(at) == Some(&b' '));
            if !text[at..].starts_with(token) {
                (at, token) = (text.len() - text[at..].trim_start().len(), token.trim_start());
                if !text[at..].starts_with(token) {
                    return false;
                }
            }
            let span = at..at + token.len();
            self.spans.push(span.clone());
            if row.parts == 0 {
                (at, index) = (span.end, index + 1);
                continue;
            }
            let parts = &self.rows[index + 1..][..row.parts.min(self.rows.len() - index - 1)];
            // Words that do not spell their token (`du`: `de`, `le`) all have the whole of it.
            let spell = parts.iter().try_fold(token, |rest, part| rest.strip_prefix(form(part))) == Some("");
            for part in parts {
                self.spans.push(if spell { at..at + form(part).len() } else { span.clone() });
                at += form(part).len();
            }
            (at, index) = (span.end, index + 1 + parts.len());
        }
        true
    }

    /// The text that the tokens spell, for a sentence whose `# text` is missing or differs from them.
    fn spell(&self, text: &mut String) {
        text.clear();
        let mut index = 0;
        while let Some(row) = self.rows.get(index) {
            text.push_str(row.column(&self.block, FORM));
            index = (index + 1).saturating_add(row.parts);
            if index < self.rows.len() && row.misc(&self.block, "SpaceAfter") != Some("No") {
                text.push(' ');
            }
        }
    }

    fn build(&mut self, sentence: &mut Sentence) -> Result<(), Fault> {
        sentence.text.clear();
        sentence.text.push_str(self.comment("text").unwrap_or(""));
        if !self.locate(&sentence.text) {
            self.spell(&mut sentence.text);
            self.locate(&sentence.text);
        }
        sentence.id = self.comment("sent_id").map(str::to_owned);
        (sentence.start, sentence.open, sentence.continued) = (0, false, false);
        let block = self.block.as_str();
        let rows = || self.rows.iter().enumerate().filter(|(_, row)| row.parts == 0);
        let tokens = rows().map(|(index, row)| (row.token(block), self.spans[index].clone()));
        let assembled = self.splitter.assemble(sentence, tokens);
        assembled.map_err(|error| (rows().nth(error.token).map_or(0, |(_, row)| row.line), error.cause))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Sentence, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut sentence = Sentence::default();
        while sentence.words.is_empty() {
            match self.read(&mut sentence) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(sentence))
    }
}

/// Lists the places of the tabs. A column is too short for `memchr` to pay, so this tests eight bytes at once.
fn find_tabs(bytes: &[u8], tabs: &mut Vec<u32>) {
    const ONES: u64 = u64::MAX / 255;
    let bits = |eight: &[u8; 8]| {
        let differs = u64::from_le_bytes(*eight) ^ (ONES * u64::from(b'\t'));
        let equal = !(((differs & (ONES * 0x7f)) + ONES * 0x7f) | differs) & (ONES * 0x80);
        (equal >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    tabs.clear();
    let (whole, rest) = bytes.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (start, chunk) in (0..).step_by(64).zip(whole.iter().chain([&last])) {
        let mut found = chunk.as_chunks().0.iter().rfold(0, |found, eight| found << 8 | bits(eight));
        tabs.extend((0..found.count_ones()).map(|_| {
            let at = start + found.trailing_zeros();
            found &= found - 1;
            at
        }));
    }
}

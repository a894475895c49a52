//! A table's rows, each with the line on which it starts.

use std::collections::VecDeque;

use csv::StringRecord;

use super::columns::{self, Columns, has_odd_quotes};
use crate::corpus::lines::Bytes;

/// The most lines of a TSV that one cell may span.
const CELL_LINES: usize = 100;

pub(super) struct Row {
    pub cells: StringRecord,
    pub line: usize,
    /// Whether an empty line stands above it.
    pub is_apart: bool,
}

pub(super) struct Rows {
    reader: csv::Reader<Bytes>,
    /// The lines above the first row.
    above: usize,
    ahead: VecDeque<Row>,
}

impl Rows {
    pub fn new(bytes: Bytes, columns: &Columns) -> Rows {
        let reader = columns::reader(columns.delimiter, bytes);
        Rows { reader, above: columns.header_line, ahead: VecDeque::new() }
    }

    /// The line that is read next.
    pub fn line(&self) -> usize {
        self.above + self.reader.position().line() as usize
    }

    pub fn next(&mut self, columns: &Columns) -> csv::Result<Option<Row>> {
        self.peek(0)?;
        let Some(Row { cells: mut row, line, is_apart }) = self.ahead.pop_front() else { return Ok(None) };
        while columns.delimiter == b'\t'
            && let Some(last) = self.end_of_open_cell(&row, columns)?
        {
            let lines = std::iter::once(row).chain(self.ahead.drain(..=last).map(|row| row.cells));
            let lines: Vec<String> = lines.map(|row| row.iter().collect::<Vec<_>>().join("\t")).collect();
            row = lines.join(" ").split('\t').collect();
        }
        Ok(Some(Row { cells: row, line, is_apart }))
    }

    /// A spreadsheet quotes a cell that has a line end in it. In a TSV that differs from a text's own
    /// quotation marks in that the lines, put together, are no wider than the header.
    fn end_of_open_cell(&mut self, row: &StringRecord, columns: &Columns) -> csv::Result<Option<usize>> {
        let opens = row.iter().next_back().is_some_and(|cell| cell.starts_with('"') && has_odd_quotes(cell));
        if !opens || row.len() == columns.word + 1 {
            return Ok(None);
        }
        for n in 0..CELL_LINES {
            let Some(next) = self.peek(n)? else { break };
            if has_odd_quotes(&next[0]) || next.len() > 1 {
                let closes = next[0].ends_with('"') && has_odd_quotes(&next[0]);
                return Ok((closes && row.len() + next.len() - 1 <= columns.names.len()).then_some(n));
            }
        }
        Ok(None)
    }

    fn peek(&mut self, n: usize) -> csv::Result<Option<&StringRecord>> {
        let (mut row, next_line) = (StringRecord::new(), self.line());
        if self.ahead.len() == n && self.reader.read_record(&mut row)? {
            let breaks_inside: usize = row.iter().map(|cell| cell.matches('\n').count()).sum();
            let line = self.line() - 1 - breaks_inside;
            self.ahead.push_back(Row { cells: row, line, is_apart: line > next_line });
        }
        Ok(self.ahead.get(n).map(|row| &row.cells))
    }
}

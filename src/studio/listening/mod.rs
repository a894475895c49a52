//! A blind listening test of two systems, after Kim et al. 2021, section 5.3.

mod clips;
mod sheet;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

pub use clips::Clips;
pub use table::{Estimate, Row, Table};

use super::http::{Refusal, Reply, Site, call};
use sheet::{Rating, Sheet};

/// What listeners score, each from 1 to 5.
pub const CRITERIA: [&str; 4] = ["pronunciation", "intonation", "speed", "breaks"];

const LONGEST_NAME: usize = 80;

/// The page never learns a clip's file or system, only its place in the listener's order.
pub struct ListeningTest {
    clips: Clips,
    scores: PathBuf,
    writing: Mutex<()>,
}

#[derive(Deserialize)]
struct Request {
    listener: String,
    #[serde(default)]
    place: usize,
    #[serde(default)]
    scores: [u8; 4],
}

#[derive(Serialize)]
struct Progress {
    total: usize,
    done: usize,
    next: Option<usize>,
}

impl ListeningTest {
    /// A test that adds to the CSV file `scores`. It fails now if that file holds anything else.
    pub fn new(clips: Clips, scores: &Path) -> anyhow::Result<ListeningTest> {
        Sheet::read(scores)?.ratings(&clips)?;
        Ok(ListeningTest { clips, scores: scores.into(), writing: Mutex::new(()) })
    }

    /// The means so far; `None` until someone has scored both clips of a sentence.
    pub fn table(&self) -> anyhow::Result<Option<Table>> {
        Ok(Table::new(&self.clips.systems, &self.ratings()?))
    }

    fn ratings(&self) -> anyhow::Result<Vec<Rating>> {
        Sheet::read(&self.scores)?.ratings(&self.clips)
    }

    fn progress(&self, listener: &str) -> Result<Progress, Refusal> {
        let ratings = self.ratings().map_err(Refusal::new)?;
        let own = ratings.iter().filter(|rating| rating.listener == listener);
        let scored: rustc_hash::FxHashSet<_> = own.map(|rating| rating.clip).collect();
        let order = self.clips.order(listener);
        let next = order.iter().position(|clip| !scored.contains(clip));
        Ok(Progress { total: order.len(), done: scored.len(), next })
    }

    fn clip(&self, request: &Request) -> Result<clips::Clip, Refusal> {
        let order = self.clips.order(&request.listener()?);
        order.get(request.place).copied().ok_or_else(|| Refusal::unknown("such clip"))
    }

    fn score(&self, request: Request) -> Result<Progress, Refusal> {
        if !request.scores.iter().all(|score| (1..=5).contains(score)) {
            return Err(Refusal::new("each score must be from 1 to 5"));
        }
        let rating =
            Rating { listener: request.listener()?, clip: self.clip(&request)?, scores: request.scores };
        let _turn = super::lock(&self.writing);
        Sheet::read(&self.scores).and_then(|sheet| sheet.add(&rating, &self.clips)).map_err(Refusal::new)?;
        self.progress(&rating.listener)
    }
}

impl Request {
    fn listener(&self) -> Result<String, Refusal> {
        let name = sheet::listener(&self.listener);
        match (1..=LONGEST_NAME).contains(&name.chars().count()) {
            true => Ok(name),
            false => Err(Refusal::new(format!("give a name of 1 to {LONGEST_NAME} characters"))),
        }
    }
}

impl Site for ListeningTest {
    fn file(&self, path: &str) -> Option<&'static str> {
        super::page::listening(path)
    }

    fn answer(&self, route: &str, body: &[u8]) -> Result<Reply, Refusal> {
        match route {
            "progress" => call(body, |request: Request| self.progress(&request.listener()?)),
            "score" => call(body, |request| self.score(request)),
            "clip" => {
                let path = self.clips.path(self.clip(&serde_json::from_slice(body)?)?);
                // The browser tells the format from the bytes.
                Ok(Reply { media_type: "application/octet-stream", bytes: fs::read(path)?.into() })
            }
            "table" => call(body, |request: Request| match self.progress(&request.listener()?)?.next {
                Some(_) => {
                    Err(Refusal(403, "the results stay hidden until you have scored every clip".into()))
                }
                None => self.table().map_err(Refusal::new),
            }),
            _ => Err(Refusal::unknown(route)),
        }
    }
}

//! A text as sound, from eSpeak NG.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use serde::Deserialize;

use super::sentence::{Request, Study};
use super::{Refusal, Reply, Studio};
use crate::render::Engine;
use crate::runtime::Phraser;

const PROGRAM: &str = "espeak-ng";
/// eSpeak NG's own words a minute.
const USUAL_SPEED: f32 = 175.0;

#[derive(Deserialize)]
pub struct Speech {
    #[serde(flatten)]
    text: Request,
    /// With the pack's breaks and the user's corrections, or as the voice alone would read it.
    breaks: bool,
}

pub(super) fn is_installed() -> bool {
    Command::new(PROGRAM).arg("--version").output().is_ok()
}

impl Studio {
    pub(super) fn speak(&self, Speech { text: request, breaks }: Speech) -> Result<Reply, Refusal> {
        let mut study = self.study(&request)?;
        for &(juncture, level) in &request.corrections {
            let (sentence, index) = study.locate(juncture)?;
            study.labelled.sentences[sentence].junctures[index].written = Some(level);
        }
        let Study { decider, mut labelled, .. } = study;
        let (pack, options) = (decider.pack(), request.settings.options());
        let mut phraser = Phraser::new(pack);
        phraser.set_options(options)?;
        let mut input = quick_xml::escape::escape(labelled.utterance.text.as_str()).into_owned();
        if breaks {
            input.clear();
            for sentence in &mut labelled.sentences {
                input += &(phraser.phrase_sentence(sentence).ssml(Engine::Espeak)?.join(" ") + " ");
            }
        }
        let voice = match pack.manifest().language.to_lowercase().as_str() {
            "" => "en".to_owned(),
            "zh" => "cmn".to_owned(),
            code => code.to_owned(),
        };
        // Between double brackets, eSpeak NG reads phoneme codes.
        let sound = synthesise(&input.replace("[[", "[ [ "), &voice, options.rate)?;
        Ok(Reply { media_type: "audio/wav", bytes: sound.into() })
    }
}

fn synthesise(ssml: &str, voice: &str, rate: f32) -> Result<Vec<u8>, Refusal> {
    let speed = (USUAL_SPEED * rate).clamp(80.0, 450.0).round().to_string();
    let mut command = Command::new(PROGRAM);
    command.args(["-m", "-b", "1", "--stdin", "--stdout", "-v", voice, "-s", &speed]);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| {
        Refusal::new(format!("Cannot run `{PROGRAM}`: {error}. Install eSpeak NG to listen."))
    })?;
    let input = child.stdin.take();
    let output = thread::scope(|scope| {
        scope.spawn(move || input.map(|mut input| writeln!(input, "{ssml}")));
        child.wait_with_output()
    })?;
    if !output.status.success() || output.stdout.is_empty() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(Refusal::new(format!(
            "eSpeak NG made no sound with the voice `{voice}`. {}",
            cause.trim()
        )));
    }
    Ok(output.stdout)
}

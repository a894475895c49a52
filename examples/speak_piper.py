"""Speaks a text through Piper, which takes no SSML: a call for each chunk, and silence for each pause.

pip install piper-tts huggingface-hub
python examples/speak_piper.py out.wav "When the rain stopped we walked home."
"""

import argparse
import wave

import rulec
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found, unused-ignore]
from piper import PiperVoice  # type: ignore[import-not-found, unused-ignore]

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wav")
    parser.add_argument("text")
    args = parser.parse_args()

    model, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, VOICE + ".json"))
    voice = PiperVoice.load(model, config)
    rate = voice.config.sample_rate
    # A very short chunk sounds odd, so it joins its neighbour and its break becomes a comma.
    chunks = rulec.load("en").phrase(args.text).chunks(min_chars=20)
    with wave.open(args.wav, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        for chunk in chunks:
            for audio in voice.synthesize(chunk.punctuated):
                wav.writeframes(audio.audio_int16_bytes)
            wav.writeframes(bytes(2 * (rate * chunk.ms // 1000)))
            print(f"{chunk.punctuated}  [{chunk.ms} ms]")


if __name__ == "__main__":
    main()

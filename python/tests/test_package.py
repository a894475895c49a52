"""The installed package, as its users call it."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rulec

TEXT = "The café 😀 was shut. When the rain stopped, we walked home."
COMMAND = Path(sys.executable).with_name("rulec")


@pytest.fixture(scope="module")
def phraser():
    return rulec.load("en")


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "fix.rules"
    path.write_text('rule after_the: must major\n  when "the" _\n')
    return path


def test_offsets_index_the_string(phraser):
    result = phraser.phrase(TEXT)
    assert [TEXT[: b.at] for b in result.breaks if b.level == 4] == ["The café 😀 was shut"]
    assert result.final.at == len(TEXT) - 1
    assert all(TEXT[chunk.start : chunk.end] == chunk.text for chunk in result.chunks())
    assert "".join(chunk.text for chunk in result.chunks(5, 12)) == TEXT


def test_every_bundled_pack_is_there():
    assert {"en", "ko", "zh", "th", "el"} <= set(rulec.languages())
    assert rulec.load("zh").phrase("你好。再见。").marks().endswith("#4。")


def test_formats_in_and_out(phraser):
    assert phraser.phrase("# Tea\nSit.", format="markdown").punctuated() == "Tea,\n\nSit."
    assert phraser.phrase('<speak>a<break time="1s"/>b</speak>', format="ssml").breaks[0].ms == 1000
    assert phraser.phrase("R<3").ssml("polly") == "<speak>R&lt;3</speak>"
    assert phraser.phrase("").ssml() == ""
    long = phraser.phrase("Rain fell. " * 400)
    assert len(long.ssml_documents("google")) > 1
    with pytest.raises(ValueError, match="ssml_documents"):
        long.ssml("google")


def test_own_rules_and_tokens(rules):
    result = rulec.load("en", rules=rules).phrase_tokens(
        ["the", rulec.Token("end", upos="NOUN", space_after=False), "."]
    )
    assert (result.text, result.breaks[0].rule) == ("the end.", "after_the")


def test_a_batch_and_threads_agree_with_single_calls(phraser):
    texts = [f"After {n} days, the rain stopped." for n in range(50)]
    single = [phraser.phrase(text) for text in texts]
    assert single[0] != single[1]
    assert phraser.phrase_batch(texts, threads=3) == single
    assert phraser.phrase_batch([]) == []
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(phraser.phrase, texts)) == single


def test_the_gil_is_released(phraser):
    # With so long an interval, this thread runs again only if the other gives the GIL up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        done = []
        thread = threading.Thread(target=lambda: done.append(phraser.phrase(TEXT * 50)))
        thread.start()
        assert not done
        thread.join()
    finally:
        sys.setswitchinterval(interval)


def test_a_pickle_needs_no_files(rules):
    phraser = rulec.load("en", rules=rules)
    data = pickle.dumps(phraser)
    rules.unlink()
    assert pickle.loads(data).phrase(TEXT) == phraser.phrase(TEXT)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_it_works_under_multiprocessing(phraser, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        [result] = pool.map(phraser.phrase, [TEXT])
    assert (result.breaks, result.ssml()) == (phraser.phrase(TEXT).breaks, phraser.phrase(TEXT).ssml())


def test_a_stream_takes_any_pieces(phraser):
    stream = phraser.stream(lookahead=2, max_chars=30)
    chunks = list(stream.feed(TEXT))
    assert chunks == stream.push(TEXT) + stream.finish()
    assert [TEXT[chunk.start : chunk.end] for chunk in chunks] == [chunk.text for chunk in chunks]


def test_bad_input_raises(phraser):
    with pytest.raises(UnicodeEncodeError):
        phraser.phrase("half \ud83d")
    with pytest.raises(TypeError):
        phraser.phrase(None)
    with pytest.raises(TypeError):
        phraser.phrase_batch("one text")
    with pytest.raises(ValueError, match="rate"):
        phraser.phrase(TEXT, rate=0)
    with pytest.raises(ValueError, match="line 1, column 8"):
        phraser.phrase("<speak><s>", format="ssml")


def test_a_bad_pack_raises(tmp_path, rules):
    path = tmp_path / "en.pack"
    subprocess.run([COMMAND, "build", "--lang", "en", "-o", path], check=True)
    data = path.read_bytes()
    assert rulec.load(path).language == rulec.load(data).language == "en"
    for damaged in (b"", data[:100], data[:-1], data[:5000] + bytes([data[5000] ^ 1]) + data[5001:]):
        with pytest.raises(rulec.PackError):
            rulec.load(damaged)
    with pytest.raises(rulec.PackError, match="en, ko"):
        rulec.load("xx")
    with pytest.raises(FileNotFoundError):
        rulec.load("en-missing.pack")
    rules.write_text("rule broken")
    with pytest.raises(rulec.PackError, match="fix.rules:1"):
        rulec.load("en", rules=rules)


def test_the_command_comes_with_the_package(phraser):
    done = subprocess.run([COMMAND, "phrase", "--lang", "en", "--text", TEXT], capture_output=True, check=True)
    assert done.stdout.decode() == phraser.phrase(TEXT).marks() + "\n"
    assert subprocess.run([COMMAND, "phrase", "--lang", "xx"], capture_output=True, check=False).returncode == 2

"""`rulec lsp`, driven by pytest-lsp as VS Code would drive it."""

import asyncio
import os

import pytest
import pytest_lsp
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio

CLASSES = """\
## Particles that mark a topic.
list Marks = { "은", "는" }
class 주제 = [form ends Marks]
"""
MAIN = """\
import "낱말 classes.rules"

rule topic: minor
  when "😀"? "학교"? 주제 _
  example "철수는 | 학교에 갔다."
"""


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[os.environ.get("RULEC", "rulec"), "lsp"]))
async def client(lsp_client: LanguageClient):
    @lsp_client.feature(t.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        pass

    capabilities = client_capabilities("visual-studio-code")
    capabilities.workspace.code_lens = capabilities.workspace.inlay_hint = None
    await lsp_client.initialize_session(t.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, path, text):
        self.client, self.text, self.version = client, text, 1
        self.id = t.TextDocumentIdentifier(path.as_uri())
        client.text_document_did_open(t.DidOpenTextDocumentParams(t.TextDocumentItem(self.id.uri, "rulec", 1, text)))

    def at(self, needle):
        lines = self.text[: self.text.rindex(needle)].split("\n")
        return t.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def end(self):
        return self.at("")

    def span(self, needle):
        start = self.at(needle)
        return t.Range(start, t.Position(start.line, start.character + len(needle.encode("utf-16-le")) // 2))

    def replace(self, old, new):
        change = t.TextDocumentContentChangePartial(self.span(old), new)
        before, after = self.text.rsplit(old, 1) if old else (self.text, "")
        self.text, self.version = before + new + after, self.version + 1
        document = t.VersionedTextDocumentIdentifier(version=self.version, uri=self.id.uri)
        self.client.text_document_did_change(t.DidChangeTextDocumentParams(document, [change]))

    async def ask(self, method, **params):
        kind = t.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        asking = self.client.protocol.send_request_async(f"textDocument/{method}", kind(text_document=self.id, **params))
        return await asyncio.wait_for(asking, 60)

    async def problems(self):
        # The server publishes an edit's diagnostics before it answers the next request.
        await self.ask("documentSymbol")
        return [it for it in self.client.diagnostics[self.id.uri] if it.severity <= t.DiagnosticSeverity.Warning]


@pytest.fixture
def main(client, tmp_path):
    (tmp_path / "pack.toml").write_text('language = "ko"\nrules = ["main.rules"]\n')
    (tmp_path / "낱말 classes.rules").write_text(CLASSES)
    (tmp_path / "main.rules").write_text("")
    return lambda: Buffer(client, tmp_path / "main.rules", MAIN)


async def test_a_slip_past_an_emoji_is_placed_and_fixed(main):
    main = main()
    assert await main.problems() == []
    main.replace("주제", "주재")
    (error,) = await main.problems()
    assert (error.code, error.range) == ("unknown-name", main.span("주재"))
    (action,) = await main.ask("codeAction", range=error.range, context=t.CodeActionContext([error]))
    assert list(action.edit.changes[main.id.uri]) == [t.TextEdit(error.range, "주제")]
    main.replace("주재", "주제")
    assert await main.problems() == []


async def test_each_example_shows_pass_or_fail(main):
    main = main()
    main.replace("", '  example "학교에 | 갔다."\n')
    hints = await main.ask("inlayHint", range=t.Range(t.Position(0, 0), main.end()))
    assert [(it.position.line, it.label) for it in hints] == [(4, "✓ passes"), (5, "✗ fails")]
    assert [(it.code, it.range.start.line) for it in await main.problems()] == [("example-fails", 5)]


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("rule b: ", "major", "NOUN"),
        ("rule b: minor when _ ", "주제", "lemma"),
        ("rule b: minor when _ [", "feats.Case", "since.words"),
        ("rule b: minor when L1.head.", "upos", "NOUN"),
        ("rule b: minor when sin", "since.syllables", "lemma"),
        ("rule b: minor when _ [upos in { ADJ, N", "NOUN", "nsubj"),
        ("rule b: minor when R1.dep = ", "nsubj:pass", "NOUN"),
        ("rule b: minor when R1.form in ", "Marks", "NOUN"),
        ("ru", "rule", "NOUN"),
    ],
)
async def test_completion_fits_the_place(main, typed, offered, withheld):
    main = main()
    main.replace("", typed)
    labels = [it.label for it in await main.ask("completion", position=main.end())]
    assert offered in labels and withheld not in labels


async def test_names_lead_across_files(client, main, tmp_path):
    main, path = main(), tmp_path / "낱말 classes.rules"
    place = await main.ask("definition", position=main.at("주제"))
    assert (place.uri, place.range.start) == (path.as_uri(), t.Position(2, 6))
    classes = Buffer(client, path, CLASSES)
    hover = (await classes.ask("hover", position=classes.at("Marks"))).contents.value
    assert "Particles that mark a topic." in hover and "는, 은" in hover
    assert "as written" in (await classes.ask("hover", position=classes.at("form"))).contents.value
    uses = await classes.ask("references", position=classes.at("주제"), context=t.ReferenceContext(False))
    assert list(uses) == [t.Location(main.id.uri, main.span("주제"))]
    assert [it.name for it in await classes.ask("documentSymbol")] == ["Marks", "주제"]
    found = await client.workspace_symbol_async(t.WorkspaceSymbolParams("TOP"))
    assert [it.name for it in found] == ["topic"]

    renamed = await main.ask("rename", position=main.at("주제"), new_name="Topic")
    assert {uri: [edit.range for edit in edits] for uri, edits in renamed.changes.items()} == {
        it.id.uri: [it.span("주제")] for it in (main, classes)
    }
    for name in ["Marks", "NOUN", "two words", "when"]:
        with pytest.raises(JsonRpcException):
            await main.ask("rename", position=main.at("주제"), new_name=name)

    classes.replace("주제", "화제")
    assert "unknown-name" in [it.code for it in await main.problems()]


async def test_formatting_touches_only_the_untidy_line(main):
    main = main()
    main.replace("topic: minor", "topic   :minor")
    (edit,) = await main.ask("formatting", options=t.FormattingOptions(2, True))
    assert edit == t.TextEdit(t.Range(t.Position(2, 0), t.Position(3, 0)), "rule topic: minor\n")


async def test_typing_a_lone_file_a_key_at_a_time(client, tmp_path):
    lone = Buffer(client, tmp_path / "lone.rules", "")
    for key in 'rule a: minor\n  when ("😀" | [upos in { ADJ }])+ _ and R1.form matches /é/\n':
        lone.replace("", key)
        await lone.ask("completion", position=lone.end())
        await lone.ask("hover", position=lone.end())
    assert await lone.problems() == []


async def test_a_broken_manifest_is_named(main, tmp_path):
    (tmp_path / "pack.toml").write_text("language = ")
    main = main()
    await main.ask("documentSymbol")
    assert "pack.toml" in main.client.diagnostics[main.id.uri][0].message


async def test_a_large_pack_gets_its_lints_and_examples_after_a_pause(client, tmp_path):
    rules = "".join(f'rule r{n}: minor\n  when _ "w{n % 200}"\n' for n in range(201))
    large = Buffer(client, tmp_path / "large.rules", rules + "class A = [upos = NOUM]\n")
    codes = set()
    for _ in range(600):
        codes = {it.code for it in await large.problems()}
        if "never-fires" in codes:
            break
        await asyncio.sleep(0.4)
    assert {"never-fires", "unknown-name"} <= codes

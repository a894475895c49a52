// The pack's files in the editor: opening, editing, saving, and their findings.

import { completion, exampleMarks, hover, type Inquiry, positionOf, setExamples, spanOf } from "./assist.js";
import * as cm from "./codemirror.js";
import { byId, type Child, fill, h, prose } from "./dom.js";
import { rulesLanguage } from "./language.js";
import { ask, Refusal, report, tell } from "./server.js";
import type { Buffers, Checked, Contents, Edit, Example, FileEntry, Finding, Place } from "./types.js";

interface OpenFile {
  state: cm.EditorState;
  saved: Contents;
}

/** A message's first line, with the rest set more quietly under it. */
function headed(message: string): Child[] {
  const [first = "", ...rest] = message.split("\n");
  return [...prose(first), h("span", { class: "reason" }, ...prose(rest.join("\n")))];
}

export class Editor {
  private readonly view = new cm.EditorView({ parent: byId("editor") });
  private readonly chooser = byId<HTMLSelectElement>("file");
  private readonly opened = new Map<string, OpenFile>();
  private readonly onChange: () => void;
  private files: FileEntry[] = [];
  private findings: Finding[] = [];
  private examples: Example[] = [];
  private current = "";
  private saving: Promise<void> = Promise.resolve();

  constructor(onChange: () => void) {
    this.onChange = onChange;
    this.chooser.addEventListener("change", () => this.open(this.chooser.value).catch(report));
    byId("save").addEventListener("click", () => this.save());
    byId("format").addEventListener("click", () => this.format().catch(report));
    addEventListener("focus", () => this.followDisk().catch(report));
    addEventListener("beforeunload", (event) => {
      if (Object.keys(this.buffers()).length > 0) event.preventDefault();
    });
  }

  buffers(): Buffers {
    const buffers: Buffers = {};
    for (const [file, { state, saved }] of this.opened) {
      const text = state.doc.toString();
      if (text !== saved.text) buffers[file] = text;
    }
    return buffers;
  }

  nameOf(place: Place): string {
    return `${this.entry(place.file)?.name ?? place.file}:${place.range.start.line + 1}`;
  }

  isEmpty(): boolean {
    return this.current === "";
  }

  focus(): void {
    this.view.focus();
  }

  async open(file: string): Promise<void> {
    const { state } = await this.load(file);
    if (file === this.current) return;
    this.current = file;
    this.view.setState(state);
    this.drawFindings();
    this.drawExamples();
    this.drawBar();
  }

  async reveal(place: Place): Promise<void> {
    await this.open(place.file);
    const { from } = spanOf(this.view.state.doc, place.range);
    this.view.dispatch({ selection: { anchor: from }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  /** Makes edits that can be undone. */
  async apply(edits: Edit[]): Promise<void> {
    for (const file of new Set(edits.map((edit) => edit.file))) {
      await this.open(file);
      const { doc } = this.view.state;
      const own = edits.filter((edit) => edit.file === file);
      this.view.dispatch({ changes: own.map((edit) => ({ ...spanOf(doc, edit.range), insert: edit.text })) });
    }
  }

  showChecked({ files, findings }: Checked): void {
    // A file that is no longer imported stays listed while it is open, or its edits would be out of reach.
    const isDropped = (old: FileEntry): boolean => files.every(({ file }) => file !== old.file);
    this.files = [...files, ...this.files.filter((old) => this.opened.has(old.file) && isDropped(old))];
    this.findings = findings;
    this.drawFindings();
    this.drawBar();
    const row = (finding: Finding): HTMLElement =>
      h(
        "button",
        { class: `row ${finding.severity}`, click: () => this.reveal(finding).catch(report) },
        h("span", { class: "badge" }, finding.severity === "info" ? "note" : finding.severity),
        h("span", { class: "grow" }, ...headed(finding.message)),
        h("span", { class: "place" }, this.nameOf(finding)),
      );
    fill(byId("findings"), ...findings.slice(0, 100).map(row));
  }

  showExamples(examples: Example[]): void {
    this.examples = examples;
    this.drawExamples();
  }

  /** Saves every edited file, after any save that is under way. */
  save(): void {
    this.saving = this.saving.then(() => this.saveEdited()).catch(report);
  }

  private async saveEdited(): Promise<void> {
    const edited = Object.entries(this.buffers());
    const refusals: [string, Refusal][] = [];
    for (const [file, text] of edited) {
      const open = await this.load(file);
      try {
        open.saved = await ask<Contents>("save", { file, text, version: open.saved.version });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push([file, error]);
      }
    }
    this.drawBar();
    this.onChange();
    if (refusals[0]) {
      const [file, { message, status }] = refusals[0];
      const reload = h("button", { click: () => this.takeFromDisk(file).catch(report) }, "Load the disk’s text");
      tell(message, true, status === 409 && reload);
    } else if (edited.length > 0) {
      tell(`Saved ${edited.map(([file]) => this.entry(file)?.name).join(", ")}.`);
    }
  }

  private async takeFromDisk(file: string): Promise<void> {
    await this.open(file);
    this.replace(await this.load(file), await ask<Contents>("open", { file }));
    tell("Loaded. Undo brings your own text back.");
  }

  /** Takes what another program has saved, into the files that have no edits here. */
  private async followDisk(): Promise<void> {
    for (const [file, open] of this.opened) {
      const disk = await ask<Contents>("open", { file });
      if (disk.version !== open.saved.version && !(file in this.buffers())) this.replace(open, disk);
    }
    this.onChange();
  }

  private replace(open: OpenFile, disk: Contents): void {
    const change = { changes: { from: 0, to: open.state.doc.length, insert: disk.text } };
    open.saved = disk;
    if (open === this.opened.get(this.current)) this.view.dispatch(change);
    else open.state = open.state.update(change).state;
  }

  private async format(): Promise<void> {
    const { doc } = this.view.state;
    const edits = await ask<Edit[]>("format", { buffers: this.buffers(), file: this.current });
    if (doc === this.view.state.doc) await this.apply(edits);
  }

  private async load(file: string): Promise<OpenFile> {
    const known = this.opened.get(file);
    if (known) return known;
    const saved = await ask<Contents>("open", { file });
    const state = cm.EditorState.create({ doc: saved.text, extensions: this.extensions(file) });
    const open = this.opened.get(file) ?? { state, saved };
    this.opened.set(file, open);
    return open;
  }

  private extensions(file: string): cm.Extension {
    const inquire: Inquiry = (route, position) => ask(route, { buffers: this.buffers(), file, position });
    const goToDefinition = (view: cm.EditorView): boolean => {
      inquire<Place | null>("definition", positionOf(view.state.doc, view.state.selection.main.head))
        .then((place) => place && this.reveal(place))
        .catch(report);
      return true;
    };
    const keys = [cm.closeBracketsKeymap, cm.defaultKeymap, cm.historyKeymap, cm.searchKeymap, cm.lintKeymap];
    const forRules = [
      [rulesLanguage, cm.syntaxHighlighting(cm.classHighlighter), cm.bracketMatching(), cm.closeBrackets()],
      [completion(inquire), hover(inquire), exampleMarks],
      cm.EditorView.domEventHandlers({
        click: (event, view) => (event.ctrlKey || event.metaKey) && goToDefinition(view),
      }),
    ];
    return [
      file.endsWith(".rules") ? forRules : [],
      [cm.lineNumbers(), cm.history(), cm.highlightActiveLine(), cm.highlightSpecialChars(), cm.search()],
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Rules", lang: byId("text").lang }),
      cm.keymap.of([{ key: "F12", run: goToDefinition }, ...keys.flat()]),
      cm.EditorView.updateListener.of((update) => {
        const open = this.opened.get(file);
        if (open) open.state = update.state;
        if (!update.docChanged) return;
        // Until the next check, their places are those of the old text.
        [this.findings, this.examples] = [[], []];
        this.drawBar();
        this.onChange();
      }),
    ];
  }

  private entry(file: string): FileEntry | undefined {
    return this.files.find((entry) => entry.file === file);
  }

  private drawFindings(): void {
    const { state } = this.view;
    const diagnostics = this.findings
      .filter((finding) => finding.file === this.current)
      .map(
        ({ range, severity, message, fixes }): cm.Diagnostic => ({
          ...spanOf(state.doc, range),
          severity,
          message,
          renderMessage: () => h("span", {}, ...headed(message)),
          actions: fixes.map(({ title, edits }) => ({
            name: title,
            apply: (view) => view.state.doc === state.doc && this.apply(edits).catch(report),
          })),
        }),
      );
    this.view.dispatch(cm.setDiagnostics(state, diagnostics));
  }

  private drawExamples(): void {
    this.view.dispatch({ effects: setExamples.of(this.examples.filter(({ file }) => file === this.current)) });
  }

  private drawBar(): void {
    const edited = this.buffers();
    const option = ({ file, name }: FileEntry): HTMLElement =>
      h("option", { value: file, selected: file === this.current }, file in edited ? `${name} •` : name);
    fill(this.chooser, ...this.files.map(option));
    const unsaved = Object.keys(edited).length > 0;
    const isFixed = this.entry(this.current)?.writable === false;
    byId<HTMLButtonElement>("save").disabled = !unsaved;
    byId<HTMLButtonElement>("format").disabled = !this.current.endsWith(".rules");
    byId("saved").textContent = isFixed ? "Edits here cannot be saved" : unsaved ? "Unsaved" : "";
  }
}

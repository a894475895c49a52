// The studio and the listening test in a real browser. RULEC names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

const MARKUP = "<img src=x onerror=alert(1)> but <b>bold</b> because so.";
const PACK = {
  "pack/pack.toml": 'language = "en"\nrules = ["main.rules"]\n',
  "pack/main.rules": 'rule contrast: minor\n  example "We ran | but they walked."\n  when _ "but"',
  "dev.jsonl": [
    { text: "We left because it rained.", breaks: [{ at: 7, level: 2 }] },
    { text: MARKUP, breaks: [] },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join(""),
};

async function open(t, files, command) {
  const home = mkdtempSync(join(tmpdir(), "rulec-"));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), bytes);
  }
  const server = spawn(process.env.RULEC ?? "rulec", [...command.split(" "), "--port", "0"], { cwd: home });
  const url = String(await once(server.stdout, "data")).match(/http\S+/)[0];
  const page = await browser.newPage({ viewport: { width: 1300, height: 850 } });
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => request.url().match(/^(data:|blob:)/) || request.url().startsWith(url) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    server.kill();
    rmSync(home, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return { page, path: (name) => join(home, name), read: (name) => readFileSync(join(home, name), "utf8") };
}

async function studio(t) {
  const opened = await open(t, PACK, "studio --pack pack --corpus dev.jsonl");
  await sees(opened.page, ".cm-content", "contrast");
  return opened;
}

const gap = (page, word, level) => page.getByRole("button", { name: `After ${word}: ${level},` });
const sees = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

async function typeAtEnd(page, text, erased = 0) {
  await page.locator(".cm-content", { hasText: "contrast" }).click();
  await page.keyboard.press("Control+End");
  for (let key = 0; key < erased; key++) await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

test("an edit moves a break, changes the scores, and is saved", async (t) => {
  const { page, read } = await studio(t);
  await page.fill("#text", "We left because it rained but they stayed.");
  await gap(page, "rained", "minor").waitFor();
  await gap(page, "left", "none").waitFor();
  await page.locator('[data-example="passes"]').waitFor();

  await typeAtEnd(page, "[form = ", 5);
  await sees(page, "#findings .error", "main.rules:3");
  await page.locator("#stale").waitFor();
  await page.keyboard.type('"because"]');
  await gap(page, "left", "minor").waitFor();
  await gap(page, "rained", "none").waitFor();
  await page.locator('[data-example="fails"]').waitFor();
  await page.click("#scores-tab");
  await sees(page, "#scores h3", "Fixed 2");
  await sees(page, "#scores h3", "Broke 1");

  assert.equal(read("pack/main.rules"), PACK["pack/main.rules"]);
  await page.keyboard.press("Control+s");
  await sees(page, "#toast", "Saved main.rules");
  assert.equal(read("pack/main.rules"), PACK["pack/main.rules"].replace('_ "but"', '_ [form = "because"]'));
  await sees(page, "#scores", "No break differs");
});

test("a slip is marked in place and fixed, and a save spares another editor's change", async (t) => {
  const { page, path, read } = await studio(t);
  await typeAtEnd(page, "");
  await page.keyboard.insertText(" and sinse.words > 1");
  await sees(page, "#findings", "since.words");
  await page.keyboard.press("Control+Shift+M");
  await page.locator(".cm-diagnosticAction").first().click();
  await sees(page, ".cm-content", "since.words > 1");
  writeFileSync(path("pack/main.rules"), "# theirs\n");
  await page.click("#save");
  await sees(page, "#toast", "changed on disk");
  assert.equal(read("pack/main.rules"), "# theirs\n");
  await page.getByRole("button", { name: "Load the disk" }).click();
  await sees(page, ".cm-content", "# theirs");
});

test("from the keyboard, a break is explained, corrected and kept", async (t) => {
  const { page, read } = await studio(t);
  await page.fill("#text", "Nothing but sand.");
  await gap(page, "Nothing", "minor").waitFor();
  await page.keyboard.press("Enter");
  await sees(page, "#why", "contrast votes minor");
  await page.keyboard.press("0");
  await page.keyboard.press("ArrowRight");
  await sees(page, "#why", "does not hold");
  await page.keyboard.press("3");
  await page.getByRole("button", { name: "Keep as corpus line" }).click();
  await sees(page, "#toast", "Kept in dev.jsonl");
  assert.deepEqual(JSON.parse(read("dev.jsonl").split("\n")[2]).breaks, [{ at: 11, level: 3 }]);
  await gap(page, "Nothing", "none").click();
  await sees(page, "#why", "contrast votes minor");
  await page.getByRole("button", { name: "Keep as example" }).click();
  await sees(page, '[data-example="fails"]', 'example "Nothing ~ but sand."');
});

test("corpus text is searched, and shown as text", async (t) => {
  const { page } = await studio(t);
  await page.click("#search-tab");
  await page.fill("#condition", '_ "because"');
  await sees(page, "#hits table", "50.0%");
  await page.locator("#hits .line", { hasText: "<b>bold</b>" }).click();
  await sees(page, "#diagram", "onerror");
  assert.equal(await page.inputValue("#text"), MARKUP);
  assert.equal(await page.locator("body img[src=x], #hits b, #diagram b").count(), 0);
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("player").currentTime > 0);
});

test("a listener scores each clip and then sees the table", async (t) => {
  const sound = execFileSync("espeak-ng", ["--stdout", "-s", "400", "go"]);
  const { page, read } = await open(t, { "plain/go.wav": sound, "phrased/go.wav": sound }, "listen plain phrased");
  await page.fill("#listener", "Ann");
  await page.keyboard.press("Enter");
  for (const clip of [1, 2]) {
    await sees(page, "#count", `Clip ${clip} of 2`);
    assert.doesNotMatch(await page.content(), /phrased|go\.wav/);
    await page.keyboard.type("5432");
    await page.click("#next");
  }
  await page.click("summary");
  await sees(page, "#table tr", "overall3.503.500.00");
  assert.match(read("listening.csv"), /^ann,phrased,go,5,4,3,2$/m);
});

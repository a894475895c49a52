// Bundles the studio's scripts into src/studio/page, and the VS Code extension into vscode/dist.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type BuildOptions, buildSync } from "esbuild";

const PAGE = "../src/studio/page";

/** The licences of the packages that some input files belong to. Packages with one text share it. */
function notices(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const byText = new Map<string, string[]>();
  for (const folder of [...packages].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    const text = readFileSync(`${folder}/${file}`, "utf8").trim();
    byText.set(text, [...(byText.get(text) ?? []), folder.replace(/.*node_modules\//, "")]);
  }
  return [...byText].map(([text, names]) => `/*! ${names.join(", ")}\n\n${text}\n*/\n`).join("");
}

function bundle(entry: string, outfile: string, options: BuildOptions): void {
  const common = { entryPoints: [entry], outfile, bundle: true, minify: true, target: "es2022" };
  const { metafile } = buildSync({ ...common, ...options, metafile: true });
  const heading = `// Built from editors/${entry} by \`npm run build\`.\n`;
  writeFileSync(outfile, heading + notices(Object.keys(metafile?.inputs ?? {})) + readFileSync(outfile, "utf8"));
}

bundle("studio/codemirror.ts", `${PAGE}/codemirror.js`, { format: "esm" });
for (const name of ["studio", "listen"]) {
  bundle(`studio/${name}.ts`, `${PAGE}/${name}.js`, { format: "esm", external: ["./codemirror.js"] });
}
bundle("vscode/src/extension.ts", "vscode/dist/extension.js", { platform: "node", external: ["vscode"] });
copyFileSync("../grammar/rules.tmLanguage.json", "vscode/dist/rules.tmLanguage.json");
copyFileSync("../LICENSE-MIT", "vscode/dist/LICENSE-MIT");
copyFileSync("../LICENSE-APACHE", "vscode/dist/LICENSE-APACHE");

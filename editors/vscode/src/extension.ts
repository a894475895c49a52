// Starts `rulec lsp` for .rules files, and starts it again when its settings change.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function restart(): Promise<void> {
  await deactivate();
  const settings = workspace.getConfiguration("rulec");
  const command = settings.get<string>("path") || "rulec";
  const [pack, lang] = [settings.get<string>("pack"), settings.get<string>("lang")];
  const args = ["lsp", ...(pack ? ["--pack", pack] : lang ? ["--lang", lang] : [])];
  client = new LanguageClient("rulec", "rulec", { command, args }, { documentSelector: [{ language: "rulec" }] });
  await client.start().catch(() => {
    void window.showErrorMessage(`Cannot run "${command} ${args.join(" ")}". Install rulec, or set rulec.path.`);
  });
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("rulec.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulec") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

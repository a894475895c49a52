// Talking to the rulec that serves the page, and telling the user what it answered.

import { byId, type Child, fill, h, prose } from "./dom.js";

export class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export async function post(route: string, body: object): Promise<Response> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${route}`, request).catch(() => {
    throw new Refusal("rulec does not answer. Start it again on the same port: nothing on this page is lost.", 0);
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

export async function ask<Answer>(route: string, body: object = {}): Promise<Answer> {
  return (await post(route, body)).json() as Promise<Answer>;
}

let fading: number | undefined;

/** Shows a message at the foot of the page. Good news fades; a problem stays until it is dismissed. */
export function tell(message: string, isProblem = false, ...actions: Child[]): void {
  const toast = byId("toast");
  const dismiss = (): void => fill(toast);
  clearTimeout(fading);
  toast.className = isProblem ? "problem" : "";
  const close = isProblem && h("button", { click: dismiss }, "Dismiss");
  fill(toast, h("span", {}, ...prose(message)), ...actions, close);
  if (!isProblem) fading = window.setTimeout(dismiss, 4000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function report(error: unknown): void {
  tell(messageOf(error), true);
}

/** A task that never runs twice at once: calls that come while it runs make it run once more. */
export function coalesced(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  const drain = async (): Promise<void> => {
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(report);
    }
    running = false;
  };
  return (): void => {
    wanted = true;
    if (!running) void drain();
  };
}

/** Puts a sound from the server into a player, in place of its last. */
export async function loadSound(player: HTMLAudioElement, route: string, body: object): Promise<void> {
  const sound = await (await post(route, body)).blob();
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(sound);
}

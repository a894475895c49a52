// The frame of the studio: its tabs, its theme and its keys.

import { byId } from "./dom.js";

const tabs = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[role="tab"]')];

export function showTab(name: string): void {
  for (const tab of tabs()) {
    const isChosen = tab.id === `${name}-tab`;
    tab.setAttribute("aria-selected", String(isChosen));
    tab.tabIndex = isChosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls") ?? "").hidden = !isChosen;
  }
}

export function setUpChrome(actions: { save(): void; focusEditor(): void }): void {
  const choose = (tab: HTMLElement | undefined): void => {
    showTab(tab?.getAttribute("aria-controls") ?? "why");
    tab?.focus();
  };
  tabs().forEach((tab, index, all) => {
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", ({ key }) => {
      if (key === "ArrowLeft") choose(all.at(index - 1));
      if (key === "ArrowRight") choose(all[(index + 1) % all.length]);
    });
  });

  const root = document.documentElement;
  root.style.colorScheme = localStorage.getItem("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const isDark = root.style.colorScheme
      ? root.style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.style.colorScheme);
  });

  // Keys go by their place on the keyboard, so that they work in Greek, Korean and Thai layouts.
  const withAlt: Record<string, () => void> = {
    Digit1: () => byId("text").focus(),
    Digit2: actions.focusEditor,
    Digit3: () =>
      tabs()
        .find((tab) => tab.tabIndex === 0)
        ?.focus(),
    KeyP: () => byId("play").click(),
    KeyO: () => byId("play-plain").click(),
  };
  addEventListener("keydown", (event) => {
    const isSave = (event.ctrlKey || event.metaKey) && !event.altKey && (event.key === "s" || event.code === "KeyS");
    const action = isSave ? actions.save : event.altKey && event.shiftKey && !event.ctrlKey && withAlt[event.code];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

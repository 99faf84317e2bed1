import { byId } from "./dom.js";

const NAMES = ["games", "people", "party"] as const;
type Sheet = (typeof NAMES)[number];

/** Opens one of the side panels, and closes the others. */
export function showSheet(open?: Sheet): void {
  for (const name of NAMES) {
    byId(name).hidden = name !== open;
    byId(`open-${name}`).ariaExpanded = String(name === open);
  }
}

/** Gives the focus back to the button that opened the side panel, and reports whether one was open. */
export function closeSheet(): boolean {
  const name = NAMES.find((each) => !byId(each).hidden);
  if (name && byId(name).contains(document.activeElement)) byId(`open-${name}`).focus();
  showSheet();
  return name !== undefined;
}

/** Returns an action that first closes the side panel. */
export const closing = (action: () => unknown) => (): unknown => {
  showSheet();
  return action();
};

export function onSheetOpened(name: Sheet, opened: () => void): void {
  const [sheet, opener] = [byId(name), byId(`open-${name}`)];
  opener.onclick = () => {
    showSheet(sheet.hidden ? name : undefined);
    if (sheet.hidden) return;
    opened();
    sheet.focus();
  };
}

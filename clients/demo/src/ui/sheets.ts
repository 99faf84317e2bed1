import { byId } from "./dom.js";

const NAMES = ["games", "people"] as const;

/** Opens one of the two side panels, and closes the other. */
export function showSheet(open?: (typeof NAMES)[number]): void {
  for (const name of NAMES) {
    byId(name).hidden = name !== open;
    byId(`open-${name}`).ariaExpanded = String(name === open);
  }
}

export function onSheetOpened(name: (typeof NAMES)[number], opened: () => void): void {
  byId(`open-${name}`).onclick = () => {
    showSheet(byId(name).hidden ? name : undefined);
    if (!byId(name).hidden) opened();
  };
}

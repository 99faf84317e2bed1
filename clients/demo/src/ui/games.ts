import type { Session } from "@heroiclabs/nakama-js";
import type { Plaza } from "@nakama-plaza/client";
import { findStation, type Layout, titleOf } from "../layout.js";
import type { Seats } from "../seats.js";
import { attempt, button, byId, el, patch, row } from "./dom.js";
import { GAMES } from "./round.js";
import { onSheetOpened, showSheet } from "./sheets.js";

const REFRESH_MS = 3000;
const MAX_LISTED = 12;

/** The label of a game's match, which any client can list. */
interface Label { game: string; station: string; phase: string; players: number }

/** The panel that starts a game from anywhere, and lists the rounds that can be watched. */
export function setUpGames(plaza: Plaza, session: Session, layout: Layout, seats: Seats): void {
  const panel = byId("games");
  const closing = (action: () => Promise<void>) => (): Promise<void> => {
    showSheet();
    return action();
  };
  const show = (rounds: (Label & { matchId: string })[]): void => {
    const starters = Object.entries(GAMES).map(([game, about]) =>
      row(about?.title ?? game, about?.rules ?? "", button(`Play ${game}`, closing(() => seats.playAnywhere({ game })), "main")),
    );
    const live = rounds.map(({ matchId, game, station, phase, players }) => {
      const at = findStation(layout, station)?.station;
      const watch = !plaza.game && button("Watch", closing(() => seats.startWatching(matchId)));
      return row(`${GAMES[game]?.title ?? game}${at ? ` at ${titleOf(at)}` : ""}`, `${players} seated · ${phase}`, watch);
    });
    patch(panel, el("h2", "", "Jump into a game"), ...starters, live.length > 0 && el("h2", "", "Being played now"), ...live);
  };
  const refresh = async (): Promise<void> => {
    const { matches = [] } = await plaza.client.listMatches(session, MAX_LISTED, true, undefined, undefined, undefined, "+label.plaza:game");
    const rounds = matches.map(({ match_id: matchId = "", label = "{}" }) => ({ matchId, ...(JSON.parse(label) as Label) }));
    show(rounds.sort((a, b) => a.station.localeCompare(b.station)));
  };
  show([]);
  onSheetOpened("games", () => attempt(refresh));
  setInterval(() => {
    if (!panel.hidden && plaza.state === "connected") attempt(refresh);
  }, REFRESH_MS);
}

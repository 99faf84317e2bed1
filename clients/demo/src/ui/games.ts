import type { PastGame, Plaza } from "@nakama-plaza/client";
import { GAMES, titleOfGame } from "../catalogue.js";
import { findStation, type Layout, titleOf } from "../layout.js";
import type { Listed, Seats } from "../seats.js";
import { attempt, button, byId, type Child, el, patch, row } from "./dom.js";
import { NO_REPLAY } from "./result.js";
import { closing, onSheetOpened } from "./sheets.js";
import type { Sights } from "./sights.js";

const REFRESH_MS = 3000;
const MAX_SHOWN = 12;
const PHASES: Record<string, string | undefined> = { lobby: "waiting for players", countdown: "about to begin", playing: "under way", result: "just ended" };

const section = (title: string, rows: Child[]): HTMLElement => el("div", "stack", rows.some(Boolean) && el("h2", "", title), ...rows);

/** The panel that starts a game from anywhere, and lists what else there is to do and to watch. */
export function setUpGames(plaza: Plaza, layout: Layout, seats: Seats, sights: Sights): void {
  const panel = byId("games");
  let [rounds, last] = [[] as Listed[], undefined as PastGame | undefined];
  const show = (): void => {
    const starters = [...GAMES].map(([game, { title, rules }]) => {
      const play = button("Play", closing(() => seats.playAnywhere({ game })), "main", { not_found: "This server does not have that game." });
      return row(title, rules, Object.assign(play, { ariaLabel: `Play ${title.toLowerCase()}` }));
    });
    const live = rounds.map(({ matchId, game, station, phase, players }) => {
      const at = findStation(layout, station)?.station;
      const watch = !plaza.game && button("Watch", closing(() => seats.startWatching(matchId)));
      return row(`${titleOfGame(game)}${at ? ` at ${titleOf(at)}` : ""}`, `${players} seated · ${PHASES[phase] ?? phase}`, watch);
    });
    patch(panel, section("Jump into a game", starters), section("Around town", sights.rows()), section("Your last game", [last && pastRow(last)]), section("Being played now", live));
  };
  const pastRow = ({ gameId, game, aborted, standing, others }: PastGame): HTMLElement => {
    const detail = [aborted ? "called off" : standing.outcome, others.length > 0 && `with ${others.map(({ username }) => username).join(", ")}`];
    return row(titleOfGame(game), detail.filter(Boolean).join(" · "), !plaza.game && button("Replay", closing(() => seats.replay(gameId)), "", NO_REPLAY));
  };
  const listRounds = async (): Promise<void> => {
    rounds = (await seats.list()).sort((a, b) => a.station.localeCompare(b.station)).slice(0, MAX_SHOWN);
    show();
  };
  const findLast = async (): Promise<void> => {
    [last] = (await plaza.listHistory()).games;
    show();
  };
  onSheetOpened("games", () => {
    show();
    attempt(() => Promise.all([listRounds(), findLast()]));
  });
  setInterval(() => {
    if (!panel.hidden && plaza.state === "connected") attempt(listRounds);
  }, REFRESH_MS);
}

import type { MissedGame, Plaza, Result } from "@nakama-plaza/client";
import { titleOfGame } from "../catalogue.js";
import type { Names } from "../names.js";
import type { Seats } from "../seats.js";
import type { Stage } from "../stage.js";
import { button, byId, type Child, el, fill, row, toast } from "./dom.js";

/** The card goes when the player has walked for this many of its updates, which is about three seconds. */
const WALKED_OFF = 20;
const SEAT_GONE = "You were away too long, and your seat is gone.";
const ENDINGS: Record<string, string | undefined> = {
  no_seat: SEAT_GONE, too_few_players: "There were too few players.", kicked: "You were removed from the round.",
};

export const NO_REPLAY = { not_found: "That round has no recording yet.", forbidden: "That round cannot be replayed yet.", closed: "That round can no longer be replayed." };

export function verdict({ aborted, standings }: Result, names: Names): string {
  const winners = standings.filter(({ outcome }) => outcome === "won").map(({ userId }) => names.of(userId));
  if (aborted) return "Called off";
  return winners.length > 0 ? `🏆 ${new Intl.ListFormat("en-GB").format(winners)} won!` : "A draw!";
}

/** The server gives a missed result for ten minutes, and a reload is not to show it again. */
function isNews(gameId: string): boolean {
  try {
    const known = sessionStorage.getItem("last-result") === gameId;
    sessionStorage.setItem("last-result", gameId);
    return !known;
  } catch {
    return true; // The browser allows this page no storage.
  }
}

/** The card that says how the player's last round ended, and offers its rematch and its replay. */
export class ResultCard {
  #last: MissedGame | undefined;
  #walked = 0;

  constructor(
    private readonly plaza: Plaza,
    private readonly seats: Seats,
    private readonly names: Names,
  ) {
    plaza.on("gameMissed", (missed) => this.#keep(missed));
    plaza.on("gameJoined", (game) => {
      this.#last = undefined;
      game.on("ended", (reason, result) => {
        if (result && reason !== "too_few_players") this.#keep({ gameId: game.gameId, game: game.status?.game ?? "", result });
        else if (reason !== "left") toast(ENDINGS[reason] ?? "The round is over.");
      });
    });
  }

  update(stage: Stage): void {
    const { self, game } = this.plaza;
    if (self && (self.velocity.x !== 0 || self.velocity.y !== 0) && ++this.#walked > WALKED_OFF) this.#last = undefined;
    fill(byId("result"), ...(this.#last && !game && !this.seats.watch ? this.#draw(this.#last, stage) : []));
  }

  /** Reports whether the card was shown. */
  close(): boolean {
    if (byId("result").hidden) return false;
    this.#last = undefined;
    return true;
  }

  #draw({ gameId, game, result }: MissedGame, { round }: Stage): Child[] {
    const { plaza, seats, names } = this;
    const lostSeat = result.standings.some(({ userId, outcome }) => userId === plaza.session.user_id && outcome === "left");
    const waiting = round?.game.phase === "lobby" ? round.game.seats.find(({ userId }) => userId && result.standings.some((other) => other.userId === userId)) : undefined;
    const players = result.standings.filter(({ outcome }) => outcome !== "left").map(({ userId }) => names.of(userId)).join(", ");
    const detail = lostSeat ? SEAT_GONE : waiting ? `${names.of(waiting.userId)} wants to play again.` : `${titleOfGame(game)} · ${players}`;
    const again = !lostSeat && !result.aborted && button("Play again", () => plaza.rematch(), "main", { not_found: "It is too late for a rematch." });
    return [
      row(verdict(result, names), detail),
      el("div", "actions", again, button("Watch replay", () => seats.replay(gameId), "", NO_REPLAY), button("Close", () => this.close())),
    ];
  }

  #keep(ended: MissedGame): void {
    if (isNews(ended.gameId)) [this.#last, this.#walked] = [ended, 0];
  }
}

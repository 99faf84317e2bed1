import type { Clock } from "./clock.js";
import type { Notice } from "./types.js";
import type { NoticeType } from "./wire/messages.js";

/** How long the server has to say for itself why a wait is over. */
const NOTICE_MS = 1000;

/** The player's wait for a seat: a ticket, or a reservation that is not joined yet. It never ends without a notice. */
export class Ticket {
  #held: { game: string; lossType: NoticeType } | undefined;
  #lostAt = Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly raise: (notice: Notice) => void,
  ) {}

  get held(): boolean {
    return this.#held !== undefined;
  }

  queued(game: string): void {
    [this.#held, this.#lostAt] = [{ game, lossType: "ticket_failed" }, Infinity];
  }

  reserved(): void {
    [this.#held, this.#lostAt] = [{ game: this.#held?.game ?? "", lossType: "seat_lost" }, Infinity];
  }

  /** Ends the wait, when the game knows why. */
  forget(): void {
    [this.#held, this.#lostAt] = [undefined, Infinity];
  }

  /** Takes what `plaza_reconnect` says of a player who has no seat. */
  restore(ticket: { game: string } | undefined): void {
    if (!ticket) {
      this.#lostAt = this.clock.now() + NOTICE_MS;
      return;
    }
    if (this.#held?.lossType !== "ticket_failed") this.raise({ type: this.#held ? "requeued" : "queued", game: ticket.game, text: "" });
    this.queued(ticket.game);
  }

  end(type = this.#held?.lossType): void {
    const held = this.#held;
    this.forget();
    if (held && type) this.raise({ type, game: held.game, text: "" });
  }

  tick(): void {
    if (this.clock.now() >= this.#lostAt) this.end();
  }
}

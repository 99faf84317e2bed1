import type { Connection } from "./connection.js";
import { type Context, reasonOf } from "./context.js";
import { checkSize, checkUint32, PlazaError } from "./errors.js";
import { Inbox } from "./inbox.js";
import { Reporter } from "./reporter.js";
import { Round } from "./round.js";
import { Scene } from "./scene.js";
import type { Game, GameEvents } from "./types.js";
import { type Correction, type Frame, GameInput, type GameUpdate, Move, Op, Resync, type Snapshot } from "./wire/messages.js";
import { encode } from "./wire/protobuf.js";
import type { SeatReply, SnapshotReply } from "./wire/replies.js";

const MAX_UNACKNOWLEDGED = 256;
const FETCH_INTERVAL_MS = 1000;

/** The player's seat in one round. */
export class OwnGame extends Round<GameEvents> implements Game {
  readonly scene: Scene;
  readonly gameId: string;
  matchId: string;
  seat: number;
  team: number;
  /** Set once a steered game has said where the avatar is. */
  reporter: Reporter | undefined;
  readonly #context: Context;
  readonly #inbox: Inbox;
  #joinedOn: Connection | undefined;
  #lastInput = 0;
  #unacknowledged: { number: number; encoded: Uint8Array }[] = [];
  #nextFetchAt = -Infinity;

  constructor(context: Context, seat: SeatReply) {
    super();
    [this.#context, this.gameId, this.matchId, this.seat, this.team] = [context, seat.game_id, seat.match_id, seat.seat, seat.team];
    this.scene = new Scene(context.clock, () => this.#sendNow(Op.Resync, encode(Resync, {})));
    this.#inbox = new Inbox({
      snapshot: (snapshot) => this.#snapshot(snapshot),
      event: (event) => {
        if (!this.over) this.emit("eventReceived", event);
      },
    });
  }

  /** Whether the present socket is in the match. */
  get live(): boolean {
    return this.#joinedOn?.ended === false && !this.over;
  }

  /** Whether any socket has been, so that the game knows of this seat. */
  get joined(): boolean {
    return this.#joinedOn !== undefined;
  }

  get clock(): number {
    const { clock = 0, phase, phaseBegan = 0 } = this.status ?? {};
    return phase === "playing" ? clock + Math.max(0, this.#context.clock.serverTime() - phaseBegan) : clock;
  }

  send(type: number, data: Uint8Array = new Uint8Array()): number {
    if (this.over) throw new PlazaError("game_over", "you are no longer in this round");
    if (this.#unacknowledged.length >= MAX_UNACKNOWLEDGED) throw new PlazaError("rate_limited", `${MAX_UNACKNOWLEDGED} inputs wait for the server`);
    const number = this.#lastInput + 1;
    const encoded = checkSize(encode(GameInput, { number, payload: { type: checkUint32("type", type), data } }));
    if (this.live) this.#context.link.connection.send(this.matchId, Op.GameInput, encoded);
    this.#unacknowledged.push({ number, encoded });
    return (this.#lastInput = number);
  }

  /** Joins the match, with the snapshot that a reconnect brings if there is one. */
  async join(reply: SeatReply & SnapshotReply): Promise<void> {
    const { connection } = this.#context.link;
    [this.matchId, this.seat, this.team] = [reply.match_id, reply.seat, reply.team];
    if (reply.snapshot) await this.#inbox.fetch(connection, this.matchId, reply);
    await connection.join(this.matchId, () => this.live || this.over);
  }

  update(update: GameUpdate): void {
    const { clock, link, emit } = this.#context;
    clock.note(update.time);
    this.#inbox.receive(update, link.pinger.isBacklog(update.time));
    if (this.#inbox.started) {
      this.#acknowledge(update.lastInput);
      if (!this.joined) emit("gameJoined", this);
      if (!this.live) this.#goLive();
    }
    this.#fetchWhatIsMissing();
  }

  frame(frame: Frame): void {
    this.#context.clock.note(frame.time);
    if (!this.scene.apply(frame) || this.#context.link.pinger.isBacklog(frame.time)) return;
    this.#context.show();
    this.refresh();
  }

  correct(correction: Correction): void {
    this.reporter ??= new Reporter(this.#context.clock, (move) => this.#sendNow(Op.Move, encode(Move, move)));
    this.reporter.reset(correction.motion, correction.number);
    this.#context.corrected(this.reporter, reasonOf(correction.reason));
  }

  tick(): void {
    if (!this.live) return;
    this.scene.tick();
    this.#fetchWhatIsMissing();
  }

  #goLive(): void {
    const { connection, pinger } = this.#context.link;
    this.#joinedOn = connection;
    for (const { encoded } of this.#unacknowledged) connection.send(this.matchId, Op.GameInput, encoded);
    pinger.ping();
  }

  #snapshot(snapshot: Snapshot): void {
    if (this.over) return;
    this.#acknowledge(snapshot.lastInput);
    // While frames come, theirs is the later status.
    if (snapshot.status && !this.live) this.setStatus(snapshot.status);
    this.emit("snapshotReceived", snapshot.view);
  }

  #acknowledge(lastInput: number): void {
    // Another device, or this one before a crash, may have used the first numbers.
    this.#lastInput = Math.max(this.#lastInput, lastInput);
    this.#unacknowledged = this.#unacknowledged.filter(({ number }) => number > lastInput);
  }

  #fetchWhatIsMissing(): void {
    const { clock, link } = this.#context;
    if (!this.#inbox.behind || clock.now() < this.#nextFetchAt) return;
    this.#nextFetchAt = Infinity;
    const again = (): void => void (this.#nextFetchAt = clock.now() + FETCH_INTERVAL_MS);
    this.#inbox.fetch(link.connection, this.matchId).then(again, again);
  }

  #sendNow(op: number, data: Uint8Array): void {
    this.#context.link.connection.sendNow(this.matchId, op, data);
  }
}

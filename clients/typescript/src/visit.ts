import type { Connection } from "./connection.js";
import { type Context, reasonOf } from "./context.js";
import { Reporter } from "./reporter.js";
import { Scene } from "./scene.js";
import type { Space } from "./types.js";
import { type Correction, type Frame, Move, Op, Resync, type Welcome } from "./wire/messages.js";
import { encode } from "./wire/protobuf.js";

/** A stay in one space, through any number of reconnects. */
export class Visit {
  readonly scene: Scene;
  readonly reporter: Reporter;
  matchId = "";
  /** A game has the avatar. */
  lent = false;
  #epoch = 0;
  #joinedOn: Connection | undefined;

  constructor(
    private readonly context: Context,
    public space: Space,
  ) {
    const { clock, link } = context;
    this.scene = new Scene(clock, () => link.connection.sendNow(this.matchId, Op.Resync, encode(Resync, {})));
    this.reporter = new Reporter(clock, (move) => link.connection.sendNow(this.matchId, Op.Move, encode(Move, move)));
  }

  /** Whether the present socket is in the match. */
  get live(): boolean {
    return this.#joinedOn?.ended === false;
  }

  welcome(matchId: string, welcome: Welcome): void {
    const { clock, link } = this.context;
    [this.matchId, this.#epoch, this.lent, this.#joinedOn] = [matchId, welcome.epoch, welcome.inGame, link.connection];
    clock.note(welcome.time);
    this.scene.restart();
    this.reporter.topSpeed = welcome.speed;
    this.reporter.reset(welcome.motion, 0);
    this.context.corrected(this.reporter, "entered");
    link.pinger.ping();
  }

  correct(correction: Correction): void {
    const reason = reasonOf(correction.reason);
    if (reason === "game_began" || reason === "game_ended") this.lent = reason === "game_began";
    this.reporter.reset(correction.motion, correction.number);
    this.context.corrected(this.reporter, reason);
  }

  frame(frame: Frame): void {
    if (!this.live || frame.epoch !== this.#epoch) return;
    this.context.clock.note(frame.time);
    const happenings = this.scene.apply(frame);
    if (happenings && !this.context.link.pinger.isBacklog(frame.time)) this.context.show(happenings);
  }
}

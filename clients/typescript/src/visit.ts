import type { Connection } from "./connection.js";
import { type Context, reasonOf } from "./context.js";
import { toObstacle } from "./level.js";
import { WalkedPath } from "./path.js";
import { Reporter } from "./reporter.js";
import { Scene } from "./scene.js";
import type { Area, Path, Space } from "./types.js";
import { type Correction, type Frame, Move, type Obstacles, Op, type Path as WirePath, Resync, type Welcome } from "./wire/messages.js";
import { encode } from "./wire/protobuf.js";

/** A stay in one space, through any number of reconnects. */
export class Visit {
  readonly scene: Scene;
  readonly reporter: Reporter;
  matchId = "";
  /** A game has the avatar. */
  lent = false;
  readonly obstacles = new Map<string, Area>();
  path: Path | undefined;
  /** Rises as a walk begins or ends, so that the answer to an earlier one is told apart. */
  #walk = 0;
  #epoch = 0;
  #joinedOn: Connection | undefined;

  constructor(
    private readonly context: Context,
    public space: Space,
  ) {
    const { clock, link } = context;
    this.scene = new Scene(clock, () => link.connection.sendNow(this.matchId, Op.Resync, encode(Resync, {})));
    this.reporter = new Reporter(clock, (move) => {
      this.endWalk();
      link.connection.sendNow(this.matchId, Op.Move, encode(Move, move));
    });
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
    this.endWalk();
    this.clearObstacles();
    this.reporter.topSpeed = welcome.speed;
    this.reporter.reset(welcome.motion, 0);
    this.context.corrected(this.reporter, "entered");
    link.pinger.ping();
  }

  correct(correction: Correction): void {
    const reason = reasonOf(correction.reason);
    this.path = undefined;
    if (reason === "game_began" || reason === "game_ended") this.lent = reason === "game_began";
    this.reporter.reset(correction.motion, correction.number);
    this.context.corrected(this.reporter, reason);
  }

  /** Returns the number of the next walk. */
  endWalk(): number {
    this.path = undefined;
    return ++this.#walk;
  }

  takePath(message: WirePath): void {
    if (message.number !== this.#walk) return;
    const path = new WalkedPath(this.context, message);
    this.path = path.points.length > 0 ? path : undefined;
    this.context.emit("pathFound", path);
  }

  changeObstacles({ added, removed, more }: Obstacles): void {
    for (const key of removed) this.obstacles.delete(key);
    for (const obstacle of added) this.obstacles.set(obstacle.key, toObstacle(this.context.axes, obstacle));
    if (!more) this.context.emit("obstaclesChanged", this.obstacles);
  }

  clearObstacles(): void {
    if (this.obstacles.size > 0) this.changeObstacles({ added: [], removed: [...this.obstacles.keys()], more: false });
  }

  frame(frame: Frame): void {
    if (!this.live || frame.epoch !== this.#epoch) return;
    this.context.clock.note(frame.time);
    const happenings = this.scene.apply(frame);
    if (happenings && !this.context.link.pinger.isBacklog(frame.time)) this.context.show(happenings);
  }
}

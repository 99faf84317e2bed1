import { clockAt, type GameStatus, type Payload, type Plaza } from "@nakama-plaza/client";
import { type About, boardOf, GAMES, titleOfGame } from "../catalogue.js";
import { titleOf } from "../layout.js";
import type { Names } from "../names.js";
import type { Seats } from "../seats.js";
import { avatarAt, type Round, type Stage } from "../stage.js";
import type { Board } from "./boards/board.js";
import { DuelBoard } from "./boards/duel.js";
import { drawLobby } from "./boards/lobby.js";
import { tagBoard } from "./boards/tag.js";
import { button, byId, type Child, el, excuse, fill, row, toast } from "./dom.js";
import type { Labels } from "./labels.js";
import { verdict } from "./result.js";

/** The panel of the round that the player is in, watches or stands at. */
export class RoundPanel {
  readonly #boards: Record<About["board"], Board>;
  /** It stands still while the link is down, as the town does. */
  #serverTime = 0;

  constructor(
    private readonly plaza: Plaza,
    private readonly seats: Seats,
    private readonly labels: Labels,
    private readonly names: Names,
  ) {
    const duel = new DuelBoard(plaza, names);
    this.#boards = { duel, tag: tagBoard(names) };
    seats.onReplay = (watch) => duel.follow(watch);
    let steers = false;
    plaza.on("gameJoined", ({ status }) => (steers = boardOf(status?.game) === "tag"));
    plaza.on("refused", (error) => {
      if (error.input === undefined) return;
      // A lost steer is not worth a word: the next one replaces it.
      if (!steers) toast(["illegal_move", "not_playing"].includes(error.token) ? excuse(error) : "Your card was not played.");
    });
  }

  /** Shows an event over the head of whoever it is about. */
  announce(stage: Stage, round: GameStatus, event: Payload): void {
    const shout = this.#boardOf(round)?.hear(round, event);
    const avatar = shout && avatarAt(stage, round, shout.seat);
    if (avatar) this.labels.bubble(avatar, shout.text, "shout");
  }

  update(stage: Stage): void {
    if (this.plaza.state === "connected") this.#serverTime = this.plaza.serverTime;
    const game = stage.round?.game.game ?? stage.station?.game;
    fill(byId("round"), ...(game === undefined ? [] : this.#rows(stage, game)));
  }

  #rows(stage: Stage, game: string): Child[] {
    const [{ round, station }, { plaza }] = [stage, this];
    const title = `${round?.game.private ? "🔒 " : ""}${titleOfGame(game)}${station ? ` at ${titleOf(station)}` : ""}`;
    const detail = round ? `${this.#role(round.game)}${this.#describe(round)}` : "Nobody is playing. Start a round!";
    const forParty = !round && station && plaza.party.members.length > 1 && button("Play in private with your party", () => this.seats.goAndPlay(station, true));
    // Past its lobby, a team duel has the rules of any duel.
    const ruledAs = round && round.game.phase !== "lobby" ? (boardOf(game) ?? game) : game;
    const rules = (plaza.game !== undefined || !round) && el("small", "", GAMES.get(ruledAs)?.rules);
    return [row(title, detail, this.#timer(round), this.#action(stage)), el("div", "stack", ...(round ? this.#draw(round) : [forParty]), rules)];
  }

  #boardOf({ game }: GameStatus): Board | undefined {
    const board = boardOf(game);
    return board && this.#boards[board];
  }

  #draw(round: Round): Child[] {
    if (round.game.readyUp && round.game.phase === "lobby") return drawLobby(round.game, this.plaza.game, this.names);
    return this.#boardOf(round.game)?.draw(round, clockAt(round.game, this.#serverTime)) ?? [];
  }

  #action({ round, station }: Stage): Child {
    if (this.plaza.game) return button("Leave", () => this.plaza.leaveGame());
    if (this.seats.watch) return button("Stop watching", () => this.seats.stopWatching());
    return station && (!round || hasRoom(round.game)) && button("Play", () => this.seats.goAndPlay(station), "main");
  }

  /** Says what someone who has no seat is to the round, and why. */
  #role(status: GameStatus): string {
    if (this.plaza.game) return status.private ? "Private · " : "";
    if (this.seats.replaying) return "Replay · ";
    if (status.private) return "Watching a private round · ";
    return this.seats.watch || status.result || hasRoom(status) ? "Watching · " : "No seat is free · ";
  }

  #describe(round: Round): string {
    const { phase, readyUp, result } = round.game;
    if (result) return verdict(result, this.names);
    if (phase === "lobby") return readyUp ? "It starts when all are ready" : "Waiting for players";
    if (phase === "countdown") return "Get ready!";
    if (phase === "paused") return "Paused until everyone is back";
    return this.#boardOf(round.game)?.describe(round) ?? "Playing";
  }

  #timer(round: Round | undefined): Child {
    const left = round && this.#timeLeft(round);
    return el("span", "clock", left !== undefined && `${Math.max(0, Math.ceil(left / 1000))} s`);
  }

  #timeLeft(round: Round): number | undefined {
    const { phase, phaseEnds, readyUp } = round.game;
    if (phase === "countdown" || phase === "paused" || (phase === "lobby" && readyUp)) return phaseEnds - this.#serverTime;
    const ends = phase === "playing" ? this.#boardOf(round.game)?.deadline(round) : undefined;
    return ends && ends - clockAt(round.game, this.#serverTime);
  }
}

const hasRoom = ({ admitting, seats }: GameStatus): boolean => admitting && seats.some(({ state }) => state === "open");

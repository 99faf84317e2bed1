import type { GameStatus, Payload, Plaza, Watch } from "@nakama-plaza/client";
import { boardOf } from "./catalogue.js";
import type { Controls } from "./controls.js";
import { distance, type Point, pointOf, type Station } from "./layout.js";
import { attempt, toast } from "./ui/dom.js";

const MAX_LISTED = 100;
const MAX_SEARCHED = 5;
/** How far inside a station's edge the player stops to ask for a seat. */
const INSIDE_METRES = 1;

/** The label of a game's match, which any client can list. */
export interface Listed { matchId: string; game: string; station: string; phase: string; players: number }

/** Gets the player into games and in front of them, and steers in tag. */
export class Seats {
  watch: Watch | undefined;
  /** The watch is of a past round. */
  replaying = false;
  /** The station that the player is walking to, to play there. */
  #errand: { station: Station; target: Point; withParty: boolean } | undefined;
  /** The user id of a friend in a game whom the player has jumped to, until they are in view. */
  #sought: string | undefined;
  /** Called with each past round as it starts, to listen to its seat's own view. */
  onReplay: (watch: Watch) => void = () => undefined;
  readonly #listeners: ((round: GameStatus, event: Payload) => void)[] = [];

  constructor(
    private readonly plaza: Plaza,
    private readonly controls: Controls,
  ) {
    plaza.on("gameJoined", (game) => {
      attempt(() => this.stopWatching());
      controls.target = undefined;
      game.on("eventReceived", (event) => this.#tell(game.status, event));
    });
    plaza.on("publicEventReceived", ({ game }, event) => {
      if (game?.gameId !== this.watch?.status?.gameId) this.#tell(game, event);
    });
    plaza.on("noticed", ({ type }) => {
      if (type === "seat_lost" || type.startsWith("ticket_")) toast("No seat came. Please try again.");
    });
  }

  /** Hears the events of the player's own round, of a watched one and of those nearby. */
  onEvent(listener: (round: GameStatus, event: Payload) => void): void {
    this.#listeners.push(listener);
  }

  /** Walks to a station, unless the player is there, and asks for a seat. `withParty` asks for a private round. */
  goAndPlay(station: Station, withParty = false): void {
    this.#errand = { station, withParty, target: (this.controls.target = pointOf(station.at)) };
  }

  async playAnywhere(request: { game?: string; friendId?: string; partyId?: string; private?: boolean }): Promise<void> {
    if (!(await this.plaza.backfill(request))) toast("You are in the queue.");
  }

  async list(): Promise<Listed[]> {
    const { client, session } = this.plaza;
    const { matches = [] } = await client.listMatches(session, MAX_LISTED, true, undefined, undefined, undefined, "+label.plaza:game");
    return matches.map(({ match_id: matchId = "", label = "{}" }) => ({ ...(JSON.parse(label) as Listed), matchId }));
  }

  async startWatching(matchId: string): Promise<void> {
    await this.stopWatching();
    this.#follow(await this.plaza.watch(matchId), false);
  }

  async replay(gameId: string): Promise<void> {
    await this.stopWatching();
    const watch = await this.plaza.rewatch(gameId);
    this.#follow(watch, true);
    this.onReplay(watch);
  }

  async stopWatching(): Promise<void> {
    if (this.watch) await this.plaza.unwatch(this.watch.matchId);
  }

  /** Goes to a friend, or to their game. A round that is off the map has no place to go to, so it is watched. */
  async jumpTo(userId: string, game: string): Promise<void> {
    const offTheMap = game ? (await this.list()).filter((round) => round.game === game && round.station === "") : [];
    for (const { matchId } of offTheMap.slice(0, MAX_SEARCHED)) {
      await this.startWatching(matchId).catch(() => undefined); // A list can have a round that has just ended.
      if (this.watch?.status?.seats.some((seat) => seat.userId === userId)) return;
    }
    await this.stopWatching();
    await this.plaza.enter({ friendId: userId });
    this.#sought = game ? userId : undefined;
  }

  /** Call it on every frame, with where the player's avatar is and where they want it to go. */
  step(position: Point, direction: Point): void {
    const [{ plaza, controls }, errand] = [this, this.#errand];
    if (errand && distance(position, errand.target) < errand.station.radius - INSIDE_METRES) {
      this.#errand = controls.target = undefined;
      attempt(() => plaza.play({ station: errand.station.name, ...(errand.withParty && { partyId: plaza.party.id, private: true }) }));
    } else if (errand?.target !== controls.target) {
      this.#errand = undefined;
    }
    if (boardOf(plaza.game?.status?.game) === "tag") plaza.game?.steer(direction);
    if (this.#sought) this.#lookForFriend();
  }

  /** An avatar that no game has in the space is waiting for a round that is private and off the map. */
  #lookForFriend(): void {
    const avatar = [...this.plaza.entities].find(({ userId }) => userId === this.#sought);
    if (!avatar) return;
    this.#sought = undefined;
    if (!avatar.anchor) toast(`${avatar.name} is in a round that you cannot watch, and will be back here.`);
  }

  #follow(watch: Watch, replaying: boolean): void {
    [this.watch, this.replaying] = [watch, replaying];
    watch.on("eventReceived", (event) => this.#tell(watch.status, event));
    watch.on("ended", () => {
      if (this.watch === watch) [this.watch, this.replaying] = [undefined, false];
    });
  }

  #tell(round: GameStatus | undefined, event: Payload): void {
    if (round) for (const listener of this.#listeners) listener(round, event);
  }
}

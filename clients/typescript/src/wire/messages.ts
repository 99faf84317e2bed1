// The messages of api/plaza/v1, which says what each field means.

import { bool, bytes, field, int, type Message, nested, optional, repeated, sint, text } from "./protobuf.js";

export const Op = {
  Ping: 1, Resync: 2, Move: 10, WalkTo: 11, Animate: 12, Emote: 13, Say: 14, GameInput: 30,
  Pong: 50, Refusal: 51, Removed: 52, Welcome: 60, Correction: 61, Portal: 62, Speed: 63, GameUpdate: 80, Frame: 81,
  Studio: 1000,
} as const;

export const StreamMode = { Presence: 110, Cell: 111, Game: 112 } as const;

const Vec = { x: field(1, sint), y: field(2, sint), z: field(3, sint) };
const Motion = { position: field(1, nested(Vec)), velocity: field(2, nested(Vec)), facing: field(3, int), since: field(4, int) };
const Payload = { type: field(1, int), data: field(2, bytes) };

export const Ping = { echo: field(1, int) };
export const Resync = {};
export const Move = {
  position: field(1, nested(Vec)), velocity: field(2, nested(Vec)), facing: field(3, int), time: field(4, int), correction: field(5, int),
};
export const WalkTo = { target: field(1, nested(Vec)), speed: field(2, int) };
export const Animate = { anim: field(1, int) };
export const Emote = { id: field(1, int) };
export const Say = { text: field(1, text) };
export const GameInput = { number: field(1, int), payload: field(2, nested(Payload)) };

export const Pong = {
  echo: field(1, int), time: field(2, int), held: field(3, int), epoch: field(4, int), cell: field(5, int), number: field(6, int),
};
export const Refusal = { token: field(1, text), message: field(2, text), op: field(3, int), input: field(4, int) };
export const Removed = { token: field(1, text), message: field(2, text) };
export const Welcome = {
  space: field(1, text), epoch: field(2, int), time: field(3, int), avatar: field(4, int), motion: field(5, nested(Motion)),
  speed: field(6, int), inGame: field(7, bool), instance: field(8, text),
};
export const Correction = { number: field(1, int), reason: field(2, int), motion: field(3, nested(Motion)) };
export const Portal = { name: field(1, text), space: field(2, text), instance: field(3, text) };
export const Speed = { speed: field(1, int) };

const Seat = {
  team: field(1, int), state: field(2, int), userId: field(3, text), avatar: field(4, int), heldUntil: field(5, int), bot: field(6, bool),
};
const Standing = {
  userId: field(1, text), seat: field(2, int), team: field(3, int), rank: field(4, int), score: field(5, sint),
  outcome: field(6, int), bot: field(7, bool),
};
const Result = { standings: repeated(1, nested(Standing)), data: field(2, bytes), aborted: field(3, text), final: field(4, bool) };
const GameStatus = {
  gameId: field(1, text), matchId: field(2, text), game: field(3, text), station: field(4, text), phase: field(5, int),
  phaseBegan: field(6, int), phaseEnds: field(7, int), clock: field(8, int), seats: repeated(9, nested(Seat)),
  admitting: field(10, bool), viewType: field(11, int), result: optional(12, nested(Result)), steered: field(13, bool),
};
export const Snapshot = {
  epoch: field(1, int), lastEvent: field(2, int), seat: field(3, int), team: field(4, int), view: field(5, nested(Payload)),
  offset: field(6, int), size: field(7, int), version: field(8, int), lastInput: field(9, int), spectator: field(10, bool),
  status: optional(11, nested(GameStatus)),
};
const GameEvent = { number: field(1, int), payload: field(2, nested(Payload)) };
export const GameUpdate = {
  time: field(1, int), lastInput: field(2, int), snapshot: optional(3, nested(Snapshot)), events: repeated(4, nested(GameEvent)),
};

const Spawn = {
  id: field(1, int), kind: field(2, text), userId: field(3, text), name: field(4, text), motion: field(5, nested(Motion)),
  look: field(6, bytes), state: field(7, bytes), anim: field(8, int), away: field(9, bool), anchor: field(10, int),
  game: optional(11, nested(GameStatus)),
};
const Update = {
  id: field(1, int), look: optional(2, bytes), state: optional(3, bytes), anim: optional(4, int), away: optional(5, bool),
  anchor: optional(6, int), game: optional(7, nested(GameStatus)),
};
const Event = {
  entity: field(1, int), speech: optional(2, text), emote: optional(3, int), game: optional(4, nested(Payload)), number: field(5, int),
};
export const Frame = {
  epoch: field(1, int), cell: field(2, int), number: field(3, int), base: field(4, int), time: field(5, int), baseCell: optional(6, int),
  moved: repeated(7, int), dx: repeated(8, sint), dy: repeated(9, sint), dz: repeated(18, sint),
  vx: repeated(10, sint), vy: repeated(11, sint), vz: repeated(19, sint),
  facing: repeated(12, int), age: repeated(13, int), jumped: repeated(20, int),
  spawns: repeated(14, nested(Spawn)), despawns: repeated(15, int), updates: repeated(16, nested(Update)),
  events: repeated(17, nested(Event)), ended: field(21, bool),
};

export type Vec = Message<typeof Vec>;
export type Motion = Message<typeof Motion>;
export type Move = Message<typeof Move>;
export type Pong = Message<typeof Pong>;
export type Welcome = Message<typeof Welcome>;
export type Correction = Message<typeof Correction>;
export type Portal = Message<typeof Portal>;
export type GameStatus = Message<typeof GameStatus>;
export type Snapshot = Message<typeof Snapshot>;
export type GameUpdate = Message<typeof GameUpdate>;
export type Spawn = Message<typeof Spawn>;
export type Event = Message<typeof Event>;
export type Frame = Message<typeof Frame>;

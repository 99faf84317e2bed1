// The SDK has one property for each kind of event. This shares those that the kit needs with the game.

import type { Socket } from "@heroiclabs/nakama-js";

type Handler = (this: Socket, event: object) => void;
type Shared = "onmatchdata" | "onstreamdata" | "ondisconnect" | "onnotification";

/** The game's own handlers of the shared events, for each socket. */
const gameHandlers = new WeakMap<Socket, Map<string, Handler>>();

/** Has the kit hear an event before the game's handler, whether the game sets that before or after. */
export function share<Name extends Shared>(socket: Socket, name: Name, hear: Socket[Name]): void {
  const handlers = gameHandlers.get(socket) ?? new Map<string, Handler>();
  gameHandlers.set(socket, handlers);
  let heard: object | undefined;
  let both: Handler;
  const set = (theirs: Handler | undefined): void => {
    if (theirs) handlers.set(name, theirs);
    else handlers.delete(name);
    both = function (event) {
      // A game that wraps the handler it found calls this twice.
      if (event !== heard) (hear as Handler).call(socket, (heard = event));
      theirs?.call(this, event);
    };
  };
  set(socket[name] as Handler);
  Object.defineProperty(socket, name, { configurable: true, enumerable: true, get: () => both, set });
}

/** Moves the game's handlers to a socket that replaces another, but for those that the new one has of its own. */
export function moveHandlers(from: Socket, to: Socket, theirsAlready: readonly string[]): void {
  for (const [name, value] of Object.entries(from)) {
    if (!name.startsWith("on") || typeof value !== "function" || theirsAlready.includes(name)) continue;
    Object.assign(to, { [name]: gameHandlers.get(from)?.get(name) ?? (value as Handler) });
    // The old socket may take long to close, and its end must not be taken for the new one's.
    Object.assign(from, { [name]: () => undefined });
  }
}

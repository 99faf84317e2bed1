import type { Connection } from "./connection.js";
import { atomically, type Emit } from "./emitter.js";
import type { Friend, PlazaEvents } from "./types.js";
import type { FriendEntry, FriendsReply } from "./wire/replies.js";

function toFriend(entry: FriendEntry, known: Friend | undefined): Friend {
  const { online = false, world = "", space = "", game = "", joinable = false, text = "", last_seen: lastSeen = 0 } = entry;
  return { userId: entry.user_id, username: entry.username || (known?.username ?? ""), online, world, space, game, joinable, text, lastSeen };
}

/** What is known of the player's friends, from the presence stream and from `plaza_friends`. */
export class Friends {
  readonly byId = new Map<string, Friend>();
  /** On a new socket, those whom its first list has not named yet. */
  #unconfirmed = new Set<string>();
  /** For each listing under way, those whom the stream has told of meanwhile. Its word is the later. */
  readonly #listings = new Set<Set<string>>();

  constructor(private readonly emit: Emit<PlazaEvents>) {}

  socketChanged(): void {
    this.#unconfirmed = new Set([...this.byId.values()].filter(({ online }) => online).map(({ userId }) => userId));
  }

  hear(entries: readonly FriendEntry[], more: boolean): void {
    for (const entry of entries) {
      this.#unconfirmed.delete(entry.user_id);
      for (const told of this.#listings) told.add(entry.user_id);
      this.#set(entry);
    }
    if (more) return;
    for (const userId of this.#unconfirmed) this.#set({ user_id: userId });
    this.#unconfirmed.clear();
  }

  async list(connection: Connection): Promise<Friend[]> {
    const [listed, told] = [new Map<string, FriendEntry>(), new Set<string>()];
    this.#listings.add(told);
    try {
      let cursor: string | undefined;
      do {
        const page = await connection.rpc<FriendsReply>("plaza_friends", { cursor });
        for (const entry of page.friends ?? []) listed.set(entry.user_id, entry);
        cursor = page.cursor;
      } while (cursor);
    } finally {
      this.#listings.delete(told);
    }
    atomically(() => {
      for (const [userId, entry] of listed) if (!told.has(userId)) this.#set(entry);
      for (const [userId, { online }] of this.byId) if (!listed.has(userId) && !online) this.byId.delete(userId);
    });
    return [...this.byId.values()];
  }

  #set(entry: FriendEntry): void {
    const known = this.byId.get(entry.user_id);
    const friend = toFriend(entry, known);
    if (JSON.stringify(friend) === JSON.stringify(known)) return;
    this.byId.set(friend.userId, friend);
    this.emit("friendChanged", friend);
  }
}

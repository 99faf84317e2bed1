import type { Session } from "@heroiclabs/nakama-js";
import type { Friend, Plaza } from "@nakama-plaza/client";
import { type Layout, titleOf } from "../layout.js";
import type { Seats } from "../seats.js";
import { attempt, button, byId, el, patch, row, setText, toast } from "./dom.js";
import { onSheetOpened, showSheet } from "./sheets.js";

/** States in Nakama's own list of friends. */
const INVITE_SENT = 1;
const INVITE_RECEIVED = 2;
const MAX_NEARBY = 8;

/** The panel of friends, of those who have asked to be, and of the people in view. */
export class People {
  #invites: { userId: string; name: string; state: number }[] = [];

  constructor(
    private readonly plaza: Plaza,
    private readonly session: Session,
    private readonly layout: Layout,
    private readonly seats: Seats,
  ) {
    const online = new Set<string>();
    plaza.on("friendChanged", ({ userId, username, online: now }) => {
      if (now === online.has(userId)) return;
      toast(`${username} ${now ? "is online" : "went offline"}`);
      if (!online.delete(userId)) online.add(userId);
    });
    plaza.on("messageReceived", ({ from, text }) => toast(`${plaza.friends.get(from)?.username ?? "A friend"}: ${text}`));
    plaza.on("socketChanged", () => attempt(() => this.#loadInvites()));
    // Nakama tells of a request, and of its acceptance, with a notification.
    plaza.socket.onnotification = () => attempt(() => this.#loadInvites());
    onSheetOpened("people", () => attempt(() => plaza.listFriends()));
  }

  /** A tab that was opened from "Open a second tab" asks the first one's player to be friends. */
  async start(): Promise<void> {
    const inviter = new URLSearchParams(location.hash.slice(1)).get("friend");
    history.replaceState(null, "", location.pathname);
    if (!inviter || inviter === this.session.user_id) return this.#loadInvites();
    await this.#add(inviter);
    toast("Friend request sent. Accept it in your other tab.");
  }

  update(): void {
    const requests = this.#invites.filter(({ state }) => state === INVITE_RECEIVED);
    byId("requests").hidden = requests.length === 0;
    setText(byId("requests"), String(requests.length));
    if (byId("people").hidden) return;
    const friends = [...this.plaza.friends.values()].sort((a, b) => Number(b.online) - Number(a.online));
    const secondTab = Object.assign(el("a", "button", "Open a second tab as a friend"), {
      href: `#friend=${this.session.user_id ?? ""}`, target: "_blank", rel: "noopener",
    });
    patch(
      byId("people"),
      el("h2", "", "Friends"),
      ...requests.map(({ userId, name }) => row(name, "wants to be friends", button("Accept", () => this.#add(userId), "main"))),
      ...friends.map((friend) => this.#friendRow(friend)),
      friends.length + requests.length === 0 && el("small", "", "None yet. Each tab is a player of its own, so bring one along."),
      secondTab,
      ...this.#strangers(),
    );
  }

  #friendRow({ userId, username, online, space, game, joinable }: Friend): HTMLElement {
    const plan = this.layout.spaces.find(({ name }) => name === space);
    const jump = async (): Promise<void> => {
      showSheet();
      await this.seats.stopWatching();
      await this.plaza.enter({ friendId: userId });
    };
    const line = row(
      username,
      !online ? "offline" : game ? `playing ${game}` : space ? `in ${plan ? titleOf(plan) : space}` : "online",
      online && joinable && !this.plaza.game && button("Join", () => this.seats.playAnywhere({ friendId: userId })),
      online && space !== "" && !this.plaza.game && button("Jump to", jump, "main"),
    );
    line.prepend(el("span", online ? "dot online" : "dot"));
    return line;
  }

  /** The town's bots never answer a request, so they are left out. */
  #strangers(): HTMLElement[] {
    const { entities, friends, self } = this.plaza;
    const people = [...entities].filter((entity) => entity.userId && entity !== self && !friends.has(entity.userId) && !/Bot\d+$/.test(entity.name));
    const rows = people.slice(0, MAX_NEARBY).flatMap(({ userId, name }) => {
      const state = this.#invites.find((invite) => invite.userId === userId)?.state;
      if (state === undefined) return [row(name, "nearby", button("Add friend", () => this.#add(userId)))];
      return state === INVITE_SENT ? [row(name, "has your request")] : [];
    });
    return rows.length > 0 ? [el("h2", "", "Nearby"), ...rows] : [];
  }

  async #add(userId: string): Promise<void> {
    await this.plaza.client.addFriends(this.session, [userId]);
    await this.#loadInvites();
  }

  async #loadInvites(): Promise<void> {
    const { friends = [] } = await this.plaza.client.listFriends(this.session, undefined, 100);
    const known = this.#invites;
    this.#invites = friends.map(({ user, state = 0 }) => ({ userId: user?.id ?? "", name: user?.username ?? "", state }));
    for (const { userId, name, state } of this.#invites) {
      if (state === INVITE_RECEIVED && !known.some((invite) => invite.userId === userId)) toast(`${name} wants to be friends`);
    }
  }
}

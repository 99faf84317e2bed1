import { Client } from "@heroiclabs/nakama-js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { ENTRY, MATCH, Script, SEAT, SPACE } from "./script.js";

const friend = (name: string, online = true): object => ({ user_id: name, username: name, online });
const ELM = { redirect: { world: "elm", address: "https://elm:7450" } };

test("friends come from the stream and the list, and a new socket's list mends what was missed", async (t) => {
  const s = await Script.connected(t);
  s.presence({ friends: [{ ...friend("ada"), space: "town", joinable: true, mood: "unknown" }, friend("ben"), friend("cy")] });
  assert.deepEqual(s.plaza.friends.get("ada"), { userId: "ada", username: "ada", online: true, world: "", space: "town", game: "", joinable: true, text: "", lastSeen: 0 });
  s.take();
  s.rpcs.plaza_friends = ({ cursor }) => {
    if (!cursor) return { friends: [friend("ben"), friend("cy")], cursor: "c" };
    s.presence({ friends: [friend("ben", false)] });
    return { friends: [friend("dee", false)] };
  };
  assert.equal((await s.plaza.listFriends()).length, 4);
  assert.deepEqual(s.take(), ["friendChanged ben offline", "friendChanged dee offline"]);
  s.line.drop();
  await s.advance(0);
  s.take();
  s.presence({ friends: [], more: true });
  s.presence({ friends: [friend("cy")] });
  assert.deepEqual(s.take(), ["friendChanged ada offline"]);
});

test("an announcement has its text", async (t) => {
  const s = await Script.connected(t);
  const notices: object[] = [];
  s.plaza.on("noticed", (notice) => notices.push(notice));
  s.presence({ notices: [{ type: "announcement", text: "Back at noon" }] });
  assert.deepEqual(notices, [{ type: "announcement", game: "", text: "Back at noon" }]);
});

test("a redirect moves to the other world and repeats the call there", async (t) => {
  const s = await Script.inTown(t);
  const [old, watch] = [s.line, await s.plaza.watch(MATCH)];
  watch.on("ended", (reason) => s.events.push(`watch ${reason}`));
  await s.advance(10);
  s.rpcs.plaza_enter = () => (s.line === old ? ELM : ((s.clockOffset = 5), ENTRY));
  await s.plaza.enter({ friendId: "ada" });
  assert.deepEqual(s.take(), ["watch left", "despawned Me", "exited town left", "socketChanged", "entered town", "corrected entered", "spawned Me"]);
  assert.deepEqual(s.calls.filter((call) => call !== "ping").slice(1), ["plaza_enter", `leave ${SPACE}`, "plaza_enter", `join ${SPACE}`]);
  assert.deepEqual([s.line.host, s.plaza.client.serverkey, old.open, s.requests.at(-1)?.friend_id], ["wss://elm:7450", "key", false, "ada"]);
  assert.equal(s.plaza.serverTime, s.time);
});

test("backfill and a reconnect follow redirects too", async (t) => {
  const s = await Script.inTown(t, { createClient: ({ hostname }) => new Client("own", `${hostname}.example`) });
  s.rpcs.plaza_backfill = () => (s.lines.length === 1 ? { status: "redirect", ...ELM } : { status: "reserved", ...SEAT });
  const game = await s.plaza.backfill({ friendId: "ada" });
  assert.equal(s.line.host, "ws://elm.example:7350");
  s.rpcs.plaza_reconnect = () => (s.lines.length === 3 ? { redirect: { world: "ash", address: "http://ash:80" } } : { game: SEAT });
  s.line.drop();
  await s.advance(0);
  assert.deepEqual([s.line.host, s.plaza.state, s.plaza.game], ["ws://ash.example:7350", "connected", game]);
});

test("a world that cannot be reached fails the call and changes nothing", async (t) => {
  const s = await Script.inTown(t);
  const { socket } = s.plaza;
  s.rpcs.plaza_enter = () => ELM;
  s.reachable = () => false;
  await assert.rejects(s.plaza.enter({ friendId: "ada" }), { token: "disconnected" });
  await assert.rejects(s.plaza.switchWorld("elm:7450"), { token: "bad_request" });
  assert.deepEqual([s.take(), s.plaza.socket, s.plaza.space?.name, s.plaza.state], [[], socket, "town", "connected"]);
});

test("redirects end after three hops", async (t) => {
  const s = await Script.connected(t);
  s.rpcs.plaza_enter = () => ELM;
  await assert.rejects(s.plaza.enter(), { token: "unavailable" });
  assert.deepEqual(s.lines.map(({ open }) => open), [false, false, false, true]);
});

test("worlds are listed and switched to", async (t) => {
  const s = await Script.inTown(t);
  s.rpcs.plaza_worlds = () => ({ worlds: [{ world: "elm", address: "https://elm:443", population: 3 }] });
  const [elm] = await s.plaza.listWorlds();
  assert.deepEqual(elm, { world: "elm", address: "https://elm:443", population: 3, capacity: 0, current: false, draining: false });
  await s.plaza.switchWorld(elm.address);
  assert.deepEqual([s.line.host, s.take()], ["wss://elm:443", ["despawned Me", "exited town left", "socketChanged"]]);
});

// A kit whose socket the server has closed on purpose stops, and says why.

import assert from "node:assert/strict";
import { test } from "node:test";
import { refuse, Script, SPACE } from "./script.js";

function recordStops(s: Script): string[] {
  const stops: string[] = [];
  s.plaza.on("stateChanged", (state, cause) => state !== "reconnecting" && stops.push(`${state} ${cause?.message ?? ""}`.trim()));
  return stops;
}

// eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- The SDK rejects with the response.
const httpError = (status: number, message: string): Promise<never> => Promise.reject(Response.json({ message }, { status }));

test("under single_socket the older device asks before it dials, and stops", async (t) => {
  const s = await Script.inTown(t);
  const [stops, asked] = [recordStops(s), [] as unknown[]];
  s.singleSocket = true;
  let answer = (): Promise<object> => Promise.reject(new TypeError("fetch failed"));
  s.client.rpc = (_, id, request) => (asked.push([id, (request as { previous: string }).previous]), answer());
  s.line.drop();
  await s.advance(3000);
  assert.deepEqual([asked, stops.splice(0), s.lines.length], [[], ["connected"], 2]);

  s.line.drop();
  await s.advance(3000);
  assert.equal(s.lines.length, 2);
  answer = () => Promise.resolve({});
  await s.advance(10_000);
  assert.deepEqual([asked.at(-1), stops.splice(0), s.lines.length], [["plaza_socket", "socket 1"], ["connected"], 3]);

  answer = () => httpError(409, "taken_over: another device");
  s.line.drop();
  await s.advance(30_000);
  assert.deepEqual([stops, s.lines.length], [["taken_over taken_over: another device"], 3]);
  await s.plaza.resume();
  assert.equal(s.plaza.space?.name, "town");
});

test("a kick, a ban or a deletion closes the kit, however the news comes", async (t) => {
  const ways: Record<string, (s: Script) => unknown> = {
    "kicked: by a notice": (s) => s.presence({ notices: [{ type: "kicked", text: "by a notice" }] }),
    "kicked: on the next socket": (s) => (s.rpcs.plaza_socket = ({ previous }) => (previous === "socket 0" ? refuse("kicked: on the next socket")() : {})),
    "banned: by a match": (s) => s.tell(SPACE, "Removed", { token: "banned", message: "by a match" }),
    "deleted: on reconnecting": (s) => (s.rpcs.plaza_reconnect = refuse("deleted: on reconnecting")),
    "banned: the account is banned": (s) => s.line.deliver({ notifications: { notifications: [{ code: -8, content: "{}" }] } }),
    "deleted: User account not found.": (s) => {
      s.reachable = () => false;
      s.client.sessionRefresh = () => httpError(404, "User account not found.");
    },
  };
  for (const [cause, arrange] of Object.entries(ways)) {
    await t.test(cause, async (t) => {
      const s = await Script.inTown(t);
      const stops = recordStops(s);
      arrange(s);
      s.line.drop();
      await s.advance(30_000);
      assert.deepEqual([stops, s.calls.includes(`join ${SPACE}`), s.line.open], [[`closed ${cause}`], false, false]);
    });
  }
});

test("a call that says that another device has the seat stops the kit", async (t) => {
  const s = await Script.inTown(t);
  await s.play();
  s.rpcs.plaza_leave = refuse("taken_over: not yours");
  await assert.rejects(s.plaza.leaveGame(), { token: "taken_over" });
  assert.equal(s.plaza.state, "taken_over");
});

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Point } from "../../src/index.js";
import { Person, setting, until } from "./harness.js";

const port = setting("VILLAGE_PORT");

describe("in the village", { concurrency: true }, () => {
  test("a portal leads into the player's own instance", async (t) => {
    const ada = await Person.arrive(t, port, "town");
    const entries = ada.log("entered");
    ada.plaza.walkTo({ x: -11.5, y: 0 });
    await until("the house", () => entries.length > 0 && ada.plaza.self);
    assert.deepEqual([ada.plaza.space?.name, ada.plaza.space?.instance, ada.plaza.speed], ["house", ada.id, 4]);
  });

  test("under single_socket the older device stops, and a drop is still mended", async (t) => {
    const phone = await Person.arrive(t, port, "town");
    await phone.recoverFrom(() => phone.device.network.cut());
    const sockets = phone.log("socketChanged");
    await Person.arrive(t, port, undefined, phone.device.account);
    await until("the takeover", () => phone.plaza.state === "taken_over");
    assert.deepEqual(sockets, []);
  });

  test("a second kit on the socket gets a view, and a kick with disconnect closes it", async (t) => {
    const { device } = await Person.arrive(t, port, "town");
    const ada = new Person(device);
    t.after(() => ada.plaza.close());
    await ada.plaza.resume();
    assert.equal(ada.plaza.self?.userId, ada.id);
    const states = ada.log("stateChanged");
    const body = JSON.stringify({ user_id: ada.id, reason: "why", disconnect: true });
    await fetch(`http://127.0.0.1:${port}/v2/rpc/plaza_admin_kick?http_key=defaulthttpkey&unwrap`, { method: "POST", body });
    await until("the stop", () => ada.plaza.state === "closed");
    assert.equal(states.at(-1)?.[1]?.message, "kicked: why");
  });

  test("a seat that server code gives is joined", async (t) => {
    const ada = await Person.arrive(t, port, "town");
    const joins = ada.log("gameJoined");
    ada.plaza.walkTo({ x: 0, y: -20 });
    await until("the battle", () => joins[0]?.[0].status?.game === "battle" && ada.plaza.self?.anchor && !ada.plaza.canMove);
    const foes = (): number => [...ada.plaza.entities].filter(({ name }) => name === "Level 2 Grump").length;
    await until("one foe", () => foes() === 1);
  });

  test("racers steer their own avatars far from the station", async (t) => {
    const racers = [await Person.arrive(t, port, "town"), await Person.arrive(t, port, "town")] as const;
    const [ada, ben] = racers;
    const [corrections, despawns] = [ada.log("corrected"), ben.log("despawned")];
    for (const racer of racers) await racer.plaza.backfill({ game: "race" });
    await until("the start", () => ada.plaza.game?.status?.phase === "playing" && ada.plaza.canMove);
    const start = corrections.at(-1)?.[0].position ?? assert.fail("the game did not place the avatar");
    corrections.length = 0;
    const lane = (seconds: number): Point => ({ x: start.x + 30 * seconds, y: start.y });
    await ada.travel(3.5, lane);
    await ben.seesAt(ada, lane(3.5));
    assert.deepEqual([corrections.length, despawns.filter(([{ userId }]) => userId === ada.id)], [0, []]);
    await ada.plaza.leaveGame();
    await until("the way back", () => corrections.at(-1)?.[0].reason === "game_ended" && ada.plaza.canMove);
  });
});

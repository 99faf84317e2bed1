// Reads what a client was sent, as a JSON list of base64 messages, and prints where Colyseus's own decoder then has
// each player.
import { readFileSync } from "node:fs";
import { SchemaSerializer } from "@colyseus/sdk";

const [JOIN_ROOM, ROOM_STATE, ROOM_STATE_PATCH] = [10, 14, 15];

function replay(messages: string[]): Record<string, { X: number; Y: number }> {
  const serializer = new SchemaSerializer();
  for (const message of messages.map((text) => Buffer.from(text, "base64"))) {
    if (message[0] === JOIN_ROOM) {
      const afterToken = 2 + message[1];
      const afterSerializer = afterToken + 1 + message[afterToken];
      // The length of the reflection is a number of one, two or three bytes.
      const offset = afterSerializer + (message[afterSerializer] < 0x80 ? 1 : message[afterSerializer] - 0xca);
      serializer.handshake(message, { offset });
    } else if (message[0] === ROOM_STATE) {
      serializer.setState(message, { offset: 1 });
    } else if (message[0] === ROOM_STATE_PATCH) {
      serializer.patch(message, { offset: 1 });
    }
  }
  const players = serializer.getState().players as Map<string, { x: number; y: number }>;
  return Object.fromEntries([...players.entries()].map(([id, { x, y }]) => [id, { X: x, Y: y }]));
}

console.log(JSON.stringify(replay(JSON.parse(readFileSync(0, "utf8")) as string[])));

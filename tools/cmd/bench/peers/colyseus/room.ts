// The benchmark's Colyseus server: one room, ten patches a second, and one StateView shared by all viewers in a cell.
// Its cells are Plaza's. Positions are 16-bit centimetres, and inputs are bytes.
import { type Client, Room, Server } from "@colyseus/core";
import { Encoder, schema, type SchemaType, StateView, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const CELL = 3200;
const MARGIN = 200;
const MOVE = 1;

Encoder.BUFFER_SIZE = 4 << 20;

const Player = schema({ name: t.string(), x: t.uint16(), y: t.uint16(), facing: t.uint16() }, "Player");
const State = schema({ players: t.map(Player).view() }, "State");

interface Cell {
  x: number;
  y: number;
  view: StateView;
}

interface Walker {
  client: Client;
  player: SchemaType<typeof Player>;
  cell?: Cell;
}

class Field extends Room {
  override state = new State();
  override patchRate = 100;
  readonly #cells = new Map<number, Cell>();
  readonly #walkers = new Map<Client, Walker>();

  override onCreate(): void {
    this.onMessageBytes(MOVE, (client: Client, bytes: Uint8Array) => {
      const player = this.#walkers.get(client)?.player;
      if (!player) return;
      player.x = bytes[0] | (bytes[1] << 8);
      player.y = bytes[2] | (bytes[3] << 8);
      player.facing = bytes[4] | (bytes[5] << 8);
    });
  }

  override onJoin(client: Client, options: { id: string; name: string; x: number; y: number }): void {
    const walker = { client, player: new Player({ name: options.name, x: options.x, y: options.y, facing: 0 }) };
    this.state.players.set(options.id, walker.player);
    this.#walkers.set(client, walker);
    client.view = this.#rehome(walker)?.view;
  }

  // A shared view has no patch that leads from another, so one who changes cell is sent the new cell's whole state.
  override broadcastPatch(): boolean {
    const movers = [...this.#walkers.values()].filter((walker) => this.#rehome(walker));
    const patched = super.broadcastPatch();
    for (const { client, cell } of movers) {
      client.view = cell?.view;
      this["sendFullState"](client);
    }
    return patched;
  }

  // Returns the walker's new cell, if it has one.
  #rehome(walker: Walker): Cell | undefined {
    const { player, cell: from } = walker;
    const within = (at: number, cell: number): boolean => at >= cell * CELL - MARGIN && at < (cell + 1) * CELL + MARGIN;
    if (from && within(player.x, from.x) && within(player.y, from.y)) return undefined;
    walker.cell = this.#cell(Math.floor(player.x / CELL), Math.floor(player.y / CELL));
    const [before, after] = [from ? this.#around(from) : [], this.#around(walker.cell)];
    for (const cell of before) if (!after.includes(cell)) cell.view.remove(player);
    for (const cell of after) if (!before.includes(cell)) cell.view.add(player);
    return walker.cell;
  }

  #around({ x, y }: Cell): Cell[] {
    return [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => this.#cell(x + dx, y + dy)));
  }

  #cell(x: number, y: number): Cell {
    const cell = this.#cells.get(x * 1000 + y) ?? { x, y, view: new StateView() };
    this.#cells.set(x * 1000 + y, cell);
    return cell;
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("field", Field);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("The room is ready.");

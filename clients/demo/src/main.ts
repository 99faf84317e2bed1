import { Plaza } from "@nakama-plaza/client";
import { signIn } from "./account.js";
import { paintWalls } from "./art/imported.js";
import { flat } from "./art/pen.js";
import { Atlas } from "./atlas.js";
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { type Area, contains, MEADOW, titleOf, toArea } from "./layout.js";
import { Names } from "./names.js";
import { Renderer } from "./renderer.js";
import { Rider } from "./rider.js";
import { Seats } from "./seats.js";
import { compose } from "./stage.js";
import { Chat } from "./ui/chat.js";
import { attempt, byId, closeOnEscape, excuse, setText, toast } from "./ui/dom.js";
import { setUpGames } from "./ui/games.js";
import { Labels } from "./ui/labels.js";
import { createSocket, setUpLink, showBanner } from "./ui/link.js";
import { PartyPanel } from "./ui/party.js";
import { People } from "./ui/people.js";
import { ResultCard } from "./ui/result.js";
import { RoundPanel } from "./ui/round.js";
import { closeSheet, showSheet } from "./ui/sheets.js";
import { Sights } from "./ui/sights.js";
import { Xray } from "./ui/xray.js";
import { Walker } from "./walker.js";

const PANEL_INTERVAL_MS = 150;
/** A frame that took longer than this moves the avatar no further. */
const LONGEST_FRAME_SECONDS = 0.25;

/** How much of the bottom of the screen the round's panel takes. On a low screen it stands aside. */
function pixelsCovered(): number {
  const { height, right } = byId("round").getBoundingClientRect();
  return right > innerWidth / 2 ? height : 0;
}

/** Wires the parts together, and returns what to do on each frame. */
function assemble(plaza: Plaza): (now: number, seconds: number) => void {
  const canvas = byId("town") as HTMLCanvasElement;
  const [camera, layout, names] = [new Camera(), new Atlas(plaza), new Names(plaza)];
  const controls = new Controls(canvas, camera, () => {
    byId("hint").hidden = true;
    showSheet();
    attempt(() => seats.stopWatching());
  });
  const seats: Seats = new Seats(plaza, controls);
  const [walker, rider, sights] = [new Walker(plaza, controls), new Rider(plaza, controls), new Sights(plaza, controls)];
  const [renderer, labels, xray] = [new Renderer(canvas, camera, layout), new Labels(plaza, camera), new Xray(plaza, camera)];
  const chat = new Chat(plaza, labels);
  const [round, result] = [new RoundPanel(plaza, seats, labels, names), new ResultCard(plaza, seats, names)];
  const [people, party] = [new People(plaza, layout, seats, chat), new PartyPanel(plaza, layout, seats, chat)];
  let stage = compose(plaza, layout, seats);
  let [panelsAt, covered] = [0, 0];
  let obstacles: Area[] = [];

  setText(byId("own-name"), plaza.session.username ?? "");
  setUpGames(plaza, layout, seats, sights);
  closeOnEscape(closeSheet, () => chat.close(), () => result.close(), () => {
    attempt(() => seats.stopWatching());
    return true;
  });
  attempt(() => people.start());
  seats.onEvent((status, event) => round.announce(stage, status, event));
  plaza.on("obstaclesChanged", (all) => (obstacles = [...all.values()].map(toArea)));
  plaza.on("refused", (error) => {
    // The round's panel tells of a game's inputs, and the banner of the link. "left" is for a move that was under way at a portal.
    if (error.input === undefined && plaza.state === "connected" && error.token !== "left") toast(excuse(error));
  });

  return (now, seconds) => {
    const here = layout.spaces.find(({ name }) => name === plaza.space?.name);
    const position = (rider.onDeck ?? plaza.self)?.position ?? stage.focus;
    const direction = controls.direction(position);
    seats.step(position, direction);
    rider.update(direction, seconds);
    if (here && plaza.canMove && !plaza.game) walker.update(controls.direction(position), seconds);

    // Between two spaces, the last picture stays.
    if (!(here && plaza.self) && !plaza.game) return;
    stage = compose(plaza, layout, seats, rider.onDeck);
    camera.follow(stage.focus, plaza.game || seats.watch ? covered : 0, seconds);
    renderer.draw(stage, now / 1000, (pen) => {
      if (stage.plan === here) paintWalls(pen, obstacles, "#e2765f");
      xray.drawOnGround(pen, stage.plan);
      if (!controls.target) return;
      if (plaza.path) pen.line("#d9573f40", 0.16, flat([...plaza.path.points]));
      pen.ring("#d9573fb0", 0.14, controls.target.x, controls.target.y, 0.55 + 0.1 * Math.sin(now / 120));
    });
    labels.place(stage);

    if (now - panelsAt < PANEL_INTERVAL_MS) return;
    panelsAt = now;
    setText(byId("place-name"), titleOf(stage.plan));
    setText(byId("street"), stage.plan.triggers?.find((area) => contains(area, stage.focus))?.props.title ?? "");
    for (const panel of [round, result, people, party]) panel.update(stage);
    sights.update(seats.watch !== undefined);
    covered = pixelsCovered();
    xray.update(here ?? MEADOW, position, now);
  };
}

async function main(): Promise<void> {
  const [{ client, session }] = await Promise.all([signIn(), document.fonts.load("600 1em Fredoka")]);
  const socket = createSocket(client);
  await socket.connect(session, false);
  const plaza = new Plaza(client, session, socket, { axes: "plaza", followLevel: true, createSocket });
  const frame = assemble(plaza);
  const enterTown = async (): Promise<void> => {
    if (!plaza.space) await plaza.enter();
  };
  setUpLink(plaza, enterTown);
  await plaza.resume();
  await enterTown();
  showBanner("");

  let last = performance.now();
  const loop = (): void => {
    requestAnimationFrame(loop);
    const now = performance.now();
    frame(now, Math.min((now - last) / 1000, LONGEST_FRAME_SECONDS));
    last = now;
  };
  loop();
}

main().catch((error: unknown) => {
  console.error(error);
  showBanner("The town cannot be reached.", { label: "Try again", run: () => location.reload() });
});

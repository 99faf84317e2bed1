// Three visitors in Chromium, against the server and the demo that tools/e2e/demo_test.go starts. Ada has a mouse, Ben a
// keyboard, and Cy a phone.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { nakamaHost, operate, PATIENCE_MS, PIXELS_PER_METRE, prepare, restart, sendBots, until, url, Visitor } from "./visitor.js";

const DESKTOP = { viewport: { width: 940, height: 720 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
/** What the browser itself logs of a name that is taken, and of a server that is down. */
const EXPECTED_ERRORS = /status of 409|WebSocket connection to|ERR_CONNECTION/;
const ICONS: Record<string, string> = { fire: "🔥", leaf: "🌿", water: "💧" };

async function assertFits({ page }: Visitor): Promise<void> {
  const outside = await page.locator("button:visible, input:visible").evaluateAll((controls) => controls.filter((control) => {
    const { left, right, bottom } = control.getBoundingClientRect();
    return left < 0 || right > innerWidth || (bottom > innerHeight && !control.closest(".sheet"));
  }).map(({ outerHTML }) => outerHTML));
  assert.deepEqual(outside, []);
  assert.ok(await page.locator("#place-name").evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth), "the place's name is cut short");
}

/** Plays a visitor's cards as fast as their turn comes, and gets up as soon as they have won. */
function playOut({ page }: Visitor): Promise<void> {
  return page.evaluate(() => new Promise<void>((done) => {
    const timer = setInterval(() => {
      const [round, press] = [document.querySelector<HTMLElement>("#round"), (selector: string) => round?.querySelector<HTMLElement>(selector)?.click()];
      if (round?.textContent.includes("You won")) press(".row button");
      if (!round?.querySelector(".sent")) press(".playing-card:not(.waiting)");
      if (document.querySelector<HTMLElement>("#result")?.hidden) return;
      clearInterval(timer);
      done();
    }, 50);
  }));
}

/** Each step builds on the last, so the first that fails ends the story. With DEMO_SHOTS, that folder gets a picture of each page after each step. */
function storyIn(t: TestContext, browser: Browser): (name: string, body: () => Promise<void>) => Promise<void> {
  let count = 0;
  return async (name, body) => {
    let passed = false as boolean;
    await t.test(name, async () => {
      await body();
      passed = true;
    });
    const [pages, folder] = [browser.contexts().flatMap((context) => context.pages()), process.env.DEMO_SHOTS];
    count++;
    if (folder) await Promise.all(pages.map((page, i) => page.screenshot({ path: `${folder}/${count}-${i}.png` })));
    if (!passed) assert.fail(`stopped at "${name}", with: ${JSON.stringify(await Promise.all(pages.map((page) => page.locator("body").innerText())), null, 1)}`);
  };
}

test("a visit to the town", async (t) => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  t.after(() => browser.close());
  const step = storyIn(t, browser);
  const [hosts, faults] = [new Set<string>(), [] as string[]];
  let laneFrames = 0;
  const arrive = async (options: BrowserContextOptions): Promise<Visitor> => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript(prepare);
    context.on("request", (request) => hosts.add(new URL(request.url()).host));
    context.on("page", (page) => page.on("websocket", (socket) => {
      hosts.add(new URL(socket.url()).host);
      if (socket.url().endsWith("/plaza/lane")) socket.on("framereceived", ({ payload }) => (laneFrames += Number(typeof payload !== "string")));
    }));
    context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
    // What the Content-Security-Policy blocks is logged as an error, and so is a handler that throws.
    context.on("console", (message) => {
      if (message.type() === "error" && !EXPECTED_ERRORS.test(message.text())) faults.push(message.text());
    });
    const page = await context.newPage();
    await page.goto(url);
    return Visitor.on(page);
  };

  const ada = await arrive(DESKTOP);
  await ada.choose("people");
  const [secondTab] = await Promise.all([ada.page.context().waitForEvent("page"), ada.page.getByRole("link", { name: "Open a second tab" }).click()]);
  const ben = await Visitor.on(secondTab);
  ben.byKeyboard = true;

  await step("a second tab is another player, who becomes a friend and comes online", async () => {
    assert.notEqual(ben.name, ada.name);
    await ada.press("Accept");
    await Promise.all([ada.reads("#toasts", `${ben.name} is online`), ben.reads("#toasts", `${ada.name} is online`)]);
    await ada.reads("#people", "in Lantern Town");
  });

  await step("they see each other walk, and one jumps to the other", async () => {
    const before = await ada.wayTo(ben);
    await ben.holdKey("ArrowDown", "Ben to walk off", async () => {
      const way = await ada.wayTo(ben);
      return way.y > before.y + 3 && way.length > 6;
    });
    await ben.choose("people", "Jump to");
    await until("Ben to land", async () => (await ada.wayTo(ben)).length < 2.5 && (await ben.wayTo(ada)).length < 2.5);
  });

  await step("markup in speech stays text, and an emote shows", async () => {
    const line = `<img src=x onerror="alert(1)"><b>hi</b> &amp;`;
    await ada.write(line);
    const bubble = await ben.labelOf(ada).locator(".bubble").evaluate((element) => [element.textContent, element.childElementCount]);
    assert.deepEqual(bubble, [line, 0]);
    await ben.button("Wave").click();
    await ada.reads(".bubble", "👋");
  });

  await step("the cards' elements can be told apart, on a system with no emoji too", async () => {
    const pictures = await ada.page.evaluate(async (icons) => {
      const font = `32px ${getComputedStyle(document.body).fontFamily}`;
      await document.fonts.load('32px "Noto Emoji"', icons.join(""));
      return icons.map((icon) => {
        const canvas = document.createElement("canvas");
        Object.assign(canvas.getContext("2d") ?? {}, { font });
        canvas.getContext("2d")?.fillText(icon, 0, 40);
        return canvas.toDataURL();
      });
    }, Object.values(ICONS));
    assert.equal(new Set(pictures).size, 3);
  });

  await step("Enter after a click on an emote goes to the chat box", async () => {
    await ben.page.keyboard.press("Enter");
    assert.equal(await ben.page.evaluate(() => document.activeElement?.id), "line");
    await ben.page.keyboard.press("Escape");
  });

  await step("friends write to each other", async () => {
    await ben.choose("people", new RegExp(ada.name), "Message");
    await ben.page.keyboard.type("<i>Psst</i>\n");
    await ada.reads("#people", "new message");
    await ada.choose("people", new RegExp(ben.name), "Message");
    await ada.reads("#thread", `${ben.name}: <i>Psst</i>`);
    await ada.write("What?");
    await ben.reads("#thread", `You: <i>Psst</i>${ada.name}: What?`);
    for (const { page } of [ada, ben]) await page.keyboard.press("Escape");
  });

  await step("a report reaches the operators, with what was said", async () => {
    await ada.choose("people", new RegExp(ben.name), "Report");
    await ada.page.getByLabel("What happened?").selectOption("Spam");
    await ada.page.getByLabel("Anything to add?").pressSequentially("was sad\n");
    await ada.reads("#toasts", "Your report has been sent");
    const reports = await operate("reports", { username: ben.name });
    for (const part of ['"spam"', '"was sad"', "Psst"]) assert.ok(reports.includes(part), reports);
  });

  await step("the switch shows what is in view, its cost, and that it comes on the lane", async () => {
    await ada.page.getByRole("switch").click();
    await ben.press("Cheer");
    await ada.reads("#xray", /\d in view.*\n[1-9]\d* bytes a second, on the lane/);
    assert.ok(laneFrames > 0);
    await ada.page.getByRole("switch").click();
  });

  const cy = await arrive(PHONE);
  await step("a tap walks on a phone, whose controls fit its screen", async () => {
    const before = await ada.wayTo(cy);
    await cy.page.touchscreen.tap(180, 490);
    await until("Cy to walk", async () => (await ada.wayTo(cy)).y > before.y + 2);
    for (const sheet of ["people", "party", "games"] as const) {
      await cy.choose(sheet);
      await assertFits(cy);
    }
  });

  await step("two play tag while the third watches from afar", async () => {
    for (const player of [ada, cy]) await player.play("tag");
    await ben.choose("games", "Watch");
    await ben.reads("#round", new RegExp(`Watching · (${ada.name}|${cy.name}) is It`));
    const gap = async (): Promise<number> => Math.abs((await ben.spotOf(ada)).y - (await ben.spotOf(cy)).y);
    await ada.holdKey("KeyW", "the watcher to see Ada run", async () => (await gap()) > 2 * PIXELS_PER_METRE);
    await ben.press("Stop watching");
  });

  await step("a whistle brings a dog, and a bench takes a sitter", async () => {
    await ben.choose("games", "Walk to the bench");
    await ben.press("Sit down");
    await ben.reads("#ride", "On a bench");
    await ben.choose("games", "Whistle");
    await ben.reads("#labels", "Your dog");
  });

  await step("a path leads from the bench to the ferry, which carries a passenger who walks on its deck", async () => {
    await ben.choose("games", "Walk to the ferry");
    await ben.press("Board");
    await ben.reads("#ride", "Moored");
    await ben.holdKey("KeyD", "Ben to reach the bow", async () => ((await ben.onServer()).place?.at[0] ?? 0) > 14);
    await ben.press("Cast off");
    await until("the ferry to carry Ben off", async () => ((await ben.onServer()).place?.at[0] ?? 0) > 20);
    await ben.press("Get off");
    await ben.page.locator("#ride", { hasText: "On the ferry" }).waitFor({ state: "hidden" });
    assert.equal(await ben.page.locator("footer:focus-within").count(), 1, "the focus has gone with the button");
  });

  await step("the Games menu sends nobody into a round of tag that is well under way", async () => {
    await until("the round to run down", async () => !(await ada.shows("#round .clock", /^(29|[34]\d) s/)));
    await ben.play("tag");
    await ben.reads("#round", "Waiting for players");
    for (const player of [ben, ada, cy]) await player.leave();
  });

  await step("a jump to a friend in a duel arrives at the table, and shows no hand", async () => {
    for (const player of [ada, cy]) await player.play("duel");
    await ben.choose("people");
    await ben.reads("#people", "playing Duel");
    await ben.choose("people", "Jump to");
    await ben.reads("#round", /Duel at West Table.*Watching.*to (attack|answer)/);
    const [x, y] = (await ben.onServer()).place?.at ?? [0, 0];
    assert.ok(Math.hypot(x + 13, y - 6) < 2.1, `he is at ${x}, ${y}`);
    assert.deepEqual([await ben.cards.count(), await ben.shows("#toasts", "cannot watch")], [0, false]);
    await assertFits(cy);
  });

  const whoseTurn = async (to: string): Promise<[Visitor, Visitor]> => {
    await ben.reads("#round", `to ${to}`);
    const order: [Visitor, Visitor] = (await ben.shows("#round", `${ada.name} to ${to}`)) ? [ada, cy] : [cy, ada];
    await order[0].reads("#round", `Your turn to ${to}`);
    return order;
  };
  await step("a card out of turn is refused in a sentence", async () => {
    const [attacker, other] = await whoseTurn("attack");
    await other.cards.first().click();
    await other.reads("#toasts", /^(.*\.)?It is not your turn\.$/);
    await attacker.cards.first().click();
  });

  await step("a card that is played while the link is down answers on return, for all to see", async () => {
    const [player, other] = await whoseTurn("answer");
    const paused = await ben.record("#round small");
    const [element = "", power = ""] = await player.page.evaluate(() => {
      const card = document.querySelector<HTMLElement>(".playing-card:last-child");
      document.querySelector<HTMLElement>("#drop")?.click();
      card?.click();
      return card?.ariaLabel?.split(" ") ?? [];
    });
    await Promise.all([player.reads("#toasts", "will be played when you are back"), player.reads("#toasts", "right where you were")]);
    for (const visitor of [other, ben]) await visitor.reads(".exchange", new RegExp(`${player.name} answered \\D+\\d with ${ICONS[element] ?? ""}${power}`));
    assert.match((await paused()).join(), /Paused/);
  });

  await step("the passer-by takes a seat and has it still after a reload, and a friend's row does not flicker", async () => {
    await ben.press("Play", "#round");
    await ada.choose("people");
    await ada.reads("#people", "playing Duel");
    const row = await ada.record("#people .row");
    await ben.page.reload();
    assert.equal((await Visitor.on(ben.page)).name, ben.name);
    await ben.cards.first().waitFor();
    await ada.reads("#round", /to (attack|answer)/);
    assert.deepEqual(await row(), [`${ben.name}playing Duel`]);
    await ada.page.keyboard.press("Escape");
    await ben.leave();
  });

  await step("a winner who leaves while the result is shown keeps their name", async () => {
    const panel = await ben.record("#round");
    await Promise.all([playOut(ada), playOut(cy)]);
    await ben.reads("#round", "Nobody is playing");
    const results = (await panel()).filter((text) => /won!|draw!/.test(text));
    assert.ok(results.length > 0);
    for (const text of results) assert.ok(text.includes(ada.name) && text.includes(cy.name) && !text.includes("Bot"), text);
  });

  await step("the last game is replayed with the player's own hand", async () => {
    await until("the round to be stored", async () => (await operate("history", { username: ada.name })).includes('"duel"'));
    await ada.press("Watch replay");
    await ada.reads("#round", /Replay · .*to (attack|answer)/);
    await until("her hand", async () => (await ada.cards.count()) === 4);
    await ada.page.keyboard.press("Escape");
    await ada.reads("#result", "Play again");
    await ada.choose("games");
    await ada.reads("#games", new RegExp(`Your last gameDuel.*with .*${cy.name}.*Replay`));
    await ada.page.keyboard.press("Escape");
  });

  await step("the same two play again", async () => {
    for (const player of [ada, cy]) await player.press("Play again");
    for (const player of [ada, cy]) await player.cards.first().waitFor();
    await ada.reads("#round .sides", cy.name);
  });

  await step("a game that ends while its player is offline shows its result on return", async () => {
    await ada.unplug();
    await ada.reads("#banner", "Your seat is held for 60 s");
    await cy.reads("#round", "Paused");
    await cy.leave();
    await ben.reads("#round", "Nobody is playing");
    await ada.plugIn();
    await ada.reads("#result", "You won!");
    await ada.page.keyboard.press("Escape");
    await ada.page.locator("#result").waitFor({ state: "hidden" });
  });

  await step("a jump to a friend whose round is off the map shows that round", async () => {
    await ada.play("team duel");
    await ben.choose("games");
    await ben.reads("#games", /Team duel\d seated · waiting for players/);
    await ben.choose("people");
    await ben.reads("#people", "playing Team duel");
    await ben.choose("people", "Jump to");
    await ben.reads("#round", new RegExp(`Team duel.*Watching.*${ada.name}`));
    await ada.leave();
  });

  await step("a party forms by its code and by an invitation, and chats", async () => {
    await ada.choose("party", "Start a party");
    await cy.choose("party");
    await cy.page.getByLabel("A party's code").fill("nosuch1");
    await cy.choose("party", "Join");
    await cy.reads("#toasts", "No party has that code.");
    await cy.page.getByLabel("A party's code").fill(((await ada.page.locator(".code").textContent()) ?? "").toLowerCase());
    await cy.choose("party", "Join");
    await ada.choose("people", new RegExp(ben.name), "Invite to party");
    await ben.choose("party", "Join party", "Party chat");
    await ben.write("Hello, all");
    await cy.choose("party", "Party chat");
    await cy.reads("#thread", `${ben.name}: Hello, all`);
    await cy.press("Close", "#thread");
    await ben.choose("party", "Leave party");
    await ada.choose("party");
    await ada.page.locator("#party .row", { hasText: ben.name }).waitFor({ state: "hidden" });
  });

  await step("in a lobby they pick sides, and play once both are ready", async () => {
    await ada.choose("party", "Team duel");
    await cy.press("Join this side");
    await ada.reads(".side", new RegExp(`You.*${cy.name}|${cy.name}.*You`));
    await ada.press("Start now");
    await ada.reads("#toasts", "Each side needs a player first.");
    await ada.press("Join this side");
    await cy.press("Ready");
    await ada.reads("#round", `✅ ${cy.name}`);
    await assertFits(cy);
    await ada.press("Ready");
    await cy.reads("#round", /Private · (Get ready|.*to attack).*Fire beats leaf/);
  });

  await step("a jump to a friend whose round is private and off the map says so", async () => {
    await ben.choose("people");
    await ben.reads("#people", "playing Team duel");
    await ben.choose("people", "Jump to");
    await ben.reads("#toasts", `${ada.name} is in a round that you cannot watch`);
    for (const player of [ada, cy]) await player.leave();
  });

  await step("the leader takes the party to the arcade, in one step of a friend's row", async () => {
    await ben.choose("people");
    await ben.reads("#people", "in Lantern Town");
    const row = await ben.record("#people .row");
    await ada.choose("party", "The Arcade");
    await Promise.all([cy.reads("#place", "The Arcade"), ben.reads("#people", "in The Arcade")]);
    assert.deepEqual(await row(), [`${ada.name}in Lantern TownJump to`, `${ada.name}in The ArcadeJump to`]);
  });

  await step("the party takes a table for itself, at which a stranger gets no seat", async () => {
    await ada.walkTo(-9, 2);
    await ada.press("Play in private with your party");
    await cy.reads("#round", /🔒 Duel at Red Table/);
    await ben.choose("people", "Jump to");
    await ben.reads("#round", "Watching a private round");
    assert.equal(await ben.button("Play", "#round").count(), 0);
    for (const player of [ada, cy]) await player.leave();
  });

  await step("an operator's announcement stays text, and a kick says so", async () => {
    await operate("announce", { text: "<b>Closing</b> soon" });
    await cy.reads("#toasts", "<b>Closing</b> soon");
    await operate("kick", { username: cy.name });
    await cy.reads("#banner", "You were sent out of town.");
    await operate("kick", { username: ben.name, disconnect: true });
    await ben.reads("#banner", "An operator has ended your visit.");
    await Promise.all([ben.page.close(), cy.page.close()]);
  });

  await step("Play in the very middle of a table gives a seat, and one of 12 bots comes to it", async () => {
    await sendBots();
    await ada.reads("#round", "Nobody is playing");
    await ada.walkTo(-9, 2);
    await ada.press("Play", "#round");
    await ada.reads("#round .sides", /Bot\d/);
    await ada.reads("#round", /to (attack|answer)/);
  });

  await step("the duel with the bot goes on after a restart", async () => {
    const panel = await ada.record("#round small");
    await restart();
    await ada.plugIn();
    await until("the bot to play a card", async () => {
      await ada.page.evaluate(() => document.querySelector<HTMLElement>(".playing-card:not(.waiting, .sent)")?.click());
      return /Get ready.*Bot\d to answer.*Bot\d to attack|Get ready.*Bot\d to attack.*Your turn to answer/.test((await panel()).join());
    });
    await ada.leave();
  });

  await step("a player who stays offline past the grace is told that the seat is gone", async () => {
    await restart("PLAZA_REJOIN_GRACE=1s");
    await ada.plugIn();
    await ada.play("team duel");
    await ada.unplug();
    await ada.reads("#banner", "your seat is probably gone");
    await until("the seat to open", async () => !(await ada.onServer()).seat);
    await Promise.all([ada.reads("body", "You were away too long, and your seat is gone."), ada.plugIn()]);
  });

  await step("nothing went to another host, and nothing went wrong", async () => {
    assert.deepEqual([...hosts].sort(), [new URL(url).host, nakamaHost].sort());
    assert.deepEqual(faults, []);
    const policy = (await ada.page.request.get(url)).headers()["content-security-policy"];
    assert.match(policy ?? "", /^default-src 'self';/);
  });
});

import { toPlazaError } from "./errors.js";
import type { Player } from "./player.js";
import type { Portal } from "./wire/messages.js";

/** The portal that the avatar has stepped into, until it is through or has been refused. A drop ends neither. */
export class PortalOffer {
  #portal: Portal | undefined;
  #following = false;

  constructor(private readonly player: Player) {}

  take(portal: Portal): void {
    this.#portal = portal;
    this.follow();
  }

  forget(): void {
    this.#portal = undefined;
  }

  follow(): void {
    const { link, travel } = this.player;
    const portal = this.#portal;
    if (!portal || this.#following || link.state !== "connected") return;
    this.#following = true;
    const finish = (settled: boolean): void => {
      this.#following = false;
      if (settled && this.#portal === portal) this.forget();
    };
    const entering = travel.enter(portal);
    entering.then(() => finish(true), (failure: unknown) => finish(toPlazaError(failure).token !== "disconnected"));
    travel.unasked(entering);
  }
}

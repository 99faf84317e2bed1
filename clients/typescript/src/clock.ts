import { clamp } from "./motion.js";

const SAMPLES_KEPT = 8;
/** A small change of the estimate is eased in at this rate, so that nothing on the screen jerks. */
const SLEW = 0.02;
const STEP_ABOVE_MS = 500;
const SLEEP_ABOVE_MS = 1000;

/** The local time, and an estimate of the server's. All are in milliseconds. */
export class Clock {
  roundTrip = 0;
  #steady = performance.now();
  #wall = Date.now();
  #slept = 0;
  /** Server time less local time: what is shown, and what that is moving toward. */
  #offset = 0;
  #target: number | undefined;
  #slewedAt = 0;
  #samples: { roundTrip: number; offset: number }[] = [];

  /** Never goes back, and counts the time asleep, which `performance.now` does not on every system. */
  now(): number {
    const [steady, wall] = [performance.now(), Date.now()];
    const missed = wall - this.#wall - (steady - this.#steady);
    if (missed > SLEEP_ABOVE_MS) this.#slept += missed;
    [this.#steady, this.#wall] = [steady, wall];
    return steady + this.#slept;
  }

  serverTime(): number {
    const now = this.now();
    this.#offset += clamp((this.#target ?? this.#offset) - this.#offset, (now - this.#slewedAt) * SLEW);
    this.#slewedAt = now;
    return now + this.#offset;
  }

  /** Takes the time in a message. The server's clock is at least that by now. */
  note(serverTime: number): void {
    const offset = serverTime - this.now();
    if (this.#target === undefined) this.#offset = this.#target = offset;
    else if (offset > this.#target) this.#aim(offset);
  }

  /** Takes the answer to a ping. The quickest of the last few says most about the server's clock. */
  measure(roundTrip: number, serverTime: number): void {
    this.roundTrip = roundTrip;
    const sample = { roundTrip, offset: serverTime + roundTrip / 2 - this.now() };
    this.#samples = [...this.#samples.slice(1 - SAMPLES_KEPT), sample];
    this.#aim(this.#samples.reduce((best, next) => (next.roundTrip <= best.roundTrip ? next : best)).offset);
  }

  /** Lets the next ping alone set the estimate. */
  doubt(): void {
    this.#samples = [];
  }

  /** Starts afresh, for a server whose clock may be another. */
  forget(): void {
    this.doubt();
    this.#target = undefined;
  }

  #aim(offset: number): void {
    this.serverTime();
    this.#target = offset;
    if (Math.abs(offset - this.#offset) > STEP_ABOVE_MS) this.#offset = offset;
  }
}

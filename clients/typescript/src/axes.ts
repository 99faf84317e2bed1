import { PlazaError } from "./errors.js";
import { each, MAX_COORDINATE, turn, wrapDegrees } from "./motion.js";
import type { AxesName, Point, Vector } from "./types.js";
import type { Vec } from "./wire/messages.js";

const RADIANS = Math.PI / 180;

interface Convention {
  toEngine(v: Vec): Vec;
  toWire(v: Vec): Vec;
  facingToEngine(degrees: number): number;
  facingToWire(facing: number): number;
}

// Subtracting from 0 keeps -0 out of what a game sees.
const flipY = ({ x, y, z }: Vec): Vec => ({ x, y: 0 - y, z });

const conventions: Record<AxesName, Convention> = {
  three: {
    toEngine: ({ x, y, z }) => ({ x, y: z, z: 0 - y }),
    toWire: ({ x, y, z }) => ({ x, y: 0 - z, z: y }),
    facingToEngine: (degrees) => turn(-90, degrees) * RADIANS,
    facingToWire: (facing) => facing / RADIANS - 90,
  },
  "2d": {
    toEngine: flipY,
    toWire: flipY,
    facingToEngine: (degrees) => turn(degrees, 0) * RADIANS,
    facingToWire: (facing) => -facing / RADIANS,
  },
  plaza: { toEngine: (v) => v, toWire: (v) => v, facingToEngine: wrapDegrees, facingToWire: (facing) => facing },
};

/** Converts between the wire's axes and units and the engine's, and refuses what the wire cannot carry. */
export class Axes {
  readonly #convention: Convention;
  readonly #centimetresPerUnit: number;

  constructor(name: AxesName = "three", unitsPerMetre = 1) {
    if (!Object.hasOwn(conventions, name)) throw new PlazaError("bad_request", `axes is "${name}", and must be "three", "2d" or "plaza"`);
    if (!(unitsPerMetre > 0 && unitsPerMetre < Infinity)) throw new PlazaError("bad_request", "unitsPerMetre must be above 0");
    this.#convention = conventions[name];
    this.#centimetresPerUnit = 100 / unitsPerMetre;
  }

  toEngine(v: Vec): Vector {
    return each(this.#convention.toEngine(v), (axis) => this.lengthToEngine(axis));
  }

  toWire(name: string, { x, y, z = 0 }: Point): Vec {
    return this.#convention.toWire(each({ x, y, z }, (axis) => this.lengthToWire(name, axis)));
  }

  lengthToEngine(centimetres: number): number {
    return centimetres / this.#centimetresPerUnit;
  }

  lengthToWire(name: string, units: number): number {
    const centimetres = units * this.#centimetresPerUnit;
    if (Math.abs(centimetres) <= MAX_COORDINATE) return centimetres;
    throw new PlazaError("bad_request", `${name} has the value ${units}, which is not within ${this.lengthToEngine(MAX_COORDINATE)} of zero`);
  }

  facingToEngine(degrees: number): number {
    return this.#convention.facingToEngine(degrees);
  }

  facingToWire(facing: number): number {
    const degrees = wrapDegrees(this.#convention.facingToWire(facing));
    if (Number.isNaN(degrees)) throw new PlazaError("bad_request", `facing is ${facing}, and must be a finite number`);
    return degrees;
  }
}

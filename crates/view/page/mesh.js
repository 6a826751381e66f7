// Coloured quadrilaterals, which is how all data are drawn.

/** The numbers for each: four corners in order around it, its value, and 1 if it is grey. */
export const STRIDE = 10;

export class Mesh {
  length = 0;
  numbers = new Float32Array(256 * STRIDE);

  /** Adds four corners, given as eight numbers. Any that is not a number leaves them out. */
  add(corners, value, isGrey = false) {
    if (!corners.every(Number.isFinite)) return;
    const at = this.length++ * STRIDE;
    if (at === this.numbers.length) {
      const old = this.numbers;
      this.numbers = new Float32Array(2 * at);
      this.numbers.set(old);
    }
    this.numbers.set(corners, at);
    this.numbers[at + 8] = value;
    this.numbers[at + 9] = isGrey ? 1 : 0;
  }

  addBox(left, bottom, right, top, value, isGrey) {
    this.add([left, bottom, right, bottom, right, top, left, top], value, isGrey);
  }

  /** Adds the echoes of one record. `ground` is grey, colour or hide; by default only velocity has grey. */
  addEchoes(record, parameter, ground, corners) {
    const greysGround = ground === "grey" || (ground !== "colour" && parameter === "velocity");
    for (const [gate, value, isGround] of record.values[parameter]) {
      if (!(isGround && ground === "hide")) this.add(corners(gate), value, isGround && greysGround);
    }
  }
}

/** Wraps a function so that it runs again only when an argument is another than last time. */
export function remembered(make) {
  let last, made;
  return (...given) => {
    if (!last || given.some((argument, index) => argument !== last[index]))
      [last, made] = [given, make(...given)];
    return made;
  };
}

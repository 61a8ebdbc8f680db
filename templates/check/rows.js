// The lines of an export, and the shape of each event that the checks read.
/* exported parseRow, fromJson, isWellFormed, isRoll, isSeeded, MOST_LINE */

/**
 * @typedef {object} Row
 * @property {number} seq
 * @property {number} action
 * @property {string} at
 * @property {string} kind
 * @property {number} version
 * @property {any} body undefined if it is not JSON
 * @property {string} hash
 *
 * @typedef {object} Roll
 * @property {number} sides
 * @property {number[]} faces
 * @property {string} purpose
 * @property {number} [stream]
 * @property {number} [draw]
 * @property {number} [from]
 * @property {boolean} [was_typed]
 * @property {object} [origin]
 */

/** Characters in one line. */
const MOST_LINE = 32 * 1024 * 1024;

const HEAD = /^\{"seq":(\d{1,15}),"action":(\d{1,15}),"at":("(?:[^"\\]|\\.){0,200}"),"kind":("(?:[^"\\]|\\.){0,200}"),"version":(\d{1,10}),"body":/;
const TAIL = /^,"hash":"([0-9a-f]{64})"\}$/;
const TAIL_LENGTH = ',"hash":""}'.length + 64;

/** @param {string} text */
const fromJson = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

/**
 * A row, and the text that its hash covers. The body is cut out of the line and never written
 * again from its value, as that could spell it another way.
 * @param {string} line
 * @returns {{ row: Row, hashed: string } | undefined}
 */
const parseRow = (line) => {
  const head = HEAD.exec(line), tail = TAIL.exec(line.slice(-TAIL_LENGTH));
  if (!head || !tail) return undefined;
  const [seq, action, version] = [Number(head[1]), Number(head[2]), Number(head[5])];
  const at = fromJson(head[3]), kind = fromJson(head[4]), written = line.slice(head[0].length, -TAIL_LENGTH);
  // A body that could not stand in a line byte for byte is exported as a string.
  const stored = written.startsWith('"') ? fromJson(written) : written;
  if (at === undefined || kind === undefined || stored === undefined) return undefined;
  return {
    row: { seq, action, at, kind, version, body: fromJson(stored), hash: tail[1] },
    hashed: `${seq}\n${action}\n${at}\n${kind}\n${version}\n${stored}`,
  };
};

/** @param {any} value */
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
/** @param {any} value */
const isCountOrAbsent = (value) => value === undefined || isCount(value);
/** @type {(value: any, bytes: number) => boolean} */
const isHex = (value, bytes) => typeof value === "string" && value.length === 2 * bytes && /^[0-9a-f]*$/i.test(value);

/** @param {any} body */
const isRoll = (body) =>
  isCount(body?.sides) && body.sides < 2 ** 32 && typeof body.purpose === "string" &&
  Array.isArray(body.faces) && body.faces.every(isCount) &&
  [body.stream, body.draw, body.from].every(isCountOrAbsent) &&
  [body.stream, body.draw, body.from].filter(isCount).length <= 1;

/** @param {Roll} roll */
const isSeeded = (roll) => roll.stream !== undefined || roll.draw !== undefined;

/** @type {Map<string, (body: any) => boolean>} */
const SHAPES = new Map([
  ["declared", (body) => isCount(body.revision) && isCountOrAbsent(body.redoes)],
  ["sent", (body) => (body.nonce === undefined || isHex(body.nonce, 16)) && isCountOrAbsent(body.player)],
  ["undone", (body) => Array.isArray(body.actions) && body.actions.every(isCount)],
  ["key_sealed", (body) => isCount(body.index) && isHex(body.commitment, 32)],
  ["key_salted", (body) => typeof body.salt === "string"],
  ["key_revealed", (body) => isHex(body.secret, 32)],
  ["key_abandoned", (body) => isCount(body.index)],
  ["rolled", isRoll],
  ["concealed", (body) => isHex(body.digest, 32)],
  ["revealed", (body) => isCount(body.action) && isHex(body.nonce, 32) && typeof body.payload === "string"],
]);

/**
 * Other kinds are the rules' business, and need only be objects.
 * @param {Row} row
 */
const isWellFormed = ({ kind, version, body }) => {
  const fits = SHAPES.get(kind);
  return body instanceof Object && !Array.isArray(body) && (!fits || (version === 1 && fits(body)));
};

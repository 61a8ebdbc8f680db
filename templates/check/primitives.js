// SHA-256 (FIPS 180-4) and ChaCha20 (RFC 8439). A page served over plain http has no crypto.subtle.
/* exported sha256, chachaBlock, seededFaces, toHex, fromHex */

/** @type {bigint[]} */
const PRIMES = [];
for (let number = 2n; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime !== 0n)) PRIMES.push(number);
}

/**
 * The first 32 bits after the point of a prime's root, which is how the standard defines its constants.
 * @param {bigint} prime
 * @param {bigint} degree
 */
const rootBits = (prime, degree) => {
  let root = 0n;
  for (let bit = 1n << 40n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= prime << (32n * degree)) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
};

const FIRST_STATE = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootBits(prime, 2n));
const ROUNDS = Int32Array.from(PRIMES, (prime) => rootBits(prime, 3n));
const UTF8 = new TextEncoder();

// Shared by every call, as a million rows would otherwise spend their time allocating.
const hashState = new Int32Array(8);
const schedule = new Int32Array(64);
let message = new Uint8Array(1024);

/** @type {(word: number, by: number) => number} */
const rotateRight = (word, by) => (word >>> by) | (word << (32 - by));

/** @param {number} start where in `message` the block begins */
const compress = (start) => {
  for (let i = 0, at = start; i < 16; i++, at += 4) {
    schedule[i] = (message[at] << 24) | (message[at + 1] << 16) | (message[at + 2] << 8) | message[at + 3];
  }
  for (let i = 16; i < 64; i++) {
    const early = schedule[i - 15], late = schedule[i - 2];
    const s0 = rotateRight(early, 7) ^ rotateRight(early, 18) ^ (early >>> 3);
    const s1 = rotateRight(late, 17) ^ rotateRight(late, 19) ^ (late >>> 10);
    schedule[i] = schedule[i - 16] + s0 + schedule[i - 7] + s1;
  }
  let a = hashState[0], b = hashState[1], c = hashState[2], d = hashState[3];
  let e = hashState[4], f = hashState[5], g = hashState[6], h = hashState[7];
  for (let i = 0; i < 64; i++) {
    const s1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
    const s0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
    const t1 = (h + s1 + ((e & f) ^ (~e & g)) + ROUNDS[i] + schedule[i]) | 0;
    const t2 = (s0 + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g; g = f; f = e; e = (d + t1) | 0;
    d = c; c = b; b = a; a = (t1 + t2) | 0;
  }
  hashState[0] += a; hashState[1] += b; hashState[2] += c; hashState[3] += d;
  hashState[4] += e; hashState[5] += f; hashState[6] += g; hashState[7] += h;
};

/** @param {...(Uint8Array | string)} parts hashed end to end, with text as UTF-8 */
const sha256 = (...parts) => {
  const most = parts.reduce((sum, part) => sum + 3 * part.length, 72);
  if (most > message.length) message = new Uint8Array(most);
  let length = 0;
  for (const part of parts) {
    if (typeof part === "string") {
      length += UTF8.encodeInto(part, message.subarray(length)).written;
    } else {
      message.set(part, length);
      length += part.length;
    }
  }
  const end = Math.ceil((length + 9) / 64) * 64;
  message.fill(0, length, end)[length] = 0x80;
  for (let at = end - 1, bits = length * 8; bits > 0; at--, bits = Math.floor(bits / 256)) message[at] = bits % 256;
  hashState.set(FIRST_STATE);
  for (let start = 0; start < end; start += 64) compress(start);
  const digest = new Uint8Array(32);
  for (let at = 0; at < 32; at++) digest[at] = hashState[at >> 2] >>> (24 - 8 * (at & 3));
  return digest;
};

/** @type {(x: Uint32Array, a: number, b: number, c: number, d: number) => void} */
const quarterRound = (x, a, b, c, d) => {
  x[a] += x[b]; x[d] = rotateRight(x[d] ^ x[a], 16);
  x[c] += x[d]; x[b] = rotateRight(x[b] ^ x[c], 20);
  x[a] += x[b]; x[d] = rotateRight(x[d] ^ x[a], 24);
  x[c] += x[d]; x[b] = rotateRight(x[b] ^ x[c], 25);
};

/**
 * Sixteen words of key stream. The block counter and the stream have 64 bits each.
 * @param {Uint8Array} key
 * @param {number} stream
 * @param {number} block
 */
const chachaBlock = (key, stream, block) => {
  const start = new Uint32Array(16);
  start.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]);
  for (let at = 0; at < 32; at++) start[4 + (at >> 2)] |= key[at] << (8 * (at & 3));
  start.set([block, block / 2 ** 32, stream, stream / 2 ** 32], 12);
  const x = start.slice();
  for (let round = 0; round < 10; round++) {
    for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
    for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + ((i + 1) & 3), 8 + ((i + 2) & 3), 12 + ((i + 3) & 3));
  }
  return x.map((word, at) => word + start[at]);
};

/** @type {(key: Uint8Array, stream: number, sides: number, count: number) => number[]} */
const seededFaces = (key, stream, sides, count) => {
  // Words past the last whole multiple would favour the low faces.
  const fair = 2 ** 32 - (2 ** 32 % sides), faces = [];
  for (let block = 0; faces.length < count; block++) {
    for (const word of chachaBlock(key, stream, block)) {
      if (word < fair && faces.length < count) faces.push((word % sides) + 1);
    }
  }
  return faces;
};

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @param {Uint8Array} bytes */
const toHex = (bytes) => bytes.reduce((text, byte) => text + HEX_PAIRS[byte], "");

/** @param {string} text known to be hex */
const fromHex = (text) => {
  /** @param {number} at */
  const digit = (at) => (text.charCodeAt(at) & 15) + (text.charCodeAt(at) >> 6) * 9;
  return new Uint8Array(text.length / 2).map((_, at) => digit(2 * at) * 16 + digit(2 * at + 1));
};

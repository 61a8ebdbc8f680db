// Checks an export against the log format, one line at a time.
/* global sha256, chachaBlock, seededFaces, toHex, fromHex, parseRow, isWellFormed, isSeeded, wrongFaces, counted */
/* global MOST_LINE, Tally, Seals, Secrets, Amends */

/**
 * @typedef {string | string[]} Receipts one to a line or entry
 * @typedef {{ after?: string }} Options `after` is the receipt of the row before the export's first
 */

const RECEIPT = /^(\d{1,15})([:~])([0-9a-f]{64})$/;

class Checker {
  /**
   * @param {Receipts} receipts
   * @param {Options} options
   * @param {Row[]} [rows] where to keep the rows, if they are wanted
   */
  constructor(receipts, { after }, rows) {
    this.tally = new Tally();
    this.rows = rows;
    const start = RECEIPT.exec(after ?? `0:${"0".repeat(64)}`);
    /** The last row, and in part of a log an action that is not known until the first is read. */
    this.last = { seq: Number(start?.[1] ?? 0), action: 0, hash: start?.[3] ?? "", kind: "" };
    this.before = this.last.seq;
    this.first = 1;
    this.lines = this.events = this.actions = 0;
    this.rest = "";
    /** Once the chain breaks or an event cannot be read, the dice after it mean nothing. */
    this.isSound = true;
    this.hasStopped = false;
    this.isInANight = false;
    this.seals = new Seals(this.tally, this.before > 0);
    this.amends = new Amends(this.tally, this.before > 0);
    this.secrets = new Secrets(this.tally);
    /** @type {Map<number, Set<string>>} Each receipt without its count, until its row comes. */
    this.receipts = new Map();
    if (start?.[2] !== ":") this.stop("input", "The place to start from is not a plain receipt.");
    else this.readReceipts(typeof receipts === "string" ? receipts.split(/\r\n?|\n/) : receipts);
  }

  /** @type {(check: Finding["check"], message: string) => void} */
  stop(check, message) {
    this.tally.find(check, this.last.action, message);
    this.hasStopped = true;
    this.isSound = false;
  }

  /** @param {string[]} lines */
  readReceipts(lines) {
    for (const [index, line] of lines.entries()) {
      const packed = line.replace(/\s/g, "").toLowerCase(), receipt = RECEIPT.exec(packed);
      if (packed === "" || packed.startsWith("#")) continue;
      const count = Number(receipt?.[1] ?? 0);
      if (!receipt || count === 0) {
        const remedy = "Put each on a line of its own: a number, then : or ~, then 64 letters and digits.";
        return this.stop("input", `Line ${index + 1} of the receipts, "${line.trim().slice(0, 30)}", is not a receipt. ${remedy}`);
      }
      this.receipts.set(count, (this.receipts.get(count) ?? new Set()).add(receipt[2] + receipt[3]));
    }
    if (this.before > 0) this.checkReceipts({ ...this.last, at: "", version: 1, body: {} });
  }

  /** @param {string} text the next piece of the export, cut anywhere */
  feed(text) {
    let from = 0;
    for (let end; !this.hasStopped && (end = text.indexOf("\n", from)) >= 0; from = end + 1) {
      this.line(this.rest + text.slice(from, end));
      this.rest = "";
    }
    this.rest += text.slice(from);
    if (this.rest.length > MOST_LINE && !this.hasStopped) this.line(this.rest);
  }

  /** @param {string} text */
  line(text) {
    this.lines++;
    if (text.length > MOST_LINE) return this.stop("input", `Line ${this.lines} is over the limit of 32 MiB. Ask the GM for a new export.`);
    const line = text.trim(), parsed = parseRow(line);
    if (line === "") return;
    if (!parsed) return this.refuseLine(line);
    const { row, hashed } = parsed;
    if (this.events++ === 0 && this.before > 0) {
      this.first = row.action;
      this.last.action = row.action - 1;
    }
    if (row.kind === "declared") this.actions++;
    this.rows?.push(row);
    this.checkChain(row, hashed);
    if (this.isSound && !isWellFormed(row)) {
      const why = row.version > 1 ? "is from a newer Rollbook, and needs a newer checker" : "cannot be read";
      this.tally.find(row.version > 1 ? "input" : "dice", row.action, `event ${row.seq} ${why}`);
      this.isSound = false;
    }
    if (this.isSound) this.follow(row);
    this.checkReceipts(row);
    this.last = row;
  }

  /** @param {string} line */
  refuseLine(line) {
    if (this.events > 0) return this.stop("chain", `line ${this.lines} is not an event: the file was changed or cut short there`);
    const what = line.startsWith("SQLite format 3") ? "This is the log itself, and not its export." : "This is not a Rollbook export.";
    this.stop("input", `${what} Download the export from the live table, or ask the GM for the file that "rollbook export" writes.`);
  }

  /** @type {(row: Row, hashed: string) => void} */
  checkChain(row, hashed) {
    const { last } = this, due = last.action + (row.kind === "declared" ? 1 : 0);
    /** @type {(action: number, message: string) => void} */
    const broken = (action, message) => {
      this.tally.find("chain", action, message);
      this.isSound = false;
    };
    if (row.seq !== last.seq + 1) {
      // The missing rows end the action before, unless they took a declaration with them.
      const action = row.action === due || row.action === last.action ? last.action : last.action + 1;
      broken(action, `event ${row.seq} comes where ${last.seq + 1} was due: events have been removed or moved`);
    } else if (toHex(sha256(fromHex(last.hash), hashed)) !== row.hash) {
      broken(Math.abs(row.action - last.action) <= 1 ? row.action : due, `event ${row.seq} has been changed or moved: its hash does not fit`);
    } else if (this.isSound && (row.action !== due || due === 0)) {
      broken(due, `event ${row.seq} is numbered as action ${row.action}, out of sequence`);
    }
  }

  /** @param {Row} row */
  follow(row) {
    const { seals, amends, secrets, tally } = this;
    switch (row.kind) {
      case "declared":
        seals.endAction(this.last.action);
        seals.startAction(row);
        return amends.declare(row, this.first);
      case "sent":
        if (this.last.kind !== "declared") return tally.find("dice", row.action, "its nonce does not come straight after its command");
        return seals.sent(row);
      case "night_started": case "night_ended":
        this.isInANight = row.kind === "night_started";
        return undefined;
      case "undone": return amends.undo(row);
      case "key_sealed": return seals.seal(row);
      case "key_salted": return seals.salt(row);
      case "key_revealed": return seals.reveal(row);
      case "key_abandoned": return seals.abandon(row);
      case "concealed": return secrets.conceal(row);
      case "revealed": return secrets.reveal(row, this.first);
      case "rolled": return this.roll(row);
    }
  }

  /** @param {Row} row */
  roll(row) {
    const fault = wrongFaces(row.body);
    if (fault) return this.tally.find("dice", row.action, fault);
    this.amends.roll(row);
    if (isSeeded(row.body)) this.seals.roll(row);
    else if (row.body.from === undefined) this.tally.rolls.typed++;
  }

  /** @param {Row} row */
  checkReceipts(row) {
    for (const receipt of this.receipts.get(row.seq) ?? []) {
      if (receipt[0] === ":" && receipt.slice(1) !== row.hash) this.tally.mismatch(row.seq, row.action);
      // A stored hash vouches for nothing once the chain to it has broken.
      else if (!this.isSound) continue;
      else if (receipt[0] === ":") this.tally.match(row, `${row.seq}${receipt}`);
      else this.seals.holdReceipt(row, receipt.slice(1));
    }
    this.receipts.delete(row.seq);
  }

  checkEnd() {
    const { tally, last } = this;
    if (this.events === 0) return this.stop("input", "The export is empty. Ask the GM for it again.");
    if (this.isSound) this.seals.endAction(last.action);
    for (const [count, receipts] of this.receipts) {
      if (count < this.before) tally.waiting.earlier += receipts.size;
      if (count > last.seq) receipts.forEach((receipt) => tally.later.push(`${count}${receipt}`));
    }
    // Between nights, later receipts are usual: an answer for next week gives one.
    if (tally.later.length > 0 && this.isInANight && tally.findings.length === 0) {
      const remedy = "Get an export from after that night ended. If that one stops short too, its end has been cut off.";
      tally.find("input", last.action, `This export stops in the middle of a night, so your later receipts are not checked yet. ${remedy}`);
    }
  }

  finish() {
    if (!this.hasStopped) this.line(this.rest);
    if (!this.hasStopped) this.checkEnd();
    const { tally, last, isSound } = this;
    this.seals.leave("sealed");
    const matched = [...new Set(tally.matched)].sort((a, b) => parseInt(a) - parseInt(b));
    const vouched = parseInt(matched[matched.length - 1] ?? "0");
    const unchecked = ["The rules: whether totals, damage and other outcomes follow from the dice. \"rollbook audit\" checks those."];
    if (!isSound) unchecked.push("Dice, secrets and receipts from the night of the first fault onwards.");
    else unchecked.push(...tally.unchecked());
    if (this.before > 0) unchecked.push(`The ${counted(this.before, "event")} before this part of the log.`);
    if (tally.findings.length === 0 && vouched < last.seq) {
      unchecked.push(`Whether the log was rewritten or cut${vouched ? ` after event ${vouched.toLocaleString("en")}` : ""}. Only a receipt that you kept can show that.`);
    }
    return {
      ok: tally.findings.length === 0,
      findings: tally.findings.sort((a, b) => a.action - b.action),
      more: tally.more,
      rows: this.rows ?? [],
      events: this.events,
      actions: this.actions,
      rolls: tally.rolls,
      secrets: tally.secrets,
      unchecked,
      receipts: matched,
      /** The same receipts as they were given, sealed or plain. */
      held: tally.held,
      /** Receipts from after the export's last row. */
      later: tally.later,
      /** The receipt of the last row, to keep for next time. */
      last: isSound ? `${last.seq}:${last.hash}` : undefined,
    };
  }
}

/**
 * Text in UTF-8, or in the UTF-16 that Windows PowerShell's > writes.
 * @param {Blob} file
 */
const decoderFor = async (file) => {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8");
};

const PIECE = 1024 * 1024;

const rollbookCheck = {
  /** @type {(exportText: string, receipts?: Receipts, options?: Options) => Verdict} */
  check(exportText, receipts = [], options = {}) {
    const checker = new Checker(receipts, options, []);
    checker.feed(exportText);
    return checker.finish();
  },

  /**
   * As `check`, for a file of any size: it is read piece by piece, and no rows are kept.
   * @type {(file: Blob, receipts?: Receipts, options?: Options, progress?: (part: number) => void) => Promise<Verdict>}
   */
  async checkFile(file, receipts = [], options = {}, progress = () => {}) {
    const checker = new Checker(receipts, options), decoder = await decoderFor(file);
    for (let at = 0; at < file.size && !checker.hasStopped; at += PIECE) {
      checker.feed(decoder.decode(await file.slice(at, at + PIECE).arrayBuffer(), { stream: at + PIECE < file.size }));
      progress(at / file.size);
    }
    return checker.finish();
  },

  primitives: { sha256, chachaBlock, seededFaces, toHex, fromHex },
};

/** @typedef {ReturnType<Checker["finish"]>} Verdict */

Object.assign(window, { rollbookCheck });

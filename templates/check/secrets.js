// Secret rolls and notes: what is revealed must be what was concealed.
/* global sha256, toHex, fromHex, fromJson, isRoll, wrongFaces */
/* exported Secrets */

class Secrets {
  /** @param {Tally} tally */
  constructor(tally) {
    this.tally = tally;
    /** @type {Map<number, { digest: string, revealed: boolean }>} By action. */
    this.concealed = new Map();
  }

  /** @param {Row} row */
  conceal(row) {
    if (this.concealed.has(row.action)) this.tally.find("dice", row.action, "it conceals two things, so either could be revealed");
    this.concealed.set(row.action, { digest: row.body.digest.toLowerCase(), revealed: false });
    this.tally.secrets.concealed++;
  }

  /**
   * @param {Row} row
   * @param {number} first the first action among these rows
   */
  reveal(row, first) {
    const { action, payload } = row.body, { secrets } = this.tally;
    if (action > 0 && action < first) {
      secrets.earlier++;
      return;
    }
    const nonce = fromHex(row.body.nonce), secret = this.concealed.get(action), events = fromJson(payload)?.events;
    if (secret?.digest !== toHex(sha256(nonce, payload)) || !Array.isArray(events)) {
      this.tally.find("dice", row.action, `this is not what was concealed at #${action}`);
    } else if (!secret.revealed) {
      const fault = this.checkDice(events.filter((event) => event?.kind === "rolled").map((event) => event.body), nonce);
      if (fault) this.tally.find("dice", row.action, fault);
      else secrets.verified++;
      secret.revealed = true;
      secrets.concealed--;
    }
  }

  /**
   * @param {Roll[]} rolls
   * @param {Uint8Array} nonce the key of a secret's dice
   */
  checkDice(rolls, nonce) {
    let due = 0;
    for (const roll of rolls) {
      if (!isRoll(roll)) return "the secret roll cannot be read";
      const isTyped = roll.stream === undefined;
      if (roll.from !== undefined || roll.draw !== undefined || (!isTyped && roll.stream !== due++)) {
        return "the secret roll skipped or borrowed dice";
      }
      const fault = wrongFaces(roll, nonce);
      if (fault) return fault;
      this.tally.rolls[isTyped ? "typed" : "verified"]++;
      this.tally.rolls.secret++;
    }
    return undefined;
  }
}

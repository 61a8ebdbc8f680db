// Amends: an action that is logged again must keep the dice that it had.
/* global isSeeded */
/* exported Amends */

/**
 * One version of an action. `earlier` is the one that it logs again: null if that lies before these rows.
 * @typedef {{ rolls: { seq: number, roll: Roll }[], earlier?: Version | null }} Version
 * @typedef {{ face: number, seq: number, real: boolean }} Die
 */

/** The revision whose amends looked no further back than the version that they replaced. */
const FIRST_REVISION = 1;

class Amends {
  /**
   * @param {Tally} tally
   * @param {boolean} partial whether the log began before these rows
   */
  constructor(tally, partial) {
    this.tally = tally;
    /** @type {Map<number, Version>} Actions that have dice, or may have had. */
    this.versions = new Map();
    /** @type {number[] | undefined} What the latest amend has yet to log again, last first. Unknown at the start of a part. */
    this.owed = partial ? undefined : [];
    /** @type {Version | null | undefined} */
    this.earlier = undefined;
    this.looksFar = false;
    /** @type {Map<string, { dice: Die[], whole: boolean, taken: number }>} By purpose and sides. */
    this.offers = new Map();
  }

  /**
   * @param {Row} row
   * @param {number} first the first action among these rows
   */
  declare(row, first) {
    const { redoes, revision } = row.body;
    this.looksFar = revision !== FIRST_REVISION;
    this.earlier = undefined;
    if (this.offers.size > 0) this.offers.clear();
    if (redoes === undefined) {
      this.owed = [];
      return;
    }
    // An action that came to nothing the second time leaves no rows.
    while (this.owed?.length && this.owed[this.owed.length - 1] < redoes) this.owed.pop();
    if (redoes >= row.action || (this.owed && this.owed.pop() !== redoes)) {
      this.tally.find("dice", row.action, `it claims the dice of #${redoes}, which no amend has just set aside`);
      return;
    }
    this.earlier = redoes < first ? null : this.versions.get(redoes);
    if (this.earlier !== undefined) this.versions.set(row.action, { rolls: [], earlier: this.earlier });
  }

  /** @param {Row} row */
  undo(row) {
    if (row.body.amending === true) this.owed = [...row.body.actions].reverse();
  }

  /**
   * The dice of one purpose and size, in order: the last version's, then any more that older ones had.
   * @param {Roll} wanted
   */
  offer({ sides, purpose }) {
    const name = `${sides} ${purpose}`, known = this.offers.get(name);
    if (known) return known;
    /** @type {Die[]} */
    const dice = [];
    let version = this.earlier;
    for (; version; version = this.looksFar ? version.earlier : undefined) {
      const alike = version.rolls.filter(({ roll }) => roll.sides === sides && roll.purpose === purpose);
      const had = alike.flatMap(({ seq, roll }) => {
        const real = roll.from === undefined ? !isSeeded(roll) : roll.was_typed === true;
        return roll.faces.map((face) => ({ face, seq, real }));
      });
      had.slice(dice.length).forEach((die) => dice.push(die));
    }
    const offer = { dice, whole: version !== null, taken: 0 };
    this.offers.set(name, offer);
    return offer;
  }

  /** @param {Row} row */
  roll(row) {
    /** @type {Roll} */
    const roll = row.body;
    if (roll.origin && roll.from === undefined && !isSeeded(roll)) return;
    const version = this.versions.get(row.action) ?? { rolls: [] };
    this.versions.set(row.action, version);
    version.rolls.push({ seq: row.seq, roll });
    if (this.earlier === undefined && roll.from === undefined) return;
    // A typed face takes the place of the die that it corrects.
    const offer = this.offer(roll), had = offer.dice.slice(offer.taken, (offer.taken += roll.faces.length));
    /** @type {(die: Die, at: number) => boolean} */
    const isKept = (die, at) => die.face === roll.faces[at] && die.seq === roll.from && die.real === (roll.was_typed === true);
    if (roll.from === undefined) {
      if (isSeeded(roll) && had.length > 0) {
        this.tally.find("dice", row.action, `its d${roll.sides} was rolled again, where the old die should have been carried over`);
      }
    } else if (had.length === roll.faces.length && had.every(isKept)) {
      this.tally.rolls.carried++;
    } else if (had.length === 0 && !offer.whole) {
      this.tally.rolls.earlier++;
    } else {
      const what = "which is not an unused die of the action that it replaces";
      this.tally.find("dice", row.action, `its d${roll.sides} is said to be carried over from event ${roll.from}, ${what}`);
    }
  }
}

// What a player's phone keeps, and its check of each night that ends.

/**
 * @typedef {object} Sent
 * @property {string} line
 * @property {number} after the last action that the phone had seen by then
 * @property {number} [action]
 * @property {string} [command] as the table said that it was logged
 *
 * @typedef {object} Kept
 * @property {number} last the last action seen
 * @property {number} since actions after this are yet to be checked
 * @property {number} ended the row that checking has reached
 * @property {string} resume the receipt that the next check starts from
 * @property {string[]} receipts those not checked yet
 * @property {string[]} old one for each night that held, and all of any that did not
 * @property {Record<string, Sent>} sent by nonce
 * @property {{ ok: boolean, lines: string[] }} [verdict] until it is dismissed
 *
 * @typedef {{ seq: number, action: number, kind: string, body: any, hash: string }} Row
 */

let name = "", player = 0, isChecking = false;

/** @returns {Kept | undefined} */
const read = () => JSON.parse((name && localStorage.getItem(name)) || "null") ?? undefined;

/**
 * Another tab may have written since, so each change starts from what is stored.
 * @param {(kept: Kept) => void} change
 */
const update = (change) => {
  const kept = read();
  if (!kept) return;
  change(kept);
  localStorage.setItem(name, JSON.stringify(kept));
};

/** @param {any} value */
const canonical = (value) => JSON.stringify(value, (_, inner) =>
  (inner instanceof Object && !Array.isArray(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner));

/** @param {any} command */
const digest = (command) => {
  const text = canonical(command);
  // A page's text is too long to keep, and the action's receipt covers it.
  return text.length > 2000 ? `${text.length} ${text.slice(0, 2000)}` : text;
};

export const lastSeen = () => read()?.last;

/** @type {(nonce: string, line: string) => void} */
export const noteNonce = (nonce, line) => update((kept) => { kept.sent[nonce] ??= { line: line.slice(0, 80), after: kept.last }; });

/** @type {(nonce: string, result: any) => void} */
export const noteAnswer = (nonce, result) => update((kept) => {
  const declared = result?.events?.[0];
  if (declared?.kind !== "declared" || result.dry_run) return void delete kept.sent[nonce];
  kept.sent[nonce] = { ...kept.sent[nonce], action: declared.action, command: digest(declared.body.command) };
  if (result.receipt && !kept.receipts.includes(result.receipt)) kept.receipts.push(result.receipt);
});

/** @type {(action: number, receipt: string | null) => void} */
export const noteAction = (action, receipt) => update((kept) => {
  kept.last = Math.max(kept.last, action);
  if (receipt && !kept.receipts.includes(receipt)) kept.receipts.push(receipt);
});

export const saveReceipts = () => {
  const kept = read(), lines = [`# Receipts for ${document.title}. check.html reads this file.`, ...kept?.old ?? [], ...kept?.receipts ?? []];
  const href = URL.createObjectURL(new Blob([`${lines.join("\n")}\n`], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "receipts.txt" }).click();
};

const showVerdict = () => {
  const place = document.getElementById("checked"), verdict = read()?.verdict;
  if (!place || place.dataset.shown === JSON.stringify(verdict ?? null)) return;
  place.dataset.shown = JSON.stringify(verdict ?? null);
  Object.assign(place, { hidden: !verdict, className: verdict?.ok ? "well" : "alarm", role: verdict?.ok ? "status" : "alert" });
  /** @type {(tag: string, textContent: string, onclick?: () => void) => HTMLElement} */
  const made = (tag, textContent, onclick) => Object.assign(document.createElement(tag), { textContent, onclick });
  const dismiss = made("button", "OK", () => {
    update((kept) => delete kept.verdict);
    showVerdict();
  });
  const save = verdict?.ok ? [] : [made("button", "Save my receipts", saveReceipts)];
  place.replaceChildren(...(verdict?.lines ?? []).map((line) => made("p", line)), ...save, dismiss);
};

/** @type {(kept: Kept, faults: string[]) => void} */
const raiseAlarm = (kept, faults) => {
  const earlier = kept.verdict?.ok === false ? kept.verdict.lines.slice(1) : [];
  kept.verdict = { ok: false, lines: ["The log does not match what this phone saw. Show the GM and the table.", ...[...earlier, ...faults].slice(0, 8)] };
};

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Compares the commands in the player's name with those that this phone sent.
 * @type {(kept: Kept, rows: Row[]) => { faults: string[], found: number, unlogged: number, byTheGm: number[] }}
 */
const compareCommands = (kept, rows) => {
  const faults = [], last = rows[rows.length - 1].action;
  const declared = new Map(rows.filter((row) => row.kind === "declared").map((row) => [row.action, row.body]));
  const own = rows.filter((row) => row.kind === "sent" && row.body.player === player && row.action > kept.since);
  let found = 0, unlogged = 0;
  for (const { action, body } of own) {
    if (!kept.sent[body.nonce]) faults.push(`Action #${action} is in your name, and this phone did not send it.`);
  }
  for (const [nonce, sent] of Object.entries(kept.sent).filter(([, sent]) => (sent.action ?? sent.after + 1) <= last)) {
    const logged = own.filter((row) => row.body.nonce === nonce).map((row) => row.action);
    if (sent.action === undefined) unlogged += Number(logged.length === 0);
    else if (logged.length === 0) faults.push(`Your command is missing from the log: #${sent.action}, ${sent.line}`);
    else if (`${logged}` !== `${sent.action}` || digest(declared.get(sent.action)?.command) !== sent.command) faults.push(`Your command has been changed: #${sent.action}, ${sent.line}`);
    else found++;
    delete kept.sent[nonce];
  }
  const sent = new Set(own.map((row) => row.action));
  const signed = rows.filter((row) => row.body.by?.player === player && row.action > kept.since && !sent.has(row.action));
  const byTheGm = signed.filter((row) => declared.get(row.action)?.redoes === undefined && !rows.some((other) => other.action === row.action && other.body.player && other.kind === "sent"));
  return { faults, found, unlogged, byTheGm: [...new Set(byTheGm.map((row) => row.action))] };
};

/** @param {DOMStringMap} table */
const checkNight = async (table) => {
  const checker = "/static/check.js", ended = Number(table.ended), from = read()?.resume ?? "";
  await import(checker);
  const response = await fetch(`/export.jsonl?after=${parseInt(from)}`), text = await response.text();
  if (!response.ok) return;
  update((kept) => {
    if (kept.resume !== from) return;
    const due = kept.receipts.filter((receipt) => parseInt(receipt) <= ended);
    const verdict = /** @type {any} */ (window).rollbookCheck.check(text, due, parseInt(from) > 0 ? { after: from } : {});
    const rows = /** @type {Row[]} */ (verdict.rows).filter((row) => row.body), last = rows.at(-1);
    const faults = verdict.findings.map((/** @type {{ action: number, message: string }} */ fault) => `Action #${fault.action}: ${fault.message}.`);
    const own = last ? compareCommands(kept, rows) : { faults: [], found: 0, unlogged: 0, byTheGm: [] };
    if (faults.length + own.faults.length > 0) {
      raiseAlarm(kept, [...own.faults, ...faults]);
      kept.old.push(...due);
    } else {
      const numbers = own.byTheGm.slice(0, 6).map((action) => `#${action}`).join(", ") + (own.byTheGm.length > 6 ? " and more" : "");
      const line = [
        `This phone has checked the night, and all is well: ${counted(verdict.rolls.verified, "roll")}, ${counted(verdict.receipts.length, "receipt")} and ${counted(own.found, "command")} of yours.`,
        own.unlogged > 0 ? `Refused or never received: ${counted(own.unlogged, "command")}.` : "",
        numbers && `The GM rolled or wrote for you in ${numbers}.`,
      ];
      if (kept.verdict?.ok !== false) kept.verdict = { ok: true, lines: [line.filter(Boolean).join(" ")] };
      kept.old.push(verdict.last);
    }
    // The next check needs the seal that this night's last action made.
    const before = faults.length === 0 ? rows.findLast((row) => row.action !== last?.action) : undefined;
    Object.assign(kept, { ended: Math.max(ended, last?.seq ?? 0), since: Math.max(kept.since, last?.action ?? 0), resume: before ? `${before.seq}:${before.hash}` : table.resume });
    kept.receipts = kept.receipts.filter((receipt) => !due.includes(receipt));
  });
};

/**
 * Takes in what the page's header says of the log.
 * @param {HTMLElement} header
 * @param {number} [seen] the last action that had been seen before the page was asked for
 */
export const look = async ({ dataset: table }, seen) => {
  if (!table.player) return;
  [name, player] = [`rollbook ${table.campaign} ${table.player}`, Number(table.player)];
  const last = Number(table.last), ended = Number(table.ended);
  if (!read()) localStorage.setItem(name, JSON.stringify({ last, since: last, ended, resume: table.resume, receipts: [], old: [], sent: {} }));
  if (seen !== undefined && last < seen) {
    update((kept) => {
      raiseAlarm(kept, [`It ends at #${last}, and this phone saw #${seen}: its end has been cut off, or a backup has been restored.`]);
      kept.old.push(...kept.receipts);
      Object.assign(kept, { last, since: last, ended, resume: table.resume, receipts: [], sent: {} });
    });
  }
  if (ended > (read()?.ended ?? ended) && !isChecking) {
    isChecking = true;
    // If the table cannot be reached, the next drawing of the page tries again.
    await checkNight(table).catch(() => {});
    isChecking = false;
  }
  showVerdict();
};

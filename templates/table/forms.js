// A command's form: the line that it spells, its odds, and sending it.
import { freshNonce, post, quoted, request, send } from "./commands.js";
import { close, element, fill, open, show, toast } from "./dialog.js";

/** @typedef {import("./commands.js").Answer} Answer */
/** @typedef {import("./commands.js").Command & { nonce: string, answers: string[] }} Attempt */

/** The fields that other fields' choices depend on. */
const LEADING = ["name", "option", "page"];

/** @type {(within: ParentNode, selector: string) => HTMLInputElement[]} */
const all = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(form: HTMLFormElement, selector: string) => HTMLElement} */
const one = (form, selector) => /** @type {HTMLElement} */ (form.querySelector(selector));

/** @param {HTMLElement} field */
const filesOf = (field) => {
  const chosen = all(field, "[type=file]").flatMap((input) => [...input.files ?? []]);
  // Of a whole world, only the chat and the users are read.
  const wanted = chosen.filter(({ webkitRelativePath: path }) => !path || /(^|\/)(messages|users)\/[^/]+$|\/(chat|messages|users)\.db$/.test(path));
  const pasted = all(field, "[data-pasted]").map((box) => box.value).filter((text) => text.trim());
  return wanted.length > 0 ? wanted : pasted.map((text) => new File([text], "pasted"));
};

/** @type {(field: HTMLElement) => string[]} */
const valuesOf = (field) => {
  if (field.querySelector("[type=file]")) return filesOf(field).slice(0, 1).map((file) => file.webkitRelativePath.split("/")[0] || file.name);
  const rows = all(field, "[data-row]").map((row) => all(row, "input").map((input) => input.value.trim()));
  // A line with no value strikes it out of a sheet, and means nothing in a new one.
  const isNew = field.closest("form")?.dataset.command?.endsWith(" add");
  if (rows.length > 0) return rows.filter(([key, value]) => key && (value !== "" || !isNew)).map((row) => row.join("="));
  const inputs = all(field, "input, textarea");
  const values = inputs.filter((input) => (/radio|checkbox/.test(input.type) ? input.checked : input.value.trim())).map((input) => input.value);
  // Clearing a page is giving it no text.
  return values.length === 0 && field.dataset.flag === "text" ? [""] : values;
};

/**
 * A space in front keeps a value from being read as a flag.
 * @type {(field: HTMLElement) => string[]}
 */
const wordsOf = (field) => valuesOf(field).map((value) => {
  const { flag, line } = field.dataset;
  if (line !== undefined) return value;
  if (flag === undefined) return quoted(value.startsWith("-") ? ` ${value}` : value);
  return field.querySelector(".switch") ? `--${flag}` : quoted(`--${flag}=${value}`);
});

/** @param {HTMLFormElement} form */
const lineOf = (form) => {
  const fields = all(form, "[data-field]"), places = fields.filter((field) => field.dataset.flag === undefined);
  // A word after a blank would be read in the blank's place.
  const blank = places.findIndex((field) => valuesOf(field).length === 0 && field.dataset.required !== undefined);
  const flags = fields.filter((field) => !places.includes(field));
  return [form.dataset.command, ...[...flags, ...places.slice(0, blank < 0 ? undefined : blank)].flatMap(wordsOf)].join(" ");
};

/** @param {HTMLFormElement} form */
const firstBlank = (form) => all(form, "[data-required]").find((field) => valuesOf(field).length === 0);

/** @type {WeakMap<HTMLFormElement, { opened: string, attempt?: Attempt, timer?: number }>} */
const kept = new WeakMap();

/** @param {HTMLFormElement} form */
const own = (form) => kept.get(form) ?? { opened: "" };

/**
 * Long texts outlive a closed dialog, and a page that the phone has put to sleep.
 * @type {(form: HTMLFormElement, box: HTMLInputElement) => string}
 */
const draftName = (form, box) => {
  const about = all(form, "[data-field=page], [data-field=action]").flatMap(valuesOf);
  return ["draft", form.dataset.command, ...about, box.closest("fieldset")?.dataset.field].join(" ");
};

/** @param {HTMLFormElement} form */
const drafted = (form) => all(form, form.dataset.action ? "[name=none]" : "textarea, [data-field=base] input");

/** @param {HTMLFormElement} form */
const showOdds = async (form) => {
  const line = lineOf(form), place = one(form, ".odds");
  if (form.dataset.odds === undefined || firstBlank(form)) return place.replaceChildren();
  const answer = await post({ line: `odds ${line}` });
  if (line !== lineOf(form)) return;
  const chances = /** @type {[string, number][]} */ (Object.entries(answer.result?.chances ?? {}));
  const totals = chances.map(([result]) => Number(result)).sort((a, b) => a - b);
  const mean = chances.reduce((sum, [result, chance]) => sum + Number(result) * chance, 0);
  /** @param {number} chance */
  const percent = (chance) => (chance < 0.005 ? "under 1" : chance > 0.995 && chance < 0.999999 ? "over 99" : Math.round(chance * 100));
  if (!answer.ok) place.textContent = answer.error?.includes("give away") ? "No odds: they would give away the foe's figures." : "";
  else if (chances.length > 0 && !Number.isNaN(mean)) place.textContent = `From ${totals[0]} to ${totals.at(-1)}, and ${Number(mean.toFixed(1))} on average.`;
  else place.textContent = chances.map(([result, chance]) => `${result.replaceAll("-", " ")} ${percent(chance)}%`).join(" · ");
};

/** @type {(form: HTMLFormElement | null, opened?: string) => void} */
export const prepare = (form, opened) => {
  if (!form) return;
  kept.set(form, { opened: opened ?? lineOf(form) });
  for (const box of drafted(form)) box.value = localStorage.getItem(draftName(form, box)) ?? box.value;
  showOdds(form);
};

/** @param {Record<string, string>} asked */
export const openForm = async (asked) => {
  if (await open(`form?${new URLSearchParams(asked)}`)) prepare(document.querySelector("#dialog form"));
};

/** @type {(form: HTMLFormElement, field: string) => Promise<void>} */
const redraw = async (form, field) => {
  const line = form.dataset.command === "write" ? `write ${all(form, "[data-field=page]").flatMap(wordsOf)}` : lineOf(form);
  const answer = await request(`form?${new URLSearchParams({ line, ...form.dataset.action && { instead: form.dataset.action } })}`);
  const holder = element("div", "");
  fill(holder, answer);
  if (!answer.ok || !form.isConnected) return;
  // Only lists of choices are replaced, and a page's text, so nothing that is being typed is lost.
  const isText = form.dataset.command === "write";
  for (const old of all(form, "[data-field]").filter((other) => other.dataset.field !== field)) {
    const fresh = holder.querySelector(`[data-field="${old.dataset.field}"]`), chosen = valuesOf(old);
    const isUntouched = all(old, "textarea").every((box) => box.value === box.defaultValue);
    if (isText && old.dataset.field === "kind") old.hidden = !fresh;
    if (!fresh || !(isText ? isUntouched && !old.querySelector(".choices") : fresh.querySelector(".choices") || old.querySelector(".choices"))) continue;
    for (const input of all(fresh, "[type=radio], [type=checkbox]")) input.checked = chosen.includes(input.value);
    if (!isText) for (const other of all(fresh, ".other")) other.value = "";
    old.replaceWith(fresh);
  }
  showOdds(form);
};

/** @type {(form: HTMLFormElement, input: HTMLInputElement, isDone: boolean) => void} */
export const changed = (form, input, isDone) => {
  const field = input.closest("fieldset"), state = own(form);
  if (field && input.matches(".other")) all(field, "[type=radio]").forEach((radio) => { radio.checked = false; });
  if (field && input.matches("[type=radio]")) all(field, ".other").forEach((other) => { other.value = ""; });
  if (input.matches("textarea") && input.value.length < 500_000) for (const box of drafted(form)) localStorage.setItem(draftName(form, box), box.value);
  all(form, "[value=accept]").forEach((button) => { button.hidden = true; });
  if (isDone && field?.querySelector(".choices") && LEADING.includes(field.dataset.field ?? "")) redraw(form, field.dataset.field ?? "");
  clearTimeout(state.timer);
  state.timer = setTimeout(() => showOdds(form), 120);
};

/** @type {(form: HTMLFormElement, purpose: string) => string} */
const wholeLine = (form, purpose) => {
  const line = lineOf(form), number = form.dataset.action;
  if (purpose === "preview") return `${line} --dry-run`;
  if (!number) return line;
  const rules = all(form, "[data-rule]").filter((select) => select.value !== select.querySelector("option")?.value);
  const readings = rules.map((select) => `--rule ${select.dataset.rule}=${select.value}`);
  const isStruck = all(form, "[name=strike]:checked").length > 0;
  const other = [isStruck ? "--strike" : line === own(form).opened ? "" : line, ...readings].join(" ").trim();
  const words = all(form, "[name=ruling]")[0]?.value.trim() || "The other reading holds.";
  if (purpose === "ruling") return `ruling ${number} overturned ${quoted(` ${words}`)} --instead ${quoted(other)}`;
  if (purpose === "amend") return isStruck || rules.length > 0 ? "" : `amend --at ${number} ${line}`;
  return `what-if ${number} --to-now ${other}`;
};

/**
 * Sends a command, asking for each real die that it wants.
 * @type {(attempt: Attempt, place: HTMLElement, files?: File[]) => Promise<Answer>}
 */
export const converse = async (attempt, place, files) => {
  let asked = "";
  for (;;) {
    const answer = await send(attempt, files), isWrong = Boolean(answer.bad_face && asked);
    if (isWrong) attempt.answers.pop();
    else if (answer.die) asked = answer.die;
    else return answer;
    const label = element("label", `${isWrong ? "That die cannot show that. " : ""}${asked} `, "field asked");
    const input = Object.assign(document.createElement("input"), { inputMode: "numeric" });
    const button = Object.assign(element("button", "That is what it shows", "main"), { type: "button" });
    label.append(input);
    place.replaceChildren(label, button);
    place.hidden = false;
    input.focus();
    await new Promise((resume) => {
      const answered = () => input.value.trim() && resume(undefined);
      button.addEventListener("click", answered);
      input.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), answered()));
    });
    attempt.answers.push(input.value.trim());
    place.replaceChildren();
  }
};

/** @type {(line: string, answer: Answer) => void} */
export const conclude = (line, answer) => {
  if (answer.ok && !answer.logged) return show(line.split(" ")[0].replace(/^./, (first) => first.toUpperCase()), answer);
  if (answer.ok) close();
  toast(answer);
};

/** @type {(form: HTMLFormElement, purpose: string) => Promise<void>} */
export const submit = async (form, purpose) => {
  const state = own(form), result = one(form, ".result"), blank = firstBlank(form), line = wholeLine(form, purpose);
  if (form.ariaBusy === "true") return;
  if (blank || !line) {
    const why = blank ? `Fill in “${blank.querySelector("legend")?.textContent}” first.` : "That takes a ruling: tap Overturn.";
    fill(result, { ok: false, error: why });
    return result.focus();
  }
  const figures = Object.fromEntries(all(form, "[data-figure]:checked").map((input) => [input.value, Number(input.dataset.figure)]));
  const shown = { figures: form.dataset.action ? {} : figures, last: form.dataset.last ? Number(form.dataset.last) : undefined };
  const real_dice = all(form, "[name=real-dice]:checked").length > 0;
  if (state.attempt?.line !== line) state.attempt = { line, nonce: freshNonce(), shown, real_dice, answers: [] };
  form.ariaBusy = "true";
  const answer = await converse(state.attempt, result, all(form, "[data-field]").flatMap(filesOf));
  form.ariaBusy = "false";
  if (!answer.lost) state.attempt = undefined;
  if (answer.ok && answer.logged && !answer.result?.dry_run) {
    for (const box of drafted(form)) localStorage.removeItem(draftName(form, box));
    return form.dataset.command === "init" ? location.reload() : conclude(line, answer);
  }
  fill(result, answer);
  all(form, "[value=accept]").forEach((button) => { button.hidden = !answer.ok; });
  result.focus();
  result.scrollIntoView({ block: "start" });
};

// The one dialog, and the toast that tells what a command did.
import { request } from "./commands.js";

/** @typedef {import("./commands.js").Answer} Answer */

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, text: string, className?: string) => HTMLElement} */
export const element = (tag, text, className = "") => Object.assign(document.createElement(tag), { textContent: text, className });

const dialog = () => /** @type {HTMLDialogElement | null} */ (document.getElementById("dialog"));

/**
 * The server has escaped all the text in its HTML.
 * @type {(place: Element, answer: Answer) => void}
 */
export const fill = (place, answer) => {
  if (answer.html === undefined) place.replaceChildren(element("p", answer.error ?? "", "refusal"));
  else place.innerHTML = answer.html;
};

let toastTimer = 0;

export const hideToast = () => {
  document.getElementById("toast")?.setAttribute("hidden", "");
};

/** @param {Answer} answer */
export const toast = (answer) => {
  fill(part("toast"), answer);
  part("toast").hidden = false;
  clearTimeout(toastTimer);
  if (answer.ok && !answer.has_notices) toastTimer = setTimeout(hideToast, 7000);
};

/** @type {(title: string, answer: Answer) => void} */
export const show = (title, answer) => {
  hideToast();
  part("dialog-title").textContent = title;
  fill(part("dialog-body"), answer);
  if (!dialog()?.open) dialog()?.showModal();
  part("dialog-body").scrollTop = 0;
  part("dialog-title").focus();
};

export const close = () => dialog()?.close();

let latest = 0;

/**
 * Opens what the table draws at a path. Of two taps, the later wins.
 * @param {string} path
 */
export const open = async (path) => {
  const own = ++latest, answer = await request(path, {}, 15_000);
  if (own !== latest) return false;
  if (answer.ok || dialog()?.open) show(answer.title ?? "Not possible", answer);
  else toast(answer);
  return answer.ok;
};

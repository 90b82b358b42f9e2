// A box for a number, which takes a decimal comma too and steps by a little.

import { byId, element } from "../dom.js";
import { clamp } from "../vector.js";

/** A step of about a hundredth to a tenth of the value. @param {number} value */
function stepNear(value) {
  return value === 0 ? 0.01 : 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
}

/** The number that was typed, or why it is none. @type {(text: string) => number | string} */
function readNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) {
    return `"${plain}" may be ${plain.replace(",", "")} or ${plain.replace(",", ".")}. Type one of those.`;
  }
  const value = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : `"${text}" is not a number.`;
}

/**
 * Returns the box, and the function that shows a value in it unless another is being typed.
 * @param {string} label
 * @param {(value: number) => void} change
 * @param {{low?: number, high?: number, step?: number}} limits For the arrow keys.
 * @returns {[HTMLInputElement, (value: number) => void]}
 */
export function numberBox(label, change, { low = -Infinity, high = Infinity, step } = {}) {
  const box = Object.assign(element("input"), { type: "text", role: "spinbutton", inputMode: "decimal", ariaLabel: label, title: label });
  let isTyping = false;
  const commit = () => {
    const value = readNumber(box.value);
    isTyping = typeof value === "string";
    box.ariaInvalid = String(isTyping);
    if (typeof value === "string") byId("problem").textContent = value;
    else change(value);
  };
  box.addEventListener("input", () => (isTyping = true));
  box.addEventListener("change", () => isTyping && commit());
  box.addEventListener("blur", () => (isTyping = false));
  box.addEventListener("keydown", (event) => {
    const [way, value] = [{ ArrowUp: 1, ArrowDown: -1 }[event.key], readNumber(box.value)];
    if (!way || typeof value === "string") return;
    event.preventDefault();
    const next = value + way * (step ?? stepNear(value)) * (event.shiftKey ? 10 : 1);
    box.value = String(clamp(Number(next.toPrecision(7)), low, high));
    commit();
  });
  /** @param {number} value */
  const display = (value) => {
    if (isTyping) return;
    box.value = box.ariaValueNow = String(value);
    box.ariaInvalid = "false";
  };
  return [box, display];
}

/** Sends what is being typed in any box, and returns whether it could be read. */
export function commitTyping() {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement) || box.type !== "text") return true;
  box.dispatchEvent(new Event("change"));
  return box.ariaInvalid !== "true";
}

/** Requests whose failures come as a message for the reader. */

import { parse } from "./dom.js";
import { say } from "./texts.js";

export class Refusal extends Error {}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options) {
  let response, text;
  try {
    // The only redirect is to the login, which is no answer to anything asked here.
    response = await fetch(url, { redirect: "error", ...options });
    text = await response.text();
  } catch {
    throw new Refusal(say("browser.unreachable"));
  }
  if (response.ok) return text;
  throw new Refusal(reasonIn(text, response) || say("browser.unreachable"));
}

/**
 * @param {string} text
 * @param {Response} response
 * @returns {string | undefined}
 */
function reasonIn(text, response) {
  const type = response.headers.get("Content-Type") ?? "";
  if (type.includes("json")) return JSON.parse(text).error?.message;
  if (type.includes("plain")) return text;
  const ours = parse(text).querySelector("#problem")?.textContent;
  return ours ?? (response.status === 413 ? say("browser.too_large") : undefined);
}

/**
 * For `catch`: shows a refusal, and lets a bug through.
 * @param {(message: string) => void} show
 * @returns {(error: unknown) => undefined}
 */
export const reportTo = (show) => (error) => {
  if (!(error instanceof Refusal)) throw error;
  show(error.message);
};

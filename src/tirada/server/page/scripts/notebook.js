/** The notebook's buttons, and importing a folder. Each is a request to the API. */

import { confirmed } from "./common/confirm.js";
import { byId, create, delegate, find } from "./common/dom.js";
import { reportTo, request } from "./common/http.js";
import { say } from "./common/texts.js";

export const { table = "", member = "", scene = "" } = byId("notebook").dataset;

export const showProblem = reportTo((message) => {
  byId("problem").textContent = message;
  byId("problem").scrollIntoView();
});

/**
 * @param {string} method
 * @param {string} path below the table's
 * @param {unknown} [content] a file, or else what goes as JSON
 * @returns {Promise<any>} undefined if it was refused, which the page then says
 */
export async function ask(method, path, content) {
  const isFile = content instanceof Blob;
  const body = isFile ? content : JSON.stringify(content);
  const headers = isFile ? undefined : { "Content-Type": "application/json" };
  byId("problem").textContent = "";
  const address = `/api/v1/tables/${table}${path}`;
  const answer = await request(address, { method, body, headers }).catch(showProblem);
  return answer === undefined ? undefined : JSON.parse(answer || "{}");
}

delegate("click", "[data-erase], [data-reveal], [data-line]", HTMLButtonElement, async (button) => {
  const { erase, reveal, line, then } = button.dataset;
  if (!(await confirmed(button))) return;
  button.disabled = true;
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const answer = await (line
    ? ask("POST", "/commands", { id, text: line })
    : reveal
      ? ask("PATCH", reveal, { audience: "everyone", scene })
      : ask("DELETE", erase ?? ""));
  button.disabled = false;
  if (answer && then) location.assign(then);
  else if (answer) location.reload();
});

delegate("submit", "#import-notes", HTMLFormElement, async (form, event) => {
  event.preventDefault();
  const [button, outcome] = [find("button", HTMLButtonElement, form), byId("imported")];
  const update = find("[name=update]", HTMLInputElement, form).checked;
  const file = find("[type=file]", HTMLInputElement, form).files?.[0];
  button.disabled = true;
  outcome.replaceChildren(create("progress"));
  const answer = await ask("POST", `/notebook?update=${update}`, file);
  button.disabled = false;
  outcome.replaceChildren();
  if (!answer) return;
  const reasons = Object.entries(answer.left_out).map((each) => create("li", each.join(": ")));
  outcome.append(
    create("p", say("browser.notes_imported", { ...answer, left: reasons.length })),
    Object.assign(create("a", say("browser.see_pages")), { href: "", className: "button" }),
    create("ul", ...reasons),
  );
});

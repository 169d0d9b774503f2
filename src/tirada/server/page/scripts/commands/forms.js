/** Forms that build a line from their fields, as `Form` in table/model/layout.py describes. */

import { all, byId, delegate, find } from "../common/dom.js";
import { fold } from "../common/texts.js";
import { onRedrawn } from "../shell/regions.js";
import { press } from "./buttons.js";
import { preview } from "./previews.js";

const FORM = "form[data-start]";
const POOL = ".builder :is([data-input=trait], [data-input=traits])";

/** The ticked boxes, in the order ticked. @param {ParentNode} field */
function ticked(field) {
  const rank = (/** @type {HTMLElement} */ box) => Number(box.parentElement?.dataset.rank ?? 0);
  return all(":checked", HTMLInputElement, field).sort((one, other) => rank(one) - rank(other));
}

/** @param {HTMLElement} field */
function piece(field) {
  const { input, pattern = "", empty = "" } = field.dataset;
  if (input === "toggle") return ticked(field).length ? pattern : empty;
  const boxes = input === "several" && ticked(field).map((box) => box.value);
  const chosen = field.querySelector("select")?.value;
  const typed = field.querySelector("input") ?? field.querySelector("textarea");
  const value = boxes ? boxes.join(", ") : (chosen ?? typed?.value.trim());
  if (!value) return empty;
  const text = pattern.includes('"{}"') ? value.replaceAll('"', '""') : value;
  return pattern.replace("{}", () => text);
}

/**
 * @param {HTMLFormElement} form
 * @param {number} from the place of the first field to use
 */
function pieces(form, from) {
  const place = (/** @type {HTMLElement} */ field) => Number(field.dataset.place);
  const fields = all("[data-place]", HTMLElement, form).filter((field) => place(field) >= from);
  return fields
    .sort((one, other) => place(one) - place(other))
    .map(piece)
    .join("");
}

/** @param {HTMLFormElement} form */
function refresh(form) {
  for (const field of all("[data-required]", HTMLElement, form)) {
    const first = field.querySelector("input");
    if (first) first.required = !ticked(field).length;
  }
  if (form.matches(".builder")) markPicked();
  const { preview: start, previewFrom, brief } = form.dataset;
  if (start === undefined || !form.checkVisibility()) return;
  const text = start + pieces(form, Number(previewFrom));
  const query = form.matches(":valid") ? { text, brief: brief !== undefined } : null;
  preview(find(".preview", HTMLElement, form), query);
}

/** The builder's field for what is rolled, if the panel has one. */
function pool() {
  const [field] = all(POOL, HTMLElement, byId("panel"));
  if (!field) return null;
  const input = find("input", HTMLInputElement, field);
  const terms = input.value
    .split("+")
    .map((term) => term.trim())
    .filter(Boolean);
  return { input, terms, adds: field.dataset.input === "traits" };
}

function markPicked() {
  const picked = pool()?.terms.map(fold) ?? [];
  for (const button of all("[data-trait]", HTMLElement)) {
    button.ariaPressed = String(picked.includes(fold(button.dataset.trait ?? "")));
  }
}

delegate("click", "[data-trait]", HTMLElement, (button) => {
  const { input, terms = [], adds } = pool() ?? {};
  if (!input?.form) return;
  const trait = button.dataset.trait ?? "";
  const others = terms.filter((term) => fold(term) !== fold(trait));
  const picked = others.length < terms.length ? others : [...(adds ? terms : []), trait];
  input.value = picked.join(" + ");
  refresh(input.form);
  button.scrollIntoView({ block: "nearest" });
});

delegate("input", "[data-input=several] input", HTMLInputElement, (box) => {
  const field = box.closest("fieldset") ?? box;
  const order = [...ticked(field).filter((each) => each !== box), ...(box.checked ? [box] : [])];
  for (const chip of all(".chip", HTMLElement, field)) delete chip.dataset.rank;
  order.forEach((each, place) => each.parentElement?.setAttribute("data-rank", String(place + 1)));
});

delegate("input", FORM, HTMLFormElement, refresh);

delegate("submit", FORM, HTMLFormElement, (form, event) => {
  event.preventDefault();
  const button = find(":scope > button, .launch > button", HTMLElement, form);
  press(button, form.dataset.start + pieces(form, 0), () => {
    startOver(form);
    // An answer that is only an edit form would show the old values, and could save them again.
    if (form.matches("#reply > .blocks > :only-child")) byId("reply").hidden = true;
  });
});

/**
 * Options are cleared, since they may cost something. A choice that must be made, such as the
 * target of an attack, stays for the next time.
 * @param {HTMLFormElement} form
 */
function startOver(form) {
  const choices = all(":scope > .field select", HTMLSelectElement, form)
    .filter((select) => select.options[0]?.value)
    .map((select) => ({ select, value: select.value }));
  form.reset();
  for (const { select, value } of choices) select.value = value;
  for (const chip of all("[data-rank]", HTMLElement, form)) delete chip.dataset.rank;
  refresh(form);
}

export const clearAll = () => all(FORM, HTMLFormElement).forEach(startOver);

/** @param {ParentNode} root */
const refreshAll = (root) => all(FORM, HTMLFormElement, root).forEach(refresh);

onRedrawn(refreshAll);

// A form in a closed group is not previewed until it is opened. The event does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => target instanceof HTMLDetailsElement && target.open && refreshAll(target),
  { capture: true },
);

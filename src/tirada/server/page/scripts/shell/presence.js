/** Who is at the table now, and who is typing. */

import { all, byId, find, parse } from "../common/dom.js";
import { listed, say } from "../common/texts.js";
import { on } from "./connection.js";
import { onRedrawn } from "./regions.js";
import { setup } from "./setup.js";

const TYPING_LASTS = 5_000;

/** @type {string[]} */
let present = [];
/** By member: the timer that ends it. @type {Map<string, number>} */
const typing = new Map();

const members = () => all("[data-member]", HTMLElement);

function showPresence() {
  for (const each of members()) {
    each.toggleAttribute("data-present", present.includes(each.dataset.member ?? ""));
  }
  const others = all("[data-present]", HTMLElement).filter(
    (each) => each.dataset.member !== setup.member,
  );
  const avatars = others.map((each) => find(".avatar", HTMLElement, each).cloneNode(true));
  byId("present").replaceChildren(...avatars);
  byId("present").title = listed(others.map((each) => each.dataset.name ?? ""));
}

function showTyping() {
  const typists = members().filter((each) => typing.has(each.dataset.member ?? ""));
  const names = listed(typists.map((each) => each.dataset.name ?? ""));
  const key = typists.length > 1 ? "browser.typing_many" : "browser.typing_one";
  byId("typing").textContent = names && say(key, { names });
}

/** @param {string} member */
function stopTyping(member) {
  clearTimeout(typing.get(member));
  if (typing.delete(member)) showTyping();
}

on("lost", () => [...typing.keys()].forEach(stopTyping));

on("presence", ({ members: here }) => {
  present = here;
  showPresence();
});

on("typing", ({ member }) => {
  clearTimeout(typing.get(member));
  typing.set(member, setTimeout(stopTyping, TYPING_LASTS, member));
  showTyping();
});

on("update", ({ posts = [] }) => {
  for (const { html } of typing.size ? posts : []) {
    stopTyping(find(".post", HTMLElement, parse(html)).dataset.author ?? "");
  }
});

onRedrawn((element) => element.id === "people" && showPresence());

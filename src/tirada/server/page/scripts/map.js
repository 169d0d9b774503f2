/** A scene's map: dragging markers, moving them by keyboard, panning and zooming. */

import { all, byId, delegate, find } from "./common/dom.js";
import { previewPage } from "./common/pages.js";
import { onRedrawn } from "./shell/regions.js";
import { setup } from "./shell/setup.js";
import { command } from "./commands/buttons.js";

/** @typedef {{x: number, y: number}} Point */

const ACROSS = 1_000; // as in markers.py
const MOST_ZOOM = 8;
const LEAST_DRAG = 4;
const KEY_PAUSE = 400;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const panel = byId("panel");
/** Where markers are while their move is not yet the table's. @type {Map<HTMLElement, Point>} */
const moved = new Map();
/** The fingers on the map, by pointer. @type {Map<number, Point>} */
const fingers = new Map();
/** @type {{marker: HTMLElement, from: Point, at: Point} | null} */
let dragged = null;
/** @type {Map<HTMLElement, number>} */
const timers = new Map();
let zoom = 1;
/** Where the last press began. @type {Point} */
let pressedAt = { x: 0, y: 0 };

const frame = () => find(".map", HTMLElement, panel);
const ground = () => find(".ground", HTMLElement, panel).getBoundingClientRect();

/** @type {(marker: HTMLElement) => Point} */
const placeOf = (marker) =>
  moved.get(marker) ?? { x: Number(marker.dataset.x), y: Number(marker.dataset.y) };

function placeMarkers() {
  for (const marker of all(".marker", HTMLElement, panel)) {
    const { x, y } = placeOf(marker);
    marker.style.setProperty("--x", String(x / ACROSS));
    marker.style.setProperty("--y", String(y / ACROSS));
  }
}

/**
 * @param {HTMLElement} marker
 * @param {Point} to
 */
function move(marker, to) {
  const { width, height } = ground();
  /** @type {(value: number, most: number) => number} */
  const within = (value, most) => Math.round(Math.min(Math.max(value, 0), most));
  moved.set(marker, { x: within(to.x, ACROSS), y: within(to.y, (ACROSS * height) / width) });
  placeMarkers();
}

/**
 * @param {HTMLElement} marker
 * @param {string} scene where it was moved
 */
async function tellTable(marker, scene) {
  const to = moved.get(marker);
  if (!to) return;
  const isDone = await command(`${marker.dataset.move} ${to.x} ${to.y}`, { scene });
  if (moved.get(marker) !== to) return;
  // The panel's new version may come after the answer.
  if (isDone) Object.assign(marker.dataset, to);
  moved.delete(marker);
  placeMarkers();
}

/**
 * @param {number} factor
 * @param {Point} centre on the screen, which stays where it is
 */
function zoomBy(factor, centre) {
  const before = ground();
  zoom = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
  panel.style.setProperty("--zoom", String(zoom));
  const after = ground();
  const grown = after.width / before.width;
  frame().scrollBy(
    after.left + (centre.x - before.left) * grown - centre.x,
    after.top + (centre.y - before.top) * grown - centre.y,
  );
}

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(one: Point, other: Point) => number} */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

function abandonDrag() {
  if (dragged) moved.delete(dragged.marker);
  dragged = null;
  placeMarkers();
}

delegate("pointerdown", ".map", HTMLElement, (_, event) => {
  if (event.button) return;
  if (event.isPrimary) fingers.clear();
  pressedAt = pointOf(event);
  fingers.set(event.pointerId, pointOf(event));
  const marker = event.target instanceof Element && event.target.closest("[data-move]");
  if (fingers.size > 1) abandonDrag();
  else if (marker instanceof HTMLElement) {
    dragged = { marker, from: placeOf(marker), at: pointOf(event) };
  }
});

document.addEventListener("pointermove", (event) => {
  const [before, now] = [fingers.get(event.pointerId), pointOf(event)];
  if (!before || !panel.querySelector(".map")) return;
  fingers.set(event.pointerId, now);
  const [, other] = [...fingers].find(([id]) => id !== event.pointerId) ?? [];
  if (other) {
    const centre = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    zoomBy(apart(now, other) / (apart(before, other) || 1), centre);
  } else if (!dragged) {
    frame().scrollBy(before.x - now.x, before.y - now.y);
  } else if (moved.has(dragged.marker) || apart(now, dragged.at) > LEAST_DRAG) {
    const { marker, from, at } = dragged;
    const scale = ACROSS / ground().width;
    move(marker, { x: from.x + (now.x - at.x) * scale, y: from.y + (now.y - at.y) * scale });
  }
});

document.addEventListener("pointerup", ({ pointerId }) => {
  if (!fingers.delete(pointerId) || !dragged) return;
  tellTable(dragged.marker, setup.scene);
  dragged = null;
});

document.addEventListener("pointercancel", ({ pointerId }) => {
  if (fingers.delete(pointerId)) abandonDrag();
});

delegate("keydown", "[data-move]", HTMLElement, (marker, event) => {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [right, down] = ARROWS[event.key];
  const [{ x, y }, step] = [placeOf(marker), event.shiftKey ? 2 : 20];
  move(marker, { x: x + right * step, y: y + down * step });
  marker.scrollIntoView({ block: "nearest", inline: "nearest" });
  clearTimeout(timers.get(marker));
  timers.set(marker, setTimeout(tellTable, KEY_PAUSE, marker, setup.scene));
});

// A drag ends in a click too. The keyboard's has no place.
delegate("click", ".marker[data-page]", HTMLElement, (marker, event) => {
  const isTap = !event.detail || apart(pointOf(event), pressedAt) <= LEAST_DRAG;
  if (isTap) previewPage(marker.dataset.page ?? "");
});

delegate("click", "[data-zoom]", HTMLElement, (button) => {
  const { left, top, width, height } = frame().getBoundingClientRect();
  zoomBy(Number(button.dataset.zoom), { x: left + width / 2, y: top + height / 2 });
});

// A pinch on a touchpad comes as a wheel with the Control key.
panel.addEventListener(
  "wheel",
  (event) => {
    if (!(event.ctrlKey && event.target instanceof Element && event.target.closest(".map"))) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 200), pointOf(event));
  },
  { passive: false },
);

onRedrawn((region) => region === panel && placeMarkers());
placeMarkers();
panel.dataset.mapped = "";

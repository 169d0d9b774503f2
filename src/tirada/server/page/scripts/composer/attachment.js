/** The picture that is on its way up for the message in the composer. */

import { upload } from "../commands/pictures.js";
import { delegate } from "../common/dom.js";
import { reportTo } from "../common/http.js";
import { showTrouble } from "../shell/feedback.js";
import { setup } from "../shell/setup.js";

/** By the scene whose draft it is for. @type {Map<string, Promise<string>>} */
const uploads = new Map();

export const isUploading = (scene = setup.scene) => uploads.has(scene);

/** The message takes its upload with it, so that the picture cannot join a later one. */
export function takeUpload() {
  const taken = uploads.get(setup.scene);
  uploads.delete(setup.scene);
  return taken;
}

/** @param {(scene: string, picture: string) => void} attach told as an upload begins and ends */
export function onAttaching(attach) {
  delegate("change", "#picture", HTMLInputElement, async (input) => {
    const [file] = input.files ?? [];
    if (!file) return;
    input.value = "";
    showTrouble(null);
    const { scene } = setup;
    const mine = upload(file);
    const isWanted = () => uploads.get(scene) === mine;
    uploads.set(scene, mine);
    attach(scene, "");
    const picture = await mine.catch(reportTo((why) => isWanted() && showTrouble(why)));
    if (!isWanted()) return;
    uploads.delete(scene);
    attach(scene, picture ?? "");
  });
}

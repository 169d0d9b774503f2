/** The picture that is on its way up for the message in the composer. */

import { upload } from "../commands/pictures.js";
import { delegate } from "../common/dom.js";
import { reportTo } from "../common/http.js";
import { showTrouble } from "../shell/feedback.js";

/** @type {Promise<string> | null} */
let current = null;

export const isUploading = () => current !== null;

/** The message takes its upload with it, so that the picture cannot join a later one. */
export function takeUpload() {
  const taken = current;
  current = null;
  return taken;
}

/** @param {(changes: {picture: string}) => void} change told as an upload begins and ends */
export function onAttaching(change) {
  delegate("change", "#picture", HTMLInputElement, async (input) => {
    const [file] = input.files ?? [];
    if (!file) return;
    input.value = "";
    showTrouble(null);
    const mine = (current = upload(file));
    change({ picture: "" });
    const picture = await mine.catch(reportTo((why) => current === mine && showTrouble(why)));
    if (current !== mine) return;
    current = null;
    change({ picture: picture ?? "" });
  });
}

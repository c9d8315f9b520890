// The server draws every page. This fetches it again, and replaces the parts that have changed.

import { GONE, all, base, forget, job, page, restore, turns } from "./forms.js";

const CONTROLS = "a, button, input, select";
const drawn = new Map(all("[data-part]").map((part) => [part, part.innerHTML]));
const { version } = document.body.dataset;
let drawing = 0;
let timer;

const fetched = (address) => fetch(address).then((response) => response.text(), () => null);

// After a failure a control may show what the server never took, so `everything` is replaced.
export async function redraw(everything = false) {
  clearTimeout(timer);
  if (turns.waiting) return;
  const turn = ++drawing;
  const html = drawn.size ? await fetched(location.href) : "";
  if (turn !== drawing || turns.waiting) return;
  if (html === null) document.getElementById("trouble").textContent = GONE;
  else if (html) {
    if (!html.includes(`data-page="${page}"`)) return location.reload();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    if (fresh.body.dataset.version !== version) return location.reload();
    for (const part of drawn.keys()) replace(part, fresh.getElementById(part.id), everything);
  }
  watch();
}

// Whoever is typing in a part keeps their place and their words, and what they ticked or unfolded.
function replace(part, fresh, everything) {
  if (drawn.get(part) === fresh.innerHTML && !everything) return;
  const active = part.contains(document.activeElement) ? document.activeElement : null;
  if (active?.type === "text" && active.value !== active.defaultValue) {
    part.dataset.stale = "";
    return;
  }
  delete part.dataset.stale;
  drawn.set(part, fresh.innerHTML);
  const place = all(CONTROLS, part).indexOf(active);
  const ticked = all("[data-unsent]:checked", part).map((box) => box.value);
  const unfolded = all("details[open]", part).map((each) => each.id);
  part.replaceChildren(...fresh.childNodes);
  for (const box of all("[data-unsent]", part)) box.checked = ticked.includes(box.value);
  for (const each of all("details[id]", part)) each.open ||= unfolded.includes(each.id);
  restore(part);
  if (!active) return;
  const again = all(CONTROLS, part)[place] ?? Object.assign(part, { tabIndex: -1 });
  again.focus({ preventScroll: true });
  if (active.type === "text" && again.type === "text") {
    again.setSelectionRange(active.selectionStart, active.selectionEnd);
  }
}

// What is erased or edited elsewhere, even in a terminal, must not stay on an open page.
async function follow() {
  if (!job) return document.hidden ? watch() : redraw();
  const now = await fetched(`${base}/jobs/${job}/version`);
  if (now === null || now === version || turns.waiting) return watch();
  if (now === "gone") forget();
  location.reload();
}

export function watch() {
  clearTimeout(timer);
  const isBusy = document.querySelector("[data-busy], [data-stale]");
  timer = isBusy ? setTimeout(redraw, 400) : setTimeout(follow, 2000);
}

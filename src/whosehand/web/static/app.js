// What the user does on a page: typing, choosing, dropping files, sorting.

import { all, base, call, change, forget, inTurn, isKept, keep, page, restore, submit, turns } from "./forms.js";
import { redraw, watch } from "./redrawing.js";

// The first address holds the token, and works as no other does.
if (page === "home" && base) history.replaceState(null, "", `${base}/`);

let due = "same"; // the worst outcome since the page was last drawn

turns.after = (outcome) => {
  if (outcome !== "same" && due !== "failed") due = outcome;
  if (turns.waiting) return;
  if (due === "same") watch();
  else redraw(due === "failed");
  due = "same";
};

// The server first hears which files are coming, so that it never takes a part for the whole.
function upload(role, files) {
  const [status, route] = [role.querySelector(".sending"), role.dataset.upload];
  inTurn(role, async () => {
    const [found, faults, drop] = [await files, [], crypto.randomUUID()];
    if (!found.length) throw new Error("That folder holds no files.");
    await call(`PATCH ${route}`, JSON.stringify({ expect: { drop, names: found.map(([name]) => name) } }));
    for (const [at, [name, file]] of found.entries()) {
      status.textContent = `Sending ${at + 1} of ${found.length}: ${name}`;
      const query = new URLSearchParams({ name, drop });
      await call(`POST ${route}?${query}`, file).catch((error) => faults.push(error.message));
    }
    status.textContent = "";
    if (faults.length) throw new Error([...new Set(faults)].slice(0, 3).join("\n"));
  });
}

async function filesBelow(entry) {
  const promised = (method, owner) => new Promise((...ends) => method.call(owner, ...ends));
  if (entry.isFile) return [[entry.fullPath, await promised(entry.file, entry)]];
  const [reader, found] = [entry.createReader(), []];
  // A folder gives its entries a batch at a time.
  for (let batch; (batch = await promised(reader.readEntries, reader)).length; ) {
    for (const each of batch) found.push(await filesBelow(each));
  }
  return found.flat();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.dataset.submit) submit(event.target, event.submitter);
});

const typing = new Map(); // by form, the timer that will save it

document.addEventListener("input", ({ target }) => {
  if (!isKept(target)) return;
  keep(target);
  const { form } = target;
  clearTimeout(typing.get(form));
  const save = () => form.ariaBusy === "true" || change(form, true);
  if (form.dataset.change) typing.set(form, setTimeout(save, 500));
});

document.addEventListener("change", ({ target }) => {
  const { form, type, dataset } = target;
  if (type === "file") {
    const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    const query = new URLSearchParams({ name: files[0]?.[0] });
    if (dataset.post) inTurn(target.closest(".field"), () => call(`POST ${dataset.post}?${query}`, files[0][1]).then(() => false));
    else upload(target.closest(".role"), files);
    target.value = "";
  } else if ("goes" in dataset) location.assign(target.value);
  else if (form?.dataset.change && form.ariaBusy !== "true") {
    clearTimeout(typing.get(form));
    if (type === "text") target.defaultValue = target.value;
    change(form);
  }
});

document.addEventListener("click", (event) => {
  const { shows, back, forgets } = event.target.dataset;
  if (forgets !== undefined) forget();
  const link = event.target.closest("a[href]:not([download])");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (event.detail > 1 && event.target.closest("button")?.form) {
    event.preventDefault(); // by the second click, another button may lie under the pointer
  } else if (shows) {
    const shown = document.getElementById(shows);
    shown.hidden = !shown.hidden && !shown.elements.text.value; // what is weighed stays in sight
    event.target.ariaExpanded = !shown.hidden;
    shown.elements.text.focus();
  } else if (link && isPlain && turns.waiting) {
    event.preventDefault(); // to leave now would break off an upload
    const failures = turns.failures;
    document.body.classList.add("leaving");
    inTurn(document.createElement("p"), () => {
      document.body.classList.remove("leaving");
      if (turns.failures === failures) location.assign(link.href);
      return true;
    });
  } else if (back !== undefined && document.referrer && history.length > 1) {
    event.preventDefault(); // going back returns to the same place on that page
    history.back();
  }
});

// A page that the browser kept may show what has been erased since.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A file that is dropped beside its place must not replace the page.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const role = event.target.closest?.(".role");
    role?.classList.toggle("over", name === "dragover");
    if (role) event.dataTransfer.dropEffect = "copy"; // the user's own files stay where they are
    if (!role || name !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesBelow(entry) : [[file.name, file]];
    });
    upload(role, Promise.all(found).then((lists) => lists.flat()));
  });
}

for (const heading of all("table.sortable thead th")) {
  const button = Object.assign(document.createElement("button"), { className: "sort" });
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const [table, way] = [heading.closest("table"), heading.ariaSort === "ascending" ? -1 : 1];
    const key = (row) => row.cells[heading.cellIndex].dataset.sort ?? row.cells[heading.cellIndex].innerText;
    const figure = (text) => parseFloat(text.replaceAll(",", ""));
    const order = (a, b) =>
      figure(a) - figure(b) || a.localeCompare(b, undefined, { numeric: true });
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => way * order(key(a), key(b))));
    for (const other of all("th", table)) other.ariaSort = null;
    heading.ariaSort = way > 0 ? "ascending" : "descending";
  });
}

for (const form of restore()) {
  if (form.matches(".paste")) form.hidden = false;
  for (const folded of all("details", form)) folded.open ||= all("textarea", folded).some((box) => box.value);
  if (form.dataset.change) change(form, true);
}
watch();

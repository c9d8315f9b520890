// The server draws every page. This sends forms and files to the JSON routes, and redraws parts.

const { base, page } = document.body.dataset;
const GONE = "whosehand does not answer. If it was stopped, start it again and open its new address.";
const CONTROLS = "a, button, input, select";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The first address holds the token, and works as no other does.
if (page === "home" && base) history.replaceState(null, "", `${base}/`);

async function call(route, body) {
  const [method, path] = route.split(" ");
  const response = await fetch(`${base}/api${path}`, { method, body }).catch(() => {
    throw new Error(body instanceof File ? `${body.name} could not be sent. Add it again.` : GONE);
  });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Requests go in the order of the user's actions, so a start comes after the uploads before it.
let queue = Promise.resolve();
let waiting = 0;

function inTurn(element, work) {
  const near = element.closest(".role") ?? element;
  const alert = near.querySelector(".fault[role=alert]") ?? document.getElementById("trouble");
  waiting += 1;
  queue = queue.then(async () => {
    alert.textContent = "";
    let leaving = false;
    try {
      leaving = await work();
    } catch (error) {
      alert.textContent = error.message;
      alert.scrollIntoView({ block: "nearest" });
    }
    waiting -= 1;
    if (!leaving) redraw();
  });
}

// Names that users chose are percent-encoded in the page, which spells out their control codes.
function valuesOf(form) {
  const values = JSON.parse(form.dataset.values ?? "{}");
  for (const control of all("[name]", form)) {
    const { type, value, checked, dataset } = control;
    const name = decodeURIComponent(control.name);
    const into = dataset.within ? (values[dataset.within] ??= Object.create(null)) : values;
    if (type === "checkbox" && control.hasAttribute("value")) {
      (into[name] ??= []).push(...(checked ? [decodeURIComponent(value)] : []));
    } else if (type === "checkbox") into[name] = checked;
    else if (type === "number") into[name] = value === "" ? null : Number(value);
    else if (type === "radio" ? checked : value || !("optional" in dataset)) into[name] = value;
  }
  return JSON.stringify(values);
}

function send(form, route) {
  const body = valuesOf(form);
  inTurn(form, async () => {
    const job = await call(route, body);
    const address = job ? `${base}/jobs/${job.id}` : `${base}/`;
    const leaving = !location.pathname.startsWith(address) || !job || route.endsWith("/start");
    if (leaving) location.assign(address);
    return leaving;
  });
}

let drawing = 0;
let timer;

async function redraw() {
  clearTimeout(timer);
  if (waiting || !document.querySelector("[data-part]")) return;
  const turn = ++drawing;
  const html = await fetch(location.href).then((response) => response.text(), () => null);
  if (turn !== drawing || waiting) return;
  if (html === null) document.getElementById("trouble").textContent = GONE;
  else if (!html.includes(`data-page="${page}"`)) location.reload();
  else {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const part of all("[data-part]")) replace(part, fresh.getElementById(part.id));
    watch();
  }
}

// Whoever is typing in a part keeps their place and their words.
function replace(part, fresh) {
  if (part.innerHTML === fresh.innerHTML) return;
  const active = part.contains(document.activeElement) ? document.activeElement : null;
  if (active?.type === "text" && active.value !== active.defaultValue) {
    part.dataset.stale = "";
    return;
  }
  delete part.dataset.stale;
  const place = all(CONTROLS, part).indexOf(active);
  part.replaceChildren(...fresh.childNodes);
  if (!active) return;
  const again = all(CONTROLS, part)[place] ?? Object.assign(part, { tabIndex: -1 });
  again.focus({ preventScroll: true });
  if (active.type === "text" && again.type === "text") {
    again.setSelectionRange(active.selectionStart, active.selectionEnd);
  }
}

// An open page also tells the server that its job is not abandoned.
function watch() {
  timer = setTimeout(redraw, document.querySelector("[data-busy], [data-stale]") ? 400 : 300_000);
}

function upload(role, files, author = "") {
  const status = role.querySelector(".sending");
  inTurn(role, async () => {
    const [found, faults] = [await files, []];
    for (const [at, [name, file]] of found.entries()) {
      status.textContent = `Sending ${at + 1} of ${found.length}: ${name}`;
      const query = new URLSearchParams({ name, author });
      await call(`POST ${role.dataset.upload}?${query}`, file).catch((e) => faults.push(e.message));
    }
    status.textContent = "";
    if (faults.length) throw new Error([...new Set(faults)].slice(0, 10).join("\n"));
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
  const form = event.target;
  if (form.matches(".paste")) {
    const { text, author } = form.elements;
    upload(form.closest(".role"), [["Pasted text.txt", new Blob([text.value])]], author.value);
    form.reset();
  } else if (form.dataset.submit) send(form, form.dataset.submit);
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    upload(target.closest(".role"), files);
    target.value = "";
  } else if (target.form?.dataset.change) {
    if (target.type === "text") target.defaultValue = target.value;
    send(target.form, target.form.dataset.change);
  }
});

document.addEventListener("click", (event) => {
  const { shows, back } = event.target.dataset;
  if (shows) {
    const shown = document.getElementById(shows);
    event.target.ariaExpanded = shown.hidden;
    shown.hidden = !shown.hidden;
    shown.elements[0].focus();
  } else if (back !== undefined && document.referrer && history.length > 1) {
    event.preventDefault(); // going back returns to the same place on that page
    history.back();
  }
});

// A file that is dropped beside its place must not replace the page.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const role = event.target.closest?.(".role");
    role?.classList.toggle("over", name === "dragover");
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

watch();

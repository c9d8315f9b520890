// Sends forms to the JSON routes, in the order of the user's actions, and loses no typed word.

export const { base, page, job } = document.body.dataset;
export const GONE = "whosehand does not answer. If it was stopped, start it again and open its new address.";
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export async function call(route, body) {
  const [method, path] = route.split(" ");
  const response = await fetch(`${base}/api${path}`, { method, body }).catch(() => {
    throw new Error(body instanceof File ? `${body.name} could not be sent. Add it again.` : GONE);
  });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Error(answer.on_page ?? answer.error);
  return answer;
}

export const turns = { waiting: 0, failures: 0, after: () => {} };
let queue = Promise.resolve();

// `work` gives true if nothing needs to be drawn again. Its failure is shown near `element`.
export function inTurn(element, work, clears = true) {
  const near = element.closest(".role") ?? element;
  const alert = near.querySelector(near.matches("form") ? "p.fault[role=alert]" : ".fault[role=alert]") ?? document.getElementById("trouble");
  turns.waiting += 1;
  queue = queue.then(async () => {
    if (clears) alert.textContent = "";
    let outcome;
    try {
      outcome = (await work()) ? "same" : "changed";
    } catch (error) {
      outcome = "failed";
      if (!("keep" in element.dataset)) turns.failures += 1; // a start sends such a form again
      alert.textContent = error.message;
      alert.scrollIntoView({ block: "nearest" });
    }
    turns.waiting -= 1;
    turns.after(outcome);
  });
}

// Users' own names stand in a page as JSON, since the page spells out their control codes.
function valuesOf(form, button) {
  const values = { ...JSON.parse(form.dataset.values ?? "{}"), ...JSON.parse(button?.dataset.values ?? "{}") };
  for (const { name, type, value, checked, dataset } of form.elements) {
    if (!name || "joined" in dataset) continue;
    const into = dataset.within ? (values[dataset.within] ??= {}) : values;
    const given = "json" in dataset && value ? JSON.parse(value) : value;
    if (type === "checkbox" && "json" in dataset) (into[name] ??= []).push(...(checked ? [given] : []));
    else if (type === "checkbox") into[name] = checked;
    else if (type === "number") into[name] = value === "" ? null : Number(value);
    else if ("list" in dataset) into[name] = value.split("\n").map((line) => line.trim()).filter(Boolean);
    else if (type === "radio" ? checked : value || !("optional" in dataset)) {
      into[name] = type === "text" ? value.replace(/[\0-\x1f]/g, " ") : given;
    }
  }
  if (form.querySelector("[data-joined]")) {
    const ticked = all("[data-joined]:checked", form); // together they make one more item of a list
    if (ticked.length < 2) throw new Error("Tick two or more.");
    values[ticked[0].name].push(ticked.map((box) => JSON.parse(box.value)).join("="));
    for (const box of ticked) box.checked = false;
  }
  return JSON.stringify(values);
}

// Typed text is held in this tab only until the server has it.
export const isKept = (control) => control.matches("[data-keep] :is(textarea, [type=text], [type=number])");
const keyOf = (control) => `${job} ${control.id}`;

export function keep(control) {
  try {
    sessionStorage.setItem(keyOf(control), control.value);
  } catch {
    sessionStorage.removeItem(keyOf(control)); // too long for it; the server gets it in a moment
  }
}

// Gives the forms that have words which the server has not.
export function restore(within = document) {
  for (const box of all("textarea[data-text]", within)) box.value = JSON.parse(box.dataset.text);
  const unsent = all("input, textarea", within).filter((each) => isKept(each) && keyOf(each) in sessionStorage);
  for (const control of unsent) control.value = sessionStorage.getItem(keyOf(control));
  return new Set(unsent.map((control) => control.form));
}

export function forget(id = job) {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(`${id} `)) sessionStorage.removeItem(key);
}

async function save(form, route, button) {
  const sent = [...form.elements].filter(isKept).map((control) => [control, control.value]);
  const answer = await call(route, valuesOf(form, button));
  for (const [control, value] of sent) {
    if (control.value !== value) continue;
    sessionStorage.removeItem(keyOf(control));
    if (form.matches(".paste") && button) control.value = "";
  }
  return answer;
}

// Leaving a field may be the start of a click, and to clear a message then would move the button.
export function change(form, isTyping = false) {
  const isUnseen = (isTyping && !("redraws" in form.dataset)) || form.matches(".paste"); // elsewhere on the page
  const work = async () => (await save(form, form.dataset.change)) && isUnseen;
  inTurn(form, work, isTyping || !("keep" in form.dataset));
}

// Until a form's request has been answered, or its page is left, more clicks do nothing.
export function submit(form, button) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const [route, failures] = [form.dataset.submit, turns.failures];
  inTurn(form, async () => {
    let leaving = false;
    try {
      if (route.endsWith("/start")) {
        if (turns.failures > failures) throw new Error("The last change failed, so nothing was started. Look above.");
        for (const box of all(".paste")) await save(box, box.dataset.change);
      }
      const now = await save(form, route, form.matches(".paste") ? form.querySelector("button") : button);
      leaving = now?.id !== job || "leaves" in form.dataset;
      if (!now) forget();
      if (leaving) location.assign(now ? `${base}/jobs/${now.id}` : `${base}/`);
      return leaving;
    } finally {
      if (!leaving) form.ariaBusy = null;
    }
  });
}

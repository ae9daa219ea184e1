// The labelling page: which sentence is on screen, and what the keys outside the editor do.

import { describe, element, quote } from "./drawing.js";
import { Editor, keyOf } from "./editor.js";
import { Queue } from "./queue.js";

const LONGEST_SECONDS = 600; // anything longer was a break
const PICKING = {
  verb: "Type the key above the verb, or click or drag over it.",
  place: "Type the key above the place’s first word, or drag over it.",
  "last word": "Now its last word, or Space if it has only one.",
};

const byId = (id) => document.getElementById(id);
const root = byId("labelling");
const draftName = `${root.dataset.storageKey} draft`;

let shown = null; // the task in the editor
let shownAt = 0;
let answered = Number(root.dataset.answered);
let lesson = null; // a practice answer, with its feedback once that has come
let back = -1; // the position in `earlier`, or -1 when in the queue
let contextIsOpen = false;
let nudged = false;
const earlier = [];

const editor = new Editor(byId("editor"), edited);
const queue = new Queue(root.dataset, {
  changed: draw,
  isTouched: () => Boolean(draftOf(queue.tasks[0])),
  refused: (message) => say(`An answer could not be stored: ${message}`, "refusal"),
  feedback(id, feedback) {
    if (lesson?.task.id !== id) return;
    lesson = feedback && { ...lesson, feedback };
    shown = null;
  },
});

function say(text, id = "nudge") {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}

function draftOf(task) {
  const draft = JSON.parse(localStorage.getItem(draftName));
  return task && draft?.id === task.id ? draft.events : null;
}

function edited() {
  if (back < 0 && !lesson && (editor.marks.isChanged || draftOf(shown))) {
    localStorage.setItem(draftName, JSON.stringify({ id: shown.id, events: editor.events }));
  }
  const { current } = editor.marks;
  const question = current ? `Where did “${quote(shown, current.verb)}” happen?` : "Click the verb of an event, or press V.";
  byId("prompt").textContent = editor.readOnly ? "The right labels" : (PICKING[editor.picking] ?? question);
  nudged = false;
  say("");
}

function draw() {
  const task = lesson?.task ?? earlier[back] ?? queue.tasks[0] ?? null;
  if (task !== shown) show(task);
  root.dataset.assignment = task?.id ?? "";
  byId("task").hidden = byId("actions").hidden = !task;
  const badge = back >= 0 ? "earlier" : (task?.round ?? (task?.suggestion ? "suggested" : null));
  const states = [badge, queue.trouble, !task && !queue.trouble && (queue.idle ?? "loading")];
  for (const part of root.querySelectorAll("[data-when]")) part.hidden = !states.includes(part.dataset.when);
  const unsent = queue.outbox.length;
  byId("saving").textContent = !unsent ? "All saved" : queue.trouble ? `${unsent} waiting to be sent` : "Saving";
  byId("answered").textContent = answered.toLocaleString("en");
  byId("submit-name").textContent = lesson ? "Next" : back >= 0 ? "Save" : "Submit";
  byId("skip").disabled = task?.round === "practice";
}

function show(task) {
  shown = task;
  shownAt = performance.now();
  byId("feedback").hidden = !lesson?.feedback;
  if (!task) return;
  if (lesson?.feedback) showFeedback(lesson);
  else editor.load(task, (back < 0 ? draftOf(task) : task.events) ?? task.suggestion ?? []);
  showContext();
}

function showFeedback({ task, events, feedback }) {
  const { gold, is_right: isRight, right, asked, left, passed, pass_percent: passMark } = feedback;
  editor.load(task, gold, { readOnly: true });
  const yours = events.map((event) => `${quote(task, event.verb)}: ${describe(task, event)}`).join("; ");
  const outcome = passed ? "You passed. Real sentences come next." : `The pass mark is ${passMark}%, so another round follows.`;
  const standing = `${right} of ${asked} verbs right${left ? `, ${left} to go.` : `. ${outcome}`}`;
  byId("feedback").className = `notice ${isRight ? "success" : "warning"}`;
  byId("feedback").replaceChildren(
    element("p", "", element("strong", "", isRight ? "Right. " : "Not quite. "), isRight ? "" : `You chose ${yours}.`),
    element("p", "", standing),
  );
}

async function showContext() {
  const task = shown;
  say("", "before");
  say("", "after");
  byId("context").ariaPressed = String(contextIsOpen);
  if (!contextIsOpen || !task) return;
  task.context ??= await queue.get(`${task.id}/context/`);
  if (task !== shown || !contextIsOpen) return;
  const { before, after } = task.context ?? { before: [], after: ["The neighbouring sentences could not be loaded."] };
  say(before.join(" "), "before");
  say(after.join(" ") || (before.length ? "" : "This sentence has no neighbours."), "after");
}

function finish(body) {
  const task = shown;
  queue.send(task, body);
  localStorage.removeItem(draftName);
  if (task.round === "practice") lesson = { task, events: body.events };
  else earlier.unshift(Object.assign(task, { events: body.events ?? null }));
}

function saveEdit(evenIfUnchanged = false) {
  if (back < 0 || !(editor.marks.isChanged || evenIfUnchanged)) return;
  if (!shown.events) answered += 1;
  shown.events = editor.events;
  queue.send(shown, { events: shown.events });
}

const commands = {
  submit() {
    if (!shown) return;
    if (lesson) {
      if (lesson.feedback) lesson = null;
      return;
    }
    const { events } = editor;
    if (!events.length && editor.marks.rows.length && !shown.events) {
      return say("Judge a verb first: choose its place, No location or Not an event. Or skip the sentence.");
    }
    // With no candidates to look at, a hasty Enter would use the sentence up.
    if (!events.length && !shown.places && !shown.events && !nudged) {
      nudged = true;
      return say("No verb is marked. Submit again if this sentence has no event.");
    }
    if (back >= 0) {
      saveEdit(!shown.events);
      back = -1;
      return;
    }
    if (!shown.round) answered += 1;
    finish({ events, seconds: Math.min(Math.round(performance.now() - shownAt) / 1000, LONGEST_SECONDS) });
  },
  skip() {
    if (back >= 0) back = -1;
    else if (shown && shown.round !== "practice") finish({ skip: true });
  },
  async back() {
    if (lesson) return;
    saveEdit();
    if (back + 1 >= earlier.length) {
      const before = earlier.length ? `?before=${Math.min(...earlier.map((task) => task.id))}` : "";
      const older = (await queue.get(`history/${before}`)) ?? [];
      earlier.push(...older.filter((task) => !earlier.some(({ id }) => id === task.id)));
    }
    if (back + 1 < earlier.length) back += 1;
    else say("You have no earlier answer to go back to.");
    draw();
  },
  forward() {
    saveEdit();
    back = Math.max(back - 1, -1);
  },
  leave: () => (back = -1),
  context() {
    contextIsOpen = !contextIsOpen;
    showContext();
  },
  flag: () => shown && byId("flag-dialog").showModal(),
  guidelines: () => byId("guidelines-dialog").showModal(),
  help: () => byId("help-dialog").showModal(),
};
const KEYS = { Enter: "submit", Escape: "leave", s: "skip", b: "back", z: "back", c: "context", f: "flag", g: "guidelines" };

function run(name) {
  commands[name]();
  draw();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = keyOf(event);
  const name = event.key === "?" ? "help" : key === "b" && event.shiftKey ? "forward" : KEYS[key];
  const dialog = document.querySelector("dialog[open]");
  if (dialog) {
    if (dialog.id === `${name}-dialog` && name !== "flag") dialog.close();
    return;
  }
  if (key === "Enter" && event.target.matches("button, a")) return;
  queue.touch();
  if ((name !== "help" && shown && editor.handleKey(event)) || !name) return;
  event.preventDefault();
  if (!event.repeat) run(name);
});

for (const button of root.querySelectorAll("[data-command]")) {
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => run(button.dataset.command));
}
for (const button of document.querySelectorAll("dialog [data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
// A closed dialog's button would keep the focus for a moment, and swallow the next Enter.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => dialog.contains(document.activeElement) && document.activeElement.blur());
}
byId("flag-form").addEventListener("submit", () => {
  queue.send(shown, { flag: byId("flag-note").value });
  byId("flag-note").value = "";
  say("Flagged for a reviewer. Now label or skip the sentence.");
  draw();
});
root.addEventListener("pointerdown", () => queue.touch());
addEventListener("online", () => queue.sync());
queue.sync();

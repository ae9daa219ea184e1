// A key presses the visible control that names it. While editing, the editor gets the first say.

import { Editor, keyOf } from "../labelling/editor.js";

const byId = (id) => document.getElementById(id);
const editor = byId("editor") && new Editor(byId("editor"));
let isEditing = false;
let isSent = false;

function showEditor(shown) {
  isEditing = shown;
  byId("choosing").hidden = shown;
  byId("editing").hidden = !shown;
  if (shown) byId("editing").focus();
}

if (editor) {
  const sentence = JSON.parse(byId("editable").textContent);
  for (const button of document.querySelectorAll("[data-edit]")) {
    button.addEventListener("click", () => {
      editor.load(sentence, JSON.parse(button.dataset.edit));
      showEditor(true);
    });
  }
  byId("cancel").addEventListener("click", () => showEditor(false));
  byId("save").addEventListener("click", () => (byId("save").value = JSON.stringify(editor.events)));
  byId("case").addEventListener("submit", () => (isSent = true));
  // The browser may bring the page back as it was, after a failed request.
  addEventListener("pageshow", () => (isSent = false));
}

document.addEventListener("keydown", (event) => {
  if (isSent || (isEditing && editor.handleKey(event))) return;
  // A key that is held down must not settle sentences that nobody has read.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("button, a")) return;
  const key = keyOf(event);
  const controls = [...document.querySelectorAll("[data-key]")].filter((control) => !control.closest("[hidden]"));
  const control = controls.find((control) => control.dataset.key === key && (!isEditing || control.closest("#editing")));
  if (control) {
    event.preventDefault();
    control.click();
  }
});

// Marking verbs and their places in one sentence, by keys, mouse or touch. It knows nothing of the queue.

import { PLACE_KEYS, VERB_KEYS, drawRows, drawSentence, element, inside } from "./drawing.js";
import { Marks } from "./marks.js";

const WORD_KEYS = [..."abcdefghijklmnopqrstuvwxyz1234567890"];
const VERDICT_KEYS = { n: "no_location", x: "not_event", u: "unsure" };
const BUTTONS = { n: "No location", x: "Not an event", u: "Unsure", v: "Add a verb", " ": "Other words", z: "Undo" };

/** The key as the page names it, whatever Shift, Caps Lock and the keyboard's layout make of it. */
export function keyOf({ key, code }) {
  const byPosition = /^Digit(\d)$/.exec(code) ?? (/^(?![a-z])\p{L}$/iu.test(key) && /^Key(\w)$/.exec(code));
  return byPosition ? byPosition[1].toLowerCase() : key.length === 1 ? key.toLowerCase() : key;
}

// One key per word; in a long sentence the last keys become the first of two.
function wordKeysFor(tokens) {
  const isWord = tokens.map((token) => /[\p{L}\p{N}]/u.test(token));
  const size = WORD_KEYS.length;
  const singles = Math.max(size - Math.max(Math.ceil((isWord.filter(Boolean).length - size) / (size - 1)), 0), 0);
  const pairs = WORD_KEYS.slice(singles).flatMap((first) => WORD_KEYS.map((second) => first + second));
  const keys = [...WORD_KEYS.slice(0, singles), ...pairs];
  return isWord.map((word) => (word ? keys.shift() : undefined));
}

export class Editor {
  #text = element("p", "editor-sentence");
  #rows = element("div", "editor-rows");
  #tools = element("div", "editor-tools row");
  #onChange;
  #selection = null; // {anchor, head}, in tokens
  #picking = null; // {role: "verb" | "place", keys, typed}
  #dragging = false;

  constructor(root, onChange = () => {}) {
    this.#onChange = onChange;
    for (const [key, name] of Object.entries(BUTTONS)) {
      const button = element("button", "small", name, element("kbd", "", key === " " ? "Space" : key.toUpperCase()));
      button.type = "button";
      button.addEventListener("click", () => this.#click(key));
      this.#tools.append(button);
    }
    root.classList.add("editor");
    root.replaceChildren(this.#text, this.#tools, this.#rows);
    // A clicked button must not keep the focus, or Enter would press it again.
    root.addEventListener("mousedown", (event) => event.preventDefault());
    this.#rows.addEventListener("click", ({ target }) => {
      const row = target.closest("[data-row]");
      if (row) this.#activate(Number(row.dataset.row));
      this.#draw();
    });
    this.#followPointer();
  }

  /** `sentence` has `tokens` and `spaces`, and may offer `verbs` and `places`. */
  load(sentence, events = [], { readOnly = false } = {}) {
    this.sentence = sentence;
    this.marks = new Marks(sentence.verbs ?? [], sentence.places ?? [], events);
    this.#selection = this.#picking = null;
    this.#dragging = false;
    this.#tools.hidden = this.#text.inert = this.#rows.inert = this.readOnly = readOnly;
    this.#draw();
  }

  get events() {
    return this.marks.events;
  }

  /** What the next key or click will choose: "verb", "place", "last word", or null for the usual keys. */
  get picking() {
    return this.#picking?.role === "place" && this.#selection ? "last word" : (this.#picking?.role ?? null);
  }

  /** Says whether the key was the editor's. */
  handleKey(event) {
    if (!this.marks || this.readOnly || event.ctrlKey || event.metaKey || event.altKey) return false;
    if (event.key === " " && event.target.matches?.("button, a")) return false;
    const key = keyOf(event);
    const handled = this.#picking ? this.#pick(key) : this.#press(key, event.shiftKey);
    if (handled) {
      event.preventDefault();
      this.#draw();
    }
    return handled;
  }

  #click(key) {
    const wasArmed = this.#picking?.role === { v: "verb", " ": "place" }[key] && this.#picking;
    if (this.#picking) this.#picking = this.#selection = null;
    if (!wasArmed) this.#press(key, false);
    this.#draw();
  }

  #press(key, shift) {
    const { marks } = this;
    const place = marks.places[PLACE_KEYS.indexOf(key)];
    if (key === "z") return marks.undo();
    if (key === "v" || key === " ") {
      const role = key === "v" || !marks.current ? "verb" : "place";
      if (this.#selection) this.#mark(role);
      else this.#picking = { role, keys: wordKeysFor(this.sentence.tokens), typed: "" };
    } else if (key === "ArrowLeft" || key === "ArrowRight") this.#moveCursor(key === "ArrowLeft" ? -1 : 1, shift);
    else if (key === "Escape" && this.#selection) this.#selection = null;
    else if (!marks.current) return false;
    else if (key === "ArrowUp") this.#activate((marks.active || marks.rows.length) - 1);
    else if (key === "ArrowDown") this.#activate((marks.active + 1) % marks.rows.length);
    else if (VERB_KEYS.includes(key)) this.#activate(VERB_KEYS.indexOf(key));
    else if (key === "Backspace" || key === "Delete") marks.clear();
    else if (key in VERDICT_KEYS) shift ? marks.judgeTheRest(VERDICT_KEYS[key]) : marks.judge(VERDICT_KEYS[key]);
    else if (place) shift ? marks.togglePlace(place) : marks.judge("located", [place]);
    else return false;
    return true;
  }

  #pick(key) {
    const picking = this.#picking;
    if (key === "Tab") return false;
    if (key === "Escape" || key === "Backspace") this.#picking = this.#selection = null;
    else if (key === " " || key === "Enter") this.#selection ? this.#mark(picking.role) : (this.#picking = null);
    else if (key.length === 1) {
      const typed = picking.typed + key;
      const token = picking.keys.indexOf(typed);
      picking.typed = token < 0 && picking.keys.some((keys) => keys?.startsWith(typed)) ? typed : "";
      if (token >= 0) {
        const isLast = this.#selection || picking.role === "verb";
        this.#selection = { anchor: this.#selection?.anchor ?? token, head: token };
        if (isLast) this.#mark(picking.role);
      }
    }
    return true;
  }

  #activate(index) {
    if (index < this.marks.rows.length) this.marks.active = index;
  }

  #moveCursor(step, extend) {
    const from = this.#selection?.head ?? this.marks.current?.verb[0] ?? -step;
    const head = Math.min(Math.max(from + step, 0), this.sentence.tokens.length - 1);
    this.#selection = { anchor: (extend ? this.#selection?.anchor : null) ?? head, head };
  }

  get #span() {
    const { anchor, head } = this.#selection;
    return [Math.min(anchor, head), Math.max(anchor, head) + 1];
  }

  #mark(role, span = this.#span) {
    role === "verb" || !this.marks.current ? this.marks.addVerb(span) : this.marks.togglePlace(span);
    this.#picking = this.#selection = null;
  }

  #followPointer() {
    const text = this.#text;
    const tokenAt = ({ clientX, clientY }) => {
      const token = document.elementFromPoint(clientX, clientY)?.closest("[data-token]");
      return token && text.contains(token) ? Number(token.dataset.token) : null;
    };
    text.addEventListener("pointerdown", (event) => {
      const token = event.button === 0 ? tokenAt(event) : null;
      if (token === null) return;
      text.setPointerCapture(event.pointerId);
      this.#dragging = true;
      this.#selection = { anchor: token, head: token };
      this.#drawSelection();
    });
    text.addEventListener("pointermove", (event) => {
      if (!this.#dragging || !this.#selection) return;
      this.#selection.head = tokenAt(event) ?? this.#selection.head;
      this.#drawSelection();
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      text.addEventListener(ending, () => {
        if (!this.#dragging) return;
        if (ending === "pointerup" && this.#selection) this.#release();
        this.#dragging = false;
        this.#selection = null;
        this.#draw();
      });
    }
  }

  // A tap takes the whole verb or place that is there. A drag, or a tap while picking, takes exactly those words.
  #release() {
    const { marks } = this;
    const [start, end] = this.#span;
    if (this.#picking || end - start > 1) return this.#mark(this.#picking?.role);
    const row = marks.rows.findIndex(({ verb }) => inside(verb, start));
    const place = [...(marks.current?.locations ?? []), ...marks.places].find((span) => inside(span, start));
    if (row >= 0) this.#activate(row);
    else this.#mark("place", marks.current ? place : undefined);
  }

  #drawSelection() {
    const span = this.#selection ? this.#span : [0, 0];
    for (const word of this.#text.querySelectorAll("[data-token]")) {
      word.classList.toggle("is-selected", inside(span, Number(word.dataset.token)));
    }
  }

  #draw() {
    this.#text.replaceChildren(...drawSentence(this.sentence, this.marks, this.#picking?.keys));
    this.#rows.replaceChildren(...drawRows(this.sentence, this.marks));
    this.#drawSelection();
    this.#onChange();
  }
}

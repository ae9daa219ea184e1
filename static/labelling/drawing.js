// Turning marks into elements. Users' text is only ever set as text.

export const VERB_KEYS = "1234567890";
export const PLACE_KEYS = "qwertyiopadhjklm";
const COLOURS = 6;
const VERDICTS = { no_location: "no location", not_event: "not an event", unsure: "unsure" };

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const inside = (span, token) => span[0] <= token && token < span[1];

export function quote({ tokens, spaces }, [start, end]) {
  return tokens.slice(start, end).map((token, i) => token + (spaces[start + i] ? " " : "")).join("").trim();
}

export function describe(sentence, { verdict, locations }) {
  return VERDICTS[verdict] ?? (locations.map((span) => quote(sentence, span)).join(", ") || "not judged");
}

// Its text comes from the style sheet, so that the sentence is read out and copied without it.
function sign(className, text) {
  const made = element("span", className);
  made.dataset.sign = text;
  made.ariaHidden = "true";
  return made;
}

const colour = (index) => `event-${index % COLOURS}`;
const number = (index) => sign(`number-sign ${colour(index)}`, index + 1);

function classesOf(marks, token) {
  const verb = marks.rows.findIndex((row) => inside(row.verb, token));
  const holds = (row) => row.locations.some((span) => inside(span, token));
  const owner = marks.current && holds(marks.current) ? marks.active : marks.rows.findIndex(holds);
  const roles = [verb >= 0 && "is-verb", owner >= 0 && "is-place"].filter(Boolean);
  if (!roles.length) return marks.places.some((span) => inside(span, token)) ? "is-candidate" : "";
  const index = verb >= 0 ? verb : owner;
  return [...roles, colour(index), index === marks.active ? "is-active" : ""].join(" ");
}

function signsAt(marks, token) {
  const verbs = marks.rows.flatMap((row, index) => (row.verb[0] === token ? [number(index)] : []));
  const places = marks.places.flatMap((span, place) => {
    if (span[0] !== token) return [];
    const owners = marks.rows.flatMap((row, index) =>
      row.locations.some(([start, end]) => start === token && end === span[1]) ? [number(index)] : [],
    );
    return [...(PLACE_KEYS[place] ? [sign("key-sign", PLACE_KEYS[place])] : []), ...owners];
  });
  return [...verbs, ...places];
}

/** An element per token. While words are being picked, each shows its own key in place of the usual signs. */
export function drawSentence({ tokens, spaces }, marks, wordKeys) {
  const classes = tokens.map((_, token) => classesOf(marks, token));
  return tokens.flatMap((text, token) => {
    const word = element("span", `token ${classes[token]}`, text);
    word.dataset.token = token;
    const signs = wordKeys ? (wordKeys[token] ? [sign("key-sign", wordKeys[token])] : []) : signsAt(marks, token);
    if (signs.length) word.prepend(element("span", "signs", ...signs));
    if (!spaces[token]) return [word];
    const joined = classes[token] && classes[token] === classes[token + 1];
    return [word, joined ? element("span", `gap ${classes[token]}`, " ") : " "];
  });
}

export function drawRows(sentence, marks) {
  return marks.rows.map((row, index) => {
    const button = element(
      "button",
      `editor-row ${colour(index)}`,
      number(index),
      element("span", "editor-verb", quote(sentence, row.verb)),
      element("span", `editor-label ${row.verdict ?? "unjudged"}`, describe(sentence, row)),
    );
    Object.assign(button, { type: "button", ariaPressed: String(index === marks.active) });
    button.dataset.row = index;
    return button;
  });
}

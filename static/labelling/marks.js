// One sentence's labels while someone works on them. Spans are [start, end] in tokens, end excluded.

export const overlaps = (first, second) => first[0] < second[1] && second[0] < first[1];
export const same = (first, second) => first[0] === second[0] && first[1] === second[1];
export const inOrder = (spans) => spans.toSorted((first, second) => first[0] - second[0] || first[1] - second[1]);

const unjudged = (verb) => ({ verb, verdict: null, locations: [] });

export class Marks {
  #earlier = [];

  constructor(verbs, places, events) {
    const offered = verbs.filter((verb) => !events.some((event) => overlaps(event.verb, verb)));
    this.#setRows([...events, ...offered.map(unjudged)]);
    this.active = Math.max(this.rows.findIndex((row) => !row.verdict), 0);
    this.places = [];
    inOrder([...places, ...events.flatMap((event) => event.locations)]).forEach((span) => this.#offer(span));
  }

  /** The verbs that were judged. The others stay unknown. */
  get events() {
    return this.rows.filter((row) => row.verdict);
  }

  get current() {
    return this.rows[this.active];
  }

  get isChanged() {
    return this.#earlier.length > 0;
  }

  /** Give the current verb its whole label, and move on to a verb that has none. */
  judge(verdict, locations = []) {
    this.#change({ verdict, locations });
    const open = this.rows.flatMap((row, index) => (row.verdict ? [] : [index]));
    this.active = open.find((index) => index > this.active) ?? open[0] ?? this.active;
  }

  judgeTheRest(verdict) {
    this.#remember();
    this.rows = this.rows.map((row) => (row.verdict ? row : { ...row, verdict }));
  }

  /** Add a place to the current verb, or take it away. With the last one gone, the verb is unknown again. */
  togglePlace(span) {
    const { locations } = this.current;
    const others = locations.filter((place) => !overlaps(place, span));
    const next = locations.some((place) => same(place, span)) ? others : inOrder([...others, span]);
    this.#change({ verdict: next.length ? "located" : null, locations: next });
    this.#offer(span);
  }

  clear() {
    this.#change(unjudged(this.current.verb));
  }

  /** A verb that overlaps others takes their place, and the label of the first. */
  addVerb(verb) {
    this.#remember();
    const row = { ...(this.rows.find((row) => overlaps(row.verb, verb)) ?? unjudged(verb)), verb };
    this.#setRows([...this.rows.filter((other) => !overlaps(other.verb, verb)), row]);
    this.active = this.rows.indexOf(row);
  }

  undo() {
    const earlier = this.#earlier.pop();
    return Boolean(earlier && Object.assign(this, earlier));
  }

  #setRows(rows) {
    this.rows = rows.toSorted((first, second) => first.verb[0] - second.verb[0]);
  }

  // A new place gets the next free key, so that the keys on screen never move.
  #offer(span) {
    if (!this.places.some((place) => same(place, span))) this.places = [...this.places, span];
  }

  #remember() {
    this.#earlier.push({ rows: this.rows, active: this.active, places: this.places });
  }

  #change(label) {
    this.#remember();
    this.rows = this.rows.with(this.active, { ...this.current, ...label });
  }
}

// The sentences loaded ahead, and the answers that the server has not yet acknowledged.

const RETRY_MS = 2_000;
const IDLE_MS = 5_000;
const PATIENCE_MS = 30_000;
const AWAY_MS = 60_000;

class Trouble extends Error {}

// crypto.randomUUID is missing on sites without TLS.
const newKey = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => (byte + 256).toString(16).slice(1)).join("");
const sameWords = (first, second) => first.tokens.join(" ") === second.tokens.join(" ");

export class Queue {
  /** `tasks[0]` is the one to label now. */
  tasks = [];
  /** Why there is none: "paused", "held", "done" or "empty". */
  idle = null;
  /** Why answers cannot be sent: "offline", "signed-out" or "removed". */
  trouble = null;
  #finished = new Set();
  #busy = false;
  #timer;
  #syncedAt = 0;
  #usedAt = Date.now();

  /** `page` has `changed()`, `isTouched()`, `feedback(feedback)` and `refused(message)`. */
  constructor({ url, member, hold, storageKey }, page) {
    Object.assign(this, { url, member: Number(member), hold: Number(hold), prefix: `${storageKey} outbox `, page });
    // An item each, so that two tabs never write over one another's answers.
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    this.outbox = names.sort().map((name) => ({ name, body: JSON.parse(localStorage.getItem(name)) }));
    for (const { body } of this.outbox) if (!("flag" in body)) this.#finished.add(body.assignment);
  }

  /** Keep an answer, skip or flag until the server has it. All but a flag finish the task. */
  send(task, body) {
    const key = newKey();
    const time = Math.max(Date.now(), Number(this.outbox.at(-1)?.name.split(" ").at(-2) ?? 0) + 1);
    const item = { name: `${this.prefix}${time} ${key}`, body: { assignment: task.id, key, ...body } };
    localStorage.setItem(item.name, JSON.stringify(item.body));
    this.outbox.push(item);
    if (!("flag" in body)) {
      this.#finished.add(task.id);
      this.tasks = this.tasks.filter((other) => other !== task);
    }
    this.sync();
  }

  /** Someone is at the keyboard. After a break, their leases may have gone to others. */
  touch() {
    this.#usedAt = Date.now();
    if (this.#usedAt - this.#syncedAt > AWAY_MS) this.sync();
  }

  async sync() {
    if (this.#busy) return;
    this.#busy = true;
    this.#syncedAt = Date.now();
    clearTimeout(this.#timer);
    try {
      do {
        await this.#exchange(this.outbox[0]);
        this.trouble = null;
        if (this.outbox.length) this.page.changed();
      } while (this.outbox.length);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.trouble = error.message;
    } finally {
      this.#busy = false;
    }
    // Asking renews the leases, so a page that nobody is using must stop.
    const awaitsWorker = this.tasks.some((task) => !task.places) && Date.now() - this.#usedAt < AWAY_MS;
    if (this.trouble || awaitsWorker) this.#timer = setTimeout(() => this.sync(), RETRY_MS);
    else if (!this.tasks.length) this.#timer = setTimeout(() => this.sync(), IDLE_MS);
    this.page.changed();
  }

  /** Null if it cannot be had just now. */
  async get(path) {
    const { status, reply } = await this.#fetch(path, {}).catch(() => ({}));
    return status === 200 ? reply : null;
  }

  async #exchange(item) {
    const have = [...this.tasks.map((task) => task.id), ...this.outbox.slice(0, 100).map(({ body }) => body.assignment)];
    const { status, reply } = await this.#post({ ...item?.body, hold: this.hold, have });
    if (status !== 200) {
      if (!item) throw new Trouble(status === 404 ? "removed" : "offline");
      // Only give an answer up once it is sure that its own author is the one who was refused.
      await this.#exchange(undefined);
      this.page.refused(reply.detail ?? JSON.stringify(reply));
    } else if (reply.member !== this.member) throw new Trouble("signed-out");
    if (item) {
      localStorage.removeItem(item.name);
      this.outbox.shift();
      if (status === 200 && item.body.events) this.page.feedback(item.body.assignment, reply.feedback);
    }
    // A reply that crossed with an answer may offer that sentence again.
    if (status === 200 && (item || !this.outbox.length)) this.#take(reply);
  }

  #take({ held, tasks, idle }) {
    for (const task of tasks.filter(({ id }) => !this.#finished.has(id))) {
      const twin = this.tasks.findIndex((old) => !held.includes(old.id) && sameWords(old, task));
      if (twin < 0) this.tasks.push(task);
      else if (twin > 0 || !this.page.isTouched()) this.tasks[twin] = task;
    }
    // The sentence on screen stays even if its lease has ended, since a late answer still counts.
    this.tasks = this.tasks.filter((task, index) => held.includes(task.id) || (index === 0 && idle !== "paused"));
    this.idle = idle;
  }

  #post(body) {
    const token = /(?:^|; )situate_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    return this.#fetch("", { method: "POST", headers, body: JSON.stringify(body) });
  }

  async #fetch(path, options) {
    let status, reply;
    try {
      const response = await fetch(this.url + path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
      [status, reply] = [response.status, await response.json()];
    } catch {
      throw new Trouble("offline");
    }
    if (status === 401 || status === 403) throw new Trouble("signed-out");
    if (![200, 400, 404].includes(status)) throw new Trouble("offline");
    return { status, reply };
  }
}

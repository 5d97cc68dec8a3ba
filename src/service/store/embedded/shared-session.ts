import { messageOf } from "../../../lib/outcomes.ts";
import { fatalError, messagesIn, simpleQuery, typeOf } from "./wire.ts";

export interface Guest {
  searchPath: string;
  channels: Set<string>;
  send(bytes: Buffer): void;
  /** Sends these and hangs up. */
  dismiss(bytes: Buffer): void;
}

/** PGlite has one session. This lends it to one connection at a time, for as long as that one's transaction lasts. */
export class SharedSession {
  readonly guests = new Set<Guest>();
  private holder?: Guest;
  private readonly waiting: { guest: Guest; wake(): void }[] = [];
  private searchPath?: string;

  constructor(private readonly execute: (bytes: Buffer) => Promise<Buffer>) {}

  /** Runs a whole batch, from Parse to Sync, and replies to its sender. */
  async run(guest: Guest, batch: Buffer): Promise<void> {
    if (this.holder !== guest) await this.borrow(guest);
    // It was dismissed while it waited, and has been told that this failed.
    if (!this.guests.has(guest)) return this.passOn();
    if (this.searchPath !== guest.searchPath) {
      await this.exchange(simpleQuery(`SET search_path TO ${guest.searchPath}`));
      this.searchPath = guest.searchPath;
    }
    const { reply, idle } = await this.exchange(batch);
    guest.send(reply);
    if (idle) this.passOn();
  }

  async leave(guest: Guest): Promise<void> {
    const wasDismissed = !this.guests.delete(guest);
    if (this.holder !== guest) return;
    try {
      if (!wasDismissed) await this.exchange(simpleQuery("ROLLBACK"));
    } finally {
      this.passOn();
    }
  }

  private borrow(guest: Guest): Promise<void> {
    return new Promise((wake) => {
      this.waiting.push({ guest, wake });
      if (!this.holder) this.passOn();
    });
  }

  private passOn(): void {
    const next = this.waiting.shift();
    this.holder = next?.guest;
    next?.wake();
  }

  private async exchange(bytes: Buffer): Promise<{ reply: Buffer; idle: boolean }> {
    const reply: Buffer[] = [];
    let ready: Buffer | undefined;
    for (const frame of messagesIn(await this.execute(bytes).catch((error: unknown) => this.crash(error)))) {
      // After an error PGlite says "ready" twice, which a client would take for the end of its next query.
      if (typeOf(frame) === "Z") ready = frame;
      else if (typeOf(frame) === "A") this.notify(frame);
      else reply.push(frame);
    }
    return { reply: Buffer.concat(ready ? [...reply, ready] : reply), idle: ready?.toString("latin1", 5) === "I" };
  }

  /** The next session will know nothing of transactions or LISTENs, so everyone has to connect again. */
  private crash(error: unknown): never {
    for (const guest of this.guests) guest.dismiss(fatalError(`The embedded database stopped: ${messageOf(error)}`));
    this.guests.clear();
    this.searchPath = undefined;
    throw error;
  }

  /** A notification belongs to those who listen, not to whoever's query raised it. BullMQ's workers wake on these. */
  private notify(frame: Buffer): void {
    const channel = frame.toString("utf8", 9, frame.indexOf(0, 9));
    for (const guest of this.guests) if (guest.channels.has(channel)) guest.send(frame);
  }
}

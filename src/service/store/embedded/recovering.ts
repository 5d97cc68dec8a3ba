import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../../../lib/outcomes.ts";
import { fatalErrorIn } from "./wire.ts";

/** Opening costs about a second of work, so it is not tried for every query while the disk is still full. */
const PAUSE_AFTER_FAILURE_MS = 2000;

/**
 * After a failed write Postgres means to stop and replay its log, but PGlite carries on in a broken state.
 * This drops it as a crash would, and opens the files again for the next query. It takes one call at a time.
 */
export class RecoveringDatabase {
  private running?: PGlite;
  private opening?: Promise<void>;
  private isClosed = false;
  private failed?: { error: Error; until: number };

  constructor(private readonly dir: string) {}

  async open(): Promise<PGlite> {
    if (this.isClosed) throw new Error("It has been closed.");
    if (this.running) return this.running;
    if (this.failed && Date.now() < this.failed.until) throw this.failed.error;
    const database = new PGlite(this.dir);
    this.opening = database.waitReady;
    try {
      await this.opening;
    } catch (cause) {
      abandon(database);
      const error = new Error(`Cannot open ${this.dir}. Its disk may be full. ${messageOf(cause)}`);
      this.failed = { error, until: Date.now() + PAUSE_AFTER_FAILURE_MS };
      throw error;
    }
    this.running = database;
    return database;
  }

  /** If it throws, the session is gone, and with it any open transaction. */
  async execute(bytes: Buffer): Promise<Buffer> {
    const database = await this.open();
    try {
      const reply = Buffer.from(await database.execProtocolRaw(bytes));
      const fatal = fatalErrorIn(reply);
      if (fatal !== undefined) throw new Error(fatal);
      return reply;
    } catch (error) {
      this.running = undefined;
      abandon(database);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled([this.opening]);
    await this.running?.close();
  }
}

/** Lets go of its files. Closing it properly would write a checkpoint from memory that can no longer be trusted. */
function abandon({ Module: postgres }: PGlite): void {
  for (const stream of postgres?.FS.streams ?? []) if (stream) postgres.FS.close(stream);
}

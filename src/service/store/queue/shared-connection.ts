import { PostgresConnection } from "bullmq";

type Listener = Awaited<ReturnType<PostgresConnection["getListenClient"]>>;

/** One pool and one listening connection for all of a process's queues and workers. BullMQ would give each its own. */
export class SharedConnection extends PostgresConnection {
  private readonly takingTurns = new WeakSet<Listener>();

  /** Each queue and worker calls this as it closes, while others may still be running. */
  override async close(): Promise<void> {}

  end(): Promise<void> {
    return super.close();
  }

  /** Every worker sends its own LISTEN, and `pg` has deprecated sending a query while another is running. */
  override async getListenClient(): Promise<Listener> {
    const client = await super.getListenClient();
    if (this.takingTurns.has(client)) return client;
    this.takingTurns.add(client);
    const query = client.query.bind(client);
    let previous: Promise<unknown> = Promise.resolve();
    client.query = <Row>(text: string, values?: readonly unknown[]) => {
      const result = previous.then(() => query<Row>(text, values));
      previous = Promise.allSettled([result]);
      return result;
    };
    return client;
  }
}

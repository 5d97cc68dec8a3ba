import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Answer } from "../../engine/answer/answer.ts";
import type { Meter, TimedStage } from "../chat/meter.ts";
import type { ClientFault } from "./faults.ts";
import { FAULTS } from "./faults.ts";

/** What the gauges show, read from the shared database for each scrape. */
export interface SharedState {
  clients: string[];
  faults: ClientFault[];
  unread: { client: string; oldest: Date }[];
  depths: Record<string, number>;
}

/** What Prometheus reads. Counters are this process's own, and gauges come from the shared database. */
export class Metrics implements Meter {
  private readonly registry = new Registry();
  private readonly stages = new Histogram({
    name: "plumbline_stage_seconds",
    help: "Time in each stage of a question.",
    labelNames: ["stage"],
    buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60, 300],
    registers: [this.registry],
  });
  private readonly attempts = this.counter("attempts_total", "Attempts at questions.", ["client", "route", "status"]);
  private readonly cost = this.counter("cost_usd_total", "What those attempts cost.", ["client", "route"]);

  timed(stage: TimedStage, ms: number): void {
    this.stages.observe({ stage }, ms / 1000);
  }

  attempted({ client, route, status, cost_usd }: Answer): void {
    this.attempts.inc({ client: client ?? "", route, status });
    this.cost.inc({ client: client ?? "", route }, cost_usd);
  }

  scrape({ clients, faults, unread, depths }: SharedState): Promise<string> {
    const shared = new Registry();
    const gauge = (name: string, help: string, labelNames: string[]): Gauge =>
      new Gauge({ name: `plumbline_${name}`, help, labelNames, registers: [shared] });
    const depth = gauge("queue_depth", "Work that is stored and not finished.", ["queue"]);
    const age = gauge("oldest_unread_flag_seconds", "The age of the oldest unclaimed review item.", ["client"]);
    const broken = gauge("client_fault", "1 while a client has this fault.", ["client", "fault"]);
    for (const [queue, count] of Object.entries(depths)) depth.set({ queue }, count);
    for (const client of clients) {
      const oldest = unread.find((one) => one.client === client)?.oldest;
      age.set({ client }, oldest ? Math.max(0, Date.now() - oldest.getTime()) / 1000 : 0);
      for (const fault of Object.keys(FAULTS))
        broken.set({ client, fault }, Number(faults.some((one) => one.client === client && one.fault === fault)));
    }
    return Registry.merge([this.registry, shared]).metrics();
  }

  private counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `plumbline_${name}`, help, labelNames, registers: [this.registry] });
  }
}

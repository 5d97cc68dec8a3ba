import { cpus, totalmem } from "node:os";
import { measureAlerts } from "./alert-quality.ts";
import { startRig } from "./rig.ts";
import { acknowledgement, doubling, growth, latency, sustained } from "./service.ts";
import { wideContract } from "./wide-contract.ts";

/** `npm run bench` runs them all, and `npm run bench -- latency growth` those named. */

function alerts(): void {
  const { planted, caught, byKind, falseAlarmsPerMonth: rates } = measureAlerts("bench", 200);
  for (const [kind, tally] of Object.entries(byKind)) console.log(`  ${kind}: ${tally.caught} of ${tally.planted}`);
  console.log(`  Caught ${caught} of ${planted}, ${((caught / planted) * 100).toFixed(1)}% (target: 90)`);
  console.log(
    `  False alarms a client a month: mean ${(rates.reduce((a, b) => a + b) / rates.length).toFixed(2)}, worst ${Math.max(...rates).toFixed(2)} (target: 1)`,
  );
}

// Growth is last, because it leaves a large database behind.
const ON_SERVICE = { latency, doubling, acknowledgement, sustained, growth };
const ALONE = { alerts, wide: wideContract };

const named = process.argv.slice(2);
const known = Object.keys({ ...ALONE, ...ON_SERVICE });
if (named.some((name) => !known.includes(name))) throw new Error(`The benchmarks are ${known.join(", ")}.`);
const chosen = <T>(all: Record<string, T>) =>
  Object.entries(all).filter(([name]) => named.length === 0 || named.includes(name));

console.log(
  `${cpus()[0]?.model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
for (const [name, run] of chosen(ALONE)) {
  console.log(`\n${name}`);
  await run();
}
if (chosen(ON_SERVICE).length > 0) {
  const rig = await startRig();
  try {
    rig.setClients(20);
    for (const [name, run] of chosen(ON_SERVICE)) {
      console.log(`\n${name}`);
      await run(rig);
    }
  } finally {
    await rig.close();
  }
}

import { judgeLast } from "../src/engine/answer/analyses/outliers.ts";
import { randomFor } from "../src/lib/random.ts";
import { normal, poisson } from "./draws.ts";

const [WARM_UP, DAYS] = [70, 365];

/** What each kind of incident multiplies a day's spend and leads by. */
const INCIDENTS: Record<string, [spend: number, leads: number]> = {
  "ads stop": [0, 0],
  "spend falls by 60%": [0.4, 0.4],
  "spend doubles": [2, 1.3],
  "tracking breaks": [1, 0],
  "spam triples leads": [1, 3],
};

/**
 * A year of spend and leads for each client: a weekly shape, a seasonal swing of 15%, 5–15% of daily noise in spend, and
 * 12–80 leads a day by chance. About once a month an incident lasts one to three days. An alarm is the start of an episode.
 */
export function measureAlerts(seed: string, clients: number) {
  const byKind = Object.fromEntries(Object.keys(INCIDENTS).map((kind) => [kind, { planted: 0, caught: 0 }]));
  const falseAlarmsPerMonth = Array.from({ length: clients }, (_, client) => {
    const random = randomFor(seed, client);
    const [level, noise, leads, weekend, phase] = [
      100 + 2000 * random(),
      0.05 + 0.1 * random(),
      12 + 68 * random(),
      0.5 + 0.7 * random(),
      7 * random(),
    ];
    const series: [number[], number[]] = [[], []];
    let incident: { kind: string; until: number; isCaught: boolean } | undefined;
    let [before, falseAlarms] = [[] as string[], 0];
    for (let day = 0; day < WARM_UP + DAYS; day++) {
      if (incident && day >= incident.until) incident = undefined;
      else if (!incident && day >= WARM_UP && random() < 1 / 30) {
        incident = {
          kind: Object.keys(INCIDENTS)[Math.floor(random() * 5)],
          until: day + 1 + Math.floor(random() * 3),
          isCaught: false,
        };
        byKind[incident.kind].planted += 1;
      }
      const size = (day % 7 < 2 ? weekend : 1) * (1 + 0.15 * Math.sin(phase + day / 58));
      const factors = incident ? INCIDENTS[incident.kind] : [1, 1];
      series[0].push(level * size * Math.exp(noise * normal(random)) * factors[0]);
      series[1].push(poisson(leads * size * factors[1], random));
      if (day < WARM_UP) continue;

      const concerns = series.flatMap((days, i) => judgeLast(days)?.side?.concat(String(i)) ?? []);
      const isAlarm = concerns.some((concern) => !before.includes(concern));
      before = concerns;
      if (isAlarm && !incident) falseAlarms += 1;
      if (isAlarm && incident && !incident.isCaught) {
        incident.isCaught = true;
        byKind[incident.kind].caught += 1;
      }
    }
    return falseAlarms / 12;
  });
  const total = (key: "planted" | "caught") => Object.values(byKind).reduce((sum, kind) => sum + kind[key], 0);
  return { planted: total("planted"), caught: total("caught"), byKind, falseAlarmsPerMonth };
}

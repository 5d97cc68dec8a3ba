import type { FC } from "hono/jsx";
import { definitionOf } from "../../../src/engine/answer/explain.ts";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { capitalised } from "../../../src/lib/text/english.ts";
import type { Run } from "../../../src/service/exam/run.ts";
import type { Week } from "../../../src/service/operate/db/usage.ts";
import { type ClientFault, FAULTS } from "../../../src/service/operate/faults.ts";
import { Bullets, Grid } from "../answer-card.tsx";
import { Badge, ClientTabs, When } from "../layout.tsx";
import { Trends } from "./trends.tsx";

interface Props {
  contract: Contract;
  clients: Contract[];
  weeks: Week[];
  runs: { run: Run; ran_at: Date }[];
  faults: ClientFault[];
  demo: boolean;
}

const GATE = {
  passed: ["good", "Live"],
  examining: ["warn", "Being examined"],
  failed: ["bad", "Not live"],
} as const;

const Runs: FC<Pick<Props, "contract" | "runs">> = ({ contract, runs }) => (
  <ol class="card list">
    {runs.map(({ run, ran_at }) => (
      <li>
        <div>
          <span class="what">
            <strong>
              {run.cases.filter(({ verdict }) => verdict === "right").length} of {run.cases.length} right
            </strong>
            <Bullets lines={run.failures} />
            <span class="soft">
              <When at={ran_at} contract={contract} /> · version {run.contract_version} · {run.model ?? "no model"}
            </span>
          </span>
          <span class="standing">
            {run.passed ? <Badge tone="good">Passed</Badge> : <Badge tone="bad">Failed</Badge>}
          </span>
        </div>
      </li>
    ))}
  </ol>
);

export const ClientPage: FC<Props> = ({ contract, clients, weeks, runs, faults, demo }) => {
  const [tone, standing] = GATE[contract.standing ?? "passed"];
  const latest = runs.find(({ run }) => run.model === null)?.run;
  const metrics = [...contract.metrics.values()].map((metric) => [
    metric.label,
    definitionOf(metric, contract),
    metric.aka.join(", "),
  ]);
  const sources = contract.sources.map((source) => [
    source.label,
    [...source.dimensions.keys()].join(", "),
    source.where ?? "All",
    source.gotcha ?? "",
  ]);
  return (
    <>
      <ClientTabs base="/clients" clients={clients} current={contract.client} />
      <h1>{contract.name}</h1>
      <p class="row">
        <Badge tone={tone}>{demo ? "Live without an exam, in the demo" : standing}</Badge>
        <span class="soft">
          Version <code>{contract.version}</code> · {contract.currency} · {contract.timezone} · led by{" "}
          {contract.access.account_leads.join(", ")}
        </span>
      </p>
      {latest && !latest.passed && latest.contract_version !== contract.version && (
        <p class="card error">The last edit to be examined did not pass, so it is not in use.</p>
      )}
      {faults.map(({ fault }) => (
        <p class="card error">{capitalised(FAULTS[fault])}.</p>
      ))}
      <h2>The last {weeks.length} weeks</h2>
      <Trends weeks={weeks} />
      <h2>Golden runs</h2>
      {runs.length > 0 ? <Runs contract={contract} runs={runs} /> : <p class="card empty">No exam has been sat.</p>}
      <h2>Definitions</h2>
      <div class="card whole">
        <Grid table={{ headings: ["Metric", "Definition", "Also called"], numeric: [], rows: metrics }} />
      </div>
      <h2>Sources</h2>
      <div class="card whole">
        <Grid table={{ headings: ["Source", "Splits by", "Rows", "Note"], numeric: [], rows: sources }} />
      </div>
    </>
  );
};

import type { FC } from "hono/jsx";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { groupBy } from "../../../src/lib/collections.ts";
import { ageOf, capitalised, counted } from "../../../src/lib/text/english.ts";
import type { Change } from "../../../src/service/review/db/changes.ts";
import { type Report, type ReviewItem, UNRESOLVED } from "../../../src/service/review/db/review-items.ts";
import type { Verdict } from "../../../src/service/review/db/verdicts.ts";
import { byResult, MAX_NOTE_LENGTH, VERDICTS } from "../../../src/service/review/verdict.ts";
import { AnswerCard, Bullets, Folded } from "../answer-card.tsx";
import { Badge, When } from "../layout.tsx";
import { Changes } from "./changes.tsx";
import { State } from "./inbox.tsx";

interface Props {
  item: ReviewItem;
  contract: Contract;
  reports: Report[];
  verdicts: Verdict[];
  changes: Change[];
  demo: boolean;
}

const Evidence: FC<{ same: [Report, ...Report[]]; contract: Contract }> = ({ same, contract }) => {
  const [first, ...repeats] = same;
  const { question, thread, answer, request, rerun, platform, external } = first.evidence;
  const flags = same.flatMap((report) => report.flags);
  return (
    <div>
      {thread.map((turn) => (
        <p class="earlier">
          <strong>{turn.question}</strong> {turn.answer}
        </p>
      ))}
      <p class="question">{question}</p>
      <AnswerCard answer={answer} />
      <dl class="card facts">
        <dt>Flagged</dt>
        <dd>
          {flags.length > 0 ? counted(flags.length, "time") : first.withdrawn ? "Taken back" : "By nobody"}
          {flags.map(({ reason }) => reason && <blockquote>{reason}</blockquote>)}
        </dd>
        <dt>Since then</dt>
        <dd class={rerun.outcome === "moved" ? "warn" : undefined}>{rerun.text}</dd>
        <dt>Reported</dt>
        <dd>
          <When at={first.reported_at} contract={contract} />, from {capitalised(platform)}
          {external && ", where people outside the agency can read"}
        </dd>
        <dt>Contract</dt>
        <dd>
          <code>{answer.contract_version ?? "none"}</code>
          {answer.contract_version === contract.version ? ", the current one" : ", not the current one"}
        </dd>
        <dt>Checks fired</dt>
        <dd>{answer.checks?.join(", ").replaceAll("_", " ") || "None"}</dd>
        {repeats.length > 0 && (
          <>
            <dt>Also asked</dt>
            <dd>
              <Bullets lines={repeats.map((report) => report.evidence.question)} />
            </dd>
          </>
        )}
        {request && (
          <dd class="wide">
            <Folded label="Request" text={JSON.stringify(request, null, 2)} />
            <Folded label="Rows, unrounded" text={answer.rows.map((row) => JSON.stringify(row)).join("\n")} />
          </dd>
        )}
      </dl>
    </div>
  );
};

const VerdictForm: FC<{ item: ReviewItem; report: Report; isOneOfSeveral: boolean }> = ({
  item,
  report,
  isOneOfSeveral,
}) => (
  <form method="post" class="card stack">
    <input type="hidden" name="act" value="verdict" />
    <input type="hidden" name="report" value={report.id} />
    <fieldset>
      <legend>Your verdict</legend>
      {Object.entries(VERDICTS).map(([value, words]) => (
        <label>
          <input type="radio" name="verdict" value={value} required /> {capitalised(words)}
        </label>
      ))}
    </fieldset>
    <label class="stack">
      Correction or note
      <textarea name="note" rows={3} maxlength={MAX_NOTE_LENGTH} />
    </label>
    <p class="soft">
      {report.evidence.external ? "The asker is sent the verdict, but not the note." : "The asker is sent both."} Wrong
      needs a correction
      {item.cause.phrase ? `: say what "${item.cause.phrase}" means, and a change to the contract is proposed.` : "."}
      {isOneOfSeveral && " Right and wrong cover this result; the other two cover the whole item."}
    </p>
    <button type="submit" class="primary">
      Send verdict
    </button>
  </form>
);

const Given: FC<{ verdict: Verdict; contract: Contract; hasCase: boolean }> = ({ verdict, contract, hasCase }) => (
  <form method="post" class="card stack">
    <p>
      <Badge tone={verdict.verdict === "right" ? "good" : verdict.verdict === "wrong" ? "bad" : "warn"}>
        {capitalised(VERDICTS[verdict.verdict])}
      </Badge>
    </p>
    {verdict.note && <blockquote>{verdict.note}</blockquote>}
    <p class="soft">
      {verdict.given_by}, <When at={verdict.given_at} contract={contract} />.{" "}
      {verdict.announced ? "Sent to the asker." : "On its way to the asker."}
    </p>
    <input type="hidden" name="verdict" value={verdict.id} />
    {!hasCase && (
      <button type="submit" name="act" value="golden" disabled={!verdict.announced}>
        Make it a golden case
      </button>
    )}
  </form>
);

export const ItemPage: FC<Props> = ({ item, contract, reports, verdicts, changes, demo }) => {
  const groups = [...groupBy(reports, (report) => `${report.verdict_id} ${report.withdrawn}`).values()].flatMap(
    byResult,
  );
  const isBusy = verdicts.some(({ announced }) => !announced) || changes.some(({ state }) => state === "testing");
  const hasCase = ({ id }: Verdict): boolean =>
    changes.some(({ edit }) => "case" in edit && edit.case.id.endsWith(`-${id}`));
  return (
    <div id="item" data-pending={isBusy ? "" : undefined}>
      <p class="soft">
        <a href="/review">Inbox</a> / <a href={`/clients/${contract.client}`}>{contract.name}</a> / Item {item.id}
      </p>
      <h1>{item.cause.text}</h1>
      <form method="post" class="row">
        <State item={item} />
        <span class="soft">Opened {ageOf(item.opened_at)} ago</span>
        {item.state === "open" && (
          <button type="submit" name="act" value="claim">
            Claim
          </button>
        )}
      </form>
      {groups.map((same) => {
        const verdict = verdicts.find(({ id }) => id === same[0].verdict_id);
        const isWaiting = !verdict && !same[0].withdrawn && UNRESOLVED.includes(item.state);
        return (
          <section class="split">
            <Evidence same={same} contract={contract} />
            <aside>
              {verdict && <Given verdict={verdict} contract={contract} hasCase={hasCase(verdict)} />}
              {isWaiting && <VerdictForm item={item} report={same[0]} isOneOfSeveral={groups.length > 1} />}
            </aside>
          </section>
        );
      })}
      <Changes item={item} contract={contract} changes={changes} demo={demo} />
    </div>
  );
};

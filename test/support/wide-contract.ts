const THINGS =
  "brochure webinar quote callback demo voucher basket wishlist review referral signup upgrade renewal visit booking download chat survey sample trial".split(
    " ",
  );
const STAGES =
  "starts views saves shares opens errors retries completions cancellations approvals edits prints searches invites replies reminders returns scans uploads exports claims holds passes skips waits".split(
    " ",
  );
const PLACES = "London Leeds Bristol Cardiff Glasgow Belfast Dublin Oxford Norwich Exeter".split(" ");

/** The files of a client with 500 metrics and 20,000 campaigns. */
export function wideContractFiles() {
  const metrics = THINGS.flatMap((thing) =>
    STAGES.map((stage) => [`${thing}_${stage}`, `How many ${stage} of a ${thing} the site's tracking recorded.`]),
  );
  const contract = {
    version: 1,
    client: "wide",
    name: "Wide",
    locale: "en-GB",
    timezone: "UTC",
    currency: "GBP",
    warehouse: { type: "files", dir: "." },
    sources: {
      events: {
        table: "events",
        date: "day",
        dimensions: { campaign: "campaign" },
        measures: Object.fromEntries(metrics.map(([name]) => [name, "n"])),
      },
    },
    metrics: Object.fromEntries(metrics.map(([name, description]) => [name, { description }])),
  };
  const rows = Array.from(
    { length: 20_000 },
    (_, i) => `2026-10-${10 + (i % 20)},UK | ${PLACES[i % 10]} | Prospecting | Wave ${i},1`,
  );
  return { "wide.yaml": JSON.stringify(contract), "events.csv": ["day,campaign,n", ...rows].join("\n") };
}

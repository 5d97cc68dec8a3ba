import { expect, test } from "vitest";
import { type Cadence, nextAfter, readCadence } from "../../../src/engine/calendar/cadence.ts";
import { readRequest } from "../../../src/service/schedule/requests.ts";

const cadenceOf = (words: string) => readCadence(words) ?? expect.unreachable(words);
const cronOf = ({ weekdays, dayOfMonth, hour, minute }: Cadence) =>
  `${minute} ${hour} ${dayOfMonth ?? "*"} * ${weekdays.map((day) => day % 7).join(",") || "*"}`;

test.each([
  ["every Monday at 9", "0 9 * * 1"],
  ["weekdays at 8:30am", "30 8 * * 1,2,3,4,5"],
  ["every tuesday and thursday at 4", "0 16 * * 2,4"],
  ["every Sunday evening", "0 18 * * 0"],
  ["at 12am every day", "0 0 * * 1,2,3,4,5,6,0"],
  ["on the 3rd of every month at noon", "0 12 3 * *"],
  ["monthly", "0 9 1 * *"],
  ["every week on Friday at 17:00", "0 17 * * 5"],
])("%s", (words, cron) => expect(cronOf(cadenceOf(words))).toBe(cron));

test.each(["every Monday at 25", "on the 31st of every month", "every other week", "every month on Monday", ""])(
  "%j is no schedule",
  (words) => expect(readCadence(words)).toBeUndefined(),
);

test.each([
  ["every Monday at 9", "2026-03-23T09:00:00Z", ["2026-03-30T08:00:00.000Z", "2026-04-06T08:00:00.000Z"]],
  ["every day at 1:30am", "2026-03-28T12:00:00Z", ["2026-03-29T01:30:00.000Z", "2026-03-30T00:30:00.000Z"]],
  ["every day at 1:30am", "2026-10-24T12:00:00Z", ["2026-10-25T00:30:00.000Z", "2026-10-26T01:30:00.000Z"]],
])("%s in London after %s happens once at each, across a clock change", (words, after, times) => {
  const first = nextAfter(new Date(after), cadenceOf(words), "Europe/London");
  expect([first, nextAfter(first, cadenceOf(words), "Europe/London")].map((at) => at.toISOString())).toEqual(times);
});

test.each<[string, object]>([
  ["Send me this every Monday at 9", { kind: "digest", question: "", isPrivate: true }],
  ["can you post that here daily please?", { kind: "digest", question: "", isPrivate: false }],
  [
    "every Friday at 4pm, send us spend by campaign last week",
    { question: "spend by campaign last week", isPrivate: false },
  ],
  ["Tell me if CPL goes over 100", { kind: "alert", limit: { operator: ">", value: 100 } }],
  ["let me know when CTR drops below 1.5%", { limit: { operator: "<", value: 1.5, isPercent: true } }],
  ["alert us if spend exceeds $2k a day", { question: expect.stringMatching(/spend +a day/), limit: { value: 2000 } }],
  ["warn me if we go over budget", { question: expect.stringContaining("pacing") }],
])("%s", (message, request) => expect(readRequest(message)).toMatchObject(request));

test.each([
  "send me spend for each day",
  "give me leads on Mondays",
  "send me daily spend for October",
  "tell me if CPL went over 100 last month",
  "tell me if we are on budget",
  "tell me about spend",
])("%s is a question", (message) => expect(readRequest(message)).toBeUndefined());

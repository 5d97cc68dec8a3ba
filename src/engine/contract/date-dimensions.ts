import { capitalised } from "../../lib/text/english.ts";
import { WEEKDAYS } from "../calendar/days.ts";
import type { Dimension } from "./contract.ts";

const days = WEEKDAYS.map(capitalised);

/** Every dated source has these, so weekends and days of the week filter, split and rank like anything else. */
export const DATE_DIMENSIONS: Dimension[] = [
  {
    name: "day_of_week",
    label: "Day of week",
    aka: ["day of the week", "days of the week", "days of week"],
    values: Object.fromEntries(days.map((day) => [day, [`${day}s`]])),
    residual: [],
    fromDate: { sql: (date) => `FORMAT_DATE('%A', ${date})`, values: days },
  },
  {
    name: "day_type",
    label: "Day type",
    aka: [],
    values: { Weekday: ["weekdays", "during the week", "working days", "business days"], Weekend: ["weekends"] },
    residual: [],
    fromDate: {
      sql: (date) => `IF(EXTRACT(DAYOFWEEK FROM ${date}) IN (1, 7), 'Weekend', 'Weekday')`,
      values: ["Weekday", "Weekend"],
    },
  },
];

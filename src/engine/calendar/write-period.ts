import { capitalised } from "../../lib/text/english.ts";
import { type Calendar, MONTHS, type Unit, WEEKDAYS } from "./days.ts";
import { occasionNamed } from "./occasions.ts";
import { datePoint, fixedPeriod, type Period, type Point, resolvePeriod } from "./period.ts";

/**
 * A period in plain English, which `readPeriodPhrase` reads back as the same period.
 * One that no phrase gives, such as the third fiscal month, is written as its dates.
 */
export function writePeriod(period: Period, calendar: Calendar): string {
  if (period.kind === "all_time") return "all time";
  if (period.kind === "last") return `last ${period.count} ${unitWords(period, period.count)}`;
  if (period.kind === "weekdays") {
    const week = writeAgo({ kind: "ago", unit: "week", count: period.weeksAgo, fiscal: false });
    return `${weekdayName(period.from)} to ${weekdayName(period.to)} ${week}`;
  }
  const write = (point: Point): string => writePoint(point, calendar);
  if (period.kind === "until") {
    if (hasPhrase(period.to)) return `${period.inclusive ? "until" : "before"} ${write(period.to)}`;
    return `until ${write(datePoint(resolvePeriod(period, calendar).naturalEnd))}`;
  }
  const points = period.kind === "between" ? [period.from, period.to ?? period.from] : [period];
  if (!points.every(hasPhrase)) {
    const { from, naturalEnd } = resolvePeriod(period, calendar);
    return writePeriod(fixedPeriod({ from, to: naturalEnd }), calendar);
  }
  if (period.kind !== "between") return write(period);
  return period.to ? `${write(period.from)} to ${write(period.to)}` : `since ${write(period.from)}`;
}

const IN_A_YEAR: Partial<Record<Unit, number>> = { month: 12, quarter: 4, half: 2, year: 1 };

function hasPhrase(point: Point): boolean {
  if (point.kind !== "named") return true;
  if (point.unit === "month") return !point.fiscal;
  return point.index <= (IN_A_YEAR[point.unit] ?? 0) && (point.unit !== "year" || point.year !== null);
}

function writePoint(point: Point, calendar: Calendar): string {
  if (point.kind === "ago") return writeAgo(point);
  const year = point.year === null ? "" : ` ${point.year}`;
  if (point.kind === "occasion") return (occasionNamed(point.name, calendar)?.label ?? point.name) + year;
  if (point.kind === "week") return `week ${point.index}${year && ` of${year}`}`;
  if (point.kind === "date")
    return `${point.weekday ? `${weekdayName(point.weekday)} ` : ""}${point.day} ${monthName(point.month)}${year}`;
  if (point.unit === "month") return monthName(point.index) + year;
  if (point.unit === "year") return `${point.fiscal ? "FY" : ""}${point.year}`;
  const part = `${point.unit === "half" ? "H" : "Q"}${point.index}`;
  if (!point.fiscal) return part + year;
  return point.year === null ? `fiscal ${part}` : `${part} FY${point.year}`;
}

function writeAgo(point: Point & { kind: "ago" }): string {
  const { count, unit, fiscal } = point;
  if (count > 1) return `${count} ${unitWords(point, count)} ago`;
  if (unit === "day" && !fiscal) return count === 0 ? "today" : "yesterday";
  return `${count === 0 ? "this" : "last"} ${unitWords(point, 1)}`;
}

function unitWords({ unit, fiscal }: { unit: Unit; fiscal: boolean }, count: number): string {
  if (unit === "half") return `${fiscal ? "fiscal" : "calendar"} ${count === 1 ? "half" : "halves"}`;
  return `${fiscal ? "fiscal " : ""}${unit}${count === 1 ? "" : "s"}`;
}

const weekdayName = (weekday: number): string => capitalised(WEEKDAYS[weekday - 1] ?? "");
const monthName = (month: number): string => capitalised(MONTHS[month - 1] ?? `month ${month}`);

import { converse, editFile, engineOn } from "./agency.ts";
import { scratch } from "./scratch.ts";

interface Edits {
  contract?: [from: string, to: string];
  lastSocialDay?: string;
  quietSocialDays?: string[];
  /** More rows for Google. */
  extra?: string;
}

/** Every day from 1 August to 17 November: Search costs 100 for 2 leads, and Social 50 for 1. */
export function steadyAgency(edits: Edits = {}) {
  const days = Array.from({ length: 109 }, (_, i) => new Date(Date.UTC(2026, 7, 1 + i)).toISOString().slice(0, 10));
  const social = days.filter((day) => day <= (edits.lastSocialDay ?? "9999") && !edits.quietSocialDays?.includes(day));
  const dir = scratch({
    "google.csv": `day,campaign,cost,leads,person\n${days.map((day) => `${day},Search,100,2,`).join("\n")}\n${edits.extra ?? ""}`,
    "meta.csv": `day,campaign,cost,leads,loaded\n${social.map((day) => `${day},Social,50,1,2026-11-17`).join("\n")}`,
    "solo.yaml": `
version: 1
client: solo
name: Solo
locale: en-GB
timezone: UTC
currency: GBP
warehouse: { type: files, dir: . }
summary: [spend, leads, cpl, margin]
targets:
  spend: { monthly: 3000, by: { platform: { Meta: { flights: [{ name: Sale, from: 2026-11-11, to: 2026-11-20, amount: 500 }] } } } }
  cpl: { max: 40 }
sources:
  google: { label: Google Ads, table: google, date: day, dimensions: { platform: "'Google'", campaign: campaign }, measures: { spend: cost, leads: leads, people: { count_distinct: person } } }
  meta: { label: Meta Ads, table: meta, date: day, dimensions: { platform: "'Meta'", campaign: campaign }, measures: { spend: cost, leads: leads } }
metrics:
  spend: { format: currency }
  leads: { better: higher }
  people: {}
  cpl: { label: CPL, formula: spend / leads, format: currency, better: lower }
  margin: { formula: spend * 0.2, format: currency, internal: true }
  odd: { formula: spend * leads }`,
  });
  if (edits.contract) editFile(`${dir}/solo.yaml`, ...edits.contract);
  const engine = engineOn(dir);
  return { dir, ask: (...messages: string[]) => converse(engine, "solo", ...messages) };
}

import type { z } from "zod";
import type { contractSchema } from "../engine/contract/schema.ts";

export type MetricFile = z.input<typeof contractSchema>["metrics"][string];

export interface Usual {
  name: string;
  /** Spellings of the column, best first, each matched whole. */
  columns: string[];
  /** A looser spelling, which is marked for review. */
  guess?: RegExp;
  isMoney?: boolean;
  metric: MetricFile;
}

const higher = (...aka: string[]): MetricFile => ({ better: "higher", aka });

export const USUAL_MEASURES: Usual[] = [
  {
    name: "spend",
    columns: [
      "spend",
      "amount_spent",
      "cost",
      "(ad|ads|media|marketing|campaign|advertising)_(spend|costs?|investment)",
      "(spend|cost)_in_account_currency",
      "spent|costs|ad_?spend",
      "cost_in_local_currency",
      "kosten|couts?|coste|costo|custo|gasto|ausgaben|depenses?|spesa",
      "montant_depense|ausgegebener_betrag|importe_gastado|importo_speso|valor_(usado|gasto)|besteed_bedrag",
    ],
    guess: /(^|_)spen(d|t|ding)(_|$)|^(investment|investissement|inversion|investimento)$/,
    isMoney: true,
    metric: { format: "currency", aka: ["cost"] },
  },
  {
    name: "impressions",
    columns: ["impressions?", "imprs?|imps", "paid_impressions", "impressionen|impresiones|impressioni|impressoes"],
    metric: {},
  },
  {
    name: "clicks",
    columns: [
      "clicks?",
      "(inline_)?link_clicks",
      "(website|outbound|ad)_clicks",
      "clicks_(all|destination)",
      "(link_)?klicks|clics(_sur_un_lien|_en_el_enlace)?|cliques",
    ],
    metric: higher(),
  },
  {
    name: "leads",
    columns: ["leads?", "(website|new|form)_leads|leads_generated|lead_count", "[ei]nquiries"],
    metric: higher(),
  },
  {
    name: "conversions",
    columns: ["conversions?", "conv|convs", "key_events", "conversiones|conversioni|conversoes"],
    metric: higher(),
  },
  {
    name: "purchases",
    columns: ["purchases?", "website_purchases|ecommerce_purchases", "transactions", "achats|kaufe|compras"],
    metric: higher(),
  },
  { name: "orders", columns: ["orders", "order_count"], metric: higher() },
  {
    name: "revenue",
    columns: [
      "revenue",
      "conv(ersions?)?_value",
      "(website_)?purchases?_(conversion_)?value",
      "(net|gross|purchase|sales)_revenue|revenue_generated",
      "(net|gross)_sales|sales_(amount|value)|order_(value|total)|umsatz",
      "conv(ersion)?_wert|valeur_de_(la_)?conv(ersion)?|valor_de_conv(ersion)?|chiffre_daffaires",
      "sales",
    ],
    isMoney: true,
    metric: { format: "currency", ...higher() },
  },
];

const costPer = (part: string, label: string, ...aka: string[]): MetricFile => ({
  label,
  formula: `spend / ${part}`,
  format: "currency",
  better: "lower",
  aka,
});

/** Each is added where the measures allow it. Where two have one name, the first wins. */
export const USUAL_RATIOS: [string, MetricFile][] = [
  ["ctr", { label: "CTR", formula: "clicks / impressions", format: "percent", ...higher("click-through rate") }],
  ["cpc", costPer("clicks", "CPC", "cost per click")],
  ["cpm", { ...costPer("impressions", "CPM"), formula: "spend / impressions * 1000" }],
  ["cpl", costPer("leads", "Cost per lead")],
  ["cpa", costPer("conversions", "Cost per conversion", "cost per acquisition")],
  ["cost_per_purchase", costPer("purchases", "Cost per purchase", "cpa")],
  ["cost_per_order", costPer("orders", "Cost per order", "cpa")],
  ["conversion_rate", { formula: "conversions / clicks", format: "percent", ...higher("cvr") }],
  [
    "roas",
    {
      label: "ROAS",
      formula: "revenue / spend",
      format: "multiple",
      ...higher("return on ad spend", "revenue over spend"),
    },
  ],
  ["aov", { label: "Average order value", formula: "revenue / orders", format: "currency", better: "higher" }],
  ["aov", { label: "Average order value", formula: "revenue / purchases", format: "currency", better: "higher" }],
];

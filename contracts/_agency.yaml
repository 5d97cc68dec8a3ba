# yaml-language-server: $schema=contract.schema.json
# What every client starts from. A file whose name begins with "_" is not a client.
version: 1
default_period: last 30 days
budget: { usd: 0.10, seconds: 15, daily_usd: 5 }

# For BigQuery: { type: bigquery, project: my-project, dataset: marketing, location: EU }
warehouse: { type: files, dir: sample/data }

sources:
  # One table holds every client's account, so each client must add its own `where`.
  search:
    label: Google Ads
    table: search_ads
    where: "FALSE"
    date: day
    dimensions:
      platform: "'Google'"
      campaign: campaign_name
      device: INITCAP(device)
    measures:
      spend: cost_micros / 1e6
      impressions: views
      clicks: link_clicks

dimensions:
  platform:
    aka: [channel, network]
    values:
      Google: [google ads, adwords, paid search]

metrics:
  spend:
    format: currency
    aka: [cost, ad spend, media cost]
    description: What the platforms charged, without agency fees.
  impressions: { aka: [views] }
  clicks: { better: higher }
  ctr: { label: CTR, formula: clicks / impressions, format: percent, better: higher, aka: [click-through rate] }
  cpc: { label: CPC, formula: spend / clicks, format: currency, better: lower, aka: [cost per click] }
  cpm: { label: CPM, formula: spend / impressions * 1000, format: currency, better: lower }

# Asked by name, with any dates and filters: "wasted spend for Google last month". A client may reword one.
questions:
  wasted_spend:
    aka: [waste]
    ask: campaigns that spent over 50 with no clicks
  fatiguing_ads:
    aka: [ad fatigue, tired ads]
    ask: campaigns where CTR dropped more than 5% in the last 14 days vs the previous period
  funnel:
    ask: impressions, clicks and CTR
  monthly_report:
    ask:
      - how did we do last month?
      - spend by platform last month
      - top 3 campaigns by spend last month

# yaml-language-server: $schema=contract.schema.json
# Business software: few, valuable trials, in a time zone where the UTC date is usually yesterday.
extends: _agency.yaml
client: quillby
name: Quillby Rosters
locale: en-NZ
timezone: Pacific/Auckland
currency: NZD
fiscal_year_starts: july
attribution: The first paid click, on the day that the trial began.

access:
  slack_channels: [C0QUILLBY]
  account_leads: [lead@agency.example]

summary: [spend, trials, cost_per_trial, deals, contract_value]
targets:
  spend: { monthly: 17000 }

sources:
  search:
    where: account_id = 7391026
  linkedin:
    label: LinkedIn Ads
    table: quillby_linkedin
    date: day
    gotcha: LinkedIn's days follow UTC, not New Zealand time.
    dimensions:
      platform: "'LinkedIn'"
      campaign: campaign_name
    measures:
      spend: amount
      impressions: views
      clicks: link_clicks
  trials:
    label: Sales CRM
    sql: |
      SELECT * FROM quillby_trials
      WHERE TRUE
      QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY created_at) = 1
    date: DATE(created_at, 'Pacific/Auckland')
    settles_after_days: 14
    dimensions:
      platform: IF(utm_medium = 'search', 'Google', 'LinkedIn')
      campaign: utm_campaign
      industry: industry
    measures:
      trials: 1
      deals: IF(outcome = 'won', 1, 0)
      contract_value: IF(outcome = 'won', amount, 0)

dimensions:
  industry:
    aka: [sector, vertical]

metrics:
  trials: { better: higher, aka: [sign-ups] }
  deals: { label: Deals won, better: higher, aka: [wins] }
  contract_value: { format: currency, better: higher, aka: [acv, revenue] }
  cost_per_trial: { formula: spend / trials, format: currency, better: lower, min_volume: 5 }
  win_rate: { formula: deals / trials, format: percent, better: higher, min_volume: 10 }
  cac: { label: CAC, formula: cost_per_trial / win_rate, format: currency, better: lower, aka: [cost per deal] }

questions:
  wasted_spend:
    ask: campaigns that spent over 50 with no deals
  funnel:
    ask: impressions, clicks, trials and deals

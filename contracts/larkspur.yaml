# yaml-language-server: $schema=contract.schema.json
# Lead generation: enquiries arrive in a CRM, stamped in UTC, some of them twice and some untagged.
extends: _agency.yaml
client: larkspur
name: Larkspur Vets
locale: en-GB
timezone: Europe/London
currency: GBP
fiscal_year_starts: april
attribution: The last paid click, on the day of the enquiry.

access:
  slack_channels: [C0LARKSPUR]
  members: [planning@agency.example]
  account_leads: [lead@agency.example]

summary: [spend, leads, cpl, registrations]
targets:
  spend:
    monthly: 9500
    by: { platform: { Google: { monthly: 7000 }, Meta: { monthly: 2500 } } }
  cpl: { max: 40 }
digests:
  - { ask: how did we do last week?, when: every Monday at 9, to: lead@agency.example }

sources:
  search:
    where: account_id = 5100417
  social:
    label: Meta Ads
    table: larkspur_social
    date: day
    settles_after_days: 2
    dimensions:
      platform: "'Meta'"
      campaign: campaign_name
    measures:
      spend: amount
      impressions: views
      clicks: link_clicks
      reach: { single_row: people_reached } # the same people are reached again tomorrow
  enquiries:
    label: Practice CRM
    table: larkspur_enquiries
    where: stage != 'junk'
    date: DATE(created_at, 'Europe/London')
    dimensions:
      platform: IF(utm_medium = 'search', 'Google', 'Meta')
      campaign: utm_campaign
      surgery: surgery
    measures:
      leads: { count_distinct: id }
      registrations: { count_distinct: "IF(stage = 'registered', id, NULL)" }

dimensions:
  platform:
    values:
      Meta: [facebook, fb, instagram, paid social]
  surgery:
    aka: [branch, location]

metrics:
  reach: {}
  leads:
    better: higher
    aka: [enquiries]
    description: People who enquired after a paid click, less junk.
  registrations: { better: higher, aka: [new pets, sign-ups] }
  cpl: { label: Cost per lead, formula: spend / leads, format: currency, better: lower }
  cost_per_registration: { formula: spend / registrations, format: currency, better: lower, aka: [cpa] }
  registration_rate: { formula: registrations / leads, format: percent, better: higher, min_volume: 10 }

questions:
  wasted_spend:
    ask: campaigns that spent over 50 with no registrations
  funnel:
    ask: impressions, clicks, leads and registrations

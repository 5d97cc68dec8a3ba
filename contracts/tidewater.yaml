# yaml-language-server: $schema=contract.schema.json
# An online shop: orders need de-duplicating, and one ad feed runs two days late.
extends: _agency.yaml
client: tidewater
name: Tidewater Coffee
locale: en-US
timezone: America/Los_Angeles
currency: USD
week_starts: sunday
attribution: The last paid click, on the day of the order.

access:
  slack_channels: [C0TIDEWATER]
  members: [planning@agency.example]
  account_leads: [lead@agency.example]

summary: [spend, revenue, roas, orders]
targets:
  spend: { monthly: 12000 }
  roas: { min: 2.5 }

sources:
  search:
    where: account_id = 6208853
  video:
    label: TikTok Ads
    table: tidewater_video
    date: day
    dimensions:
      platform: "'TikTok'"
      campaign: campaign_name
    measures:
      spend: amount
      impressions: views
      clicks: link_clicks
  shop:
    label: Shop
    sql: SELECT DISTINCT * FROM tidewater_orders # the connector sometimes loads an order twice
    date: DATE(created_at, 'America/Los_Angeles')
    gotcha: Revenue is before refunds and shipping.
    dimensions:
      platform: IF(utm_medium = 'search', 'Google', 'TikTok')
      campaign: utm_campaign
      product_line: product_line
      country: ship_to
    measures:
      revenue: amount
      orders: 1
      new_customers: IF(first_order, 1, 0)

dimensions:
  product_line:
    aka: [product, category]
  country:
    values:
      United States: [US, USA]

metrics:
  revenue: { format: currency, better: higher, aka: [sales] }
  orders: { better: higher, aka: [purchases] }
  new_customers: { better: higher }
  roas: { label: ROAS, formula: revenue / spend, format: multiple, better: higher, aka: [return on ad spend] }
  aov: { label: Average order value, formula: revenue / orders, format: currency, better: higher }
  cac: { label: CAC, formula: spend / new_customers, format: currency, better: lower, aka: [cost per new customer] }

questions:
  wasted_spend:
    ask: campaigns that spent over 50 with no orders
  funnel:
    ask: impressions, clicks and orders

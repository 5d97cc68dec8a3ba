name: Fivetran ad_reporting
tables:
  report:
    name: ad_reporting__campaign_report
    columns: [date_day, platform, account_id, campaign_id, campaign_name, clicks, impressions, spend]
    optional_columns: [conversions, conversions_value]
# The same spend at other grains. Ad and keyword reports also fall short of the campaigns' totals.
covers: ad_reporting__.*
account: account_id
sources:
  ads:
    label: Ad platforms
    from: report
    date: date_day
    key: [date_day, platform, account_id, campaign_id]
    settles_after_days: 7
    gotcha: Clicks and conversions are each platform's own count, and two platforms can claim the same sale.
    dimensions:
      platform: INITCAP(REPLACE(platform, '_', ' '))
      campaign: campaign_name
    measures:
      spend: spend
      impressions: impressions
      clicks: clicks
      conversions: conversions
      revenue: conversions_value
    review:
      measures.spend: This table has no currency. LinkedIn spend is in USD unless the package was told otherwise.
      measures.conversions: Meta adds leads, purchases and custom events together here, so this is not leads.
      date: Google and Meta days follow the account's time zone, and most other platforms' follow UTC.

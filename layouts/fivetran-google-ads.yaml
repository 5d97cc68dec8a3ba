name: Fivetran Google Ads
tables:
  stats:
    name: campaign_stats
    columns: [id, customer_id, date, cost_micros, clicks, impressions]
    optional_columns: [device, ad_network_type, conversions, conversions_value]
  campaigns:
    name: campaign_history
    columns: [id, updated_at, name]
  accounts:
    name: account_history
    columns: [id, updated_at, currency_code, time_zone]
    optional: true
# Ad and keyword statistics leave out Performance Max, so spend is read by campaign only.
covers: .*_(stats|history)
account: customer_id
settings: |
  SELECT id AS customer_id, currency_code AS currency, time_zone AS timezone FROM {accounts}
  WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY updated_at DESC) = 1
sources:
  google_ads:
    label: Google Ads
    from: stats
    joins:
      # History keeps a row for each version, so a plain join would multiply spend.
      - |
        LEFT JOIN (
          SELECT id, name AS latest_name FROM {campaigns}
          WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY updated_at DESC) = 1
        ) USING (id)
    date: date
    key: [date, id, device, ad_network_type]
    settles_after_days: 7
    dimensions:
      platform: "'Google'"
      campaign: COALESCE(latest_name, CAST(id AS STRING))
      device: INITCAP(device)
      network: INITCAP(ad_network_type)
    measures:
      spend: cost_micros / 1e6
      impressions: impressions
      clicks: clicks
      conversions: conversions
      revenue: conversions_value

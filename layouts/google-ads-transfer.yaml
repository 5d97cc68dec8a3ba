name: Google Ads Data Transfer
tables:
  stats:
    name: ads_CampaignBasicStats_\d+
    columns:
      [customer_id, campaign_id, segments_date, metrics_cost_micros, metrics_impressions, metrics_clicks, _DATA_DATE]
    optional_columns: [segments_device, metrics_conversions, metrics_conversions_value]
  campaigns:
    name: ads_Campaign_\d+
    columns: [campaign_id, campaign_name, _DATA_DATE, _LATEST_DATE]
# Other statistics are split by click type, which repeats impressions, or leave out Performance Max.
covers: (p_)?ads_.*
account: customer_id
sources:
  google_ads:
    label: Google Ads
    from: stats
    joins:
      # There is a snapshot of each campaign for each day, so a plain join would multiply spend.
      - |
        LEFT JOIN (
          SELECT campaign_id, campaign_name AS latest_name FROM {campaigns}
          WHERE _DATA_DATE = _LATEST_DATE
        ) USING (campaign_id)
    date: segments_date
    partition: { date: _DATA_DATE }
    settles_after_days: 7
    gotcha: The transfer re-reads only its refresh window, so conversions credited to older days may be missing.
    dimensions:
      platform: "'Google'"
      campaign: COALESCE(latest_name, CAST(campaign_id AS STRING))
      device: INITCAP(segments_device)
    measures:
      spend: metrics_cost_micros / 1e6
      impressions: metrics_impressions
      clicks: metrics_clicks
      conversions: metrics_conversions
      revenue: metrics_conversions_value

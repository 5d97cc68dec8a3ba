name: Fivetran Facebook Ads
tables:
  ads:
    name: basic_ad
    columns: [ad_id, date, account_id, impressions, inline_link_clicks, spend]
    optional_columns: [reach]
  actions: { name: basic_ad_actions, columns: [ad_id, date, action_type, value], optional: true }
  values: { name: basic_ad_action_values, columns: [ad_id, date, action_type, value], optional: true }
  ad_history: { name: ad_history, columns: [id, name, campaign_id, updated_time], optional: true }
  campaigns: { name: campaign_history, columns: [id, name, updated_time], optional: true }
  accounts: { name: account_history, columns: [id, currency, timezone_name, _fivetran_synced], optional: true }
covers: (basic|demographics|delivery)_.*|.*_history
account: account_id
settings: |
  SELECT id AS account_id, currency, timezone_name AS timezone FROM {accounts}
  WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY _fivetran_synced DESC) = 1
sources:
  meta_ads:
    label: Meta Ads
    from: ads
    joins:
      # Actions become one row for each ad and day before the join, or spend would be repeated.
      # One conversion is listed under several types, so the largest is taken and they are never added.
      - |
        LEFT JOIN (
          SELECT ad_id, date,
            MAX(IF(action_type IN ('lead', 'offsite_conversion.fb_pixel_lead'), value, 0)) AS lead_count,
            MAX(IF(action_type IN ('purchase', 'omni_purchase', 'offsite_conversion.fb_pixel_purchase'), value, 0)) AS purchase_count
          FROM {actions} GROUP BY 1, 2
        ) USING (ad_id, date)
      - |
        LEFT JOIN (
          SELECT ad_id, date,
            MAX(IF(action_type IN ('purchase', 'omni_purchase', 'offsite_conversion.fb_pixel_purchase'), value, 0)) AS purchase_value
          FROM {values} GROUP BY 1, 2
        ) USING (ad_id, date)
      - |
        LEFT JOIN (
          SELECT CAST(ad.id AS STRING) AS named_id, ad.name AS latest_ad, campaign.name AS latest_campaign
          FROM {ad_history} AS ad LEFT JOIN {campaigns} AS campaign ON campaign.id = ad.campaign_id
          WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY ad.id ORDER BY ad.updated_time DESC, campaign.updated_time DESC) = 1
        ) ON named_id = CAST(ad_id AS STRING)
    date: date
    key: [date, ad_id]
    settles_after_days: 28
    gotcha: Meta clicks are link clicks, and Meta's leads and purchases are its own attribution.
    dimensions:
      platform: "'Meta'"
      campaign: latest_campaign
      ad: ["COALESCE(latest_ad, CAST(ad_id AS STRING))", ad_id]
    measures:
      spend: spend
      impressions: impressions
      clicks: inline_link_clicks
      reach: { single_row: reach }
      leads: lead_count
      purchases: purchase_count
      revenue: purchase_value

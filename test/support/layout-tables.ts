/** Small tables with the columns that each vendor documents. Their figures can be added up by eye. */

export const FIVETRAN_GOOGLE = {
  "campaign_stats.csv": `id,customer_id,date,device,ad_network_type,cost_micros,clicks,impressions,conversions,conversions_value
1,77,2026-10-01,MOBILE,SEARCH,60000000,6,100,1,500.0
1,77,2026-10-02,MOBILE,SEARCH,40000000,4,100,0,0
2,77,2026-10-02,DESKTOP,MIXED,50000000,5,300,1,250.0
3,88,2026-10-02,DESKTOP,SEARCH,999000000,5,300,1,1.5`,
  "campaign_history.csv": `id,updated_at,name,status
1,2026-01-01T10:00:00Z,Old Search,ENABLED
1,2026-10-02T10:00:00Z,New Search,ENABLED
2,2026-01-01T10:00:00Z,PMax,ENABLED
3,2026-01-01T10:00:00Z,Someone Else,ENABLED`,
  "account_history.csv": `id,updated_at,currency_code,time_zone
77,2026-01-01T10:00:00Z,SEK,Europe/Stockholm
88,2026-01-01T10:00:00Z,USD,America/Denver`,
  "ad_stats.csv": "ad_id,customer_id,date,cost_micros,clicks,impressions\n9,77,2026-10-01,100000000,10,200",
  "keyword_stats.csv": "keyword_id,customer_id,date,cost_micros,clicks,impressions\n9,77,2026-10-01,90000000,10,200",
};

export const FIVETRAN_FACEBOOK = {
  "basic_ad.csv": `ad_id,date,account_id,impressions,inline_link_clicks,spend,reach
5,2026-10-01,31,1000,10,100.0,800
5,2026-10-02,31,1000,10,20.0,700`,
  "basic_ad_actions.csv": `ad_id,date,index,action_type,value
5,2026-10-01,0,lead,5
5,2026-10-01,1,offsite_conversion.fb_pixel_lead,5
5,2026-10-01,2,omni_purchase,1`,
  "basic_ad_action_values.csv": "ad_id,date,action_type,value\n5,2026-10-01,omni_purchase,60\n5,2026-10-01,purchase,60",
  "ad_history.csv":
    "id,name,campaign_id,updated_time\n5,Draft,4,2026-01-01T10:00:00Z\n5,Carousel,4,2026-02-01T10:00:00Z",
  "campaign_history.csv": "id,name,updated_time\n4,Spring,2026-01-01T10:00:00Z\n4,Autumn,2026-09-01T10:00:00Z",
  "account_history.csv": "id,currency,timezone_name,_fivetran_synced\n31,GBP,Europe/London,2026-09-01T10:00:00Z",
};

export const AD_REPORTING = {
  "ad_reporting__campaign_report.csv": `source_relation,date_day,platform,account_id,account_name,campaign_id,campaign_name,clicks,impressions,spend,conversions,conversions_value
a,2026-10-01,google_ads,7,Solo,1,Search,10,100,30.5,1,90
a,2026-10-01,facebook_ads,8,Solo,1,Social,10,100,20.5,1,90`,
  "ad_reporting__ad_report.csv": "date_day,account_id,ad_name,spend\n2026-10-01,7,Text,12",
};

export const TRANSFER = {
  "ads_CampaignBasicStats_77.csv": `customer_id,campaign_id,segments_date,metrics_cost_micros,metrics_impressions,metrics_clicks,_DATA_DATE,_LATEST_DATE
77,1,2026-10-01,60000000,2000,6,2026-10-01,2026-10-02
77,1,2026-10-02,40000000,659,4,2026-10-02,2026-10-02`,
  "ads_Campaign_77.csv": `customer_id,campaign_id,campaign_name,campaign_status,_DATA_DATE,_LATEST_DATE
77,1,Old Search,ENABLED,2026-10-01,2026-10-02
77,1,New Search,ENABLED,2026-10-02,2026-10-02`,
  "ads_CampaignStats_77.csv": `customer_id,campaign_id,segments_date,segments_click_type,metrics_impressions
77,1,2026-10-01,URL_CLICKS,2659
77,1,2026-10-01,CALLS,3286`,
};

export const HUBSPOT = {
  "contact.csv": `id,property_createdate,property_email,property_hs_merged_object_ids,property_hs_analytics_source,_fivetran_deleted
1,2026-10-04T19:00:00Z,a@example.com,2;9,PAID_SEARCH,false
2,2026-10-01T09:00:00Z,a@example.com,,PAID_SEARCH,false
3,2026-10-01T09:00:00Z,b@example.com,,PAID_SOCIAL,false
4,2026-10-01T09:00:00Z,c@example.com,,PAID_SOCIAL,true
5,2026-10-12T09:00:00Z,d@example.com,,PAID_SOCIAL,false`,
  "deal.csv": `deal_id,deal_pipeline_stage_id,property_amount,property_closedate,is_deleted,_fivetran_deleted
1,won,1000,2026-10-02T09:00:00Z,false,false
2,won,1000,2026-10-02T09:00:00Z,false,false
3,lost,70,2026-10-02T09:00:00Z,false,false
4,sure,500,2026-10-02T09:00:00Z,false,false`,
  "deal_pipeline_stage.csv":
    "stage_id,label,is_closed,probability\nwon,Won,true,1.0\nlost,Lost,true,0.0\nsure,Sure,false,1.0",
  "merged_deal.csv": "deal_id,merged_deal_id\n2,1",
};

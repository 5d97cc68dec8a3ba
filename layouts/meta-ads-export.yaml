name: Meta Ads export
tables:
  report: { name: .*, columns: ["amount_spent(_[a-z]{3})?", reporting_starts] }
hints:
  label: Meta Ads
  platform: Meta
  gotcha: Meta's results and revenue are its own attribution, and can change for 28 days.

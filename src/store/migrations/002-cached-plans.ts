export const cachedPlans = `
CREATE TABLE cached_plans (
  key text PRIMARY KEY,
  client text NOT NULL,
  plan jsonb NOT NULL,
  only_on date,
  created_at timestamptz NOT NULL DEFAULT now()
);
`;

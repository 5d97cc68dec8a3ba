/** What a platform said of a channel or person, and how many claims on a delivery may have posted without recording it. */
export const directory = `
CREATE TABLE directory (
  platform text NOT NULL,
  key text NOT NULL,
  value jsonb,
  looked_at timestamptz,
  changes integer NOT NULL DEFAULT 0,
  changes_seen integer NOT NULL DEFAULT 0,
  PRIMARY KEY (platform, key)
);
ALTER TABLE deliveries ADD COLUMN unrecorded_posts integer NOT NULL DEFAULT 0;
`;

/** Queries whose cost is still an estimate, and canaries that make do with a dry run. */
export const warehouse = `
ALTER TABLE spending ADD COLUMN lost jsonb, ADD COLUMN look_at timestamptz;
CREATE INDEX spending_to_look_at ON spending (look_at) WHERE look_at IS NOT NULL;
ALTER TABLE canaries ADD COLUMN asked_at timestamptz, ADD COLUMN wants_dry_run boolean NOT NULL DEFAULT false;
`;

export const listedDigests = `
ALTER TABLE schedules ADD COLUMN listed_at timestamptz NOT NULL DEFAULT now();
`;

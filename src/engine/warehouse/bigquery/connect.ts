import { BigQuery } from "@google-cloud/bigquery";
import { type AuthClient, GoogleAuth, Impersonated, PassThroughClient } from "google-auth-library";
import type { Contract } from "../../contract/contract.ts";

export type BigQuerySettings = Extract<Contract["warehouse"], { type: "bigquery" }>;

/** Where Google is. Left empty, it is the real thing, reached with Application Default Credentials. */
export interface GoogleAccess {
  apiEndpoint?: string;
  iamEndpoint?: string;
  /** Sends no credentials and looks for none. For an emulator. */
  anonymous?: boolean;
}

const SCOPES = ["https://www.googleapis.com/auth/cloud-platform"];
const DRIVE_SCOPE = "https://www.googleapis.com/auth/drive.readonly";

export async function connect(
  { project, impersonate, google_sheets }: BigQuerySettings,
  google: GoogleAccess,
): Promise<{ client: BigQuery; auth: AuthClient }> {
  // Only the account that runs the queries reads Drive, and only when the contract asks.
  const scopes = google_sheets ? [...SCOPES, DRIVE_SCOPE] : SCOPES;
  const own = google.anonymous
    ? new PassThroughClient()
    : await new GoogleAuth({ projectId: project, scopes: impersonate ? SCOPES : scopes }).getClient();
  const authClient = impersonate
    ? new Impersonated({
        sourceClient: own,
        targetPrincipal: impersonate,
        targetScopes: scopes,
        endpoint: google.iamEndpoint,
      })
    : own;
  // The SDK's own retries take 16 seconds and know nothing of the deadline.
  const client = new BigQuery({ projectId: project, apiEndpoint: google.apiEndpoint, authClient, autoRetry: false });
  return { client, auth: authClient };
}

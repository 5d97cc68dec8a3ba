import { BigQuery } from "@google-cloud/bigquery";
import { GoogleAuth, Impersonated, PassThroughClient } from "google-auth-library";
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

export async function connect({ project, impersonate }: BigQuerySettings, google: GoogleAccess): Promise<BigQuery> {
  const own = google.anonymous
    ? new PassThroughClient()
    : await new GoogleAuth({ projectId: project, scopes: SCOPES }).getClient();
  const authClient = impersonate
    ? new Impersonated({
        sourceClient: own,
        targetPrincipal: impersonate,
        targetScopes: SCOPES,
        endpoint: google.iamEndpoint,
      })
    : own;
  // The SDK's own retries take 16 seconds and know nothing of the deadline.
  return new BigQuery({ projectId: project, apiEndpoint: google.apiEndpoint, authClient, autoRetry: false });
}

import {
  ConfidentialClientApplication,
  type INetworkModule,
  type NetworkRequestOptions,
  type NetworkResponse,
} from "@azure/msal-node";
import { CloudAdapter, ConfigurationBotFrameworkAuthentication } from "botbuilder";
import { AuthenticationConstants, MsalServiceClientCredentialsFactory } from "botframework-connector";
import { SetupError } from "../../src/lib/outcomes.ts";

export interface TeamsSettings {
  appId: string;
  appPassword: string;
  tenantId: string;
  allowedTenants: string[];
  /** Origins that our token may be sent to. */
  allowedServiceUrls: string[];
  /** Channels that the operator knows to be standard or private, for where Teams does not say. */
  unsharedChannels: string[];
  /** Where people reach this service, for charts and downloads. */
  publicUrl: string;
  /** These two replace Microsoft's addresses. */
  openIdMetadataUrl?: string;
  loginUrl?: string;
}

/** The same class, which the SDK knows by its CommonJS types. */
type SdkLogin = ConstructorParameters<typeof MsalServiceClientCredentialsFactory>[1];

const LOGIN = "https://login.microsoftonline.com";

export function loginFor({ appId, appPassword, tenantId, loginUrl }: TeamsSettings): ConfidentialClientApplication {
  return new ConfidentialClientApplication({
    auth: { clientId: appId, clientSecret: appPassword, authority: `${LOGIN}/${tenantId}` },
    system: loginUrl ? { networkClient: redirectedTo(loginUrl) } : undefined,
  });
}

/** A single-tenant bot. It has no `onTurnError`, which would turn a failure into a 200. */
export function connectTeams(settings: TeamsSettings): CloudAdapter {
  const { appId, appPassword, tenantId, openIdMetadataUrl, loginUrl } = settings;
  // The SDK takes an empty id to mean that nobody need sign their requests.
  if (!appId.trim() || !appPassword || !tenantId)
    throw new SetupError("Teams needs MicrosoftAppId, MicrosoftAppPassword and MicrosoftAppTenantId.");
  // Setting any one of these discards the defaults of them all.
  const addresses = openIdMetadataUrl && {
    ToBotFromChannelOpenIdMetadataUrl: openIdMetadataUrl,
    ToBotFromEmulatorOpenIdMetadataUrl: openIdMetadataUrl,
    ToBotFromChannelTokenIssuer: AuthenticationConstants.ToBotFromChannelTokenIssuer,
    ToChannelFromBotOAuthScope: AuthenticationConstants.ToChannelFromBotOAuthScope,
    ToChannelFromBotLoginUrl: `${loginUrl ?? LOGIN}/${tenantId}`,
    OAuthUrl: loginUrl ?? AuthenticationConstants.OAuthUrl,
  };
  const configuration = {
    MicrosoftAppId: appId,
    MicrosoftAppType: "SingleTenant",
    MicrosoftAppTenantId: tenantId,
    ...addresses,
  };
  const credentials = new MsalServiceClientCredentialsFactory(appId, loginFor(settings) as unknown as SdkLogin);
  // The SDK's own retries would repeat a post. The queue decides on retries instead.
  return new CloudAdapter(
    new ConfigurationBotFrameworkAuthentication(configuration, credentials, undefined, undefined, {
      noRetryPolicy: true,
    }),
  );
}

function redirectedTo(origin: string): INetworkModule {
  const send =
    (method: string) =>
    async <T>(url: string, options?: NetworkRequestOptions): Promise<NetworkResponse<T>> => {
      const { pathname, search } = new URL(url);
      const response = await fetch(new URL(pathname + search, origin), {
        method,
        headers: options?.headers,
        body: options?.body,
      });
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: (await response.json()) as T,
      };
    };
  return { sendGetRequestAsync: send("GET"), sendPostRequestAsync: send("POST") };
}

/** The SDK checks neither: it accepts any tenant, and sends our token to any service URL. */
export function isTrusted(
  { allowedTenants, allowedServiceUrls }: TeamsSettings,
  serviceUrl: string,
  tenants: (string | undefined)[],
): boolean {
  const named = tenants.filter((tenant) => tenant !== undefined);
  const isOurs = named.length > 0 && named.every((tenant) => allowedTenants.includes(tenant.toLowerCase()));
  return (
    isOurs &&
    URL.canParse(serviceUrl) &&
    allowedServiceUrls.some((allowed) => new URL(allowed).origin === new URL(serviceUrl).origin)
  );
}

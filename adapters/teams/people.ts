import type { TeamsChannelAccount } from "botbuilder";
import { z } from "zod";
import type { Contracts } from "../../src/engine/contract/load.ts";
import { unique } from "../../src/lib/collections.ts";
import { addressSchema } from "./activities.ts";
import type { TeamsSettings } from "./connect.ts";

/** Where someone was seen, and their id there. */
export const contactSchema = addressSchema.extend({ user: z.string() });

export function isStaff(
  { userRole, tenantId, userPrincipalName }: TeamsChannelAccount,
  { allowedTenants }: TeamsSettings,
): boolean {
  const isGuest = /guest|anonymous/i.test(userRole ?? "") || /#EXT#/i.test(userPrincipalName ?? "");
  return !isGuest && allowedTenants.includes(tenantId?.toLowerCase() ?? "");
}

/** The e-mail address and then the sign-in name, which often differ. Only our own tenants are believed about either. */
export function namesOf(member: TeamsChannelAccount, settings: TeamsSettings): string[] {
  return isStaff(member, settings)
    ? unique([member.email, member.userPrincipalName].flatMap((name) => name || []))
    : [];
}

export function peopleListedIn(contracts: Contracts): Set<string> {
  const listed = [...contracts.values()].flatMap(({ access }) => [...access.members, ...access.account_leads]);
  return new Set(listed.map((name) => name.toLowerCase()));
}

/** The one name that someone goes by here: the first that a contract lists. Null for a guest or outsider. */
export function knownAs(names: string[], listed: Set<string>): string | null {
  return names.find((name) => listed.has(name.toLowerCase())) ?? names[0] ?? null;
}

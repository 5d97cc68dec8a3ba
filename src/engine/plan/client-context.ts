import type { Calendar } from "../calendar/days.ts";
import type { Contract } from "../contract/contract.ts";
import type { Catalogue } from "../warehouse/catalogue/catalogue.ts";

/** One client, on one day. */
export interface ClientContext {
  contract: Contract;
  catalogue: Catalogue;
  calendar: Calendar;
}

import type { Calendar } from "../calendar/days.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import type { Contract } from "../contract/contract.ts";

/** One client, on one day. */
export interface Setting {
  contract: Contract;
  catalogue: Catalogue;
  calendar: Calendar;
}

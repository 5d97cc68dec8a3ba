import type { Contract } from "../contract/contract.ts";
import type { GoogleAccess } from "./bigquery/connect.ts";
import type { Warehouse } from "./warehouse.ts";

/** Each client's own warehouse, opened when first needed. The SDKs are heavy, so they load then too. */
export class Warehouses {
  /** By sources, which an external channel's cut-down contract shares with the full one. A replaced contract's is freed with it. */
  private readonly open = new WeakMap<Contract["sources"], Promise<Warehouse>>();

  constructor(private readonly google: GoogleAccess = {}) {}

  for(contract: Contract): Promise<Warehouse> {
    const warehouse = this.open.get(contract.sources) ?? this.create(contract);
    this.open.set(contract.sources, warehouse);
    return warehouse;
  }

  private async create(contract: Contract): Promise<Warehouse> {
    if (contract.warehouse.type === "files") {
      const { FilesWarehouse } = await import("./files/files-warehouse.ts");
      return new FilesWarehouse(contract, contract.warehouse.dir);
    }
    const { BigQueryWarehouse } = await import("./bigquery/bigquery-warehouse.ts");
    return new BigQueryWarehouse(contract.warehouse, this.google);
  }
}

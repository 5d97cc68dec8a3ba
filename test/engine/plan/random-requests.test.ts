import { arithmeticAgency, arithmeticSuite } from "../../suites/arithmetic.ts";
import { engineOn } from "../../support/agency.ts";

const engine = engineOn(arithmeticAgency());

arithmeticSuite(() => engine, 250);

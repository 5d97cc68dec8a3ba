import { type Service, type ServiceOptions, startService } from "../../cli/service.ts";
import { readSettings } from "../../cli/settings.ts";
import { Answers } from "../../src/service/chat/db/answers.ts";
import { Posts } from "../../src/service/chat/db/posts.ts";
import { Questions } from "../../src/service/chat/db/questions.ts";
import { SignIns } from "../../src/service/chat/db/sign-ins.ts";
import { Exams } from "../../src/service/exam/db/exams.ts";
import { Canaries } from "../../src/service/operate/db/canaries.ts";
import { Failures } from "../../src/service/operate/db/failures.ts";
import { Usage } from "../../src/service/operate/db/usage.ts";
import { Changes } from "../../src/service/review/db/changes.ts";
import { ReviewItems } from "../../src/service/review/db/review-items.ts";
import { Verdicts } from "../../src/service/review/db/verdicts.ts";
import { Schedules } from "../../src/service/schedule/db/schedules.ts";

import { AGENCY, GOLDEN, quietLog, TODAY } from "./agency.ts";
import { scratch } from "./scratch.ts";

/** The whole service in this process, on a free port, with `stores` for looking at what it has recorded. */
export function serviceWith(env: Record<string, string>, options: Partial<ServiceOptions> & { dir?: string } = {}) {
  const settings = readSettings({
    PORT: "0",
    PLUMBLINE_CANARY_MINUTES: "0",
    PLUMBLINE_QUESTIONS_PER_MINUTE: "1000",
    PLUMBLINE_DATA_DIR: scratch(),
    ...env,
  });
  return startService({
    settings,
    folders: { contractsDir: options.dir ?? AGENCY, goldenDir: GOLDEN },
    ungated: true,
    role: "all",
    log: quietLog,
    today: TODAY,
    ...options,
  }).then(withStores);
}

function withStores(service: Service) {
  const { db } = service.database;
  const stores = {
    questions: new Questions(db),
    answers: new Answers(db),
    posts: new Posts(db),
    signIns: new SignIns(db),
    exams: new Exams(db),
    items: new ReviewItems(db),
    verdicts: new Verdicts(db),
    changes: new Changes(db),
    schedules: new Schedules(db),
    canaries: new Canaries(db),
    failures: new Failures(db),
    usage: new Usage(db),
  };
  return { ...service, stores };
}

import { Answers } from "../chat/db/answers.ts";
import { Contacts } from "../chat/db/contacts.ts";
import { Deliveries } from "../chat/db/deliveries.ts";
import { Posts } from "../chat/db/posts.ts";
import { Questions } from "../chat/db/questions.ts";
import { SignIns } from "../chat/db/sign-ins.ts";
import { Votes } from "../chat/db/votes.ts";
import { Exams } from "../exam/db/exams.ts";
import { Canaries } from "../operate/db/canaries.ts";
import { Failures } from "../operate/db/failures.ts";
import { Usage } from "../operate/db/usage.ts";
import { Changes } from "../review/db/changes.ts";
import { ReviewItems } from "../review/db/review-items.ts";
import { Verdicts } from "../review/db/verdicts.ts";
import { Schedules } from "../schedule/db/schedules.ts";
import type { Db } from "./database.ts";

/** Every part of the record, on one database. */
export class Stores {
  readonly questions: Questions;
  readonly answers: Answers;
  readonly deliveries: Deliveries;
  readonly posts: Posts;
  readonly votes: Votes;
  readonly items: ReviewItems;
  readonly verdicts: Verdicts;
  readonly changes: Changes;
  readonly exams: Exams;
  readonly contacts: Contacts;
  readonly signIns: SignIns;
  readonly schedules: Schedules;
  readonly canaries: Canaries;
  readonly failures: Failures;
  readonly usage: Usage;

  constructor(db: Db) {
    this.questions = new Questions(db);
    this.answers = new Answers(db);
    this.deliveries = new Deliveries(db);
    this.posts = new Posts(db);
    this.votes = new Votes(db);
    this.items = new ReviewItems(db);
    this.verdicts = new Verdicts(db);
    this.changes = new Changes(db);
    this.exams = new Exams(db);
    this.contacts = new Contacts(db);
    this.signIns = new SignIns(db);
    this.schedules = new Schedules(db);
    this.canaries = new Canaries(db);
    this.failures = new Failures(db);
    this.usage = new Usage(db);
  }
}

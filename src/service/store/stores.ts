import { Answers } from "./answers.ts";
import { Canaries } from "./canaries.ts";
import { Changes } from "./changes.ts";
import { Contacts } from "./contacts.ts";
import type { Db } from "./database.ts";
import { Deliveries } from "./deliveries.ts";
import { Exams } from "./exams.ts";
import { Failures } from "./failures.ts";
import { ReviewItems } from "./items.ts";
import { Posts } from "./posts.ts";
import { Questions } from "./questions.ts";
import { Schedules } from "./schedules.ts";
import { SignIns } from "./sign-ins.ts";
import { Usage } from "./usage.ts";
import { Verdicts } from "./verdicts.ts";
import { Votes } from "./votes.ts";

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

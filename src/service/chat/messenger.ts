import { type Answer, answerOf, type Content } from "../../engine/answer/answer.ts";
import type { Queues } from "../store/queue/queues.ts";
import type { Chats, Venue } from "./chat.ts";
import type { Contacts } from "./db/contacts.ts";
import type { Posts } from "./db/posts.ts";
import { questionId } from "./db/questions.ts";
import { directVenue } from "./reach.ts";

/** A message that nobody asked for. With a client, it is shown only to those who may see that client's numbers. */
export type Notice = Omit<Content, "status"> & Pick<Answer, "client">;

/** Starts messages. Each has a key, and however often a key is sent it is posted once. */
export class Messenger {
  constructor(
    private readonly chats: Chats,
    private readonly posts: Posts,
    private readonly contacts: Contacts,
    private readonly queues: Queues,
    /** Who hears of what no account lead has dealt with. */
    private readonly operator: string | undefined,
  ) {}

  /** `external` says that it is fit for people outside the agency. */
  async post(key: string, venue: Venue, { client, ...content }: Notice, external = false): Promise<void> {
    const id = questionId({ platform: venue.platform, key: `notice ${key} ${venue.conversation}` });
    await this.posts.add(id, venue, answerOf({ status: "answered", ...content }, client), external);
    await this.queues.soon(this.queues.deliver(id, "answer"));
  }

  /** Sends each person a direct message, and says whether any could be reached. */
  async tell(key: string, emails: string[], notice: Notice): Promise<boolean> {
    const tries = emails.map(async (email) => {
      const venue = await this.find(email);
      if (venue) await this.post(key, venue, notice);
      return venue !== undefined;
    });
    // A fault with one person is thrown only once the others have been told.
    await Promise.allSettled(tries);
    return (await Promise.all(tries)).includes(true);
  }

  /** The operator may have no access to a client, so these hold none of its numbers. */
  tellOperator(key: string, text: string, notes: string[] = []): Promise<boolean> {
    return this.tell(key, this.operator ? [this.operator] : [], { client: null, text, notes });
  }

  /** Looks for a person, and notes for the health report whether they were found. */
  async find(email: string): Promise<Venue | undefined> {
    const venue = await directVenue(email, this.chats);
    await this.contacts.noteReach(email, venue !== undefined);
    return venue;
  }
}

import { Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { z } from "zod";
import { clientsLedBy, clientsOfPeople } from "../../src/engine/ask/access/channels.ts";
import type { Contracts } from "../../src/engine/contract/load.ts";
import { LIFETIME_MS, type SignIns } from "../../src/service/chat/db/sign-ins.ts";
import { page } from "./layout.tsx";
import type { Env, PageContext } from "./site.ts";

const COOKIE = "plumbline";

const link = z.object({
  token: z.string().catch(""),
  // Only a path on this site, or a link could be made to lead anywhere.
  next: z
    .string()
    .regex(/^\/(?:[\w-]+\/)*[\w-]*$/)
    .catch("/"),
});

export function signInUrl(base: string, token: string, next: string): string {
  return new URL(`/sign-in?${new URLSearchParams({ token, next })}`, base).href;
}

function askForLink(c: PageContext, title: string): Promise<Response> {
  const how = c.get("demo")
    ? "Start the demo again, and open the link that it prints."
    : 'Send the bot "sign in" as a direct message in Slack or Teams, and open the link that it sends back.';
  return page(
    c,
    { title, status: 401 },
    <section class="card narrow">
      <h1>{title}</h1>
      <p>{how}</p>
    </section>,
  );
}

export interface SignInDeps {
  signIns: SignIns;
  contracts: Contracts;
  publicUrl: string | undefined;
}

export function signInRoutes({ signIns, publicUrl }: SignInDeps): Hono<Env> {
  const app = new Hono<Env>();
  // A chat app fetches links to preview them, so only the button's POST uses one up.
  app.get("/sign-in", async (c) => {
    const { token, next } = link.parse(c.req.query());
    const [email, current] = await Promise.all([
      signIns.holderOf("link", token),
      signIns.holderOf("cookie", getCookie(c, COOKIE) ?? ""),
    ]);
    if (current && (email ?? current) === current) return c.redirect(next);
    if (!email) return askForLink(c, "This link has expired");
    return page(
      c,
      { title: "Sign in" },
      <form method="post" action="/sign-in" class="card narrow">
        <h1>Sign in</h1>
        <input type="hidden" name="token" value={token} />
        <input type="hidden" name="next" value={next} />
        <button type="submit" class="primary" autofocus>
          Continue as {email}
        </button>
      </form>,
    );
  });
  app.post("/sign-in", async (c) => {
    const { token, next } = link.parse(await c.req.parseBody());
    const email = await signIns.useUp("link", token);
    if (!email) return askForLink(c, "This link has expired");
    setCookie(c, COOKIE, await signIns.issue("cookie", email), {
      httpOnly: true,
      sameSite: "Lax",
      secure: publicUrl?.startsWith("https:"),
      maxAge: LIFETIME_MS.cookie / 1000,
    });
    return c.redirect(next, 303);
  });
  app.post("/sign-out", async (c) => {
    await signIns.useUp("cookie", deleteCookie(c, COOKIE) ?? "");
    return c.redirect("/", 303);
  });
  return app;
}

export function requireSignIn({ signIns, contracts }: SignInDeps): MiddlewareHandler<Env> {
  return async (c, next) => {
    const cookie = getCookie(c, COOKIE);
    const email = cookie && (await signIns.holderOf("cookie", cookie));
    if (!email) return askForLink(c, "Please sign in");
    c.set("viewer", { email, clients: clientsOfPeople([email], contracts), led: clientsLedBy(email, contracts) });
    return next();
  };
}

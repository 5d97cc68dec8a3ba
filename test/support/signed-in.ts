import type { Service } from "../../cli/service.ts";

/** Someone with this cookie, in a browser that follows no redirects. */
export function visitorAt(url: string, cookie = "") {
  const get = (path: string) => fetch(url + path, { headers: { cookie }, redirect: "manual" });
  return {
    get,
    read: async (path: string) => (await get(path)).text(),
    post: (path: string, fields: Record<string, string | number> = {}, origin = url) =>
      fetch(url + path, {
        method: "POST",
        body: new URLSearchParams(fields as Record<string, string>),
        headers: { cookie, origin },
        redirect: "manual",
      }),
  };
}

export type Visitor = ReturnType<typeof visitorAt>;

export async function signedIn(service: Service, email: string) {
  const { searchParams } = new URL(await service.linkFor(email, "/"));
  const response = await visitorAt(service.url).post("/sign-in", Object.fromEntries(searchParams));
  return visitorAt(service.url, response.headers.get("set-cookie")?.split(";")[0]);
}

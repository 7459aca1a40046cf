import { expect, test } from "vitest";
import { download } from "./download.ts";

// Every fetch here is injected. Nothing is sent anywhere.
function recording(answer: (url: string) => Response) {
  const asked: string[] = [];
  return { asked, fetch: async (url: unknown) => (asked.push(String(url)), answer(String(url))) };
}

const PRIVATE = [
  "localhost",
  "LOCALHOST.",
  "app.localhost",
  "printer",
  "nas.local",
  "gateway.internal",
  "127.0.0.1:8787",
  "127.1",
  "0x7f000001",
  "2130706433",
  "0.0.0.0",
  "10.0.0.1",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "[::1]",
  "[::ffff:10.0.0.1]",
  "[fd00::1]",
  "[fe80::1]",
];

test.each(PRIVATE)("%s is never requested, directly or by a redirect", async (host) => {
  const { asked, fetch } = recording(
    () => new Response(null, { status: 302, headers: { location: `http://${host}/` } }),
  );
  expect(await download(fetch, `http://${host}/`)).toMatchObject({ code: "PRIVATE_ADDRESS" });
  expect(await download(fetch, "https://site.example/")).toMatchObject({ code: "PRIVATE_ADDRESS" });
  expect(asked).toEqual(["https://site.example/"]);
});

test.each(["file:///etc/hosts", "ftp://site.example/", "https://user:secret@site.example/", "site.example"])(
  "%s is not an address",
  async (url) => {
    expect(await download(recording(() => new Response("")).fetch, url)).toMatchObject({ code: "BAD_URL" });
  },
);

test("an endless body is cut off at the limit", async () => {
  const endless = () =>
    new Response(new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 20)) }));
  expect(await download(recording(endless).fetch, "https://site.example/")).toMatchObject({ code: "TOO_LARGE" });
});

test("a fault of our own in asking for permission is not put down to the site", async () => {
  const permit = () => Promise.reject(new Error("D1 is overloaded"));
  await expect(download(recording(() => new Response("")).fetch, "https://site.example/", permit)).rejects.toThrow(
    "D1",
  );
});

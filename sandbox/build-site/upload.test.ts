import { expect, test, vi } from "vitest";
import type { Post } from "../session/post.ts";
import { callsWith } from "./gateway.ts";
import { pagesHash, siteFiles, uploadSite } from "./upload.ts";

const MIB = 2 ** 20;

/** Uploads to a Pages that has no file yet. The faults answer first, in turn: a status, or an error to throw. */
async function upload(files: Record<string, Buffer | string>, faults: Record<string, (number | Error)[]> = {}) {
  const calls: Record<string, any[]> = {};
  const post: Post = async (path, body: any) => {
    const step = path.split("/").at(-1) as string;
    const fault = faults[step]?.shift();
    if (fault instanceof Error) throw fault;
    if (fault) return { status: fault, headers: {}, text: "Not now." };
    calls[step] = [...(calls[step] ?? []), body];
    return { status: 200, headers: {}, text: JSON.stringify({ result: body.hashes }) };
  };
  const sleep = vi.fn(async (_ms: number) => {});
  const read = (path: string) => Buffer.from(files[path]);
  const send = async () => uploadSite(siteFiles(Object.keys(files), read), callsWith(post, sleep));
  const said = await send().catch(({ message }) => message);
  return { said, calls, waits: sleep.mock.calls.flat() };
}

test("a file's name is the hash that Pages expects", () => {
  expect(pagesHash(btoa("hello"), "html")).toBe("a2b82584e50075886b08927390f2f573");
});

test("equal files go up once, and the rules go with the deployment and are not served", async () => {
  const { calls } = await upload({ "/a.html": "same", "/b.html": "same", "/_headers": "/*\n  X: ü" });
  const [[{ key }, ...more]] = calls.upload;
  expect(more).toEqual([]);
  expect(calls.deployments).toEqual([{ files: { "/a.html": key, "/b.html": key }, _headers: "/*\n  X: ü" }]);
});

test("a large site goes up whole, in batches of limited size", async () => {
  const small = Array.from({ length: 1200 }, (_, n) => [`/${n}.html`, `${n}`]);
  const large = [9, 5, 4].map((size) => [`/${size}.pdf`, Buffer.alloc(size * MIB)]);
  const { calls } = await upload(Object.fromEntries([...large, ...small]));
  expect(calls.upload.map(({ length }) => length)).toEqual([1, 1, 1000, 201]);
  expect(new Set(calls.upload.flat().map(({ key }) => key)).size).toBe(1203);
});

test("a file that Pages would refuse is named, and nothing is sent", async () => {
  expect(await upload({ "/film.mp4": Buffer.alloc(25 * MIB + 1) })).toMatchObject({
    said: expect.stringContaining("/film.mp4 is over 25 MiB"),
    calls: expect.toSatisfy((calls) => Object.keys(calls).length === 0),
  });
});

test("passing faults are waited out, and a lost note to Pages' cache holds nothing up", async () => {
  const faults = { upload: [503, new Error("reset"), 429], "upsert-hashes": [500], deployments: [502] };
  const { said, calls, waits } = await upload({ "/a.html": "a" }, faults);
  expect([said, calls.deployments.length]).toEqual([expect.stringContaining("uploaded 1"), 1]);
  expect(waits.map((ms) => Math.ceil(ms / 1000))).toEqual([1, 2, 4, 1]);
});

test.each([
  ["a refusal", [403], 0],
  ["a lasting outage", Array(9).fill(500), 5],
])("%s ends the upload with its cause, and nothing is deployed", async (_, statuses, pauses) => {
  const { said, calls, waits } = await upload({ "/a.html": "a" }, { upload: [...statuses] });
  expect([said, calls.deployments]).toEqual([`assets/upload answered ${statuses[0]}: Not now.`, undefined]);
  expect(waits).toHaveLength(pauses);
});

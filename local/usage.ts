/** What one invocation of the local Worker has used. */
export interface Usage {
  /** Such as `tick`, `POST /api/run_list` or `task publisher`. */
  invocation: string;
  /** Calls to D1. A batch is one. */
  queries: number;
  statements: number;
  subrequests: number;
  /** By statement, as D1 reports them. */
  rowsRead: Record<string, number>;
}

/** Cloudflare's, for one invocation. */
export const LIMITS = { queries: 1000, subrequests: 10_000, rowBytes: 2_000_000 };

export const USAGE_HOST = "usage.invalid";

/** The usage of each invocation that begins while the work is done. */
export async function usageDuring(
  worker: (request: Request) => Promise<Response>,
  work: () => Promise<unknown>,
): Promise<Usage[]> {
  await worker(new Request(`http://${USAGE_HOST}/`, { method: "PUT" }));
  await work();
  return (await worker(new Request(`http://${USAGE_HOST}/`, { method: "DELETE" }))).json();
}

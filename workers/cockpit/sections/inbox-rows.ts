import { desc, eq } from "drizzle-orm";
import { hasRole } from "../../../core/base/actor.ts";
import type { Context } from "../../../core/base/context.ts";
import { INCIDENT } from "../../../core/governance/troubles/troubles.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { troubles } from "../../../d1/schema/troubles.ts";
import { among } from "../../../d1/store.ts";
import { idsIn, namesOf, withNames } from "../names.ts";

/** The inbox shows as many on its first page. */
export const ON_A_PAGE = 50;
const GIST_LENGTH = 200;

/** What is urgent first, and those of a kind together. Otherwise they keep their order. */
export function inInboxOrder<Row extends { kind: string; urgent: boolean }>(rows: Row[]): Row[] {
  const urgentFirst = rows.toSorted((a, b) => Number(b.urgent) - Number(a.urgent));
  return [...Map.groupBy(urgentFirst, ({ kind }) => kind).values()].flat();
}

/** The ids of what this person can decide, as the inbox lists them. */
export async function toDecide(ctx: Context): Promise<string[]> {
  const { id, kind, urgent } = approvals;
  const selection = { where: eq(approvals.state, "open"), orderBy: desc(approvals.seq), limit: ON_A_PAGE };
  const open = await ctx.store.pick(approvals, { id, kind, urgent }, selection);
  const mine = ctx.parts("approvalKinds").flatMap((one) => (hasRole(ctx.actor, one.role) ? one.kind : []));
  return inInboxOrder(open).flatMap((row) => (mine.includes(row.kind) ? row.id : []));
}

/** A title goes into notifications, so it names nobody. This adds who and what each entry is about. */
export async function withDetails<Row extends { id: string; title: string }>(
  ctx: Context,
  rows: Row[],
): Promise<(Row & { detail: string })[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const [entries, incidents] = await Promise.all([
    ctx.store.all(approvals, { where: among(approvals.id, ids) }),
    ctx.store.pick(
      troubles,
      { id: troubles.id, subject: troubles.subject, detail: troubles.detail },
      { where: among(troubles.id, ids) },
    ),
  ]);
  const kinds = ctx.parts("approvalKinds");
  const about = new Map(
    entries.map(({ id, kind: name, subject, payload }) => {
      const kind = kinds.find((one) => one.kind === name);
      const parsed = kind?.gist && kind.payload.safeParse(payload).data;
      const trouble = name === INCIDENT ? incidents.find((one) => one.id === id) : undefined;
      const gist = trouble?.detail ?? (parsed ? kind?.gist?.(parsed) : undefined) ?? "";
      return [id, { subject: trouble?.subject ?? subject, gist: gist.slice(0, 2 * GIST_LENGTH) }];
    }),
  );
  const texts = [...rows.map(({ title }) => title), ...about.values().flatMap(({ subject, gist }) => [subject, gist])];
  const names = await namesOf(ctx, texts.flatMap(idsIn));
  return rows.map((row) => {
    const { subject = "", gist = "" } = about.get(row.id) ?? {};
    const [title, said] = [withNames(row.title, names), withNames(gist, names)];
    const name = names.get(subject)?.name ?? "";
    const isSaid = `${title} ${said}`.toLowerCase().includes(name.toLowerCase());
    return { ...row, title, detail: [!isSaid && name, said.slice(0, GIST_LENGTH)].filter(Boolean).join(" · ") };
  });
}

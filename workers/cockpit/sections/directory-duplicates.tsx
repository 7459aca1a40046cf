import type { FC } from "hono/jsx";
import type { z } from "zod";
import {
  type listDuplicates,
  mergeRecords,
  separateRecords,
} from "../../../core/directory/organisations/operations.ts";
import { Button, Form } from "../forms/form.tsx";
import { Table } from "../ui/lists.tsx";
import { Badge, Link, type Tone } from "../ui/text.tsx";
import { to } from "../visit.ts";

type Pair = z.output<typeof listDuplicates.output>["items"][number];
export type Brief = Pick<Pair["first"], "id" | "name" | "city" | "state"> & { website?: string | null };

const TONES: Record<string, Tone> = { listed: "good", removed: "bad" };

export const ProfileState: FC<{ state: string }> = ({ state }) => <Badge state={state} tone={TONES[state]} />;

export const Organisation: FC<{ of: Brief }> = ({ of: { id, name, city, website, state } }) => (
  <>
    <Link to={to`directory/${id}`}>{name}</Link> <ProfileState state={state} />
    <small>{[city, website].filter(Boolean).join(", ")}</small>
  </>
);

export const Merge: FC<{ kept: Brief; other: Brief; label: string; next?: string }> = ({
  kept,
  other,
  label,
  next,
}) => (
  <Form
    operation={mergeRecords}
    fixed={{ id: kept.id, other: other.id }}
    folded={label}
    next={next}
    submit="Merge for good"
    tone="danger"
  />
);

export const Duplicates: FC<{ pairs: Pair[] }> = ({ pairs }) => (
  <Table
    rows={pairs}
    columns={{
      Older: ({ first }) => <Organisation of={first} />,
      Newer: ({ second }) => <Organisation of={second} />,
      Actions: ({ first, second }) => (
        <>
          <Merge kept={first} other={second} label="Merge as the older…" />
          <Merge kept={second} other={first} label="Merge as the newer…" />
          <Button operation={separateRecords} fixed={{ id: first.id, other: second.id }} submit="Keep apart" />
        </>
      ),
    }}
    empty="Nothing is in doubt. To merge any two, open one of them."
  />
);

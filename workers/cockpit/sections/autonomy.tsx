import type { FC } from "hono/jsx";
import type { z } from "zod";
import { OFFER, RESTS_AFTER_DAYS } from "../../../core/governance/autonomy/allowance.ts";
import { endAllowance, type showAllowances } from "../../../core/governance/autonomy/operations.ts";
import { APPROVALS_NEEDED, CHECKS_ONE_IN, DAYS_NEEDED } from "../../../core/governance/autonomy/record.ts";
import { Button } from "../forms/form.tsx";
import { Panel, Table } from "../ui/lists.tsx";
import { Link, Time } from "../ui/text.tsx";
import { to } from "../visit.ts";

type Standing = z.output<typeof showAllowances.output>["items"][number];

const Progress: FC<Standing> = ({ state, approvals, days, grantedAt, playbooks }) => {
  if (state === "offered")
    return <Link to={to`approvals/kind/${OFFER}`}>You check all, until an admin accepts the offer</Link>;
  if (state === "resting")
    return (
      <>
        You check all
        <small>
          Some of it has waited for {RESTS_AFTER_DAYS} days, here or <Link to="approvals?state=parked">parked</Link>.
          Decide that, and it is one in {CHECKS_ONE_IN} again.
        </small>
      </>
    );
  return state === "granted" ? (
    <>
      You check one in {CHECKS_ONE_IN}
      <small>
        Accepted <Time at={grantedAt} />. It ends with a rejection, or a change to {playbooks.join(" or ")}.
      </small>
    </>
  ) : (
    <>
      You check all
      <small>
        Approved without a change: {Math.min(approvals, APPROVALS_NEEDED)} of {APPROVALS_NEEDED} in a row, on{" "}
        {Math.min(days, DAYS_NEEDED)} of {DAYS_NEEDED} days. Then you can check only one in {CHECKS_ONE_IN}.
      </small>
    </>
  );
};

/** What has been earned, or is on its way. A desk that has approved none of that work sees nothing. */
export const Autonomy: FC<{ items: Standing[] }> = ({ items }) => {
  const begun = items.filter(({ approvals }) => approvals > 0);
  return begun.length === 0 ? null : (
    <Panel title="Earned autonomy">
      <Table
        rows={begun}
        columns={{
          Work: ({ work }) => work.replace(/^./, (letter) => letter.toUpperCase()),
          Checking: (standing) => <Progress {...standing} />,
          Actions: ({ kind, grantedAt }) =>
            grantedAt && <Button operation={endAllowance} fixed={{ kind }} submit="End it" next="approvals" />,
        }}
        empty=""
      />
    </Panel>
  );
};

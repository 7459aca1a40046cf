import { parseDocument } from "yaml";
import { LOCAL_ACCOUNT, LOCAL_ADDRESS } from "../services/mail.ts";
import { FIRST_OWNER, FIRST_PROJECT } from "../stack.ts";

export interface Owner {
  id: string;
  /** On Pages. */
  project: string;
  /** Where its mail comes from and goes to. */
  address: string;
  /** It is there to show that owners are kept apart, so its world is small: no papers, and nothing is edited or restored. */
  isNeighbour: boolean;
}

export const FIRST: Owner = { id: FIRST_OWNER, project: FIRST_PROJECT, address: LOCAL_ADDRESS, isNeighbour: false };

export const NEIGHBOUR: Owner = {
  id: "neighbour",
  project: "nightdesk-neighbour",
  address: "desk@mail.neighbour.example",
  isNeighbour: true,
};

export const MAIL_ACCOUNTS = JSON.stringify({
  [FIRST.id]: LOCAL_ACCOUNT,
  [NEIGHBOUR.id]: {
    address: NEIGHBOUR.address,
    identity: "Sample Neighbour, 2 Sample Street",
    transport: "cloudflare",
  },
});

/** The first owner's settings, without what names its site or reaches its operator. */
export function neighbourSettings(settings: string): string {
  const document = parseDocument(settings);
  document.setIn(["site", "name"], "Sample Neighbour");
  for (const path of [["site", "url"], ["mail", "operator"], ["notifications"]])
    if (document.hasIn(path)) document.deleteIn(path);
  return document.toString();
}
